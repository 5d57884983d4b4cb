/* Threadgroups run one after another, and the threads of one as coroutines, each until it has to wait. */
#include "tests/stand_ins/threadgroup.h"

#include "core/base/memory.h"

#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 256 << 10 };

typedef enum State { READY, AT_BARRIER, AT_EXCHANGE, ENDED } State;

typedef struct Coroutine {
    MetalThread thread;
    const Dispatch *dispatch;
    State state;
    ucontext_t context, *scheduler;
    void *stack;
    unsigned long offered, received[SIMD_GROUP_SIZE];
} Coroutine;

static void wait_at(Coroutine *self, State state) {
    self->state = state;
    swapcontext(&self->context, self->scheduler);
}

static void barrier(MetalThread *thread) {
    wait_at((Coroutine *)thread, AT_BARRIER);
}

static const unsigned long *exchange(MetalThread *thread, unsigned long value) {
    Coroutine *self = (Coroutine *)thread;
    self->offered = value;
    wait_at(self, AT_EXCHANGE);
    return self->received;
}

/* makecontext passes only ints. */
static void begin(unsigned high, unsigned low) {
    Coroutine *self = (Coroutine *)((uintptr_t)high << 32 | low);
    self->dispatch->run_thread(&self->thread);
    self->state = ENDED;
}

static void prepare(Coroutine *self, ucontext_t *scheduler) {
    self->state = READY;
    self->scheduler = scheduler;
    getcontext(&self->context);
    self->context.uc_stack = (stack_t){.ss_sp = self->stack, .ss_size = STACK_BYTES};
    self->context.uc_link = scheduler;
    makecontext(&self->context, (void (*)(void))begin, 2, (unsigned)((uintptr_t)self >> 32), (unsigned)(uintptr_t)self);
}

static bool are_all(const Coroutine *threads, int count, State state) {
    for (int i = 0; i < count; i++)
        if (threads[i].state != state)
            return false;
    return true;
}

static bool release(Coroutine *threads, int count, State state) {
    if (!are_all(threads, count, state))
        return false;
    for (int i = 0; i < count; i++) {
        threads[i].state = READY;
        for (int lane = 0; state == AT_EXCHANGE && lane < count; lane++)
            threads[i].received[lane] = threads[lane].offered;
    }
    return true;
}

static bool run_together(Coroutine *threads, int count) {
    ucontext_t scheduler;
    for (int i = 0; i < count; i++)
        prepare(&threads[i], &scheduler);
    for (bool can_go_on = true; can_go_on;) {
        for (int i = 0; i < count; i++)
            if (threads[i].state == READY)
                swapcontext(&scheduler, &threads[i].context);
        can_go_on = release(threads, count, AT_BARRIER);
        for (int first = 0; first < count; first += SIMD_GROUP_SIZE)
            can_go_on |= release(threads + first, MIN(count - first, SIMD_GROUP_SIZE), AT_EXCHANGE);
    }
    return are_all(threads, count, ENDED);
}

static MetalThread place_thread(const Dispatch *dispatch, int64_t group, int rank) {
    MetalThread thread = {.buffers = dispatch->buffers, .barrier = barrier, .exchange = exchange};
    for (int axis = 0; axis < 3; axis++) {
        unsigned inside = rank % dispatch->block[axis], outside = group % dispatch->grid[axis];
        thread.thread_position_in_threadgroup[axis] = inside;
        thread.threadgroup_position_in_grid[axis] = outside;
        thread.thread_position_in_grid[axis] = outside * dispatch->block[axis] + inside;
        thread.threadgroups_per_grid[axis] = dispatch->grid[axis];
        rank /= dispatch->block[axis];
        group /= dispatch->grid[axis];
    }
    return thread;
}

bool dispatch_threadgroups(const Dispatch *dispatch, Diag *diag) {
    const int32_t *grid = dispatch->grid, *block = dispatch->block;
    int count = block[0] * block[1] * block[2];
    int64_t groups = (int64_t)grid[0] * grid[1] * grid[2];
    Coroutine *threads = memory_alloc(count * sizeof *threads);
    char *stacks = dispatch->may_wait ? memory_alloc((size_t)count * STACK_BYTES) : NULL;
    bool has_ended = true;
    for (int64_t group = 0; group < groups && has_ended && !(dispatch->stop && *dispatch->stop); group++) {
        for (int i = 0; i < count; i++) {
            threads[i].thread = place_thread(dispatch, group, i);
            threads[i].dispatch = dispatch;
            if (dispatch->may_wait)
                threads[i].stack = stacks + (size_t)i * STACK_BYTES;
            else
                dispatch->run_thread(&threads[i].thread);
        }
        has_ended = !dispatch->may_wait || run_together(threads, count);
    }
    free(stacks);
    free(threads);
    return has_ended || diag_error(diag, NO_SPAN, "only some threads reach a barrier or a SIMD-group function");
}
