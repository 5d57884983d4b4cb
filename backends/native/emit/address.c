/* Addresses of elements, and the instructions that load and store there. */
#include "backends/native/emit/address.h"

#include "backends/llvm/versions.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>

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

static LLVMValueRef signed_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    LLVMValueRef base = emit_byte_offset(emitter, emitter->bases[node->memory->id], node->offset);
    return emit_element(emitter, base, index, node->memory->stride);
}

LLVMValueRef access_address(Emitter *emitter, const IrNode *node, LLVMValueRef index) {
    if (llvm_lanes(index) == 1)
        index = LLVMBuildZExt(emitter->builder, index, llvm_type(emitter->unit, IR_INT64, 1), "");
    return signed_address(emitter, node, index);
}

static LLVMTypeRef stored_type(const Emitter *emitter, const IrNode *node, IrType type, unsigned lanes) {
    return ir_memory_is_narrow(node->memory) ? llvm_stored_type(emitter->unit, node, lanes)
                                             : llvm_type(emitter->unit, type, lanes);
}

static LLVMValueRef as_stored(Emitter *emitter, const IrNode *node, LLVMValueRef value) {
    if (!ir_memory_is_narrow(node->memory))
        return value;
    return LLVMBuildTruncOrBitCast(emitter->builder, value, stored_type(emitter, node, IR_INT32, llvm_lanes(value)),
                                   "");
}

/* Vectors that may coincide, or that threads talk through, are one class. */
void access_mark(Emitter *emitter, const IrNode *node, LLVMValueRef instruction) {
    char name[32] = "vectors";
    if (node->memory->space != IR_VECTOR || ir_is_unshared(emitter->plan->kernel, node->memory))
        snprintf(name, sizeof name, "memory %u", node->memory->id);
    emit_alias_class(emitter, instruction, name);
}

void access_put(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef value) {
    LLVMValueRef store = LLVMBuildStore(emitter->builder, as_stored(emitter, node, value), address);
    LLVMSetAlignment(store, ir_access_size(node));
    access_mark(emitter, node, store);
}

LLVMValueRef access_fetch(const Access *access, LLVMValueRef address, unsigned lanes) {
    LLVMValueRef value =
        LLVMBuildLoad2(access->builder, stored_type(access->emitter, access->node, access->type, lanes), address, "");
    LLVMSetAlignment(value, access->size);
    access_mark(access->emitter, access->node, value);
    return value;
}

/* Calls llvm.masked.load, gather or store, on a vector of that type. A NULL value asks for a load. */
static LLVMValueRef masked(const Access *access, const char *name, LLVMTypeRef type, LLVMValueRef value,
                           LLVMValueRef address, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    LLVMTypeRef types[] = {type, LLVMTypeOf(address)};
    LLVMValueRef arguments[4];
    unsigned count = 0;
    if (value)
        arguments[count++] = value;
    arguments[count++] = address;
    if (LLVM_MASKED_TAKES_ALIGNMENT)
        arguments[count++] = emit_int(emitter, access->size);
    arguments[count++] = mask;
    if (!value)
        arguments[count++] = LLVMConstNull(type);
    LLVMValueRef call = llvm_intrinsic(emitter->unit, name, types, COUNT_OF(types), arguments, count);
    access_mark(emitter, access->node, call);
    return call;
}

static LLVMTypeRef stored_part_type(const Access *access) {
    return stored_type(access->emitter, access->node, access->type, access->emitter->gang->lanes);
}

/* Whether that many scalars from the address on all lie within the access's vector. */
static LLVMValueRef is_within_vector(const Access *access, LLVMValueRef address, unsigned lanes) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    const IrMemory *memory = access->node->memory;
    LLVMValueRef start = emitter->bases[memory->id];
    LLVMValueRef end = emit_element(emitter, start, emitter->params[memory->length], memory->stride);
    LLVMValueRef after = emit_byte_offset(emitter, address, (int64_t)lanes * access->size);
    return LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntUGE, address, start, ""),
                        LLVMBuildICmp(builder, LLVMIntULE, after, end, ""), "");
}

/* Without mask registers a masked load of narrow scalars is a branch for each lane, which makes the Game of Life thirty
 * times slower. So except at a vector's ends, the inactive lanes are loaded too, and then cleared. */
LLVMValueRef access_fetch_masked(const Access *access, LLVMValueRef address, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    const IrMemory *memory = access->node->memory;
    unsigned lanes = llvm_lanes(mask);
    LLVMTypeRef type = stored_type(emitter, access->node, access->type, lanes);
    if (emitter->plan->cpu->has_mask_registers || !ir_memory_is_narrow(memory) || memory->space != IR_VECTOR ||
        !plan_is_main_gang(emitter->plan, emitter->gang))
        return masked(access, "llvm.masked.load", type, NULL, address, mask);
    LLVMBasicBlockRef ways[] = {llvm_add_block(emitter->unit, "within"), llvm_add_block(emitter->unit, "at_end")};
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "fetched");
    llvm_branch_likely(emitter->unit, is_within_vector(access, address, lanes), ways[0], ways[1]);
    LLVMValueRef values[2];
    LLVMPositionBuilderAtEnd(access->builder, ways[0]);
    values[0] = LLVMBuildSelect(access->builder, mask, access_fetch(access, address, lanes), LLVMConstNull(type), "");
    emit_jump(emitter, done, ways[1]);
    values[1] = masked(access, "llvm.masked.load", type, NULL, address, mask);
    emit_jump(emitter, done, done);
    LLVMValueRef value = LLVMBuildPhi(access->builder, type, "");
    LLVMAddIncoming(value, values, ways, COUNT_OF(ways));
    return value;
}

void access_put_masked(const Access *access, LLVMValueRef address, LLVMValueRef value, LLVMValueRef mask) {
    value = as_stored(access->emitter, access->node, value);
    masked(access, "llvm.masked.store", LLVMTypeOf(value), value, address, mask);
}

/* No processor gathers bytes or 16-bit integers, so each is cut from the aligned int32 that holds it, which never
 * reaches into another page. A view may start within such a word. */
LLVMValueRef access_gather(const Access *access, LLVMValueRef indices, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    unsigned lanes = emitter->gang->lanes;
    if (!ir_memory_is_narrow(access->node->memory))
        return masked(access, "llvm.masked.gather", stored_part_type(access), NULL,
                      access_address(emitter, access->node, indices), mask);
    LLVMValueRef last_in_word = llvm_const(emitter->unit, IR_INT32, lanes, sizeof(int32_t) / access->size - 1);
    LLVMValueRef start =
        LLVMBuildPtrToInt(builder, emitter->bases[access->node->memory->id], llvm_type(emitter->unit, IR_INT32, 1), "");
    start = llvm_splat(emitter->unit, LLVMBuildUDiv(builder, start, emit_int(emitter, access->size), ""), lanes);
    LLVMValueRef within = LLVMBuildAnd(builder, LLVMBuildAdd(builder, indices, start, ""), last_in_word, "");
    LLVMValueRef places = access_address(emitter, access->node, LLVMBuildSub(builder, indices, within, ""));
    LLVMValueRef words = masked(access, "llvm.masked.gather", LLVMTypeOf(indices), NULL, places, mask);
    LLVMValueRef width = llvm_const(emitter->unit, IR_INT32, lanes, (IrBits)8 * access->size);
    words = LLVMBuildLShr(builder, words, LLVMBuildMul(builder, within, width, ""), "");
    return LLVMBuildTrunc(builder, words, stored_part_type(access), "");
}

LLVMValueRef access_gather_wider(const Access *access, LLVMTypeRef type, LLVMValueRef indices, int scalars,
                                 LLVMValueRef mask) {
    const IrNode *node = access->node;
    Emitter *emitter = access->emitter;
    int64_t offset = node->offset + (int64_t)scalars * access->size;
    LLVMValueRef base = emit_byte_offset(emitter, emitter->bases[node->memory->id], offset);
    return masked(access, "llvm.masked.gather", type, NULL, emit_element(emitter, base, indices, node->memory->stride),
                  mask);
}

/* Where a row's first lane goes. That lane may be inactive, and then its index may be negative; but by small steps it
 * leads to one that is in bounds without wrapping. */
static LLVMValueRef row_address(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    if (access->index->stride.x < 0) /* then no lane's index is above the first's */
        return access_address(emitter, access->node, lanes_scalar(emitter, access->index, row));
    int64_t step = access->index->stride.y;
    LLVMValueRef first = lanes_scalar(emitter, access->index, stride_is_small(step) ? 0 : row);
    LLVMValueRef address = (emitter->mask ? signed_address : access_address)(emitter, access->node, first);
    return emit_byte_offset(emitter, address, stride_is_small(step) ? step * row * access->node->memory->stride : 0);
}

LLVMValueRef access_lane_address(const Access *access, int row, int lane) {
    int64_t offset = access->index->stride.x * lane * access->node->memory->stride;
    return emit_byte_offset(access->emitter, row_address(access, row), offset);
}

LLVMValueRef access_row_index(const Access *access, int row) {
    Emitter *emitter = access->emitter;
    LLVMValueRef index = lanes_scalar(emitter, access->index, row);
    if (!emitter->mask || access->index->stride.y == 0)
        return index;
    return LLVMBuildSelect(access->builder, mask_any_in_row(emitter, emitter->mask, row), index, emit_int(emitter, 0),
                           "");
}
