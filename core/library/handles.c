/* Vectors and kinds as host values: indexing, comparison and echo. */
#include "core/library/handles.h"

#include "core/base/bulk.h"
#include "core/display/element_text.h"
#include "core/display/elements_table.h"
#include "core/library/element.h"

#include <inttypes.h>

static void echo_kind(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    buffer_printf(out, "<kind %s>", ((const Kind *)data)->name);
}

static const ForeignClass kind_class = {.name = "kind", .echo = echo_kind};

Value handle_of_kind(Vm *vm, const Kind *kind) {
    return vm_foreign(vm, &kind_class, (void *)kind, 0);
}

const Kind *handle_kind(Value kind) {
    return as_foreign(kind)->data;
}

int handle_size(Value size, int64_t axes[3]) {
    bool is_tuple = value_is(size, OBJECT_TUPLE);
    int rank = is_tuple ? (int)value_length(size) : 1;
    for (int axis = 0; axis < 3; axis++)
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

/* These three give -1 after raising an exception. */
static int64_t check_flat_index(Vm *vm, const Shape *shape, int64_t index) {
    if (index >= 0 && index < shape->length)
        return index;
    vm_fail(vm, "Invalid_argument", "index %" PRId64 " is out of bounds for a vector of length %d", index,
            shape->length);
    return -1;
}

static int64_t check_axes(Vm *vm, const Shape *shape, const int64_t indices[3]) {
    int64_t flat = 0;
    for (int axis = 0; axis < MIN(shape->rank, SHAPE_MAX_RANK); axis++) {
        if (indices[axis] < 0 || indices[axis] >= shape->axes[axis]) {
            vm_fail(vm, "Invalid_argument", "index %" PRId64 " is out of bounds for axis %d of a vector, of length %d",
                    indices[axis], axis, shape->axes[axis]);
            return -1;
        }
        flat = flat * shape->axes[axis] + indices[axis];
    }
    return flat;
}

static int64_t flat_index(Vm *vm, const Shape *shape, Value index) {
    if (!value_is(index, OBJECT_TUPLE))
        return check_flat_index(vm, shape, as_integer(index));
    int64_t indices[3];
    int count = handle_size(index, indices);
    if (count == shape->rank)
        return check_axes(vm, shape, indices);
    vm_fail(vm, "Invalid_argument", "this vector has %d %s, but is given %d indices; Vector.reshape gives it a shape",
            shape->rank, shape->rank == 1 ? "axis" : "axes", count);
    return -1;
}

/* NULL means an exception was raised. */
static char *find_element(Vm *vm, Vector *vector, Value index, Access access) {
    int64_t flat = flat_index(vm, &vector->shape, index);
    char *data = flat < 0 ? NULL : host_data(vm, vector, access);
    return data ? data + flat * vector->kind->size : NULL;
}

static Value get(Vm *vm, void *data, Value index) {
    Vector *vector = data;
    const char *element = find_element(vm, vector, index, ACCESS_READ);
    return element ? element_load(vm, vector->kind, element) : VALUE_RAISED;
}

static Value set(Vm *vm, void *data, Value index, Value value) {
    Vector *vector = data;
    char *element = find_element(vm, vector, index, ACCESS_WRITE);
    return element ? element_store(vm, vector->kind, element, value) : VALUE_RAISED;
}

static const Kind *kind_of(const void *data) {
    return ((const Vector *)data)->kind;
}

static const Shape *shape_of(const void *data) {
    return &((const Vector *)data)->shape;
}

static void destroy(void *data) {
    vector_destroy(data);
}

/* For calls that cannot raise: the data is NULL if the elements were lost. */
static Elements peek(Vector *vector) {
    Diag diag = {0};
    Elements elements = {vector->kind, vector->shape, vector_host_data(vector, ACCESS_READ, &diag), NULL};
    diag_clear(&diag);
    return elements;
}

/* The first few, as many as fit a short line, and the last. */
static void echo_elements(const Elements *elements, Buffer *out) {
    enum { ROOM = 32 };
    size_t start = out->length;
    int32_t last = elements->shape.length - 1;
    for (int32_t i = 0; i <= last; i++) {
        buffer_puts(out, i == 0 ? ": " : "; ");
        if (i < last && out->length - start > ROOM) {
            buffer_puts(out, "...; ");
            i = last;
        }
        element_text(elements->kind, elements_at(elements, i), out);
    }
}

static void echo(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    Elements elements = peek(data);
    buffer_printf(out, "<%s vector of ", elements.kind->name);
    for (int axis = 0; axis < elements.shape.rank; axis++)
        buffer_printf(out, "%s%d", axis ? " x " : "", elements.shape.axes[axis]);
    if (elements.data)
        echo_elements(&elements, out);
    else if (vector_is_lost(data))
        buffer_puts(out, ", lost with its device");
    buffer_putc(out, '>');
}

static void present(Vm *vm, void *data, Bundle *bundle) {
    Elements elements = peek(data);
    elements.interrupt = vm_interrupt(vm);
    if (elements.data)
        elements_summary(&elements, &bundle->html);
    if (*vm_interrupt(vm))
        buffer_release(&bundle->html); /* its range may be of only some elements */
}

/* By shape and then by elements, as arrays compare by length first. */
static int compare(Vm *vm, void *left, void *right) {
    (void)vm;
    Elements a = peek(left), b = peek(right);
    int order =
        a.kind->scalar != b.kind->scalar ? (int)a.kind->scalar - (int)b.kind->scalar : a.shape.rank - b.shape.rank;
    for (int axis = 0; order == 0 && axis < a.shape.rank; axis++)
        order = a.shape.axes[axis] - b.shape.axes[axis];
    if (!a.data || !b.data)
        return (left > right) - (left < right);
    for (int32_t i = 0; order == 0 && i < a.shape.length && !bulk_is_stopped(vm_interrupt(vm), i); i++)
        order = element_compare(a.kind, elements_at(&a, i), elements_at(&b, i));
    return order;
}

static const VectorMethods methods = {.kind = kind_of, .shape = shape_of, .get = get, .set = set};
static const ForeignClass vector_class = {
    .name = "vector", .destroy = destroy, .echo = echo, .present = present, .compare = compare, .vector = &methods};

Value handle_of_vector(Vm *vm, Vector *vector, size_t weight) {
    return vm_foreign(vm, &vector_class, vector, weight);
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
    return host_data(vm, handle_vector(vector), access);
}

void *handle_begin_replacing(Vm *vm, Value vector) {
    Diag diag = {.title = "Failure"};
    void *data = vector_begin_replacing(handle_vector(vector), &diag);
    if (!data)
        vm_fail_with(vm, "Failure", &diag);
    return data;
}
