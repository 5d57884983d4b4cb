/* Finds a picture's width, and checks it against the vector's length. */
#include "core/library/data/picture_size.h"

#include "core/library/arguments.h"

#include <inttypes.h>
#include <math.h>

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
    return shape_make(3, (int32_t[]){(int32_t)picture->height, (int32_t)picture->width, 3});
}
