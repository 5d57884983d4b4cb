/* An open OpenCL device and its programs, shared by the files of this folder alone. A DeviceBuffer is a cl_mem. */
#pragma once

#include "backends/opencl/loader.h"
#include "backends/source/source.h"
#include "core/runtime/backend.h"

typedef struct OpenclContext {
    cl_device_id id;
    cl_context handle;
    cl_command_queue work;
    cl_command_queue signals; /* carries the stop flag past a running kernel */
    cl_mem status;
    Status *host_status;                      /* the same memory, on a device that shares the host's */
    int32_t last_status[SOURCE_STATUS_WORDS]; /* as the last launch left it */
    bool is_hung;
} OpenclContext;

typedef struct OpenclProgram {
    cl_program handle;
    cl_kernel kernel;
    /* The rest is zero for foreign code. */
    int32_t block[3];
    size_t scalar_count, vector_count;
    bool uses_status;
    uint8_t scalar_sizes[];
} OpenclProgram;

/* discovery.c */
void opencl_probe(DeviceList *devices, Buffer *absence);
/* NULL if it has gone since the probe. */
cl_device_id opencl_device_id(const Device *device);
/* What a kernel with a fence for the whole device must be built with; NULL if the device has no such fence. */
const char *opencl_device_fence_option(cl_device_id id);

/* context.c. False means diag says that the driver could not do `what`, and why. */
bool opencl_check(cl_int result, const char *what, Diag *diag);
/* The same, and notes if the device is gone. */
bool opencl_check_work(Device *device, cl_int result, const char *what, Diag *diag);
bool opencl_open(Device *device, Diag *diag);
void opencl_close(Device *device);
DeviceBuffer *opencl_buffer_create(Device *device, size_t size);
void opencl_buffer_destroy(Device *device, DeviceBuffer *buffer);
/* Any command but a launch. */
bool opencl_transfer(Device *device, const Command *command, Diag *diag);

/* program.c. Sets the program's handle and kernel, or after a failure appends the compiler's log. */
cl_int opencl_build(const OpenclContext *context, OpenclProgram *program, const char *text, const char *options,
                    const char *entry, Buffer *log);
Program *opencl_compile(Device *device, const IrKernel *ir, Diag *diag);
void opencl_program_destroy(Device *device, Program *handle);

/* foreign.c */
Program *opencl_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag);

/* launch.c */
LaunchResult opencl_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag);
LaunchResult opencl_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag);
