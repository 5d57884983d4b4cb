/* Finding the vectors whose reductions can be privatised. */
#include "backends/native/plan/steps.h"
#include "core/ir/eval.h"

bool plan_combines(const IrNode *atomic) {
    return atomic->atomic != IR_ATOMIC_EXCHANGE && atomic->atomic != IR_ATOMIC_CAS;
}

IrBits plan_atomic_identity(const IrNode *atomic) {
    /* Adding 0.0 would change the sign of an untouched -0.0. A minimum or maximum passes over NaN. */
    if (ir_type_is_float(atomic->type))
        return ir_float_bits(atomic->type, atomic->atomic == IR_ATOMIC_ADD ? -0.0 : NAN);
    IrBits ones = ir_int_bits(atomic->type, UINT64_MAX), largest = ones >> 1;
    switch (atomic->atomic) {
    case IR_ATOMIC_MIN: return largest;
    case IR_ATOMIC_MAX: return largest + 1;
    case IR_ATOMIC_AND: return ones;
    default: return 0;
    }
}

/* One of the atomics that reduce into the memory, or NULL if anything else touches it. */
static const IrNode *sole_reduction(const Plan *plan, const IrMemory *memory) {
    const IrNode *first = NULL;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (node->memory != memory)
            continue;
        first = first ? first : node;
        if (node->op != IR_ATOMIC || plan->facts[id].is_used || !plan_combines(node) || node->atomic != first->atomic)
            return NULL;
    }
    return first;
}

void plan_find_reductions(Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    Reductions *reductions = &plan->tiling.reductions;
    for (size_t i = 0; kernel->vectors_are_distinct && i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        if (memory->space != IR_VECTOR || !memory->has_atomics || memory->type == IR_VOID ||
            reductions->count == MAX_REDUCTIONS)
            continue;
        const IrNode *atomic = sole_reduction(plan, memory);
        if (atomic)
            reductions->items[reductions->count++] =
                (Reduction){memory->slot, memory->type, atomic->atomic, plan_atomic_identity(atomic)};
    }
}

bool plan_updates_runs(const Plan *plan, const IrNode *atomic, int64_t stride) {
    return plan_combines(atomic) && !plan->facts[atomic->id].is_used && plan_is_contiguous(atomic, stride) &&
           !plan_is_interleaved(plan, atomic->memory);
}
