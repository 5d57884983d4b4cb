/* Finding the threads that a region has work for.
 *
 *     if t < n then …                                  the threads below n, as in a reduction
 *     if d - t >= 0 && d - t < 128 then …              those from d - 127 to d, as in a wavefront
 *
 * Where such a branch is all that a region does, the gangs outside its bounds are never started. */
#include "backends/native/plan/steps.h"

enum { MAX_CONJUNCT_DEPTH = 4 };

typedef struct Search {
    const Plan *plan;
    const Region *region;
    Bounds bounds;
} Search;

/* The only statement with an effect, if that is a branch with one arm. */
static const IrNode *sole_branch(const Plan *plan, const IrBlock *block) {
    const IrNode *branch = NULL;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        bool is_kept = plan->facts[node->id].is_carried && !plan_is_block_wide(plan, node);
        if (node->op == IR_IF && node->other.count == 0 && !branch)
            branch = node;
        else if (ir_op_class(node->op) > IR_READ || is_kept)
            return NULL;
    }
    return branch;
}

/* How much the node changes from one thread to the next, if that is all that it varies by and it is known as the region
 * starts. Otherwise STRIDE_VARYING. */
static int64_t slope_of(const Search *search, const IrNode *node) {
    const Plan *plan = search->plan;
    if (node->type != IR_INT32 || (node->id >= search->region->first && !plan->facts[node->id].is_early))
        return STRIDE_VARYING;
    IrAffine form = ir_affine(node, NULL);
    int64_t slope = 0;
    for (int i = 0; i < form.count; i++) {
        const IrNode *term = form.terms[i].node;
        if (term->op == IR_THREAD_ID && (int)term->index == plan->tiling.axes[0])
            slope = form.terms[i].factor;
        else if (term->variance != IR_UNIFORM)
            return STRIDE_VARYING;
    }
    return slope;
}

static void add_bound(Search *search, Bound bound) {
    if (search->bounds.count < (int)COUNT_OF(search->bounds.items))
        search->bounds.items[search->bounds.count++] = bound;
}

static void find_in_condition(Search *search, const IrNode *test, int depth) {
    if (test->id < search->region->first && search->plan->facts[test->id].is_carried)
        return;
    for (int i = 0; test->op == IR_AND && depth < MAX_CONJUNCT_DEPTH && i < 2; i++)
        find_in_condition(search, test->args[i], depth + 1);
    if (test->op != IR_LT && test->op != IR_LE && test->op != IR_EQ)
        return;
    int64_t slopes[2] = {slope_of(search, test->args[0]), slope_of(search, test->args[1])};
    int moving = slopes[0] == 0;
    if (slopes[1 - moving] != 0 || (slopes[moving] != 1 && slopes[moving] != -1))
        return;
    Bound bound = {test->args[moving], test->args[1 - moving], .rises = slopes[moving] > 0,
                   .is_inclusive = test->op != IR_LT};
    bound.is_upper = bound.rises == (moving == 0);
    add_bound(search, bound);
    bound.is_upper = !bound.is_upper;
    if (test->op == IR_EQ)
        add_bound(search, bound);
}

Bounds plan_find_bounds(const Plan *plan, const Region *region) {
    Search search = {.plan = plan, .region = region};
    for (const IrNode *branch = sole_branch(plan, &region->statements); branch;
         branch = sole_branch(plan, &branch->body))
        find_in_condition(&search, branch->args[0], 0);
    return search.bounds;
}
