/* The Jupyter kernel. ("Kernel" means a user's parallel function everywhere else, so here it is a server.)
 *
 * The calling thread serves the shell channel and runs the session. A second one serves control and the heartbeat,
 * and keeps the time. */
#pragma once

#include "jupyter/output.h"

typedef enum Activity { ACTIVITY_IDLE, ACTIVITY_BUSY, ACTIVITY_INTERRUPTED } Activity;

/* The process that started the kernel, which the kernel must not outlive. */
typedef struct Launcher {
    pid_t pid; /* 0 if none was named */
    bool is_parent;
} Launcher;

typedef struct Server {
    Launcher launcher;
    Connection connection;
    Publisher publisher;
    Session *session;
    _Atomic Activity activity; /* of the shell thread */
    atomic_bool is_stopping, has_stopped;
    int shell_bell, control_bell; /* these wake each thread, so that an idle server can sleep */

    /* The rest belongs to the shell thread. */
    Output output;
    json_t *history;
    LIST(Message) behind_failure; /* requests that were sent before their client could know of a failure */
    bool is_aborting;             /* while those are handled */
    int exit_status;
} Server;

/* Serves until told to stop. `device` may be NULL. False, with diag saying why, if it could not start. */
bool server_run(const char *connection_file, const char *device, int *exit_status, Diag *diag);

/* Stops the running cell, if any, and those that are queued. Safe in a signal handler and from any thread. */
void server_interrupt(Server *server);
/* For the shell thread, before it replies: it goes idle unless more requests are queued. So an interrupt that falls
 * between two queued cells stops the second, and one that follows the last reply is forgotten. */
void server_end_request(Server *server);
