/* A kernel's code, made when a launch shows how good it needs to be. A draft takes a fraction of the time to compile,
 * and serves until launches are large or have added up. */
#pragma once

#include "backends/native/crew.h"

typedef struct NativeProgram NativeProgram;

/* Copies the IR. */
NativeProgram *native_program_create(const IrKernel *ir, bool may_draft);
void native_program_destroy(NativeProgram *program);
/* As a back end's launch. */
LaunchResult native_program_run(NativeProgram *program, Compiler *compiler, Crew *crew, const Launch *launch,
                                Status *status, Diag *diag);
