/* LLVM's targets, passes and code generator, with their three kinds of failure turned into diagnostics: returned
 * errors, errors sent to the context's handler, and fatal ones. */
#include "backends/llvm/machine.h"

#include "backends/llvm/versions.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <setjmp.h>

/* A call into LLVM that may end in a fatal error. */
typedef struct Attempt {
    LlvmUnit *unit;
    Diag *diag;
    const char *passes;
    LLVMCodeGenFileType kind;
    Buffer *out;
    jmp_buf escape;
} Attempt;

/* LLVM's handler of fatal errors takes no context. */
static _Thread_local Attempt *current_attempt;

static bool fail(Diag *diag, const char *reason) {
    return diag_error(diag, NO_SPAN, "LLVM could not compile the kernel: %s", reason);
}

static bool fail_with_message(Diag *diag, char *message) {
    fail(diag, message);
    LLVMDisposeMessage(message);
    return false;
}

/* LLVM exits if this returns, so the only way on is to jump over its frames and leak what they hold. */
static void escape_fatal_error(const char *reason) {
    if (!current_attempt)
        return;
    fail(current_attempt->diag, reason);
    current_attempt->unit->is_abandoned = true;
    longjmp(current_attempt->escape, 1);
}

static bool survive(bool (*step)(Attempt *), Attempt *attempt) {
    volatile bool succeeded = false;
    current_attempt = attempt;
    if (!setjmp(attempt->escape))
        succeeded = step(attempt);
    current_attempt = NULL;
    return succeeded && (attempt->unit->errors.length == 0 || fail(attempt->diag, attempt->unit->errors.data));
}

static void initialise(void) {
    static const char *const options[] = {"isarek", LLVM_OPTIONS};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
    LLVMInstallFatalErrorHandler(escape_fatal_error);
    LLVMInitializeAllTargetInfos();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
}

LLVMTargetMachineRef llvm_machine_create(const char *triple, const char *cpu, const char *features,
                                         LLVMCodeGenOptLevel level, Diag *diag) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise);
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        fail_with_message(diag, message);
        return NULL;
    }
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocPIC, LLVMCodeModelSmall);
    if (!machine)
        diag_error(diag, NO_SPAN, "this LLVM cannot generate code for %s", triple);
    return machine;
}

bool llvm_check(LLVMErrorRef error, Diag *diag) {
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    fail(diag, message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static bool run_passes(Attempt *attempt) {
    LlvmUnit *unit = attempt->unit;
#ifndef NDEBUG
    char *message;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        return fail_with_message(attempt->diag, message);
    LLVMDisposeMessage(message);
#endif
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(unit->module, attempt->passes, unit->machine, options);
    LLVMDisposePassBuilderOptions(options);
    return llvm_check(error, attempt->diag);
}

bool llvm_run_passes(LlvmUnit *unit, const char *passes, Diag *diag) {
    return survive(run_passes, &(Attempt){.unit = unit, .diag = diag, .passes = passes});
}

void llvm_print(LlvmUnit *unit, Buffer *out) {
    char *text = LLVMPrintModuleToString(unit->module);
    buffer_puts(out, text);
    LLVMDisposeMessage(text);
}

static bool emit(Attempt *attempt) {
    LlvmUnit *unit = attempt->unit;
    LLVMMemoryBufferRef code;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, attempt->kind, &message, &code))
        return fail_with_message(attempt->diag, message);
    buffer_append(attempt->out, LLVMGetBufferStart(code), LLVMGetBufferSize(code));
    LLVMDisposeMemoryBuffer(code);
    return true;
}

bool llvm_emit(LlvmUnit *unit, LLVMCodeGenFileType kind, Buffer *out, Diag *diag) {
    return survive(emit, &(Attempt){.unit = unit, .diag = diag, .kind = kind, .out = out});
}
