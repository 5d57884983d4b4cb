/* How an expression uses a name. */
#include "core/vm/compile/builder.h"

typedef struct Search {
    bool (*holds)(const Expr *expr, const Binder *binder);
    const Binder *binder;
    bool is_found;
} Search;

static void search_child(void *context, Expr *child) {
    Search *search = context;
    search->is_found = search->is_found || search->holds(child, search->binder);
}

static bool any_child(const Expr *expr, bool (*holds)(const Expr *, const Binder *), const Binder *binder) {
    Search search = {holds, binder, false};
    expr_each_child((Expr *)elaborated(expr), search_child, &search);
    return search.is_found;
}

static bool is_name(const Expr *expr, const Binder *binder) {
    expr = essence(expr);
    return expr->kind == EXPR_VAR && expr->var.binder == binder;
}

bool expr_mentions(const Expr *expr, const Binder *binder) {
    return is_name(expr, binder) || any_child(expr, expr_mentions, binder);
}

/* What the expression does to the ref, if it applies a function to it by name. */
static InlineCall operation_on(const Expr *expr, const Binder *binder) {
    expr = elaborated(expr);
    bool is_applied = expr->kind == EXPR_APPLY && is_name(expr->apply.args.items[0].value, binder);
    return is_applied ? inline_call_of(expr) : (InlineCall){0};
}

bool expr_assigns(const Expr *expr, const Binder *binder) {
    InlineForm form = operation_on(expr, binder).form;
    return form == INLINE_ASSIGN || form == INLINE_INCREMENT || any_child(expr, expr_assigns, binder);
}

bool expr_escapes(const Expr *expr, const Binder *binder) {
    ExprKind kind = elaborated(expr)->kind;
    if (kind == EXPR_VAR || kind == EXPR_FUN || kind == EXPR_KERNEL)
        return expr_mentions(expr, binder);
    InlineCall call = operation_on(expr, binder);
    if (call.form == INLINE_DEREFERENCE || call.form == INLINE_INCREMENT)
        return false;
    return call.form == INLINE_ASSIGN ? expr_escapes(call.args[1], binder) : any_child(expr, expr_escapes, binder);
}
