/* Builds the forms that go in Expr.elaborated. They are resolved, and are never checked. */
#pragma once

#include "core/types/state.h"

/* Some value, or None for NULL. */
Expr *elaborate_option(Infer *infer, Expr *value, Span span);
/* Applies a function to arguments in the order of its parameters. For those that are NULL it makes a function,
 * which keeps the labels of `type` for kernel code to read; without such gaps, `type` may be NULL. */
Expr *elaborate_call(Infer *infer, Expr *function, Type *type, const ExprList *arguments, Span span);
/* `fun ~a b -> callee ~a b`, with the parameters of `type`. Unlike the others, it is still to be checked. */
Expr *elaborate_forwarder(Infer *infer, Expr *callee, Type *type);
/* By library name. NULL if there is none, which it reports. */
Expr *elaborate_library_value(Infer *infer, const char *name, Span span);
/* The call that reads a field which has a getter. NULL as for elaborate_library_value. */
Expr *elaborate_getter(Infer *infer, const Expr *access);
Expr *elaborate_array(Infer *infer, ExprList elements, Span span);
