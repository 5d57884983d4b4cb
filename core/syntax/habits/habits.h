/* Recognises, behind an error, a habit from Python, C, CUDA or IPython.
 *
 * Such code often parses as something else: `out[i]` applies `out` to a list, and `let N = 4` matches a constructor.
 * The stage that then fails can only describe what it read. So once an error is certain, the tokens around it are
 * searched for what the writer meant, in the same way for host and kernel code. */
#pragma once

#include "core/base/diag.h"

typedef enum ErrorStage { STAGE_SYNTAX, STAGE_TYPES, STAGE_KERNEL } ErrorStage;

/* Rewrites the error, or only its hints, if it finds a habit; otherwise leaves it as it is. */
void habits_explain(Diag *diag, ErrorStage stage);
