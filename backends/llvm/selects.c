/* On Arm, LLVM makes one fminnm of `if x < 1.0 then x else 1.0`. For a signalling NaN that gives NaN, where the choice
 * gives 1.0. LLVM knows the pattern only if the value that is chosen is the very one compared, so it gets a copy:
 *
 *     c = fcmp olt x, 1.0              c = fcmp olt x, 1.0
 *     y = select c, x, 1.0      =>     y = select c, (freeze x), 1.0
 *
 * A freeze is no instruction in the machine code. */
#include "backends/llvm/selects.h"

static void freeze_compared_arms(LlvmUnit *unit, LLVMValueRef select) {
    LLVMValueRef comparison = LLVMIsAFCmpInst(LLVMGetOperand(select, 0));
    if (!comparison)
        return;
    LLVMPositionBuilderBefore(unit->builder, select);
    for (unsigned i = 1; i <= 2; i++) {
        LLVMValueRef arm = LLVMGetOperand(select, i);
        if (!LLVMIsConstant(arm) && (arm == LLVMGetOperand(comparison, 0) || arm == LLVMGetOperand(comparison, 1)))
            LLVMSetOperand(select, i, LLVMBuildFreeze(unit->builder, arm, ""));
    }
}

void llvm_keep_float_selects(LlvmUnit *unit) {
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->module); function; function = LLVMGetNextFunction(function))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
                if (LLVMIsASelectInst(at))
                    freeze_compared_arms(unit, at);
}
