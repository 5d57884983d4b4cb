/* Loads and stores, each in the cheapest form that its index's spread allows. */
#include "backends/native/access.h"

#include <llvm/Config/llvm-config.h>

LLVMValueRef access_bytes(Emitter *emitter, LLVMValueRef base, int64_t offset) {
    LLVMValueRef bytes = llvm_int64(emitter->unit, offset);
    return offset ? LLVMBuildGEP2(emitter->builder, llvm_byte_type(emitter->unit), base, &bytes, 1, "") : base;
}

LLVMValueRef access_element(Emitter *emitter, LLVMValueRef base, LLVMValueRef index, uint64_t stride) {
    return LLVMBuildGEP2(emitter->builder, LLVMArrayType2(llvm_byte_type(emitter->unit), stride), base, &index, 1, "");
}

static LLVMValueRef signed_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    LLVMValueRef base = access_bytes(emitter, emitter->bases[node->memory->id], node->offset);
    return access_element(emitter, base, index, node->memory->stride);
}

LLVMValueRef access_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    if (llvm_lanes(index) == 1)
        index = LLVMBuildZExt(emitter->builder, index, llvm_type(emitter->unit, IR_INT64, 1), "");
    return signed_address(emitter, node, index);
}

static LLVMTypeRef stored_type(const Emitter *emitter, const IrNode *node, IrType type, unsigned lanes) {
    if (node->memory->stride != 1)
        return llvm_type(emitter->unit, type, lanes);
    return lanes == 1 ? llvm_byte_type(emitter->unit) : LLVMVectorType(llvm_byte_type(emitter->unit), lanes);
}

static LLVMValueRef as_stored(Emitter *emitter, const IrNode *node, LLVMValueRef value) {
    if (node->memory->stride != 1)
        return value;
    return LLVMBuildTrunc(emitter->builder, value, stored_type(emitter, node, IR_INT32, llvm_lanes(value)), "");
}

void access_put(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef value) {
    LLVMSetAlignment(LLVMBuildStore(emitter->builder, as_stored(emitter, node, value), address), ir_access_size(node));
}

LLVMValueRef access_fetch(const Access *access, LLVMValueRef address, unsigned lanes) {
    LLVMValueRef value =
        LLVMBuildLoad2(access->builder, stored_type(access->emitter, access->node, access->type, lanes), address, "");
    LLVMSetAlignment(value, access->size);
    return value;
}

/* Calls llvm.masked.load, gather or store. A NULL value asks for a load, which gives 0 in inactive lanes. */
static LLVMValueRef masked(const Access *access, const char *name, LLVMValueRef value, LLVMValueRef address,
                           LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    LLVMTypeRef types[] = {stored_type(emitter, access->node, access->type, emitter->plan->lanes), LLVMTypeOf(address)};
    LLVMValueRef arguments[4];
    unsigned count = 0;
    if (value)
        arguments[count++] = as_stored(emitter, access->node, value);
    arguments[count++] = address;
#if LLVM_VERSION_MAJOR < 22
    arguments[count++] = emit_int(emitter, access->size);
#endif
    arguments[count++] = mask;
    if (!value)
        arguments[count++] = LLVMConstNull(types[0]);
    return llvm_intrinsic(emitter->unit, name, types, COUNT_OF(types), arguments, count);
}

/* Where a row's first lane goes. That lane may be inactive, and then its index may be negative; but by small steps it
 * leads to one that is in bounds without wrapping. */
static LLVMValueRef row_address(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    int64_t step = access->index->spread.y;
    LLVMValueRef first = lanes_scalar(emitter, access->index, step_is_small(step) ? 0 : row);
    LLVMValueRef address = (emitter->mask ? signed_address : access_address)(emitter, access->node, first);
    return access_bytes(emitter, address, step_is_small(step) ? step * row * access->node->memory->stride : 0);
}

LLVMValueRef access_lane_address(const Access *access, int row, int lane) {
    int64_t offset = access->index->spread.x * lane * access->node->memory->stride;
    return access_bytes(access->emitter, row_address(access, row), offset);
}

static LLVMValueRef scattered_addresses(const Access *access, int row, int column) {
    return access_address(access->emitter, access->node, lanes_vector(access->emitter, access->index, row, column));
}

LLVMValueRef access_row_index(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    LLVMValueRef index = lanes_scalar(emitter, access->index, row);
    if (!emitter->mask || access->index->spread.y == 0)
        return index;
    return LLVMBuildSelect(access->builder, mask_any_in_row(emitter, emitter->mask, row), index, emit_int(emitter, 0),
                           "");
}

static LLVMValueRef load_scalar(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    LLVMValueRef address =
        emitter->mask ? access_address(emitter, access->node, access_row_index(access, row)) : row_address(access, row);
    return access_fetch(access, address, 1);
}

/* No other worker sees a shared array, and there is a margin around it that one row of lanes cannot cross. */
static bool may_overreach(const Access *access) {
    return access->node->memory->space == IR_SHARED && access->emitter->gang->rows == 1;
}

/* At known offsets, separate loads beat a gather. */
static LLVMValueRef load_strided(const Access *access, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->plan->lanes;
    LLVMValueRef first = access_lane_address(access, row, column * lanes);
    LLVMValueRef part = LLVMGetPoison(stored_type(emitter, access->node, access->type, lanes));
    for (int lane = 0; lane < lanes; lane++) {
        LLVMValueRef address =
            access_bytes(emitter, first, lane * access->index->spread.x * access->node->memory->stride);
        part = LLVMBuildInsertElement(access->builder, part, access_fetch(access, address, 1), emit_int(emitter, lane),
                                      "");
    }
    return part;
}

static LLVMValueRef load_part(const Access *access, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->plan->lanes;
    Spread index = access->index->spread;
    if (index.x == 0)
        return load_scalar(access, row);
    LLVMValueRef mask = mask_part(emitter, emitter->mask, index.y == 0 ? -1 : row, column);
    if (plan_is_contiguous(access->node, index.x)) {
        LLVMValueRef address = access_lane_address(access, row, column * lanes);
        return emitter->mask && !may_overreach(access) ? masked(access, "llvm.masked.load", NULL, address, mask)
                                                       : access_fetch(access, address, lanes);
    }
    int64_t bytes = step_is_small(index.x) ? index.x * access->node->memory->stride : 0;
    if (!emitter->mask && bytes && bytes % access->size == 0 && bytes / access->size <= MAX_PICKED_STRIDE)
        return rearrange_pick(access, row, column, (int)(bytes / access->size));
    if (!emitter->mask && bytes && plan_is_main_gang(emitter->plan, emitter->gang))
        return load_strided(access, row, column);
    return masked(access, "llvm.masked.gather", NULL, scattered_addresses(access, row, column), mask);
}

static Spread spread_of_load(const Access *access) {
    return (Spread){access->index->spread.x ? STEP_ANY : 0, access->index->spread.y ? STEP_ANY : 0};
}

static Lanes load(const Access *access) {
    Emitter *emitter = access->emitter;
    if (rearrange_can_turn(access))
        return rearrange_load_turned(access);
    prefetch_beside(emitter, access->node, access->index);
    Lanes result = {.type = access->type, .spread = spread_of_load(access)};
    LLVMTypeRef type = lanes_part_type(emitter, result.type, result.spread);
    FOR_EACH_PART (emitter, result.spread, row, column)
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildZExtOrBitCast(access->builder, load_part(access, row, column), type, "");
    return result;
}

static void store_runs(const Access *access, const Lanes *mask) {
    Emitter *emitter = access->emitter;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef address = access_lane_address(access, row, column * emitter->plan->lanes);
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column);
        if (mask && may_overreach(access))
            access_put(emitter, access->node, address,
                       LLVMBuildSelect(access->builder, mask_part(emitter, mask, row, column), value,
                                       access_fetch(access, address, emitter->plan->lanes), ""));
        else if (mask)
            masked(access, "llvm.masked.store", value, address, mask_part(emitter, mask, row, column));
        else
            access_put(emitter, access->node, address, value);
    }
}

static void store_contiguous(const Access *access) {
    Emitter *emitter = access->emitter;
    bool keeps_small = emitter->plan->effort == EFFORT_DRAFT;
    if (!emitter->mask || emitter->plan->cpu->has_mask_registers || may_overreach(access) || keeps_small) {
        store_runs(access, emitter->mask);
        return;
    }
    LLVMBasicBlockRef partly = emit_when(emitter, mask_all(emitter, emitter->mask));
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "stored");
    store_runs(access, NULL);
    emit_jump(emitter, done, partly);
    store_runs(access, emitter->mask);
    emit_jump(emitter, done, done);
}

static void store_strided(const Access *access) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->plan->lanes;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef values = lanes_vector(emitter, access->value, row, column);
        LLVMValueRef first = access_lane_address(access, row, column * lanes);
        for (int lane = 0; lane < lanes; lane++)
            access_put(emitter, access->node,
                       access_bytes(emitter, first, lane * access->index->spread.x * access->node->memory->stride),
                       LLVMBuildExtractElement(access->builder, values, emit_int(emitter, lane), ""));
    }
}

static void store(const Access *access) {
    Emitter *emitter = access->emitter;
    Spread index = access->index->spread;
    if (spread_is_uniform(index) && spread_is_uniform(access->value->spread))
        access_put(emitter, access->node, row_address(access, 0), access->value->parts[0]);
    else if (plan_is_contiguous(access->node, index.x))
        store_contiguous(access);
    else if (rearrange_can_turn(access))
        rearrange_store_turned(access);
    else if (!emitter->mask && step_is_small(index.x) && plan_is_main_gang(emitter->plan, emitter->gang))
        store_strided(access);
    else
        serial_store(emitter, access->node, access->index);
}

static Lanes load_or_store(const Access *access) {
    if (!access->value)
        return load(access);
    store(access);
    return (Lanes){0};
}

static bool is_worth_testing(const Access *access) {
    const Emitter *emitter = access->emitter;
    return access->index->spread.x == STEP_ANY && behaviour_of(emitter, access->node->args[0])->may_run &&
           plan_is_contiguous(access->node, 1) && access->node->memory->space != IR_PRIVATE &&
           !rearrange_can_turn(access) && plan_is_main_gang(emitter->plan, emitter->gang);
}

/* Finding that indices are consecutive after all costs far less than a gather. */
static Lanes test_for_runs(const Access *access) {
    Emitter *emitter = access->emitter;
    Spread spread = spread_of_load(access);
    Lanes run = {.type = IR_INT32, .spread = {1, access->index->spread.y}};
    FOR_EACH_PART (emitter, run.spread, row, column)
        run.parts[part_at(emitter, row, column)] = LLVMBuildExtractElement(
            access->builder, lanes_vector(emitter, access->index, row, 0), emit_int(emitter, 0), "");
    Lanes differs = lanes_binary(emitter, IR_NE, access->index, &run, spread);
    Lanes breaks = mask_narrow(emitter, &differs, true);
    LLVMBasicBlockRef runs = emit_when(emitter, mask_any(emitter, &breaks));
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "accessed");
    Lanes result = access->value ? (Lanes){0} : variable_create(emitter, access->type, spread);
    Access attempts[2] = {*access, *access};
    attempts[1].index = &run;
    for (int i = 0; i < 2; i++) {
        Lanes value = load_or_store(&attempts[i]);
        if (!access->value)
            variable_set(emitter, &result, &value);
        emit_jump(emitter, done, i == 0 ? runs : done);
    }
    return access->value ? result : variable_get(emitter, &result);
}

Access access_describe(Emitter *emitter, const IrNode *node) {
    const Lanes *value = node->op == IR_STORE ? lanes_of(emitter, node->args[1]) : NULL;
    return (Access){.emitter = emitter,
                    .builder = emitter->builder,
                    .node = node,
                    .index = lanes_of(emitter, node->args[0]),
                    .value = value,
                    .type = ir_access_type(node),
                    .size = ir_access_size(node)};
}

Lanes access_emit(Emitter *emitter, const IrNode *node) {
    if (node->op == IR_CLEAR) {
        storage_clear(emitter, node->memory);
        return (Lanes){0};
    }
    Access access = access_describe(emitter, node);
    Lanes own_index;
    if (node->memory->space == IR_PRIVATE) {
        if (access.index->spread.x == 0 && node->op != IR_ATOMIC)
            return storage_access_rows(&access);
        own_index = storage_index(&access);
        access.index = &own_index;
    }
    if (node->op == IR_ATOMIC)
        return serial_atomic(emitter, node, access.index);
    return is_worth_testing(&access) ? test_for_runs(&access) : load_or_store(&access);
}
