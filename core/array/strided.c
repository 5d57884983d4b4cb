/* The last two axes are copied as a plane, in the way that suits their strides, and the others are counted through. */
#include "core/array/strided.h"

#include "core/base/bulk.h"

#include <stdlib.h>

/* A transposition goes through a square tile of this side, so that both memories are only ever touched in runs. Rows
 * that are a power of two apart share a few sets of the cache, and would evict each other before they were used up. */
enum { TILE_SIDE = 64, LARGEST_TILED_ELEMENT = 16 };
/* Elements between two looks at the interrupt. */
enum { PIECE_LENGTH = 1 << 18 };

static void swap_axes(Vector *view, int a, int b) {
    int32_t length = view->shape.axes[a], stride = view->strides[a];
    view->shape.axes[a] = view->shape.axes[b];
    view->strides[a] = view->strides[b];
    view->shape.axes[b] = length;
    view->strides[b] = stride;
}

static bool continues(const Vector *view, int outer, int inner) {
    return view->strides[outer] == (int64_t)view->strides[inner] * view->shape.axes[inner];
}

void strided_simplify(Vector *target, Vector *source) {
    int rank = target->shape.rank, kept = 0;
    for (int axis = 1; axis < rank; axis++) {
        for (int at = axis; at > 0 && abs(target->strides[at - 1]) < abs(target->strides[at]); at--) {
            swap_axes(target, at - 1, at);
            swap_axes(source, at - 1, at);
        }
    }
    for (int axis = 0; axis < rank; axis++) {
        int32_t length = target->shape.axes[axis];
        if (length == 1)
            continue;
        if (kept > 0 && continues(target, kept - 1, axis) && continues(source, kept - 1, axis))
            length *= target->shape.axes[--kept];
        target->shape.axes[kept] = source->shape.axes[kept] = length;
        target->strides[kept] = target->strides[axis];
        source->strides[kept++] = source->strides[axis];
    }
    target->shape.rank = source->shape.rank = MAX(kept, 1);
    /* Moving no axis still has the layouts worked out again. */
    static const int in_order[SHAPE_MAX_RANK] = {0, 1, 2, 3, 4, 5};
    *target = view_transpose(target, in_order);
    *source = view_transpose(source, in_order);
}

/* One side of a plane: where it starts, and the bytes from one row to the next and from one column to the next. */
typedef struct Side {
    char *data;
    ptrdiff_t row, column;
    const Kind *kind;
} Side;

static Side side_at(Side side, size_t row, size_t column) {
    side.data += (ptrdiff_t)row * side.row + (ptrdiff_t)column * side.column;
    return side;
}

static Side transposed(Side side) {
    return (Side){side.data, side.column, side.row, side.kind};
}

/* Inlined with a constant size, each memcpy is one move. */
__attribute__((always_inline)) static inline void move_sized(Side to, Side from, size_t rows, size_t columns,
                                                             size_t size) {
    for (size_t row = 0; row < rows; row++) {
        char *target = side_at(to, row, 0).data;
        const char *source = side_at(from, row, 0).data;
#pragma GCC unroll 4
        for (size_t column = 0; column < columns; column++)
            memcpy(target + (ptrdiff_t)column * to.column, source + (ptrdiff_t)column * from.column, size);
    }
}

static void move_elements(Side to, Side from, size_t rows, size_t columns) {
    ptrdiff_t size = to.kind->size;
    if (to.column == size && from.column == size) {
        for (size_t row = 0; row < rows; row++)
            memcpy(side_at(to, row, 0).data, side_at(from, row, 0).data, columns * size);
        return;
    }
    switch (size) {
    case 1: move_sized(to, from, rows, columns, 1); break;
    case 2: move_sized(to, from, rows, columns, 2); break;
    case 4: move_sized(to, from, rows, columns, 4); break;
    case 8: move_sized(to, from, rows, columns, 8); break;
    default: move_sized(to, from, rows, columns, size); break;
    }
}

/* At most TILE_SIDE rows. */
static void move_through_tiles(Side to, Side from, size_t rows, size_t columns) {
    /* A cache line more than a row, so that the tile's own rows do not share sets. */
    enum { PADDING = 64 };
    _Alignas(PADDING) char bytes[TILE_SIDE * (TILE_SIDE * LARGEST_TILED_ELEMENT + PADDING)];
    Side tile = {bytes, .row = to.kind->size, .column = TILE_SIDE * to.kind->size + PADDING, .kind = to.kind};
    for (size_t column = 0; column < columns; column += TILE_SIDE) {
        size_t width = MIN(columns - column, (size_t)TILE_SIDE);
        move_elements(transposed(tile), transposed(side_at(from, 0, column)), width, rows);
        move_elements(side_at(to, 0, column), tile, rows, width);
    }
}

/* One part of each element, as elements of its own. */
static Side side_part(Side side, size_t part) {
    side.data += side.kind->parts.items[part].offset;
    side.kind = side.kind->parts.items[part].kind;
    return side;
}

static void convert_row(Side to, Side from, size_t count) {
    ScalarType wanted = to.kind->scalar, given = from.kind->scalar;
    if (to.kind->tag == KIND_COMPLEX)
        for (size_t part = 0; part < to.kind->parts.count; part++)
            convert_row(side_part(to, part), side_part(from, part), count);
    else if (wanted == SCALAR_FLOAT32 && given == SCALAR_FLOAT64)
        for (size_t i = 0; i < count; i++)
            *(float *)side_at(to, 0, i).data = (float)*(const double *)side_at(from, 0, i).data;
    else if (wanted == SCALAR_FLOAT64 && given == SCALAR_FLOAT32)
        for (size_t i = 0; i < count; i++)
            *(double *)side_at(to, 0, i).data = *(const float *)side_at(from, 0, i).data;
    else if (scalar_is_float(wanted))
        for (size_t i = 0; i < count; i++)
            scalar_store_double(wanted, side_at(to, 0, i).data, scalar_load_double(given, side_at(from, 0, i).data));
    else
        for (size_t i = 0; i < count; i++)
            scalar_store_integer(wanted, side_at(to, 0, i).data, scalar_load_integer(given, side_at(from, 0, i).data));
}

static bool is_transposition(Side from) {
    return from.row != 0 && labs(from.row) < labs(from.column) && from.kind->size <= LARGEST_TILED_ELEMENT;
}

static void copy_piece(Side to, Side from, size_t rows, size_t columns) {
    if (to.kind != from.kind) {
        for (size_t row = 0; row < rows; row++)
            convert_row(side_at(to, row, 0), side_at(from, row, 0), columns);
    } else if (is_transposition(from)) {
        move_through_tiles(to, from, rows, columns);
    } else {
        move_elements(to, from, rows, columns);
    }
}

/* `unpolled` counts the elements since the interrupt was last looked at. */
static bool copy_plane(const Interrupt *interrupt, size_t *unpolled, Side to, Side from, size_t rows, size_t columns) {
    enum { PIECE_COLUMNS = PIECE_LENGTH / TILE_SIDE };
    for (size_t row = 0; row < rows; row += TILE_SIDE) {
        for (size_t column = 0; column < columns; column += PIECE_COLUMNS) {
            if (*unpolled >= PIECE_LENGTH && *interrupt)
                return false;
            size_t height = MIN(rows - row, (size_t)TILE_SIDE), width = MIN(columns - column, (size_t)PIECE_COLUMNS);
            copy_piece(side_at(to, row, column), side_at(from, row, column), height, width);
            *unpolled = *unpolled % PIECE_LENGTH + height * width;
        }
    }
    return true;
}

/* The plane of the last two axes that starts at a flat index. */
static Side plane_of(const void *storage, const Vector *view, int32_t index) {
    ptrdiff_t size = view->kind->size;
    int last = view->shape.rank - 1;
    return (Side){.data = (char *)storage + (view->offset + view_distance(view, index)) * size,
                  .row = last > 0 ? view->strides[last - 1] * size : 0,
                  .column = view->strides[last] * size,
                  .kind = view->kind};
}

/* Makes the rows of each plane the outer axis along which the source moves least. */
static void choose_rows(Vector *target, Vector *source) {
    int rows = target->shape.rank - 2;
    for (int axis = 0; axis < rows; axis++) {
        if (source->strides[axis] != 0 && abs(source->strides[axis]) < abs(source->strides[rows])) {
            swap_axes(target, axis, rows);
            swap_axes(source, axis, rows);
            target->layout = source->layout = VIEW_STRIDED;
        }
    }
}

bool strided_copy(const Interrupt *interrupt, void *to, const Vector *target, const void *from, const Vector *source) {
    if (target->shape.length == 0)
        return true;
    Vector into = *target, out_of = *source;
    if (!view_is_contiguous(&into) || !view_is_contiguous(&out_of) || into.kind != out_of.kind)
        strided_simplify(&into, &out_of);
    if (view_is_contiguous(&into) && into.kind == out_of.kind) {
        char *first = plane_of(to, &into, 0).data;
        const char *first_source = plane_of(from, &out_of, 0).data;
        if (view_is_contiguous(&out_of))
            return bulk_move(interrupt, first, first_source, vector_size(&into));
        if (out_of.shape.rank == 1 && out_of.strides[0] == 0)
            return bulk_fill(interrupt, first, vector_size(&into), first_source, into.kind->size);
    }
    choose_rows(&into, &out_of);
    int last = into.shape.rank - 1;
    int32_t rows = last > 0 ? into.shape.axes[last - 1] : 1, columns = into.shape.axes[last];
    size_t unpolled = 0;
    for (int32_t index = 0; index < into.shape.length; index += rows * columns)
        if (!copy_plane(interrupt, &unpolled, plane_of(to, &into, index), plane_of(from, &out_of, index), rows,
                        columns))
            return false;
    return true;
}
