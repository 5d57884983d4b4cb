/* Packing the host's arrays into their tables' vectors. They are read at each launch, but a vector is written only if
 * something has changed, so that a device keeps its copy. */
#include "core/kernel/tables.h"

#include "core/kernel/lower/lower.h"
#include "core/runtime/vector.h"

#include <inttypes.h>
#include <stdlib.h>

typedef LIST(Value) Arrays;

/* All the arrays at that level of the root, in order. The caller frees the list. */
static Arrays arrays_at(const Outline *level, const Outline *root, Value value) {
    Arrays arrays = {0};
    if (level == root) {
        LIST_PUSH(NULL, &arrays, value);
        return arrays;
    }
    const Outline *element = level;
    while (element->parent->sort != OUTLINE_ARRAY)
        element = element->parent;
    Arrays outer = arrays_at(element->parent, root, value);
    for (size_t i = 0; i < outer.count; i++) {
        for (size_t k = 0; k < value_length(outer.items[i]); k++) {
            Value array = outline_select(level, element, as_items(outer.items[i])[k]);
            if (array)
                LIST_PUSH(NULL, &arrays, array);
        }
    }
    free(outer.items);
    return arrays;
}

static bool refuse_wide_integer(const Table *table, Value value, Diag *diag) {
    int64_t integer = as_integer(value);
    diag_error(diag, NO_SPAN, "%s holds %" PRId64 ", which does not fit in an int32", table->name, integer);
    diag_hint(diag, "an int in a kernel is an int32; on the host, `Array.map Int32.of_int` keeps the low 32 bits of "
                    "each, and `Array.map Int64.of_int` keeps them all");
    return false;
}

static bool pack_column(const Table *table, const Column *column, Arrays arrays, char *place, Diag *diag) {
    const Outline *element = &table->level->parts[0];
    IrBits next_start = 0;
    for (size_t i = 0; i < arrays.count; i++) {
        const Value *items = as_items(arrays.items[i]), *end = items + value_length(arrays.items[i]);
        for (; items < end; items++, place += table->stride) {
            Value value = column->part == element ? *items : outline_select(column->part, element, *items);
            if (!value)
                continue;
            IrBits bits = 0;
            switch (column->source) {
            case COLUMN_VALUE:
                if (!scalar_of_value(value, column->type, &bits))
                    return refuse_wide_integer(table, value, diag);
                break;
            case COLUMN_CONSTRUCTOR: bits = value_constructor(value)->index; break;
            case COLUMN_LENGTH: bits = value_length(value); break;
            case COLUMN_START:
                bits = next_start;
                next_start += value_length(value);
                break;
            }
            column_put(column, place, bits);
        }
    }
    return true;
}

static bool write_vector(Runtime *runtime, Table *table, const char *bytes, Diag *diag) {
    size_t size = (size_t)table->length * table->stride;
    if (table->vector && vector_size(table->vector) == size) {
        const void *held = vector_host_data(table->vector, ACCESS_READ, diag);
        if (!held || memcmp(held, bytes, size) == 0)
            return held != NULL;
    } else {
        vector_destroy(table->vector);
        table->vector =
            vector_create(runtime, kind_number(SCALAR_INT32), shape_flat((int32_t)(size / sizeof(int32_t))), diag);
    }
    void *data = table->vector ? vector_host_data(table->vector, ACCESS_REPLACE, diag) : NULL;
    if (data)
        memcpy(data, bytes, size);
    return data != NULL;
}

/* There is always room for one whole row, which a thread may read after a failed check. */
static bool refresh_from_host(Runtime *runtime, Table *table, Arrays arrays, Diag *diag) {
    size_t length = 0;
    for (size_t i = 0; i < arrays.count; i++)
        length += value_length(arrays.items[i]);
    table->length = MAX((int32_t)length, MAX(table->level->longest, 1));
    bool is_addressable = (size_t)table->length * table->stride / sizeof(int32_t) <= INT32_MAX;
    char *bytes = is_addressable ? calloc(table->length, table->stride) : NULL;
    if (!bytes)
        return diag_error(diag, NO_SPAN, "there is not enough memory to copy the table %s", table->name);
    bool is_packed = true;
    for (size_t i = 0; i < table->columns.count && is_packed; i++)
        if (table->columns.items[i].is_stored && table->columns.items[i].part)
            is_packed = pack_column(table, &table->columns.items[i], arrays, bytes, diag);
    is_packed = is_packed && write_vector(runtime, table, bytes, diag);
    free(bytes);
    return is_packed;
}

bool table_refresh(Runtime *runtime, Table *table, Value root, Diag *diag) {
    if (table->level) {
        Arrays arrays = arrays_at(table->level, table->root, root);
        bool is_fresh = refresh_from_host(runtime, table, arrays, diag);
        free(arrays.items);
        return is_fresh;
    }
    if (table->vector || write_vector(runtime, table, table->constants, diag))
        return true;
    vector_destroy(table->vector);
    table->vector = NULL;
    return false;
}
