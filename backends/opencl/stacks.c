/* Setting the default size of new threads' stacks. Pages that a thread never touches cost only addresses. */
#include "backends/opencl/stacks.h"

#include "core/base/machine.h"
#include "core/runtime/backend.h"

#include <pthread.h>

enum { OTHER_FRAMES = 32 << 10 };

static size_t default_size(void) {
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_getattr_default_np(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

static void set_default_size(size_t size) {
    pthread_attr_t defaults;
    pthread_getattr_default_np(&defaults);
    pthread_attr_setstacksize(&defaults, size);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

size_t stacks_enlarge(void) {
    size_t size = default_size();
    /* Under ulimit -v or -d, a large stack for each core would take the vectors' room, or more than there is. */
    if (machine_mapping_limit() == SIZE_MAX)
        set_default_size(size + (size_t)MAX_BLOCK_THREADS * MAX_PRIVATE_BYTES);
    return size;
}

void stacks_restore(size_t size) {
    set_default_size(size);
}

size_t stacks_room(void) {
    return default_size() - OTHER_FRAMES;
}
