/* Highway spends 5 ms timing the clock when it is loaded. So it is not linked, which would make every start of isarek
 * pay that, but opened for the first sort. The names are those of the C++ class hwy::Sorter, as the linker has
 * them. */
#include "core/library/parallel/vqsort.h"

#include "core/base/memory.h"
#include "core/base/thread.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct Sorter {
    void *buffer;
} Sorter;

/* A sort's last parameter in C++ is an empty tag for the order, which is never read. */
static struct {
    void (*create)(Sorter *sorter);
    void (*destroy)(Sorter *sorter);
    void (*sort_int32)(const Sorter *sorter, void *keys, size_t count);
    void (*sort_int64)(const Sorter *sorter, void *keys, size_t count);
} highway;

static void load(void) {
    void *library = dlopen("libhwy_contrib.so.1", RTLD_NOW);
    if (!library)
        return;
    highway.create = dlsym(library, "_ZN3hwy6SorterC1Ev");
    highway.destroy = dlsym(library, "_ZN3hwy6Sorter6DeleteEv");
    highway.sort_int32 = dlsym(library, "_ZNK3hwy6SorterclEPimNS_13SortAscendingE");
    highway.sort_int64 = dlsym(library, "_ZNK3hwy6SorterclEPlmNS_13SortAscendingE");
}

bool vqsort_is_available(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return highway.create && highway.destroy && highway.sort_int32 && highway.sort_int64;
}

typedef struct Work {
    Runs runs;
    const Interrupt *interrupt;
    atomic_size_t next; /* the first key that no thread has taken */
} Work;

static void *take_runs(void *context) {
    Work *work = context;
    const Runs *runs = &work->runs;
    Sorter sorter = {0};
    highway.create(&sorter);
    while (!atomic_load(work->interrupt)) {
        size_t first = atomic_fetch_add(&work->next, runs->length);
        if (first >= runs->count)
            break;
        void *keys = (char *)runs->keys + first * runs->key_size;
        size_t count = MIN(runs->length, runs->count - first);
        if (runs->key_size == sizeof(int32_t))
            highway.sort_int32(&sorter, keys, count);
        else
            highway.sort_int64(&sorter, keys, count);
    }
    highway.destroy(&sorter);
    return NULL;
}

bool vqsort_runs(Runs runs, int threads, const Interrupt *interrupt) {
    Work work = {.runs = runs, .interrupt = interrupt};
    pthread_t *helpers = memory_alloc((size_t)threads * sizeof *helpers);
    int started = 0;
    while (started < threads - 1 && thread_start(&helpers[started], take_runs, &work))
        started++;
    take_runs(&work);
    for (int i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    free(helpers);
    return work.next >= runs.count;
}
