/* While a draft is compared with an old declaration, its `self` is linked to that one's, and so are its parameters. */
#include "core/types/redeclare.h"

#include "core/types/infer.h"
#include "core/types/sarek.h"

#include <inttypes.h>
#include <string.h>

/* What the instances of a functor have declared under one key, newest first. */
typedef struct InstanceGroup {
    DeclList decls;
    struct InstanceGroup *older;
} InstanceGroup;

/* An inline record goes with its variant, which is the next type of the group. */
bool is_for_vectors(const Item *item, size_t index) {
    while (strchr(item->types.items[index].name, '.'))
        index++;
    return attribute_find(&item->types.items[index].attributes, "sarek.type");
}

static const TypeDecl *head_of(const Type *type) {
    return type->decl ? type_resolve(type->decl->self)->decl : NULL;
}

/* It stops at a primitive, since float32 and float are laid out differently. */
static Type *real_type(Infer *infer, Type *type) {
    while (type->decl && type->decl->manifest && !type->decl->primitive && type->decl->self->is_permanent &&
           type_step(infer))
        type = type_resolve(type_within(infer, type, type->decl->manifest, NULL));
    return type;
}

static bool same_type(Infer *infer, Type *draft, Type *old) {
    draft = type_resolve(draft);
    old = type_resolve(old);
    if (infer->is_instance && head_of(draft) != old->decl) {
        draft = real_type(infer, draft);
        old = real_type(infer, old);
    }
    if (draft->tag == TYPE_VAR || !type_step(infer))
        return draft == old;
    if (draft->tag != old->tag || draft->args.count != old->args.count || !labels_equal(draft->label, old->label) ||
        head_of(draft) != old->decl)
        return false;
    for (size_t i = 0; i < draft->args.count; i++) {
        if (draft->tag == TYPE_ROW && draft->row.tags[i].constructor != old->row.tags[i].constructor)
            return false;
        if (!same_type(infer, draft->args.items[i], old->args.items[i]))
            return false;
    }
    return true;
}

static bool same_part(Infer *infer, Type *draft, Type *old) {
    infer->steps = 0;
    return same_type(infer, draft, old);
}

static bool same_constructor(Infer *infer, const Constructor *draft, const Constructor *old) {
    bool is_same = strcmp(draft->name, old->name) == 0 && draft->args.count == old->args.count;
    for (size_t i = 0; is_same && i < draft->args.count; i++)
        is_same = same_part(infer, draft->args.items[i], old->args.items[i]);
    return is_same;
}

static bool same_decl(Infer *infer, const TypeDecl *draft, const TypeDecl *old) {
    bool is_same = draft->form == old->form && draft->is_private == old->is_private &&
                   draft->constructors.count == old->constructors.count && draft->fields.count == old->fields.count &&
                   (!draft->manifest || same_part(infer, draft->manifest, old->manifest));
    for (size_t i = 0; is_same && i < draft->constructors.count; i++)
        is_same = same_constructor(infer, draft->constructors.items[i], old->constructors.items[i]);
    for (size_t i = 0; is_same && i < draft->fields.count; i++)
        is_same = strcmp(draft->fields.items[i]->name, old->fields.items[i]->name) == 0 &&
                  draft->fields.items[i]->is_mutable == old->fields.items[i]->is_mutable;
    return is_same;
}

static bool same_group(Infer *infer, const Item *item, const DeclList *drafts, const DeclList *old) {
    if (drafts->count != old->count)
        return false;
    for (size_t i = 0; i < drafts->count; i++) {
        const TypeDecl *draft = drafts->items[i], *last = old->items[i];
        if (!last || strcmp(last->name, draft->name) != 0 || strcmp(last->variances, draft->variances) != 0 ||
            (last->local_level != draft->local_level && !last->primitive && !infer->is_instance) ||
            (last->kind != NULL) != is_for_vectors(item, i))
            return false;
        draft->self->link = last->self;
        for (size_t j = 0; j < draft->params.count; j++)
            draft->params.items[j]->link = last->params.items[j];
    }
    for (size_t i = 0; i < drafts->count; i++)
        if (!same_decl(infer, drafts->items[i], old->items[i]))
            return false;
    return true;
}

static TypeDecl *last_declaration(Infer *infer, const char *name) {
    if (sarek_repeats_type(name))
        return module_get(infer->checker->stdlib, SPACE_TYPE, name);
    if (infer->is_instance)
        return NULL;
    return map_get(&infer->checker->declarations, scope_qualify(infer, infer->arena, name));
}

/* Of the real types that a part of a draft names. The group's own types, which are still drafts, all count alike. */
static uint64_t fingerprint(Infer *infer, Type *type) {
    type = real_type(infer, type_resolve(type));
    uint64_t hash = type->decl && type->decl->self->is_permanent ? (uintptr_t)type->decl : type->tag;
    for (size_t i = 0; i < type->args.count && type_step(infer); i++)
        hash = hash * 1000003 + fingerprint(infer, type->args.items[i]);
    return hash;
}

const char *instance_key(Infer *infer, const Item *item, const DeclList *drafts) {
    if (!infer->is_instance || infer->is_generic)
        return NULL;
    uint64_t hash = 0;
    for (size_t i = 0; i < drafts->count; i++) {
        for (size_t j = 0; j < drafts->items[i]->constructors.count; j++) {
            const TypeList *args = &drafts->items[i]->constructors.items[j]->args;
            infer->steps = 0;
            for (size_t k = 0; k < args->count; k++)
                hash = hash * 1000003 + fingerprint(infer, args->items[k]);
        }
    }
    Source *source = item->span.source->original ? item->span.source->original : item->span.source;
    return arena_printf(infer->arena, "%p %u %" PRIx64, (void *)source, item->span.start, hash);
}

bool find_repeated_group(Infer *infer, const Item *item, const char *key, const DeclList *drafts, DeclList *old) {
    if (infer->is_generic || defines_library(infer))
        return false;
    for (size_t i = 0; i < drafts->count; i++)
        LIST_PUSH(infer->arena, old, last_declaration(infer, drafts->items[i]->name));
    if (same_group(infer, item, drafts, old))
        return true;
    const InstanceGroup *group = key ? map_get(&infer->checker->instances, key) : NULL;
    for (; group && arena_step(infer->arena); group = group->older) {
        *old = group->decls;
        if (same_group(infer, item, drafts, old))
            return true;
    }
    return false;
}

/* Abbreviations alone need no sharing, since they are compared by what they stand for. */
static void remember_instance(Infer *infer, const char *key, const DeclList *decls) {
    Checker *checker = infer->checker;
    if (decls->count == 1 && decls->items[0]->manifest)
        return;
    InstanceGroup *group = ARENA_NEW(&checker->arena, InstanceGroup);
    for (size_t i = 0; i < decls->count; i++)
        LIST_PUSH(&checker->arena, &group->decls, decls->items[i]);
    group->older = map_get(&checker->instances, key);
    map_put(&checker->instances, arena_strdup(&checker->arena, key), group);
}

void remember_group(Infer *infer, const char *key, const DeclList *decls) {
    Checker *checker = infer->checker;
    if (key)
        remember_instance(infer, key, decls);
    for (size_t i = 0; !in_library(infer) && i < decls->count; i++) {
        TypeDecl *decl = decls->items[i];
        if (!infer->is_instance && !infer->is_generic)
            map_put(&checker->declarations, scope_qualify(infer, &checker->arena, decl->name), decl);
        for (size_t j = 0; j < decl->fields.count; j++) {
            Homonym *homonym = ARENA_NEW(&checker->arena, Homonym);
            *homonym = (Homonym){decl, map_get(&checker->homonyms, decl->fields.items[j]->name)};
            map_put(&checker->homonyms, decl->fields.items[j]->name, homonym);
        }
    }
}
