/* The encodings of uint32s and of the 16-bit floats. A bool's is ir_pack. */
#include "core/ir/encoding.h"

ScalarType ir_encoded_element(ScalarType scalar) {
    switch (scalar) {
    case SCALAR_BOOL: return SCALAR_UINT8;
    case SCALAR_UINT32: return SCALAR_INT32;
    case SCALAR_FLOAT16:
    case SCALAR_BFLOAT16: return SCALAR_UINT16;
    default: return scalar;
    }
}

static IrNode *with_constant(IrBuilder *builder, IrOp op, IrNode *a, int64_t constant) {
    return ir_binary(builder, op, a, ir_int(builder, a->type, constant));
}

/* A bfloat16 is the upper half of a float32. Adding just under half of its last place, and 1 more if that place is odd,
 * rounds to nearest even. No hardware is asked: x86's instruction flushes subnormals, and older GPUs have none. */
static IrNode *encode_bfloat16(IrBuilder *builder, IrNode *value) {
    IrNode *bits = ir_cast(builder, IR_BITCAST, IR_INT32, value);
    IrNode *is_odd = with_constant(builder, IR_AND, with_constant(builder, IR_LSR, bits, 16), 1);
    IrNode *rounded = ir_binary(builder, IR_ADD, with_constant(builder, IR_ADD, bits, 0x7fff), is_odd);
    /* Rounding could make an infinity or a zero of a NaN. */
    IrNode *quiet = with_constant(builder, IR_OR, bits, 0x400000);
    IrNode *magnitude = with_constant(builder, IR_AND, bits, INT32_MAX);
    IrNode *is_number = with_constant(builder, IR_LE, magnitude, 0x7f800000);
    return with_constant(builder, IR_LSR, ir_ternary(builder, IR_SELECT, is_number, rounded, quiet), 16);
}

IrNode *ir_encode(IrBuilder *builder, ScalarType scalar, IrNode *value) {
    switch (scalar) {
    case SCALAR_UINT32: return ir_cast(builder, IR_CONVERT, IR_INT32, value);
    case SCALAR_FLOAT16: return ir_unary(builder, IR_TO_HALF, value);
    case SCALAR_BFLOAT16: return encode_bfloat16(builder, value);
    default: return value;
    }
}

IrNode *ir_decode(IrBuilder *builder, ScalarType scalar, IrNode *loaded) {
    switch (scalar) {
    case SCALAR_UINT32: return ir_wrap(builder, scalar, ir_cast(builder, IR_CONVERT, IR_INT64, loaded));
    case SCALAR_FLOAT16: return ir_unary(builder, IR_FROM_HALF, loaded);
    case SCALAR_BFLOAT16: return ir_cast(builder, IR_BITCAST, IR_FLOAT32, with_constant(builder, IR_SHL, loaded, 16));
    default: return loaded;
    }
}
