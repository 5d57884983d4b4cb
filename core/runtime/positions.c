/* Finds launches whose threads have other positions than their kernel expects.
 *
 * It reads the kernel's bounds checks, which hold each index as it was written, beside the length of its axis. */
#include "core/ir/analysis/affine.h"
#include "core/runtime/launch_lints.h"

#include <inttypes.h>
#include <stdlib.h>

/* The widest border that a stencil is taken to leave, on both sides together. */
enum { MAX_BORDER = 8 };

static const char axis_names[] = "xyz";

typedef struct Index {
    IrAffine form;
    int32_t length;
    const IrSite *site;
} Index;

/* False unless the node checks an index against a length that this launch makes constant. */
static bool read_index(const LaunchRequest *request, const IrNode *node, Index *index) {
    if (node->op != IR_CHECK)
        return false;
    index->site = &request->ir->sites.items[node->index];
    if (index->site->kind != IR_SITE_INDEX && index->site->kind != IR_SITE_AXIS)
        return false;
    IrLaunchValues values = {request->scalars, request->geometry.grid};
    IrAffine length = ir_affine(node->args[2], &values);
    index->form = ir_affine(node->args[1], &values);
    index->length = length.constant;
    return length.count == 0;
}

typedef struct BlockUse {
    const LaunchRequest *request;
    uint32_t axis;
    bool *follows_block; /* by node id: it is computed from the block's id */
    bool uses_block;
    Index repeated; /* an index by the thread's id, into more elements than one block reaches; else it has no site */
} BlockUse;

static void find_block_use(void *context, IrNode *node) {
    BlockUse *use = context;
    bool follows = node->op == IR_BLOCK_ID && node->index == use->axis;
    for (int i = 0; i < ir_operand_count(node); i++)
        follows |= use->follows_block[node->args[i]->id];
    for (size_t i = 0; i < node->values.count; i++)
        follows |= use->follows_block[node->values.items[i]->id];
    use->follows_block[node->id] = follows;
    use->uses_block |= follows && ir_op_class(node->op) > IR_INPUT && !ir_is_launch_guard(use->request->ir, node);
    Index index;
    if (use->repeated.site || !read_index(use->request, node, &index))
        return;
    int64_t reach = llabs(ir_affine_factor(&index.form, IR_THREAD_ID, use->axis)) * use->request->ir->block[use->axis];
    if (reach > 0 && reach < index.length)
        use->repeated = index;
}

static bool find_repeated_index(const LaunchRequest *request, uint32_t axis, Index *index) {
    BlockUse use = {.request = request, .axis = axis, .follows_block = memory_alloc(request->ir->node_count + 1)};
    ir_walk(&request->ir->body, find_block_use, &use);
    free(use.follows_block);
    *index = use.repeated;
    return use.repeated.site && !use.uses_block;
}

bool lint_repeated_index(const LaunchRequest *request, Diag *warning) {
    const Geometry *geometry = &request->geometry;
    for (uint32_t axis = 0; axis < 3; axis++) {
        Index index;
        if (geometry->grid[axis] < 2 || !find_repeated_index(request, axis, &index))
            continue;
        char name = axis_names[axis];
        diag_lint(warning, request->site, "all %d blocks of this launch use the same elements of %s",
                  geometry->grid[axis], index.site->subject);
        diag_label(warning, index.site->span, "thread_idx_%c only counts from 0 to %d, in each block", name,
                   geometry->block[axis] - 1);
        diag_hint(warning, "for a thread's place in the whole launch, write global_idx_%c", name);
        return true;
    }
    return false;
}

/* How the global id along one axis of the launch indexes the axes of vectors. */
typedef struct AxisUse {
    Index shortest;   /* it has no site if there is none */
    bool has_offsets; /* some index adds a constant to the id, as a stencil's do */
} AxisUse;

typedef struct AxisUses {
    const LaunchRequest *request;
    AxisUse of[3];
} AxisUses;

static void find_axis_use(void *context, IrNode *node) {
    AxisUses *uses = context;
    Index index;
    int64_t strides[3];
    if (!read_index(uses->request, node, &index) || index.site->kind != IR_SITE_AXIS ||
        !ir_global_strides(&index.form, uses->request->ir->block, strides) || strides[0] + strides[1] + strides[2] != 1)
        return;
    for (uint32_t axis = 0; axis < 3; axis++) {
        AxisUse *use = &uses->of[axis];
        if (strides[axis] == 0)
            continue;
        use->has_offsets |= index.form.constant != 0;
        if (!use->shortest.site || index.length < use->shortest.length)
            use->shortest = index;
    }
}

/* Whether the threads along `axis` are as many as a launch over that length would have. */
static bool is_sized_for(const Geometry *geometry, int axis, int64_t length) {
    int64_t spare = geometry->threads[axis] - length;
    return spare >= 0 && spare < (geometry->is_exact ? 1 : geometry->block[axis]);
}

/* One axis has too few threads and the other too many, and each has what the other needs, less any border. */
static bool looks_swapped(const Geometry *geometry, const AxisUse *uses, int few, int many) {
    int32_t longer = uses[few].shortest.length, shorter = uses[many].shortest.length;
    int widest_border = uses[few].has_offsets || uses[many].has_offsets ? MAX_BORDER : 0;
    for (int border = 0; border <= widest_border; border++)
        if (geometry->threads[few] < longer - border && geometry->threads[many] > shorter &&
            is_sized_for(geometry, few, shorter - border) && is_sized_for(geometry, many, longer - border))
            return true;
    return false;
}

/* The launch has only x, or its grid or its block alone has. A stencil over three rows has one thread for them too, but
 * it has offsets. */
static bool looks_missing(const Geometry *geometry, const AxisUse *use, int axis) {
    const int32_t *grid = geometry->grid, *block = geometry->block;
    int32_t length = use->shortest.length;
    if (axis == 0 || length - geometry->threads[axis] <= (use->has_offsets ? MAX_BORDER : 0))
        return false;
    if (geometry->is_exact)
        return geometry->threads[axis] == 1;
    bool grid_lacks_it = grid[axis] == 1 && (block[axis] == 1 || grid[0] > 1);
    bool block_lacks_it = block[axis] == 1 && grid[axis] == (length - 1) / block[0] + 1;
    return grid_lacks_it || block_lacks_it;
}

static void warn_of_axis(const LaunchRequest *request, const AxisUse *uses, int axis, const char *guess,
                         Diag *warning) {
    const Index *index = &uses[axis].shortest;
    int32_t threads = request->geometry.threads[axis];
    diag_lint(warning, request->site, "this launch has %d thread%s along %c, but %s has %d elements that way: %s",
              threads, threads == 1 ? "" : "s", axis_names[axis], index->site->subject, index->length, guess);
    diag_label(warning, index->site->span, "global_idx_%c indexes its axis %d", axis_names[axis], index->site->detail);
    Buffer sizes = {0};
    for (int each = 0; each < 3 && (each < 2 || uses[each].shortest.site); each++)
        buffer_printf(&sizes, "%s%d", each ? ", " : "", uses[each].shortest.site ? uses[each].shortest.length : 1);
    diag_hint(warning, "a shape is (rows, columns), and a launch is (x, y): a thread for each element is ~threads:(%s)",
              sizes.data);
    buffer_release(&sizes);
}

bool lint_axes(const LaunchRequest *request, Diag *warning) {
    AxisUses uses = {.request = request};
    ir_walk(&request->ir->body, find_axis_use, &uses);
    for (int axis = 0; axis < 3; axis++) {
        for (int other = 0; other < 3; other++) {
            if (other == axis || !uses.of[axis].shortest.site || !uses.of[other].shortest.site)
                continue;
            bool is_swapped = looks_swapped(&request->geometry, uses.of, axis, other);
            if (!is_swapped && !looks_missing(&request->geometry, &uses.of[axis], axis))
                continue;
            warn_of_axis(request, uses.of, axis, is_swapped ? "are its axes swapped?" : "is an axis missing?", warning);
            if (is_swapped)
                diag_hint(warning, "or else swap global_idx_%c and global_idx_%c in the kernel",
                          axis_names[MIN(axis, other)], axis_names[MAX(axis, other)]);
            return true;
        }
    }
    return false;
}
