/* Building a user's own OpenCL C, and asking the driver what its kernel declares. */
#include "backends/gpu/limits.h"
#include "backends/opencl/state.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned takes;
    uint32_t size;
    bool is_signed;
    KindTag element; /* for a pointer to 4 or 8 bytes */
} scalar_types[] = {
    {"char", TAKES_INTEGER, 1, true, KIND_UINT8},   {"uchar", TAKES_INTEGER, 1, false, KIND_UINT8},
    {"short", TAKES_INTEGER, 2, true, KIND_UINT8},  {"ushort", TAKES_INTEGER, 2, false, KIND_UINT8},
    {"int", TAKES_INTEGER, 4, true, KIND_INT32},    {"uint", TAKES_INTEGER, 4, false, KIND_INT32},
    {"long", TAKES_INTEGER, 8, true, KIND_INT64},   {"ulong", TAKES_INTEGER, 8, false, KIND_INT64},
    {"half", TAKES_FLOAT, 2, true, KIND_UINT8},     {"float", TAKES_FLOAT, 4, true, KIND_FLOAT32},
    {"double", TAKES_FLOAT, 8, true, KIND_FLOAT64},
};

static char *argument_text(Arena *arena, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what) {
    size_t size = 0;
    clGetKernelArgInfo(kernel, index, what, 0, NULL, &size);
    char *text = arena_alloc(arena, size + 1);
    clGetKernelArgInfo(kernel, index, what, size, text, NULL);
    return text;
}

/* The driver names a typedef and not what it stands for, so a name that is not known here is left open. */
static void apply_type(const char *type, ForeignParameter *parameter) {
    size_t letters = strspn(type, "abcdefghijklmnopqrstuvwxyz"), digits = strspn(type + letters, "0123456789");
    bool is_plain = strchr("* ", type[letters + digits]) != NULL;
    if (strncmp(type, "image", 5) == 0 || strcmp(type, "sampler_t") == 0 ||
        (strncmp(type, "struct ", 7) == 0 && parameter->takes != TAKES_VECTOR))
        parameter->takes = 0;
    for (size_t i = 0; is_plain && i < COUNT_OF(scalar_types); i++) {
        if (strlen(scalar_types[i].name) != letters || strncmp(scalar_types[i].name, type, letters) != 0)
            continue;
        parameter->size = scalar_types[i].size;
        parameter->is_signed = scalar_types[i].is_signed;
        parameter->element = parameter->size >= 4 ? kind_scalar(scalar_types[i].element) : NULL;
        if (parameter->takes == TAKES_NUMBER)
            parameter->takes = digits ? 0 : scalar_types[i].takes;
    }
}

static ForeignParameter read_parameter(Arena *arena, cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL) != CL_SUCCESS)
        return (ForeignParameter){.declaration = arena_printf(arena, "parameter %u", index + 1),
                                  .takes = TAKES_VECTOR | TAKES_NUMBER};
    const char *type = argument_text(arena, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    ForeignParameter parameter = {.declaration = arena_printf(arena, "%s%s %s", is_local ? "__local " : "", type,
                                                              argument_text(arena, kernel, index, CL_KERNEL_ARG_NAME))};
    if (!is_local)
        parameter.takes = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? TAKES_NUMBER : TAKES_VECTOR;
    apply_type(type, &parameter);
    return parameter;
}

static void read_sizes(cl_device_id id, cl_kernel kernel, Signature *signature) {
    size_t own[3] = {0}, axes[16] = {0};
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof own, own, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof axes, axes, NULL);
    /* CL_KERNEL_WORK_GROUP_SIZE is not asked, since drivers run blocks larger than they answer. */
    signature->max_block_threads = MAX_BLOCK_THREADS;
    for (int axis = 0; axis < 3; axis++) {
        signature->block[axis] = (int32_t)MIN(own[axis], INT32_MAX);
        signature->max_block[axis] = (int32_t)MIN(axes[axis], MAX_BLOCK_THREADS);
        signature->max_grid[axis] = INT32_MAX;
    }
}

static bool read_signature(const Device *device, const ForeignCode *code, cl_kernel kernel, Signature *signature,
                           Diag *diag) {
    cl_device_id id = ((OpenclContext *)device->state)->id;
    cl_uint count = 0;
    cl_ulong shared = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        ForeignParameter parameter = read_parameter(&signature->arena, kernel, i);
        LIST_PUSH(&signature->arena, &signature->parameters, parameter);
    }
    read_sizes(id, kernel, signature);
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof shared, &shared, NULL);
    return gpu_check_shared_bytes(device, code->kernel_name, shared, diag);
}

static bool refuse_name(Arena *arena, const ForeignCode *code, cl_program program, Diag *diag) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *list = arena_alloc(arena, size + 1), *rest = NULL;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, list, NULL);
    KernelNames names = {0};
    for (char *name = strtok_r(list, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        LIST_PUSH(arena, &names, name);
    return foreign_refuse_name(code, &names, diag);
}

static bool build(Arena *arena, const Device *device, OpenclProgram *program, const ForeignCode *code, Diag *diag) {
    const char *text = arena_printf(arena, "#line 1 \"" FOREIGN_FILE_NAME "\"\n%s", code->text);
    Buffer log = {0};
    cl_int result = opencl_build(device->state, program, text, "-cl-kernel-arg-info", code->kernel_name, &log);
    bool is_built = result == CL_BUILD_PROGRAM_FAILURE ? foreign_refuse_code(code, buffer_text(&log), diag)
                    : result == CL_INVALID_KERNEL_NAME ? refuse_name(arena, code, program->handle, diag)
                                                       : opencl_check(result, "build the kernel", diag);
    buffer_release(&log);
    return is_built;
}

Program *opencl_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    OpenclProgram *program = memory_alloc(sizeof *program);
    Arena scratch = {0};
    bool is_loaded =
        build(&scratch, device, program, code, diag) && read_signature(device, code, program->kernel, signature, diag);
    arena_release(&scratch);
    if (is_loaded)
        return program;
    opencl_program_destroy(device, program);
    return NULL;
}
