/* A CPU's minimum of floats does not pass over NaN, so each takes a second instruction. A sorting network or a median
 * makes many of them from few inputs, and then it is cheaper to test the inputs once:
 *
 *     c = min a b; d = max a b; …   =>   c = select (a < b) a b; d = select (b < a) a b; …
 *                                        if a or b is NaN { c = min a b; d = max a b; … } */
#include "core/ir/passes/pass.h"

#include "core/ir/tuning.h"

/* Consecutive nodes of a block, all of them minima and maxima of floats. */
typedef struct Network {
    IrNode *const *nodes;
    size_t count;
} Network;

typedef struct NetworkPass {
    IrRewriter rewriter;
    Arena *arena;
    Network *network_of; /* by id; the count is 0 for a node that is in none */
    bool has_any;
} NetworkPass;

static bool is_extremum(const IrNode *node) {
    return (node->op == IR_MIN || node->op == IR_MAX) && ir_type_is_float(node->type);
}

/* Whether an operand comes from outside, and this is the network's first use of it. */
static bool is_new_input(Network network, size_t place, int operand) {
    const IrNode *value = network.nodes[place]->args[operand];
    if (value->id >= network.nodes[0]->id)
        return false;
    for (size_t i = 0; i < place; i++)
        if (network.nodes[i]->args[0] == value || network.nodes[i]->args[1] == value)
            return false;
    return true;
}

static bool is_worth_testing(Network network) {
    size_t inputs = 0;
    for (size_t i = 0; i < network.count; i++)
        inputs += is_new_input(network, i, 0) + is_new_input(network, i, 1);
    return network.count >= EXTREMA_PER_INPUT * inputs;
}

static void find_networks(NetworkPass *pass, const IrBlock *block) {
    for (size_t i = 0; i < block->count;) {
        Network network = {block->items + i, 0};
        while (i + network.count < block->count && network.count < MAX_NETWORK &&
               is_extremum(network.nodes[network.count]))
            network.count++;
        if (network.count == 0) {
            find_networks(pass, &block->items[i]->body);
            find_networks(pass, &block->items[i]->other);
        } else if (is_worth_testing(network)) {
            pass->has_any = true;
            for (size_t k = 0; k < network.count; k++)
                pass->network_of[network.nodes[k]->id] = network;
        }
        i += MAX(network.count, 1);
    }
}

static IrNode *has_nan(IrRewriter *rewriter, Network network) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *are_numbers = NULL;
    for (size_t i = 0; i < network.count; i++) {
        for (int k = 0; k < 2; k++) {
            IrNode *input = rewritten(rewriter, network.nodes[i]->args[k]);
            if (is_new_input(network, i, k))
                are_numbers = both_hold(builder, are_numbers, ir_binary(builder, IR_EQ, input, input));
        }
    }
    return ir_unary(builder, IR_NOT, are_numbers);
}

static IrNode *compare_and_select(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]);
    IrNode *a_wins = old->op == IR_MIN ? ir_binary(builder, IR_LT, a, b) : ir_binary(builder, IR_LT, b, a);
    return ir_ternary(builder, IR_SELECT, a_wins, a, b);
}

/* Each result gets a variable, and those that nothing reads are pruned. */
static void build_network(NetworkPass *pass, Network network) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode **variables = ARENA_ARRAY(pass->arena, IrNode *, network.count);
    for (size_t i = 0; i < network.count; i++) {
        const IrNode *old = network.nodes[i];
        variables[i] = ir_local(builder, old->name, rewriter->results[old->id] = compare_and_select(rewriter, old));
    }
    IrBlock *outer = ir_enter_if(builder, has_nan(rewriter, network));
    for (size_t i = 0; i < network.count; i++) {
        const IrNode *old = network.nodes[i];
        ir_set(builder, variables[i], rewriter->results[old->id] = rewrite_keep(rewriter, old));
    }
    ir_leave(builder, outer);
    for (size_t i = 0; i < network.count; i++)
        rewriter->results[network.nodes[i]->id] = ir_get(builder, variables[i]);
}

static IrNode *network_node(IrRewriter *rewriter, const IrNode *old) {
    NetworkPass *pass = (NetworkPass *)rewriter;
    Network network = pass->network_of[old->id];
    if (network.count == 0)
        return rewrite_keep(rewriter, old);
    if (old == network.nodes[0])
        build_network(pass, network);
    return rewritten(rewriter, old);
}

IrKernel *pass_networks(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    NetworkPass pass = {.arena = arena, .network_of = ARENA_ARRAY(arena, Network, kernel->node_count)};
    find_networks(&pass, &kernel->body);
    if (!pass.has_any)
        return kernel;
    rewrite_begin(&pass.rewriter, arena, kernel, network_node);
    return rewrite_finish(&pass.rewriter);
}
