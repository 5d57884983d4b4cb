/* Inline PTX, for what LLVM has no lasting intrinsic for, or would translate into more. */
#pragma once

#include "backends/llvm/unit.h"

/* A barrier or a fence. No access is moved across it, and no thread reaches it under a new condition. */
void cuda_assembly_statement(LlvmUnit *unit, const char *text);
/* The same, with the operands $0 and $1. */
void cuda_assembly_with_pointers(LlvmUnit *unit, const char *text, LLVMValueRef first, LLVMValueRef second);
/* Code with an effect and no result, whose operands count from $0. There are at most three. */
void cuda_assembly_effect(LlvmUnit *unit, const char *text, const char *constraints, LLVMValueRef *operands,
                          unsigned count);
/* Code whose result $0 depends on nothing but the operands after it, so that LLVM may merge or drop it, or run
 * it ahead of a branch. */
LLVMValueRef cuda_assembly_value(LlvmUnit *unit, LLVMTypeRef result, const char *text, const char *constraints,
                                 LLVMValueRef *operands, unsigned count);
/* The same for a load from memory that never changes. LLVM will not run it where it was not asked to. */
LLVMValueRef cuda_assembly_load(LlvmUnit *unit, LLVMTypeRef result, const char *text, const char *constraints,
                                LLVMValueRef *operands, unsigned count);
/* Code that gives the int32 $0 from the pointer $1, and is run each time that it is reached. */
LLVMValueRef cuda_assembly_poll(LlvmUnit *unit, const char *text, LLVMValueRef pointer);
