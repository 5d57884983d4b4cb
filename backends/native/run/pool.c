/* The pool. The caller never waits for a helper to wake: it opens the job, works, closes it, and then waits only for
 * those who joined. One atomic word holds the job's number, whether it is open, and how many helpers are in it. */
#include "backends/native/run/pool.h"

#include "core/base/clock.h"
#include "core/base/forks.h"
#include "core/base/memory.h"
#include "core/base/thread.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* Long enough to bridge the gap between the launches of a loop, and short enough not to be noticed. */
static const double SPIN_SECONDS = 50e-6;

#define INSIDE UINT64_C(0xffff)
#define OPEN (UINT64_C(1) << 16)
#define NEXT_JOB (UINT64_C(1) << 17)

/* Where threads sleep once they have spun for long enough. */
typedef struct Bed {
    pthread_cond_t wake;
    atomic_int sleepers;
} Bed;

typedef struct Helper {
    Pool *pool;
    pthread_t thread;
} Helper;

struct Pool {
    _Atomic uint64_t state;
    PoolWork *work; /* NULL tells the helpers to end */
    void *job;
    pthread_mutex_t lock;
    Bed idle, finishing;
    int size, started;
    unsigned generation; /* of the process that has the helpers */
    Helper helpers[];
};

typedef bool Condition(uint64_t state, uint64_t seen);

static bool has_new_job(uint64_t state, uint64_t seen) {
    return state / NEXT_JOB != seen / NEXT_JOB;
}

static bool is_empty(uint64_t state, uint64_t seen) {
    (void)seen;
    return (state & INSIDE) == 0;
}

/* A sleeper is counted before it looks at the state, and a waker changes the state before it looks at the count. */
static void wait_until(Pool *pool, Bed *bed, Condition *holds, uint64_t seen) {
    for (double deadline = monotonic_seconds() + SPIN_SECONDS; monotonic_seconds() < deadline;)
        if (holds(pool->state, seen))
            return;
    pthread_mutex_lock(&pool->lock);
    bed->sleepers++;
    while (!holds(pool->state, seen))
        pthread_cond_wait(&bed->wake, &pool->lock);
    bed->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake(Pool *pool, Bed *bed) {
    if (bed->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&bed->wake);
}

static bool join(Pool *pool, uint64_t *seen) {
    *seen = pool->state;
    while (*seen & OPEN)
        if (atomic_compare_exchange_weak(&pool->state, seen, *seen + 1))
            return true;
    return false;
}

static void *help(void *argument) {
    Helper *helper = argument;
    Pool *pool = helper->pool;
    for (uint64_t seen = 0;;) {
        wait_until(pool, &pool->idle, has_new_job, seen);
        if (!join(pool, &seen))
            continue;
        if (!pool->work)
            return NULL;
        pool->work(pool->job, (int)(helper - pool->helpers) + 1);
        if ((--pool->state & (OPEN | INSIDE)) == 0)
            wake(pool, &pool->finishing);
    }
}

/* If the system refuses a thread, the pool makes do with those that it has. */
static void start_helpers(Pool *pool) {
    while (pool->started + 1 < pool->size) {
        Helper *helper = &pool->helpers[pool->started];
        helper->pool = pool;
        if (thread_start(&helper->thread, help, helper))
            pool->started++;
        else
            pool->size = pool->started + 1;
    }
}

static void open_job(Pool *pool, PoolWork *work, void *job) {
    pool->work = work;
    pool->job = job;
    pool->state += NEXT_JOB + OPEN;
    wake(pool, &pool->idle);
}

static void reset(Pool *pool) {
    *pool = (Pool){.size = pool->size, .generation = forks_generation()};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->idle.wake, NULL);
    pthread_cond_init(&pool->finishing.wake, NULL);
}

static void forget_parents_helpers(Pool *pool) {
    if (pool->generation != forks_generation())
        reset(pool);
}

void pool_run(Pool *pool, PoolWork *work, void *job) {
    forget_parents_helpers(pool);
    start_helpers(pool);
    open_job(pool, work, job);
    work(job, 0);
    if ((pool->state -= OPEN) & INSIDE)
        wait_until(pool, &pool->finishing, is_empty, 0);
}

Pool *pool_create(int size) {
    Pool *pool = memory_alloc(sizeof *pool + size * sizeof(Helper));
    pool->size = size;
    reset(pool);
    return pool;
}

void pool_destroy(Pool *pool) {
    forget_parents_helpers(pool);
    open_job(pool, NULL, NULL);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->idle.wake);
    pthread_cond_destroy(&pool->finishing.wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
