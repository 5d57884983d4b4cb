/* Threads that work in the background. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* The thread takes no signals, so that they reach whoever waits for them. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
/* Calls the function with as much stack as such a thread has: on one, if the caller's own has too little left. */
void thread_call_with_room(void *(*run)(void *), void *argument);
