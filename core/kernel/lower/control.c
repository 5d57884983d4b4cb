/* Lowering branches, matches and loops. */
#include "core/ir/analysis/cost.h"
#include "core/ir/tuning.h"
#include "core/kernel/lower/exits.h"

static IrNode *detached(Lower *lower, IrOp op, IrType type, IrNode *a, IrNode *b, Span span) {
    IrNode *node = ir_emit(&lower->builder, op, type, a, b, NULL);
    lower->builder.block->count--;
    LIST_PUSH(&lower->scratch, &lower->open, (OpenNode){.node = node});
    node->span = span_is_users(span) ? span : node->span;
    return node;
}

static void attach(Lower *lower, IrNode *node) {
    LIST_PUSH(lower->builder.arena, lower->builder.block, node);
}

Branch branch_begin(Lower *lower, IrNode *condition, KType *type, Span span) {
    Declared outside = lower_here(lower);
    Branch branch = {.node = detached(lower, IR_IF, IR_VOID, condition, NULL, span), .outer_escape = lower->escape};
    branch.outer = ir_enter(&lower->builder, &branch.node->body);
    if (!lower->escape.block && ktype_holds(type, KSET(KTYPE_FUNCTION)))
        lower->escape = outside;
    return branch;
}

void branch_else(Lower *lower, Branch *branch, Row then) {
    branch->then = then;
    lower->open.items[lower->open.count - 1].is_in_else = true;
    ir_enter(&lower->builder, &branch->node->other);
}

static int speculation_cost(const IrBlock *block) {
    int cost = 0;
    for (size_t i = 0; i < block->count && cost <= SPECULATION_BUDGET; i++) {
        const IrNode *node = block->items[i];
        bool is_harmless = node->op == IR_GET || ir_op_class(node->op) == IR_PURE;
        cost += is_harmless ? ir_cost(&ir_cpu_costs, node) : SPECULATION_BUDGET + 1;
    }
    return cost;
}

static bool is_bool(const IrNode *node, bool value) {
    return node->op == IR_CONST && node->type == IR_BOOL && node->bits == value;
}

static bool are_equal_constants(const IrNode *a, const IrNode *b) {
    return a->op == IR_CONST && b->op == IR_CONST && a->bits == b->bits;
}

/* && and || stay recognisable, for the analyses that learn from conditions. */
static IrNode *choose(Lower *lower, IrNode *condition, IrNode *then, IrNode *otherwise) {
    if (are_equal_constants(then, otherwise))
        return then;
    if (is_bool(otherwise, false))
        return ir_binary(&lower->builder, IR_AND, condition, then);
    if (is_bool(then, true))
        return ir_binary(&lower->builder, IR_OR, condition, otherwise);
    return ir_ternary(&lower->builder, IR_SELECT, condition, then, otherwise);
}

static Row end_without_branch(Lower *lower, const Branch *branch, Row otherwise) {
    const IrBlock *sides[] = {&branch->node->body, &branch->node->other};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            attach(lower, sides[side]->items[i]);
    Row result = row_new(lower, otherwise.count);
    for (size_t i = 0; i < result.count; i++)
        result.items[i] = choose(lower, branch->node->args[0], branch->then.items[i], otherwise.items[i]);
    return result;
}

static void set_within(Lower *lower, IrBlock *side, IrNode *local, IrNode *value) {
    if (are_equal_constants(local->args[0], value))
        return;
    IrBlock *outer = ir_enter(&lower->builder, side);
    ir_set(&lower->builder, local, value);
    ir_leave(&lower->builder, outer);
}

/* A constant on either side becomes the local's first value, which may leave that side empty. */
static IrNode *merge_leaf(Lower *lower, IrNode *node, IrNode *then, IrNode *otherwise) {
    if (then == otherwise)
        return then;
    IrBits start = otherwise->op == IR_CONST ? otherwise->bits : then->op == IR_CONST ? then->bits : 0;
    IrNode *initial = ir_const(&lower->builder, then->type, start);
    if (are_equal_constants(then, otherwise))
        return initial;
    IrNode *local = ir_local(&lower->builder, NULL, initial);
    set_within(lower, &node->body, local, then);
    set_within(lower, &node->other, local, otherwise);
    return local;
}

static Row end_with_branch(Lower *lower, const Branch *branch, Row otherwise) {
    Row result = row_new(lower, otherwise.count);
    for (size_t i = 0; i < result.count; i++)
        result.items[i] = merge_leaf(lower, branch->node, branch->then.items[i], otherwise.items[i]);
    attach(lower, branch->node);
    for (size_t i = 0; i < result.count; i++)
        if (result.items[i]->op == IR_LOCAL)
            result.items[i] = ir_get(&lower->builder, result.items[i]);
    return result;
}

static void leave_branch(Lower *lower, const Branch *branch) {
    ir_leave(&lower->builder, branch->outer);
    lower->open.count--;
    lower->escape = branch->outer_escape;
}

void branch_attach(Lower *lower, const Branch *branch) {
    leave_branch(lower, branch);
    attach(lower, branch->node);
}

Row branch_end(Lower *lower, Branch *branch, Row otherwise) {
    IrNode *node = branch->node;
    leave_branch(lower, branch);
    bool is_cheap = speculation_cost(&node->body) + speculation_cost(&node->other) <= SPECULATION_BUDGET;
    Row result = is_cheap ? end_without_branch(lower, branch, otherwise) : end_with_branch(lower, branch, otherwise);
    for (size_t i = 0; i < result.count; i++)
        result.items[i] =
            overflow_note_choice(lower, result.items[i], node->args[0], branch->then.items[i], otherwise.items[i]);
    return result;
}

Row lower_if(Lower *lower, const Term *term) {
    Term *const *parts = term->parts.items;
    IrNode *condition = lower_scalar(lower, parts[0]);
    if (condition->op == IR_CONST)
        return lower_term(lower, parts[condition->bits ? 1 : 2]);
    Branch branch = branch_begin(lower, condition, term->type, parts[0]->span);
    Row then = lower_term(lower, parts[1]);
    bool then_leaves = lower_has_left(lower);
    branch_else(lower, &branch, then);
    Row otherwise = lower_term(lower, parts[2]);
    bool otherwise_leaves = lower_has_left(lower);
    Row result = branch_end(lower, &branch, otherwise);
    if (then_leaves != otherwise_leaves)
        LIST_PUSH(&lower->scratch, &lower->premises, (Premise){condition, otherwise_leaves, lower_here(lower)});
    return result;
}

static IrNode *lower_guarded(Lower *lower, IrNode *matches, const Term *guard) {
    if (matches->op == IR_CONST)
        return matches->bits ? lower_scalar(lower, guard) : matches;
    Branch branch = branch_begin(lower, matches, guard->type, guard->span);
    branch_else(lower, &branch, lower_term(lower, guard));
    return branch_end(lower, &branch, row_of(lower, lower_bool(lower, false))).items[0];
}

/* The last of cases that are exhaustive needs no test. */
static Row lower_cases_from(Lower *lower, const Cases *cases, size_t first) {
    const Term *term = cases->match;
    for (; first < cases->list.count; first++) {
        const KCase *next = &cases->list.items[first];
        lower_pattern_bind(lower, next->pattern, cases->subject);
        if (first + 1 == cases->list.count && !cases->otherwise)
            return lower_term(lower, next->body);
        IrNode *matches = lower_pattern_test(lower, next->pattern, cases->subject);
        matches = next->guard ? lower_guarded(lower, matches, next->guard) : matches;
        if (matches->op == IR_CONST && matches->bits)
            return lower_term(lower, next->body);
        if (matches->op == IR_CONST)
            continue;
        Branch branch =
            branch_begin(lower, matches, term->type, next->guard ? next->guard->span : term->parts.items[0]->span);
        branch_else(lower, &branch, lower_term(lower, next->body));
        Row rest =
            lower_descend(lower, term->span) ? lower_cases_from(lower, cases, first + 1) : row_zeros(lower, term->type);
        lower->nesting--;
        return branch_end(lower, &branch, rest);
    }
    if (cases->otherwise)
        cases->otherwise(lower, cases->context);
    return row_zeros(lower, term->type);
}

Row lower_cases(Lower *lower, const Cases *cases) {
    return lower_cases_from(lower, cases, 0);
}

Row lower_match(Lower *lower, const Term *term) {
    if (term_has_handlers(term))
        return lower_handled(lower, term);
    Cases cases = {.match = term, .list = term->cases, .subject = lower_term(lower, term->parts.items[0])};
    return lower_cases(lower, &cases);
}

IrNode *loop_begin(Lower *lower, IrOp op, IrNode *first, IrNode *last, Span span) {
    lower->loops++;
    return detached(lower, op, first ? first->type : IR_VOID, first, last, span);
}

void loop_end(Lower *lower, IrNode *loop, IrBlock *outer) {
    ir_leave(&lower->builder, outer);
    lower->open.count--;
    attach(lower, loop);
    lower->loops--;
}

static void lower_iteration(Lower *lower, const Term *loop) {
    ExitScope scope;
    if (loop->has_continue)
        scope_begin(lower, &scope, EXIT_CONTINUE, loop->type);
    lower_term(lower, loop->parts.items[loop->parts.count - 1]);
    if (loop->has_continue)
        scope_end(lower, &scope, (Row){0});
}

void lower_while(Lower *lower, const Term *term) {
    ExitScope scope;
    if (term->has_break)
        scope_begin(lower, &scope, EXIT_BREAK, term->type);
    IrNode *loop = loop_begin(lower, IR_WHILE, NULL, NULL, term->parts.items[0]->span);
    loop->unroll = term->unroll;
    IrBlock *outer = ir_enter(&lower->builder, &loop->other);
    loop->args[0] = lower_scalar(lower, term->parts.items[0]);
    ir_enter(&lower->builder, &loop->body);
    lower_iteration(lower, term);
    loop_end(lower, loop, outer);
    if (term->has_break)
        scope_end(lower, &scope, (Row){0});
}

void lower_for(Lower *lower, const Term *term) {
    Term *const *parts = term->parts.items;
    IrNode *first = lower_scalar(lower, parts[0]), *last = lower_scalar(lower, parts[1]);
    Span bounds =
        parts[0]->span.source == parts[1]->span.source ? span_join(parts[0]->span, parts[1]->span) : term->span;
    ExitScope scope;
    if (term->has_break)
        scope_begin(lower, &scope, EXIT_BREAK, term->type);
    IrNode *loop = loop_begin(lower, IR_FOR, first, last, bounds);
    loop->step = term->downwards ? -1 : 1;
    loop->unroll = term->unroll;
    IrBlock *outer = ir_enter(&lower->builder, &loop->body);
    lower_pattern_bind(lower, term->pattern, row_of(lower, loop));
    lower_iteration(lower, term);
    loop_end(lower, loop, outer);
    if (term->has_break)
        scope_end(lower, &scope, (Row){0});
}
