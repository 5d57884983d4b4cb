/* Finding a queue that threads only append to, as a filter's results or a search's next frontier:
 *
 *     slot = atomic add count[0], 1;  check slot < length;  store list[slot], x
 *
 * Nothing else sees the slot, the count or the list, and atomics promise no order. So a worker may collect many items,
 * and take all their slots with one locked instruction. */
#include "backends/native/plan/steps.h"

static bool takes_one_slot(const IrNode *node) {
    return node->op == IR_ATOMIC && node->atomic == IR_ATOMIC_ADD && node->type == IR_INT32 &&
           node->memory->space == IR_VECTOR && node->args[0]->op == IR_CONST && node->args[1]->op == IR_CONST &&
           node->args[1]->bits == 1;
}

static bool is_test_of(const IrNode *test, const IrNode *slot) {
    return test->op == IR_BELOW && test->args[0] == slot;
}

static bool is_check_of(const IrNode *node, const IrNode *slot) {
    return node->op == IR_CHECK && is_test_of(node->args[0], slot);
}

static bool is_store_at(const IrNode *node, const IrNode *slot) {
    return node->op == IR_STORE && node->args[0] == slot && node->args[1] != slot && node->memory->space == IR_VECTOR &&
           node->memory->type != IR_VOID;
}

static bool uses(const IrNode *node, const IrNode *slot) {
    for (int i = 0; i < ir_operand_count(node); i++)
        if (node->args[i] == slot || is_test_of(node->args[i], slot))
            return true;
    return false;
}

/* The slot may only be checked and stored at, in straight code that follows the atomic within its block. */
static bool read_append(const Plan *plan, const IrBlock *block, size_t place, Queue *queue) {
    const IrNode *slot = block->items[place], *check = NULL;
    *queue = (Queue){.atomic = slot};
    uint32_t end = plan->facts[slot->id].last_use;
    for (size_t i = place + 1; i < block->count && block->items[i]->id <= end; i++) {
        const IrNode *node = block->items[i];
        if (ir_op_class(node->op) >= IR_SYNC || node->op == IR_ATOMIC)
            return false;
        if (is_test_of(node, slot)) {
            end = MAX(end, plan->facts[node->id].last_use);
        } else if (is_check_of(node, slot) && !check) {
            check = node;
        } else if (is_store_at(node, slot) && check && queue->count < MAX_QUEUE_LISTS) {
            queue->lists[queue->count++] = (QueueList){.memory = node->memory, .site = check->index};
            check = NULL;
        } else if (uses(node, slot)) {
            return false;
        }
    }
    return queue->count > 0 && !check;
}

static bool are_alike(const Queue *a, const Queue *b) {
    bool agree = a->count == b->count && a->atomic->memory == b->atomic->memory &&
                 a->atomic->args[0]->bits == b->atomic->args[0]->bits && a->atomic->offset == b->atomic->offset;
    for (int i = 0; agree && i < a->count; i++)
        agree = a->lists[i].memory == b->lists[i].memory && a->lists[i].site == b->lists[i].site;
    return agree;
}

/* Counts the appends that are like the first one, as the copies in an unrolled loop are. */
static int find_appends(const Plan *plan, const IrBlock *block, Queue *first) {
    int count = 0;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        count += find_appends(plan, &node->other, first) + find_appends(plan, &node->body, first);
        Queue append;
        if (!takes_one_slot(node) || !read_append(plan, block, i, &append))
            continue;
        if (!first->atomic)
            *first = append;
        count += are_alike(first, &append);
    }
    return count;
}

static int count_accesses(const Plan *plan, const IrMemory *memory) {
    int count = 0;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++)
        count += plan->facts[id].node->memory == memory;
    return count;
}

void plan_find_queue(Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    if (plan->effort != EFFORT_FULL || !kernel->has_atomics || !kernel->vectors_are_distinct)
        return;
    Queue queue = {0};
    int appends = find_appends(plan, &kernel->body, &queue);
    if (appends == 0 || count_accesses(plan, queue.atomic->memory) != appends)
        return;
    for (int i = 0; i < queue.count; i++)
        if (count_accesses(plan, queue.lists[i].memory) != appends)
            return;
    plan->queue = queue;
    for (uint32_t id = 0; id < kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        const IrNode *slot = node->op == IR_CHECK   ? node->args[0]->args[0]
                             : node->op == IR_STORE ? node->args[0]
                                                    : node;
        plan->facts[id].is_queued = slot && slot->op == IR_ATOMIC && slot->memory == queue.atomic->memory;
    }
}
