/* Checks as plain code without branches. A thread keeps the site and values of each check until one has failed, and
 * reports that one later:
 *
 *     check #3 c, i, n      =>      site = select sound, 3, site; value = select sound, i, value; sound = sound and c
 *     ...                           ...
 *     barrier                       if not sound { claim the status; set the stop flag }; barrier
 *
 * So a driver's compiler may unroll a loop of checked loads, and start them all at once.
 *
 * The fault reported must be a cause and not a consequence. A thread that has failed goes on with made-up values.
 * Until it has claimed the status it skips its atomics, so that to others it only seems slow. It makes the claim before
 * a barrier or warp operation could pass those values on, and at a loop that they could make endless. It sets the stop
 * flag only after the claim, and whoever won the claim fills in the rest when it ends. */
#include "core/ir/passes/pass.h"
#include "core/ir/status.h"

/* A site's second value is usually a length that is a scalar or a constant, which is looked up instead of kept. */
typedef struct SecondValue {
    const IrNode *first_seen;
    bool is_kept;
} SecondValue;

typedef struct ReportPass {
    IrRewriter rewriter;
    SecondValue *seconds; /* by site */
    IrNode *is_sound, *is_culprit, *site, *values[2];
    int loop_depth;
    bool may_be_unclaimed; /* whether a thread can get here with a failure that it has not tried to claim */
} ReportPass;

static void note_second_value(void *context, IrNode *node) {
    if (node->op != IR_CHECK)
        return;
    SecondValue *second = &((SecondValue *)context)[node->index];
    const IrNode *value = node->args[2];
    if (!second->first_seen)
        second->first_seen = value;
    bool is_fixed = value->op == IR_CONST || value->op == IR_PARAM;
    second->is_kept |= !is_fixed || value->op != second->first_seen->op || value->bits != second->first_seen->bits;
}

static void keep_while_sound(ReportPass *pass, IrNode *variable, IrNode *value) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *is_sound = ir_get(builder, pass->is_sound);
    ir_set(builder, variable, ir_ternary(builder, IR_SELECT, is_sound, value, ir_get(builder, variable)));
}

static void lower_check(ReportPass *pass, const IrNode *old) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    keep_while_sound(pass, pass->site, ir_int32(builder, old->index));
    keep_while_sound(pass, pass->values[0], rewritten(rewriter, old->args[1]));
    if (pass->seconds[old->index].is_kept)
        keep_while_sound(pass, pass->values[1], rewritten(rewriter, old->args[2]));
    IrNode *holds = rewritten(rewriter, old->args[0]);
    ir_set(builder, pass->is_sound, ir_binary(builder, IR_AND, ir_get(builder, pass->is_sound), holds));
    pass->may_be_unclaimed = true;
}

static void report(IrBuilder *builder, size_t offset, int element, IrNode *value) {
    ir_store(builder, status_address(builder, offset + element * sizeof(int32_t)), value);
}

static void claim_if_failed(ReportPass *pass) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrBlock *outer = ir_enter_if(builder, ir_unary(builder, IR_NOT, ir_get(builder, pass->is_sound)));
    IrNode *one = ir_int32(builder, 1);
    IrNode *before =
        ir_atomic(builder, IR_ATOMIC_EXCHANGE, status_address(builder, offsetof(Status, faulted)), one, NULL);
    ir_enter_if(builder, ir_binary(builder, IR_NE, before, one));
    report(builder, offsetof(Status, stop), 0, one);
    ir_set(builder, pass->is_culprit, ir_bool(builder, true));
    ir_leave(builder, outer);
    pass->may_be_unclaimed = false;
}

/* Whether another thread may see the node's effect without a barrier, and yet without a race. */
static bool publishes(const IrKernel *kernel, const IrNode *node) {
    return (node->op == IR_ATOMIC || (node->op == IR_STORE && kernel->has_fences)) && node->memory->space != IR_PRIVATE;
}

static IrNode *keep_unless_failed(ReportPass *pass, const IrNode *old) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *guard = both_hold(builder, ir_get(builder, pass->is_sound), rewritten(&pass->rewriter, old->guard));
    IrNode *access = rewrite_keep(&pass->rewriter, old);
    access->guard = guard;
    return access;
}

static void find_while(void *found, IrNode *node) {
    *(bool *)found |= node->op == IR_WHILE;
}

static bool has_while(const IrBlock *block) {
    bool found = false;
    ir_walk(block, find_while, &found);
    return found;
}

static void find_check(void *found, IrNode *node) {
    *(bool *)found |= node->op == IR_CHECK;
}

/* The failure may come from the iteration before. */
static IrNode *lower_loop(ReportPass *pass, const IrNode *old) {
    ir_walk(&old->body, find_check, &pass->may_be_unclaimed);
    ir_walk(&old->other, find_check, &pass->may_be_unclaimed);
    bool at_head = pass->may_be_unclaimed;
    pass->loop_depth++;
    IrNode *loop = rewrite_keep(&pass->rewriter, old);
    pass->loop_depth--;
    pass->may_be_unclaimed = at_head;
    return loop;
}

/* At the end of its arm, a thread waits for those of its warp that took the other. */
static void lower_arm(ReportPass *pass, const IrBlock *old, const IrBlock *other, IrBlock *into) {
    IrBlock *outer = ir_enter(&pass->rewriter.builder, into);
    rewrite_block(&pass->rewriter, old);
    if (pass->may_be_unclaimed && pass->loop_depth == 0 && has_while(other))
        claim_if_failed(pass);
    ir_leave(&pass->rewriter.builder, outer);
}

static IrNode *lower_if(ReportPass *pass, const IrNode *old) {
    bool before = pass->may_be_unclaimed;
    IrNode *branch = rewrite_control(&pass->rewriter, old);
    lower_arm(pass, &old->body, &old->other, &branch->body);
    bool after_body = pass->may_be_unclaimed;
    pass->may_be_unclaimed = before;
    lower_arm(pass, &old->other, &old->body, &branch->other);
    pass->may_be_unclaimed |= after_body;
    return branch;
}

/* Every loop that polls is a while loop. Its own polls serve a thread inside it, and this one that passes it by and
 * then waits for its warp. Within another loop that would cost a branch in each iteration. */
static bool needs_claim(const ReportPass *pass, const IrNode *node) {
    if (ir_op_class(node->op) == IR_SYNC || (node->memory && node->memory->space == IR_STATUS))
        return true;
    return pass->loop_depth == 0 && (node->op == IR_WHILE || has_while(&node->body) || has_while(&node->other));
}

static IrNode *lower_node(IrRewriter *rewriter, const IrNode *old) {
    ReportPass *pass = (ReportPass *)rewriter;
    if (old->op == IR_CHECK) {
        lower_check(pass, old);
        return NULL;
    }
    if (pass->may_be_unclaimed && publishes(rewriter->old, old))
        return keep_unless_failed(pass, old);
    if (pass->may_be_unclaimed && needs_claim(pass, old))
        claim_if_failed(pass);
    if (old->op == IR_IF)
        return lower_if(pass, old);
    return ir_op_is_loop(old->op) ? lower_loop(pass, old) : rewrite_keep(rewriter, old);
}

static IrNode *second_value_of(ReportPass *pass, IrNode *site) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *value = ir_get(builder, pass->values[1]);
    for (size_t i = 0; i < builder->kernel->sites.count; i++) {
        const SecondValue *second = &pass->seconds[i];
        if (!second->first_seen || second->is_kept)
            continue;
        IrNode *is_site = ir_binary(builder, IR_EQ, site, ir_int32(builder, (int32_t)i));
        value = ir_ternary(builder, IR_SELECT, is_site, rewrite_keep(&pass->rewriter, second->first_seen), value);
    }
    return value;
}

static void describe_fault(ReportPass *pass) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrBlock *outer = ir_enter_if(builder, ir_get(builder, pass->is_culprit));
    IrNode *site = ir_get(builder, pass->site);
    report(builder, offsetof(Status, site), 0, site);
    report(builder, offsetof(Status, values), 0, ir_get(builder, pass->values[0]));
    report(builder, offsetof(Status, values), 1, second_value_of(pass, site));
    for (int axis = 0; axis < 3; axis++) {
        report(builder, offsetof(Status, block), axis, ir_input(builder, IR_BLOCK_ID, axis));
        report(builder, offsetof(Status, thread), axis, ir_input(builder, IR_THREAD_ID, axis));
    }
    ir_leave(builder, outer);
}

IrKernel *pass_reports(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    ReportPass pass = {.seconds = ARENA_ARRAY(arena, SecondValue, kernel->sites.count)};
    ir_walk(&kernel->body, note_second_value, pass.seconds);
    rewrite_begin(&pass.rewriter, arena, kernel, lower_node);
    IrBuilder *builder = &pass.rewriter.builder;
    pass.is_sound = ir_local(builder, "is_sound", ir_bool(builder, true));
    pass.is_culprit = ir_local(builder, "failed_first", ir_bool(builder, false));
    pass.site = ir_local(builder, "fault_site", ir_int32(builder, 0));
    for (int i = 0; i < 2; i++)
        pass.values[i] = ir_local(builder, "fault_value", ir_int32(builder, 0));
    rewrite_block(&pass.rewriter, &kernel->body);
    if (pass.may_be_unclaimed)
        claim_if_failed(&pass);
    describe_fault(&pass);
    ir_finish(builder->kernel);
    return builder->kernel;
}
