/* Sys.command. The shell writes into pipes, so that its output reaches a notebook as it does a terminal. */
#include "core/library/stdlib/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, STATUS_AFTER_SIGNAL = 255 };

static const Stream streams[] = {STREAM_OUT, STREAM_ERR};

/* Gives 0 or an errno. Either way `pipes` gets the ends to read, or -1, for standard output and error. */
static int start_shell(const char *line, pid_t *child, struct pollfd pipes[2]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int ends[2][2] = {{-1, -1}, {-1, -1}}, error = 0;
    for (int i = 0; i < 2; i++) {
        if (pipe2(ends[i], O_CLOEXEC) != 0)
            error = errno;
        else
            posix_spawn_file_actions_adddup2(&actions, ends[i][1], STDOUT_FILENO + i);
        pipes[i] = (struct pollfd){.fd = ends[i][0], .events = POLLIN};
    }
    /* The shell must not inherit the signals that this process ignores or blocks for its own ends. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    if (!error)
        error =
            posix_spawn(child, "/bin/sh", &actions, &attributes, (char *[]){"sh", "-c", (char *)line, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < 2; i++)
        if (ends[i][1] >= 0)
            close(ends[i][1]);
    return error;
}

/* Waits so long for output, and passes some on. False if there was none. A pipe that has ended is closed. */
static bool forward_output(Sink *sink, struct pollfd pipes[2], int milliseconds) {
    if (poll(pipes, 2, milliseconds) <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        if (!pipes[i].revents)
            continue;
        char bytes[4096];
        ssize_t count = read(pipes[i].fd, bytes, sizeof bytes);
        if (count > 0) {
            sink->write(sink, streams[i], bytes, (size_t)count);
        } else if (count == 0 || errno != EINTR) {
            close(pipes[i].fd);
            pipes[i].fd = -1;
        }
    }
    sink->flush(sink);
    return true;
}

/* It is the shell's end that counts, since a job in the background may keep the pipes open. */
static Value await_shell(Vm *vm, pid_t child, struct pollfd pipes[2]) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (*vm_interrupt(vm)) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return vm_interrupted(vm);
        }
        bool is_ending = pipes[0].fd < 0 && pipes[1].fd < 0;
        forward_output(vm_sink(vm), pipes, is_ending ? 1 : POLL_MILLISECONDS);
    }
    while (!*vm_interrupt(vm) && forward_output(vm_sink(vm), pipes, 0)) {
    }
    return value_int(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_AFTER_SIGNAL);
}

Value system_command(Vm *vm, const Value *args) {
    if (strlen(as_string(args[0])) != value_length(args[0]))
        return vm_fail(vm, "Sys_error", "the command goes on after a NUL byte");
    pid_t child = 0;
    struct pollfd pipes[2];
    errno = start_shell(as_string(args[0]), &child, pipes);
    Value result = errno ? system_fail(vm, as_string(args[0])) : await_shell(vm, child, pipes);
    for (int i = 0; i < 2; i++)
        if (pipes[i].fd >= 0)
            close(pipes[i].fd);
    return result;
}
