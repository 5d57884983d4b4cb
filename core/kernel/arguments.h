/* A launch's arguments: matching them to a kernel's parameters, and reading from them what its IR needs. */
#pragma once

#include "core/kernel/kernel.h"
#include "core/kernel/lower/lower.h"

/* Equal for two arguments that decide a parameter's type alike. */
uintptr_t argument_signature(const KernelRequest *request, size_t index);
/* Narrows each parameter's type to its argument's. False means diag says why. */
bool arguments_match(KTypes *types, const Checked *checked, const char *kernel, const KernelRequest *request,
                     Diag *diag);

/* For arguments that match, and captures that are fresh. False if a number does not fit its type. */
bool input_scalar(const Input *input, const KernelRequest *request, IrBits *bits);
/* Says why input_scalar failed, and returns false. */
bool input_refuse(const Input *input, const Checked *checked, const char *kernel, const KernelRequest *request,
                  Diag *diag);
