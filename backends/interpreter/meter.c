/* Counting for a profile: the threads that reach a node, taken a warp at a time, are what a GPU would issue. */
#include "backends/interpreter/machine.h"

/* Splits off the threads of the first warp. */
static Threads take_warp(Threads *rest) {
    Threads warp = {rest->ranks, 0};
    while (warp.count < rest->count && rest->ranks[warp.count] / IR_WARP_SIZE == rest->ranks[0] / IR_WARP_SIZE)
        warp.count++;
    *rest = (Threads){rest->ranks + warp.count, rest->count - warp.count};
    return warp;
}

/* Comparisons, signs, roundings and conversions are left out, as a GPU's profiler leaves them out. */
static int flops_of(const IrNode *node) {
    if (!ir_type_is_float(node->type))
        return 0;
    switch (node->op) {
    case IR_FMA: return 2;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_SQRT: return 1;
    case IR_ATOMIC: return node->atomic == IR_ATOMIC_ADD;
    default: return 0;
    }
}

/* Constants and inputs are no work, and may stand far from the line that uses them. */
void meter_step(Machine *machine, const IrNode *node, Threads threads) {
    if (node->op == IR_CONST || ir_op_class(node->op) == IR_INPUT)
        return;
    Costs *costs = &machine->costs[node->id];
    costs->of[COST_THREAD_STEPS] += threads.count;
    costs->of[COST_FLOPS] += threads.count * flops_of(node);
    for (; threads.count > 0; take_warp(&threads))
        costs->of[COST_WARP_STEPS]++;
}

void meter_branch(Machine *machine, const IrNode *node, Threads threads, const IrBits *condition) {
    Costs *costs = &machine->costs[node->id];
    while (threads.count > 0) {
        Threads warp = take_warp(&threads);
        size_t taken = 0;
        for (size_t i = 0; i < warp.count; i++)
            taken += condition[warp.ranks[i]];
        costs->of[COST_BRANCHES]++;
        costs->of[COST_DIVERGENT_BRANCHES] += taken > 0 && taken < warp.count;
    }
}

/* The sectors or words that one warp touches, each once. A scalar spans at most two. */
typedef struct Units {
    size_t numbers[2 * IR_WARP_SIZE];
    size_t count;
} Units;

static void add_unit(Units *units, size_t number) {
    for (size_t i = units->count; i-- > 0;)
        if (units->numbers[i] == number)
            return;
    units->numbers[units->count++] = number;
}

static void find_units(const Machine *machine, const IrNode *node, Threads warp, size_t unit_bytes, Units *units) {
    const IrBits *guard = machine_values(machine, node->guard), *index = machine_values(machine, node->args[0]);
    units->count = 0;
    for (size_t i = 0; i < warp.count; i++) {
        if (guard && !guard[warp.ranks[i]])
            continue;
        size_t offset = machine_access_offset(node, index[warp.ranks[i]]);
        add_unit(units, offset / unit_bytes);
        add_unit(units, (offset + ir_access_size(node) - 1) / unit_bytes);
    }
}

/* A bank serves one word a pass. Conflicts are the passes beyond the fewest that so many words could take. */
static size_t count_conflicts(const Units *words) {
    size_t in_bank[PROFILE_BANKS] = {0}, passes = 0;
    for (size_t i = 0; i < words->count; i++) {
        size_t queued = ++in_bank[words->numbers[i] % PROFILE_BANKS];
        passes = MAX(passes, queued);
    }
    return passes - (words->count + PROFILE_BANKS - 1) / PROFILE_BANKS;
}

/* Threads that hit one element take turns, while other elements are served beside it. */
static size_t count_atomic_conflicts(const Machine *machine, const IrNode *node, Threads warp) {
    const IrBits *index = machine_values(machine, node->args[0]);
    size_t most = 0;
    for (size_t i = 0; i < warp.count; i++) {
        size_t earlier = 0;
        for (size_t k = 0; k < i; k++)
            earlier += index[warp.ranks[k]] == index[warp.ranks[i]];
        most = MAX(most, earlier);
    }
    return most;
}

void meter_access(Machine *machine, const IrNode *node, Threads threads) {
    if (node->memory->is_internal || node->memory->space == IR_PRIVATE)
        return;
    Costs *costs = &machine->costs[node->id];
    bool is_shared = node->memory->space == IR_SHARED, is_load = node->op == IR_LOAD;
    while (threads.count > 0) {
        Units units;
        Threads warp = take_warp(&threads);
        if (node->op == IR_ATOMIC) {
            costs->of[COST_ATOMICS]++;
            costs->of[COST_ATOMIC_CONFLICTS] += count_atomic_conflicts(machine, node, warp);
        }
        find_units(machine, node, warp, is_shared ? PROFILE_BANK_BYTES : PROFILE_SECTOR_BYTES, &units);
        costs->of[is_shared ? COST_SHARED_ACCESSES : is_load ? COST_LOADS : COST_STORES] += units.count > 0;
        if (is_shared)
            costs->of[COST_BANK_CONFLICTS] += count_conflicts(&units);
        else
            costs->of[is_load ? COST_LOAD_TRANSACTIONS : COST_STORE_TRANSACTIONS] += units.count;
    }
}
