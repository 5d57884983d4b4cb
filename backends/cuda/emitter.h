/* The state in which one kernel is emitted, for emit.c and access.c alone. */
#pragma once

#include "backends/llvm/unit.h"

/* The last parameters, counted from the status. */
enum { GRID_SIZE_AT = 1, FIRST_BLOCK_AT = GRID_SIZE_AT + 3, ALARM_AT = FIRST_BLOCK_AT + 3 };

/* A while loop that only one assignment takes round again: see ir_repeat_of. */
typedef struct Repeat {
    const IrNode *loop, *assignment;
    LLVMBasicBlockRef head;
} Repeat;

typedef struct Emitter {
    Arena arena;
    LlvmUnit *unit;
    LLVMBuilderRef builder;
    const IrKernel *ir;
    bool has_alarm, has_receipt;
    LLVMValueRef function;
    const IrNode *loop;   /* the innermost one that is being emitted, or NULL */
    Repeat repeat;        /* of the innermost while loop */
    LLVMValueRef *values; /* by node id */
    LLVMValueRef *bases;  /* by memory id */
    const uint32_t *uses; /* by node id */
} Emitter;

static inline LLVMTypeRef type_of(const Emitter *emitter, IrType type) {
    return llvm_type(emitter->unit, type, 1);
}

static inline LLVMValueRef operand(const Emitter *emitter, const IrNode *node, int index) {
    return node->args[index] ? emitter->values[node->args[index]->id] : NULL;
}

static inline void move_to(Emitter *emitter, LLVMBasicBlockRef block) {
    LLVMPositionBuilderAtEnd(emitter->builder, block);
}

static inline unsigned status_position(const IrKernel *ir) {
    return ir->params.count + ir->vector_count;
}

static inline LLVMValueRef after_status(const Emitter *emitter, unsigned place) {
    return LLVMGetParam(emitter->function, status_position(emitter->ir) + place);
}

static inline bool is_safe_arithmetic(const IrNode *node) {
    return (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL) && node->is_safe;
}

/* Knowing that an index does not wrap lets LLVM step a pointer through a loop. */
static inline LLVMValueRef emit_without_wrapping(Emitter *emitter, IrOp op, LLVMValueRef a, LLVMValueRef b) {
    if (op == IR_MUL)
        return LLVMBuildNSWMul(emitter->builder, a, b, "");
    return op == IR_ADD ? LLVMBuildNSWAdd(emitter->builder, a, b, "") : LLVMBuildNSWSub(emitter->builder, a, b, "");
}

static inline LLVMTypeRef bytes_type(const Emitter *emitter, size_t count) {
    return LLVMArrayType(llvm_byte_type(emitter->unit), count);
}
