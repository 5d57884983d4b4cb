/* How the scalars that kernels cannot compute in are kept in memory. Each is encoded in the low bits of an int32, so
 * that the only narrow elements which passes and back ends meet are integers of 8 and 16 bits. */
#pragma once

#include "core/ir/build.h"

/* The element of the memory that is a vector of that type. */
ScalarType ir_encoded_element(ScalarType scalar);
/* From what a kernel reads the type as to that element's value, and back. The bits above the element's are left for
 * the store to drop. Both give the value itself for a type that is its own element, and for SCALAR_NONE. */
IrNode *ir_encode(IrBuilder *builder, ScalarType scalar, IrNode *value);
IrNode *ir_decode(IrBuilder *builder, ScalarType scalar, IrNode *loaded);
