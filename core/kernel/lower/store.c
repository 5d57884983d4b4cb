/* The list of stores, and declaring the vectors among them. */
#include "core/ir/encoding.h"
#include "core/kernel/lower/state.h"

size_t lower_add_store(Lower *lower, Store store) {
    LIST_PUSH(&lower->scratch, &lower->stores, store);
    return lower->stores.count - 1;
}

Row lower_memory_value(Lower *lower, size_t store, IrNode *start, IrNode *length) {
    Row value = row_new(lower, MEMORY_LEAVES);
    value.items[LEAF_STORE] = lower_int(lower, (int32_t)store);
    value.items[LEAF_START] = start;
    value.items[LEAF_LENGTH] = length;
    return value;
}

static void give_name(Store *store, const char *name) {
    store->name = name;
    for (size_t i = 0; store->home && i < ktype_leaves(element_of(store->type), NULL); i++)
        store->memories[i]->name = name;
}

/* A vector inside a parameter that is a pattern has only a name such as _1.2 so far. */
void lower_name_store(Lower *lower, const KVariable *variable, Row value) {
    if (!variable->name || !span_is_users(variable->span) || !ktype_as(variable->type, KTYPE_MEMORY) ||
        value.items[LEAF_STORE]->op != IR_CONST || value.items[LEAF_STORE]->bits >= lower->stores.count)
        return;
    Store *named = &lower->stores.items[value.items[LEAF_STORE]->bits];
    if (ktype_resolve(named->type) != ktype_resolve(variable->type) ||
        (named->name && !(named->name[0] == '_' && strchr(named->name, '.'))))
        return;
    give_name(named, variable->name);
    for (KType *row = element_of(named->type); ktype_as(row, KTYPE_MEMORY); row = element_of(row)) {
        for (Store *store = lower->stores.items; store < lower->stores.items + lower->stores.count; store++) {
            if (!store->name && ktype_resolve(store->type) == row) {
                give_name(store, variable->name);
                store->is_row = true;
            }
        }
    }
}

/* Writes where each scalar of the kind lies, in the order of ktype_leaves, and returns the end. */
static uint32_t *list_offsets(const Kind *kind, uint32_t start, uint32_t *offsets) {
    if (kind->scalar || kind->tag == KIND_VARIANT)
        *offsets++ = start;
    for (size_t i = 0; i < kind->parts.count; i++)
        offsets = list_offsets(kind->parts.items[i].kind, start + kind->parts.items[i].offset, offsets);
    return offsets;
}

/* Without a launch to go by, an element may be a type that no vector holds; its scalars then lie eight bytes apart. */
static void lay_out(Arena *arena, KType *type, IrMemory *memory, uint32_t *offsets, size_t count) {
    KType *element = element_of(type);
    const Kind *kind = ktype_kind(element);
    if (kind) {
        list_offsets(kind, 0, offsets);
        memory->stride = kind->size;
        name_fields(arena, kind, memory);
    } else if (element->is_compound) {
        for (size_t i = 0; i < count; i++)
            offsets[i] = i * sizeof(IrBits);
        memory->stride = count * sizeof(IrBits);
    } else {
        ScalarType narrow = ktype_narrow_storage(type);
        memory->element = ir_encoded_element(narrow ? narrow : ir_scalar(ktype_ir(element)));
    }
}

static Row vector_value(Lower *lower, size_t store) {
    IrNode *zero = lower_int(lower, 0);
    return lower_memory_value(lower, store, zero, zero);
}

Row lower_vector(Lower *lower, Input source, KType *type, const char *name) {
    for (size_t i = 0; i < lower->stores.count && source.capture; i++)
        if (lower->stores.items[i].source.capture == source.capture)
            return vector_value(lower, i);
    Lowered *lowered = lower->lowered;
    size_t count = ktype_leaves(element_of(type), NULL);
    Store store = {.type = type, .name = name, .is_vector = true, .source = source};
    store.memories = ARENA_ARRAY(&lower->scratch, IrMemory *, count);
    store.offsets = ARENA_ARRAY(&lower->scratch, uint32_t, count);
    Input length = {.kind = INPUT_LENGTH, .capture = source.capture, .argument = source.argument, .type = IR_INT32};
    store.length = lower_input(lower, length, arena_printf(&lowered->arena, "%s_length", name));
    IrMemory wanted = {.name = name, .space = IR_VECTOR, .length = lower_view(lower, &store)->index};
    lay_out(&lowered->arena, type, &wanted, store.offsets, count);
    IrMemory *memory = ir_add_memory(&lower->builder, wanted);
    for (size_t i = 0; i < count; i++)
        store.memories[i] = memory;
    LIST_PUSH(&lowered->arena, &lowered->vectors, store.source);
    /* The launch will know the length of a parameter that is an array, so a trial must not refuse it as a size. */
    if (lower->request->is_trial && !source.capture && ktype_resolve(type)->is_array)
        store.length = lower_int(lower, 1);
    return vector_value(lower, lower_add_store(lower, store));
}
