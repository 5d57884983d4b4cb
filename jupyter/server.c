/* The kernel's two loops, and its life from start to shutdown. */
#include "jupyter/server.h"

#include "jupyter/requests.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <zmq.h>

enum { TICK_MS = 50 };

/* How long a shutdown waits for a cell that does not stop. Clients lose patience after 2.5 s. */
static const double SHUTDOWN_SECONDS = 2.0;

/* The process that started the kernel, which the kernel must not outlive. */
typedef struct Launcher {
    pid_t pid; /* 0 if none was named */
    bool is_parent;
} Launcher;

/* A signal handler has no other way to its server. */
static Server *_Atomic interruptible_server;

void server_interrupt(Server *server) {
    Activity expected = ACTIVITY_BUSY;
    if (atomic_compare_exchange_strong(&server->activity, &expected, ACTIVITY_INTERRUPTED))
        session_interrupt(server->session);
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    Server *server = interruptible_server;
    if (server)
        server_interrupt(server);
}

static Launcher find_launcher(void) {
    const char *text = getenv("JPY_PARENT_PID");
    pid_t pid = text ? (pid_t)strtol(text, NULL, 10) : 0;
    return (Launcher){.pid = MAX(pid, 0), .is_parent = pid == getppid()};
}

/* A dead parent still answers kill until it is reaped, but its children are handed on at once. */
static bool has_died(Launcher launcher) {
    if (launcher.is_parent)
        return getppid() != launcher.pid;
    return launcher.pid != 0 && kill(launcher.pid, 0) != 0 && errno == ESRCH;
}

static void serve_request(Server *server, Channel channel) {
    Message request;
    if (message_receive(&server->connection, channel, &request)) {
        requests_handle(server, &request);
        message_release(&request);
    }
}

static void echo_heartbeat(void *socket) {
    Frames ping;
    if (frames_receive(socket, &ping))
        frames_send(socket, &ping);
    frames_release(&ping);
}

static void *serve_control(void *argument) {
    Server *server = argument;
    zmq_pollitem_t items[] = {
        {.socket = server->connection.sockets[CHANNEL_CONTROL], .events = ZMQ_POLLIN},
        {.socket = server->connection.sockets[CHANNEL_HEARTBEAT], .events = ZMQ_POLLIN},
    };
    Launcher launcher = find_launcher();
    double last_serving = monotonic_seconds();
    while (!server->has_stopped) {
        zmq_poll(items, COUNT_OF(items), TICK_MS);
        serve_request(server, CHANNEL_CONTROL);
        echo_heartbeat(server->connection.sockets[CHANNEL_HEARTBEAT]);
        publisher_tick(&server->publisher);
        if (has_died(launcher))
            server->is_stopping = true;
        /* Repeated, because a session forgets an interrupt that comes just before its cell begins. */
        if (server->is_stopping || server->activity == ACTIVITY_INTERRUPTED)
            session_interrupt(server->session);
        if (!server->is_stopping)
            last_serving = monotonic_seconds();
        else if (monotonic_seconds() - last_serving > SHUTDOWN_SECONDS)
            _exit(EXIT_SUCCESS);
    }
    return NULL;
}

static void abort_requests_behind_failure(Server *server) {
    server->is_aborting = true;
    for (size_t i = 0; i < server->behind_failure.count; i++) {
        requests_handle(server, &server->behind_failure.items[i]);
        message_release(&server->behind_failure.items[i]);
    }
    server->behind_failure.count = 0;
    server->is_aborting = false;
}

static void serve_shell(Server *server) {
    while (!server->is_stopping) {
        if (!connection_wait(&server->connection, CHANNEL_SHELL, TICK_MS) || server->is_stopping)
            continue;
        server->activity = ACTIVITY_BUSY;
        serve_request(server, CHANNEL_SHELL);
        server->activity = ACTIVITY_IDLE;
        abort_requests_behind_failure(server);
    }
}

static void serve(Server *server) {
    publisher_init(&server->publisher, &server->connection);
    server->history = json_array();
    interruptible_server = server;
    pthread_t control;
    if (pthread_create(&control, NULL, serve_control, server) != 0)
        abort();
    serve_shell(server);
    server->has_stopped = true;
    pthread_join(control, NULL);
    interruptible_server = NULL;
    json_decref(server->history);
    free(server->behind_failure.items);
    publisher_release(&server->publisher);
}

static bool select_device(Session *session, const char *query, Diag *diag) {
    Device *device = query ? runtime_find_device(session_runtime(session), query, diag) : NULL;
    if (device)
        runtime_select_device(session_runtime(session), device);
    return device || !query;
}

bool server_run(const char *connection_file, const char *device, int *exit_status, Diag *diag) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
    Server server = {0};
    output_init(&server.output, &server.publisher);
    server.session = server.output.session = session_create(backend_registry, &server.output.sink);
    bool has_started =
        select_device(server.session, device, diag) && connection_open(&server.connection, connection_file, diag);
    if (has_started) {
        serve(&server);
        connection_close(&server.connection);
    }
    session_destroy(server.session);
    *exit_status = server.exit_status;
    return has_started;
}
