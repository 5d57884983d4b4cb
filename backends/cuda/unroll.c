/* A small loop of known turns is unrolled whole, and a small innermost count in part. */
#include "backends/cuda/unroll.h"

/* Sizes are in IR nodes. */
enum { MAX_WHOLE_SIZE = 1024, MAX_PARTIAL_SIZE = 512, MAX_COPIES = 8 };

typedef struct Extent {
    size_t size;
    bool has_loops;
} Extent;

static void measure(void *context, IrNode *node) {
    Extent *extent = context;
    extent->size++;
    extent->has_loops |= ir_op_is_loop(node->op);
}

static LLVMMetadataRef hint(LlvmUnit *unit, const char *name, LLVMValueRef argument) {
    LLVMMetadataRef parts[] = {llvm_string(unit, name), argument ? LLVMValueAsMetadata(argument) : NULL};
    return llvm_tuple(unit, parts, argument ? 2 : 1);
}

/* NULL leaves it to LLVM. */
static LLVMMetadataRef choose_hint(LlvmUnit *unit, const IrNode *loop) {
    Extent extent = {.size = 1};
    ir_walk(&loop->body, measure, &extent);
    ir_walk(&loop->other, measure, &extent);
    double turns = (double)loop->trip_count;
    if (loop->unroll || (turns > 0 && !extent.has_loops && turns * (double)extent.size <= MAX_WHOLE_SIZE))
        return hint(unit, "llvm.loop.unroll.enable", NULL);
    int copies = MAX_COPIES;
    while (copies * extent.size > MAX_PARTIAL_SIZE)
        copies /= 2;
    if (loop->op != IR_FOR || extent.has_loops || copies < 2 || ir_contains_class(loop, IR_SYNC))
        return NULL;
    return hint(unit, "llvm.loop.unroll.count", llvm_int32(unit, copies));
}

/* A loop's metadata is a node that begins with itself. */
void cuda_ask_to_unroll(LlvmUnit *unit, const IrNode *loop, LLVMValueRef latch) {
    LLVMMetadataRef parts[] = {NULL, choose_hint(unit, loop)};
    if (!parts[1])
        return;
    LLVMMetadataRef node = llvm_tuple(unit, parts, COUNT_OF(parts));
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, node), 0, node);
    llvm_annotate(unit, latch, "llvm.loop", node);
}
