/* Constructors, records and indexing. Where the expected type is known, it chooses among names that several share. */
#include "core/types/elaborate.h"
#include "core/types/infer.h"
#include "core/types/sarek.h"

#include <string.h>

static const struct {
    const char *constructor, *value;
} kinds[] = {
#define SCALAR(TAG, name, constructor, ...) {constructor, "Vector." #name},
#include "core/array/scalars.def"
#undef SCALAR
    {"Complex32", "Vector.complex32"},
    {"Complex64", "Vector.complex64"},
};

const char *kind_constructor_at(size_t index) {
    return index < COUNT_OF(kinds) ? kinds[index].constructor : NULL;
}

static const TypeDecl *visible_decl(Infer *infer, Type *type, DeclForm form) {
    const TypeDecl *decl = type_decl(infer, type);
    return decl && decl->form == form && !type_is_hidden(infer, decl) ? decl : NULL;
}

static const Constructor *find_constructor(Infer *infer, const Path *path, Type *expected) {
    const Constructor *in_scope = scope_find_path(infer, SPACE_CONSTRUCTOR, path);
    const TypeDecl *variant = visible_decl(infer, expected, DECL_VARIANT);
    if (variant && path->modules.count == 0 && !(in_scope && in_scope->owner == variant))
        for (size_t i = 0; i < variant->constructors.count; i++)
            if (strcmp(variant->constructors.items[i]->name, path->name) == 0)
                return variant->constructors.items[i];
    return in_scope;
}

const Constructor *choose_constructor(Infer *infer, const Path *path, Type *expected) {
    const Constructor *constructor = find_constructor(infer, path, expected);
    if (constructor)
        return constructor;
    explain_unbound_part(infer, SPACE_CONSTRUCTOR, path, visible_decl(infer, expected, DECL_VARIANT));
    if (expected && type_is(infer, expected, PRIMITIVE_KIND))
        diag_note(infer->diag, HINT_KINDS);
    return NULL;
}

/* The library's name for the kind that this stands for, or NULL. */
static const char *kind_named(Infer *infer, const Expr *expr, Type *expected) {
    for (size_t i = 0; !expr->construct.argument && i < COUNT_OF(kinds); i++) {
        if (strcmp(kinds[i].constructor, expr->construct.path.name) != 0)
            continue;
        const Constructor *constructor = find_constructor(infer, &expr->construct.path, expected);
        if (!constructor || constructor->owner->primitive == PRIMITIVE_ARGUMENT ||
            type_is(infer, expected, PRIMITIVE_KIND))
            return kinds[i].value;
    }
    return NULL;
}

static bool may_make(Infer *infer, const TypeDecl *decl, Span span, const char *verb) {
    if (!decl->is_private || infer->is_instance)
        return true;
    diag_error(infer->diag, span, "the type %s is private, so its values cannot be %s here",
               type_text(infer, decl->self), verb);
    diag_hint(infer->diag, "use a function of its module");
    return false;
}

bool check_construct(Infer *infer, Expr *expr, Type *expected) {
    if (is_tag_name(expr->construct.path.name))
        return check_tag(infer, expr, expected);
    const char *kind = kind_named(infer, expr, expected);
    if (kind) {
        expr->elaborated = elaborate_library_value(infer, kind, expr->span);
        return expr->elaborated && expect(infer, expr, expr->elaborated->var.binder->type, expected);
    }
    const Constructor *constructor = choose_constructor(infer, &expr->construct.path, expected);
    expr->construct.constructor = constructor_origin(constructor);
    if (!constructor || !may_make(infer, constructor->owner, expr->span, "made"))
        return false;
    Expr *argument = expr->construct.argument;
    bool is_spread = constructor->args.count > 1 && argument && argument->kind == EXPR_TUPLE;
    size_t count = is_spread ? argument->parts.count : argument != NULL;
    if (count != constructor->args.count)
        return explain_arity(infer, expr->span, constructor, count);
    Type *type = type_instantiate(infer, constructor->owner->self, &expr->span);
    bool fits = type_unify(infer, type, expected, &expr->span);
    for (size_t i = 0; i < count; i++)
        if (!check_argument(infer, is_spread ? argument->parts.items[i] : argument,
                            type_within(infer, type, constructor->args.items[i], &expr->span)))
            return explain_construct(infer, expr);
    return fits || expect(infer, expr, type, expected);
}

const Field *record_field(const TypeDecl *record, const char *name) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (strcmp(record->fields.items[i]->name, name) == 0)
            return record->fields.items[i];
    return NULL;
}

static bool has_fields(const TypeDecl *record, const FieldName *names, size_t count, bool is_whole) {
    for (size_t i = 0; i < count; i++)
        if (!record_field(record, names[i].path.name))
            return false;
    return !is_whole || record->fields.count == count;
}

/* One qualified field qualifies them all. */
static const Path *leading_path(const FieldName *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i].path.modules.count > 0)
            return &names[i].path;
    return &names[0].path;
}

const TypeDecl *record_in_scope(Infer *infer, const FieldName *names, size_t count, bool is_whole) {
    const Path *path = leading_path(names, count);
    const Field *field = scope_find_path(infer, SPACE_FIELD, path);
    const Homonym *newest = map_get(&infer->checker->homonyms, path->name);
    /* Only types lead to the fields of an inline record, and kernel code has none yet. */
    if (!field)
        return infer->in_kernel && newest && is_inline_record(newest->decl) ? newest->decl : NULL;
    if (has_fields(field->owner, names, count, is_whole))
        return field->owner;
    const TypeDecl *sibling = NULL;
    for (const Homonym *other = newest; other; other = other->older) {
        const TypeDecl *decl = other->decl;
        if (is_inline_record(decl) || !has_fields(decl, names, count, is_whole))
            continue;
        if (path->modules.count == 0 && scope_find(infer, SPACE_TYPE, decl->name) == decl)
            return decl;
        if (!sibling && strcmp(decl->module, field->owner->module) == 0)
            sibling = decl;
    }
    const Module *module =
        path->modules.count > 0 ? scope_find_module(infer, &path->modules, path->modules.count) : NULL;
    for (size_t i = module ? module->members.count : 0; i-- > 0;) {
        const TypeDecl *decl = module->members.items[i].meaning;
        if (module->members.items[i].space == SPACE_TYPE && !type_is_hidden(infer, decl) &&
            has_fields(decl, names, count, is_whole))
            return decl;
    }
    return sibling ? sibling : field->owner;
}

static bool resolve_distinct_fields(Infer *infer, const TypeDecl *record, FieldName *names, size_t count) {
    const FieldName **seen = count > 1 ? ARENA_ARRAY(infer->arena, const FieldName *, record->fields.count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const Field *field = names[i].field = field_origin(record_field(record, names[i].path.name));
        if (!field)
            return explain_unbound_part(infer, SPACE_FIELD, &names[i].path, record);
        if (seen && seen[field->index]) {
            diag_error(infer->diag, names[i].path.span, "the field %s is given twice", field->name);
            diag_label(infer->diag, seen[field->index]->path.span, "first here");
            return false;
        }
        if (seen)
            seen[field->index] = &names[i];
    }
    return true;
}

const TypeDecl *choose_record(Infer *infer, FieldName *names, size_t count, Type *expected, bool is_whole) {
    const TypeDecl *record = visible_decl(infer, expected, DECL_RECORD);
    if (!record)
        record = sarek_fields_of(infer, expected, names[0].path.name);
    if (!record)
        record = record_in_scope(infer, names, count, is_whole);
    if (!record)
        explain_unbound_part(infer, SPACE_FIELD, leading_path(names, count), NULL);
    return record && resolve_distinct_fields(infer, record, names, count) ? record : NULL;
}

Type *field_type_in(Infer *infer, Type *record, const FieldName *name) {
    return type_within(infer, record, record->decl->fields.items[name->field->index]->type, NULL);
}

/* The fields that are kept have one type in both records; the others may change a parameter. */
static bool check_base(Infer *infer, Expr *expr, Type *base, Type *type) {
    const TypeDecl *record = type->decl;
    Type *original = type_instantiate(infer, record->self, &expr->span);
    bool *is_given = ARENA_ARRAY(infer->arena, bool, record->fields.count);
    for (size_t i = 0; i < expr->record.fields.count; i++)
        is_given[expr->record.fields.items[i].field->index] = true;
    for (size_t i = 0; i < record->fields.count; i++) {
        Type *field = record->fields.items[i]->type;
        if (!is_given[i])
            type_unify(infer, type_within(infer, original, field, NULL), type_within(infer, type, field, NULL), NULL);
    }
    return expect(infer, expr->record.base, base, original);
}

bool check_record(Infer *infer, Expr *expr, Type *expected) {
    Type *base = NULL;
    if (expr->record.base && !(base = infer_expr(infer, expr->record.base)))
        return false;
    FieldName *names = expr->record.fields.items;
    size_t count = expr->record.fields.count;
    Type *known = base && !visible_decl(infer, expected, DECL_RECORD) ? base : expected;
    const TypeDecl *record = choose_record(infer, names, count, known, !base);
    if (!record || !may_make(infer, record, expr->span, "made"))
        return false;
    if (!base && count < record->fields.count)
        return explain_missing_fields(infer, expr, record);
    Type *type = type_instantiate(infer, record->self, &expr->span);
    bool fits = type_unify(infer, type, expected, &expr->span);
    if (base && !check_base(infer, expr, base, type))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_argument(infer, expr->record.values.items[i], field_type_in(infer, type, &names[i])))
            return false;
    return fits || expect(infer, expr, type, expected);
}

/* A vector holds its elements by value, so a store to any field of one just replaces the element. */
static bool is_in_vector(Infer *infer, const Expr *record) {
    while (record->kind == EXPR_FIELD)
        record = record->field.record;
    Type *vector = type_applied(infer, PRIMITIVE_VECTOR, type_variable(infer));
    return record->kind == EXPR_INDEX && type_unify(infer, infer->last_container, vector, &record->span);
}

bool check_field(Infer *infer, Expr *expr, Type *expected) {
    Type *found = infer_data(infer, expr->field.record);
    if (!found)
        return false;
    const TypeDecl *record = choose_record(infer, &expr->field.name, 1, found, false);
    if (!record)
        return explain_field_access(infer, expr, found);
    Type *type = type_instantiate(infer, record->self, &expr->span);
    Type *handle = sarek_resolve_getters(infer, record, &expr->field.name, 1);
    if (!expect(infer, expr->field.record, found, handle ? handle : type))
        return false;
    if (handle && !(expr->elaborated = elaborate_getter(infer, expr)))
        return false;
    const Field *field = expr->field.name.field;
    Type *field_type = field_type_in(infer, type, &expr->field.name);
    if (expr->kind == EXPR_FIELD)
        return expect(infer, expr, field_type, expected);
    if (!may_make(infer, record, expr->span, "changed"))
        return false;
    if (!field->is_mutable && !is_in_vector(infer, expr->field.record))
        return explain_immutable(infer, expr);
    return check_argument(infer, expr->field.value, field_type) &&
           expect(infer, expr, type_primitive(infer, PRIMITIVE_UNIT), expected);
}

bool check_index(Infer *infer, Expr *expr, Type *expected) {
    Expr *container = expr->index.container, *index = expr->index.index;
    Type *found = infer_data(infer, container), *type = overload_new(infer, OVERLOAD_CONTAINER, &container->span);
    if (!found)
        return false;
    Type *element = type->args.items[0];
    if (index->kind == EXPR_TUPLE)
        type = type_applied(infer, PRIMITIVE_VECTOR, element);
    if (!type_unify(infer, type, found, &expr->span))
        return explain_index(infer, expr, found);
    Type *position = type_is(infer, found, PRIMITIVE_VECTOR) ? overload_new(infer, OVERLOAD_SIZE, &index->span)
                                                             : type_primitive(infer, PRIMITIVE_INT);
    if (!check_expr(infer, index, position))
        return false;
    infer->last_container = found;
    if (expr->kind == EXPR_INDEX)
        return expect(infer, expr, element, expected);
    return check_argument(infer, expr->index.value, element) &&
           expect(infer, expr, type_primitive(infer, PRIMITIVE_UNIT), expected);
}
