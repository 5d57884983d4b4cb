/* Making and copying types. A variable's level is the depth of the outermost `let` whose scope can see it. */
#include "core/types/unify.h"

#include <string.h>

Type *type_resolve(Type *type) {
    while (type->link)
        type = type->link;
    return type;
}

bool labels_equal(Label a, Label b) {
    return a.kind == b.kind && (a.kind == LABEL_NONE || strcmp(a.name, b.name) == 0);
}

bool is_inline_record(const TypeDecl *decl) {
    return strchr(decl->name, '.');
}

const TypeDecl *inline_record_of(const Constructor *constructor) {
    const TypeDecl *decl = constructor->args.count == 1 ? type_resolve(constructor->args.items[0])->decl : NULL;
    return decl && is_inline_record(decl) ? decl : NULL;
}

const Field *field_origin(const Field *field) {
    return field ? constructor_origin(field->owner->constructors.items[0])->owner->fields.items[field->index] : NULL;
}

bool is_nameless(const char *path) {
    return *path == '_' || strstr(path, "(_");
}

static bool has_level(const Type *type) {
    return type->tag == TYPE_VAR || type->tag == TYPE_ROW;
}

bool type_step(Infer *infer) {
    if (++infer->steps > MAX_TYPE_SIZE || ++infer->total_steps > MAX_PHRASE_STEPS ||
        infer->copies > MAX_PHRASE_COPIES || !arena_step(infer->arena))
        infer->is_too_large = true;
    return !infer->is_too_large;
}

Type *type_new(Arena *arena, TypeTag tag, size_t arg_count) {
    Type *type = arena_alloc(arena, sizeof(Type) + arg_count * sizeof(Type *));
    type->tag = tag;
    type->args = (TypeList){(Type **)(type + 1), arg_count, arg_count};
    return type;
}

Type *type_variable(Infer *infer) {
    Type *variable = type_new(infer->arena, TYPE_VAR, 0);
    variable->level = infer->level;
    return variable;
}

Type *type_from(Infer *infer, Type *type, const Span *origin) {
    Type *variable = type_variable(infer);
    variable->link = type;
    variable->origin = origin;
    return variable;
}

Type *type_arrow(Infer *infer, Label label, Type *from, Type *to) {
    Type *arrow = type_new(infer->arena, TYPE_ARROW, 2);
    arrow->label = label;
    arrow->args.items[0] = from;
    arrow->args.items[1] = to;
    return arrow;
}

Type *type_parameter(Infer *infer, Label label) {
    Type *variable = type_variable(infer);
    return label.kind == LABEL_OPTIONAL ? type_applied(infer, PRIMITIVE_OPTION, variable) : variable;
}

Type *type_tuple(Infer *infer, size_t count) {
    Type *tuple = type_new(infer->arena, TYPE_TUPLE, count);
    for (size_t i = 0; i < count; i++)
        tuple->args.items[i] = type_variable(infer);
    return tuple;
}

Type *type_primitive(const Infer *infer, Primitive primitive) {
    return infer->checker->primitives[primitive]->self;
}

Type *type_applied(Infer *infer, Primitive primitive, Type *element) {
    Type *type = type_new(infer->arena, TYPE_NAMED, 1);
    type->decl = infer->checker->primitives[primitive];
    type->args.items[0] = element;
    return type;
}

Type *type_duplicate(Arena *arena, const Type *type) {
    Type *copy = type_new(arena, type->tag, type->args.count);
    copy->decl = type->decl;
    copy->label = type->label;
    copy->row = type->row;
    copy->overload = type->overload;
    for (size_t i = 0; i < type->args.count; i++)
        copy->args.items[i] = type->args.items[i];
    return copy;
}

typedef struct Instance {
    Infer *infer;
    const Span *span;
    Type *replaced; /* the generic variables met so far, chained through their copies' `copy` */
} Instance;

static Type *instantiate(Instance *instance, Type *written);

static Type *instantiate_variable(Instance *instance, Type *generic) {
    Infer *infer = instance->infer;
    Type *fresh = type_duplicate(infer->arena, generic);
    fresh->level = infer->level;
    fresh->copy = instance->replaced;
    generic->copy = fresh;
    instance->replaced = generic;
    for (size_t i = 0; i < fresh->args.count; i++)
        fresh->args.items[i] = instantiate(instance, fresh->args.items[i]);
    if (fresh->overload)
        LIST_PUSH(NULL, &infer->overloads, (Pending){.type = fresh, .span = instance->span});
    return fresh;
}

/* A part without generic variables is shared, links and all, so that it keeps its origin. */
static Type *instantiate(Instance *instance, Type *written) {
    Type *type = type_resolve(written), *copy = NULL;
    if (!type_step(instance->infer))
        return written;
    if (has_level(type) && type->level != LEVEL_GENERIC)
        return written;
    if (has_level(type))
        return type->copy ? type->copy : instantiate_variable(instance, type);
    for (size_t i = 0; i < type->args.count; i++) {
        Type *arg = instantiate(instance, type->args.items[i]);
        if (arg != type->args.items[i] && !copy) {
            copy = type_duplicate(instance->infer->arena, type);
            instance->infer->copies += type->args.count;
        }
        if (copy)
            copy->args.items[i] = arg;
    }
    return copy ? copy : written;
}

/* Counts as a walk of its own, though another may be under way. */
Type *type_instantiate_listing(Infer *infer, Type *scheme, const Span *span, TypeList *listed) {
    Instance instance = {infer, span, NULL};
    size_t outer_steps = infer->steps;
    infer->steps = 0;
    Type *type = instantiate(&instance, scheme);
    infer->steps = outer_steps;
    while (instance.replaced) {
        Type *generic = instance.replaced, *fresh = generic->copy;
        instance.replaced = fresh->copy;
        generic->copy = fresh->copy = NULL;
        if (listed)
            LIST_PUSH(infer->arena, listed, fresh);
    }
    return type;
}

Type *type_instantiate(Infer *infer, Type *scheme, const Span *span) {
    return type_instantiate_listing(infer, scheme, span, NULL);
}

Type *type_within(Infer *infer, Type *owner, Type *part, const Span *span) {
    const TypeList *params = &owner->decl->params;
    for (size_t i = 0; i < params->count; i++)
        params->items[i]->copy = owner->args.items[i];
    Type *type = type_instantiate(infer, part, span);
    for (size_t i = 0; i < params->count; i++)
        params->items[i]->copy = NULL;
    return type;
}

static bool can_expand(const Infer *infer, const TypeDecl *decl) {
    return decl->manifest && (decl->form == DECL_ALIAS || infer->is_instance) && !type_is_hidden(infer, decl);
}

const TypeDecl *type_representation(Infer *infer, const TypeDecl *decl) {
    while (decl && decl->constructors.count == 0 && decl->form != DECL_VARIANT)
        decl = can_expand(infer, decl) ? type_resolve(decl->manifest)->decl : NULL;
    return decl && !type_is_hidden(infer, decl) ? decl : NULL;
}

Type *type_expand(Infer *infer, Type *type) {
    type = type_resolve(type);
    while (type->decl && can_expand(infer, type->decl) && !infer->is_too_large)
        type = type_resolve(type_within(infer, type, type->decl->manifest, NULL));
    return type;
}

const TypeDecl *type_decl(Infer *infer, Type *type) {
    return type_expand(infer, type)->decl;
}

bool type_is(Infer *infer, Type *type, Primitive primitive) {
    type = type_expand(infer, type);
    if (type->overload == OVERLOAD_INTEGER || type->overload == OVERLOAD_SIZE || type->overload == OVERLOAD_EXTENT)
        return primitive == PRIMITIVE_INT;
    return type->decl && type->decl->primitive == primitive;
}

/* A walk has two numbers, since a row that it has passed where nothing is weak may be met again where all is. */
static void each_weak(Infer *infer, Type *type, bool is_weak, void (*visit)(Infer *infer, Type *variable)) {
    type = type_resolve(type);
    if (!type_step(infer))
        return;
    if (type->tag == TYPE_ROW) {
        unsigned weak_walk = infer->checker->walk, walk = is_weak ? weak_walk : weak_walk - 1;
        if (type->row.walk == walk || type->row.walk == weak_walk)
            return;
        type->row.walk = walk;
    }
    if (has_level(type) && is_weak)
        visit(infer, type);
    for (size_t i = 0; i < type->args.count; i++) {
        bool weakens = type->decl ? type->decl->params.items[i]->is_invariant : type->tag == TYPE_ARROW && i == 0;
        each_weak(infer, type->args.items[i], is_weak || weakens, visit);
    }
}

void type_each_weak(Infer *infer, Type *type, bool is_weak, void (*visit)(Infer *infer, Type *variable)) {
    infer->checker->walk += 2;
    each_weak(infer, type, is_weak, visit);
}

static void keep_in_scope(Infer *infer, Type *variable) {
    if (variable->level != LEVEL_GENERIC)
        type_lower(infer, variable, infer->level);
}

static void make_generic(Infer *infer, Type *variable) {
    if (variable->level > infer->level)
        variable->level = LEVEL_GENERIC;
}

void type_restrict(Infer *infer, Type *type, bool is_strict) {
    infer->steps = 0;
    type_each_weak(infer, type, is_strict, keep_in_scope);
}

void type_generalise(Infer *infer, Type *type) {
    infer->steps = 0;
    type_each_weak(infer, type, true, make_generic);
}

static void pass_by(Infer *infer, Type *variable) {
    (void)infer;
    (void)variable;
}

Type *type_measure(Infer *infer, Type *type) {
    infer->steps = 0;
    type_each_weak(infer, type, false, pass_by);
    return type;
}

Type *type_promote(Infer *infer, Type *type) {
    type = type_resolve(type);
    if (type->is_permanent)
        return type;
    Arena *arena = &infer->checker->arena;
    Type *copy = type_duplicate(arena, type);
    copy->is_permanent = true;
    copy->level = type->level;
    copy->weak_number = type->weak_number;
    copy->name = type->name ? arena_strdup(arena, type->name) : NULL;
    copy->label.name = type->label.name ? arena_strdup(arena, type->label.name) : NULL;
    if (type->tag == TYPE_ROW)
        copy->row.tags = arena_copy(arena, type->row.tags, type->args.count * sizeof(RowTag));
    /* A part that occurs twice, or inside itself, is copied once. */
    type->link = copy;
    for (size_t i = 0; i < copy->args.count; i++)
        copy->args.items[i] = type_promote(infer, copy->args.items[i]);
    return copy;
}
