/* Plans for the maths functions that a very long kernel calls instead of expanding. Each is made for one part. */
#include "backends/native/plan/steps.h"

static const Plan *plan_callee(const Plan *caller, const IrKernel *callee) {
    Plan *plan = ARENA_NEW(caller->arena, Plan);
    *plan = (Plan){.arena = caller->arena,
                   .kernel = ir_optimise(caller->arena, ir_copy(caller->arena, callee), &native_target),
                   .cpu = caller->cpu,
                   .effort = EFFORT_FULL,
                   .is_callee = true,
                   .lanes = caller->lanes,
                   .narrow = {.lanes = caller->lanes, .columns = 1, .rows = 1}};
    plan_find_facts(plan);
    plan_find_strides(plan, &plan->narrow);
    plan->wide = plan->narrow;
    return plan;
}

size_t plan_callee_number(const Plan *plan, const IrNode *call) {
    size_t number = 0;
    while (number < plan->callees.count && plan->callees.items[number].kernel != call->callee)
        number++;
    return number;
}

void plan_find_callees(Plan *plan) {
    for (uint32_t id = 0; plan->kernel->has_calls && id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (node->op == IR_CALL && plan_callee_number(plan, node) == plan->callees.count)
            LIST_PUSH(plan->arena, &plan->callees, (Callee){node->callee, plan_callee(plan, node->callee)});
    }
}
