/* The elements of an npy file, converted a chunk at a time so that a load needs no memory but the vector's. */
#include "core/formats/npy.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_LENGTH = 1 << 16 };

/* In Fortran order each element may be the first to touch a huge page, which takes up to a millisecond to clear. */
enum { SCATTERED_CHUNK_LENGTH = 128 };

/* One element of the file, in this machine's byte order. */
typedef union Raw {
    uint8_t bytes[8];
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    float f4;
    double f8;
} Raw;

/* Walks a row-major array in the order of a file. */
typedef struct Cursor {
    NpyShape shape; /* the file's fastest axis first */
    int64_t strides[NPY_MAX_RANK], position[NPY_MAX_RANK];
    int64_t index;
} Cursor;

static Cursor cursor_start(const NpyHeader *header) {
    Cursor cursor = {.shape = header->shape};
    if (!header->is_fortran_order)
        cursor.shape = (NpyShape){.rank = 1, .axes = {npy_length(&header->shape)}};
    int64_t stride = 1;
    for (int axis = cursor.shape.rank - 1; axis >= 0; axis--) {
        cursor.strides[axis] = stride;
        stride *= cursor.shape.axes[axis];
    }
    return cursor;
}

static void cursor_step(Cursor *cursor) {
    for (int axis = 0; axis < cursor->shape.rank; axis++) {
        cursor->index += cursor->strides[axis];
        if (++cursor->position[axis] < cursor->shape.axes[axis])
            return;
        cursor->index -= cursor->strides[axis] * cursor->position[axis];
        cursor->position[axis] = 0;
    }
}

static Raw raw_at(const NpyHeader *header, const uint8_t *bytes) {
    Raw raw = {0};
    for (size_t i = 0; i < header->size; i++)
        raw.bytes[i] = bytes[header->is_swapped ? header->size - 1 - i : i];
    return raw;
}

static double raw_float(Raw raw, size_t size) {
    return size == 2 ? scalar_load_double(SCALAR_FLOAT16, &raw.u2) : size == 4 ? raw.f4 : raw.f8;
}

static uint64_t raw_unsigned(Raw raw, size_t size) {
    return size == 1 ? raw.bytes[0] : size == 2 ? raw.u2 : size == 4 ? raw.u4 : raw.u8;
}

static int64_t raw_signed(Raw raw, size_t size) {
    size_t unused = 64 - 8 * size;
    return (int64_t)(raw_unsigned(raw, size) << unused) >> unused;
}

static bool store_unsigned(const Kind *kind, void *element, uint64_t value) {
    if (value <= INT64_MAX)
        return element_store_integer(kind, element, (int64_t)value);
    if (!kind_holds_floats(kind))
        return false;
    double rounded = scalar_round(kind->scalar, (double)value);
    return rounded < 0x1p64 && (uint64_t)rounded == value && element_store_float(kind, element, rounded);
}

static bool store(const NpyHeader *header, Raw raw, const Kind *kind, void *element) {
    switch (header->class) {
    case 'f': return element_store_float(kind, element, raw_float(raw, header->size));
    case 'V': return element_store_float(kind, element, scalar_load_double(SCALAR_BFLOAT16, &raw.u2));
    case 'i': return element_store_integer(kind, element, raw_signed(raw, header->size));
    case 'u': return store_unsigned(kind, element, raw_unsigned(raw, header->size));
    default: return element_store_integer(kind, element, raw.bytes[0] != 0);
    }
}

static bool fail_changed(File *file, const NpyHeader *header, Raw raw, const Kind *kind, int64_t index) {
    char value[32];
    if (header->class == 'f')
        snprintf(value, sizeof value, "%.*g", header->size == 8 ? 17 : 9, raw_float(raw, header->size));
    else if (header->class == 'i')
        snprintf(value, sizeof value, "%" PRId64, raw_signed(raw, header->size));
    else
        snprintf(value, sizeof value, "%" PRIu64, raw_unsigned(raw, header->size));
    const char *class = header->class == 'f' ? "float" : header->class == 'i' ? "int" : "uint";
    return file_fail(file, "element %" PRId64 " is %s, which does not fit %s; the file holds %s%zu", index, value,
                     kind->name, class, 8 * header->size);
}

/* The parts of a complex number are converted as two floats are. A real number gets an imaginary part of 0. */
static bool convert(File *file, const NpyHeader *header, const uint8_t *bytes, const Kind *kind, char *element,
                    int64_t index) {
    if (kind->tag != KIND_COMPLEX) {
        Raw raw = raw_at(header, bytes);
        return store(header, raw, kind, element) || fail_changed(file, header, raw, kind, index);
    }
    const Kind *part = kind->parts.items[0].kind;
    if (header->class != 'c') {
        scalar_store_double(part->scalar, element + part->size, 0);
        return convert(file, header, bytes, part, element, index);
    }
    NpyHeader floats = {.class = 'f', .size = header->size / 2, .is_swapped = header->is_swapped};
    return convert(file, &floats, bytes, part, element, index) &&
           convert(file, &floats, bytes + floats.size, part, element + part->size, index);
}

static bool read_converted(File *file, const NpyHeader *header, size_t length, const Kind *kind, char *out) {
    uint8_t *chunk = memory_alloc(CHUNK_LENGTH * header->size);
    Cursor cursor = cursor_start(header);
    bool ok = true;
    size_t step = header->is_fortran_order ? SCATTERED_CHUNK_LENGTH : CHUNK_LENGTH;
    for (size_t done = 0; ok && done < length; done += step) {
        size_t count = MIN(length - done, step);
        ok = file_advance(file, done, length) && file_read(file, chunk, count * header->size);
        for (size_t i = 0; ok && i < count; i++) {
            ok = convert(file, header, chunk + i * header->size, kind, out + cursor.index * kind->size, cursor.index);
            cursor_step(&cursor);
        }
    }
    free(chunk);
    return ok;
}

static bool needs_conversion(const NpyHeader *header, const Kind *kind) {
    return header->class != npy_class(kind) || header->size != kind->size || header->is_swapped ||
           header->is_fortran_order;
}

bool npy_read_elements(File *file, const NpyHeader *header, const Kind *kind, void *out) {
    if (header->class == 'c' && kind->tag != KIND_COMPLEX)
        return file_fail(file, "it holds complex numbers, which load as Complex32 or Complex64");
    if (header->class == 'V' && kind->scalar != SCALAR_BFLOAT16)
        return file_fail(file,
                         "it holds elements of two bytes and no type; if they are bfloat16s, load it as BFloat16");
    size_t length = (size_t)npy_length(&header->shape);
    if (length > 0 && needs_conversion(header, kind))
        return read_converted(file, header, length, kind, out);
    for (size_t done = 0; done < length; done += CHUNK_LENGTH) {
        size_t bytes = MIN(length - done, CHUNK_LENGTH) * kind->size;
        if (!file_advance(file, done, length) || !file_read(file, (char *)out + done * kind->size, bytes))
            return false;
    }
    return true;
}

bool npy_vector_shape(File *file, const NpyHeader *header, Shape *shape) {
    int64_t length = npy_length(&header->shape);
    if (length > INT32_MAX)
        return file_fail(file, "it has more than %d elements, the most that a vector holds", INT32_MAX);
    int64_t present = ((int64_t)file->size - ftello(file->stream)) / (int64_t)header->size;
    if (present < length)
        return file_fail(file, "the file is truncated: it has %" PRId64 " of its %" PRId64 " elements", present,
                         length);

    *shape = shape_flat((int32_t)length);
    if (header->shape.rank < 2 || header->shape.rank > SHAPE_MAX_RANK)
        return true;
    shape->rank = header->shape.rank;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (header->shape.axes[axis] > INT32_MAX)
            return file_fail(file, "its axis %d is longer than the limit of %d", axis, INT32_MAX);
        shape->axes[axis] = (int32_t)header->shape.axes[axis];
    }
    return true;
}

bool npy_write(File *file, const Elements *elements, const NpyShape *shape) {
    const Kind *kind = elements->kind->scalar == SCALAR_BFLOAT16 ? kind_number(SCALAR_FLOAT32) : elements->kind;
    float *widened = kind == elements->kind ? NULL : memory_alloc((size_t)CHUNK_LENGTH * kind->size);
    size_t length = (size_t)elements->shape.length;
    bool ok = npy_write_header(file, kind, shape);
    for (size_t done = 0; ok && done < length; done += CHUNK_LENGTH) {
        size_t count = MIN(length - done, CHUNK_LENGTH);
        for (size_t i = 0; widened && i < count; i++)
            widened[i] = (float)elements_number(elements, done + i);
        ok = file_advance(file, done, length) &&
             file_write(file, widened ? widened : elements_at(elements, done), count * kind->size);
    }
    free(widened);
    return ok;
}
