/* Coarsening: each block that the device starts does the work of several neighbours along x, an operation at a time.
 *
 * A short kernel without loops waits on memory, with one access in flight for each thread. Interleaved, a thread has
 * several. A branch that holds a load is flattened, so that the loads of all the copies can be issued together:
 *
 *     if i < n { store y[i], load x[i] }   =>   a = load x[i0] when i0 < n;    b = load x[i1] when i1 < n
 *                                               store y[i0], a when i0 < n;    store y[i1], b when i1 < n */
#include "core/ir/analysis/affine.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

#include <stdlib.h>

enum { MAX_COPIES = 2 * INTERLEAVED_BLOCKS };

typedef struct InterleavePass {
    IrRewriter rewriter;
    IrNode *active; /* for the copy being built */
    int copy, copies;
    IrNode **results[MAX_COPIES];
    IrNode *block_ids[MAX_COPIES];
} InterleavePass;

static void find_vector_load(void *found, IrNode *node) {
    *(bool *)found |= node->op == IR_LOAD && node->memory->space == IR_VECTOR;
}

static bool loads_from_vector(const IrNode *node) {
    bool found = false;
    ir_walk(&node->body, find_vector_load, &found);
    ir_walk(&node->other, find_vector_load, &found);
    return found;
}

static IrNode *copy_node(IrRewriter *rewriter, const IrNode *old) {
    InterleavePass *pass = (InterleavePass *)rewriter;
    if (old->op == IR_BLOCK_ID && old->index == 0)
        return pass->block_ids[pass->copy];
    return rewrite_when_active(rewriter, old, &pass->active);
}

static void interleave_block(InterleavePass *pass, const IrBlock *block, IrNode *const active[MAX_COPIES]);

static void flatten_if(InterleavePass *pass, const IrNode *old, IrNode *const active[MAX_COPIES]) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *then[MAX_COPIES] = {NULL}, *otherwise[MAX_COPIES] = {NULL};
    for (int copy = 0; copy < pass->copies; copy++) {
        IrNode *condition = pass->results[copy][old->args[0]->id];
        then[copy] = both_hold(builder, active[copy], condition);
        otherwise[copy] = both_hold(builder, active[copy], ir_unary(builder, IR_NOT, condition));
    }
    interleave_block(pass, &old->body, then);
    interleave_block(pass, &old->other, otherwise);
}

static void interleave_block(InterleavePass *pass, const IrBlock *block, IrNode *const active[MAX_COPIES]) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *old = block->items[i];
        if (old->op == IR_IF && loads_from_vector(old)) {
            flatten_if(pass, old, active);
            continue;
        }
        for (pass->copy = 0; pass->copy < pass->copies; pass->copy++) {
            pass->rewriter.results = pass->results[pass->copy];
            pass->active = active[pass->copy];
            rewrite_node(&pass->rewriter, old);
        }
    }
}

typedef struct StoreSearch {
    const int64_t *strides;
    bool scatters;
} StoreSearch;

static void find_scatter(void *context, IrNode *node) {
    StoreSearch *search = context;
    search->scatters |= node->op == IR_STORE && search->strides[node->args[0]->id] == STRIDE_VARYING;
}

/* Scattered stores already fill the memory system's queues, and more of them at once make it slower. */
bool interleaving_pays(const IrKernel *kernel, const IrTarget *target) {
    if (!target->wants_coarse_blocks || ir_block_cost(&ir_size_costs, &kernel->body) > INTERLEAVE_BUDGET ||
        kernel->has_loops || kernel->has_barriers || kernel->has_warp_ops || kernel->has_fences ||
        kernel->shared_bytes > 0 || kernel->private_bytes > 0)
        return false;
    int64_t *strides = ir_find_lane_strides(kernel);
    StoreSearch search = {.strides = strides};
    ir_walk(&kernel->body, find_scatter, &search);
    free(strides);
    return !search.scatters;
}

/* What hides the latency is the bytes in flight, so a very short kernel on 16-bit elements takes twice the copies. */
static int count_copies(const IrKernel *kernel) {
    uint32_t widest = 0;
    for (size_t i = 0; i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        if (memory->space == IR_VECTOR && memory->is_read)
            widest = MAX(widest, memory->stride);
    }
    bool has_room = 2 * ir_block_cost(&ir_size_costs, &kernel->body) <= INTERLEAVE_BUDGET;
    return widest == sizeof(int16_t) && has_room ? MAX_COPIES : INTERLEAVED_BLOCKS;
}

IrKernel *pass_interleave(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    InterleavePass pass = {.copies = count_copies(kernel)};
    rewrite_begin(&pass.rewriter, arena, kernel, copy_node);
    IrBuilder *builder = &pass.rewriter.builder;
    IrNode *first = ir_binary(builder, IR_MUL, ir_input(builder, IR_BLOCK_ID, 0), ir_int32(builder, pass.copies));
    IrNode *active[MAX_COPIES] = {NULL};
    for (int copy = 0; copy < pass.copies; copy++) {
        pass.results[copy] = ARENA_ARRAY(arena, IrNode *, kernel->node_count);
        pass.block_ids[copy] = ir_binary(builder, IR_ADD, first, ir_int32(builder, copy));
        if (copy > 0)
            active[copy] = ir_binary(builder, IR_LT, pass.block_ids[copy], ir_input(builder, IR_GRID_SIZE, 0));
    }
    interleave_block(&pass, &kernel->body, active);
    builder->kernel->blocks_at_once = pass.copies;
    ir_finish(builder->kernel);
    return builder->kernel;
}
