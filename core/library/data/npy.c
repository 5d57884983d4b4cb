/* The module Npy. */
#include "core/formats/npy.h"
#include "core/library/arguments.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <inttypes.h>

static Value read_vector(Vm *vm, File *file, const Kind *kind) {
    NpyHeader header;
    Shape shape;
    if (!file_open(file) || !npy_read_header(file, &header) || !npy_vector_shape(file, &header, &shape))
        return VALUE_RAISED;
    Value vector = handle_new_vector(vm, kind, shape);
    void *data = vector == VALUE_RAISED ? NULL : handle_host_data(vm, vm_root(vm, vector), ACCESS_REPLACE);
    return data && npy_read_elements(file, &header, kind, data) ? vector : VALUE_RAISED;
}

static bool check_kind(Vm *vm, const char *who, const Kind *kind) {
    return kind->tag == KIND_COMPLEX || check_numbers(vm, who, kind);
}

static Value npy_load(Vm *vm, const Value *args) {
    const Kind *kind = handle_kind(args[0]);
    if (!check_kind(vm, "Npy.load", kind))
        return VALUE_RAISED;
    File file = file_at(vm, args[1]);
    return file_finish(vm, &file, read_vector(vm, &file, kind));
}

static Value npy_shape(Vm *vm, const Value *args) {
    File file = file_at(vm, args[0]);
    NpyHeader header;
    Value axes = vm_nil(vm);
    if (file_open(&file) && npy_read_header(&file, &header))
        for (int axis = header.shape.rank - 1; axis >= 0; axis--)
            axes = vm_cons(vm, value_int(header.shape.axes[axis]), axes);
    return file_finish(vm, &file, axes);
}

static bool read_shape(Vm *vm, const char *path, Value option, Shape own, NpyShape *shape) {
    if (!value_is_some(option)) {
        shape->rank = own.rank;
        for (int axis = 0; axis < own.rank; axis++)
            shape->axes[axis] = own.axes[axis];
        return true;
    }
    shape->rank = 0;
    for (Value list = option_value(option); value_is_cons(list); list = list_tail(list)) {
        int64_t axis = as_int(list_head(list));
        if (axis < 0)
            return refuse(vm, "Npy.save: %s: ~shape has the negative axis %" PRId64, path, axis);
        if (shape->rank == NPY_MAX_RANK)
            return refuse(vm, "Npy.save: %s: ~shape has more than the limit of %d axes", path, NPY_MAX_RANK);
        shape->axes[shape->rank++] = axis;
    }
    return npy_length(shape) == own.length ||
           refuse(vm, "Npy.save: %s: ~shape has %" PRId64 " elements, but the vector has %" PRId32, path,
                  npy_length(shape), own.length);
}

static Value npy_save(Vm *vm, const Value *args) {
    Elements elements;
    NpyShape shape;
    if (!check_kind(vm, "Npy.save", handle_vector(args[2])->kind) || !read_elements(vm, args[2], &elements) ||
        !read_shape(vm, as_string(args[1]), args[0], elements.shape, &shape))
        return VALUE_RAISED;
    File file = file_at(vm, args[1]);
    if (file_create(&file) && npy_write(&file, &elements, &shape))
        file_commit(&file);
    return file_finish(vm, &file, VALUE_UNIT);
}

static const Builtin builtins[] = {
    {.name = "Npy.load",
     .type = "'a kind -> string -> 'a vector",
     .doc =
         "Reads a NumPy file, with its shape, converting to the kind. It refuses an integer that would change, and a "
         "float that would overflow.",
     .call = npy_load},
    {.name = "Npy.save",
     .type = "?shape:int list -> string -> 'a vector -> unit",
     .doc = "Writes a NumPy file, with the vector's own shape unless one is given.",
     .call = npy_save},
    {.name = "Npy.shape",
     .type = "string -> int list",
     .doc = "The axes of the array in a NumPy file, without reading its elements.",
     .call = npy_shape},
};

const LibraryModule npy_module = {"Npy", LIBRARY_BUILTINS(builtins)};
