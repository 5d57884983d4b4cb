/* Finding, choosing and listing devices. A back end is probed once, and only when the answer depends on it. */
#include "core/runtime/devices.h"

#include "core/runtime/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The back ends that a user may ask for, whether or not this build has them. */
static const char *const optional_backends[] = {"CUDA", "OpenCL", "Vulkan", "Metal"};

/* The others need no driver, so probing them costs nothing. */
static bool needs_driver(const Driver *driver) {
    return driver->backend->disabled_by != NULL;
}

static bool is_switched_on(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

/* The variable that keeps this back end from loading, or NULL. */
static const char *disabling_variable(const Driver *driver) {
    if (!needs_driver(driver))
        return NULL;
    if (is_switched_on(driver->backend->disabled_by))
        return driver->backend->disabled_by;
    return is_switched_on("SPOC_DISABLE_GPU") ? "SPOC_DISABLE_GPU" : NULL;
}

static DeviceList *devices_of(Driver *driver) {
    if (driver->is_probed)
        return &driver->devices;
    driver->is_probed = true;
    const char *variable = disabling_variable(driver);
    if (variable)
        buffer_printf(&driver->absence, "turned off by %s", variable);
    else if (!needs_driver(driver) || driver_may_load(driver))
        driver->backend->probe(&driver->devices, &driver->absence);
    if (driver->absence.length == 0)
        buffer_puts(&driver->absence, "its driver reports no device");
    return &driver->devices;
}

size_t runtime_device_count(Runtime *runtime) {
    size_t count = 0;
    for (size_t i = 0; i < runtime->drivers.count; i++)
        count += devices_of(&runtime->drivers.items[i])->count;
    return count;
}

Device *runtime_device_at(Runtime *runtime, size_t id) {
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        DeviceList *devices = devices_of(&runtime->drivers.items[i]);
        if (id < devices->count)
            return &devices->items[id];
        id -= devices->count;
    }
    return NULL;
}

DeviceList *runtime_backend_devices(Runtime *runtime, const char *name) {
    for (size_t i = 0; i < runtime->drivers.count; i++)
        if (strcmp(runtime->drivers.items[i].backend->name, name) == 0)
            return devices_of(&runtime->drivers.items[i]);
    return NULL;
}

size_t runtime_device_id(Runtime *runtime, const Device *device) {
    size_t id = 0;
    while (runtime_device_at(runtime, id) != device)
        id++;
    return id;
}

/* A discrete GPU comes before an integrated one, and that before a driver that runs on the CPU. */
static bool is_better(const Device *device, const Device *than) {
    if (!than)
        return true;
    return device->is_gpu && (!than->is_gpu || (than->is_integrated && !device->is_integrated));
}

/* The first device that needs no driver. */
static Device *native_device(Runtime *runtime) {
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        Driver *driver = &runtime->drivers.items[i];
        if (!needs_driver(driver) && devices_of(driver)->count > 0)
            return devices_of(driver)->items;
    }
    return NULL;
}

/* No driver is loaded after one that has a discrete GPU. */
static Device *default_device(Runtime *runtime) {
    Device *best = NULL;
    for (size_t i = 0; i < runtime->drivers.count && (!best || best->is_integrated); i++) {
        Driver *driver = &runtime->drivers.items[i];
        if (!needs_driver(driver) || (driver->backend->may_have_gpu && !driver->backend->may_have_gpu()))
            continue;
        DeviceList *devices = devices_of(driver);
        for (size_t k = 0; k < devices->count; k++)
            if (devices->items[k].is_gpu && is_better(&devices->items[k], best))
                best = &devices->items[k];
    }
    return best ? best : native_device(runtime);
}

Device *runtime_selected_device(Runtime *runtime) {
    if (!runtime->selected)
        runtime->selected = default_device(runtime);
    return runtime->selected;
}

void runtime_select_device(Runtime *runtime, Device *device) {
    if (runtime->selected)
        runtime->selected->is_chosen = false;
    runtime->selected = device;
    if (device)
        device->is_chosen = true;
}

Device *runtime_chosen_device(Runtime *runtime) {
    return runtime->selected && runtime->selected->is_chosen ? runtime->selected : NULL;
}

/* What a kernel uses that its summary does not tell. */
typedef struct RareUses {
    bool shared_int64_atomics, device_fence;
} RareUses;

static void find_rare_use(void *context, IrNode *node) {
    RareUses *uses = context;
    uses->device_fence |= node->op == IR_FENCE_DEVICE;
    uses->shared_int64_atomics |=
        node->op == IR_ATOMIC && node->memory->space == IR_SHARED && ir_type_size(node->type) > sizeof(int32_t);
}

/* The first thing that the kernel uses and the device lacks, or NULL. */
static const char *find_lack(const Device *device, const IrKernel *ir) {
    if (ir->has_float64 && !device->has_float64)
        return "float64";
    if (ir->has_int64 && device->lacks_int64)
        return "int64";
    if (ir->has_wide_atomics && !device->has_int64_atomics)
        return "64-bit atomics";
    RareUses uses = {0};
    if ((ir->has_wide_atomics && device->lacks_shared_int64_atomics) || (ir->has_fences && device->lacks_device_fence))
        ir_walk(&ir->body, find_rare_use, &uses);
    if (uses.shared_int64_atomics && device->lacks_shared_int64_atomics)
        return "64-bit atomics on shared memory";
    return uses.device_fence && device->lacks_device_fence ? "memory_fence_device" : NULL;
}

Device *runtime_capable_device(Runtime *runtime, Device *device, bool is_named, const IrKernel *ir, Diag *diag) {
    const char *lack = find_lack(device, ir);
    if (!lack)
        return device;
    if (is_named || device->is_chosen) {
        diag_error(diag, NO_SPAN, "%s uses %s, which %s does not have", ir->name, lack, device->name);
        return NULL;
    }
    Device *native = native_device(runtime);
    if (!device->has_explained_fallback) {
        Buffer note = {0};
        buffer_printf(&note, "Note: %s uses %s, which %s does not have. Such kernels run on %s.\n", ir->name, lack,
                      device->name, native->name);
        runtime->sink->write(runtime->sink, STREAM_ERR, note.data, note.length);
        buffer_release(&note);
    }
    device->has_explained_fallback = true;
    return native;
}

Device *runtime_checking_device(Runtime *runtime) {
    for (size_t i = 0; i < runtime->drivers.count; i++)
        if (runtime->drivers.items[i].backend->can_profile)
            return devices_of(&runtime->drivers.items[i])->items;
    return NULL;
}

Device *runtime_launch_device(Runtime *runtime, Device *wanted) {
    if (runtime->profile)
        return runtime_checking_device(runtime);
    return wanted ? wanted : runtime_selected_device(runtime);
}

Profile *runtime_set_profile(Runtime *runtime, Profile *profile) {
    Profile *before = runtime->profile;
    runtime->profile = profile;
    return before;
}

void runtime_set_race_checks(Runtime *runtime, bool are_on) {
    runtime->skips_race_checks = !are_on;
}

typedef LIST(const char *) WordList;

static WordList split_words(Arena *arena, const char *query) {
    WordList words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(arena_strdup(arena, query), " \t(),", &rest); word;
         word = strtok_r(NULL, " \t(),", &rest))
        LIST_PUSH(arena, &words, word);
    return words;
}

static bool has_word(const WordList *words, const char *wanted) {
    for (size_t i = 0; i < words->count; i++)
        if (strcasecmp(words->items[i], wanted) == 0)
            return true;
    return false;
}

static bool matches(const Device *device, const WordList *words) {
    for (size_t i = 0; i < words->count; i++)
        if (!strcasestr(device->name, words->items[i]) && !strcasestr(device->backend->framework, words->items[i]))
            return false;
    return true;
}

static Device *match_in(Driver *driver, const WordList *words) {
    DeviceList *devices = devices_of(driver);
    Device *best = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        Device *device = &devices->items[i];
        if (matches(device, words) && is_better(device, best))
            best = device;
    }
    return best;
}

static Device *match_among(Runtime *runtime, bool with_driver, const WordList *words) {
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        Driver *driver = &runtime->drivers.items[i];
        Device *device = needs_driver(driver) == with_driver ? match_in(driver, words) : NULL;
        if (device)
            return device;
    }
    return NULL;
}

static Driver *named_driver(Runtime *runtime, const WordList *words) {
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        Driver *driver = &runtime->drivers.items[i];
        if (has_word(words, driver->backend->name) || has_word(words, driver->backend->framework))
            return driver;
    }
    return NULL;
}

static void describe_device(const Device *device, size_t id, Buffer *out) {
    buffer_printf(out, "[%zu] %s (%s)", id, device->name, device->backend->framework);
}

static void note_devices(Runtime *runtime, Diag *diag) {
    const Device *device;
    for (size_t id = 0; (device = runtime_device_at(runtime, id)); id++) {
        Buffer line = {0};
        describe_device(device, id, &line);
        diag_note(diag, "there is %s", buffer_text(&line));
        buffer_release(&line);
    }
}

static Device *find_by_words(Runtime *runtime, const char *query, const WordList *words, Diag *diag) {
    Driver *driver = named_driver(runtime, words);
    if (driver && devices_of(driver)->count == 0) {
        diag_error(diag, NO_SPAN, "there is no %s device: %s", driver->backend->framework, driver->absence.data);
        return NULL;
    }
    for (size_t i = 0; !driver && i < COUNT_OF(optional_backends); i++) {
        if (has_word(words, optional_backends[i])) {
            diag_error(diag, NO_SPAN, "this build has no %s back end", optional_backends[i]);
            return NULL;
        }
    }
    Device *device = driver ? match_in(driver, words) : match_among(runtime, false, words);
    if (!device && !driver)
        device = match_among(runtime, true, words);
    if (device && words->count > 0)
        return device;
    diag_error(diag, NO_SPAN, "no device matches \"%s\"", query);
    note_devices(runtime, diag);
    return NULL;
}

static bool is_number(const char *query) {
    const char *digits = query + (*query == '-');
    return isdigit((unsigned char)*digits) && digits[strspn(digits, "0123456789")] == '\0';
}

static Device *find_by_id(Runtime *runtime, const char *query, Diag *diag) {
    Device *device = *query == '-' ? NULL : runtime_device_at(runtime, strtoull(query, NULL, 10));
    if (!device) {
        diag_error(diag, NO_SPAN, "there is no device %s", query);
        note_devices(runtime, diag);
    }
    return device;
}

Device *runtime_find_device(Runtime *runtime, const char *query, Diag *diag) {
    if (is_number(query))
        return find_by_id(runtime, query, diag);
    Arena scratch = {0};
    WordList words = split_words(&scratch, query);
    Device *device = find_by_words(runtime, query, &words, diag);
    arena_release(&scratch);
    return device;
}

static const char *kind_of(const Device *device) {
    if (!device->is_gpu)
        return "runs on the CPU";
    return device->is_integrated ? "integrated GPU" : "GPU";
}

static void describe_quirks(const IrQuirks *quirks, Buffer *out) {
#define QUIRK(field, description)                                                                                      \
    if (quirks->field)                                                                                                 \
        buffer_printf(out, "    quirk: %s\n", description);
#include "core/ir/quirks.def"
#undef QUIRK
}

static void describe_capabilities(const Device *device, Buffer *out) {
    if (*device->detail)
        buffer_printf(out, "    %s\n", device->detail);
    buffer_printf(out, "    %s; float64: %s; int64 atomics: %s\n", kind_of(device), device->has_float64 ? "yes" : "no",
                  device->has_int64_atomics ? "yes" : "no");
    buffer_printf(out, "    a block has up to %d threads and %zu KiB of shared memory\n", device->max_block_threads,
                  device->max_shared_bytes >> 10);
    if (device->memory_bytes)
        buffer_printf(out, "    %zu MiB of memory, and up to %zu MiB in one vector\n", device->memory_bytes >> 20,
                      (device->max_buffer_bytes ? device->max_buffer_bytes : device->memory_bytes) >> 20);
    describe_quirks(&device->target.quirks, out);
}

void runtime_describe_devices(Runtime *runtime, bool verbose, Buffer *out) {
    const Device *device;
    for (size_t id = 0; (device = runtime_device_at(runtime, id)); id++) {
        describe_device(device, id, out);
        buffer_putc(out, '\n');
        if (verbose)
            describe_capabilities(device, out);
    }
    for (size_t i = 0; verbose && i < runtime->drivers.count; i++) {
        Driver *driver = &runtime->drivers.items[i];
        if (devices_of(driver)->count == 0)
            buffer_printf(out, "No %s device: %s\n", driver->backend->framework, buffer_text(&driver->absence));
    }
}

void runtime_each_device_fact(Runtime *runtime, size_t id, void (*visit)(void *context, DeviceFact fact),
                              void *context) {
    const Device *device = runtime_device_at(runtime, id);
    const DeviceFact facts[] = {
        {"id", .number = (int64_t)id},
        {"name", .text = device->name},
        {"framework", .text = device->backend->framework},
        {"backend", .text = device->backend->name},
        {"detail", .text = device->detail},
        {"default", .number = device == runtime_selected_device(runtime), .is_flag = true},
        {"gpu", .number = device->is_gpu, .is_flag = true},
        {"float64", .number = device->has_float64, .is_flag = true},
        {"int64_atomics", .number = device->has_int64_atomics, .is_flag = true},
        {"max_block_threads", .number = device->max_block_threads},
        {"max_shared_bytes", .number = (int64_t)device->max_shared_bytes},
        {"memory_bytes", .number = (int64_t)device->memory_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        visit(context, facts[i]);
}
