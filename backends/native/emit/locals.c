/* The kernel's variables. An assignment under a mask leaves the inactive lanes as they were, where the plan says that
 * they will read it again. */
#include "backends/native/emit/locals.h"

/* Whether `before` is a read of what the assignment's variable still holds. */
static bool is_old_value(const Emitter *emitter, const IrNode *before, const IrNode *assignment) {
    const IrNode *variable = assignment->args[0];
    if (before->op != IR_GET || before->args[0] != variable)
        return false;
    for (uint32_t id = before->id; id < assignment->id; id++) {
        const IrNode *between = emitter->plan->facts[id].node;
        if (ir_op_is_loop(between->op) || between->op == IR_BARRIER ||
            (between->op == IR_SET && between->args[0] == variable))
            return false;
    }
    return true;
}

static bool is_increment(const Emitter *emitter, const IrNode *assignment) {
    const IrNode *sum = assignment->args[1];
    return sum->op == IR_ADD && sum->type == IR_INT32 && sum->args[1]->op == IR_CONST && sum->args[1]->bits == 1 &&
           is_old_value(emitter, sum->args[0], assignment);
}

/* The c of `x := if c then e else !x`, or of `flag := c || !flag`, which is how a branch that only assigns is left by
 * if-conversion. Otherwise NULL. */
static const IrNode *condition_of_change(const Emitter *emitter, const IrNode *assignment) {
    const IrNode *value = assignment->args[1];
    if (value->op == IR_SELECT && is_old_value(emitter, value->args[2], assignment))
        return value->args[0];
    bool is_flag = value->op == IR_OR && value->type == IR_BOOL && is_old_value(emitter, value->args[1], assignment);
    return is_flag ? value->args[0] : NULL;
}

/* The new value in the active lanes, and the old one in the others. A condition joins the mask, to save a blend. */
static Lanes blend_assignment(Emitter *emitter, const IrNode *node, const Lanes *old) {
    const IrNode *value = node->args[1], *condition = condition_of_change(emitter, node);
    if (!emitter->plan->cpu->has_mask_registers && is_increment(emitter, node))
        return lanes_binary(emitter, IR_SUB, old, emitter->mask, old->stride);
    if (!condition)
        return lanes_blend(emitter, lanes_of(emitter, value), old);
    Lanes changing = mask_narrow(emitter, lanes_of(emitter, condition), true);
    if (value->op == IR_OR)
        return lanes_binary(emitter, IR_OR, old, &changing, old->stride);
    const Lanes *mask = emitter->mask;
    emitter->mask = &changing;
    Lanes blended = lanes_blend(emitter, lanes_of(emitter, value->args[1]), old);
    emitter->mask = mask;
    return blended;
}

/* From a variable's value to what it holds, or back. */
static Lanes as_held(Emitter *emitter, const IrNode *variable, Lanes value) {
    if (!facts_of(emitter, variable)->is_negated)
        return value;
    Lanes truth = lanes_uniform(IR_BOOL, llvm_const(emitter->unit, IR_BOOL, 1, true));
    return lanes_binary(emitter, IR_XOR, &value, &truth, value.stride);
}

/* Whether it is `flag := c || !flag` under a mask, for a flag that each lane has its own of. */
static bool raises_flag(const Emitter *emitter, const IrNode *node) {
    Stride own = lanes_of(emitter, node->args[0])->stride, varying = gang_varying(emitter->gang);
    return emitter->mask && node->args[1]->op == IR_OR && own.x == varying.x && own.y == varying.y &&
           condition_of_change(emitter, node);
}

/* A comparison can take a mask for nothing. So a flag that needs no blend uses that form too, or there would be two. */
void local_assign(Emitter *emitter, const IrNode *node) {
    const IrNode *local = node->args[0];
    const Lanes *variable = lanes_of(emitter, local);
    Lanes value;
    if (raises_flag(emitter, node) && facts_of(emitter, local)->is_negated) {
        Lanes leaving = mask_narrow(emitter, lanes_of(emitter, condition_of_change(emitter, node)), true);
        Lanes old = variable_get(emitter, variable), staying = as_held(emitter, local, leaving);
        value = lanes_binary(emitter, IR_AND, &old, &staying, old.stride);
    } else if (behaviour_of(emitter, node)->is_blended ||
               (raises_flag(emitter, node) && emitter->plan->cpu->has_mask_registers)) {
        Lanes old = as_held(emitter, local, variable_get(emitter, variable));
        value = as_held(emitter, local, blend_assignment(emitter, node, &old));
    } else {
        value = as_held(emitter, local, *lanes_of(emitter, node->args[1]));
    }
    variable_set(emitter, variable, &value);
}

void local_declare(Emitter *emitter, const IrNode *node) {
    Lanes *variable = &emitter->slots[node->id].lanes;
    Lanes initial = as_held(emitter, node, *lanes_of(emitter, node->args[0]));
    *variable = variable_create(emitter, node->type, behaviour_of(emitter, node)->stride);
    variable_set(emitter, variable, &initial);
}

Lanes local_read(Emitter *emitter, const IrNode *node) {
    return as_held(emitter, node->args[0], variable_get(emitter, lanes_of(emitter, node->args[0])));
}
