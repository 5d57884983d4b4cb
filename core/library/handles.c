/* Vectors and kinds as host values: indexing, comparison and echo. */
#include "core/library/handles.h"

#include "core/base/bulk.h"
#include "core/display/element_text.h"
#include "core/display/elements_table.h"
#include "core/library/element.h"
#include "core/runtime/assign.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

static void echo_kind(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    buffer_printf(out, "<kind %s>", ((const Kind *)data)->name);
}

static const ForeignClass kind_class = {.name = "kind", .echo = echo_kind, .is_kind = true};

Value handle_of_kind(Vm *vm, const Kind *kind) {
    return vm_foreign(vm, &kind_class, (void *)kind, 0);
}

const Kind *handle_kind(Value kind) {
    return as_foreign(kind)->data;
}

int handle_size(Value size, int64_t axes[SHAPE_MAX_RANK]) {
    bool is_tuple = value_is(size, OBJECT_TUPLE);
    int rank = is_tuple ? (int)value_length(size) : 1;
    for (int axis = 0; axis < SHAPE_MAX_RANK; axis++)
        axes[axis] = axis < rank ? as_integer(is_tuple ? as_items(size)[axis] : size) : 1;
    return rank;
}

static char *host_data(Vm *vm, Vector *vector, Access access) {
    Diag diag = {.title = "Failure"};
    char *data = vector_host_data(vector, access, &diag);
    if (!data)
        vm_fail_with(vm, "Failure", &diag);
    return data;
}

/* These two give how far an element is from the first one. False means an exception was raised. */
static bool locate_flat(Vm *vm, const Vector *vector, int64_t index, ptrdiff_t *distance) {
    if (index < 0 || index >= vector->shape.length)
        return refuse(vm, "index %" PRId64 " is out of bounds for a vector of length %d", index, vector->shape.length);
    *distance = view_distance(vector, (int32_t)index);
    return true;
}

static bool locate_in_shape(Vm *vm, const Vector *vector, Value indices, ptrdiff_t *distance) {
    const Shape *shape = &vector->shape;
    int count = (int)value_length(indices);
    if (count != shape->rank)
        return refuse(vm, "this vector has %d %s, but is given %d indices; Vector.reshape gives it a shape",
                      shape->rank, shape->rank == 1 ? "axis" : "axes", count);
    *distance = 0;
    for (int axis = 0; axis < count; axis++) {
        int64_t index = as_integer(as_items(indices)[axis]);
        if (index < 0 || index >= shape->axes[axis])
            return refuse(vm, "index %" PRId64 " is out of bounds for axis %d of a vector, of length %d", index, axis,
                          shape->axes[axis]);
        *distance += index * vector->strides[axis];
    }
    return true;
}

static inline bool locate(Vm *vm, const Vector *vector, Value index, ptrdiff_t *distance) {
    return value_is(index, OBJECT_TUPLE) ? locate_in_shape(vm, vector, index, distance)
                                         : locate_flat(vm, vector, as_integer(index), distance);
}

bool handle_check_writable(Vm *vm, const char *who, const Vector *vector) {
    return !vector->is_read_only ||
           refuse(vm, "%s%sthis view of shape %s is %s, which cannot be written; Vector.copy gives a vector that can",
                  who ? who : "", who ? ": " : "", shape_text(&vector->shape).text, vector_why_read_only(vector));
}

/* This and set_elsewhere are for an element that the host cannot simply touch. They stand apart so that the usual case,
 * which is the inside of every host loop, has no Diag to clear. */
__attribute__((noinline)) static Value get_elsewhere(Vm *vm, const Vector *vector, ptrdiff_t distance) {
    Diag diag = {.title = "Failure"};
    const void *element = vector_read_element(vector, distance, &diag);
    return element ? element_load(vm, vector->kind, element) : vm_fail_with(vm, "Failure", &diag);
}

static Value get(Vm *vm, void *data, Value index) {
    const Vector *vector = data;
    ptrdiff_t distance;
    if (!locate(vm, vector, index, &distance))
        return VALUE_RAISED;
    const void *element = vector_readable_element(vector, distance);
    return element ? element_load(vm, vector->kind, element) : get_elsewhere(vm, vector, distance);
}

__attribute__((noinline)) static Value set_elsewhere(Vm *vm, const Vector *vector, ptrdiff_t distance, Value value) {
    if (!handle_check_writable(vm, NULL, vector))
        return VALUE_RAISED;
    void *element = memory_alloc(vector->kind->size);
    Value result = element_store(vm, vector->kind, element, value);
    Diag diag = {.title = "Failure"};
    if (result != VALUE_RAISED && !vector_write_element(vector, distance, element, &diag))
        result = vm_fail_with(vm, "Failure", &diag);
    free(element);
    return result;
}

static Value set(Vm *vm, void *data, Value index, Value value) {
    const Vector *vector = data;
    ptrdiff_t distance;
    if (!locate(vm, vector, index, &distance))
        return VALUE_RAISED;
    void *element = vector->is_read_only ? NULL : vector_writable_element(vector, distance);
    return element ? element_store(vm, vector->kind, element, value) : set_elsewhere(vm, vector, distance, value);
}

static void destroy(void *data) {
    vector_destroy(data);
}

/* These two are for calls that cannot raise, and give NULL if the elements were lost. The first of them all; and the
 * one at a flat index, which is good until the next is asked for. */
static const char *peek_all(const Vector *vector) {
    Diag diag = {0};
    const char *first = vector_host_data(vector, ACCESS_READ, &diag);
    diag_clear(&diag);
    return first;
}

static const void *peek(const void *data, size_t index) {
    const Vector *vector = data;
    Diag diag = {0};
    const void *element = vector_read_element(vector, view_distance(vector, (int32_t)index), &diag);
    diag_clear(&diag);
    return element;
}

/* The first few, as many as fit a short line, and the last. */
static void echo_elements(const Vector *vector, Buffer *out) {
    enum { ROOM = 32 };
    size_t start = out->length;
    int32_t last = vector->shape.length - 1;
    for (int32_t i = 0; i <= last; i++) {
        bool skips = i < last && out->length - start + strlen("; ") > ROOM;
        const void *element = peek(vector, skips ? last : i);
        if (!element)
            return;
        buffer_printf(out, "%s%s", i == 0 ? ": " : "; ", skips ? "...; " : "");
        element_text(vector->kind, element, out);
        i = skips ? last : i;
    }
}

static void echo(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    const Vector *vector = data;
    buffer_printf(out, "<%s vector of ", vector->kind->name);
    for (int axis = 0; axis < vector->shape.rank; axis++)
        buffer_printf(out, "%s%d", axis ? " x " : "", vector->shape.axes[axis]);
    if (vector_is_lost(vector))
        buffer_puts(out, ", lost with its device");
    else
        echo_elements(vector, out);
    buffer_putc(out, '>');
}

/* The table's caption has the range of all the elements, unless many would have to be moved or copied to find it. */
static void present(Vm *vm, void *data, Bundle *bundle) {
    enum { LARGEST_COPY_FOR_A_RANGE = 16 << 20 };
    const Vector *vector = data;
    if (!vm_sink(vm)->shows_html || vector_is_lost(vector))
        return;
    Elements elements = {vector->kind, vector->shape, .interrupt = vm_interrupt(vm)};
    Vector *copy = NULL;
    if (view_is_contiguous(vector) && !vector_is_only_on_device(vector)) {
        elements.data = peek_all(vector);
    } else if (vector_size(vector) <= LARGEST_COPY_FOR_A_RANGE) {
        Diag diag = {0};
        copy = vector_copy(vector, &diag);
        diag_clear(&diag);
        elements.data = copy ? peek_all(copy) : NULL;
    }
    elements_summary(&elements, (ElementReader){peek, vector}, &bundle->html);
    vector_destroy(copy);
    if (*vm_interrupt(vm))
        buffer_release(&bundle->html); /* its range may be of only some elements */
}

static const char *element_at(const Vector *vector, const char *first, int32_t index) {
    return first + (ptrdiff_t)view_distance(vector, index) * vector->kind->size;
}

/* By shape and then by elements, as arrays compare by length first. */
static int compare(Vm *vm, void *left, void *right) {
    const Vector *a = left, *b = right;
    if (a->kind != b->kind) /* only the two complex kinds have no scalar to tell them apart */
        return a->kind->scalar ? (int)a->kind->scalar - (int)b->kind->scalar : (int)a->kind->size - (int)b->kind->size;
    int order = a->shape.rank - b->shape.rank;
    for (int axis = 0; order == 0 && axis < a->shape.rank; axis++)
        order = a->shape.axes[axis] - b->shape.axes[axis];
    const char *of_a = peek_all(a), *of_b = peek_all(b);
    if (!of_a || !of_b)
        return (left > right) - (left < right);
    for (int32_t i = 0; order == 0 && i < a->shape.length && !bulk_is_stopped(vm_interrupt(vm), i); i++)
        order = element_compare(a->kind, element_at(a, of_a, i), element_at(b, of_b, i));
    return order;
}

static const VectorMethods methods = {.get = get, .set = set};
static const ForeignClass vector_class = {
    .name = "vector", .destroy = destroy, .echo = echo, .present = present, .compare = compare, .vector = &methods};

/* Even the shortest vector has its records to pay for, or many such would pile up uncollected. */
Value handle_of_vector(Vm *vm, Vector *vector, size_t weight) {
    return vm_foreign(vm, &vector_class, vector, weight + sizeof(Vector) + sizeof(Storage));
}

Value handle_of_view(Vm *vm, Vector view) {
    return handle_of_vector(vm, vector_share(view), 0);
}

Value handle_of_copy(Vm *vm, const Vector *source) {
    Diag diag = {.title = "Failure"};
    Vector *copy = vector_copy(source, &diag);
    return copy ? handle_of_vector(vm, copy, vector_size(copy)) : vm_fail_with(vm, "Failure", &diag);
}

Value handle_new_vector(Vm *vm, const Kind *kind, Shape shape) {
    Diag diag = {.title = "Failure"};
    Vector *vector = vector_create(vm_runtime(vm), kind, shape, &diag);
    return vector ? handle_of_vector(vm, vector, vector_size(vector)) : vm_fail_with(vm, "Failure", &diag);
}

Value handle_copy_to_vector(Vm *vm, const Kind *kind, Shape shape, const void *data) {
    Value vector = handle_new_vector(vm, kind, shape);
    if (vector == VALUE_RAISED || shape.length == 0)
        return vector;
    void *elements = handle_host_data(vm, vm_root(vm, vector), ACCESS_REPLACE);
    if (!elements)
        return VALUE_RAISED;
    return bulk_move(vm_interrupt(vm), elements, data, (size_t)shape.length * kind->size) ? vector : vm_interrupted(vm);
}

Vector *handle_vector(Value vector) {
    return as_foreign(vector)->data;
}

void *handle_host_data(Vm *vm, Value vector, Access access) {
    if (view_is_contiguous(handle_vector(vector)))
        return host_data(vm, handle_vector(vector), access);
    assert(access == ACCESS_READ);
    Value copy = handle_of_copy(vm, handle_vector(vector));
    return copy == VALUE_RAISED ? NULL : host_data(vm, handle_vector(vm_root(vm, copy)), access);
}
