/* Expressions: literals, and spellings filled in with their operands. */
#include "backends/source/printer.h"

#include "core/ir/eval.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void spell(Printer *printer, const IrNode *node);
static void fill_in(Printer *printer, const char *text, const IrNode *node, Binding binding);

void print(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(printer->out, format, arguments);
    va_end(arguments);
}

static void print_cast(Printer *printer, const char *type) {
    print(printer, printer->dialect->cast, type);
}

/* The least integer has no literal, since its negation does not fit. */
static void print_integer(Printer *printer, IrType type, int64_t value) {
    bool is_least = value == ir_type_least(type);
    print(printer, is_least ? "(%lld%s - 1)" : "%lld%s", (long long)value + is_least, printer->dialect->suffixes[type]);
}

/* The fewest digits that read back exactly, even where a compiler rounds to float64 on the way. Compilers cannot be
 * trusted with other floats, so those are written as bits. */
static void print_float(Printer *printer, IrType type, IrBits bits) {
    double value = ir_bits_float(type, bits);
    if (bits != 0 && !(type == IR_FLOAT32 ? isnormal((float)value) : isnormal(value))) {
        IrNode integer = {.op = IR_CONST, .type = ir_bits_type(type), .bits = bits};
        print_operation(printer, &(IrNode){.op = IR_BITCAST, .type = type, .args = {&integer}});
        return;
    }
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (ir_float_bits(type, strtod(text, NULL)) == bits && (type == IR_FLOAT64 || strtof(text, NULL) == value))
            break;
    }
    print(printer, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", printer->dialect->suffixes[type]);
}

static void print_constant(Printer *printer, IrType type, IrBits bits) {
    if (type == IR_BOOL)
        print(printer, "%s", bits ? "true" : "false");
    else if (ir_type_is_float(type))
        print_float(printer, type, bits);
    else
        print_integer(printer, type, ir_bits_int(type, bits));
}

static const char *name_of(const Printer *printer, const IrNode *node) {
    return node->op == IR_CONST   ? NULL
           : node->op == IR_PARAM ? printer->param_names[node->index]
                                  : printer->names[node->id];
}

/* Whether the operation is worked out in the unsigned type, and so must be cast back before a sign matters. Signed
 * overflow is undefined in C, and GLSL shares the spelling. The languages' own ids are unsigned too. */
static bool is_unsigned(const Printer *printer, const IrNode *node) {
    bool is_position = ir_op_class(node->op) == IR_INPUT && node->op != IR_PARAM;
    if (printer->is_plain && (is_position || plain_global_axis(printer, node) >= 0))
        return true;
    bool is_arithmetic = node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL;
    return is_arithmetic && ir_type_is_integer(node->type) && !node->is_safe;
}

static bool is_written_unsigned(const Printer *printer, const IrNode *node) {
    return !name_of(printer, node) && is_unsigned(printer, node);
}

static Binding binding_of(const Printer *printer, const IrNode *node) {
    if (node->op == IR_CONST || name_of(printer, node))
        return BINDS_ATOM;
    return node->guard || printer->choices[node->id] ? BINDS_LOOSELY : spelling_of(printer, node)->binding;
}

static void print_bracketed(Printer *printer, const IrNode *node, bool needs_brackets) {
    print(printer, "%s", needs_brackets ? "(" : "");
    const char *name = name_of(printer, node);
    if (name)
        print(printer, "%s", name);
    else
        spell(printer, node);
    print(printer, "%s", needs_brackets ? ")" : "");
}

void print_value(Printer *printer, const IrNode *node, Binding loosest) {
    bool needs_cast = is_written_unsigned(printer, node);
    if (needs_cast)
        print_cast(printer, printer->dialect->types[node->type]);
    print_bracketed(printer, node, needs_cast || binding_of(printer, node) > loosest);
}

void print_assigned(Printer *printer, const IrNode *node) {
    if (name_of(printer, node))
        print_bracketed(printer, node, false);
    else
        print_operation(printer, node);
}

/* Such an access is never made, since its guard or its branch is false, but GLSL will not compile it. */
static bool is_constantly_out_of_bounds(const IrNode *access) {
    const IrNode *index = access->args[0];
    bool is_array = access->memory->space == IR_SHARED || access->memory->space == IR_PRIVATE;
    return index->op == IR_CONST && index->bits >= (is_array ? access->memory->length : INT32_MAX);
}

void print_element(Printer *printer, const IrNode *access) {
    const IrMemory *memory = access->memory;
    const char *name = printer->memory_names[memory->id];
    bool is_struct = plain_struct_name(printer, memory), is_record = memory->type == IR_VOID && !is_struct;
    const char *type = printer->dialect->types[ir_access_type(access)];
    if (is_record)
        print(printer, "*(%s%s *)(%s + (size_t)(", memory_qualifiers(printer, memory), type, name);
    else
        print(printer, "%s[", name);
    if (is_constantly_out_of_bounds(access))
        print(printer, "0");
    else
        print_bracketed(printer, access->args[0], false);
    if (is_record)
        print(printer, ") * %u + %u)", memory->stride, access->offset);
    else
        print(printer, "]");
    if (is_struct)
        plain_print_field(printer, access);
}

/* The loosest operand that needs no brackets between `before` and `after`. */
static Binding room_for(const IrNode *node, int index, Binding binding, char before, char after) {
    if (before && after && strchr("( ", before) && strchr("),", after))
        return BINDS_LOOSELY;
    if (binding == BINDS_LOOSELY)
        return node->args[index]->type == IR_BOOL ? BINDS_COMPARISON : BINDS_ATOM;
    return binding == BINDS_ATOM || (index == 0 && binding <= BINDS_SUM) ? binding : binding - 1;
}

/* One unsigned operand makes the whole operation unsigned. */
static void print_operand(Printer *printer, const IrNode *node, int index, Binding loosest) {
    const IrNode *operand = node->args[index];
    if (!is_unsigned(printer, node)) {
        print_value(printer, operand, plain_is_chain(printer, node, operand) ? BINDS_LOOSELY : loosest);
        return;
    }
    bool needs_cast =
        index == 0 && !is_written_unsigned(printer, operand) && !is_written_unsigned(printer, node->args[1]);
    if (needs_cast)
        print_cast(printer, printer->dialect->unsigned_types[node->type]);
    print_bracketed(printer, operand, needs_cast || binding_of(printer, operand) > loosest);
}

static void print_count(Printer *printer, const IrNode *shift) {
    unsigned mask = 8 * ir_type_size(shift->type) - 1;
    if (shift->args[1]->op == IR_CONST) {
        print(printer, "%u", (unsigned)shift->args[1]->bits & mask);
        return;
    }
    print(printer, "(");
    print_value(printer, shift->args[1], BINDS_ATOM);
    print(printer, " & %u)", mask);
}

static int axis_of(const Printer *printer, const IrNode *position) {
    return position->op == IR_ADD ? plain_global_axis(printer, position) : (int)position->index;
}

static void print_placeholder(Printer *printer, char letter, const IrNode *node) {
    const Dialect *dialect = printer->dialect;
    switch (letter) {
    case 't': print(printer, "%s", dialect->types[node->type]); break;
    case 'a': print(printer, "%s", dialect->types[operand_type(node)]); break;
    case 'T': print_cast(printer, dialect->types[node->type]); break;
    case 'A': print_cast(printer, dialect->types[operand_type(node)]); break;
    case 'U': print_cast(printer, dialect->unsigned_types[operand_type(node)]); break;
    case 'l': print_integer(printer, node->type, ir_type_greatest(node->type)); break;
    case 'w': print(printer, "%u", 8 * ir_type_size(node->type)); break;
    case 'c': print_count(printer, node); break;
    case 'x': print(printer, "%c", "xyz"[axis_of(printer, node)]); break;
    case 'd': print(printer, "%d", axis_of(printer, node)); break;
    case 'F': plain_print_call(printer, node); break;
    case 'P': plain_print_printf(printer, node); break;
    case 'f': print(printer, "%s", dialect->function_prefix); break;
    case 'm': print_element(printer, node); break;
    case 'q': print(printer, "%s", memory_qualifiers(printer, node->memory)); break;
    case 'n': print(printer, "%s", dialect->atomics[node->atomic]); break;
    case 'v': fill_in(printer, node->atomic == IR_ATOMIC_CAS ? "$1, $2" : "$1", node, BINDS_COMPARISON); break;
    default: assert(!"not a placeholder");
    }
}

static void fill_in(Printer *printer, const char *text, const IrNode *node, Binding binding) {
    for (const char *at = text; *at; at++) {
        if (*at != '$') {
            buffer_putc(printer->out, *at);
            continue;
        }
        char before = at > text ? at[-1] : '\0', letter = *++at;
        if (letter >= '0' && letter <= '2')
            print_operand(printer, node, letter - '0', room_for(node, letter - '0', binding, before, at[1]));
        else
            print_placeholder(printer, letter, node);
    }
}

static void define_helper(Printer *printer, const char *helper, const IrNode *node) {
    Buffer text = {0}, *out = printer->out;
    printer->out = &text;
    fill_in(printer, helper, node, BINDS_ATOM);
    printer->out = out;
    if (!map_get(&printer->defined_helpers, text.data)) {
        map_put(&printer->defined_helpers, arena_strdup(&printer->arena, text.data), printer);
        bool ends_its_line = helper[strlen(helper) - 1] == '\n';
        buffer_printf(&printer->helpers, ends_its_line ? "%s\n" : "%s\n\n", text.data);
    }
    buffer_release(&text);
}

static void spell(Printer *printer, const IrNode *node) {
    if (node->op == IR_CONST) {
        print_constant(printer, node->type, node->bits);
        return;
    }
    if (node->op == IR_GET && printer->choices[node->id]) {
        plain_print_choice(printer, node);
        return;
    }
    const Spelling *spelling = spelling_of(printer, node);
    for (size_t i = 0; i < COUNT_OF(spelling->helpers) && spelling->helpers[i]; i++)
        define_helper(printer, spelling->helpers[i], node);
    if (node->guard) {
        print_value(printer, node->guard, BINDS_COMPARISON);
        print(printer, " ? ");
    }
    fill_in(printer, spelling->text, node, spelling->binding);
    if (node->guard) {
        print(printer, " : ");
        print_constant(printer, node->type, 0);
    }
}

void print_operation(Printer *printer, const IrNode *node) {
    bool needs_cast = printer->dialect->is_strict && is_unsigned(printer, node);
    if (needs_cast)
        print(printer, "%s(", printer->dialect->types[node->type]);
    spell(printer, node);
    print(printer, "%s", needs_cast ? ")" : "");
}
