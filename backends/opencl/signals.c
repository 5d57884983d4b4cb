/* Saving and restoring signal handlers. Of a driver's own, only that of SIGFPE is remembered. */
#include "backends/opencl/signals.h"

#include <stddef.h>

/* The process's, as signal handlers and drivers are. */
static struct sigaction drivers_division_handler;

void signal_handlers_save(SignalHandlers *handlers) {
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, NULL, &handlers->actions[number]);
}

void signal_handlers_restore(const SignalHandlers *handlers) {
    struct sigaction division;
    sigaction(SIGFPE, NULL, &division);
    if (division.sa_handler != handlers->actions[SIGFPE].sa_handler)
        drivers_division_handler = division;
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, &handlers->actions[number], NULL);
}

struct sigaction signal_handlers_excuse_division(void) {
    struct sigaction ours;
    sigaction(SIGFPE, drivers_division_handler.sa_handler == SIG_DFL ? NULL : &drivers_division_handler, &ours);
    return ours;
}
