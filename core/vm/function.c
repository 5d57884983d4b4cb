/* Reading closures and partial applications. */
#include "core/vm/function.h"

#include "core/vm/code.h"

const Expr *closure_syntax(Value closure) {
    return as_closure(closure)->code->syntax;
}

/* A global is not captured, but the code's constants keep its value alive. */
Value closure_capture(Value closure, const Binder *binder) {
    const Code *code = as_closure(closure)->code;
    if (binder == code->self)
        return closure;
    for (size_t i = 0; i < code->captures.count; i++) {
        Value value = as_closure(closure)->captures[i];
        if (code->captures.items[i].binder == binder)
            return code->captures.items[i].is_boxed ? as_items(value)[0] : value;
    }
    return binder->value;
}

Value *closure_memo(Value closure) {
    return &((Code *)as_closure(closure)->code)->memo;
}

const char *function_library_name(Value function) {
    if (value_is(function, OBJECT_BUILTIN))
        return as_builtin(function)->name;
    return value_is(function, OBJECT_CLOSURE) ? as_closure(function)->code->library_name : NULL;
}

Value partial_function(Value partial) {
    return as_items(partial)[0];
}

size_t partial_count(Value partial) {
    return value_length(partial) - 1;
}

const Value *partial_args(Value partial) {
    return as_items(partial) + 1;
}
