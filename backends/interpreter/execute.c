/* Running a block: a walk over the tree, with the set of threads that reach each node. */
#include "backends/interpreter/machine.h"
#include "core/ir/eval.h"

/* Starting a node takes about as long as running it for so many threads. */
enum { NODE_STEPS = 12 };
/* Stepping a loop and finding who stays in it takes about as long as so many simple operations. */
enum { LOOP_TEST_STEPS = 4 };

static bool run_nodes(Machine *machine, const IrBlock *block, Threads threads);

IR_EVAL void apply(const Machine *machine, const IrNode *node, Threads threads, IrOp op, int operands, IrType operand) {
    IrBits *result = machine_values(machine, node);
    const IrBits *a = machine_values(machine, node->args[0]), *b = machine_values(machine, node->args[operands > 1]),
                 *c = machine_values(machine, node->args[operands > 2 ? 2 : 0]);
    IrType type = node->type;
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i];
        result[rank] = ir_eval(op, type, operand, a[rank], b[rank], c[rank]);
    }
}

/* With the operation and the type both constant, the C compiler makes a small loop for each pair. */
IR_EVAL void apply_by_type(const Machine *machine, const IrNode *node, Threads threads, IrOp op, int operands) {
    switch (node->args[0]->type) {
    case IR_INT32: apply(machine, node, threads, op, operands, IR_INT32); break;
    case IR_INT64: apply(machine, node, threads, op, operands, IR_INT64); break;
    case IR_FLOAT32: apply(machine, node, threads, op, operands, IR_FLOAT32); break;
    case IR_FLOAT64: apply(machine, node, threads, op, operands, IR_FLOAT64); break;
    default: apply(machine, node, threads, op, operands, IR_BOOL); break;
    }
}

static void run_pure(const Machine *machine, const IrNode *node, Threads threads) {
    switch (node->op) {
#define IR_OP(constant, name, operands, class)                                                                         \
    case constant:                                                                                                     \
        if ((class) == IR_PURE)                                                                                        \
            apply_by_type(machine, node, threads, constant, operands);                                                 \
        break;
#include "core/ir/ops.def"
#undef IR_OP
    }
}

/* Whether the threads, of which there is at least one, are consecutive, as they are outside branches. */
static bool is_unbroken(Threads threads) {
    return (size_t)(threads.ranks[threads.count - 1] - threads.ranks[0]) == threads.count - 1;
}

static void fill(IrBits *result, Threads threads, IrBits value) {
    if (is_unbroken(threads)) {
        IrBits *first = result + threads.ranks[0];
        *first = value;
        for (size_t filled = 1; filled < threads.count; filled *= 2)
            memcpy(first + filled, first, MIN(filled, threads.count - filled) * sizeof *first);
        return;
    }
    for (size_t i = 0; i < threads.count; i++)
        result[threads.ranks[i]] = value;
}

static void copy(IrBits *result, Threads threads, const IrBits *values) {
    if (is_unbroken(threads)) {
        memmove(result + threads.ranks[0], values + threads.ranks[0], threads.count * sizeof *result);
        return;
    }
    for (size_t i = 0; i < threads.count; i++)
        result[threads.ranks[i]] = values[threads.ranks[i]];
}

static void take_positions(IrBits *result, Threads threads, const uint16_t *positions) {
    for (size_t i = 0; i < threads.count; i++)
        result[threads.ranks[i]] = positions[threads.ranks[i]];
}

static size_t first_of_warp(size_t rank) {
    return rank - rank % IR_WARP_SIZE;
}

static void shuffle(IrBits *result, Threads threads, const IrBits *values, const IrBits *lanes) {
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i];
        result[rank] = values[first_of_warp(rank) + lanes[rank] % IR_WARP_SIZE];
    }
}

static void ballot(IrBits *result, Threads threads, const IrBits *votes) {
    uint32_t masks[MAX_BLOCK_THREADS / IR_WARP_SIZE] = {0};
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i];
        masks[rank / IR_WARP_SIZE] |= (uint32_t)votes[rank] << rank % IR_WARP_SIZE;
    }
    for (size_t i = 0; i < threads.count; i++)
        result[threads.ranks[i]] = masks[threads.ranks[i] / IR_WARP_SIZE];
}

static void clear(Machine *machine, const Region *region, Threads threads) {
    machine->steps += threads.count * region->size / sizeof(IrBits);
    for (size_t i = 0; i < threads.count; i++)
        memset(region->bytes + threads.ranks[i] * region->thread_stride, 0, region->size);
}

static bool fail_check(Machine *machine, const IrNode *node, size_t rank) {
    Status *status = machine->status;
    *status = (Status){.stop = 1, .faulted = 1, .site = node->index};
    for (int axis = 0; axis < 3; axis++) {
        status->block[axis] = machine->block[axis];
        status->thread[axis] = machine->positions[axis][rank];
    }
    for (int i = 0; i < 2; i++)
        status->values[i] = (int32_t)machine_values(machine, node->args[i + 1])[rank];
    machine->result = LAUNCH_FAULTED;
    return false;
}

static bool check(Machine *machine, const IrNode *node, Threads threads) {
    const IrBits *holds = machine_values(machine, node->args[0]);
    for (size_t i = 0; i < threads.count; i++)
        if (!holds[threads.ranks[i]])
            return fail_check(machine, node, threads.ranks[i]);
    return true;
}

static bool may_go_on(Machine *machine) {
    if (machine->launch->step_limit && machine->steps > machine->launch->step_limit)
        return false;
    if (!atomic_load_explicit(machine->launch->interrupt, memory_order_relaxed))
        return true;
    machine->result = LAUNCH_INTERRUPTED;
    return false;
}

/* The threads whose condition is `wanted`, written to `room`, which may be where `threads` are. */
static Threads select_threads(Threads threads, const IrBits *condition, bool wanted, uint16_t *room) {
    size_t count = 0;
    for (size_t i = 0; i < threads.count; i++) {
        uint16_t rank = room[count] = threads.ranks[i];
        count += condition[rank] == wanted;
    }
    return (Threads){room, count};
}

/* Where the threads of a nested block are listed. */
static uint16_t *room_below(const Machine *machine, Threads threads) {
    return threads.ranks + machine->thread_count;
}

static Threads nested_copy(const Machine *machine, Threads threads) {
    return (Threads){memcpy(room_below(machine, threads), threads.ranks, threads.count * sizeof(uint16_t)),
                     threads.count};
}

static bool run_if(Machine *machine, const IrNode *node, Threads threads) {
    const IrBits *condition = machine_values(machine, node->args[0]);
    uint16_t *room = room_below(machine, threads);
    if (machine->costs)
        meter_branch(machine, node, threads, condition);
    return run_nodes(machine, &node->body, select_threads(threads, condition, true, room)) &&
           (!node->other.count || run_nodes(machine, &node->other, select_threads(threads, condition, false, room)));
}

static Threads stay_in_loop(Machine *machine, const IrNode *loop, Threads threads, const IrBits *condition) {
    machine->steps += threads.count * LOOP_TEST_STEPS;
    if (machine->costs)
        meter_branch(machine, loop, threads, condition);
    return select_threads(threads, condition, true, threads.ranks);
}

static bool run_while(Machine *machine, const IrNode *node, Threads threads) {
    for (Threads staying = nested_copy(machine, threads); staying.count > 0;) {
        if (!may_go_on(machine) || !run_nodes(machine, &node->other, staying))
            return false;
        staying = stay_in_loop(machine, node, staying, machine_values(machine, node->args[0]));
        if (!run_nodes(machine, &node->body, staying))
            return false;
    }
    return true;
}

static Threads enter_for(Machine *machine, const IrNode *node, Threads threads) {
    IrBits *counter = machine_values(machine, node), *enters = machine->scratch;
    const IrBits *first = machine_values(machine, node->args[0]), *last = machine_values(machine, node->args[1]);
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i];
        int64_t from = ir_bits_int(node->type, first[rank]), to = ir_bits_int(node->type, last[rank]);
        counter[rank] = first[rank];
        enters[rank] = node->step > 0 ? from <= to : from >= to;
    }
    return stay_in_loop(machine, node, nested_copy(machine, threads), enters);
}

static Threads step_for(Machine *machine, const IrNode *node, Threads threads) {
    IrBits *counter = machine_values(machine, node), *goes_on = machine->scratch;
    const IrBits *last = machine_values(machine, node->args[1]);
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i];
        goes_on[rank] = counter[rank] != last[rank];
        counter[rank] = ir_int_bits(node->type, counter[rank] + node->step);
    }
    return stay_in_loop(machine, node, threads, goes_on);
}

static bool run_for(Machine *machine, const IrNode *node, Threads threads) {
    for (Threads staying = enter_for(machine, node, threads); staying.count > 0;
         staying = step_for(machine, node, staying))
        if (!may_go_on(machine) || !run_nodes(machine, &node->body, staying))
            return false;
    return true;
}

static void pass_barrier(Machine *machine, const IrNode *node) {
    machine->now.phase = (machine->now.phase + 1) % (1U << SHADOW_PHASE_BITS);
    machine->signals_in_phase = (Signals){0};
    if (machine->launch->trace)
        trace_add_barrier(machine->launch->trace, machine->now.block - 1, node->id);
}

static bool run_node(Machine *machine, const IrNode *node, Threads threads) {
    IrBits *result = machine_values(machine, node), *a = machine_values(machine, node->args[0]);
    switch (node->op) {
    case IR_CONST: fill(result, threads, node->bits); break;
    case IR_PARAM: fill(result, threads, machine->launch->scalars[node->index]); break;
    case IR_THREAD_ID: take_positions(result, threads, machine->positions[node->index]); break;
    case IR_BLOCK_ID: fill(result, threads, machine->block[node->index]); break;
    case IR_GRID_SIZE: fill(result, threads, machine->launch->grid[node->index]); break;
    case IR_LOCAL:
    case IR_GET: copy(result, threads, a); break;
    case IR_SET: copy(a, threads, machine_values(machine, node->args[1])); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC: return access_memory(machine, node, threads);
    case IR_CLEAR: clear(machine, &machine->regions[node->memory->id], threads); break;
    case IR_BARRIER: pass_barrier(machine, node); break;
    case IR_FENCE_BLOCK:
    case IR_FENCE_DEVICE: machine->signals_in_phase.has_fence = machine->signals_in_launch.has_fence = true; break;
    case IR_SHUFFLE: shuffle(result, threads, a, machine_values(machine, node->args[1])); break;
    case IR_BALLOT: ballot(result, threads, a); break;
    case IR_CHECK: return check(machine, node, threads);
    case IR_IF: return run_if(machine, node, threads);
    case IR_WHILE: return run_while(machine, node, threads);
    case IR_FOR: return run_for(machine, node, threads);
    default: run_pure(machine, node, threads); break;
    }
    return true;
}

static bool run_nodes(Machine *machine, const IrBlock *block, Threads threads) {
    for (size_t i = 0; threads.count > 0 && i < block->count; i++) {
        machine->steps += threads.count + NODE_STEPS;
        if (machine->costs)
            meter_step(machine, block->items[i], threads);
        if (!run_node(machine, block->items[i], threads))
            return false;
    }
    return true;
}

bool execute_block(Machine *machine) {
    machine->now = (Moment){.block = MAX(machine->now.block + 1, 1)};
    machine->signals_in_phase = (Signals){0};
    return may_go_on(machine) &&
           run_nodes(machine, &machine->plan->ir->body, (Threads){machine->ranks, machine->thread_count});
}
