/* Lowering the uses of vectors and arrays, with their checks, and assignments.
 *
 * Which memory a value names is nearly always a constant. Otherwise the use is made once for each that it may be. */
#include "core/ir/encoding.h"
#include "core/kernel/lower/state.h"

typedef enum AccessKind { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC, ACCESS_LENGTH, ACCESS_DIM } AccessKind;

typedef struct Access {
    AccessKind kind;
    const Term *memory;
    Row named; /* the memory's value */
    Span span;
    KType *result;
    Row index;         /* or the axis */
    size_t first_leaf; /* of the element, where a store begins */
    Row value;
    KType *value_type;
    IrAtomic atomic;
    IrNode *operand, *replacement;
} Access;

static IrNode *length_of(Lower *lower, const Store *store, const Access *access) {
    if (store->is_vector)
        return store->length;
    return store->has_varying_length ? access->named.items[LEAF_LENGTH] : lower_int(lower, store->capacity);
}

static IrNode *shape_of_array(Lower *lower, const Store *store, const Access *access, InputKind kind, int axis) {
    int rank = MAX(store->rank, 1);
    if (kind == INPUT_RANK || axis >= rank)
        return lower_int(lower, kind == INPUT_RANK ? rank : 1);
    return rank == 1 ? length_of(lower, store, access) : lower_int(lower, store->axes[axis]);
}

static IrNode *shape_of(Lower *lower, const Store *store, const Access *access, InputKind kind, int axis) {
    if (!store->is_vector)
        return shape_of_array(lower, store, access, kind, axis);
    Input input = {.kind = kind,
                   .capture = store->source.capture,
                   .argument = store->source.argument,
                   .axis = axis,
                   .type = IR_INT32};
    Arena *arena = lower->builder.arena;
    return lower_input(lower, input,
                       kind == INPUT_RANK ? arena_printf(arena, "%s_rank", store->name)
                                          : arena_printf(arena, "%s_dim%d", store->name, axis));
}

static IrNode *check_below(Lower *lower, IrNode *index, IrNode *length, IrSite site) {
    IrNode *holds = ir_binary(&lower->builder, IR_BELOW, index, length);
    lower_check(lower, holds, site, index, length);
    return holds;
}

static const char *subject_of(Lower *lower, const Store *store) {
    if (!store->name)
        return "this array";
    return store->is_row ? arena_printf(lower->builder.arena, "a row of %s", store->name) : store->name;
}

static IrNode *place_of(Lower *lower, const Store *store, const Access *access, IrNode *flat) {
    if (store->is_vector)
        return lower_view_place(lower, store, access->index, flat);
    return store->has_starts ? ir_binary(&lower->builder, IR_ADD, access->named.items[LEAF_START], flat) : flat;
}

static void check_array_rank(Lower *lower, const Store *store, const Access *access) {
    int rank = MAX(store->rank, 1);
    if ((size_t)rank != access->index.count &&
        lower_fail(lower, access->span, "%s has %d %s, but is given %zu indices", subject_of(lower, store), rank,
                   rank == 1 ? "axis" : "axes", access->index.count))
        diag_hint(lower->diag, "an array gets its axes where it is made, as in `create_array (4, 4) Local`");
}

static IrAddress locate_in_shape(Lower *lower, const Store *store, const Access *access) {
    IrBuilder *builder = &lower->builder;
    if (!store->is_vector)
        check_array_rank(lower, store, access);
    IrSite site = {.kind = IR_SITE_RANK, .span = access->span, .subject = subject_of(lower, store)};
    IrNode *rank = shape_of(lower, store, access, INPUT_RANK, 0),
           *given = lower_int(lower, (int32_t)access->index.count);
    IrAddress address = {.index = lower_int(lower, 0), .guard = ir_binary(builder, IR_EQ, rank, given)};
    lower_check(lower, address.guard, site, rank, given);
    site.kind = IR_SITE_AXIS;
    for (site.detail = 0; site.detail < (int)access->index.count; site.detail++) {
        IrNode *index = access->index.items[site.detail],
               *length = shape_of(lower, store, access, INPUT_AXIS, site.detail);
        address.guard = ir_binary(builder, IR_AND, address.guard, check_below(lower, index, length, site));
        address.index = ir_binary(builder, IR_ADD, ir_binary(builder, IR_MUL, address.index, length), index);
    }
    address.index = place_of(lower, store, access, address.index);
    return address;
}

static IrAddress locate(Lower *lower, const Store *store, const Access *access) {
    if (access->index.count > 1)
        return locate_in_shape(lower, store, access);
    IrNode *index = access->index.items[0];
    IrSite site = {.kind = IR_SITE_INDEX, .span = access->span, .subject = subject_of(lower, store)};
    IrNode *guard = check_below(lower, index, length_of(lower, store, access), site);
    return (IrAddress){.index = place_of(lower, store, access, index), .guard = guard};
}

IrNode *lower_guarded_index(Lower *lower, IrAddress address) {
    if (!address.guard)
        return address.index;
    return ir_ternary(&lower->builder, IR_SELECT, address.guard, address.index, lower_int(lower, 0));
}

static IrAddress at_leaf(IrAddress address, const Store *store, size_t leaf) {
    address.memory = store->memories[leaf];
    address.offset = store->offsets[leaf];
    return address;
}

static Row load(Lower *lower, Store *store, const Access *access) {
    IrAddress address = locate(lower, store, access);
    if (store->table || store->is_literal)
        return lower_table_element(lower, store, address);
    if (store->rows)
        return lower_own_row(lower, store, address);
    ScalarType narrow = ktype_narrow_storage(store->type);
    if (narrow)
        return row_of(
            lower, ir_decode(&lower->builder, narrow, ir_load(&lower->builder, IR_INT32, at_leaf(address, store, 0))));
    size_t count = 0;
    const IrType *types = leaf_types(lower, access->result, &count);
    Row row = row_new(lower, count);
    for (size_t i = 0; i < count; i++)
        row.items[i] = ir_unpack(
            &lower->builder, ir_load(&lower->builder, ir_packed_type(types[i]), at_leaf(address, store, i)), types[i]);
    return row;
}

/* An array of a narrow type holds whole int32s, so its integers must be brought into range before they are stored. */
static void save(Lower *lower, const Store *store, const Access *access) {
    IrAddress address = locate(lower, store, access);
    ScalarType narrow = ktype_narrow_storage(store->type);
    bool wraps = narrow && !store->is_vector && ir_encoded_element(narrow) == narrow;
    for (size_t i = 0; i < access->value.count; i++) {
        IrNode *value = ir_encode(&lower->builder, narrow, ir_pack(&lower->builder, access->value.items[i]));
        value = wraps ? ir_wrap(&lower->builder, narrow, value) : value;
        ir_store(&lower->builder, at_leaf(address, store, access->first_leaf + i), value);
    }
}

/* A shape always has six axes, of which those past its rank have length 1. */
static IrNode *axis_length(Lower *lower, const Store *store, const Access *access) {
    IrBuilder *builder = &lower->builder;
    IrNode *axis = access->index.items[0];
    bool is_known = axis->op == IR_CONST && axis->bits < SHAPE_MAX_RANK;
    IrSite site = {.kind = IR_SITE_INDEX,
                   .span = access->span,
                   .subject = arena_printf(builder->arena, "the axes of %s", subject_of(lower, store))};
    check_below(lower, axis, lower_int(lower, SHAPE_MAX_RANK), site);
    IrNode *length = shape_of(lower, store, access, INPUT_AXIS, is_known ? (int)axis->bits : 0);
    for (int other = 1; other < SHAPE_MAX_RANK && !is_known; other++) {
        IrNode *is_other = ir_binary(builder, IR_EQ, axis, lower_int(lower, other));
        length = ir_ternary(builder, IR_SELECT, is_other, shape_of(lower, store, access, INPUT_AXIS, other), length);
    }
    return length;
}

static Row perform(Lower *lower, Store *store, const Access *access) {
    bool writes = access->kind == ACCESS_STORE || access->kind == ACCESS_ATOMIC;
    if (writes && store->owner) {
        lower_refuse_table_write(lower, store, access->span);
        return row_zeros(lower, access->result);
    }
    if (access->kind == ACCESS_STORE)
        lower_check_kept(lower, access->value_type, access->value, store->loops);
    if (access->named.items[LEAF_LENGTH]->op != IR_CONST)
        lower_close_table(lower, store);
    switch (access->kind) {
    case ACCESS_LOAD: return load(lower, store, access);
    case ACCESS_STORE: save(lower, store, access); return (Row){0};
    case ACCESS_LENGTH: return row_of(lower, length_of(lower, store, access));
    case ACCESS_DIM: return row_of(lower, axis_length(lower, store, access));
    default: break;
    }
    IrAddress address = at_leaf(locate(lower, store, access), store, 0);
    return row_of(lower, ir_atomic(&lower->builder, access->atomic, address, access->operand, access->replacement));
}

/* The first store from there on that the memory may be, or their count. */
static size_t next_candidate(const Lower *lower, const Access *access, size_t from) {
    const KType *type = ktype_resolve(access->memory->type);
    while (from < lower->stores.count && ktype_resolve(lower->stores.items[from].type) != type)
        from++;
    return from;
}

static Row perform_on_any(Lower *lower, const Access *access, size_t candidate) {
    size_t next = next_candidate(lower, access, candidate + 1);
    if (next == lower->stores.count)
        return perform(lower, &lower->stores.items[candidate], access);
    IrNode *is_it =
        ir_binary(&lower->builder, IR_EQ, access->named.items[LEAF_STORE], lower_int(lower, (int32_t)candidate));
    Branch branch = branch_begin(lower, is_it, access->result, access->memory->span);
    branch_else(lower, &branch, perform(lower, &lower->stores.items[candidate], access));
    Row rest =
        lower_descend(lower, access->span) ? perform_on_any(lower, access, next) : row_zeros(lower, access->result);
    lower->nesting--;
    return branch_end(lower, &branch, rest);
}

/* In a loop, a memory may be a captured vector or table that is first named further down. */
static void declare_candidates(Lower *lower, KType *type) {
    for (size_t i = 0; i < lower->checked->vectors.count; i++) {
        const Capture *capture = lower->checked->vectors.items[i];
        if (ktype_resolve(capture->type) == type)
            lower_vector(lower, (Input){.capture = capture}, type, capture->name);
    }
    for (size_t i = 0; !lower->has_all_tables && i < lower->checked->tables.count; i++)
        lower_capture(lower, lower->checked->tables.items[i]);
    lower->has_all_tables = true;
}

/* There is no candidate only where a fault has come first, as after `assert false`. */
static Row lower_access(Lower *lower, const Access *access) {
    bool is_known = access->named.items[LEAF_STORE]->op == IR_CONST;
    if (!is_known && lower->loops)
        declare_candidates(lower, ktype_resolve(access->memory->type));
    size_t first = next_candidate(lower, access, is_known ? access->named.items[LEAF_STORE]->bits : 0);
    if (first >= lower->stores.count || lower->has_failed)
        return row_zeros(lower, access->result);
    if (is_known)
        return perform(lower, &lower->stores.items[first], access);
    return perform_on_any(lower, access, first);
}

static Access access_to(Lower *lower, AccessKind kind, const Term *element, KType *result) {
    const Row *parts = lower_parts(lower, element);
    return (Access){.kind = kind,
                    .memory = element->parts.items[0],
                    .named = parts[0],
                    .span = element->span,
                    .result = result,
                    .index = parts[1]};
}

Row lower_element(Lower *lower, const Term *term) {
    Access access = access_to(lower, ACCESS_LOAD, term, term->type);
    return lower_access(lower, &access);
}

void lower_assign(Lower *lower, const Term *term) {
    if (term->is_filling) {
        lower_fill(lower, term);
        return;
    }
    KType *type = term->parts.items[1]->type;
    Row value = lower_term(lower, term->parts.items[1]);
    const Term *place = term->parts.items[0];
    size_t first_leaf = 0;
    for (; place->kind == TERM_PART; place = place->parts.items[0])
        first_leaf += ktype_part_offset(place->parts.items[0]->type, place->index);
    if (place->kind == TERM_READ) {
        lower_assign_ref(lower, place, first_leaf, type, value);
        return;
    }
    if (place->kind == TERM_VARIABLE) {
        if (lower_sees(lower, place->variable->declared))
            row_set(lower, (Row){place->variable->leaves + first_leaf, value.count}, value);
        lower_check_kept(lower, type, value, place->variable->declared.loops);
        return;
    }
    Access access = access_to(lower, ACCESS_STORE, place, term->type);
    access.first_leaf = first_leaf;
    access.value = value;
    access.value_type = type;
    lower_access(lower, &access);
}

static IrNode *step_of(Lower *lower, const Term *term, const Row *args) {
    int sign = term->intrinsic->detail;
    if (term->parts.count == 2)
        return ir_int(&lower->builder, ktype_ir(term->type), sign);
    return sign < 0 ? ir_unary(&lower->builder, IR_NEG, args[2].items[0]) : args[2].items[0];
}

/* So that Array.map can have room for a row of any length. A vector's length has no bound. */
static void note_longest(Lower *lower, const Access *access, const IrNode *length) {
    const IrNode *which = access->named.items[LEAF_STORE];
    int32_t longest = 0;
    size_t first = next_candidate(lower, access, which->op == IR_CONST ? which->bits : 0);
    for (size_t i = first; i < lower->stores.count; i = next_candidate(lower, access, i + 1)) {
        if (lower->stores.items[i].is_vector)
            return;
        longest = MAX(longest, lower->stores.items[i].capacity);
        if (which->op == IR_CONST)
            break;
    }
    lower_note_capacity(lower, length, longest);
}

Row lower_memory_intrinsic(Lower *lower, const Term *term, const Row *args) {
    Action action = term->intrinsic->action;
    Access access = {.memory = term->parts.items[0], .named = args[0], .span = term->span, .result = term->type};
    access.kind = action == ACTION_LENGTH ? ACCESS_LENGTH : action == ACTION_DIM ? ACCESS_DIM : ACCESS_ATOMIC;
    access.index = action == ACTION_LENGTH ? (Row){0} : args[1];
    if (action == ACTION_ATOMIC_STEP) {
        access.atomic = IR_ATOMIC_ADD;
        access.operand = step_of(lower, term, args);
    } else if (action == ACTION_ATOMIC) {
        access.atomic = term->intrinsic->detail;
        access.operand = args[2].items[0];
        access.replacement = access.atomic == IR_ATOMIC_CAS ? args[3].items[0] : NULL;
    }
    Row result = lower_access(lower, &access);
    if (action == ACTION_LENGTH && result.items[0]->op != IR_CONST)
        note_longest(lower, &access, result.items[0]);
    return result;
}
