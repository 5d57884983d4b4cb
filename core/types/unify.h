/* Operations on types during inference: making, copying, unifying and generalising them.
 *
 * Every walk counts its steps. Past a limit it sets `is_too_large` and stops, which the caller reports. It does
 * the same once the watch of the cell's arena has stopped, and the session then gives the true reason. */
#pragma once

#include "core/base/watch.h"
#include "core/types/state.h"

enum {
    MAX_TYPE_SIZE = 10000,        /* parts of one type, written out in full */
    MAX_PHRASE_COPIES = 2000000,  /* parts made by instantiation, in one phrase */
    MAX_PHRASE_STEPS = 200000000, /* parts visited, in one phrase */
};

/* type.c */

bool labels_equal(Label a, Label b);

/* Counts one step of the walk that began when `steps` was zeroed. False once a limit is passed. */
bool type_step(Infer *infer);

/* Its arguments are left for the caller to fill in. */
Type *type_new(Arena *arena, TypeTag tag, size_t arg_count);
/* Shares the arguments of the original, for the caller to replace. */
Type *type_duplicate(Arena *arena, const Type *type);
Type *type_variable(Infer *infer);
/* A variable that is linked to `type` already, and remembers the place that asked for it. */
Type *type_from(Infer *infer, Type *type, const Span *origin);
Type *type_arrow(Infer *infer, Label label, Type *from, Type *to);
/* A new variable, or for an optional parameter an option of one. */
Type *type_parameter(Infer *infer, Label label);
/* A tuple of new variables. */
Type *type_tuple(Infer *infer, size_t count);
Type *type_primitive(const Infer *infer, Primitive primitive);
/* A primitive of one parameter, such as `element list`. */
Type *type_applied(Infer *infer, Primitive primitive, Type *element);

/* Follows links and abbreviations. */
Type *type_expand(Infer *infer, Type *type);
/* The declaration at the head of the expanded type, or NULL. */
const TypeDecl *type_decl(Infer *infer, Type *type);
/* The first declaration, among this one and those that it abbreviates, whose constructors can be seen; or NULL. */
const TypeDecl *type_representation(Infer *infer, const TypeDecl *decl);
/* Also true of an unsettled integer, for PRIMITIVE_INT. */
bool type_is(Infer *infer, Type *type, Primitive primitive);

/* Replaces generic variables by new ones. Overloads among them are blamed on `span` if they cannot be settled. */
Type *type_instantiate(Infer *infer, Type *scheme, const Span *span);
/* Likewise, and lists the new variables and rows. */
Type *type_instantiate_listing(Infer *infer, Type *scheme, const Span *span, TypeList *listed);
/* A type from the declaration of `owner`, such as a field's, with the arguments of `owner` for its parameters. */
Type *type_within(Infer *infer, Type *owner, Type *part, const Span *span);
/* The value restriction: keeps variables from becoming generic. Unless it is strict, it spares the covariant ones. */
void type_restrict(Infer *infer, Type *type, bool is_strict);
/* Makes generic the variables that belong to the level just left. */
void type_generalise(Infer *infer, Type *type);
/* Visits each variable or row that is left of an arrow or under an invariant parameter; with `is_weak`, every variable.
 */
void type_each_weak(Infer *infer, Type *type, bool is_weak, void (*visit)(Infer *infer, Type *variable));
/* Only holds the type to the limits, and returns it. */
Type *type_measure(Infer *infer, Type *type);
/* The same type in the checker's arena. It is measured first, since this walk never stops halfway. */
Type *type_promote(Infer *infer, Type *type);

/* unify.c */

/* Changes nothing if it fails. Variables that it links remember `origin`, which may be NULL. */
bool type_unify(Infer *infer, Type *found, Type *expected, const Span *origin);
/* Whether the two could be unified. */
bool type_fits(Infer *infer, Type *found, Type *expected);
/* Whether every instance of `specific` is one of `general`. If so, the weak variables of `general` may be linked. */
bool type_subsumes(Infer *infer, Type *general, Type *specific, const Span *span);
void type_lower(Infer *infer, Type *variable, int level);
/* Undoes the changes made since the trail numbered `mark`. */
void type_undo(Infer *infer, size_t mark);

/* A variable that the enclosing `let` will settle. */
Type *overload_new(Infer *infer, Overload overload, const Span *span);
/* Spares from overload_settle those that the VM tells apart by the value alone, so that a function stays generic in
 * them. The literals numbered `first_literal` and up need a width now, and become ints. */
void overload_keep_generic(Infer *infer, size_t mark, size_t first_literal);
/* Gives their defaults to the overloads numbered `mark` and up that belong to the level just left. */
bool overload_settle(Infer *infer, size_t mark);
