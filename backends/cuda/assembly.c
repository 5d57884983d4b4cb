/* Calls of inline PTX. */
#include "backends/cuda/assembly.h"

#include <assert.h>
#include <string.h>

enum { MAX_OPERANDS = 3 };

static void add_attribute(LlvmUnit *unit, LLVMValueRef call, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(unit->context, kind, 0));
}

/* Told that it returns, LLVM will still hoist the code after it out of a loop. */
static LLVMValueRef call(LlvmUnit *unit, LLVMTypeRef result, const char *text, const char *constraints,
                         LLVMValueRef *operands, unsigned count, bool has_effect) {
    assert(count <= MAX_OPERANDS);
    LLVMTypeRef parameters[MAX_OPERANDS] = {NULL};
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(operands[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    /* Older releases of LLVM omit the const, though they too only read. */
    LLVMValueRef code = LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints, strlen(constraints),
                                         has_effect, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef value = LLVMBuildCall2(unit->builder, type, code, operands, count, "");
    add_attribute(unit, value, "nounwind");
    add_attribute(unit, value, "willreturn");
    return value;
}

void cuda_assembly_statement(LlvmUnit *unit, const char *text) {
    add_attribute(unit, call(unit, llvm_type(unit, IR_VOID, 1), text, "~{memory}", NULL, 0, true), "convergent");
}

void cuda_assembly_with_pointers(LlvmUnit *unit, const char *text, LLVMValueRef first, LLVMValueRef second) {
    LLVMValueRef operands[] = {first, second};
    LLVMValueRef statement = call(unit, llvm_type(unit, IR_VOID, 1), text, "l,l,~{memory}", operands, 2, true);
    add_attribute(unit, statement, "convergent");
}

void cuda_assembly_effect(LlvmUnit *unit, const char *text, const char *constraints, LLVMValueRef *operands,
                          unsigned count) {
    call(unit, llvm_type(unit, IR_VOID, 1), text, constraints, operands, count, true);
}

LLVMValueRef cuda_assembly_value(LlvmUnit *unit, LLVMTypeRef result, const char *text, const char *constraints,
                                 LLVMValueRef *operands, unsigned count) {
    LLVMValueRef value = call(unit, result, text, constraints, operands, count, false);
    add_attribute(unit, value, "memory"); /* whose value of 0 means that it touches none */
    return value;
}

/* The optimiser goes by the attribute, and never speculates a call. The code generator goes by the effect, and would
 * hoist code that has none out of a branch in a loop. */
LLVMValueRef cuda_assembly_load(LlvmUnit *unit, LLVMTypeRef result, const char *text, const char *constraints,
                                LLVMValueRef *operands, unsigned count) {
    LLVMValueRef value = call(unit, result, text, constraints, operands, count, true);
    add_attribute(unit, value, "memory");
    return value;
}

LLVMValueRef cuda_assembly_poll(LlvmUnit *unit, const char *text, LLVMValueRef pointer) {
    return call(unit, llvm_type(unit, IR_INT32, 1), text, "=r,l", &pointer, 1, true);
}
