/* Keeping the process's signal handlers from drivers. PoCL replaces SIGINT's and a dozen others as it starts. */
#pragma once

#include <signal.h>

typedef struct SignalHandlers {
    struct sigaction actions[NSIG];
} SignalHandlers;

/* These two go around any call that may start a driver. */
void signal_handlers_save(SignalHandlers *handlers);
void signal_handlers_restore(const SignalHandlers *handlers);
/* Puts back the driver's handler of SIGFPE, and gives the one that it replaces. OpenCL C may divide by zero, and PoCL
 * relies on that handler to step over the instruction. */
struct sigaction signal_handlers_excuse_division(void);
