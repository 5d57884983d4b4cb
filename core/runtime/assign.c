/* Choosing where a copy or a fill is done. Elements that only a device has are worked on there, so that a loop of
 * launches with copies between them never waits for the bus; whatever else is done on the host. */
#include "core/runtime/assign.h"

#include "core/array/strided.h"
#include "core/base/bulk.h"
#include "core/runtime/device_copy.h"
#include "core/runtime/ranges.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

static bool covers_storage(const Vector *view) {
    return vector_size(view) == view->storage->size;
}

static bool is_large(const Vector *view) {
    return vector_size(view) > TRANSFER_LATENCY_BYTES;
}

/* The device with a current copy, if it can work on the view; or NULL. */
static Device *holder_of(const Vector *view) {
    const Copy *copy = residence_current_copy(view->storage, NULL);
    return copy && device_can_copy(copy->device, view) ? copy->device : NULL;
}

static bool write_from_host(const Vector *target, const void *from, const Vector *source, Diag *diag) {
    RangeWrite write = {target->storage, view_bytes(target), .is_dense = false};
    write.is_dense = write.range.end - write.range.first == vector_size(target);
    if (!range_begin_write(&write, diag))
        return false;
    bool is_complete = strided_copy(target->storage->runtime->interrupt, target->storage->host, target, from, source);
    return range_end_write(&write, is_complete, diag);
}

static bool copy_on_host(const Vector *target, const Vector *source, Diag *diag) {
    return range_fetch(source->storage, view_bytes(source), diag) &&
           write_from_host(target, source->storage->host, source, diag);
}

/* A device that is full only means that the work is done on the host instead. */
static bool may_try_on_host(const Vector *target, const Device *device, Diag *diag) {
    if (*target->storage->runtime->interrupt || !device->use)
        return false;
    diag_clear(diag);
    return true;
}

static bool copy_on(Device *device, const Vector *target, const Vector *source, Diag *diag) {
    if (device && device_copy(device, target, source, diag))
        return true;
    return (!device || may_try_on_host(target, device, diag)) && copy_on_host(target, source, diag);
}

/* By way of a new vector, which is filled on that device, or for NULL on the host. */
static bool copy_in_two_steps(Device *first, Device *second, const Vector *target, const Vector *source, Diag *diag) {
    Vector *between = vector_create(source->storage->runtime, source->kind, source->shape, diag);
    if (!between)
        return false;
    vector_forgo_zeros(between);
    bool is_done = copy_on(first, between, source, diag) && copy_on(second, target, between, diag);
    vector_destroy(between);
    return is_done;
}

/* Where the source is, if the target is there too or can be made there from nothing; or NULL. A new vector that is
 * small is left to the host, which most likely wants to look at it. */
static Device *shared_device(const Vector *target, const Vector *source) {
    Device *device = holder_of(source);
    if (!device || target->kind != source->kind || !device_can_copy(device, target))
        return NULL;
    bool gains = residence_is_away(source->storage) || residence_is_away(target->storage) || is_large(source);
    size_t small = device->is_gpu ? WINDOW_BYTES : TRANSFER_LATENCY_BYTES;
    bool can_be_made = target->storage->is_untouched && target->storage->size > small;
    return gains && (can_be_made || residence_current_copy(target->storage, device)) ? device : NULL;
}

/* The device that alone has a view which the host could only reach by moving far more than its elements; or NULL. */
static Device *scattered_on(const Vector *view) {
    ByteRange range = view_bytes(view);
    bool is_scattered = range.end - range.first > vector_size(view) + TRANSFER_LATENCY_BYTES;
    return is_scattered && residence_is_away(view->storage) ? holder_of(view) : NULL;
}

bool vector_assign(const Vector *target, const Vector *source, Diag *diag) {
    if (target->shape.length == 0 || view_same_elements(target, source))
        return true;
    Device *device = shared_device(target, source);
    bool is_a_move = !device && view_is_contiguous(target) && view_is_contiguous(source);
    if (view_may_overlap(target, source) && !is_a_move)
        return copy_in_two_steps(device, device, target, source, diag);
    if (device)
        return copy_on(device, target, source, diag);
    Device *gatherer = scattered_on(source), *scatterer = target->kind == source->kind ? scattered_on(target) : NULL;
    if (gatherer || scatterer)
        return copy_in_two_steps(gatherer, scatterer, target, source, diag);
    return copy_on_host(target, source, diag);
}

/* Between a range of any view and a flat, contiguous one, a part at a time. */
static bool assign_range(const Vector *view, int32_t start, const Vector *flat, bool writes_view, Diag *diag) {
    for (int32_t done = 0; done < flat->shape.length;) {
        Vector part = view_leading_part(view, start + done, flat->shape.length - done);
        Vector run = view_leading_part(flat, done, part.shape.length);
        run = view_reshape(&run, part.shape);
        if (!(writes_view ? vector_assign(&part, &run, diag) : vector_assign(&run, &part, diag)))
            return false;
        done += part.shape.length;
    }
    return true;
}

bool vector_blit(const Vector *target, int32_t target_start, const Vector *source, int32_t start, int32_t count,
                 Diag *diag) {
    if (count == 0)
        return true;
    /* Host loops make many short copies, which cutting views would slow several times over. */
    void *to = view_is_contiguous(target) ? vector_writable_element(target, target_start) : NULL;
    const void *from = view_is_contiguous(source) ? vector_readable_element(source, start) : NULL;
    if (to && from && target->kind == source->kind)
        return bulk_move(target->storage->runtime->interrupt, to, from, (size_t)count * target->kind->size) ||
               diag_interrupted(diag, NO_SPAN);
    bool are_apart = !view_may_overlap(target, source);
    if (view_is_contiguous(source) && (are_apart || view_is_contiguous(target))) {
        Vector range = view_leading_part(source, start, count);
        return assign_range(target, target_start, &range, true, diag);
    }
    if (view_is_contiguous(target) && are_apart) {
        Vector range = view_leading_part(target, target_start, count);
        return assign_range(source, start, &range, false, diag);
    }
    Vector *between = vector_create(source->storage->runtime, source->kind, shape_flat(count), diag);
    if (between)
        vector_forgo_zeros(between);
    bool is_done = between && assign_range(source, start, between, false, diag) &&
                   assign_range(target, target_start, between, true, diag);
    vector_destroy(between);
    return is_done;
}

/* Where the target lives. A large one that is replaced whole goes to the GPU that is in use, which is where it will
 * most likely be wanted, and is many times faster. */
static Device *device_to_fill(const Vector *target) {
    const Storage *storage = target->storage;
    if (residence_is_away(storage))
        return holder_of(target);
    if (!covers_storage(target) || !is_large(target))
        return NULL;
    Device *selected = storage->runtime->selected;
    bool is_in_use = selected && selected->is_gpu && selected->use && device_can_copy(selected, target);
    return storage->is_untouched && is_in_use ? selected : holder_of(target);
}

bool vector_fill(const Vector *target, const void *element, Diag *diag) {
    if (target->shape.length == 0)
        return true;
    void *to = view_is_contiguous(target) && !is_large(target) ? vector_writable_element(target, 0) : NULL;
    if (to) /* which is too short to be interrupted */
        return bulk_fill(target->storage->runtime->interrupt, to, vector_size(target), element, target->kind->size);
    const char *bytes = element;
    bool is_zero = bytes[0] == 0 && memcmp(bytes, bytes + 1, target->kind->size - 1) == 0;
    if (is_zero && covers_storage(target) && !storage_is_shared(target->storage)) {
        residence_mark_cleared(target->storage);
        return true;
    }
    Device *device = device_to_fill(target);
    if (device && device_fill(device, target, element, diag))
        return true;
    if (device && !may_try_on_host(target, device, diag))
        return false;
    Vector one = view_whole(target->kind, NULL, shape_flat(1)), repeated = view_broadcast(&one, target->shape);
    return write_from_host(target, element, &repeated, diag);
}

Vector *vector_copy(const Vector *source, Diag *diag) {
    Vector *copy = vector_create(source->storage->runtime, source->kind, source->shape, diag);
    if (!copy)
        return NULL;
    vector_forgo_zeros(copy);
    if (vector_assign(copy, source, diag))
        return copy;
    vector_destroy(copy);
    return NULL;
}
