/* The spellings that the dialects share. The first row that fits a node is the one used. */
#include "backends/source/printer.h"

#include <assert.h>

static const Spelling common[] = {
    {IR_BLOCK_ID, ON_ANY, .text = "block_$x"},
    {IR_THREAD_ID, ON_ANY, .text = "thread_$x"},
    {IR_GRID_SIZE, ON_ANY, .text = "grid_$x"},

    {IR_ADD, ON_ANY, "$0 + $1", .binding = BINDS_SUM},
    {IR_SUB, ON_ANY, "$0 - $1", .binding = BINDS_SUM},
    {IR_MUL, ON_ANY, "$0 * $1", .binding = BINDS_PRODUCT},
    {IR_DIV, ON_FLOATS, "$0 / $1", .binding = BINDS_PRODUCT},
    {IR_DIV, ON_INTEGERS, "$0 / $1", BINDS_PRODUCT, .when = WHEN_SAFE},
    {IR_DIV, ON_INTEGERS, "divide_$t($0, $1)",
     .helpers = {"$f$t divide_$t($t a, $t b) { return b == 0 ? b : b == -1 ? $T($U(0) - $U(a)) : a / b; }"}},
    {IR_REM, ON_INTEGERS, "modulo_$t($0, $1)",
     .helpers = {"$f$t modulo_$t($t a, $t b) { return b == 0 || b == -1 ? $T(0) : a - a / b * b; }"}},
    {IR_MUL_HIGH, ON_INT64, "mul_high64($U($0), $U($1))",
     .helpers = {"int64_t mul_high64(uint64_t a, uint64_t b) {\n"
                 "    uint64_t a_low = uint(a), a_high = a >> 32, b_low = uint(b), b_high = b >> 32;\n"
                 "    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + uint(first);\n"
                 "    return int64_t(a_high * b_high + (first >> 32) + (second >> 32));\n"
                 "}"}},
    {IR_NEG, ON_FLOATS, "-$0", .binding = BINDS_LOOSELY},
    {IR_NEG, ON_INTEGERS, .text = "$T($U(0) - $U($0))"},
    {IR_ABS, ON_FLOATS, .text = "fabs($0)"},
    {IR_ABS, ON_INTEGERS, "absolute_$t($0)",
     .helpers = {"$f$t absolute_$t($t a) { return a < 0 ? $T($U(0) - $U(a)) : a; }"}},
    {IR_MIN, ON_FLOATS, .text = "fmin($0, $1)"},
    {IR_MAX, ON_FLOATS, .text = "fmax($0, $1)"},
    {IR_MIN, ON_INTEGERS, .text = "min($0, $1)"},
    {IR_MAX, ON_INTEGERS, .text = "max($0, $1)"},

    {IR_SHL, ON_ANY, .text = "$T($U($0) << $c)"},
    {IR_LSR, ON_ANY, .text = "$T($U($0) >> $c)"},
    {IR_ASR, ON_ANY, "$0 >> $c", .binding = BINDS_LOOSELY},
    {IR_ROTL, ON_ANY, "rotate_$t($0, $c)",
     .helpers = {"$f$t rotate_$t($t a, int n) { return $T($U(a) << n | $U(a) >> (-n & ($w - 1))); }"}},
    {IR_AND, ON_BOOL, "$0 && $1", .binding = BINDS_LOOSELY},
    {IR_OR, ON_BOOL, "$0 || $1", .binding = BINDS_LOOSELY},
    {IR_XOR, ON_BOOL, "$0 != $1", .binding = BINDS_COMPARISON},
    {IR_NOT, ON_BOOL, .text = "!$0"},
    {IR_AND, ON_INTEGERS, "$0 & $1", .binding = BINDS_LOOSELY},
    {IR_OR, ON_INTEGERS, "$0 | $1", .binding = BINDS_LOOSELY},
    {IR_XOR, ON_INTEGERS, "$0 ^ $1", .binding = BINDS_LOOSELY},
    {IR_NOT, ON_INTEGERS, .text = "~$0"},

    {IR_FMA, ON_ANY, .text = "fma($0, $1, $2)"},
    {IR_SQRT, ON_ANY, .text = "sqrt($0)"},
    {IR_FLOOR, ON_ANY, .text = "floor($0)"},
    {IR_CEIL, ON_ANY, .text = "ceil($0)"},

    {IR_EQ, ON_ANY, "$0 == $1", .binding = BINDS_COMPARISON},
    {IR_NE, ON_ANY, "$0 != $1", .binding = BINDS_COMPARISON},
    {IR_LT, ON_ANY, "$0 < $1", .binding = BINDS_COMPARISON},
    {IR_LE, ON_ANY, "$0 <= $1", .binding = BINDS_COMPARISON},
    {IR_BELOW, ON_ANY, "$U($0) < $U($1)", .binding = BINDS_COMPARISON},
    {IR_SELECT, ON_ANY, "$0 ? $1 : $2", .binding = BINDS_LOOSELY},

    {IR_CONVERT, ON_FLOATS, "$t_of_$a($0)", .when = WHEN_INTEGER_RESULT,
     .helpers = {"$f$t $t_of_$a($a a) {\n"
                 "    const $a lowest = $A(-$l - 1);\n"
                 "    return isnan(a) ? $T(0) : a <= lowest ? -$l - 1 : a >= -lowest ? $l : $T(a);\n"
                 "}"}},
    {IR_CONVERT, ON_ANY, .text = "$T($0)"},
    {IR_GET, ON_ANY, .text = "$0"},
    {IR_LOAD, ON_ANY, .text = "$m"},
    {IR_RETURN, ON_ANY, "return $0", .binding = BINDS_LOOSELY},
    {0},
};

IrType operand_type(const IrNode *node) {
    return node->memory || !node->args[0] ? node->type : node->args[0]->type;
}

static bool splits_fma(const IrQuirks *quirks, IrType type) {
    return type == IR_FLOAT32 ? quirks->splits_float32_fma : quirks->splits_float64_fma;
}

static bool is_loose(const IrQuirks *quirks, const IrNode *node) {
    if (node->op == IR_FMA)
        return splits_fma(quirks, node->type);
    return node->type == IR_FLOAT32 ? quirks->divides_float32_loosely : quirks->divides_float64_loosely;
}

static bool applies(const Printer *printer, const Spelling *spelling, const IrNode *node) {
    const SourceOptions *options = printer->options;
    if (spelling->op != node->op || !(spelling->types & 1u << operand_type(node)))
        return false;
    switch (spelling->when) {
    case WHEN_SAFE: return node->is_safe;
    case WHEN_INTEGER_RESULT: return ir_type_is_integer(node->type);
    case WHEN_MIN_OR_MAX: return node->atomic == IR_ATOMIC_MIN || node->atomic == IR_ATOMIC_MAX;
    case WHEN_CAS: return node->atomic == IR_ATOMIC_CAS;
    case WHEN_NARROW: return ir_memory_is_narrow(node->memory);
    case WHEN_GLOBAL_ID: return plain_global_axis(printer, node) >= 0;
    case WHEN_NOT_VOLATILE: return !ir_needs_volatile(printer->ir, node->memory) && node->memory->type == node->type;
    case WHEN_CONSTANT_FIRST: return node->args[0]->op == IR_CONST;
    case WHEN_LOOSE: return is_loose(&options->quirks, node);
    case WHEN_LOOSE_WITH_DOUBLES: return is_loose(&options->quirks, node) && options->has_float64;
    case WHEN_LOOSE_WITH_FMA: return is_loose(&options->quirks, node) && !splits_fma(&options->quirks, node->type);
    default: return true;
    }
}

const Spelling *spelling_of(const Printer *printer, const IrNode *node) {
    const Spelling *tables[] = {printer->dialect->plain.spellings, plain_spellings(), printer->dialect->spellings,
                                common};
    for (size_t table = printer->is_plain ? 0 : 2; table < COUNT_OF(tables); table++)
        for (const Spelling *spelling = tables[table]; spelling->text; spelling++)
            if (applies(printer, spelling, node))
                return spelling;
    assert(!"every operation has a spelling");
    return NULL;
}
