/* Making the process fit for a session, whatever limits it was started under. */
#pragma once

#include "repl/options.h"

/* Runs the command with enough stack for it and for every thread that it starts, and with a file that is too large or a
 * pipe that is closed made an error in place of a signal. Gives its exit status. */
int process_run(int (*command)(const Options *options), const Options *options);
