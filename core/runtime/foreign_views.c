/* Nothing says which vectors foreign code writes. A view that overlaps another argument is therefore unpacked only
 * where it has changed, or its old elements would undo what the kernel wrote through the other. */
#include "core/runtime/foreign_views.h"

#include "core/base/bulk.h"
#include "core/runtime/assign.h"
#include "core/runtime/state.h"

#include <stdlib.h>

static bool can_be_passed(const Vector *vector) {
    return view_is_contiguous(vector) && vector_size(vector) == vector->storage->size && !vector->is_read_only;
}

static bool are_one_argument(const Vector *a, const Vector *b) {
    return view_same_elements(a, b) && a->is_read_only == b->is_read_only;
}

static bool overlaps_another(const Vector *view, const ForeignArgument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Vector *other = arguments[i].vector;
        if (other && !are_one_argument(view, other) && view_may_overlap(view, other))
            return true;
    }
    return false;
}

static const PackedView *find_packed(const PackedViews *packed, const Vector *view) {
    for (size_t i = 0; i < packed->views.count; i++)
        if (are_one_argument(packed->views.items[i].view, view))
            return &packed->views.items[i];
    return NULL;
}

bool foreign_views_pack(PackedViews *packed, ForeignArgument *arguments, size_t count, Diag *diag) {
    for (size_t i = 0; i < count; i++) {
        const Vector *view = arguments[i].vector;
        if (!view || can_be_passed(view) || find_packed(packed, view))
            continue;
        bool is_watched = view->is_read_only || overlaps_another(view, arguments, count);
        PackedView entry = {view, i + 1, .packed = vector_copy(view, diag)};
        entry.before = entry.packed && is_watched ? vector_copy(entry.packed, diag) : NULL;
        LIST_PUSH(NULL, &packed->views, entry);
        if (!entry.packed || (is_watched && !entry.before))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        const PackedView *entry = arguments[i].vector ? find_packed(packed, arguments[i].vector) : NULL;
        if (entry)
            arguments[i].vector = entry->packed;
    }
    return true;
}

static bool refuse_broadcast(const PackedView *entry, const char *kernel, Diag *diag) {
    diag_error(diag, NO_SPAN, "%s wrote argument %zu, but that is a broadcast, of shape %s, which cannot be written",
               kernel, entry->number, shape_text(&entry->view->shape).text);
    diag_note(diag, "the kernel has run, and what it wrote there is dropped");
    return false;
}

static bool unpack_changes(const PackedView *entry, const char *kernel, Diag *diag) {
    const Vector *view = entry->view;
    const char *after = vector_host_data(entry->packed, ACCESS_READ, diag);
    const char *before = after ? vector_host_data(entry->before, ACCESS_READ, diag) : NULL;
    if (!before)
        return false;
    size_t size = view->kind->size;
    if (memcmp(after, before, vector_size(view)) == 0)
        return true;
    if (view->is_read_only)
        return refuse_broadcast(entry, kernel, diag);
    char *first = vector_host_data(view, ACCESS_WRITE, diag);
    for (int32_t i = 0; first && i < view->shape.length; i++) {
        if (bulk_is_stopped(view->storage->runtime->interrupt, i))
            return diag_interrupted(diag, NO_SPAN);
        if (memcmp(after + i * size, before + i * size, size) != 0)
            memcpy(first + view_distance(view, i) * (ptrdiff_t)size, after + i * size, size);
    }
    return first != NULL;
}

/* Broadcasts come last, so that a refusal loses nothing else. */
bool foreign_views_unpack(const PackedViews *packed, const char *kernel, Diag *diag) {
    for (int wants_broadcasts = 0; wants_broadcasts <= 1; wants_broadcasts++) {
        for (size_t i = 0; i < packed->views.count; i++) {
            const PackedView *entry = &packed->views.items[i];
            if (entry->view->is_read_only != wants_broadcasts)
                continue;
            if (!(entry->before ? unpack_changes(entry, kernel, diag)
                                : vector_assign(entry->view, entry->packed, diag)))
                return false;
        }
    }
    return true;
}

void foreign_views_release(PackedViews *packed) {
    for (size_t i = 0; i < packed->views.count; i++) {
        vector_destroy(packed->views.items[i].packed);
        vector_destroy(packed->views.items[i].before);
    }
    free(packed->views.items);
}
