/* One call's turn at a session: the lock, the stack and the locale that the engine needs, and the arrays that the host
 * may have changed since the last turn or will read after this one. */
#include "core/base/forks.h"
#include "core/base/thread.h"
#include "core/runtime/loans.h"
#include "libisarek/state.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* So that an ordinary launch needs no arena. */
enum { OFFERS_ON_THE_STACK = 8 };

typedef struct Turn {
    Call call;
    Work *work;
} Turn;

IsarekStatus status_of(Call *call, CellResult result) {
    switch (result) {
    case CELL_DONE: return ISAREK_OK;
    case CELL_INTERRUPTED: return ISAREK_INTERRUPTED;
    case CELL_QUIT:
        diag_error(&call->diag, NO_SPAN, "the program called exit %d", session_exit_status(call->session));
        return ISAREK_ERROR;
    default: return call->diag.title && strcmp(call->diag.title, "Kernel_fault") == 0 ? ISAREK_FAULT : ISAREK_ERROR;
    }
}

/* A thread that held the lock at a fork does not exist in the child, and may have left anything half done. */
static bool lock_session(IsarekSession *session, Diag *diag) {
    bool has_forked = session->generation != forks_generation();
    int error = has_forked ? pthread_mutex_trylock(&session->lock) : pthread_mutex_lock(&session->lock);
    if (error == EDEADLK)
        return diag_error(diag, NO_SPAN, "a session cannot be called while it is showing its own output");
    if (error)
        return diag_error(diag, NO_SPAN, "this session was in use by another thread when the process forked");
    if (has_forked)
        runtime_after_fork(session_runtime(session->session));
    session->generation = forks_generation();
    return true;
}

static locale_t plain_locale;

static void make_plain_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void *do_turn(void *argument) {
    Turn *turn = argument;
    Call *call = &turn->call;
    Runtime *runtime = session_runtime(call->session);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    locale_t hosts = uselocale(plain_locale);
    Watch watch = session_watch(call->session);
    call->arena.watch = &watch;
    handles_sweep(call->owner);
    loans_take_over(runtime);
    size_t roots = vm_root_depth(call->vm);
    IsarekStatus status = turn->work(call);
    if (status != ISAREK_OK && watch_has_stopped(&watch)) {
        watch_explain(&watch, &call->diag, NO_SPAN);
        status = watch.state == WATCH_INTERRUPTED ? ISAREK_INTERRUPTED : ISAREK_ERROR;
    }
    call->arena.watch = NULL;
    /* Results must reach the host's arrays even after an interrupt, which this forgets. */
    session_watch(call->session);
    Diag failure = {0};
    if (!loans_hand_back(runtime, &failure) && status == ISAREK_OK) {
        diag_move(&call->diag, &failure);
        status = ISAREK_ERROR;
    }
    diag_clear(&failure);
    vm_unroot(call->vm, roots);
    arrays_return(call);
    runtime_finish(runtime);
    uselocale(hosts);
    call->result->status = status;
    return NULL;
}

static void conclude(Call *call) {
    IsarekResult *result = call->result;
    if (result->status != ISAREK_OK) {
        Buffer text = {0};
        diag_render(&call->diag, DIAG_PLAIN, &text);
        result->report = arena_strndup(&call->arena, text.data, text.length - 1);
        result->value = (IsarekValue){0};
        buffer_release(&text);
    }
    diag_clear(&call->diag);
    if (result->status == ISAREK_OK && result->value.tag <= ISAREK_COMPLEX)
        arena_release(&call->arena);
    else
        result->memory = memcpy(memory_alloc(sizeof(Arena)), &call->arena, sizeof(Arena));
}

IsarekStatus take_turn(IsarekSession *session, Work *work, const void *request, const IsarekValue *values, size_t count,
                       IsarekResult *result) {
    *result = (IsarekResult){.status = ISAREK_ERROR};
    Offer first_offers[OFFERS_ON_THE_STACK];
    Turn turn = {.call = {.owner = session,
                          .session = session->session,
                          .vm = session_vm(session->session),
                          .result = result,
                          .request = request,
                          .offers = {.items = first_offers, .capacity = COUNT_OF(first_offers)}},
                 .work = work};
    arrays_list(&turn.call, values, count);
    if (!thread_has_room())
        session->sink.expect_long_work(&session->sink);
    if (lock_session(session, &turn.call.diag)) {
        thread_call_with_room(do_turn, &turn);
        pthread_mutex_unlock(&session->lock);
    } else {
        arrays_return(&turn.call);
    }
    conclude(&turn.call);
    return result->status;
}

void isarek_clear(IsarekResult *result) {
    if (result->memory)
        arena_release(result->memory);
    free(result->memory);
    *result = (IsarekResult){0};
}
