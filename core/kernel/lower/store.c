/* Declaring the vectors and arrays that a kernel uses. */
#include "core/ir/encoding.h"
#include "core/kernel/lower/state.h"
#include "core/runtime/backend.h"

static KType *element_of(KType *memory) {
    return ktype_resolve(ktype_resolve(memory)->parts.items[0]);
}

static IrNode *add_store(Lower *lower, Store store) {
    LIST_PUSH(&lower->scratch, &lower->stores, store);
    return lower_int(lower, (int32_t)lower->stores.count - 1);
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
static void lay_out(KType *type, IrMemory *memory, uint32_t *offsets, size_t count) {
    KType *element = element_of(type);
    const Kind *kind = ktype_kind(element);
    if (kind) {
        list_offsets(kind, 0, offsets);
        memory->stride = kind->size;
    } else if (element->is_compound) {
        for (size_t i = 0; i < count; i++)
            offsets[i] = i * sizeof(IrBits);
        memory->stride = count * sizeof(IrBits);
    } else {
        ScalarType narrow = ktype_narrow_storage(type);
        memory->element = ir_encoded_element(narrow ? narrow : ir_scalar(ktype_ir(element)));
    }
}

IrNode *lower_vector(Lower *lower, Input source, KType *type, const char *name) {
    for (size_t i = 0; i < lower->stores.count && source.capture; i++)
        if (lower->stores.items[i].source.capture == source.capture)
            return lower_int(lower, (int32_t)i);
    Lowered *lowered = lower->lowered;
    size_t count = ktype_leaves(element_of(type), NULL);
    Store store = {.type = type, .name = name, .is_vector = true, .source = source};
    store.memories = ARENA_ARRAY(&lower->scratch, IrMemory *, count);
    store.offsets = ARENA_ARRAY(&lower->scratch, uint32_t, count);
    Input length = {.kind = INPUT_LENGTH, .capture = source.capture, .argument = source.argument, .type = IR_INT32};
    store.length = lower_input(lower, length, arena_printf(&lowered->arena, "%s_length", name));
    IrMemory wanted = {.name = name, .space = IR_VECTOR, .length = lower_view(lower, &store)->index};
    lay_out(type, &wanted, store.offsets, count);
    IrMemory *memory = ir_add_memory(&lower->builder, wanted);
    for (size_t i = 0; i < count; i++)
        store.memories[i] = memory;
    LIST_PUSH(&lowered->arena, &lowered->vectors, store.source);
    return add_store(lower, store);
}

/* A trial's block is a guess, so a size that follows from it proves nothing. */
static int32_t array_length(Lower *lower, const Term *term) {
    if (term->parts.count == 0)
        return lower->request->block[0];
    const Term *size = term->parts.items[0];
    IrBits bits = 0;
    if (!lower_evaluate(lower, lower_scalar(lower, size), &bits) &&
        lower_fail(lower, size->span, "an array's size must be constant once the block size is known, but this is not"))
        diag_hint(lower->diag,
                  "use numbers, block_dim_x and the like, or an int that the kernel captures from the host");
    int32_t length = (int32_t)bits;
    if (length < 1 && !lower->request->is_trial)
        lower_fail(lower, size->span, "an array has at least 1 element, but this size is %d", length);
    return MAX(length, 1);
}

static void count_private_bytes(Lower *lower, const Term *term, size_t bytes) {
    lower->private_bytes += bytes;
    if (lower->private_bytes > MAX_PRIVATE_BYTES && !lower->request->is_trial &&
        lower_fail(lower, term->span, "a thread has at most %d bytes of private arrays, but with this one it needs %zu",
                   MAX_PRIVATE_BYTES, lower->private_bytes))
        diag_hint(lower->diag, "give each thread a slice of a vector instead");
}

IrNode *lower_array(Lower *lower, const Term *term) {
    int32_t length = array_length(lower, term);
    size_t count = 0;
    const IrType *types = leaf_types(lower, element_of(term->type), &count);
    Store store = {.type = term->type,
                   .name = term->text ? term->text : "array",
                   .length = lower_int(lower, length),
                   .loops = lower->loops,
                   .span = term->span};
    store.memories = ARENA_ARRAY(&lower->scratch, IrMemory *, count);
    store.offsets = ARENA_ARRAY(&lower->scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        IrMemory memory = {.name = store.name,
                           .space = term->is_shared ? IR_SHARED : IR_PRIVATE,
                           .element =
                               ktype_narrow_storage(term->type) ? SCALAR_INT32 : ir_scalar(ir_packed_type(types[i])),
                           .length = length};
        store.memories[i] = ir_add_memory(&lower->builder, memory);
        if (!term->is_shared) {
            count_private_bytes(lower, term, (size_t)length * store.memories[i]->stride);
            ir_emit(&lower->builder, IR_CLEAR, IR_VOID, NULL, NULL, NULL)->memory = store.memories[i];
        }
    }
    return add_store(lower, store);
}
