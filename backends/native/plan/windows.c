/* Finding loads whose lanes have no stride, but probably lie close together.
 *
 *     source.(y / 2 * w + x / 2)                      a coarser grid
 *     source.(int_of_float (float x *. scale))        a resized picture
 *     bias.(i mod 3)                                  a few elements, over and over
 *
 * It is only a guess, which each load tests: see emit/windows.c. */
#include "backends/native/plan/steps.h"

#include <stdlib.h>

static bool is_constant_up_to(const IrNode *node, int most) {
    return node->op == IR_CONST && node->bits <= (IrBits)most;
}

static bool is_uniform(const Gang *gang, const IrNode *node) {
    return gang->behaviours[node->id].stride.x == 0;
}

static Spacing widest_operand(const Gang *gang, const IrNode *node) {
    Spacing spacing = SPACING_CLOSE;
    for (int i = node->op == IR_SELECT; i < ir_operand_count(node); i++)
        spacing = MAX(spacing, gang->behaviours[node->args[i]->id].spacing);
    return spacing;
}

Spacing plan_find_spacing(const Gang *gang, const IrNode *node) {
    int64_t stride = gang->behaviours[node->id].stride.x;
    if (stride != STRIDE_VARYING)
        return llabs(stride) <= 1 ? SPACING_CLOSE : SPACING_SMOOTH;
    Spacing widest = widest_operand(gang, node), scaled = MAX(widest, SPACING_SMOOTH);
    Spacing reduced = widest == SPACING_ANY ? SPACING_ANY : SPACING_CLOSE;
    bool is_integer = ir_type_is_integer(node->type);
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_NEG:
    case IR_ABS:
    case IR_MIN:
    case IR_MAX:
    case IR_FLOOR:
    case IR_CEIL: return widest;
    case IR_SELECT: return is_uniform(gang, node->args[1]) && is_uniform(gang, node->args[2]) ? SPACING_ANY : widest;
    case IR_FMA: return scaled;
    case IR_MUL:
        return is_constant_up_to(node->args[0], MAX_PICKED_STRIDE) ||
                       is_constant_up_to(node->args[1], MAX_PICKED_STRIDE)
                   ? widest
                   : scaled;
    case IR_SHL: return is_constant_up_to(node->args[1], 2) ? widest : scaled;
    case IR_CONVERT: return is_integer && ir_type_is_float(node->args[0]->type) ? reduced : widest;
    case IR_DIV:
    case IR_ASR:
    case IR_LSR: return is_integer ? reduced : scaled;
    case IR_REM:
    case IR_AND: return is_constant_up_to(node->args[1], gang->lanes) ? SPACING_CLOSE : SPACING_ANY;
    case IR_XOR: return is_constant_up_to(node->args[1], gang->lanes / 2) ? widest : SPACING_ANY;
    default: return SPACING_ANY;
    }
}

bool plan_tries_window(const Plan *plan, const Gang *gang, const IrNode *access) {
    const Behaviour *index = &gang->behaviours[access->args[0]->id];
    return access->op == IR_LOAD && index->likely.x == STRIDE_VARYING && index->spacing == SPACING_CLOSE &&
           plan->cpu->permute && gang->lanes == plan->cpu->lanes && plan_is_main_gang(plan, gang) &&
           plan_is_contiguous(access, 1) && !plan_is_interleaved(plan, access->memory) && !plan->is_across_blocks;
}
