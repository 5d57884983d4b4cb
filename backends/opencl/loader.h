/* The functions of OpenCL's loader that isarek uses: `cl.Finish` is clFinish. They may be called once a
 * probe has found a device. */
#pragma once

#include "core/base/buffer.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(BuildProgram) \
    X(CreateBuffer) \
    X(CreateCommandQueue) \
    X(CreateContext) \
    X(CreateKernel) \
    X(CreateProgramWithSource) \
    X(EnqueueCopyBuffer) \
    X(EnqueueFillBuffer) \
    X(EnqueueMigrateMemObjects) \
    X(EnqueueNDRangeKernel) \
    X(EnqueueReadBuffer) \
    X(EnqueueWriteBuffer) \
    X(Finish) \
    X(Flush) \
    X(GetDeviceIDs) \
    X(GetDeviceInfo) \
    X(GetEventInfo) \
    X(GetKernelArgInfo) \
    X(GetKernelInfo) \
    X(GetKernelWorkGroupInfo) \
    X(GetPlatformIDs) \
    X(GetPlatformInfo) \
    X(GetProgramBuildInfo) \
    X(GetProgramInfo) \
    X(ReleaseCommandQueue) \
    X(ReleaseContext) \
    X(ReleaseEvent) \
    X(ReleaseKernel) \
    X(ReleaseMemObject) \
    X(ReleaseProgram) \
    X(SetKernelArg) \
    X(WaitForEvents)
/* clang-format on */

typedef struct OpenclLoader {
#define OPENCL_FIELD(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    OPENCL_FUNCTIONS(OPENCL_FIELD)
#undef OPENCL_FIELD
} OpenclLoader;

/* One for the process, as the loader itself is. */
extern OpenclLoader cl;

/* Fills in `cl` the first time. False means `absence` says why it could not. */
bool opencl_load(Buffer *absence);
