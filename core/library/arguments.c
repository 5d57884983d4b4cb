/* The checks that builtins of several modules make. */
#include "core/library/arguments.h"

enum { MAX_LABEL_BYTES = 4096 };

bool read_elements(Vm *vm, Value vector, Elements *elements) {
    const Vector *view = handle_vector(vector);
    *elements = (Elements){view->kind, view->shape, handle_host_data(vm, vector, ACCESS_READ), vm_interrupt(vm)};
    return elements->data != NULL;
}

bool check_numbers(Vm *vm, const char *who, const Kind *kind) {
    return kind_holds_numbers(kind) || refuse(vm, "%s: it needs a vector of numbers, not of %s", who, kind->name);
}

bool read_numbers(Vm *vm, const char *who, Value vector, Elements *elements) {
    return check_numbers(vm, who, handle_vector(vector)->kind) && read_elements(vm, vector, elements);
}

bool check_label(Vm *vm, const char *who, Value text) {
    return value_length(text) <= MAX_LABEL_BYTES || refuse(vm, "%s: a title or name has %zu bytes; the limit is %d",
                                                           who, (size_t)value_length(text), MAX_LABEL_BYTES);
}
