/* A kernel's code, made when a launch shows how good it needs to be. The baseline tier takes a fraction of the time to
 * compile, and serves until launches are large or have added up. */
#pragma once

#include "backends/native/compiler.h"
#include "backends/native/run/scheduler.h"

typedef struct NativeProgram NativeProgram;

/* Copies the IR. */
NativeProgram *native_program_create(const IrKernel *ir, bool has_baseline);
void native_program_destroy(NativeProgram *program);
/* As a back end's launch. */
LaunchResult native_program_run(NativeProgram *program, Compiler *compiler, Scheduler *scheduler, const Launch *launch,
                                Status *status, Diag *diag);
