/* The kernel is built as IR, so every back end has it. For a rank of 2 it is
 *
 *     i = global id;  if i < length { r = i / dim1;  c = i - r * dim1
 *                                     to[to_offset + r * to_stride0 + c * to_stride1] = from[likewise] }
 *
 * It moves integers, whatever the kind, so that no bit of a NaN can change. */
#include "core/runtime/device_copy.h"

#include "core/array/strided.h"
#include "core/ir/build.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

enum { WORD = sizeof(int32_t), COPY_BLOCK = 128 };
/* The kernel has a load and a store for each word of an element. */
enum { LARGEST_ELEMENT = 64 * WORD };

/* The kernel's parameters: these, and then those of each axis. */
enum { AT_LENGTH, AT_ENDS, AT_OFFSETS = AT_ENDS + 2, AT_AXES = AT_OFFSETS + 2 };
enum { AT_DIM, AT_STRIDES, PARAMS_OF_AXIS = AT_STRIDES + 2 };
enum { TO, FROM };

/* SCALAR_NONE for an element of several words. */
static ScalarType scalar_to_move(uint32_t size) {
    if (size == WORD)
        return SCALAR_INT32;
    return size < WORD ? scalar_sized(SCALAR_CLASS_UNSIGNED, size) : SCALAR_NONE;
}

bool device_can_copy(const Device *device, const Vector *view) {
    uint32_t size = view->kind->size;
    return (scalar_to_move(size) != SCALAR_NONE || (size % WORD == 0 && size <= LARGEST_ELEMENT)) &&
           (!device->max_buffer_bytes || view->storage->size <= device->max_buffer_bytes);
}

static IrNode *param_at(IrBuilder *builder, int place) {
    return ir_input(builder, IR_PARAM, place);
}

static void build_copy(IrBuilder *builder, IrMemory *const memories[2], int rank, IrNode *index) {
    IrNode *places[2] = {param_at(builder, AT_OFFSETS + TO), param_at(builder, AT_OFFSETS + FROM)};
    for (int axis = rank - 1; axis >= 0; axis--) {
        int params = AT_AXES + axis * PARAMS_OF_AXIS;
        IrNode *position = index;
        if (axis > 0) {
            IrNode *length = param_at(builder, params + AT_DIM);
            index = ir_binary(builder, IR_DIV, position, length);
            position = ir_binary(builder, IR_SUB, position, ir_binary(builder, IR_MUL, index, length));
        }
        for (int side = TO; side <= FROM; side++) {
            IrNode *distance = ir_binary(builder, IR_MUL, position, param_at(builder, params + AT_STRIDES + side));
            places[side] = ir_binary(builder, IR_ADD, places[side], distance);
        }
    }
    for (uint32_t offset = 0; offset < memories[TO]->stride; offset += WORD) {
        IrAddress from = {.memory = memories[FROM], .index = places[FROM], .offset = offset};
        IrAddress to = {.memory = memories[TO], .index = places[TO], .offset = offset};
        ir_store(builder, to, ir_load(builder, IR_INT32, from));
    }
}

static const IrKernel *make_kernel(Arena *arena, uint32_t size, int rank) {
    IrKernel *kernel = ARENA_NEW(arena, IrKernel);
    *kernel = (IrKernel){.name = "copy_view", .block = {COPY_BLOCK, 1, 1}};
    IrBuilder builder = {.arena = arena, .kernel = kernel, .block = &kernel->body};
    for (int i = 0; i < AT_AXES + rank * PARAMS_OF_AXIS; i++)
        ir_add_param(&builder, arena_printf(arena, "p%d", i), IR_INT32);
    IrMemory *memories[2];
    for (int side = TO; side <= FROM; side++)
        memories[side] = ir_add_memory(&builder, (IrMemory){.name = side == TO ? "target" : "source",
                                                            .space = IR_VECTOR,
                                                            .element = scalar_to_move(size),
                                                            .stride = size,
                                                            .length = AT_ENDS + side});
    IrNode *first = ir_binary(&builder, IR_MUL, ir_input(&builder, IR_BLOCK_ID, 0), ir_int32(&builder, COPY_BLOCK));
    IrNode *index = ir_binary(&builder, IR_ADD, first, ir_input(&builder, IR_THREAD_ID, 0));
    IrBlock *outer = ir_enter_if(&builder, ir_binary(&builder, IR_LT, index, param_at(&builder, AT_LENGTH)));
    build_copy(&builder, memories, rank, index);
    ir_leave(&builder, outer);
    ir_finish(kernel);
    return kernel;
}

static const IrKernel *find_kernel(CopyKernels *made, uint32_t size, int rank) {
    for (size_t i = 0; i < made->kernels.count; i++) {
        const IrKernel *kernel = made->kernels.items[i];
        if (kernel->memories.items[TO]->stride == size && (int)kernel->params.count == AT_AXES + rank * PARAMS_OF_AXIS)
            return kernel;
    }
    LIST_PUSH(&made->arena, &made->kernels, make_kernel(&made->arena, size, rank));
    return made->kernels.items[made->kernels.count - 1];
}

static bool launch_copy(Device *device, Vector *const views[2], Diag *diag) {
    const Shape *shape = &views[TO]->shape;
    IrBits scalars[AT_AXES + SHAPE_MAX_RANK * PARAMS_OF_AXIS] = {[AT_LENGTH] = shape->length};
    for (int side = TO; side <= FROM; side++) {
        scalars[AT_ENDS + side] = view_span(views[side]).end;
        scalars[AT_OFFSETS + side] = views[side]->offset;
        for (int axis = 0; axis < shape->rank; axis++) {
            scalars[AT_AXES + axis * PARAMS_OF_AXIS + AT_DIM] = shape->axes[axis];
            scalars[AT_AXES + axis * PARAMS_OF_AXIS + AT_STRIDES + side] = (uint32_t)views[side]->strides[axis];
        }
    }
    Runtime *runtime = views[TO]->storage->runtime;
    LaunchRequest request = {
        .device = device,
        .ir = find_kernel(&runtime->copy_kernels, views[TO]->kind->size, shape->rank),
        .geometry = {.grid = {(shape->length - 1) / COPY_BLOCK + 1, 1, 1},
                     .block = {COPY_BLOCK, 1, 1},
                     .threads = {shape->length, 1, 1},
                     .is_exact = true},
        .scalars = scalars,
        .vectors = views,
    };
    LaunchResult result = runtime_launch(runtime, &request, diag);
    return result == LAUNCH_INTERRUPTED ? diag_interrupted(diag, NO_SPAN) : result == LAUNCH_DONE;
}

/* A COMMAND_COPY between two views, or a COMMAND_FILL of the first. */
static bool run_command(Device *device, CommandKind kind, Vector *const views[2], uint32_t word, Diag *diag) {
    Runtime *runtime = views[TO]->storage->runtime;
    LaunchVector buffers[2] = {0};
    if (!runtime_await_device(runtime, device, diag) ||
        !residence_acquire(runtime, device, views, kind == COMMAND_COPY ? 2 : 1, buffers, diag))
        return false;
    Command command = {kind, .transfer = {.to = {buffers[TO].buffer, view_bytes(views[TO]).first},
                                          .size = vector_size(views[TO]),
                                          .word = word}};
    if (kind == COMMAND_COPY)
        command.transfer.from = (Place){buffers[FROM].buffer, view_bytes(views[FROM]).first};
    LaunchResult result = device->backend->execute(device, &command, diag);
    if (result == LAUNCH_DONE)
        residence_mark_written(views[TO]->storage, device);
    return runtime_end_launch(runtime, device, result, diag) == LAUNCH_DONE;
}

bool device_copy(Device *device, const Vector *target, const Vector *source, Diag *diag) {
    Vector to = *target, from = *source;
    strided_simplify(&to, &from);
    if (view_is_contiguous(&to) && view_is_contiguous(&from))
        return run_command(device, COMMAND_COPY, (Vector *[]){&to, &from}, 0, diag);
    return launch_copy(device, (Vector *[]){&to, &from}, diag);
}

/* Whether the elements, one after another, are one word over and over. */
static bool repeats_a_word(const char *element, size_t size, uint32_t *word) {
    char bytes[WORD];
    for (size_t i = 0; i < WORD; i++)
        bytes[i] = element[i % size];
    memcpy(word, bytes, WORD);
    return size <= WORD || memcmp(element, element + WORD, size - WORD) == 0;
}

bool device_fill(Device *device, const Vector *target, const void *element, Diag *diag) {
    Vector to = *target, same = *target;
    strided_simplify(&to, &same);
    ByteRange range = view_bytes(&to);
    uint32_t word;
    if (view_is_contiguous(&to) && (range.first | range.end) % WORD == 0 &&
        repeats_a_word(element, to.kind->size, &word))
        return run_command(device, COMMAND_FILL, (Vector *[]){&to, NULL}, word, diag);
    Vector *one = vector_create(to.storage->runtime, to.kind, shape_flat(1), diag);
    bool is_done = one && vector_write_element(one, 0, element, diag);
    if (is_done) {
        Vector repeated = view_broadcast(one, to.shape);
        is_done = device_copy(device, &to, &repeated, diag);
    }
    vector_destroy(one);
    return is_done;
}
