/* Checking records, constructors, elements and assignments.
 *
 * A field or constructor belongs to the type that is known or wanted at that point, else to the one that the host
 * found. */
#include "core/kernel/check/state.h"

#include <string.h>

static size_t member_count(const TypeDecl *decl) {
    return decl->form == DECL_RECORD ? decl->fields.count : decl->constructors.count;
}

static const char *member_name(const TypeDecl *decl, size_t index) {
    return decl->form == DECL_RECORD ? decl->fields.items[index]->name : decl->constructors.items[index]->name;
}

static bool select_member(KCheck *check, KType *type, KTag tag, const Path *path, const TypeDecl *owner,
                          size_t *index) {
    const char *noun = tag == KTYPE_RECORD ? "field" : "constructor";
    if (check->has_failed)
        return false;
    if (!ktype_as(type, tag)) {
        if (!owner)
            return !kcheck_fail(check, path->span, "unbound %s %s", noun, path_show(check->arena, path));
        KType *declared = kcheck_declared_type(check, owner, path->span);
        if (!ktype_as(declared, tag) || !ktype_unify(&check->types, type, declared))
            kcheck_fail(check, path->span, "%s is a %s of %s, but here there is %s", path->name, noun, owner->name,
                        kcheck_a(check, type));
        if (check->has_failed)
            return false;
    }
    const TypeDecl *decl = ktype_resolve(type)->decl;
    Suggestion suggestion = {.wanted = path->name};
    for (*index = 0; *index < member_count(decl); ++*index) {
        if (strcmp(member_name(decl, *index), path->name) == 0)
            return true;
        suggestion_offer(&suggestion, member_name(decl, *index));
    }
    kcheck_fail(check, path->span, "the type %s has no %s %s", decl->name, noun, path->name);
    diag_suggest(check->diag, &suggestion);
    return false;
}

static bool is_contents_of_ref(const FieldName *name) {
    return name->field && name->field->owner->primitive == PRIMITIVE_REF;
}

/* A kernel's types are often not known until its launch, so `z.re` is taken for Complex's if it means nothing else. */
static const TypeDecl *owner_of_field(const KCheck *check, const FieldName *name) {
    if (name->field)
        return name->field->owner;
    bool is_part = strcmp(name->path.name, "re") == 0 || strcmp(name->path.name, "im") == 0;
    return is_part && name->path.modules.count == 0 ? check->types.complex_decl : NULL;
}

bool kcheck_select_field(KCheck *check, KType *type, const FieldName *name, size_t *index) {
    if (is_contents_of_ref(name) && kcheck_refuse(check, name->path.span, "this spelling of a ref"))
        diag_hint(check->diag, "make a ref with `ref e`, and read it with `!`");
    bool is_memory = !check->has_failed && ktype_as(type, KTYPE_MEMORY);
    if (select_member(check, type, KTYPE_RECORD, &name->path, owner_of_field(check, name), index))
        return true;
    if (is_memory)
        diag_hint(check->diag, "a vector has no fields: its elements are `v.(i)`, and its length `Vector.length v`");
    return false;
}

/* An exception is known by its declaration, since several may have one name. */
static bool select_exception(KCheck *check, KType *type, const Path *path, const Constructor *resolved, size_t *index) {
    if (!ktype_unify(&check->types, type, kcheck_exception_type(check)))
        kcheck_fail(check, path->span, "%s is an exception, but here there is %s", path->name, kcheck_a(check, type));
    *index = kcheck_named_exception(check, resolved, path->span);
    return !check->has_failed;
}

static bool is_exception_type(KType *type) {
    return ktype_as(type, KTYPE_VARIANT) && ktype_resolve(type)->decl->primitive == PRIMITIVE_EXN;
}

static bool select_constructor(KCheck *check, KType *type, const Path *path, const Constructor *resolved,
                               size_t *index) {
    if (is_tag_name(path->name)) {
        if (kcheck_refuse(check, path->span, "a polymorphic variant"))
            diag_hint(check->diag, "declare a variant, as in `type t = A | B of int32`");
        return false;
    }
    bool is_other_variant = ktype_as(type, KTYPE_VARIANT) && !is_exception_type(type);
    if (resolved && resolved->owner->primitive == PRIMITIVE_EXN && !is_other_variant)
        return select_exception(check, type, path, resolved, index);
    if (!is_exception_type(type))
        return select_member(check, type, KTYPE_VARIANT, path, resolved ? resolved->owner : NULL, index);
    if (resolved)
        kcheck_fail(check, path->span, "%s is a constructor of %s, but here there is an exception", path->name,
                    resolved->owner->name);
    else if (kcheck_fail(check, path->span, "unbound exception %s", path_show(check->arena, path)))
        diag_hint(check->diag, "declare it before the kernel, as `exception %s` or `exception %s of int`", path->name,
                  path->name);
    return false;
}

bool kcheck_select_constructor(KCheck *check, KType *type, const Path *path, const Constructor *resolved,
                               bool has_argument, size_t *index) {
    if (!select_constructor(check, type, path, resolved, index))
        return false;
    size_t wanted = ktype_resolve(type)->decl->constructors.items[*index]->args.count;
    if (has_argument != (wanted > 0))
        kcheck_fail(check, path->span, "the constructor %s takes %zu argument%s", path->name, wanted,
                    wanted == 1 ? "" : "s");
    return !check->has_failed;
}

/* The type that is wanted here if it has this member, else one that the member alone will decide. */
static KType *wanted_type(KCheck *check, DeclForm form, const Path *member) {
    const TypeDecl *decl = member->modules.count == 0 ? check->wanted : NULL;
    for (size_t i = 0; decl && decl->form == form && i < member_count(decl); i++)
        if (strcmp(member_name(decl, i), member->name) == 0)
            return kcheck_declared_type(check, decl, member->span);
    return kcheck_open(check, KSET_ANY);
}

static Term *check_part(KCheck *check, KType *whole, size_t index, const Expr *expr) {
    if (check->has_failed)
        return term_unknown(check, expr->span);
    return kcheck_expr_as(check, expr, ktype_resolve(ktype_resolve(whole)->parts.items[index])->decl);
}

Term *kcheck_construct(KCheck *check, const Expr *expr) {
    const Expr *argument = expr->construct.argument;
    KType *type = wanted_type(check, DECL_VARIANT, &expr->construct.path);
    size_t index = 0;
    kcheck_select_constructor(check, type, &expr->construct.path, expr->construct.constructor, argument != NULL,
                              &index);
    if (!check->has_failed && is_exception_type(type))
        kcheck_can_make_exception(check, index, expr->span);
    return term_construct(check, type, index, argument ? check_part(check, type, index, argument) : NULL, expr->span);
}

static Term *check_field_value(KCheck *check, KType *record, size_t index, const Expr *expr) {
    Term *value = check_part(check, record, index, expr);
    const char *role = arena_printf(check->arena, "the field %s", member_name(record->decl, index));
    kcheck_expect(check, value, record->parts.items[index], role);
    return value;
}

/* Takes the fields that are not written from the base, which may be NULL. */
static Term *complete_record(KCheck *check, Term *record, KType *type, Term *base) {
    KVariable *original = kvariable_new(check, NULL, type, record->span);
    for (size_t i = 0; i < record->parts.count; i++) {
        if (record->parts.items[i])
            continue;
        if (!base)
            kcheck_fail(check, record->span, "this record lacks the field %s", member_name(type->decl, i));
        record->parts.items[i] = term_part(check, term_variable(check, original, record->span), i, record->span);
    }
    return base ? term_let_variable(check, original, base, record) : record;
}

Term *kcheck_record(KCheck *check, const Expr *expr) {
    if (is_contents_of_ref(&expr->record.fields.items[0]) && expr->record.fields.count == 1 && !expr->record.base)
        return term_ref(check, kcheck_expr(check, expr->record.values.items[0]), expr->span);
    Term *base = expr->record.base ? kcheck_expr(check, expr->record.base) : NULL;
    KType *type = base ? base->type : wanted_type(check, DECL_RECORD, &expr->record.fields.items[0].path);
    size_t index = 0;
    if (!kcheck_select_field(check, type, &expr->record.fields.items[0], &index))
        return term_unknown(check, expr->span);
    type = ktype_resolve(type);
    size_t count = type->parts.count;
    Term *term = term_new(check, TERM_TUPLE, type, expr->span), **parts = ARENA_ARRAY(check->arena, Term *, count);
    term->parts = (TermList){parts, count, count};
    for (size_t i = 0; i < expr->record.fields.count; i++) {
        const FieldName *name = &expr->record.fields.items[i];
        if (!kcheck_select_field(check, type, name, &index))
            return term_unknown(check, expr->span);
        if (parts[index])
            kcheck_fail(check, name->path.span, "the field %s is given twice", name->path.name);
        parts[index] = check_field_value(check, type, index, expr->record.values.items[i]);
    }
    return complete_record(check, term, type, base);
}

static Term *select_field(KCheck *check, const Expr *expr, Span span) {
    Term *record = kcheck_expr(check, expr->field.record);
    if (is_contents_of_ref(&expr->field.name))
        return term_read(check, record, span);
    size_t index = 0;
    kcheck_select_field(check, record->type, &expr->field.name, &index);
    return term_part(check, record, index, span);
}

/* One field of a captured record is taken alone, so the others may be anything. */
Term *kcheck_field(KCheck *check, const Expr *expr) {
    Capture *capture = kcheck_capture_path(check, expr);
    if (!capture)
        return select_field(check, expr, expr->span);
    Term *term = kcheck_capture(check, capture, expr->span);
    const Field *field = expr->field.name.field;
    if (value_is(capture->value, OBJECT_FLOAT))
        kcheck_expect(check, term, kcheck_host_type(check, field->type, expr->span), NULL);
    return term;
}

/* Whether a chain of fields starts from v.(i). On the host, any other way to an element gives a copy of it. */
static bool starts_from_index(Expr *expr) {
    expr = expr_untyped(expr);
    return expr->kind == EXPR_FIELD ? starts_from_index(expr->field.record) : expr->kind == EXPR_INDEX;
}

static void note_assigned_field(KCheck *check, const Field *field) {
    for (size_t i = 0; i < check->assigned_fields.count; i++)
        if (check->assigned_fields.items[i] == field)
            return;
    LIST_PUSH(check->arena, &check->assigned_fields, field);
}

void kcheck_note_element_fields(KCheck *check) {
    for (size_t i = 0; i < check->terms.count; i++) {
        const Term *place = check->terms.items[i]->kind == TERM_ASSIGN ? check->terms.items[i]->parts.items[0] : NULL;
        if (!place || place->kind != TERM_PART || term_root(place)->kind != TERM_ELEMENT)
            continue;
        if (ktype_resolve(term_root(place)->parts.items[0]->type)->shares_elements && term_field(place)->is_mutable)
            note_assigned_field(check, term_field(place));
    }
}

/* Of an assignment to a field of a record that is not an element. */
static void check_field_place(KCheck *check, const Term *place) {
    const Field *field = term_field(place);
    const Term *root = term_root(place);
    if (!field->is_mutable) {
        kcheck_fail(check, place->span, "the field %s is not mutable", field->name);
        diag_hint(check->diag, "declare it as `mutable %s`, or store a whole `{ ... with %s = ... }`", field->name,
                  field->name);
    } else if (root->capture) {
        kcheck_refuse_host_assignment(check, place->span);
    } else if (root->kind != TERM_VARIABLE && root->kind != TERM_READ) {
        kcheck_fail(check, root->span, "this record has no name, so an assignment to its field would be lost");
        diag_hint(check->diag, "name it with `let` first; a field of an element is written `v.(i).%s <- e`",
                  field->name);
    } else if (root->kind == TERM_VARIABLE) {
        root->variable->is_assigned = true;
    }
    note_assigned_field(check, field);
}

/* Elements are held by value, so a store to any field of one just replaces the element. */
Term *kcheck_set_field(KCheck *check, const Expr *expr) {
    Term *place = select_field(check, expr, span_join(expr->span, expr->field.name.path.span));
    if (check->has_failed)
        return place;
    bool is_element =
        term_root(place)->kind == TERM_ELEMENT && (!place->is_host_code || starts_from_index(expr->field.record));
    if (!is_contents_of_ref(&expr->field.name) && !is_element)
        check_field_place(check, place);
    Term *value = kcheck_expr_as(check, expr->field.value, ktype_resolve(place->type)->decl);
    return kcheck_assign(check, place, value, expr->span);
}

void kcheck_subscript(KCheck *check, const Term *index) {
    const KType *tuple = ktype_as(index->type, KTYPE_TUPLE);
    if (!tuple) {
        kcheck_expect_tag(check, index, KTYPE_INT32, "an index");
        return;
    }
    if (tuple->parts.count > SHAPE_MAX_RANK)
        kcheck_fail(check, index->span, "a vector has at most %d axes, but here are %zu indices", SHAPE_MAX_RANK,
                    tuple->parts.count);
    for (size_t i = 0; i < tuple->parts.count; i++) {
        Term part = {.kind = TERM_UNKNOWN, .type = tuple->parts.items[i], .span = index->span};
        kcheck_expect_tag(check, index->kind == TERM_TUPLE ? index->parts.items[i] : &part, KTYPE_INT32, "an index");
    }
}

/* Where the host's ints have 64 bits, one may be an index. It saturates, so that it cannot wrap into bounds. */
static Term *narrow_index(KCheck *check, Term *index) {
    if (!check->has_wide_ints || !ktype_is(index->type, KSET(KTYPE_INT64)))
        return index;
    const struct {
        const char *name;
        int64_t limit;
    } clamps[] = {{"max", INT32_MIN}, {"min", INT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(clamps); i++) {
        Term *limit = term_simple(check, LITERAL_INT64, clamps[i].limit, index->span);
        index = term_of(check, TERM_INTRINSIC, index->type, index->span, index, limit, NULL);
        index->intrinsic = intrinsic_find(clamps[i].name).row;
    }
    index = term_of(check, TERM_INTRINSIC, ktype_scalar(&check->types, KTYPE_INT32), index->span, index, NULL, NULL);
    index->intrinsic = intrinsic_find("Int64.to_int32").row;
    return index;
}

Term *kcheck_element(KCheck *check, Term *memory, Term *index, Span span) {
    KType *element = kcheck_open(check, KSET_ELEMENT), *wanted = ktype_memory(&check->types, element, KSET_STORAGE);
    if (!ktype_unify(&check->types, wanted, memory->type) &&
        kcheck_fail(check, memory->span, "only a vector or an array has elements, but this is %s",
                    kcheck_a(check, memory->type))) {
        kcheck_explain(check, wanted, memory);
        if (memory->kind == TERM_ELEMENT)
            diag_hint(check->diag, "a vector with a shape takes all its indices at once, as in `v.(r, c)`");
    }
    if (ktype_as(index->type, KTYPE_TUPLE) && ktype_as(element, KTYPE_MEMORY) &&
        kcheck_fail(check, index->span, "an array of arrays takes one index at a time"))
        diag_hint(check->diag, "write `a.(r).(c)`");
    index = narrow_index(check, index);
    kcheck_subscript(check, index);
    return term_of(check, TERM_ELEMENT, element, span, memory, index, NULL);
}

Term *kcheck_assign(KCheck *check, Term *place, Term *value, Span span) {
    if (ktype_holds(value->type, KSET(KTYPE_FUNCTION)) &&
        kcheck_fail(check, value->span, "here a function would be stored, which a kernel cannot do") &&
        ktype_as(value->type, KTYPE_FUNCTION))
        kcheck_explain_function(value->type, check->diag);
    if (!check->has_failed && !ktype_unify(&check->types, place->type, value->type)) {
        const char *held = kcheck_a(check, place->type);
        kcheck_fail(check, value->span, "this is %s, but it is stored where %s belongs", kcheck_a(check, value->type),
                    held);
        diag_label(check->diag, place->span, "holds %s", held);
        kcheck_explain(check, place->type, value);
    }
    if (term_root(place)->kind == TERM_ELEMENT)
        ktype_resolve(term_root(place)->parts.items[0]->type)->is_written = true;
    return term_of(check, TERM_ASSIGN, kcheck_scalar(check, KTYPE_UNIT), span, place, value, NULL);
}
