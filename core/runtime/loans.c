/* Borrowing and lending storage, and keeping the list of what is shared. */
#include "core/runtime/loans.h"

#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <string.h>

/* What a compiled kernel assumes of a buffer's address. */
enum { DEVICE_ALIGNMENT = 16 };

static char *address_at_home(const Storage *storage) {
    for (size_t i = 0; storage->home && i < storage->copies.count; i++)
        if (storage->copies.items[i].device == storage->home)
            return storage->copies.items[i].buffer;
    return storage->home ? NULL : storage->host;
}

static Extent extent_of(const Storage *storage) {
    char *low = address_at_home(storage);
    return (Extent){low, low ? low + storage->size : NULL};
}

bool loans_aliases(const Storage *a, const Storage *b) {
    return a != b && storage_is_shared(a) && storage_is_shared(b) && a->home == b->home &&
           extents_meet(extent_of(a), extent_of(b));
}

/* Views of one storage are compared in elements, so they must all have one size. */
static Storage *find_holder(const Runtime *runtime, const Loan *loan) {
    uint32_t size = loan->view.kind->size;
    for (size_t i = 0; loan->extent.low && i < runtime->shared.count; i++) {
        Storage *storage = runtime->shared.items[i];
        Extent held = extent_of(storage);
        if (storage->home == loan->device && storage->element_size == size && held.low <= loan->extent.low &&
            loan->extent.high <= held.high && (loan->first - held.low) % size == 0)
            return storage;
    }
    return NULL;
}

static Storage *adopt(Runtime *runtime, const Loan *loan) {
    char *low = loan->extent.low;
    Storage wanted = {.runtime = runtime,
                      .home = low ? loan->device : NULL,
                      .element_size = loan->view.kind->size,
                      .is_borrowed = true,
                      .release = loan->release,
                      .owner = loan->owner};
    if (wanted.home) {
        low -= (uintptr_t)low % DEVICE_ALIGNMENT;
        LIST_PUSH(NULL, &wanted.copies, (Copy){.device = loan->device, .buffer = low});
    } else {
        wanted.host = low ? low : loan->first;
    }
    wanted.size = (size_t)(loan->extent.high - low);
    Storage *storage = storage_register(&wanted);
    residence_mark_written(storage, storage->home);
    LIST_PUSH(NULL, &runtime->shared, storage);
    return storage;
}

Vector *loans_borrow(Runtime *runtime, const Loan *loan, Diag *diag) {
    if (loan->device && !runtime_open_device(runtime, loan->device, diag))
        return NULL;
    Storage *holder = find_holder(runtime, loan);
    Vector view = loan->view;
    view.storage = holder ? holder : adopt(runtime, loan);
    if (view.storage->size > 0)
        view.offset = (int32_t)((loan->first - address_at_home(view.storage)) / view.kind->size);
    view = view_settle(view);
    if (view_is_contiguous(&view) && vector_size(&view) == view.storage->size)
        view.form = view.layout = VIEW_WHOLE;
    Vector *vector = vector_share(view);
    /* The holder keeps the memory alive, and the owner may be what keeps this session alive. */
    if (holder && loan->release)
        loan->release(loan->owner);
    return vector;
}

Device *loans_find_cuda(Runtime *runtime, int ordinal, Diag *diag) {
    Device *any = runtime_find_device(runtime, "cuda", diag), *device;
    for (size_t id = 0; any && (device = runtime_device_at(runtime, id)) && device->backend == any->backend; id++)
        if (device->ordinal == ordinal)
            return device;
    if (any)
        diag_error(diag, NO_SPAN, "the array is on CUDA's device %d, which isarek cannot use", ordinal);
    return NULL;
}

Device *loans_home(const Vector *vector) {
    return storage_is_shared(vector->storage) ? vector->storage->home : NULL;
}

Device *loans_natural_place(const Vector *vector) {
    const Storage *storage = vector->storage;
    if (storage_is_shared(storage) || !residence_is_away(storage))
        return loans_home(vector);
    Device *device = residence_current_copy(storage, NULL)->device;
    return device->backend->buffers_are_addresses ? device : NULL;
}

bool loans_can_lend(const Vector *vector, const Device *device) {
    return !storage_is_shared(vector->storage) || vector->storage->home == device;
}

static bool bring_home(Storage *storage, Diag *diag) {
    if (!storage->home)
        return storage->host_is_current || residence_bring_home(storage, diag);
    Vector whole = {.storage = storage};
    return residence_acquire(storage->runtime, storage->home, (Vector *[]){&whole}, 1, &(LaunchVector){0}, diag);
}

Vector *loans_lend(const Vector *vector, Device *device, void **first, Diag *diag) {
    Storage *storage = vector->storage;
    bool was_shared = storage_is_shared(storage);
    storage->home = device;
    if (!bring_home(storage, diag))
        return NULL;
    if (!was_shared)
        LIST_PUSH(NULL, &storage->runtime->shared, storage);
    storage->element_size = vector->kind->size;
    storage->lendings++;
    *first = address_at_home(storage) + (size_t)vector->offset * vector->kind->size;
    return vector_share(*vector);
}

static void unlist(Storage *storage) {
    Runtime *runtime = storage->runtime;
    size_t place = runtime->shared.count - 1;
    while (runtime->shared.items[place] != storage)
        place--;
    runtime->shared.items[place] = runtime->shared.items[--runtime->shared.count];
}

static void take_over(Storage *storage) {
    if (address_at_home(storage))
        residence_mark_written(storage, storage->home);
}

void loans_end_lending(Vector *lent) {
    Storage *storage = lent->storage;
    take_over(storage);
    storage->lendings--;
    if (!storage_is_shared(storage))
        unlist(storage);
    vector_destroy(lent);
}

void loans_forget(Storage *storage) {
    unlist(storage);
    if (storage->release)
        storage->release(storage->owner);
}

void loans_take_over(Runtime *runtime) {
    for (size_t i = 0; i < runtime->shared.count; i++)
        take_over(runtime->shared.items[i]);
}

/* One whose device has been lost has no home left. */
bool loans_hand_back(Runtime *runtime, Diag *diag) {
    bool are_home = true;
    for (size_t i = 0; i < runtime->shared.count; i++)
        if (address_at_home(runtime->shared.items[i]))
            are_home &= bring_home(runtime->shared.items[i], diag);
    return are_home;
}
