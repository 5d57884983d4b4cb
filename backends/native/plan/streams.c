/* Choosing the accesses that prefetch ahead of themselves. A processor does that too, but only within a page, and for
 * few streams at once.
 *
 * A stream is a run of memory that gang after gang goes along. The loads of a.(i - 1), a.(i) and a.(min (i + 1) last)
 * are one stream, and that of a.(i + n) another. */
#include "backends/native/plan/steps.h"

#include <stdlib.h>

typedef struct AccessStream {
    const IrMemory *memory;
    IrAffine start; /* the part of the index that all the lanes share */
} AccessStream;

static AccessStream stream_of(const Plan *plan, const IrNode *access) {
    IrAffine form = ir_affine(access->args[0], NULL);
    AccessStream stream = {access->memory, {.constant = form.constant}};
    for (int i = 0; i < form.count; i++)
        if (plan->wide.behaviours[form.terms[i].node->id].stride.x == 0)
            stream.start.terms[stream.start.count++] = form.terms[i];
    return stream;
}

/* Whether one gang, of that width, touches much the same memory in both. */
static bool is_same_stream(const AccessStream *a, const AccessStream *b, int width) {
    if (a->memory != b->memory || a->start.count != b->start.count ||
        llabs((int64_t)a->start.constant - b->start.constant) >= width)
        return false;
    for (int i = 0; i < a->start.count; i++) {
        bool is_shared = false;
        for (int k = 0; k < b->start.count; k++)
            is_shared |= a->start.terms[i].node == b->start.terms[k].node &&
                         a->start.terms[i].factor == b->start.terms[k].factor;
        if (!is_shared)
            return false;
    }
    return true;
}

/* Scalar code goes along one row after another, and a mispredicted end of each keeps the processor from running ahead.
 */
static void find_rows(void *context, IrNode *loop) {
    Plan *plan = context;
    for (size_t i = 0; loop->op == IR_FOR && loop->step > 0 && i < loop->body.count; i++) {
        const IrNode *node = loop->body.items[i];
        if (node->op != IR_LOAD || node->memory->space != IR_VECTOR)
            continue;
        IrAffine form = ir_affine(node->args[0], NULL);
        for (int k = 0; k < form.count; k++)
            plan->facts[node->id].walks_row |= form.terms[k].node == loop && form.terms[k].factor == 1;
    }
}

/* Each lane takes one element, one of every few, or a chunk of them that is no longer than a line. */
static bool is_in_stream(const Plan *plan, const IrNode *node) {
    if ((node->op != IR_LOAD && node->op != IR_STORE) || node->memory->space != IR_VECTOR)
        return false;
    int64_t step = plan->wide.behaviours[node->args[0]->id].stride.x;
    if (plan->cpu->foresees_runs && plan_is_contiguous(node, step))
        return false;
    if (step == 1)
        return node->memory->stride <= MAX_PICKED_STRIDE * sizeof(int32_t);
    return step > 1 && step <= CACHE_LINE / node->memory->stride &&
           (plan->facts[node->id].group || step <= MAX_PICKED_STRIDE);
}

void plan_find_streams(Plan *plan) {
    ir_walk(&plan->kernel->body, find_rows, plan);
    if (!plan_is_main_gang(plan, &plan->wide) || plan->wide.rows > 1 || plan->is_across_blocks)
        return;
    AccessStream streams[MAX_STREAMS];
    int count = 0;
    for (uint32_t id = 0; id < plan->kernel->node_count && count < MAX_STREAMS; id++) {
        const IrNode *node = plan->facts[id].node;
        if (ir_op_is_loop(node->op))
            id = node->end - 1;
        if (!is_in_stream(plan, node))
            continue;
        streams[count] = stream_of(plan, node);
        int known = 0;
        while (!is_same_stream(&streams[known], &streams[count], gang_width(&plan->wide)))
            known++;
        plan->facts[id].leads_stream = known == count;
        count += known == count;
    }
}
