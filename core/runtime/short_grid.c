/* Finds the grid that was rounded down, as in ~grid:(n / 256).
 *
 * With the launch's scalars known, an index at the global id is a sum of the ids times constants, however it was
 * written. Those constants are the strides of the data, which give its extent along each axis. */
#include "core/runtime/short_grid.h"

#include "core/ir/analysis/affine.h"

#include <inttypes.h>

/* The step of the index for one step of the global id along each axis. False if it depends on anything else. */
static bool global_strides(const LaunchRequest *request, const IrNode *index, int64_t strides[3]) {
    IrAffine form = ir_affine(index, &(IrLaunchValues){request->scalars, request->geometry.grid});
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].node->op != IR_THREAD_ID && form.terms[i].node->op != IR_BLOCK_ID)
            return false;
    for (int axis = 0; axis < 3; axis++) {
        int32_t block = request->geometry.block[axis], block_factor = ir_affine_factor(&form, IR_BLOCK_ID, axis);
        strides[axis] = block == 1 ? block_factor : ir_affine_factor(&form, IR_THREAD_ID, axis);
        if (strides[axis] < 0 || strides[axis] * block != block_factor)
            return false;
    }
    return form.constant == 0;
}

/* An axis reaches to the next larger stride, and the outermost to the vector's end. 0 if that is no whole number. */
static int64_t extent_along(const int64_t strides[3], int axis, int64_t length) {
    int64_t next = length;
    for (int other = 0; other < 3; other++)
        if (other != axis && strides[other] >= strides[axis])
            next = MIN(next, strides[other]);
    return next % strides[axis] == 0 ? next / strides[axis] : 0;
}

/* The elements that a store at this index misses; 0 if the grid covers them, or is clearly not meant to. */
static int64_t missed_by(const LaunchRequest *request, const IrNode *index, int64_t length) {
    const Geometry *geometry = &request->geometry;
    int64_t strides[3], whole = 1, covered = 1;
    if (!global_strides(request, index, strides))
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
    int64_t length = search->request->vectors[node->memory->slot]->shape.length;
    int64_t missed = missed_by(search->request, node->args[0], length);
    if (!search->write || missed < search->missed) {
        search->write = node;
        search->missed = missed;
    }
}

static void warn(const Search *search, Sink *sink) {
    const LaunchRequest *request = search->request;
    Diag warning = {0};
    diag_lint(&warning, request->site, "the grid stops short of %s, and leaves %" PRId64 " element%s untouched",
              search->memory->name, search->missed, search->missed == 1 ? "" : "s");
    diag_label(&warning, search->write->span, "%s has %d elements, and each thread writes its own",
               search->memory->name, request->vectors[search->memory->slot]->shape.length);
    diag_hint(&warning, "round the grid up, as in (n + %d) / %d, and test the index in the kernel; or use ~threads",
              request->geometry.block[0] - 1, request->geometry.block[0]);
    sink->warn(sink, &warning);
    diag_clear(&warning);
}

static bool warn_if_short(const LaunchRequest *request, Sink *sink) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++) {
        Search search = {.request = request, .memory = ir->memories.items[i]};
        if (search.memory->space == IR_VECTOR && search.memory->is_written)
            ir_walk(&ir->body, visit_write, &search);
        if (search.missed > 0) {
            warn(&search, sink);
            return true;
        }
    }
    return false;
}

/* Never 0, which a new entry has. */
static uint64_t digest_sizes(const LaunchRequest *request) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t digest = 0;
    for (int axis = 0; axis < 3; axis++)
        digest = (digest + (uint64_t)request->geometry.grid[axis]) * multiplier;
    for (uint32_t slot = 0; slot < request->ir->vector_count; slot++)
        digest = (digest + (uint64_t)request->vectors[slot]->shape.length) * multiplier;
    return digest << 1 | 1;
}

static CheckedLaunch *entry_for(ShortGridMemo *memo, Span site, uint64_t fingerprint) {
    for (size_t i = 0; i < MIN(memo->count, (size_t)SHORT_GRID_MEMO_SIZE); i++) {
        CheckedLaunch *entry = &memo->entries[i];
        if (entry->fingerprint == fingerprint && entry->site.source == site.source && entry->site.start == site.start)
            return entry;
    }
    CheckedLaunch *entry = &memo->entries[memo->count++ % SHORT_GRID_MEMO_SIZE];
    source_retain(site.source);
    source_release(entry->site.source);
    *entry = (CheckedLaunch){.site = site, .fingerprint = fingerprint};
    return entry;
}

void short_grid_check(ShortGridMemo *memo, const LaunchRequest *request, Sink *sink) {
    if (request->geometry.is_exact || !span_is_users(request->ir->span))
        return;
    CheckedLaunch *entry = entry_for(memo, request->site, request->ir->fingerprint[0]);
    uint64_t sizes = digest_sizes(request);
    if (entry->has_warned || entry->sizes == sizes)
        return;
    entry->sizes = sizes;
    entry->has_warned = warn_if_short(request, sink);
}

void short_grid_memo_release(ShortGridMemo *memo) {
    for (size_t i = 0; i < SHORT_GRID_MEMO_SIZE; i++)
        source_release(memo->entries[i].site.source);
}
