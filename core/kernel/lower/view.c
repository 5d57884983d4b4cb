/* From an index in a view to a place in its storage.
 *
 * A kernel is lowered for the form of each vector (core/array/view.h), and gets the offset and the other strides as
 * parameters. Indices are checked against the view's own shape first, so proofs see the same kernel as ever.
 *
 *     whole          v[i]
 *     contiguous     v[v_offset + i]
 *     strided        v[v_offset + r * v_stride0 + c * v_stride1], where a flat i is r * v_dim1 + c
 *
 * Views of one storage are thus one buffer to a back end, just as a vector that is passed twice is. */
#include "core/kernel/lower/state.h"

static IrNode *view_input(Lower *lower, const Store *store, InputKind kind, int axis, const char *name) {
    Input input = store->source;
    input.kind = kind;
    input.axis = axis;
    input.type = IR_INT32;
    Arena *arena = lower->builder.arena;
    bool has_axis = kind == INPUT_AXIS || kind == INPUT_STRIDE;
    name = has_axis ? arena_printf(arena, "%s%d", name, axis) : name;
    return lower_input(lower, input, arena_printf(arena, "%s_%s", store->name, name));
}

IrNode *lower_view(Lower *lower, Store *store) {
    const Value *args = lower->request->args;
    store->view = args ? value_vector(input_value(&store->source, args)) : NULL;
    store->source.form = store->view ? store->view->form : VIEW_WHOLE;
    return store->source.form == VIEW_WHOLE ? store->length : view_input(lower, store, INPUT_END, 0, "end");
}

static IrNode *stride_of(Lower *lower, const Store *store, int axis) {
    int32_t stride = store->view->strides[axis];
    return view_stride_is_constant(stride) ? lower_int(lower, stride)
                                           : view_input(lower, store, INPUT_STRIDE, axis, "stride");
}

static Row split_flat_index(Lower *lower, const Store *store, IrNode *flat) {
    IrBuilder *builder = &lower->builder;
    Row position = row_new(lower, store->view->shape.rank);
    for (int axis = (int)position.count - 1; axis > 0; axis--) {
        IrNode *length = view_input(lower, store, INPUT_AXIS, axis, "dim");
        IrNode *outer = ir_binary(builder, IR_DIV, flat, length);
        position.items[axis] = ir_binary(builder, IR_SUB, flat, ir_binary(builder, IR_MUL, outer, length));
        flat = outer;
    }
    position.items[0] = flat;
    return position;
}

IrNode *lower_view_place(Lower *lower, const Store *store, Row index, IrNode *flat) {
    IrBuilder *builder = &lower->builder;
    if (!store->view || store->view->layout == VIEW_WHOLE)
        return flat;
    IrNode *place = view_input(lower, store, INPUT_OFFSET, 0, "offset");
    if (view_is_contiguous(store->view))
        return ir_binary(builder, IR_ADD, place, flat);
    Row position = (int)index.count == store->view->shape.rank ? index : split_flat_index(lower, store, flat);
    for (size_t axis = 0; axis < position.count; axis++) {
        IrNode *distance = ir_binary(builder, IR_MUL, position.items[axis], stride_of(lower, store, (int)axis));
        place = ir_binary(builder, IR_ADD, place, distance);
    }
    return place;
}
