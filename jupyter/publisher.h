/* The owner of the IOPub socket, which any thread may call. It sends printed text in batches. */
#pragma once

#include "core/base/sink.h"
#include "jupyter/message.h"

#include <pthread.h>

/* A batch keeps the order of stdout and stderr for this many changes, and after that only the order within each. */
enum { MAX_BATCH_RUNS = 8 };

typedef struct TextRun {
    Stream stream;
    Buffer bytes;
} TextRun;

typedef struct Publisher {
    const Connection *connection;
    int descriptor;       /* may be polled without the lock: it turns readable when a client may have subscribed */
    pthread_mutex_t lock; /* for the socket and everything below */
    json_t *cell;         /* the header of the running cell's request, or NULL */
    TextRun runs[MAX_BATCH_RUNS];
    size_t run_count;
    double batch_start;
    Buffer cut_character[2]; /* by stream: the bytes of a character whose rest has not been printed yet */
} Publisher;

/* Publishes the `starting` status. */
void publisher_init(Publisher *publisher, const Connection *connection);
void publisher_release(Publisher *publisher);

/* Both take over the content. The second has the running cell as its parent, and follows the text printed so far. */
void publisher_send(Publisher *publisher, const json_t *parent, const char *type, json_t *content);
void publisher_send_output(Publisher *publisher, const char *type, json_t *content);
/* Takes over both. The parent is the running cell. */
void publisher_open_comm(Publisher *publisher, json_t *metadata, json_t *content);
void publisher_send_status(Publisher *publisher, const json_t *parent, const char *state);

/* Sends all that the last cell printed, then gives further output to this request's header, which may be NULL. */
void publisher_set_cell(Publisher *publisher, const json_t *header);
void publisher_print(Publisher *publisher, Stream stream, const char *bytes, size_t length);
void publisher_flush(Publisher *publisher);
/* Greets new subscribers, and sends text that has waited long enough. */
void publisher_tick(Publisher *publisher);
