/* The commands of the isarek executable. Each returns its exit status. */
#pragma once

#include "repl/options.h"

/* `isarek run` and `isarek -e`, on one device or on all. */
int command_run(const Options *options);
/* The REPL when stdin is no terminal. */
int command_piped(const Options *options);
int command_devices(const Options *options);
