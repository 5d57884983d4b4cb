/* The pool. The caller never waits for a helper to wake: it opens the job, works, closes it, and then waits only for
 * those who joined. Only the caller writes the job's state, and each helper has a flag of its own to say that it is
 * inside. A counter that all of them changed would pass from core to core, one at a time, twice in every launch. */
#include "backends/native/run/pool.h"

#include "core/base/clock.h"
#include "core/base/forks.h"
#include "core/base/thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Long enough to bridge the gap between the launches of a loop, and short enough not to be noticed. */
static const double SPIN_SECONDS = 50e-6;

/* The parts of a pool's state. */
enum { OPEN = 1, NEXT_JOB = 2 };

/* Where threads sleep once they have spun for long enough. */
typedef struct Bed {
    pthread_cond_t wake;
    atomic_int sleepers;
} Bed;

typedef struct Helper {
    _Alignas(CACHE_LINE_PAIR) atomic_bool is_inside;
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

typedef bool Condition(Pool *pool, uint64_t seen);

static bool has_new_job(Pool *pool, uint64_t seen) {
    return pool->state / NEXT_JOB != seen / NEXT_JOB;
}

/* It reads every flag, with no branch between, so that their cache misses overlap. */
static bool is_empty(Pool *pool, uint64_t seen) {
    (void)seen;
    int inside = 0;
    for (int i = 0; i < pool->started; i++)
        inside += pool->helpers[i].is_inside;
    return inside == 0;
}

/* A sleeper is counted before it tests its condition, and a waker makes that true before it looks at the count. */
static void wait_until(Pool *pool, Bed *bed, Condition *holds, uint64_t seen) {
    for (double deadline = monotonic_seconds() + SPIN_SECONDS; monotonic_seconds() < deadline;)
        if (holds(pool, seen))
            return;
    pthread_mutex_lock(&pool->lock);
    bed->sleepers++;
    while (!holds(pool, seen))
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

/* A helper raises its flag and then looks at the state, and the caller closes the job and then looks at the flags. So
 * either the helper sees that it is too late, or the caller sees the helper. */
static void *help(void *argument) {
    Helper *helper = argument;
    Pool *pool = helper->pool;
    for (uint64_t seen = 0;;) {
        wait_until(pool, &pool->idle, has_new_job, seen);
        helper->is_inside = true;
        seen = pool->state;
        if (seen & OPEN) {
            if (!pool->work)
                return NULL;
            pool->work(pool->job, (int)(helper - pool->helpers) + 1);
        }
        helper->is_inside = false;
        wake(pool, &pool->finishing);
    }
}

/* If the system refuses a thread, the pool makes do with those that it has. */
static void start_helpers(Pool *pool) {
    while (pool->started + 1 < pool->size) {
        Helper *helper = &pool->helpers[pool->started];
        *helper = (Helper){.pool = pool};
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
    pool->state -= OPEN;
    if (!is_empty(pool, 0))
        wait_until(pool, &pool->finishing, is_empty, 0);
}

Pool *pool_create(int size) {
    Pool *pool = aligned_alloc(_Alignof(Pool), sizeof *pool + size * sizeof(Helper));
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
