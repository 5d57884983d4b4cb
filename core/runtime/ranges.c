/* Windows for reading, and unsent ranges for writing. */
#include "core/runtime/ranges.h"

#include "core/runtime/residence.h"

/* Ranges may cost this part of a bulk copy before one is made. */
enum { ALLOWANCE_SHARE = 8 };
/* What a write costs that joins one which is still unsent: no transfer, but a slower way to the element. */
enum { JOINED_WRITE_BYTES = 256 };

static size_t range_size(ByteRange range) {
    return range.end - range.first;
}

static bool ranges_adjoin(ByteRange a, ByteRange b) {
    return range_size(a) > 0 && a.first <= b.end && b.first <= a.end;
}

/* `later`, with `earlier` too if they make one range. */
static ByteRange extend(ByteRange earlier, ByteRange later) {
    if (!ranges_adjoin(earlier, later))
        return later;
    return (ByteRange){MIN(earlier.first, later.first), MAX(earlier.end, later.end)};
}

/* Whether moving the range alone is still worthwhile. If so, it is paid for. */
static bool charge(Storage *storage, ByteRange range, size_t overhead) {
    if (storage->size <= TRANSFER_LATENCY_BYTES || range_size(range) > storage->size / 2 ||
        storage->range_costs >= storage->size / ALLOWANCE_SHARE)
        return false;
    storage->range_costs += overhead + range_size(range);
    return true;
}

/* Whole windows; and, for a reader that has just walked off either end of the last one, as much again as that had. */
static ByteRange plan_download(const Storage *storage, ByteRange wanted) {
    ByteRange window = storage->window;
    ByteRange range = {wanted.first / WINDOW_BYTES * WINDOW_BYTES,
                       (wanted.end + WINDOW_BYTES - 1) / WINDOW_BYTES * WINDOW_BYTES};
    if (range.first >= window.first && range.first <= window.end)
        range = (ByteRange){window.end, MAX(range.end, window.end + range_size(window))};
    else if (range.end <= window.end && range.end >= window.first)
        range = (ByteRange){MIN(range.first, window.first - MIN(window.first, range_size(window))), window.first};
    range.end = MIN(range.end, storage->size);
    return range;
}

bool range_fetch(Storage *storage, ByteRange range, Diag *diag) {
    ByteRange *window = &storage->window;
    if (!residence_is_away(storage))
        return residence_bring_home(storage, diag);
    if (!residence_provide_host(storage, diag))
        return false;
    if (range_size(range) == 0 || (window->first <= range.first && range.end <= window->end))
        return true;
    range = plan_download(storage, range);
    if (!charge(storage, range, TRANSFER_LATENCY_BYTES))
        return residence_bring_home(storage, diag);
    if (!residence_download(storage, range, diag))
        return false;
    *window = extend(*window, range);
    return true;
}

bool range_begin_write(RangeWrite *write, Diag *diag) {
    Storage *storage = write->storage;
    /* What is passed on is the whole range, so any of it that is not written must be current already. */
    if (!write->is_dense && !range_fetch(storage, write->range, diag))
        return false;
    const Copy *copy = residence_current_copy(storage, NULL);
    bool joins = ranges_adjoin(storage->unsent, write->range);
    if (copy && charge(storage, write->range, joins ? JOINED_WRITE_BYTES : TRANSFER_LATENCY_BYTES))
        write->passed_to = copy->device;
    bool is_ready;
    if (write->passed_to)
        is_ready = residence_provide_host(storage, diag) && (joins || residence_flush(storage, diag));
    else if (write->is_dense && range_size(write->range) == storage->size)
        is_ready = residence_provide_host(storage, diag);
    else
        is_ready = residence_bring_home(storage, diag);
    storage->host_is_fresh = false;
    return is_ready;
}

/* The host's copy stays as current as it was, and so does its window, since both have the new bytes. */
static void pass_on(const RangeWrite *write) {
    Storage *storage = write->storage;
    storage->unsent = extend(storage->unsent, write->range);
    storage->is_untouched = false;
    for (size_t i = 0; i < storage->copies.count; i++)
        storage->copies.items[i].is_current = storage->copies.items[i].device == write->passed_to;
}

bool range_end_write(const RangeWrite *write, bool is_complete, Diag *diag) {
    Storage *storage = write->storage;
    if (is_complete && write->passed_to)
        pass_on(write);
    else if (is_complete || storage->host_is_current)
        residence_mark_written(storage, NULL);
    else /* a host copy that was stale stays so, or older elements than the device's would come back */
        storage->window = (ByteRange){0};
    return is_complete || diag_interrupted(diag, NO_SPAN);
}
