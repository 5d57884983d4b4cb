/* Addresses, loops over threads, and what LLVM is told about aliasing. */
#include "backends/native/emit/emitter.h"

LLVMValueRef emit_byte_offset(Emitter *emitter, LLVMValueRef base, int64_t offset) {
    LLVMValueRef bytes = llvm_int64(emitter->unit, offset);
    return offset ? LLVMBuildGEP2(emitter->builder, llvm_byte_type(emitter->unit), base, &bytes, 1, "") : base;
}

LLVMValueRef emit_element(Emitter *emitter, LLVMValueRef base, LLVMValueRef index, uint64_t size) {
    return LLVMBuildGEP2(emitter->builder, LLVMArrayType(llvm_byte_type(emitter->unit), size), base, &index, 1, "");
}

Sweep sweep_begin(Emitter *emitter, LLVMValueRef from, LLVMValueRef to, int step) {
    bool is_constant = LLVMIsAConstantInt(from) && LLVMIsAConstantInt(to);
    if (is_constant && LLVMConstIntGetZExtValue(from) + step >= LLVMConstIntGetZExtValue(to))
        return (Sweep){.counter = from};
    LLVMBasicBlockRef before = LLVMGetInsertBlock(emitter->builder), top = llvm_add_block(emitter->unit, "sweep");
    emit_jump(emitter, top, top);
    LLVMValueRef counter = LLVMBuildPhi(emitter->builder, LLVMTypeOf(from), "");
    LLVMAddIncoming(counter, &from, &before, 1);
    return (Sweep){counter, to, step, top};
}

void sweep_end(Emitter *emitter, const Sweep *sweep) {
    if (!sweep->top)
        return;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef next = LLVMBuildNUWAdd(builder, sweep->counter, emit_int(emitter, sweep->step), "");
    LLVMBasicBlockRef bottom = LLVMGetInsertBlock(builder), after = llvm_add_block(emitter->unit, "swept");
    LLVMAddIncoming(sweep->counter, &next, &bottom, 1);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, sweep->to, ""), sweep->top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

LLVMValueRef emit_frame_field(Emitter *emitter, LLVMTypeRef type, size_t offset) {
    return LLVMBuildLoad2(emitter->builder, type, emit_byte_offset(emitter, emitter->frame, (int64_t)offset), "");
}

LLVMValueRef emit_least(Emitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(emitter->builder, LLVMBuildICmp(emitter->builder, LLVMIntULT, a, b, ""), a, b, "");
}

/* Each name is a type of its own to LLVM's type-based alias analysis. */
void emit_alias_class(Emitter *emitter, LLVMValueRef access, const char *name) {
    LlvmUnit *unit = emitter->unit;
    if (emitter->plan->effort != EFFORT_FULL)
        return;
    LLVMMetadataRef zero = LLVMValueAsMetadata(llvm_int64(unit, 0));
    LLVMMetadataRef root = llvm_tuple(unit, (LLVMMetadataRef[]){llvm_string(unit, "memories")}, 1);
    LLVMMetadataRef type = llvm_tuple(unit, (LLVMMetadataRef[]){llvm_string(unit, name), root, zero}, 3);
    llvm_annotate(unit, access, "tbaa", llvm_tuple(unit, (LLVMMetadataRef[]){type, type, zero}, 3));
}
