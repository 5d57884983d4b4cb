/* CUDA C, which is only ever shown: isarek's own route to NVIDIA's driver is PTX. */
#include "backends/source/printer.h"

static const Spelling spellings[] = {
    {IR_POPCOUNT, ON_INT32, .text = "__popc($0)"},
    {IR_POPCOUNT, ON_INT64, .text = "__popcll($0)"},
    {IR_CLZ, ON_INT32, .text = "__clz($0)"},
    {IR_CLZ, ON_INT64, .text = "__clzll($0)"},
    {IR_MUL_HIGH, ON_INT32, .text = "$T(__umulhi($0, $1))"},
    {IR_MUL_HIGH, ON_INT64, .text = "$T(__umul64hi($0, $1))"},
    {IR_BITCAST, ON_INT32, .text = "__int_as_float($0)"},
    {IR_BITCAST, ON_INT64, .text = "__longlong_as_double($0)"},
    {IR_BITCAST, ON_FLOAT32, .text = "__float_as_int($0)"},
    {IR_BITCAST, ON_FLOAT64, .text = "__double_as_longlong($0)"},
    /* cuda_fp16.h has these too, but NVRTC would have to be told where that is. */
    {IR_FROM_HALF, ON_ANY, "half_to_float($0)",
     .helpers = {"$ffloat half_to_float(unsigned short bits) {\n"
                 "    float value;\n"
                 "    asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(value) : \"h\"(bits));\n"
                 "    return value;\n"
                 "}"}},
    {IR_TO_HALF, ON_ANY, "float_to_half($0)",
     .helpers = {"$fint float_to_half(float value) {\n"
                 "    unsigned short bits;\n"
                 "    asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(value));\n"
                 "    return bits;\n"
                 "}"}},
    {IR_REM, ON_ANY, "$0 % $1", BINDS_PRODUCT, .when = WHEN_SAFE},
    {IR_ATOMIC, ON_INT64, "atomic$n(($t *)&$m, $v)", .when = WHEN_MIN_OR_MAX},
    {IR_ATOMIC, ON_INT64, .text = "(int64)atomic$n((uint64 *)&$m, $v)"},
    {IR_ATOMIC, ON_ANY, .text = "atomic$n(($t *)&$m, $v)"},
    {IR_BARRIER, ON_ANY, .text = "__syncthreads()"},
    {IR_FENCE_BLOCK, ON_ANY, .text = "__threadfence_block()"},
    {IR_FENCE_DEVICE, ON_ANY, .text = "__threadfence()"},
    {IR_SHUFFLE, ON_ANY, .text = "__shfl_sync(~0u, $0, $1)"},
    {IR_BALLOT, ON_ANY, .text = "(int)__ballot_sync(~0u, $0)"},
    {0},
};

static void print_preamble(Printer *printer) {
    print_title(printer);
    print_line(printer, "// Compile with -fmad=false for the same bits as on other devices.");
    print_line(printer, "typedef long long int64;");
    print_line(printer, "typedef unsigned long long uint64;");
}

static void print_head(Printer *printer) {
    print(printer, "extern \"C\" __global__ void __launch_bounds__(%d) ", ir_block_threads(printer->ir));
    print_c_parameters(printer, "__restrict__ ");
    for (const char *axis = "xyz"; *axis; axis++)
        print_line(printer, "[[maybe_unused]] const int thread_%c = threadIdx.%c, block_%c = first_%c + blockIdx.%c;",
                   *axis, *axis, *axis, *axis, *axis);
}

static const Spelling plain[] = {
    {IR_ADD, ON_ANY, "blockIdx.$x * blockDim.$x + threadIdx.$x", BINDS_SUM, .when = WHEN_GLOBAL_ID},
    {IR_THREAD_ID, ON_ANY, .text = "threadIdx.$x"},
    {IR_BLOCK_ID, ON_ANY, .text = "blockIdx.$x"},
    {IR_GRID_SIZE, ON_ANY, .text = "gridDim.$x"},
    {IR_ABS, ON_INTEGERS, .text = "abs($0)"},
    {IR_SQRT, ON_FLOAT32, .text = "sqrtf($0)"},
    {IR_ATOMIC, ON_INT32 | ON_FLOATS, "atomic$n(&$m, $v)", .when = WHEN_NOT_VOLATILE},
    {0},
};

static void print_plain_preamble(Printer *printer) {
    plain_print_title(printer);
    if (printer->names_int64) {
        print_line(printer, "typedef long long int64;");
        print_line(printer, "typedef unsigned long long uint64;");
    }
}

static void print_plain_head(Printer *printer) {
    print(printer, "__global__ void ");
    print_plain_c_parameters(printer);
}

const Dialect cuda_dialect = {
    .target = {.is_simt = true,
               .has_warp_ops = true,
               .has_float32_atomics = true,
               .has_float64_atomics = true,
               .has_bytes = true,
               .has_half_conversions = true},
    .types = {"void", "bool", "int", "int64", "float", "double"},
    .unsigned_types = {[IR_INT32] = "unsigned", "uint64"},
    .suffixes = {[IR_INT32] = "", "LL", "f", ""},
    .cast = "%s",
    .function_prefix = "__device__ ",
    .global = "",
    .shared = "__shared__ ",
    .unroll = "#pragma unroll",
    .atomics = {"Add", "Exch", "Min", "Max", "And", "Or", "Xor", "CAS"},
    .spellings = spellings,
    .print_preamble = print_preamble,
    .print_head = print_head,
    .plain = {.spellings = plain,
              .functions = C_FUNCTIONS,
              .keywords = " cosf expf logf powf sinf sqrtf tanf ",
              .float32_suffix = "f",
              .has_float64_functions = true,
              .printf = "printf",
              .int64_modifier = "ll",
              .print_preamble = print_plain_preamble,
              .print_head = print_plain_head},
};
