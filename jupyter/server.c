/* The kernel's two loops, and its life from start to shutdown. */
#include "jupyter/server.h"

#include "core/base/clock.h"
#include "core/base/platform.h"
#include "jupyter/comms.h"
#include "jupyter/requests.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <zmq.h>

enum { BUSY_TICK_MS = 50, IDLE_TICK_MS = 1000 };

/* How long a shutdown waits for a cell that does not stop. Clients lose patience after 2.5 s. */
static const double SHUTDOWN_SECONDS = 2.0;

/* A signal handler has no other way to its server. */
static Server *_Atomic interruptible_server;

void server_interrupt(Server *server) {
    Activity expected = ACTIVITY_BUSY;
    if (atomic_compare_exchange_strong(&server->activity, &expected, ACTIVITY_INTERRUPTED))
        session_interrupt(server->session);
}

void server_end_request(Server *server) {
    if (!connection_wait(&server->connection, CHANNEL_SHELL, 0))
        server->activity = ACTIVITY_IDLE;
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

/* False if there was no sound message. */
static bool serve_request(Server *server, Channel channel) {
    Message request;
    if (!message_receive(&server->connection, channel, &request))
        return false;
    requests_handle(server, &request);
    message_release(&request);
    return true;
}

static void echo_heartbeat(void *socket) {
    Frames ping;
    if (frames_receive(socket, &ping))
        frames_send(socket, &ping);
    frames_release(&ping);
}

static void await_control(Server *server) {
    zmq_pollitem_t items[] = {
        {.socket = server->connection.sockets[CHANNEL_CONTROL], .events = ZMQ_POLLIN},
        {.socket = server->connection.sockets[CHANNEL_HEARTBEAT], .events = ZMQ_POLLIN},
        {.fd = server->publisher.descriptor, .events = ZMQ_POLLIN},
        {.fd = server->control_bell, .events = ZMQ_POLLIN},
    };
    zmq_poll(items, COUNT_OF(items), server->activity == ACTIVITY_IDLE ? IDLE_TICK_MS : BUSY_TICK_MS);
    platform_bell_silence(server->control_bell);
}

static void *serve_control(void *argument) {
    Server *server = argument;
    double deadline = INFINITY;
    while (!server->has_stopped) {
        await_control(server);
        serve_request(server, CHANNEL_CONTROL);
        echo_heartbeat(server->connection.sockets[CHANNEL_HEARTBEAT]);
        publisher_tick(&server->publisher);
        if (has_died(server->launcher))
            server->is_stopping = true;
        /* Repeated, because a session forgets an interrupt that comes just before its cell begins. */
        if (server->is_stopping || server->activity == ACTIVITY_INTERRUPTED)
            session_interrupt(server->session);
        if (server->is_stopping) {
            platform_bell_ring(server->shell_bell);
            deadline = MIN(deadline, monotonic_seconds() + SHUTDOWN_SECONDS);
        }
        if (monotonic_seconds() > deadline)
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

static void begin_request(Server *server) {
    atomic_compare_exchange_strong(&server->activity, &(Activity){ACTIVITY_IDLE}, ACTIVITY_BUSY);
    platform_bell_ring(server->control_bell);
}

/* For a change of a control that waited for a request behind it, which then brought no newer value. */
static void refresh_overtaken_panels(Server *server) {
    if (!panels_have_stale(&server->output.panels) || connection_wait(&server->connection, CHANNEL_SHELL, 0))
        return;
    begin_request(server);
    publisher_send_status(&server->publisher, NULL, "busy");
    comms_refresh(server, NULL);
    server_end_request(server);
    publisher_send_status(&server->publisher, NULL, "idle");
}

static void serve_shell(Server *server) {
    zmq_pollitem_t items[] = {
        {.socket = server->connection.sockets[CHANNEL_SHELL], .events = ZMQ_POLLIN},
        {.fd = server->shell_bell, .events = ZMQ_POLLIN},
    };
    while (!server->is_stopping) {
        if (zmq_poll(items, COUNT_OF(items), -1) <= 0 || server->is_stopping)
            continue;
        begin_request(server);
        if (!serve_request(server, CHANNEL_SHELL))
            server_end_request(server);
        abort_requests_behind_failure(server);
        refresh_overtaken_panels(server);
    }
}

static void serve(Server *server) {
    publisher_init(&server->publisher, &server->connection);
    server->history = json_array();
    interruptible_server = server;
    server->shell_bell = platform_bell_create();
    server->control_bell = platform_bell_create();
    pthread_t control;
    if (server->shell_bell < 0 || server->control_bell < 0 ||
        pthread_create(&control, NULL, serve_control, server) != 0)
        abort();
    serve_shell(server);
    server->has_stopped = true;
    platform_bell_ring(server->control_bell);
    pthread_join(control, NULL);
    close(server->shell_bell);
    close(server->control_bell);
    interruptible_server = NULL;
    json_decref(server->history);
    free(server->behind_failure.items);
    publisher_release(&server->publisher);
}

bool server_run(const char *connection_file, const char *device, int *exit_status, Diag *diag) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
    Server server = {.launcher = find_launcher()};
    server.session = output_init(&server.output, &server.publisher, backend_registry);
    bool has_started = session_select_device(server.session, device, diag) &&
                       connection_open(&server.connection, connection_file, diag);
    if (has_started) {
        runtime_warm(session_runtime(server.session));
        serve(&server);
        connection_close(&server.connection);
    }
    output_release(&server.output);
    session_destroy(server.session);
    *exit_status = server.exit_status;
    return has_started;
}
