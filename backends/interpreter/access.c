/* Loads, stores and atomics, each watched for races and for reads of shared memory that nothing has written. */
#include "backends/interpreter/machine.h"
#include "core/ir/eval.h"

#include <assert.h>

/* How many simple operations take as long as an access. */
enum { ACCESS_STEPS = 8 };

static IrBits read_scalar(const char *place, size_t size) {
    switch (size) {
    case 1: return *(const uint8_t *)place;
    case 2: return *(const uint16_t *)place;
    case 4: return *(const uint32_t *)place;
    default: return *(const uint64_t *)place;
    }
}

static void write_scalar(char *place, size_t size, IrBits bits) {
    switch (size) {
    case 1: *(uint8_t *)place = (uint8_t)bits; break;
    case 2: *(uint16_t *)place = (uint16_t)bits; break;
    case 4: *(uint32_t *)place = (uint32_t)bits; break;
    default: *(uint64_t *)place = bits;
    }
}

/* An exchange is one way to give shared memory its first value. */
static bool needs_value(const IrNode *node) {
    return node->op == IR_LOAD || (node->op == IR_ATOMIC && node->atomic != IR_ATOMIC_EXCHANGE);
}

/* Between two accesses of one block, the fence and the atomic must come in their own phase. */
static bool may_be_signalled(const Machine *machine, const Rival *rival) {
    Signals signals = rival->block == machine->now.block ? machine->signals_in_phase : machine->signals_in_launch;
    return machine->launch->step_limit && signals.has_fence && signals.has_atomic;
}

/* Records an access in the shadow. For a race, `rival` says with what. */
static TraceMistake watch(Machine *machine, const IrNode *node, const Region *region, size_t offset, size_t rank,
                          bool changes_value, Rival *rival) {
    size_t scalar = (offset - region->shadow_start) >> region->scalar_shift;
    Touch touch = {.node = node->id, .thread = rank};
    if (region->written_by) {
        if (needs_value(node) && region->written_by[scalar] != machine->now.block)
            return TRACE_UNINITIALISED;
        region->written_by[scalar] = machine->now.block;
    }
    bool is_ordered = node->op == IR_STORE
                          ? shadow_write(&region->shadow, scalar, machine->now, touch, changes_value, rival)
                          : shadow_read(&region->shadow, scalar, machine->now, touch, rival);
    return is_ordered || may_be_signalled(machine, rival) ? TRACE_SOUND : TRACE_RACE;
}

static void add_to_trace(const Machine *machine, const IrNode *node, size_t rank, TraceMistake mistake,
                         const Rival *rival) {
    if (node->memory->is_internal || node->memory->space == IR_PRIVATE)
        return;
    TraceAccess access = {.block = machine->now.block - 1,
                          .phase = machine->now.phase,
                          .thread = rank,
                          .node = node->id,
                          .array = node->memory->id,
                          .element = (int32_t)machine_values(machine, node->args[0])[rank],
                          .verb = TRACE_ATOMIC,
                          .mistake = mistake};
    if (node->op != IR_ATOMIC)
        access.verb = node->op == IR_LOAD ? TRACE_READ : TRACE_WRITE;
    trace_add_access(machine->launch->trace, access);
    if (mistake == TRACE_RACE)
        trace_mark_rival(machine->launch->trace, (TraceAccess){.block = rival->block - 1,
                                                               .thread = rival->touch.thread,
                                                               .node = rival->touch.node,
                                                               .element = access.element});
}

/* For an access that is traced, or is a mistake. False means that the launch must stop. */
static bool record(Machine *machine, const IrNode *node, size_t rank, TraceMistake mistake, const Rival *rival) {
    if (mistake && !machine->has_mistake) {
        machine->has_mistake = true;
        machine->mistake = (Mistake){.is_race = mistake == TRACE_RACE,
                                     .block = machine->now.block,
                                     .touch = {.node = node->id, .thread = rank},
                                     .index = (int32_t)machine_values(machine, node->args[0])[rank],
                                     .rival = *rival};
    }
    if (!machine->launch->trace) {
        machine->result = LAUNCH_REPORTED;
        return false;
    }
    add_to_trace(machine, node, rank, mistake, rival);
    return true;
}

bool access_memory(Machine *machine, const IrNode *node, Threads threads) {
    const Region *region = &machine->regions[node->memory->id];
    IrBits *result = machine_values(machine, node);
    const IrBits *guard = machine_values(machine, node->guard), *index = machine_values(machine, node->args[0]),
                 *operand = machine_values(machine, node->args[1]), *extra = machine_values(machine, node->args[2]);
    size_t size = ir_access_size(node);
    IrBits mask = UINT64_MAX >> (64 - 8 * size);
    ScalarType narrow = ir_memory_is_narrow(node->memory) ? node->memory->element : SCALAR_NONE;
    bool is_traced = machine->launch->trace;
    Rival rival = {0};
    machine->steps += threads.count * ACCESS_STEPS;
    if (node->op == IR_ATOMIC && !node->memory->is_internal)
        machine->signals_in_phase.has_atomic = machine->signals_in_launch.has_atomic = true;
    if (machine->costs)
        meter_access(machine, node, threads);
    for (size_t i = 0; i < threads.count; i++) {
        size_t rank = threads.ranks[i], offset = machine_access_offset(node, index[rank]);
        if (guard && !guard[rank]) {
            result[rank] = 0;
            continue;
        }
        assert(offset + size <= region->size);
        char *place = region->bytes + rank * region->thread_stride + offset;
        IrBits old = read_scalar(place, size);
        result[rank] = narrow ? ir_int_bits(node->memory->type, scalar_load_integer(narrow, place)) : old;
        bool changes_value = node->op == IR_STORE && (operand[rank] & mask) != old;
        TraceMistake mistake =
            region->shadow.writes ? watch(machine, node, region, offset, rank, changes_value, &rival) : TRACE_SOUND;
        if ((mistake || is_traced) && !record(machine, node, rank, mistake, &rival))
            return false;
        if (node->op == IR_STORE)
            write_scalar(place, size, operand[rank]);
        else if (node->op == IR_ATOMIC)
            write_scalar(place, size,
                         ir_eval_atomic(node->atomic, node->type, old, operand[rank], extra ? extra[rank] : 0));
    }
    return true;
}
