/* NumPy's .npy files, format versions 1 to 3. */
#pragma once

#include "core/formats/elements.h"
#include "core/formats/file.h"

enum { NPY_MAX_RANK = 64 }; /* NumPy's own limit */

typedef struct NpyShape {
    int rank;
    int64_t axes[NPY_MAX_RANK];
} NpyShape;

typedef struct NpyHeader {
    char class;  /* as in a dtype's name: 'f', 'c', 'i', 'u' or 'b'; or 'V', as ml_dtypes saves a bfloat16 */
    size_t size; /* of an element, in bytes */
    bool is_swapped, is_fortran_order;
    NpyShape shape;
} NpyHeader;

/* For a kind that holds real or complex numbers. NumPy has no bfloat16, so to it those are just bytes. */
static inline char npy_class(const Kind *kind) {
    if (kind->tag == KIND_COMPLEX)
        return 'c';
    return kind->scalar == SCALAR_BFLOAT16 ? 'V' : (char)scalar_info(kind->scalar)->class;
}

/* The product of the axes, or INT64_MAX if it is that large. */
int64_t npy_length(const NpyShape *shape);

/* Both leave the file at its first element. */
bool npy_read_header(File *file, NpyHeader *header);
bool npy_write_header(File *file, const Kind *kind, const NpyShape *shape);

/* The shape of the vector that the file becomes: flat if it has too many axes. It refuses a file that holds fewer
 * elements than its header promises, so that no memory is taken for them. */
bool npy_vector_shape(File *file, const NpyHeader *header, Shape *shape);
/* Converts to a kind that holds real or complex numbers, in row-major order. */
bool npy_read_elements(File *file, const NpyHeader *header, const Kind *kind, void *out);

/* The shape has the elements' length. BFloat16 is written as float32. */
bool npy_write(File *file, const Elements *elements, const NpyShape *shape);
