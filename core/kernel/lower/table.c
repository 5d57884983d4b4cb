/* Lowering tables: the host's arrays, and literals of constants that nothing writes.
 *
 * A table gets its memory at the first read that needs one. Until then a literal's store takes in the later literals of
 * its type too, so that the rows of [| [| 1; 2 |]; [| 3 |] |] are one table, and choosing a row takes no branch. */
#include "core/kernel/lower/state.h"

static void add_column(Lower *lower, Table *table, Column column) {
    LIST_PUSH(&lower->lowered->arena, &table->columns, column);
}

/* The wider columns come first, so that each is aligned. */
static void place_columns(Table *table) {
    uint32_t alignment = sizeof(int32_t);
    for (uint32_t size = sizeof(int64_t); size >= sizeof(int32_t); size /= 2) {
        for (Column *column = table->columns.items; column < table->columns.items + table->columns.count; column++) {
            if (!column->is_stored || ir_type_size(ir_packed_type(column->type)) != size)
                continue;
            column->offset = table->stride;
            table->stride += size;
            alignment = MAX(alignment, size);
        }
    }
    table->stride = (table->stride + alignment - 1) / alignment * alignment;
}

/* The host's arrays */

static size_t declare_level(Lower *lower, Store store, const Outline *root, const Outline *level);

/* Where every element has a row of the same length, both its place and its length follow from the index. */
static void add_row_columns(Lower *lower, const Store *outer, KType *type, const Outline *rows, bool is_optional) {
    Table *table = outer->table;
    Store store = {.type = type, .name = outer->name, .source = outer->source, .owner = outer->owner};
    store.is_row = true;
    size_t which = declare_level(lower, store, table->root, rows);
    bool is_ragged = rows->shortest != rows->longest;
    add_column(lower, table, (Column){IR_INT32, .first = which});
    add_column(
        lower, table,
        (Column){IR_INT32, is_ragged || is_optional, .step = rows->longest, .source = COLUMN_START, .part = rows});
    add_column(lower, table, (Column){IR_INT32, is_ragged, rows->longest, .source = COLUMN_LENGTH, .part = rows});
}

/* A payload that no element has yet is stored all the same, so that the code stays as it is when one does. */
static void add_host_columns(Lower *lower, const Store *store, KType *type, const Outline *part, bool is_optional) {
    type = ktype_resolve(type);
    KTag tag = ktype_tag(type);
    if (tag == KTYPE_MEMORY && part) {
        add_row_columns(lower, store, type, part, is_optional);
    } else if (tag == KTYPE_MEMORY) {
        for (int i = 0; i < MEMORY_LEAVES; i++)
            add_column(lower, store->table, (Column){.type = IR_INT32});
    } else if (tag == KTYPE_TUPLE || tag == KTYPE_RECORD || tag == KTYPE_VARIANT) {
        if (tag == KTYPE_VARIANT)
            add_column(lower, store->table, (Column){IR_INT32, true, .source = COLUMN_CONSTRUCTOR, .part = part});
        for (size_t i = 0; i < type->parts.count; i++)
            add_host_columns(lower, store, type->parts.items[i], part ? outline_part(part, i) : NULL,
                             is_optional || tag == KTYPE_VARIANT);
    } else if (tag != KTYPE_UNIT) {
        add_column(lower, store->table, (Column){ktype_ir(type), true, .source = COLUMN_VALUE, .part = part});
    }
}

static size_t declare_level(Lower *lower, Store store, const Outline *root, const Outline *level) {
    store.table = ARENA_NEW(&lower->lowered->arena, Table);
    *store.table = (Table){.name = store.name, .root = root, .level = level};
    store.capacity = level->longest;
    store.has_varying_length = level->shortest != level->longest;
    store.has_starts = level != root;
    const Outline *element = outline_without_refs(&level->parts[0]);
    add_host_columns(lower, &store, element_of(store.type), element->sort == OUTLINE_UNSEEN ? NULL : element, false);
    place_columns(store.table);
    return lower_add_store(lower, store);
}

Row lower_host_table(Lower *lower, Input source, const Outline *outline, KType *type, const char *name) {
    size_t which = 0;
    for (; which < lower->stores.count; which++) {
        const Store *known = &lower->stores.items[which];
        if (known->table && known->table->level == outline && ktype_resolve(known->type) == ktype_resolve(type))
            break;
    }
    if (which == lower->stores.count)
        which = declare_level(lower, (Store){.type = type, .name = name, .source = source, .owner = name}, outline,
                              outline);
    return lower_memory_value(lower, which, lower_int(lower, 0), lower_int(lower, outline->longest));
}

/* An expression that makes a vector of the host's array, or NULL if its elements are no numbers. */
static const char *as_vector(Lower *lower, const Outline *array, const char *name) {
    switch (array->parts[0].sort) {
    case OUTLINE_INT: return arena_printf(&lower->scratch, "Vector.of_array Int32 (Array.map Int32.of_int %s)", name);
    case OUTLINE_INT32: return arena_printf(&lower->scratch, "Vector.of_array Int32 %s", name);
    case OUTLINE_INT64: return arena_printf(&lower->scratch, "Vector.of_array Int64 %s", name);
    case OUTLINE_FLOAT: return arena_printf(&lower->scratch, "Vector.of_array Float32 %s", name);
    default: return NULL;
    }
}

void lower_refuse_table_write(Lower *lower, const Store *store, Span span) {
    if (!lower_fail(lower, span, "%s is an array of the host's, which a kernel can only read", store->owner))
        return;
    const char *vector = store->table && store->table->root ? as_vector(lower, store->table->root, store->owner) : NULL;
    if (!vector) {
        diag_hint(lower->diag, "results leave a kernel through a vector");
        return;
    }
    diag_hint(lower->diag, "results leave a kernel through a vector, such as `%s`", vector);
    diag_hint(lower->diag, "for an array that is each thread's own, write `Array.copy %s` in the kernel", store->owner);
}

/* Literals */

/* One literal more, in the store of its type that is still open, or in a new one. */
Row lower_constant_table(Lower *lower, const Term *term, const Row *elements) {
    const char *owner = term->capture ? term->capture->name : NULL;
    size_t which = 0;
    for (; which < lower->stores.count; which++) {
        const Store *known = &lower->stores.items[which];
        if (known->is_literal && !known->table && ktype_resolve(known->type) == ktype_resolve(term->type))
            break;
    }
    if (which == lower->stores.count)
        lower_add_store(lower, (Store){.type = term->type,
                                       .name = owner,
                                       .owner = owner,
                                       .is_literal = true,
                                       .has_starts = true,
                                       .has_varying_length = true,
                                       .loops = lower->loops,
                                       .span = term->span});
    Store *store = &lower->stores.items[which];
    int32_t start = (int32_t)store->constants.count, length = (int32_t)term->parts.count;
    for (int32_t i = 0; i < length; i++)
        LIST_PUSH(&lower->scratch, &store->constants, elements[i]);
    store->capacity = MAX(store->capacity, length);
    store->owner = store->owner ? store->owner : owner;
    /* Its elements may name arrays that a loop has made. */
    if (ktype_holds(element_of(term->type), KSET(KTYPE_MEMORY)))
        store->loops = MAX(store->loops, lower->loops);
    return lower_memory_value(lower, which, lower_int(lower, start), lower_int(lower, length));
}

/* It is stored unless its constants are all equal, or are int32s that rise evenly, as the starts of rows do. */
static Column constant_column(const Store *store, IrType type, size_t leaf) {
    const Row *elements = store->constants.items;
    Column column = {.type = type, .first = store->constants.count > 0 ? elements[0].items[leaf]->bits : 0};
    if (type == IR_INT32 && store->constants.count > 1)
        column.step = (int32_t)(uint32_t)(elements[1].items[leaf]->bits - column.first);
    for (size_t i = 0; i < store->constants.count && !column.is_stored; i++) {
        IrBits expected = column.step ? (uint32_t)(column.first + i * (uint32_t)column.step) : column.first;
        column.is_stored = elements[i].items[leaf]->bits != expected;
    }
    return column;
}

void lower_close_table(Lower *lower, Store *store) {
    if (!store->is_literal || store->table)
        return;
    Table *table = store->table = ARENA_NEW(&lower->lowered->arena, Table);
    size_t count = 0;
    const IrType *types = leaf_types(lower, element_of(store->type), &count);
    for (size_t leaf = 0; leaf < count; leaf++)
        add_column(lower, table, constant_column(store, types[leaf], leaf));
    place_columns(table);
    table->length = (int32_t)store->constants.count;
    char *constants = arena_alloc(&lower->lowered->arena, (size_t)table->length * table->stride);
    for (size_t leaf = 0; leaf < count; leaf++)
        for (size_t i = 0; table->columns.items[leaf].is_stored && i < store->constants.count; i++)
            column_put(&table->columns.items[leaf], constants + i * table->stride,
                       store->constants.items[i].items[leaf]->bits);
    table->constants = constants;
}

/* Reading */

/* Each copy of an inlined helper, and each mention of a captured array, has a store of its own. */
static bool have_same_memory(const Table *a, const Table *b) {
    if (a->level != b->level || a->stride != b->stride || a->columns.count != b->columns.count)
        return false;
    for (size_t i = 0; i < a->columns.count; i++)
        if (a->columns.items[i].type != b->columns.items[i].type ||
            a->columns.items[i].is_stored != b->columns.items[i].is_stored)
            return false;
    return a->level ||
           (a->length == b->length && memcmp(a->constants, b->constants, (size_t)a->length * a->stride) == 0);
}

static IrMemory *declare_memory(Lower *lower, const Store *store) {
    Lowered *lowered = lower->lowered;
    Table *table = store->table;
    for (size_t i = 0; i < lowered->vectors.count; i++)
        if (lowered->vectors.items[i].table && have_same_memory(lowered->vectors.items[i].table, table))
            return lowered->vectors.items[i].table->memory;
    table->name = store_name(store);
    Input source = {.capture = store->source.capture, .argument = store->source.argument, .table = table};
    LIST_PUSH(&lowered->arena, &lowered->vectors, source);
    IrNode *length = lower_input(lower, (Input){.kind = INPUT_LENGTH, .table = table, .type = IR_INT32},
                                 arena_printf(&lowered->arena, "%s_length", table->name));
    IrMemory memory = {.name = table->name,
                       .space = IR_VECTOR,
                       .stride = table->stride,
                       .length = length->index,
                       .constants = table->constants,
                       .constant_count = (uint32_t)table->length};
    for (const Column *column = table->columns.items; column < table->columns.items + table->columns.count; column++)
        if (column->is_stored && ir_type_size(ir_packed_type(column->type)) == table->stride)
            memory.element = ir_scalar(ir_packed_type(column->type));
    name_columns(&lowered->arena, table, &memory);
    return ir_add_memory(&lower->builder, memory);
}

static IrNode *computed_column(Lower *lower, const Column *column, IrNode *index) {
    IrBuilder *builder = &lower->builder;
    IrNode *first = ir_const(builder, column->type, column->first);
    if (column->step == 0)
        return first;
    return ir_binary(builder, IR_ADD, ir_binary(builder, IR_MUL, index, lower_int(lower, column->step)), first);
}

static Row copy_constants(Lower *lower, Row constants) {
    Row row = row_new(lower, constants.count);
    for (size_t i = 0; i < row.count; i++)
        row.items[i] = ir_const(&lower->builder, constants.items[i]->type, constants.items[i]->bits);
    return row;
}

Row lower_table_element(Lower *lower, Store *store, IrAddress address) {
    if (address.index->op == IR_CONST && address.index->bits < store->constants.count)
        return copy_constants(lower, store->constants.items[address.index->bits]);
    lower_close_table(lower, store);
    Table *table = store->table;
    /* A thread goes on after a failed check. A row that it then reads must still lie within its table. */
    if (ktype_holds(element_of(store->type), KSET(KTYPE_MEMORY)))
        address = (IrAddress){.index = lower_guarded_index(lower, address)};
    Row row = row_new(lower, table->columns.count);
    for (size_t i = 0; i < row.count; i++) {
        const Column *column = &table->columns.items[i];
        if (!column->is_stored) {
            row.items[i] = computed_column(lower, column, lower_guarded_index(lower, address));
            continue;
        }
        table->memory = address.memory = table->memory ? table->memory : declare_memory(lower, store);
        address.offset = column->offset;
        IrNode *packed = ir_load(&lower->builder, ir_packed_type(column->type), address);
        row.items[i] = ir_unpack(&lower->builder, packed, column->type);
    }
    return row;
}
