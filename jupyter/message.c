/* Receives, checks, signs and sends messages. */
#include "jupyter/message.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zmq.h>

static const char delimiter[] = "<IDS|MSG>";

/* The signed frames, in order. */
enum { PART_HEADER, PART_PARENT, PART_METADATA, PART_CONTENT, PART_COUNT };

typedef struct Signature {
    char hex[2 * crypto_auth_hmacsha256_BYTES + 1];
} Signature;

static void add_frame(Frames *frames, const void *bytes, size_t length) {
    Buffer frame = {0};
    buffer_append(&frame, bytes, length);
    LIST_PUSH(NULL, frames, frame);
}

static void truncate_frames(Frames *frames, size_t count) {
    while (frames->count > count)
        buffer_release(&frames->items[--frames->count]);
}

void frames_release(Frames *frames) {
    truncate_frames(frames, 0);
    free(frames->items);
    *frames = (Frames){0};
}

bool frames_receive(void *socket, Frames *frames) {
    *frames = (Frames){0};
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    for (bool has_more = true; has_more;) {
        if (zmq_msg_recv(&frame, socket, ZMQ_DONTWAIT) >= 0) {
            add_frame(frames, zmq_msg_data(&frame), zmq_msg_size(&frame));
            has_more = zmq_msg_more(&frame);
        } else {
            has_more = zmq_errno() == EINTR;
        }
    }
    zmq_msg_close(&frame);
    return frames->count > 0;
}

bool frames_send(void *socket, const Frames *frames) {
    for (size_t i = 0; i < frames->count; i++) {
        int flags = ZMQ_DONTWAIT | (i + 1 < frames->count ? ZMQ_SNDMORE : 0);
        while (zmq_send(socket, buffer_text(&frames->items[i]), frames->items[i].length, flags) < 0)
            if (zmq_errno() != EINTR)
                return false;
    }
    return true;
}

static Signature sign(const Buffer *key, const Buffer *parts) {
    Signature signature = {""};
    if (key->length == 0)
        return signature;
    crypto_auth_hmacsha256_state state;
    unsigned char digest[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)key->data, key->length);
    for (int part = 0; part < PART_COUNT; part++)
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)buffer_text(&parts[part]), parts[part].length);
    crypto_auth_hmacsha256_final(&state, digest);
    sodium_bin2hex(signature.hex, sizeof signature.hex, digest, sizeof digest);
    return signature;
}

/* In constant time, for the sake of signatures. */
static bool frame_equals(const Buffer *frame, const char *text) {
    return frame->length == strlen(text) && sodium_memcmp(buffer_text(frame), text, frame->length) == 0;
}

static json_t *parse_frame(const Buffer *frame) {
    return json_loadb(buffer_text(frame), frame->length, JSON_ALLOW_NUL, NULL);
}

/* Takes the message out of the frames that are in its route, leaving the routing frames alone there. */
static bool decode(const Buffer *key, Message *message) {
    Frames *frames = &message->route;
    size_t route_length = 0;
    while (route_length < frames->count && !frame_equals(&frames->items[route_length], delimiter))
        route_length++;
    if (frames->count < route_length + 2 + PART_COUNT)
        return false;
    const Buffer *signature = &frames->items[route_length + 1], *parts = signature + 1;
    if (key->length > 0 && !frame_equals(signature, sign(key, parts).hex))
        return false;
    message->header = parse_frame(&parts[PART_HEADER]);
    message->metadata = parse_frame(&parts[PART_METADATA]);
    message->content = parse_frame(&parts[PART_CONTENT]);
    message->type = json_string_value(json_object_get(message->header, "msg_type"));
    truncate_frames(frames, route_length);
    return message->type != NULL;
}

bool message_receive(const Connection *connection, Channel channel, Message *message) {
    *message = (Message){.channel = channel};
    if (frames_receive(connection->sockets[channel], &message->route) && decode(&connection->key, message))
        return true;
    message_release(message);
    return false;
}

void message_release(Message *message) {
    frames_release(&message->route);
    json_decref(message->header);
    json_decref(message->metadata);
    json_decref(message->content);
}

static json_t *create_header(const Connection *connection, const char *type) {
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:o}", "msg_id", id_create().text, "session", connection->session.text,
                     "username", "isarek", "msg_type", type, "version", PROTOCOL_VERSION, "date",
                     json_sprintf("%s.%06ldZ", seconds, now.tv_nsec / 1000));
}

static void add_json_frame(Frames *frames, const json_t *object) {
    char *text = object ? json_dumps(object, JSON_COMPACT) : NULL;
    add_frame(frames, text ? text : "{}", text ? strlen(text) : 2);
    free(text);
}

bool message_send(const Connection *connection, Channel channel, const Frames *route, const json_t *parent,
                  const char *type, json_t *metadata, json_t *content) {
    Frames frames = {0};
    for (size_t i = 0; i < route->count; i++)
        add_frame(&frames, buffer_text(&route->items[i]), route->items[i].length);
    add_frame(&frames, delimiter, strlen(delimiter));
    add_frame(&frames, "", 0);
    json_t *header = create_header(connection, type);
    add_json_frame(&frames, header);
    add_json_frame(&frames, parent);
    add_json_frame(&frames, metadata);
    add_json_frame(&frames, content);
    Buffer *signature = &frames.items[route->count + 1];
    buffer_puts(signature, sign(&connection->key, signature + 1).hex);
    bool is_sent = frames_send(connection->sockets[channel], &frames);
    frames_release(&frames);
    json_decref(header);
    json_decref(metadata);
    json_decref(content);
    return is_sent;
}
