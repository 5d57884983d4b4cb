/* Calls of inline PTX. */
#include "backends/cuda/assembly.h"

#include <string.h>

static void add_attribute(LlvmUnit *unit, LLVMValueRef call, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(unit->context, kind, 0));
}

/* Told that it returns, LLVM will still hoist the code after it out of a loop. */
static LLVMValueRef call(LlvmUnit *unit, LLVMTypeRef type, const char *text, const char *constraints,
                         LLVMValueRef *operands, bool has_effect) {
    /* Older releases of LLVM omit the const, though they too only read. */
    LLVMValueRef code = LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints, strlen(constraints),
                                         has_effect, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef result = LLVMBuildCall2(unit->builder, type, code, operands, LLVMCountParamTypes(type), "");
    add_attribute(unit, result, "nounwind");
    add_attribute(unit, result, "willreturn");
    return result;
}

void cuda_assembly_statement(LlvmUnit *unit, const char *text) {
    LLVMTypeRef type = LLVMFunctionType(llvm_type(unit, IR_VOID, 1), NULL, 0, false);
    add_attribute(unit, call(unit, type, text, "~{memory}", NULL, true), "convergent");
}

void cuda_assembly_with_pointers(LlvmUnit *unit, const char *text, LLVMValueRef first, LLVMValueRef second) {
    LLVMTypeRef parameters[] = {LLVMTypeOf(first), LLVMTypeOf(second)};
    LLVMTypeRef type = LLVMFunctionType(llvm_type(unit, IR_VOID, 1), parameters, COUNT_OF(parameters), false);
    add_attribute(unit, call(unit, type, text, "l,l,~{memory}", (LLVMValueRef[]){first, second}, true), "convergent");
}

LLVMValueRef cuda_assembly_int32(LlvmUnit *unit, const char *text, const char *constraints, LLVMValueRef operand,
                                 bool has_effect) {
    LLVMTypeRef parameter = LLVMTypeOf(operand);
    LLVMTypeRef type = LLVMFunctionType(llvm_type(unit, IR_INT32, 1), &parameter, 1, false);
    LLVMValueRef result = call(unit, type, text, constraints, &operand, has_effect);
    if (!has_effect)
        add_attribute(unit, result, "memory"); /* whose value of 0 means that it touches none */
    return result;
}
