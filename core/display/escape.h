/* Keeps users' text from being read as markup or as a terminal's commands. Control characters become spaces. */
#pragma once

#include "core/base/buffer.h"

void escape_text(const char *text, Buffer *out);
/* For the content of an HTML or SVG element, or for a quoted attribute. */
void escape_markup(const char *text, Buffer *out);
