/* Exhaustiveness and unused cases, after Maranget, "Warnings for pattern matching" (2007).
 *
 * The problem is NP-hard, so past a budget a match simply gets no warning. */
#include "core/types/coverage.h"

#include "core/types/infer.h"

#include <ctype.h>
#include <string.h>

enum { MAX_STEPS = 20000000, MAX_BYTES = 32 << 20, MAX_DEPTH = 2000, MAX_EXAMPLES = 6 };

typedef enum FormKind { FORM_ANY, FORM_OR, FORM_TUPLE, FORM_ARRAY, FORM_DATA, FORM_LITERAL } FormKind;

/* A pattern without its names. Two that are not ANY or OR test for the same thing if their keys and texts agree. */
typedef struct Form {
    FormKind kind;
    int64_t key;
    const Constructor *constructor; /* FORM_DATA, records too */
    const Literal *literal;
    size_t count;
    const struct Form **parts;
    Type *variant; /* for a tag, the type that it is matched against */
} Form;

/* A row of the matrix, which shares its tail with others. */
typedef struct Line {
    const Form *form;
    const struct Line *rest;
} Line;
typedef LIST(const Line *) Matrix;

typedef struct Coverage {
    Arena arena;
    size_t steps, depth;
    bool has_given_up;
    Infer *infer;         /* NULL where there are no tags */
    bool closes_variants; /* a polymorphic variant is taken to have only the tags that are tested */
} Coverage;

static const Form any = {.kind = FORM_ANY};

static Form *new_form(Coverage *coverage, Form model) {
    Form *form = arena_copy(&coverage->arena, &model, sizeof model);
    form->parts = ARENA_ARRAY(&coverage->arena, const Form *, form->count);
    for (size_t i = 0; i < form->count; i++)
        form->parts[i] = &any;
    return form;
}

static Form *data_form(Coverage *coverage, const Constructor *constructor) {
    return new_form(coverage, (Form){FORM_DATA, constructor->index, constructor, .count = constructor->args.count});
}

static Form *literal_form(Coverage *coverage, const Literal *literal, int64_t key) {
    return new_form(coverage, (Form){FORM_LITERAL, key, .literal = literal});
}

static const Form *form_of(Coverage *coverage, const Pattern *pattern);

static Form *with_parts(Coverage *coverage, Form *form, const PatternList *parts) {
    for (size_t i = 0; i < parts->count; i++)
        form->parts[i] = form_of(coverage, parts->items[i]);
    return form;
}

static const Form *form_of(Coverage *coverage, const Pattern *pattern) {
    const PatternList *parts = &pattern->parts;
    const Literal *literal = &pattern->literal;
    Form *form = NULL;
    switch (pattern->kind) {
    case PATTERN_ALIAS:
    case PATTERN_TAGS:
    case PATTERN_TYPED: return form_of(coverage, parts->items[0]);
    case PATTERN_LITERAL: return literal_form(coverage, literal, literal->integer);
    case PATTERN_RANGE:
        form = new_form(coverage, (Form){FORM_OR, .count = pattern->range_end - literal->integer + 1});
        for (size_t i = 0; i < form->count; i++)
            form->parts[i] = literal_form(coverage, literal, literal->integer + i);
        return form;
    case PATTERN_OR:
    case PATTERN_TUPLE:
    case PATTERN_ARRAY: {
        FormKind kind = pattern->kind == PATTERN_OR      ? FORM_OR
                        : pattern->kind == PATTERN_TUPLE ? FORM_TUPLE
                                                         : FORM_ARRAY;
        return with_parts(coverage, new_form(coverage, (Form){kind, parts->count, .count = parts->count}), parts);
    }
    case PATTERN_CONSTRUCT:
        form = data_form(coverage, pattern->constructor);
        form->variant = pattern->row;
        return form->count == 0 ? form : with_parts(coverage, form, form->count == 1 ? parts : &parts->items[0]->parts);
    case PATTERN_RECORD:
        form = data_form(coverage, pattern->fields.items[0].field->owner->constructors.items[0]);
        for (size_t i = 0; i < parts->count; i++)
            form->parts[pattern->fields.items[i].field->index] = form_of(coverage, parts->items[i]);
        return form;
    /* It matches no value, like a choice among nothing. */
    case PATTERN_EXCEPTION: return new_form(coverage, (Form){.kind = FORM_OR});
    default: return &any;
    }
}

static bool same_test(const Form *a, const Form *b) {
    if (a->key != b->key || !a->literal || !b->literal)
        return a->key == b->key;
    const Literal *x = a->literal, *y = b->literal;
    return x->real == y->real && x->length == y->length && (!x->length || memcmp(x->text, y->text, x->length) == 0);
}

static bool spend(Coverage *coverage) {
    coverage->has_given_up |=
        ++coverage->steps > MAX_STEPS || coverage->arena.size > MAX_BYTES || coverage->depth > MAX_DEPTH;
    return !coverage->has_given_up;
}

static const Line *prepend(Coverage *coverage, const Form *form, const Line *rest) {
    return arena_copy(&coverage->arena, &(Line){form, rest}, sizeof(Line));
}

/* The parts of a form that passes `test`, before the rest of its row. */
static const Line *open_up(Coverage *coverage, const Form *form, const Form *test, const Line *rest) {
    for (size_t i = test->count; i-- > 0;)
        rest = prepend(coverage, form->kind == FORM_ANY ? &any : form->parts[i], rest);
    return rest;
}

/* Adds what is left of a row for values that pass `test`; given `any`, for values that pass no test. */
static void specialise(Coverage *coverage, const Form *form, const Line *rest, const Form *test, Matrix *out) {
    if (!spend(coverage))
        return;
    for (size_t i = 0; form->kind == FORM_OR && i < form->count; i++)
        specialise(coverage, form->parts[i], rest, test, out);
    if (form->kind == FORM_ANY || (form->kind != FORM_OR && test != &any && same_test(form, test)))
        LIST_PUSH(&coverage->arena, out, open_up(coverage, form, test, rest));
}

static Matrix specialise_all(Coverage *coverage, const Matrix *rows, const Form *test) {
    Matrix rest = {0};
    for (size_t i = 0; i < rows->count; i++)
        specialise(coverage, rows->items[i]->form, rows->items[i]->rest, test, &rest);
    return rest;
}

/* Which of a column's possible tests its rows make. Where there is no end to them, the first 256 stand for all. */
typedef struct Column {
    const Form *sample;
    size_t count;
    bool is_finite;
    bool *is_tested;
    const Type *tags; /* the row of a polymorphic variant, or NULL */
} Column;

static void begin_column(Coverage *coverage, Column *column, const Form *sample) {
    size_t count = sample->kind == FORM_TUPLE;
    if (sample->kind == FORM_DATA)
        count = sample->constructor->owner->constructors.count;
    LiteralKind kind = sample->literal ? sample->literal->kind : LITERAL_INT;
    if (sample->literal)
        count = kind == LITERAL_UNIT ? 1 : kind == LITERAL_BOOL ? 2 : kind == LITERAL_CHAR ? 256 : 0;
    *column = (Column){sample, count ? count : 256, .is_finite = count > 0};
    const Type *tags = sample->variant ? type_expand(coverage->infer, sample->variant) : NULL;
    if (tags)
        *column = (Column){sample, tags->args.count, tags->row.is_closed, .tags = tags};
    column->is_tested = ARENA_ARRAY(&coverage->arena, bool, column->count);
}

static void survey(Coverage *coverage, Column *column, const Form *form) {
    for (size_t i = 0; form->kind == FORM_OR && spend(coverage) && i < form->count; i++)
        survey(coverage, column, form->parts[i]);
    if (form->kind == FORM_OR || form->kind == FORM_ANY)
        return;
    if (!column->sample)
        begin_column(coverage, column, form);
    uint64_t index = form->kind == FORM_TUPLE ? 0 : form->key;
    if (column->tags)
        index = (uint64_t)row_find(column->tags, form->constructor->name);
    if (index < column->count)
        column->is_tested[index] = true;
}

static const Form *test_at(Coverage *coverage, const Column *column, size_t index) {
    const Form *sample = column->sample;
    if (column->tags)
        return data_form(coverage, column->tags->row.tags[index].constructor);
    if (sample->kind == FORM_DATA)
        return data_form(coverage, sample->constructor->owner->constructors.items[index]);
    if (sample->kind == FORM_LITERAL)
        return literal_form(coverage, sample->literal, index);
    return new_form(coverage, sample->kind == FORM_TUPLE ? *sample : (Form){FORM_ARRAY, index, .count = index});
}

/* Some values that pass none of the column's tests, or NULL if every value passes one. */
static const Form *untested(Coverage *coverage, const Column *column) {
    const Form *sample = column->sample;
    LiteralKind kind = sample && sample->literal ? sample->literal->kind : LITERAL_INT;
    if (column->tags && coverage->closes_variants)
        return NULL;
    if (!sample || kind == LITERAL_STRING || kind == LITERAL_FLOAT || kind == LITERAL_FLOAT64 ||
        (sample->kind == FORM_DATA && !column->is_finite))
        return &any;
    Form *missing = new_form(coverage, (Form){FORM_OR, .count = sample->kind == FORM_DATA ? MAX_EXAMPLES : 1});
    size_t count = 0;
    for (size_t i = 0; i < column->count && count < missing->count; i++) {
        size_t index = (i + (kind == LITERAL_CHAR ? 'a' : 0)) % column->count;
        if (!column->is_tested[index])
            missing->parts[count++] = test_at(coverage, column, index);
    }
    missing->count = count;
    return count == 1 ? missing->parts[0] : count > 1 ? missing : column->is_finite ? NULL : &any;
}

static bool is_useful(Coverage *coverage, const Matrix *rows, const Line *row, const Line **example);

static bool is_useful_under(Coverage *coverage, const Matrix *rows, const Line *row, const Form *test,
                            const Line **example) {
    Matrix rest = specialise_all(coverage, rows, test);
    coverage->depth++;
    bool found = is_useful(coverage, &rest, open_up(coverage, row->form, test, row->rest), example);
    coverage->depth--;
    if (!found || test == &any)
        return found;
    Form *form = new_form(coverage, *test);
    for (size_t i = 0; i < form->count && *example; i++, *example = (*example)->rest)
        form->parts[i] = (*example)->form;
    *example = prepend(coverage, form, *example);
    return true;
}

/* Whether some value matches the row and none of the rows. If so, `example` is one. */
static bool is_useful(Coverage *coverage, const Matrix *rows, const Line *row, const Line **example) {
    *example = row;
    if (!spend(coverage) || !row || rows->count == 0)
        return rows->count == 0 && !coverage->has_given_up;
    if (row->form->kind == FORM_OR) {
        for (size_t i = 0; i < row->form->count; i++)
            if (is_useful(coverage, rows, prepend(coverage, row->form->parts[i], row->rest), example))
                return true;
        return false;
    }
    if (row->form->kind != FORM_ANY)
        return is_useful_under(coverage, rows, row, row->form, example);
    Column column = {0};
    for (size_t i = 0; i < rows->count; i++)
        survey(coverage, &column, rows->items[i]->form);
    const Form *missing = untested(coverage, &column);
    if (missing && is_useful_under(coverage, rows, row, &any, example)) {
        *example = prepend(coverage, missing, *example);
        return true;
    }
    for (size_t i = 0; !missing && i < column.count && spend(coverage); i++)
        if (column.is_tested[i] && is_useful_under(coverage, rows, row, test_at(coverage, &column, i), example))
            return true;
    return false;
}

typedef LIST(const Form *) FormList;

static void gather_tests(Coverage *coverage, const Form *form, FormList *tests) {
    for (size_t i = 0; form->kind == FORM_OR && i < form->count; i++)
        gather_tests(coverage, form->parts[i], tests);
    if (form->kind == FORM_OR || form->kind == FORM_ANY)
        return;
    for (size_t i = 0; i < tests->count; i++)
        if (!spend(coverage) || same_test(tests->items[i], form))
            return;
    LIST_PUSH(&coverage->arena, tests, form);
}

/* Whether every value matches one of the rows, which are as wide as `model`. */
static bool is_exhaustive(Coverage *coverage, const Matrix *rows, const Line *model) {
    const Line *wildcards = NULL, *example = NULL;
    for (; model; model = model->rest)
        wildcards = prepend(coverage, &any, wildcards);
    return !is_useful(coverage, rows, wildcards, &example);
}

/* A column of tags must be closed unless the rows that have a wildcard there are exhaustive by themselves. */
static void find_closed_rows(Coverage *coverage, const Matrix *rows, void (*visit)(Infer *infer, Type *row)) {
    if (rows->count == 0 || !rows->items[0] || !spend(coverage))
        return;
    FormList tests = {0};
    Column column = {0};
    for (size_t i = 0; i < rows->count; i++) {
        gather_tests(coverage, rows->items[i]->form, &tests);
        survey(coverage, &column, rows->items[i]->form);
    }
    if (untested(coverage, &column))
        LIST_PUSH(&coverage->arena, &tests, &any);
    coverage->depth++;
    for (size_t i = 0; i < tests.count; i++) {
        Matrix rest = specialise_all(coverage, rows, tests.items[i]);
        find_closed_rows(coverage, &rest, visit);
    }
    coverage->depth--;
    Matrix others = column.tags ? specialise_all(coverage, rows, &any) : (Matrix){0};
    if (column.tags && !is_exhaustive(coverage, &others, rows->items[0]->rest))
        visit(coverage->infer, column.sample->variant);
}

void coverage_each_closed_row(Infer *infer, const Case *cases, size_t count, void (*visit)(Infer *infer, Type *row)) {
    Coverage coverage = {.infer = infer, .closes_variants = true};
    Matrix rows = {0};
    for (size_t i = 0; i < count; i++) {
        const Pattern *pattern = cases[i].pattern;
        LIST_PUSH(&coverage.arena, &rows, prepend(&coverage, form_of(&coverage, pattern), NULL));
    }
    find_closed_rows(&coverage, &rows, visit);
    arena_release(&coverage.arena);
}

static void show_form(const Form *form, bool is_argument, Buffer *out);

static void show_parts(const Form *form, const char *open, const char *separator, const char *close, Buffer *out) {
    const TypeDecl *owner = form->constructor ? form->constructor->owner : NULL;
    buffer_puts(out, open);
    for (size_t i = 0; i < form->count; i++) {
        buffer_puts(out, i > 0 ? separator : "");
        if (owner && owner->form == DECL_RECORD)
            buffer_printf(out, "%s = ", owner->fields.items[i]->name);
        show_form(form->parts[i], owner && owner->primitive == PRIMITIVE_LIST && i == 0, out);
    }
    buffer_puts(out, close);
}

static void show_data(const Form *form, bool is_argument, Buffer *out) {
    const Constructor *constructor = form->constructor;
    bool is_record = constructor->owner->form == DECL_RECORD, is_bracketed = is_argument && form->count && !is_record;
    buffer_puts(out, is_bracketed ? "(" : "");
    if (is_record) {
        show_parts(form, "{", "; ", "}", out);
    } else if (form->count == 2 && constructor->owner->primitive == PRIMITIVE_LIST) {
        show_parts(form, "", " :: ", "", out);
    } else {
        buffer_printf(out, "%s%s", constructor->name, form->count == 1 ? " " : "");
        if (form->count == 1)
            show_form(form->parts[0], true, out);
        else if (form->count > 1)
            show_parts(form, " (", ", ", ")", out);
    }
    buffer_puts(out, is_bracketed ? ")" : "");
}

static void show_literal(LiteralKind kind, long long key, Buffer *out) {
    if (kind == LITERAL_BOOL || kind == LITERAL_UNIT)
        buffer_puts(out, kind == LITERAL_UNIT ? "()" : key ? "true" : "false");
    else if (kind == LITERAL_CHAR)
        buffer_printf(out, isalnum((int)key) ? "'%c'" : "'\\%03d'", (int)key);
    else
        buffer_printf(out, "%lld%s", key, kind == LITERAL_INT32 ? "l" : kind == LITERAL_INT64 ? "L" : "");
}

static void show_form(const Form *form, bool is_argument, Buffer *out) {
    switch (form->kind) {
    case FORM_ANY: buffer_putc(out, '_'); break;
    case FORM_OR: show_parts(form, "(", " | ", ")", out); break;
    case FORM_TUPLE: show_parts(form, "(", ", ", ")", out); break;
    case FORM_ARRAY: show_parts(form, "[|", "; ", "|]", out); break;
    case FORM_DATA: show_data(form, is_argument, out); break;
    case FORM_LITERAL: show_literal(form->literal->kind, form->key, out); break;
    }
}

bool coverage_find_gap(Arena *arena, const Case *cases, size_t count, const char **gap) {
    Coverage coverage = {0};
    Matrix rows = {0};
    const Line *example = NULL;
    for (size_t i = 0; i < count; i++)
        if (!cases[i].guard)
            LIST_PUSH(&coverage.arena, &rows, prepend(&coverage, form_of(&coverage, cases[i].pattern), NULL));
    Buffer text = {0};
    if (is_useful(&coverage, &rows, prepend(&coverage, &any, NULL), &example))
        show_form(example->form, false, &text);
    *gap = text.length ? arena_strdup(arena, buffer_text(&text)) : NULL;
    buffer_release(&text);
    arena_release(&coverage.arena);
    return !coverage.has_given_up;
}

/* The first line alone is marked, since the cases themselves are not at fault. */
static Span first_line(Span span) {
    const char *end = memchr(span.source->text + span.start, '\n', span.end - span.start);
    return (Span){span.source, span.start, end ? end - span.source->text : span.end};
}

static void warn_of_gap(Infer *infer, Span span, const Form *example, bool has_guards) {
    Buffer text = {0};
    show_form(example, false, &text);
    Diag *warning = infer_warning(infer);
    diag_warning(warning, first_line(span), "this pattern-matching is not exhaustive");
    if (example->kind == FORM_ANY)
        diag_hint(warning, "add a last case for all other values: | _ -> …");
    else
        diag_note(warning, "here is a case that is not matched: %.200s", buffer_text(&text));
    if (has_guards)
        diag_note(warning, "a case with `when` does not count, since its guard may be false");
    buffer_release(&text);
}

static bool handles_exception(const Pattern *pattern) {
    return pattern->kind == PATTERN_EXCEPTION ||
           (pattern->kind == PATTERN_OR &&
            (handles_exception(pattern->parts.items[0]) || handles_exception(pattern->parts.items[1])));
}

static void warn_of_unused(Infer *infer, const Case *cases, size_t index) {
    Diag *warning = infer_warning(infer);
    diag_warning(warning, cases[index].pattern->span, "this match case is unused");
    const Pattern *earlier = index > 0 ? cases[index - 1].pattern : NULL;
    if (earlier && earlier->kind == PATTERN_VAR && !cases[index - 1].guard)
        diag_label(warning, earlier->span, "a name matches every value; it does not compare with an earlier %s",
                   earlier->name);
}

void check_coverage(Infer *infer, const Case *cases, size_t count, Span span, bool are_handlers) {
    if (in_library(infer) || infer->is_instance ||
        (count == 1 && cases[0].pattern->kind == PATTERN_VAR && !cases[0].guard))
        return;
    Coverage coverage = {.infer = infer};
    Matrix rows = {0};
    const Line *example = NULL;
    bool has_guards = false;
    for (size_t i = 0; i < count && spend(&coverage) && arena_step(infer->arena); i++) {
        const Line *row = prepend(&coverage, form_of(&coverage, cases[i].pattern), NULL);
        if (!handles_exception(cases[i].pattern) && !cases[i].is_refutation &&
            !is_useful(&coverage, &rows, row, &example) && !coverage.has_given_up)
            warn_of_unused(infer, cases, i);
        has_guards |= cases[i].guard != NULL;
        if (!cases[i].guard)
            LIST_PUSH(&coverage.arena, &rows, row);
    }
    if (!are_handlers && is_useful(&coverage, &rows, prepend(&coverage, &any, NULL), &example))
        warn_of_gap(infer, span, example->form, has_guards);
    arena_release(&coverage.arena);
}
