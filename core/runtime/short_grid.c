/* Finds the grid that was rounded down, as in ~grid:(n / 256).
 *
 * With the launch's scalars known, an index at the global id is a sum of the ids times constants, however it was
 * written. Those constants are the strides of the data, which give its extent along each axis. */
#include "core/ir/analysis/affine.h"
#include "core/runtime/launch_lints.h"

#include <inttypes.h>

/* An axis reaches to the next larger stride, and the outermost to the vector's end. 0 if that is no whole number. */
static int64_t extent_along(const int64_t strides[3], int axis, int64_t length) {
    int64_t next = length;
    for (int other = 0; other < 3; other++)
        if (other != axis && strides[other] >= strides[axis])
            next = MIN(next, strides[other]);
    return next % strides[axis] == 0 ? next / strides[axis] : 0;
}

/* The elements that a store at this index misses; 0 if the grid covers them, or is clearly not meant to. */
static int64_t missed_by(const LaunchRequest *request, const IrNode *index, const Vector *view) {
    int64_t length = view->shape.length;
    const Geometry *geometry = &request->geometry;
    int64_t strides[3], whole = 1, covered = 1;
    IrAffine form = ir_affine(index, &(IrLaunchValues){request->scalars, geometry->grid});
    if (form.constant != view->offset || !ir_global_strides(&form, geometry->block, strides))
        return 0;
    for (int axis = 0; axis < 3; axis++) {
        if (strides[axis] == 0)
            continue;
        int64_t extent = extent_along(strides, axis, length);
        if (extent - geometry->threads[axis] >= geometry->block[axis] || extent * whole > length)
            return 0;
        whole *= extent;
        covered *= MIN(extent, geometry->threads[axis]);
    }
    return whole == length ? length - covered : 0;
}

typedef struct Search {
    const LaunchRequest *request;
    const IrMemory *memory;
    const IrNode *write; /* the one that misses the fewest elements, of all that write the memory */
    int64_t missed;
} Search;

static void visit_write(void *context, IrNode *node) {
    Search *search = context;
    if (node->memory != search->memory || node->op == IR_LOAD)
        return;
    int64_t missed = missed_by(search->request, node->args[0], search->request->vectors[node->memory->slot]);
    if (!search->write || missed < search->missed) {
        search->write = node;
        search->missed = missed;
    }
}

static void warn(const Search *search, Diag *warning) {
    const LaunchRequest *request = search->request;
    diag_lint(warning, request->site, "the grid stops short of %s, and leaves %" PRId64 " element%s untouched",
              search->memory->name, search->missed, search->missed == 1 ? "" : "s");
    diag_label(warning, search->write->span, "%s has %d elements, and each thread writes its own", search->memory->name,
               request->vectors[search->memory->slot]->shape.length);
    diag_hint(warning, "round the grid up, as in (n + %d) / %d, and test the index in the kernel; or use ~threads",
              request->geometry.block[0] - 1, request->geometry.block[0]);
}

bool lint_short_grid(const LaunchRequest *request, Diag *warning) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++) {
        Search search = {.request = request, .memory = ir->memories.items[i]};
        if (search.memory->space == IR_VECTOR && search.memory->is_written)
            ir_walk(&ir->body, visit_write, &search);
        if (search.missed > 0) {
            warn(&search, warning);
            return true;
        }
    }
    return false;
}
