/* Declarations of types and exceptions.
 *
 * A group of types is first drafted in the cell's arena. It is made to last only if redeclare.c finds no earlier
 * group that the draft repeats. */
#include "core/types/infer.h"
#include "core/types/kind.h"
#include "core/types/redeclare.h"
#include "core/types/sarek.h"

#include <string.h>

typedef struct Group {
    Infer *infer;
    Item *item;
    Arena *arena; /* the cell's for a draft, else the checker's */
    DeclList decls;
} Group;

static Type *keep(const Group *group, Type *type) {
    return type && group->arena != group->infer->arena ? type_promote(group->infer, type_measure(group->infer, type))
                                                       : type;
}

static TypeDecl *new_decl(const Group *group, const TypeDef *definition) {
    Infer *infer = group->infer;
    TypeDecl *decl = ARENA_NEW(group->arena, TypeDecl);
    decl->name = arena_strdup(group->arena, definition->name);
    decl->module = arena_strdup(group->arena, infer->module_path);
    decl->is_opaque = in_library(infer) && attribute_find(&definition->attributes, "abstract");
    decl->is_private = definition->is_private;
    decl->local_level = infer->is_local ? infer->level + 1 : 0;
    char *variances = arena_alloc(group->arena, definition->params.count + 1);
    for (size_t i = 0; i < definition->params.count; i++)
        variances[i] = *definition->variances.items[i] ? *definition->variances.items[i] : ' ';
    decl->variances = variances;
    Type *self = type_new(infer->arena, TYPE_NAMED, definition->params.count);
    self->decl = decl;
    decl->params = self->args; /* until it is kept, which walks it */
    for (size_t i = 0; i < definition->params.count; i++) {
        Type *param = self->args.items[i] = type_variable(infer);
        param->level = LEVEL_GENERIC;
        param->name = definition->params.items[i];
    }
    decl->self = keep(group, self);
    decl->params = decl->self->args;
    return decl;
}

static Constructor *new_constructor(const Group *group, const char *name, const TypeDecl *owner, size_t index) {
    Constructor *constructor = ARENA_NEW(group->arena, Constructor);
    *constructor = (Constructor){
        .name = arena_strdup(group->arena, name),
        .module = is_nameless(group->infer->module_path) ? "" : arena_strdup(group->arena, group->infer->module_path),
        .owner = owner,
        .index = index};
    return constructor;
}

static Type *add_argument(const Group *group, Constructor *constructor, TypeExpr *written) {
    Type *type = keep(group, annotation_part(group->infer, written, &constructor->owner->params));
    LIST_PUSH(group->arena, &constructor->args, type);
    return type;
}

static Constructor *read_constructor(const Group *group, const ConstructorDef *written, const TypeDecl *owner,
                                     size_t index) {
    Constructor *constructor = new_constructor(group, written->name, owner, index);
    for (size_t i = 0; i < written->args.count; i++)
        if (!add_argument(group, constructor, written->args.items[i]))
            return NULL;
    return constructor;
}

static bool read_record(const Group *group, TypeDef *definition, TypeDecl *decl) {
    Constructor *constructor = new_constructor(group, decl->name, decl, 0);
    LIST_PUSH(group->arena, &decl->constructors, constructor);
    for (size_t i = 0; i < definition->fields.count; i++) {
        const FieldDef *written = &definition->fields.items[i];
        Field *field = ARENA_NEW(group->arena, Field);
        *field = (Field){arena_strdup(group->arena, written->name), decl,
                         add_argument(group, constructor, written->type), i, written->is_mutable};
        LIST_PUSH(group->arena, &decl->fields, field);
        if (!field->type)
            return false;
    }
    return true;
}

static DeclForm form_of(const TypeDef *definition) {
    bool has_parts = definition->is_variant || definition->fields.count > 0;
    if (definition->manifest)
        return definition->is_private && !has_parts ? DECL_ABSTRACT : DECL_ALIAS;
    if (definition->is_variant)
        return DECL_VARIANT;
    return has_parts ? DECL_RECORD : DECL_ABSTRACT;
}

static bool read_definition(const Group *group, TypeDef *definition, TypeDecl *decl) {
    decl->form = form_of(definition);
    if (definition->manifest) {
        decl->manifest = keep(group, annotation_part(group->infer, definition->manifest, &decl->params));
        if (!decl->manifest)
            return false;
    }
    if (definition->fields.count > 0)
        return read_record(group, definition, decl);
    for (size_t i = 0; i < definition->constructors.count; i++) {
        if (!arena_step(group->infer->arena))
            return watch_explain(group->infer->arena->watch, group->infer->diag, definition->span);
        Constructor *constructor = read_constructor(group, &definition->constructors.items[i], decl, i);
        if (!constructor)
            return false;
        LIST_PUSH(group->arena, &decl->constructors, constructor);
    }
    return true;
}

static bool read_group(Group *group) {
    Infer *infer = group->infer;
    Item *item = group->item;
    size_t mark = infer->shadows.count;
    for (size_t i = 0; i < item->types.count; i++) {
        TypeDecl *decl = new_decl(group, &item->types.items[i]);
        LIST_PUSH(infer->arena, &group->decls, decl);
        if (!item->is_nonrec || is_inline_record(decl))
            scope_bind(infer, SPACE_TYPE, decl->name, decl);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < item->types.count; i++)
        ok = read_definition(group, &item->types.items[i], group->decls.items[i]);
    scope_leave(infer, mark);
    return ok;
}

static bool claim_name(Infer *infer, Map *seen, const char *what, const char *name, Span *span) {
    if (!arena_step(infer->arena))
        return watch_explain(infer->arena->watch, infer->diag, *span);
    const Span *earlier = map_get(seen, name);
    map_put(seen, name, span);
    if (!earlier)
        return true;
    diag_error(infer->diag, *span, "the %s %s is declared twice", what, name);
    diag_label(infer->diag, *earlier, "first here");
    return false;
}

static bool check_names(Infer *infer, Item *item) {
    Map types = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < item->types.count; i++) {
        TypeDef *type = &item->types.items[i];
        Map parts = {0};
        ok = claim_name(infer, &types, "type", type->name, &type->span);
        for (size_t j = 0; ok && j < type->fields.count; j++)
            ok = claim_name(infer, &parts, "field", type->fields.items[j].name, &type->fields.items[j].span);
        for (size_t j = 0; ok && j < type->constructors.count; j++)
            ok = claim_name(infer, &parts, "constructor", type->constructors.items[j].name,
                            &type->constructors.items[j].span);
        map_release(&parts);
    }
    map_release(&types);
    return ok;
}

/* Only a draft's abbreviations are followed, since an older one cannot lead back into the group. A cycle that
 * misses the target ends at the limit on steps, and counts as reaching it. */
static bool reaches(Infer *infer, const Type *type, const TypeDecl *target) {
    if (type->tag == TYPE_ROW)
        return false;
    if (type->decl == target || !type_step(infer))
        return true;
    if (type->decl && type->decl->form == DECL_ALIAS && type->decl->manifest->tag == TYPE_ROW)
        return false;
    if (type->decl && type->decl->manifest && !type->decl->self->is_permanent &&
        reaches(infer, type->decl->manifest, target))
        return true;
    for (size_t i = 0; i < type->args.count; i++)
        if (reaches(infer, type->args.items[i], target))
            return true;
    return false;
}

static bool check_abbreviations(const Group *draft) {
    Infer *infer = draft->infer;
    for (size_t i = 0; i < draft->decls.count; i++) {
        const TypeDecl *decl = draft->decls.items[i];
        infer->steps = 0;
        if (!decl->manifest || !reaches(infer, decl->manifest, decl))
            continue;
        infer->is_too_large = false;
        diag_error(infer->diag, draft->item->types.items[i].span, "the abbreviation %s is cyclic", decl->name);
        diag_hint(infer->diag, "a type can only contain itself through a variant or a record");
        return false;
    }
    return true;
}

static void mark_invariant(Infer *infer, Type *param) {
    (void)infer;
    param->is_invariant = true;
}

/* Returns how many parameters are invariant, as far as is known of the rest of the group. */
static size_t find_invariants(Infer *infer, const TypeDecl *decl) {
    size_t count = 0;
    infer->steps = 0;
    if (decl->manifest)
        type_each_weak(infer, decl->manifest, false, mark_invariant);
    for (size_t i = 0; decl->form == DECL_ABSTRACT && !decl->manifest && i < decl->params.count; i++)
        decl->params.items[i]->is_invariant = decl->variances[i] != '+';
    for (size_t i = 0; decl->params.count > 0 && i < decl->constructors.count; i++) {
        const TypeList *args = &decl->constructors.items[i]->args;
        for (size_t j = 0; j < args->count; j++, infer->steps = 0)
            type_each_weak(infer, args->items[j], decl->fields.count && decl->fields.items[j]->is_mutable,
                           mark_invariant);
    }
    for (size_t i = 0; i < decl->params.count; i++)
        count += decl->params.items[i]->is_invariant;
    return count;
}

static void find_variances(const Group *group) {
    for (size_t before = SIZE_MAX, count = 0; count != before;) {
        before = count;
        count = 0;
        for (size_t i = 0; i < group->decls.count; i++)
            count += find_invariants(group->infer, group->decls.items[i]);
    }
}

static bool make_group(Group *group) {
    Infer *infer = group->infer;
    if (!read_group(group))
        return false;
    find_variances(group);
    for (size_t i = 0; i < group->decls.count; i++) {
        const TypeDef *definition = &group->item->types.items[i];
        TypeDecl *decl = group->decls.items[i];
        if (decl->manifest && decl->constructors.count > 0 && !check_reexport(infer, decl, definition->span))
            return false;
        if (is_for_vectors(group->item, i) && !infer->is_generic &&
            !(decl->kind = kind_of_decl(group->arena, decl, definition->span, infer->diag)))
            return false;
    }
    if (infer->is_too_large)
        return explain_too_large(infer, group->item->span);
    return true;
}

static void define_parts(Infer *infer, const TypeDecl *decl) {
    for (size_t i = 0; i < decl->fields.count; i++)
        scope_define(infer, member_of(SPACE_FIELD, decl->fields.items[i]->name, decl->fields.items[i]));
    for (size_t i = 0; decl->fields.count == 0 && i < decl->constructors.count && arena_step(infer->arena); i++) {
        Constructor *constructor = decl->constructors.items[i];
        scope_define(infer, member_of(SPACE_CONSTRUCTOR, constructor->name, constructor));
    }
}

static void define_kind(Infer *infer, TypeDef *definition) {
    const char *name = arena_printf(infer->arena, "%s_custom", definition->name);
    Binder *binder = definition->kind_binder = scope_new_binder(infer, name, !infer->is_local);
    binder->type = type_applied(infer, PRIMITIVE_KIND, definition->decl->self);
    scope_define(infer, (Member){.space = SPACE_VALUE, .name = name, .meaning = binder, .is_silent = true});
}

bool declare_types(Infer *infer, Item *item) {
    TypeDecl *vector = sarek_restated_vector(infer, item);
    if (vector) {
        item->types.items[0].decl = vector;
        scope_define(infer, member_of(SPACE_TYPE, vector->name, vector));
        return true;
    }
    Group draft = {infer, item, infer->arena, {0}}, group = {infer, item, &infer->checker->arena, {0}};
    if (!check_names(infer, item) || !read_group(&draft) || !check_abbreviations(&draft))
        return false;
    const char *key = instance_key(infer, item, &draft.decls);
    if (!find_repeated_group(infer, item, key, &draft.decls, &group.decls)) {
        group.decls = (DeclList){0};
        if (!make_group(&group))
            return false;
        remember_group(infer, key, &group.decls);
    }
    const char *keyword = item->is_nonrec ? "type nonrec" : "type";
    for (size_t i = 0; i < group.decls.count; i++) {
        TypeDef *definition = &item->types.items[i];
        TypeDecl *decl = group.decls.items[i];
        definition->decl = decl;
        if (is_inline_record(decl))
            continue;
        scope_define(infer, (Member){SPACE_TYPE, decl->name, decl, .keyword = keyword});
        keyword = "and";
        define_parts(infer, decl);
        if (is_for_vectors(item, i) && !infer->in_kernel)
            define_kind(infer, definition);
    }
    return true;
}

/* exception E = path */
static bool rename_exception(Infer *infer, const Item *item) {
    const Constructor *old = scope_find_path(infer, SPACE_CONSTRUCTOR, &item->path);
    if (!old)
        return explain_unbound(infer, SPACE_CONSTRUCTOR, &item->path);
    if (old->owner->primitive != PRIMITIVE_EXN)
        return diag_error(infer->diag, item->path.span, "%s is not an exception", old->name);
    Constructor *alias = arena_copy(&infer->checker->arena, old, sizeof *old);
    alias->name = arena_strdup(&infer->checker->arena, item->exception.name);
    alias->origin = constructor_origin(old);
    scope_define(infer, member_of(SPACE_CONSTRUCTOR, alias->name, alias));
    return true;
}

bool declare_exception(Infer *infer, Item *item) {
    if (item->path.name)
        return rename_exception(infer, item);
    Checker *checker = infer->checker;
    Group group = {.infer = infer, .arena = &checker->arena};
    Constructor *constructor =
        read_constructor(&group, &item->exception, checker->primitives[PRIMITIVE_EXN], checker->exception_count++);
    if (!constructor)
        return false;
    /* As in OCaml, those of the library go by their full paths, such as Stdlib.Queue.Empty. */
    if (in_library(infer) && checker->is_ready)
        constructor->module =
            arena_printf(&checker->arena, "Stdlib%s%s", *constructor->module ? "." : "", constructor->module);
    if (infer->is_local) {
        constructor->stamp = ARENA_NEW(&checker->arena, Binder);
        constructor->stamp->name = constructor->name;
    }
    item->constructor = constructor;
    scope_define(infer, member_of(SPACE_CONSTRUCTOR, constructor->name, constructor));
    return true;
}
