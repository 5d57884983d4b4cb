/* NVIDIA's assembler takes a loop that holds a volatile load or an atomic for a spin lock, and makes it yield. Threads
 * that have left the loop then stop waiting for the rest of their warp, and the warp falls apart: on an H200, a
 * rejection sampler ran at 0.24 to 0.63 of its speed. So neither may stand in a loop on the status's account. */
#include "backends/cuda/status.h"

#include "backends/llvm/atomic.h"

#include "backends/cuda/assembly.h"
#include "core/ir/status.h"

/* The fence empties the multiprocessor's cache, so that a plain load sees the flag as it is now. */
static const char fresh_poll[] = "membar.gl; ld.global.u32 $0, [$1];";

/* Every warp polls as it starts, and short warps would queue for that one word of the shared cache. So they read the
 * multiprocessor's copy, which one warp in 512, chosen by the clock, renews. */
static const char cached_poll[] =
    "{ .reg .pred renews; .reg .u32 time; mov.u32 time, %clock; and.b32 time, time, 0x1ff0; "
    "setp.eq.u32 renews, time, 0; @renews membar.gl; ld.global.u32 $0, [$1]; }";

/* One poll in 256 of a loop that goes on, again by the clock. */
enum { YIELD_CLOCK_BITS = 0xff0 };

static const char claim_name[] = "claim", yield_name[] = "yield";

/* Leaves the builder in its first block. */
static LLVMValueRef begin_subroutine(LlvmUnit *unit, const char *name, LLVMTypeRef pointer, unsigned pointer_count) {
    LLVMTypeRef result = llvm_type(unit, IR_INT32, 1), parameters[] = {pointer, pointer};
    LLVMValueRef function = llvm_begin_function(unit, name, LLVMFunctionType(result, parameters, pointer_count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    llvm_add_attribute(unit, function, LLVMAttributeFunctionIndex, "noinline");
    return function;
}

static LLVMValueRef define_yield(LlvmUnit *unit, LLVMTypeRef pointer) {
    LLVMValueRef function = begin_subroutine(unit, yield_name, pointer, 1);
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, llvm_type(unit, IR_INT32, 1), LLVMGetParam(function, 0), "");
    LLVMSetVolatile(load, true);
    LLVMBuildRet(unit->builder, load);
    return function;
}

/* Threads that wait for an endless loop of their warp may have a fault ahead of them, which is to end it. */
static void yield_seldom(LlvmUnit *unit, LLVMValueRef flag) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef time = llvm_intrinsic(unit, "llvm.nvvm.read.ptx.sreg.clock", NULL, 0, NULL, 0);
    LLVMValueRef bits = LLVMBuildAnd(builder, time, llvm_int32(unit, YIELD_CLOCK_BITS), "");
    LLVMBasicBlockRef yields = llvm_add_block(unit, "yields"), after = llvm_add_block(unit, "poll");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, bits, ""), yields, after);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, yield_name);
    if (!function)
        function = define_yield(unit, LLVMTypeOf(flag));
    LLVMPositionBuilderAtEnd(builder, yields);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, &flag, 1, "");
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

LLVMValueRef cuda_emit_poll(LlvmUnit *unit, LLVMValueRef flag, bool is_in_loop) {
    if (is_in_loop)
        yield_seldom(unit, flag);
    return cuda_assembly_poll(unit, is_in_loop ? fresh_poll : cached_poll, flag);
}

/* In a function of its own, the atomic makes only a thread that has failed yield. */
static LLVMValueRef define_claim(LlvmUnit *unit, const IrNode *exchange, LLVMTypeRef pointer, bool has_receipt) {
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(builder);
    LLVMValueRef function = begin_subroutine(unit, claim_name, pointer, 2), one = llvm_int32(unit, 1);
    LLVMValueRef before =
        llvm_atomic(unit, exchange, LLVMGetParam(function, 0), one, NULL, LLVMAtomicOrderingMonotonic);
    LLVMBasicBlockRef won = llvm_add_block(unit, "won"), end = llvm_add_block(unit, "end");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, before, one, ""), won, end);
    LLVMPositionBuilderAtEnd(builder, won);
    LLVMSetVolatile(LLVMBuildStore(builder, one, LLVMGetParam(function, 1)), true);
    if (has_receipt) /* which must not reach the host before the alarm */
        cuda_assembly_statement(unit, "membar.sys;");
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRet(builder, before);
    LLVMPositionBuilderAtEnd(builder, caller);
    return function;
}

LLVMValueRef cuda_emit_claim(LlvmUnit *unit, const IrNode *exchange, LLVMValueRef faulted, LLVMValueRef alarm,
                             bool has_receipt) {
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, claim_name), arguments[] = {faulted, alarm};
    if (!function)
        function = define_claim(unit, exchange, LLVMTypeOf(faulted), has_receipt);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments, COUNT_OF(arguments),
                          "");
}

/* Once all of a block's threads are here, its first one counts the block at $0, where the last of them finds the others
 * and leaves 0 again. That one sets the receipt at $1. A lone block need not count. */
static const char sign_receipt[] =
    "{ .reg .pred signs, counts; .reg .u32 a, b, c, others; bar.sync 0; "
    "mov.u32 a, %tid.x; mov.u32 b, %tid.y; mov.u32 c, %tid.z; or.b32 a, a, b; or.b32 a, a, c; setp.eq.u32 signs, a, 0; "
    "mov.u32 a, %nctaid.x; mov.u32 b, %nctaid.y; mov.u32 c, %nctaid.z; mul.lo.u32 a, a, b; mad.lo.u32 others, a, c, "
    "-1; "
    "setp.ne.and.u32 counts, others, 0, signs; mov.u32 a, 0; @counts atom.global.inc.u32 a, [$0], others; "
    "setp.eq.and.u32 signs, a, others, signs; @signs st.volatile.global.u32 [$1], 1; }";

void cuda_emit_receipt(LlvmUnit *unit, LLVMValueRef status, LLVMValueRef receipt) {
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef signs = llvm_add_block(unit, "signs"), end = llvm_add_block(unit, "end");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, receipt, ""), end, signs);
    LLVMPositionBuilderAtEnd(builder, signs);
    LLVMValueRef words = llvm_int32(unit, sizeof(Status) / sizeof(uint32_t));
    cuda_assembly_with_pointers(unit, sign_receipt,
                                LLVMBuildGEP2(builder, llvm_type(unit, IR_INT32, 1), status, &words, 1, ""), receipt);
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
}
