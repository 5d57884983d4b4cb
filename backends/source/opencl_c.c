/* OpenCL C 1.2. */
#include "backends/source/printer.h"

extern const char embedded_fma_cl[];

static const Spelling spellings[] = {
    {IR_FMA, ON_FLOAT32, "exact_fma($0, $1, $2)", .when = WHEN_LOOSE, .helpers = {embedded_fma_cl}},
    {IR_POPCOUNT, ON_ANY, .text = "(int)popcount($0)"},
    {IR_CLZ, ON_ANY, .text = "(int)clz($0)"},
    {IR_MUL_HIGH, ON_ANY, .text = "$T(mul_hi($U($0), $U($1)))"},
    {IR_ROTL, ON_ANY, .text = "$T(rotate($U($0), $U($c)))"},
    {IR_BITCAST, ON_ANY, .text = "as_$t($0)"},
    {IR_REM, ON_ANY, "$0 % $1", BINDS_PRODUCT, .when = WHEN_SAFE},
    {IR_ATOMIC, ON_INT32, .text = "atomic_$n(&$m, $v)"},
    {IR_ATOMIC, ON_INT64, .text = "atom_$n(&$m, $v)"},
    {IR_BARRIER, ON_ANY, .text = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {IR_FENCE_BLOCK, ON_ANY, .text = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {IR_FENCE_DEVICE, ON_ANY, "device_fence()",
     .helpers =
         {"// mem_fence orders accesses for one work-group only. Build with -cl-std=CL2.0 or CL3.0, but for NVIDIA.\n"
          "void device_fence(void) {\n"
          "#ifdef __NV_CL_C_VERSION\n"
          "    asm volatile(\"membar.gl;\" ::: \"memory\");\n"
          "#elif __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst)\n"
          "    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst,\n"
          "                           memory_scope_device);\n"
          "#else\n"
          "    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel,\n"
          "                           memory_scope_device);\n"
          "#endif\n"
          "}"}},
    /* A byte is read as an int, or builtins would take the wrong overload. */
    {IR_LOAD, ON_INT32, .text = "(int)$m", .when = WHEN_NARROW},
    {0},
};

static void print_extensions(Printer *printer) {
    if (printer->ir->has_float64)
        print_line(printer, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    if (printer->ir->has_wide_atomics) {
        print_line(printer, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
        print_line(printer, "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable");
    }
}

static void print_preamble(Printer *printer) {
    print_title(printer);
    print_line(printer, "// Build with -cl-fp32-correctly-rounded-divide-sqrt for the same bits as on other devices.");
    print_line(printer, "#pragma OPENCL FP_CONTRACT OFF");
    print_extensions(printer);
}

static void print_head(Printer *printer) {
    const int32_t *block = printer->ir->block;
    print(printer, "__attribute__((reqd_work_group_size(%d, %d, %d)))\n__kernel void ", block[0], block[1], block[2]);
    print_c_parameters(printer, "restrict ");
    for (int axis = 0; axis < 3; axis++)
        print_line(printer, "const int thread_%c = get_local_id(%d), block_%c = first_%c + get_group_id(%d);",
                   "xyz"[axis], axis, "xyz"[axis], "xyz"[axis], axis);
}

static const Spelling plain[] = {
    {IR_ADD, ON_ANY, "get_global_id($d)", .when = WHEN_GLOBAL_ID},
    {IR_THREAD_ID, ON_ANY, .text = "get_local_id($d)"},
    {IR_BLOCK_ID, ON_ANY, .text = "get_group_id($d)"},
    {IR_GRID_SIZE, ON_ANY, .text = "get_num_groups($d)"},
    {0},
};

static void print_plain_preamble(Printer *printer) {
    plain_print_title(printer);
    print_extensions(printer);
}

static void print_plain_head(Printer *printer) {
    print(printer, "__kernel void ");
    print_plain_c_parameters(printer);
}

const Dialect opencl_dialect = {
    .target = {.has_bytes = true},
    .types = {"void", "bool", "int", "long", "float", "double"},
    .unsigned_types = {[IR_INT32] = "uint", "ulong"},
    .suffixes = {[IR_INT32] = "", "L", "f", ""},
    .cast = "(%s)",
    .function_prefix = "",
    .global = "__global ",
    .shared = "__local ",
    .unroll = "#pragma unroll",
    .atomics = {"add", "xchg", "min", "max", "and", "or", "xor", "cmpxchg"},
    .spellings = spellings,
    .print_preamble = print_preamble,
    .print_head = print_head,
    .plain = {.spellings = plain,
              .functions = C_FUNCTIONS,
              .keywords = " complex imaginary quad read_only write_only ",
              .float32_suffix = "",
              .has_float64_functions = true,
              .printf = "printf",
              .int64_modifier = "l",
              .needs_typedef = true,
              .print_preamble = print_plain_preamble,
              .print_head = print_plain_head},
};
