/* The format strings of Printf, Format and Scanf, read alike by the type checker, the host and kernels. */
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum FormatKind {
    FORMAT_TEXT,  /* literal text; %% is one too */
    FORMAT_FLUSH, /* %! */
    FORMAT_INT,
    FORMAT_INT32,
    FORMAT_INT64,
    FORMAT_FLOAT,
    FORMAT_BOOL,
    FORMAT_CHAR,
    FORMAT_STRING,
    FORMAT_PRINTER, /* %a */
    FORMAT_ACTION,  /* %t */
    FORMAT_READER,  /* %r, which only Scanf has */
    FORMAT_SKIPPED, /* %_d and its like, which Scanf reads and drops */
    FORMAT_INVALID,
} FormatKind;

enum { FORMAT_ABSENT = -1, FORMAT_STAR = -2, FORMAT_MAX_WIDTH = 1000000 };

typedef struct FormatPiece {
    FormatKind kind;
    const char *text; /* what FORMAT_TEXT prints; for any other kind, the conversion as written */
    size_t length;
    char flags[8];
    int width, precision; /* or FORMAT_ABSENT or FORMAT_STAR */
    char conversion;
} FormatPiece;

/* Reads the piece at *cursor and moves past it. False at `end`. */
bool format_next(const char **cursor, const char *end, FormatPiece *piece);

/* Gives a star its value, of at most FORMAT_MAX_WIDTH either way. A negative width aligns to the left. */
void format_set_width(FormatPiece *piece, int width);

/* These need any star replaced by its value. `bits` is the integer's width, which unsigned conversions show. */
void format_integer(Buffer *out, const FormatPiece *piece, int64_t value, int bits);
void format_float(Buffer *out, const FormatPiece *piece, double value);
/* Pads the text of a string, character or bool. */
void format_padded(Buffer *out, const FormatPiece *piece, const char *text, size_t length);

enum { LONGEST_ESCAPE = 4 };

/* Writes the byte as it stands between two `quote`s, escaped unless it is printable ASCII. Returns its length. */
size_t format_escape(uint8_t byte, char quote, char *out);
