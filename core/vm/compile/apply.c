/* Compiling applications. The arguments are evaluated from right to left, and then the function. */
#include "core/vm/compile/builder.h"

typedef struct Application {
    const Expr *function;
    LIST(const Expr *) args;
} Application;

/* Reads (f a) b, b |> f a and f a @@ b all as f a b. */
static void gather(Builder *builder, const Expr *expr, Application *application) {
    Arena *scratch = &builder->compiler->scratch;
    InlineCall call = inline_call_of(expr);
    if (call.form == INLINE_PIPE || call.form == INLINE_APPLY) {
        bool is_pipe = call.form == INLINE_PIPE;
        gather(builder, call.args[is_pipe], application);
        LIST_PUSH(scratch, &application->args, call.args[!is_pipe]);
    } else if (call.form == INLINE_NONE && essence(expr)->kind == EXPR_APPLY) {
        expr = essence(expr);
        gather(builder, expr->apply.function, application);
        for (size_t i = 0; i < expr->apply.args.count; i++)
            LIST_PUSH(scratch, &application->args, expr->apply.args.items[i].value);
    } else {
        application->function = expr;
    }
}

static void emit_call(Builder *builder, Instruction call, Target target) {
    call.a = target == TARGET_NONE || target == TARGET_RETURN ? call.b + FRAME_CALLER : target;
    builder_emit(builder, call);
    builder_deliver(builder, call.a, target);
}

static bool is_self(const Builder *builder, const Expr *function) {
    function = essence(function);
    return function->kind == EXPR_VAR && function->var.binder == builder->code.self;
}

static void compile_self_call(Builder *builder, Instruction call, Target target) {
    call.op = target == TARGET_RETURN ? OP_TAIL_SELF : OP_CALL_SELF;
    if (target == TARGET_RETURN)
        builder_emit(builder, call);
    else
        emit_call(builder, call, target);
}

/* While the stack has room, a user's frame outlives its tail call into the library, where a failure has no place. */
static void compile_tail_call(Builder *builder, Instruction call, Value known) {
    bool enters_library =
        known && !builder->code.is_library && value_is(known, OBJECT_CLOSURE) && as_closure(known)->code->is_library;
    Jumps shallow = {0};
    if (enters_library)
        EMIT_JUMP(builder, &shallow, OP_IF_SHALLOW, .sense = true);
    call.op = OP_TAIL_CALL;
    builder_emit(builder, call);
    builder_land(builder, shallow);
    call.op = OP_CALL;
    if (enters_library)
        emit_call(builder, call, TARGET_RETURN);
}

static bool takes_exactly(Value function, ObjectKind kind, size_t count) {
    return function && value_is(function, kind) && function_arity(function) == count;
}

/* `call` says where the arguments are. */
static void compile_known_call(Builder *builder, Instruction call, Value function, Target target) {
    if (takes_exactly(function, OBJECT_BUILTIN, call.c)) {
        call.op = OP_CALL_BUILTIN;
        call.builtin = as_builtin(function);
    } else if (takes_exactly(function, OBJECT_CLOSURE, call.c) && target != TARGET_RETURN) {
        call.op = OP_CALL_KNOWN;
        call.value = function;
    } else {
        call.callee = call.b + FRAME_FUNCTION;
        builder_deliver_constant(builder, function, call.callee);
    }
    if (call.op == OP_CALL && target == TARGET_RETURN)
        compile_tail_call(builder, call, function);
    else
        emit_call(builder, call, target);
}

static void compile_call(Builder *builder, const Application *application, Target target) {
    size_t count = application->args.count;
    builder_reserve(builder, FRAME_HEADER_SIZE);
    Instruction call = {OP_CALL, .b = compile_row(builder, count, application->args.items), .c = count};
    if (is_self(builder, application->function) && count == (size_t)builder->code.arity) {
        compile_self_call(builder, call, target);
        return;
    }
    Value known = compile_time_value(builder, application->function);
    if (known) {
        compile_known_call(builder, call, known, target);
        return;
    }
    call.callee = compile_operand(builder, application->function);
    if (target == TARGET_RETURN)
        compile_tail_call(builder, call, 0);
    else
        emit_call(builder, call, target);
}

void compile_apply(Builder *builder, const Expr *expr, Target target) {
    InlineCall call = inline_call_of(expr);
    if (call.form == INLINE_COMPARISON || call.form == INLINE_NOT) {
        compile_truth_value(builder, expr, target);
    } else if (call.form != INLINE_NONE && call.form != INLINE_PIPE && call.form != INLINE_APPLY) {
        compile_inline_call(builder, &call, target);
    } else {
        Application application = {0};
        gather(builder, expr, &application);
        compile_call(builder, &application, target);
    }
}

void compile_library_call(Builder *builder, const char *name, Register argument, Register result) {
    Value function = vm_library_value(builder->compiler->vm, name);
    if (function == VALUE_RAISED) {
        diag_error(builder->compiler->diag, builder->span, "this needs %s, which the library lacks", name);
        return;
    }
    Scope scope = builder_scope(builder);
    Register first = builder_reserve(builder, FRAME_HEADER_SIZE + 1) + FRAME_HEADER_SIZE;
    builder_deliver(builder, argument, first);
    compile_known_call(builder, (Instruction){OP_CALL, .b = first, .c = 1}, function, result);
    builder_restore(builder, scope);
}
