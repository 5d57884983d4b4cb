/* The constants that describe a place in the source. As in OCaml, columns count bytes from 0. */
#include "core/types/place.h"

#include <string.h>

static Expr text_at(Span span, const char *text) {
    Literal literal = {.kind = LITERAL_STRING, .host_kind = LITERAL_STRING, .text = text, .length = strlen(text)};
    return (Expr){.kind = EXPR_LITERAL, .span = span, .literal = literal};
}

static Expr number_at(Span span, int number) {
    Literal literal = {.kind = LITERAL_INT, .host_kind = LITERAL_INT, .integer = number};
    return (Expr){.kind = EXPR_LITERAL, .span = span, .literal = literal};
}

bool replace_with_place(Infer *infer, Expr *variable) {
    const char *name = path_show(infer->arena, &variable->var.path);
    if (strncmp(name, "__", 2) != 0)
        return false;
    Span span = variable->span;
    const char *file = span.source->name;
    int line = span_line(span), first = (int)(span.start - source_line_around(span.source, span.start).start);
    int last = first + (int)(span.end - span.start);
    if (strcmp(name, "__FILE__") == 0) {
        *variable = text_at(span, file);
    } else if (strcmp(name, "__LINE__") == 0) {
        *variable = number_at(span, line);
    } else if (strcmp(name, "__LOC__") == 0) {
        *variable = text_at(
            span, arena_printf(infer->arena, "File \"%s\", line %d, characters %d-%d", file, line, first, last));
    } else if (strcmp(name, "__POS__") == 0) {
        Expr parts[] = {text_at(span, file), number_at(span, line), number_at(span, first), number_at(span, last)};
        *variable = (Expr){.kind = EXPR_TUPLE, .span = span};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            LIST_PUSH(infer->arena, &variable->parts, arena_copy(infer->arena, &parts[i], sizeof parts[i]));
    } else {
        return false;
    }
    return true;
}
