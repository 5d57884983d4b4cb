/* Starting, awaiting, abandoning and reaping jobs. */
#include "core/runtime/jobs.h"

#include "core/base/clock.h"
#include "core/base/thread.h"
#include "core/runtime/crashes.h"

/* A kernel that is really running stops within the grace, and what it has written is then kept. */
static const double POLL_SECONDS = 0.01, GRACE_SECONDS = 0.1;

static _Thread_local const Job *current_job;
static atomic_int running_jobs;

const Interrupt *job_current_interrupt(void) {
    return current_job ? current_job->interrupt : NULL;
}

bool jobs_are_running(void) {
    return running_jobs > 0;
}

static void *do_job(void *argument) {
    Job *job = argument;
    current_job = job;
    crashes_catch(&job->has_crashed, job->owns_device);
    job->work(job);
    crashes_release();
    running_jobs--;
    pthread_mutex_lock(&job->lock);
    job->is_done = true;
    pthread_mutex_unlock(&job->lock);
    pthread_cond_signal(&job->done);
    return NULL;
}

/* A semaphore would be simpler, but cannot wait by the monotonic clock before glibc 2.30. */
static void prepare_to_wait(Job *job) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&job->done, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&job->lock, NULL);
    job->is_done = false;
}

/* Waits so long at most. Once it has returned true the thread is gone, and it must not be called again. */
static bool has_ended(Job *job, double seconds) {
    double until = monotonic_seconds() + seconds;
    struct timespec deadline = {.tv_sec = (time_t)until};
    deadline.tv_nsec = (long)((until - (double)deadline.tv_sec) * 1e9);
    pthread_mutex_lock(&job->lock);
    while (!job->is_done && pthread_cond_timedwait(&job->done, &job->lock, &deadline) == 0)
        continue;
    bool is_done = job->is_done;
    pthread_mutex_unlock(&job->lock);
    if (!is_done)
        return false;
    pthread_join(job->thread, NULL);
    pthread_cond_destroy(&job->done);
    pthread_mutex_destroy(&job->lock);
    return true;
}

static bool explain_crash(const Job *job, Diag *diag) {
    diag_error(diag, NO_SPAN, "the compiler for %s has crashed", job->device ? job->device->name : "this kernel");
    diag_note(diag, "a compiler may do so when it lacks memory, disk space, files or processes");
    diag_hint(diag, "the session is whole; use another device, or restart isarek");
    return false;
}

/* False if the wait was given up. */
static bool await(const Jobs *jobs, Job *job) {
    while (!*jobs->interrupt && !job->has_crashed)
        if (has_ended(job, POLL_SECONDS))
            return true;
    return false;
}

static bool explain_giving_up(const Job *job, Diag *diag) {
    return job->has_crashed ? explain_crash(job, diag) : diag_interrupted(diag, NO_SPAN);
}

bool jobs_check_device(const Jobs *jobs, const Device *device, Diag *diag) {
    for (size_t i = 0; i < jobs->abandoned.count; i++)
        if (jobs->abandoned.items[i]->has_crashed && jobs->abandoned.items[i]->device == device)
            return explain_crash(jobs->abandoned.items[i], diag);
    return true;
}

bool jobs_run(Jobs *jobs, Job *job, Diag *diag) {
    crashes_spare_thread();
    prepare_to_wait(job);
    job->interrupt = &job->stop;
    running_jobs++;
    if (!thread_start(&job->thread, do_job, job)) {
        /* Under a limit on processes, an answer that cannot be interrupted is better than none. */
        running_jobs--;
        job->interrupt = jobs->interrupt;
        job->work(job);
        return true;
    }
    if (await(jobs, job))
        return true;
    job->stop = 1;
    if (has_ended(job, job->owns_device ? GRACE_SECONDS : 0))
        return true;
    LIST_PUSH(NULL, &jobs->abandoned, job);
    return explain_giving_up(job, diag);
}

static void dispose_at(Jobs *jobs, size_t index) {
    Job *job = jobs->abandoned.items[index];
    jobs->abandoned.items[index] = jobs->abandoned.items[--jobs->abandoned.count];
    job->dispose(job);
}

static Job *find_owner(const Jobs *jobs, const Device *device, size_t *index) {
    for (*index = 0; *index < jobs->abandoned.count; ++*index) {
        Job *job = jobs->abandoned.items[*index];
        if (job->owns_device && job->device == device)
            return job;
    }
    return NULL;
}

bool jobs_own_device(const Jobs *jobs, const Device *device) {
    return find_owner(jobs, device, &(size_t){0});
}

void jobs_reap(Jobs *jobs) {
    for (size_t i = jobs->abandoned.count; i-- > 0;) {
        Job *job = jobs->abandoned.items[i];
        /* Disposing of a job calls its device. */
        if ((job->owns_device || !jobs_own_device(jobs, job->device)) && has_ended(job, 0))
            dispose_at(jobs, i);
    }
}

bool jobs_await_device(Jobs *jobs, const Device *device, Diag *diag) {
    size_t index;
    Job *owner = find_owner(jobs, device, &index);
    if (!owner)
        return true;
    if (!await(jobs, owner))
        return explain_giving_up(owner, diag);
    dispose_at(jobs, index);
    return true;
}

void jobs_leave_device(Jobs *jobs, const Device *device) {
    static const Interrupt never;
    for (size_t i = jobs->abandoned.count; i-- > 0;) {
        Job *job = jobs->abandoned.items[i];
        if (job->device == device && await(&(Jobs){.interrupt = &never}, job))
            dispose_at(jobs, i);
    }
}
