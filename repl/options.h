/* The command line. */
#pragma once

#include "core/base/memory.h"

/* Beside EXIT_SUCCESS, and EXIT_FAILURE for an error in the user's program. */
enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

typedef enum Subcommand {
    COMMAND_REPL,
    COMMAND_RUN,
    COMMAND_DEVICES,
    COMMAND_KERNEL,
    COMMAND_INSTALL,
    COMMAND_LESSONS,
    COMMAND_HELP,
    COMMAND_VERSION,
} Subcommand;

/* The strings belong to argv, and are NULL where nothing was given. */
typedef struct Options {
    Subcommand command;
    const char *device; /* an id, a back end or words of a name */
    const char *file, *code;
    LIST(const char *) arguments; /* for the program, on the heap */
    const char *connection_file;
    const char *prefix;
    const char *folder; /* for the lessons */
    bool user, sys_prefix;
    bool benchmark, json, verbose;
} Options;

extern const char options_help[];

/* False after saying on stderr what is wrong. Either way, options_release follows. */
bool options_parse(Options *options, int argc, char **argv);
void options_release(Options *options);
/* Says on stderr that the program has no use for its arguments. */
void options_refuse_arguments(const Options *options);
