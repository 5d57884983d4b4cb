/* The wire format: routing frames, a delimiter, a signature, then header, parent header, metadata and content. */
#pragma once

#include "jupyter/connection.h"

#include <jansson.h>

#define PROTOCOL_VERSION "5.5"

typedef LIST(Buffer) Frames;

/* None of these calls waits. */
bool frames_receive(void *socket, Frames *frames);
bool frames_send(void *socket, const Frames *frames);
void frames_release(Frames *frames);

/* A message from a client, whose signature has been checked. */
typedef struct Message {
    Channel channel;
    Frames route; /* opaque bytes that lead back to the sender */
    json_t *header;
    json_t *metadata, *content; /* each NULL if it is not JSON */
    const char *type;           /* belongs to the header */
} Message;

/* False if nothing has arrived, or if what arrived was broken or wrongly signed and has been dropped. */
bool message_receive(const Connection *connection, Channel channel, Message *message);
void message_release(Message *message);

/* The route is a topic on IOPub. The parent header and the metadata may be NULL. Takes over the last two. */
bool message_send(const Connection *connection, Channel channel, const Frames *route, const json_t *parent,
                  const char *type, json_t *metadata, json_t *content);
