/* The table of requests, and the handlers of all but execute_request and those about comms. */
#include "jupyter/requests.h"

#include "jupyter/comms.h"
#include "jupyter/execute.h"
#include "jupyter/history.h"
#include "jupyter/text.h"

#include <string.h>

typedef struct Handler {
    const char *request_type;
    const char *reply_type; /* NULL where the protocol has no reply */
    /* Returns the reply's content. */
    json_t *(*handle)(Server *server, const Message *request);
    bool needs_code;
    bool allowed_on_control; /* it leaves the session alone, which may be running a cell */
} Handler;

/* A request's code, with its cursor in bytes. */
typedef struct Code {
    const char *text;
    size_t length, cursor;
} Code;

static Code code_of(const Message *request) {
    const json_t *text = json_object_get(request->content, "code");
    const json_t *position = json_object_get(request->content, "cursor_pos");
    Code code = {json_string_value(text), json_string_length(text), json_string_length(text)};
    if (json_is_integer(position))
        code.cursor = text_byte_offset(code.text, code.length, json_integer_value(position));
    return code;
}

static json_t *kernel_info(Server *server, const Message *request) {
    (void)server, (void)request;
    json_t *language = json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "name", "ocaml", "version", "5", "mimetype",
                                 "text/x-ocaml", "file_extension", ".ml", "pygments_lexer", "ocaml", "codemirror_mode",
                                 "ocaml", "nbconvert_exporter", "script");
    return json_pack("{s:s, s:s, s:s, s:s, s:o, s:s, s:b, s:[], s:[]}", "status", "ok", "protocol_version",
                     PROTOCOL_VERSION, "implementation", "isarek", "implementation_version", ISAREK_VERSION,
                     "language_info", language, "banner",
                     "isarek " ISAREK_VERSION ": OCaml with GPU-style kernels. #help lists the directives.", "debugger",
                     false, "help_links", "supported_features");
}

/* JupyterLab's list gives a type the width of its longest word, and lets the other words spill over the rows below. So
 * it gets one word, of bounded length, with no place at which a line may break. */
static json_t *type_as_one_word(const char *type) {
    enum { LONGEST_TYPE = 64 };
    Buffer word = {0};
    for (const char *at = type; *at && at < type + LONGEST_TYPE; at++) {
        if (at[0] == '-' && at[1] == '>') {
            buffer_puts(&word, "→");
            at++;
        } else if (*at == ' ') {
            buffer_puts(&word, "\u00a0");
        } else {
            buffer_putc(&word, *at);
        }
    }
    buffer_puts(&word, strlen(type) > LONGEST_TYPE ? "…" : "");
    json_t *text = text_to_json(word.data, word.length);
    buffer_release(&word);
    return text;
}

static json_t *complete(Server *server, const Message *request) {
    Code code = code_of(request);
    Arena arena = {0};
    size_t start = code.cursor;
    NameList words = session_complete(server->session, &arena, code.text, code.cursor, &start);
    json_int_t from = text_position(code.text, start), to = text_position(code.text, code.cursor);
    json_t *matches = json_array(), *types = json_array();
    for (size_t i = 0; i < words.count; i++) {
        json_t *word = text_to_json(words.items[i], strlen(words.items[i]));
        const char *type = session_completion_type(server->session, &arena, code.text, start, words.items[i]);
        json_array_append_new(matches, word);
        json_array_append_new(types, json_pack("{s:I, s:I, s:O, s:o, s:s}", "start", from, "end", to, "text", word,
                                               "type", type_as_one_word(type), "signature", type));
    }
    arena_release(&arena);
    return json_pack("{s:s, s:o, s:I, s:I, s:{s:o}}", "status", "ok", "matches", matches, "cursor_start", from,
                     "cursor_end", to, "metadata", "_jupyter_types_experimental", types);
}

static json_t *inspect(Server *server, const Message *request) {
    Code code = code_of(request);
    Buffer text = {0};
    bool is_found = session_inspect(server->session, code.text, code.cursor, &text);
    json_t *data = is_found ? json_pack("{s:o}", "text/plain", text_to_json(text.data, text.length)) : json_object();
    buffer_release(&text);
    return json_pack("{s:s, s:b, s:o, s:{}}", "status", "ok", "found", is_found, "data", data, "metadata");
}

static json_t *is_complete(Server *server, const Message *request) {
    (void)server;
    Code code = code_of(request);
    Completeness completeness = parse_completeness(code.text, code.length);
    if (completeness == TEXT_INCOMPLETE)
        return json_pack("{s:s, s:s}", "status", "incomplete", "indent", "  ");
    return json_pack("{s:s}", "status", completeness == TEXT_COMPLETE ? "complete" : "invalid");
}

static json_t *history(Server *server, const Message *request) {
    return json_pack("{s:s, s:o}", "status", "ok", "history", history_select(server->history, request->content));
}

static json_t *interrupt(Server *server, const Message *request) {
    (void)request;
    server_interrupt(server);
    return json_pack("{s:s}", "status", "ok");
}

static json_t *shut_down(Server *server, const Message *request) {
    server->is_stopping = true;
    return json_pack("{s:s, s:b}", "status", "ok", "restart",
                     json_is_true(json_object_get(request->content, "restart")));
}

static const Handler handlers[] = {
    {"execute_request", "execute_reply", execute_cell, .needs_code = true},
    {"complete_request", "complete_reply", complete, .needs_code = true},
    {"inspect_request", "inspect_reply", inspect, .needs_code = true},
    {"is_complete_request", "is_complete_reply", is_complete, .needs_code = true},
    {"history_request", "history_reply", .handle = history},
    {"comm_info_request", "comm_info_reply", .handle = comms_info},
    {"comm_open", .handle = comms_open},
    {"comm_msg", .handle = comms_message},
    {"comm_close", .handle = comms_close},
    {"kernel_info_request", "kernel_info_reply", kernel_info, .allowed_on_control = true},
    {"interrupt_request", "interrupt_reply", interrupt, .allowed_on_control = true},
    {"shutdown_request", "shutdown_reply", shut_down, .allowed_on_control = true},
};

static const Handler *find_handler(const Message *request) {
    for (const Handler *handler = handlers; handler < handlers + COUNT_OF(handlers); handler++)
        if (strcmp(handler->request_type, request->type) == 0)
            return request->channel == CHANNEL_SHELL || handler->allowed_on_control ? handler : NULL;
    return NULL;
}

static json_t *refuse_without_code(Server *server) {
    const char *why = "the request must be valid JSON, with a string in its field \"code\"";
    return json_pack("{s:s, s:s, s:s, s:[s], s:I}", "status", "error", "ename", "Invalid request", "evalue", why,
                     "traceback", why, "execution_count", (json_int_t)json_array_size(server->history));
}

static json_t *answer(Server *server, const Handler *handler, const Message *request) {
    bool lacks_code = handler->needs_code && !json_is_string(json_object_get(request->content, "code"));
    return lacks_code ? refuse_without_code(server) : handler->handle(server, request);
}

void requests_handle(Server *server, const Message *request) {
    const Handler *handler = find_handler(request);
    publisher_send_status(&server->publisher, request->header, "busy");
    json_t *reply = handler ? answer(server, handler, request) : NULL;
    if (request->channel == CHANNEL_SHELL)
        server_end_request(server);
    if (reply)
        message_send(&server->connection, request->channel, &request->route, request->header, handler->reply_type, NULL,
                     reply);
    publisher_send_status(&server->publisher, request->header, "idle");
}
