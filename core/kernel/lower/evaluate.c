/* Working out an array's size, by running what has been built so far as far as constants and captures allow.
 *
 * Each result carries the set of captures that it depends on, through data or through control. */
#include "core/ir/eval.h"
#include "core/kernel/lower/exits.h"

#include <stdlib.h>

/* A set has a bit for each of the first parameters, and one for anything that is not known. */
enum { UNKNOWN_BIT = 63, MAX_LOOP_STEPS = 100000 };
static const uint64_t UNKNOWN = (uint64_t)1 << UNKNOWN_BIT;

typedef struct Result {
    IrBits bits;
    uint64_t depends;
    size_t level; /* of a local: the open branch or loop that declares it. One further in cannot know its value */
} Result;

typedef struct Evaluation {
    const Lowered *lowered;
    Result *results; /* by node id */
    size_t level;
    int steps;
    uint64_t control;             /* what decided the branch or loop that has just been run */
    const IrNode **scope_left_by; /* by the id of an exit */
    const IrNode *leaving;        /* the scope that an exit is on its way out of, or NULL */
    uint64_t exit_control;        /* what has decided whether the exits so far were taken */
} Evaluation;

static void run_block(Evaluation *evaluation, const IrBlock *block);

static Result *result_of(Evaluation *evaluation, const IrNode *node) {
    return &evaluation->results[node->id];
}

static Result read_param(const Evaluation *evaluation, uint32_t index) {
    const Input *input = &evaluation->lowered->scalars.items[index];
    Result result = {.depends = UNKNOWN};
    if (index < UNKNOWN_BIT && input->capture && input->kind == INPUT_VALUE &&
        scalar_of_value(input->capture->value, input->type, &result.bits))
        result.depends = (uint64_t)1 << index;
    return result;
}

static Result compute(Evaluation *evaluation, const IrNode *node) {
    if (node->op == IR_CONST)
        return (Result){.bits = node->bits};
    if (node->op == IR_PARAM)
        return read_param(evaluation, node->index);
    if (node->op == IR_GET && result_of(evaluation, node->args[0])->level == evaluation->level)
        return *result_of(evaluation, node->args[0]);
    if (ir_op_class(node->op) != IR_PURE)
        return (Result){.depends = UNKNOWN};
    IrBits operands[3] = {0};
    uint64_t depends = 0;
    for (int i = 0; i < ir_operand_count(node); i++) {
        operands[i] = result_of(evaluation, node->args[i])->bits;
        depends |= result_of(evaluation, node->args[i])->depends;
    }
    return (Result){.bits = ir_eval_node(node, operands), .depends = depends};
}

static bool may_go_on(Evaluation *evaluation, uint64_t *control) {
    *control |= evaluation->exit_control | (evaluation->steps > MAX_LOOP_STEPS ? UNKNOWN : 0);
    return !(*control & UNKNOWN) && !evaluation->leaving;
}

/* Each of these three returns what decided the way through the node. */
static uint64_t run_if(Evaluation *evaluation, const IrNode *node) {
    const Result *condition = result_of(evaluation, node->args[0]);
    if (!(condition->depends & UNKNOWN))
        run_block(evaluation, condition->bits ? &node->body : &node->other);
    if (evaluation->leaving == node)
        evaluation->leaving = NULL;
    /* What a scope assigns also depends on whether its exits are taken. */
    return node->args[0]->op == IR_CONST ? evaluation->exit_control : condition->depends;
}

static uint64_t run_while(Evaluation *evaluation, const IrNode *node) {
    const Result *condition = result_of(evaluation, node->args[0]);
    uint64_t control = 0;
    while (true) {
        run_block(evaluation, &node->other);
        control |= condition->depends;
        if (!may_go_on(evaluation, &control) || !condition->bits)
            return control;
        run_block(evaluation, &node->body);
    }
}

static uint64_t run_for(Evaluation *evaluation, const IrNode *node) {
    const Result *first = result_of(evaluation, node->args[0]), *last = result_of(evaluation, node->args[1]);
    uint64_t control = first->depends | last->depends;
    __int128 count = ir_bits_int(node->type, first->bits), end = ir_bits_int(node->type, last->bits);
    for (; may_go_on(evaluation, &control) && (end - count) * node->step >= 0; count += node->step) {
        *result_of(evaluation, node) = (Result){.bits = ir_int_bits(node->type, (uint64_t)count), .depends = control};
        run_block(evaluation, &node->body);
    }
    return control;
}

static void depend_on_control(void *context, IrNode *node) {
    Evaluation *evaluation = context;
    evaluation->steps++;
    if (node->op == IR_SET)
        result_of(evaluation, node->args[0])->depends |= evaluation->control;
    if (evaluation->scope_left_by[node->id])
        evaluation->exit_control |= evaluation->control;
}

static void run_node(Evaluation *evaluation, IrNode *node) {
    if (node->op == IR_LOCAL || node->op == IR_SET) {
        Result *local = result_of(evaluation, node->op == IR_SET ? node->args[0] : node);
        size_t level = node->op == IR_SET ? local->level : evaluation->level;
        *local = *result_of(evaluation, node->args[node->op == IR_SET]);
        local->level = level;
        evaluation->leaving = evaluation->scope_left_by[node->id];
    } else if (ir_op_class(node->op) == IR_CONTROL) {
        evaluation->control = node->op == IR_IF      ? run_if(evaluation, node)
                              : node->op == IR_WHILE ? run_while(evaluation, node)
                                                     : run_for(evaluation, node);
        ir_walk(&(IrBlock){&node, 1, 1}, depend_on_control, evaluation);
    } else {
        *result_of(evaluation, node) = compute(evaluation, node);
    }
}

static void run_block(Evaluation *evaluation, const IrBlock *block) {
    evaluation->steps += (int)block->count + 1;
    for (size_t i = 0; i < block->count && !evaluation->leaving; i++)
        run_node(evaluation, block->items[i]);
}

/* Each loop in a block that is still being built gets its own allowance. A thread that gets past a statement of
 * such a block has taken no exit from it. */
static void run_open_block(Evaluation *evaluation, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        evaluation->steps = 0;
        evaluation->leaving = NULL;
        evaluation->exit_control = 0;
        run_node(evaluation, block->items[i]);
    }
}

static Result evaluate(Lower *lower, const IrNode *node) {
    const IrKernel *ir = lower->lowered->ir;
    Evaluation evaluation = {.lowered = lower->lowered, .results = memory_alloc(ir->node_count * sizeof(Result))};
    evaluation.scope_left_by = memory_alloc(ir->node_count * sizeof(IrNode *));
    for (size_t i = 0; i < lower->exits.count; i++)
        evaluation.scope_left_by[lower->exits.items[i].set->id] = lower->exits.items[i].destination->scope;
    run_open_block(&evaluation, &ir->body);
    for (size_t i = 0; i < lower->open.count; i++) {
        evaluation.level++;
        result_of(&evaluation, lower->open.items[i].node)->depends = UNKNOWN;
        run_open_block(&evaluation, &lower->open.items[i].node->other);
        run_open_block(&evaluation, &lower->open.items[i].node->body);
    }
    Result result = *result_of(&evaluation, node);
    free(evaluation.results);
    free(evaluation.scope_left_by);
    lower->steps += ir->node_count / 8;
    return result;
}

bool lower_evaluate(Lower *lower, const IrNode *node, IrBits *bits) {
    Result result = node->op == IR_CONST ? (Result){.bits = node->bits} : evaluate(lower, node);
    *bits = result.bits;
    for (int i = 0; i < UNKNOWN_BIT; i++) {
        Input *input = result.depends >> i & 1 ? &lower->lowered->scalars.items[i] : NULL;
        if (input)
            input->is_pinned = scalar_of_value(input->capture->value, input->type, &input->pinned);
    }
    return !(result.depends & UNKNOWN);
}
