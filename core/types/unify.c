/* Unification, with a trail that can undo it, and the overloads that ride on variables. */
#include "core/types/unify.h"
#include "core/array/shape.h"

#include "core/types/explain.h"
#include "core/types/row.h"
#include "core/types/sarek.h"

static void remember(Infer *infer, Type *variable) {
    LIST_PUSH(NULL, &infer->trail, (Change){variable, variable->level});
}

void type_lower(Infer *infer, Type *variable, int level) {
    if (variable->level <= level)
        return;
    remember(infer, variable);
    variable->level = level;
}

void type_undo(Infer *infer, size_t mark) {
    while (infer->trail.count > mark) {
        Change change = infer->trail.items[--infer->trail.count];
        change.variable->link = NULL;
        change.variable->origin = NULL;
        change.variable->level = change.level;
    }
}

/* Brings a type out to the level of the variable that will stand for it. False if it contains that variable other than
 * through a row. What is in a row is never at a deeper level than the row. */
static bool adopt(Infer *infer, const Type *variable, int level, Type *type) {
    type = type_resolve(type);
    infer->is_cyclic = type == variable;
    if (infer->is_cyclic || !type_step(infer))
        return false;
    if (type->tag == TYPE_ROW) {
        if (type->level <= level)
            return true;
        variable = NULL;
    }
    if (type->tag == TYPE_VAR || type->tag == TYPE_ROW)
        type_lower(infer, type, level);
    for (size_t i = 0; i < type->args.count; i++)
        if (!adopt(infer, variable, level, type->args.items[i]))
            return false;
    return true;
}

static bool unify(Infer *infer, Type *a, Type *b, const Span *origin);

static bool unify_args(Infer *infer, const Type *a, const Type *b, const Span *origin) {
    for (size_t i = 0; i < a->args.count; i++)
        if (!unify(infer, a->args.items[i], b->args.items[i], origin))
            return false;
    return true;
}

static bool admits_size(Infer *infer, Type *type, const Span *origin) {
    Type *integer = type_primitive(infer, PRIMITIVE_INT);
    if (type->tag != TYPE_TUPLE)
        return type->overload == OVERLOAD_SIZE || unify(infer, type, integer, origin);
    for (size_t i = 0; i < type->args.count; i++)
        if (!unify(infer, type->args.items[i], integer, origin))
            return false;
    return type->args.count <= SHAPE_MAX_RANK;
}

static bool admits_extent(Infer *infer, const Type *extent, Type *type, const Span *origin) {
    Type *vector = type_applied(infer, PRIMITIVE_VECTOR, extent->args.items[0]), *filled = extent->args.items[1];
    if (type->overload == OVERLOAD_CONTAINER || type_is(infer, type, PRIMITIVE_VECTOR))
        return unify(infer, type, vector, origin) &&
               unify(infer, filled, type_primitive(infer, PRIMITIVE_UNIT), origin);
    return admits_size(infer, type, origin) && unify(infer, filled, vector, origin);
}

/* Whether the variable's overload allows the type, which may be a variable with an overload no later in the enum. */
static bool admits(Infer *infer, const Type *variable, Type *type, const Span *origin) {
    if (type->overload == variable->overload)
        return unify_args(infer, variable, type, origin);
    Primitive primitive = type->decl ? type->decl->primitive : PRIMITIVE_NONE;
    switch (variable->overload) {
    case OVERLOAD_INTEGER:
        return primitive == PRIMITIVE_INT || primitive == PRIMITIVE_INT32 || primitive == PRIMITIVE_INT64;
    case OVERLOAD_SIZE: return admits_size(infer, type, origin);
    case OVERLOAD_CONTAINER:
        return (primitive == PRIMITIVE_ARRAY || primitive == PRIMITIVE_VECTOR) &&
               unify_args(infer, variable, type, origin);
    case OVERLOAD_EXTENT: return admits_extent(infer, variable, type, origin);
    case OVERLOAD_CODE: return type->tag == TYPE_ARROW || primitive == PRIMITIVE_CODE;
    default: return true;
    }
}

static bool bind(Infer *infer, Type *variable, Type *type, const Span *origin) {
    if (!adopt(infer, variable, variable->level, type)) {
        /* 'a may be 'a t, if that abbreviates a row. */
        type = type_expand(infer, type);
        if (type->tag != TYPE_ROW || !adopt(infer, variable, variable->level, type))
            return false;
        infer->is_cyclic = false;
    }
    remember(infer, variable);
    variable->link = type;
    /* That two unknowns are the same explains nothing yet. */
    variable->origin = type->tag != TYPE_VAR || type->overload ? origin : NULL;
    return !variable->overload || admits(infer, variable, type_expand(infer, type), origin);
}

/* Of two variables, the one that says more stays: an overload, the narrower if both have one, or else a name. */
static bool outlasts(const Type *a, const Type *b) {
    if (a->overload != b->overload)
        return a->overload && (!b->overload || a->overload < b->overload);
    if (a->overload)
        return a->is_declared;
    return a->is_permanent != b->is_permanent ? a->is_permanent : a->name && !b->name;
}

static bool contains(Infer *infer, Type *type, const Type *part) {
    type = type_resolve(type);
    bool is_found = type == part || !type_step(infer);
    if (type->tag == TYPE_ROW && type->row.walk == infer->checker->walk)
        return is_found;
    if (type->tag == TYPE_ROW)
        type->row.walk = infer->checker->walk;
    for (size_t i = 0; !is_found && i < type->args.count; i++)
        is_found = contains(infer, type->args.items[i], part);
    return is_found;
}

/* As in OCaml, a type that has met its abbreviation goes by that name from then on. */
static void abbreviate(Infer *infer, Type *type, Type *abbreviation) {
    infer->checker->walk++;
    if (type->is_permanent || type->link || contains(infer, abbreviation, type))
        return;
    remember(infer, type);
    type->link = abbreviation;
}

/* Two abbreviations of rows that are being unified, and are taken to be equal where they recur inside themselves. */
typedef struct Assumption {
    const TypeDecl *a, *b;
    const struct Assumption *outer;
} Assumption;

static bool is_assumed(const Infer *infer, const TypeDecl *a, const TypeDecl *b) {
    for (const Assumption *known = infer->assumptions; known; known = known->outer)
        if ((known->a == a && known->b == b) || (known->a == b && known->b == a))
            return true;
    return false;
}

static void link_row(Infer *infer, Type *row, Type *merged, const Span *origin) {
    remember(infer, row);
    row->link = merged;
    row->origin = origin;
}

/* The rows are linked before their arguments are unified, which is what ends the walk where they contain themselves.
 * If only one is written as an abbreviation, it is `a`. */
static bool unify_rows(Infer *infer, Type *a, Type *row_a, Type *b, Type *row_b, const Span *origin) {
    if (a->decl && a->decl == b->decl)
        return unify_args(infer, a, b, origin);
    if (row_a == row_b || (b->decl && is_assumed(infer, a->decl, b->decl)))
        return true;
    Type *merged = row_merge(infer, row_a, row_b);
    if (!merged)
        return false;
    link_row(infer, row_a, merged, origin);
    link_row(infer, row_b, merged, origin);
    bool ok = true;
    for (size_t i = 0; ok && i < merged->args.count; i++)
        ok = adopt(infer, NULL, merged->level, merged->args.items[i]);
    if (a->decl && adopt(infer, NULL, merged->level, a))
        abbreviate(infer, merged, a);

    Assumption assumption = {a->decl, b->decl, infer->assumptions};
    infer->assumptions = &assumption;
    for (size_t i = 0; ok && i < row_a->args.count; i++) {
        int place = row_find(row_b, row_a->row.tags[i].constructor->name);
        ok = place < 0 || unify(infer, row_a->args.items[i], row_b->args.items[place], origin);
    }
    infer->assumptions = assumption.outer;
    return ok;
}

static bool unify(Infer *infer, Type *a, Type *b, const Span *origin) {
    a = type_resolve(a);
    b = type_resolve(b);
    if (a == b || !type_step(infer))
        return a == b;
    if (a->tag == TYPE_VAR && !(b->tag == TYPE_VAR && outlasts(a, b)))
        return bind(infer, a, b, origin);
    if (b->tag == TYPE_VAR)
        return bind(infer, b, a, origin);
    Type *full_a = type_expand(infer, a), *full_b = type_expand(infer, b);
    if (full_a->tag == TYPE_ROW && full_b->tag == TYPE_ROW)
        return a->decl ? unify_rows(infer, a, full_a, b, full_b, origin)
                       : unify_rows(infer, b, full_b, a, full_a, origin);
    if (full_a->tag == TYPE_TUPLE && sarek_as_pair(infer, full_b) != full_b)
        return unify(infer, full_a, sarek_as_pair(infer, full_b), origin);
    if (full_b->tag == TYPE_TUPLE && sarek_as_pair(infer, full_a) != full_a)
        return unify(infer, sarek_as_pair(infer, full_a), full_b, origin);
    if (full_a == a && full_b == b)
        return a->tag == b->tag && a->decl == b->decl && a->args.count == b->args.count &&
               labels_equal(a->label, b->label) && unify_args(infer, a, b, origin);
    if (!unify(infer, full_a, full_b, origin))
        return false;
    if (full_a == a || full_b == b)
        abbreviate(infer, full_a == a ? a : b, full_a == a ? b : a);
    return true;
}

bool type_unify(Infer *infer, Type *found, Type *expected, const Span *origin) {
    size_t mark = infer->trail.count;
    infer->steps = 0;
    infer->is_cyclic = false;
    if (unify(infer, found, expected, origin))
        return true;
    type_undo(infer, mark);
    return false;
}

bool type_fits(Infer *infer, Type *found, Type *expected) {
    size_t mark = infer->trail.count;
    bool fits = type_unify(infer, found, expected, NULL);
    type_undo(infer, mark);
    return fits;
}

/* Whether a variable or a row has come out of a unification knowing nothing new, and belonging to nothing older. */
static bool is_unchanged(Infer *infer, const Type *before, const Type *after) {
    return after->tag == before->tag && after->overload == before->overload && after->level > infer->level &&
           (after->tag != TYPE_ROW || row_has_same_bounds(before, after));
}

static bool are_still_distinct(Infer *infer, const TypeList *variables) {
    unsigned walk = ++infer->checker->walk;
    for (size_t i = 0; i < variables->count; i++) {
        Type *before = variables->items[i];
        if (before->tag == TYPE_ROW && row_is_exact(before))
            continue;
        Type *after = type_expand(infer, before);
        if (!is_unchanged(infer, before, after) || after->row.walk == walk)
            return false;
        after->row.walk = walk;
    }
    return true;
}

bool type_subsumes(Infer *infer, Type *general, Type *specific, const Span *span) {
    size_t mark = infer->trail.count;
    TypeList variables = {0};
    infer->level++;
    Type *wanted = type_instantiate_listing(infer, specific, span, &variables);
    bool fits = type_unify(infer, type_instantiate(infer, general, span), wanted, NULL);
    infer->level--;
    if (fits && are_still_distinct(infer, &variables))
        return true;
    type_undo(infer, mark);
    return false;
}

Type *overload_new(Infer *infer, Overload overload, const Span *span) {
    size_t arg_count = overload == OVERLOAD_EXTENT ? 2 : overload == OVERLOAD_CONTAINER;
    Type *variable = type_new(infer->arena, TYPE_VAR, arg_count);
    variable->level = infer->level;
    variable->overload = overload;
    for (size_t i = 0; i < arg_count; i++)
        variable->args.items[i] = type_variable(infer);
    LIST_PUSH(NULL, &infer->overloads, (Pending){.type = variable, .span = span});
    return variable;
}

static Type *default_of(Infer *infer, const Type *variable) {
    if (variable->overload == OVERLOAD_CONTAINER)
        return type_applied(infer, PRIMITIVE_ARRAY, variable->args.items[0]);
    if (variable->overload == OVERLOAD_EXTENT && type_is(infer, variable->args.items[1], PRIMITIVE_UNIT))
        return type_applied(infer, PRIMITIVE_VECTOR, variable->args.items[0]);
    if (variable->overload != OVERLOAD_CODE)
        return type_primitive(infer, PRIMITIVE_INT);
    Type *from = type_variable(infer), *to = type_variable(infer);
    from->level = to->level = variable->level;
    return type_arrow(infer, (Label){0}, from, to);
}

/* An extent that is not known to be a vector is a size, of whatever rank. */
static void narrow_to_size(Infer *infer, Type *extent, const Span *span) {
    if (type_is(infer, extent->args.items[1], PRIMITIVE_UNIT))
        return;
    Type *size = overload_new(infer, OVERLOAD_SIZE, span);
    size->level = extent->level;
    type_unify(infer, extent, size, NULL);
}

void overload_keep_generic(Infer *infer, size_t mark, size_t first_literal) {
    for (size_t i = first_literal; i < infer->literals.count; i++) {
        Type *variable = type_resolve(infer->literals.items[i].type);
        if (variable->overload && !variable->is_declared && variable->level > infer->level)
            type_unify(infer, variable, default_of(infer, variable), NULL);
    }
    for (size_t i = mark; i < infer->overloads.count; i++) {
        Type *variable = type_resolve(infer->overloads.items[i].type);
        Overload overload = variable->overload;
        if (!overload || variable->level <= infer->level)
            continue;
        if (overload == OVERLOAD_EXTENT)
            narrow_to_size(infer, variable, infer->overloads.items[i].span);
        else
            variable->is_declared |= overload != OVERLOAD_CODE;
    }
}

bool overload_settle(Infer *infer, size_t mark) {
    size_t kept = mark;
    for (size_t i = mark; i < infer->overloads.count; i++) {
        Pending pending = infer->overloads.items[i];
        Type *variable = type_resolve(pending.type);
        if (!variable->overload || variable->is_declared)
            continue;
        if (variable->level <= infer->level)
            infer->overloads.items[kept++] = pending;
        else if (!type_unify(infer, variable, default_of(infer, variable), NULL))
            return explain_unsettled(infer, *pending.span, variable);
    }
    infer->overloads.count = kept;
    return true;
}
