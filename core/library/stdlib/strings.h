/* Strings as a program writes them. */
#pragma once

#include "core/base/buffer.h"

/* Appends the bytes between two `quote`s, escaping all but printable ASCII. */
void string_quote(Buffer *out, const char *bytes, size_t length, char quote);
