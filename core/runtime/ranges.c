/* Windows for reading, and writing through. */
#include "core/runtime/ranges.h"

#include "core/runtime/residence.h"

/* Ranges may cost this part of a bulk copy before one is made. */
enum { ALLOWANCE_SHARE = 8 };

ByteRange range_of_view(const Vector *view) {
    ViewSpan span = view_span(view);
    return (ByteRange){(size_t)span.first * view->kind->size, (size_t)span.end * view->kind->size};
}

static size_t range_size(ByteRange range) {
    return range.end - range.first;
}

/* Whether moving the range alone is still worthwhile. If so, it is paid for. */
static bool charge(Storage *storage, ByteRange range) {
    if (storage->size <= TRANSFER_LATENCY_BYTES || range_size(range) > storage->size / 2 ||
        storage->range_costs >= storage->size / ALLOWANCE_SHARE)
        return false;
    storage->range_costs += TRANSFER_LATENCY_BYTES + range_size(range);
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
    if (!charge(storage, range))
        return residence_bring_home(storage, diag);
    if (!residence_transfer(storage, residence_current_copy(storage, NULL), COMMAND_DOWNLOAD, range, diag))
        return false;
    bool adjoins = range.first <= window->end && range.end >= window->first;
    *window = adjoins ? (ByteRange){MIN(range.first, window->first), MAX(range.end, window->end)} : range;
    return true;
}

bool range_begin_write(RangeWrite *write, Diag *diag) {
    Storage *storage = write->storage;
    /* What is passed on is the whole range, so any of it that is not written must be current already. */
    if (!write->is_dense && !range_fetch(storage, write->range, diag))
        return false;
    const Copy *copy = residence_current_copy(storage, NULL);
    bool replaces_all = write->is_dense && range_size(write->range) == storage->size;
    if (copy && charge(storage, write->range))
        write->passed_to = copy->device;
    if (!(replaces_all || write->passed_to ? residence_provide_host(storage, diag)
                                           : residence_bring_home(storage, diag)))
        return false;
    storage->host_is_fresh = false;
    return true;
}

/* The host's copy stays as current as it was, and so does its window, since both have the new bytes. */
static bool pass_on(const RangeWrite *write, Diag *diag) {
    Storage *storage = write->storage;
    if (!residence_transfer(storage, residence_current_copy(storage, write->passed_to), COMMAND_UPLOAD, write->range,
                            diag))
        return false;
    storage->is_untouched = false;
    for (size_t i = 0; i < storage->copies.count; i++)
        storage->copies.items[i].is_current = storage->copies.items[i].device == write->passed_to;
    return true;
}

bool range_end_write(const RangeWrite *write, bool is_complete, Diag *diag) {
    Storage *storage = write->storage;
    if (!is_complete) {
        diag_interrupted(diag, NO_SPAN);
    } else if (!write->passed_to) {
        residence_mark_written(storage, NULL);
        return true;
    } else if (pass_on(write, diag)) {
        return true;
    }
    /* A host copy that was stale stays so, or older elements than the device's would come back. */
    if (storage->host_is_current)
        residence_mark_written(storage, NULL);
    storage->window = (ByteRange){0};
    return false;
}
