/* The module Image. */
#include "core/formats/raster.h"
#include "core/library/arguments.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_QUALITY = 95, MAX_CHANNELS = 4 };

static bool convert_samples(File *file, const Raster *raster, const Kind *kind, char *out) {
    const Kind *own = kind_number(raster->depth == 16 ? SCALAR_UINT16 : SCALAR_UINT8);
    size_t length = raster->width * raster->channels;
    for (size_t row = 0; row < raster->height; row++, out += length * kind->size) {
        const uint8_t *samples = raster_row(raster, row);
        if (!file_advance(file, row, raster->height))
            return false;
        if (kind == own)
            memcpy(out, samples, length * own->size);
        for (size_t i = 0; kind != own && i < length; i++) {
            int64_t sample = element_integer(own, samples + i * own->size);
            if (!element_store_integer(kind, out + i * kind->size, sample))
                return file_fail(file,
                                 "a sample at row %zu, column %zu is %" PRId64
                                 ", which does not fit %s; samples are never scaled, so load it as %s",
                                 row, i / raster->channels, sample, kind->name, scalar_info(own->scalar)->constructor);
        }
    }
    return true;
}

static Value image_load(Vm *vm, const Value *args) {
    const Kind *kind = handle_kind(args[1]);
    if (!check_numbers(vm, "Image.load", kind))
        return VALUE_RAISED;
    bool sets_upright = !value_is_some(args[0]) || as_bool(option_value(args[0]));
    File file = file_at(vm, args[2]);
    Raster raster = {0};
    Value vector = VALUE_RAISED;
    if (file_open(&file) && raster_read(&file, &raster) && (!sets_upright || raster_set_upright(&file, &raster))) {
        int32_t axes[] = {(int32_t)raster.height, (int32_t)raster.width, (int32_t)raster.channels};
        void *data = file_new_vector(vm, &file, kind, shape_make(raster.channels > 1 ? 3 : 2, axes), &vector);
        if (data)
            convert_samples(&file, &raster, kind, data);
    }
    free(raster.samples);
    return file_finish(vm, &file, vector);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* All but the samples. A float might run to 1 or to 255, so none is guessed at. */
static bool describe_raster(Vm *vm, const char *path, const Vector *view, Raster *raster) {
    const Shape *shape = &view->shape;
    if (shape->rank < 2 || shape->rank > 3 || shape->axes[2] > MAX_CHANNELS || shape->length == 0)
        return refuse(vm,
                      "Image.save: %s: a picture has the shape (rows, columns), or (rows, columns, channels) with 1 to "
                      "%d channels, but this has %s",
                      path, MAX_CHANNELS, shape_text(shape).text);
    *raster = (Raster){(size_t)shape->axes[1], (size_t)shape->axes[0], (size_t)shape->axes[2],
                       .depth = 8 * (int)view->kind->size};
    ScalarType scalar = view->kind->scalar;
    if (scalar == SCALAR_BOOL && raster->channels == 1)
        raster->depth = 1;
    else if (scalar != SCALAR_UINT8 && scalar != SCALAR_UINT16)
        return refuse(
            vm,
            "Image.save: %s: samples are UInt8, UInt16 or, in one channel, Bool, but these are %s; convert them with "
            "Parallel.map_to UInt8, or colour them with Display.to_rgb",
            path, view->kind->name);
    return raster->width * raster->height <= RASTER_MAX_PIXELS ||
           refuse(vm, "Image.save: %s: the picture has %zu x %zu pixels; the limit is %d in all", path, raster->width,
                  raster->height, RASTER_MAX_PIXELS);
}

static bool check_jpeg(Vm *vm, const char *path, const Raster *raster) {
    if (raster->channels % 2 == 0)
        return refuse(vm, "Image.save: %s: a JPEG has no alpha; save a PNG, or `Vector.slice ~axis:2 v 0 %zu`", path,
                      raster->channels - 1);
    if (raster->depth != 8)
        return refuse(vm, "Image.save: %s: a JPEG's samples are UInt8; save a PNG", path);
    return MAX(raster->width, raster->height) <= JPEG_MAX_SIDE ||
           refuse(vm, "Image.save: %s: a JPEG's side has at most %d pixels; save a PNG", path, JPEG_MAX_SIDE);
}

static Value image_save(Vm *vm, const Value *args) {
    const char *path = as_string(args[1]);
    bool is_jpeg = has_extension(path, ".jpg") || has_extension(path, ".jpeg");
    if (!is_jpeg && !has_extension(path, ".png"))
        return vm_fail(vm, "Invalid_argument",
                       "Image.save: %s: the name must end in .png, .jpg or .jpeg, which chooses the format", path);
    int64_t quality = value_is_some(args[0]) ? as_int(option_value(args[0])) : USUAL_QUALITY;
    if (quality < 1 || quality > 100)
        return vm_fail(vm, "Invalid_argument", "Image.save: %s: ~quality is from 1 to 100, not %" PRId64, path,
                       quality);
    Raster raster;
    if (!describe_raster(vm, path, handle_vector(args[2]), &raster) || (is_jpeg && !check_jpeg(vm, path, &raster)))
        return VALUE_RAISED;
    raster.samples = handle_host_data(vm, args[2], ACCESS_READ);
    if (!raster.samples)
        return VALUE_RAISED;
    File file = file_at(vm, args[1]);
    if (file_create(&file) &&
        (is_jpeg ? jpeg_write_raster(&file, &raster, (int)quality) : png_write_raster(&file, &raster)))
        file_commit(&file);
    return file_finish(vm, &file, VALUE_UNIT);
}

static const Builtin builtins[] = {
    {.name = "Image.load",
     .type = "?upright:bool -> 'a kind -> string -> 'a vector",
     .doc = "Reads a PNG or a JPEG with its own channels, in the shape (height, width) or (height, width, channels). "
            "Samples are never scaled. A photograph is turned as its camera noted, unless ~upright is false.",
     .call = image_load},
    {.name = "Image.save",
     .type = "?quality:int -> string -> 'a vector -> unit",
     .doc = "Writes UInt8, UInt16 or Bool samples as a PNG, or UInt8 as a JPEG, by the name's extension. A JPEG's "
            "quality is from 1 to 100, and is 95 unless given.",
     .call = image_save},
};

const LibraryModule image_module = {"Image", LIBRARY_BUILTINS(builtins)};
