/* The parameter list that OpenCL C and CUDA C have in common. */
#include "backends/source/printer.h"

static void print_vector(Printer *printer, const IrMemory *memory, const char *restrict_keyword) {
    const Dialect *dialect = printer->dialect;
    const IrKernel *ir = printer->ir;
    const char *element = dialect->types[memory->type];
    if (memory->type == IR_VOID)
        element = "unsigned char";
    else if (ir_memory_is_narrow(memory))
        element = scalar_info(memory->element)->c_type;
    print_line(printer, "%s%s%s *%s%s,", dialect->global,
               ir_needs_volatile(ir, memory) ? "volatile "
               : memory->is_written          ? ""
                                             : "const ",
               element, ir_is_unshared(ir, memory) ? restrict_keyword : "", printer->memory_names[memory->id]);
}

void print_c_parameters(Printer *printer, const char *restrict_keyword) {
    const IrKernel *ir = printer->ir;
    print(printer, "%s(\n", printer->entry);
    printer->indent++;
    for (size_t i = 0; i < ir->params.count; i++)
        print_line(printer, "%s %s,", printer->dialect->types[ir->params.items[i].type], printer->param_names[i]);
    for (size_t i = 0; i < ir->memories.count; i++)
        if (ir->memories.items[i]->space == IR_VECTOR)
            print_vector(printer, ir->memories.items[i], restrict_keyword);
    print_line(printer, "%svolatile int *status,", printer->dialect->global);
    print_line(printer, "int grid_x, int grid_y, int grid_z, int first_x, int first_y, int first_z)\n{");
    print_arrays(printer, IR_SHARED);
}
