/* The isarek executable: chooses a command and runs it. */
#include "core/runtime/jobs.h"
#include "repl/commands.h"
#include "repl/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run_command(const Options *options) {
    switch (options->command) {
    case COMMAND_HELP: fputs(options_help, stdout); return EXIT_SUCCESS;
    case COMMAND_VERSION: puts("isarek " ISAREK_VERSION); return EXIT_SUCCESS;
    case COMMAND_RUN: return command_run(options);
    case COMMAND_DEVICES: return command_devices(options);
    case COMMAND_KERNEL: return command_kernel(options);
    case COMMAND_INSTALL: return command_install(options);
    case COMMAND_LESSONS: return command_lessons(options);
    default: return isatty(STDIN_FILENO) ? command_interactive(options) : command_piped(options);
    }
}

int main(int argc, char **argv) {
    Options options;
    if (!options_parse(&options, argc, argv)) {
        options_release(&options);
        return EXIT_USAGE;
    }
    /* The list of devices ignores the variable, since it is how a user finds out what to put there. */
    const char *from_environment = getenv("ISAREK_DEVICE");
    if (!options.device && from_environment && *from_environment && options.command != COMMAND_DEVICES)
        options.device = from_environment;
    int status = process_run(run_command, &options);
    options_release(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "isarek: cannot write to standard output: %s\n", strerror(errno));
        status = EXIT_FAILURE;
    }
    if (jobs_are_running())
        _exit(status);
    return status;
}
