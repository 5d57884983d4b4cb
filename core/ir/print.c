/* The IR as text. Constants are written where they are used, and a call as its callee's name. */
#include "core/ir/eval.h"

#include <inttypes.h>

static const char *const space_names[] = {"vector", "shared", "private", "status"};
static const char *const atomic_names[] = {"add", "exchange", "min", "max", "and", "or", "xor", "cas"};

typedef struct Printer {
    const IrKernel *kernel;
    Buffer *out;
} Printer;

static void print_constant(Buffer *out, const IrNode *node) {
    switch (node->type) {
    case IR_BOOL: buffer_puts(out, node->bits ? "true" : "false"); break;
    case IR_FLOAT32: buffer_printf(out, "%.9gf", ir_bits_float32(node->bits)); break;
    case IR_FLOAT64: buffer_printf(out, "%.17gG", ir_bits_float64(node->bits)); break;
    default:
        buffer_printf(out, "%" PRId64 "%s", ir_bits_int(node->type, node->bits), node->type == IR_INT64 ? "L" : "");
    }
}

static void print_value(Buffer *out, const char *before, const IrNode *node) {
    buffer_puts(out, before);
    if (node->op == IR_CONST)
        print_constant(out, node);
    else
        buffer_printf(out, "%s%%%" PRIu32, node->name ? node->name : "", node->id);
}

static void print_memory(Buffer *out, const IrMemory *memory) {
    buffer_printf(out, " %s@%" PRIu32, memory->name, memory->id);
}

static void print_operands(const Printer *printer, const IrNode *node) {
    Buffer *out = printer->out;
    if (node->op == IR_PARAM)
        buffer_printf(out, " %s", printer->kernel->params.items[node->index].name);
    else if (ir_op_class(node->op) == IR_INPUT)
        buffer_printf(out, " %c", "xyz"[node->index]);
    else if (node->op == IR_CHECK || node->op == IR_PRINT)
        buffer_printf(out, " #%" PRIu32, node->index);
    else if (node->op == IR_ATOMIC)
        buffer_printf(out, " %s", atomic_names[node->atomic]);
    if (node->memory)
        print_memory(out, node->memory);
    for (int i = 0; i < ir_operand_count(node); i++) {
        bool is_index = i == 0 && node->memory;
        print_value(out, is_index ? "[" : i ? ", " : " ", node->args[i]);
        if (is_index)
            buffer_printf(out, "]%s%.0d", node->offset ? "+" : "", (int)node->offset);
    }
    for (size_t i = 0; i < node->values.count; i++)
        print_value(out, i ? ", " : " ", node->values.items[i]);
    if (node->guard)
        print_value(out, " when ", node->guard);
}

static void print_block(const Printer *printer, const IrBlock *block, size_t indent);

static void print_nested(const Printer *printer, const IrBlock *block, size_t indent) {
    buffer_puts(printer->out, " {\n");
    print_block(printer, block, indent + 2);
    buffer_repeat(printer->out, ' ', indent);
    buffer_putc(printer->out, '}');
}

static void print_node(const Printer *printer, const IrNode *node, size_t indent) {
    Buffer *out = printer->out;
    buffer_repeat(out, ' ', indent);
    if (node->type != IR_VOID) {
        print_value(out, "", node);
        buffer_printf(out, " : %s = ", ir_type_name(node->type));
    }
    buffer_puts(out, node->op == IR_CALL ? node->callee->name : ir_op_name(node->op));
    if (node->op == IR_WHILE)
        print_nested(printer, &node->other, indent);
    print_operands(printer, node);
    if (node->op == IR_FOR && node->step < 0)
        buffer_puts(out, " downwards");
    if (ir_op_class(node->op) == IR_CONTROL)
        print_nested(printer, &node->body, indent);
    if (node->op == IR_IF && node->other.count) {
        buffer_puts(out, " else");
        print_nested(printer, &node->other, indent);
    }
    buffer_putc(out, '\n');
}

static void print_block(const Printer *printer, const IrBlock *block, size_t indent) {
    for (size_t i = 0; i < block->count; i++)
        if (block->items[i]->op != IR_CONST)
            print_node(printer, block->items[i], indent);
}

static void print_declaration(const Printer *printer, const IrMemory *memory) {
    Buffer *out = printer->out;
    buffer_printf(out, "  %s", space_names[memory->space]);
    print_memory(out, memory);
    if (memory->type == IR_VOID)
        buffer_printf(out, " : %" PRIu32 " bytes", memory->stride);
    else
        buffer_printf(out, " : %s", scalar_info(memory->element)->name);
    if (memory->space == IR_VECTOR)
        buffer_printf(out, " * %s\n", printer->kernel->params.items[memory->length].name);
    else
        buffer_printf(out, " * %" PRIu32 "\n", memory->length);
}

void ir_print(const IrKernel *kernel, Buffer *out) {
    Printer printer = {kernel, out};
    buffer_printf(out, "kernel %s, in blocks of %d x %d x %d\n", kernel->name, kernel->block[0], kernel->block[1],
                  kernel->block[2]);
    for (size_t i = 0; i < kernel->params.count; i++)
        buffer_printf(out, "  scalar %s : %s\n", kernel->params.items[i].name,
                      ir_type_name(kernel->params.items[i].type));
    for (size_t i = 0; i < kernel->memories.count; i++)
        print_declaration(&printer, kernel->memories.items[i]);
    buffer_puts(out, "{\n");
    print_block(&printer, &kernel->body, 2);
    buffer_puts(out, "}\n");
}
