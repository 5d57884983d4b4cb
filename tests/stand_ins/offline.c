/* A stand-in that gives the OpenCL C that a GPU would get to the shell command in OFFLINE_COMPILER. */
#include "backends/source/source.h"
#include "tests/stand_ins/stand_in.h"

#include <stdlib.h>

static void probe(DeviceList *devices, Buffer *absence) {
    IrTarget target = source_target(&opencl_dialect);
    target.is_simt = true;
    if (getenv("OFFLINE_COMPILER"))
        LIST_PUSH(NULL, devices, stand_in_device(&offline_stand_in, target));
    else
        buffer_puts(absence, "OFFLINE_COMPILER is not set");
}

/* The command finds in $STANDARD the version of OpenCL C that the back end would ask for. */
static Program *compile(Device *device, const IrKernel *ir, Diag *diag) {
    (void)device;
    Buffer text = {0}, command = {0};
    source_print(&opencl_dialect, &(SourceOptions){0}, ir, NULL, &text);
    buffer_printf(&command, "STANDARD=%s; %s", ir->has_fences ? "CL2.0" : "CL1.2", getenv("OFFLINE_COMPILER"));
    bool is_compiled = stand_in_run_compiler(command.data, text.data, diag);
    stand_in_log(is_compiled ? "compiled" : "failed", ir->name);
    buffer_release(&text);
    buffer_release(&command);
    return is_compiled ? memory_alloc(sizeof(StandInProgram)) : NULL;
}

const Backend offline_stand_in = {
    .name = "offline",
    .framework = "Offline",
    .probe = probe,
    .open = stand_in_open,
    .close = stand_in_close,
    .compile = compile,
    .program_destroy = stand_in_destroy,
    .execute = stand_in_execute,
};
