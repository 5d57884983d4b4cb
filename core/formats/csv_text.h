/* A file's text, a piece at a time, in UTF-8 and without a byte-order mark. */
#pragma once

#include "core/formats/file.h"

/* Returns whether to go on. It may change the text, which lasts only for the call. `next` is the place in the file
 * where the piece ends and the next will be read, which it may move. */
typedef bool TextVisitor(void *context, char *text, size_t length, uint64_t *next);

/* Whether iconv can read the encoding of that name. */
bool csv_knows_encoding(const char *encoding);

/* Reads from the start of the file. Without an encoding (NULL), the bytes are passed on as they are. False if it or the
 * visitor recorded a failure. */
bool csv_each_text(File *file, const char *encoding, TextVisitor *visit, void *context);

/* What to tell the user whose file is not in UTF-8. */
#define CSV_ENCODING_ADVICE "name its encoding, as ~encoding:\"CP1252\" or ~encoding:\"UTF-16\""
