/* Program text, and places in it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Counted, since functions and diagnostics outlive the cell that they point into. */
typedef struct Source {
    char *name; /* "main.ml" or "cell 3"; may be empty */
    char *text; /* followed by a NUL */
    size_t length;
    bool is_library;         /* ships with isarek: a report prefers the place in the user's own code */
    atomic_int references;   /* a compiler's thread may record a diagnostic */
    int *line_marks;         /* the line of every so many bytes, in a long text; else NULL */
    struct Source *original; /* what this is a copy of, or NULL */
    struct Source *copy;     /* the first of the copies that it owns; in a copy, the next of them */
} Source;

/* Copies both strings. The caller holds the one reference. */
Source *source_create(const char *name, const char *text, size_t length);
/* Both accept NULL. */
Source *source_retain(Source *source);
void source_release(Source *source);

/* A copy that lasts at least as long as `owner`, and the same one each time. A syntax tree is known by its address and
 * its source, so a text that is parsed again for another cell needs another source. `source` outlives the copy. */
Source *source_copy_for(Source *owner, Source *source);

/* The bytes [start, end). It borrows its source, which is NULL for no place at all. */
typedef struct Span {
    Source *source;
    uint32_t start, end;
} Span;

#define NO_SPAN ((Span){0})

/* From the start of the first to the end of the last. */
Span span_join(Span first, Span last);
/* Both count from 1; columns count characters. */
int span_line(Span span);
int span_column(Span span);
/* The whole line that holds that byte, without its newline. */
Span source_line_around(Source *source, uint32_t position);

static inline bool span_is_users(Span span) {
    return span.source && !span.source->is_library;
}
static inline bool span_contains(Span outer, Span inner) {
    return inner.source == outer.source && inner.start >= outer.start && inner.end <= outer.end;
}

/* Whether a byte of UTF-8 is not the first of its character. */
static inline bool is_continuation_byte(char byte) {
    return (byte & 0xc0) == 0x80;
}
