/* Workers' own copies of tallies. */
#include "backends/native/tally.h"

#include "core/ir/eval.h"

#include <stdlib.h>
#include <string.h>

bool tally_may_regroup(const IrNode *atomic) {
    return ir_type_is_integer(atomic->type) && atomic->atomic != IR_ATOMIC_EXCHANGE && atomic->atomic != IR_ATOMIC_CAS;
}

IrBits tally_identity(IrAtomic atomic, IrType type) {
    IrBits ones = ir_int_bits(type, UINT64_MAX), largest = ones >> 1;
    return atomic == IR_ATOMIC_MIN   ? largest
           : atomic == IR_ATOMIC_MAX ? largest + 1
           : atomic == IR_ATOMIC_AND ? ones
                                     : 0;
}

size_t tallies_size(const Tallies *tallies, const LaunchVector *vectors) {
    size_t size = 0;
    for (int i = 0; i < tallies->count; i++)
        size += vectors[tallies->items[i].slot].size;
    return size;
}

LaunchVector *tallies_copy(const Tallies *tallies, const LaunchVector *vectors, size_t count) {
    LaunchVector *copies = memcpy(memory_alloc(count * sizeof *copies), vectors, count * sizeof *copies);
    for (const Tally *tally = tallies->items; tally < tallies->items + tallies->count; tally++) {
        LaunchVector *copy = &copies[tally->slot];
        copy->buffer = memory_alloc(copy->size);
        IrBits identity = tally_identity(tally->atomic, tally->type);
        for (size_t i = 0; identity && i < copy->size / ir_type_size(tally->type); i++) {
            if (tally->type == IR_INT32)
                ((uint32_t *)copy->buffer)[i] = (uint32_t)identity;
            else
                ((uint64_t *)copy->buffer)[i] = identity;
        }
    }
    return copies;
}

void tallies_merge(const Tallies *tallies, LaunchVector *copies, const LaunchVector *vectors) {
    for (const Tally *tally = tallies->items; tally < tallies->items + tallies->count; tally++) {
        void *from = copies[tally->slot].buffer, *to = vectors[tally->slot].buffer;
        size_t count = vectors[tally->slot].size / ir_type_size(tally->type);
        uint32_t *narrow = to;
        uint64_t *wide = to;
        for (size_t i = 0; i < count; i++) {
            if (tally->type == IR_INT32)
                narrow[i] = (uint32_t)ir_eval_atomic(tally->atomic, IR_INT32, narrow[i], ((uint32_t *)from)[i], 0);
            else
                wide[i] = ir_eval_atomic(tally->atomic, IR_INT64, wide[i], ((uint64_t *)from)[i], 0);
        }
        free(from);
    }
    free(copies);
}
