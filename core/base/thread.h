/* Threads that work in the background. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The thread takes no signals, so that they reach whoever waits for them. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
/* Whether the caller has about as much stack left as such a thread has. */
bool thread_has_room(void);
/* Calls the function with that much stack: on a new thread, if need be. */
void thread_call_with_room(void *(*run)(void *), void *argument);
