/* GLSL 4.50 compute shaders for Vulkan. */
#include "backends/source/printer.h"

#include <string.h>

/* The files of glsl/. */
extern const char embedded_layout_glsl[], embedded_rounding_glsl[], embedded_divide_glsl[],
    embedded_quick_divide_glsl[], embedded_sqrt_glsl[], embedded_quick_sqrt_glsl[], embedded_fma_glsl[],
    embedded_fma_by_double_glsl[];

static const Spelling spellings[] = {
    {IR_DIV, ON_FLOATS, "quick_divide($0, $1)", .when = WHEN_LOOSE_WITH_FMA,
     .helpers = {embedded_layout_glsl, embedded_rounding_glsl, embedded_divide_glsl, embedded_quick_divide_glsl}},
    {IR_DIV, ON_FLOATS, "exact_divide($0, $1)", .when = WHEN_LOOSE,
     .helpers = {embedded_layout_glsl, embedded_rounding_glsl, embedded_divide_glsl}},
    {IR_SQRT, ON_FLOATS, "quick_sqrt($0)", .when = WHEN_LOOSE_WITH_FMA,
     .helpers = {embedded_layout_glsl, embedded_rounding_glsl, embedded_sqrt_glsl, embedded_quick_sqrt_glsl}},
    {IR_SQRT, ON_FLOATS, "exact_sqrt($0)", .when = WHEN_LOOSE,
     .helpers = {embedded_layout_glsl, embedded_rounding_glsl, embedded_sqrt_glsl}},
    {IR_FMA, ON_FLOAT32, "exact_fma($0, $1, $2)", .when = WHEN_LOOSE_WITH_DOUBLES,
     .helpers = {embedded_fma_by_double_glsl}},
    {IR_FMA, ON_FLOATS, "exact_fma($0, $1, $2)", .when = WHEN_LOOSE,
     .helpers = {embedded_layout_glsl, embedded_fma_glsl}},
    {IR_ABS, ON_FLOATS, .text = "abs($0)"},
    {IR_MIN, ON_FLOATS, "least_$t($0, $1)",
     .helpers = {"$t least_$t($t a, $t b) { return isnan(a) ? b : isnan(b) ? a : min(a, b); }"}},
    {IR_MAX, ON_FLOATS, "greatest_$t($0, $1)",
     .helpers = {"$t greatest_$t($t a, $t b) { return isnan(a) ? b : isnan(b) ? a : max(a, b); }"}},
    {IR_POPCOUNT, ON_INT32, .text = "bitCount($0)"},
    {IR_POPCOUNT, ON_INT64, "popcount64($0)",
     .helpers = {"int popcount64(int64_t a) { return bitCount(int(a)) + bitCount(int(a >> 32)); }"}},
    {IR_CLZ, ON_INT32, "31 - findMSB(uint($0))", .binding = BINDS_SUM},
    {IR_CLZ, ON_INT64, "clz64($0)",
     .helpers = {"int clz64(int64_t a) {\n"
                 "    return int(a >> 32) != 0 ? 31 - findMSB(uint(a >> 32)) : 63 - findMSB(uint(a));\n"
                 "}"}},
    {IR_MUL_HIGH, ON_INT32, "mul_high($U($0), $U($1))",
     .helpers = {"int mul_high(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return int(high); }"}},
    {IR_BITCAST, ON_INT32, .text = "intBitsToFloat($0)"},
    {IR_BITCAST, ON_INT64, .text = "int64BitsToDouble($0)"},
    {IR_BITCAST, ON_FLOAT32, .text = "floatBitsToInt($0)"},
    {IR_BITCAST, ON_FLOAT64, .text = "doubleBitsToInt64($0)"},
    {IR_ATOMIC, ON_ANY, .text = "atomic$n($m, $v)"},
    {IR_BARRIER, ON_ANY, .text = "groupMemoryBarrier(); barrier()"},
    {IR_FENCE_BLOCK, ON_ANY, .text = "groupMemoryBarrier()"},
    {IR_FENCE_DEVICE, ON_ANY, .text = "memoryBarrier()"},
    {0},
};

/* Declares one of SPV_KHR_float_controls' execution modes for each of the widths. */
static void print_float_mode(Printer *printer, const char *name, int capability, int mode, unsigned widths) {
    for (unsigned width = 16; width <= 64; width *= 2)
        if (widths & width)
            print_line(printer,
                       "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [%d], %d, %u);"
                       " // %s",
                       capability, mode, width, name);
}

static void print_float_controls(Printer *printer) {
    const FloatControls *controls = &printer->options->float_controls;
    if (controls->keep_specials || controls->keep_denormals || controls->round_to_nearest)
        print_line(printer, "#extension GL_EXT_spirv_intrinsics : require");
    print_float_mode(printer, "SignedZeroInfNanPreserve", 4466, 4461, controls->keep_specials);
    print_float_mode(printer, "DenormPreserve", 4464, 4459, controls->keep_denormals);
    print_float_mode(printer, "RoundingModeRTE", 4467, 4462, controls->round_to_nearest);
}

static void print_preamble(Printer *printer) {
    print_line(printer, "#version 450");
    print_title(printer);
    print_line(printer, "// Bytes and records are addressed as ints, so pad their buffers to whole ones.");
    print_line(printer, "#extension GL_EXT_control_flow_attributes : enable");
    print_line(printer, "#extension GL_ARB_gpu_shader_int64 : enable");
    if (printer->ir->has_wide_atomics)
        print_line(printer, "#extension GL_EXT_shader_atomic_int64 : require");
    print_float_controls(printer);
}

static void print_scalars(Printer *printer) {
    const IrKernel *ir = printer->ir;
    if (ir->params.count == 0)
        return;
    print_line(printer, "layout(std140, binding = %d) uniform Scalars {", GLSL_SCALARS_BINDING);
    for (size_t i = 0; i < ir->params.count; i++)
        print_line(printer, "    layout(offset = %zu) %s %s;", i * sizeof(IrBits),
                   printer->dialect->types[ir->params.items[i].type], printer->param_names[i]);
    print_line(printer, "};");
}

/* SPIR-V takes two buffers to be distinct, and GLSL has no way to say that they may be one. */
static const char *qualifiers(const IrKernel *ir, const IrMemory *memory) {
    if (!ir->vectors_are_distinct || ir_needs_volatile(ir, memory))
        return "coherent volatile";
    return !memory->is_written ? "restrict readonly" : ir_is_unshared(ir, memory) ? "restrict" : "coherent";
}

static void print_vectors(Printer *printer) {
    const IrKernel *ir = printer->ir;
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        if (memory->space == IR_VECTOR && (memory->is_read || memory->is_written))
            print_line(printer, "layout(std430, binding = %u) %s buffer Vector%u { %s %s[]; };",
                       GLSL_FIRST_VECTOR_BINDING + memory->slot, qualifiers(ir, memory), memory->slot,
                       printer->dialect->types[memory->type], printer->memory_names[i]);
    }
}

static void print_head(Printer *printer) {
    const int32_t *block = printer->ir->block;
    print_line(printer, "layout(local_size_x = %d, local_size_y = %d, local_size_z = %d) in;", block[0], block[1],
               block[2]);
    print_line(printer,
               "layout(push_constant) uniform Grid { int grid_x, grid_y, grid_z, first_x, first_y, first_z; };");
    print_scalars(printer);
    print_line(printer, "layout(std430, binding = %d) coherent volatile buffer Status { int status[]; };",
               GLSL_STATUS_BINDING);
    print_vectors(printer);
    print_arrays(printer, IR_SHARED);
    print_line(printer, "\n// %s\nvoid main() {", printer->entry);
    printer->indent++;
    for (const char *axis = "xyz"; *axis; axis++)
        print_line(printer,
                   "int thread_%c = int(gl_LocalInvocationID.%c), block_%c = first_%c + int(gl_WorkGroupID.%c);", *axis,
                   *axis, *axis, *axis, *axis);
}

static const Spelling plain[] = {
    {IR_ADD, ON_ANY, "gl_GlobalInvocationID.$x", .when = WHEN_GLOBAL_ID},
    {IR_THREAD_ID, ON_ANY, .text = "gl_LocalInvocationID.$x"},
    {IR_BLOCK_ID, ON_ANY, .text = "gl_WorkGroupID.$x"},
    {IR_GRID_SIZE, ON_ANY, .text = "gl_NumWorkGroups.$x"},
    {IR_ABS, ON_ANY, .text = "abs($0)"},
    {IR_MIN, ON_ANY, .text = "min($0, $1)"},
    {IR_MAX, ON_ANY, .text = "max($0, $1)"},
    {0},
};

static void find_unrolled_loop(void *is_found, IrNode *node) {
    *(bool *)is_found |= node->unroll;
}

static void print_plain_preamble(Printer *printer) {
    const IrKernel *ir = printer->ir;
    bool unrolls = strstr(buffer_text(&printer->helpers), printer->dialect->unroll);
    ir_walk(&ir->body, find_unrolled_loop, &unrolls);
    print_line(printer, "#version 450");
    if (unrolls)
        print_line(printer, "#extension GL_EXT_control_flow_attributes : enable");
    if (ir->has_int64 || printer->names_int64)
        print_line(printer, "#extension GL_ARB_gpu_shader_int64 : enable");
    if (ir->has_wide_atomics)
        print_line(printer, "#extension GL_EXT_shader_atomic_int64 : require");
    if (ir->has_prints)
        print_line(printer, "#extension GL_EXT_debug_printf : enable");
}

/* As a foreign kernel takes them: the vectors from binding 0, and the scalars as push constants. */
static void print_plain_head(Printer *printer) {
    const IrKernel *ir = printer->ir;
    const char *const *types = printer->dialect->types;
    print(printer, "layout(local_size_x = %d", ir->block[0]);
    for (int axis = 1; axis < 3; axis++)
        if (ir->block[axis] > 1)
            print(printer, ", local_size_%c = %d", "xyz"[axis], ir -> block[axis]);
    print(printer, ") in;\n");
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        const char *record = plain_struct_name(printer, memory), *qualifier = memory->is_written ? "" : "readonly ";
        if (memory->space == IR_VECTOR && !plain_is_table(printer, memory))
            print_line(printer, "layout(std430, binding = %u) %sbuffer Vector%u { %s %s[]; };", memory->slot,
                       ir_needs_volatile(ir, memory) ? "coherent volatile " : qualifier, memory->slot,
                       record ? record : types[memory->type], printer->memory_names[i]);
    }
    Buffer scalars = {0};
    for (size_t i = 0; i < ir->params.count; i++)
        if (plain_has_param(printer, i))
            buffer_printf(&scalars, "%s %s; ", types[ir->params.items[i].type], printer->param_names[i]);
    if (scalars.length > 0)
        print_line(printer, "layout(push_constant) uniform Scalars { %s};", scalars.data);
    buffer_release(&scalars);
    print_arrays(printer, IR_SHARED);
    print_line(printer, "void main() {");
    printer->indent++;
}

const Dialect glsl_dialect = {
    .types = {"void", "bool", "int", "int64_t", "float", "double"},
    .unsigned_types = {[IR_INT32] = "uint", "uint64_t"},
    .suffixes = {[IR_INT32] = "", "L", "", "LF"},
    .cast = "%s",
    .function_prefix = "",
    .shared = "shared ",
    .unroll = "[[unroll]]",
    .atomics = {"Add", "Exchange", "Min", "Max", "And", "Or", "Xor", "CompSwap"},
    .spellings = spellings,
    .is_strict = true,
    .reorders_floats = true,
    .print_preamble = print_preamble,
    .print_head = print_head,
    .plain =
        {.spellings = plain,
         .functions = " sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 pow ldexp ",
         .keywords =
             " active attribute buffer cast centroid coherent common discard external filter fixed flat highp in inout "
             "input interface invariant isnan layout lowp mediump noperspective out output partition patch precise "
             "precision readonly resource sample sampler shared smooth subroutine superp varying writeonly ",
         .float32_suffix = "",
         .printf = "debugPrintfEXT",
         .int64_modifier = "l",
         .print_preamble = print_plain_preamble,
         .print_head = print_plain_head},
};
