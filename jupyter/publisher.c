/* IOPub. The static functions are called with the lock held. */
#include "jupyter/publisher.h"

#include "core/base/clock.h"
#include "jupyter/text.h"

#include <string.h>
#include <zmq.h>

static const double BATCH_SECONDS = 0.05;

static void send_on_topic(Publisher *publisher, const char *topic, size_t topic_length, const json_t *parent,
                          const char *type, json_t *metadata, json_t *content) {
    Buffer frame = {0};
    buffer_append(&frame, topic, topic_length);
    message_send(publisher->connection, CHANNEL_IOPUB, &(Frames){.items = &frame, .count = 1}, parent, type, metadata,
                 content);
    buffer_release(&frame);
}

/* XPUB reports a subscription as the byte 1 and then its topic. */
static void greet_subscribers(Publisher *publisher) {
    Frames event;
    while (frames_receive(publisher->connection->sockets[CHANNEL_IOPUB], &event)) {
        const Buffer *frame = &event.items[0];
        if (buffer_text(frame)[0] == 1) {
            json_t *content = json_pack("{s:o}", "subscription", text_to_json(frame->data + 1, frame->length - 1));
            send_on_topic(publisher, frame->data + 1, frame->length - 1, NULL, "iopub_welcome", NULL, content);
        }
        frames_release(&event);
    }
}

static void broadcast(Publisher *publisher, const json_t *parent, const char *type, json_t *content) {
    greet_subscribers(publisher);
    send_on_topic(publisher, type, strlen(type), parent, type, NULL, content);
}

static void send_text(Publisher *publisher, Stream stream, const char *bytes, size_t length) {
    const char *name = stream == STREAM_OUT ? "stdout" : "stderr";
    if (length > 0)
        broadcast(publisher, publisher->cell, "stream",
                  json_pack("{s:s, s:o}", "name", name, "text", text_to_json(bytes, length)));
}

static void send_run(Publisher *publisher, TextRun *run) {
    Buffer *cut = &publisher->cut_character[run->stream];
    Buffer text = *cut;
    buffer_append(&text, run->bytes.data, run->bytes.length);
    size_t whole = text_whole_length(text.data, text.length);
    send_text(publisher, run->stream, text.data, whole);
    *cut = (Buffer){0};
    buffer_append(cut, text.data + whole, text.length - whole);
    buffer_release(&text);
    buffer_release(&run->bytes);
}

static void send_batch(Publisher *publisher) {
    for (size_t i = 0; i < publisher->run_count; i++)
        send_run(publisher, &publisher->runs[i]);
    publisher->run_count = 0;
}

/* Neighbouring runs are of different streams. */
static TextRun *run_for(Publisher *publisher, Stream stream) {
    size_t count = publisher->run_count;
    if (count == 0)
        publisher->batch_start = monotonic_seconds();
    else if (publisher->runs[count - 1].stream == stream)
        return &publisher->runs[count - 1];
    else if (count == MAX_BATCH_RUNS)
        return &publisher->runs[count - 2];
    publisher->runs[count].stream = stream;
    return &publisher->runs[publisher->run_count++];
}

void publisher_init(Publisher *publisher, const Connection *connection) {
    *publisher = (Publisher){.connection = connection};
    zmq_getsockopt(connection->sockets[CHANNEL_IOPUB], ZMQ_FD, &publisher->descriptor, &(size_t){sizeof(int)});
    pthread_mutex_init(&publisher->lock, NULL);
    publisher_send_status(publisher, NULL, "starting");
}

void publisher_release(Publisher *publisher) {
    pthread_mutex_destroy(&publisher->lock);
}

void publisher_send(Publisher *publisher, const json_t *parent, const char *type, json_t *content) {
    pthread_mutex_lock(&publisher->lock);
    broadcast(publisher, parent, type, content);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_send_output(Publisher *publisher, const char *type, json_t *content) {
    pthread_mutex_lock(&publisher->lock);
    send_batch(publisher);
    broadcast(publisher, publisher->cell, type, content);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_open_comm(Publisher *publisher, json_t *metadata, json_t *content) {
    static const char type[] = "comm_open";
    pthread_mutex_lock(&publisher->lock);
    greet_subscribers(publisher);
    send_on_topic(publisher, type, strlen(type), publisher->cell, type, metadata, content);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_send_status(Publisher *publisher, const json_t *parent, const char *state) {
    publisher_send(publisher, parent, "status", json_pack("{s:s}", "execution_state", state));
}

void publisher_set_cell(Publisher *publisher, const json_t *header) {
    pthread_mutex_lock(&publisher->lock);
    send_batch(publisher);
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR; stream++) {
        Buffer *cut = &publisher->cut_character[stream];
        send_text(publisher, stream, cut->data, cut->length);
        buffer_release(cut);
    }
    json_decref(publisher->cell);
    publisher->cell = json_deep_copy(header);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_print(Publisher *publisher, Stream stream, const char *bytes, size_t length) {
    if (length == 0)
        return;
    pthread_mutex_lock(&publisher->lock);
    buffer_append(&run_for(publisher, stream)->bytes, bytes, length);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_flush(Publisher *publisher) {
    pthread_mutex_lock(&publisher->lock);
    send_batch(publisher);
    pthread_mutex_unlock(&publisher->lock);
}

void publisher_tick(Publisher *publisher) {
    pthread_mutex_lock(&publisher->lock);
    greet_subscribers(publisher);
    if (monotonic_seconds() - publisher->batch_start >= BATCH_SECONDS)
        send_batch(publisher);
    pthread_mutex_unlock(&publisher->lock);
}
