/* Whether a match is exhaustive, and a value that it misses (Maranget, "Warnings for pattern matching", 2007).
 *
 * The cases are the rows of a matrix of patterns. Each step splits it by the constructors in its first column. */
#include "core/kernel/check/state.h"

enum { MAX_STEPS = 1000000 };

/* A row shares its tail with the one that it was made from. A NULL pattern matches anything. */
typedef struct Cell {
    const KPattern *pattern;
    const struct Cell *rest;
} Cell;
typedef LIST(const Cell *) Matrix;

/* A missed value for each column. */
typedef struct Witness {
    const char *text;
    bool needs_brackets;
    const struct Witness *rest;
} Witness;

typedef struct Cover {
    Arena arena;
    int steps;
} Cover;

static const Witness NO_COLUMNS = {.text = ""};

static const Cell *cell(Cover *cover, const KPattern *pattern, const Cell *rest) {
    cover->steps++;
    return arena_copy(&cover->arena, &(Cell){pattern, rest}, sizeof(Cell));
}

static const Witness *witness(Cover *cover, const char *text, bool needs_brackets, const Witness *rest) {
    return arena_copy(&cover->arena, &(Witness){text, needs_brackets, rest}, sizeof(Witness));
}

/* Adds the row with no variable or alternative at its head. */
static void add_plain(Cover *cover, Matrix *matrix, const KPattern *head, const Cell *rest) {
    if (head && (head->kind == KPATTERN_BIND || head->kind == KPATTERN_OR)) {
        for (size_t i = 0; i < head->parts.count; i++)
            add_plain(cover, matrix, head->parts.items[i], rest);
        return;
    }
    LIST_PUSH(&cover->arena, matrix, cell(cover, head && head->kind != KPATTERN_ANY ? head : NULL, rest));
}

static int64_t case_of(const KPattern *pattern) {
    return pattern->kind == KPATTERN_CONSTANT ? pattern->literal.integer : (int64_t)pattern->index;
}

static bool has_case(const Matrix *matrix, int64_t which) {
    for (size_t i = 0; i < matrix->count; i++)
        if (matrix->items[i]->pattern && case_of(matrix->items[i]->pattern) == which)
            return true;
    return false;
}

/* The rows that match that case, with its `arity` parts in place of the head; or, without a case, those that match any.
 */
static Matrix specialise(Cover *cover, const Matrix *matrix, const int64_t *which, size_t arity) {
    Matrix result = {0};
    for (size_t i = 0; i < matrix->count; i++) {
        const KPattern *head = matrix->items[i]->pattern;
        const Cell *row = matrix->items[i]->rest;
        if (head && (!which || case_of(head) != *which))
            continue;
        for (size_t part = arity; part-- > 0;)
            row = cell(cover, head ? head->parts.items[part] : NULL, row);
        LIST_PUSH(&cover->arena, &result, row);
    }
    return result;
}

/* Folds the first columns of `parts` into the value that they make up. */
static const Witness *assemble(Cover *cover, const KPattern *head, int64_t which, const Witness *parts) {
    const KType *type = ktype_resolve(head->type);
    if (head->kind == KPATTERN_CONSTANT)
        return witness(cover, which ? "true" : "false", false, parts);
    if (head->kind == KPATTERN_CONSTRUCT) {
        const Constructor *constructor = type->decl->constructors.items[which];
        if (constructor->args.count == 0)
            return witness(cover, constructor->name, false, parts->rest);
        const char *text =
            arena_printf(&cover->arena, parts->needs_brackets ? "%s (%s)" : "%s %s", constructor->name, parts->text);
        return witness(cover, text, true, parts->rest);
    }
    const char *text = "";
    for (size_t i = 0; i < head->parts.count; i++, parts = parts->rest)
        text = type->decl ? arena_printf(&cover->arena, "%s%s%s = %s", text, i ? "; " : "",
                                         type->decl->fields.items[i]->name, parts->text)
                          : arena_printf(&cover->arena, "%s%s%s", text, i ? ", " : "", parts->text);
    return witness(cover, arena_printf(&cover->arena, type->decl ? "{%s}" : "(%s)", text), false, parts);
}

/* How many cases the head's type has, or 0 for a number. */
static int64_t case_count(const KPattern *head) {
    if (head->kind == KPATTERN_CONSTANT)
        return head->literal.kind == LITERAL_BOOL ? 2 : 0;
    return head->kind == KPATTERN_TUPLE ? 1 : (int64_t)ktype_resolve(head->type)->parts.count;
}

static const Witness *find_missed(Cover *cover, Matrix rows, size_t columns) {
    if (columns == 0 || cover->steps > MAX_STEPS)
        return rows.count || columns ? NULL : &NO_COLUMNS;
    Matrix matrix = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_plain(cover, &matrix, rows.items[i]->pattern, rows.items[i]->rest);
    const KPattern *head = NULL;
    for (size_t i = 0; i < matrix.count && !head; i++)
        head = matrix.items[i]->pattern;
    int64_t cases = head ? case_count(head) : 0, absent = 0;
    while (has_case(&matrix, absent))
        absent++;
    for (int64_t which = 0; absent >= cases && which < cases; which++) {
        size_t arity = head->parts.count;
        const Witness *missed = find_missed(cover, specialise(cover, &matrix, &which, arity), columns - 1 + arity);
        if (missed)
            return assemble(cover, head, which, missed);
    }
    const Witness *rest =
        cases && absent >= cases ? NULL : find_missed(cover, specialise(cover, &matrix, NULL, 0), columns - 1);
    if (rest && cases)
        return assemble(cover, head, absent, head->parts.count ? witness(cover, "_", false, rest) : rest);
    bool is_integer = head && ktype_is(head->type, KSET_INTEGER);
    return rest ? witness(cover, is_integer ? arena_printf(&cover->arena, "%lld", (long long)absent) : "_", false, rest)
                : NULL;
}

const char *kcheck_missed_value(KCheck *check, const KCaseList *cases, Span span) {
    const KPattern *first = cases->items[0].pattern;
    bool is_name = first->kind == KPATTERN_BIND && first->parts.items[0]->kind == KPATTERN_ANY;
    if (check->has_failed || (is_name && !cases->items[0].guard))
        return NULL;
    Cover cover = {0};
    Matrix rows = {0};
    for (size_t i = 0; i < cases->count; i++)
        if (!cases->items[i].guard)
            LIST_PUSH(&cover.arena, &rows, cell(&cover, cases->items[i].pattern, NULL));
    const Witness *missed = find_missed(&cover, rows, 1);
    const char *text = missed ? arena_strdup(check->arena, missed->text) : NULL;
    check->size += cover.steps / 16;
    if (!missed && cover.steps > MAX_STEPS)
        kcheck_fail(check, span, "this match is too intricate to be shown exhaustive; split it into several");
    arena_release(&cover.arena);
    return text;
}
