/* Polymorphic variants in expressions and patterns.
 *
 * A pattern first says only that its tag may occur. Once all the cases have been seen, a row is closed if the match
 * would miss a value otherwise; if it stays open, the tags that were tested become required. */
#include "core/types/infer.h"

bool check_tag(Infer *infer, Expr *expr, Type *expected) {
    Expr *argument = expr->construct.argument;
    const Constructor *tag = expr->construct.constructor = row_tag(infer->checker, expr->construct.path.name, argument);
    Type *held = argument ? type_variable(infer) : NULL, *row = row_of_tag(infer, tag, held, true);
    bool fits = type_unify(infer, row, expected, &expr->span);
    return (!argument || check_argument(infer, argument, held)) && (fits || expect(infer, expr, row, expected));
}

/* A tag that an exact type lacks would just drop out of the merged row, but it is surely a mistake. */
static bool match_row(Infer *infer, const Pattern *pattern, Type *row, Type *expected) {
    const Type *known = type_expand(infer, expected);
    bool is_allowed = known->tag != TYPE_ROW || !row_is_exact(known) || pattern->kind == PATTERN_TAGS ||
                      row_find(known, pattern->path.name) >= 0;
    if (is_allowed && type_unify(infer, row, expected, &pattern->span))
        return true;
    RowFieldList fields = row_fields(infer, row);
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i].tag.is_required = true;
    return explain_pattern(infer, pattern, row_make(infer, fields, false), expected);
}

static void note_tag_pattern(Infer *infer, Pattern *pattern, const Constructor *tag, Type *row) {
    pattern->constructor = tag;
    pattern->row = row;
    LIST_PUSH(infer->arena, &infer->tag_patterns, pattern);
}

bool check_tag_pattern(Infer *infer, Pattern *pattern, Type *expected) {
    Pattern *argument = pattern->parts.count > 0 ? pattern->parts.items[0] : NULL;
    const Constructor *tag = row_tag(infer->checker, pattern->path.name, argument);
    Type *held = argument ? type_variable(infer) : NULL, *row = row_of_tag(infer, tag, held, false);
    note_tag_pattern(infer, pattern, tag, row);
    return match_row(infer, pattern, row, expected) && (!argument || check_pattern(infer, argument, held));
}

static Pattern *new_pattern(Infer *infer, PatternKind kind, Span span, Pattern *parent) {
    Pattern *pattern = ARENA_NEW(infer->arena, Pattern);
    *pattern = (Pattern){.kind = kind, .span = span};
    LIST_PUSH(infer->arena, &parent->parts, pattern);
    return pattern;
}

/* Adds to the parent's parts a balanced or-pattern of the row's tags from `first` up to `end`. */
static void add_alternatives(Infer *infer, Pattern *parent, Type *row, size_t first, size_t end) {
    if (end - first > 1) {
        Pattern *choice = new_pattern(infer, PATTERN_OR, parent->span, parent);
        add_alternatives(infer, choice, row, first, (first + end) / 2);
        add_alternatives(infer, choice, row, (first + end) / 2, end);
        return;
    }
    const Constructor *tag = row->row.tags[first].constructor;
    Pattern *pattern = new_pattern(infer, PATTERN_CONSTRUCT, parent->span, parent);
    pattern->path = (Path){.name = tag->name, .span = parent->span};
    if (tag->args.count > 0)
        new_pattern(infer, PATTERN_ANY, parent->span, pattern);
    note_tag_pattern(infer, pattern, tag, row);
}

bool check_tags_pattern(Infer *infer, Pattern *pattern, Type *expected) {
    Type *named = annotation_head(infer, pattern->type), *exact = named ? type_expand(infer, named) : NULL;
    if (!named)
        return false;
    if (exact->tag != TYPE_ROW)
        return diag_error(infer->diag, pattern->span, "%s is not a polymorphic variant type", type_text(infer, named));
    RowFieldList fields = row_fields(infer, exact);
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i].tag.is_required = false;
    Type *row = pattern->row = row_make(infer, fields, false);
    row->row.name = named->args.count == 0 ? named->decl : NULL;
    pattern->parts = (PatternList){0};
    add_alternatives(infer, pattern, row, 0, fields.count);
    return match_row(infer, pattern, row, expected);
}

Type *tag_pattern_argument(const Pattern *pattern) {
    return pattern->row->args.items[row_find(pattern->row, pattern->constructor->name)];
}

static bool is_tested(Infer *infer, const Type *row, const Constructor *tag) {
    for (size_t i = 0; i < infer->tag_patterns.count; i++) {
        const Pattern *pattern = infer->tag_patterns.items[i];
        if (pattern->constructor == tag && type_resolve(pattern->row) == row)
            return true;
    }
    return false;
}

static void close_row(Infer *infer, Type *row) {
    row = type_resolve(row);
    if (row->tag != TYPE_ROW || row_is_exact(row))
        return;
    RowFieldList fields = row_fields(infer, row);
    size_t kept = 0;
    for (size_t i = 0; i < fields.count; i++)
        if (fields.items[i].tag.is_required || is_tested(infer, row, fields.items[i].tag.constructor))
            fields.items[kept++] = fields.items[i];
    fields.count = kept;
    type_unify(infer, row, row_make(infer, fields, true), NULL);
}

static void require_tags(Infer *infer, Type *row) {
    row = type_resolve(row);
    if (row->tag != TYPE_ROW || row->row.is_closed)
        return;
    RowFieldList fields = row_fields(infer, row);
    bool is_changed = false;
    for (size_t i = 0; i < fields.count; i++) {
        is_changed |= !fields.items[i].tag.is_required;
        fields.items[i].tag.is_required = true;
    }
    if (is_changed)
        type_unify(infer, row, row_make(infer, fields, false), NULL);
}

void settle_tag_patterns(Infer *infer, const Case *cases, size_t count) {
    if (infer->tag_patterns.count == 0)
        return;
    coverage_each_closed_row(infer, cases, count, close_row);
    for (size_t i = 0; i < infer->tag_patterns.count; i++)
        require_tags(infer, infer->tag_patterns.items[i]->row);
    infer->tag_patterns.count = 0;
}
