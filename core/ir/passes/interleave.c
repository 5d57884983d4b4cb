/* Coarsening: each block that the device starts does the work of several neighbours along x, an operation at a time.
 *
 * A short kernel without loops waits on memory, with one access in flight for each thread. Interleaved, a thread has
 * several. A branch that holds a load is flattened, so that the loads of all the copies can be issued together. */
#include "core/ir/passes/pass.h"

/* A longer kernel is bound by its arithmetic, to which flattening only adds. */
enum { COPIES = 4, MAX_NODES = 160 };

typedef struct InterleavePass {
    IrRewriter rewriter;
    IrNode *active; /* for the copy being built */
    int copy;
    IrNode **results[COPIES];
    IrNode *block_ids[COPIES];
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

static void interleave_block(InterleavePass *pass, const IrBlock *block, IrNode *const active[COPIES]);

static void flatten_if(InterleavePass *pass, const IrNode *old, IrNode *const active[COPIES]) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *then[COPIES] = {NULL}, *otherwise[COPIES] = {NULL};
    for (int copy = 0; copy < COPIES; copy++) {
        IrNode *condition = pass->results[copy][old->args[0]->id];
        then[copy] = both_hold(builder, active[copy], condition);
        otherwise[copy] = both_hold(builder, active[copy], ir_unary(builder, IR_NOT, condition));
    }
    interleave_block(pass, &old->body, then);
    interleave_block(pass, &old->other, otherwise);
}

static void interleave_block(InterleavePass *pass, const IrBlock *block, IrNode *const active[COPIES]) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *old = block->items[i];
        if (old->op == IR_IF && loads_from_vector(old)) {
            flatten_if(pass, old, active);
            continue;
        }
        for (pass->copy = 0; pass->copy < COPIES; pass->copy++) {
            pass->rewriter.results = pass->results[pass->copy];
            pass->active = active[pass->copy];
            rewrite_node(&pass->rewriter, old);
        }
    }
}

/* How a value changes from one thread to the next along x. */
typedef enum Slope { SLOPE_FLAT, SLOPE_GENTLE, SLOPE_ANY } Slope;

typedef struct Slopes {
    Slope of[MAX_NODES];
    bool scatters;
} Slopes;

static void find_slope(void *context, IrNode *node) {
    Slopes *slopes = context;
    Slope slope = SLOPE_FLAT;
    for (int i = 0; i < ir_operand_count(node); i++)
        slope = MAX(slope, slopes->of[node->args[i]->id]);
    bool is_scaled = node->op == IR_MUL && (node->args[0]->op == IR_CONST || node->args[1]->op == IR_CONST);
    if (node->op == IR_THREAD_ID)
        slope = node->index == 0 ? SLOPE_GENTLE : SLOPE_FLAT;
    else if (node->op == IR_GET || (slope != SLOPE_FLAT && node->op != IR_ADD && node->op != IR_SUB && !is_scaled))
        slope = SLOPE_ANY;
    slopes->of[node->id] = slope;
    slopes->scatters |= node->op == IR_STORE && slopes->of[node->args[0]->id] == SLOPE_ANY;
}

/* Scattered stores already fill the memory system's queues, and more of them at once make it slower. */
bool interleaving_pays(const IrKernel *kernel) {
    if (kernel->node_count > MAX_NODES || kernel->has_loops || kernel->has_barriers || kernel->has_warp_ops ||
        kernel->has_fences || kernel->shared_bytes > 0 || kernel->private_bytes > 0)
        return false;
    Slopes slopes = {0};
    ir_walk(&kernel->body, find_slope, &slopes);
    return !slopes.scatters;
}

IrKernel *pass_interleave(Arena *arena, const IrKernel *kernel) {
    InterleavePass pass = {0};
    rewrite_begin(&pass.rewriter, arena, kernel, copy_node);
    IrBuilder *builder = &pass.rewriter.builder;
    IrNode *first = ir_binary(builder, IR_MUL, ir_input(builder, IR_BLOCK_ID, 0), ir_int32(builder, COPIES));
    IrNode *active[COPIES] = {NULL};
    for (int copy = 0; copy < COPIES; copy++) {
        pass.results[copy] = ARENA_ARRAY(arena, IrNode *, kernel->node_count);
        pass.block_ids[copy] = ir_binary(builder, IR_ADD, first, ir_int32(builder, copy));
        if (copy > 0)
            active[copy] = ir_binary(builder, IR_LT, pass.block_ids[copy], ir_input(builder, IR_GRID_SIZE, 0));
    }
    interleave_block(&pass, &kernel->body, active);
    builder->kernel->blocks_at_once = COPIES;
    ir_finish(builder->kernel);
    return builder->kernel;
}
