/* Reads a connection file and binds the sockets that it names. */
#include "jupyter/connection.h"

#include <jansson.h>
#include <string.h>
#include <zmq.h>

enum {
    LINGER_MS = 500,
    SEND_QUEUE_MESSAGES = 100000, /* past this ZeroMQ drops what a slow client has not read */
    CURVE_KEY_LENGTH = 40,
};

typedef struct Settings {
    const char *transport, *ip, *key, *signature_scheme;
    const char *curve_public_key, *curve_secret_key;
    int ports[CHANNEL_COUNT];
} Settings;

static const struct {
    const char *port_field;
    int type;
} channels[CHANNEL_COUNT] = {
    [CHANNEL_SHELL] = {"shell_port", ZMQ_ROUTER},  [CHANNEL_CONTROL] = {"control_port", ZMQ_ROUTER},
    [CHANNEL_STDIN] = {"stdin_port", ZMQ_ROUTER},  [CHANNEL_IOPUB] = {"iopub_port", ZMQ_XPUB},
    [CHANNEL_HEARTBEAT] = {"hb_port", ZMQ_ROUTER},
};

Id id_create(void) {
    uuid_t bytes;
    Id id;
    uuid_generate_random(bytes);
    uuid_unparse_lower(bytes, id.text);
    return id;
}

/* The settings borrow their strings from the file. */
static bool read_settings(json_t *file, Settings *settings, Diag *diag) {
    *settings = (Settings){.transport = "tcp", .signature_scheme = "hmac-sha256"};
    json_error_t error;
    if (json_unpack_ex(file, &error, 0, "{s:s, s:s, s?s, s?s}", "ip", &settings->ip, "key", &settings->key, "transport",
                       &settings->transport, "signature_scheme", &settings->signature_scheme) != 0)
        return diag_error(diag, NO_SPAN, "the connection file is not valid: %s", error.text);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const char *field = channels[channel].port_field;
        if (json_unpack(file, "{s:i}", field, &settings->ports[channel]) != 0 || settings->ports[channel] <= 0)
            return diag_error(diag, NO_SPAN, "the connection file needs a positive integer for %s", field);
    }
    settings->curve_public_key = json_string_value(json_object_get(file, "curve_publickey"));
    settings->curve_secret_key = json_string_value(json_object_get(file, "curve_secretkey"));
    return true;
}

static bool check_settings(const Settings *settings, Diag *diag) {
    if (strcmp(settings->transport, "tcp") != 0 && strcmp(settings->transport, "ipc") != 0)
        return diag_error(diag, NO_SPAN, "the transport must be tcp or ipc, not %s", settings->transport);
    if (*settings->key && strcmp(settings->signature_scheme, "hmac-sha256") != 0)
        return diag_error(diag, NO_SPAN, "the signature scheme must be hmac-sha256, not %s",
                          settings->signature_scheme);
    if (!settings->curve_public_key != !settings->curve_secret_key)
        return diag_error(diag, NO_SPAN, "encryption needs both curve_publickey and curve_secretkey");
    return true;
}

static bool set_option(void *socket, int option, int value) {
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static void configure(void *socket, Channel channel) {
    set_option(socket, ZMQ_LINGER, LINGER_MS);
    set_option(socket, ZMQ_SNDHWM, SEND_QUEUE_MESSAGES);
    /* Every subscriber is greeted, and a client that reconnects keeps its identity. */
    set_option(socket, channel == CHANNEL_IOPUB ? ZMQ_XPUB_VERBOSE : ZMQ_ROUTER_HANDOVER, 1);
    /* A request for input that cannot be delivered yet must fail, not vanish, so that it can be sent again. */
    if (channel == CHANNEL_STDIN)
        set_option(socket, ZMQ_ROUTER_MANDATORY, 1);
}

static bool encrypt_with(void *socket, const char *secret_key, Diag *diag) {
    if (strlen(secret_key) == CURVE_KEY_LENGTH && set_option(socket, ZMQ_CURVE_SERVER, 1) &&
        zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret_key, CURVE_KEY_LENGTH + 1) == 0)
        return true;
    return diag_error(diag, NO_SPAN, "curve_secretkey must be %d characters of Z85, and ZeroMQ must support CURVE",
                      CURVE_KEY_LENGTH);
}

static bool bind_to(void *socket, const Settings *settings, int port, Diag *diag) {
    bool is_ipc = strcmp(settings->transport, "ipc") == 0;
    set_option(socket, ZMQ_IPV6, !is_ipc && strchr(settings->ip, ':'));
    Buffer address = {0};
    buffer_printf(&address, "%s://%s%c%d", settings->transport, settings->ip, is_ipc ? '-' : ':', port);
    bool is_bound = zmq_bind(socket, address.data) == 0;
    if (!is_bound)
        diag_error(diag, NO_SPAN, "cannot listen on %s: %s", address.data, zmq_strerror(zmq_errno()));
    buffer_release(&address);
    return is_bound;
}

static bool open_sockets(Connection *connection, const Settings *settings, Diag *diag) {
    buffer_puts(&connection->key, settings->key);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        void *socket = connection->sockets[channel] = zmq_socket(connection->context, channels[channel].type);
        configure(socket, channel);
        if (settings->curve_secret_key && !encrypt_with(socket, settings->curve_secret_key, diag))
            return false;
        if (!bind_to(socket, settings, settings->ports[channel], diag))
            return false;
    }
    return true;
}

bool connection_open(Connection *connection, const char *path, Diag *diag) {
    json_error_t error;
    json_t *file = json_load_file(path, 0, &error);
    if (!file)
        return diag_error(diag, NO_SPAN, "cannot read the connection file %s: %s", path, error.text);
    *connection = (Connection){.context = zmq_ctx_new(), .session = id_create()};
    Settings settings;
    bool is_open = read_settings(file, &settings, diag) && check_settings(&settings, diag) &&
                   open_sockets(connection, &settings, diag);
    json_decref(file);
    if (!is_open)
        connection_close(connection);
    return is_open;
}

void connection_close(Connection *connection) {
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (connection->sockets[channel])
            zmq_close(connection->sockets[channel]);
    while (zmq_ctx_term(connection->context) != 0 && zmq_errno() == EINTR) {
    }
    buffer_release(&connection->key);
}

bool connection_wait(const Connection *connection, Channel channel, int milliseconds) {
    zmq_pollitem_t item = {.socket = connection->sockets[channel], .events = ZMQ_POLLIN};
    return zmq_poll(&item, 1, milliseconds) > 0;
}
