/* One LLVM module under construction, with a context of its own, so that units may live on different threads.
 *
 * Wherever a function takes `lanes`, 1 means a scalar and more means a vector. */
#pragma once

#include "core/ir/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef struct LlvmUnit {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine; /* borrowed */
    Buffer errors;                /* what LLVM has reported */
    bool is_abandoned;            /* LLVM gave up midway, so nothing of the unit is safe to free */
} LlvmUnit;

LlvmUnit *llvm_unit_create(LLVMTargetMachineRef machine, const char *name);
void llvm_unit_destroy(LlvmUnit *unit);

LLVMTypeRef llvm_type(LlvmUnit *unit, IrType type, unsigned lanes);
/* What a load or store moves, as it is in memory; and what a load gave, extended to `type` if it is narrower. */
LLVMTypeRef llvm_stored_type(LlvmUnit *unit, const IrNode *access, unsigned lanes);
LLVMValueRef llvm_extend_loaded(LlvmUnit *unit, const IrNode *load, LLVMValueRef loaded, LLVMTypeRef type);
LLVMTypeRef llvm_byte_type(LlvmUnit *unit);
LLVMTypeRef llvm_pointer_type(LlvmUnit *unit, unsigned address_space);
unsigned llvm_lanes(LLVMValueRef value);

/* The same constant in every lane. */
LLVMValueRef llvm_const(LlvmUnit *unit, IrType type, unsigned lanes, IrBits bits);
LLVMValueRef llvm_int32(LlvmUnit *unit, int32_t value);
LLVMValueRef llvm_int64(LlvmUnit *unit, int64_t value);
LLVMValueRef llvm_splat(LlvmUnit *unit, LLVMValueRef scalar, unsigned lanes);

/* Adds a function that never unwinds, and leaves the builder in its first block. */
LLVMValueRef llvm_begin_function(LlvmUnit *unit, const char *name, LLVMTypeRef type);
/* A new last block of the function that the builder is in. */
LLVMBasicBlockRef llvm_add_block(LlvmUnit *unit, const char *name);
/* A variable in the first block of that function, where the mem2reg pass finds it. */
LLVMValueRef llvm_add_variable(LlvmUnit *unit, LLVMTypeRef type, const char *name);
/* `place` is LLVMAttributeFunctionIndex, or a parameter's position counting from 1. */
void llvm_add_attribute(LlvmUnit *unit, LLVMValueRef function, LLVMAttributeIndex place, const char *name);

/* Metadata: a string, a tuple, and giving an instruction a tuple of some kind, such as "range". */
LLVMMetadataRef llvm_string(LlvmUnit *unit, const char *text);
LLVMMetadataRef llvm_tuple(LlvmUnit *unit, LLVMMetadataRef *parts, size_t count);
void llvm_annotate(LlvmUnit *unit, LLVMValueRef instruction, const char *kind, LLVMMetadataRef tuple);

/* A conditional branch that is laid out for the condition to hold. */
void llvm_branch_likely(LlvmUnit *unit, LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef unlikely);
/* Calls an intrinsic such as "llvm.fma". `overloads` are the types that its full name lists, and may be NULL. */
LLVMValueRef llvm_intrinsic(LlvmUnit *unit, const char *name, LLVMTypeRef *overloads, size_t overload_count,
                            LLVMValueRef *arguments, unsigned argument_count);
