/* Checks the arguments of the builtins that show, load and save vectors. */
#include "core/library/data/arguments.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_LABEL_BYTES = 4096 };

bool read_elements(Vm *vm, Value vector, Elements *elements) {
    const Vector *view = handle_vector(vector);
    *elements = (Elements){view->kind, view->shape, handle_host_data(vm, vector, ACCESS_READ)};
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

/* 0 if the shape does not tell. A flat vector may be a square. */
static int64_t width_of_shape(Shape shape, int channels) {
    if (shape.rank == (channels == 1 ? 2 : 3) && shape.axes[2] == channels)
        return shape.axes[1];
    int64_t side = llround(sqrt((double)shape.length / channels));
    return shape.rank == 1 && side * side * channels == shape.length ? side : 0;
}

bool read_picture_size(Vm *vm, const char *who, Value width, Shape shape, int channels, size_t limit,
                       Picture *picture) {
    if (shape.length == 0)
        return refuse(vm, "%s: the vector is empty", who);
    int64_t columns = value_is_some(width) ? as_int(option_value(width)) : width_of_shape(shape, channels);
    if (columns == 0 && !value_is_some(width))
        return refuse(vm, "%s: give ~width, or a vector of shape %s", who,
                      channels == 1 ? "(rows, columns)" : "(rows, columns, 3)");
    if (columns <= 0)
        return refuse(vm, "%s: the width must be positive, but it is %" PRId64, who, columns);
    size_t pixels = (size_t)(shape.length / channels);
    if (shape.length % channels != 0 || pixels % (size_t)columns != 0)
        return refuse(vm, "%s: the width %" PRId64 "%s does not divide the vector's length, %" PRId32, who, columns,
                      channels == 1 ? "" : ", at 3 bytes a pixel,", shape.length);
    *picture = (Picture){.width = (size_t)columns, .height = pixels / (size_t)columns};
    return pixels <= limit || refuse(vm, "%s: the picture has %zu x %zu pixels; the limit is %zu in all", who,
                                     picture->width, picture->height, limit);
}

bool read_rgb(Vm *vm, const char *who, Value width, Value bytes, size_t limit, Picture *picture) {
    if (!read_picture_size(vm, who, width, handle_vector(bytes)->shape, 3, limit, picture))
        return false;
    picture->rgb = handle_host_data(vm, bytes, ACCESS_READ);
    return picture->rgb != NULL;
}

Shape picture_shape(const Picture *picture) {
    int32_t height = (int32_t)picture->height, width = (int32_t)picture->width;
    return (Shape){.rank = 3, .axes = {height, width, 3}, .length = 3 * height * width};
}

File file_at(Vm *vm, Value path) {
    File file = {.path = as_string(path), .sink = vm_sink(vm), .interrupt = vm_interrupt(vm)};
    if (strlen(file.path) != value_length(path))
        file_fail(&file, "the path goes on after a NUL byte");
    return file;
}

Value file_finish(Vm *vm, File *file, Value result) {
    if (file->failure == FILE_INTERRUPTED)
        result = vm_interrupted(vm);
    else if (file->failure != FILE_OK)
        result = vm_fail(vm, file->failure == FILE_SYSTEM_ERROR ? "Sys_error" : "Failure", "%.*s: %s", PATH_MAX,
                         file->path, buffer_text(&file->cause));
    file_close(file);
    return result;
}

Value vector_of_data(Vm *vm, const Kind *kind, Shape shape, const void *data) {
    Value vector = handle_new_vector(vm, kind, shape);
    if (vector == VALUE_RAISED || shape.length == 0)
        return vector;
    void *elements = handle_host_data(vm, vm_root(vm, vector), ACCESS_REPLACE);
    if (!elements)
        return VALUE_RAISED;
    memcpy(elements, data, (size_t)shape.length * kind->size);
    return vector;
}
