/* The commands of the isarek executable. Each returns its exit status. */
#pragma once

#include "repl/options.h"

/* `isarek run` and `isarek -e`, on one device or on all. */
int command_run(const Options *options);
/* The REPL, when stdin is a terminal and when it is not. */
int command_interactive(const Options *options);
int command_piped(const Options *options);
int command_devices(const Options *options);
int command_kernel(const Options *options);
int command_install(const Options *options);
int command_lessons(const Options *options);
