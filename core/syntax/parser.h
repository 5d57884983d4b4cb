/* Text to syntax trees. Nesting is limited, so that every later pass may recurse over a tree. */
#pragma once

#include "core/base/diag.h"
#include "core/syntax/ast.h"

/* Appends the phrases of a whole cell. It fails if the arena has a watch that stops. */
bool parse_cell(Arena *arena, Source *source, ItemList *items, Diag *diag);
/* A type alone, such as a builtin's signature. */
TypeExpr *parse_type_text(Arena *arena, Source *source, Diag *diag);
/* A new tree for the body of a functor, to stand `depth` levels down in another. NULL if that is too deep. */
ModuleExpr *parse_functor_text(Arena *arena, FunctorText text, int depth, Diag *diag);

typedef enum Completeness {
    TEXT_COMPLETE,
    TEXT_INCOMPLETE, /* more lines could make it a cell */
    TEXT_INVALID,
} Completeness;

Completeness parse_completeness(const char *text, size_t length);
/* The length up to and including the first ;; outside comments, strings and structs, or 0 if there is none yet.
 * It means nothing if the watch, which may be NULL, has stopped. */
size_t parse_terminated_length(const char *text, size_t length, struct Watch *watch);
