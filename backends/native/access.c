/* Loads and stores, each in the cheapest form that its index's spread allows.
 *
 * Storage for each thread is kept by parts: a private array's element is a vector with a lane for each thread, so
 * that an index that the lanes share is one vector access. */
#include "backends/native/emitter.h"

#include <llvm/Config/llvm-config.h>

/* One load or store being emitted. */
typedef struct Access {
    Emitter *emitter;
    LLVMBuilderRef builder;
    const IrNode *node;
    const Lanes *index, *value;
    IrType type;
    unsigned size; /* of a scalar in memory */
} Access;

static LLVMTypeRef byte_type(const Emitter *emitter) {
    return LLVMInt8TypeInContext(emitter->unit->context);
}

LLVMValueRef access_bytes(Emitter *emitter, LLVMValueRef base, int64_t offset) {
    LLVMValueRef bytes = llvm_int64(emitter->unit, offset);
    return offset ? LLVMBuildGEP2(emitter->builder, byte_type(emitter), base, &bytes, 1, "") : base;
}

/* The index is widened as a signed number, unless it has been widened already. */
static LLVMValueRef element(Emitter *emitter, LLVMValueRef base, LLVMValueRef index, uint64_t stride) {
    return LLVMBuildGEP2(emitter->builder, LLVMArrayType2(byte_type(emitter), stride), base, &index, 1, "");
}

static LLVMValueRef signed_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    LLVMValueRef base = access_bytes(emitter, emitter->bases[node->memory->id], node->offset);
    return element(emitter, base, index, node->memory->stride);
}

LLVMValueRef access_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    if (llvm_lanes(index) == 1)
        index = LLVMBuildZExt(emitter->builder, index, llvm_type(emitter->unit, IR_INT64, 1), "");
    return signed_address(emitter, node, index);
}

static LLVMTypeRef stored_type(const Emitter *emitter, const IrNode *node, IrType type, unsigned lanes) {
    if (node->memory->stride != 1)
        return llvm_type(emitter->unit, type, lanes);
    return lanes == 1 ? byte_type(emitter) : LLVMVectorType(byte_type(emitter), lanes);
}

static LLVMValueRef as_stored(Emitter *emitter, const IrNode *node, LLVMValueRef value) {
    if (node->memory->stride != 1)
        return value;
    return LLVMBuildTrunc(emitter->builder, value, stored_type(emitter, node, IR_INT32, llvm_lanes(value)), "");
}

void access_put(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef value) {
    LLVMSetAlignment(LLVMBuildStore(emitter->builder, as_stored(emitter, node, value), address),
                     plan_access_size(node));
}

static LLVMValueRef fetch(const Access *access, LLVMValueRef address, unsigned lanes) {
    LLVMValueRef value =
        LLVMBuildLoad2(access->builder, stored_type(access->emitter, access->node, access->type, lanes), address, "");
    LLVMSetAlignment(value, access->size);
    return value;
}

/* Calls llvm.masked.load, gather, store or scatter. A NULL value asks for a load, which gives 0 in inactive lanes. */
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

static bool is_small_step(int64_t step) {
    return step >= 0 && step <= UINT16_MAX;
}

/* Where a row's first lane goes. That lane may be inactive, and then its index may be negative; but by small steps it
 * leads to one that is in bounds without wrapping. */
static LLVMValueRef row_address(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    int64_t step = access->index->spread.y;
    LLVMValueRef first = lanes_scalar(emitter, access->index, is_small_step(step) ? 0 : row);
    LLVMValueRef address = (emitter->mask ? signed_address : access_address)(emitter, access->node, first);
    return access_bytes(emitter, address, is_small_step(step) ? step * row * access->node->memory->stride : 0);
}

/* For an index with a small step along x. */
static LLVMValueRef lane_address(const Access *access, int row, int lane) {
    int64_t offset = access->index->spread.x * lane * access->node->memory->stride;
    return access_bytes(access->emitter, row_address(access, row), offset);
}

static LLVMValueRef scattered_addresses(const Access *access, int row, int column) {
    return access_address(access->emitter, access->node, lanes_vector(access->emitter, access->index, row, column));
}

/* A row with no active lane reads element 0, which exists since some other row's index is in bounds. */
static LLVMValueRef load_scalar(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    if (!emitter->mask || access->index->spread.y == 0)
        return fetch(access, row_address(access, row), 1);
    LLVMValueRef index = LLVMBuildSelect(access->builder, mask_any_in_row(emitter, emitter->mask, row),
                                         lanes_scalar(emitter, access->index, row), emit_int(emitter, 0), "");
    return fetch(access, access_address(emitter, access->node, index), 1);
}

/* Fields of small records, and the like, are picked from one load of all that lies between them. */
enum { MAX_PICKED_STRIDE = 4 };

static LLVMValueRef load_picked(const Access *access, int row, int column, int stride) {
    int lanes = access->emitter->plan->lanes;
    /* All the fields of consecutive records come from the same load. */
    int field = access->index->spread.x == 1 ? (int)(access->node->offset / access->size) : 0;
    LLVMValueRef start =
        access_bytes(access->emitter, lane_address(access, row, column * lanes), -(int64_t)field * access->size);
    LLVMValueRef all = fetch(access, start, access->index->spread.x == 1 ? lanes * stride : (lanes - 1) * stride + 1);
    LLVMValueRef picks[MAX_LANES];
    for (int lane = 0; lane < lanes; lane++)
        picks[lane] = emit_int(access->emitter, lane * stride + field);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

/* No other worker sees a shared array, and there is a margin around it that one row of lanes cannot cross. */
static bool may_overreach(const Access *access) {
    return access->node->memory->space == IR_SHARED && access->emitter->gang->rows == 1;
}

static LLVMValueRef load_part(const Access *access, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->plan->lanes;
    Spread index = access->index->spread;
    if (index.x == 0)
        return load_scalar(access, row);
    LLVMValueRef mask = mask_part(emitter, emitter->mask, index.y == 0 ? -1 : row, column);
    if (plan_is_contiguous(access->node, index.x)) {
        LLVMValueRef address = lane_address(access, row, column * lanes);

        return emitter->mask && !may_overreach(access) ? masked(access, "llvm.masked.load", NULL, address, mask)
                                                       : fetch(access, address, lanes);
    }
    int64_t bytes = is_small_step(index.x) ? index.x * access->node->memory->stride : 0;
    if (!emitter->mask && bytes && bytes % access->size == 0 && bytes / access->size <= MAX_PICKED_STRIDE)
        return load_picked(access, row, column, (int)(bytes / access->size));
    return masked(access, "llvm.masked.gather", NULL, scattered_addresses(access, row, column), mask);
}

/* Whether memory runs down the columns of a square gang, so that it is read or written whole and then turned. */
static bool is_turned(const Access *access) {
    const Emitter *emitter = access->emitter;
    Spread index = access->index->spread;
    return !emitter->mask && plan_is_square(emitter->plan, emitter->gang) &&
           plan_is_contiguous(access->node, index.y) && index.x != 0 && index.x != 1;
}

/* Transposes the parts of a square gang, by swapping ever smaller squares across the diagonal. */
static void turn(Emitter *emitter, LLVMValueRef *rows) {
    int lanes = emitter->plan->lanes;
    for (int side = lanes / 2; side > 0; side /= 2) {
        LLVMValueRef upper[MAX_LANES], lower[MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            upper[lane] = emit_int(emitter, lane & side ? lanes + lane - side : lane);
            lower[lane] = emit_int(emitter, lane & side ? lanes + lane : lane + side);
        }
        for (int row = 0; row < lanes; row++) {
            if (row & side)
                continue;
            LLVMValueRef a = rows[row], b = rows[row + side];
            rows[row] = LLVMBuildShuffleVector(emitter->builder, a, b, LLVMConstVector(upper, lanes), "");
            rows[row + side] = LLVMBuildShuffleVector(emitter->builder, a, b, LLVMConstVector(lower, lanes), "");
        }
    }
}

static LLVMValueRef column_address(const Access *access, int lane) {
    Emitter *emitter = access->emitter;
    if (is_small_step(access->index->spread.x))
        return lane_address(access, 0, lane);
    LLVMValueRef top = lanes_vector(emitter, access->index, 0, 0);
    return access_address(emitter, access->node,
                          LLVMBuildExtractElement(access->builder, top, emit_int(emitter, lane), ""));
}

static Lanes load_turned(const Access *access) {
    int lanes = access->emitter->plan->lanes;
    Lanes result = {.type = access->type, .spread = {STEP_ANY, STEP_ANY}};
    LLVMTypeRef type = lanes_part_type(access->emitter, result.type, result.spread);
    for (int lane = 0; lane < lanes; lane++)
        result.parts[lane] =
            LLVMBuildZExtOrBitCast(access->builder, fetch(access, column_address(access, lane), lanes), type, "");
    turn(access->emitter, result.parts);
    return result;
}

static void store_turned(const Access *access) {
    Emitter *emitter = access->emitter;
    Lanes value = lanes_widen(emitter, access->value, gang_varying(emitter->gang));
    turn(emitter, value.parts);
    for (int lane = 0; lane < emitter->plan->lanes; lane++)
        access_put(emitter, access->node, column_address(access, lane), value.parts[lane]);
}

static Spread spread_of_load(const Access *access) {
    return (Spread){access->index->spread.x ? STEP_ANY : 0, access->index->spread.y ? STEP_ANY : 0};
}

static Lanes load(const Access *access) {
    Emitter *emitter = access->emitter;
    if (is_turned(access))
        return load_turned(access);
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
        LLVMValueRef address = lane_address(access, row, column * emitter->plan->lanes);
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column);
        if (mask && may_overreach(access))
            access_put(emitter, access->node, address,
                       LLVMBuildSelect(access->builder, mask_part(emitter, mask, row, column), value,
                                       fetch(access, address, emitter->plan->lanes), ""));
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
        LLVMValueRef first = lane_address(access, row, column * lanes);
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
    else if (is_turned(access))
        store_turned(access);
    else if (!emitter->mask && is_small_step(index.x) && plan_is_main_gang(emitter->plan, emitter->gang))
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
           plan_is_contiguous(access->node, 1) && access->node->memory->space != IR_PRIVATE && !is_turned(access) &&
           plan_is_main_gang(emitter->plan, emitter->gang);
}

/* Finding that indices are consecutive after all costs far less than a gather. */
static Lanes test_for_runs(const Access *access) {
    Emitter *emitter = access->emitter;
    Spread spread = spread_of_load(access);
    Lanes run = {.type = IR_INT32, .spread = {1, access->index->spread.y}};
    FOR_EACH_PART (emitter, run.spread, row, column)
        run.parts[part_at(emitter, row, column)] = LLVMBuildExtractElement(
            access->builder, lanes_vector(emitter, access->index, row, 0), emit_int(emitter, 0), "");
    Lanes differs = lanes_binary(emitter, IR_NE, access->index, &run, spread),
          breaks = mask_narrow(emitter, &differs, true);
    LLVMBasicBlockRef runs = emit_when(emitter, mask_any(emitter, &breaks)),
                      done = llvm_add_block(emitter->unit, "accessed");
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

/* The number of a part in storage for each thread. */
static LLVMValueRef part_number(Emitter *emitter, int row, int column) {
    LLVMBuilderRef builder = emitter->builder;
    const Plan *plan = emitter->plan;
    LLVMValueRef first = emit_int(emitter, 0);
    if (plan->cooperates) {
        LLVMValueRef plane = LLVMBuildMul(builder, emitter->origin[2], emit_int(emitter, plan->block[1]), "");
        LLVMValueRef rows = LLVMBuildAdd(builder, plane, emitter->origin[1], "");
        first = LLVMBuildAdd(builder, LLVMBuildMul(builder, rows, emit_int(emitter, plan_parts_per_row(plan)), ""),
                             LLVMBuildUDiv(builder, emitter->origin[0], emit_int(emitter, plan->lanes), ""), "");
    }
    return emit_offset(emitter, first, row * plan_parts_per_row(plan) + column);
}

/* Where a part's share of some storage starts, if each thread has that many bytes. */
static LLVMValueRef part_storage(Emitter *emitter, LLVMValueRef base, uint64_t bytes, int row, int column) {
    bytes *= emitter->plan->lanes;
    LLVMValueRef first = element(emitter, base, part_number(emitter, 0, 0), bytes);
    return access_bytes(emitter, first, (int64_t)bytes * (row * plan_parts_per_row(emitter->plan) + column));
}

static LLVMValueRef private_array(Emitter *emitter, const IrMemory *memory, int row, int column) {
    return part_storage(emitter, emitter->bases[memory->id], (uint64_t)memory->length * memory->stride, row, column);
}

/* For an index that each row shares. An idle row's index may be anything, so it is kept in bounds. */
static Lanes access_private_rows(const Access *access) {
    Emitter *emitter = access->emitter;
    const IrMemory *memory = access->node->memory;
    int lanes = emitter->plan->lanes;
    Lanes result = {.type = access->type, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column) {
        LLVMValueRef index = lanes_scalar(emitter, access->index, row);
        if (emitter->mask && access->index->spread.y != 0)
            index = LLVMBuildSelect(access->builder, mask_any_in_row(emitter, emitter->mask, row), index,
                                    emit_int(emitter, 0), "");
        LLVMValueRef address =
            element(emitter, private_array(emitter, memory, row, column), index, memory->stride * lanes);
        LLVMValueRef old = result.parts[part_at(emitter, row, column)] = fetch(access, address, lanes);
        if (!access->value)
            continue;
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column);
        if (emitter->mask)
            value = LLVMBuildSelect(access->builder, mask_part(emitter, emitter->mask, row, column), value, old, "");
        access_put(emitter, access->node, address, value);
    }
    return result;
}

/* Each lane's element as an index into all the threads' copies together. */
static Lanes private_index(const Access *access) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    int lanes = emitter->plan->lanes;
    Lanes result = {.type = IR_INT32, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column) {
        LLVMValueRef per_part = emit_int(emitter, (int64_t)access->node->memory->length * lanes);
        Lanes start = {IR_INT32, {1, 0}, {LLVMBuildMul(builder, part_number(emitter, row, column), per_part, "")}};
        LLVMValueRef within = LLVMBuildMul(builder, lanes_vector(emitter, access->index, row, column),
                                           llvm_const(emitter->unit, IR_INT32, lanes, lanes), "");
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildAdd(builder, lanes_vector(emitter, &start, 0, 0), within, "");
    }
    return result;
}

/* Inactive lanes are cleared too: they are outside the array's scope. */
static void clear(Emitter *emitter, const IrMemory *memory) {
    LLVMValueRef bytes = llvm_int64(emitter->unit, (int64_t)memory->length * memory->stride * emitter->plan->lanes);
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        LLVMBuildMemSet(emitter->builder, private_array(emitter, memory, row, column),
                        LLVMConstNull(byte_type(emitter)), bytes, memory->stride);
}

static Access describe(Emitter *emitter, const IrNode *node) {
    const Lanes *value = node->op == IR_STORE ? lanes_of(emitter, node->args[1]) : NULL;
    return (Access){.emitter = emitter,
                    .builder = emitter->builder,
                    .node = node,
                    .index = lanes_of(emitter, node->args[0]),
                    .value = value,
                    .type = value ? value->type : node->type,
                    .size = plan_access_size(node)};
}

Lanes access_emit(Emitter *emitter, const IrNode *node) {
    if (node->op == IR_CLEAR) {
        clear(emitter, node->memory);
        return (Lanes){0};
    }
    Access access = describe(emitter, node);
    Lanes own_index;
    if (node->memory->space == IR_PRIVATE) {
        if (access.index->spread.x == 0 && node->op != IR_ATOMIC)
            return access_private_rows(&access);
        own_index = private_index(&access);
        access.index = &own_index;
    }
    if (node->op == IR_ATOMIC)
        return serial_atomic(emitter, node, access.index);
    return is_worth_testing(&access) ? test_for_runs(&access) : load_or_store(&access);
}

static bool is_field(const IrNode *node, const IrNode *first, unsigned place) {
    return node->op == IR_STORE && node->memory == first->memory && node->args[0] == first->args[0] &&
           plan_access_size(node) == plan_access_size(first) && node->offset == place * plan_access_size(first);
}

/* The vectors end to end. Their number is a power of two. */
static LLVMValueRef concatenate(Emitter *emitter, const LLVMValueRef *vectors, unsigned count) {
    if (count == 1)
        return vectors[0];
    LLVMValueRef left = concatenate(emitter, vectors, count / 2),
                 right = concatenate(emitter, vectors + count / 2, count / 2);
    LLVMValueRef picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < 2 * llvm_lanes(left); i++)
        picks[i] = emit_int(emitter, i);
    return LLVMBuildShuffleVector(emitter->builder, left, right, LLVMConstVector(picks, 2 * llvm_lanes(left)), "");
}

static void store_records(const Access *access, IrNode *const *stores, unsigned fields, int row, int column) {
    Emitter *emitter = access->emitter;
    unsigned lanes = emitter->plan->lanes;
    LLVMTypeRef type = llvm_type(emitter->unit, access->type, lanes);
    LLVMValueRef vectors[MAX_PICKED_STRIDE], picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < MAX_PICKED_STRIDE; i++)
        vectors[i] =
            i >= fields
                ? LLVMGetPoison(type)
                : LLVMBuildBitCast(access->builder,
                                   lanes_vector(emitter, lanes_of(emitter, stores[i]->args[1]), row, column), type, "");
    for (unsigned i = 0; i < fields * lanes; i++)
        picks[i] = emit_int(emitter, i % fields * lanes + i / fields);
    LLVMValueRef all = concatenate(emitter, vectors, fields > 2 ? MAX_PICKED_STRIDE : 2);
    access_put(emitter, access->node, lane_address(access, row, column * (int)lanes),
               LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)),
                                      LLVMConstVector(picks, fields * lanes), ""));
}

size_t access_store_records(Emitter *emitter, IrNode *const *statements, size_t count) {
    const IrNode *first = statements[0];
    if (first->op != IR_STORE || emitter->mask || lanes_of(emitter, first->args[0])->spread.x != 1)
        return 0;
    Access access = describe(emitter, first);
    unsigned fields = first->memory->stride / access.size;
    if (fields < 2 || fields > MAX_PICKED_STRIDE || fields > count || first->memory->stride % access.size != 0)
        return 0;
    for (unsigned i = 0; i < fields; i++)
        if (!is_field(statements[i], first, i))
            return 0;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        store_records(&access, statements, fields, row, column);
    return fields;
}

static LLVMValueRef carried_place(Emitter *emitter, const IrNode *node, int row, int column) {
    LLVMValueRef base = access_bytes(emitter, emitter->workspace, (int64_t)emitter->plan->facts[node->id].offset);
    return part_storage(emitter, base, plan_stored_size(node->type), row, column);
}

Lanes access_restore(Emitter *emitter, const IrNode *node) {
    Lanes value = {.type = node->type, .spread = gang_varying(emitter->gang)};
    LLVMTypeRef type = lanes_part_type(emitter, node->type, value.spread);
    FOR_EACH_PART (emitter, value.spread, row, column) {
        LLVMValueRef part = LLVMBuildLoad2(emitter->builder, type, carried_place(emitter, node, row, column), "");
        LLVMSetAlignment(part, sizeof(int32_t));
        value.parts[part_at(emitter, row, column)] = part;
    }
    return value;
}

void access_save(Emitter *emitter, const IrNode *node, const Lanes *value) {
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef part = lanes_vector(emitter, value, row, column);
        LLVMSetAlignment(LLVMBuildStore(emitter->builder, part, carried_place(emitter, node, row, column)),
                         sizeof(int32_t));
    }
}
