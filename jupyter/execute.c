/* Runs a cell for a client: its number, its history, its error, and the fate of the cells queued behind it. */
#include "jupyter/execute.h"

#include "core/base/clock.h"
#include "jupyter/comms.h"
#include "jupyter/history.h"
#include "jupyter/mime.h"

#include <stdio.h>

/* "Run All" sends its cells one after another, and the first can fail before the second has arrived. So the reply
 * to a failure waits for a pause in the requests: those before it are aborted, and any sent after it will run. */
enum { PAUSE_MS = 50, LONGEST_WAIT_SECONDS = 2 };

typedef struct Outcome {
    CellResult result;
    json_t *answers;
    json_t *error; /* ename, evalue and traceback, or NULL */
} Outcome;

static bool flag(const Message *request, const char *name, bool by_default) {
    const json_t *value = json_object_get(request->content, name);
    return json_is_boolean(value) ? json_is_true(value) : by_default;
}

static Outcome evaluate(Server *server, const json_t *code, CellOutput output) {
    char name[32];
    snprintf(name, sizeof name, "cell %" JSON_INTEGER_FORMAT, output.execution_count);
    Cell cell = {.name = name, .text = json_string_value(code), .length = json_string_length(code), .echo = true};
    Diag diag = {0};
    output_begin_cell(&server->output, output);
    Outcome outcome = {.result = CELL_DONE};
    if (server->activity != ACTIVITY_INTERRUPTED)
        outcome.result = session_evaluate(server->session, &cell, &diag);
    /* The stop button must stop the queue, even where it came too early or too late for the session to see it. */
    if (outcome.result == CELL_DONE && server->activity == ACTIVITY_INTERRUPTED) {
        outcome.result = CELL_INTERRUPTED;
        diag_interrupted(&diag, NO_SPAN);
    }
    if (outcome.result == CELL_FAILED && server->output.cell.was_refused_input)
        diag_note(&diag, "the cell asked for input, which this client does not allow (allow_stdin is false)");
    bool has_failed = outcome.result == CELL_FAILED || outcome.result == CELL_INTERRUPTED;
    outcome.answers = output_end_cell(&server->output, has_failed);
    if (has_failed)
        outcome.error = error_to_json(&diag);
    diag_clear(&diag);
    return outcome;
}

/* Takes over the error. */
static json_t *error_reply(json_t *error) {
    json_object_set_new(error, "status", json_string("error"));
    return error;
}

static json_t *evaluate_user_expressions(Server *server, const Message *request, json_int_t count) {
    json_t *replies = json_object(), *code;
    const char *name;
    json_object_foreach(json_object_get(request->content, "user_expressions"), name, code) {
        if (!json_is_string(code))
            continue;
        Outcome outcome =
            evaluate(server, code, (CellOutput){.request = request, .execution_count = count, .is_silent = true});
        json_object_set_new(replies, name,
                            outcome.error ? error_reply(outcome.error)
                                          : json_pack("{s:s, s:{s:O}, s:{}}", "status", "ok", "data", "text/plain",
                                                      outcome.answers, "metadata"));
        json_decref(outcome.answers);
    }
    return replies;
}

static void collect_requests_behind_failure(Server *server) {
    double deadline = monotonic_seconds() + LONGEST_WAIT_SECONDS;
    while (!server->is_stopping && monotonic_seconds() < deadline &&
           connection_wait(&server->connection, CHANNEL_SHELL, PAUSE_MS)) {
        Message request;
        if (message_receive(&server->connection, CHANNEL_SHELL, &request))
            LIST_PUSH(NULL, &server->behind_failure, request);
    }
}

static json_t *reply_to_failure(Server *server, const CellOutput *cell, json_t *error) {
    if (!cell->is_silent)
        publisher_send(&server->publisher, cell->request->header, "error", json_incref(error));
    if (server->activity == ACTIVITY_INTERRUPTED || (!cell->is_silent && flag(cell->request, "stop_on_error", true))) {
        collect_requests_behind_failure(server);
        server->activity = ACTIVITY_IDLE; /* an interrupt has now done its work */
    }
    return error_reply(error);
}

static json_t *reply_to_success(Server *server, const CellOutput *cell, CellResult result) {
    json_t *payload = json_array();
    if (result == CELL_QUIT) {
        json_array_append_new(payload, json_pack("{s:s, s:b}", "source", "ask_exit", "keepkernel", false));
        server->exit_status = session_exit_status(server->session);
        server->is_stopping = true;
    }
    return json_pack("{s:s, s:o, s:o}", "status", "ok", "payload", payload, "user_expressions",
                     evaluate_user_expressions(server, cell->request, cell->execution_count));
}

json_t *execute_cell(Server *server, const Message *request) {
    if (server->is_aborting)
        return json_pack("{s:s}", "status", "aborted");
    comms_refresh(server, request); /* a control that was moved before the cell was sent has its effect first */
    json_t *code = json_object_get(request->content, "code");
    bool is_silent = flag(request, "silent", false);
    bool is_stored = !is_silent && flag(request, "store_history", true);
    CellOutput cell = {
        .request = request,
        .execution_count = (json_int_t)json_array_size(server->history) + is_stored,
        .is_silent = is_silent,
        .allows_input = flag(request, "allow_stdin", false),
    };
    if (!is_silent)
        publisher_send(&server->publisher, request->header, "execute_input",
                       json_pack("{s:O, s:I}", "code", code, "execution_count", cell.execution_count));
    Outcome outcome = evaluate(server, code, cell);
    if (is_stored)
        history_add(server->history, code, outcome.answers);
    json_decref(outcome.answers);
    json_t *reply = outcome.error ? reply_to_failure(server, &cell, outcome.error)
                                  : reply_to_success(server, &cell, outcome.result);
    json_object_set_new(reply, "execution_count", json_integer(cell.execution_count));
    return reply;
}
