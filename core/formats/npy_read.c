/* The elements of an npy file, converted a chunk at a time so that a load needs no memory but the vector's. */
#include "core/formats/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { CHUNK_BYTES = 1 << 18 };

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

static Raw raw_at(const NpyType *type, const uint8_t *bytes) {
    Raw raw = {0};
    for (size_t i = 0; i < type->size; i++)
        raw.bytes[i] = bytes[type->is_swapped ? type->size - 1 - i : i];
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

static bool store(const NpyType *type, Raw raw, const Kind *kind, void *element) {
    switch (type->class) {
    case 'f': return element_store_float(kind, element, raw_float(raw, type->size));
    case 'V': return element_store_float(kind, element, scalar_load_double(SCALAR_BFLOAT16, &raw.u2));
    case 'i': return element_store_integer(kind, element, raw_signed(raw, type->size));
    case 'u': return store_unsigned(kind, element, raw_unsigned(raw, type->size));
    default: return element_store_integer(kind, element, raw.u8 != 0);
    }
}

/* A tag and a field that is a bool are int32s, but of fewer values. */
static bool is_within_range(const NpyLeaf *leaf, const void *scalar) {
    if (!leaf->variant && leaf->kind->tag != KIND_BOOL)
        return true;
    return (uint64_t)element_integer(leaf->kind, scalar) < (leaf->variant ? leaf->variant->parts.count : 2);
}

static bool fail_changed(File *file, const NpyLeaf *leaf, Raw raw, int64_t index) {
    const NpyType *type = &leaf->type;
    char value[32];
    const char *class = type->class == 'i' ? "int" : "uint";
    if (type->class == 'f') {
        class = "float";
        snprintf(value, sizeof value, "%.*g", type->size == 8 ? 17 : 9, raw_float(raw, type->size));
    } else if (type->class == 'i') {
        snprintf(value, sizeof value, "%" PRId64, raw_signed(raw, type->size));
    } else {
        snprintf(value, sizeof value, "%" PRIu64, raw_unsigned(raw, type->size));
    }
    return file_fail(file, "%s%.200s%selement %" PRId64 " is %s, which does not fit %s; the file holds %s%zu",
                     *leaf->path ? "the field " : "", leaf->path, *leaf->path ? " of " : "", index, value,
                     (leaf->variant ? leaf->variant : leaf->kind)->name, class, 8 * type->size);
}

static bool convert(File *file, const NpyLayout *layout, const uint8_t *bytes, char *element, int64_t index) {
    for (const NpyLeaf *leaf = layout->leaves.items; leaf < layout->leaves.items + layout->leaves.count; leaf++) {
        char *scalar = element + leaf->offset;
        if (leaf->is_copied) {
            memcpy(scalar, bytes + leaf->file_offset, leaf->type.size);
            continue;
        }
        Raw raw = raw_at(&leaf->type, bytes + leaf->file_offset);
        if (!store(&leaf->type, raw, leaf->kind, scalar) || !is_within_range(leaf, scalar))
            return fail_changed(file, leaf, raw, index);
    }
    return true;
}

static bool read_converted(File *file, const NpyHeader *header, const NpyLayout *layout, size_t size, char *out) {
    size_t length = (size_t)npy_length(&header->shape), step = MAX(CHUNK_BYTES / layout->size, 1);
    if (header->is_fortran_order)
        step = MIN(step, SCATTERED_CHUNK_LENGTH);
    uint8_t *chunk = memory_alloc(step * layout->size);
    Cursor cursor = cursor_start(header);
    bool ok = true;
    for (size_t done = 0; ok && done < length; done += step) {
        size_t count = MIN(length - done, step);
        ok = file_advance(file, done, length) && file_read(file, chunk, count * layout->size);
        for (size_t i = 0; ok && i < count; i++) {
            ok = convert(file, layout, chunk + i * layout->size, out + cursor.index * size, cursor.index);
            cursor_step(&cursor);
        }
    }
    free(chunk);
    return ok;
}

bool npy_read_elements(File *file, const NpyHeader *header, const NpyLayout *layout, const Kind *kind, void *out) {
    size_t bytes = (size_t)npy_length(&header->shape) * kind->size;
    if (bytes > 0 && (!layout->is_direct || header->is_fortran_order))
        return read_converted(file, header, layout, kind->size, out);
    for (size_t done = 0; done < bytes; done += CHUNK_BYTES)
        if (!file_advance(file, done, bytes) || !file_read(file, (char *)out + done, MIN(bytes - done, CHUNK_BYTES)))
            return false;
    return true;
}

bool npy_vector_shape(File *file, const NpyHeader *header, Shape *shape) {
    int64_t length = npy_length(&header->shape);
    if (length > INT32_MAX)
        return file_fail(file, "it has more than %d elements, the most that a vector holds", INT32_MAX);
    int64_t present = ((int64_t)file->size - ftello(file->stream)) / (int64_t)header->type->size;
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

/* NumPy pads a string with NULs. */
bool npy_read_text(File *file, const NpyHeader *header, Buffer *out) {
    const NpyType *type = header->type;
    if ((type->class != 'S' && type->class != 'U') || npy_length(&header->shape) != 1)
        return file_fail(file, "it does not hold one string");
    NpyType unit = {.size = type->class == 'S' ? 1 : sizeof(uint32_t), .is_swapped = type->is_swapped};
    size_t length = out->length;
    for (size_t i = 0; i < type->size / unit.size; i++) {
        uint8_t bytes[sizeof(uint32_t)];
        if (!file_read(file, bytes, unit.size))
            return false;
        uint64_t code = raw_unsigned(raw_at(&unit, bytes), unit.size);
        int count = type->class == 'S' ? 1 : u8_uctomb(bytes, (uint32_t)code, sizeof bytes);
        if (count < 0)
            return file_fail(file, "its text is not Unicode");
        buffer_append(out, bytes, (size_t)count);
        length = code ? out->length : length;
    }
    buffer_truncate(out, length);
    return true;
}
