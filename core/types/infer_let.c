/* Definitions: where types become generic, and overloads settle. */
#include "core/types/infer.h"
#include "core/types/recursion.h"

#include <string.h>

static bool is_expansive(const Expr *expr);

static bool any_expansive(const ExprList *exprs) {
    for (size_t i = 0; i < exprs->count; i++)
        if (is_expansive(exprs->items[i]))
            return true;
    return false;
}

static bool is_raise(const Expr *apply) {
    const Expr *function = apply->apply.function;
    const char *name = function->kind == EXPR_VAR ? function->var.binder->library_name : NULL;
    return name && strcmp(name, "raise") == 0 && apply->apply.args.count == 1;
}

/* Whether evaluating it might make something mutable. NULL does not. */
static bool is_expansive(const Expr *expr) {
    bool found = false;
    switch (expr ? expr->kind : EXPR_LITERAL) {
    case EXPR_LITERAL:
    case EXPR_VAR:
    case EXPR_FUN:
    case EXPR_KERNEL:
    case EXPR_ASSERT: return false;
    case EXPR_CONSTRUCT: return is_expansive(expr->construct.argument);
    case EXPR_TUPLE:
    case EXPR_LIST: return any_expansive(&expr->parts);
    case EXPR_ARRAY: return expr->parts.count > 0;
    case EXPR_SEQUENCE: return is_expansive(expr->parts.items[expr->parts.count - 1]);
    case EXPR_FIELD: return is_expansive(expr->field.record);
    case EXPR_TYPED: return is_expansive(expr->typed.value);
    case EXPR_IF: return is_expansive(expr->branch.then) || is_expansive(expr->branch.otherwise);
    case EXPR_LET_ITEM: return expr->let_item.item->items.count > 0 || is_expansive(expr->let_item.body);
    case EXPR_RECORD:
        for (size_t i = 0; i < expr->record.fields.count; i++)
            found |= expr->record.fields.items[i].field->is_mutable;
        return found || is_expansive(expr->record.base) || any_expansive(&expr->record.values);
    case EXPR_APPLY:
        for (size_t i = 0; i < expr->apply.args.count; i++)
            found = found || is_expansive(expr->apply.args.items[i].value);
        return found || is_expansive(expr->apply.function) || !(expr->apply.is_deferred || is_raise(expr));
    case EXPR_LET:
        for (size_t i = 0; i < expr->let.definitions.bindings.count; i++)
            found = found || is_expansive(expr->let.definitions.bindings.items[i].value);
        return found || is_expansive(expr->let.body);
    case EXPR_MATCH:
        for (size_t i = 0; i < expr->match.cases.count; i++)
            found = found || is_expansive(expr->match.cases.items[i].guard) ||
                    is_expansive(expr->match.cases.items[i].body);
        return found || is_expansive(expr->match.subject);
    default: return true;
    }
}

/* The name in `x` or `(x : t)`, or NULL. */
static Binder *sole_binder(const Pattern *pattern) {
    pattern = pattern_untyped(pattern);
    return pattern->kind == PATTERN_VAR ? pattern->binder : NULL;
}

static bool is_quantified(const Pattern *pattern) {
    return pattern->kind == PATTERN_TYPED && pattern->type->quantified.count > 0 && sole_binder(pattern);
}

/* The type that the value must have. A recursive function shows its labels before any body is checked. */
static Type *prepare_binding(Infer *infer, Binding *binding, bool is_recursive) {
    Binder *binder = sole_binder(binding->pattern);
    if (is_recursive && !binder) {
        diag_error(infer->diag, binding->pattern->span, "`let rec` defines names, not patterns");
        return NULL;
    }
    if (is_quantified(binding->pattern)) {
        binder->type = annotation_scheme(infer, binding->pattern->type);
        return binder->type ? type_instantiate(infer, binder->type, &binding->span) : NULL;
    }
    Type *type = type_variable(infer);
    if (!check_pattern(infer, binding->pattern, type))
        return NULL;
    settle_tag_patterns(infer, &(Case){.pattern = binding->pattern}, 1);
    if (is_recursive && binding->value->kind == EXPR_FUN)
        type_unify(infer, type, function_outline(infer, binding->value), NULL);
    return type;
}

static bool finish_binding(Infer *infer, Binding *binding, Type *type) {
    type_generalise(infer, type);
    if (infer->is_too_large)
        return explain_too_large(infer, binding->pattern->span);
    Binder *binder = sole_binder(binding->pattern);
    if (is_quantified(binding->pattern) && !type_subsumes(infer, type, binder->type, &binding->span))
        return diag_error(infer->diag, binding->pattern->span, "this definition has type %s, which is less general",
                          type_text(infer, type));
    if (!binder)
        check_coverage(infer, &(Case){.pattern = binding->pattern}, 1, binding->pattern->span, false);
    return true;
}

static bool defines_functions(const Let *let) {
    for (size_t i = 0; i < let->bindings.count; i++) {
        const Binding *binding = &let->bindings.items[i];
        if (!sole_binder(binding->pattern) || expr_untyped(binding->value)->kind != EXPR_FUN)
            return false;
    }
    return true;
}

/* One level in, so that what only the values mention can become generic. */
static bool check_values(Infer *infer, Let *let, const BinderList *binders, Type **types) {
    size_t count = let->bindings.count, scope = infer->shadows.count;
    Binding *bindings = let->bindings.items;
    Defining defining = {let, infer->defining};
    bool ok = true;
    infer->level++;
    for (size_t i = 0; ok && i < count; i++)
        ok = (types[i] = prepare_binding(infer, &bindings[i], let->kind == LET_REC)) != NULL;
    if (let->kind == LET_REC)
        scope_bind_all(infer, binders);
    infer->defining = &defining;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_expr(infer, bindings[i].value, types[i]) || explain_binding(infer, &bindings[i]);
    infer->defining = defining.outer;
    scope_leave(infer, scope);
    infer->level--;
    return ok;
}

/* All are restricted before any is generalised, since they may share variables. */
static bool generalise_values(Infer *infer, Let *let, const BinderList *binders, Type **types) {
    for (size_t i = 0; i < let->bindings.count; i++)
        if (is_expansive(let->bindings.items[i].value))
            type_restrict(infer, types[i], false);
    for (size_t i = 0; i < let->bindings.count; i++)
        if (!finish_binding(infer, &let->bindings.items[i], types[i]))
            return false;
    for (size_t i = 0; i < binders->count; i++)
        type_generalise(infer, binders->items[i]->type);
    return true;
}

static bool check_bindings(Infer *infer, Let *let, const BinderList *binders) {
    size_t overloads = infer->overloads.count, literals = infer->literals.count;
    Type **types = ARENA_ARRAY(infer->arena, Type *, let->bindings.count);
    if (!check_values(infer, let, binders, types) || (let->kind == LET_REC && !recursion_check(let, infer->diag)))
        return false;
    if (!in_library(infer) && defines_functions(let))
        overload_keep_generic(infer, overloads, literals);
    return overload_settle(infer, overloads) && generalise_values(infer, let, binders, types);
}

/* Checks helpers as host code too, if they are that. If not, it is as if they had never been tried. */
static bool try_on_host(Infer *infer, Let *let, const BinderList *binders) {
    size_t trail = infer->trail.count, overloads = infer->overloads.count, literals = infer->literals.count;
    size_t warnings = infer->warnings.count;
    bool was_tentative = infer->is_tentative;
    infer->is_tentative = true;
    bool ok = check_bindings(infer, let, binders);
    infer->is_tentative = was_tentative;
    if (ok || infer->is_too_large)
        return ok;
    type_undo(infer, trail);
    infer->overloads.count = overloads;
    infer->literals.count = literals;
    infer->tag_patterns.count = 0;
    infer_drop_warnings(infer, warnings);
    diag_clear(infer->diag);
    return false;
}

static bool check_helpers(Infer *infer, Let *let, const BinderList *binders) {
    if (!in_library(infer) && try_on_host(infer, let, binders))
        return true;
    size_t scope = infer->shadows.count;
    if (let->kind == LET_REC)
        scope_bind_all(infer, binders);
    bool ok = !infer->is_too_large;
    for (size_t i = 0; ok && i < let->bindings.count; i++) {
        Binding *binding = &let->bindings.items[i];
        sole_binder(binding->pattern)->type = type_primitive(infer, PRIMITIVE_CODE);
        ok = resolve_kernel_function(infer, expr_untyped(binding->value));
    }
    scope_leave(infer, scope);
    return ok;
}

static bool defines_helpers(const Let *let) {
    bool is_marked = false;
    for (size_t i = 0; i < let->bindings.count; i++)
        is_marked |= attribute_find(&let->bindings.items[i].attributes, "sarek.module") ||
                     attribute_find(&let->bindings.items[i].attributes, "sarek.module_private");
    return is_marked && defines_functions(let);
}

static void annotate(Infer *infer, const Binding *binding, Binder *binder) {
    binder->is_private = in_library(infer) && attribute_find(&binding->attributes, "private");
    if (binder->is_global && binding->doc)
        binder->doc = arena_strdup(&infer->checker->arena, binding->doc);
}

bool check_definitions(Infer *infer, Let *let, bool is_global, BinderList *binders) {
    if (let->kind != LET_PLAIN && let->kind != LET_REC)
        return explain_kernel_only_let(infer, let);
    for (size_t i = 0; i < let->bindings.count; i++) {
        size_t first = binders->count;
        if (!bind_pattern(infer, let->bindings.items[i].pattern, is_global, binders))
            return false;
        for (size_t j = first; j < binders->count; j++)
            annotate(infer, &let->bindings.items[i], binders->items[j]);
    }
    return (defines_helpers(let) ? check_helpers : check_bindings)(infer, let, binders);
}

void generalise_subject(Infer *infer, const Expr *subject, Type *type, size_t first_overload) {
    for (size_t i = first_overload; i < infer->overloads.count; i++)
        type_restrict(infer, infer->overloads.items[i].type, true);
    if (is_expansive(subject))
        type_restrict(infer, type, false);
    type_generalise(infer, type);
}

Type *infer_phrase(Infer *infer, Expr *expr) {
    size_t overloads = infer->overloads.count;
    infer->level++;
    Type *type = infer_expr(infer, expr);
    infer->level--;
    if (!type || !overload_settle(infer, overloads))
        return NULL;
    /* A fallback outlives the expression, so what its own `let` could not generalise stays weak. */
    for (size_t i = 0; !infer->is_local && i < infer->fallbacks.count; i++)
        type_restrict(infer, infer->fallbacks.items[i]->type, true);
    if (is_expansive(expr))
        type_restrict(infer, type, false);
    type_generalise(infer, type);
    /* A name alone shows its type with the variables that it was declared with. */
    return expr->kind == EXPR_VAR ? scope_find_value(infer, &expr->var.path)->type : type;
}
