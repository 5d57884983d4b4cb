/* Small questions about syntax trees, and the walk over an expression's children. */
#include "core/syntax/ast.h"

#include "core/base/buffer.h"

#include <string.h>

/* A plain integer may yet stand for an int64, so it loses its top bit only when the VM makes an int of it. */
int64_t literal_wrap(LiteralKind kind, uint64_t bits) {
    return kind == LITERAL_INT32 ? (int32_t)bits : (int64_t)bits;
}

bool literal_fits_int32(const Literal *literal) {
    return literal->integer >= INT32_MIN &&
           literal->integer <= (literal->is_bit_pattern ? (int64_t)UINT32_MAX : INT32_MAX);
}

const Attribute *attribute_find(const AttributeList *attributes, const char *name) {
    for (size_t i = 0; i < attributes->count; i++)
        if (strcmp(attributes->items[i].name, name) == 0)
            return &attributes->items[i];
    return NULL;
}

const char *path_show(Arena *arena, const Path *path) {
    Buffer text = {0};
    for (size_t i = 0; i < path->modules.count; i++)
        buffer_printf(&text, "%s.", path->modules.items[i]);
    const char *shown = arena_printf(arena, "%s%s", buffer_text(&text), path->name);
    buffer_release(&text);
    return shown;
}

typedef struct Walk {
    void (*visit)(void *context, Expr *child);
    void *context;
} Walk;

/* Any of the three may be NULL. */
static void walk_up_to_three(Walk walk, Expr *first, Expr *second, Expr *third) {
    Expr *children[] = {first, second, third};
    for (size_t i = 0; i < COUNT_OF(children); i++)
        if (children[i])
            walk.visit(walk.context, children[i]);
}

static void walk_one(Walk walk, Expr *child) {
    if (child)
        walk.visit(walk.context, child);
}

static void walk_list(Walk walk, const ExprList *list) {
    for (size_t i = 0; i < list->count; i++)
        walk_one(walk, list->items[i]);
}

static void walk_definitions(Walk walk, const Let *let) {
    for (size_t i = 0; i < let->bindings.count; i++)
        walk_one(walk, let->bindings.items[i].value);
}

static void walk_item(Walk walk, const Item *item) {
    walk_one(walk, item->expr);
    walk_definitions(walk, &item->definitions);
    for (size_t i = 0; i < item->items.count; i++)
        walk_item(walk, item->items.items[i]);
}

void expr_each_child(Expr *expr, void (*visit)(void *context, Expr *child), void *context) {
    Walk walk = {visit, context};
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_VAR: break;
    case EXPR_CONSTRUCT: walk_one(walk, expr->construct.argument); break;
    case EXPR_TUPLE:
    case EXPR_ARRAY:
    case EXPR_LIST:
    case EXPR_SEQUENCE: walk_list(walk, &expr->parts); break;
    case EXPR_RECORD:
        walk_one(walk, expr->record.base);
        walk_list(walk, &expr->record.values);
        break;
    case EXPR_FIELD:
    case EXPR_SET_FIELD: walk_up_to_three(walk, expr->field.record, expr->field.value, NULL); break;
    case EXPR_INDEX:
    case EXPR_SET_INDEX: walk_up_to_three(walk, expr->index.container, expr->index.index, expr->index.value); break;
    case EXPR_APPLY:
        walk_one(walk, expr->apply.function);
        for (size_t i = 0; i < expr->apply.args.count; i++)
            walk_one(walk, expr->apply.args.items[i].value);
        break;
    case EXPR_AND:
    case EXPR_OR: walk_up_to_three(walk, expr->logic.left, expr->logic.right, NULL); break;
    case EXPR_FUN:
        for (size_t i = 0; i < expr->fun.params.count; i++)
            walk_one(walk, expr->fun.params.items[i].fallback);
        walk_one(walk, expr->fun.body);
        break;
    case EXPR_LET:
        walk_definitions(walk, &expr->let.definitions);
        walk_one(walk, expr->let.body);
        break;
    case EXPR_LET_ITEM:
        walk_item(walk, expr->let_item.item);
        walk_one(walk, expr->let_item.body);
        break;
    case EXPR_IF: walk_up_to_three(walk, expr->branch.condition, expr->branch.then, expr->branch.otherwise); break;
    case EXPR_MATCH:
    case EXPR_TRY:
        walk_one(walk, expr->match.subject);
        for (size_t i = 0; i < expr->match.cases.count; i++)
            walk_up_to_three(walk, expr->match.cases.items[i].guard, expr->match.cases.items[i].body, NULL);
        break;
    case EXPR_WHILE: walk_up_to_three(walk, expr->loop.condition, expr->loop.body, NULL); break;
    case EXPR_FOR: walk_up_to_three(walk, expr->count.first, expr->count.last, expr->count.body); break;
    case EXPR_ASSERT: walk_one(walk, expr->operand); break;
    case EXPR_TYPED: walk_one(walk, expr->typed.value); break;
    case EXPR_KERNEL: walk_one(walk, expr->kernel.body); break;
    }
}
