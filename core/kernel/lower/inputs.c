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
           a->type == b->type;
}

IrNode *lower_input(Lower *lower, Input input, const char *name) {
    Lowered *lowered = lower->lowered;
    for (size_t i = 0; i < lowered->scalars.count; i++)
        if (is_same_input(&lowered->scalars.items[i], &input))
            return lower->params.items[i];
    IrBlock *inner = ir_enter(&lower->builder, &lowered->ir->body);
    IrNode *node = ir_input(&lower->builder, IR_PARAM, ir_add_param(&lower->builder, name, input.type));
    ir_leave(&lower->builder, inner);
    LIST_PUSH(&lowered->arena, &lowered->scalars, input);
    LIST_PUSH(&lower->scratch, &lower->params, node);
    return node;
}

static Row lower_source(Lower *lower, Input source, KType *type, const char *name) {
    if (ktype_as(type, KTYPE_MEMORY))
        return row_of(lower, lower_vector(lower, source, type, name));
    source.type = ir_packed_type(ktype_ir(type));
    return row_of(lower, ir_unpack(&lower->builder, lower_input(lower, source, name), ktype_ir(type)));
}

Row lower_argument(Lower *lower, const KVariable *param, size_t index) {
    if (ktype_tag(param->type) == KTYPE_UNIT)
        return (Row){0};
    return lower_source(lower, (Input){.argument = index}, param->type, param->name);
}

Row lower_capture(Lower *lower, const Term *term) {
    const Capture *capture = term->capture;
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
