/* Finding OpenCL devices. A device's ordinal is its place among those of all platforms. */
#include "backends/opencl/opencl.h"
#include "backends/opencl/signals.h"
#include "backends/opencl/stacks.h"
#include "backends/opencl/state.h"
#include "backends/source/source.h"

#include <CL/cl_ext.h>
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
    if (cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &ids.platform_count) != CL_SUCCESS)
        ids.platform_count = 0;
    for (cl_uint i = 0; i < MIN(ids.platform_count, MAX_PLATFORMS) && ids.count < MAX_DEVICES; i++) {
        cl_uint room = MAX_DEVICES - ids.count, count = 0;
        if (cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids.items + ids.count, &count) == CL_SUCCESS)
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
    cl.GetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static char *text_of(Arena *arena, cl_device_id id, cl_device_info what) {
    size_t size = 0;
    cl.GetDeviceInfo(id, what, 0, NULL, &size);
    char *text = arena_alloc(arena, size + 1);
    cl.GetDeviceInfo(id, what, size, text, NULL);
    return text;
}

static bool is_usable(Arena *arena, cl_device_id id) {
    return number_of(id, CL_DEVICE_AVAILABLE) && number_of(id, CL_DEVICE_COMPILER_AVAILABLE) &&
           number_of(id, CL_DEVICE_ENDIAN_LITTLE) && strcmp(text_of(arena, id, CL_DEVICE_VERSION), "OpenCL 1.2") >= 0;
}

/* A driver for the CPU may report that as its vendor, so it is known by the suffix that the loader has for it. */
static bool is_on_cpu(cl_device_id id, const char *platform_suffix) {
    cl_platform_id platform = NULL;
    char suffix[16] = "";
    cl.GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl.GetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix, suffix, NULL);
    return strcmp(suffix, platform_suffix) == 0 && number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
}

static bool is_pocl_on_cpu(cl_device_id id) {
    return is_on_cpu(id, "POCL");
}

static bool is_nvidia(cl_device_id id) {
    return number_of(id, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID;
}

static IrQuirks find_quirks(cl_device_id id) {
    if (is_nvidia(id))
        return (IrQuirks){.assumes_positive_abs = true, .splits_indices = true, .folds_float_comparisons = true};
    if (is_pocl_on_cpu(id))
        return (IrQuirks){.vectorises_wrapped_indices = true, .miscompiles_conditional_barriers = true};
    /* rusticl's is llvmpipe, which also compiles for lavapipe. */
    if (is_on_cpu(id, "MESA"))
        return (IrQuirks){.forgets_loads_at_loop_exit = true,
                          .loops_in_padding_lanes = true,
                          .folds_float_identities = true,
                          .cancels_conversions = true,
                          .narrows_int64_comparisons = true,
                          .cuts_loops_short = true,
                          .splits_float32_fma = true};
    return (IrQuirks){0};
}

/* A fence for the whole device came with OpenCL C 2.0, and is optional again in 3.0. NVIDIA has its own. */
const char *opencl_device_fence_option(cl_device_id id) {
    /* The values of OpenCL 3.0's CL_DEVICE_ATOMIC_FENCE_CAPABILITIES and CL_DEVICE_ATOMIC_SCOPE_DEVICE. */
    enum { FENCE_CAPABILITIES = 0x1064, SCOPE_DEVICE = 1 << 5 };
    if (is_nvidia(id))
        return "";
    if (number_of(id, FENCE_CAPABILITIES) & SCOPE_DEVICE)
        return "-cl-std=CL3.0";
    Arena scratch = {0};
    bool has_2_0 = strcmp(text_of(&scratch, id, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 2.0") >= 0 &&
                   strcmp(text_of(&scratch, id, CL_DEVICE_VERSION), "OpenCL 3.0") < 0;
    arena_release(&scratch);
    return has_2_0 ? "-cl-std=CL2.0" : NULL;
}

static Device describe_device(Arena *arena, cl_device_id id, int ordinal) {
    const char *extensions = text_of(arena, id, CL_DEVICE_EXTENSIONS);
    Device device = {
        .backend = &opencl_backend,
        .is_gpu = number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU,
        .is_integrated = number_of(id, CL_DEVICE_HOST_UNIFIED_MEMORY),
        .lacks_int64 = strcmp(text_of(arena, id, CL_DEVICE_PROFILE), "EMBEDDED_PROFILE") == 0 &&
                       !strstr(extensions, "cles_khr_int64"),
        .lacks_device_fence = !opencl_device_fence_option(id),
        .has_float64 = strstr(extensions, "cl_khr_fp64"),
        .has_int64_atomics =
            strstr(extensions, "cl_khr_int64_base_atomics") && strstr(extensions, "cl_khr_int64_extended_atomics"),
        .target = source_target(&opencl_dialect),
        .cores = (int)number_of(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .max_block_threads = (int32_t)MIN(number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), MAX_BLOCK_THREADS),
        .max_shared_bytes = number_of(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .max_buffer_bytes = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .memory_bytes = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .ordinal = ordinal,
    };
    if (is_pocl_on_cpu(id))
        device.max_private_bytes = stacks_room();
    device.target.is_simt = device.is_gpu;
    device.target.quirks = find_quirks(id);
    snprintf(device.name, sizeof device.name, "%s", text_of(arena, id, CL_DEVICE_NAME));
    snprintf(device.detail, sizeof device.detail, "%s, driver %s", text_of(arena, id, CL_DEVICE_VERSION),
             text_of(arena, id, CL_DRIVER_VERSION));
    return device;
}

void opencl_probe(DeviceList *devices, Buffer *absence) {
    if (!opencl_load(absence))
        return;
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
