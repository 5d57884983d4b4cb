/* Inferring where the values of checked code are refs.
 *
 * Kernel code may read a ref without `!`, so the checker gives a ref the type of its contents. This pass finds out
 * which values must nevertheless be the ref itself, and writes KTYPE_REF into their types:
 *
 *     let x = ref 1 in
 *     let alias = x and before = x in      alias is assigned, so it is x
 *     alias := 2;                          before is only used as a number, so it is the 1 that x held
 *     out.(0) <- before
 *
 * It is unification (Steensgaard's points-to analysis), so that the refs which a value may be have one type. The one
 * exception is a name in code that only kernels can run: it gives the ref if its place calls for one, and otherwise
 * reads it. In code that the host has checked, a name always gives what it gives on the host.
 *
 * A ref that nothing assigns cannot be told from its contents, and stays a plain value. Wherever two types still
 * differ, the pass inserts a TERM_READ or a TERM_REF. */
#pragma once

#include "core/kernel/check/state.h"

/* What is known of a tuple, record or variant. A ref and its contents share theirs. */
typedef struct RefParts {
    struct RefParts *link;
    LIST(struct Refs *) list;
} RefParts;

/* Where a value has refs. One that has `contents` is a ref, and the remaining fields describe all that it may be. */
typedef struct Refs {
    struct Refs *link, *contents;
    RefParts *parts;
    bool is_assigned;
    const Term *captured; /* a ref of the host's */
    const Term *plain;    /* a value that is no ref at all */
    bool is_own;          /* some are made by the kernel, or are not known yet */
    KType *type;
} Refs;

/* A term that has `own`, in a place that calls for `wanted`. NULL stands for a value without any refs. */
typedef struct Conversion {
    Term **slot;
    Refs *own, *wanted;
} Conversion;

/* A type of the checker's, which is to be replaced. */
typedef struct Retyping {
    KType **type;
    Refs *refs;
} Retyping;

/* A term that uses.c looks at, with what it has before any conversion. */
typedef struct Use {
    Term *term;
    Refs *own;
    Instance *instance;
} Use;

typedef struct Inference {
    KCheck *check;
    Arena arena;
    Instance *instance;
    bool arguments_are_plain;
    Refs *raised; /* of every exception that is raised or caught */
    LIST(Conversion) conversions, names;
    LIST(Retyping) retypings;
    LIST(Use) uses;
} Inference;

/* unify.c */
Refs *refs_resolve(Refs *refs);
RefParts *refs_parts(const Refs *refs);
/* The same data as `other`, but perhaps behind another number of refs. */
Refs *refs_like(Inference *inference, const Refs *other);
Refs *refs_new(Inference *inference);
Refs *refs_part_at(Inference *inference, const Refs *whole, size_t index);
/* Makes it a ref. */
Refs *refs_contents(Inference *inference, Refs *refs);
bool refs_is_ref(Refs *refs);
void refs_unify(Inference *inference, Refs *a, Refs *b);
/* Notes that the type is to have these refs written in, and returns them. */
Refs *refs_retype_later(Inference *inference, KType **type, Refs *refs);
/* Whether any of its parts is a ref, or holds one. */
bool refs_in_operands(const Term *term);

/* uses.c and rewrite.c: the steps after the inference, in this order. */
void refs_check_uses(Inference *inference);
void refs_rewrite(Inference *inference);
