/* Lowering calls: inlining, tail calls as loops, and bounded recursion. */
#include "core/kernel/lower/state.h"

/* One copy of an instance's body, while it is being built. */
typedef struct Activation {
    int depth;     /* the nested calls between the first and this one */
    int loops;     /* around the call */
    Row *carried;  /* in a loop, the locals of each parameter that it changes */
    IrNode *again; /* the local that a tail call sets, if the loop's test needs one */
} Activation;

static void bind_carried(Lower *lower, const Instance *instance) {
    for (size_t i = 0; i < instance->params.count; i++)
        if (instance->params.items[i]->is_carried)
            lower_bind(lower, instance->params.items[i], row_get(lower, instance->activation->carried[i]));
}

/* Counts the tail calls of the instance in which the term ends. False if it can end in anything else but an exit. */
static bool always_jumps(const Instance *instance, const Term *term, size_t *count) {
    switch (term->kind) {
    case TERM_RECURSE: ++*count; return term->is_jump && term->instance == instance;
    case TERM_EXIT:
    case TERM_RAISE: return true;
    case TERM_IF:
        return always_jumps(instance, term->parts.items[1], count) &&
               always_jumps(instance, term->parts.items[2], count);
    case TERM_LET:
    case TERM_SEQUENCE: return always_jumps(instance, term->parts.items[term->parts.count - 1], count);
    case TERM_MATCH:
        for (size_t i = 0; i < term->cases.count; i++)
            if (!always_jumps(instance, term->cases.items[i].body, count))
                return false;
        return true;
    default: return false;
    }
}

/* Of a body `if test then a else b`, the part that has all the tail calls and no other end; else 0. */
static size_t repeating_side(const Instance *instance) {
    for (size_t side = 1; side <= 2 && instance->body->kind == TERM_IF; side++) {
        size_t count = 0;
        if (always_jumps(instance, instance->body->parts.items[side], &count) && count == instance->jump_count)
            return side;
    }
    return 0;
}

/* while test do that side done; the other side */
static Row lower_tested_loop(Lower *lower, const Instance *instance, size_t side) {
    Term *const *parts = instance->body->parts.items;
    IrNode *loop = loop_begin(lower, IR_WHILE, NULL, NULL, parts[0]->span);
    IrBlock *outer = ir_enter(&lower->builder, &loop->other);
    bind_carried(lower, instance);
    IrNode *test = lower_scalar(lower, parts[0]);
    loop->args[0] = side == 1 ? test : ir_unary(&lower->builder, IR_NOT, test);
    ir_enter(&lower->builder, &loop->body);
    lower_term(lower, parts[side]);
    loop_end(lower, loop, outer);
    bind_carried(lower, instance);
    return lower_term(lower, parts[3 - side]);
}

/* while again do again := false; result := body done; result */
static Row lower_flagged_loop(Lower *lower, const Instance *instance) {
    IrBuilder *builder = &lower->builder;
    IrNode *again = instance->activation->again = ir_local(builder, "again", lower_bool(lower, true));
    Row result = row_declare(lower, instance->name, row_zeros(lower, instance->result));
    IrNode *loop = loop_begin(lower, IR_WHILE, NULL, NULL, instance->recursions.items[0]->span);
    IrBlock *outer = ir_enter(builder, &loop->other);
    loop->args[0] = ir_get(builder, again);
    ir_enter(builder, &loop->body);
    ir_set(builder, again, lower_bool(lower, false));
    bind_carried(lower, instance);
    row_set(lower, result, lower_term(lower, instance->body));
    loop_end(lower, loop, outer);
    return row_get(lower, result);
}

static Row lower_body(Lower *lower, const Instance *instance, const Row *args) {
    Row *carried = instance->activation->carried = ARENA_ARRAY(&lower->scratch, Row, instance->params.count);
    for (size_t i = 0; i < instance->params.count; i++) {
        KVariable *param = instance->params.items[i];
        if (instance->jump_count && param->is_carried)
            carried[i] = row_declare(lower, param->name, args[i]);
        else
            lower_bind(lower, param, args[i]);
    }
    if (!instance->jump_count)
        return lower_term(lower, instance->body);
    size_t side = repeating_side(instance);
    return side ? lower_tested_loop(lower, instance, side) : lower_flagged_loop(lower, instance);
}

static void push_call(Lower *lower, const char *name, Span span) {
    lower->calls = arena_copy(&lower->scratch, &(CallChain){lower->calls, name, span}, sizeof(CallChain));
}

static Row activate(Lower *lower, const Term *call, const Row *args, int depth) {
    Instance *instance = call->instance;
    Activation activation = {.depth = depth, .loops = lower->loops}, *outer = instance->activation;
    const CallChain *calls = lower->calls;
    /* Nothing that the user wrote calls the outermost function. */
    if (instance->caller->caller || depth > 0)
        push_call(lower, instance->name, call->span);
    instance->activation = &activation;
    Row result = lower_body(lower, instance, args);
    instance->activation = outer;
    lower->calls = calls;
    return result;
}

Row lower_call(Lower *lower, const Term *term) {
    return activate(lower, term, lower_parts(lower, term), 0);
}

static void lower_jump(Lower *lower, const Instance *instance, const Row *args) {
    for (size_t i = 0; i < instance->params.count; i++) {
        if (!instance->params.items[i]->is_carried)
            continue;
        row_set(lower, instance->activation->carried[i], args[i]);
        lower_check_kept(lower, instance->params.items[i]->type, args[i], instance->activation->loops);
    }
    if (instance->activation->again)
        ir_set(&lower->builder, instance->activation->again, lower_bool(lower, true));
}

/* The same terms are lowered again, so their variables get back the caller's values afterwards. */
static Row lower_nested(Lower *lower, const Term *term, const Row *args) {
    size_t kept = lower->rebindings.count;
    lower->recursions++;
    Row result = activate(lower, term, args, term->instance->activation->depth + 1);
    lower->recursions--;
    lower_unbind(lower, kept);
    return result;
}

Row lower_recursion(Lower *lower, const Term *term) {
    const Instance *instance = term->instance;
    const Row *args = lower_parts(lower, term);
    if (term->is_jump) {
        lower_jump(lower, instance, args);
    } else if (instance->activation->depth < instance->inline_limit) {
        return lower_nested(lower, term, args);
    } else {
        IrSite site = {
            .kind = IR_SITE_RECURSION, .span = term->span, .subject = instance->name, .detail = instance->inline_limit};
        lower_check(lower, lower_bool(lower, false), site, NULL, NULL);
    }
    return row_zeros(lower, term->type);
}
