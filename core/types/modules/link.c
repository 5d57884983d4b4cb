/* Tying a view to the module that it stands for, so that code which names its members reaches the real ones. */
#include "core/types/modules/modules.h"

/* The declaration at the end of all abbreviations and signatures, or NULL. */
static const TypeDecl *real_head(const TypeDecl *decl) {
    while (decl && decl->manifest)
        decl = type_resolve(decl->manifest)->decl;
    return decl;
}

static void link_constructors(Infer *infer, const TypeDecl *view, const TypeDecl *decl) {
    const TypeDecl *real = type_representation(infer, decl);
    for (size_t i = 0; real && i < MIN(view->constructors.count, real->constructors.count); i++) {
        Constructor *constructor = view->constructors.items[i];
        constructor->origin = constructor_origin(real->constructors.items[i]);
        TypeDecl *record = (TypeDecl *)inline_record_of(constructor);
        if (record && inline_record_of(real->constructors.items[i]))
            type_link_decl(infer, record, inline_record_of(real->constructors.items[i]));
    }
}

/* For `type 'a t = 'a F(X).t`, the declaration of F(X).t; else NULL. */
static TypeDecl *application_behind(const TypeDecl *view) {
    const Type *manifest = type_resolve(view->manifest);
    if (!manifest->decl || !manifest->decl->application || manifest->args.count != view->params.count)
        return NULL;
    for (size_t i = 0; i < view->params.count; i++)
        if (type_resolve(manifest->args.items[i]) != view->params.items[i])
            return NULL;
    return (TypeDecl *)manifest->decl;
}

/* F(X).t is linked by the first application that runs. Later ones make the same real type. */
void type_link_decl(Infer *infer, TypeDecl *view, const TypeDecl *decl) {
    link_constructors(infer, view, decl);
    if (view->form == DECL_ALIAS && application_behind(view)) {
        type_link_decl(infer, application_behind(view), decl);
    } else if (!view->manifest && real_head(decl) != view) {
        view->manifest = type_duplicate(&infer->checker->arena, view->self);
        view->manifest->decl = decl;
        view->manifest->is_permanent = true;
    }
}

static void link_members(Infer *infer, Module *view, Module *module, bool is_types_only) {
    if (!is_types_only)
        view->template = module->template;
    for (size_t i = 0; i < view->members.count; i++) {
        Member member = view->members.items[i];
        if (member.is_alias || module_is_shadowed(view, member))
            continue;
        void *real = scope_member(infer, module, member.space, member.name);
        if (!real)
            continue;
        if (member.space == SPACE_VALUE && !is_types_only)
            ((Binder *)member.meaning)->origin = binder_origin(real);
        else if (member.space == SPACE_CONSTRUCTOR && is_listed(member) && !is_types_only)
            ((Constructor *)member.meaning)->origin = constructor_origin(real);
        else if (member.space == SPACE_TYPE)
            type_link_decl(infer, member.meaning, real);
        else if (member.space == SPACE_MODULE)
            link_members(infer, member.meaning, real, is_types_only);
    }
}

void module_link(Infer *infer, Module *view, Module *module) {
    link_members(infer, view, module, false);
}

void module_link_types(Infer *infer, Module *view, Module *module) {
    link_members(infer, view, module, true);
}
