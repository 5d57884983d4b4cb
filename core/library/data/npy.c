/* The module Npy. */
#include "core/library/data/npy.h"

#include "core/formats/npy.h"
#include "core/library/arguments.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <inttypes.h>

bool npy_load_vector(Vm *vm, File *file, const Kind *kind, Value *vector) {
    Arena arena = {0};
    NpyHeader header;
    NpyLayout layout;
    Shape shape;
    void *data = NULL;
    if (npy_read_header(file, &arena, &header) && npy_layout_to_read(file, &arena, header.type, kind, &layout) &&
        npy_vector_shape(file, &header, &shape))
        data = file_new_vector(vm, file, kind, shape, vector);
    bool ok = data && npy_read_elements(file, &header, &layout, kind, data);
    arena_release(&arena);
    return ok;
}

static Value npy_load(Vm *vm, const Value *args) {
    File file = file_at(vm, args[1]);
    Value vector = VALUE_RAISED;
    if (file_open(&file))
        npy_load_vector(vm, &file, handle_kind(args[0]), &vector);
    return file_finish(vm, &file, vector);
}

static Value npy_shape(Vm *vm, const Value *args) {
    File file = file_at(vm, args[0]);
    Arena arena = {0};
    NpyHeader header;
    Value axes = vm_nil(vm);
    if (file_open(&file) && npy_read_header(&file, &arena, &header))
        for (int axis = header.shape.rank - 1; axis >= 0; axis--)
            axes = vm_cons(vm, value_int(header.shape.axes[axis]), axes);
    arena_release(&arena);
    return file_finish(vm, &file, axes);
}

static bool read_shape(Vm *vm, const char *path, Value option, Shape own, NpyShape *shape) {
    *shape = npy_shape_of(&own);
    if (!value_is_some(option))
        return true;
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
    if (!read_elements(vm, args[2], &elements) || !read_shape(vm, as_string(args[1]), args[0], elements.shape, &shape))
        return VALUE_RAISED;
    File file = file_at(vm, args[1]);
    NpyWriter writer = npy_writer_of_elements(&elements, &shape);
    if (file_create(&file) && npy_write(&file, &writer))
        file_commit(&file);
    npy_writer_release(&writer);
    return file_finish(vm, &file, VALUE_UNIT);
}

static const Builtin builtins[] = {
    {.name = "Npy.load",
     .type = "'a kind -> string -> 'a vector",
     .doc =
         "Reads a NumPy file, with its shape, converting to the kind. It refuses an integer that would change, and a "
         "float that would overflow. A record takes its fields, by name, from a structured array.",
     .call = npy_load},
    {.name = "Npy.save",
     .type = "?shape:int list -> string -> 'a vector -> unit",
     .doc = "Writes a NumPy file, with the vector's own shape unless one is given. Records become a structured array.",
     .call = npy_save},
    {.name = "Npy.shape",
     .type = "string -> int list",
     .doc = "The axes of the array in a NumPy file, without reading its elements.",
     .call = npy_shape},
};

const LibraryModule npy_module = {"Npy", LIBRARY_BUILTINS(builtins)};
