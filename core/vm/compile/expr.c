/* Compiling expressions: names, constants and operands, and the choice among the other forms. */
#include "core/vm/compile/builder.h"

#include <assert.h>

Value compile_literal(Builder *builder, const Literal *literal) {
    Vm *vm = builder->compiler->vm;
    switch (literal->host_kind) {
    case LITERAL_INT: return value_int(literal->integer);
    case LITERAL_INT32: return value_int32((int32_t)literal->integer);
    case LITERAL_INT64: return builder_keep(builder, vm_int64(vm, literal->integer));
    case LITERAL_FLOAT:
    case LITERAL_FLOAT64: return builder_keep(builder, vm_float(vm, literal->real));
    case LITERAL_CHAR: return value_char((uint8_t)literal->integer);
    case LITERAL_BOOL: return value_bool(literal->integer);
    case LITERAL_UNIT: return VALUE_UNIT;
    case LITERAL_STRING: break;
    }
    Value string = vm_string(vm, literal->text, literal->length);
    if (string != VALUE_RAISED)
        return builder_keep(builder, string);
    diag_error(builder->compiler->diag, builder->span, "the heap is too full to hold this string");
    return VALUE_UNIT;
}

Value compile_time_value(Builder *builder, const Expr *expr) {
    expr = essence(expr);
    if (expr->kind == EXPR_LITERAL)
        return compile_literal(builder, &expr->literal);
    if (expr->kind == EXPR_CONSTRUCT && constructor_field_count(expr->construct.constructor) == 0)
        return value_constant(expr->construct.constructor);
    return expr->kind == EXPR_VAR ? builder_keep(builder, expr->var.binder->value) : 0;
}

/* The local whose register holds the expression's value as it stands, or NULL. */
static const Local *local_of(const Builder *builder, const Expr *expr) {
    InlineCall call = inline_call_of(expr);
    bool is_read = call.form == INLINE_DEREFERENCE;
    const Expr *name = essence(is_read ? call.args[0] : expr);
    if (name->kind != EXPR_VAR || name->var.binder->value)
        return NULL;
    const Local *local = builder_find_local(builder, name->var.binder);
    return local && local->form == (is_read ? LOCAL_VARIABLE : LOCAL_VALUE) ? local : NULL;
}

static Register compile_into_new(Builder *builder, const Expr *expr) {
    Register result = builder_reserve(builder, 1);
    compile_expr(builder, expr, result);
    return result;
}

Register compile_operand(Builder *builder, const Expr *expr) {
    const Local *local = local_of(builder, expr);
    return local ? local->place : compile_into_new(builder, expr);
}

Register compile_stamp(Builder *builder, const Constructor *exception) {
    return compile_operand(builder, &(Expr){.kind = EXPR_VAR, .var.binder = exception->stamp});
}

Register compile_stable_operand(Builder *builder, const Expr *expr) {
    const Local *local = local_of(builder, expr);
    return local && local->form == LOCAL_VALUE ? local->place : compile_into_new(builder, expr);
}

static bool any_assigns(size_t count, const Expr *const *exprs, const Local *local) {
    for (size_t i = 0; local->form == LOCAL_VARIABLE && i < count; i++)
        if (expr_assigns(exprs[i], local->binder))
            return true;
    return false;
}

void compile_operands(Builder *builder, size_t count, const Expr *const *exprs, Register *registers) {
    for (size_t i = count; i-- > 0;) {
        const Local *local = local_of(builder, exprs[i]);
        registers[i] = local && !any_assigns(i, exprs, local) ? local->place : compile_into_new(builder, exprs[i]);
    }
}

Register compile_row(Builder *builder, size_t count, const Expr *const *exprs) {
    Register first = builder_reserve(builder, count);
    for (size_t i = count; i-- > 0;)
        compile_expr(builder, exprs[i], first + (Register)i);
    return first;
}

/* For a name that local_of does not find. */
static void compile_name(Builder *builder, const Binder *binder, Register result) {
    const Local *local = builder_find_local(builder, binder);
    if (local) {
        EMIT(builder, OP_GET, .a = result, .b = local->place, .c = FIRST_ITEM_WORD);
        return;
    }
    int32_t index = builder_find_capture(builder, binder);
    assert(index >= 0);
    EMIT(builder, OP_CAPTURED, .a = result, .b = index);
    if (builder->code.captures.items[index].is_boxed)
        EMIT(builder, OP_GET, .a = result, .b = result, .c = FIRST_ITEM_WORD);
}

static void compile_index(Builder *builder, const Expr *expr, Register result) {
    Register operands[2];
    compile_operands(builder, 2, (const Expr *[]){expr->index.container, expr->index.index}, operands);
    EMIT(builder, OP_INDEX, .a = result, .b = operands[0], .c = operands[1]);
}

static void compile_set_index(Builder *builder, const Expr *expr) {
    Register operands[3];
    compile_operands(builder, 3, (const Expr *[]){expr->index.container, expr->index.index, expr->index.value},
                     operands);
    EMIT(builder, OP_SET_INDEX, .a = operands[0], .b = operands[1], .c = operands[2]);
}

static void compile_field(Builder *builder, const Expr *expr, Register result) {
    Register record = compile_operand(builder, expr->field.record);
    EMIT(builder, OP_GET, .a = result, .b = record, .c = word_of_field(expr));
}

/* The forms that end in one instruction with a result. */
static void compile_value(Builder *builder, const Expr *expr, Target target) {
    Register result = builder_register_for(builder, target);
    switch (expr->kind) {
    case EXPR_VAR: compile_name(builder, expr->var.binder, result); break;
    case EXPR_FIELD: compile_field(builder, expr, result); break;
    case EXPR_INDEX: compile_index(builder, expr, result); break;
    case EXPR_FUN:
    case EXPR_KERNEL: compile_closure(builder, expr, NULL, false, result); break;
    default: compile_construction(builder, expr, result); break;
    }
    builder_deliver(builder, result, target);
}

static void compile_sequence(Builder *builder, const ExprList *parts, Target target) {
    for (size_t i = 0; i < parts->count && builder_step(builder); i++)
        compile_expr(builder, parts->items[i], i + 1 < parts->count ? TARGET_NONE : target);
}

static void compile_form(Builder *builder, const Expr *expr, Target target) {
    switch (expr->kind) {
    case EXPR_SEQUENCE: compile_sequence(builder, &expr->parts, target); return;
    case EXPR_APPLY: compile_apply(builder, expr, target); return;
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_IF: compile_if(builder, expr, target); return;
    case EXPR_MATCH: compile_match(builder, expr, target); return;
    case EXPR_TRY: compile_try(builder, expr, target); return;
    case EXPR_LET:
        compile_definitions(builder, &expr->let.definitions, expr->let.body);
        compile_expr(builder, expr->let.body, target);
        return;
    case EXPR_LET_ITEM:
        compile_item(builder, expr->let_item.item);
        compile_expr(builder, expr->let_item.body, target);
        return;
    case EXPR_SET_FIELD: compile_set_field(builder, expr); break;
    case EXPR_SET_INDEX: compile_set_index(builder, expr); break;
    case EXPR_WHILE: compile_while(builder, expr); break;
    case EXPR_FOR: compile_for(builder, expr); break;
    case EXPR_ASSERT: compile_assert(builder, expr); break;
    default: compile_value(builder, expr, target); return;
    }
    builder_deliver_constant(builder, VALUE_UNIT, target);
}

void compile_expr(Builder *builder, const Expr *expr, Target target) {
    if (!builder_step(builder))
        return;
    Span outer_span = builder->span;
    Scope scope = builder_scope(builder);
    if (expr->span.source)
        builder->span = expr->span;
    Value constant = compile_time_value(builder, expr);
    const Local *local = constant ? NULL : local_of(builder, expr);
    if (constant)
        builder_deliver_constant(builder, constant, target);
    else if (local)
        builder_deliver(builder, local->place, target);
    else
        compile_form(builder, essence(expr), target);
    builder_restore(builder, scope);
    builder->span = outer_span;
}
