/* How far a Vulkan driver can be trusted: the float controls that it offers, and the quirks that it is known by. */
#include "backends/vulkan/state.h"

enum { NVIDIA_VENDOR_ID = 0x10de };

/* A driver may tie float16 to float64, or all three widths together, so that a shader asks for each of them or none. */
static unsigned widths_to_ask_for(VkShaderFloatControlsIndependence independence, bool has_16, bool has_32,
                                  bool has_64) {
    switch (independence) {
    case VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL: return (has_32 ? 32 : 0) + (has_64 ? 64 : 0);
    case VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY: return (has_32 ? 32 : 0) + (has_16 && has_64 ? 16 + 64 : 0);
    default: return has_16 && has_32 && has_64 ? 16 + 32 + 64 : 0;
    }
}

static void read_properties(const VulkanAdapter *adapter, void *structure) {
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = structure};
    vk.GetPhysicalDeviceProperties2(adapter->handle, &all);
}

FloatControls vulkan_find_float_controls(const VulkanAdapter *adapter) {
    VkPhysicalDeviceFloatControlsProperties offer = {.sType =
                                                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    if (adapter->features.has_float_controls)
        read_properties(adapter, &offer);
    return (FloatControls){
        .keep_specials =
            widths_to_ask_for(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL, false,
                              offer.shaderSignedZeroInfNanPreserveFloat32, offer.shaderSignedZeroInfNanPreserveFloat64),
        .keep_denormals = widths_to_ask_for(offer.denormBehaviorIndependence, offer.shaderDenormPreserveFloat16,
                                            offer.shaderDenormPreserveFloat32, offer.shaderDenormPreserveFloat64),
        .round_to_nearest = widths_to_ask_for(offer.roundingModeIndependence, offer.shaderRoundingModeRTEFloat16,
                                              offer.shaderRoundingModeRTEFloat32, offer.shaderRoundingModeRTEFloat64),
    };
}

/* 0 for a driver too old to say. */
static VkDriverId find_driver_id(const VulkanAdapter *adapter) {
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    if (adapter->properties.apiVersion >= VK_API_VERSION_1_2 ||
        vulkan_has_extension(adapter->handle, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        read_properties(adapter, &driver);
    return driver.driverID;
}

/* A driver is taken to be as loose as Vulkan allows, unless it is known to do better. lavapipe's quirks hold for all of
 * its versions, since its driverVersion is 1 in those that have them. */
IrQuirks vulkan_find_quirks(const VulkanAdapter *adapter) {
    VkDriverId driver = find_driver_id(adapter);
    bool is_lavapipe = driver == VK_DRIVER_ID_MESA_LLVMPIPE, is_nvidias = driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    bool is_swiftshader = driver == VK_DRIVER_ID_GOOGLE_SWIFTSHADER;
    unsigned widths = adapter->features.has_float64 ? 32 + 64 : 32;
    bool keeps_specials = (adapter->float_controls.keep_specials & widths) == widths;
    return (IrQuirks){
        .assumes_positive_abs = adapter->properties.vendorID == NVIDIA_VENDOR_ID,
        .folds_float_comparisons = is_nvidias || !keeps_specials,
        .flushes_denormals_in_abs = !(adapter->float_controls.keep_denormals & 32) && !is_lavapipe,
        .fails_on_three_way_comparisons = is_nvidias,
        .forgets_loads_at_loop_exit = is_lavapipe || is_swiftshader,
        .loops_in_padding_lanes = is_lavapipe,
        .folds_float_identities = is_lavapipe || !keeps_specials,
        .cancels_conversions = true,
        .narrows_int64_comparisons = !is_nvidias,
        .cuts_loops_short = is_lavapipe,
        .divides_float32_loosely = !is_lavapipe,
        .divides_float64_loosely = !is_lavapipe && !is_nvidias,
    };
}

/* The square of 1 + e is 1 + 2 e + e^2, and only a fused operation keeps the last term. The 1 comes from the buffer,
 * so that the driver's compiler cannot do the sum itself. */
static const char fma_test[] = "#version 450\n"
                               "#define HAS_FLOAT64 %d\n"
                               "layout(binding = 0) buffer Test { int one, splits_float32, splits_float64; };\n"
                               "void main() {\n"
                               "    precise float e = float(one) / 8192.0, lost = fma(1 + e, 1 + e, -1 - 2 * e);\n"
                               "    splits_float32 = int(lost == 0);\n"
                               "#if HAS_FLOAT64\n"
                               "    precise double f = double(e * e * e), gone = fma(1 + f, 1 + f, -1 - 2 * f);\n"
                               "    splits_float64 = int(gone == 0);\n"
                               "#endif\n"
                               "}\n";

static bool run_fma_test(Device *device, Program *program, Diag *diag) {
    VulkanContext *context = device->state;
    int32_t *words = context->staging.mapped;
    memcpy(words, (int32_t[]){1, 0, 0}, 3 * sizeof *words);
    ForeignValue buffer = {.is_vector = true, .buffer = &context->staging, .size = 3 * sizeof *words};
    Signature signature = {.parameters = {&(ForeignParameter){0}, 1, 1}};
    Interrupt never = 0;
    const int32_t one[3] = {1, 1, 1};
    ForeignLaunch launch = {.signature = &signature, .values = &buffer, .grid = one, .block = one, .interrupt = &never};
    if (vulkan_launch_foreign(device, program, &launch, diag) != LAUNCH_DONE)
        return false;
    device->target.quirks.splits_float32_fma = words[1];
    device->target.quirks.splits_float64_fma = words[2];
    return true;
}

bool vulkan_measure_quirks(Device *device, Diag *diag) {
    Buffer glsl = {0};
    buffer_printf(&glsl, fma_test, device->has_float64);
    Program *program = vulkan_program_from_glsl(device, (VulkanProgram){.vector_count = 1}, glsl.data, diag);
    buffer_release(&glsl);
    if (!program)
        return false;
    bool has_run = run_fma_test(device, program, diag);
    vulkan_program_destroy(device, program);
    return has_run;
}
