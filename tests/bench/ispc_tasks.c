// What ISPC's `launch` needs from its host: one launch for each sync, run at once on OpenMP.
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

typedef void Task(void *, int, int, int, int, int, int, int, int, int, int);
void *ISPCAlloc(void **handle, int64_t size, int32_t align) {
    if (*handle || posix_memalign(handle, align < 64 ? 64 : align, size))
        abort();
    return *handle;
}
void ISPCLaunch(void **handle, Task *task, void *data, int n, int n1, int n2) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++)
        task(data, omp_get_thread_num(), omp_get_num_threads(), i, n, i, 0, 0, n, 1, 1);
}
void ISPCSync(void *handle) {
    free(handle);
}
