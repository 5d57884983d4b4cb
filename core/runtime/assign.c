/* Copying and filling views. */
#include "core/runtime/assign.h"

#include "core/array/strided.h"
#include "core/runtime/state.h"

static bool write_from_host(const Vector *target, const void *from, const Vector *source, Diag *diag) {
    Storage *storage = target->storage;
    bool replaces_all = vector_size(target) == storage->size;
    if (!(replaces_all ? vector_begin_replacing(target, diag) : vector_host_data(target, ACCESS_WRITE, diag)))
        return false;
    if (!strided_copy(storage->runtime->interrupt, storage->host, target, from, source))
        return diag_interrupted(diag, NO_SPAN);
    return vector_host_data(target, ACCESS_REPLACE, diag) != NULL;
}

bool vector_assign(const Vector *target, const Vector *source, Diag *diag) {
    if (target->shape.length == 0 || view_same_elements(target, source))
        return true;
    if (view_may_overlap(target, source) && !(view_is_contiguous(target) && view_is_contiguous(source))) {
        Vector *apart = vector_copy(source, diag);
        bool is_done = apart && vector_assign(target, apart, diag);
        vector_destroy(apart);
        return is_done;
    }
    return vector_host_data(source, ACCESS_READ, diag) && write_from_host(target, source->storage->host, source, diag);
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
    bool is_done = between && assign_range(source, start, between, false, diag) &&
                   assign_range(target, target_start, between, true, diag);
    vector_destroy(between);
    return is_done;
}

bool vector_fill(const Vector *target, const void *element, Diag *diag) {
    const char *bytes = element;
    bool is_zero = bytes[0] == 0 && memcmp(bytes, bytes + 1, target->kind->size - 1) == 0;
    if (is_zero && vector_size(target) == target->storage->size)
        return vector_clear(target) || diag_interrupted(diag, NO_SPAN);
    Vector one = view_whole(target->kind, NULL, shape_flat(1)), repeated = view_broadcast(&one, target->shape);
    return target->shape.length == 0 || write_from_host(target, element, &repeated, diag);
}

Vector *vector_copy(const Vector *source, Diag *diag) {
    Vector *copy = vector_create(source->storage->runtime, source->kind, source->shape, diag);
    if (copy && vector_assign(copy, source, diag))
        return copy;
    vector_destroy(copy);
    return NULL;
}
