/* Loads and stores, each in the cheapest form that its index's lane stride allows. */
#include "backends/native/emit/access.h"

#include "backends/native/emit/assumptions.h"
#include "backends/native/emit/atomics.h"
#include "backends/native/emit/prefetch.h"
#include "backends/native/emit/rearrange.h"
#include "backends/native/emit/serial.h"
#include "backends/native/emit/sparse.h"
#include "backends/native/emit/storage.h"
#include "backends/native/emit/windows.h"

/* Ahead of its place a load may be out of bounds, and then reads the frame instead. */
static LLVMValueRef early_address(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    LLVMValueRef index = lanes_scalar(emitter, access->index, row);
    LLVMValueRef is_in_bounds =
        LLVMBuildICmp(access->builder, LLVMIntULT, index, emitter->params[access->node->memory->length], "");
    return LLVMBuildSelect(access->builder, is_in_bounds, access_address(emitter, access->node, index), emitter->frame,
                           "");
}

static LLVMValueRef load_scalar(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    if (emitter->is_early)
        return access_fetch(access, early_address(access, row), 1);
    if (emitter->mask)
        return access_fetch(access, access_address(emitter, access->node, access_row_index(access, row)), 1);
    return access_fetch(access, access_lane_address(access, row, 0), 1);
}

/* No other worker sees a shared array, and there is a margin around it that one row of lanes cannot cross. */
static bool may_overreach(const Access *access) {
    const Emitter *emitter = access->emitter;
    return access->node->memory->space == IR_SHARED && emitter->gang->rows == 1 && !emitter->plan->is_across_blocks;
}

static bool tries_window(const Access *access) {
    return plan_tries_window(access->emitter->plan, access->emitter->gang, access->node);
}

/* At known offsets, separate loads beat a gather. */
static LLVMValueRef load_strided(const Access *access, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    LLVMValueRef first = access_lane_address(access, row, column * lanes);
    LLVMValueRef part = NULL;
    for (int lane = 0; lane < lanes; lane++) {
        LLVMValueRef address =
            emit_byte_offset(emitter, first, lane * access->index->stride.x * access->node->memory->stride);
        LLVMValueRef scalar = access_fetch(access, address, 1);
        part = part ? part : LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
        part = LLVMBuildInsertElement(access->builder, part, scalar, emit_int(emitter, lane), "");
    }
    return part;
}

static LLVMValueRef load_part(const Access *access, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    Stride index = access->index->stride;
    if (index.x == 0)
        return load_scalar(access, row);
    LLVMValueRef mask = mask_part(emitter, emitter->mask, index.y == 0 ? -1 : row, column);
    if (plan_is_contiguous(access->node, index.x)) {
        LLVMValueRef address = access_lane_address(access, row, column * lanes);
        return emitter->mask && !may_overreach(access) ? access_fetch_masked(access, address, mask)
                                                       : access_fetch(access, address, lanes);
    }
    int64_t bytes = stride_is_small(index.x) ? index.x * access->node->memory->stride : 0;
    if (ir_memory_is_narrow(access->node->memory) && sparse_is_possible(access))
        return sparse_load(access, row, column, mask);
    if (!emitter->mask && bytes && bytes % access->size == 0 && bytes / access->size <= MIN(MAX_PICKED_STRIDE, lanes))
        return rearrange_pick(access, row, column, (int)(bytes / access->size));
    if (sparse_is_possible(access))
        return sparse_load(access, row, column, mask);
    if (!emitter->mask && bytes && plan_is_main_gang(emitter->plan, emitter->gang))
        return load_strided(access, row, column);
    if (tries_window(access))
        return window_load(access, row, column, mask);
    return access_gather(access, lanes_vector(emitter, access->index, row, column), mask);
}

static Stride stride_of_load(const Access *access) {
    return (Stride){access->index->stride.x ? STRIDE_VARYING : 0, access->index->stride.y ? STRIDE_VARYING : 0};
}

static Lanes load(const Access *access) {
    Emitter *emitter = access->emitter;
    if (!emitter->mask && rearrange_can_transpose(access))
        return rearrange_load_transposed(access);
    prefetch_beside(emitter, access->node, access->index);
    Lanes result = {.type = access->type, .stride = stride_of_load(access)};
    LLVMTypeRef type = lanes_part_type(emitter, result.type, result.stride);
    FOR_EACH_PART (emitter, result.stride, row, column)
        result.parts[part_at(emitter, row, column)] =
            llvm_extend_loaded(emitter->unit, access->node, load_part(access, row, column), type);
    return result;
}

static void store_runs(const Access *access, const Lanes *mask) {
    Emitter *emitter = access->emitter;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef address = access_lane_address(access, row, column * emitter->gang->lanes);
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column);
        if (mask && may_overreach(access))
            access_put(emitter, access->node, address,
                       LLVMBuildSelect(access->builder, mask_part(emitter, mask, row, column), value,
                                       access_fetch(access, address, emitter->gang->lanes), ""));
        else if (mask)
            access_put_masked(access, address, value, mask_part(emitter, mask, row, column));
        else
            access_put(emitter, access->node, address, value);
    }
}

static void store_contiguous(const Access *access) {
    Emitter *emitter = access->emitter;
    bool keeps_small = emitter->plan->effort == EFFORT_BASELINE;
    if (!emitter->mask || emitter->plan->cpu->has_mask_registers || may_overreach(access) || keeps_small) {
        store_runs(access, emitter->mask);
        return;
    }
    LLVMBasicBlockRef partly = emit_when(emitter, mask_all(emitter, emitter->mask));
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "stored");
    store_runs(access, NULL);
    emit_jump(emitter, done, partly);
    /* For narrow elements LLVM would branch for each lane, which takes three times as long. */
    if (ir_memory_is_narrow(access->node->memory))
        serial_store(emitter, access->node, access->index, false);
    else
        store_runs(access, emitter->mask);
    emit_jump(emitter, done, done);
}

static void store_strided(const Access *access) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef values = lanes_vector(emitter, access->value, row, column);
        LLVMValueRef first = access_lane_address(access, row, column * lanes);
        for (int lane = 0; lane < lanes; lane++)
            access_put(emitter, access->node,
                       emit_byte_offset(emitter, first, lane * access->index->stride.x * access->node->memory->stride),
                       LLVMBuildExtractElement(access->builder, values, emit_int(emitter, lane), ""));
    }
}

static void store(const Access *access) {
    Emitter *emitter = access->emitter;
    Stride index = access->index->stride;
    prefetch_beside(emitter, access->node, access->index);
    if (stride_is_uniform(index) && stride_is_uniform(access->value->stride))
        access_put(emitter, access->node, access_lane_address(access, 0, 0), access->value->parts[0]);
    else if (plan_is_contiguous(access->node, index.x))
        store_contiguous(access);
    else if (!emitter->mask && rearrange_can_transpose(access))
        rearrange_store_transposed(access);
    else if (sparse_is_possible(access))
        sparse_store(access);
    else if (!emitter->mask && stride_is_small(index.x) && plan_is_main_gang(emitter->plan, emitter->gang))
        store_strided(access);
    else
        serial_store(emitter, access->node, access->index, true);
}

static Lanes load_or_store(const Access *access) {
    if (!access->value)
        return load(access);
    store(access);
    return (Lanes){0};
}

static bool is_worth_testing(const Access *access) {
    const Emitter *emitter = access->emitter;
    const Behaviour *index = behaviour_of(emitter, access->node->args[0]);
    if (index->stride.x != STRIDE_VARYING || plan_is_interleaved(emitter->plan, access->node->memory) ||
        rearrange_can_transpose(access) || tries_window(access) || !plan_is_main_gang(emitter->plan, emitter->gang))
        return false;
    if (index->likely.x != STRIDE_VARYING)
        return index->likely.x >= 0 &&
               index->likely.x * access->node->memory->stride <= MAX_PICKED_STRIDE * access->size;
    return index->may_be_consecutive && plan_is_contiguous(access->node, 1);
}

/* Makes the access at the index `regular` and under `mask` if the condition holds, and otherwise as it was written. */
static Lanes access_either_way(const Access *access, LLVMValueRef condition, const Lanes *regular, const Lanes *mask) {
    Emitter *emitter = access->emitter;
    const Lanes *own_mask = emitter->mask;
    Lanes result = access->value ? (Lanes){0} : variable_create(emitter, access->type, stride_of_load(access));
    LLVMBasicBlockRef likely = llvm_add_block(emitter->unit, "regular"),
                      other = llvm_add_block(emitter->unit, "irregular");
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "accessed");
    llvm_branch_likely(emitter->unit, condition, likely, other);
    for (int is_regular = 1; is_regular >= 0; is_regular--) {
        LLVMPositionBuilderAtEnd(access->builder, is_regular ? likely : other);
        emitter->mask = is_regular ? mask : own_mask;
        Lanes index = is_regular ? *regular : assumptions_recompute(emitter, access->node->args[0]);
        Access attempt = *access;
        attempt.index = &index;
        Lanes value = load_or_store(&attempt);
        if (!access->value)
            variable_set(emitter, &result, &value);
        LLVMBuildBr(access->builder, done);
    }
    LLVMPositionBuilderAtEnd(access->builder, done);
    return access->value ? result : variable_get(emitter, &result);
}

/* The index is worked out on scalars, as the plan guesses it to be. The vector of indices is needed only if that fails.
 */
static Lanes speculate(const Access *access) {
    LLVMValueRef holds;
    Lanes regular = assumptions_speculate(access->emitter, access->node->args[0], &holds);
    return access_either_way(access, holds, &regular, access->emitter->mask);
}

/* Finding that indices are consecutive after all costs far less than a gather. */
static Lanes test_for_runs(const Access *access) {
    Emitter *emitter = access->emitter;
    Lanes run = {.type = IR_INT32, .stride = {1, access->index->stride.y}};
    FOR_EACH_PART (emitter, run.stride, row, column)
        run.parts[part_at(emitter, row, column)] = LLVMBuildExtractElement(
            access->builder, lanes_vector(emitter, access->index, row, 0), emit_int(emitter, 0), "");
    Lanes differs = lanes_binary(emitter, IR_NE, access->index, &run, stride_of_load(access));
    Lanes breaks = mask_narrow(emitter, &differs, true);
    return access_either_way(access, LLVMBuildNot(access->builder, mask_any(emitter, &breaks), ""), &run,
                             emitter->mask);
}

Lanes access_emit(Emitter *emitter, const IrNode *node) {
    if (node->op == IR_CLEAR) {
        storage_clear(emitter, node->memory);
        return (Lanes){0};
    }
    Access access = access_describe(emitter, node);
    Lanes own_index;
    if (plan_is_interleaved(emitter->plan, node->memory)) {
        if (access.index->stride.x == 0 && node->op != IR_ATOMIC)
            return storage_access_rows(&access);
        own_index = storage_index(&access);
        access.index = &own_index;
    }
    if (node->op == IR_ATOMIC)
        return atomic_emit(emitter, node, access.index);
    if (emitter->mask && rearrange_can_transpose(&access))
        return access_either_way(&access, mask_all(emitter, emitter->mask), access.index, NULL);
    if (!is_worth_testing(&access))
        return load_or_store(&access);
    return behaviour_of(emitter, node->args[0])->likely.x == STRIDE_VARYING ? test_for_runs(&access)
                                                                            : speculate(&access);
}
