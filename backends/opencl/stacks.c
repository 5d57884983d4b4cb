/* Setting the default size of new threads' stacks. Pages that a thread never touches cost only addresses. */
#include "backends/opencl/stacks.h"

#include "core/base/machine.h"
#include "core/base/platform.h"
#include "core/runtime/backend.h"

enum { OTHER_FRAMES = 32 << 10 };

size_t stacks_enlarge(void) {
    size_t size = platform_default_stack_size();
    /* Under ulimit -v or -d, a large stack for each core would take the vectors' room, or more than there is. */
    if (machine_mapping_limit() == SIZE_MAX)
        platform_set_default_stack_size(size + (size_t)MAX_BLOCK_THREADS * MAX_PRIVATE_BYTES);
    return size;
}

void stacks_restore(size_t size) {
    platform_set_default_stack_size(size);
}

size_t stacks_room(void) {
    return platform_default_stack_size() - OTHER_FRAMES;
}
