/* Compiling functions and kernels into Code objects. */
#include "core/vm/compile/builder.h"

/* Whether binding it later, with the next function's parameters, would make no difference. */
static bool is_plain(const Pattern *pattern) {
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (!is_plain(pattern->parts.items[i]))
            return false;
    return pattern->kind == PATTERN_VAR || pattern->kind == PATTERN_ANY || pattern->kind == PATTERN_TYPED ||
           pattern->kind == PATTERN_TUPLE ||
           (pattern->kind == PATTERN_LITERAL && pattern->literal.kind == LITERAL_UNIT);
}

/* The function that is the whole body of this one, if the two can take their arguments in one call. Else NULL. */
static const Expr *curried_body(const Expr *function) {
    const Expr *body = essence(function->fun.body);
    if (body->kind != EXPR_FUN || body->fun.is_kernel_only)
        return NULL;
    for (size_t i = 0; i < function->fun.params.count; i++)
        if (function->fun.params.items[i].fallback || !is_plain(function->fun.params.items[i].pattern))
            return NULL;
    return body;
}

static void compile_param(Builder *builder, const Param *param, Register argument) {
    if (param->fallback) {
        Jumps given = {0}, ready = {0};
        EMIT_JUMP(builder, &given, OP_IF_CONSTANT, .sense = false, .a = argument,
                  .value = vm_none(builder->compiler->vm));
        compile_expr(builder, param->fallback, argument);
        EMIT_JUMP(builder, &ready, OP_JUMP);
        builder_land(builder, given);
        EMIT(builder, OP_GET, .a = argument, .b = argument, .c = FIRST_FIELD_WORD);
        builder_land(builder, ready);
    }
    compile_binding_pattern(builder, param->pattern, argument);
}

static void compile_host_function(Builder *builder, const Expr *function) {
    for (const Expr *layer = function; layer; layer = curried_body(layer))
        builder->code.arity += (int32_t)layer->fun.params.count;
    Register argument = builder_reserve(builder, builder->code.arity);
    const Expr *body = NULL;
    for (const Expr *layer = function; layer; layer = curried_body(layer)) {
        for (size_t i = 0; i < layer->fun.params.count; i++)
            compile_param(builder, &layer->fun.params.items[i], argument++);
        body = layer->fun.body;
    }
    compile_expr(builder, body, TARGET_RETURN);
}

static void capture_free_names(void *context, Expr *expr) {
    Builder *builder = context;
    const Binder *binder = expr->kind == EXPR_VAR ? expr->var.binder : NULL;
    if (binder && binder->value)
        builder_keep(builder, binder->value);
    else if (binder && binder != builder->code.self)
        builder_find_capture(builder, binder);
    expr_each_child(expr, capture_free_names, builder);
}

/* All that the kernel compiler needs of it is its syntax and its captures. */
static void compile_kernel_code(Builder *builder, const Expr *expr) {
    builder->code.arity = expr->kind == EXPR_FUN ? (int32_t)expr->fun.params.count : 1;
    builder_reserve(builder, builder->code.arity);
    capture_free_names(builder, (Expr *)expr);
    EMIT(builder, OP_KERNEL_ONLY);
}

void compile_closure(Builder *builder, const Expr *expr, Binder *name, bool is_recursive, Register result) {
    Builder inner = builder_start(builder->compiler, builder, expr->span);
    inner.code.syntax = expr;
    inner.code.library_name = name ? name->library_name : NULL;
    if (is_recursive) {
        inner.code.self = name;
        builder_declare(&inner, name, FRAME_FUNCTION, LOCAL_VALUE);
    }
    if (expr->kind == EXPR_KERNEL || expr->fun.is_kernel_only)
        compile_kernel_code(&inner, expr);
    else
        compile_host_function(&inner, expr);
    const Code *code = builder_finish(&inner);
    if (code->captures.count == 0) {
        builder_deliver_constant(builder, builder_keep(builder, vm_closure(builder->compiler->vm, code)), result);
    } else {
        builder_keep(builder, value_of_object(code));
        EMIT(builder, OP_CLOSURE, .a = result, .code = code);
    }
    if (expr->kind == EXPR_KERNEL)
        compile_library_call(builder, "Kernel.define", result, result);
}
