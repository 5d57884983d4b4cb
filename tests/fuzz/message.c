/* Fuzzes a Jupyter message, a frame a line, from the shell socket to its reply, which must have a status.
 *
 * The sockets lie within the process. The linker sends session_evaluate here, so that no input is ever run as code. */
#include "jupyter/requests.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>
#include <zmq.h>

enum { MAX_HISTORY = 16 };

static Server server;
static void *client;

CellResult evaluate_by_echo(Session *session, const Cell *cell, Diag *diag) __asm__("__wrap_session_evaluate");

/* Prints the cell in two pieces, which may cut a character, and then fails or answers with it. */
CellResult evaluate_by_echo(Session *session, const Cell *cell, Diag *diag) {
    (void)session;
    Sink *sink = &server.output.sink;
    size_t half = cell->length / 2;
    sink->write(sink, STREAM_OUT, cell->text, half);
    sink->flush(sink);
    sink->write(sink, cell->length % 3 ? STREAM_OUT : STREAM_ERR, cell->text + half, cell->length - half);
    if (cell->length % 2) {
        diag_error(diag, NO_SPAN, "%s", cell->text + half);
        return CELL_FAILED;
    }
    Bundle answer = {0};
    buffer_append(&answer.text, cell->text, half);
    sink->show(sink, &answer, SHOW_RESULT);
    buffer_release(&answer.text);
    return CELL_DONE;
}

static void end_session(void) {
    output_release(&server.output);
    session_destroy(server.session);
}

static void start(void) {
    static const Backend *const no_backends[] = {NULL};
    void *context = zmq_ctx_new();
    server.connection = (Connection){.context = context, .session = id_create()};
    server.connection.sockets[CHANNEL_IOPUB] = zmq_socket(context, ZMQ_XPUB);
    server.connection.sockets[CHANNEL_STDIN] = zmq_socket(context, ZMQ_ROUTER);
    server.connection.sockets[CHANNEL_SHELL] = zmq_socket(context, ZMQ_PAIR);
    client = zmq_socket(context, ZMQ_PAIR);
    zmq_bind(server.connection.sockets[CHANNEL_SHELL], "inproc://shell");
    zmq_connect(client, "inproc://shell");
    server.session = output_init(&server.output, &server.publisher, no_backends);
    atexit(end_session);
    publisher_init(&server.publisher, &server.connection);
    server.history = json_array();
    server.is_stopping = true; /* so that a failure does not wait for the requests behind it */
}

static void send_lines(const uint8_t *line, const uint8_t *end) {
    for (const uint8_t *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1)
        zmq_send(client, line, newline - line, ZMQ_SNDMORE);
    zmq_send(client, line, end - line, 0);
}

static void check_reply(void) {
    Frames reply;
    if (frames_receive(client, &reply)) {
        const Buffer *frame = &reply.items[reply.count - 1];
        json_t *content = json_loadb(frame->data, frame->length, JSON_ALLOW_NUL, NULL);
        if (!json_is_string(json_object_get(content, "status")))
            abort();
        json_decref(content);
    }
    frames_release(&reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!client)
        start();
    if (json_array_size(server.history) > MAX_HISTORY)
        json_array_clear(server.history);
    send_lines(data, data + size);
    Message request;
    if (message_receive(&server.connection, CHANNEL_SHELL, &request)) {
        requests_handle(&server, &request);
        message_release(&request);
    }
    check_reply();
    return 0;
}
