/* The commands that are meant for Jupyter: `isarek kernel`, `isarek install` and `isarek lessons`. */
#include "jupyter/install.h"
#include "jupyter/server.h"
#include "repl/commands.h"
#include "repl/console.h"

#include <stdio.h>
#include <stdlib.h>

int command_kernel(const Options *options) {
    Diag diag = {0};
    int status;
    if (server_run(options->connection_file, options->device, &status, &diag))
        return status;
    console_complain(&diag);
    return EXIT_USAGE;
}

int command_install(const Options *options) {
    InstallPlace place = options->prefix ? INSTALL_PREFIX : options->sys_prefix ? INSTALL_SYS_PREFIX : INSTALL_USER;
    Diag diag = {0};
    Buffer folder = {0};
    bool is_installed = install_kernelspec(place, options->prefix, &folder, &diag);
    if (is_installed)
        printf("Installed the kernelspec isarek in %s\n", folder.data);
    else
        console_complain(&diag);
    buffer_release(&folder);
    return is_installed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_lessons(const Options *options) {
    Diag diag = {0};
    Buffer report = {0};
    bool is_copied = install_lessons(options->folder, &report, &diag);
    if (is_copied)
        fputs(report.data, stdout);
    else
        console_complain(&diag);
    buffer_release(&report);
    return is_copied ? EXIT_SUCCESS : EXIT_FAILURE;
}
