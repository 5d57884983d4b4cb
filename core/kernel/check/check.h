/* The kernel type checker: from a closure to checked code.
 *
 * A function is checked again at each call, with that call's types, which gives polymorphism and higher-order
 * functions without type schemes. Results live in the arena of `captures`, and NULL means diag says why. */
#pragma once

#include "core/kernel/code/term.h"

/* `closure` is a root of `captures`. */
Checked *kcheck_kernel(Vm *vm, Captures *captures, const Capture *closure, Diag *diag);
/* A function of arguments that are not known yet. */
Checked *kcheck_function(Vm *vm, Captures *captures, Capture *closure, Diag *diag);

/* The type of a vector of that kind. */
KType *ktype_of_vector(KTypes *types, const Kind *kind);
/* A fresh instance of a record or variant. If a part of it is something that kernels lack, `problem` says what. */
KType *ktype_of_decl(KTypes *types, const TypeDecl *decl, Span span, const char **problem);

typedef struct OutlineReader {
    KTypes *types;
    Span span;
    bool has_open_ints;  /* an int may have either width */
    bool is_argument;    /* so may an int32 and an int64 */
    const char *problem; /* the first thing that kernels lack, such as "a string"; or NULL */
} OutlineReader;

KType *ktype_of_outline(OutlineReader *reader, const Outline *outline);
/* Whether it is a plain integer that no int32 holds. */
bool literal_needs_int64(const Literal *literal);
/* For making types from the session's declarations and kinds. */
KTypes ktypes_of_session(Vm *vm, Arena *arena, KTypeTrail *trail);
