/* Module expressions, and the items that define, open or include one. */
#include "core/types/modules/modules.h"
#include "core/types/sarek.h"

#include <string.h>

Enclosure enclosure_begin(Infer *infer, const char *path) {
    Enclosure enclosure = {infer->members, infer->module_path, infer->shadows.count};
    infer->members = (MemberList){0};
    infer->module_path = path;
    return enclosure;
}

Module *enclosure_end(Infer *infer, Enclosure enclosure) {
    Module *module = module_create(infer, infer->module_path, !infer->is_local);
    for (size_t i = 0; i < infer->members.count; i++)
        module_add(module, infer->members.items[i]);
    scope_leave(infer, enclosure.scope);
    infer->members = enclosure.outer_members;
    infer->module_path = enclosure.outer_path;
    return module;
}

void enclosure_absorb(Infer *infer, Module *module) {
    for (size_t i = 0; i < module->members.count; i++) {
        Member member = module->members.items[i];
        if (member.space == SPACE_TYPE || !module_is_shadowed(module, member))
            scope_define(infer, member);
    }
}

static Module *check_structure(Infer *infer, const ItemList *items, const char *path, ItemList *code) {
    Enclosure enclosure = enclosure_begin(infer, path);
    bool ok = true;
    for (size_t i = 0; ok && i < items->count; i++) {
        ok = check_item(infer, items->items[i]);
        LIST_PUSH(infer->arena, code, items->items[i]);
    }
    Module *module = enclosure_end(infer, enclosure);
    return ok ? module : NULL;
}

static Module *seal(Infer *infer, ModuleExpr *written, const char *path, ItemList *code) {
    Module *module = check_module_expr(infer, written->inner, path, code);
    Module *view = module ? check_signature(infer, written->signature, path) : NULL;
    if (!view || !module_match(&(Substitution){infer, .span = written->inner->span}, module, view,
                               "this module does not match its signature"))
        return NULL;
    module_link(infer, view, module);
    return view;
}

static Module *find_module(Infer *infer, const Path *path) {
    Module *module = scope_find_path(infer, SPACE_MODULE, path);
    if (!module)
        explain_unbound(infer, SPACE_MODULE, path);
    return module;
}

Module *check_module_expr(Infer *infer, ModuleExpr *written, const char *path, ItemList *code) {
    if (infer->in_kernel && written->kind != MODULE_PATH && written->kind != MODULE_STRUCTURE) {
        diag_error(infer->diag, written->span, "functors and signatures cannot be used inside kernel code");
        diag_hint(infer->diag, "define the module before the kernel, or the kernel inside the functor");
        return NULL;
    }
    const char *own_path = path ? path : NAMELESS;
    switch (written->kind) {
    case MODULE_PATH: return find_module(infer, &written->path);
    case MODULE_STRUCTURE: return check_structure(infer, &written->items, own_path, code);
    case MODULE_FUNCTOR: return functor_define(infer, written, own_path);
    case MODULE_APPLY: return functor_apply(infer, written, path, code);
    case MODULE_SEALED: return seal(infer, written, own_path, code);
    }
    return NULL;
}

/* As in OCaml, a parameter has no aliases, since the argument may have more than the parameter shows. */
static Module *rename_parameter(Infer *infer, Module *param, const char *path, Span span) {
    Module *view = module_strengthen(infer, param, path, span);
    if (view)
        module_link(infer, view, param);
    return view;
}

static bool define_module(Infer *infer, Item *item) {
    const char *path = scope_qualify(infer, infer->arena, item->name);
    Module *module = check_module_expr(infer, item->module, path, &item->items);
    bool is_alias = item->module->kind == MODULE_PATH;
    if (module && is_alias && module->is_parameter && !infer->in_kernel) {
        module = rename_parameter(infer, module, path, item->span);
        is_alias = false;
    }
    if (module && strcmp(item->name, "_") != 0)
        scope_define(infer, (Member){SPACE_MODULE, item->name, module, .is_alias = is_alias});
    return module != NULL;
}

static bool import_module(Infer *infer, Item *item) {
    bool is_included = item->kind == ITEM_INCLUDE;
    bool has_no_name = item->module->kind == MODULE_STRUCTURE || item->module->kind == MODULE_SEALED;
    Module *module =
        check_module_expr(infer, item->module, is_included || has_no_name ? infer->module_path : NULL, &item->items);
    if (!module)
        return false;
    if (module->functor)
        return diag_error(infer->diag, item->module->span,
                          "this is a functor, which has members only once it is applied");
    if (!is_included || (item->module->kind == MODULE_PATH && !module->is_parameter)) {
        scope_import(infer, module, is_included);
        return true;
    }
    if (item->module->kind == MODULE_PATH)
        module = rename_parameter(infer, module, infer->module_path, item->span);
    if (module)
        enclosure_absorb(infer, module);
    return module != NULL;
}

/* Kernel code has modules that the host does not know. */
static bool is_excused(Infer *infer, const Item *item) {
    if (item->module->kind != MODULE_PATH)
        return false;
    return sarek_only_links(item) || (infer->in_kernel && !scope_find_path(infer, SPACE_MODULE, &item->module->path));
}

bool check_module_item(Infer *infer, Item *item) {
    item->items = (ItemList){0};
    if (is_excused(infer, item))
        return true;
    return item->kind == ITEM_MODULE ? define_module(infer, item) : import_module(infer, item);
}

/* The application is made in full, since that links the type, but none of it runs. */
const TypeDecl *find_applied_type(Infer *infer, const TypeExpr *written) {
    LocalItems outer = local_items_begin(infer);
    Module *module = check_module_expr(infer, written->application, NULL, &(ItemList){0});
    local_items_end(infer, outer);
    if (!module)
        return NULL;
    module = module_identity(module);
    for (size_t i = 0; module && i < written->path.modules.count; i++)
        module = scope_member(infer, module, SPACE_MODULE, written->path.modules.items[i]);
    const TypeDecl *decl = module ? scope_member(infer, module, SPACE_TYPE, written->path.name) : NULL;
    if (!decl)
        diag_error(infer->diag, written->path.span, "the functor's result has no type %s",
                   path_show(infer->arena, &written->path));
    return decl;
}
