/* The parameter list that OpenCL C, CUDA C and Metal have in common. */
#include "backends/source/printer.h"

#include <string.h>

enum { PLAIN_COLUMNS = 86 };

const char *memory_qualifiers(Printer *printer, const IrMemory *memory) {
    const Dialect *dialect = printer->dialect;
    if (memory->space == IR_SHARED)
        return dialect->shared;
    if (!ir_needs_volatile(printer->ir, memory))
        return dialect->global;
    bool is_coherent = dialect->coherent && memory->space == IR_VECTOR;
    return arena_printf(&printer->arena, "%s%svolatile ", is_coherent ? dialect->coherent : "", dialect->global);
}

const char *declare_c_vector(Printer *printer, const IrMemory *memory, const char *restrict_keyword) {
    const Dialect *dialect = printer->dialect;
    const IrKernel *ir = printer->ir;
    const char *element = dialect->types[memory->type], *qualifier = memory->is_written ? "" : "const ";
    if (plain_struct_name(printer, memory))
        element = plain_struct_name(printer, memory);
    else if (memory->type == IR_VOID)
        element = "unsigned char";
    else if (ir_memory_is_narrow(memory))
        element = scalar_info(memory->element)->c_type;
    return arena_printf(&printer->arena, "%s%s%s *%s%s", memory_qualifiers(printer, memory), qualifier, element,
                        ir_is_unshared(ir, memory) ? restrict_keyword : "", printer->memory_names[memory->id]);
}

void print_c_parameters(Printer *printer, const char *restrict_keyword) {
    const IrKernel *ir = printer->ir;
    print(printer, "%s(\n", printer->entry);
    printer->indent++;
    for (size_t i = 0; i < ir->params.count; i++)
        print_line(printer, "%s %s,", printer->dialect->types[ir->params.items[i].type], printer->param_names[i]);
    for (size_t i = 0; i < ir->memories.count; i++)
        if (ir->memories.items[i]->space == IR_VECTOR)
            print_line(printer, "%s,", declare_c_vector(printer, ir->memories.items[i], restrict_keyword));
    print_line(printer, "%svolatile int *status,", printer->dialect->global);
    print_line(printer, "int grid_x, int grid_y, int grid_z, int first_x, int first_y, int first_z)\n{");
    print_arrays(printer, IR_SHARED);
}

/* A vector has the place of its length among the scalars. */
Declarations declare_plain_parameters(Printer *printer, const char *scalar_format) {
    const IrKernel *ir = printer->ir;
    Arena *arena = &printer->arena;
    Declarations parameters = {0};
    for (size_t i = 0; i < ir->params.count; i++) {
        for (size_t id = 0; id < ir->memories.count; id++) {
            const IrMemory *memory = ir->memories.items[id];
            if (memory->space == IR_VECTOR && memory->length == i && !plain_is_table(printer, memory))
                LIST_PUSH(arena, &parameters, declare_c_vector(printer, memory, ""));
        }
        const char *type = printer->dialect->types[ir->params.items[i].type];
        if (plain_has_param(printer, i))
            LIST_PUSH(arena, &parameters, arena_printf(arena, scalar_format, type, printer->param_names[i]));
    }
    return parameters;
}

void print_plain_parameters(Printer *printer, const Declarations *parameters) {
    const Buffer *out = printer->out;
    print(printer, "%s(", printer->entry);
    for (size_t i = 0; i < parameters->count; i++) {
        const char *newline = strrchr(out->data, '\n');
        size_t column = out->length - (newline ? (size_t)(newline - out->data) : 0);
        if (i > 0)
            print(printer, column + strlen(parameters->items[i]) > PLAIN_COLUMNS ? ",\n        " : ", ");
        print(printer, "%s", parameters->items[i]);
    }
    print(printer, ") {\n");
    printer->indent++;
    print_arrays(printer, IR_SHARED);
}

void print_plain_c_parameters(Printer *printer) {
    Declarations parameters = declare_plain_parameters(printer, "%s %s");
    print_plain_parameters(printer, &parameters);
}
