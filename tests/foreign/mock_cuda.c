/* A libcuda.so.1 with no GPU behind it, whose memory is the host's. It cannot read code, so it goes by a kernel's name:
 * `hang` never ends, `crash` breaks the context, `idle` does nothing, and any other is taken for a saxpy. */
#include "backends/cuda/driver.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#define DECLARE(field, symbol, parameters) CuResult symbol parameters;
CUDA_FUNCTIONS(DECLARE)
/* NVRTC looks for the driver's cache with this. */
CuResult cuGetExportTable(const void **table, const void *id);

enum { ILLEGAL_ADDRESS = 700 };

struct CuContext {
    CuResult state;
};
struct CuFunction {
    CuResult outcome;
    bool is_saxpy;
};

static CuContext *current;

#define ANSWER(symbol, parameters, effect)                                                                             \
    CuResult symbol parameters {                                                                                       \
        effect;                                                                                                        \
        return CU_SUCCESS;                                                                                             \
    }

static int setting(const char *variable, int otherwise) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int attribute_of(int attribute) {
    int capability = setting("MOCK_CUDA_CAPABILITY", 90);
    const int values[CU_ATTRIBUTE_MINOR + 1] = {[CU_ATTRIBUTE_MAX_BLOCK_X] = 1024,
                                                1024,
                                                64,
                                                2147483647,
                                                65535,
                                                65535,
                                                [CU_ATTRIBUTE_PROCESSORS] = 8,
                                                [CU_ATTRIBUTE_MAJOR] = capability / 10,
                                                [CU_ATTRIBUTE_MINOR] = capability % 10};
    return values[attribute];
}

static CuFunction *function_called(const char *name) {
    static CuFunction hang = {.outcome = CU_ERROR_NOT_READY}, crash = {.outcome = ILLEGAL_ADDRESS}, idle,
                      saxpy = {.is_saxpy = true};
    if (strstr(name, "idle"))
        return &idle;
    return strcmp(name, "hang") == 0 ? &hang : strstr(name, "crash") ? &crash : &saxpy;
}

static CuResult run(const CuFunction *function, unsigned threads, void **parameters) {
    if (current->state == ILLEGAL_ADDRESS)
        return ILLEGAL_ADDRESS;
    current->state = function->outcome;
    for (int i = 0; function->is_saxpy && i < (int)threads && i < *(int *)parameters[4]; i++)
        (*(float **)parameters[3])[i] += *(float *)parameters[0] * (*(float **)parameters[1])[i];
    return CU_SUCCESS;
}

static void destroy(CuContext *context) {
    while (context->state == CU_ERROR_NOT_READY)
        pause();
    free(context);
}

/* NOLINTBEGIN(misc-unused-parameters) */
ANSWER(cuInit, (unsigned flags), )
ANSWER(cuGetExportTable, (const void **table, const void *id), return CU_ERROR_NOT_FOUND)
ANSWER(cuDriverGetVersion, (int *version), *version = setting("MOCK_CUDA_VERSION", 13000))
ANSWER(cuGetErrorString, (CuResult result, const char **text), *text = "an illegal memory access")
ANSWER(cuDeviceGetCount, (int *count), *count = getenv("MOCK_CUDA_IS_EMPTY") ? 0 : 1)
ANSWER(cuDeviceGet, (CuDevice * device, int ordinal), *device = ordinal)
ANSWER(cuDeviceGetName, (char *name, int capacity, CuDevice device), strncpy(name, "Mock GPU", capacity))
ANSWER(cuDeviceGetAttribute, (int *value, int attribute, CuDevice device), *value = attribute_of(attribute))
ANSWER(cuDeviceTotalMem_v2, (size_t * bytes, CuDevice device), *bytes = 1 << 30)
ANSWER(cuCtxCreate_v2, (CuContext * *context, unsigned flags, CuDevice device),
       *context = current = calloc(1, sizeof *current))
ANSWER(cuCtxDestroy_v2, (CuContext * context), destroy(context))
ANSWER(cuDevicePrimaryCtxRetain, (CuContext * *context, CuDevice device), static CuContext primary; *context = &primary)
ANSWER(cuCtxGetCurrent, (CuContext * *context), *context = current)
ANSWER(cuStreamDestroy_v2, (CuStream * stream), )
ANSWER(cuMemFreeHost, (void *pointer), free(pointer))
ANSWER(cuCtxSetCurrent, (CuContext * context), current = context)
ANSWER(cuStreamCreate, (CuStream * *stream, unsigned flags), )
ANSWER(cuStreamQuery, (CuStream * stream), return current->state)
ANSWER(cuStreamSynchronize, (CuStream * stream), return current->state)
ANSWER(cuMemAlloc_v2, (CuPointer * pointer, size_t size), *pointer = (CuPointer)malloc(size))
ANSWER(cuMemFree_v2, (CuPointer pointer), free((void *)pointer))
ANSWER(cuMemAllocHost_v2, (void **pointer, size_t size), *pointer = malloc(size))
ANSWER(cuMemsetD32Async, (CuPointer to, unsigned word, size_t count, CuStream *stream),
       wmemset((wchar_t *)to, (wchar_t)word, count))
ANSWER(cuMemcpyDtoDAsync_v2, (CuPointer to, CuPointer from, size_t size, CuStream *stream),
       memcpy((void *)to, (void *)from, size))
ANSWER(cuMemcpyHtoDAsync_v2, (CuPointer to, const void *from, size_t size, CuStream *stream),
       memcpy((void *)to, from, size))
ANSWER(cuMemcpyDtoHAsync_v2, (void *to, CuPointer from, size_t size, CuStream *stream), memcpy(to, (void *)from, size))
ANSWER(cuModuleLoadDataEx, (CuModule * *module, const void *image, unsigned count, int *options, void **values), )
ANSWER(cuModuleUnload, (CuModule * module), )
ANSWER(cuModuleGetFunction, (CuFunction * *function, CuModule *module, const char *name),
       *function = function_called(name))
ANSWER(cuFuncGetAttribute, (int *value, int attribute, CuFunction *function), *value = 1024)
ANSWER(cuFuncSetAttribute, (CuFunction * function, int attribute, int value), )
ANSWER(cuLaunchKernel,
       (CuFunction * function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
        unsigned block_z, unsigned shared_bytes, CuStream *stream, void **parameters, void **extra),
       return run(function, (grid_x * block_x), parameters))
/* NOLINTEND(misc-unused-parameters) */
