/* Finding OpenCL devices. A device's ordinal is its place among those of all platforms. */
#include "backends/opencl/opencl.h"
#include "backends/opencl/signals.h"
#include "backends/opencl/stacks.h"
#include "backends/opencl/state.h"
#include "backends/source/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64, NVIDIA_VENDOR_ID = 0x10de };

typedef struct DeviceIds {
    cl_device_id items[MAX_DEVICES];
    cl_uint count, platform_count;
} DeviceIds;

static DeviceIds list_devices(void) {
    DeviceIds ids = {0};
    cl_platform_id platforms[MAX_PLATFORMS];
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &ids.platform_count) != CL_SUCCESS)
        ids.platform_count = 0;
    for (cl_uint i = 0; i < MIN(ids.platform_count, MAX_PLATFORMS) && ids.count < MAX_DEVICES; i++) {
        cl_uint room = MAX_DEVICES - ids.count, count = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids.items + ids.count, &count) == CL_SUCCESS)
            ids.count += MIN(count, room);
    }
    return ids;
}

cl_device_id opencl_device_id(const Device *device) {
    DeviceIds ids = list_devices();
    return (cl_uint)device->ordinal < ids.count ? ids.items[device->ordinal] : NULL;
}

/* For any integer, flag or set of flags; a little-endian host reads a narrower one from the same bytes. */
static uint64_t number_of(cl_device_id id, cl_device_info what) {
    uint64_t value = 0;
    clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static char *text_of(Arena *arena, cl_device_id id, cl_device_info what) {
    size_t size = 0;
    clGetDeviceInfo(id, what, 0, NULL, &size);
    char *text = arena_alloc(arena, size + 1);
    clGetDeviceInfo(id, what, size, text, NULL);
    return text;
}

static bool is_usable(Arena *arena, cl_device_id id) {
    return number_of(id, CL_DEVICE_AVAILABLE) && number_of(id, CL_DEVICE_COMPILER_AVAILABLE) &&
           number_of(id, CL_DEVICE_ENDIAN_LITTLE) && strcmp(text_of(arena, id, CL_DEVICE_VERSION), "OpenCL 1.2") >= 0;
}

static Device describe_device(Arena *arena, cl_device_id id, int ordinal) {
    const char *extensions = text_of(arena, id, CL_DEVICE_EXTENSIONS);
    Device device = {
        .backend = &opencl_backend,
        .is_gpu = number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU,
        .has_float64 = strstr(extensions, "cl_khr_fp64"),
        .has_int64_atomics =
            strstr(extensions, "cl_khr_int64_base_atomics") && strstr(extensions, "cl_khr_int64_extended_atomics"),
        .target = source_target(&opencl_dialect),
        .max_block_threads = (int32_t)MIN(number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), MAX_BLOCK_THREADS),
        .max_shared_bytes = number_of(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .max_buffer_bytes = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .memory_bytes = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .ordinal = ordinal,
    };
    if (!device.is_gpu && strcasestr(text_of(arena, id, CL_DEVICE_VERSION), "pocl"))
        device.max_private_bytes = stacks_room();
    device.target.is_simt = device.is_gpu;
    device.target.splits_indices = number_of(id, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID;
    snprintf(device.name, sizeof device.name, "%s", text_of(arena, id, CL_DEVICE_NAME));
    snprintf(device.detail, sizeof device.detail, "%s, driver %s", text_of(arena, id, CL_DEVICE_VERSION),
             text_of(arena, id, CL_DRIVER_VERSION));
    return device;
}

void opencl_probe(DeviceList *devices, Buffer *absence) {
    SignalHandlers handlers = {0};
    signal_handlers_save(&handlers);
    size_t stack_size = stacks_enlarge();
    DeviceIds ids = list_devices();
    signal_handlers_restore(&handlers);
    Arena scratch = {0};
    size_t known = devices->count;
    for (cl_uint i = 0; i < ids.count; i++)
        if (is_usable(&scratch, ids.items[i]))
            LIST_PUSH(NULL, devices, describe_device(&scratch, ids.items[i], (int)i));
    arena_release(&scratch);
    stacks_restore(stack_size);
    if (devices->count == known)
        buffer_puts(absence, ids.platform_count == 0 ? "the OpenCL loader found no working driver"
                             : ids.count == 0        ? "no OpenCL driver has a device"
                                                     : "no device has OpenCL 1.2 and a compiler");
}
