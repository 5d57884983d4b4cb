/* The statements of a region, for one gang. Where lanes part ways the gang takes both, each under a mask. */
#include "backends/native/emit/statements.h"

#include "backends/native/emit/access.h"
#include "backends/native/emit/checks.h"
#include "backends/native/emit/groups.h"
#include "backends/native/emit/locals.h"
#include "backends/native/emit/queues.h"
#include "backends/native/emit/serial.h"
#include "backends/native/emit/warps.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/eval.h"

/* The lanes past the last block repeat it. */
static Lanes neighbouring_blocks(Emitter *emitter) {
    Lanes ids = {IR_INT32, {1, 0}, {emitter->block[0]}};
    LLVMValueRef last = llvm_splat(emitter->unit, emit_offset(emitter, emitter->grid[0], -1), emitter->gang->lanes);
    return (Lanes){IR_INT32, {STRIDE_VARYING, 0}, {emit_least(emitter, lanes_vector(emitter, &ids, 0, 0), last)}};
}

static Lanes position(Emitter *emitter, const IrNode *node, int axis) {
    const Plan *plan = emitter->plan;
    if (plan->is_across_blocks && node->op == IR_BLOCK_ID)
        return axis == 0 ? neighbouring_blocks(emitter) : lanes_uniform(IR_INT32, emitter->block[axis]);
    int along = plan_thread_axis(plan, axis);
    if (plan->cooperates && node->op == IR_BLOCK_ID)
        return lanes_uniform(IR_INT32, emitter->block[along]);
    bool has_lanes = along == 0 && plan->lanes > 1 && !plan->is_across_blocks;
    Lanes global = {IR_INT32, {has_lanes, along == 1 && emitter->gang->rows > 1}, {emitter->origin[along]}};
    if (plan->cooperates || plan->facts[node->id].global_axis >= 0)
        return global;
    Lanes result = lanes_widen(emitter, &global, behaviour_of(emitter, node)->stride);
    FOR_EACH_PART (emitter, result.stride, row, column) {
        LLVMValueRef *part = &result.parts[part_at(emitter, row, column)];
        LLVMValueRef size = llvm_const(emitter->unit, IR_INT32, llvm_lanes(*part), plan->block[along]);
        *part = LLVMBuildBinOp(emitter->builder, node->op == IR_BLOCK_ID ? LLVMUDiv : LLVMURem, *part, size, "");
    }
    return result;
}

static Lanes compute(Emitter *emitter, const IrNode *node) {
    const Lanes *operands[3] = {NULL};
    for (int i = 0; i < ir_operand_count(node); i++)
        operands[i] = lanes_of(emitter, node->args[i]);
    return lanes_compute(emitter, node, operands, behaviour_of(emitter, node)->stride);
}

/* A function takes and gives one part, of which a uniform result is the first lane. */
static Lanes call(Emitter *emitter, const IrNode *node) {
    LLVMValueRef function = emitter->callees[plan_callee_number(emitter->plan, node)];
    Lanes result = {.type = node->type, .stride = behaviour_of(emitter, node)->stride};
    FOR_EACH_PART (emitter, result.stride, row, column) {
        LLVMValueRef arguments[3];
        for (int i = 0; i < ir_operand_count(node); i++)
            arguments[i] = lanes_vector(emitter, lanes_of(emitter, node->args[i]), row, column);
        LLVMValueRef part = LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(function), function, arguments,
                                           ir_operand_count(node), "");
        if (result.stride.x == 0) {
            part = node->type == IR_BOOL ? lanes_to_bits(emitter, part) : part;
            part = LLVMBuildExtractElement(emitter->builder, part, emit_int(emitter, 0), "");
        }
        result.parts[part_at(emitter, row, column)] = part;
    }
    return result;
}

/* A private array may be known to hold the same for all threads, though each has its own. */
static Lanes load(Emitter *emitter, const IrNode *node) {
    Lanes value = access_emit(emitter, node);
    if (stride_is_uniform(value.stride) || !stride_is_uniform(behaviour_of(emitter, node)->stride))
        return value;
    LaneReader reader = serial_reader(emitter, &value, 0);
    LLVMValueRef lane = mask_first_lane(emitter, mask_bits(emitter, emitter->mask));
    return lanes_uniform(node->type, serial_read(emitter, &reader, lane));
}

/* Whether the node is a load or a blended store of an interleaved array's element that was loaded just before the
 * branch, and so is in bounds whichever lanes take that. A compare-and-swap of two elements has this form. */
static bool repeats_access(const Emitter *emitter, const IrNode *node, const IrBlock *arm) {
    if ((node->op != IR_LOAD && node->op != IR_STORE) || !plan_is_interleaved(emitter->plan, node->memory) ||
        !stride_is_uniform(behaviour_of(emitter, node->args[0])->stride))
        return false;
    const IrNode *branch = emitter->plan->facts[arm->items[0]->id - 1].node;
    if (branch->op != IR_IF || &branch->body != arm)
        return false;
    for (uint32_t id = branch->id; id > node->args[0]->id + 1 && branch->id - id < MAX_UNTESTED_BODY; id--) {
        const IrNode *before = emitter->plan->facts[id - 1].node;
        if (ir_op_class(before->op) > IR_READ)
            return false;
        if (before->op == IR_LOAD && before->memory == node->memory && before->args[0] == node->args[0])
            return facts_of(emitter, before)->last_use >= branch->id;
    }
    return false;
}

/* Such a load touches nothing if its mask is empty, as in `a.(i) = 2 && b.(i) = 1`. */
static bool is_masked_run(const Emitter *emitter, const IrNode *node) {
    return node->op == IR_LOAD && node->memory->space == IR_VECTOR && !facts_of(emitter, node)->group &&
           plan_is_main_gang(emitter->plan, emitter->gang) &&
           plan_is_contiguous(node, behaviour_of(emitter, node->args[0])->stride.x);
}

/* Whether a block is safe to run with no lane active, and takes at most that long. */
static bool may_run_idle(const Emitter *emitter, const IrBlock *block, int most) {
    if (block->count == 0)
        return true;
    for (uint32_t id = block->items[0]->id; id < block->items[block->count - 1]->end && most >= 0; id++) {
        const IrNode *node = emitter->plan->facts[id].node;
        if ((node->memory && !is_masked_run(emitter, node) && !repeats_access(emitter, node, block)) ||
            ir_op_is_loop(node->op) || ir_op_class(node->op) == IR_SYNC || node->op == IR_CHECK)
            return false;
        most -= node->op == IR_SET ? 1 : ir_cost(&ir_cpu_costs, node);
    }
    return most >= 0;
}

static void emit_arm(Emitter *emitter, const IrBlock *arm, const Lanes *condition, bool wanted) {
    const Lanes *outer = emitter->mask;
    Lanes mask = mask_narrow(emitter, condition, wanted);
    LLVMBasicBlockRef after =
        may_run_idle(emitter, arm, MAX_UNTESTED_ARM) ? NULL : emit_when(emitter, mask_any(emitter, &mask));
    emitter->mask = &mask;
    emit_block(emitter, arm);
    emitter->mask = outer;
    if (after)
        emit_jump(emitter, after, after);
}

static LLVMBasicBlockRef begin_loop(Emitter *emitter) {
    LLVMBasicBlockRef top = llvm_add_block(emitter->unit, "loop");
    emit_jump(emitter, top, top);
    return top;
}

/* Returns the uniform parts of a loop's condition, and narrows the current mask, if given it, by the others. */
static LLVMValueRef for_conjuncts(Emitter *emitter, const IrNode *test, const IrNode *loop, Lanes *mask) {
    const Lanes *value = lanes_of(emitter, test);
    if (stride_is_uniform(value->stride))
        return value->parts[0];
    if (test->op == IR_AND && test->id > loop->id) {
        LLVMValueRef left = for_conjuncts(emitter, test->args[0], loop, mask);
        return LLVMBuildAnd(emitter->builder, left, for_conjuncts(emitter, test->args[1], loop, mask), "");
    }
    if (mask)
        *mask = mask_narrow(emitter, value, true);
    return llvm_const(emitter->unit, IR_BOOL, 1, true);
}

static void emit_divergent_while(Emitter *emitter, const IrNode *node) {
    const Lanes *outer = emitter->mask;
    Lanes looping = variable_create(emitter, IR_BOOL, gang_varying(emitter->gang));
    Lanes everyone = lanes_uniform(IR_BOOL, llvm_const(emitter->unit, IR_BOOL, 1, true));
    variable_set(emitter, &looping, outer ? outer : &everyone);
    LLVMBasicBlockRef top = begin_loop(emitter);
    emit_poll(emitter, node);
    Lanes mask = variable_get(emitter, &looping);
    emitter->mask = &mask;
    emit_block(emitter, &node->other);
    LLVMBasicBlockRef after = emit_when(emitter, for_conjuncts(emitter, node->args[0], node, NULL));
    for_conjuncts(emitter, node->args[0], node, &mask);
    if (!plan_condition_is_mask(emitter->plan, emitter->gang, node))
        variable_set(emitter, &looping, &mask);
    if (may_run_idle(emitter, &node->body, MAX_UNTESTED_BODY)) {
        /* With the test last, the head and body are one block, and the head's values need not outlive it. */
        emit_block(emitter, &node->body);
        LLVMBuildCondBr(emitter->builder, mask_any(emitter, &mask), top, after);
    } else {
        LLVMBasicBlockRef body = llvm_add_block(emitter->unit, "body");
        LLVMBuildCondBr(emitter->builder, mask_any(emitter, &mask), body, after);
        LLVMPositionBuilderAtEnd(emitter->builder, body);
        emit_block(emitter, &node->body);
        LLVMBuildBr(emitter->builder, top);
    }
    LLVMPositionBuilderAtEnd(emitter->builder, after);
    emitter->mask = outer;
}

static Lanes step_of(Emitter *emitter, const IrNode *loop) {
    return lanes_uniform(loop->type, llvm_const(emitter->unit, loop->type, 1, ir_int_bits(loop->type, loop->step)));
}

static void emit_divergent_for(Emitter *emitter, const IrNode *node) {
    const Lanes *outer = emitter->mask, *first = lanes_of(emitter, node->args[0]),
                *last = lanes_of(emitter, node->args[1]);
    Stride varying = gang_varying(emitter->gang), stride = behaviour_of(emitter, node)->stride;
    Lanes looping = variable_create(emitter, IR_BOOL, varying), counter = variable_create(emitter, node->type, stride);
    Lanes has_iterations =
        lanes_binary(emitter, IR_LE, node->step > 0 ? first : last, node->step > 0 ? last : first, varying);
    Lanes mask = mask_narrow(emitter, &has_iterations, true);
    variable_set(emitter, &looping, &mask);
    variable_set(emitter, &counter, first);
    LLVMBasicBlockRef top = begin_loop(emitter);
    emit_poll(emitter, node);
    mask = variable_get(emitter, &looping);
    LLVMBasicBlockRef after = emit_when(emitter, mask_any(emitter, &mask));
    emitter->mask = &mask;
    Lanes count = emitter->slots[node->id].lanes = variable_get(emitter, &counter);
    emit_block(emitter, &node->body);
    Lanes step = step_of(emitter, node), next = lanes_binary(emitter, IR_ADD, &count, &step, stride);
    Lanes goes_on = lanes_binary(emitter, IR_NE, &count, last, varying);
    mask = mask_narrow(emitter, &goes_on, true);
    variable_set(emitter, &counter, &next);
    variable_set(emitter, &looping, &mask);
    emit_jump(emitter, top, after);
    emitter->mask = outer;
}

static void emit_divergent_control(Emitter *emitter, const IrNode *node) {
    if (node->op == IR_WHILE) {
        emit_divergent_while(emitter, node);
    } else if (node->op == IR_FOR) {
        emit_divergent_for(emitter, node);
    } else {
        emit_arm(emitter, &node->body, lanes_of(emitter, node->args[0]), true);
        emit_arm(emitter, &node->other, lanes_of(emitter, node->args[0]), false);
    }
}

static void emit_uniform_for(Emitter *emitter, const IrNode *node, LLVMValueRef first, LLVMValueRef last,
                             void (*contents)(Emitter *, const IrBlock *)) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef has_iterations = LLVMBuildICmp(builder, node->step > 0 ? LLVMIntSLE : LLVMIntSGE, first, last, "");
    LLVMBasicBlockRef after = emit_when(emitter, has_iterations), before = LLVMGetInsertBlock(builder),
                      top = begin_loop(emitter);
    LLVMValueRef counter = LLVMBuildPhi(builder, LLVMTypeOf(first), "");
    emitter->slots[node->id].lanes = lanes_uniform(node->type, counter);
    emit_poll(emitter, node);
    contents(emitter, &node->body);
    LLVMValueRef next = LLVMBuildAdd(builder, counter, step_of(emitter, node).parts[0], "");
    LLVMAddIncoming(counter, (LLVMValueRef[]){first, next}, (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)},
                    2);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, counter, last, ""), top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

void emit_uniform_control(Emitter *emitter, const IrNode *node, void (*contents)(Emitter *, const IrBlock *),
                          LLVMValueRef (*operand)(Emitter *, const IrNode *)) {
    if (node->op == IR_FOR) {
        LLVMValueRef first = operand(emitter, node->args[0]);
        emit_uniform_for(emitter, node, first, operand(emitter, node->args[1]), contents);
    } else if (node->op == IR_WHILE) {
        LLVMBasicBlockRef top = begin_loop(emitter);
        emit_poll(emitter, node);
        contents(emitter, &node->other);
        LLVMBasicBlockRef after = emit_when(emitter, operand(emitter, node->args[0]));
        contents(emitter, &node->body);
        emit_jump(emitter, top, after);
    } else {
        LLVMBasicBlockRef otherwise = emit_when(emitter, operand(emitter, node->args[0]));
        LLVMBasicBlockRef after = llvm_add_block(emitter->unit, "after");
        contents(emitter, &node->body);
        emit_jump(emitter, after, otherwise);
        contents(emitter, &node->other);
        emit_jump(emitter, after, after);
    }
}

static LLVMValueRef scalar_of(Emitter *emitter, const IrNode *node) {
    return lanes_of(emitter, node)->parts[0];
}

static void emit_control(Emitter *emitter, const IrNode *node) {
    if (behaviour_of(emitter, node)->diverges)
        emit_divergent_control(emitter, node);
    else
        emit_uniform_control(emitter, node, emit_block, scalar_of);
}

/* Within a run, a value moves on from the run's first gang by its stride. */
static Lanes continue_run(Emitter *emitter, const IrNode *node) {
    const Lanes *start = emitter->slots[node->id].at_run_start;
    Lanes value = {.type = start->type, .stride = start->stride};
    for (int row = 0; row < held_rows(emitter, value.stride); row++)
        value.parts[part_at(emitter, row, 0)] = start->parts[row * emitter->plan->wide.columns];
    if (value.stride.x == 0)
        return value;
    LLVMValueRef moved = LLVMBuildSub(emitter->builder, emitter->origin[0], emitter->run_start, "");
    moved = LLVMBuildMul(emitter->builder, moved, emit_int(emitter, value.stride.x), "");
    FOR_EACH_PART (emitter, value.stride, row, column) {
        LLVMValueRef *part = &value.parts[part_at(emitter, row, column)];
        *part = LLVMBuildAdd(emitter->builder, *part, moved, "");
    }
    return value;
}

static Lanes result_of(Emitter *emitter, const IrNode *node) {
    int global_axis = emitter->plan->facts[node->id].global_axis;
    if (global_axis >= 0)
        return position(emitter, node, global_axis);
    if (facts_of(emitter, node)->is_lane_id)
        return (Lanes){IR_INT32, {1, 0}, {emit_int(emitter, 0)}};
    if (emitter->run_start && emitter->slots[node->id].run == emitter->run_start)
        return continue_run(emitter, node);
    switch (node->op) {
    case IR_PARAM: return (Lanes){node->type, behaviour_of(emitter, node)->stride, {emitter->params[node->index]}};
    case IR_CALL: return call(emitter, node);
    case IR_GRID_SIZE: return lanes_uniform(IR_INT32, emitter->grid[node->index]);
    case IR_THREAD_ID:
    case IR_BLOCK_ID: return position(emitter, node, (int)node->index);
    case IR_GET: return local_read(emitter, node);
    case IR_LOAD: return load(emitter, node);
    case IR_SHUFFLE: return emit_shuffle(emitter, node);
    case IR_BALLOT: return emit_ballot(emitter, node);
    case IR_ATOMIC: return access_emit(emitter, node);
    default: return compute(emitter, node);
    }
}

void emit_statement(Emitter *emitter, const IrNode *node) {
    Slot *slot = &emitter->slots[node->id];
    Stride stride = behaviour_of(emitter, node)->stride;
    if (ir_op_class(node->op) <= IR_INPUT && !facts_of(emitter, node)->is_used)
        return;
    switch (node->op) {
    case IR_LOCAL: local_declare(emitter, node); break;
    case IR_SET: local_assign(emitter, node); break;
    case IR_STORE:
    case IR_CLEAR: access_emit(emitter, node); break;
    case IR_FENCE_BLOCK:
    case IR_FENCE_DEVICE:
        LLVMBuildFence(emitter->builder, LLVMAtomicOrderingSequentiallyConsistent,
                       node->op == IR_FENCE_BLOCK && emitter->plan->cooperates, "");
        break;
    case IR_RETURN:
        LLVMBuildRet(emitter->builder, lanes_vector(emitter, lanes_of(emitter, node->args[0]), 0, 0));
        break;
    case IR_CHECK: emit_check(emitter, node); break;
    case IR_IF:
    case IR_WHILE:
    case IR_FOR: emit_control(emitter, node); break;
    default: {
        Lanes result = result_of(emitter, node);
        slot->lanes = lanes_widen(emitter, &result, stride);
    }
    }
}

void emit_block(Emitter *emitter, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        if (i > 0 && i % MAX_BLOCK_NODES == 0 && (emitter->plan->is_large || emitter->plan->effort == EFFORT_BASELINE))
            emit_block_break(emitter);
        if (facts_of(emitter, block->items[i])->is_queued)
            queue_emit(emitter, block->items[i]);
        else if (!groups_emit(emitter, block->items[i]))
            emit_statement(emitter, block->items[i]);
    }
}
