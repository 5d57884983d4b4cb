/* The pipeline from IR to PTX. The driver optimises again, so LLVM does only what the driver does not. */
#include "backends/cuda/ptx.h"

#include "backends/cuda/emit.h"
#include "backends/cuda/unroll.h"
#include "backends/llvm/machine.h"
#include "backends/llvm/versions.h"
#include "core/ir/dump.h"
#include "core/ir/status.h"

#include <stdio.h>

enum { FIRST_WITH_FLOAT64_ATOMICS = 60 };

#define TIDYING_PASSES "sroa,early-cse," LLVM_INSTCOMBINE ",simplifycfg"
/* Hoisting from a branch, such as the remainder of an unrolled loop, would use up the registers that loads in flight
 * need. */
#define LOOP_PASSES                                                                                                    \
    "loop-mssa(loop-rotate,licm<no-allowspeculation>),loop(indvars),loop-unroll<O2;partial;runtime;no-peeling>"

static const char straight_passes[] = "function(" TIDYING_PASSES LLVM_THEN_INFER_ALIGNMENT ")";
static const char loop_passes[] =
    "function(" TIDYING_PASSES "," LOOP_PASSES ",jump-threading," TIDYING_PASSES LLVM_THEN_INFER_ALIGNMENT ")";

/* NVIDIA's assembler counts a loop's iterations as if the distance from its counter to its limit could not wrap, so it
 * must unroll nothing. The loops that gain by it have been unrolled already. */
static const char forbid_unrolling[] = ".pragma \"nounroll\";";

IrTarget ptx_target(int capability) {
    return (IrTarget){.is_simt = true,
                      .has_warp_ops = true,
                      .has_float32_atomics = true,
                      .has_other_float_atomics = true,
                      .has_float64_atomics = capability >= FIRST_WITH_FLOAT64_ATOMICS,
                      .has_bytes = true,
                      .has_half_conversions = true,
                      .wants_coarse_blocks = true,
                      .quirks = {.assumes_positive_abs = true}};
}

LLVMTargetMachineRef ptx_machine_create(int capability, Diag *diag) {
    char cpu[16];
    snprintf(cpu, sizeof cpu, "sm_%d", MIN(capability, PTX_NEWEST) / 10 * 10);
    return llvm_machine_create("nvptx64-nvidia-cuda", cpu, "+ptx63", LLVMCodeGenLevelDefault, diag);
}

static bool translate(LLVMTargetMachineRef machine, const IrKernel *ir, bool has_alarm, Buffer *entry, Buffer *out,
                      Diag *diag) {
    LlvmUnit *unit = llvm_unit_create(machine, "isarek");
    Arena scratch = {0};
    if (ir->has_loops) {
        ir = cuda_unroll(&scratch, ir);
        ir_dump_kernel("unroll-partly", ir);
        LLVMSetModuleInlineAsm2(unit->module, forbid_unrolling, sizeof forbid_unrolling - 1);
    }
    cuda_emit(unit, ir, has_alarm, entry);
    bool is_compiled = llvm_run_passes(unit, ir->has_loops ? loop_passes : straight_passes, diag) &&
                       llvm_emit(unit, LLVMAssemblyFile, out, diag);
    llvm_unit_destroy(unit);
    arena_release(&scratch);
    return is_compiled;
}

bool ptx_compile(LLVMTargetMachineRef machine, const IrKernel *ir, Buffer *entry, Buffer *out, Diag *diag) {
    if (!translate(machine, ir, true, entry, out, diag))
        return false;
    ir_dump_text("ptx", out);
    return true;
}

static void describe_launch(const IrKernel *ir, Buffer *out) {
    buffer_printf(out, "// Launch with blocks of %d x %d x %d threads and %u bytes of dynamic shared memory.\n",
                  ir->block[0], ir->block[1], ir->block[2], cuda_dynamic_shared_bytes(ir));
    buffer_puts(out, "// The parameters, in order:\n");
    for (size_t i = 0; i < ir->params.count; i++)
        buffer_printf(out, "//   %s : %s\n", ir->params.items[i].name, ir_type_name(ir->params.items[i].type));
    for (size_t i = 0; i < ir->memories.count; i++)
        if (ir->memories.items[i]->space == IR_VECTOR)
            buffer_printf(out, "//   a pointer to %s\n", ir->memories.items[i]->name);
    buffer_printf(out, "//   a pointer to %zu zeroed int32s, of which a failed check sets the second\n",
                  sizeof(Status) / sizeof(int32_t));
    buffer_puts(out, "//   the grid's size in blocks, as three int32s\n"
                     "//   three int32s that are added to the block's ids, usually zeros\n");
}

bool ptx_show(const IrKernel *original, Buffer *out, Diag *diag) {
    LLVMTargetMachineRef machine = ptx_machine_create(PTX_NEWEST, diag);
    if (!machine)
        return false;
    Arena scratch = {0};
    Buffer entry = {0};
    IrTarget target = ptx_target(PTX_NEWEST);
    target.wants_coarse_blocks = false;
    const IrKernel *ir = ir_specialise(&scratch, original, &target, &(IrVariant){0});
    describe_launch(ir, out);
    bool is_compiled = translate(machine, ir, false, &entry, out, diag);
    buffer_release(&entry);
    arena_release(&scratch);
    LLVMDisposeTargetMachine(machine);
    return is_compiled;
}
