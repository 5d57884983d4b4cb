/* Tables: arrays that a kernel only reads, laid out for a launch to bind as a vector of records.
 *
 * An array of arrays is a table for each depth. The deeper one has all the rows end to end, and an element of the other
 * says where its row starts and how long it is. */
#pragma once

#include "core/ir/build.h"
#include "core/kernel/code/outline.h"

typedef enum ColumnSource { COLUMN_VALUE, COLUMN_CONSTRUCTOR, COLUMN_START, COLUMN_LENGTH } ColumnSource;

/* One leaf of every element. Unless it is stored, it is first + step * index, and costs no load. */
typedef struct Column {
    IrType type;
    bool is_stored;
    IrBits first;
    int32_t step;
    uint32_t offset;
    /* Of the host's table: what is stored, and of which part of an element. Without a part, zeros. */
    ColumnSource source;
    const Outline *part;
} Column;

typedef struct Table {
    const char *name;
    LIST(Column) columns;
    uint32_t stride;
    /* It is a literal, and has its elements here; or they are in the arrays `level` of the host's `root`. */
    const char *constants;
    const Outline *root, *level;
    int32_t length; /* for the host's, as last read */
    IrMemory *memory;
    struct Vector *vector; /* made by the first launch */
} Table;

static inline void column_put(const Column *column, char *element, IrBits bits) {
    if (ir_type_size(ir_packed_type(column->type)) == sizeof(uint32_t))
        memcpy(element + column->offset, &(uint32_t){(uint32_t)bits}, sizeof(uint32_t));
    else
        memcpy(element + column->offset, &bits, sizeof bits);
}
