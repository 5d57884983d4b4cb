/* Functions as values, and matching arguments to their parameters.
 *
 * A function value is the number of a callable, and its type lists the callables that it may be. */
#include "core/kernel/check/state.h"

#include <stdlib.h>
#include <string.h>

/* Whether a default must be computed as soon as this function has its arguments, before those of one that it returns.
 */
static bool computes_default(const Expr *function) {
    for (size_t i = 0; i < function->fun.params.count; i++) {
        const Expr *fallback = function->fun.params.items[i].fallback;
        if (fallback && fallback->kind != EXPR_LITERAL && fallback->kind != EXPR_VAR)
            return true;
    }
    return false;
}

KFunction *kfunction_new(KCheck *check, const Expr *syntax, const Capture *closure, const KScope *scope) {
    KFunction *function = ARENA_NEW(check->arena, KFunction);
    *function = (KFunction){.syntax = syntax, .closure = closure, .scope = scope, .body = syntax};
    function->name = syntax->fun.name ? syntax->fun.name : "the function";
    for (bool goes_on = true; goes_on && function->body->kind == EXPR_FUN; function->body = function->body->fun.body) {
        for (size_t i = 0; i < function->body->fun.params.count; i++)
            LIST_PUSH(check->arena, &function->params, &function->body->fun.params.items[i]);
        goes_on = !computes_default(function->body);
    }
    return function;
}

static Term *callable_value(KCheck *check, Callable callable, Span span) {
    callable.id = check->callable_count++;
    if (!callable.given)
        callable.given = ARENA_ARRAY(check->arena, KVariable *, callable.arity);
    KType *type = ktype_compound(&check->types, KTYPE_FUNCTION, (KTypeList){0});
    LIST_PUSH(check->arena, &type->callables, (Callable *)arena_copy(check->arena, &callable, sizeof callable));
    Term *term = term_new(check, TERM_FUNCTION, type, span);
    term->index = callable.id;
    return term;
}

Term *kcheck_function_value(KCheck *check, KFunction *function, Span span) {
    Callable callable = {
        .function = function, .name = function->name, .referrer = check->instance, .arity = function->params.count};
    return callable_value(check, callable, span);
}

Term *kcheck_intrinsic_value(KCheck *check, IntrinsicUse use, const char *name, Span span) {
    if (intrinsic_reads_syntax(use.row))
        return kcheck_form(check, use.row, &(Expr){.kind = EXPR_APPLY, .span = span});
    size_t arity = intrinsic_arity(use.row);
    if (arity == 0)
        return kcheck_intrinsic(check, use, name, (TermList){0}, span);
    return callable_value(check, (Callable){.intrinsic = use, .name = name, .arity = arity}, span);
}

static Label label_at(const Callable *callable, size_t index) {
    return callable->function ? callable->function->params.items[index]->label : (Label){0};
}

/* The `fun` in which a body ends, as in `let k = ... in fun x -> ...`; or NULL. */
static const Expr *returned_function(const Expr *body) {
    switch (body->kind) {
    case EXPR_FUN: return body;
    case EXPR_LET: return returned_function(body->let.body);
    case EXPR_SEQUENCE: return returned_function(body->parts.items[body->parts.count - 1]);
    case EXPR_TYPED: return returned_function(body->typed.value);
    case EXPR_IF: return returned_function(body->branch.then);
    case EXPR_MATCH: return returned_function(body->match.cases.items[0].body);
    default: return NULL;
    }
}

static const Expr *next_stage(const Callable *callable) {
    return callable->function ? returned_function(callable->function->body) : NULL;
}

/* As in OCaml, a call that gives every argument may leave out all the labels. */
static bool omits_labels(const Callable *callable, Arguments args) {
    size_t required = 0;
    for (size_t i = 0; i < callable->arity; i++)
        required += !callable->given[i] && label_at(callable, i).kind != LABEL_OPTIONAL;
    for (const Expr *stage = next_stage(callable); stage; stage = returned_function(stage->fun.body))
        for (size_t i = 0; i < stage->fun.params.count; i++)
            required += stage->fun.params.items[i].label.kind != LABEL_OPTIONAL;
    for (size_t i = 0; i < args.count; i++)
        if (args.items[i].label.kind != LABEL_NONE || args.items[i].skips_labels)
            return false;
    return args.count + callable->surplus.count >= required;
}

static bool takes(Label param, Label argument, bool ignores_labels) {
    if (argument.kind != LABEL_NONE)
        return param.kind != LABEL_NONE && strcmp(param.name, argument.name) == 0;
    return param.kind == LABEL_NONE || (ignores_labels && param.kind == LABEL_NAMED);
}

static Term *option_of(KCheck *check, Term *value, Span span) {
    return term_construct(check, kcheck_declared_type(check, kcheck_option_decl(check), span), value != NULL, value,
                          span);
}

/* Gives each parameter its argument or NULL, and adds those that are for the function's result to `extra`. */
static const Argument **match_arguments(KCheck *check, const Callable *callable, Arguments args, Arguments *extra) {
    const Argument **matched = ARENA_ARRAY(check->arena, const Argument *, callable->arity);
    bool ignores_labels = omits_labels(callable, args);
    for (const Argument *arg = args.items; arg < args.items + args.count; arg++) {
        size_t i = 0;
        while (i < callable->arity &&
               (callable->given[i] || matched[i] || !takes(label_at(callable, i), arg->label, ignores_labels)))
            i++;
        if (i < callable->arity)
            matched[i] = arg;
        else
            LIST_PUSH(check->arena, extra, *arg);
    }
    return matched;
}

static Argument argument_of(KCheck *check, Operand *operand) {
    Term *name = term_variable(check, operand->variable, operand->value->span);
    return (Argument){.label = operand->label, .term = name, .operand = operand};
}

static void place_operand(KCheck *check, Operand *operand) {
    if (!operand->position)
        operand->position = ++check->operand_count;
}

/* Arguments that wait for a function which is yet to be returned are in the order of its parameters too. */
static void place_surplus(KCheck *check, const Callable *callable, Arguments extra) {
    for (const Expr *stage = next_stage(callable); stage; stage = returned_function(stage->fun.body)) {
        for (size_t i = 0; i < stage->fun.params.count; i++) {
            const Argument *arg = extra.items, *end = extra.items + extra.count;
            while (arg < end && (arg->operand->position || !takes(stage->fun.params.items[i].label, arg->label, false)))
                arg++;
            if (arg < end)
                place_operand(check, arg->operand);
        }
    }
    for (size_t i = 0; i < extra.count; i++)
        place_operand(check, extra.items[i].operand);
}

/* The term that a parameter gets. Each use of an operand is a term of its own. */
static Term *pass_argument(KCheck *check, const Argument *arg, Label param) {
    Term *term = arg->operand ? argument_of(check, arg->operand).term : arg->term;
    if (arg->operand)
        place_operand(check, arg->operand);
    bool is_wrapped = param.kind == LABEL_OPTIONAL && arg->label.kind == LABEL_NAMED;
    return is_wrapped ? option_of(check, term, term->span) : term;
}

/* The arguments are computed now, and kept in variables until the call. */
static Term *apply_partly(KCheck *check, const Callable *callable, Term **slots, Arguments extra, Span span) {
    Callable partial = *callable;
    partial.given = arena_copy(check->arena, callable->given, callable->arity * sizeof *partial.given);
    partial.surplus = (Operands){0};
    for (size_t i = 0; i < extra.count; i++)
        LIST_PUSH(check->arena, &partial.surplus, extra.items[i].operand);
    if (extra.count)
        place_surplus(check, callable, extra);
    Term *term = callable_value(check, partial, span);
    for (size_t i = 0; i < callable->arity; i++) {
        if (slots[i] && !partial.given[i]) {
            partial.given[i] = kvariable_new(check, NULL, slots[i]->type, slots[i]->span);
            term = term_let_variable(check, partial.given[i], slots[i], term);
        }
    }
    return term;
}

static void hint_semicolon(KCheck *check, Span before, Span argument) {
    Span end = {before.source, before.end, before.end};
    if (before.source == argument.source && span_line(argument) > span_line(end))
        diag_hint(check->diag, "a `;` may be missing at the end of line %d", span_line(end));
}

static void refuse_extra(KCheck *check, const Callable *callable, const Term *last, Arguments extra) {
    const Argument *first = &extra.items[0];
    if (first->label.kind != LABEL_NONE) {
        kcheck_fail(check, first->term->span, "%s has no parameter ~%s", callable->name, first->label.name);
    } else if (first->skips_labels) {
        kcheck_fail(check, first->term->span,
                    "in a kernel, %s needs its labelled arguments before it can take this one", callable->name);
    } else if (kcheck_fail(check, first->term->span, "%s takes %zu argument%s, but is given %zu", callable->name,
                           callable->arity, callable->arity == 1 ? "" : "s", callable->arity + extra.count)) {
        if (last)
            hint_semicolon(check, last->span, first->term->span);
        if (!check->diag->footnotes.count && span_is_users(first->term->span))
            diag_hint(check->diag, "an argument that is itself a call takes brackets, as in `f (g x)`");
    }
}

static Term *apply_callable(KCheck *check, const Callable *callable, Arguments args, Span span) {
    Arguments extra = {0};
    for (size_t i = 0; i < callable->surplus.count; i++)
        LIST_PUSH(check->arena, &extra, argument_of(check, callable->surplus.items[i]));
    const Argument **matched = match_arguments(check, callable, args, &extra);
    Term **slots = ARENA_ARRAY(check->arena, Term *, callable->arity);
    bool is_complete = true;
    for (size_t i = 0; i < callable->arity; i++) {
        if (callable->given[i])
            slots[i] = term_variable(check, callable->given[i], callable->given[i]->span);
        else if (matched[i])
            slots[i] = pass_argument(check, matched[i], label_at(callable, i));
        is_complete &= slots[i] || label_at(callable, i).kind == LABEL_OPTIONAL;
    }
    if (!is_complete && extra.count && !next_stage(callable))
        refuse_extra(check, callable, slots[callable->arity - 1], extra);
    if (!is_complete)
        return apply_partly(check, callable, slots, extra, span);
    for (size_t i = 0; i < callable->arity; i++)
        slots[i] = slots[i] ? slots[i] : option_of(check, NULL, span);
    TermList all = {slots, callable->arity, callable->arity};
    Term *result = callable->function ? kcheck_call(check, callable, all, span)
                                      : kcheck_intrinsic(check, callable->intrinsic, callable->name, all, span);
    if (extra.count && !(ktype_resolve(result->type)->allowed & KSET(KTYPE_FUNCTION)))
        refuse_extra(check, callable, slots[callable->arity - 1], extra);
    return extra.count ? kcheck_apply(check, result, extra, span) : result;
}

/* Evaluates the callee, and calls it: where it may be several functions, by a match on which it is. */
static Term *apply_any(KCheck *check, Term *callee, Arguments args, Span span) {
    const KType *function = ktype_resolve(callee->type);
    if (function->callables.count == 1) {
        Term *call = apply_callable(check, function->callables.items[0], args, span);
        return term_of(check, TERM_SEQUENCE, call->type, span, callee, call, NULL);
    }
    Term *term = term_of(check, TERM_MATCH, kcheck_open(check, KSET_ANY), span, callee, NULL, NULL);
    for (size_t i = 0; i < function->callables.count && !check->has_failed; i++) {
        KCase choice = {.pattern = kpattern_new(check, KPATTERN_CONSTANT, callee->type, callee->span)};
        choice.pattern->literal =
            (Literal){.kind = LITERAL_INT32, .integer = (int64_t)function->callables.items[i]->id};
        choice.body = apply_callable(check, function->callables.items[i], args, span);
        term->type = i ? kcheck_join(check, term->type, term->cases.items[0].body, choice.body) : choice.body->type;
        LIST_PUSH(check->arena, &term->cases, choice);
    }
    return term;
}

static int by_position(const void *a, const void *b) {
    size_t first = (*(Operand *const *)a)->position, second = (*(Operand *const *)b)->position;
    return (first > second) - (first < second);
}

/* The host's order in full: every argument, from that of the last parameter to that of the first, then the callee,
 * and only then any call. So `(e) a b`, where e gives a function of one parameter, becomes
 *
 *     let y = b in let x = a in let f = e in let g = f x in g y */
static Term *apply_in_order(KCheck *check, Term *callee, Arguments args, Span span) {
    Operands operands = {0};
    Arguments named = {0};
    for (size_t i = 0; i < args.count; i++) {
        Argument arg = args.items[i];
        if (!arg.operand) {
            Operand operand = {arg.label, kvariable_new(check, NULL, arg.term->type, arg.term->span), arg.term, 0};
            arg = argument_of(check, arena_copy(check->arena, &operand, sizeof operand));
            arg.skips_labels = args.items[i].skips_labels;
            LIST_PUSH(check->arena, &operands, arg.operand);
        }
        LIST_PUSH(check->arena, &named, arg);
    }
    Term *term = apply_any(check, callee, named, span);
    if (operands.count > 1)
        qsort(operands.items, operands.count, sizeof *operands.items, by_position);
    for (size_t i = 0; i < operands.count; i++)
        term = term_let_variable(check, operands.items[i]->variable, operands.items[i]->value, term);
    return term;
}

/* Whether this is one call of a function that takes no evaluating, so that the call can evaluate its own arguments. */
static bool is_direct_call(KCheck *check, const Term *callee, Arguments args) {
    const KType *function = ktype_resolve(callee->type);
    if (function->callables.count > 1 || (callee->kind != TERM_FUNCTION && callee->kind != TERM_VARIABLE))
        return false;
    const Callable *callable = function->callables.items[0];
    /* Under a local name, |> is a function like any other, whose right operand comes first. */
    if (callee->kind == TERM_VARIABLE && callable->intrinsic.row && callable->intrinsic.row->action == ACTION_PIPE)
        return false;
    Arguments extra = {0};
    match_arguments(check, callable, args, &extra);
    return extra.count == 0;
}

static void refuse_callee(KCheck *check, const Term *callee, Arguments args) {
    if (!kcheck_fail(check, callee->span, "this is %s, not a function, so it cannot be given an argument",
                     kcheck_a(check, callee->type)))
        return;
    if (args.count)
        hint_semicolon(check, callee->span, args.items[0].term->span);
    if (check->diag->footnotes.count)
        return;
    if (callee->kind == TERM_INTRINSIC && callee->parts.count == 0)
        diag_hint(check->diag, "write `%s` alone", callee->intrinsic->name);
    else if (ktype_resolve(callee->type)->allowed & KSET(KTYPE_MEMORY))
        diag_hint(check->diag, "an element is written `v.(i)`, with a dot");
}

Term *kcheck_apply(KCheck *check, Term *callee, Arguments args, Span span) {
    if (!ktype_narrow(&check->types, callee->type, KSET(KTYPE_FUNCTION)))
        refuse_callee(check, callee, args);
    const KType *function = ktype_as(callee->type, KTYPE_FUNCTION);
    if (!function || check->has_failed)
        return term_unknown(check, span);
    if (is_direct_call(check, callee, args))
        return apply_callable(check, function->callables.items[0], args, span);
    return apply_in_order(check, callee, args, span);
}

/* The type for the next argument: its parameter's annotation, or for an operator that of the operand before it. */
static const TypeDecl *wanted_argument(const Term *callee, Arguments before) {
    const KType *type = ktype_as(callee->type, KTYPE_FUNCTION);
    const Callable *callable = type && type->callables.count > 0 ? type->callables.items[0] : NULL;
    if (!callable || before.count >= callable->arity)
        return NULL;
    if (callable->function)
        return callable->given[0] ? NULL : annotated_decl(callable->function->params.items[before.count]->pattern);
    return before.count > 0 ? ktype_resolve(before.items[before.count - 1].term->type)->decl : NULL;
}

Term *kcheck_application(KCheck *check, const Expr *expr) {
    const Expr *function = expr->apply.function;
    IntrinsicUse use = kcheck_intrinsic_named(check, function);
    if (use.row && intrinsic_reads_syntax(use.row))
        return kcheck_form(check, use.row, expr);
    Term *callee = use.row ? kcheck_intrinsic_value(check, use, function->var.path.name, function->span)
                           : kcheck_expr(check, function);
    bool is_callable = ktype_resolve(callee->type)->allowed & KSET(KTYPE_FUNCTION);
    Arguments args = {0};
    for (size_t i = 0; i < expr->apply.args.count; i++) {
        const Arg *arg = &expr->apply.args.items[i];
        Term *term = is_callable ? kcheck_expr_as(check, arg->value,
                                                  arg->label.kind == LABEL_NONE ? wanted_argument(callee, args) : NULL)
                                 : term_unknown(check, arg->value->span);
        LIST_PUSH(check->arena, &args,
                  (Argument){.label = arg->label, .term = term, .skips_labels = expr->apply.is_deferred});
    }
    return kcheck_apply(check, callee, args, expr->span);
}

static const char *name_of(KCheck *check, const Pattern *pattern, size_t position) {
    while (pattern && pattern->kind == PATTERN_TYPED)
        pattern = pattern->parts.items[0];
    bool is_named = pattern && (pattern->kind == PATTERN_VAR || pattern->kind == PATTERN_ALIAS);
    return is_named ? pattern->name : arena_printf(check->arena, "_%zu", position + 1);
}

Term *kcheck_apply_open(KCheck *check, Term *callee, KSet allowed, KVariableList *params) {
    const Callable *callable = ktype_resolve(callee->type)->callables.items[0];
    Arguments args = {0};
    for (size_t i = 0; i < callable->arity; i++) {
        if (callable->given[i])
            continue;
        const Pattern *pattern = callable->function ? callable->function->params.items[i]->pattern : NULL;
        Span span = pattern ? pattern->span : callee->span;
        Term *term = term_new(check, TERM_ARGUMENT, kcheck_open(check, allowed), span);
        term->index = params->count;
        LIST_PUSH(check->arena, params, kvariable_new(check, name_of(check, pattern, term->index), term->type, span));
        Label label = label_at(callable, i);
        label.kind = label.kind == LABEL_OPTIONAL ? LABEL_NAMED : label.kind;
        LIST_PUSH(check->arena, &args, (Argument){.label = label, .term = term});
    }
    return kcheck_apply(check, callee, args, callee->span);
}
