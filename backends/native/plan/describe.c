/* A plan in words, one decision a line. Tests read it, so it names nothing that depends on how a kernel was spelt. */
#include "backends/native/plan/steps.h"
#include "core/ir/dump.h"

static const char *form_of_access(const Plan *plan, const IrNode *node) {
    const Behaviour *index = &plan->wide.behaviours[node->args[0]->id];
    if (plan->facts[node->id].is_queued)
        return "batched";
    if (plan_group_form(plan, &plan->wide, node) != GROUP_APART)
        return "grouped";
    if (index->stride.x == 0)
        return plan_is_interleaved(plan, node->memory) ? "interleaved" : "uniform";
    if (plan_is_contiguous(node, index->stride.x))
        return "contiguous";
    if (index->stride.x != STRIDE_VARYING)
        return "strided";
    if (index->likely.x != STRIDE_VARYING)
        return "speculated";
    if (plan_tries_window(plan, &plan->wide, node))
        return "windowed";
    return index->may_be_consecutive ? "tested" : "scattered";
}

static void describe_node(const Plan *plan, const IrNode *node, Buffer *out) {
    if (node->memory && node->op != IR_CLEAR)
        buffer_printf(out, "%s %s: %s\n", ir_op_name(node->op), node->memory->name, form_of_access(plan, node));
    else if (ir_op_class(node->op) == IR_CONTROL)
        buffer_printf(out, "%s: %s\n", ir_op_name(node->op),
                      plan->wide.behaviours[node->id].diverges ? "divergent" : "uniform");
}

static void describe_gang(const Plan *plan, Buffer *out) {
    const Gang *gang = &plan->wide;
    const char *width = gang->short_bits ? arena_printf(plan->arena, ", in %d bits", gang->short_bits) : "";
    buffer_printf(out, "gang: %d x %d parts of %d %s along %c%s%s\n", gang->columns, gang->rows, gang->lanes,
                  plan->is_across_blocks ? "blocks" : "threads", "xyz"[plan->tiling.axes[0]], width,
                  plan -> has_wide && plan -> is_idempotent ? ", overlapping" : "");
}

void plan_dump(const Plan *plan) {
    if (!ir_dump_is_wanted())
        return;
    ir_dump_kernel("prepare", plan->kernel);
    Buffer text = {0};
    buffer_printf(&text, "kernel %s, %s\n", plan->kernel->name, plan->effort == EFFORT_FULL ? "optimised" : "baseline");
    describe_gang(plan, &text);
    if (plan->remainder_cost > 0)
        buffer_puts(&text, "short runs: masked\n");
    if (plan->callees.count > 0)
        buffer_printf(&text, "functions called: %zu\n", plan->callees.count);
    if (plan->twin)
        buffer_printf(&text, "or %s, if that proves faster\n", plan->is_across_blocks ? "lanes of threads" : "scalar");
    for (int i = 0; i < plan->tiling.reductions.count; i++)
        buffer_printf(&text, "privatised: vector %u\n", plan->tiling.reductions.items[i].slot);
    for (uint32_t id = 0; id < plan->kernel->node_count; id++)
        describe_node(plan, plan->facts[id].node, &text);
    ir_dump_text("plan", &text);
    buffer_release(&text);
}
