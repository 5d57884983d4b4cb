/* Register promotion: an element that a loop keeps updating becomes a variable.
 *
 *     for j = a to b {                          if a <= b {
 *       store c[i], add (load c[i]), x    =>      sum = local (load c[i])
 *     }                                           for j = a to b { set sum, add (get sum), x }
 *                                                 store c[i], (get sum)
 *                                               }
 *
 * The vector is unshared, so nobody may look at the element meanwhile. Every iteration stores it, and the loop can
 * neither fail nor stick, so the first would have reached it, and it is in bounds. */
#include "core/ir/analysis/loops.h"
#include "core/ir/passes/pass.h"

enum { MAX_PROMOTED = 8 };

typedef struct Element {
    const IrNode *store; /* one of the old loop's */
    IrAddress address;
    IrNode *variable;
} Element;

typedef struct Promoter {
    IrRewriter rewriter;
    Element elements[MAX_PROMOTED]; /* of the loop being built */
    int count;
} Promoter;

typedef struct Search {
    const IrNode *store;
    bool has_obstacle;
} Search;

static void find_obstacle(void *context, IrNode *node) {
    Search *search = context;
    const IrNode *store = search->store;
    bool may_be_elsewhere = node->memory == store->memory && (node->args[0] != store->args[0] || node->guard);
    search->has_obstacle |= may_be_elsewhere || node->op == IR_CHECK || node->op == IR_WHILE;
}

static bool may_promote(const IrKernel *kernel, const IrNode *node, const IrNode *loop) {
    if (node->op != IR_STORE || node->memory->space != IR_VECTOR || !ir_is_unshared(kernel, node->memory) ||
        ir_memory_is_narrow(node->memory) || !ir_is_invariant(kernel, node->args[0], loop) ||
        !ir_is_computed_before(node->args[0], loop))
        return false;
    Search search = {.store = node};
    ir_walk(&loop->body, find_obstacle, &search);
    return !search.has_obstacle;
}

static const Element *element_of(const Promoter *promoter, const IrNode *access) {
    for (int i = 0; i < promoter->count; i++) {
        const IrNode *store = promoter->elements[i].store;
        if (access->memory == store->memory && access->offset == store->offset)
            return &promoter->elements[i];
    }
    return NULL;
}

static void promote_in_loop(Promoter *promoter, const IrNode *loop) {
    IrRewriter *rewriter = &promoter->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *least = rewritten(rewriter, loop->args[loop->step < 0]),
           *most = rewritten(rewriter, loop->args[loop->step > 0]);
    IrBlock *outer = ir_enter_if(builder, ir_binary(builder, IR_LE, least, most));
    for (Element *element = promoter->elements; element < promoter->elements + promoter->count; element++) {
        const IrNode *store = element->store;
        element->address = (IrAddress){.memory = builder->kernel->memories.items[store->memory->id],
                                       .index = rewrite_before(rewriter, store->args[0], loop),
                                       .offset = store->offset};
        element->variable = ir_local(builder, NULL, ir_load(builder, store->args[1]->type, element->address));
    }
    rewrite_keep(rewriter, loop)->name = loop->name;
    for (Element *element = promoter->elements; element < promoter->elements + promoter->count; element++)
        ir_store(builder, element->address, ir_get(builder, element->variable));
    ir_leave(builder, outer);
    promoter->count = 0;
}

static IrNode *promote_node(IrRewriter *rewriter, const IrNode *old) {
    Promoter *promoter = (Promoter *)rewriter;
    const Element *element = old->memory ? element_of(promoter, old) : NULL;
    if (element && old->op == IR_LOAD)
        return ir_get(&rewriter->builder, element->variable);
    if (element) {
        ir_set(&rewriter->builder, element->variable, rewritten(rewriter, old->args[1]));
        return NULL;
    }
    if (old->op != IR_FOR || promoter->count > 0)
        return rewrite_keep(rewriter, old);
    for (size_t i = 0; i < old->body.count && promoter->count < MAX_PROMOTED; i++) {
        const IrNode *node = old->body.items[i];
        if (node->op == IR_STORE && !element_of(promoter, node) && may_promote(rewriter->old, node, old))
            promoter->elements[promoter->count++] = (Element){.store = node};
    }
    if (promoter->count == 0)
        return rewrite_keep(rewriter, old);
    promote_in_loop(promoter, old);
    return NULL;
}

IrKernel *pass_promote(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    Promoter promoter = {0};
    rewrite_begin(&promoter.rewriter, arena, kernel, promote_node);
    return rewrite_finish(&promoter.rewriter);
}
