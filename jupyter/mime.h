/* An output's forms as the protocol has them: an object with a member for each MIME type. */
#pragma once

#include "core/base/sink.h"

#include <jansson.h>

/* Plain text alone, without the newline that may end it. */
json_t *mime_of_text(const char *text, size_t length);
json_t *mime_of_bundle(const Bundle *bundle);

/* An error has no such forms, but ename, evalue and traceback. */
json_t *error_to_json(const Diag *diag);
