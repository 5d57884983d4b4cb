/* Drivers in the child of a fork. None of them survives one: their threads are gone, and a call may never return. So a
 * back end whose driver a parent loaded is replaced by one that refuses all work and frees nothing. */
#include "core/base/forks.h"
#include "core/runtime/state.h"

enum { MAX_BACKENDS = 16 };

/* For each back end of the registry, one more than the generation that loaded its driver; or 0. They are the process's,
 * as drivers are. */
static atomic_uint loaded_in[MAX_BACKENDS];

static const char reason[] = "its driver was loaded before this process was forked";

bool driver_may_load(Driver *driver) {
    unsigned own = forks_generation() + 1, first = 0;
    if (atomic_compare_exchange_strong(&loaded_in[driver->place], &first, own) || first == own)
        return true;
    buffer_puts(&driver->absence, reason);
    return false;
}

static bool refuse_open(Device *device, Diag *diag) {
    diag_error(diag, NO_SPAN, "%s cannot be used: %s", device->name, reason);
    diag_hint(diag, "use the device \"native\", or start the process afresh, as multiprocessing's \"spawn\" does");
    return false;
}

static Program *refuse_compile(Device *device, const IrKernel *ir, Diag *diag) {
    (void)ir;
    refuse_open(device, diag);
    return NULL;
}

static Program *refuse_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    (void)code, (void)signature;
    return refuse_compile(device, NULL, diag);
}

static LaunchResult refuse_command(Device *device, const Command *command, Diag *diag) {
    (void)command;
    refuse_open(device, diag);
    return LAUNCH_FAILED;
}

static DeviceBuffer *refuse_buffer(Device *device, size_t size) {
    (void)device, (void)size;
    return NULL;
}

static void leave_alone(Device *device, void *object) {
    (void)device, (void)object;
}

bool driver_check_inherited(Device *device, Diag *diag) {
    return device->backend->open != refuse_open || refuse_open(device, diag);
}

void runtime_after_fork(Runtime *runtime) {
    runtime->is_warming = false;
    runtime->jobs.abandoned.count = 0;
    for (Driver *driver = runtime->drivers.items; driver < runtime->drivers.items + runtime->drivers.count; driver++) {
        if (!driver->backend->disabled_by || driver->devices.count == 0)
            continue;
        Backend *inert = &driver->inherited;
        *inert = *driver->backend;
        inert->open = refuse_open;
        inert->close = inert->finish = NULL;
        inert->compile = refuse_compile;
        inert->load_foreign = refuse_foreign;
        inert->execute = refuse_command;
        inert->buffer_create = refuse_buffer;
        inert->program_destroy = inert->buffer_destroy = leave_alone;
        driver->backend = inert;
        for (size_t i = 0; i < driver->devices.count; i++)
            driver->devices.items[i].backend = inert;
    }
}
