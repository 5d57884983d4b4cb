/* The lives of the runtime and of its open devices. */
#include "core/base/isolate.h"
#include "core/base/machine.h"
#include "core/runtime/compile.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

/* Spare blocks take at most this part of the machine's memory. */
enum { HOST_SPARE_SHARE = 8 };

static void release_spares(void *runtime) {
    runtime_rest(runtime);
}

Runtime *runtime_create(const Backend *const *backends, Sink *sink, Interrupt *interrupt) {
    Runtime *runtime = memory_alloc(sizeof *runtime);
    runtime->sink = sink;
    runtime->jobs.interrupt = runtime->interrupt = interrupt;
    runtime->vector_limit = machine_memory(MACHINE_ROOT);
    runtime->host_pool =
        (HostPool){.account = &runtime->account, .spare_limit = runtime->vector_limit / HOST_SPARE_SHARE};
    runtime->account = (Account){.release_spares = release_spares, .context = runtime};
    for (runtime->registry = backends; *backends; backends++)
        if ((*backends)->probe)
            LIST_PUSH(NULL, &runtime->drivers, (Driver){.backend = *backends, .place = runtime->drivers.count});
    return runtime;
}

static void close_device(Runtime *runtime, Device *device) {
    jobs_leave_device(&runtime->jobs, device);
    program_cache_destroy(&device->use->programs, device);
    foreign_cache_destroy(&device->use->foreign, device);
    buffer_pool_drain(&device->use->buffers, device);
    if (device->backend->close)
        device->backend->close(device);
    free(device->use->orphans.items);
    free(device->use);
    device->use = NULL;
}

static void release_driver(Runtime *runtime, Driver *driver) {
    for (size_t i = 0; i < driver->devices.count; i++) {
        Device *device = &driver->devices.items[i];
        if (device->use)
            close_device(runtime, device);
    }
    free(driver->devices.items);
    buffer_release(&driver->absence);
}

static void *warm_backends(void *argument) {
    const Runtime *runtime = argument;
    isolation_hold_off();
    for (size_t i = 0; i < runtime->drivers.count; i++)
        if (runtime->drivers.items[i].backend->warm)
            runtime->drivers.items[i].backend->warm();
    isolation_allow();
    return NULL;
}

void runtime_warm(Runtime *runtime) {
    runtime->is_warming = thread_start(&runtime->warmer, warm_backends, runtime);
}

void runtime_become_guest(Runtime *runtime) {
    runtime->is_guest = true;
}

void runtime_destroy(Runtime *runtime) {
    if (runtime->is_warming)
        pthread_join(runtime->warmer, NULL);
    if (runtime->print_log)
        vector_destroy(runtime->print_log);
    assert(!runtime->storages);
    for (size_t i = 0; i < runtime->drivers.count; i++)
        release_driver(runtime, &runtime->drivers.items[i]);
    jobs_leave_device(&runtime->jobs, NULL);
    free(runtime->jobs.abandoned.items);
    host_pool_drain(&runtime->host_pool);
    arena_release(&runtime->copy_kernels.arena);
    lint_memo_release(&runtime->lints);
    proof_memo_release(&runtime->proofs);
    free(runtime->drivers.items);
    free(runtime->shared.items);
    free(runtime->scalars.items);
    free(runtime->vectors.items);
    free(runtime->buffers.items);
    free(runtime);
}

Account *runtime_account(Runtime *runtime) {
    return &runtime->account;
}

void runtime_set_collector(Runtime *runtime, void (*collect)(void *context), void *context) {
    runtime->collect = collect;
    runtime->collect_context = context;
}

void runtime_collect(Runtime *runtime) {
    if (runtime->collect)
        runtime->collect(runtime->collect_context);
}

void runtime_finish(Runtime *runtime) {
    for (size_t i = 0; i < runtime->drivers.count; i++) {
        const Driver *driver = &runtime->drivers.items[i];
        for (size_t k = 0; driver->backend->finish && k < driver->devices.count; k++)
            if (driver->devices.items[k].use)
                driver->backend->finish(&driver->devices.items[k]);
    }
}

void runtime_rest(Runtime *runtime) {
    host_pool_drain(&runtime->host_pool);
}

bool runtime_has_abandoned_jobs(Runtime *runtime) {
    jobs_reap(&runtime->jobs);
    return runtime->jobs.abandoned.count > 0;
}

bool runtime_await_device(Runtime *runtime, Device *device, Diag *diag) {
    if (!driver_check_inherited(device, diag) || !jobs_await_device(&runtime->jobs, device, diag))
        return false;
    if (!device->use->is_lost)
        return true;
    diag_error(diag, NO_SPAN, "%s failed in the launch that was last interrupted", device->name);
    runtime_end_launch(runtime, device, LAUNCH_LOST, diag);
    return false;
}

bool runtime_open_device(Runtime *runtime, Device *device, Diag *diag) {
    if (device->use)
        return runtime_await_device(runtime, device, diag);
    device->is_guest = runtime->is_guest;
    if (device->backend->open && !device->backend->open(device, diag))
        return false;
    device->use = memory_alloc(sizeof *device->use);
    device->use->buffers.host = device->is_gpu ? NULL : &runtime->account;
    device->is_broken = device->was_lost = false;
    return true;
}

LaunchResult runtime_end_launch(Runtime *runtime, Device *device, LaunchResult result, Diag *diag) {
    if (result != LAUNCH_LOST && !(result == LAUNCH_FAILED && device->is_broken))
        return result;
    size_t lost = residence_forget_device(runtime, device);
    close_device(runtime, device);
    device->was_lost = true;
    if (lost == 0)
        diag_note(diag, "%s is lost, but no vector was only there", device->name);
    else
        diag_note(diag, "%s is lost, with %zu vector%s that only it held", device->name, lost, lost == 1 ? "" : "s");
    return LAUNCH_LOST;
}

bool runtime_show_kernel(Runtime *runtime, const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    if (strcasecmp(language, "ir") == 0)
        return compile_to_text(runtime, NULL, ir, language, out, diag);
    Buffer known = {0};
    for (size_t i = 0; runtime->registry[i]; i++) {
        const Backend *backend = runtime->registry[i];
        for (const char *const *name = backend->languages; name && *name; name++) {
            if (strcasecmp(language, *name) == 0) {
                buffer_release(&known);
                return compile_to_text(runtime, backend, ir, *name, out, diag);
            }
            buffer_printf(&known, "\"%s\", ", *name);
        }
    }
    diag_error(diag, NO_SPAN, "a kernel cannot be shown as \"%s\"", language);
    diag_note(diag, "this build writes %s\"ir\"", buffer_text(&known));
    buffer_release(&known);
    return false;
}
