/* Sharing a launch among workers. Tiles are numbered along x, then y, then z, and taken a run at a time. */
#include "backends/native/crew.h"

#include "core/base/machine.h"

#include <pthread.h>
#include <stdlib.h>

/* Work is in a Tiling's units, of which a core does a few each nanosecond. */
enum {
    INLINE_WORK = 1 << 15,    /* less is done sooner than a helper would be of use */
    MIN_CHUNK_WORK = 1 << 13, /* so that taking a chunk costs little beside it */
    MAX_CHUNK_WORK = 1 << 22, /* between chunks a worker sees whether to stop */
    CHUNKS_PER_WORKER = 32,
    MAX_TALLY_BYTES = 4 << 20, /* for each worker to have a copy */
};

typedef struct Job {
    const Executable *executable;
    const Launch *launch;
    Status *status;
    char *workspaces;
    uint32_t fuel, extent[3];
    uint64_t columns, rows, tiles, chunk;
    bool is_alone, copies_tallies;
    pthread_mutex_t merging;
    atomic_uint stop, is_claimed;
    _Atomic uint64_t next;
} Job;

void crew_open(Crew *crew, int size) {
    *crew = (Crew){.pool = pool_create(size), .size = size};
}

void crew_close(Crew *crew) {
    pool_destroy(crew->pool);
    free(crew->workspaces);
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

static Outcome run_tiles(const Job *job, Frame *frame, void *workspace, uint64_t first, uint64_t end) {
    const Tiling *tiling = &job->executable->tiling;
    uint64_t column = first % job->columns, row = first / job->columns % job->rows;
    frame->from[2] = (uint32_t)(first / job->columns / job->rows);
    for (uint64_t left = end - first; left > 0; column = 0) {
        uint64_t count = MIN(left, job->columns - column);
        frame->from[0] = (uint32_t)(column * tiling->width);
        frame->from[1] = (uint32_t)(row * tiling->height);
        frame->to[0] = (uint32_t)MIN((column + count) * tiling->width, job->extent[0]);
        frame->to[1] = MIN(frame->from[1] + tiling->height, job->extent[1]);
        Outcome outcome = job->executable->code(frame, workspace);
        if (outcome != OUTCOME_DONE)
            return outcome;
        left -= count;
        if (++row == job->rows) {
            row = 0;
            frame->from[2]++;
        }
    }
    return OUTCOME_DONE;
}

static void take_chunks(Job *job, const LaunchVector *vectors, int worker) {
    const Launch *launch = job->launch;
    Frame frame = {.scalars = launch->scalars,
                   .vectors = vectors,
                   .owns_tallies = job->is_alone || job->copies_tallies,
                   .interrupt = launch->interrupt,
                   .stop = &job->stop,
                   .fuel = job->fuel,
                   .grid = {launch->grid[0], launch->grid[1], launch->grid[2]}};
    size_t bytes = job->executable->tiling.workspace_bytes;
    void *workspace = bytes ? job->workspaces + worker * bytes : NULL;
    for (uint64_t first; (first = atomic_fetch_add(&job->next, job->chunk)) < job->tiles;) {
        Outcome outcome = job->stop || *launch->interrupt
                              ? OUTCOME_STOPPED
                              : run_tiles(job, &frame, workspace, first, MIN(first + job->chunk, job->tiles));
        if (job->is_alone)
            job->fuel = frame.fuel;
        if (outcome == OUTCOME_FAULTED)
            claim_fault(job, &frame);
        if (outcome != OUTCOME_DONE) {
            job->stop = true;
            return;
        }
    }
}

static void work(void *argument, int worker) {
    Job *job = argument;
    const Tiling *tiling = &job->executable->tiling;
    if (!job->copies_tallies) {
        take_chunks(job, job->launch->vectors, worker);
        return;
    }
    LaunchVector *copies = tallies_copy(&tiling->tallies, job->launch->vectors, tiling->vector_count);
    take_chunks(job, copies, worker);
    pthread_mutex_lock(&job->merging);
    tallies_merge(&tiling->tallies, copies, job->launch->vectors);
    pthread_mutex_unlock(&job->merging);
}

/* No one will see the end of a launch with more tiles than this, so they need not be counted. */
#define MAX_TILES (UINT64_C(1) << 62)

static void count_tiles(Job *job) {
    const Tiling *tiling = &job->executable->tiling;
    for (int axis = 0; axis < 3; axis++)
        job->extent[axis] = (uint32_t)job->launch->grid[tiling->axes[axis]] * tiling->per_block[axis];
    job->columns = (job->extent[0] + tiling->width - 1) / tiling->width;
    job->rows = (job->extent[1] + tiling->height - 1) / tiling->height;
    if (__builtin_mul_overflow(job->columns * job->rows, job->extent[2], &job->tiles) || job->tiles > MAX_TILES)
        job->tiles = MAX_TILES;
}

static int share_out(Job *job, int workers) {
    const Tiling *tiling = &job->executable->tiling;
    if (job->tiles == 1 || (!tiling->has_long_loops && job->tiles <= INLINE_WORK / tiling->work))
        workers = 1;
    uint64_t even = workers == 1 ? job->tiles : job->tiles / workers / CHUNKS_PER_WORKER;
    uint64_t least = tiling->has_long_loops ? 0 : MIN_CHUNK_WORK / tiling->work, most = MAX_CHUNK_WORK / tiling->work;
    job->chunk = MAX(MIN(MAX(even, least), most), 1);
    size_t tally_bytes = tallies_size(&tiling->tallies, job->launch->vectors);
    job->is_alone = workers == 1;
    job->copies_tallies = workers > 1 && tally_bytes > 0 && tally_bytes <= MAX_TALLY_BYTES &&
                          tally_bytes * workers / tiling->work < job->tiles;
    return workers;
}

static bool provide_workspaces(Crew *crew, size_t bytes, const Launch *launch, Diag *diag) {
    if (bytes <= crew->workspace_bytes)
        return true;
    free(crew->workspaces);
    crew->workspaces = machine_can_spare(MACHINE_ROOT, bytes) ? aligned_alloc(WORKSPACE_ALIGNMENT, bytes) : NULL;
    crew->workspace_bytes = crew->workspaces ? bytes : 0;
    return crew->workspaces ||
           diag_error(diag, NO_SPAN, "there is not enough memory for the arrays of %s, which take %zu bytes",
                      launch->ir->name, bytes);
}

LaunchResult crew_run(Crew *crew, const Executable *executable, const Launch *launch, uint32_t *fuel, Status *status,
                      Diag *diag) {
    Job job = {.fuel = fuel ? *fuel : 0,
               .executable = executable,
               .launch = launch,
               .status = status,
               .merging = PTHREAD_MUTEX_INITIALIZER};
    count_tiles(&job);
    int workers = share_out(&job, fuel ? 1 : crew->size);
    if (!provide_workspaces(crew, workers * executable->tiling.workspace_bytes, launch, diag))
        return LAUNCH_FAILED;
    job.workspaces = crew->workspaces;
    if (workers == 1)
        work(&job, 0);
    else
        pool_run(crew->pool, work, &job);
    if (fuel)
        *fuel = job.fuel;
    return job.is_claimed ? LAUNCH_FAULTED : job.stop ? LAUNCH_INTERRUPTED : LAUNCH_DONE;
}
