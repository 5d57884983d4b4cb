/* Functions as values, and matching arguments to their parameters.
 *
 * A function value is the number of a callable, and its type lists the callables that it may be. */
#include "core/kernel/check/state.h"

#include <string.h>

KFunction *kfunction_new(KCheck *check, const Expr *syntax, const Capture *closure, const KScope *scope) {
    KFunction *function = ARENA_NEW(check->arena, KFunction);
    *function = (KFunction){.syntax = syntax, .closure = closure, .scope = scope, .body = syntax};
    function->name = syntax->fun.name ? syntax->fun.name : "the function";
    for (; function->body->kind == EXPR_FUN; function->body = function->body->fun.body)
        for (size_t i = 0; i < function->body->fun.params.count; i++)
            LIST_PUSH(check->arena, &function->params, &function->body->fun.params.items[i]);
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

/* As in OCaml, a call that gives every argument may leave out all the labels. */
static bool omits_labels(const Callable *callable, Arguments args) {
    size_t required = 0;
    for (size_t i = 0; i < callable->arity; i++)
        required += !callable->given[i] && label_at(callable, i).kind != LABEL_OPTIONAL;
    for (size_t i = 0; i < args.count; i++)
        if (args.items[i].label.kind != LABEL_NONE)
            return false;
    return args.count >= required;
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

/* Puts each argument in its parameter's slot, and returns those that are for the function's result. */
static Arguments fill_slots(KCheck *check, const Callable *callable, Arguments args, Term **slots) {
    bool ignores_labels = omits_labels(callable, args);
    Arguments extra = {0};
    for (size_t i = 0; i < args.count; i++) {
        Argument arg = args.items[i];
        size_t slot = 0;
        while (slot < callable->arity && (slots[slot] || !takes(label_at(callable, slot), arg.label, ignores_labels)))
            slot++;
        if (slot == callable->arity) {
            LIST_PUSH(check->arena, &extra, arg);
            continue;
        }
        bool is_wrapped = label_at(callable, slot).kind == LABEL_OPTIONAL && arg.label.kind == LABEL_NAMED;
        slots[slot] = is_wrapped ? option_of(check, arg.term, arg.term->span) : arg.term;
    }
    return extra;
}

/* The arguments are computed now, and kept in variables until the call. */
static Term *apply_partly(KCheck *check, const Callable *callable, Term **slots, Span span) {
    Callable partial = *callable;
    partial.given = arena_copy(check->arena, callable->given, callable->arity * sizeof *partial.given);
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
    } else if (kcheck_fail(check, first->term->span, "%s takes %zu argument%s, but is given %zu", callable->name,
                           callable->arity, callable->arity == 1 ? "" : "s", callable->arity + extra.count)) {
        if (last)
            hint_semicolon(check, last->span, first->term->span);
        if (!check->diag->footnotes.count && span_is_users(first->term->span))
            diag_hint(check->diag, "an argument that is itself a call takes brackets, as in `f (g x)`");
    }
}

static Term *apply_callable(KCheck *check, const Callable *callable, Arguments args, Span span) {
    Term **slots = ARENA_ARRAY(check->arena, Term *, callable->arity);
    for (size_t i = 0; i < callable->arity; i++)
        slots[i] = callable->given[i] ? term_variable(check, callable->given[i], callable->given[i]->span) : NULL;
    Arguments extra = fill_slots(check, callable, args, slots);
    bool is_complete = true;
    for (size_t i = 0; i < callable->arity; i++)
        is_complete &= slots[i] || label_at(callable, i).kind == LABEL_OPTIONAL;
    if (!is_complete && extra.count)
        refuse_extra(check, callable, slots[callable->arity - 1], extra);
    if (!is_complete)
        return apply_partly(check, callable, slots, span);
    for (size_t i = 0; i < callable->arity; i++)
        slots[i] = slots[i] ? slots[i] : option_of(check, NULL, span);
    TermList all = {slots, callable->arity, callable->arity};
    Term *result = callable->function ? kcheck_call(check, callable, all, span)
                                      : kcheck_intrinsic(check, callable->intrinsic, callable->name, all, span);
    if (extra.count && !(ktype_resolve(result->type)->allowed & KSET(KTYPE_FUNCTION)))
        refuse_extra(check, callable, slots[callable->arity - 1], extra);
    return extra.count ? kcheck_apply(check, result, extra, span) : result;
}

/* A match on which function it is, with the arguments computed beforehand. */
static Term *apply_any(KCheck *check, Term *callee, Arguments args, Span span) {
    Arguments named = {0};
    for (size_t i = 0; i < args.count; i++) {
        const Term *value = args.items[i].term;
        Term *name = term_variable(check, kvariable_new(check, NULL, value->type, value->span), value->span);
        LIST_PUSH(check->arena, &named, (Argument){args.items[i].label, name});
    }
    Term *term = term_of(check, TERM_MATCH, kcheck_open(check, KSET_ANY), span, callee, NULL, NULL);
    const KType *function = ktype_resolve(callee->type);
    for (size_t i = 0; i < function->callables.count && !check->has_failed; i++) {
        KCase choice = {.pattern = kpattern_new(check, KPATTERN_CONSTANT, callee->type, callee->span)};
        choice.pattern->literal =
            (Literal){.kind = LITERAL_INT32, .integer = (int64_t)function->callables.items[i]->id};
        choice.body = apply_callable(check, function->callables.items[i], named, span);
        term->type = i ? kcheck_join(check, term->type, term->cases.items[0].body, choice.body) : choice.body->type;
        LIST_PUSH(check->arena, &term->cases, choice);
    }
    for (size_t i = 0; i < args.count; i++)
        term = term_let_variable(check, named.items[i].term->variable, args.items[i].term, term);
    return term;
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
    if (function->callables.count > 1)
        return apply_any(check, callee, args, span);
    Term *call = apply_callable(check, function->callables.items[0], args, span);
    if (callee->kind == TERM_FUNCTION || callee->kind == TERM_VARIABLE)
        return call;
    return term_of(check, TERM_SEQUENCE, call->type, span, callee, call, NULL);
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
        LIST_PUSH(check->arena, &args, (Argument){arg->label, term});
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
        LIST_PUSH(check->arena, &args, (Argument){label, term});
    }
    return kcheck_apply(check, callee, args, callee->span);
}
