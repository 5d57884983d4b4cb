/* The bytes of an npy file, a piece at a time, since an archive asks for them where a file is given them. */
#include "core/formats/npy.h"

#include <string.h>
#include <unistr.h>

enum { CHUNK_BYTES = 1 << 18 };

NpyWriter npy_writer_of_elements(const Elements *elements, const NpyShape *shape) {
    NpyWriter writer = {.elements = *elements};
    Buffer descr = {0};
    writer.layout = npy_layout_to_write(&writer.arena, elements->kind, &descr);
    npy_format_header(descr.data, shape, &writer.head);
    buffer_release(&descr);
    writer.size = writer.head.length + (uint64_t)elements->shape.length * writer.layout.size;
    return writer;
}

/* An empty string is written as one NUL, as NumPy does. */
NpyWriter npy_writer_of_text(const char *text, size_t length) {
    NpyWriter writer = {0};
    Buffer codes = {0};
    size_t done = 0;
    do {
        ucs4_t code = 0;
        done += length > 0 ? (size_t)u8_mbtouc(&code, (const uint8_t *)text + done, length - done) : 0;
        buffer_append(&codes, &code, sizeof code);
    } while (done < length);
    const char *descr = arena_printf(&writer.arena, "'%cU%zu'", NPY_NATIVE_ORDER, codes.length / sizeof(ucs4_t));
    npy_format_header(descr, &(NpyShape){0}, &writer.head);
    buffer_append(&writer.head, codes.data, codes.length);
    buffer_release(&codes);
    writer.size = writer.head.length;
    return writer;
}

/* Only bools and bfloat16s are not copied. */
static void pack(const NpyLayout *layout, const char *element, char *out) {
    for (const NpyLeaf *leaf = layout->leaves.items; leaf < layout->leaves.items + layout->leaves.count; leaf++) {
        const char *scalar = element + leaf->offset;
        if (leaf->is_copied) {
            memcpy(out + leaf->file_offset, scalar, leaf->type.size);
        } else if (leaf->kind->tag == KIND_BOOL) {
            out[leaf->file_offset] = (char)(element_integer(leaf->kind, scalar) != 0);
        } else {
            float widened = (float)scalar_load_double(leaf->kind->scalar, scalar);
            memcpy(out + leaf->file_offset, &widened, sizeof widened);
        }
    }
}

size_t npy_writer_next(NpyWriter *writer, const char **piece) {
    if (!writer->has_begun) {
        writer->has_begun = true;
        *piece = writer->head.data;
        return writer->head.length;
    }
    size_t left = (size_t)writer->elements.shape.length - writer->done, size = writer->layout.size;
    if (left == 0) {
        buffer_release(&writer->chunk);
        return 0;
    }
    size_t first = writer->done, count = MIN(left, CHUNK_BYTES / size);
    writer->done += count;
    *piece = elements_at(&writer->elements, first);
    if (!writer->layout.is_direct) {
        buffer_truncate(&writer->chunk, 0);
        char *packed = buffer_extend(&writer->chunk, count * size);
        for (size_t i = 0; i < count; i++)
            pack(&writer->layout, elements_at(&writer->elements, first + i), packed + i * size);
        *piece = packed;
    }
    return count * size;
}

void npy_writer_release(NpyWriter *writer) {
    arena_release(&writer->arena);
    buffer_release(&writer->head);
    buffer_release(&writer->chunk);
}

bool npy_write(File *file, NpyWriter *writer) {
    const char *piece = NULL;
    for (size_t done = 0, length; (length = npy_writer_next(writer, &piece)) > 0; done += length)
        if (!file_advance(file, done, writer->size) || !file_write(file, piece, length))
            return false;
    return true;
}
