/* Narrow lanes for kernels on bytes: a register holds two or four times as many integers if each is cut to 16 or 8
 * bits.
 *
 * The low bits of a sum, a product or a bitwise operation depend only on the low bits of its operands, and a byte that
 * is stored needs no more. Any other operation needs operands whose range shows that nothing was cut. With one
 * exception: a sum of bytes that is only compared with a small number, as a count of neighbours is, may stop at 255. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/proofs.h"

/* Lanes of 8 bits are unsigned. Those of 16 are signed, except for a shift or a division. Their ends are left out, so
 * that a uniform operand of a comparison may be clamped to them. */
static const Range byte_lane = {0, UINT8_MAX}, signed_lane = {INT16_MIN + 1, INT16_MAX - 1},
                   unsigned_lane = {0, UINT16_MAX};

typedef struct Fit {
    const Plan *plan;
    Gang *gang;
    const Range *ranges;
    int bits;
} Fit;

static bool is_varying(const Gang *gang, const IrNode *node) {
    return gang->behaviours[node->id].stride.x == STRIDE_VARYING;
}

static bool is_within(const Fit *fit, const IrNode *node, Range range) {
    return node->type == IR_INT32 && range_includes(range, fit->ranges[node->id]);
}

static bool saturates(const Fit *fit, const IrNode *node) {
    return fit->gang->behaviours[node->id].saturates;
}

/* Whether the node gives the same result if one of its operands stops at 255. */
static bool accepts_saturated(const Fit *fit, const IrNode *node, int operand) {
    if (node->op == IR_ADD)
        return saturates(fit, node);
    if (node->op == IR_MIN)
        return is_within(fit, node->args[1 - operand], byte_lane);
    return ir_op_compares(node->op) && is_within(fit, node->args[1 - operand], (Range){0, UINT8_MAX - 1});
}

/* Every sum that could is marked, and then those are unmarked whose low bits something needs. */
static void find_saturating_sums(const Fit *fit) {
    uint32_t count = fit->plan->kernel->node_count;
    Range natural = {0, INT32_MAX};
    for (uint32_t id = 0; id < count; id++) {
        const IrNode *node = fit->plan->facts[id].node;
        fit->gang->behaviours[id].saturates = fit->bits == 8 && node->op == IR_ADD && is_varying(fit->gang, node) &&
                                              is_within(fit, node, natural) && !is_within(fit, node, byte_lane);
    }
    for (uint32_t id = count; id-- > 0;) {
        const IrNode *node = fit->plan->facts[id].node;
        for (int i = 0; i < ir_operand_count(node); i++)
            if (saturates(fit, node->args[i]) && !accepts_saturated(fit, node, i))
                fit->gang->behaviours[node->args[i]->id].saturates = false;
    }
}

static bool operands_are_whole(const Fit *fit, const IrNode *node) {
    for (int i = 0; i < ir_operand_count(node); i++) {
        const IrNode *operand = node->args[i];
        bool is_clamped = fit->bits == 16 && ir_op_compares(node->op) && operand->type == IR_INT32 &&
                          fit->gang->behaviours[operand->id].stride.x == 0;
        if (operand->type != IR_BOOL && !is_clamped && !saturates(fit, operand) &&
            !is_within(fit, operand, fit->bits == 8 ? byte_lane : signed_lane))
            return false;
    }
    return true;
}

static bool has_constant_between(const IrNode *node, IrBits least, IrBits most) {
    return node->args[1]->op == IR_CONST && node->args[1]->bits >= least && node->args[1]->bits <= most;
}

/* For a node whose result varies. Processors cannot multiply or shift bytes, so those ask for 16 bits. */
static bool result_fits(const Fit *fit, const IrNode *node) {
    if (node->type != IR_INT32 && node->type != IR_BOOL)
        return false;
    bool has_16_bits = fit->bits == 16;
    switch (node->op) {
    case IR_LOCAL:
    case IR_GET:
    case IR_LOAD:
    case IR_SUB:
    case IR_NEG:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
    case IR_SELECT: return true;
    case IR_ADD: return !saturates(fit, node) || operands_are_whole(fit, node);
    case IR_MUL: return has_16_bits;
    case IR_SHL: return has_16_bits && has_constant_between(node, 0, 15);
    case IR_LSR:
    case IR_ASR:
        return has_16_bits && has_constant_between(node, 0, 15) && is_within(fit, node->args[0], unsigned_lane);
    case IR_DIV:
    case IR_REM:
        return has_16_bits && has_constant_between(node, 1, UINT16_MAX) && is_within(fit, node->args[0], unsigned_lane);
    case IR_ABS: return has_16_bits && operands_are_whole(fit, node);
    case IR_MIN:
    case IR_MAX:
    case IR_EQ:
    case IR_NE:
    case IR_LT:
    case IR_LE: return operands_are_whole(fit, node);
    default: return false;
    }
}

static bool results_fit(const Fit *fit) {
    find_saturating_sums(fit);
    for (uint32_t id = 0; id < fit->plan->kernel->node_count; id++) {
        const Facts *facts = &fit->plan->facts[id];
        bool is_dead = !facts->is_used && ir_op_class(facts->node->op) <= IR_INPUT;
        if (is_varying(fit->gang, facts->node) && !is_dead && !result_fits(fit, facts->node))
            return false;
    }
    return true;
}

/* Each access must be one scalar for the gang, or a run of bytes. */
static bool access_fits(const Gang *gang, const IrNode *node) {
    if ((node->op != IR_LOAD && node->op != IR_STORE) || node->memory->space != IR_VECTOR)
        return false;
    int64_t stride = gang->behaviours[node->args[0]->id].stride.x;
    if (stride == 0)
        return node->op == IR_LOAD;
    return stride == 1 && node->memory->element == SCALAR_UINT8;
}

static bool statement_fits(const Gang *gang, const IrNode *node) {
    if (node->memory)
        return access_fits(gang, node);
    if (node->op == IR_CHECK)
        return !is_varying(gang, node->args[0]) && !is_varying(gang, node->args[1]) && !is_varying(gang, node->args[2]);
    return node->op != IR_FOR || !gang->behaviours[node->id].diverges;
}

int plan_find_short_lanes(const Plan *plan, Gang *gang) {
    bool loads_bytes = false;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (!statement_fits(gang, node))
            return 0;
        loads_bytes |= node->op == IR_LOAD && is_varying(gang, node);
    }
    if (!loads_bytes)
        return 0;
    Fit fit = {plan, gang, ir_find_ranges(plan->arena, plan->kernel), .bits = gang->columns >= 4 ? 8 : 16};
    while (fit.bits <= 16 && !results_fit(&fit))
        fit.bits *= 2;
    return fit.bits <= 16 ? fit.bits : 0;
}
