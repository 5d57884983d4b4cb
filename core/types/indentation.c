/* Warns where the indentation says that an `if` ends in one place, and the grammar that it ends in another. */
#include "core/types/infer.h"

#include <string.h>

enum { TAB_WIDTH = 8, NOT_FIRST = -1 };

/* A group's span includes its brackets, so this is false for one in brackets. */
static bool starts_with(const Expr *expr, ExprKind kind, const char *keyword) {
    return expr->kind == kind && strncmp(expr->span.source->text + expr->span.start, keyword, strlen(keyword)) == 0;
}

static bool is_bare_if(const Expr *expr) {
    return starts_with(expr, EXPR_IF, "if");
}

static int column_of(Span span) {
    const char *text = span.source->text;
    int column = 0;
    for (uint32_t at = source_line_around(span.source, span.start).start; at < span.start; at++)
        column += text[at] == '\t' ? TAB_WIDTH - column % TAB_WIDTH : !is_continuation_byte(text[at]);
    return column;
}

/* The column of what starts its line, and otherwise NOT_FIRST. */
static int indent_of(Span span) {
    const char *text = span.source->text;
    uint32_t at = span.start;
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    return at == 0 || text[at - 1] == '\n' ? column_of(span) : NOT_FIRST;
}

static Span keyword_of(const Expr *branch) {
    return (Span){branch->span.source, branch->span.start, branch->span.start + (uint32_t)strlen("if")};
}

static Span first_line_of(const Expr *expr) {
    Span span = expr->span;
    span.end = MIN(span.end, source_line_around(span.source, span.start).end);
    return span;
}

/* Through any `else if`. */
static const Expr *last_arm(const Expr *branch) {
    while (branch->branch.otherwise && is_bare_if(branch->branch.otherwise))
        branch = branch->branch.otherwise;
    return branch->branch.otherwise ? branch->branch.otherwise : branch->branch.then;
}

/* if c then
 *   first;
 *   next      runs whatever c is */
static void check_statement_after(Infer *infer, const Expr *branch, const Expr *next) {
    const Expr *arm = last_arm(branch);
    int indent = indent_of(next->span);
    const char *between = arm->span.source->text + arm->span.start;
    if (indent == NOT_FIRST && !memchr(between, '\n', next->span.start - arm->span.start))
        indent = indent_of(arm->span);
    if (indent == NOT_FIRST || indent <= column_of(branch->span))
        return;
    Diag *warning = infer_warning(infer);
    diag_lint(warning, first_line_of(next), "this is indented as a part of the `if` above, but it always runs");
    diag_label(warning, keyword_of(branch), "this `if` ends at the next `;`");
    diag_hint(warning, "put the statements of the branch between `begin` and `end`, or else indent this one less");
}

/* if c then
 *   let x = 1 in
 *   first;
 * next        runs only if c, since a `let` goes on as far as it can */
static void check_statements_under_let(Infer *infer, const Expr *branch) {
    const Expr *body = last_arm(branch);
    while (starts_with(body, EXPR_LET, "let")) {
        body = body->let.body;
        if (body->kind != EXPR_SEQUENCE || body->span.start != body->parts.items[0]->span.start)
            continue;
        for (size_t i = 1; i < body->parts.count; i++) {
            const Expr *next = body->parts.items[i];
            int indent = indent_of(next->span);
            if (indent == NOT_FIRST || indent > column_of(branch->span))
                continue;
            if (column_of(body->span) <= column_of(branch->span))
                return; /* the whole body is indented so, as after a guard */
            Diag *warning = infer_warning(infer);
            diag_lint(warning, first_line_of(next),
                      "this is indented as if it followed the `if` above, but it is a part of its branch");
            diag_label(warning, keyword_of(branch), "a `let` in this `if` takes in all the statements after it");
            diag_hint(warning, "put the branch between `begin` and `end`, or else indent this further");
            return;
        }
        body = body->parts.items[body->parts.count - 1];
    }
}

/* if a then
 *   if b then x
 * else y      belongs to the inner one */
static void check_dangling_else(Infer *infer, const Expr *outer) {
    const Expr *inner = outer->branch.then;
    if (outer->branch.otherwise || !is_bare_if(inner) || !inner->branch.otherwise)
        return;
    Source *source = inner->span.source;
    uint32_t after = inner->branch.then->span.end;
    uint32_t start = after + (uint32_t)strspn(source->text + after, " \t\r\n");
    Span keyword = {source, start, start + (uint32_t)strlen("else")};
    int indent = source->text[start] == 'e' ? indent_of(keyword) : NOT_FIRST;
    if (indent == NOT_FIRST || indent != column_of(outer->span) || indent == column_of(inner->span))
        return;
    Diag *warning = infer_warning(infer);
    diag_lint(warning, keyword, "this `else` is indented under the outer `if`, but it belongs to the inner one");
    diag_label(warning, keyword_of(inner), "this `if` takes it");
    diag_hint(warning, "put the inner `if` between `begin` and `end`, or else indent the `else` under it");
}

static void check_indentation(void *context, Expr *expr) {
    Infer *infer = context;
    for (size_t i = 1; expr->kind == EXPR_SEQUENCE && i < expr->parts.count; i++)
        if (is_bare_if(expr->parts.items[i - 1]))
            check_statement_after(infer, expr->parts.items[i - 1], expr->parts.items[i]);
    if (!is_bare_if(expr)) {
        expr_each_child(expr, check_indentation, infer);
        return;
    }
    /* A chain of `else if` is judged as one, by the column of its first `if`. */
    check_statements_under_let(infer, expr);
    for (; expr && is_bare_if(expr); expr = expr->branch.otherwise) {
        check_dangling_else(infer, expr);
        check_indentation(infer, expr->branch.condition);
        check_indentation(infer, expr->branch.then);
    }
    if (expr)
        check_indentation(infer, expr);
}

/* As it is written, so that a functor's body is judged once, where it is defined. */
static void check_module_indentation(Infer *infer, const ModuleExpr *module) {
    if (!module)
        return;
    for (size_t i = 0; i < module->items.count; i++)
        warn_of_misleading_indentation(infer, module->items.items[i]);
    check_module_indentation(infer, module->inner);
    check_module_indentation(infer, module->argument);
}

void warn_of_misleading_indentation(Infer *infer, const Item *item) {
    if (item->kind == ITEM_EXPR)
        check_indentation(infer, item->expr);
    for (size_t i = 0; item->kind == ITEM_LET && i < item->definitions.bindings.count; i++)
        check_indentation(infer, item->definitions.bindings.items[i].value);
    check_module_indentation(infer, item->module);
}
