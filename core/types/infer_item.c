/* Phrases and the members of structures: the dispatch, and definitions of values. */
#include "core/types/infer.h"

/* `let _ = e` and `let _ : t = e` are answered as an expression is. */
static bool define_nothing(Infer *infer, Item *item, Binding *binding) {
    if (binding->pattern->kind == PATTERN_TYPED) {
        Expr typed = {.kind = EXPR_TYPED, .span = binding->value->span};
        typed.typed.value = binding->value;
        typed.typed.type = binding->pattern->type;
        binding->value = arena_copy(infer->arena, &typed, sizeof typed);
        binding->pattern = binding->pattern->parts.items[0];
    }
    return (item->type = infer_phrase(infer, binding->value)) != NULL;
}

static bool is_wildcard(const Pattern *pattern) {
    return (pattern->kind == PATTERN_TYPED ? pattern->parts.items[0] : pattern)->kind == PATTERN_ANY;
}

static bool define_values(Infer *infer, Item *item) {
    Let *let = &item->definitions;
    if (let->kind == LET_PLAIN && let->bindings.count == 1 && is_wildcard(let->bindings.items[0].pattern) &&
        !infer->in_kernel)
        return define_nothing(infer, item, &let->bindings.items[0]);
    BinderList binders = {0};
    if (!(infer->in_kernel ? resolve_definitions : check_definitions)(infer, let, !infer->is_local, &binders))
        return false;
    for (size_t i = 0; i < binders.count; i++)
        scope_define(infer, member_of(SPACE_VALUE, binders.items[i]->name, binders.items[i]));
    return true;
}

bool check_item(Infer *infer, Item *item) {
    map_release(&infer->type_variables);
    switch (item->kind) {
    case ITEM_EXPR:
        if (infer->in_kernel)
            return resolve_kernel_code(infer, item->expr);
        return (item->type = infer_phrase(infer, item->expr)) != NULL;
    case ITEM_LET: return define_values(infer, item);
    case ITEM_TYPE: return declare_types(infer, item);
    case ITEM_EXCEPTION: return declare_exception(infer, item);
    case ITEM_SIGNATURE: return declare_signature(infer, item);
    case ITEM_DIRECTIVE: return diag_error(infer->diag, item->span, "a directive cannot stand inside a module");
    default: return check_module_item(infer, item);
    }
}

LocalItems local_items_begin(Infer *infer) {
    LocalItems outer = {infer->members.count, infer->is_local, infer->type_variables, infer->definition_level};
    infer->is_local = true;
    infer->type_variables = (Map){0};
    infer->definition_level = infer->level;
    return outer;
}

void local_items_end(Infer *infer, LocalItems outer) {
    map_release(&infer->type_variables);
    infer->members.count = outer.member_count;
    infer->is_local = outer.was_local;
    infer->type_variables = outer.type_variables;
    infer->definition_level = outer.definition_level;
}

bool check_local_item(Infer *infer, Item *item) {
    LocalItems outer = local_items_begin(infer);
    bool ok = check_item(infer, item);
    local_items_end(infer, outer);
    return ok;
}
