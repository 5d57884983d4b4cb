/* Declaring shared and private arrays.
 *
 * An array has one storage however often its place in the code is reached. The exception is a row, which Array.init or
 * Array.map makes anew for each element of an outer array: all the rows then lie end to end in one storage. */
#include "core/kernel/lower/state.h"
#include "core/runtime/backend.h"

/* The storing of one element by Array.make or Array.init, while its value is being lowered. */
typedef struct Filling {
    size_t store;
    IrNode *place;
    int loops;
} Filling;

/* Sizes */

void lower_note_capacity(Lower *lower, const IrNode *length, int32_t capacity) {
    LIST_PUSH(&lower->scratch, &lower->capacities, (Capacity){length, capacity});
}

/* The size is the length of another array, which may be one of several. */
static bool find_capacity(const Lower *lower, const IrNode *size, int32_t *capacity) {
    for (size_t i = 0; i < lower->capacities.count; i++) {
        if (lower->capacities.items[i].length == size) {
            *capacity = lower->capacities.items[i].capacity;
            return true;
        }
    }
    return false;
}

static void refuse_size(Lower *lower, Span span, const IrNode *size) {
    if (!lower_fail(lower, span, "an array's size must be constant once the block size is known, but this is not"))
        return;
    const Input *input = size->op == IR_PARAM ? &lower->lowered->scalars.items[size->index] : NULL;
    if (input && input->kind == INPUT_LENGTH)
        diag_hint(lower->diag, "a vector's length may differ at each launch; a parameter that is an array, as in "
                               "`(taps : float array)`, has a constant one");
    else
        diag_hint(lower->diag,
                  "use numbers, block_dim_x and the like, or an int that the kernel captures from the host");
}

/* A trial's block is a guess, so a size that follows from it proves nothing. */
static int32_t constant_size(Lower *lower, const Term *term, const IrNode *size) {
    Span span = term->parts.items[0]->span;
    IrBits bits = 0;
    if (!lower_evaluate(lower, size, &bits))
        refuse_size(lower, span, size);
    int32_t length = (int32_t)bits, least = term->is_filling ? 0 : 1;
    if (length < least && !lower->request->is_trial)
        lower_fail(lower, span, "%s, but this size is %d",
                   least ? "an array has at least 1 element" : "an array's size cannot be negative", length);
    return MAX(length, least);
}

/* Gives the store its axes and capacity, and returns the array's length. */
static IrNode *measure(Lower *lower, const Term *term, Store *store) {
    Row sizes = term->parts.count ? lower_term(lower, term->parts.items[0])
                                  : row_of(lower, lower_int(lower, lower->request->block[0]));
    store->has_varying_length = term->is_filling && find_capacity(lower, sizes.items[0], &store->capacity);
    if (store->has_varying_length)
        return ir_binary(&lower->builder, IR_MIN, sizes.items[0], lower_int(lower, store->capacity));
    int64_t length = 1;
    for (size_t axis = 0; axis < sizes.count; axis++) {
        store->axes[axis] =
            term->parts.count ? constant_size(lower, term, sizes.items[axis]) : lower->request->block[0];
        length = MIN(length * store->axes[axis], (int64_t)INT32_MAX + 1);
    }
    if (length > INT32_MAX && !lower->request->is_trial)
        lower_fail(lower, term->span, "an array has fewer than 2^31 elements, but this shape has more");
    store->rank = (int)sizes.count;
    store->capacity = (int32_t)MIN(length, INT32_MAX);
    return lower_int(lower, store->capacity);
}

/* Storage */

static void count_private_bytes(Lower *lower, const Term *term, size_t bytes) {
    lower->private_bytes += bytes;
    if (lower->private_bytes > MAX_PRIVATE_BYTES && !lower->request->is_trial &&
        lower_fail(lower, term->span, "a thread has at most %d bytes of private arrays, but with this one it needs %zu",
                   MAX_PRIVATE_BYTES, lower->private_bytes))
        diag_hint(lower->diag, "give each thread a slice of a vector instead");
}

static bool type_contains(KType *whole, const KType *part) {
    whole = ktype_resolve(whole);
    bool contains = whole == part;
    for (size_t i = 0; i < whole->parts.count && !contains; i++)
        contains = type_contains(whole->parts.items[i], part);
    return contains;
}

static bool holds_arrays(KType *type) {
    type = ktype_resolve(type);
    bool holds = type->is_array;
    for (size_t i = 0; i < type->parts.count && !holds; i++)
        holds = holds_arrays(type->parts.items[i]);
    return holds;
}

/* The array that is being filled, if this one may become a part of its element. */
static const Store *outer_array(const Lower *lower, const Term *term) {
    const Filling *filling = lower->filling;
    if (!filling || filling->loops != lower->loops || term->is_shared)
        return NULL;
    const Store *outer = &lower->stores.items[filling->store];
    return type_contains(element_of(outer->type), ktype_resolve(term->type)) ? outer : NULL;
}

/* Rows are cleared all at once, where their outer array is. */
static Row declare_array(Lower *lower, const Term *term, Store store, IrNode *length) {
    const Store *outer = outer_array(lower, term);
    store.type = term->type;
    store.name = term->text;
    store.span = term->span;
    store.loops = lower->loops;
    store.home = outer ? outer->home : lower->builder.block;
    store.has_starts = outer != NULL;
    store.room = (int32_t)MIN((int64_t)MAX(store.capacity, 1) * (outer ? outer->room : 1), INT32_MAX);
    size_t count = 0;
    const IrType *types = leaf_types(lower, element_of(term->type), &count);
    store.memories = ARENA_ARRAY(&lower->scratch, IrMemory *, count);
    store.offsets = ARENA_ARRAY(&lower->scratch, uint32_t, count);
    IrBlock *inner = ir_enter(&lower->builder, store.home);
    for (size_t i = 0; i < count; i++) {
        IrType held = ktype_narrow_storage(term->type) ? IR_INT32 : ir_packed_type(types[i]);
        IrMemory memory = {.name = store_name(&store),
                           .space = term->is_shared ? IR_SHARED : IR_PRIVATE,
                           .continues_array = i > 0,
                           .shape = store.rank > 1 ? shape_make(store.rank, store.axes) : shape_flat(store.room),
                           .element = ir_scalar(held),
                           .length = store.room};
        store.memories[i] = ir_add_memory(&lower->builder, memory);
        if (!term->is_shared) {
            count_private_bytes(lower, term, (size_t)store.room * store.memories[i]->stride);
            ir_emit(&lower->builder, IR_CLEAR, IR_VOID, NULL, NULL, NULL)->memory = store.memories[i];
        }
    }
    ir_leave(&lower->builder, inner);
    store.own_start = lower_int(lower, 0);
    if (outer)
        store.own_start = ir_binary(&lower->builder, IR_MUL, lower->filling->place, lower_int(lower, store.capacity));
    return lower_memory_value(lower, lower_add_store(lower, store), store.own_start, length);
}

Row lower_array(Lower *lower, const Term *term) {
    if (term->is_shared && holds_arrays(element_of(term->type)))
        lower_fail(lower, term->span, "a shared array cannot hold arrays, which are each thread's own");
    Store store = {0};
    IrNode *length = measure(lower, term, &store);
    return declare_array(lower, term, store, length);
}

/* Contents */

static void put_element(Lower *lower, const Store *store, IrNode *place, Row value) {
    for (size_t i = 0; i < value.count; i++)
        ir_store(&lower->builder, (IrAddress){.memory = store->memories[i], .index = place},
                 ir_pack(&lower->builder, value.items[i]));
}

static bool are_constant(const Row *elements, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t leaf = 0; leaf < elements[i].count; leaf++)
            if (elements[i].items[leaf]->op != IR_CONST)
                return false;
    return true;
}

Row lower_array_literal(Lower *lower, const Term *term) {
    const Row *elements = lower_parts(lower, term);
    int32_t length = (int32_t)term->parts.count;
    if (!ktype_resolve(term->type)->is_written && are_constant(elements, length))
        return lower_constant_table(lower, term, elements);
    Store wanted = {.capacity = length, .owner = term->capture ? term->capture->name : NULL};
    Row array = declare_array(lower, term, wanted, lower_int(lower, length));
    const Store *store = &lower->stores.items[lower->stores.count - 1];
    for (int32_t i = 0; i < length; i++)
        put_element(lower, store, ir_binary(&lower->builder, IR_ADD, store->own_start, lower_int(lower, i)),
                    elements[i]);
    return array;
}

/* Whether the element is the row that was made for it. If nothing replaces the rows later, m.(i).(j) needs no load to
 * find one. */
static bool is_own_row(const Lower *lower, const Store *outer, Row value) {
    if (ktype_resolve(outer->type)->is_written || !ktype_as(element_of(outer->type), KTYPE_MEMORY) ||
        value.items[LEAF_STORE]->op != IR_CONST || value.items[LEAF_LENGTH]->op != IR_CONST)
        return false;
    const Store *rows = &lower->stores.items[value.items[LEAF_STORE]->bits];
    return rows > outer && rows->home && rows->has_starts && value.items[LEAF_START] == rows->own_start;
}

/* A row has storage of its own and a literal needs none, so once stored they last as long as their outer array. */
static void keep_rows(Lower *lower, const Store *outer) {
    for (Store *store = lower->stores.items; store < lower->stores.items + lower->stores.count; store++)
        if (store->is_literal || (store > outer && store->home == outer->home && store->has_starts))
            store->loops = MIN(store->loops, outer->loops);
}

void lower_fill(Lower *lower, const Term *term) {
    const Term *element = term->parts.items[0];
    const Row *parts = lower_parts(lower, element);
    if (lower->has_failed)
        return;
    /* The array has only just been made. */
    size_t target = lower->stores.count - 1;
    while (!lower->stores.items[target].home ||
           ktype_resolve(lower->stores.items[target].type) != ktype_resolve(element->parts.items[0]->type))
        target--;
    IrNode *place = ir_binary(&lower->builder, IR_ADD, lower->stores.items[target].own_start, parts[1].items[0]);
    const Filling filling = {target, place, lower->loops}, *outer = lower->filling;
    lower->filling = &filling;
    Row value = lower_term(lower, term->parts.items[1]);
    lower->filling = outer;
    if (lower->has_failed)
        return;
    Store *store = &lower->stores.items[target];
    keep_rows(lower, store);
    lower_check_kept(lower, term->parts.items[1]->type, value, store->loops);
    if (is_own_row(lower, store, value))
        store->rows = value.items[LEAF_STORE];
    else
        put_element(lower, store, place, value);
}

Row lower_own_row(Lower *lower, const Store *store, IrAddress address) {
    size_t which = store->rows->bits;
    IrNode *length = lower_int(lower, lower->stores.items[which].capacity);
    IrNode *start = ir_binary(&lower->builder, IR_MUL, lower_guarded_index(lower, address), length);
    return lower_memory_value(lower, which, start, length);
}
