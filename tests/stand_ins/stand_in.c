/* What the stand-ins share, and a registry that takes the place of the engine's own. */
#include "tests/stand_ins/stand_in.h"

#include "backends/interpreter/interpreter.h"
#include "backends/native/native.h"
#include "backends/source/metal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const Backend *const backend_registry[] = {
    &native_backend, &interpreter_backend, &metal_stand_in, &radv_stand_in, &offline_stand_in, &metal_source, NULL,
};

Device stand_in_device(const Backend *backend, IrTarget target) {
    Device device = {.backend = backend,
                     .has_float64 = true,
                     .has_int64_atomics = true,
                     .target = target,
                     .max_block_threads = MAX_BLOCK_THREADS,
                     .max_shared_bytes = MAX_SHARED_BYTES};
    snprintf(device.name, sizeof device.name, "%s stand-in", backend->framework);
    return device;
}

bool stand_in_open(Device *device, Diag *diag) {
    StandIn *state = device->state = memory_alloc(sizeof *state);
    DeviceList found = {0};
    native_backend.probe(&found, NULL);
    state->native = found.items[0];
    free(found.items);
    return native_backend.open(&state->native, diag);
}

void stand_in_close(Device *device) {
    StandIn *state = device->state;
    native_backend.close(&state->native);
    free(state);
}

void stand_in_destroy(Device *device, Program *handle) {
    StandInProgram *program = handle;
    if (program->native)
        native_backend.program_destroy(&((StandIn *)device->state)->native, program->native);
    free(program);
}

LaunchResult stand_in_execute(Device *device, const Command *command, Diag *diag) {
    Device *native = &((StandIn *)device->state)->native;
    StandInProgram *program = command->program;
    if (!program->native) {
        Arena scratch = {0};
        const IrKernel *ir = ir_specialise(&scratch, command->launch->ir, &native->target, &(IrVariant){0});
        program->native = native_backend.compile(native, ir, diag);
        arena_release(&scratch);
    }
    Command own = *command;
    own.program = program->native;
    return native_backend.execute(native, &own, diag);
}

void stand_in_log(const char *outcome, const char *kernel) {
    const char *path = getenv("STAND_IN_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", outcome, kernel);
        fclose(log);
    }
}

/* A text that fails is kept, for whoever reads the report. */
bool stand_in_run_compiler(const char *command, const char *text, Diag *diag) {
    char path[] = P_tmpdir "/isarek-source-XXXXXX";
    FILE *source = fdopen(mkstemp(path), "w");
    if (!source)
        return diag_error(diag, NO_SPAN, "cannot create %s", path);
    fputs(text, source);
    fclose(source);
    Buffer line = {0}, output = {0};
    buffer_printf(&line, "SOURCE=%s; { %s; } 2>&1", path, command);
    FILE *compiler = popen(line.data, "r"); /* NOLINT(cert-env33-c): the command is the test's own */
    for (int byte; compiler && (byte = fgetc(compiler)) != EOF;)
        buffer_putc(&output, (char)byte);
    bool has_passed = compiler && pclose(compiler) == 0;
    if (has_passed)
        unlink(path);
    else
        diag_error(diag, NO_SPAN, "%s did not compile:\n%s", path, buffer_text(&output));
    buffer_release(&line);
    buffer_release(&output);
    return has_passed;
}
