/* Recording a trace, within its limits. */
#include "core/runtime/trace.h"

#include <stdlib.h>
#include <string.h>

static bool lacks_chosen_block(const Trace *trace, const int32_t grid[3]) {
    for (int axis = 0; trace->has_block && axis < 3; axis++)
        if (trace->block[axis] >= grid[axis])
            return true;
    return false;
}

static void describe_arrays(TraceLaunch *launch, const IrKernel *ir, Vector *const *views) {
    for (uint32_t id = 0; id < ir->memories.count; id++) {
        const IrMemory *memory = ir->memories.items[id];
        TraceArray *array = &launch->arrays[id];
        *array = (TraceArray){.name = arena_strdup(&launch->arena, memory->name),
                              .is_shared = memory->space == IR_SHARED,
                              .drawn_as = id};
        if (memory->space == IR_VECTOR)
            array->view = *views[memory->slot];
        else if (memory->continues_array)
            array->drawn_as = array[-1].drawn_as;
        else if (array->is_shared)
            array->view = view_whole(NULL, NULL, memory->shape);
        const Shape *shape = &array->view.shape;
        array->length = shape->length;
        array->columns = shape->rank > 1 ? shape->axes[shape->rank - 1] : 0;
    }
}

TraceLaunch *trace_begin_launch(Trace *trace, const IrKernel *ir, Vector *const *views, const int32_t grid[3],
                                const int32_t threads[3]) {
    if (lacks_chosen_block(trace, grid)) {
        trace->smaller_launches++;
        return NULL;
    }
    if (trace->launches.count == TRACE_MAX_LAUNCHES) {
        trace->omitted_launches++;
        return NULL;
    }
    TraceLaunch *launch = memory_alloc(sizeof *launch);
    LIST_PUSH(NULL, &trace->launches, launch);
    launch->name = arena_strdup(&launch->arena, ir->name);
    memcpy(launch->grid, grid, sizeof launch->grid);
    memcpy(launch->block, ir->block, sizeof launch->block);
    memcpy(launch->threads, threads, sizeof launch->threads);
    launch->was_block_chosen = trace->has_block;
    launch->keeps_one_block = trace->has_block || (double)threads[0] * threads[1] * threads[2] > TRACE_MAX_GRID_THREADS;
    launch->kept_block = (uint32_t)((trace->block[2] * grid[1] + trace->block[1]) * grid[0] + trace->block[0]);
    launch->array_count = ir->memories.count;
    launch->arrays = ARENA_ARRAY(&launch->arena, TraceArray, launch->array_count);
    describe_arrays(launch, ir, views);
    return launch;
}

/* Blocks run in order, so the first one's accesses come first. */
static void keep_first_block(TraceLaunch *launch) {
    launch->keeps_one_block = true;
    while (launch->accesses.count > 0 && !trace_keeps(launch, launch->accesses.items[launch->accesses.count - 1].block))
        launch->accesses.count--;
}

void trace_add_access(TraceLaunch *launch, TraceAccess access) {
    if (!launch->keeps_one_block && launch->accesses.count == TRACE_MAX_GRID_ACCESSES)
        keep_first_block(launch);
    if (!trace_keeps(launch, access.block))
        return;
    access.array = launch->arrays[access.array].drawn_as;
    if (launch->accesses.count < TRACE_MAX_ACCESSES)
        LIST_PUSH(&launch->arena, &launch->accesses, access);
    else
        launch->is_cut_short = true;
}

void trace_add_barrier(TraceLaunch *launch, uint32_t block, uint32_t node) {
    if (block == launch->kept_block && launch->barriers.count < TRACE_MAX_ACCESSES)
        LIST_PUSH(&launch->arena, &launch->barriers, node);
}

/* Each is a search of all the accesses, and by this many the picture has made its point. */
void trace_mark_rival(TraceLaunch *launch, TraceAccess rival) {
    if (!trace_keeps(launch, rival.block) || launch->rival_count++ > TRACE_MAX_GRID_ACCESSES)
        return;
    for (size_t i = launch->accesses.count; i-- > 0;) {
        TraceAccess *access = &launch->accesses.items[i];
        if (access->node == rival.node && access->thread == rival.thread && access->block == rival.block &&
            access->element == rival.element) {
            access->mistake = TRACE_RACE;
            return;
        }
    }
}

static void keep_line(void *context, IrNode *node) {
    TraceLaunch *launch = context;
    if (node->span.source && (node->memory || node->op == IR_BARRIER))
        launch->lines[node->id] = source_line_around(source_retain(node->span.source), node->span.start);
}

void trace_end_launch(TraceLaunch *launch, const IrKernel *ir) {
    launch->line_count = ir->node_count;
    launch->lines = ARENA_ARRAY(&launch->arena, Span, ir->node_count);
    ir_walk(&ir->body, keep_line, launch);
    for (size_t i = 0; i < launch->accesses.count; i++) {
        TraceAccess *access = &launch->accesses.items[i];
        if (!launch->arrays[access->array].is_shared)
            access->element = view_index_of(&launch->arrays[access->array].view, access->element);
    }
}

void trace_release(Trace *trace) {
    for (size_t i = 0; i < trace->launches.count; i++) {
        TraceLaunch *launch = trace->launches.items[i];
        for (size_t node = 0; node < launch->line_count; node++)
            source_release(launch->lines[node].source);
        diag_clear(&launch->mistake);
        arena_release(&launch->arena);
        free(launch);
    }
    free(trace->launches.items);
    *trace = (Trace){0};
}
