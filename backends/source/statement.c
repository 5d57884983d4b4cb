/* Statements, and the whole text around them. */
#include "backends/source/printer.h"

#include <string.h>

enum { MAX_INDENT = 32 };

static void print_block(Printer *printer, const IrBlock *block);

static void begin_line(Printer *printer) {
    buffer_repeat(printer->out, ' ', 4 * (size_t)MIN(printer->indent, MAX_INDENT));
}

void print_line(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    begin_line(printer);
    buffer_vprintf(printer->out, format, arguments);
    buffer_putc(printer->out, '\n');
    va_end(arguments);
}

static void print_nested(Printer *printer, const IrBlock *block) {
    printer->indent++;
    print_block(printer, block);
    printer->indent--;
}

static void print_if(Printer *printer, const IrNode *node) {
    bool is_last;
    begin_line(printer);
    for (;;) {
        print(printer, "if (");
        print_assigned(printer, node->args[0]);
        print(printer, ") {\n");
        print_nested(printer, &node->body);
        const IrNode *next = only_statement(printer, &node->other, &is_last);
        if (!next || next->op != IR_IF)
            break;
        begin_line(printer);
        print(printer, "} else ");
        node = next;
    }
    if (!is_last) {
        print_line(printer, "} else {");
        print_nested(printer, &node->other);
    }
    print_line(printer, "}");
}

static void print_while(Printer *printer, const IrNode *node) {
    bool is_plain;
    only_statement(printer, &node->other, &is_plain);
    if (!is_plain) {
        print_line(printer, "while (true) {");
        print_nested(printer, &node->other);
    }
    begin_line(printer);
    print(printer, "%s", is_plain ? "while (" : "    if (!");
    const IrNode *guard = printer->break_guards[node->id];
    print_value(printer, guard ? guard->args[1] : node->args[0], is_plain ? BINDS_LOOSELY : BINDS_ATOM);
    print(printer, "%s", is_plain ? ") {\n" : ") break;\n");
    print_nested(printer, &node->body);
    print_line(printer, "}");
}

/* C's habit is `j < n`, where OCaml has `to n - 1`. */
static void print_plain_limit(Printer *printer, const IrNode *loop) {
    const IrNode *last = loop->args[1];
    bool is_one_less =
        last->op == IR_SUB && printer->is_inline[last->id] && last->args[1]->op == IR_CONST && last->args[1]->bits == 1;
    if (loop->step > 0 && last->op == IR_CONST && last->bits < INT32_MAX) {
        print(printer, "< %d", (int)last->bits + 1);
    } else if (loop->step > 0 && is_one_less) {
        print(printer, "< ");
        print_value(printer, last->args[0], BINDS_SUM);
    } else {
        print(printer, "%s ", loop->step > 0 ? "<=" : ">=");
        print_value(printer, last, BINDS_SUM);
    }
}

/* Unless the last value is a small constant, the step after it could wrap, so the loop leaves before that. */
static void print_for(Printer *printer, const IrNode *node) {
    const char *counter = printer->names[node->id];
    const IrNode *last = node->args[1];
    if (node->unroll)
        print_line(printer, "%s", printer->dialect->unroll);
    begin_line(printer);
    print(printer, "for (%s %s = ", printer->dialect->types[node->type], counter);
    print_assigned(printer, node->args[0]);
    print(printer, "; %s ", counter);
    if (printer->is_plain) {
        print_plain_limit(printer, node);
    } else {
        print(printer, "%s ", node->step > 0 ? "<=" : ">=");
        print_assigned(printer, last);
    }
    print(printer, "; %s%s) {\n", counter, node->step > 0 ? "++" : "--");
    const IrNode *guard = printer->break_guards[node->id];
    print_nested(printer, guard ? &guard->body : &node->body);
    if (!printer->is_plain && (last->op != IR_CONST || last->bits >= INT32_MAX)) {
        begin_line(printer);
        print(printer, "    if (%s == ", counter);
        print_assigned(printer, last);
        print(printer, ") break;\n");
    }
    print_line(printer, "}");
}

static void print_store(Printer *printer, const IrNode *node) {
    if (node->guard) {
        print(printer, "if (");
        print_assigned(printer, node->guard);
        print(printer, ") ");
    }
    print_element(printer, node);
    print(printer, " = ");
    print_assigned(printer, node->args[1]);
}

static void print_definition(Printer *printer, const IrNode *node) {
    const Dialect *dialect = printer->dialect;
    const char *name = printer->names[node->id];
    bool is_precise = dialect->reorders_floats && !printer->is_plain && ir_type_is_float(node->type);
    if (name)
        print(printer, "%s%s %s = ", is_precise ? "precise " : "", dialect->types[node->type], name);
    if (node->op == IR_LOCAL)
        print_assigned(printer, node->args[0]);
    else
        print_operation(printer, node);
}

static void print_simple_statement(Printer *printer, const IrNode *node) {
    begin_line(printer);
    if (node->op == IR_SET && printer->is_inline[node->args[0]->id]) {
        print(printer, "break");
    } else if (node->op == IR_SET) {
        print(printer, "%s = ", printer->names[node->args[0]->id]);
        print_assigned(printer, node->args[1]);
    } else if (node->op == IR_CLEAR) {
        print(printer, "for (int item = 0; item < %u; item++) %s[item] = 0", node->memory->length,
              printer->memory_names[node->memory->id]);
    } else if (node->op == IR_STORE) {
        print_store(printer, node);
    } else {
        print_definition(printer, node);
    }
    print(printer, ";\n");
}

static void print_block(Printer *printer, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (printer->is_inline[node->id])
            continue;
        if (node->op == IR_IF)
            print_if(printer, node);
        else if (node->op == IR_WHILE)
            print_while(printer, node);
        else if (node->op == IR_FOR)
            print_for(printer, node);
        else
            print_simple_statement(printer, node);
    }
}

void print_arrays(Printer *printer, IrSpace space) {
    const Dialect *dialect = printer->dialect;
    for (size_t i = 0; i < printer->ir->memories.count; i++) {
        const IrMemory *memory = printer->ir->memories.items[i];
        if (memory->space == space && (memory->is_read || memory->is_written))
            print_line(printer, "%s%s %s[%u];", space == IR_SHARED ? dialect->shared : "", dialect->types[memory->type],
                       printer->memory_names[i], MAX(memory->length, 1));
    }
}

void print_title(Printer *printer) {
    const int32_t *block = printer->ir->block;
    print(printer,
          "// Launch with blocks of %d x %d x %d threads.\n"
          "// status is 16 zeroed ints: setting the first ends long loops, and a failed check sets the second.\n"
          "// grid_x, _y and _z count the blocks; first_x, _y and _z are added to a block's ids, and are usually 0.\n",
          block[0], block[1], block[2]);
}

IrTarget source_target(const Dialect *dialect) {
    return dialect->target;
}

/* Its own text is exact, as a kernel's is that a driver compiles. It shares only the helpers with its caller. */
const char *source_define_callee(Printer *printer, const IrKernel *callee) {
    const Dialect *dialect = printer->dialect;
    const IrNode *result = callee->body.items[callee->body.count - 1]->args[0];
    const char *name = arena_printf(&printer->arena, "%s_%s", callee->name, dialect->types[result->type]);
    if (map_get(&printer->defined_helpers, name))
        return name;
    map_put(&printer->defined_helpers, name, printer);
    Buffer text = {0};
    Printer own = *printer;
    own.ir = callee;
    own.out = &text;
    own.is_plain = false;
    own.indent = 1;
    own.taken_names = (Map){0};
    plan_kernel(&own);
    print(&own, "%s%s %s(", dialect->function_prefix, dialect->types[result->type], name);
    for (size_t i = 0; i < callee->params.count; i++)
        print(&own, "%s%s %s", i ? ", " : "", dialect->types[callee->params.items[i].type], own.param_names[i]);
    print(&own, ") {\n");
    print_block(&own, &callee->body);
    printer->arena = own.arena;
    printer->helpers = own.helpers;
    printer->defined_helpers = own.defined_helpers;
    buffer_printf(&printer->helpers, "%s}\n\n", text.data);
    buffer_release(&text);
    map_release(&own.taken_names);
    return name;
}

bool source_has_loop_sentinel(const SourceOptions *options, const IrKernel *ir) {
    return options->quirks.cuts_loops_short && (ir->has_loops || ir->private_bytes > 0);
}

/* Once the driver's budget of iterations is spent, every loop ends after one. The word is 0 or 1, which the compiler
 * cannot know, so it cannot unroll this loop. */
static void print_loop_sentinel(Printer *printer) {
    print_line(printer, "int turns = 0;");
    print_line(printer, "while (turns < 2 + status[%d]) turns++;", SOURCE_CUT_SHORT_WORD);
    print_line(printer, "if (turns < 2) status[0] = status[%d] = 1;", SOURCE_CUT_SHORT_WORD);
}

/* The statements come first, since writing them finds the helpers and the names that must stand above them. */
static void print_kernel(Printer *printer, Buffer *entry, Buffer *out) {
    const Dialect *dialect = printer->dialect;
    bool is_plain = printer->is_plain;
    Buffer head = {0}, body = {0};
    plan_kernel(printer);
    printer->out = &printer->helpers;
    plain_print_structs(printer);
    printer->out = &body;
    printer->indent = 1;
    print_arrays(printer, IR_PRIVATE);
    plain_print_tables(printer);
    print_block(printer, &printer->ir->body);
    if (source_has_loop_sentinel(printer->options, printer->ir))
        print_loop_sentinel(printer);

    printer->out = &head;
    printer->indent = 0;
    printer->statements = buffer_text(&body);
    (is_plain ? dialect->plain.print_head : dialect->print_head)(printer);

    printer->out = out;
    printer->indent = 0;
    printer->names_int64 = strstr(head.data, "int64") || strstr(printer->statements, "int64") ||
                           strstr(buffer_text(&printer->helpers), "int64");
    (is_plain ? dialect->plain.print_preamble : dialect->print_preamble)(printer);
    print(printer, "%s%s%s%s}\n", is_plain ? "" : "\n", buffer_text(&printer->helpers), head.data, printer->statements);
    if (entry)
        buffer_puts(entry, printer->entry);
    buffer_release(&head);
    buffer_release(&body);
    buffer_release(&printer->helpers);
    map_release(&printer->defined_helpers);
    map_release(&printer->taken_names);
    arena_release(&printer->arena);
}

void source_print(const Dialect *dialect, const SourceOptions *options, const IrKernel *ir, Buffer *entry,
                  Buffer *out) {
    print_kernel(&(Printer){.dialect = dialect, .options = options, .ir = ir}, entry, out);
}

void source_show(const Dialect *dialect, const IrKernel *ir, Buffer *out) {
    Arena scratch = {0};
    IrTarget target = dialect->target;
    target.quirks.assumes_positive_abs = true; /* text in any dialect may be taken to an NVIDIA GPU */
    static const SourceOptions no_options;
    Printer printer = {.dialect = dialect, .options = &no_options, .is_plain = ir->is_unchecked};
    printer.ir = printer.is_plain ? plain_prepare(&scratch, dialect, ir)
                                  : ir_specialise(&scratch, ir, &target, &(IrVariant){.is_for_reading = true});
    print_kernel(&printer, NULL, out);
    arena_release(&scratch);
}
