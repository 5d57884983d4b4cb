/* The requests about comms, all of which are widgets'. Each handler returns the content of its reply, or NULL. */
#pragma once

#include "jupyter/server.h"

json_t *comms_info(Server *server, const Message *request);
json_t *comms_open(Server *server, const Message *request);
json_t *comms_message(Server *server, const Message *request);
json_t *comms_close(Server *server, const Message *request);

/* Runs the function of each panel whose controls have changed. The request, which may be NULL, is the parent of what
 * is sent. */
void comms_refresh(Server *server, const Message *request);
