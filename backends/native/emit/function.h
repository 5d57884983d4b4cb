/* The way into this folder. */
#pragma once

#include "backends/native/emit/emitter.h"

/* Adds the kernel to the unit, as a KernelCode of that name. */
void emit_kernel(LlvmUnit *unit, const Plan *plan, const char *symbol);
