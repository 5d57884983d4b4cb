/* The stand-in for Metal runs the text of Kernel.source "metal", compiled as C++ by metal/compile.sh. A kernel that the
 * dialect refuses is left to Native.
 *
 * Plain text may round and wrap otherwise, so a kernel's is only compiled. To run one, pass it to Execute.run_source as
 * CUDA_Source: the arguments become its buffers, in order. */
#include "backends/source/metal.h"
#include "tests/stand_ins/stand_in.h"
#include "tests/stand_ins/threadgroup.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BUFFERS = 31 };

/* It stays loaded, so that no later one is mistaken for it by its path. */
typedef struct MetalLibrary {
    void (*run_thread)(MetalThread *thread);
    bool may_wait;
} MetalLibrary;

static bool load(const char *text, StandInProgram *program, Diag *diag) {
    char path[] = P_tmpdir "/isarek-metal-XXXXXX";
    close(mkstemp(path));
    Buffer command = {0};
    buffer_printf(&command, "'%s' $SOURCE -shared -fPIC -o %s", METAL_COMPILER, path);
    bool is_compiled = stand_in_run_compiler(command.data, text, diag);
    void *library = is_compiled ? dlopen(path, RTLD_NOW) : NULL;
    buffer_release(&command);
    unlink(path);
    if (!library)
        return is_compiled && diag_error(diag, NO_SPAN, "%s", dlerror());
    program->metal = memory_alloc(sizeof *program->metal);
    *(void **)&program->metal->run_thread = dlsym(library, "RunThread");
    program->metal->may_wait = strstr(text, "threadgroup_barrier(") || strstr(text, "simd_");
    return true;
}

static bool check_plain_text(const IrKernel *ir, Diag *diag) {
    Arena scratch = {0};
    Buffer text = {0};
    Diag refusal = {0};
    bool is_sound = !metal_source.show(ir_drop_checks(&scratch, ir), "metal", &text, &refusal) ||
                    stand_in_run_compiler("'" METAL_COMPILER "' $SOURCE -fsyntax-only", text.data, diag);
    diag_clear(&refusal);
    buffer_release(&text);
    arena_release(&scratch);
    return is_sound;
}

static bool prepare(const IrKernel *ir, StandInProgram *program, Diag *diag) {
    Buffer text = {0};
    Diag refusal = {0};
    bool is_shown = metal_source.show(ir, "metal", &text, &refusal);
    bool is_ready = !is_shown || (check_plain_text(ir, diag) && load(text.data, program, diag));
    stand_in_log(!is_shown ? "refused" : is_ready ? "ran" : "failed", ir->name);
    diag_clear(&refusal);
    buffer_release(&text);
    return is_ready;
}

/* As a C compiler lays out the text's struct Scalars. */
static void pack_scalars(const IrKernel *special, const Launch *launch, Buffer *out) {
    buffer_append(out, launch->grid, sizeof launch->grid);
    buffer_repeat(out, 0, sizeof launch->grid);
    for (size_t i = 0; i < special->params.count; i++) {
        size_t size = ir_type_size(special->params.items[i].type);
        buffer_repeat(out, 0, out->length % size);
        buffer_append(out, &launch->scalars[i], size);
    }
}

static LaunchResult run_kernel(const Device *device, const Command *command, Diag *diag) {
    const MetalLibrary *library = ((StandInProgram *)command->program)->metal;
    const Launch *launch = command->launch;
    /* For its parameters and its block, which the passes may change. */
    Arena scratch = {0};
    const IrKernel *special =
        ir_specialise(&scratch, launch->ir, &device->target, &(IrVariant){.is_for_reading = true});
    Buffer scalars = {0};
    pack_scalars(special, launch, &scalars);
    *command->status = (Status){0};
    void *buffers[MAX_BUFFERS] = {scalars.data, command->status};
    for (size_t i = 0; i < special->vector_count; i++)
        buffers[2 + i] = launch->vectors[i].buffer;
    Dispatch dispatch = {library->run_thread, library->may_wait, launch->grid,
                         special->block,      buffers,           &command->status->stop};
    bool has_run = dispatch_threadgroups(&dispatch, diag);
    buffer_release(&scalars);
    arena_release(&scratch);
    if (!has_run)
        return LAUNCH_FAILED;
    return command->status->faulted ? LAUNCH_FAULTED : LAUNCH_DONE;
}

static LaunchResult run_foreign(const MetalLibrary *library, const ForeignLaunch *launch, Diag *diag) {
    void *buffers[MAX_BUFFERS];
    for (size_t i = 0; i < launch->signature->parameters.count; i++)
        buffers[i] = launch->values[i].is_vector ? launch->values[i].buffer : (void *)&launch->values[i].bits;
    Dispatch dispatch = {library->run_thread, library->may_wait, launch->grid, launch->block, buffers, NULL};
    return dispatch_threadgroups(&dispatch, diag) ? LAUNCH_DONE : LAUNCH_FAILED;
}

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    StandInProgram *program = command->program;
    if (command->kind == COMMAND_FOREIGN_LAUNCH)
        return run_foreign(program->metal, command->foreign, diag);
    if (!program->metal && !program->native && !prepare(command->launch->ir, program, diag))
        return LAUNCH_FAILED;
    return program->metal ? run_kernel(device, command, diag) : stand_in_execute(device, command, diag);
}

static Program *compile(Device *device, const IrKernel *ir, Diag *diag) {
    (void)device, (void)ir, (void)diag;
    return memory_alloc(sizeof(StandInProgram));
}

static void destroy(Device *device, Program *program) {
    free(((StandInProgram *)program)->metal);
    stand_in_destroy(device, program);
}

static Program *load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    ForeignParameter any = {.declaration = "a buffer", .takes = TAKES_VECTOR | TAKES_NUMBER};
    for (const char *at = code->text; (at = strstr(at, "[[buffer(")); at++)
        LIST_PUSH(&signature->arena, &signature->parameters, any);
    signature->max_block_threads = MAX_BLOCK_THREADS;
    for (int axis = 0; axis < 3; axis++)
        signature->max_block[axis] = signature->max_grid[axis] = INT32_MAX;
    StandInProgram *program = memory_alloc(sizeof *program);
    if (load(code->text, program, diag))
        return program;
    destroy(device, program);
    return NULL;
}

static void probe(DeviceList *devices, Buffer *absence) {
    (void)absence;
    LIST_PUSH(NULL, devices, stand_in_device(&metal_stand_in, (IrTarget){.has_bytes = true}));
}

const Backend metal_stand_in = {
    .name = "metal",
    .framework = "Metal",
    .probe = probe,
    .open = stand_in_open,
    .close = stand_in_close,
    .compile = compile,
    .program_destroy = destroy,
    .execute = execute,
    .foreign_languages = 1 << FOREIGN_CUDA,
    .load_foreign = load_foreign,
};
