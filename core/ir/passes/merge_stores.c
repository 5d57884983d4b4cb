/* Merging stores: where every way through a branch ends by storing to one element, a single store follows the branch.
 *
 *     if c { store v[i], a } else { store v[i], b }   =>   if c { set x, a } else { set x, b }; store v[i], get x
 *     store v[i], a                                   =>   store v[i], a; x = local a
 *     if c { store v[i], b }                               if c { set x, b }; store v[i], get x
 *
 * In lanes that is a plain store in place of masked ones, and what is left of the branch often becomes a select.
 * Without the first store the second form would be wrong, since the element might be another thread's. */
#include "core/ir/passes/pass.h"

enum { MAX_MERGED_STORES = 16, MAX_INDEX_DEPTH = 6 };

typedef struct Merger {
    IrRewriter rewriter;
    IrNode **variables; /* by the id of an old store: what it assigns instead, or NULL */
    bool has_merged;
} Merger;

/* The search for a store to merge. */
typedef struct Search {
    Merger *merger;
    const IrNode *branch;
    const IrMemory *memory;
    const IrNode *store; /* the first that was found */
    bool is_partial;     /* some way through the branch leaves the memory alone */
} Search;

/* Whether two nodes are one expression of values whose ids are below `end`. */
static bool are_alike(const IrNode *a, const IrNode *b, uint32_t end, int depth) {
    if (a == b && a->id < end)
        return true;
    if (a->op != b->op || a->type != b->type || a->callee || ir_op_class(a->op) > IR_INPUT || depth == MAX_INDEX_DEPTH)
        return false;
    if (a->op == IR_CONST)
        return a->bits == b->bits;
    if (ir_op_class(a->op) == IR_INPUT)
        return a->index == b->index;
    for (int i = 0; i < ir_operand_count(a); i++)
        if (!are_alike(a->args[i], b->args[i], end, depth + 1))
            return false;
    return true;
}

/* Whether the node is a store like the one that was found, apart from its index. */
static bool is_like_store(const Search *search, const IrNode *node) {
    const IrNode *store = search->store ? search->store : node;
    return node->op == IR_STORE && !node->guard && node->memory->id == search->memory->id &&
           node->offset == store->offset && node->args[1]->type == store->args[1]->type;
}

/* Whether a store to the memory may be put off until after the node. A fault leaves vectors partly written anyway. */
static bool lets_store_pass(const Search *search, const IrNode *node) {
    if (node->op != IR_LOAD && node->op != IR_STORE)
        return ir_op_class(node->op) <= IR_INPUT || node->op == IR_LOCAL || node->op == IR_GET || node->op == IR_SET ||
               node->op == IR_CHECK;
    bool are_vectors = node->memory->space == IR_VECTOR && search->memory->space == IR_VECTOR;
    return node->memory->id != search->memory->id &&
           (!are_vectors || search->merger->rewriter.old->vectors_are_distinct);
}

/* The number of statements in an old block, up to the last before `end` that a store may not pass. */
static size_t count_to_last_effect(const Search *search, const IrBlock *block, size_t end) {
    while (end > 0 &&
           (lets_store_pass(search, block->items[end - 1]) || search->merger->variables[block->items[end - 1]->id]))
        end--;
    return end;
}

/* Whether every way through an arm ends by storing to one place. One that is `untouched` so far may also stay so. */
static bool ends_in_store(Search *search, const IrBlock *arm, bool is_untouched) {
    size_t count = count_to_last_effect(search, arm, arm->count);
    if (count == 0) {
        search->is_partial = true;
        return is_untouched;
    }
    const IrNode *last = arm->items[count - 1];
    if (last->op == IR_IF) {
        is_untouched &= count_to_last_effect(search, arm, count - 1) == 0;
        return ends_in_store(search, &last->body, is_untouched) && ends_in_store(search, &last->other, is_untouched);
    }
    if (!is_like_store(search, last))
        return false;
    search->store = search->store ? search->store : last;
    return are_alike(search->store->args[0], last->args[0], search->branch->id, 0);
}

/* What the new kernel has just stored at the place that was found, or NULL. */
static IrNode *earlier_value(const Search *search) {
    IrRewriter *rewriter = &search->merger->rewriter;
    const IrNode *index = rewrite_before(rewriter, search->store->args[0], search->branch);
    const IrBlock *block = rewriter->builder.block;
    size_t count = block->count;
    while (count > 0 && lets_store_pass(search, block->items[count - 1]))
        count--;
    const IrNode *last = count > 0 ? block->items[count - 1] : NULL;
    return last && is_like_store(search, last) && are_alike(last->args[0], index, UINT32_MAX, 0) ? last->args[1] : NULL;
}

static void redirect(const Search *search, const IrBlock *arm, IrNode *variable) {
    size_t count = count_to_last_effect(search, arm, arm->count);
    const IrNode *last = count > 0 ? arm->items[count - 1] : NULL;
    if (last && last->op == IR_IF) {
        redirect(search, &last->body, variable);
        redirect(search, &last->other, variable);
    } else if (last) {
        search->merger->variables[last->id] = variable;
    }
}

/* Gives a variable to the branch's last stores to the memory, and returns one of them; NULL if they cannot merge. */
static const IrNode *take_stores(Merger *merger, const IrNode *branch, const IrMemory *memory) {
    IrBuilder *builder = &merger->rewriter.builder;
    Search search = {.merger = merger, .branch = branch, .memory = memory};
    if (!ends_in_store(&search, &branch->body, true) || !ends_in_store(&search, &branch->other, true) || !search.store)
        return NULL;
    IrNode *initial = search.is_partial ? earlier_value(&search) : ir_const(builder, search.store->args[1]->type, 0);
    if (!initial)
        return NULL;
    IrNode *variable = ir_local(builder, NULL, initial);
    redirect(&search, &branch->body, variable);
    redirect(&search, &branch->other, variable);
    return search.store;
}

static void merge_branch(Merger *merger, const IrNode *branch) {
    IrRewriter *rewriter = &merger->rewriter;
    IrBuilder *builder = &rewriter->builder;
    const IrNode *stores[MAX_MERGED_STORES]; /* the last first */
    int count = 0;
    for (size_t i = 0; i < rewriter->old->memories.count; i++)
        while (count < MAX_MERGED_STORES &&
               (stores[count] = take_stores(merger, branch, rewriter->old->memories.items[i])))
            count++;
    merger->has_merged |= count > 0;
    rewrite_keep(rewriter, branch);
    while (count-- > 0) {
        const IrNode *store = stores[count];
        rewrite_before(rewriter, store->args[0], branch);
        ir_store(builder, rewritten_address(rewriter, store), ir_get(builder, merger->variables[store->id]));
    }
}

static IrNode *merge_node(IrRewriter *rewriter, const IrNode *old) {
    Merger *merger = (Merger *)rewriter;
    if (old->op == IR_IF && old->variance != IR_UNIFORM)
        merge_branch(merger, old);
    else if (merger->variables[old->id])
        ir_set(&rewriter->builder, merger->variables[old->id], rewritten(rewriter, old->args[1]));
    else
        return rewrite_keep(rewriter, old);
    return NULL;
}

IrKernel *pass_merge_stores(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Merger merger = {.variables = ARENA_ARRAY(arena, IrNode *, kernel->node_count)};
    rewrite_begin(&merger.rewriter, arena, kernel, merge_node);
    IrKernel *merged = rewrite_finish(&merger.rewriter);
    return merger.has_merged ? pass_fold(arena, pass_if_convert(arena, merged, target), target) : kernel;
}
