/* Sharing a launch among workers. Tiles are numbered along x, then y, then z. Each worker starts on a share of its own,
 * a chunk at a time, and then steals from the others'. So over a loop of launches a core keeps meeting the same data.
 */
#include "backends/native/run/scheduler.h"

#include "backends/native/plan/tuning.h"
#include "backends/native/run/reductions.h"
#include "core/base/machine.h"
#include "core/ir/tuning.h"

#include <stdlib.h>

typedef struct Share {
    _Alignas(CACHE_LINE_PAIR) _Atomic uint64_t next;
    uint64_t end;
    LaunchVector *copies; /* this worker's, if it has privatised the reductions */
} Share;

typedef struct Job {
    Routine *routine;
    const Tiling *tiling;
    const Launch *launch;
    Status *status;
    char *workspaces;
    Share *shares;
    int workers, share_count;
    uint32_t fuel, extent[3];
    uint64_t columns, rows, tiles, chunk;
    bool privatises;
    atomic_uint stop, is_claimed;
    atomic_int merged; /* how many shares of the reductions have been taken */
} Job;

void scheduler_open(Scheduler *scheduler, int size) {
    *scheduler = (Scheduler){
        .pool = pool_create(size), .size = size, .shares = aligned_alloc(sizeof(Share), size * sizeof(Share))};
}

void scheduler_close(Scheduler *scheduler) {
    pool_destroy(scheduler->pool);
    free(scheduler->shares);
    free(scheduler->workspaces);
}

static void claim_fault(Job *job, const Frame *frame) {
    if (atomic_exchange(&job->is_claimed, true))
        return;
    Status *status = job->status;
    *status =
        (Status){.stop = true, .faulted = true, .site = frame->site, .values = {frame->values[0], frame->values[1]}};
    for (int axis = 0; axis < 3; axis++) {
        status->block[axis] = (int32_t)(frame->position[axis] / job->launch->ir->block[axis]);
        status->thread[axis] = (int32_t)(frame->position[axis] % job->launch->ir->block[axis]);
    }
}

/* Each call of the kernel takes the rest of a row of tiles, or as many whole rows as its plane has. */
static Outcome run_tiles(const Job *job, KernelCode *code, Frame *frame, void *workspace, uint64_t first,
                         uint64_t end) {
    const Tiling *tiling = job->tiling;
    uint64_t column = first, row = 0;
    frame->from[2] = 0;
    if (first >= job->columns) {
        column = first % job->columns;
        row = first / job->columns % job->rows;
        frame->from[2] = (uint32_t)(first / job->columns / job->rows);
    }
    for (uint64_t left = end - first; left > 0; column = 0) {
        uint64_t columns = MIN(left, job->columns - column), rows = 1;
        if (left > columns && columns == job->columns && !tiling->is_banded)
            rows = MIN(left / columns, job->rows - row);
        frame->from[0] = (uint32_t)(column * tiling->width);
        frame->from[1] = (uint32_t)(row * tiling->height);
        frame->to[0] = (uint32_t)MIN((column + columns) * tiling->width, job->extent[0]);
        frame->to[1] = (uint32_t)MIN((row + rows) * tiling->height, job->extent[1]);
        Outcome outcome = code(frame, workspace);
        if (outcome != OUTCOME_DONE)
            return outcome;
        left -= columns * rows;
        row += rows;
        if (row == job->rows) {
            row = 0;
            frame->from[2]++;
        }
    }
    return OUTCOME_DONE;
}

/* False if the launch is to stop. */
static bool take_chunks(Job *job, int worker, Share *share, Frame *frame, void *workspace) {
    Timing timing = {0};
    while (share->next < share->end) {
        uint64_t first = atomic_fetch_add(&share->next, job->chunk), end = MIN(first + job->chunk, share->end);
        if (first >= end)
            break;
        KernelCode *code = routine_begin_chunk(job->routine, worker, &timing);
        bool must_stop = job->stop || *job->launch->interrupt;
        Outcome outcome = must_stop ? OUTCOME_STOPPED : run_tiles(job, code, frame, workspace, first, end);
        routine_end_chunk(job->routine, &timing, end - first);
        if (outcome == OUTCOME_FAULTED)
            claim_fault(job, frame);
        if (outcome != OUTCOME_DONE) {
            job->stop = true;
            return false;
        }
    }
    return true;
}

/* The first worker reduces into the launch's own vectors. Another that gets no memory for copies leaves the job. */
static void work(void *argument, int worker) {
    Job *job = argument;
    const Launch *launch = job->launch;
    const LaunchVector *vectors = launch->vectors;
    if (job->privatises && worker > 0)
        vectors = job->shares[worker].copies =
            reductions_copy(&job->tiling->reductions, vectors, job->tiling->vector_count);
    if (job->privatises && !vectors)
        return;
    Frame frame = {.scalars = launch->scalars,
                   .vectors = vectors,
                   .owns_reductions = job->workers == 1 || job->privatises,
                   .interrupt = launch->interrupt,
                   .stop = &job->stop,
                   .fuel = job->fuel,
                   .grid = {launch->grid[0], launch->grid[1], launch->grid[2]}};
    size_t bytes = job->tiling->workspace_bytes;
    void *workspace = bytes ? job->workspaces + worker * bytes : NULL;
    for (int i = 0; i < job->share_count; i++)
        if (!take_chunks(job, worker, &job->shares[(worker + i) % job->share_count], &frame, workspace))
            break;
    if (job->workers == 1)
        job->fuel = frame.fuel;
}

static void merge_shares(void *argument, int worker) {
    (void)worker;
    Job *job = argument;
    for (int share; (share = atomic_fetch_add(&job->merged, 1)) < job->workers;)
        for (int i = 1; i < job->workers; i++)
            if (job->shares[i].copies)
                reductions_merge(&job->tiling->reductions, job->shares[i].copies, job->launch->vectors, share,
                                 job->workers);
}

static void merge_reductions(Job *job, Pool *pool) {
    if (reductions_size(&job->tiling->reductions, job->launch->vectors) * job->workers > INLINE_WORK)
        pool_run(pool, merge_shares, job);
    else
        merge_shares(job, 0);
    for (int i = 1; i < job->workers; i++)
        reductions_release(&job->tiling->reductions, job->shares[i].copies);
}

/* No one will see the end of a launch with more tiles than this, so they need not be counted. */
#define MAX_TILES (UINT64_C(1) << 62)

static void count_tiles(Job *job) {
    const Tiling *tiling = job->tiling;
    for (int axis = 0; axis < 3; axis++)
        job->extent[axis] = (uint32_t)job->launch->grid[tiling->axes[axis]] * tiling->per_block[axis];
    job->columns = (job->extent[0] + tiling->width - 1) / tiling->width;
    job->rows = (job->extent[1] + tiling->height - 1) / tiling->height;
    if (__builtin_mul_overflow(job->columns * job->rows, job->extent[2], &job->tiles) || job->tiles > MAX_TILES)
        job->tiles = MAX_TILES;
}

static bool should_privatise(const Job *job) {
    const Tiling *tiling = job->tiling;
    size_t bytes = reductions_size(&tiling->reductions, job->launch->vectors), all = bytes * (job->workers - 1);
    double work = (double)job->tiles * (double)tiling->work * (tiling->has_long_loops ? TRIP_COUNT_GUESS : 1);
    return all > 0 && all <= MAX_PRIVATISED_BYTES && (double)all < work * PRIVATISED_BYTES_PER_WORK &&
           machine_can_spare(MACHINE_ROOT, all);
}

static void share_out(Job *job, int workers) {
    const Tiling *tiling = job->tiling;
    uint64_t brief = MIN((uint64_t)workers * INLINE_WORK_PER_WORKER, INLINE_WORK);
    bool is_brief = !tiling->has_long_loops && job->tiles <= brief && job->tiles * tiling->work <= brief;
    /* The divisions below would take a tenth of such a launch's time. */
    if (job->tiles == 1 || (is_brief && !job->routine->twin)) {
        job->workers = job->share_count = 1;
        job->chunk = job->tiles;
        job->shares[0] = (Share){.end = job->tiles};
        return;
    }
    if (is_brief)
        workers = 1;
    uint64_t even = workers == 1 && !job->routine->twin ? job->tiles : job->tiles / workers / CHUNKS_PER_WORKER;
    uint64_t least = tiling->has_long_loops ? 0 : MIN_CHUNK_WORK / tiling->work, most = MAX_CHUNK_WORK / tiling->work;
    job->chunk = MAX(MIN(MAX(even, least), most), 1);
    job->workers = workers;
    job->share_count = tiling->keeps_order ? 1 : workers;
    uint64_t size = (job->tiles - 1) / job->share_count + 1;
    for (int i = 0; i < workers; i++)
        job->shares[i] = (Share){.next = size * i, .end = MIN(size * (i + 1), job->tiles)};
    job->privatises = should_privatise(job);
}

static bool provide_workspaces(Scheduler *scheduler, size_t bytes, const Launch *launch, Diag *diag) {
    if (bytes <= scheduler->workspace_bytes)
        return true;
    free(scheduler->workspaces);
    scheduler->workspaces = machine_can_spare(MACHINE_ROOT, bytes) ? aligned_alloc(WORKSPACE_ALIGNMENT, bytes) : NULL;
    scheduler->workspace_bytes = scheduler->workspaces ? bytes : 0;
    return scheduler->workspaces ||
           diag_error(diag, NO_SPAN, "there is not enough memory for the arrays of %s, which take %zu bytes",
                      launch->ir->name, bytes);
}

LaunchResult scheduler_run(Scheduler *scheduler, Routine *routine, const Launch *launch, uint32_t *fuel, Status *status,
                           Diag *diag) {
    const Tiling *tiling = &routine->tiling;
    Job job = {.routine = routine,
               .tiling = tiling,
               .launch = launch,
               .status = status,
               .shares = scheduler->shares,
               .fuel = fuel ? *fuel : 0};
    count_tiles(&job);
    share_out(&job, fuel ? 1 : scheduler->size);
    if (!provide_workspaces(scheduler, job.workers * tiling->workspace_bytes, launch, diag))
        return LAUNCH_FAILED;
    job.workspaces = scheduler->workspaces;
    if (job.workers == 1)
        work(&job, 0);
    else
        pool_run(scheduler->pool, work, &job);
    if (job.privatises)
        merge_reductions(&job, scheduler->pool);
    if (fuel)
        *fuel = job.fuel;
    if (job.is_claimed)
        return LAUNCH_FAULTED;
    return job.stop ? LAUNCH_INTERRUPTED : LAUNCH_DONE;
}
