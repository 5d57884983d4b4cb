/* The Interpreter as a back end: its one device, and the memory that a launch needs. */
#include "backends/interpreter/interpreter.h"

#include "backends/interpreter/machine.h"
#include "core/base/machine.h"

#include <stdlib.h>

static void probe(DeviceList *devices, Buffer *absence) {
    (void)absence;
    LIST_PUSH(NULL, devices,
              (Device){.backend = &interpreter_backend,
                       .name = "CPU Interpreter (Sequential)",
                       .detail = "finds data races and reads of uninitialised shared memory",
                       .has_float64 = true,
                       .has_int64_atomics = true,
                       .target = {.has_checks = true,
                                  .has_warp_ops = true,
                                  .has_float32_atomics = true,
                                  .has_other_float_atomics = true,
                                  .has_float64_atomics = true,
                                  .has_bytes = true,
                                  .has_half_conversions = true,
                                  .wants_plain_code = true},
                       .max_block_threads = MAX_BLOCK_THREADS,
                       .max_shared_bytes = MAX_SHARED_BYTES});
}

static Program *compile(Device *device, const IrKernel *ir, Diag *diag) {
    if (ir->node_count < 1U << SHADOW_NODE_BITS)
        return plan_create(ir);
    diag_error(diag, ir->span, "%s has %u operations, but a kernel has fewer than %u on %s", ir->name, ir->node_count,
               1U << SHADOW_NODE_BITS, device->name);
    return NULL;
}

static void program_destroy(Device *device, Program *program) {
    (void)device;
    plan_destroy(program);
}

/* A launch's memory, whose sizes the user chose. The system provides a large block's pages as they are touched. */
typedef struct Supply {
    LIST(void *) blocks;
    size_t bytes;
    bool has_failed;
} Supply;

static void *supply_zeros(Supply *supply, size_t count, size_t size) {
    void *block = calloc(MAX(count, 1), size);
    LIST_PUSH(NULL, &supply->blocks, block);
    supply->bytes += count * size;
    supply->has_failed |= !block;
    return block;
}

static void supply_release(Supply *supply) {
    for (size_t i = 0; i < supply->blocks.count; i++)
        free(supply->blocks.items[i]);
    free(supply->blocks.items);
}

static void add_shadow(Region *region, size_t size, bool is_read, Supply *supply) {
    size_t scalars = size >> region->scalar_shift;
    region->shadow.writes = supply_zeros(supply, scalars, sizeof(History));
    if (is_read)
        region->shadow.reads = supply_zeros(supply, scalars, sizeof(History));
}

static ByteRange bytes_in_reach(const Launch *launch, const IrMemory *vector) {
    return launch->views ? view_bytes(launch->views[vector->slot]) : (ByteRange){0, launch->vectors[vector->slot].size};
}

static int scalar_shift_of(const IrMemory *memory) {
    return __builtin_ctz(memory->type == IR_VOID ? sizeof(int32_t) : memory->stride);
}

/* An address alone does not tell: an empty vector may have its neighbour's, and a host may lend one array as two kinds.
 */
static bool have_one_storage(const Launch *launch, const IrMemory *a, const IrMemory *b) {
    const LaunchVector *first = &launch->vectors[a->slot], *second = &launch->vectors[b->slot];
    return first->buffer == second->buffer && first->size == second->size && scalar_shift_of(a) == scalar_shift_of(b);
}

/* The views of one storage have one shadow. Elements that are only read need none. */
static void shadow_vector(Machine *machine, const IrMemory *memory, Supply *supply) {
    const IrKernel *ir = machine->plan->ir;
    Region *region = &machine->regions[memory->id];
    bool is_read = false, is_written = false;
    ByteRange reach = bytes_in_reach(machine->launch, memory);
    for (size_t id = 0; id < ir->memories.count; id++) {
        const IrMemory *other = ir->memories.items[id];
        if (other->space != IR_VECTOR || !have_one_storage(machine->launch, memory, other))
            continue;
        if (id < memory->id) {
            region->shadow = machine->regions[id].shadow;
            region->shadow_start = machine->regions[id].shadow_start;
            return;
        }
        is_read |= other->is_read;
        is_written |= other->is_written;
        ByteRange of_other = bytes_in_reach(machine->launch, other);
        reach = (ByteRange){MIN(reach.first, of_other.first), MAX(reach.end, of_other.end)};
    }
    region->shadow_start = reach.first;
    if (is_written)
        add_shadow(region, reach.end - reach.first, is_read, supply);
}

static void set_up_region(Machine *machine, const IrMemory *memory, Supply *supply) {
    Region *region = &machine->regions[memory->id];
    region->scalar_shift = scalar_shift_of(memory);
    if (memory->space == IR_VECTOR) {
        region->bytes = machine->launch->vectors[memory->slot].buffer;
        region->size = machine->launch->vectors[memory->slot].size;
        if (!memory->is_internal)
            shadow_vector(machine, memory, supply);
        return;
    }
    region->size = (size_t)memory->length * memory->stride;
    region->thread_stride = memory->space == IR_PRIVATE ? region->size : 0;
    region->bytes = supply_zeros(supply, region->size, region->thread_stride ? machine->thread_count : 1);
    if (memory->space == IR_SHARED) {
        region->written_by = supply_zeros(supply, memory->length, sizeof(uint32_t));
        region->shadow.is_per_block = true;
        add_shadow(region, region->size, true, supply);
    }
}

static void number_threads(Machine *machine) {
    const int32_t *block = machine->plan->ir->block;
    uint16_t rank = 0;
    for (int32_t z = 0; z < block[2]; z++) {
        for (int32_t y = 0; y < block[1]; y++) {
            for (int32_t x = 0; x < block[0]; x++, rank++) {
                machine->ranks[rank] = rank;
                machine->positions[0][rank] = x;
                machine->positions[1][rank] = y;
                machine->positions[2][rank] = z;
            }
        }
    }
}

static bool is_affordable(const Supply *supply) {
    return !supply->has_failed && machine_can_spare(MACHINE_ROOT, supply->bytes);
}

static bool set_up(Machine *machine, Supply *supply) {
    const Plan *plan = machine->plan;
    size_t threads = machine->thread_count = ir_block_threads(plan->ir);
    machine->registers = supply_zeros(supply, plan->register_count * threads, sizeof(IrBits));
    machine->scratch = supply_zeros(supply, threads, sizeof(IrBits));
    machine->ranks = supply_zeros(supply, (plan->depth + 1) * threads, sizeof(uint16_t));
    for (int axis = 0; axis < 3; axis++)
        machine->positions[axis] = supply_zeros(supply, threads, sizeof(uint16_t));
    if (machine->launch->profile)
        machine->costs = supply_zeros(supply, plan->ir->node_count, sizeof(Costs));
    machine->regions = supply_zeros(supply, plan->ir->memories.count, sizeof(Region));
    for (size_t id = 0; machine->regions && id < plan->ir->memories.count; id++)
        set_up_region(machine, plan->ir->memories.items[id], supply);
    if (!is_affordable(supply))
        return false;
    number_threads(machine);
    return true;
}

static void run_grid(Machine *machine) {
    const int32_t *grid = machine->launch->grid;
    int32_t *block = machine->block;
    for (block[2] = 0; block[2] < grid[2]; block[2]++)
        for (block[1] = 0; block[1] < grid[1]; block[1]++)
            for (block[0] = 0; block[0] < grid[0]; block[0]++)
                if (!execute_block(machine))
                    return;
}

/* One program serves every kernel with the same operations, so names and places come from the kernel that was
 * launched. The steps that made the plan number its nodes in the same way again. */
static void report(const Device *device, const Machine *machine, Diag *diag) {
    Arena scratch = {0};
    const IrKernel *ir =
        ir_copy(&scratch, ir_specialise(&scratch, machine->launch->ir, &device->target, &(IrVariant){0}));
    if (machine->result == LAUNCH_REPORTED)
        mistake_report(machine, ir, diag);
    for (Profile *profile = machine->launch->profile; profile; profile = profile->outer) {
        profile_add_launch(profile, ir, machine->costs);
        if (machine->has_mistake && !profile->mistake.message)
            mistake_report(machine, ir, &profile->mistake);
    }
    TraceLaunch *trace = machine->launch->trace;
    if (trace)
        trace_end_launch(trace, ir);
    if (trace && machine->has_mistake)
        mistake_report(machine, ir, &trace->mistake);
    arena_release(&scratch);
}

static LaunchResult run(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag) {
    Machine machine = {.plan = program, .launch = launch, .result = LAUNCH_DONE, .status = status};
    Supply supply = {0};
    if (set_up(&machine, &supply)) {
        run_grid(&machine);
    } else {
        diag_error(diag, NO_SPAN,
                   "there is not enough memory to run %s on %s, which takes %zu bytes to watch for races",
                   launch->ir->name, device->name, supply.bytes);
        diag_hint(diag, "look for races with smaller vectors, or use another device");
        machine.result = LAUNCH_FAILED;
    }
    if (machine.result == LAUNCH_REPORTED || (machine.result != LAUNCH_FAILED && launch->profile))
        report(device, &machine, diag);
    supply_release(&supply);
    return machine.result;
}

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    return run(device, command->program, command->launch, command->status, diag);
}

const Backend interpreter_backend = {
    .name = "interpreter",
    .framework = "Interpreter",
    .can_profile = true,
    .probe = probe,
    .compile = compile,
    .program_destroy = program_destroy,
    .execute = execute,
};
