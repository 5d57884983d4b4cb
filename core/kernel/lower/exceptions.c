/* Lowering `raise` and handlers.
 *
 * Every call is inlined, so the handlers around a raise are known. It is an exit to the innermost scope that has a case
 * for its exception, and a fault where there is none. An exception that is only known when the kernel runs is raised
 * once for each that it may be. */
#include "core/kernel/lower/exits.h"

#include <string.h>

/* How many selects are followed to find what an exception may be. */
enum { MAX_TAG_STEPS = 256 };

static bool is_irrefutable(const KPattern *pattern) {
    if (pattern->kind == KPATTERN_OR)
        return is_irrefutable(pattern->parts.items[0]) || is_irrefutable(pattern->parts.items[1]);
    bool matches_all =
        pattern->kind == KPATTERN_ANY || pattern->kind == KPATTERN_BIND || pattern->kind == KPATTERN_TUPLE;
    for (size_t i = 0; matches_all && i < pattern->parts.count; i++)
        matches_all = is_irrefutable(pattern->parts.items[i]);
    return matches_all;
}

typedef enum Catch { CATCH_NEVER, CATCH_SOMETIMES, CATCH_ALWAYS } Catch;

static Catch pattern_catches(const KPattern *pattern, size_t exception) {
    switch (pattern->kind) {
    case KPATTERN_BIND: return pattern_catches(pattern->parts.items[0], exception);
    case KPATTERN_OR: {
        Catch left = pattern_catches(pattern->parts.items[0], exception);
        Catch right = pattern_catches(pattern->parts.items[1], exception);
        return MAX(left, right);
    }
    case KPATTERN_CONSTRUCT:
        if (pattern->index != exception)
            return CATCH_NEVER;
        return is_irrefutable(pattern->parts.items[0]) ? CATCH_ALWAYS : CATCH_SOMETIMES;
    default: return CATCH_ALWAYS;
    }
}

static Catch case_catches(const KCase *handler, size_t exception) {
    Catch catch = handler->is_handler ? pattern_catches(handler->pattern, exception) : CATCH_NEVER;
    return handler->guard ? MIN(catch, CATCH_SOMETIMES) : catch;
}

/* NULL if the exception leaves the kernel. */
static ExitScope *scope_that_may_catch(const Lower *lower, size_t exception) {
    for (ExitScope *scope = lower->exit_scope; scope; scope = scope->outer)
        for (size_t i = 0; scope->kind == EXIT_RAISE && i < scope->match->cases.count; i++)
            if (case_catches(&scope->match->cases.items[i], exception) != CATCH_NEVER)
                return scope;
    return NULL;
}

/* A check reports two words, so a fault shows the arguments where they are one or two numbers of 32 bits. */
static bool has_reportable_arguments(KType *payload) {
    const KType *tuple = ktype_as(payload, KTYPE_TUPLE);
    KTypeList parts = tuple ? tuple->parts : (KTypeList){&payload, 1, 1};
    bool fit = parts.count <= 2;
    for (size_t i = 0; i < parts.count; i++)
        fit &= ktype_tag(parts.items[i]) == KTYPE_INT32 || ktype_tag(parts.items[i]) == KTYPE_FLOAT32;
    return fit;
}

static void fault(Lower *lower, KType *type, size_t exception, Row payload) {
    Arena *arena = lower->builder.arena;
    const Constructor *constructor = type->decl->constructors.items[exception];
    bool is_plain = !*constructor->module || strncmp(constructor->module, "Stdlib", sizeof "Stdlib") == 0;
    IrSite site = {.kind = IR_SITE_EXCEPTION, .span = lower->builder.span};
    site.subject = is_plain ? arena_strdup(arena, constructor->name)
                            : arena_printf(arena, "%s.%s", constructor->module, constructor->name);
    IrNode *words[2] = {NULL, NULL};
    for (size_t i = 0; i < payload.count && has_reportable_arguments(type->parts.items[exception]); i++) {
        LIST_PUSH(arena, &site.types, payload.items[i]->type);
        words[i] = ir_cast(&lower->builder, IR_BITCAST, IR_INT32, payload.items[i]);
    }
    lower_check(lower, lower_bool(lower, false), site, words[0], words[1]);
}

static void raise_known(Lower *lower, KType *type, Row value, size_t exception) {
    Row payload = row_part(value, type, exception);
    ExitScope *scope = scope_that_may_catch(lower, exception);
    if (!scope) {
        fault(lower, ktype_resolve(type), exception, payload);
        return;
    }
    Destination *destination = scope_destination(lower, scope, exception);
    if (destination->exit_count == 0)
        destination->payload = scope_declare(lower, scope, payload);
    row_set(lower, destination->payload, payload);
    exit_to(lower, destination, "raise");
}

typedef LIST(size_t) ExceptionList;

/* The value is one of the candidates. `origins` is NULL, or gives for each the raise that it first came from, if that
 * is known. */
static void raise_any(Lower *lower, KType *type, Row value, ExceptionList candidates, const Exit *const *origins) {
    IrBuilder *builder = &lower->builder;
    IrBlock *outer = builder->block;
    Span span = builder->span;
    const CallChain *calls = lower->calls;
    for (size_t i = 0; i < candidates.count; i++) {
        IrNode *branch = NULL;
        if (i + 1 < candidates.count) {
            IrNode *is_it = ir_binary(builder, IR_EQ, value.items[0], lower_int(lower, (int32_t)candidates.items[i]));
            branch = ir_emit(builder, IR_IF, IR_VOID, is_it, NULL, NULL);
            ir_enter(builder, &branch->body);
        }
        if (origins && origins[i]) {
            builder->span = origins[i]->span;
            lower->calls = origins[i]->calls;
        }
        raise_known(lower, type, value, candidates.items[i]);
        builder->span = span;
        lower->calls = calls;
        if (branch)
            ir_enter(builder, &branch->other);
    }
    ir_leave(builder, outer);
}

/* False unless the tag is a choice among constants, which it marks. */
static bool mark_possible(const IrNode *tag, bool *is_possible, int *steps_left) {
    if (tag->op == IR_CONST) {
        is_possible[tag->bits] = true;
        return true;
    }
    return tag->op == IR_SELECT && --*steps_left > 0 && mark_possible(tag->args[1], is_possible, steps_left) &&
           mark_possible(tag->args[2], is_possible, steps_left);
}

void lower_raise(Lower *lower, const Term *term) {
    KType *type = term->parts.items[0]->type;
    Row value = lower_contents(lower, lower_term(lower, term->parts.items[0]), &type, 0);
    size_t count = ktype_resolve(type)->parts.count;
    /* Code that cannot run gives the tag 0, even where the kernel has no exception at all. */
    bool *is_possible = ARENA_ARRAY(&lower->scratch, bool, count + 1);
    int steps_left = MAX_TAG_STEPS;
    bool is_narrowed = mark_possible(value.items[0], is_possible, &steps_left);
    ExceptionList candidates = {0};
    for (size_t i = 0; i < count; i++)
        if (is_possible[i] || !is_narrowed)
            LIST_PUSH(&lower->scratch, &candidates, i);
    raise_any(lower, type, value, candidates, NULL);
}

/* A scope that has ended, and what has left it. */
typedef struct Caught {
    const ExitScope *scope;
    KType *type;
    Row value;
    bool *is_handled; /* by destination: some case is sure to take it */
} Caught;

static Row read_exception(Lower *lower, const ExitScope *scope, KType *type) {
    IrBuilder *builder = &lower->builder;
    Row value = row_zeros(lower, type);
    for (size_t i = 0; i < scope->destinations.count; i++) {
        const Destination *destination = scope->destinations.items[i];
        IrNode *tag = lower_int(lower, (int32_t)destination->exception);
        value.items[0] =
            i == 0 ? tag : ir_ternary(builder, IR_SELECT, ir_get(builder, destination->flag), tag, value.items[0]);
        row_place(value, ktype_part_offset(type, destination->exception), row_get(lower, destination->payload));
    }
    return value;
}

/* Those that can run. Unless some exception is left unhandled, the last takes all that get to it. */
static KCaseList live_handlers(Lower *lower, const Caught *caught) {
    KCaseList live = {0};
    const KCaseList *cases = &caught->scope->match->cases;
    for (const KCase *next = cases->items; next < cases->items + cases->count; next++) {
        bool can_run = false;
        for (size_t i = 0; i < caught->scope->destinations.count; i++) {
            Catch catch = case_catches(next, caught->scope->destinations.items[i]->exception);
            can_run |= catch != CATCH_NEVER && !caught->is_handled[i];
            caught->is_handled[i] |= catch == CATCH_ALWAYS;
        }
        if (can_run)
            LIST_PUSH(&lower->scratch, &live, *next);
    }
    return live;
}

/* An exception that no case has taken goes on outwards, and a message shows where it was first raised. */
static void raise_again(Lower *lower, const void *context) {
    const Caught *caught = context;
    size_t count = caught->scope->destinations.count;
    ExceptionList unhandled = {0};
    const Exit **origins = ARENA_ARRAY(&lower->scratch, const Exit *, count);
    for (size_t i = 0; i < count; i++) {
        const Destination *destination = caught->scope->destinations.items[i];
        if (caught->is_handled[i])
            continue;
        if (destination->exit_count == 1)
            origins[unhandled.count] = &lower->exits.items[destination->last_exit];
        LIST_PUSH(&lower->scratch, &unhandled, destination->exception);
    }
    raise_any(lower, caught->type, caught->value, unhandled, origins);
}

static Row lower_handlers(Lower *lower, const ExitScope *scope) {
    const KCase *first = scope->match->cases.items;
    while (!first->is_handler)
        first++;
    Caught caught = {.scope = scope, .type = first->pattern->type};
    caught.value = read_exception(lower, scope, caught.type);
    caught.is_handled = ARENA_ARRAY(&lower->scratch, bool, scope->destinations.count);
    Cases handlers = {.match = scope->match, .list = live_handlers(lower, &caught), .subject = caught.value};
    for (size_t i = 0; i < scope->destinations.count; i++) {
        if (!caught.is_handled[i]) {
            handlers.otherwise = raise_again;
            handlers.context = &caught;
        }
    }
    return lower_cases(lower, &handlers);
}

Row lower_handled(Lower *lower, const Term *term) {
    const Term *subject = term->parts.items[0];
    ExitScope scope;
    scope_begin(lower, &scope, EXIT_RAISE, subject->type);
    scope.match = term;
    Cases for_values = {.match = term, .subject = scope_end(lower, &scope, lower_term(lower, subject))};
    for (size_t i = 0; i < term->cases.count; i++)
        if (!term->cases.items[i].is_handler)
            LIST_PUSH(&lower->scratch, &for_values.list, term->cases.items[i]);
    if (scope.destinations.count == 0)
        return lower_cases(lower, &for_values);

    IrNode *was_raised = lower_bool(lower, false);
    for (size_t i = 0; i < scope.destinations.count; i++)
        was_raised =
            ir_binary(&lower->builder, IR_OR, was_raised, ir_get(&lower->builder, scope.destinations.items[i]->flag));
    Branch branch = branch_begin(lower, was_raised, term->type, subject->span);
    branch_else(lower, &branch, lower_handlers(lower, &scope));
    return branch_end(lower, &branch, lower_cases(lower, &for_values));
}
