/* Kernels as source text in the C-like languages, for a driver to compile and for people to read. */
#pragma once

#include "core/ir/passes.h"

typedef struct Dialect Dialect;

extern const Dialect opencl_dialect, cuda_dialect, glsl_dialect;

/* What a shader asks of Vulkan's float controls. Each is a sum of the widths, of 16, 32 and 64, that it holds for. */
typedef struct FloatControls {
    unsigned keep_specials; /* NaN, the infinities and -0 */
    unsigned keep_denormals;
    unsigned round_to_nearest;
} FloatControls;

/* What the text depends on, of the driver that will compile it. */
typedef struct SourceOptions {
    IrQuirks quirks;
    FloatControls float_controls;
    bool has_float64; /* which helpers may then use in a kernel that does not */
} SourceOptions;

/* A shader's bindings in set 0. The scalars are a uniform block with 8 bytes for each. Its push constants are six
 * int32s: the grid's size, and the slice's first block. */
enum { GLSL_SCALARS_BINDING, GLSL_STATUS_BINDING, GLSL_FIRST_VECTOR_BINDING };

/* The int32s of the status, which begin as a Status; and the one that a kernel's loop sentinel sets. */
enum { SOURCE_STATUS_WORDS = 16, SOURCE_CUT_SHORT_WORD = 15 };
/* Whether the kernel's text ends in a test of whether a driver that `cuts_loops_short` has done so. */
bool source_has_loop_sentinel(const SourceOptions *options, const IrKernel *ir);

/* What the dialect can say. */
IrTarget source_target(const Dialect *dialect);

/* Appends IR that was specialised for source_target, and in `entry`, unless NULL, the name of its function. In the C
 * dialects that takes the scalars, the vectors, the status, the grid's size and the slice's first block. */
void source_print(const Dialect *dialect, const SourceOptions *options, const IrKernel *ir, Buffer *entry, Buffer *out);
/* The same for any kernel, and for no driver in particular. One without its checks is written as a person would. */
void source_show(const Dialect *dialect, const IrKernel *ir, Buffer *out);
