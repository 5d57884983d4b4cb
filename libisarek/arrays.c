/* The host's arrays as vectors, and vectors as its arrays. Neither way copies. */
#include "core/library/handles.h"
#include "core/runtime/assign.h"
#include "core/runtime/loans.h"
#include "libisarek/state.h"

#include <stdlib.h>

/* After a host function was lent so much, a collection costs little beside it, and lets the host free its arrays. */
enum { BYTES_WORTH_A_COLLECTION = 4 << 20 };

static const Kind *kind_of(const IsarekArray *array) {
    static const ScalarClass classes[] = {[ISAREK_CLASS_BOOL] = SCALAR_CLASS_BOOL,
                                          [ISAREK_CLASS_SIGNED] = SCALAR_CLASS_SIGNED,
                                          [ISAREK_CLASS_UNSIGNED] = SCALAR_CLASS_UNSIGNED,
                                          [ISAREK_CLASS_FLOAT] = SCALAR_CLASS_FLOAT};
    size_t size = array->element_size;
    switch (array->element) {
    case ISAREK_CLASS_OTHER: return NULL;
    case ISAREK_CLASS_BFLOAT: return size == 2 ? kind_number(SCALAR_BFLOAT16) : NULL;
    case ISAREK_CLASS_COMPLEX:
        return size == 8 || size == 16 ? kind_complex(size == 8 ? SCALAR_FLOAT32 : SCALAR_FLOAT64) : NULL;
    default: {
        ScalarType scalar = scalar_sized(classes[array->element], (uint32_t)size);
        return scalar ? kind_number(scalar) : NULL;
    }
    }
}

static IsarekClass class_of(const Kind *kind) {
    if (kind->tag == KIND_COMPLEX)
        return ISAREK_CLASS_COMPLEX;
    if (kind->scalar == SCALAR_NONE)
        return ISAREK_CLASS_OTHER;
    switch (scalar_info(kind->scalar)->class) {
    case SCALAR_CLASS_BOOL: return ISAREK_CLASS_BOOL;
    case SCALAR_CLASS_SIGNED: return ISAREK_CLASS_SIGNED;
    case SCALAR_CLASS_UNSIGNED: return ISAREK_CLASS_UNSIGNED;
    default: return kind->scalar == SCALAR_BFLOAT16 ? ISAREK_CLASS_BFLOAT : ISAREK_CLASS_FLOAT;
    }
}

/* An array as the runtime takes it, but for its device; or else what is wrong with it. */
static const char *describe(const IsarekArray *array, Loan *loan) {
    *loan = (Loan){.view = {.kind = kind_of(array), .shape.rank = MAX(array->rank, 1), .shape.axes = {1}},
                   .first = array->data,
                   .release = array->release,
                   .owner = array->owner};
    Vector *view = &loan->view;
    if (array->rank > SHAPE_MAX_RANK)
        return "it has more than six axes";
    if (!view->kind)
        return "no vector has elements of its type";
    int64_t size = view->kind->size, length = 1, low = 0, high = 0;
    view->is_read_only = array->is_read_only;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t count = array->shape[axis], stride = count > 1 ? array->strides[axis] : 0;
        if (stride % size != 0)
            return "its elements are not a whole number of elements apart";
        if (count > INT32_MAX || (length *= count) > INT32_MAX || llabs(stride / size) > INT32_MAX)
            return "a vector has fewer than 2^31 elements";
        view->shape.axes[axis] = (int32_t)count;
        view->strides[axis] = (int32_t)(stride / size);
        view->is_read_only |= count > 1 && stride == 0;
        *(stride < 0 ? &low : &high) += MAX(count - 1, 0) * (stride / size);
    }
    if (high - low >= INT32_MAX)
        return "its elements lie 2^31 or more places apart";
    if ((uintptr_t)array->data % (array->is_on_cuda ? size : view->kind->align) != 0)
        return "its elements are not aligned";
    if (length > 0)
        loan->extent = (Extent){loan->first + low * size, loan->first + (high + 1) * size};
    return NULL;
}

void arrays_list(Call *call, const IsarekValue *values, size_t count) {
    for (const IsarekValue *value = values; value < values + count; value++) {
        if (value->tag == ISAREK_ARRAY) {
            LIST_PUSH(&call->arena, &call->offers, (Offer){.array = value->as.array});
            Offer *offer = &call->offers.items[call->offers.count - 1];
            offer->problem = describe(offer->array, &offer->loan);
        } else if (value->tag == ISAREK_TUPLE || value->tag == ISAREK_LIST || value->tag == ISAREK_RECORD) {
            arrays_list(call, value->as.list.items, value->as.list.count);
        }
    }
}

/* Arrays of one call that overlap must be views of one storage, or a launch would take them to be apart. */
static void cover_neighbours(const Call *call, const Offer *offer, Loan *loan) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const Offer *each = call->offers.items; each < call->offers.items + call->offers.count; each++) {
            const Loan *other = &each->loan;
            if (each == offer || each->array->is_on_cuda != offer->array->is_on_cuda || each->problem ||
                !extents_meet(loan->extent, other->extent) || other->view.kind != loan->view.kind ||
                (other->first - loan->first) % other->view.kind->size != 0)
                continue;
            has_grown |= other->extent.low < loan->extent.low || other->extent.high > loan->extent.high;
            loan->extent =
                (Extent){MIN(loan->extent.low, other->extent.low), MAX(loan->extent.high, other->extent.high)};
        }
    }
}

Value array_to_vector(Call *call, const IsarekArray *array) {
    Offer *offer = call->offers.items;
    while (offer->array != array)
        offer++;
    Loan loan = offer->loan;
    if (offer->problem && !loan.view.kind && array->element_name)
        return value_refuse(call, "is an array of %s, which no vector holds", array->element_name);
    if (offer->problem)
        return value_refuse(call, "cannot become a vector: %s", offer->problem);
    Runtime *runtime = vm_runtime(call->vm);
    if (array->is_on_cuda && !(loan.device = loans_find_cuda(runtime, array->cuda_ordinal, &call->diag)))
        return VALUE_RAISED;
    cover_neighbours(call, offer, &loan);
    Vector *vector = loans_borrow(runtime, &loan, &call->diag);
    if (!vector)
        return VALUE_RAISED;
    /* A launch frees it at once. Otherwise its size hastens the collection that will. */
    return offer->vector =
               vm_root(call->vm, handle_of_vector(call->vm, vector, call->is_launch ? 0 : vector_size(vector)));
}

void arrays_return(Call *call) {
    size_t lent = 0;
    for (const Offer *offer = call->offers.items; offer < call->offers.items + call->offers.count; offer++) {
        if (!offer->vector) {
            if (offer->array->release)
                offer->array->release(offer->array->owner);
        } else if (call->is_launch) {
            vector_destroy(handle_vector(offer->vector));
            as_foreign(offer->vector)->data = NULL;
        } else {
            lent += vector_size(handle_vector(offer->vector));
        }
    }
    if (lent >= BYTES_WORTH_A_COLLECTION)
        vm_collect(call->vm);
}

static void release_shared(void *handle) {
    isarek_release(handle);
}

static void fill_in(IsarekArray *array, const Vector *vector, const Device *device) {
    *array = (IsarekArray){.element = class_of(vector->kind),
                           .element_size = vector->kind->size,
                           .element_name = vector->kind->name,
                           .rank = vector->shape.rank,
                           .is_read_only = vector->is_read_only,
                           .is_on_cuda = device != NULL,
                           .cuda_ordinal = device ? device->ordinal : 0};
    for (int axis = 0; axis < array->rank; axis++) {
        array->shape[axis] = vector->shape.axes[axis];
        array->strides[axis] = (int64_t)vector->strides[axis] * vector->kind->size;
    }
}

bool array_share(Call *call, Value value, IsarekSharing how, IsarekArray *array) {
    const Vector *vector = handle_vector(value);
    Device *device = how == ISAREK_ON_HOST ? NULL : loans_natural_place(vector);
    fill_in(array, vector, device);
    if (how == ISAREK_DESCRIBE)
        return true;
    Vector *copy = NULL;
    if (!loans_can_lend(vector, device)) {
        if (!(vector = copy = vector_copy(vector, &call->diag)))
            return false;
        fill_in(array, copy, NULL);
        array->is_read_only = true;
    }
    Vector *lent = loans_lend(vector, device, &array->data, &call->diag);
    vector_destroy(copy);
    if (!lent)
        return false;
    IsarekHandle *handle = handle_create(call, 0, NULL);
    handle->lent = lent;
    array->release = release_shared;
    array->owner = handle;
    return true;
}
