/* Between the session's bytes and the protocol's Unicode. */
#pragma once

#include "core/base/buffer.h"

#include <jansson.h>

/* A JSON string in which U+FFFD stands for whatever is not UTF-8. */
json_t *text_to_json(const char *bytes, size_t length);
/* The length without a last character that further bytes could complete. */
size_t text_whole_length(const char *bytes, size_t length);

/* The protocol counts positions in code points. One outside the text is moved to its nearer end. */
size_t text_byte_offset(const char *text, size_t length, json_int_t position);
json_int_t text_position(const char *text, size_t byte_offset);
