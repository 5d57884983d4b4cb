/* Compiling the making of tuples, constructors, lists, arrays and records, and stores into fields. */
#include "core/types/checker.h"
#include "core/vm/compile/builder.h"

static const Expr *const *items_of(const ExprList *list) {
    return (const Expr *const *)list->items;
}

const Constructor *expr_constructor(Builder *builder, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTRUCT: return expr->construct.constructor;
    case EXPR_RECORD: return expr->record.fields.items[0].field->owner->constructors.items[0];
    case EXPR_LIST: return checker_library_constructor(vm_checker(builder->compiler->vm), "::");
    default: return NULL;
    }
}

/* Without a constructor, a tuple. */
static void compile_parts(Builder *builder, const Constructor *constructor, size_t count, const Expr *const *parts,
                          Register result) {
    if (count > 2) {
        Register first = compile_row(builder, count, parts);
        EMIT(builder, constructor ? OP_DATA : OP_TUPLE, .a = result, .b = first, .c = count,
             .constructor = constructor);
        return;
    }
    Register operands[2] = {0};
    compile_operands(builder, count, parts, operands);
    Opcode op = !constructor ? OP_PAIR : count == 1 ? OP_DATA_1 : OP_DATA_2;
    EMIT(builder, op, .a = result, .b = operands[0], .c = operands[1], .constructor = constructor);
}

static void compile_local_exception(Builder *builder, const Constructor *exception, const Expr *const *arguments,
                                    Register result) {
    size_t count = exception->args.count;
    if (count == 0) {
        builder_deliver(builder, compile_stamp(builder, exception), result);
        return;
    }
    Register first = compile_row(builder, count, arguments), last = builder_reserve(builder, 1);
    builder_deliver(builder, compile_stamp(builder, exception), last);
    EMIT(builder, OP_DATA, .a = result, .b = first, .c = count + 1, .constructor = exception);
}

static void compile_construct(Builder *builder, const Expr *expr, Register result) {
    const Constructor *constructor = expr->construct.constructor;
    const Expr *argument = expr->construct.argument;
    size_t count = constructor->args.count;
    const Expr *const *parts = count > 1 ? items_of(&essence(argument)->parts) : &argument;
    if (constructor->stamp)
        compile_local_exception(builder, constructor, parts, result);
    else
        compile_parts(builder, constructor, count, parts, result);
}

static void compile_list(Builder *builder, const Expr *expr, Register result) {
    const Constructor *cons = expr_constructor(builder, expr);
    Register tail = builder_reserve(builder, 1);
    builder_deliver_constant(builder, vm_nil(builder->compiler->vm), tail);
    for (size_t i = expr->parts.count; i-- > 0 && builder_step(builder);) {
        Scope scope = builder_scope(builder);
        Register head = compile_operand(builder, expr->parts.items[i]);
        EMIT(builder, OP_DATA_2, .a = i == 0 ? result : tail, .b = head, .c = tail, .constructor = cons);
        builder_restore(builder, scope);
    }
}

static void compile_array(Builder *builder, const ExprList *items, Register result) {
    Register array = builder_reserve(builder, 1);
    EMIT(builder, OP_ARRAY, .a = array, .c = items->count);
    for (size_t i = items->count; i-- > 0 && builder_step(builder);) {
        Scope scope = builder_scope(builder);
        Register item = compile_operand(builder, items->items[i]);
        EMIT(builder, OP_SET, .a = array, .b = item, .c = FIRST_ITEM_WORD + i);
        builder_restore(builder, scope);
    }
    builder_deliver(builder, array, result);
}

/* The base comes first, then the fields from the last declared to the first. */
static void compile_record(Builder *builder, const Expr *expr, Register result) {
    const Constructor *constructor = expr_constructor(builder, expr);
    size_t count = constructor->args.count;
    const Expr **values = ARENA_ARRAY(&builder->compiler->scratch, const Expr *, count);
    for (size_t i = 0; i < expr->record.fields.count; i++)
        values[expr->record.fields.items[i].field->index] = expr->record.values.items[i];
    if (!expr->record.base) {
        compile_parts(builder, constructor, count, values, result);
        return;
    }
    Register base = compile_stable_operand(builder, expr->record.base);
    Register first = builder_reserve(builder, count);
    for (int32_t i = count; i-- > 0;) {
        if (values[i])
            compile_expr(builder, values[i], first + i);
        else
            EMIT(builder, OP_GET, .a = first + i, .b = base, .c = FIRST_FIELD_WORD + i);
    }
    EMIT(builder, OP_DATA, .a = result, .b = first, .c = count, .constructor = constructor);
}

void compile_construction(Builder *builder, const Expr *expr, Register result) {
    switch (expr->kind) {
    case EXPR_CONSTRUCT: compile_construct(builder, expr, result); break;
    case EXPR_LIST: compile_list(builder, expr, result); break;
    case EXPR_ARRAY: compile_array(builder, &expr->parts, result); break;
    case EXPR_RECORD: compile_record(builder, expr, result); break;
    default: compile_parts(builder, NULL, expr->parts.count, items_of(&expr->parts), result); break;
    }
}

/* The v.(i) of v.(i).a.b, or NULL. */
static const Expr *element_under(const Expr *record) {
    record = essence(record);
    if (record->kind == EXPR_FIELD)
        return element_under(record->field.record);
    return record->kind == EXPR_INDEX ? record : NULL;
}

static Register compile_path_from(Builder *builder, Register element, const Expr *record) {
    record = essence(record);
    if (record->kind == EXPR_INDEX)
        return element;
    Register outer = compile_path_from(builder, element, record->field.record), inner = builder_reserve(builder, 1);
    EMIT(builder, OP_GET, .a = inner, .b = outer, .c = word_of_field(record));
    return inner;
}

/* A vector's element is read as a copy, so the changed copy is stored again. */
static void compile_write_through(Builder *builder, const Expr *expr, const Expr *place) {
    Register operands[3];
    compile_operands(builder, 3, (const Expr *[]){place->index.container, place->index.index, expr->field.value},
                     operands);
    Register element = builder_reserve(builder, 1);
    EMIT(builder, OP_INDEX, .a = element, .b = operands[0], .c = operands[1]);
    Register record = compile_path_from(builder, element, expr->field.record);
    EMIT(builder, OP_SET, .a = record, .b = operands[2], .c = word_of_field(expr));
    EMIT(builder, OP_WRITE_BACK, .a = operands[0], .b = operands[1], .c = element);
}

void compile_set_field(Builder *builder, const Expr *expr) {
    const Expr *place = element_under(expr->field.record);
    if (place) {
        compile_write_through(builder, expr, place);
        return;
    }
    Register operands[2];
    compile_operands(builder, 2, (const Expr *[]){expr->field.record, expr->field.value}, operands);
    EMIT(builder, OP_SET, .a = operands[0], .b = operands[1], .c = word_of_field(expr));
}
