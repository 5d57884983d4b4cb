/* The Metal Shading Language, which is only ever shown: no back end runs it.
 *
 * Apple's compiler has never seen this text, so it keeps to the oldest and commonest forms. Float atomics are built
 * from those on ints, which work in both address spaces; and an int64 goes through the integer functions and the
 * shuffle in halves. The exact text has its warps in threadgroup memory, since only on Apple's own GPUs is a SIMD-group
 * always 32 threads. */
#include "backends/source/metal.h"

#include "backends/source/printer.h"

#include <string.h>

enum { MAX_BUFFERS = 31 };
enum { SCALARS_BUFFER, STATUS_BUFFER, FIRST_VECTOR_BUFFER };

#define BOTH_SPACES "mem_flags::mem_device | mem_flags::mem_threadgroup"

static const Spelling spellings[] = {
    /* Without their namespace these are the fast functions, even under math_mode(safe). */
    {IR_SQRT, ON_ANY, .text = "precise::sqrt($0)"},
    {IR_MIN, ON_FLOATS, .text = "precise::fmin($0, $1)"},
    {IR_MAX, ON_FLOATS, .text = "precise::fmax($0, $1)"},
    {IR_POPCOUNT, ON_INT32, .text = "popcount($0)"},
    {IR_POPCOUNT, ON_INT64, "popcount64($0)",
     .helpers = {"int popcount64(long a) { return popcount(int(a)) + popcount(int(a >> 32)); }"}},
    {IR_CLZ, ON_INT32, .text = "clz($0)"},
    {IR_CLZ, ON_INT64, "clz64($0)",
     .helpers = {"int clz64(long a) { return int(a >> 32) != 0 ? clz(int(a >> 32)) : 32 + clz(int(a)); }"}},
    {IR_MUL_HIGH, ON_INT32, .text = "$T(mulhi($U($0), $U($1)))"},
    {IR_BITCAST, ON_ANY, .text = "as_type<$t>($0)"},
    {IR_FROM_HALF, ON_ANY, .text = "float(as_type<half>(ushort($0)))"},
    {IR_TO_HALF, ON_ANY, .text = "int(as_type<ushort>(half($0)))"},
    {IR_REM, ON_ANY, "$0 % $1", BINDS_PRODUCT, .when = WHEN_SAFE},
    {IR_ATOMIC, ON_INT32, "atomic_cas(($qatomic_int *)&$m, $v)", .when = WHEN_CAS,
     .helpers = {"// Metal has only the weak form, which may fail although it finds the expected value.\n"
                 "template <typename Pointer> int atomic_cas(Pointer object, int expected, int desired) {\n"
                 "    int found = expected;\n"
                 "    while (!atomic_compare_exchange_weak_explicit(object, &found, desired, memory_order_relaxed,\n"
                 "                                                  memory_order_relaxed) && found == expected) {}\n"
                 "    return found;\n"
                 "}"}},
    {IR_ATOMIC, ON_INT32, .text = "atomic_$n_explicit(($qatomic_int *)&$m, $v, memory_order_relaxed)"},
    {IR_BARRIER, ON_ANY, .text = "threadgroup_barrier(" BOTH_SPACES ")"},
    {IR_FENCE_BLOCK, ON_ANY,
     .text = "atomic_thread_fence(" BOTH_SPACES ", memory_order_seq_cst, thread_scope_threadgroup)"},
    {IR_FENCE_DEVICE, ON_ANY,
     .text = "atomic_thread_fence(" BOTH_SPACES ", memory_order_seq_cst, thread_scope_device)"},
    /* A byte is read as an int, or a call of min or max would be ambiguous. */
    {IR_LOAD, ON_INTEGERS, .text = "$T($m)", .when = WHEN_NARROW},
    {0},
};

static void print_includes(Printer *printer) {
    if (printer->ir->has_fences)
        print_line(printer, "// Its fences need Metal 3.2.");
    print_line(printer, "#include <metal_stdlib>");
    if (printer->ir->has_prints)
        print_line(printer, "#include <metal_logging> // Metal 3.2, with -fmetal-enable-logging");
    print_line(printer, "using namespace metal;");
}

static void print_preamble(Printer *printer) {
    print_title(printer);
    print_line(printer, "// No two buffers may overlap. Where the compiler lacks the pragmas, pass -fno-fast-math.");
    print_includes(printer);
    print_line(printer, "#pragma METAL fp math_mode(safe)");
    print_line(printer, "#pragma METAL fp contract(off)");
}

/* A kernel has few buffers, so the scalars share one. */
static void print_scalars(Printer *printer) {
    const IrKernel *ir = printer->ir;
    print_line(printer, "struct Scalars {");
    print_line(printer, "    int grid_x, grid_y, grid_z, first_x, first_y, first_z;");
    for (size_t i = 0; i < ir->params.count; i++)
        print_line(printer, "    %s %s;", printer->dialect->types[ir->params.items[i].type], printer->param_names[i]);
    print_line(printer, "};\n");
}

static void print_head(Printer *printer) {
    const IrKernel *ir = printer->ir;
    print_scalars(printer);
    print_line(printer, "[[max_total_threads_per_threadgroup(%d)]]", ir_block_threads(ir));
    print_line(printer, "kernel void %s(", printer->entry);
    printer->indent++;
    print_line(printer, "constant Scalars &scalars [[buffer(%d)]],", SCALARS_BUFFER);
    print_line(printer, "device volatile int *status [[buffer(%d)]],", STATUS_BUFFER);
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        if (memory->space == IR_VECTOR)
            print_line(printer, "%s [[buffer(%u)]],", declare_c_vector(printer, memory, ""),
                       FIRST_VECTOR_BUFFER + memory->slot);
    }
    print_line(printer, "uint3 thread_id [[thread_position_in_threadgroup]],");
    print_line(printer, "uint3 block_id [[threadgroup_position_in_grid]])\n{");
    print_arrays(printer, IR_SHARED);
    for (const char *axis = "xyz"; *axis; axis++) {
        char a = *axis;
        print_line(printer,
                   "const int thread_%c = thread_id.%c, block_%c = scalars.first_%c + block_id.%c, "
                   "grid_%c = scalars.grid_%c;",
                   a, a, a, a, a, a, a);
    }
    for (size_t i = 0; i < ir->params.count; i++)
        print_line(printer, "const %s %s = scalars.%s;", printer->dialect->types[ir->params.items[i].type],
                   printer->param_names[i], printer->param_names[i]);
}

static const Spelling plain[] = {
    {IR_ADD, ON_ANY, "global_id.$x", .when = WHEN_GLOBAL_ID},
    {IR_THREAD_ID, ON_ANY, .text = "thread_id.$x"},
    {IR_BLOCK_ID, ON_ANY, .text = "block_id.$x"},
    {IR_GRID_SIZE, ON_ANY, .text = "block_count.$x"},
    {IR_ABS, ON_INT32, .text = "abs($0)"},
    {IR_SQRT, ON_ANY, .text = "sqrt($0)"},
    {IR_MIN, ON_ANY, .text = "min($0, $1)"},
    {IR_MAX, ON_ANY, .text = "max($0, $1)"},
    {IR_SHUFFLE, ON_INT64, .text = "as_type<long>(simd_shuffle(as_type<uint2>($0), ushort($1)))"},
    {IR_SHUFFLE, ON_ANY, .text = "simd_shuffle($0, ushort($1))"},
    {IR_BALLOT, ON_ANY, .text = "int(simd_vote::vote_t(simd_ballot($0)))"},
    {0},
};

static void print_plain_preamble(Printer *printer) {
    plain_print_title(printer);
    if (printer->ir->has_warp_ops)
        print_line(printer, "// It needs SIMD-groups of 32 threads, as Apple's own GPUs have.");
    print_includes(printer);
    print(printer, "\n");
}

/* A kernel learns its place only from parameters, so it has those that its statements name. */
static void print_plain_head(Printer *printer) {
    static const char *const positions[][2] = {{"global_id", "thread_position_in_grid"},
                                               {"thread_id", "thread_position_in_threadgroup"},
                                               {"block_id", "threadgroup_position_in_grid"},
                                               {"block_count", "threadgroups_per_grid"}};
    Arena *arena = &printer->arena;
    Declarations parameters = declare_plain_parameters(printer, "constant %s &%s");
    for (size_t i = 0; i < parameters.count; i++)
        parameters.items[i] = arena_printf(arena, "%s [[buffer(%zu)]]", parameters.items[i], i);
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        if (strstr(printer->statements, arena_printf(arena, "%s.", positions[i][0])))
            LIST_PUSH(arena, &parameters, arena_printf(arena, "uint3 %s [[%s]]", positions[i][0], positions[i][1]));
    print(printer, "kernel void ");
    print_plain_parameters(printer, &parameters);
}

static const Dialect metal_dialect = {
    .target = {.has_bytes = true, .has_half_conversions = true},
    .types = {"void", "bool", "int", "long", "float"},
    .unsigned_types = {[IR_INT32] = "uint", "ulong"},
    .suffixes = {[IR_INT32] = "", "L", "f"},
    .cast = "%s",
    .function_prefix = "",
    .global = "device ",
    .shared = "threadgroup ",
    .coherent = "coherent(device) ",
    .unroll = "#pragma unroll",
    .atomics = {"fetch_add", "exchange", "fetch_min", "fetch_max", "fetch_and", "fetch_or", "fetch_xor"},
    .spellings = spellings,
    .print_preamble = print_preamble,
    .print_head = print_head,
    .plain = {.spellings = plain,
              .functions = " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 log log2 log10 "
                           "pow rsqrt fmod ldexp ",
              .keywords = " as_type assert bfloat block_count block_id coherent compute device fragment global_id "
                          "isnan mem_flags memory_order_relaxed memory_order_seq_cst metal mulhi object_data "
                          "os_log_default ray_data saturate simd simd_ballot simd_shuffle simd_vote thread thread_id "
                          "thread_scope_device thread_scope_threadgroup threadgroup threadgroup_barrier "
                          "threadgroup_imageblock vertex ",
              .float32_suffix = "",
              .has_warp_ops = true,
              .printf = "os_log_default.log",
              .int64_modifier = "l",
              .print_preamble = print_plain_preamble,
              .print_head = print_plain_head},
};

static bool holds_float64(const IrMemory *memory) {
    bool is_found = memory->type == IR_FLOAT64;
    for (size_t i = 0; i < memory->field_count; i++)
        is_found |= memory->fields[i].type == IR_FLOAT64;
    return is_found;
}

/* The name of a vector, array or parameter that would be declared as float64, used or not; or NULL. */
static const char *find_float64_declaration(const IrKernel *ir) {
    for (size_t i = 0; i < ir->memories.count; i++)
        if (holds_float64(ir->memories.items[i]))
            return ir->memories.items[i]->name;
    for (size_t i = 0; i < ir->params.count; i++)
        if (ir->params.items[i].type == IR_FLOAT64)
            return ir->params.items[i].name;
    return NULL;
}

/* The first node of each sort that Metal cannot say. */
typedef struct Lacks {
    const IrNode *float64, *wide_atomic;
} Lacks;

static void find_lacks(void *context, IrNode *node) {
    Lacks *lacks = context;
    bool is_float64 = node->type == IR_FLOAT64 || (node->op == IR_CALL && node->callee->has_float64);
    if (is_float64 && !lacks->float64 && node->op != IR_CONST)
        lacks->float64 = node;
    if (node->op == IR_ATOMIC && node->type == IR_INT64 && !lacks->wide_atomic)
        lacks->wide_atomic = node;
}

static size_t count_buffers(const IrKernel *ir) {
    if (!ir->is_unchecked)
        return FIRST_VECTOR_BUFFER + ir->vector_count + ir->has_prints;
    const Printer printer = {.ir = ir, .is_plain = true};
    size_t count = 0;
    for (size_t i = 0; i < ir->memories.count; i++)
        count += ir->memories.items[i]->space == IR_VECTOR && !plain_is_table(&printer, ir->memories.items[i]);
    for (size_t i = 0; i < ir->params.count; i++)
        count += plain_has_param(&printer, i);
    return count;
}

static bool check_kernel(const IrKernel *ir, Diag *diag) {
    Lacks lacks = {0};
    ir_walk(&ir->body, find_lacks, &lacks);
    const char *declaration = find_float64_declaration(ir);
    if (ir->has_float64 || declaration) {
        diag_error(diag, lacks.float64 ? lacks.float64->span : ir->span, "%s uses float64, which Metal does not have",
                   ir->name);
        if (declaration)
            diag_note(diag, "`%s` holds float64", declaration);
        diag_hint(diag, "compute in float32");
        return false;
    }
    if (lacks.wide_atomic)
        return diag_error(diag, lacks.wide_atomic->span, "%s uses 64-bit atomics, which Metal does not have", ir->name);
    size_t buffers = count_buffers(ir);
    return buffers <= MAX_BUFFERS ||
           diag_error(diag, ir->span, "%s needs %zu buffers, but a Metal kernel has at most %d", ir->name, buffers,
                      MAX_BUFFERS);
}

static bool show(const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    (void)language;
    if (!check_kernel(ir, diag))
        return false;
    source_show(&metal_dialect, ir, out);
    return true;
}

const Backend metal_source = {.languages = (const char *const[]){"metal", NULL}, .show = show};
