/* The words of the checker's errors. Each explain_ function returns false, for `return explain_…`. */
#pragma once

#include "core/types/state.h"

#define HINT_KINDS                                                                                                     \
    "a kind is Float32, Float64, Float16, BFloat16, Int32, Int64, Int8, Int16, UInt8, UInt16, UInt32, Bool, "          \
    "Complex32, Complex64, or NAME_custom for a [@@sarek.type]"
#define HINT_EQUALS_COMPARES "= compares; a ref is assigned with :=, and an element or a field with <-"
#define HINT_DEFINE_KERNEL_CODE "define a kernel with let%%kernel, or a helper for kernels with let[@sarek.module]"

/* mismatch.c: a type is not the one expected. */

bool explain_mismatch(Infer *infer, const Expr *expr, Type *found, Type *expected);
bool explain_pattern(Infer *infer, const Pattern *pattern, Type *found, Type *expected);
bool explain_too_large(Infer *infer, Span span);
/* An overload could not take its default, which short of a limit happens only to an extent. */
bool explain_unsettled(Infer *infer, Span span, Type *overload);
/* What is written there if it is short and on one line; else `otherwise`. */
const char *quoted_source(Infer *infer, Span span, const char *otherwise);

/* lints.c: what the construct around a mistake knows of its cause. The first five add to an error already recorded,
 * if that is a clash in the part given. */

bool explain_argument(Infer *infer, const Expr *call, const Arg *arg, Type *function);
bool explain_binding(Infer *infer, const Binding *binding);
bool explain_condition(Infer *infer, const Expr *condition);
bool explain_missing_else(Infer *infer, const Expr *branch);
bool explain_construct(Infer *infer, const Expr *construct);
/* An argument that the function has no parameter for. */
bool explain_surplus(Infer *infer, const Expr *call, const Arg *arg, Type *function);
bool explain_label(Infer *infer, const Arg *arg, const char *name, Type *function);
bool explain_arity(Infer *infer, Span span, const Constructor *constructor, size_t given);
bool explain_missing_fields(Infer *infer, const Expr *expr, const TypeDecl *record);
bool explain_immutable(Infer *infer, const Expr *store);
bool explain_index(Infer *infer, const Expr *access, Type *container);
bool explain_kernel_only_let(Infer *infer, const Let *let);
void warn_of_discarded_value(Infer *infer, const Expr *statement, Type *type);
void warn_of_unerasable_label(Infer *infer, const Expr *function, Type *type);

/* indentation.c */

void warn_of_misleading_indentation(Infer *infer, const Item *item);

/* unbound.c: a name means nothing. */

bool explain_unbound(Infer *infer, Space space, const Path *path);
/* A constructor or a field, which `owner` was expected to have if it is not NULL. */
bool explain_unbound_part(Infer *infer, Space space, const Path *path, const TypeDecl *owner);
/* Adds to the error for an unknown field what the record's own type shows. */
bool explain_field_access(Infer *infer, const Expr *access, Type *record);
/* True if a name that the host does not know is left to the kernel compiler; false if the host can say more. */
bool excuse_in_kernel(Infer *infer, const Path *path);
