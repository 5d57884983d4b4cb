/* The child writes a header and then its result, or its message, to a pipe. */
#include "core/base/isolate.h"

#include "core/base/account.h"
#include "core/base/machine.h"
#include "core/base/platform.h"
#include "core/base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 10, EXIT_CRASHED = 1, EXIT_OUT_OF_MEMORY = 2 };

typedef struct Header {
    size_t length; /* of what follows */
    size_t has_succeeded;
} Header;

static pthread_mutex_t forking = PTHREAD_MUTEX_INITIALIZER;

/* In the child of a host program's fork, whoever held it is gone. */
static void unlock_in_child(void) {
    pthread_mutex_init(&forking, NULL);
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, unlock_in_child);
}

void isolation_hold_off(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    pthread_mutex_lock(&forking);
}

void isolation_allow(void) {
    pthread_mutex_unlock(&forking);
}

/* C++ and our own allocators abort straight after the malloc that failed. */
static void on_crash(int signal_number) {
    (void)signal_number;
    _exit(errno == ENOMEM ? EXIT_OUT_OF_MEMORY : EXIT_CRASHED);
}

/* The child leaves no last words and no core file. */
static void prepare_child(void) {
    platform_make_expendable();
    sigset_t others;
    sigfillset(&others);
    static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash}, NULL);
        sigdelset(&others, crashes[i]);
    }
    pthread_sigmask(SIG_SETMASK, &others, NULL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void run_child(IsolatedWork *work, void *context, int pipe_end) {
    prepare_child();
    Buffer result = {0};
    Diag diag = {0};
    Header header = {.has_succeeded = work(context, &result, &diag)};
    const char *bytes = header.has_succeeded ? buffer_text(&result) : diag.message;
    header.length = header.has_succeeded ? result.length : strlen(diag.message);
    /* With no signal to cut it short, a write to a pipe is whole. */
    bool is_sent = write(pipe_end, &header, sizeof header) > 0 && write(pipe_end, bytes, header.length) >= 0;
    _exit(is_sent ? 0 : EXIT_CRASHED);
}

typedef enum Ending { ENDED_BY_ITSELF, ENDED_BY_INTERRUPT, ENDED_FOR_MEMORY } Ending;

static Ending read_reply(int pipe_end, const Interrupt *interrupt, Buffer *reply) {
    while (!interrupt || !*interrupt) {
        if (poll(&(struct pollfd){.fd = pipe_end, .events = POLLIN}, 1, POLL_MS) <= 0) {
            if (machine_free_memory(MACHINE_ROOT) < MARGIN_OF_COMPILERS)
                return ENDED_FOR_MEMORY;
            continue;
        }
        char chunk[1 << 16];
        ssize_t length = read(pipe_end, chunk, sizeof chunk);
        if (length <= 0)
            return ENDED_BY_ITSELF;
        buffer_append(reply, chunk, (size_t)length);
    }
    return ENDED_BY_INTERRUPT;
}

static void *bury(void *child) {
    waitpid((pid_t)(intptr_t)child, NULL, 0);
    return NULL;
}

/* A child takes a while to give back gigabytes, which an interrupt need not wait for. */
static void bury_in_background(pid_t child) {
    pthread_t thread;
    if (thread_start(&thread, bury, (void *)(intptr_t)child))
        pthread_detach(thread);
    else
        waitpid(child, NULL, 0);
}

static Isolation read_outcome(const Buffer *reply, int status, Buffer *out, Diag *diag) {
    Header header = {0};
    memcpy(&header, buffer_text(reply), MIN(reply->length, sizeof header));
    if (reply->length == sizeof header + header.length) {
        const char *bytes = reply->data + sizeof header;
        if (header.has_succeeded)
            buffer_append(out, bytes, header.length);
        else
            diag_error(diag, NO_SPAN, "%s", bytes);
        return header.has_succeeded ? ISOLATION_DONE : ISOLATION_FAILED;
    }
    if (WIFSIGNALED(status) ? WTERMSIG(status) != SIGKILL : WEXITSTATUS(status) != EXIT_OUT_OF_MEMORY) {
        diag_error(diag, NO_SPAN, "the compiler crashed on this kernel");
        return ISOLATION_FAILED;
    }
    diag_error(diag, NO_SPAN, "there is not enough memory to compile this kernel");
    diag_hint(diag, "free some memory, or make the kernel smaller: each call of a helper is a copy of it");
    return ISOLATION_OUT_OF_MEMORY;
}

static Isolation await_child(pid_t child, int pipe_end, const Interrupt *interrupt, Buffer *out, Diag *diag) {
    Buffer reply = {0};
    Ending ending = read_reply(pipe_end, interrupt, &reply);
    if (ending != ENDED_BY_ITSELF)
        kill(child, SIGKILL);
    Isolation outcome = ISOLATION_FAILED;
    if (ending == ENDED_BY_INTERRUPT) {
        bury_in_background(child);
        diag_interrupted(diag, NO_SPAN);
    } else {
        int status = 0;
        waitpid(child, &status, 0);
        outcome = read_outcome(&reply, status, out, diag);
    }
    buffer_release(&reply);
    return outcome;
}

/* The child's id, with the end of its pipe to read; or -1. */
static pid_t start_child(IsolatedWork *work, void *context, int *pipe_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0)
        run_child(work, context, ends[1]);
    close(ends[1]);
    if (child < 0)
        close(ends[0]);
    *pipe_end = ends[0];
    return child;
}

Isolation isolate(IsolatedWork *work, void *context, const Interrupt *interrupt, Buffer *out, Diag *diag) {
    int pipe_end;
    isolation_hold_off();
    pid_t child = start_child(work, context, &pipe_end);
    bool is_done_here = child < 0 && work(context, out, diag);
    isolation_allow();
    if (child < 0)
        return is_done_here ? ISOLATION_DONE : ISOLATION_FAILED;
    Isolation outcome = await_child(child, pipe_end, interrupt, out, diag);
    close(pipe_end);
    return outcome;
}
