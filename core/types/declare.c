/* Declarations of types and exceptions.
 *
 * A group of types is first drafted in the cell's arena. If the draft says just what the last group of those names
 * said, that group is used again, so that values made before a cell was run again still fit. */
#include "core/types/infer.h"
#include "core/types/kind.h"

#include <string.h>

typedef LIST(TypeDecl *) DeclList;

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
    *constructor = (Constructor){.name = arena_strdup(group->arena, name),
                                 .module = arena_strdup(group->arena, group->infer->module_path),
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
    decl->form = DECL_RECORD;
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

static bool read_definition(const Group *group, TypeDef *definition, TypeDecl *decl) {
    /* In `type t = M.t = A | B`, the constructors are those of M.t. */
    if (definition->manifest) {
        decl->form = DECL_ALIAS;
        decl->manifest = keep(group, annotation_part(group->infer, definition->manifest, &decl->params));
        return decl->manifest != NULL;
    }
    if (definition->fields.count > 0)
        return read_record(group, definition, decl);
    for (size_t i = 0; i < definition->constructors.count; i++) {
        if (!arena_step(group->infer->arena))
            return watch_explain(group->infer->arena->watch, group->infer->diag, definition->span);
        Constructor *constructor = read_constructor(group, &definition->constructors.items[i], decl, i);
        if (!constructor)
            return false;
        decl->form = DECL_VARIANT;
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
    if (type->decl == target || !type_step(infer))
        return true;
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

/* An inline record goes with its variant, which is the next type of the group. */
static bool is_for_vectors(const Group *group, size_t index) {
    while (is_inline_record(group->decls.items[index]))
        index++;
    return attribute_find(&group->item->types.items[index].attributes, "sarek.type");
}

/* A draft's `self` is linked to that of the declaration that it is being compared with, and likewise its parameters. */
static bool same_type(Type *draft, Type *old) {
    if (draft->tag == TYPE_VAR)
        return type_resolve(draft) == old;
    if (draft->tag != old->tag || draft->args.count != old->args.count || !labels_equal(draft->label, old->label) ||
        (draft->decl && type_resolve(draft->decl->self)->decl != old->decl))
        return false;
    for (size_t i = 0; i < draft->args.count; i++)
        if (!same_type(draft->args.items[i], old->args.items[i]))
            return false;
    return true;
}

static bool same_constructor(const Constructor *draft, const Constructor *old) {
    bool is_same = strcmp(draft->name, old->name) == 0 && draft->args.count == old->args.count;
    for (size_t i = 0; is_same && i < draft->args.count; i++)
        is_same = same_type(draft->args.items[i], old->args.items[i]);
    return is_same;
}

static bool same_decl(const TypeDecl *draft, const TypeDecl *old) {
    bool is_same = draft->form == old->form && draft->constructors.count == old->constructors.count &&
                   (!draft->manifest || same_type(draft->manifest, old->manifest));
    for (size_t i = 0; is_same && i < draft->constructors.count; i++)
        is_same = same_constructor(draft->constructors.items[i], old->constructors.items[i]);
    for (size_t i = 0; is_same && i < draft->fields.count; i++)
        is_same = strcmp(draft->fields.items[i]->name, old->fields.items[i]->name) == 0 &&
                  draft->fields.items[i]->is_mutable == old->fields.items[i]->is_mutable;
    return is_same;
}

/* Sarek programs open with `type float32 = float`, which repeats a predefined type and must not lose its width.
 * A program's own `type int8 = int` is another matter: it hides the predefined one, which Sarek does not have. */
static TypeDecl *last_declaration(Infer *infer, const char *name) {
    bool is_repeated = strcmp(name, "float32") == 0 || strcmp(name, "float64") == 0 || strcmp(name, "uint8") == 0;
    if (is_repeated)
        return module_get(infer->checker->stdlib, SPACE_TYPE, name);
    return map_get(&infer->checker->declarations, scope_qualify(infer, infer->arena, name));
}

static bool find_unchanged(const Group *draft, DeclList *old) {
    Infer *infer = draft->infer;
    for (size_t i = 0; i < draft->decls.count; i++) {
        const TypeDecl *decl = draft->decls.items[i];
        TypeDecl *last = last_declaration(infer, decl->name);
        if (!last || last->params.count != decl->params.count || (last->kind != NULL) != is_for_vectors(draft, i))
            return false;
        LIST_PUSH(infer->arena, old, last);
        decl->self->link = last->self;
        for (size_t j = 0; j < decl->params.count; j++)
            decl->params.items[j]->link = last->params.items[j];
    }
    for (size_t i = 0; i < draft->decls.count; i++)
        if (!same_decl(draft->decls.items[i], old->items[i]))
            return false;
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
    if (decl->form == DECL_ABSTRACT || decl->manifest)
        type_each_weak(infer, decl->manifest ? decl->manifest : decl->self, !decl->manifest, mark_invariant);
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

static void remember(Infer *infer, TypeDecl *decl) {
    Checker *checker = infer->checker;
    if (in_library(infer))
        return;
    map_put(&checker->declarations, scope_qualify(infer, &checker->arena, decl->name), decl);
    for (size_t i = 0; i < decl->fields.count; i++) {
        Homonym *homonym = ARENA_NEW(&checker->arena, Homonym);
        *homonym = (Homonym){decl, map_get(&checker->homonyms, decl->fields.items[i]->name)};
        map_put(&checker->homonyms, decl->fields.items[i]->name, homonym);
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
        if (is_for_vectors(group, i) && !(decl->kind = kind_of_decl(group->arena, decl, definition->span, infer->diag)))
            return false;
    }
    if (infer->is_too_large)
        return explain_too_large(infer, group->item->span);
    for (size_t i = 0; i < group->decls.count; i++)
        remember(infer, group->decls.items[i]);
    return true;
}

static void define_parts(Infer *infer, const TypeDef *definition, const TypeDecl *decl) {
    if (decl->manifest && definition->fields.count + definition->constructors.count > 0)
        decl = type_decl(infer, decl->self);
    if (!decl || is_inline_record(decl) || type_is_hidden(infer, decl))
        return;
    for (size_t i = 0; i < decl->fields.count; i++)
        scope_define(infer, member_of(SPACE_FIELD, decl->fields.items[i]->name, decl->fields.items[i]));
    for (size_t i = 0; decl->form == DECL_VARIANT && i < decl->constructors.count && arena_step(infer->arena); i++) {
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
    Group draft = {infer, item, infer->arena, {0}}, group = {infer, item, &infer->checker->arena, {0}};
    if (!check_names(infer, item) || !read_group(&draft) || !check_abbreviations(&draft))
        return false;
    if (in_library(infer) || !find_unchanged(&draft, &group.decls)) {
        group.decls = (DeclList){0};
        if (!make_group(&group))
            return false;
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
        define_parts(infer, definition, decl);
        if (decl->kind && !infer->in_kernel)
            define_kind(infer, definition);
    }
    return true;
}

bool declare_exception(Infer *infer, Item *item) {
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
