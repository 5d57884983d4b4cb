/* Signals and stacks. */
#include "repl/process.h"

#include "core/base/platform.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

/* What the limits on nesting assume, and Linux's usual `ulimit -s`. */
enum { STACK_BYTES = 8 << 20 };

typedef struct Call {
    int (*command)(const Options *options);
    const Options *options;
    sigset_t blocked;
    int status;
} Call;

static void *make_call(void *argument) {
    Call *call = argument;
    pthread_sigmask(SIG_SETMASK, &call->blocked, NULL);
    call->status = call->command(call->options);
    return NULL;
}

int process_run(int (*command)(const Options *options), const Options *options) {
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    /* Threads otherwise follow `ulimit -s`, but get only 2 MiB where that is unlimited. */
    platform_set_default_stack_size(STACK_BYTES);
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= STACK_BYTES)
        return command(options);

    /* The limit binds only the first thread. That one takes no signals, since the line editor's reads must see them. */
    Call call = {.command = command, .options = options};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &call.blocked);
    pthread_t thread;
    if (pthread_create(&thread, NULL, make_call, &call) == 0)
        pthread_join(thread, NULL);
    else
        make_call(&call);
    return call.status;
}
