/* Interleaved access groups: loads, or stores, with which one thread touches neighbouring scalars.
 *
 *     a = load v[8 i];  b = load v[8 i + 1];  c = load v[8 i + 2];  d = load v[8 i + 3]
 *
 * Each alone is a gather, but together they are one short vector for each lane, and a few shuffles. The loads of a
 * group are all made at its first, and the stores at its last. So nothing may come between them but arithmetic, checks
 * that were made early, and accesses to scalars that cannot be the same. */
#include "backends/native/plan/steps.h"

/* How many statements after an access are searched for its neighbours. */
enum { MAX_DISTANCE = 256, REACH = MAX_GROUP_SIZE - 1 };

static bool may_alias(const IrKernel *kernel, const IrMemory *a, const IrMemory *b) {
    return a == b || (a->space == IR_VECTOR && b->space == IR_VECTOR && !kernel->vectors_are_distinct);
}

/* How many scalars after the first access the other lies, if that is a constant. A group stays within one record. */
static bool find_place(const IrNode *first, const IrNode *other, int64_t *place) {
    int32_t elements;
    int64_t size = ir_access_size(first), bytes = (int64_t)other->offset - first->offset;
    if (other->op == IR_CLEAR || other->memory != first->memory || ir_access_size(other) != size || bytes % size != 0 ||
        !ir_constant_difference(other->args[0], first->args[0], &elements))
        return false;
    *place = bytes / size + elements;
    return elements == 0 || first->memory->stride == size;
}

/* The earlier stores of its group are made no sooner than this one, so they count too. */
static void mark_overwritten(const Plan *plan, const IrNode *first, const IrNode *store, bool *is_overwritten) {
    const Group *group = plan->facts[store->id].group;
    for (int i = 0; i < (group ? group->count : 1); i++) {
        int64_t place;
        if (find_place(first, group ? group->members[i] : store, &place) && place >= -REACH && place <= REACH)
            is_overwritten[REACH + place] = true;
    }
}

/* Fills `near`, in whose middle the first access is, from the statements that follow it. */
static void find_neighbours(const Plan *plan, const IrBlock *block, size_t start, const IrNode **near) {
    const IrNode *first = near[REACH];
    bool is_overwritten[2 * REACH + 1] = {false};
    for (size_t i = start + 1; i < MIN(block->count, start + MAX_DISTANCE); i++) {
        const IrNode *node = block->items[i];
        bool is_variable = node->op == IR_LOCAL || node->op == IR_SET;
        bool is_plain_access = node->op == IR_LOAD || node->op == IR_STORE || node->op == IR_CLEAR;
        if (ir_op_class(node->op) > IR_READ && !is_variable && !is_plain_access && node->op != IR_CHECK)
            return;
        if (!node->memory || !may_alias(plan->kernel, node->memory, first->memory))
            continue;
        int64_t place;
        bool is_placed = find_place(first, node, &place), is_near = is_placed && place >= -REACH && place <= REACH;
        bool is_taken = is_near && near[REACH + place];
        if (first->op == IR_STORE ? !is_placed || is_taken : !is_placed && node->op != IR_LOAD)
            return;
        if (first->op == IR_LOAD && node->op == IR_STORE)
            mark_overwritten(plan, first, node, is_overwritten);
        else if (node->op == first->op && is_near && !is_taken && !is_overwritten[REACH + place])
            near[REACH + place] = node;
    }
}

static bool is_free(const Plan *plan, const IrNode *node) {
    return node && !plan->facts[node->id].group;
}

static void try_group(Plan *plan, const IrBlock *block, size_t start) {
    const IrNode *near[2 * REACH + 1] = {[REACH] = block->items[start]};
    find_neighbours(plan, block, start, near);
    int low = REACH, high = REACH;
    while (high - low < REACH && is_free(plan, near[high + 1]))
        high++;
    while (high - low < REACH && is_free(plan, near[low - 1]))
        low--;
    if (low == high)
        return;
    Group *group = ARENA_NEW(plan->arena, Group);
    group->first = near[REACH]->id;
    for (int i = low; i <= high; i++) {
        const IrNode *node = group->members[group->count++] = near[i];
        plan->facts[node->id].group = group;
        group->last = MAX(group->last, node->id);
    }
    group->leader = plan->facts[near[REACH]->op == IR_LOAD ? group->first : group->last].node;
    while (group->members[group->leader_place] != group->leader)
        group->leader_place++;
}

static void find_in_block(Plan *plan, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        find_in_block(plan, &node->other);
        find_in_block(plan, &node->body);
        if ((node->op == IR_LOAD || node->op == IR_STORE) && !plan_is_interleaved(plan, node->memory) &&
            is_free(plan, node))
            try_group(plan, block, i);
    }
}

void plan_find_groups(Plan *plan) {
    if (plan->effort == EFFORT_FULL)
        find_in_block(plan, &plan->kernel->body);
}

bool plan_group_spans_check(const Plan *plan, const Gang *gang, const Group *group) {
    for (uint32_t id = group->first; id < group->last; id++)
        if (plan->facts[id].node->op == IR_CHECK && !plan_assumes_check(plan, gang, plan->facts[id].node))
            return true;
    return false;
}

/* A pair may be loaded ahead of the check of its second index, in the lanes that will pass. What the first load gave
 * the others must then have no effect before that check. */
static bool spans_only_own_check(const Plan *plan, const Group *group) {
    const IrNode *second = plan->facts[group->last].node;
    for (uint32_t id = group->first; id < group->last; id++) {
        const IrNode *node = plan->facts[id].node;
        bool is_own = node->op == IR_CHECK && node->args[0]->op == IR_BELOW &&
                      node->args[0]->args[0] == second->args[0] && node->args[0]->args[1]->op == IR_PARAM &&
                      node->args[0]->args[1]->index == second->memory->length;
        if ((node->op == IR_CHECK && !is_own) || node->op == IR_STORE)
            return false;
    }
    return second->memory->space == IR_VECTOR && second->memory->stride == ir_access_size(second);
}

GroupForm plan_group_form(const Plan *plan, const Gang *gang, const IrNode *access) {
    const Group *group = plan->facts[access->id].group;
    if (!group || gang->lanes < MAX_GROUP_SIZE)
        return GROUP_APART;
    const Behaviour *index = &gang->behaviours[group->leader->args[0]->id];
    int64_t size = ir_access_size(access), stride = index->stride.x;
    for (int i = 0; i < group->count; i++) {
        Stride own = gang->behaviours[group->members[i]->args[0]->id].stride;
        if (own.x != stride || own.y != index->stride.y)
            return GROUP_APART;
    }
    bool is_pair = access->op == IR_LOAD && group->count == 2 && size == sizeof(int32_t) && !stride_is_small(stride);
    if (plan_group_spans_check(plan, gang, group) && !(is_pair && spans_only_own_check(plan, group)))
        return GROUP_APART;
    if (stride_is_small(stride) && stride * access->memory->stride == group->count * size)
        return GROUP_DENSE;
    bool is_near = stride_is_small(index->likely.x) && index->likely.x * access->memory->stride < group->count * size;
    bool runs_down = gang_is_square(gang) && plan_is_contiguous(access, index->stride.y);
    if (is_near || runs_down || (index->may_be_consecutive && plan_is_contiguous(access, 1)))
        return GROUP_APART;
    if (is_pair)
        return plan_tries_window(plan, gang, group->leader) ? GROUP_APART : GROUP_PAIRED;
    return group->count != 3 && group->count * size >= MIN_GROUP_BYTES ? GROUP_TRANSPOSED : GROUP_APART;
}
