/* The steps from a kernel's IR to a device's program, none of which can poll, made so that an interrupt need not wait
 * for them and a lack of memory does not end the session.
 *
 * Wherever one fails, diag says why; that may be an interrupt. */
#pragma once

#include "core/ir/analysis/proofs.h"
#include "core/runtime/foreign_programs.h"
#include "core/runtime/launch.h"

/* ir_prove for a launch. `proved` has a place for each node. */
bool compile_proofs(Runtime *runtime, const LaunchRequest *request, IrLaunchRanges launch, bool *proved, double *work,
                    Diag *diag);
/* ir_specialise, and the back end's compile. */
Program *compile_program(Runtime *runtime, Device *device, const IrKernel *ir, const IrVariant *variant, Diag *diag);
/* The back end's load_foreign. The result holds a copy of the code. */
bool compile_foreign(Runtime *runtime, Device *device, const ForeignCode *code, ForeignProgram *program, Diag *diag);
/* The back end's show; or with no back end, ir_print. */
bool compile_to_text(Runtime *runtime, const Backend *backend, const IrKernel *ir, const char *language, Buffer *out,
                     Diag *diag);
