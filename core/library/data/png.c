/* The module Png. */
#include "core/formats/png.h"
#include "core/library/data/picture_size.h"
#include "core/library/files.h"
#include "core/library/handles.h"
#include "core/library/library.h"

#include <limits.h>
#include <stdlib.h>

static Value picture_value(Vm *vm, const Picture *picture) {
    Value bytes = handle_copy_to_vector(vm, kind_number(SCALAR_UINT8), picture_shape(picture), picture->rgb);
    if (bytes == VALUE_RAISED)
        return bytes;
    return vm_tuple(vm, 3, (Value[]){value_int((int64_t)picture->width), value_int((int64_t)picture->height), bytes});
}

static Value png_load(Vm *vm, const Value *args) {
    File file = file_at(vm, args[0]);
    Picture picture = {0};
    Value result = file_open(&file) && png_file_read(&file, &picture) ? picture_value(vm, &picture) : VALUE_RAISED;
    free(picture.rgb);
    return file_finish(vm, &file, result);
}

static Value png_save(Vm *vm, const Value *args) {
    Buffer who = {0};
    buffer_printf(&who, "Png.save: %.*s", PATH_MAX, as_string(args[1]));
    Picture picture;
    bool is_picture = read_rgb(vm, who.data, args[0], args[2], RASTER_MAX_PIXELS, &picture);
    buffer_release(&who);
    if (!is_picture)
        return VALUE_RAISED;
    File file = file_at(vm, args[1]);
    if (file_create(&file) && png_file_write(&file, &picture))
        file_commit(&file);
    return file_finish(vm, &file, VALUE_UNIT);
}

static const Builtin builtins[] = {
    {.name = "Png.load",
     .type = "string -> int * int * int vector",
     .doc = "Reads any PNG as its width, its height, and red, green and blue bytes of shape (height, width, 3). "
            "What is transparent lies over white.",
     .call = png_load},
    {.name = "Png.save",
     .type = "?width:int -> string -> int vector -> unit",
     .doc = "Writes red, green and blue bytes as a PNG. The width comes from the vector's shape unless it is given.",
     .call = png_save},
};

const LibraryModule png_module = {"Png", LIBRARY_BUILTINS(builtins)};
