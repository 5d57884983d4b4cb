/* Scalar replacement: a short private array becomes one variable for each element.
 *
 *     clear a                     a0 = local 0; a1 = local 0
 *     store a[1], x        =>     set a1, x
 *     y = load a[1]               y = get a1
 *     z = load a[k]               z = select k = 1, get a1, get a0
 *
 * It runs after unrolling, which is what makes indices constant. No other thread can see a private array, so order is
 * all that must be kept. A GPU can afford a few other indices, as chains of selects. For SIMD lanes a load at an index
 * that they share is cheaper than that, so there the stores are also made, and such loads stay as they are. */
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

typedef struct Array {
    bool stays;             /* in memory alone */
    uint32_t unknown_loads; /* at indices that are not constants */
    uint32_t unknown_stores;
    IrNode **elements;
} Array;

typedef struct Scalariser {
    IrRewriter rewriter;
    const IrTarget *target;
    Array *arrays; /* by memory id */
} Scalariser;

static void examine_access(void *arrays, IrNode *node) {
    if (!node->memory || node->op == IR_CLEAR)
        return;
    Array *array = &((Array *)arrays)[node->memory->id];
    /* Variables are declared where the array is cleared, so every access must be within the scope of that. */
    if (node->memory->escapes || node->op == IR_ATOMIC) {
        array->stays = true;
    } else if (node->args[0]->op != IR_CONST) {
        array->unknown_loads += node->op == IR_LOAD;
        array->unknown_stores += node->op == IR_STORE;
    }
}

static bool is_affordable(const IrMemory *memory, const Array *array, const IrTarget *target) {
    if (memory->space != IR_PRIVATE || memory->length > MAX_SCALARISED_LENGTH)
        return false;
    if (target->is_vectorised)
        return array->unknown_stores == 0;
    return (uint64_t)(array->unknown_loads + array->unknown_stores) * memory->length <= SELECT_CHAIN_BUDGET;
}

static void declare_elements(IrBuilder *builder, const IrMemory *memory, Array *array) {
    array->elements = ARENA_ARRAY(builder->arena, IrNode *, memory->length);
    for (uint32_t i = 0; i < memory->length; i++)
        array->elements[i] = ir_local(builder, memory->name, ir_const(builder, memory->type, 0));
}

/* NULL if the index is a constant that names another element. */
static IrNode *is_element(IrBuilder *builder, IrAddress address, uint32_t element) {
    if (address.index->op == IR_CONST && address.index->bits != element)
        return NULL;
    return both_hold(builder, address.guard, ir_binary(builder, IR_EQ, address.index, ir_int32(builder, element)));
}

/* An index that is out of bounds has failed its check, and then gives 0. */
static IrNode *read_element(IrBuilder *builder, const Array *array, IrAddress address) {
    IrNode *value = ir_const(builder, address.memory->type, 0);
    for (uint32_t i = 0; i < address.memory->length; i++) {
        IrNode *is_it = is_element(builder, address, i);
        if (is_it)
            value = ir_ternary(builder, IR_SELECT, is_it, ir_get(builder, array->elements[i]), value);
    }
    return value;
}

static void write_element(IrBuilder *builder, const Array *array, IrAddress address, IrNode *value) {
    for (uint32_t i = 0; i < address.memory->length; i++) {
        IrNode *is_it = is_element(builder, address, i), *element = array->elements[i];
        if (is_it)
            ir_set(builder, element, ir_ternary(builder, IR_SELECT, is_it, value, ir_get(builder, element)));
    }
}

static IrNode *scalarise_node(IrRewriter *rewriter, const IrNode *old) {
    Scalariser *scalariser = (Scalariser *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    Array *array = old->memory ? &scalariser->arrays[old->memory->id] : NULL;
    if (!array || array->stays)
        return rewrite_keep(rewriter, old);
    bool keeps_memory = scalariser->target->is_vectorised && array->unknown_loads > 0;
    IrAddress address = rewritten_address(rewriter, old);
    if (old->op == IR_LOAD)
        return keeps_memory && old->args[0]->op != IR_CONST ? rewrite_keep(rewriter, old)
                                                            : read_element(builder, array, address);
    if (old->op == IR_CLEAR)
        declare_elements(builder, old->memory, array);
    else
        write_element(builder, array, address, rewritten(rewriter, old->args[1]));
    return keeps_memory ? rewrite_keep(rewriter, old) : NULL;
}

static void drop_unused_arrays(IrKernel *kernel) {
    size_t kept = 0;
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = kernel->memories.items[i];
        if (memory->space == IR_PRIVATE && !memory->is_read && !memory->is_written)
            continue;
        memory->id = kept;
        kernel->memories.items[kept++] = memory;
    }
    kernel->memories.count = kept;
    ir_finish(kernel);
}

IrKernel *pass_scalarise(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Scalariser scalariser = {.target = target, .arrays = ARENA_ARRAY(arena, Array, kernel->memories.count)};
    ir_walk(&kernel->body, examine_access, scalariser.arrays);
    for (size_t i = 0; i < kernel->memories.count; i++)
        scalariser.arrays[i].stays |= !is_affordable(kernel->memories.items[i], &scalariser.arrays[i], target);
    rewrite_begin(&scalariser.rewriter, arena, kernel, scalarise_node);
    IrKernel *result = rewrite_finish(&scalariser.rewriter);
    drop_unused_arrays(result);
    return result;
}
