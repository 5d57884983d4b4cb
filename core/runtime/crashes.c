/* Catching abort by its signal, and exit by a thread's destructor. */
#include "core/runtime/crashes.h"

#include "core/base/platform.h"

#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static _Thread_local atomic_bool *own_flag;
static _Thread_local bool is_spared;
static atomic_bool *_Atomic drivers_flag;

/* The process has its own handler back whenever no thread is being watched. */
static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction usual_handler;
static int watched_threads;

static void park_if_caught(atomic_bool *has_crashed) {
    if (!has_crashed)
        return;
    *has_crashed = true;
    for (;;)
        pause();
}

/* If this returns, abort ends the process as usual. */
static void on_abort(int signal_number) {
    park_if_caught(own_flag);
    if (!is_spared)
        park_if_caught(drivers_flag);
    sigaction(signal_number, &usual_handler, NULL);
    raise(signal_number);
}

static void on_thread_end(void *unused) {
    (void)unused;
    park_if_caught(own_flag);
}

void crashes_catch(atomic_bool *has_crashed, bool covers_driver) {
    own_flag = has_crashed;
    if (covers_driver)
        drivers_flag = has_crashed;
    pthread_mutex_lock(&handler_lock);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, watched_threads++ == 0 ? &usual_handler : NULL);
    pthread_mutex_unlock(&handler_lock);
    platform_at_thread_end(on_thread_end);
}

void crashes_release(void) {
    atomic_compare_exchange_strong(&drivers_flag, &(atomic_bool *){own_flag}, NULL);
    own_flag = NULL;
    pthread_mutex_lock(&handler_lock);
    if (--watched_threads == 0)
        sigaction(SIGABRT, &usual_handler, NULL);
    pthread_mutex_unlock(&handler_lock);
}

void crashes_spare_thread(void) {
    is_spared = true;
}
