/* An LLVM module under construction, and the small steps that every LLVM back end takes to fill one. */
#include "backends/llvm/unit.h"

#include <assert.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

/* Without a handler, LLVM prints an error and exits. */
static void record_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    LlvmUnit *unit = context;
    char *description = LLVMGetDiagInfoDescription(info);
    buffer_printf(&unit->errors, "%s%s", unit->errors.length ? "; " : "", description);
    LLVMDisposeMessage(description);
}

LlvmUnit *llvm_unit_create(LLVMTargetMachineRef machine, const char *name) {
    LlvmUnit *unit = memory_alloc(sizeof *unit);
    unit->machine = machine;
    unit->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(unit->context, record_diagnostic, unit);
    unit->module = LLVMModuleCreateWithNameInContext(name, unit->context);
    unit->builder = LLVMCreateBuilderInContext(unit->context);

    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMSetTarget(unit->module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMDisposeTargetData(layout);
    return unit;
}

void llvm_unit_destroy(LlvmUnit *unit) {
    if (!unit->is_abandoned) {
        LLVMDisposeBuilder(unit->builder);
        LLVMDisposeModule(unit->module);
        LLVMContextDispose(unit->context);
    }
    buffer_release(&unit->errors);
    free(unit);
}

static LLVMTypeRef scalar_type(LlvmUnit *unit, IrType type) {
    switch (type) {
    case IR_BOOL: return LLVMInt1TypeInContext(unit->context);
    case IR_INT32: return LLVMInt32TypeInContext(unit->context);
    case IR_INT64: return LLVMInt64TypeInContext(unit->context);
    case IR_FLOAT32: return LLVMFloatTypeInContext(unit->context);
    case IR_FLOAT64: return LLVMDoubleTypeInContext(unit->context);
    case IR_VOID: break;
    }
    return LLVMVoidTypeInContext(unit->context);
}

LLVMTypeRef llvm_type(LlvmUnit *unit, IrType type, unsigned lanes) {
    LLVMTypeRef scalar = scalar_type(unit, type);
    return lanes == 1 ? scalar : LLVMVectorType(scalar, lanes);
}

LLVMTypeRef llvm_stored_type(LlvmUnit *unit, const IrNode *access, unsigned lanes) {
    if (!ir_memory_is_narrow(access->memory))
        return llvm_type(unit, ir_access_type(access), lanes);
    LLVMTypeRef element = LLVMIntTypeInContext(unit->context, 8 * ir_access_size(access));
    return lanes == 1 ? element : LLVMVectorType(element, lanes);
}

LLVMValueRef llvm_extend_loaded(LlvmUnit *unit, const IrNode *load, LLVMValueRef loaded, LLVMTypeRef type) {
    return scalar_is_signed(load->memory->element) ? LLVMBuildSExtOrBitCast(unit->builder, loaded, type, "")
                                                   : LLVMBuildZExtOrBitCast(unit->builder, loaded, type, "");
}

LLVMTypeRef llvm_byte_type(LlvmUnit *unit) {
    return LLVMInt8TypeInContext(unit->context);
}

LLVMTypeRef llvm_pointer_type(LlvmUnit *unit, unsigned address_space) {
    return LLVMPointerTypeInContext(unit->context, address_space);
}

unsigned llvm_lanes(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMValueRef llvm_const(LlvmUnit *unit, IrType type, unsigned lanes, IrBits bits) {
    LLVMValueRef integer = LLVMConstInt(scalar_type(unit, ir_bits_type(type)), bits, false);
    return llvm_splat(unit, LLVMConstBitCast(integer, scalar_type(unit, type)), lanes);
}

LLVMValueRef llvm_int32(LlvmUnit *unit, int32_t value) {
    return llvm_const(unit, IR_INT32, 1, (uint32_t)value);
}

LLVMValueRef llvm_int64(LlvmUnit *unit, int64_t value) {
    return llvm_const(unit, IR_INT64, 1, (uint64_t)value);
}

LLVMValueRef llvm_splat(LlvmUnit *unit, LLVMValueRef scalar, unsigned lanes) {
    if (lanes == 1)
        return scalar;
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first = LLVMBuildInsertElement(unit->builder, empty, scalar, llvm_int32(unit, 0), "");
    return LLVMBuildShuffleVector(unit->builder, first, empty, LLVMConstNull(llvm_type(unit, IR_INT32, lanes)), "");
}

LLVMValueRef llvm_begin_function(LlvmUnit *unit, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
    llvm_add_attribute(unit, function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
    return function;
}

static LLVMValueRef current_function(LlvmUnit *unit) {
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
}

LLVMBasicBlockRef llvm_add_block(LlvmUnit *unit, const char *name) {
    return LLVMAppendBasicBlockInContext(unit->context, current_function(unit), name);
}

LLVMValueRef llvm_add_variable(LlvmUnit *unit, LLVMTypeRef type, const char *name) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(unit->builder);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function(unit));
    LLVMPositionBuilder(unit->builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(unit->builder, type, name);
    LLVMPositionBuilderAtEnd(unit->builder, current);
    return variable;
}

void llvm_add_attribute(LlvmUnit *unit, LLVMValueRef function, LLVMAttributeIndex place, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    assert(kind != 0);
    LLVMAddAttributeAtIndex(function, place, LLVMCreateEnumAttribute(unit->context, kind, 0));
}

LLVMMetadataRef llvm_string(LlvmUnit *unit, const char *text) {
    return LLVMMDStringInContext2(unit->context, text, strlen(text));
}

LLVMMetadataRef llvm_tuple(LlvmUnit *unit, LLVMMetadataRef *parts, size_t count) {
    return LLVMMDNodeInContext2(unit->context, parts, count);
}

void llvm_annotate(LlvmUnit *unit, LLVMValueRef instruction, const char *kind, LLVMMetadataRef tuple) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, kind, strlen(kind)),
                    LLVMMetadataAsValue(unit->context, tuple));
}

void llvm_branch_likely(LlvmUnit *unit, LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef unlikely) {
    LLVMMetadataRef weights[] = {llvm_string(unit, "branch_weights"), LLVMValueAsMetadata(llvm_int32(unit, 2000)),
                                 LLVMValueAsMetadata(llvm_int32(unit, 1))};
    LLVMValueRef branch = LLVMBuildCondBr(unit->builder, condition, likely, unlikely);
    llvm_annotate(unit, branch, "prof", llvm_tuple(unit, weights, COUNT_OF(weights)));
}

LLVMValueRef llvm_intrinsic(LlvmUnit *unit, const char *name, LLVMTypeRef *overloads, size_t overload_count,
                            LLVMValueRef *arguments, unsigned argument_count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id != 0);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(unit->module, id, overloads, overload_count);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments, argument_count, "");
}
