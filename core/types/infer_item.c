/* Phrases and the members of structures: definitions, modules, open and include. */
#include "core/types/infer.h"

#include <string.h>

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

static Module *new_module(Infer *infer, const char *path) {
    if (!infer->is_local)
        return checker_new_module(infer->checker, path);
    Module *module = ARENA_NEW(infer->arena, Module);
    *module = (Module){.path = path, .arena = infer->arena};
    LIST_PUSH(infer->arena, &infer->local_modules, module);
    return module;
}

static bool check_structure(Infer *infer, Item *item) {
    MemberList outer_members = infer->members;
    const char *outer_path = infer->module_path;
    size_t mark = infer->shadows.count;
    infer->members = (MemberList){0};
    infer->module_path = scope_qualify(infer, infer->arena, item->name);
    bool ok = true;
    for (size_t i = 0; ok && i < item->items.count; i++)
        ok = check_item(infer, item->items.items[i]);

    Module *module = ok ? new_module(infer, infer->module_path) : NULL;
    for (size_t i = 0; ok && i < infer->members.count; i++)
        module_add(module, infer->members.items[i]);
    scope_leave(infer, mark);
    infer->members = outer_members;
    infer->module_path = outer_path;
    if (ok && strcmp(item->name, "_") != 0)
        scope_define(infer, member_of(SPACE_MODULE, item->name, module));
    return ok;
}

static bool check_module_use(Infer *infer, Item *item) {
    bool is_anonymous = item->kind == ITEM_MODULE_ALIAS && strcmp(item->name, "_") == 0;
    if (is_anonymous && strcmp(item->path.name, "Effect") == 0)
        return true;
    Module *module = scope_find_path(infer, SPACE_MODULE, &item->path);
    if (!module)
        return infer->in_kernel || explain_unbound(infer, SPACE_MODULE, &item->path);
    if (item->kind != ITEM_MODULE_ALIAS)
        scope_import(infer, module, item->kind == ITEM_INCLUDE);
    else if (!is_anonymous)
        scope_define(infer, (Member){SPACE_MODULE, item->name, module, .is_alias = true});
    return true;
}

bool check_item(Infer *infer, Item *item) {
    if (!infer->is_local)
        map_release(&infer->type_variables);
    switch (item->kind) {
    case ITEM_EXPR:
        if (infer->in_kernel)
            return resolve_kernel_code(infer, item->expr);
        return (item->type = infer_phrase(infer, item->expr)) != NULL;
    case ITEM_LET: return define_values(infer, item);
    case ITEM_TYPE: return declare_types(infer, item);
    case ITEM_EXCEPTION: return declare_exception(infer, item);
    case ITEM_MODULE: return check_structure(infer, item);
    case ITEM_DIRECTIVE: return diag_error(infer->diag, item->span, "a directive cannot stand inside a module");
    default: return check_module_use(infer, item);
    }
}

bool check_local_item(Infer *infer, Item *item) {
    size_t member_count = infer->members.count;
    bool was_local = infer->is_local;
    infer->is_local = true;
    bool ok = check_item(infer, item);
    infer->is_local = was_local;
    infer->members.count = member_count;
    return ok;
}
