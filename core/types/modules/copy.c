/* Copying a signature under a substitution.
 *
 * Types may name each other in any order, so a first pass makes an empty copy of each type and module, and a second
 * fills them in. A type or a module that := has taken out is left out of the copy. */
#include "core/types/modules/modules.h"

enum { MAX_MODULE_MEBIBYTES = 128, MAX_MODULE_DEPTH = 500 };

Module *module_create(Infer *infer, const char *path, bool is_permanent) {
    if (is_permanent)
        return checker_new_module(infer->checker, path);
    Module *module = ARENA_NEW(infer->arena, Module);
    *module = (Module){.path = path, .arena = infer->arena, .is_local = true};
    LIST_PUSH(infer->arena, &infer->local_modules, module);
    return module;
}

const char *module_path_of(Infer *infer, const char *path, const char *name) {
    return *path ? arena_printf(infer->arena, "%s.%s", path, name) : name;
}

bool modules_fit(Infer *infer, Span span) {
    if (!arena_step(infer->arena))
        return watch_explain(infer->arena->watch, infer->diag, span);
    size_t taken = infer->arena->size + infer->checker->arena.size - infer->memory_before;
    infer->has_too_many_modules |= taken >> 20 >= MAX_MODULE_MEBIBYTES || infer->module_depth > MAX_MODULE_DEPTH;
    if (!infer->has_too_many_modules)
        return !infer->is_too_large || explain_too_large(infer, span);
    diag_clear(infer->diag);
    diag_error(infer->diag, infer->phrase_span, "the modules here are too large");
    diag_note(infer->diag,
              "each application of a functor copies it, and the copies of one phrase have a limit of %d MiB and of "
              "%d levels",
              MAX_MODULE_MEBIBYTES, MAX_MODULE_DEPTH);
    return false;
}

static Type *copy_lasting_type(Substitution *substitution, Type *type) {
    Infer *infer = substitution->infer;
    type = type_measure(infer, substitute_type(substitution, type));
    return infer->is_too_large ? type_primitive(infer, PRIMITIVE_UNIT) : type_promote(infer, type);
}

/* The copy has the original's own variables for its parameters. */
static void outline_decl(Substitution *substitution, const TypeDecl *decl, const char *path) {
    Arena *arena = &substitution->infer->checker->arena;
    TypeDecl *copy = ARENA_NEW(arena, TypeDecl);
    *copy = (TypeDecl){.name = decl->name,
                       .module = arena_strdup(arena, path),
                       .params = decl->params,
                       .variances = decl->variances,
                       .self = type_duplicate(arena, decl->self),
                       .application = substitution->application};
    copy->local_level = substitution->is_permanent ? 0 : substitution->infer->level + 1;
    copy->self->decl = copy;
    copy->self->is_permanent = true;
    substitution_add(substitution, (Image){decl, .to = copy});
    for (size_t i = 0; i < decl->constructors.count; i++)
        if (inline_record_of(decl->constructors.items[i]))
            outline_decl(substitution, inline_record_of(decl->constructors.items[i]), path);
}

static Constructor *copy_constructor(Substitution *substitution, const Constructor *constructor, const TypeDecl *owner,
                                     const char *path) {
    Arena *arena = &substitution->infer->checker->arena;
    Constructor *copy = ARENA_NEW(arena, Constructor);
    *copy = (Constructor){.name = constructor->name,
                          .module = path,
                          .owner = owner,
                          .index = constructor->index,
                          .origin = constructor_origin(constructor)};
    for (size_t i = 0; i < constructor->args.count; i++) {
        Type *arg = copy_lasting_type(substitution, constructor->args.items[i]);
        LIST_PUSH(arena, &copy->args, arg);
    }
    return copy;
}

static TypeDecl *fill_decl(Substitution *substitution, const TypeDecl *decl);

static void copy_parts(Substitution *substitution, const TypeDecl *decl, TypeDecl *copy) {
    Arena *arena = &substitution->infer->checker->arena;
    for (size_t i = 0; i < decl->constructors.count; i++) {
        const Constructor *constructor = decl->constructors.items[i];
        if (inline_record_of(constructor))
            fill_decl(substitution, inline_record_of(constructor));
        Constructor *copied = copy_constructor(substitution, constructor, copy, copy->module);
        LIST_PUSH(arena, &copy->constructors, copied);
    }
    for (size_t i = 0; i < decl->fields.count; i++) {
        Field *field = arena_copy(arena, decl->fields.items[i], sizeof *field);
        field->owner = copy;
        field->type = copy->constructors.items[0]->args.items[i];
        LIST_PUSH(arena, &copy->fields, field);
    }
}

/* What a sealed type really is stays behind, since the copy may come to stand for another module. */
static TypeDecl *fill_decl(Substitution *substitution, const TypeDecl *decl) {
    TypeDecl *copy = substitution_find(substitution, decl)->to;
    if (!decl->is_opaque) {
        copy->form = decl->form;
        copy->is_private = decl->is_private;
        copy_parts(substitution, decl, copy);
        if (decl->form == DECL_ALIAS || is_private_abbreviation(decl))
            copy->manifest = copy_lasting_type(substitution, decl->manifest);
    }
    if (substitution->is_strengthening && copy->form != DECL_ALIAS) {
        copy->form = DECL_ALIAS;
        copy->manifest = decl->self;
        copy->is_private &= copy->constructors.count > 0;
    }
    return copy;
}

static bool is_own(const Substitution *substitution, Member member) {
    return !member.is_alias && !(member.space == SPACE_SIGNATURE && substitution->is_strengthening);
}

static Module *outline_module(Substitution *substitution, Module *module, const char *path);

/* Strengthening changes nothing in a functor, which makes the same types under either name. */
static void outline_functor(Substitution *substitution, Module *module, Module *copy) {
    if (substitution->is_strengthening) {
        copy->functor = module->functor;
        copy->template = module->template;
        copy->identity = module_identity(module);
        return;
    }
    Functor *functor = copy->functor = arena_copy(copy->arena, module->functor, sizeof *functor);
    Application *application = substitution->application;
    substitution->application = NULL;
    if (functor->param)
        functor->param = outline_module(substitution, functor->param, functor->param->path);
    functor->result = outline_module(substitution, functor->result, functor_result_path(substitution->infer, copy));
    substitution->application = application;
}

static Module *outline_module(Substitution *substitution, Module *module, const char *path) {
    Infer *infer = substitution->infer;
    Module *copy = module_create(infer, path, substitution->is_permanent);
    copy->is_parameter = substitution->is_parameter;
    substitution_add(substitution, (Image){module, .to = copy});
    if (!modules_fit(infer, substitution->span))
        return copy;
    infer->module_depth++;
    if (module->functor)
        outline_functor(substitution, module, copy);
    for (size_t i = 0; i < module->members.count; i++) {
        Member member = module->members.items[i];
        if (!is_own(substitution, member) || substitution_find(substitution, member.meaning))
            continue;
        if (member.space == SPACE_TYPE)
            outline_decl(substitution, member.meaning, path);
        else if (member.space == SPACE_MODULE || member.space == SPACE_SIGNATURE)
            outline_module(substitution, member.meaning, module_path_of(infer, path, member.name));
    }
    infer->module_depth--;
    return copy;
}

static Binder *copy_binder(Substitution *substitution, Binder *binder, Module *owner) {
    Binder *copy = ARENA_NEW(owner->arena, Binder);
    *copy = (Binder){
        .name = binder->name, .is_private = binder->is_private, .doc = binder->doc, .origin = binder_origin(binder)};
    copy->type = (owner->is_local ? substitute_type : copy_lasting_type)(substitution, binder->type);
    return copy;
}

static bool is_removed(const Substitution *substitution, const void *meaning) {
    const Image *image = substitution_find(substitution, meaning);
    return image && image->is_removed;
}

/* The declaration that has the owner's constructors or fields now, or NULL. */
static const TypeDecl *new_owner(Substitution *substitution, const TypeDecl *owner) {
    if (is_removed(substitution, owner))
        return NULL;
    const TypeDecl *decl = type_representation(substitution->infer, substitute_decl(substitution, owner));
    bool is_alike =
        decl && decl->constructors.count == owner->constructors.count && decl->fields.count == owner->fields.count;
    return is_alike ? decl : NULL;
}

static void *copy_constructor_member(Substitution *substitution, const Constructor *constructor, const Module *copy) {
    if (constructor->owner->primitive == PRIMITIVE_EXN)
        return copy_constructor(substitution, constructor, constructor->owner,
                                arena_strdup(&substitution->infer->checker->arena, copy->path));
    const TypeDecl *owner = new_owner(substitution, constructor->owner);
    return owner ? owner->constructors.items[constructor->index] : NULL;
}

static Module *fill_module(Substitution *substitution, Module *module);

/* NULL if the copy has no such member. */
static void *copy_member(Substitution *substitution, Member member, Module *copy) {
    if (is_removed(substitution, member.meaning) && !member.is_alias)
        return NULL;
    switch (member.space) {
    case SPACE_VALUE: return copy_binder(substitution, member.meaning, copy);
    case SPACE_CONSTRUCTOR: return copy_constructor_member(substitution, member.meaning, copy);
    case SPACE_FIELD: {
        const Field *field = member.meaning;
        const TypeDecl *owner = new_owner(substitution, field->owner);
        return owner ? owner->fields.items[field->index] : NULL;
    }
    case SPACE_TYPE:
        return member.is_alias ? (void *)substitute_decl(substitution, member.meaning)
                               : fill_decl(substitution, member.meaning);
    default: return (is_own(substitution, member) ? fill_module : substitute_module)(substitution, member.meaning);
    }
}

static Module *fill_module(Substitution *substitution, Module *module) {
    Module *copy = substitution_find(substitution, module)->to;
    if (module->named && !substitution->is_strengthening)
        copy->named = substitute_module(substitution, module->named);
    if (module->functor && !substitution->is_strengthening) {
        if (module->functor->param)
            fill_module(substitution, module->functor->param);
        fill_module(substitution, module->functor->result);
    }
    for (size_t i = 0; i < module->members.count && modules_fit(substitution->infer, substitution->span); i++) {
        Member member = module->members.items[i];
        if (member.space != SPACE_TYPE && member.space != SPACE_MODULE && module_is_shadowed(module, member))
            continue;
        member.meaning = copy_member(substitution, member, copy);
        if (member.meaning)
            module_add(copy, member);
    }
    return copy;
}

Module *module_copy(Substitution *substitution, Module *module, const char *path) {
    Module *copy = outline_module(substitution, module, path);
    if (!modules_fit(substitution->infer, substitution->span))
        return NULL;
    fill_module(substitution, module);
    return modules_fit(substitution->infer, substitution->span) ? copy : NULL;
}

Module *module_refresh(Infer *infer, Module *module, const char *path, Span span) {
    return module_copy(&(Substitution){infer, span, .is_permanent = !infer->is_local}, module, path);
}

Module *module_strengthen(Infer *infer, Module *module, const char *path, Span span) {
    Substitution substitution = {infer, span, .is_permanent = !infer->is_local, .is_strengthening = true};
    return module_copy(&substitution, module, path);
}
