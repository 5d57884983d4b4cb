/* A session's life, and what other threads may ask of it. */
#include "core/session/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void collect(void *vm) {
    vm_collect(vm);
}

Session *session_create(const Backend *const *backends, Sink *sink) {
    const char *stress = getenv("ISAREK_GC_STRESS");
    Session *session = memory_alloc(sizeof *session);
    session->sink = sink;
    session->runtime = runtime_create(backends, sink, &session->interrupt);
    session->checker = checker_create(loader_of(session), sink);
    session->vm = vm_create(session->checker, session->runtime, runtime_account(session->runtime), sink,
                            &session->interrupt, stress && strcmp(stress, "1") == 0);
    runtime_set_collector(session->runtime, collect, session->vm);
    return session;
}

bool session_destroy(Session *session) {
    if (runtime_has_abandoned_jobs(session->runtime)) {
        (void)fflush(NULL); /* the channels that the program left open */
        return false;
    }
    vm_destroy(session->vm);
    runtime_destroy(session->runtime);
    checker_destroy(session->checker);
    loader_release(session);
    loaded_files_release(session);
    arena_release(&session->search.arena);
    free(session);
    return true;
}

Vm *session_vm(Session *session) {
    return session->vm;
}

Runtime *session_runtime(Session *session) {
    return session->runtime;
}

bool session_select_device(Session *session, const char *query, Diag *diag) {
    Device *device = query ? runtime_find_device(session->runtime, query, diag) : NULL;
    if (device)
        runtime_select_device(session->runtime, device);
    return device || !query;
}

void session_set_arguments(Session *session, const char *const *words) {
    vm_set_arguments(session->vm, words);
}

int session_exit_status(const Session *session) {
    return session->exit_status;
}

void session_interrupt(Session *session) {
    vm_request_interrupt(session->vm);
}

Watch session_watch(Session *session) {
    session->interrupt = 0;
    return vm_watch(session->vm);
}

bool session_is_interrupted(const Session *session) {
    return session->interrupt;
}
