/* Loads, stores and atomics, each watched for races and for reads of shared memory that nothing has written. */
#include "backends/interpreter/machine.h"
#include "core/ir/eval.h"

#include <assert.h>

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

static bool blame(Machine *machine, const IrNode *node, Touch touch, bool is_race) {
    machine->mistake.is_race = is_race;
    machine->mistake.touch = touch;
    machine->mistake.index = (int32_t)machine_values(machine, node->args[0])[touch.thread];
    machine->result = LAUNCH_REPORTED;
    return false;
}

/* An exchange is one way to give shared memory its first value. */
static bool needs_value(const IrNode *node) {
    return node->op == IR_LOAD || (node->op == IR_ATOMIC && node->atomic != IR_ATOMIC_EXCHANGE);
}

static bool watch(Machine *machine, const IrNode *node, const Region *region, size_t offset, size_t rank,
                  bool changes_value) {
    size_t scalar = offset >> region->scalar_shift;
    Touch touch = {.node = node->id, .thread = rank};
    if (region->written_by) {
        if (needs_value(node) && region->written_by[scalar] != machine->now.block)
            return blame(machine, node, touch, false);
        region->written_by[scalar] = machine->now.block;
    }
    Rival *rival = &machine->mistake.rival;
    bool is_ordered = node->op == IR_STORE
                          ? shadow_write(&region->shadow, scalar, machine->now, touch, changes_value, rival)
                          : shadow_read(&region->shadow, scalar, machine->now, touch, rival);
    return is_ordered || blame(machine, node, touch, true);
}

bool access_memory(Machine *machine, const IrNode *node, Threads threads) {
    const Region *region = &machine->regions[node->memory->id];
    IrBits *result = machine_values(machine, node);
    const IrBits *guard = machine_values(machine, node->guard), *index = machine_values(machine, node->args[0]),
                 *operand = machine_values(machine, node->args[1]), *extra = machine_values(machine, node->args[2]);
    size_t size = ir_access_size(node);
    IrBits mask = UINT64_MAX >> (64 - 8 * size);
    ScalarType narrow = ir_memory_is_narrow(node->memory) ? node->memory->element : SCALAR_NONE;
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
        if (region->shadow.writes && !watch(machine, node, region, offset, rank, changes_value))
            return false;
        if (node->op == IR_STORE)
            write_scalar(place, size, operand[rank]);
        else if (node->op == IR_ATOMIC)
            write_scalar(place, size,
                         ir_eval_atomic(node->atomic, node->type, old, operand[rank], extra ? extra[rank] : 0));
    }
    return true;
}
