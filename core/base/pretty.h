/* Lays out text in nested boxes with optional breaks, line for line as OCaml's Format does at its default margin.
 *
 * Start with {.out = &buffer}, and end with pretty_finish. */
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>

typedef enum BoxKind {
    BOX_PLAIN,  /* @[<n>: like BOX_FILLED, but a break also starts a line if that brings the indentation back */
    BOX_FILLED, /* @[<hov n>: a break starts a line if what follows it would not fit */
    BOX_WHOLE,  /* @[<hv n>: all on one line, or every break starts one */
    BOX_FLAT,   /* @[<h>: no break starts a line */
} BoxKind;

typedef struct Pretty {
    Buffer *out;
    bool is_one_line; /* no box breaks */
    Buffer text;      /* of the tokens that wait */
    LIST(struct PrettyToken) tokens;
    size_t first_waiting;
    LIST(size_t) unmeasured; /* the tokens whose extent is still growing, outermost first */
    LIST(struct PrettyBox) boxes;
    long received, written; /* in columns, as if on one line */
    long column, indent;
    bool is_line_empty;
} Pretty;

void pretty_open(Pretty *pretty, BoxKind kind, int indent);
void pretty_close(Pretty *pretty);
void pretty_text(Pretty *pretty, const char *text);
void pretty_printf(Pretty *pretty, const char *format, ...) PRINTF_LIKE(2);
/* That many spaces, or a new line at the box's indentation plus `offset`. "@ " is (1, 0) and "@," is (0, 0). */
void pretty_break(Pretty *pretty, int spaces, int offset);
/* Writes what still waits, without a final newline, and releases the rest. Every box must be closed. */
void pretty_finish(Pretty *pretty);
