/* Keeps users' text from being read as markup or as a terminal's commands. Control characters become spaces. */
#pragma once

#include "core/base/buffer.h"

void escape_text(const char *text, Buffer *out);
/* The same, but for the ends of lines. */
void escape_lines(const char *text, size_t length, Buffer *out);
/* For the content of an HTML or SVG element, or for a quoted attribute. What is not UTF-8 becomes U+FFFD. */
void escape_markup(const char *text, Buffer *out);
/* The same, ending in an ellipsis where the text has more than so many characters. */
void escape_shortened_markup(const char *text, size_t most_characters, Buffer *out);
void escape_base64(const Buffer *bytes, Buffer *out);

/* Of the escaped text, in a terminal's columns, of which a Chinese character takes two and a combining accent none. */
size_t escape_width(const char *text);
