/* What a Metal kernel that was compiled as C++ is given. It includes nothing, so that a kernel sees only Metal's names.
 */
#pragma once

enum { SIMD_GROUP_SIZE = 32 };

typedef struct MetalThread MetalThread;
struct MetalThread {
    /* Named as the attributes are. */
    unsigned thread_position_in_grid[3], thread_position_in_threadgroup[3];
    unsigned threadgroup_position_in_grid[3], threadgroups_per_grid[3];
    void *const *buffers;
    /* Each returns when the other threads have called it too: those of the threadgroup, and those of the SIMD-group.
     * The second gives every lane's value. */
    void (*barrier)(MetalThread *self);
    const unsigned long *(*exchange)(MetalThread *self, unsigned long value);
};
