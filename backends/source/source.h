/* Kernels as source text in the C-like languages, for a driver to compile and for people to read. */
#pragma once

#include "core/ir/passes.h"

typedef struct Dialect Dialect;

extern const Dialect opencl_dialect, cuda_dialect, glsl_dialect;
/* For Mesa's CPU driver, which silently ends loops after a fixed number of turns. A shader to which that has happened
 * sets the word of the status at GLSL_CUT_SHORT_WORD. */
extern const Dialect glsl_wary_dialect;

/* A shader's bindings in set 0. The scalars are a uniform block with 8 bytes for each. Its push constants are six
 * int32s: the grid's size, and the slice's first block. */
enum { GLSL_SCALARS_BINDING, GLSL_STATUS_BINDING, GLSL_FIRST_VECTOR_BINDING };
enum { GLSL_CUT_SHORT_WORD = 15 };

/* What the dialect can say. */
IrTarget source_target(const Dialect *dialect);

/* Appends IR that was specialised for source_target, and in `entry`, unless NULL, the name of its function. In the C
 * dialects that takes the scalars, the vectors, the status, the grid's size and the slice's first block. */
void source_print(const Dialect *dialect, const IrKernel *ir, Buffer *entry, Buffer *out);
/* The same for any kernel, with every check. */
void source_show(const Dialect *dialect, const IrKernel *ir, Buffer *out);
