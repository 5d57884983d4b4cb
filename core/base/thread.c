/* Starting threads, with the stack that the engine needs. */
#include "core/base/thread.h"

#include "core/base/platform.h"

#include <stdint.h>

/* What the limits on nesting assume, and Linux's usual `ulimit -s`; and how much of it a caller may have used. */
enum { STACK_BYTES = 8 << 20, CALLERS_BYTES = 1 << 20 };

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool thread_has_room(void) {
    static _Thread_local void *lowest;
    if (!lowest)
        lowest = platform_stack_limit();
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest >= STACK_BYTES - CALLERS_BYTES;
}

void thread_call_with_room(void *(*run)(void *), void *argument) {
    pthread_t thread;
    if (!thread_has_room() && thread_start(&thread, run, argument))
        pthread_join(thread, NULL);
    else
        run(argument);
}
