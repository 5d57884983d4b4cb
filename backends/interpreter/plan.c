/* Choosing registers. A value dies after the statement of its own block that holds its last use, so one that is used
 * inside a loop lasts until that loop ends. */
#include "backends/interpreter/plan.h"

#include <stdlib.h>

typedef struct Life {
    uint32_t depth;                         /* of the block that defines the value */
    const IrNode *last_user;                /* a statement of that block */
    const IrNode *first_dying, *next_dying; /* the values whose last_user is this node, as a linked list */
} Life;

typedef struct Planner {
    Plan *plan;
    Life *lives;
    LIST(const IrNode *) enclosing; /* the statement being visited, at each depth */
    LIST(uint32_t) spare;
} Planner;

static void use(Planner *planner, const IrNode *value) {
    if (value)
        planner->lives[value->id].last_user = planner->enclosing.items[planner->lives[value->id].depth];
}

/* The values of a while's head are visible after that block, so they count as defined beside the loop. */
static void find_lives(Planner *planner, const IrBlock *block, bool is_head) {
    uint32_t depth = (uint32_t)planner->enclosing.count;
    planner->plan->depth = MAX(planner->plan->depth, depth);
    LIST_PUSH(NULL, &planner->enclosing, NULL);
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = planner->enclosing.items[depth] = block->items[i];
        planner->lives[node->id].depth = depth - is_head;
        use(planner, node);
        if (ir_op_class(node->op) == IR_CONTROL) {
            find_lives(planner, &node->other, node->op == IR_WHILE);
            find_lives(planner, &node->body, false);
        }
        for (int k = 0; k < ir_operand_count(node); k++)
            use(planner, node->args[k]);
        use(planner, node->guard);
    }
    planner->enclosing.count--;
}

static void link_to_last_user(void *context, IrNode *node) {
    Life *lives = context, *user = &lives[lives[node->id].last_user->id];
    lives[node->id].next_dying = user->first_dying;
    user->first_dying = node;
}

/* A result never shares a register with its own operands, which a shuffle relies on. */
static void assign_registers(Planner *planner, const IrBlock *block) {
    Plan *plan = planner->plan;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        plan->registers[node->id] =
            planner->spare.count ? planner->spare.items[--planner->spare.count] : plan->register_count++;
        assign_registers(planner, &node->other);
        assign_registers(planner, &node->body);
        for (const IrNode *dead = planner->lives[node->id].first_dying; dead;
             dead = planner->lives[dead->id].next_dying)
            LIST_PUSH(NULL, &planner->spare, plan->registers[dead->id]);
    }
}

Plan *plan_create(const IrKernel *ir) {
    Plan *plan = memory_alloc(sizeof *plan);
    plan->ir = ir_copy(&plan->arena, ir);
    plan->registers = ARENA_ARRAY(&plan->arena, uint32_t, plan->ir->node_count);
    Planner planner = {.plan = plan, .lives = memory_alloc(plan->ir->node_count * sizeof(Life))};
    find_lives(&planner, &plan->ir->body, false);
    ir_walk(&plan->ir->body, link_to_last_user, planner.lives);
    assign_registers(&planner, &plan->ir->body);
    free(planner.lives);
    free(planner.enclosing.items);
    free(planner.spare.items);
    return plan;
}

void plan_destroy(Plan *plan) {
    arena_release(&plan->arena);
    free(plan);
}
