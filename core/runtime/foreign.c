/* The launch path of foreign code: load it, refuse what does not fit it, move the vectors, and run. */
#include "core/runtime/foreign.h"

#include "core/runtime/foreign_arguments.h"
#include "core/runtime/foreign_views.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <string.h>

static bool takes(const Backend *backend, ForeignLanguage language) {
    return backend->foreign_languages >> language & 1;
}

static bool check_language(const Runtime *runtime, const ForeignRequest *request, Diag *diag) {
    const Device *device = request->device;
    ForeignLanguage language = request->code.language;
    if (takes(device->backend, language))
        return true;
    diag_error(diag, NO_SPAN, "%s cannot run on %s (%s)", foreign_language_name(language), device->name,
               device->backend->framework);
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        const Backend *backend = runtime->drivers.items[i].backend;
        if (takes(backend, language))
            diag_hint(diag, "pass ~device:(Device.get_device_by_backend \"%s\")", backend->name);
    }
    if (diag->footnotes.count == 0)
        diag_note(diag, "this build of isarek leaves out the back end that runs it");
    return false;
}

static bool check_text(const ForeignCode *code, Diag *diag) {
    if (code->length == 0)
        return diag_error(diag, NO_SPAN, "%s is empty", code->origin);
    if (code->language == FOREIGN_SPIRV || !memchr(code->text, '\0', code->length))
        return true;
    diag_error(diag, NO_SPAN, "%s holds a NUL byte, so it is not %s in UTF-8", code->origin,
               foreign_language_name(code->language));
    diag_note(diag, "it may be compiled code, or text that was saved as UTF-16");
    return false;
}

static bool check_axes(const ForeignRequest *request, const char *what, const int32_t sizes[3], const int32_t limits[3],
                       Diag *diag) {
    for (int axis = 0; axis < 3; axis++)
        if (sizes[axis] > limits[axis])
            return diag_error(diag, NO_SPAN, "foreign code has a ~%s of at most %d along %c on %s, but this one is %d",
                              what, limits[axis], 'x' + axis, request->device->name, sizes[axis]);
    return true;
}

static bool check_geometry(const ForeignRequest *request, const Signature *signature, const Geometry *geometry,
                           Diag *diag) {
    const int32_t *block = geometry->block, *own = signature->block;
    const char *kernel = request->code.kernel_name;
    if (own[0] && memcmp(own, block, sizeof geometry->block) != 0)
        return diag_error(diag, NO_SPAN, "%s is written for blocks of %d by %d by %d, but ~block is %d by %d by %d",
                          kernel, own[0], own[1], own[2], block[0], block[1], block[2]);
    int32_t threads = block[0] * block[1] * block[2];
    if (threads > signature->max_block_threads)
        return diag_error(diag, NO_SPAN, "a block of %s has at most %d threads on %s, but ~block asks for %d", kernel,
                          signature->max_block_threads, request->device->name, threads);
    return check_axes(request, "block", block, signature->max_block, diag) &&
           check_axes(request, "grid", geometry->grid, signature->max_grid, diag);
}

/* Fills the runtime's list with the request's vectors, and gives the values their buffers. */
static bool acquire_vectors(Runtime *runtime, const ForeignRequest *request, ForeignValue *values, Diag *diag) {
    const Device *device = request->device;
    runtime->vectors.count = runtime->buffers.count = 0;
    for (size_t i = 0; i < request->argument_count; i++) {
        Vector *vector = request->arguments[i].vector;
        if (!vector)
            continue;
        if (device->max_buffer_bytes && vector_size(vector) > device->max_buffer_bytes)
            return diag_error(diag, NO_SPAN, "argument %zu takes %zu bytes, but a vector has at most %zu bytes on %s",
                              i + 1, vector_size(vector), device->max_buffer_bytes, device->name);
        LIST_PUSH(NULL, &runtime->vectors, vector);
        LIST_PUSH(NULL, &runtime->buffers, (LaunchVector){0});
    }
    if (!residence_acquire(runtime, request->device, runtime->vectors.items, runtime->vectors.count,
                           runtime->buffers.items, diag))
        return false;
    for (size_t next = 0; next < runtime->buffers.count; values++)
        if (values->is_vector)
            values->buffer = runtime->buffers.items[next++].buffer;
    return true;
}

static LaunchResult run(Runtime *runtime, const ForeignRequest *request, const ForeignProgram *program,
                        const Geometry *geometry, ForeignValue *values, Diag *diag) {
    Device *device = request->device;
    if (geometry_is_empty(geometry))
        return LAUNCH_DONE;
    if (!acquire_vectors(runtime, request, values, diag))
        return LAUNCH_FAILED;
    ForeignLaunch launch = {&program->signature, values, geometry->grid, geometry->block, runtime->interrupt};
    Command command = {COMMAND_FOREIGN_LAUNCH, program->program, .foreign = &launch};
    LaunchResult result = device->backend->execute(device, &command, diag);
    if (result != LAUNCH_LOST && result != LAUNCH_FAILED)
        for (size_t i = 0; i < runtime->vectors.count; i++)
            residence_mark_written(runtime->vectors.items[i]->storage, device);
    return result;
}

/* Every vector is all of its storage. */
static LaunchResult launch_packed(Runtime *runtime, const ForeignRequest *request, Diag *diag) {
    Device *device = request->device;
    Geometry geometry;
    if (!check_language(runtime, request, diag) || !check_text(&request->code, diag) ||
        !geometry_plan(device, &request->sizes, &geometry, diag) || !runtime_open_device(runtime, device, diag))
        return LAUNCH_FAILED;
    const ForeignProgram *program = foreign_cache_get(runtime, device, &request->code, diag);
    if (!program || !check_geometry(request, &program->signature, &geometry, diag))
        return runtime_end_launch(runtime, device, LAUNCH_FAILED, diag);
    Arena scratch = {0};
    ForeignValue *values = foreign_arguments_fit(&scratch, request, &program->signature, diag);
    LaunchResult result = values ? run(runtime, request, program, &geometry, values, diag) : LAUNCH_FAILED;
    arena_release(&scratch);
    return runtime_end_launch(runtime, device, result, diag);
}

LaunchResult runtime_launch_foreign(Runtime *runtime, const ForeignRequest *request, Diag *diag) {
    Arena scratch = {0};
    ForeignArgument *arguments = arena_copy(&scratch, request->arguments, request->argument_count * sizeof *arguments);
    ForeignRequest with_packed = *request;
    with_packed.arguments = arguments;
    PackedViews views = {0};
    bool is_packed = foreign_views_pack(&views, arguments, request->argument_count, diag);
    LaunchResult result = is_packed ? launch_packed(runtime, &with_packed, diag) : LAUNCH_FAILED;
    if (result == LAUNCH_DONE && !foreign_views_unpack(&views, request->code.kernel_name, diag))
        result = LAUNCH_FAILED;
    foreign_views_release(&views);
    arena_release(&scratch);
    return result;
}
