/* Threads that work in the background. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The thread takes no signals, so that they reach whoever waits for them. */
static inline bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}
