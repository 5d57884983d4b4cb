/* Compiling definitions: let, and the items of a phrase or a module. */
#include "core/vm/compile/builder.h"

static void bind_value(Builder *builder, Binder *binder, Register value) {
    compile_binding_pattern(builder, &(Pattern){.kind = PATTERN_VAR, .binder = binder}, value);
}

static void compile_binding(Builder *builder, const Binding *binding, const Expr *body) {
    const Pattern *pattern = pattern_untyped(binding->pattern);
    if (pattern->kind != PATTERN_VAR) {
        compile_destructuring(builder, binding->pattern, binding->value);
        return;
    }
    Binder *binder = pattern->binder;
    InlineCall call = inline_call_of(binding->value);
    if (call.form == INLINE_REF && body && !binder->is_global && !expr_escapes(body, binder)) {
        Register contents = builder_reserve(builder, 1);
        compile_expr(builder, call.args[0], contents);
        builder_declare(builder, binder, contents, LOCAL_VARIABLE);
    } else if (essence(binding->value)->kind == EXPR_FUN) {
        Register closure = builder_reserve(builder, 1);
        compile_closure(builder, essence(binding->value), binder, false, closure);
        bind_value(builder, binder, closure);
    } else {
        bind_value(builder, binder, compile_stable_operand(builder, binding->value));
    }
}

static void check_kernel_helper(Builder *builder, const Binding *binding) {
    const Pattern *pattern = pattern_untyped(binding->pattern);
    if (builder->code.is_library || !attribute_find(&binding->attributes, "sarek.module") ||
        pattern->kind != PATTERN_VAR || essence(binding->value)->kind != EXPR_FUN)
        return;
    Scope scope = builder_scope(builder);
    compile_library_call(builder, "Kernel.check_helper", builder_find_local(builder, pattern->binder)->place,
                         builder_reserve(builder, 1));
    builder_restore(builder, scope);
}

void compile_definitions(Builder *builder, const Let *let, const Expr *body) {
    if (let->kind == LET_REC)
        compile_recursive_definitions(builder, let);
    for (size_t i = 0; let->kind != LET_REC && i < let->bindings.count; i++)
        compile_binding(builder, &let->bindings.items[i], body);
    for (size_t i = 0; i < let->bindings.count; i++)
        check_kernel_helper(builder, &let->bindings.items[i]);
}

static void compile_custom_kind(Builder *builder, const TypeDef *type) {
    Register kind = builder_reserve(builder, 1);
    builder_deliver_constant(builder, value_int((intptr_t)type->decl->kind), kind);
    compile_library_call(builder, "Vector.kind_at", kind, kind);
    bind_value(builder, type->kind_binder, kind);
}

static void declare_stamp(Builder *builder, const Constructor *exception) {
    Register stamp = builder_reserve(builder, 1);
    builder_deliver_constant(builder, VALUE_UNIT, stamp);
    compile_library_call(builder, "new_exception_stamp", stamp, stamp);
    if (exception->args.count == 0)
        EMIT(builder, OP_DATA_1, .a = stamp, .b = stamp, .constructor = exception);
    bind_value(builder, exception->stamp, stamp);
}

void compile_item(Builder *builder, const Item *item) {
    switch (item->kind) {
    case ITEM_EXPR: compile_expr(builder, item->expr, TARGET_NONE); break;
    case ITEM_LET: compile_definitions(builder, &item->definitions, NULL); break;
    case ITEM_TYPE:
        for (size_t i = 0; i < item->types.count; i++)
            if (item->types.items[i].kind_binder)
                compile_custom_kind(builder, &item->types.items[i]);
        break;
    case ITEM_EXCEPTION:
        if (item->constructor && item->constructor->stamp)
            declare_stamp(builder, item->constructor);
        break;
    default:
        for (size_t i = 0; i < item->items.count; i++)
            compile_item(builder, item->items.items[i]);
        break;
    }
}
