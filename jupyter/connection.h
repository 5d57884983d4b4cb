/* The kernel's five sockets, bound as a connection file says. Each is used by one thread at a time. */
#pragma once

#include "core/base/diag.h"

#include <uuid/uuid.h>

typedef enum Channel {
    CHANNEL_SHELL,
    CHANNEL_CONTROL,
    CHANNEL_STDIN,
    CHANNEL_IOPUB,
    CHANNEL_HEARTBEAT,
    CHANNEL_COUNT,
} Channel;

typedef struct Id {
    char text[UUID_STR_LEN];
} Id;

typedef struct Connection {
    void *context;
    void *sockets[CHANNEL_COUNT];
    Buffer key; /* empty when messages are not signed */
    Id session;
} Connection;

Id id_create(void);

/* False means diag says why, and nothing is left open. */
bool connection_open(Connection *connection, const char *path, Diag *diag);
/* Gives the last messages a moment to leave. */
void connection_close(Connection *connection);
/* Whether a message has arrived. A signal may end the wait early. */
bool connection_wait(const Connection *connection, Channel channel, int milliseconds);
