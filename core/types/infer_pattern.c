/* Patterns. Their names get binders in one walk, which kernel code shares, and types in another. */
#include "core/types/infer.h"
#include "core/types/sarek.h"

#include <string.h>

static Binder *find_binder(const BinderList *binders, size_t first, const char *name) {
    for (size_t i = first; i < binders->count; i++)
        if (strcmp(binders->items[i]->name, name) == 0)
            return binders->items[i];
    return NULL;
}

typedef struct Namer {
    Infer *infer;
    bool is_global;
    BinderList *binders;
    const BinderList *left; /* in the right side of an or-pattern, the names of its left side */
} Namer;

static bool refuse_one_sided(Infer *infer, Span span, const char *name) {
    return diag_error(infer->diag, span, "%s must be bound on both sides of this | pattern", name);
}

static bool name_pattern(Namer namer, Pattern *pattern);

static bool name_alternatives(Namer namer, Pattern *pattern) {
    size_t first = namer.binders->count;
    if (!name_pattern(namer, pattern->parts.items[0]))
        return false;
    BinderList left = {.count = namer.binders->count - first}, right = {0};
    left.items = left.count > 0 ? namer.binders->items + first : NULL;
    if (!name_pattern((Namer){namer.infer, namer.is_global, &right, &left}, pattern->parts.items[1]))
        return false;
    for (size_t i = 0; i < left.count; i++)
        if (!find_binder(&right, 0, left.items[i]->name))
            return refuse_one_sided(namer.infer, pattern->span, left.items[i]->name);
    return true;
}

static bool name_pattern(Namer namer, Pattern *pattern) {
    Infer *infer = namer.infer;
    if (!arena_step(infer->arena))
        return watch_explain(infer->arena->watch, infer->diag, pattern->span);
    if (pattern->kind == PATTERN_OR)
        return name_alternatives(namer, pattern);
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (!name_pattern(namer, pattern->parts.items[i]))
            return false;
    if (pattern->kind != PATTERN_VAR && pattern->kind != PATTERN_ALIAS)
        return true;
    if (find_binder(namer.binders, 0, pattern->name)) {
        diag_error(infer->diag, pattern->span, "%s is bound twice here", pattern->name);
        diag_hint(infer->diag, "a pattern cannot compare its parts; use two names, and a guard such as `when a = b`");
        return false;
    }
    pattern->binder = namer.left ? find_binder(namer.left, 0, pattern->name)
                                 : scope_new_binder(infer, pattern->name, namer.is_global);
    if (!pattern->binder)
        return refuse_one_sided(infer, pattern->span, pattern->name);
    LIST_PUSH(infer->arena, namer.binders, pattern->binder);
    return true;
}

bool bind_pattern(Infer *infer, Pattern *pattern, bool is_global, BinderList *binders) {
    return name_pattern((Namer){infer, is_global, binders, NULL}, pattern);
}

static bool matches(Infer *infer, Pattern *pattern, Type *found, Type *expected) {
    return type_unify(infer, found, expected, &pattern->span) || explain_pattern(infer, pattern, found, expected);
}

static bool check_name(Infer *infer, Pattern *pattern, Type *expected) {
    if (pattern->binder->type)
        return matches(infer, pattern, pattern->binder->type, expected);
    pattern->binder->type = expected;
    return true;
}

static bool check_parts(Infer *infer, Pattern *pattern, Type *expected) {
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (!check_pattern(infer, pattern->parts.items[i], expected))
            return false;
    return true;
}

static bool check_tuple(Infer *infer, Pattern *pattern, Type *expected) {
    Type *tuple = type_tuple(infer, pattern->parts.count);
    bool ok = matches(infer, pattern, tuple, expected);
    for (size_t i = 0; ok && i < pattern->parts.count; i++)
        ok = check_pattern(infer, pattern->parts.items[i], tuple->args.items[i]);
    return ok;
}

static bool check_constructed(Infer *infer, Pattern *pattern, Type *expected) {
    if (is_tag_name(pattern->path.name))
        return check_tag_pattern(infer, pattern, expected);
    const Constructor *constructor = choose_constructor(infer, &pattern->path, expected);
    pattern->constructor = constructor_origin(constructor);
    if (!constructor)
        return false;
    Type *type = type_instantiate(infer, constructor->owner->self, &pattern->span);
    if (!matches(infer, pattern, type, expected))
        return false;
    Pattern *argument = pattern->parts.count > 0 ? pattern->parts.items[0] : NULL;
    if (argument && argument->kind == PATTERN_ANY)
        return true;
    if (constructor->owner->primitive == PRIMITIVE_ARGUMENT && !in_library(infer) &&
        !type_is(infer, constructor->args.items[0], PRIMITIVE_FLOAT))
        return diag_error(infer->diag, pattern->span, "%s holds values of several types, so only %s _ can match it",
                          constructor->name, constructor->name);
    bool is_spread = constructor->args.count > 1 && argument && argument->kind == PATTERN_TUPLE;
    size_t count = is_spread ? argument->parts.count : argument != NULL;
    if (count != constructor->args.count)
        return explain_arity(infer, pattern->span, constructor, count);
    for (size_t i = 0; i < count; i++)
        if (!check_pattern(infer, is_spread ? argument->parts.items[i] : argument,
                           type_within(infer, type, constructor->args.items[i], &pattern->span)))
            return false;
    return true;
}

static bool check_fields(Infer *infer, Pattern *pattern, Type *expected) {
    const TypeDecl *record = choose_record(infer, pattern->fields.items, pattern->fields.count, expected, false);
    if (!record)
        return false;
    Type *type = type_instantiate(infer, record->self, &pattern->span);
    Type *handle = sarek_resolve_getters(infer, record, pattern->fields.items, pattern->fields.count);
    bool ok = matches(infer, pattern, handle ? handle : type, expected);
    for (size_t i = 0; ok && i < pattern->parts.count; i++)
        ok = check_pattern(infer, pattern->parts.items[i], field_type_in(infer, type, &pattern->fields.items[i]));
    return ok;
}

/* What a checked pattern shows of a value: `Error _ as e` says nothing of Ok, so e may be another kind of result. */
static Type *alias_type(Infer *infer, const Pattern *pattern, Type *matched) {
    if (pattern->kind == PATTERN_OR) {
        Type *left = alias_type(infer, pattern->parts.items[0], matched);
        return type_unify(infer, left, alias_type(infer, pattern->parts.items[1], matched), NULL) ? left : matched;
    }
    if (pattern->kind == PATTERN_TAGS)
        return alias_type(infer, pattern->parts.items[0], matched);
    if (pattern->kind == PATTERN_CONSTRUCT && is_tag_name(pattern->path.name)) {
        Type *held =
            pattern->parts.count > 0 ? alias_type(infer, pattern->parts.items[0], tag_pattern_argument(pattern)) : NULL;
        return row_of_tag(infer, pattern->constructor, held, true);
    }
    if (pattern->kind == PATTERN_TUPLE && !infer->is_too_large) {
        Type *tuple = type_tuple(infer, pattern->parts.count), *whole = type_expand(infer, matched);
        for (size_t i = 0; i < pattern->parts.count && i < whole->args.count; i++)
            tuple->args.items[i] = alias_type(infer, pattern->parts.items[i], whole->args.items[i]);
        return tuple;
    }
    const TypeDecl *owner = pattern->kind == PATTERN_CONSTRUCT ? type_decl(infer, matched) : NULL;
    if (!owner || owner->params.count == 0 || owner->constructors.count == 0 || owner->is_private ||
        infer->is_too_large)
        return matched;
    const TypeList *args = &owner->constructors.items[pattern->constructor->index]->args;
    Type *type = type_instantiate(infer, owner->self, NULL);
    for (size_t i = 0; i < args->count; i++) {
        Type *part = type_within(infer, type_expand(infer, matched), args->items[i], NULL);
        if (args->count == 1)
            part = alias_type(infer, pattern->parts.items[0], part);
        type_unify(infer, type_within(infer, type, args->items[i], NULL), part, NULL);
    }
    return type;
}

bool check_pattern(Infer *infer, Pattern *pattern, Type *expected) {
    Type *type = NULL;
    switch (pattern->kind) {
    case PATTERN_ANY: return true;
    case PATTERN_VAR: return check_name(infer, pattern, expected);
    case PATTERN_ALIAS:
        return check_parts(infer, pattern, expected) &&
               check_name(infer, pattern, alias_type(infer, pattern->parts.items[0], expected));
    case PATTERN_LITERAL:
        type = literal_type(infer, &pattern->literal, &pattern->span, expected);
        return type && matches(infer, pattern, type, expected);
    case PATTERN_RANGE: return matches(infer, pattern, type_primitive(infer, PRIMITIVE_CHAR), expected);
    case PATTERN_TUPLE: return check_tuple(infer, pattern, expected);
    case PATTERN_ARRAY:
        type = type_variable(infer);
        return matches(infer, pattern, type_applied(infer, PRIMITIVE_ARRAY, type), expected) &&
               check_parts(infer, pattern, type);
    case PATTERN_CONSTRUCT: return check_constructed(infer, pattern, expected);
    case PATTERN_RECORD: return check_fields(infer, pattern, expected);
    case PATTERN_OR: return check_parts(infer, pattern, expected);
    case PATTERN_TYPED:
        type = annotation_type(infer, pattern->type);
        return type &&
               (type_unify(infer, expected, type, &pattern->type->span) || matches(infer, pattern, type, expected)) &&
               check_parts(infer, pattern, type);
    case PATTERN_TAGS: return check_tags_pattern(infer, pattern, expected);
    case PATTERN_EXCEPTION: break;
    }
    return diag_error(infer->diag, pattern->span, "an exception pattern must be a whole case of a `match`");
}

bool check_case_pattern(Infer *infer, Pattern *pattern, Type *expected) {
    if (pattern->kind == PATTERN_EXCEPTION)
        return check_parts(infer, pattern, type_primitive(infer, PRIMITIVE_EXN));
    if (pattern->kind != PATTERN_OR)
        return check_pattern(infer, pattern, expected);
    return check_case_pattern(infer, pattern->parts.items[0], expected) &&
           check_case_pattern(infer, pattern->parts.items[1], expected);
}

bool enter_pattern(Infer *infer, Pattern *pattern, Type *expected) {
    BinderList binders = {0};
    bool ok = bind_pattern(infer, pattern, false, &binders);
    scope_bind_all(infer, &binders);
    if (!ok || !check_pattern(infer, pattern, expected))
        return false;
    settle_tag_patterns(infer, &(Case){.pattern = pattern}, 1);
    return true;
}
