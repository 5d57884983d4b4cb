/* Functions as the kernel compiler reads them: their syntax, and the values of their free names.
 *
 * The VM hands kernel code to the library, through three private builtins:
 *   Kernel.define closure         for an EXPR_KERNEL; the closure's syntax is that expression
 *   Kernel.check_helper closure   once a user's let[@sarek.module] is bound
 *   Vector.kind_at address        for NAME_custom; the address of the Kind, as an int */
#pragma once

#include "core/vm/vm.h"

/* An EXPR_FUN or EXPR_KERNEL. It lives, with its source, as long as the closure. */
const Expr *closure_syntax(Value closure);
/* The value of any binder that is free in the closure's syntax: local, global or the library's. */
Value closure_capture(Value closure, const Binder *binder);
/* A value that the kernel compiler keeps with the closure's code, for all its closures. 0 until it is set. */
Value *closure_memo(Value closure);

/* Of a builtin, or of a closure that is a library binding: "Int32.add", "min". Else NULL. */
const char *function_library_name(Value function);

/* An OBJECT_PARTIAL is a closure or builtin and its first arguments, in the order of its parameters. */
Value partial_function(Value partial);
size_t partial_count(Value partial);
const Value *partial_args(Value partial);
