/* Making and merging the copies. Each loop has a constant type, and the common one a constant operation too. */
#include "backends/native/run/reductions.h"

#include "core/ir/eval.h"

#include <stdlib.h>

size_t reductions_size(const Reductions *reductions, const LaunchVector *vectors) {
    size_t size = 0;
    for (int i = 0; i < reductions->count; i++)
        size += vectors[reductions->items[i].slot].size;
    return size;
}

static void *blank_copy(const Reduction *reduction, size_t size) {
    void *copy = malloc(size + 1);
    if (!copy)
        return NULL;
    if (ir_type_size(reduction->type) == sizeof(uint32_t))
        for (size_t i = 0; i < size / sizeof(uint32_t); i++)
            ((uint32_t *)copy)[i] = (uint32_t)reduction->identity;
    else
        for (size_t i = 0; i < size / sizeof(uint64_t); i++)
            ((uint64_t *)copy)[i] = reduction->identity;
    return copy;
}

LaunchVector *reductions_copy(const Reductions *reductions, const LaunchVector *vectors, size_t count) {
    LaunchVector *copies = memcpy(memory_alloc(count * sizeof *copies), vectors, count * sizeof *copies);
    bool is_whole = true;
    for (int i = 0; i < reductions->count; i++) {
        LaunchVector *copy = &copies[reductions->items[i].slot];
        copy->buffer = blank_copy(&reductions->items[i], copy->size);
        is_whole &= copy->buffer != NULL;
    }
    if (is_whole)
        return copies;
    reductions_release(reductions, copies);
    return NULL;
}

IR_EVAL void merge_as(IrAtomic atomic, IrType type, void *to, const void *from, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (type == IR_FLOAT32 && atomic == IR_ATOMIC_ADD)
            ((float *)to)[i] += ((const float *)from)[i];
        else if (type == IR_FLOAT64 && atomic == IR_ATOMIC_ADD)
            ((double *)to)[i] += ((const double *)from)[i];
        else if (ir_type_size(type) == sizeof(uint32_t))
            ((uint32_t *)to)[i] = ir_eval_atomic(atomic, type, ((uint32_t *)to)[i], ((const uint32_t *)from)[i], 0);
        else
            ((uint64_t *)to)[i] = ir_eval_atomic(atomic, type, ((uint64_t *)to)[i], ((const uint64_t *)from)[i], 0);
    }
}

static void merge(const Reduction *reduction, void *to, const void *from, size_t first, size_t end) {
    bool adds = reduction->atomic == IR_ATOMIC_ADD;
    if (adds && reduction->type == IR_FLOAT32) {
        merge_as(IR_ATOMIC_ADD, IR_FLOAT32, to, from, first, end);
    } else if (adds && reduction->type == IR_FLOAT64) {
        merge_as(IR_ATOMIC_ADD, IR_FLOAT64, to, from, first, end);
    } else if (adds && reduction->type == IR_INT32) {
        for (size_t i = first; i < end; i++)
            ((uint32_t *)to)[i] += ((const uint32_t *)from)[i];
    } else {
        merge_as(reduction->atomic, reduction->type, to, from, first, end);
    }
}

void reductions_merge(const Reductions *reductions, const LaunchVector *copies, const LaunchVector *vectors, int share,
                      int shares) {
    for (int i = 0; i < reductions->count; i++) {
        const Reduction *reduction = &reductions->items[i];
        size_t count = vectors[reduction->slot].size / ir_type_size(reduction->type);
        merge(reduction, vectors[reduction->slot].buffer, copies[reduction->slot].buffer, count * share / shares,
              count * (share + 1) / shares);
    }
}

void reductions_release(const Reductions *reductions, LaunchVector *copies) {
    for (int i = 0; copies && i < reductions->count; i++)
        free(copies[reductions->items[i].slot].buffer);
    free(copies);
}
