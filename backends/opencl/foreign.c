/* Building a user's own OpenCL C, and asking the driver what its kernel declares. */
#include "backends/gpu/limits.h"
#include "backends/opencl/state.h"
#include "core/base/map.h"

#include <string.h>

typedef struct OpenclScalar {
    const char *name;
    unsigned takes;
    uint32_t size;
    bool is_signed;
} OpenclScalar;

static const OpenclScalar scalar_types[] = {
    {"char", TAKES_INTEGER, 1, true},    {"uchar", TAKES_INTEGER, 1, false}, {"short", TAKES_INTEGER, 2, true},
    {"ushort", TAKES_INTEGER, 2, false}, {"int", TAKES_INTEGER, 4, true},    {"uint", TAKES_INTEGER, 4, false},
    {"long", TAKES_INTEGER, 8, true},    {"ulong", TAKES_INTEGER, 8, false}, {"half", TAKES_FLOAT, 2, true},
    {"float", TAKES_FLOAT, 4, true},     {"double", TAKES_FLOAT, 8, true},
};

/* A struct or an image, and a type of which the compiler would not tell. */
static const OpenclScalar no_scalar = {.takes = 0}, unknown_scalar = {.takes = TAKES_NUMBER};

typedef struct Loader {
    Arena arena;
    Device *device;
    const ForeignCode *code;
    Map typedefs; /* to the OpenclScalar of each */
} Loader;

static char *argument_text(Arena *arena, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what) {
    size_t size = 0;
    cl.GetKernelArgInfo(kernel, index, what, 0, NULL, &size);
    char *text = arena_alloc(arena, size + 1);
    cl.GetKernelArgInfo(kernel, index, what, size, text, NULL);
    return text;
}

/* The driver names a typedef and not what it stands for. So the code is built again with a kernel whose required block
 * is the type's size and whether it is an integer (clang's classes 1 to 4), a float (8) or neither. */
static const OpenclScalar *probe_typedef(Loader *loader, const char *name) {
    const char *text =
        arena_printf(&loader->arena,
                     "%s\n\nenum { isarek_class = __builtin_classify_type(*(%s *)0) };\n"
                     "__kernel __attribute__((reqd_work_group_size(sizeof(%s) > 8 ? 9 : sizeof(%s),\n"
                     "    isarek_class == 8 ? %d : isarek_class >= 1 && isarek_class <= 4 ? %d : 1, 1)))\n"
                     "void isarek_probe(void) {}\n",
                     loader->code->text, name, name, name, TAKES_FLOAT, TAKES_INTEGER);
    const OpenclContext *context = loader->device->state;
    OpenclProgram *probe = memory_alloc(sizeof *probe);
    Buffer log = {0};
    size_t block[3] = {0};
    if (opencl_build(context, probe, text, "-w", "isarek_probe", &log) == CL_SUCCESS)
        cl.GetKernelWorkGroupInfo(probe->kernel, context->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof block, block,
                                  NULL);
    opencl_program_destroy(loader->device, probe);
    buffer_release(&log);
    /* From the end, so that an integer is taken for an unsigned one. */
    for (size_t i = COUNT_OF(scalar_types); i-- > 0;)
        if (scalar_types[i].size == block[0] && scalar_types[i].takes == block[1])
            return &scalar_types[i];
    return block[0] ? &no_scalar : &unknown_scalar;
}

/* What follows a scalar's name in that of a type such as float4. */
static bool is_component_count(const char *text) {
    static const char *const counts[] = {"2", "3", "4", "8", "16"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (strcmp(text, counts[i]) == 0)
            return true;
    return false;
}

/* Also says whether the name is that of several, as float4 is. */
static const OpenclScalar *find_scalar(Loader *loader, const char *name, bool *is_several) {
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++) {
        size_t length = strlen(scalar_types[i].name);
        if (strncmp(name, scalar_types[i].name, length) == 0 && (!name[length] || is_component_count(name + length))) {
            *is_several = name[length] != '\0';
            return &scalar_types[i];
        }
    }
    if (strcmp(name, "void") == 0 || strcmp(name, "sampler_t") == 0)
        return &no_scalar;
    if (!map_get(&loader->typedefs, name))
        map_put(&loader->typedefs, name, (void *)probe_typedef(loader, name));
    return map_get(&loader->typedefs, name);
}

static ForeignParameter read_parameter(Loader *loader, Arena *arena, cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    if (cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL) != CL_SUCCESS)
        return (ForeignParameter){.declaration = arena_printf(arena, "parameter %u", index + 1),
                                  .takes = TAKES_VECTOR | TAKES_NUMBER};
    const char *type = argument_text(arena, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    bool is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL, is_pointer = strchr(type, '*'), is_several = false;
    ForeignParameter parameter = {.declaration = arena_printf(arena, "%s%s %s", is_local ? "__local " : "", type,
                                                              argument_text(arena, kernel, index, CL_KERNEL_ARG_NAME))};
    /* An image is global, and yet no pointer. */
    if (is_local || (space != CL_KERNEL_ARG_ADDRESS_PRIVATE && !is_pointer))
        return parameter;
    const OpenclScalar *scalar = find_scalar(loader, arena_strndup(arena, type, strcspn(type, "*")), &is_several);
    parameter.takes = is_pointer ? TAKES_VECTOR : is_several ? 0 : scalar->takes;
    parameter.size = scalar->size;
    parameter.is_signed = scalar->is_signed;
    ScalarClass class = scalar->takes == TAKES_FLOAT ? SCALAR_CLASS_FLOAT : SCALAR_CLASS_SIGNED;
    parameter.element = scalar->size >= 4 ? kind_number(scalar_sized(class, scalar->size)) : NULL;
    return parameter;
}

static void read_sizes(cl_device_id id, cl_kernel kernel, Signature *signature) {
    size_t own[3] = {0}, axes[16] = {0};
    cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof own, own, NULL);
    cl.GetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof axes, axes, NULL);
    /* CL_KERNEL_WORK_GROUP_SIZE is not asked, since drivers run blocks larger than they answer. */
    signature->max_block_threads = MAX_BLOCK_THREADS;
    for (int axis = 0; axis < 3; axis++) {
        signature->block[axis] = (int32_t)MIN(own[axis], INT32_MAX);
        signature->max_block[axis] = (int32_t)MIN(axes[axis], MAX_BLOCK_THREADS);
        signature->max_grid[axis] = INT32_MAX;
    }
}

static bool read_signature(Loader *loader, cl_kernel kernel, Signature *signature, Diag *diag) {
    cl_device_id id = ((OpenclContext *)loader->device->state)->id;
    cl_uint count = 0;
    cl_ulong shared = 0;
    cl.GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count; i++) {
        ForeignParameter parameter = read_parameter(loader, &signature->arena, kernel, i);
        LIST_PUSH(&signature->arena, &signature->parameters, parameter);
    }
    read_sizes(id, kernel, signature);
    cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof shared, &shared, NULL);
    return gpu_check_shared_bytes(loader->device, loader->code->kernel_name, shared, diag);
}

static bool refuse_name(Arena *arena, const ForeignCode *code, cl_program program, Diag *diag) {
    size_t size = 0;
    cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *list = arena_alloc(arena, size + 1), *rest = NULL;
    cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, list, NULL);
    KernelNames names = {0};
    for (char *name = strtok_r(list, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        LIST_PUSH(arena, &names, name);
    return foreign_refuse_name(code, &names, diag);
}

static bool build(Arena *arena, const Device *device, OpenclProgram *program, const ForeignCode *code, Diag *diag) {
    const char *text = arena_printf(arena, "#line 1 \"" FOREIGN_FILE_NAME "\"\n%s", code->text);
    Buffer log = {0};
    cl_int result = opencl_build(device->state, program, text, "-cl-kernel-arg-info", code->kernel_name, &log);
    /* NVIDIA's driver fails on some sound programs when asked for their parameters, and then blames no line. It
     * also ignores #line in its log, which is then right only for the text as it was given. */
    if (result == CL_BUILD_PROGRAM_FAILURE && !strstr(buffer_text(&log), FOREIGN_FILE_NAME ":")) {
        cl.ReleaseProgram(program->handle);
        buffer_release(&log);
        result = opencl_build(device->state, program, code->text, "", code->kernel_name, &log);
    }
    bool is_built = result == CL_BUILD_PROGRAM_FAILURE ? foreign_refuse_code(code, buffer_text(&log), diag)
                    : result == CL_INVALID_KERNEL_NAME ? refuse_name(arena, code, program->handle, diag)
                                                       : opencl_check(result, "build the kernel", diag);
    buffer_release(&log);
    return is_built;
}

Program *opencl_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    OpenclProgram *program = memory_alloc(sizeof *program);
    Loader loader = {.device = device, .code = code};
    bool is_loaded =
        build(&loader.arena, device, program, code, diag) && read_signature(&loader, program->kernel, signature, diag);
    map_release(&loader.typedefs);
    arena_release(&loader.arena);
    if (is_loaded)
        return program;
    opencl_program_destroy(device, program);
    return NULL;
}
