/* The part of the CUDA Driver API that isarek uses, loaded at run time so that no toolkit is ever needed. */
#pragma once

#include "core/base/diag.h"

typedef int CuResult;
typedef int CuDevice;
typedef unsigned long long CuPointer;
typedef struct CuContext CuContext;
typedef struct CuStream CuStream;
typedef struct CuModule CuModule;
typedef struct CuFunction CuFunction;

/* The driver's own numbers. */
enum { CU_SUCCESS = 0, CU_ERROR_OUT_OF_MEMORY = 2, CU_ERROR_NOT_FOUND = 500, CU_ERROR_NOT_READY = 600 };
enum { CU_ATTRIBUTE_MAX_BLOCK_X = 2, CU_ATTRIBUTE_MAX_GRID_X = 5 }; /* y and z follow each */
enum { CU_ATTRIBUTE_PROCESSORS = 16, CU_ATTRIBUTE_INTEGRATED = 18, CU_ATTRIBUTE_MAJOR = 75, CU_ATTRIBUTE_MINOR = 76 };
enum { CU_JIT_ERROR_LOG = 5, CU_JIT_ERROR_LOG_SIZE = 6 };
enum { CU_FUNCTION_MAX_THREADS = 0, CU_FUNCTION_STATIC_SHARED = 1, CU_FUNCTION_MAX_DYNAMIC_SHARED = 8 };
enum { CU_STREAM_NON_BLOCKING = 1 };

/* X(field, symbol, parameters) */
#define CUDA_FUNCTIONS(X)                                                                                              \
    X(init, cuInit, (unsigned flags))                                                                                  \
    X(version, cuDriverGetVersion, (int *version))                                                                     \
    X(error_string, cuGetErrorString, (CuResult result, const char **text))                                            \
    X(device_count, cuDeviceGetCount, (int *count))                                                                    \
    X(device_get, cuDeviceGet, (CuDevice * device, int ordinal))                                                       \
    X(device_name, cuDeviceGetName, (char *name, int capacity, CuDevice device))                                       \
    X(device_attribute, cuDeviceGetAttribute, (int *value, int attribute, CuDevice device))                            \
    X(device_memory, cuDeviceTotalMem_v2, (size_t * bytes, CuDevice device))                                           \
    X(context_create, cuCtxCreate_v2, (CuContext * *context, unsigned flags, CuDevice device))                         \
    X(context_destroy, cuCtxDestroy_v2, (CuContext * context))                                                         \
    X(primary_retain, cuDevicePrimaryCtxRetain, (CuContext * *context, CuDevice device))                               \
    X(context_current, cuCtxGetCurrent, (CuContext * *context))                                                        \
    X(context_enter, cuCtxSetCurrent, (CuContext * context))                                                           \
    X(stream_create, cuStreamCreate, (CuStream * *stream, unsigned flags))                                             \
    X(stream_destroy, cuStreamDestroy_v2, (CuStream * stream))                                                         \
    X(stream_query, cuStreamQuery, (CuStream * stream))                                                                \
    X(stream_wait, cuStreamSynchronize, (CuStream * stream))                                                           \
    X(allocate, cuMemAlloc_v2, (CuPointer * pointer, size_t size))                                                     \
    X(release, cuMemFree_v2, (CuPointer pointer))                                                                      \
    X(allocate_pinned, cuMemAllocHost_v2, (void **pointer, size_t size))                                               \
    X(release_pinned, cuMemFreeHost, (void *pointer))                                                                  \
    X(fill, cuMemsetD32Async, (CuPointer to, unsigned word, size_t count, CuStream *stream))                           \
    X(copy, cuMemcpyDtoDAsync_v2, (CuPointer to, CuPointer from, size_t size, CuStream * stream))                      \
    X(upload, cuMemcpyHtoDAsync_v2, (CuPointer to, const void *from, size_t size, CuStream *stream))                   \
    X(download, cuMemcpyDtoHAsync_v2, (void *to, CuPointer from, size_t size, CuStream *stream))                       \
    X(module_load, cuModuleLoadDataEx,                                                                                 \
      (CuModule * *module, const void *image, unsigned option_count, int *options, void **values))                     \
    X(module_unload, cuModuleUnload, (CuModule * module))                                                              \
    X(module_function, cuModuleGetFunction, (CuFunction * *function, CuModule * module, const char *name))             \
    X(function_get, cuFuncGetAttribute, (int *value, int attribute, CuFunction *function))                             \
    X(function_set, cuFuncSetAttribute, (CuFunction * function, int attribute, int value))                             \
    X(launch, cuLaunchKernel,                                                                                          \
      (CuFunction * function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,   \
       unsigned block_z, unsigned shared_bytes, CuStream *stream, void **parameters, void **extra))

typedef struct CudaDriver {
#define CUDA_FIELD(field, symbol, parameters) CuResult(*field) parameters; /* NOLINT(bugprone-macro-parentheses) */
    CUDA_FUNCTIONS(CUDA_FIELD)
#undef CUDA_FIELD
} CudaDriver;

/* Loads and starts the driver, which stays loaded. False means `absence` says why not. */
bool cuda_driver_load(CudaDriver *driver, Buffer *absence);
/* False means diag says that the driver could not do `what`, and why. */
bool cuda_check(const CudaDriver *driver, CuResult result, const char *what, Diag *diag);
