/* The VM as builtins and the kernel compiler see it.
 *
 * Any call that makes a value may collect. A builtin's arguments are safe, and so are the values passed to the call
 * that allocates; any other value must be rooted first. */
#pragma once

#include "core/base/watch.h"
#include "core/vm/value.h"

/* Its arity is the number of arrows in its type, so a constant has none and is called once, when it is loaded. It
 * gets labelled arguments in the order of its type, an optional one as an option. */
typedef struct Builtin {
    const char *name; /* with its module: "String.length", or "sqrt" in Stdlib */
    const char *type;
    const char *doc;
    Value (*call)(Vm *vm, const Value *args);
    bool is_private; /* only for the library's own code */
} Builtin;

Sink *vm_sink(Vm *vm);
Interrupt *vm_interrupt(Vm *vm);
struct Runtime *vm_runtime(Vm *vm);
struct Checker *vm_checker(Vm *vm);
/* A new watch, for one piece of long work. No interrupt stops it while a library module is being defined. */
Watch vm_watch(Vm *vm);

Value vm_float(Vm *vm, double value);
Value vm_int64(Vm *vm, int64_t value);
/* These two raise Out_of_memory past the heap's limit, and an interrupt stops a long one. NULL bytes give zeros. */
Value vm_string(Vm *vm, const char *bytes, size_t length);
Value vm_array(Vm *vm, size_t length, Value fill);
Value vm_text(Vm *vm, const char *text);
/* NULL items or fields give units, to be filled in. Without arguments, a constructor gives its constant. */
Value vm_tuple(Vm *vm, size_t length, const Value *items);
Value vm_data(Vm *vm, const Constructor *constructor, const Value *fields);
Value vm_none(Vm *vm);
Value vm_nil(Vm *vm);
Value vm_cons(Vm *vm, Value head, Value tail);
/* The heap now owns `data`. */
Value vm_foreign(Vm *vm, const ForeignClass *class, void *data, size_t weight);
/* Counts more memory against a foreign object, and collects if that makes a collection due. */
void vm_add_weight(Vm *vm, Value foreign, size_t weight);

/* Keeps the value alive until the running builtin returns, or until vm_unroot goes back to an earlier depth. */
Value vm_root(Vm *vm, Value value);
size_t vm_root_depth(const Vm *vm);
void vm_unroot(Vm *vm, size_t depth);
/* Keeps the value alive from one cell to the next, until it is unpinned. */
void vm_pin(Vm *vm, Value value);
void vm_unpin(Vm *vm, Value value);
/* Only for a ForeignClass's trace. */
void vm_mark(Vm *vm, Value value);
/* An interrupt may cut it short, and nothing is then freed. */
void vm_collect(Vm *vm);
/* Asks before taking so many bytes outside the heap, for a while. False means that Out_of_memory was raised. */
bool vm_borrow(Vm *vm, size_t size);
/* Visits the name and value of each global of the user's that is still in scope. */
void vm_each_global(Vm *vm, void (*visit)(void *context, const char *name, Value value), void *context);

/* All of these return VALUE_RAISED, which the builtin returns in turn. Exceptions are named as for
 * checker_library_constructor. While an interrupt is pending they act as vm_interrupted, so work that an interrupt has
 * cut short may fail as it does for any other cause. */
Value vm_raise(Vm *vm, Value exception);
Value vm_raise_constant(Vm *vm, const char *exception);
/* An exception that carries a string. */
Value vm_fail(Vm *vm, const char *exception, const char *format, ...) PRINTF_LIKE(3);
/* Likewise, carrying the rendered diagnostic, which it takes. If nothing catches it, the diagnostic is what is shown.
 */
Value vm_fail_with(Vm *vm, const char *exception, Diag *diag);
/* Stops the cell, for work that saw the interrupt. No handler catches it. */
Value vm_interrupted(Vm *vm);
/* Stops the cell and asks the front end to leave. */
Value vm_exit(Vm *vm, int status);

/* Applies a function to any number of arguments. */
Value vm_call(Vm *vm, Value function, size_t count, const Value *args);
/* The innermost call in the user's own code that led to the running builtin. */
Span vm_call_site(const Vm *vm);
/* By library name, private or not, such as "List.map". It stays alive; VALUE_RAISED if there is none. */
Value vm_library_value(Vm *vm, const char *name);

/* OCaml's compare, as an int value; it raises on functions. */
Value vm_compare(Vm *vm, Value left, Value right);
typedef enum Order { ORDER_LESS = -1, ORDER_EQUAL, ORDER_GREATER, ORDER_UNORDERED, ORDER_RAISED } Order;
/* As = and < see them: NaN is unordered. */
Order vm_partial_order(Vm *vm, Value left, Value right);
/* An int, alike for equal values; or VALUE_RAISED on an interrupt. */
Value vm_hash(Vm *vm, Value value);
/* As the toplevel shows it. */
void vm_show_value(Vm *vm, Value value, Buffer *out);
