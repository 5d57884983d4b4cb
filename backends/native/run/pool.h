/* Threads that help with one job at a time. They start with the first job, and use no CPU between bursts of jobs. */
#pragma once

/* What a worker writes should have this many bytes to itself, since processors fetch cache lines two at a time. */
enum { CACHE_LINE_PAIR = 128 };

typedef struct Pool Pool;

/* Takes shares of the job until none is left. `worker` is below the pool's size, and 0 for the caller of pool_run. */
typedef void PoolWork(void *job, int worker);

/* The size counts the caller. */
Pool *pool_create(int size);
void pool_destroy(Pool *pool);

/* Works on the job with whichever helpers arrive in time, and returns when they have all left it. */
void pool_run(Pool *pool, PoolWork *work, void *job);
