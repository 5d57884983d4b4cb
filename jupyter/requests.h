/* What the kernel answers to each kind of request. */
#pragma once

#include "jupyter/server.h"

/* Publishes `busy`, replies if the request is of a known type, and publishes `idle`. */
void requests_handle(Server *server, const Message *request);
