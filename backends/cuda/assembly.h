/* Inline PTX, for what LLVM has no lasting intrinsic for, or would translate into more. */
#pragma once

#include "backends/llvm/unit.h"

/* A barrier or a fence. No access is moved across it, and no thread reaches it under a new condition. */
void cuda_assembly_statement(LlvmUnit *unit, const char *text);
/* The same, with the operands $0 and $1. */
void cuda_assembly_with_pointers(LlvmUnit *unit, const char *text, LLVMValueRef first, LLVMValueRef second);
/* Code that gives the int32 $0 from the operand $1. Unless it `has_effect`, LLVM may merge or drop it. */
LLVMValueRef cuda_assembly_int32(LlvmUnit *unit, const char *text, const char *constraints, LLVMValueRef operand,
                                 bool has_effect);
