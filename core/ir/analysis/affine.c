/* Affine forms and lane strides. Both rest on linear_factors, the one place that knows which operations are linear. */
#include "core/ir/analysis/affine.h"

/* The operations that one form looks through. An expression may use a value twice, so its tree can be exponential. */
enum { MAX_EXPANDED_NODES = 48 };

static bool value_of(const IrNode *node, const IrLaunchValues *launch, uint32_t *value);

/* Whether the node is factors[0] times its first operand plus factors[1] times its second. */
static bool linear_factors(const IrNode *node, const IrLaunchValues *launch, uint32_t factors[2]) {
    factors[0] = factors[1] = 0;
    if (node->type != IR_INT32)
        return false;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
        factors[0] = 1;
        factors[1] = node->op == IR_ADD ? 1 : UINT32_MAX;
        return true;
    case IR_NEG: factors[0] = UINT32_MAX; return true;
    case IR_MUL: return value_of(node->args[1], launch, &factors[0]) || value_of(node->args[0], launch, &factors[1]);
    case IR_SHL:
        if (!value_of(node->args[1], launch, &factors[0]))
            return false;
        factors[0] = 1U << (factors[0] & 31);
        return true;
    default: return false;
    }
}

/* The value of a constant, or of one of the launch's scalars, or of one sum or product of those. */
static bool value_of(const IrNode *node, const IrLaunchValues *launch, uint32_t *value) {
    if (node->op == IR_CONST) {
        *value = (uint32_t)node->bits;
        return true;
    }
    if (!launch)
        return false;
    if (node->op == IR_PARAM || node->op == IR_GRID_SIZE) {
        *value = node->op == IR_PARAM ? (uint32_t)launch->scalars[node->index] : (uint32_t)launch->grid[node->index];
        return true;
    }
    uint32_t a, b;
    bool is_arithmetic = node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL;
    if (!is_arithmetic || node->args[0]->args[0] || node->args[1]->args[0] || !value_of(node->args[0], launch, &a) ||
        !value_of(node->args[1], launch, &b))
        return false;
    if (node->op == IR_MUL)
        *value = a * b;
    else
        *value = node->op == IR_ADD ? a + b : a - b;
    return true;
}

static bool is_same_value(const IrNode *a, const IrNode *b) {
    return a == b || (a->op == b->op && ir_op_class(a->op) == IR_INPUT && a->index == b->index);
}

/* False if the form is full. */
static bool add_term(IrAffine *form, const IrNode *node, uint32_t factor) {
    int place = 0;
    while (place < form->count && !is_same_value(form->terms[place].node, node))
        place++;
    if (place == IR_MAX_TERMS)
        return false;
    if (place == form->count)
        form->terms[form->count++] = (IrTerm){node, 0};
    form->terms[place].factor = (int32_t)((uint32_t)form->terms[place].factor + factor);
    if (form->terms[place].factor == 0)
        form->terms[place] = form->terms[--form->count];
    return true;
}

typedef struct Expansion {
    IrAffine form;
    const IrLaunchValues *launch;
    int nodes_left;
} Expansion;

/* Adds `factor` times the node. False if the form has no room for it. */
static bool expand(Expansion *expansion, const IrNode *node, uint32_t factor) {
    uint32_t value, factors[2];
    if (factor == 0)
        return true;
    if (value_of(node, expansion->launch, &value)) {
        expansion->form.constant = (int32_t)((uint32_t)expansion->form.constant + factor * value);
        return true;
    }
    if (expansion->nodes_left == 0 || !linear_factors(node, expansion->launch, factors))
        return add_term(&expansion->form, node, factor);
    expansion->nodes_left--;
    return expand(expansion, node->args[0], factor * factors[0]) &&
           expand(expansion, node->args[1], factor * factors[1]);
}

IrAffine ir_affine(const IrNode *node, const IrLaunchValues *launch) {
    Expansion expansion = {.launch = launch, .nodes_left = MAX_EXPANDED_NODES};
    return expand(&expansion, node, 1) ? expansion.form : (IrAffine){.count = 1, .terms = {{node, 1}}};
}

int32_t ir_affine_factor(const IrAffine *form, IrOp input, uint32_t index) {
    for (int i = 0; i < form->count; i++)
        if (form->terms[i].node->op == input && form->terms[i].node->index == index)
            return form->terms[i].factor;
    return 0;
}

bool ir_constant_difference(const IrNode *a, const IrNode *b, int32_t *difference) {
    Expansion expansion = {.nodes_left = 2 * MAX_EXPANDED_NODES};
    if (!expand(&expansion, a, 1) || !expand(&expansion, b, UINT32_MAX) || expansion.form.count > 0)
        return false;
    *difference = expansion.form.constant;
    return true;
}

int ir_global_id_axis(const IrKernel *kernel, const IrNode *node) {
    if (node->type != IR_INT32 || (node->op != IR_ADD && node->op != IR_BLOCK_ID))
        return -1;
    IrAffine form = ir_affine(node, NULL);
    for (uint32_t axis = 0; form.constant == 0 && axis < 3; axis++) {
        int thread_terms = kernel->block[axis] > 1; /* the id within a block of one thread is 0 */
        if (form.count == 1 + thread_terms && ir_affine_factor(&form, IR_THREAD_ID, axis) == thread_terms &&
            ir_affine_factor(&form, IR_BLOCK_ID, axis) == kernel->block[axis])
            return (int)axis;
    }
    return -1;
}

bool ir_global_strides(const IrAffine *form, const int32_t block[3], int64_t strides[3]) {
    for (int i = 0; i < form->count; i++)
        if (form->terms[i].node->op != IR_THREAD_ID && form->terms[i].node->op != IR_BLOCK_ID)
            return false;
    for (int axis = 0; axis < 3; axis++) {
        int32_t block_factor = ir_affine_factor(form, IR_BLOCK_ID, axis);
        strides[axis] = block[axis] == 1 ? block_factor : ir_affine_factor(form, IR_THREAD_ID, axis);
        if (strides[axis] < 0 || strides[axis] * block[axis] != block_factor)
            return false;
    }
    return true;
}

int64_t ir_lane_stride(const IrNode *node, const int64_t operands[3]) {
    bool is_uniform = true, is_affine = true;
    for (int i = 0; i < ir_operand_count(node); i++) {
        is_uniform &= operands[i] == 0;
        is_affine &= operands[i] != STRIDE_VARYING;
    }
    if (is_uniform)
        return 0;
    if (node->op == IR_SELECT)
        return operands[0] == 0 && operands[1] == operands[2] ? operands[1] : STRIDE_VARYING;
    uint32_t factors[2];
    if (!is_affine || !linear_factors(node, NULL, factors))
        return STRIDE_VARYING;
    return (int32_t)(factors[0] * (uint32_t)operands[0] + factors[1] * (uint32_t)operands[1]);
}

static void find_lane_stride(void *context, IrNode *node) {
    int64_t *strides = context, operands[3] = {0};
    for (int i = 0; i < ir_operand_count(node); i++)
        operands[i] = strides[node->args[i]->id];
    if (ir_op_class(node->op) == IR_INPUT)
        strides[node->id] = node->op == IR_THREAD_ID && node->index == 0;
    else if (node->op == IR_FOR)
        strides[node->id] = operands[0];
    else if (ir_op_class(node->op) == IR_PURE || (node->op == IR_LOAD && node->memory->space != IR_PRIVATE))
        strides[node->id] = ir_lane_stride(node, operands);
    else
        strides[node->id] = STRIDE_VARYING;
}

int64_t *ir_find_lane_strides(const IrKernel *kernel) {
    int64_t *strides = memory_alloc((kernel->node_count + 1) * sizeof *strides);
    ir_walk(&kernel->body, find_lane_stride, strides);
    return strides;
}
