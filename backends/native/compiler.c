/* The pipeline: plan, emit, tidy, generate code, link. */
#include "backends/native/compiler.h"

#include "backends/llvm/selects.h"
#include "backends/llvm/versions.h"
#include "backends/native/emit/function.h"
#include "core/base/isolate.h"
#include "core/ir/dump.h"
#include "core/runtime/jobs.h"

#include <stdio.h>
#include <string.h>

/* The emitter has done what a vectoriser would, so what is left is to remove its repetitions. In a large kernel, moving
 * values out of loops would leave thousands of them live throughout. */
static const char *passes_for(const Plan *plan) {
    if (plan->effort == EFFORT_BASELINE)
        return "mem2reg,dce";
    return plan->is_large ? "mem2reg,adce,early-cse,simplifycfg" : "mem2reg,adce,early-cse,simplifycfg,loop-mssa(licm)";
}

static bool tidy(LlvmUnit *unit, const Cpu *cpu, const char *passes, Diag *diag) {
    if (!llvm_run_passes(unit, passes, diag))
        return false;
    if (cpu->minimum_keeps_signalling_nan)
        llvm_keep_float_selects(unit);
    return true;
}

bool compiler_open(Compiler *compiler, const Cpu *cpu, Diag *diag) {
    *compiler = (Compiler){.cpu = cpu};
    compiler->machines[EFFORT_BASELINE] =
        llvm_machine_create(cpu->triple, cpu->name, cpu->features, LLVMCodeGenLevelNone, diag);
    if (compiler->machines[EFFORT_BASELINE])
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

enum { SYMBOL_SIZE = 48 };

static void name_twin(char twin[SYMBOL_SIZE], const char *symbol) {
    snprintf(twin, SYMBOL_SIZE, "%.32s_twin", symbol);
}

static void emit_functions(LlvmUnit *unit, const Plan *plan, const char *symbol) {
    emit_kernel(unit, plan, symbol);
    char twin[SYMBOL_SIZE];
    name_twin(twin, symbol);
    if (plan->twin)
        emit_kernel(unit, plan->twin, twin);
}

static bool let_jit_see_process(LLVMOrcLLJITRef jit, Diag *diag) {
    LLVMOrcDefinitionGeneratorRef process;
    char prefix = LLVMOrcLLJITGetGlobalPrefix(jit);
    if (!llvm_check(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process, prefix, NULL, NULL), diag))
        return false;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), process);
    return true;
}

static bool start_jit(Compiler *compiler, Diag *diag) {
    return llvm_check(LLVMOrcCreateLLJIT(&compiler->jit, NULL), diag) &&
           (LLVM_JIT_SEES_PROCESS || let_jit_see_process(compiler->jit, diag));
}

static bool link_object(Compiler *compiler, const Buffer *object, const char *symbol, Executable *executable,
                        Diag *diag) {
    if (!compiler->jit && !start_jit(compiler, diag))
        return false;
    /* Otherwise the names of released code pile up. */
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(compiler->jit)));
    executable->tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(compiler->jit));
    LLVMMemoryBufferRef copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(object->data, object->length, symbol);
    LLVMOrcExecutorAddress address, twin = 0;
    char twin_symbol[SYMBOL_SIZE];
    name_twin(twin_symbol, symbol);
    if (!llvm_check(LLVMOrcLLJITAddObjectFileWithRT(compiler->jit, executable->tracker, copy), diag) ||
        !llvm_check(LLVMOrcLLJITLookup(compiler->jit, &address, symbol), diag) ||
        (executable->routine.tiling.has_twin &&
         !llvm_check(LLVMOrcLLJITLookup(compiler->jit, &twin, twin_symbol), diag))) {
        executable_release(executable);
        return false;
    }
    executable->routine.code = (KernelCode *)address;
    executable->routine.twin = (KernelCode *)twin;
    return true;
}

/* Generating code changes a module, so this works on a copy. */
static void dump_assembly(const LlvmUnit *unit) {
    LlvmUnit copy = {.context = unit->context, .module = LLVMCloneModule(unit->module), .machine = unit->machine};
    Buffer text = {0};
    Diag diag = {0};
    if (llvm_emit(&copy, LLVMAssemblyFile, &text, &diag))
        ir_dump_text("assembly", &text);
    diag_clear(&diag);
    buffer_release(&text);
    LLVMDisposeModule(copy.module);
}

typedef struct ObjectRequest {
    const Compiler *compiler;
    Arena *arena;
    const IrKernel *ir;
    Goal goal;
    Plan plan; /* made when it is first needed */
    bool saves_memory;
    const char *symbol;
} ObjectRequest;

static bool provide_plan(ObjectRequest *request, Diag *diag) {
    return request->plan.kernel ||
           plan_make(&request->plan, request->arena, request->ir, request->compiler->cpu, request->goal, diag);
}

/* Appends the object file and then the Tiling, which holds no pointer and so can come from another process. */
static bool make_object(void *context, Buffer *out, Diag *diag) {
    ObjectRequest *request = context;
    if (!provide_plan(request, diag))
        return false;
    const Plan *plan = &request->plan;
    Effort effort = request->saves_memory || plan->is_tangled ? EFFORT_BASELINE : plan->effort;
    LlvmUnit *unit = llvm_unit_create(request->compiler->machines[effort], request->ir->name);
    emit_functions(unit, plan, request->symbol);
    bool is_made = tidy(unit, request->compiler->cpu, request->saves_memory ? "dce" : passes_for(plan), diag);
    if (is_made && ir_dump_is_wanted())
        dump_assembly(unit);
    is_made = is_made && llvm_emit(unit, LLVMObjectFile, out, diag);
    buffer_append(out, &request->plan.tiling, sizeof(Tiling));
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
        request.saves_memory = true;
        outcome = isolate(make_object, &request, compiler->interrupt, out, &attempt);
    }
    if (outcome != ISOLATION_DONE)
        diag_move(diag, &attempt);
    diag_clear(&attempt);
    return outcome == ISOLATION_DONE;
}

/* A kernel that is small as it was written may be large once it is unrolled, and copied for each part. */
static bool make_any_object(ObjectRequest *request, Buffer *out, Diag *diag) {
    if (request->ir->expanded_count > SMALL_KERNEL_NODES)
        return make_large_object(*request, out, diag);
    if (!provide_plan(request, diag))
        return false;
    const Plan *plan = &request->plan;
    if (plan->kernel->node_count * (1 + plan->has_wide * gang_parts(&plan->wide)) > SMALL_KERNEL_NODES)
        return make_large_object(*request, out, diag);
    return make_object(request, out, diag);
}

bool compiler_load(Compiler *compiler, const IrKernel *ir, Goal goal, Executable *executable, Diag *diag) {
    char symbol[SYMBOL_SIZE];
    snprintf(symbol, sizeof symbol, "kernel_%lu", compiler->loaded++);
    Arena scratch = {0};
    ObjectRequest request = {.compiler = compiler, .arena = &scratch, .ir = ir, .goal = goal, .symbol = symbol};
    Buffer object = {0};
    bool is_loaded = make_any_object(&request, &object, diag);
    arena_release(&scratch);
    if (is_loaded) {
        object.length -= sizeof(Tiling);
        *executable = (Executable){0};
        memcpy(&executable->routine.tiling, object.data + object.length, sizeof(Tiling));
        is_loaded = link_object(compiler, &object, symbol, executable, diag);
    }
    buffer_release(&object);
    return is_loaded;
}

bool compiler_show(Compiler *compiler, const IrKernel *ir, bool as_assembly, Buffer *out, Diag *diag) {
    Arena scratch = {0};
    Plan plan;
    LlvmUnit *unit = llvm_unit_create(compiler->machines[EFFORT_FULL], ir->name);
    bool is_shown = plan_make(&plan, &scratch, ir, compiler->cpu, (Goal){.effort = EFFORT_FULL}, diag);
    if (is_shown)
        emit_functions(unit, &plan, ir->name);
    arena_release(&scratch);
    is_shown = is_shown && tidy(unit, compiler->cpu, passes_for(&plan), diag);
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
