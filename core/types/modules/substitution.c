/* Replacing the types and modules of one signature by those of another.
 *
 * A type such as Set.Make(X).t has no image of its own. When X has one, the functor is applied to that instead. */
#include "core/types/modules/modules.h"

static Image *slot_of(Image *images, size_t capacity, const void *from) {
    size_t index = ((uintptr_t)from * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1);
    while (images[index].from && images[index].from != from)
        index = (index + 1) & (capacity - 1);
    return &images[index];
}

static void grow(Substitution *substitution) {
    size_t capacity = MAX(2 * substitution->capacity, 8);
    Image *images = ARENA_ARRAY(substitution->infer->arena, Image, capacity);
    for (size_t i = 0; i < substitution->capacity; i++)
        if (substitution->images[i].from)
            *slot_of(images, capacity, substitution->images[i].from) = substitution->images[i];
    substitution->images = images;
    substitution->capacity = capacity;
}

void substitution_add(Substitution *substitution, Image image) {
    if (2 * ++substitution->count > substitution->capacity)
        grow(substitution);
    *slot_of(substitution->images, substitution->capacity, image.from) = image;
}

const Image *substitution_find(const Substitution *substitution, const void *from) {
    const Image *image = substitution->count ? slot_of(substitution->images, substitution->capacity, from) : NULL;
    return image && image->from ? image : NULL;
}

static void pair_types(Substitution *substitution, const TypeDecl *wanted, TypeDecl *decl) {
    bool is_written_out = decl->form == DECL_ALIAS && is_nameless(decl->module);
    if (wanted->params.count == decl->params.count)
        substitution_add(substitution, (Image){wanted, decl, .is_written_out = is_written_out});
}

void substitution_pair(Substitution *substitution, Module *signature, Module *module) {
    substitution_add(substitution, (Image){signature, .to = module});
    for (size_t i = 0; i < signature->members.count; i++) {
        Member member = signature->members.items[i];
        bool is_paired = member.space == SPACE_TYPE || member.space == SPACE_MODULE || member.space == SPACE_SIGNATURE;
        if (!is_paired || member.is_alias || module_is_shadowed(signature, member))
            continue;
        void *found = scope_member(substitution->infer, module, member.space, member.name);
        if (found && member.space == SPACE_TYPE)
            pair_types(substitution, member.meaning, found);
        else if (found && member.space == SPACE_MODULE)
            substitution_pair(substitution, member.meaning, found);
        else if (found)
            substitution_add(substitution, (Image){member.meaning, .to = found});
    }
}

Module *substitute_module(Substitution *substitution, Module *module) {
    const Image *image = substitution_find(substitution, module);
    if (image)
        return image->to;
    const Application *application = module->application;
    Infer *infer = substitution->infer;
    if (!application || !modules_fit(infer, substitution->span))
        return module;
    infer->module_depth++;
    Module *functor = substitute_module(substitution, application->functor);
    Module *argument = substitute_module(substitution, application->argument);
    Module *result = NULL;
    if (functor->functor && (functor != application->functor || argument != application->argument))
        result = functor_result(infer, functor, argument, substitution->span);
    infer->module_depth--;
    if (!result) {
        substitution_add(substitution, (Image){module, .to = module});
        return module;
    }
    substitution_pair(substitution, module, result);
    return result;
}

const TypeDecl *substitute_decl(Substitution *substitution, const TypeDecl *decl) {
    if (decl->application && decl->application->result && !substitution_find(substitution, decl))
        substitute_module(substitution, decl->application->result);
    const Image *image = substitution_find(substitution, decl);
    return image ? image->to : decl;
}

static Type *substitute(Substitution *substitution, Type *type);

/* A row may contain itself, so its copy is noted before its parts are. A weak one is a variable, and is shared. */
static Type *substitute_row(Substitution *substitution, Type *type) {
    Infer *infer = substitution->infer;
    const Image *image = substitution_find(substitution, type);
    if (image)
        return image->to;
    if (type->level != LEVEL_GENERIC && !row_is_exact(type))
        return type;
    Type *copy = type_duplicate(infer->arena, type);
    copy->level = type->level;
    copy->name = type->name;
    if (copy->row.name)
        copy->row.name = substitute_decl(substitution, copy->row.name);
    substitution_add(substitution, (Image){type, .to = copy});
    for (size_t i = 0; i < copy->args.count; i++)
        copy->args.items[i] = substitute(substitution, copy->args.items[i]);
    return copy;
}

/* Any rows in the result are generic, like the rest of a signature. */
static Type *write_out(Infer *infer, Type *type) {
    int level = infer->level;
    infer->level = LEVEL_GENERIC;
    type = type_within(infer, type, type->decl->manifest, NULL);
    infer->level = level;
    return type;
}

static Type *substitute(Substitution *substitution, Type *type) {
    Infer *infer = substitution->infer;
    type = type_resolve(type);
    if (!type_step(infer) || type->tag == TYPE_VAR)
        return type;
    if (type->tag == TYPE_ROW)
        return substitute_row(substitution, type);
    const TypeDecl *decl = type->decl ? substitute_decl(substitution, type->decl) : NULL;
    const Image *image = decl ? substitution_find(substitution, type->decl) : NULL;
    /* What `type t := …` in a signature stands for may name others of that signature's types. */
    if (image && image->is_written_out && decl == type->decl)
        return substitute(substitution, write_out(infer, type));
    if (decl && !image && substitution->escape_level && decl->local_level > substitution->escape_level) {
        if (decl->form == DECL_ALIAS && type_expand(infer, type)->tag != TYPE_ROW)
            return substitute(substitution, write_out(infer, type));
        substitution->escaped = decl;
    }
    Type *copy = decl == type->decl ? type : type_duplicate(infer->arena, type);
    for (size_t i = 0; i < type->args.count; i++) {
        Type *arg = substitute(substitution, type->args.items[i]);
        if (arg == type_resolve(type->args.items[i]))
            continue;
        if (copy == type)
            copy = type_duplicate(infer->arena, type);
        copy->args.items[i] = arg;
    }
    if (decl == type->decl)
        return copy;
    copy->decl = decl;
    return image && image->is_written_out ? write_out(infer, copy) : copy;
}

/* Counts as a walk of its own, though another may be under way. */
Type *substitute_type(Substitution *substitution, Type *type) {
    Infer *infer = substitution->infer;
    size_t outer_steps = infer->steps;
    infer->steps = 0;
    type = substitute(substitution, type);
    infer->steps = outer_steps;
    return type;
}
