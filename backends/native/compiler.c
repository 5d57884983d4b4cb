/* The pipeline: plan, emit, tidy, generate code, link. */
#include "backends/native/compiler.h"

#include "backends/native/emitter.h"
#include "core/base/isolate.h"
#include "core/runtime/jobs.h"

#include <stdio.h>
#include <string.h>

const IrTarget native_target = {
    .has_checks = true,
    .leaves_at_fault = true,
    .has_warp_ops = true,
    .needs_warps_in_rows = true, /* since a gang is then a warp */
    .has_float32_atomics = true,
    .has_float64_atomics = true,
    .has_bytes = true,
};

/* The emitter has done what a vectoriser would, so what is left is to remove its repetitions. */
static const char *const passes[] = {
    [EFFORT_DRAFT] = "mem2reg,dce", [EFFORT_FULL] = "mem2reg,adce,early-cse,simplifycfg,loop-mssa(licm)"};

bool compiler_open(Compiler *compiler, const Cpu *cpu, Diag *diag) {
    *compiler = (Compiler){.cpu = cpu};
    compiler->machines[EFFORT_DRAFT] =
        llvm_machine_create(cpu->triple, cpu->name, cpu->features, LLVMCodeGenLevelNone, diag);
    if (compiler->machines[EFFORT_DRAFT])
        compiler->machines[EFFORT_FULL] =
            llvm_machine_create(cpu->triple, cpu->name, cpu->features, LLVMCodeGenLevelDefault, diag);
    return compiler->machines[EFFORT_FULL];
}

void compiler_close(Compiler *compiler) {
    if (compiler->jit)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(compiler->jit));
    for (size_t i = 0; i < COUNT_OF(compiler->machines); i++)
        LLVMDisposeTargetMachine(compiler->machines[i]);
}

static bool translate(const Compiler *compiler, LlvmUnit *unit, const IrKernel *ir, Effort effort, const char *symbol,
                      Tiling *tiling, Diag *diag) {
    Arena scratch = {0};
    Plan plan;
    bool is_planned = plan_make(&plan, &scratch, ir, compiler->cpu, effort, diag);
    if (is_planned)
        emit_kernel(unit, &plan, symbol);
    *tiling = plan.tiling;
    arena_release(&scratch);
    return is_planned;
}

static bool link_object(Compiler *compiler, const Buffer *object, const char *symbol, Executable *executable,
                        Diag *diag) {
    if (!compiler->jit && !llvm_check(LLVMOrcCreateLLJIT(&compiler->jit, NULL), diag))
        return false;
    /* Otherwise the names of released code pile up. */
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(compiler->jit)));
    executable->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(compiler->jit));
    LLVMMemoryBufferRef copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(object->data, object->length, symbol);
    LLVMOrcExecutorAddress address;
    if (!llvm_check(LLVMOrcLLJITAddObjectFileWithRT(compiler->jit, executable->tracker, copy), diag) ||
        !llvm_check(LLVMOrcLLJITLookup(compiler->jit, &address, symbol), diag)) {
        executable_release(executable);
        return false;
    }
    executable->code = (KernelCode *)address;
    return true;
}

typedef struct ObjectRequest {
    const Compiler *compiler;
    const IrKernel *ir;
    Effort effort;
    const char *passes;
    LLVMTargetMachineRef machine;
    const char *symbol;
} ObjectRequest;

/* Appends the object file and then the Tiling, which holds no pointer and so can come from another process. */
static bool make_object(void *context, Buffer *out, Diag *diag) {
    const ObjectRequest *request = context;
    LlvmUnit *unit = llvm_unit_create(request->machine, request->ir->name);
    Tiling tiling;
    bool is_made = translate(request->compiler, unit, request->ir, request->effort, request->symbol, &tiling, diag) &&
                   llvm_run_passes(unit, request->passes, diag) && llvm_emit(unit, LLVMObjectFile, out, diag);
    buffer_append(out, &tiling, sizeof tiling);
    llvm_unit_destroy(unit);
    return is_made;
}

/* mem2reg needs memory in proportion to a kernel's variables times its blocks, which can be gigabytes. Where that is
 * lacking, code that keeps its variables on the stack is slower, but gives the same answer. */
static bool make_large_object(ObjectRequest request, Buffer *out, Diag *diag) {
    const Compiler *compiler = request.compiler;
    Diag attempt = {.title = diag->title};
    Isolation outcome = isolate(make_object, &request, compiler->interrupt, out, &attempt);
    if (outcome == ISOLATION_OUT_OF_MEMORY) {
        request.passes = "dce";
        request.machine = compiler->machines[EFFORT_DRAFT];
        outcome = isolate(make_object, &request, compiler->interrupt, out, &attempt);
    }
    if (outcome != ISOLATION_DONE)
        diag_move(diag, &attempt);
    diag_clear(&attempt);
    return outcome == ISOLATION_DONE;
}

bool compiler_load(Compiler *compiler, const IrKernel *ir, Effort effort, Executable *executable, Diag *diag) {
    char symbol[32];
    snprintf(symbol, sizeof symbol, "kernel_%lu", compiler->loaded++);
    ObjectRequest request = {compiler, ir, effort, passes[effort], compiler->machines[effort], symbol};
    Buffer object = {0};
    bool is_loaded = ir->node_count <= SMALL_KERNEL_NODES ? make_object(&request, &object, diag)
                                                          : make_large_object(request, &object, diag);
    if (is_loaded) {
        object.length -= sizeof(Tiling);
        memcpy(&executable->tiling, object.data + object.length, sizeof(Tiling));
        is_loaded = link_object(compiler, &object, symbol, executable, diag);
    }
    buffer_release(&object);
    return is_loaded;
}

bool compiler_show(Compiler *compiler, const IrKernel *ir, bool as_assembly, Buffer *out, Diag *diag) {
    LlvmUnit *unit = llvm_unit_create(compiler->machines[EFFORT_FULL], ir->name);
    Tiling tiling;
    bool is_shown = translate(compiler, unit, ir, EFFORT_FULL, ir->name, &tiling, diag) &&
                    llvm_run_passes(unit, passes[EFFORT_FULL], diag);
    if (is_shown && as_assembly)
        is_shown = llvm_emit(unit, LLVMAssemblyFile, out, diag);
    else if (is_shown)
        llvm_print(unit, out);
    llvm_unit_destroy(unit);
    return is_shown;
}

void executable_release(Executable *executable) {
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(executable->tracker));
    LLVMOrcReleaseResourceTracker(executable->tracker);
}
