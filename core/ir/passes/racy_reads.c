/* Finding the races that could change a value after a thread has used it.
 *
 * A device that runs a block's threads in turn, from one barrier to the next, keeps one copy of each value that they
 * all share. If a race gave them different values, each goes on with the last one's, and with whatever it had made of
 * its own. Only a read at one index for the whole block, which all its threads reach, can start that. */
#include "core/ir/passes/pass.h"

#include <stdlib.h>

typedef struct Search {
    const IrMemory *memory;
    bool is_written;
} Search;

static void find_write(void *context, IrNode *node) {
    Search *search = context;
    search->is_written |= node->memory == search->memory && node->op != IR_LOAD;
}

/* A region is a run of statements without a barrier. Other blocks may write a vector at any time. */
static bool may_change_during(const IrKernel *kernel, const IrMemory *memory, const IrBlock *region) {
    if (memory->space != IR_SHARED)
        return others_may_write(kernel, memory);
    Search search = {.memory = memory};
    ir_walk(region, find_write, &search);
    return search.is_written;
}

static bool has_racy_read(const IrKernel *kernel, const IrBlock *block, const IrBlock *region, bool *is_steady) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (node->variance != IR_UNIFORM)
            continue;
        if (has_racy_read(kernel, &node->other, region, is_steady) ||
            has_racy_read(kernel, &node->body, region, is_steady))
            return true;
        if (node->op != IR_LOAD || is_steady[node->memory->id])
            continue;
        if (may_change_during(kernel, node->memory, region))
            return true;
        is_steady[node->memory->id] = true;
    }
    return false;
}

static bool region_may_race(const IrKernel *kernel, const IrBlock *region) {
    bool *is_steady = memory_alloc(kernel->memories.count); /* by a memory's id, so that each is searched once */
    bool found = has_racy_read(kernel, region, region, is_steady);
    free(is_steady);
    return found;
}

/* Nothing outlives the kernel's last region, unless its warp operations become barriers. */
static bool block_may_race(const IrKernel *kernel, const IrBlock *block) {
    IrBlock region = {.items = block->items};
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (team_of(node) != TEAM_BLOCK) {
            region.count++;
            continue;
        }
        if (region_may_race(kernel, &region) || block_may_race(kernel, &node->other) ||
            block_may_race(kernel, &node->body))
            return true;
        region = (IrBlock){.items = block->items + i + 1};
    }
    return (block != &kernel->body || kernel->has_warp_ops) && region_may_race(kernel, &region);
}

bool shared_values_may_change(const IrKernel *kernel) {
    return (kernel->has_barriers || kernel->has_warp_ops) && block_may_race(kernel, &kernel->body);
}

bool undoes_proofs(IrKernel *original, IrKernel *folded) {
    return shared_values_may_change(folded) && !shared_values_may_change(original);
}
