/* Lowering what ties a thread to the others: its position, barriers, fences and warp operations. */
#include "core/kernel/lower/state.h"

static IrNode *lower_along(Lower *lower, const Term *term, IrNode *axis) {
    Position position = term->intrinsic->detail;
    if (axis->op == IR_CONST && axis->bits < 3)
        return lower_position(lower, position, (int)axis->bits);
    if (axis->op == IR_CONST && term->parts.items[0]->kind == TERM_CONSTANT)
        lower_fail(lower, term->parts.items[0]->span, "the axes are 0, 1 and 2, but this is %d", (int32_t)axis->bits);
    IrBuilder *builder = &lower->builder;
    IrNode *axes = lower_int(lower, 3), *result = lower_position(lower, position, 0);
    IrSite site = {.kind = IR_SITE_INDEX, .span = term->span, .subject = "the launch's axes"};
    lower_check(lower, ir_binary(builder, IR_BELOW, axis, axes), site, axis, axes);
    for (int other = 1; other < 3; other++) {
        IrNode *is_other = ir_binary(builder, IR_EQ, axis, lower_int(lower, other));
        result = ir_ternary(builder, IR_SELECT, is_other, lower_position(lower, position, other), result);
    }
    return result;
}

IrNode *lower_lane(Lower *lower) {
    IrNode *rank = ir_thread_rank(&lower->builder);
    return ir_binary(&lower->builder, IR_AND, rank, lower_int(lower, IR_WARP_SIZE - 1));
}

IrNode *lower_meeting(Lower *lower, IrOp op, IrType type, IrNode *a, IrNode *b) {
    IrNode *node = ir_emit(&lower->builder, op, type, a, b, NULL);
    LIST_PUSH(&lower->scratch, &lower->meetings, (Meeting){node, lower->calls, lower->collective});
    return node;
}

Row lower_shuffle_from(Lower *lower, Row value, IrNode *lane) {
    IrBuilder *builder = &lower->builder;
    Row moved = row_new(lower, value.count);
    for (size_t i = 0; i < value.count; i++) {
        IrNode *own = ir_pack(builder, value.items[i]);
        moved.items[i] =
            ir_unpack(builder, lower_meeting(lower, IR_SHUFFLE, own->type, own, lane), value.items[i]->type);
    }
    return moved;
}

static Row lower_shuffle(Lower *lower, Shuffle shuffle, Row value, IrNode *operand) {
    static const IrOp combined_by[] = {[SHUFFLE_UP] = IR_SUB, [SHUFFLE_DOWN] = IR_ADD, [SHUFFLE_XOR] = IR_XOR};
    IrBuilder *builder = &lower->builder;
    IrNode *lane = lower_lane(lower);
    IrNode *source = shuffle == SHUFFLE_FROM ? operand : ir_binary(builder, combined_by[shuffle], lane, operand);
    IrNode *exists =
        ir_binary(builder, IR_BELOW, shuffle == SHUFFLE_XOR ? operand : source, lower_int(lower, IR_WARP_SIZE));
    return lower_shuffle_from(lower, value, ir_ternary(builder, IR_SELECT, exists, source, lane));
}

static IrNode *lower_vote(Lower *lower, Vote vote, IrNode *holds) {
    IrNode *ballot = lower_meeting(lower, IR_BALLOT, IR_INT32, holds, NULL);
    if (vote == VOTE_BALLOT)
        return ballot;
    return ir_binary(&lower->builder, vote == VOTE_ALL ? IR_EQ : IR_NE, ballot,
                     lower_int(lower, vote == VOTE_ALL ? -1 : 0));
}

Row lower_team_intrinsic(Lower *lower, const Term *term, const Row *args) {
    const Intrinsic *row = term->intrinsic;
    switch (row->action) {
    case ACTION_POSITION:
        return row_of(lower, term->parts.count ? lower_along(lower, term, args[0].items[0])
                                               : lower_position(lower, row->detail, row->axis));
    case ACTION_LANE: return row_of(lower, lower_lane(lower));
    case ACTION_SHUFFLE: return lower_shuffle(lower, row->detail, args[0], args[1].items[0]);
    case ACTION_VOTE: return row_of(lower, lower_vote(lower, row->detail, args[0].items[0]));
    case ACTION_BARRIER: lower_meeting(lower, IR_BARRIER, IR_VOID, NULL, NULL); break;
    default: ir_emit(&lower->builder, row->detail, IR_VOID, NULL, NULL, NULL); break;
    }
    return (Row){0};
}
