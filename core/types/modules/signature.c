/* From signatures as they are written to modules whose values have types alone. */
#include "core/types/modules/modules.h"

#include <string.h>

static bool specify_value(Infer *infer, const Item *item) {
    Type *type = annotation_signature(infer, item->annotation);
    if (!type)
        return false;
    Binder *binder = scope_new_binder(infer, item->name, !infer->is_local);
    binder->type = type;
    binder->doc = item->doc ? arena_strdup(&infer->checker->arena, item->doc) : NULL;
    scope_define(infer, member_of(SPACE_VALUE, item->name, binder));
    return true;
}

static bool specify_module(Infer *infer, Item *item) {
    if (!item->signature) {
        size_t member_count = infer->members.count;
        bool ok = check_module_item(infer, item);
        if (item->is_substitution)
            infer->members.count = member_count;
        return ok;
    }
    Module *module = check_signature(infer, item->signature, scope_qualify(infer, infer->arena, item->name));
    if (module)
        scope_define(infer, member_of(SPACE_MODULE, item->name, module));
    return module != NULL;
}

static bool include_signature(Infer *infer, const Item *item) {
    Module *included = check_signature(infer, item->signature, infer->module_path);
    if (included && included->functor)
        return diag_error(infer->diag, item->signature->span, "the type of a functor has no members to include");
    if (included)
        enclosure_absorb(infer, included);
    return included != NULL;
}

static bool check_specification(Infer *infer, Item *item) {
    map_release(&infer->type_variables);
    switch (item->kind) {
    case ITEM_VAL: return specify_value(infer, item);
    case ITEM_MODULE: return specify_module(infer, item);
    case ITEM_INCLUDE: return include_signature(infer, item);
    default: return check_item(infer, item);
    }
}

static Module *remove_type(Infer *infer, Module *signature, const TypeDecl *decl, const TypeDecl *abbreviation,
                           Span span) {
    Substitution substitution = {infer, span, .is_permanent = !infer->is_local};
    substitution_add(&substitution, (Image){decl, (void *)abbreviation, .is_written_out = true, .is_removed = true});
    return module_copy(&substitution, signature, signature->path);
}

static Module *check_specifications(Infer *infer, const SignatureExpr *written, const char *path) {
    const ItemList *items = &written->items;
    Enclosure enclosure = enclosure_begin(infer, path);
    bool ok = true;
    for (size_t i = 0; ok && i < items->count; i++)
        ok = check_specification(infer, items->items[i]);
    Module *signature = enclosure_end(infer, enclosure);
    if (!ok)
        return NULL;

    Substitution substitution = {infer, written->span, .is_permanent = !infer->is_local};
    for (size_t i = 0; i < items->count; i++) {
        const Item *item = items->items[i];
        for (size_t j = 0; item->is_substitution && j < item->types.count; j++) {
            TypeDecl *decl = (TypeDecl *)item->types.items[j].decl;
            substitution_add(&substitution, (Image){decl, decl, .is_written_out = true, .is_removed = true});
        }
    }
    return substitution.count > 0 ? module_copy(&substitution, signature, path) : signature;
}

/* The module of the signature that has the member, which a constraint names. */
static Module *find_owner(Infer *infer, Module *signature, Space space, const Path *path) {
    for (size_t i = 0; signature && i < path->modules.count; i++) {
        signature->named = NULL;
        Member *member = module_find_member(signature, SPACE_MODULE, path->modules.items[i]);
        signature = member && !member->is_alias ? member->meaning : NULL;
    }
    if (signature && module_get(signature, space, path->name)) {
        signature->named = NULL;
        return signature;
    }
    diag_error(infer->diag, path->span, "the signature has no %s %s", space == SPACE_TYPE ? "type" : "module",
               path_show(infer->arena, path));
    return NULL;
}

/* Constructors name their type's parameters, so a type that has any keeps those. */
static void equate(Infer *infer, TypeDecl *decl, const TypeDecl *abbreviation) {
    decl->form = abbreviation->form;
    decl->manifest = abbreviation->manifest;
    if (decl->constructors.count == 0) {
        decl->is_private = abbreviation->is_private;
        decl->params = decl->self->args = abbreviation->params;
        return;
    }
    Type *applied = type_duplicate(infer->arena, decl->self);
    applied->decl = abbreviation;
    decl->manifest = type_promote(infer, type_within(infer, applied, abbreviation->manifest, NULL));
}

static Module *constrain_type(Infer *infer, Module *signature, Item *constraint) {
    Module *owner = find_owner(infer, signature, SPACE_TYPE, &constraint->path);
    if (!owner)
        return NULL;
    Enclosure enclosure = enclosure_begin(infer, owner->path);
    bool ok = declare_types(infer, constraint);
    enclosure_end(infer, enclosure);
    if (!ok)
        return NULL;
    const Member *member = module_find_member(owner, SPACE_TYPE, constraint->path.name);
    TypeDecl *decl = member->meaning;
    const TypeDecl *abbreviation = constraint->types.items[0].decl;
    Substitution substitution = {infer, .span = constraint->span};
    if (decl->params.count == abbreviation->params.count)
        substitution_add(&substitution, (Image){decl, .to = (void *)abbreviation});
    if (!module_match_type(&substitution, abbreviation, decl, "this constraint contradicts the signature"))
        return NULL;
    if (constraint->is_substitution)
        return remove_type(infer, signature, decl, abbreviation, constraint->span);
    if (!member->is_alias)
        equate(infer, decl, abbreviation);
    return signature;
}

/* The inner module is taken out, and unless that was all, the given one's signature is put in its place. */
static Module *constrain_module(Infer *infer, Module *signature, Item *constraint) {
    const char *name = constraint->path.name;
    Module *owner = find_owner(infer, signature, SPACE_MODULE, &constraint->path);
    Module *given = owner ? check_module_expr(infer, constraint->module, NULL, &(ItemList){0}) : NULL;
    if (!given)
        return NULL;
    Member *member = module_find_member(owner, SPACE_MODULE, name);
    Module *inner = member->meaning;
    if (!module_match(&(Substitution){infer, .span = constraint->span}, given, inner,
                      "this constraint contradicts the signature"))
        return NULL;
    Module *replacement =
        constraint->is_substitution ? given : module_strengthen(infer, given, inner->path, constraint->span);
    if (!replacement)
        return NULL;
    Substitution substitution = {infer, constraint->span, .is_permanent = !infer->is_local};
    substitution_pair(&substitution, inner, replacement);
    if (constraint->is_substitution) {
        substitution_add(&substitution, (Image){inner, given, .is_removed = true});
        return module_copy(&substitution, signature, signature->path);
    }
    /* As an alias it is carried over without being copied, so that the types which now name it still do. */
    member->is_alias = true;
    if (!module_copy(&substitution, signature, signature->path))
        return NULL;
    module_find_member(substitute_module(&substitution, owner), SPACE_MODULE, name)->is_alias = false;
    return substitute_module(&substitution, signature);
}

static Module *check_constraints(Infer *infer, const SignatureExpr *written, const char *path) {
    Module *signature = check_signature(infer, written->inner, path);
    for (size_t i = 0; signature && i < written->items.count; i++) {
        Item *constraint = written->items.items[i];
        signature = (constraint->kind == ITEM_TYPE ? constrain_type : constrain_module)(infer, signature, constraint);
    }
    return signature;
}

static Module *check_functor_type(Infer *infer, const SignatureExpr *written, const char *path) {
    size_t scope = infer->shadows.count;
    Module *module = functor_begin(infer, &written->param, path, written->span);
    Module *result = module ? check_signature(infer, written->inner, functor_result_path(infer, module)) : NULL;
    scope_leave(infer, scope);
    if (!result)
        return NULL;
    module->functor->result = result;
    return module;
}

static Module *find_signature(Infer *infer, const SignatureExpr *written, const char *path) {
    Module *named = scope_find_path(infer, SPACE_SIGNATURE, &written->path);
    if (!named) {
        explain_unbound(infer, SPACE_SIGNATURE, &written->path);
        if (scope_find_path(infer, SPACE_MODULE, &written->path))
            diag_hint(infer->diag, "this is a module; its signature is `module type of %s`",
                      path_show(infer->arena, &written->path));
        return NULL;
    }
    Module *signature = module_refresh(infer, named, path, written->span);
    if (signature)
        signature->named = named;
    return signature;
}

static Module *signature_of(Infer *infer, const SignatureExpr *written, const char *path) {
    Module *module = check_module_expr(infer, written->module, path, &(ItemList){0});
    return module ? module_refresh(infer, module, path, written->span) : NULL;
}

Module *check_signature(Infer *infer, SignatureExpr *written, const char *path) {
    bool was_generic = infer->is_generic;
    infer->is_generic = true;
    Module *signature = NULL;
    switch (written->kind) {
    case SIGNATURE_PATH: signature = find_signature(infer, written, path); break;
    case SIGNATURE_ITEMS: signature = check_specifications(infer, written, path); break;
    case SIGNATURE_FUNCTOR: signature = check_functor_type(infer, written, path); break;
    case SIGNATURE_WITH: signature = check_constraints(infer, written, path); break;
    case SIGNATURE_OF: signature = signature_of(infer, written, path); break;
    }
    infer->is_generic = was_generic;
    return signature;
}

bool declare_signature(Infer *infer, Item *item) {
    if (infer->in_kernel)
        return diag_error(infer->diag, item->span, "functors and signatures cannot be used inside kernel code");
    Module *signature = check_signature(infer, item->signature, scope_qualify(infer, infer->arena, item->name));
    if (signature)
        scope_define(infer, member_of(SPACE_SIGNATURE, item->name, signature));
    return signature != NULL;
}
