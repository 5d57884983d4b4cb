/* A cell's output and input as messages.
 *
 * jupyter_server discards a kernel's output beyond 1000 messages or 1 MB a second, averaged over three seconds.
 * A cell that would pass either limit is slowed down instead, and one that prints without end is cut off. */
#include "jupyter/output.h"

#include "core/base/clock.h"
#include "jupyter/mime.h"
#include "jupyter/text.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PRINTED_BYTES = 8 << 20,
    ENDING_BYTES = 2048, /* shown of the text past the cap */
    PIECE_BYTES = 1 << 16,
    BYTES_PER_SECOND = 400000,
    MESSAGES_PER_SECOND = 400,
    BURST_SECONDS = 3,
    WAIT_MS = 20,
};

/* Charges for output, and waits while the cell is further ahead of the allowed rate than a burst. */
static void pace(Output *output, double seconds) {
    double *until = &output->cell.paced_until;
    double now = monotonic_seconds();
    *until = MAX(*until, now - BURST_SECONDS) + seconds;
    for (; *until > now && !session_is_interrupted(output->session); now = monotonic_seconds())
        poll(NULL, 0, WAIT_MS);
}

static void send_output(Output *output, const char *type, json_t *content) {
    if (output->cell.is_silent) {
        json_decref(content);
        return;
    }
    publisher_send_output(output->publisher, type, content);
    pace(output, 2.0 / MESSAGES_PER_SECOND); /* it may have been preceded by a batch of text */
}

/* As plain outputs: a grader such as nbgrader takes a cell's first execute_result to mean that the cell has passed. */
static void send_answers(Output *output, json_t *data) {
    output->cell.answers_sent = output->cell.answers.length;
    send_output(output, "display_data", json_pack("{s:o, s:{}}", "data", data, "metadata"));
}

static void send_waiting_answers(Output *output) {
    const Buffer *answers = &output->cell.answers;
    size_t sent = output->cell.answers_sent;
    if (sent < answers->length)
        send_answers(output, mime_of_text(answers->data + sent, answers->length - sent));
}

/* Replaces the display with that id or, if the id is empty, makes a new one and names it. */
static void send_display(Output *output, Id *id, json_t *data) {
    send_waiting_answers(output);
    const char *type = id->text[0] ? "update_display_data" : "display_data";
    if (!id->text[0])
        *id = id_create();
    send_output(output, type,
                json_pack("{s:o, s:{}, s:{s:s}}", "data", data, "metadata", "transient", "display_id", id->text));
}

/* Under a picture or printed text, "- : unit = ()" would only be clutter. */
static bool is_unit_answer(const Buffer *text) {
    static const char answer[] = "- : unit = ()";
    return strncmp(buffer_text(text), answer, strlen(answer)) == 0;
}

static void show_answer(Output *output, const Bundle *bundle, bool is_result) {
    if (bundle->text.length == 0 || is_unit_answer(&bundle->text))
        return;
    bool is_rich = bundle->html.length > 0 || bundle->svg.length > 0 || bundle->png.length > 0;
    if (is_rich || is_result)
        send_waiting_answers(output);
    Buffer *answers = &output->cell.answers;
    buffer_append(answers, bundle->text.data, bundle->text.length);
    if (answers->data[answers->length - 1] != '\n')
        buffer_putc(answers, '\n');
    if (is_result) {
        output->cell.result = mime_of_bundle(bundle);
        output->cell.answers_sent = answers->length;
    } else if (is_rich) {
        send_answers(output, mime_of_bundle(bundle));
    }
}

static void show(Sink *sink, const Bundle *bundle, ShowMode mode) {
    Output *output = (Output *)sink;
    if (panels_are_recording(&output->panels)) {
        panels_show(&output->panels, bundle, mode);
        return;
    }
    if (mode == SHOW_NEW)
        output->cell.display = (Id){""};
    if (mode == SHOW_ECHO || mode == SHOW_RESULT)
        show_answer(output, bundle, mode == SHOW_RESULT);
    else
        send_display(output, &output->cell.display, mime_of_bundle(bundle));
}

static void print_note(Output *output, Buffer *note) {
    send_waiting_answers(output);
    if (!output->cell.is_silent)
        publisher_print(output->publisher, STREAM_ERR, note->data, note->length);
    buffer_release(note);
}

static void drop_text(Output *output, const char *bytes, size_t length) {
    Buffer *ending = &output->cell.dropped_ending;
    if (ending->length == 0) {
        Buffer note = {0};
        buffer_printf(&note, "\n[This cell has printed %d bytes. Of the rest, only the end will be shown.]\n",
                      MAX_PRINTED_BYTES);
        print_note(output, &note);
    }
    buffer_append(ending, bytes, length);
    if (ending->length > PIECE_BYTES) {
        memmove(ending->data, ending->data + ending->length - ENDING_BYTES, ENDING_BYTES);
        buffer_truncate(ending, ENDING_BYTES);
    }
}

static void print(Output *output, Stream stream, const char *bytes, size_t length) {
    if (output->cell.is_silent)
        return;
    send_waiting_answers(output);
    for (size_t at = 0; at < length; at += PIECE_BYTES) {
        size_t piece = MIN(length - at, PIECE_BYTES);
        output->cell.printed_bytes += piece;
        if (output->cell.printed_bytes > MAX_PRINTED_BYTES) {
            drop_text(output, bytes + at, piece);
        } else {
            publisher_print(output->publisher, stream, bytes + at, piece);
            pace(output, (double)piece / BYTES_PER_SECOND);
        }
    }
}

static void write_stream(Sink *sink, Stream stream, const char *bytes, size_t length) {
    Output *output = (Output *)sink;
    if (panels_are_recording(&output->panels))
        panels_write(&output->panels, stream, bytes, length);
    else
        print(output, stream, bytes, length);
}

/* Text leaves on the publisher's timer, so that a flush after each line does not make a message of each. */
static void flush_streams(Sink *sink) {
    (void)sink;
}

/* nbgrader gives no marks to a cell that writes to stderr, so a lint is a display. JupyterLab draws it as stderr. */
static void show_lint(Output *output, const Buffer *text) {
    json_t *data = mime_of_text(text->data, text->length);
    json_object_set(data, "application/vnd.jupyter.stderr", json_object_get(data, "text/plain"));
    send_display(output, &(Id){""}, data);
}

/* A warning comes once, so in a panel's first run it goes to the cell, where the next run will not replace it. */
static void warn(Sink *sink, const Diag *warning) {
    Output *output = (Output *)sink;
    Buffer text = {0};
    diag_render(warning, DIAG_BOLD, &text);
    if (panels_are_recording(&output->panels) && !output->panels.run.is_first)
        panels_write(&output->panels, STREAM_ERR, text.data, text.length);
    else if (warning->is_lint)
        show_lint(output, &text);
    else
        print(output, STREAM_ERR, text.data, text.length);
    buffer_release(&text);
}

static void show_progress(Sink *sink, const char *task, size_t done, size_t total) {
    Output *output = (Output *)sink;
    Id *id = &output->cell.progress_display;
    Buffer line = {0};
    if (progress_is_due(&output->cell.progress, done, total, 0.2))
        progress_describe(task, done, total, &line);
    if (line.length > 0 || (done >= total && id->text[0]))
        send_display(output, id, mime_of_text(buffer_text(&line), line.length));
    if (done >= total)
        *id = (Id){""};
    buffer_release(&line);
}

/* Returns the reply's text, or NULL after an interrupt. A reply that was waiting already is to an older request. */
static json_t *request_input(Output *output) {
    const Connection *connection = output->publisher->connection;
    const Message *request = output->cell.request;
    bool is_asked = false;
    json_t *value = NULL;
    while (!value && !session_is_interrupted(output->session)) {
        if (!is_asked && !connection_wait(connection, CHANNEL_STDIN, 0))
            is_asked = message_send(connection, CHANNEL_STDIN, &request->route, request->header, "input_request", NULL,
                                    json_pack("{s:s, s:b}", "prompt", "", "password", false));
        Message reply;
        if (!connection_wait(connection, CHANNEL_STDIN, WAIT_MS) || !message_receive(connection, CHANNEL_STDIN, &reply))
            continue;
        json_t *field = json_object_get(reply.content, "value");
        if (is_asked && strcmp(reply.type, "input_reply") == 0 && json_is_string(field))
            value = json_incref(field);
        message_release(&reply);
    }
    return value;
}

static bool read_line(Sink *sink, Buffer *line) {
    Output *output = (Output *)sink;
    if (!output->cell.allows_input) {
        output->cell.was_refused_input = true;
        return false;
    }
    send_waiting_answers(output);
    publisher_flush(output->publisher);
    json_t *value = request_input(output);
    bool has_line = value && strcmp(json_string_value(value), "\x04") != 0; /* consoles send Ctrl-D as it is */
    if (has_line)
        buffer_append(line, json_string_value(value), json_string_length(value));
    json_decref(value);
    return has_line;
}

/* JupyterLab and VS Code name the cell that they run. NULL for other clients. */
static const json_t *cell_name(const Message *request) {
    return json_object_get(request->metadata, "cellId");
}

static bool begin_panel(Sink *sink, Panel *panel) {
    Output *output = (Output *)sink;
    return !output->cell.is_silent && panels_begin(&output->panels, panel, cell_name(output->cell.request));
}

static void end_panel(Sink *sink) {
    panels_end(&((Output *)sink)->panels);
}

static void display_for_panel(void *output, Id *id, json_t *data) {
    send_display(output, id, data);
}

Session *output_init(Output *output, Publisher *publisher, const Backend *const *backends) {
    *output = (Output){
        .sink = {.shows_html = true,
                 .write = write_stream,
                 .flush = flush_streams,
                 .show = show,
                 .warn = warn,
                 .progress = show_progress,
                 .read_line = read_line,
                 .begin_panel = begin_panel,
                 .end_panel = end_panel},
        .publisher = publisher,
        .cell.is_silent = true,
        .panels = {.models.publisher = publisher, .display = display_for_panel, .context = output},
    };
    output->session = output->panels.session = session_create(backends, &output->sink);
    return output->session;
}

void output_release(Output *output) {
    panels_release(&output->panels);
}

void output_begin_cell(Output *output, CellOutput cell) {
    output->cell = cell;
    publisher_set_cell(output->publisher, cell.request->header);
    if (cell.is_silent)
        return;
    panels_close_cell(&output->panels, cell_name(cell.request));
    const json_t *deleted = json_object_get(cell.request->metadata, "deletedCells");
    for (size_t i = 0; i < json_array_size(deleted); i++)
        panels_close_cell(&output->panels, json_array_get(deleted, i));
}

static void print_dropped_ending(Output *output) {
    const Buffer *ending = &output->cell.dropped_ending;
    if (ending->length == 0)
        return;
    const char *end = ending->data + ending->length, *start = end - MIN(ending->length, ENDING_BYTES);
    const char *first_newline = memchr(start, '\n', end - start - 1);
    if (first_newline && start > ending->data)
        start = first_newline + 1;
    publisher_print(output->publisher, STREAM_OUT, start, end - start);
}

static void send_result(Output *output, bool has_failed) {
    const CellOutput *cell = &output->cell;
    if (has_failed)
        send_answers(output, cell->result);
    else
        send_output(
            output, "execute_result",
            json_pack("{s:I, s:o, s:{}}", "execution_count", cell->execution_count, "data", cell->result, "metadata"));
}

json_t *output_end_cell(Output *output, bool has_failed) {
    CellOutput *cell = &output->cell;
    show_progress(&output->sink, "", 0, 0);
    print_dropped_ending(output);
    send_waiting_answers(output);
    if (cell->result)
        send_result(output, has_failed);
    publisher_set_cell(output->publisher, NULL);
    json_t *answers = text_to_json(cell->answers.data, cell->answers.length - (cell->answers.length > 0));
    buffer_release(&cell->answers);
    buffer_release(&cell->dropped_ending);
    *cell = (CellOutput){.is_silent = true};
    return answers;
}
