/* Narrow lanes for kernels on bytes: a register holds twice as many integers if each is cut to its low 16 bits.
 *
 * The low bits of a sum, a product or a bitwise operation depend only on the low bits of its operands, and a byte that
 * is stored needs no more. Any other operation needs operands whose range shows that nothing was cut. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/proofs.h"

/* The ends are left out, so that a uniform operand of a comparison may be clamped to them. */
static const Range signed_lane = {INT16_MIN + 1, INT16_MAX - 1}, unsigned_lane = {0, UINT16_MAX};

static bool is_varying(const Gang *gang, const IrNode *node) {
    return gang->behaviours[node->id].stride.x == STRIDE_VARYING;
}

static bool operands_fit(const Gang *gang, const Range *ranges, const IrNode *node) {
    for (int i = 0; i < ir_operand_count(node); i++) {
        const IrNode *operand = node->args[i];
        bool is_clamped = ir_op_compares(node->op) && gang->behaviours[operand->id].stride.x == 0;
        if (operand->type != IR_BOOL &&
            (operand->type != IR_INT32 || !(is_clamped || range_includes(signed_lane, ranges[operand->id]))))
            return false;
    }
    return true;
}

static bool has_constant_between(const IrNode *node, IrBits least, IrBits most) {
    return node->args[1]->op == IR_CONST && node->args[1]->bits >= least && node->args[1]->bits <= most;
}

/* For a node whose result varies. */
static bool result_fits(const Gang *gang, const Range *ranges, const IrNode *node) {
    if (node->type != IR_INT32 && node->type != IR_BOOL)
        return false;
    switch (node->op) {
    case IR_LOCAL:
    case IR_GET:
    case IR_LOAD:
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_NEG:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
    case IR_SELECT: return true;
    case IR_SHL: return has_constant_between(node, 0, 15);
    case IR_LSR:
    case IR_ASR: return has_constant_between(node, 0, 15) && range_includes(unsigned_lane, ranges[node->args[0]->id]);
    case IR_DIV:
    case IR_REM:
        return has_constant_between(node, 1, UINT16_MAX) && range_includes(unsigned_lane, ranges[node->args[0]->id]);
    case IR_MIN:
    case IR_MAX:
    case IR_ABS:
    case IR_EQ:
    case IR_NE:
    case IR_LT:
    case IR_LE: return operands_fit(gang, ranges, node);
    default: return false;
    }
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

bool plan_fits_short_lanes(const Plan *plan, const Gang *gang) {
    const IrKernel *kernel = plan->kernel;
    bool loads_bytes = false;
    for (uint32_t id = 0; id < kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (!statement_fits(gang, node))
            return false;
        loads_bytes |= node->op == IR_LOAD && is_varying(gang, node);
    }
    const Range *ranges = loads_bytes ? ir_find_ranges(plan->arena, kernel) : NULL;
    for (uint32_t id = 0; ranges && id < kernel->node_count; id++) {
        const Facts *facts = &plan->facts[id];
        bool is_dead = !facts->is_used && ir_op_class(facts->node->op) <= IR_INPUT;
        if (is_varying(gang, facts->node) && !is_dead && !result_fits(gang, ranges, facts->node))
            return false;
    }
    return loads_bytes;
}
