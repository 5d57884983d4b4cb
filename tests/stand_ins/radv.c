/* A stand-in that has the Vulkan back end build each kernel's pipeline on the null device that RADV_FORCE_FAMILY makes.
 * That device has AMD's real compiler, but no memory or queue, so only as much of it is opened as compiling needs. */
#include "tests/stand_ins/stand_in.h"

#ifdef ISAREK_VULKAN
#include "backends/vulkan/state.h"

#include <stdlib.h>

static bool find_null_device(Device *device, Buffer *absence) {
    if (!getenv("RADV_FORCE_FAMILY")) {
        buffer_puts(absence, "RADV_FORCE_FAMILY is not set");
        return false;
    }
    DeviceList found = {0};
    vulkan_probe(&found, absence);
    if (found.count > 0)
        *device = found.items[0];
    free(found.items);
    return found.count > 0;
}

static void probe(DeviceList *devices, Buffer *absence) {
    Device vulkan;
    if (find_null_device(&vulkan, absence))
        LIST_PUSH(NULL, devices, stand_in_device(&radv_stand_in, vulkan.target));
}

static bool open_device(Device *device, Diag *diag) {
    if (!stand_in_open(device, diag))
        return false;
    Device *vulkan = &((StandIn *)device->state)->vulkan;
    Buffer absence = {0};
    find_null_device(vulkan, &absence);
    buffer_release(&absence);
    VulkanContext *context = vulkan->state = memory_alloc(sizeof *context);
    VulkanAdapter *adapter = &context->adapter;
    context->compiler = shaderc_compiler_initialize();
    VkResult result = vulkan_create_instance(&context->instance);
    if (result == VK_SUCCESS && !vulkan_find_adapter(context->instance, vulkan->ordinal, adapter))
        result = VK_ERROR_INITIALIZATION_FAILED;
    if (result == VK_SUCCESS)
        result = vulkan_create_device(adapter->handle, &adapter->features, adapter->queue_family, &context->handle);
    return vulkan_check(result, "open the null device", diag);
}

static void close_device(Device *device) {
    vulkan_close(&((StandIn *)device->state)->vulkan);
    stand_in_close(device);
}

static Program *compile(Device *device, const IrKernel *ir, Diag *diag) {
    Device *vulkan = &((StandIn *)device->state)->vulkan;
    Program *pipeline = vulkan_compile(vulkan, ir, diag);
    stand_in_log(pipeline ? "compiled" : "failed", ir->name);
    if (!pipeline)
        return NULL;
    vulkan_program_destroy(vulkan, pipeline);
    return memory_alloc(sizeof(StandInProgram));
}
#else
static void probe(DeviceList *devices, Buffer *absence) {
    (void)devices;
    buffer_puts(absence, "this build has no Vulkan back end");
}
#endif

const Backend radv_stand_in = {
    .name = "radv",
    .framework = "RADV",
    .probe = probe,
#ifdef ISAREK_VULKAN
    .open = open_device,
    .close = close_device,
    .compile = compile,
    .program_destroy = stand_in_destroy,
    .execute = stand_in_execute,
#endif
};
