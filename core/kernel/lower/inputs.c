/* What a thread is given: arguments, captures and its position. Each is computed once, at the top of the kernel. */
#include "core/ir/eval.h"
#include "core/kernel/lower/state.h"

#include <inttypes.h>

Value input_value(const Input *input, const Value *args) {
    return input->capture ? input->capture->value : args[input->argument];
}

bool scalar_of_value(Value value, IrType type, IrBits *bits) {
    if (ir_type_is_float(type)) {
        *bits = ir_float_bits(type, as_float(value));
        return true;
    }
    if (value_has_tag(value, TAG_CHAR)) {
        *bits = as_char(value);
        return true;
    }
    int64_t integer = value_has_tag(value, TAG_BOOL) ? as_bool(value) : as_integer(value);
    *bits = ir_int_bits(type, integer);
    return ir_bits_int(type, *bits) == integer;
}

bool refuse_wide_capture(const Capture *capture, Diag *diag) {
    diag_error(diag, capture->span, "%s is %" PRId64 ", which does not fit in an int32", capture->name,
               as_integer(capture->value));
    diag_hint(diag, "a captured int is an int32; for 64 bits, make it an int64 on the host, with Int64.of_int");
    return false;
}

static bool is_same_input(const Input *a, const Input *b) {
    return a->kind == b->kind && a->capture == b->capture && a->argument == b->argument && a->axis == b->axis &&
           a->type == b->type && a->table == b->table;
}

IrNode *lower_input(Lower *lower, Input input, const char *name) {
    Lowered *lowered = lower->lowered;
    for (size_t i = 0; i < lowered->scalars.count; i++)
        if (is_same_input(&lowered->scalars.items[i], &input))
            return lower->params.items[i];
    IrBlock *inner = ir_enter(&lower->builder, &lowered->ir->body);
    IrNode *node = ir_input(&lower->builder, IR_PARAM, ir_add_param(&lower->builder, name, input.type));
    lowered->ir->params.items[node->index].is_derived = input.kind != INPUT_VALUE;
    ir_leave(&lower->builder, inner);
    LIST_PUSH(&lowered->arena, &lowered->scalars, input);
    LIST_PUSH(&lower->scratch, &lower->params, node);
    return node;
}

static Row lower_source(Lower *lower, Input source, KType *type, const char *name) {
    if (ktype_as(type, KTYPE_MEMORY))
        return lower_vector(lower, source, type, name);
    source.type = ir_packed_type(ktype_ir(type));
    return row_of(lower, ir_unpack(&lower->builder, lower_input(lower, source, name), ktype_ir(type)));
}

static Row lower_argument_part(Lower *lower, KType *type, const Outline *outline, const char *name);

/* A launch has code of its own for each constructor that it is given, since the others' vectors are not there. */
static Row lower_structure(Lower *lower, KType *type, const Outline *outline, const char *name) {
    Row whole = row_zeros(lower, type);
    bool is_variant = ktype_as(type, KTYPE_VARIANT);
    if (is_variant && !outline)
        whole.items[0] = lower_input(lower, (Input){.argument = lower->argument_leaves++, .type = IR_INT32}, name);
    for (size_t i = 0; i < type->parts.count; i++) {
        const Outline *part = outline ? outline_part(outline, i) : NULL;
        if (outline && !part)
            continue;
        if (outline && is_variant)
            whole.items[0] = lower_int(lower, (int32_t)i);
        const char *part_name = ktype_part_name(lower->builder.arena, name, type, i);
        row_place(whole, ktype_part_offset(type, i), lower_argument_part(lower, type->parts.items[i], part, part_name));
    }
    return whole;
}

static Row lower_argument_part(Lower *lower, KType *type, const Outline *outline, const char *name) {
    type = ktype_resolve(type);
    if (type->is_compound && !ktype_as(type, KTYPE_MEMORY))
        return lower_structure(lower, type, outline, name);
    if (outline && outline->sort == OUTLINE_CONSTRUCTOR)
        return (Row){0}; /* it has no arguments */
    Input source = {.argument = lower->argument_leaves++};
    if (outline && outline->sort == OUTLINE_ARRAY)
        return lower_host_table(lower, source, outline, type, name);
    return ktype_tag(type) == KTYPE_UNIT ? (Row){0} : lower_source(lower, source, type, name);
}

Row lower_argument(Lower *lower, const KVariable *param, const Outline *outline) {
    return lower_argument_part(lower, param->type, outline ? outline_without_refs(outline) : NULL, param->name);
}

Row lower_capture(Lower *lower, const Term *term) {
    const Capture *capture = term->capture;
    if (capture->outline)
        return lower_host_table(lower, (Input){.capture = capture}, capture->outline, term->type, capture->name);
    bool is_vector = ktype_as(term->type, KTYPE_MEMORY);
    IrBits bits = 0;
    if (!is_vector && !scalar_of_value(capture->value, ktype_ir(term->type), &bits) && !lower->has_failed)
        lower->has_failed = !refuse_wide_capture(capture, lower->diag);
    if (capture->is_fixed && !is_vector)
        return row_of(lower, ir_const(&lower->builder, ktype_ir(term->type), bits));
    return lower_source(lower, (Input){.capture = capture}, term->type, capture->name);
}

static IrNode *compute_position(Lower *lower, Position position, int axis) {
    static const char *const thread_counts[] = {"threads_x", "threads_y", "threads_z"};
    IrBuilder *builder = &lower->builder;
    switch (position) {
    case POSITION_THREAD: return ir_input(builder, IR_THREAD_ID, axis);
    case POSITION_BLOCK: return ir_input(builder, IR_BLOCK_ID, axis);
    case POSITION_GRID_SIZE: return ir_input(builder, IR_GRID_SIZE, axis);
    case POSITION_BLOCK_SIZE: return lower_int(lower, lower->request->block[axis]);
    default: break;
    }
    if (position == POSITION_GLOBAL_SIZE && lower->request->has_threads)
        return lower_input(lower, (Input){.kind = INPUT_THREADS, .axis = axis, .type = IR_INT32}, thread_counts[axis]);
    IrNode *blocks = lower_position(lower, position == POSITION_GLOBAL ? POSITION_BLOCK : POSITION_GRID_SIZE, axis);
    IrNode *threads = ir_binary(builder, IR_MUL, blocks, lower_position(lower, POSITION_BLOCK_SIZE, axis));
    return position == POSITION_GLOBAL
               ? ir_binary(builder, IR_ADD, threads, lower_position(lower, POSITION_THREAD, axis))
               : threads;
}

IrNode *lower_position(Lower *lower, Position position, int axis) {
    if (!lower->positions[position][axis]) {
        IrBlock *inner = ir_enter(&lower->builder, &lower->lowered->ir->body);
        lower->positions[position][axis] = compute_position(lower, position, axis);
        ir_leave(&lower->builder, inner);
    }
    return lower->positions[position][axis];
}
