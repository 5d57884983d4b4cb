/* execute_request. */
#pragma once

#include "jupyter/server.h"

/* Runs the cell, publishes its output and returns the content of the reply. The request's code is a string. */
json_t *execute_cell(Server *server, const Message *request);
