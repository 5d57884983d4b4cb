/* NumPy's .npy files, format versions 1 to 3. */
#pragma once

#include "core/formats/elements.h"
#include "core/formats/file.h"

enum { NPY_MAX_RANK = 64 }; /* NumPy's own limit */

typedef struct NpyShape {
    int rank;
    int64_t axes[NPY_MAX_RANK];
} NpyShape;

/* The classes that are not letters of NumPy's. */
enum { NPY_STRUCTURE = '(', NPY_SUBARRAY = '[' };

#define NPY_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

typedef struct NpyField {
    const char *name;
    size_t offset;
    const struct NpyType *type;
} NpyField;

/* A dtype. */
typedef struct NpyType {
    char class;  /* as in its name, such as 'f' in "f4"; ml_dtypes saves a bfloat16 as "V2" */
    size_t size; /* in bytes */
    bool is_swapped;
    LIST(NpyField) fields;         /* of a structure, without its padding */
    const struct NpyType *element; /* of a subarray, along its first axis */
    size_t count;                  /* likewise */
} NpyType;

typedef struct NpyHeader {
    const NpyType *type;
    bool is_fortran_order;
    NpyShape shape;
} NpyHeader;

/* The product of the axes, or INT64_MAX if it is that large. */
int64_t npy_length(const NpyShape *shape);
NpyShape npy_shape_of(const Shape *shape);

/* It leaves the file at its first element. The type lives in the arena. */
bool npy_read_header(File *file, Arena *arena, NpyHeader *header);
/* All that comes before the elements, given the dtype as Python writes it. */
void npy_format_header(const char *descr, const NpyShape *shape, Buffer *out);

/* One scalar of an element: its place and type in the file, and in a vector. */
typedef struct NpyLeaf {
    const char *path; /* of its field, as "centre.x", or "" */
    size_t file_offset, offset;
    NpyType type;
    const Kind *kind;
    const Kind *variant; /* whose tag it is, or NULL */
    bool is_copied;      /* its bytes are the same in both */
} NpyLeaf;

typedef struct NpyLayout {
    LIST(NpyLeaf) leaves;
    size_t size;    /* of an element in the file */
    bool is_direct; /* the file's bytes are the vector's */
} NpyLayout;

/* Finds each scalar of the kind in a file's type: a record's fields by their names. */
bool npy_layout_to_read(File *file, Arena *arena, const NpyType *type, const Kind *kind, NpyLayout *layout);
/* Gives the kind a dtype without padding, which it appends to `descr`. */
NpyLayout npy_layout_to_write(Arena *arena, const Kind *kind, Buffer *descr);

/* The shape of the vector that the file becomes: flat if it has too many axes. It refuses a file that holds fewer
 * elements than its header promises, so that no memory is taken for them. */
bool npy_vector_shape(File *file, const NpyHeader *header, Shape *shape);
/* Fills in zeroed elements of the kind, in row-major order. */
bool npy_read_elements(File *file, const NpyHeader *header, const NpyLayout *layout, const Kind *kind, void *out);
/* Appends, in UTF-8, the one string that the file holds. */
bool npy_read_text(File *file, const NpyHeader *header, Buffer *out);

/* Makes a file's bytes a piece at a time. It borrows the elements. */
typedef struct NpyWriter {
    Arena arena;
    Elements elements;
    NpyLayout layout;
    Buffer head, chunk;
    uint64_t size; /* of the whole file */
    bool has_begun;
    size_t done; /* elements */
} NpyWriter;

/* The shape has the elements' length. */
NpyWriter npy_writer_of_elements(const Elements *elements, const NpyShape *shape);
/* The text is in UTF-8. */
NpyWriter npy_writer_of_text(const char *text, size_t length);
/* Gives the length of the next piece, which lasts until the next call; 0 at the end. */
size_t npy_writer_next(NpyWriter *writer, const char **piece);
void npy_writer_release(NpyWriter *writer);
bool npy_write(File *file, NpyWriter *writer);
