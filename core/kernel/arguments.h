/* A launch's arguments: matching them to a kernel's parameters, and reading from them what its IR needs. */
#pragma once

#include "core/kernel/kernel.h"
#include "core/kernel/lower/lower.h"

/* All that a launch's arguments decide about a kernel's code. */
typedef struct LaunchSignature {
    Arena arena;
    size_t count;
    const Outline **outlines; /* and a NULL after them, for a () that was left out */
    IrType *widths;
    Value *leaves; /* of the arguments that last fitted it */
} LaunchSignature;

/* Either way, the caller releases the arena. False means diag says why. */
bool signature_make(LaunchSignature *signature, const KernelRequest *request, Diag *diag);
/* Whether the arguments fit. If so, it takes their leaves. */
bool signature_take(LaunchSignature *signature, const KernelRequest *request);

/* Narrows each parameter's type to its argument's. False means diag says why. */
bool arguments_match(KTypes *types, const Checked *checked, const char *kernel, const KernelRequest *request,
                     const LaunchSignature *signature, Diag *diag);

/* For a signature that has taken the arguments, and captures and tables that are fresh. False if a number does not fit
 * its type. */
bool input_scalar(const Input *input, const KernelRequest *request, const LaunchSignature *signature, IrBits *bits);
/* Says why input_scalar failed for the scalar `name`, and returns false. */
bool input_refuse(const Input *input, const char *name, const Checked *checked, const char *kernel,
                  const KernelRequest *request, const LaunchSignature *signature, Diag *diag);
