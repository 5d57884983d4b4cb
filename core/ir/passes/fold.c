/* Folding: value numbering, forwarding of variables, and the algebra that makes two spellings one.
 *
 *     set i, x + 1                    a = add x, 1
 *     a = get i                       b = load v[x]
 *     b = load v[a - 1]        =>     c = le n, a
 *     c = not (lt (get i), n)         set i, a            (dropped too, if nothing reads i)
 *     d = load v[x]
 *
 * What is learnt in a block is forgotten at its end. Loads are merged, and take the value just stored, only in
 * vectors that no other thread or name can change. Nothing but a
 * constant is reused across a barrier, where Native would have to keep it in memory for each thread. */
#include "core/ir/passes/fold.h"

#include "core/ir/analysis/affine.h"
#include "core/ir/eval.h"

typedef struct Numbered {
    IrNode *node, *value; /* they differ for a load that stands for what a store left */
    unsigned barriers;    /* before it */
    unsigned stores;      /* to its memory, before it */
    struct Numbered *next;
} Numbered;

typedef struct FoldedVariable {
    IrNode *value; /* NULL if it is not known */
    unsigned barriers;
    /* The latest assignment, while nothing has read the variable since, and the block that holds it. */
    IrNode *unread;
    const IrBlock *block;
} FoldedVariable;

/* Takes back either an entry of a bucket or a change to a variable's value. */
typedef struct FoldUndo {
    Numbered **bucket;
    FoldedVariable *variable, before;
} FoldUndo;

void folder_begin(Folder *folder, Arena *arena, const IrKernel *old, IrRule *rule, size_t size) {
    *folder = (Folder){.buckets = ARENA_ARRAY(arena, Numbered *, size | 1),
                       .bucket_count = size | 1,
                       .variables = ARENA_ARRAY(arena, FoldedVariable, old->node_count),
                       .stores = ARENA_ARRAY(arena, unsigned, old->memories.count)};
    rewrite_begin(&folder->rewriter, arena, old, rule);
}

static void log_undo(Folder *folder, FoldUndo undo) {
    Arena *arena = folder->rewriter.builder.arena;
    LIST_PUSH(arena, &folder->undos, arena_copy(arena, &undo, sizeof undo));
}

size_t folder_mark(const Folder *folder) {
    return folder->undos.count;
}

void folder_forget(Folder *folder, size_t mark) {
    while (folder->undos.count > mark) {
        const FoldUndo *undo = folder->undos.items[--folder->undos.count];
        if (undo->bucket) {
            *undo->bucket = (*undo->bucket)->next;
        } else {
            undo->variable->value = undo->before.value;
            undo->variable->barriers = undo->before.barriers;
        }
    }
}

/* Floats are left as they are, since the order of two NaNs decides which comes out. */
static bool commutes(const IrNode *node) {
    switch (node->op) {
    case IR_ADD:
    case IR_MUL:
    case IR_MIN:
    case IR_MAX: return ir_type_is_integer(node->type);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_EQ:
    case IR_NE: return true;
    default: return false;
    }
}

/* What tells nodes of one op apart besides their operands. Neither a proof nor a check's site does. */
static IrBits detail_of(const IrNode *node) {
    if (node->op == IR_CONST)
        return node->bits;
    if (node->op == IR_LOAD)
        return node->offset;
    return ir_op_class(node->op) == IR_INPUT ? node->index : 0;
}

static bool are_equal(const IrNode *a, const IrNode *b) {
    if (a->op != b->op || a->type != b->type || detail_of(a) != detail_of(b) || a->memory != b->memory ||
        a->callee != b->callee || a->guard != b->guard || a->args[2] != b->args[2])
        return false;
    return (a->args[0] == b->args[0] && a->args[1] == b->args[1]) ||
           (commutes(a) && a->args[0] == b->args[1] && a->args[1] == b->args[0]);
}

static bool is_current(const Folder *folder, const IrNode *node, unsigned barriers) {
    return node->op == IR_CONST || barriers == folder->barriers;
}

static Numbered **bucket_of(const Folder *folder, const IrNode *node) {
    uint64_t hash = node->op + (detail_of(node) << 8) + (detail_of(node) >> 40);
    for (int i = 0; i < 3; i++)
        hash += node->args[i] ? (uint64_t)(node->args[i]->id + 1) * (node->args[i]->id + 0x9e3779b9) : 0;
    return &folder->buckets[(hash * 0x9e3779b97f4a7c15 >> 32) % folder->bucket_count];
}

static unsigned stores_before(const Folder *folder, const IrNode *node) {
    return node->memory ? folder->stores[node->memory->id] : 0;
}

static void remember(Folder *folder, IrNode *node, IrNode *value) {
    Numbered **bucket = bucket_of(folder, node);
    Numbered entry = {node, value, folder->barriers, stores_before(folder, node), *bucket};
    *bucket = arena_copy(folder->rewriter.builder.arena, &entry, sizeof entry);
    log_undo(folder, (FoldUndo){.bucket = bucket});
}

/* Takes the node that was just built, and returns it or, dropping it, an earlier one that is equal. */
static IrNode *number(Folder *folder, IrNode *node) {
    for (const Numbered *entry = *bucket_of(folder, node); entry; entry = entry->next) {
        if (!are_equal(entry->node, node))
            continue;
        if (!is_current(folder, node, entry->barriers) || entry->stores != stores_before(folder, node))
            break;
        folder->rewriter.builder.block->count--;
        return entry->value;
    }
    remember(folder, node, node);
    return node;
}

/* The builder may have returned an operand instead of making a node. */
static IrNode *number_if_new(Folder *folder, IrNode *node, uint32_t first_new_id) {
    return node->id >= first_new_id ? number(folder, node) : node;
}

IrNode *fold_constant(Folder *folder, IrType type, int64_t value) {
    return number(folder, ir_int(&folder->rewriter.builder, type, value));
}

static IrNode *fold_binary(Folder *folder, IrOp op, IrNode *a, IrNode *b, bool is_safe) {
    uint32_t next_id = folder->rewriter.builder.kernel->node_count;
    IrNode *node = ir_binary(&folder->rewriter.builder, op, a, b);
    if (is_safe && node->id >= next_id && node->op == op)
        node->is_safe = true;
    return number_if_new(folder, node, next_id);
}

/* (x + 2) - 3 is x + -1. If neither step wraps, nor does that. */
static IrNode *fold_offset(Folder *folder, IrNode *value, int64_t offset, bool is_safe) {
    if (value->op == IR_ADD && value->args[1]->op == IR_CONST) {
        offset += ir_bits_int(IR_INT32, value->args[1]->bits);
        is_safe &= value->is_safe;
        value = value->args[0];
    }
    return fold_binary(folder, IR_ADD, value, fold_constant(folder, IR_INT32, offset),
                       is_safe && offset == (int32_t)offset);
}

/* NULL if no comparison is its opposite, as none is for an ordering of floats. */
static IrNode *fold_negation(Folder *folder, const IrNode *test) {
    IrNode *a = test->args[0], *b = test->args[1];
    if (test->op == IR_EQ || test->op == IR_NE)
        return fold_binary(folder, test->op == IR_EQ ? IR_NE : IR_EQ, a, b, false);
    if ((test->op == IR_LT || test->op == IR_LE) && ir_type_is_integer(a->type))
        return fold_binary(folder, test->op == IR_LT ? IR_LE : IR_LT, b, a, false);
    return NULL;
}

/* NULL unless the select is a conjunction, a disjunction, a minimum or a maximum. */
static IrNode *fold_select(Folder *folder, IrNode *test, IrNode *then, IrNode *otherwise) {
    if (then->type == IR_BOOL && otherwise->op == IR_CONST && !otherwise->bits)
        return fold_binary(folder, IR_AND, test, then, false);
    if (then->type == IR_BOOL && then->op == IR_CONST && then->bits)
        return fold_binary(folder, IR_OR, test, otherwise, false);
    if ((test->op != IR_LT && test->op != IR_LE) || !ir_type_is_integer(then->type))
        return NULL;
    if (test->args[0] == then && test->args[1] == otherwise)
        return fold_binary(folder, IR_MIN, then, otherwise, false);
    if (test->args[0] == otherwise && test->args[1] == then)
        return fold_binary(folder, IR_MAX, then, otherwise, false);
    return NULL;
}

/* The multiple of the global id along that axis that the form holds, or 0. */
static int32_t global_id_factor(const IrKernel *kernel, const IrAffine *form, uint32_t axis) {
    int32_t factor = ir_affine_factor(form, IR_THREAD_ID, axis);
    return ir_affine_factor(form, IR_BLOCK_ID, axis) == (int64_t)factor * kernel->block[axis] ? factor : 0;
}

static IrNode *fold_product(Folder *folder, IrNode *value, int32_t factor) {
    return fold_binary(folder, IR_MUL, value, fold_constant(folder, IR_INT32, factor), false);
}

static IrNode *fold_input(Folder *folder, IrOp op, uint32_t axis) {
    uint32_t next_id = folder->rewriter.builder.kernel->node_count;
    return number_if_new(folder, ir_input(&folder->rewriter.builder, op, axis), next_id);
}

static IrNode *sum_around_global_id(Folder *folder, const IrAffine *form, uint32_t axis) {
    IrNode *start = fold_product(folder, fold_input(folder, IR_BLOCK_ID, axis), folder->rewriter.old->block[axis]);
    IrNode *id = fold_binary(folder, IR_ADD, start, fold_input(folder, IR_THREAD_ID, axis), false);
    IrNode *sum = fold_product(folder, id, ir_affine_factor(form, IR_THREAD_ID, axis));
    for (int i = 0; i < form->count; i++) {
        IrNode *term = (IrNode *)form->terms[i].node;
        if ((term->op != IR_THREAD_ID && term->op != IR_BLOCK_ID) || term->index != axis)
            sum = fold_binary(folder, IR_ADD, sum, fold_product(folder, term, form->terms[i].factor), false);
    }
    return fold_offset(folder, sum, form->constant, false);
}

/* (row + 256 block_id) + thread_id becomes (256 block_id + thread_id) + row. A kernel that uses only global ids may be
 * run without regard to its blocks. NULL unless the two ids first meet in this sum, and beside something else. */
static IrNode *regroup_global_id(Folder *folder, IrOp op, IrNode *a, IrNode *b) {
    const IrKernel *kernel = folder->rewriter.old;
    IrNode sum = {.op = op, .type = IR_INT32, .args = {a, b}};
    IrAffine form = ir_affine(&sum, NULL);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (global_id_factor(kernel, &form, axis) == 0 || ir_global_id_axis(kernel, &sum) >= 0)
            continue;
        IrAffine left = ir_affine(a, NULL), right = ir_affine(b, NULL);
        if (global_id_factor(kernel, &left, axis) == 0 && global_id_factor(kernel, &right, axis) == 0)
            return sum_around_global_id(folder, &form, axis);
    }
    return NULL;
}

/* NULL where no rule of algebra applies. */
static IrNode *apply_algebra(Folder *folder, const IrNode *old) {
    IrRewriter *rewriter = &folder->rewriter;
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]);
    if (old->op == IR_NOT && old->type == IR_BOOL)
        return fold_negation(folder, a);
    if (old->op == IR_SELECT)
        return fold_select(folder, a, b, rewritten(rewriter, old->args[2]));
    if ((old->op != IR_ADD && old->op != IR_SUB) || old->type != IR_INT32)
        return NULL;
    if (b->op == IR_CONST)
        return fold_offset(folder, a, (old->op == IR_ADD ? 1 : -1) * ir_bits_int(IR_INT32, b->bits), old->is_safe);
    if (a->op == IR_CONST && old->op == IR_ADD)
        return fold_offset(folder, b, ir_bits_int(IR_INT32, a->bits), old->is_safe);
    return folder->regroups_ids ? regroup_global_id(folder, old->op, a, b) : NULL;
}

static IrNode *fold_value(Folder *folder, const IrNode *old) {
    IrNode *simpler = apply_algebra(folder, old);
    uint32_t next_id = folder->rewriter.builder.kernel->node_count;
    return simpler ? simpler : number_if_new(folder, rewrite_keep(&folder->rewriter, old), next_id);
}

/* Only a thread's first failure is reported, so a check that it has made already can go. */
static void fold_check(Folder *folder, const IrNode *old) {
    const IrBlock *block = folder->rewriter.builder.block;
    size_t count = block->count;
    rewrite_keep(&folder->rewriter, old);
    if (block->count > count)
        number(folder, block->items[block->count - 1]);
}

static bool loads_may_merge(const IrKernel *kernel, const IrMemory *memory) {
    return memory->space == IR_VECTOR && ir_is_unshared(kernel, memory);
}

static void fold_store(Folder *folder, const IrNode *old) {
    IrRewriter *rewriter = &folder->rewriter;
    const IrNode *store = rewrite_keep(rewriter, old);
    folder->stores[old->memory->id]++;
    if (!loads_may_merge(rewriter->old, old->memory) || store->guard || ir_memory_is_narrow(old->memory))
        return;
    IrNode load = {.op = IR_LOAD,
                   .type = store->args[1]->type,
                   .args = {store->args[0]},
                   .memory = store->memory,
                   .offset = store->offset};
    remember(folder, arena_copy(rewriter->builder.arena, &load, sizeof load), store->args[1]);
}

/* A literal table needs no load at an index that has become a constant. */
static IrNode *fold_load(Folder *folder, const IrNode *old) {
    IrRewriter *rewriter = &folder->rewriter;
    IrAddress address = rewritten_address(rewriter, old);
    bool is_made = !address.guard || (address.guard->op == IR_CONST && address.guard->bits);
    if (old->memory->constants && is_made && address.index->op == IR_CONST &&
        address.index->bits < old->memory->constant_count)
        return number(folder, ir_const(&rewriter->builder, old->type, ir_load_constant(old, address.index->bits)));
    return loads_may_merge(rewriter->old, old->memory) ? fold_value(folder, old) : rewrite_keep(rewriter, old);
}

static void learn(Folder *folder, const IrNode *old_local, IrNode *value) {
    FoldedVariable *variable = &folder->variables[old_local->id];
    log_undo(folder, (FoldUndo){.variable = variable, .before = *variable});
    variable->value = value;
    variable->barriers = folder->barriers;
}

static IrNode *fold_get(Folder *folder, const IrNode *old) {
    FoldedVariable *variable = &folder->variables[old->args[0]->id];
    if (!variable->value || !is_current(folder, variable->value, variable->barriers)) {
        learn(folder, old->args[0], rewrite_keep(&folder->rewriter, old));
        variable->unread = NULL;
    }
    return variable->value;
}

/* An assignment that nothing read before this one becomes a constant, which is pruned. */
static void fold_set(Folder *folder, const IrNode *old) {
    FoldedVariable *variable = &folder->variables[old->args[0]->id];
    const IrBlock *block = folder->rewriter.builder.block;
    if (variable->unread && variable->block == block)
        *variable->unread = (IrNode){.op = IR_CONST, .type = IR_BOOL, .id = variable->unread->id};
    variable->unread = rewrite_keep(&folder->rewriter, old);
    variable->block = block;
    learn(folder, old->args[0], variable->unread->args[1]);
}

static IrNode *fold_local(Folder *folder, const IrNode *old) {
    IrNode *local = rewrite_keep(&folder->rewriter, old);
    folder->variables[old->id].unread = NULL;
    learn(folder, old, local->args[0]);
    return local;
}

static void forget_effect(void *context, IrNode *old) {
    Folder *folder = context;
    if (old->op == IR_SET && folder->variables[old->args[0]->id].value)
        learn(folder, old->args[0], NULL);
    if (old->op == IR_STORE)
        folder->stores[old->memory->id]++;
    folder->barriers += old->op == IR_BARRIER;
}

static void forget_effects_inside(Folder *folder, const IrNode *old) {
    ir_walk(&old->body, forget_effect, folder);
    ir_walk(&old->other, forget_effect, folder);
}

static IrNode *fold_control(Folder *folder, const IrNode *old) {
    IrRewriter *rewriter = &folder->rewriter;
    if (old->op == IR_IF && rewritten(rewriter, old->args[0])->op == IR_CONST)
        return rewrite_keep(rewriter, old);
    if (ir_op_is_loop(old->op))
        forget_effects_inside(folder, old);
    size_t mark = folder_mark(folder);
    IrNode *node = rewrite_control(rewriter, old);
    rewrite_block_into(rewriter, &old->other, &node->other);
    if (old->op == IR_WHILE)
        node->args[0] = rewritten(rewriter, old->args[0]);
    else
        folder_forget(folder, mark);
    rewrite_block_into(rewriter, &old->body, &node->body);
    folder_forget(folder, mark);
    if (old->op == IR_IF)
        forget_effects_inside(folder, old);
    return node;
}

IrNode *fold_node(IrRewriter *rewriter, const IrNode *old) {
    Folder *folder = (Folder *)rewriter;
    switch (old->op) {
    case IR_LOCAL: return fold_local(folder, old);
    case IR_GET: return fold_get(folder, old);
    case IR_SET: fold_set(folder, old); return NULL;
    case IR_CHECK: fold_check(folder, old); return NULL;
    case IR_BARRIER: folder->barriers++; return rewrite_keep(rewriter, old);
    case IR_STORE: fold_store(folder, old); return NULL;
    case IR_LOAD: return fold_load(folder, old);
    default:
        if (ir_op_class(old->op) == IR_CONTROL)
            return fold_control(folder, old);
        return ir_op_class(old->op) <= IR_INPUT ? fold_value(folder, old) : rewrite_keep(rewriter, old);
    }
}

/* Regrouping loses the proofs that a sum does not wrap, which only a GPU's addresses gain from. */
IrKernel *pass_fold(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Folder folder;
    folder_begin(&folder, arena, kernel, fold_node, kernel->node_count);
    folder.regroups_ids = target->is_vectorised && !kernel->has_barriers;
    return rewrite_finish(&folder.rewriter);
}
