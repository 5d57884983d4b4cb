/* Kernels: from a closure and the arguments of a launch to IR and the values that it needs.
 *
 * Captured functions are inlined. Captured vectors and arrays, and scalars that may differ from one launch or closure
 * to the next, become hidden parameters, so that the IR, which keys the program cache, holds none of their values. */
#pragma once

#include "core/ir/ir.h"
#include "core/vm/vm.h"

typedef struct Kernel Kernel;

/* Checks types and convergence, as far as they are known before a launch. NULL means diag says why. */
Kernel *kernel_define(Vm *vm, Value closure, Diag *diag);
/* The same checks for a let[@sarek.module] function. */
bool kernel_check_helper(Vm *vm, Value closure, Diag *diag);
/* Marks the closure and whatever else the kernel holds. */
void kernel_trace(Vm *vm, Kernel *kernel);
void kernel_destroy(Kernel *kernel);

const char *kernel_name(const Kernel *kernel);
/* NULL past the last one. */
const char *kernel_parameter_name(const Kernel *kernel, size_t index);
/* Appends the parameters: "(a : float32) (x : float32 vector) (y : 'a vector)". */
void kernel_describe(const Kernel *kernel, Buffer *out);

typedef struct KernelRequest {
    const Value *args; /* numbers, bools and vectors, and tuples, records, variants and arrays of them */
    size_t arg_count;
    /* For each argument, the width that Int32, Int64, Float32 or Float64 asked for, else IR_VOID; or NULL for none.
     * It matters only where the kernel leaves the width open. */
    const IrType *widths;
    int32_t block[3];
    const int32_t *threads; /* the three counts of ~threads, or NULL */
} KernelRequest;

/* Owned by the kernel, and good until the next kernel_bind. */
typedef struct KernelCall {
    const IrKernel *ir;     /* lives as long as the kernel */
    const IrBits *scalars;  /* one for each of ir->params */
    Vector *const *vectors; /* one for each IR_VECTOR memory, by its slot */
    bool *is_checked;       /* for the runtime, which checks each kernel for races once */
} KernelCall;

/* Matches the arguments to the parameters, lowering the kernel the first time that their kinds and this block are
 * seen. With `threads`, the IR itself idles the threads past the counts. */
bool kernel_bind(Vm *vm, Kernel *kernel, const KernelRequest *request, KernelCall *call, Diag *diag);

/* IR to read rather than run: open types take their defaults. It lives as long as the kernel. */
const IrKernel *kernel_example(Vm *vm, Kernel *kernel, const int32_t block[3], bool is_plain, Diag *diag);
