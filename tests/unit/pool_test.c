/* The pool hands over jobs without losing a share or a wake-up. It is also meant to be run under ThreadSanitizer. */
#include "backends/native/run/pool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

enum { WORKERS = 4, SHARES = 64, JOBS = 2000, JOBS_BETWEEN_NAPS = 100 };

typedef struct Job {
    atomic_int next, present;
    int done[SHARES], by_worker[WORKERS];
} Job;

static void take_shares(void *argument, int worker) {
    Job *job = argument;
    for (int share; (share = job->next++) < SHARES;) {
        job->done[share]++;
        job->by_worker[worker]++;
    }
}

static void wait_for_everyone(void *argument, int worker) {
    Job *job = argument;
    job->present++;
    while (job->present < WORKERS)
        usleep(100);
    job->by_worker[worker]++;
}

static void each_share_is_done_once(void **state) {
    (void)state;
    Pool *pool = pool_create(WORKERS);
    for (int i = 0; i < JOBS; i++) {
        Job job = {0};
        pool_run(pool, take_shares, &job);
        for (int share = 0; share < SHARES; share++)
            assert_int_equal(job.done[share], 1);
        if (i % JOBS_BETWEEN_NAPS == 0)
            usleep(1000);
    }
    pool_destroy(pool);
}

static void sleeping_helpers_all_come(void **state) {
    (void)state;
    Pool *pool = pool_create(WORKERS);
    for (int i = 0; i < 10; i++) {
        Job job = {0};
        pool_run(pool, wait_for_everyone, &job);
        for (int worker = 0; worker < WORKERS; worker++)
            assert_int_equal(job.by_worker[worker], 1);
        usleep(1000);
    }
    pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_share_is_done_once),
        cmocka_unit_test(sleeping_helpers_all_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
