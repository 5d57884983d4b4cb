/* Warp operations, for a gang that is exactly one warp. All its lanes are active wherever one is reached. */
#include "backends/native/emit/warps.h"

#include "backends/native/emit/serial.h"

static LLVMValueRef splat(Emitter *emitter, int value) {
    return llvm_const(emitter->unit, IR_INT32, emitter->gang->lanes, (uint32_t)value);
}

static LLVMValueRef pick_from_registers(Emitter *emitter, const Lanes *value, LLVMValueRef wanted) {
    LLVMValueRef words[MAX_PARTS] = {NULL};
    for (int column = 0; column < emitter->gang->columns; column++)
        words[column] =
            LLVMBuildBitCast(emitter->builder, lanes_vector(emitter, value, 0, column), LLVMTypeOf(wanted), "");
    return LLVMBuildBitCast(emitter->builder, lanes_permute(emitter, words, emitter->gang->columns, wanted),
                            llvm_type(emitter->unit, value->type, emitter->gang->lanes), "");
}

/* For lanes that constants choose, LLVM has the best shuffles. */
static LLVMValueRef pick_by_constants(Emitter *emitter, const Lanes *value, LLVMValueRef wanted) {
    LLVMValueRef parts[MAX_PARTS];
    for (int column = 0; column < emitter->gang->columns; column++)
        parts[column] = lanes_vector(emitter, value, 0, column);
    LLVMValueRef all = lanes_concatenate(emitter, parts, emitter->gang->columns);
    wanted = LLVMBuildAnd(emitter->builder, wanted, splat(emitter, IR_WARP_SIZE - 1), "");
    return LLVMBuildShuffleVector(emitter->builder, all, LLVMGetPoison(LLVMTypeOf(all)), wanted, "");
}

static LLVMValueRef pick_from_memory(Emitter *emitter, const Lanes *value, LLVMValueRef wanted) {
    LaneReader reader = serial_reader(emitter, value, 0);
    wanted = LLVMBuildAnd(emitter->builder, wanted, splat(emitter, IR_WARP_SIZE - 1), "");
    LLVMValueRef part = LLVMGetPoison(llvm_type(emitter->unit, value->type, emitter->gang->lanes));
    for (int lane = 0; lane < emitter->gang->lanes; lane++) {
        LLVMValueRef source = LLVMBuildExtractElement(emitter->builder, wanted, emit_int(emitter, lane), "");
        part = LLVMBuildInsertElement(emitter->builder, part, serial_read(emitter, &reader, source),
                                      emit_int(emitter, lane), "");
    }
    return part;
}

Lanes emit_shuffle(Emitter *emitter, const IrNode *node) {
    const Lanes *value = lanes_of(emitter, node->args[0]), *source = lanes_of(emitter, node->args[1]);
    if (stride_is_uniform(value->stride))
        return *value;
    if (stride_is_uniform(source->stride)) {
        LaneReader reader = serial_reader(emitter, value, 0);
        return lanes_uniform(node->type, serial_read(emitter, &reader, source->parts[0]));
    }
    bool permutes = emitter->plan->cpu->permute && ir_type_size(node->type) == sizeof(int32_t);
    Lanes result = {.type = node->type, .stride = gang_varying(emitter->gang)};
    for (int column = 0; column < emitter->gang->columns; column++) {
        LLVMValueRef wanted = lanes_vector(emitter, source, 0, column);
        if (LLVMIsAConstantDataVector(wanted))
            result.parts[column] = pick_by_constants(emitter, value, wanted);
        else if (permutes)
            result.parts[column] = pick_from_registers(emitter, value, wanted);
        else
            result.parts[column] = pick_from_memory(emitter, value, wanted);
    }
    return result;
}

Lanes emit_ballot(Emitter *emitter, const IrNode *node) {
    Lanes votes = lanes_widen(emitter, lanes_of(emitter, node->args[0]), gang_varying(emitter->gang));
    return lanes_uniform(IR_INT32, mask_bits(emitter, &votes));
}
