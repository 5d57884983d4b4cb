/* Checking a call: a fresh copy of the function's body, or a recursion into a copy that is being checked. */
#include "core/kernel/check/state.h"

static bool is_same_function(const KFunction *a, const KFunction *b) {
    return a == b || (a && a->is_closure && b->is_closure && a->closure->value == b->closure->value);
}

/* A call recurses if the function was named inside itself. `twice (twice f)` enters one function twice without that. */
static Instance *recursion_target(const Callable *callable) {
    Instance *instance = callable->referrer;
    while (instance && (instance->body || !is_same_function(instance->function, callable->function)))
        instance = instance->referrer;
    return instance;
}

static Term *check_recursion(KCheck *check, Instance *instance, TermList args, Span span) {
    for (size_t i = 0; i < args.count; i++) {
        KVariable *param = instance->params.items[i];
        kcheck_expect(check, args.items[i], param->type, "as in the first call, this argument");
        param->is_carried |= args.items[i]->kind != TERM_VARIABLE || args.items[i]->variable != param;
    }
    /* Functions that call each other share a limit that one of them gives. */
    for (const Instance *inner = check->instance; inner && inner != instance && instance->inline_limit < 0;
         inner = inner->caller)
        instance->inline_limit = inner->inline_limit;
    Term *term = term_new(check, TERM_RECURSE, instance->result, span);
    term->parts = args;
    term->instance = instance;
    LIST_PUSH(check->arena, &instance->recursions, term);
    return term;
}

static bool nests(const Instance *instance) {
    return instance->jump_count < instance->recursions.count;
}

/* Tail position reaches through inlined calls, which is how functions that call each other become one loop. */
static void mark_jumps(Instance *instance, Term *term) {
    switch (term->kind) {
    case TERM_RECURSE:
        term->is_jump |= term->instance == instance;
        instance->jump_count += term->instance == instance;
        break;
    case TERM_IF: mark_jumps(instance, term->parts.items[1]); /* fall through */
    case TERM_LET:
    case TERM_SEQUENCE: mark_jumps(instance, term->parts.items[term->parts.count - 1]); break;
    case TERM_MATCH:
        for (size_t i = 0; i < term->cases.count; i++)
            mark_jumps(instance, term->cases.items[i].body);
        break;
    case TERM_CALL:
        if (!nests(term->instance))
            mark_jumps(instance, term->instance->body);
        break;
    default: break;
    }
}

static void check_recursive(KCheck *check, Instance *instance) {
    mark_jumps(instance, instance->body);
    for (size_t i = 0; i < instance->params.count; i++)
        instance->params.items[i]->is_carried |= instance->params.items[i]->is_assigned;
    if (ktype_holds(instance->result, KSET(KTYPE_FUNCTION)))
        kcheck_fail(check, instance->body->span, "in a kernel, a recursive function cannot return a function");
    for (size_t i = 0; i < instance->recursions.count && instance->inline_limit < 0; i++) {
        const Term *call = instance->recursions.items[i];
        if (call->is_jump ||
            !kcheck_fail(check, call->span, "this recursive call of %s is not a tail call, and a kernel has no stack",
                         instance->name))
            continue;
        check->is_host_only = true;
        diag_hint(check->diag,
                  "pass the result along in an argument, which makes it a loop; or allow N nested calls with "
                  "`let[@sarek.inline N] rec %s`",
                  instance->name);
    }
}

static int inline_limit_of(KCheck *check, const KFunction *function) {
    const Attribute *attribute = attribute_find(&function->syntax->fun.attributes, "sarek.inline");
    if (!attribute)
        return -1;
    const Expr *count = attribute->payload;
    if (count && count->kind == EXPR_LITERAL && count->literal.kind == LITERAL_INT && count->literal.integer >= 0)
        return (int)MIN(count->literal.integer, KERNEL_MAX_NESTING);
    kcheck_fail(check, attribute->span, "sarek.inline needs a depth, as in [@sarek.inline 8]");
    return -1;
}

/* match option with Some x -> x | None -> fallback */
static Term *with_fallback(KCheck *check, Term *option, const Expr *fallback) {
    Term *otherwise = kcheck_expr(check, fallback);
    KType *type = kcheck_declared_type(check, kcheck_option_decl(check), option->span);
    kcheck_expect(check, option, type, "an argument given with `?`");
    KVariable *given = kvariable_new(check, NULL, type->parts.items[1], option->span);
    KPattern *some = kpattern_new(check, KPATTERN_CONSTRUCT, type, option->span);
    some->index = 1;
    some->binds = true;
    LIST_PUSH(check->arena, &some->parts, kpattern_of_variable(check, given));
    Term *value = term_variable(check, given, option->span);
    Term *term =
        term_of(check, TERM_MATCH, kcheck_join(check, given->type, value, otherwise), option->span, option, NULL, NULL);
    LIST_PUSH(check->arena, &term->cases, (KCase){.pattern = some, .body = value});
    LIST_PUSH(check->arena, &term->cases,
              (KCase){.pattern = kpattern_new(check, KPATTERN_ANY, type, option->span), .body = otherwise});
    return term;
}

/* Binds the parameters from `first` on, then checks the body. A plain name is the parameter's variable itself. */
static Term *check_body(KCheck *check, Instance *instance, TermList args, size_t first) {
    for (size_t i = first; i < args.count; i++) {
        const Param *param = instance->function->params.items[i];
        Span span = args.items[i]->span;
        Term *value = term_variable(check, instance->params.items[i], span);
        value = param->fallback ? with_fallback(check, value, param->fallback) : value;
        Term subject = args.items[i]->kind == TERM_CONSTANT ? *args.items[i] : *value;
        const KScope *before = check->scope;
        KPattern *pattern = kcheck_sure_pattern(check, param->pattern, &subject);
        for (const KScope *bound = check->scope; bound != before; bound = bound->outer)
            bound->variable->is_parameter = true;
        if (param->fallback || pattern->kind != KPATTERN_BIND || pattern->parts.items[0]->kind != KPATTERN_ANY)
            return term_let(check, pattern, value, check_body(check, instance, args, i + 1));
        instance->params.items[i] = pattern->variable;
    }
    return kcheck_expr(check, instance->function->body);
}

static Instance *instance_new(KCheck *check, const Callable *callable, TermList args, Span span) {
    KFunction *function = callable->function;
    function->was_called = true;
    Instance *instance = ARENA_NEW(check->arena, Instance);
    *instance = (Instance){.function = function,
                           .name = function->name,
                           .call = span,
                           .caller = check->instance,
                           .referrer = callable->referrer,
                           .result = kcheck_open(check, KSET_ANY),
                           .inline_limit = inline_limit_of(check, function)};
    for (size_t i = 0; i < args.count; i++)
        LIST_PUSH(check->arena, &instance->params,
                  kvariable_new(check, NULL, args.items[i]->type, args.items[i]->span));
    return instance;
}

/* In the scope where the function was written. */
static void check_instance(KCheck *check, Instance *instance, TermList args) {
    const KScope *scope = check->scope;
    const Capture *closure = check->closure;
    check->scope = instance->function->scope;
    check->closure = instance->function->closure;
    check->instance = instance;
    Term *body = check_body(check, instance, args, 0);
    kcheck_expect(check, body, instance->result, "as its recursive calls are used, the function's result");
    instance->body = body;
    if (instance->recursions.count && !check->has_failed)
        check_recursive(check, instance);
    check->instance = instance->caller;
    check->closure = closure;
    check->scope = scope;
}

Term *kcheck_call(KCheck *check, const Callable *callable, TermList args, Span span) {
    Instance *instance = recursion_target(callable);
    if (instance)
        return check_recursion(check, instance, args, span);
    instance = instance_new(check, callable, args, span);
    check_instance(check, instance, args);
    Term *term = term_new(check, TERM_CALL, instance->body->type, span);
    term->parts = args;
    term->instance = instance;
    return term;
}
