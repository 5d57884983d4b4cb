/* Native against the Interpreter on random IR, for every kind of vector register.
 *
 * LLVM can make code of any width for any processor, so the widths and masks of processors that are not here are tested
 * too. The kernels are free of races, and full of what Native treats specially: indices that run along rows, tests of
 * them, variables in divergent loops, and values that cross barriers. */
#include "backends/interpreter/interpreter.h"
#include "backends/native/compiler.h"
#include "backends/native/plan/plan.h"
#include "backends/native/run/scheduler.h"
#include "core/ir/build.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { KERNELS_PER_CPU = 33, OUTPUTS = 4, TABLE = 4096, TALLIES = 16, PRIVATES = 5, DEEPEST = 3 };
enum { INPUT, BYTES, OUTPUT, TALLY, VECTORS };

typedef struct Writer {
    IrBuilder builder;
    uint64_t state;
    LIST(IrNode *) values, locals; /* the int32s in scope */
    IrMemory *vectors[VECTORS], *shared, *private;
    IrNode *places[3]; /* three numberings of the launch's threads */
    IrNode *threads;
} Writer;

static int pick(Writer *writer, int count) {
    writer->state = writer->state * 6364136223846793005U + 1442695040888963407U;
    return (int)(writer->state >> 33) % count;
}

static IrNode *number(Writer *writer, int64_t value) {
    return ir_int(&writer->builder, IR_INT32, value);
}

static IrNode *apply(Writer *writer, IrOp op, IrNode *a, IrNode *b) {
    return ir_binary(&writer->builder, op, a, b);
}

static IrNode *keep(Writer *writer, IrNode *value) {
    LIST_PUSH(writer->builder.arena, &writer->values, value);
    return value;
}

static IrNode *operand(Writer *writer) {
    static const int32_t constants[] = {0, 1, 2, 3, -1, 7, 16, 31, 32, 64, 255, -32, 1000, INT32_MAX - 40, INT32_MIN};
    int kind = pick(writer, 8);
    if (kind < 2)
        return number(writer, constants[pick(writer, COUNT_OF(constants))]);
    if (kind < 4 && writer->locals.count)
        return ir_get(&writer->builder, writer->locals.items[pick(writer, (int)writer->locals.count)]);
    return writer->values.items[pick(writer, (int)writer->values.count)];
}

static IrNode *condition(Writer *writer) {
    static const IrOp ops[] = {IR_LT, IR_LT, IR_LE, IR_EQ, IR_NE, IR_BELOW};
    IrNode *a = operand(writer), *b = operand(writer), *test = apply(writer, ops[pick(writer, COUNT_OF(ops))], a, b);
    return pick(writer, 4) ? test : apply(writer, IR_XOR, test, condition(writer));
}

static IrAddress guarded(Writer *writer, IrMemory *memory, int length) {
    IrNode *index = operand(writer);
    return (IrAddress){memory, index, 0, apply(writer, IR_BELOW, index, number(writer, length))};
}

static IrNode *expression(Writer *writer) {
    static const IrOp ops[] = {IR_ADD, IR_ADD, IR_ADD, IR_SUB, IR_MUL, IR_MUL, IR_DIV, IR_REM,
                               IR_AND, IR_XOR, IR_SHL, IR_LSR, IR_ASR, IR_MIN, IR_MAX};
    IrBuilder *builder = &writer->builder;
    IrNode *a = operand(writer), *b = operand(writer);
    switch (pick(writer, 10)) {
    case 0: return ir_ternary(builder, IR_SELECT, condition(writer), a, b);
    case 1: return ir_load(builder, IR_INT32, guarded(writer, writer->vectors[pick(writer, 2)], TABLE));
    case 2:
        return ir_load(builder, IR_INT32,
                       (IrAddress){writer->vectors[pick(writer, 2)],
                                   apply(writer, IR_AND, a, number(writer, TABLE - 1)), 0, NULL});
    case 3: return ir_load(builder, IR_INT32, guarded(writer, writer->private, PRIVATES));
    case 4: {
        IrType type = IR_INT64 + pick(writer, 3);
        a = ir_cast(builder, IR_CONVERT, type, a);
        b = ir_cast(builder, IR_CONVERT, type, b);
        return ir_cast(builder, IR_CONVERT, IR_INT32, apply(writer, IR_ADD + pick(writer, 4), a, b));
    }
    default: return apply(writer, ops[pick(writer, COUNT_OF(ops))], a, b);
    }
}

static void write_output(Writer *writer) {
    int slot = pick(writer, OUTPUTS);
    IrNode *start = apply(writer, IR_MUL, writer->threads, number(writer, slot));
    IrNode *place =
        slot < 2 ? writer->places[slot] : apply(writer, IR_ADD, writer->places[2], number(writer, slot - 2));
    IrAddress address = {writer->vectors[OUTPUT],
                         apply(writer, IR_ADD, slot < 3 ? start : apply(writer, IR_SUB, start, writer->threads), place),
                         0, NULL};
    IrNode *old = ir_load(&writer->builder, IR_INT32, address), *value = operand(writer);
    ir_store(&writer->builder, address, apply(writer, IR_ADD, apply(writer, IR_MUL, old, number(writer, 3)), value));
}

static void write_block(Writer *writer, int depth, bool is_convergent);

static void write_inside(Writer *writer, IrBlock *block, IrNode *counter, int depth, bool is_convergent) {
    size_t values = writer->values.count, locals = writer->locals.count;
    IrBlock *outer = ir_enter(&writer->builder, block);
    if (counter)
        keep(writer, counter);
    write_block(writer, depth + 1, is_convergent);
    ir_leave(&writer->builder, outer);
    writer->values.count = values;
    writer->locals.count = locals;
}

static void write_while(Writer *writer, IrNode *first, IrNode *turns, int depth, bool is_convergent) {
    IrBuilder *builder = &writer->builder;
    IrNode *counter = ir_local(builder, "counter", first), *end = apply(writer, IR_ADD, first, turns);
    IrNode *loop = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &loop->other);
    IrNode *count = ir_get(builder, counter);
    loop->args[0] = apply(writer, IR_NE, count, end);
    write_inside(writer, &loop->body, count, depth, is_convergent);
    ir_enter(builder, &loop->body);
    ir_set(builder, counter, apply(writer, IR_ADD, ir_get(builder, counter), number(writer, 1)));
    ir_leave(builder, outer);
    if (pick(writer, 2))
        keep(writer, ir_get(builder, counter));
}

static void write_control(Writer *writer, int depth, bool may_converge) {
    IrBuilder *builder = &writer->builder;
    bool is_convergent = may_converge && pick(writer, 2);
    IrNode *source = is_convergent ? ir_input(builder, IR_BLOCK_ID, 0) : operand(writer);
    IrNode *turns = apply(writer, IR_AND, source, number(writer, 3));
    IrNode *first = is_convergent ? number(writer, 1) : operand(writer);
    int kind = pick(writer, 4);
    if (kind == 0) {
        write_while(writer, first, turns, depth, is_convergent);
    } else if (kind == 1) {
        int step = pick(writer, 2) ? 1 : -1;
        first = apply(writer, IR_ASR, first, number(writer, 2));
        IrNode *loop =
            ir_emit(builder, IR_FOR, IR_INT32, first, apply(writer, step > 0 ? IR_ADD : IR_SUB, first, turns), NULL);
        loop->step = step;
        write_inside(writer, &loop->body, loop, depth, is_convergent);
    } else {
        IrNode *test = is_convergent ? apply(writer, IR_NE, turns, first) : condition(writer);
        IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, test, NULL, NULL);
        write_inside(writer, &branch->body, NULL, depth, is_convergent);
        if (kind == 2)
            write_inside(writer, &branch->other, NULL, depth, is_convergent);
    }
}

static void write_exchange(Writer *writer) {
    IrBuilder *builder = &writer->builder;
    int threads = ir_block_threads(builder->kernel);
    IrNode *value = operand(writer);
    if (threads % IR_WARP_SIZE == 0 && pick(writer, 2)) {
        IrNode *lane = apply(writer, IR_AND, operand(writer), number(writer, IR_WARP_SIZE - 1));
        keep(writer, pick(writer, 2) ? ir_emit(builder, IR_SHUFFLE, IR_INT32, value, lane, NULL)
                                     : ir_emit(builder, IR_BALLOT, IR_INT32, condition(writer), NULL, NULL));
        return;
    }
    ir_store(builder, (IrAddress){writer->shared, ir_thread_rank(builder), 0, NULL}, value);
    ir_barrier(builder);
    keep(writer, ir_load(builder, IR_INT32, guarded(writer, writer->shared, threads)));
    ir_barrier(builder);
}

static void write_statement(Writer *writer, int depth, bool is_convergent) {
    IrBuilder *builder = &writer->builder;
    int kind = pick(writer, 14);
    IrNode *value = keep(writer, expression(writer));
    if (kind < 2) {
        IrNode *local = ir_local(builder, "variable", value);
        LIST_PUSH(builder->arena, &writer->locals, local);
    } else if (kind < 5 && writer->locals.count) {
        ir_set(builder, writer->locals.items[pick(writer, (int)writer->locals.count)], value);
    } else if (kind < 7) {
        write_output(writer);
    } else if (kind == 7) {
        ir_store(builder, guarded(writer, writer->private, PRIVATES), value);
    } else if (kind == 8) {
        ir_atomic(builder, IR_ATOMIC_ADD, guarded(writer, writer->vectors[TALLY], TALLIES), value, NULL);
    } else if (kind < 12 && depth < DEEPEST) {
        write_control(writer, depth, is_convergent);
    } else if (is_convergent) {
        write_exchange(writer);
    }
}

static void write_block(Writer *writer, int depth, bool is_convergent) {
    for (int count = 1 + pick(writer, depth ? 4 : 12); count > 0; count--)
        write_statement(writer, depth, is_convergent);
}

static void number_threads(Writer *writer) {
    IrBuilder *builder = &writer->builder;
    IrNode *ids[3], *sizes[3];
    bool sees_blocks = pick(writer, 2);
    for (int axis = 0; axis < 3; axis++) {
        IrNode *size = number(writer, builder->kernel->block[axis]);
        IrNode *block = ir_input(builder, IR_BLOCK_ID, axis), *thread = ir_input(builder, IR_THREAD_ID, axis);
        ids[axis] = keep(writer, apply(writer, IR_ADD, apply(writer, IR_MUL, block, size), thread));
        sizes[axis] = apply(writer, IR_MUL, ir_input(builder, IR_GRID_SIZE, axis), size);
        if (sees_blocks)
            keep(writer, pick(writer, 3) ? thread : block);
    }
    IrNode *area = apply(writer, IR_MUL, sizes[0], sizes[1]), *plane = apply(writer, IR_MUL, ids[2], area);
    writer->threads = apply(writer, IR_MUL, area, sizes[2]);
    for (int fast = 0; fast < 2; fast++) {
        IrNode *line = apply(writer, IR_ADD, plane, apply(writer, IR_MUL, ids[1 - fast], sizes[fast]));
        writer->places[fast] = keep(writer, apply(writer, IR_ADD, line, ids[fast]));
    }
    writer->places[2] = keep(writer, apply(writer, IR_MUL, writer->places[0], number(writer, 2)));
}

static IrKernel *write_kernel(Arena *arena, uint64_t seed) {
    static const int32_t blocks[][3] = {{64, 1, 1}, {128, 1, 1}, {16, 16, 1}, {32, 4, 1}, {8, 8, 1}, {1, 1, 1},
                                        {37, 1, 1}, {10, 6, 1},  {1, 32, 1},  {4, 4, 4},  {48, 2, 1}};
    IrKernel *kernel = ARENA_NEW(arena, IrKernel);
    Writer writer = {.builder = {.arena = arena, .kernel = kernel, .block = &kernel->body}, .state = seed};
    IrBuilder *builder = &writer.builder;
    kernel->name = "random";
    memcpy(kernel->block, blocks[seed % COUNT_OF(blocks)], sizeof kernel->block);
    bool cooperates = pick(&writer, 2);
    IrMemory memory = {.name = "memory"};
    for (int i = 0; i < VECTORS; i++) {
        memory.element = i == BYTES ? SCALAR_UINT8 : SCALAR_INT32;
        memory.length = ir_add_param(builder, "length", IR_INT32);
        writer.vectors[i] = ir_add_memory(builder, memory);
    }
    memory.space = IR_SHARED;
    memory.length = ir_block_threads(kernel);
    writer.shared = cooperates ? ir_add_memory(builder, memory) : NULL;
    memory.space = IR_PRIVATE;
    memory.length = PRIVATES;
    writer.private = ir_add_memory(builder, memory);
    ir_emit(builder, IR_CLEAR, IR_VOID, NULL, NULL, NULL)->memory = writer.private;
    keep(&writer, ir_input(builder, IR_PARAM, TALLY));
    number_threads(&writer);
    write_block(&writer, 0, cooperates);
    for (int i = 0; i < OUTPUTS; i++)
        write_output(&writer);
    ir_finish(kernel);
    return kernel;
}

typedef struct Trial {
    Launch launch;
    IrBits lengths[VECTORS];
    LaunchVector vectors[VECTORS];
} Trial;

static Trial *set_up(Arena *arena, const IrKernel *kernel, uint64_t seed) {
    static const Interrupt never;
    Trial *trial = ARENA_NEW(arena, Trial);
    int32_t x = 1 + (int32_t)(seed % 5) * (kernel->block[0] == 1 ? 20 : 1), y = 1 + (int32_t)(seed % 3),
            z = 1 + (seed % 7 == 0);
    trial->launch = (Launch){
        .ir = kernel, .grid = {x, y, z}, .scalars = trial->lengths, .vectors = trial->vectors, .interrupt = &never};
    size_t lengths[VECTORS] = {TABLE, TABLE, OUTPUTS * x * y * z * ir_block_threads(kernel), TALLIES};
    for (int i = 0; i < VECTORS; i++) {
        size_t size = lengths[i] * kernel->memories.items[i]->stride;
        trial->lengths[i] = lengths[i];
        trial->vectors[i] = (LaunchVector){arena_alloc(arena, size), size};
    }
    for (int i = 0; i < TABLE; i++)
        ((uint8_t *)trial->vectors[BYTES].buffer)[i] = ((int32_t *)trial->vectors[INPUT].buffer)[i] =
            i * 7919 % 601 - 50;
    return trial;
}

static void interpret(Arena *arena, const Launch *launch) {
    DeviceList devices = {0};
    interpreter_backend.probe(&devices, &(Buffer){0});
    Device *device = &devices.items[0];
    Diag diag = {0};
    Program *program =
        interpreter_backend.compile(device, ir_specialise(arena, launch->ir, &device->target, &(IrVariant){0}), &diag);
    Command command = {COMMAND_LAUNCH, program, &(Status){0}, .launch = launch};
    assert_int_equal(interpreter_backend.execute(device, &command, &diag), LAUNCH_DONE);
    interpreter_backend.program_destroy(device, program);
    free(devices.items);
}

static void compare(Compiler *compiler, Scheduler *scheduler, uint64_t seed) {
    Arena arena = {0};
    const IrKernel *kernel = write_kernel(&arena, seed);
    Trial *expected = set_up(&arena, kernel, seed), *found = set_up(&arena, kernel, seed);
    interpret(&arena, &expected->launch);
    Diag diag = {0};
    Executable executable;
    const IrKernel *special = ir_specialise(&arena, kernel, &native_target, &(IrVariant){.vectors_are_distinct = true});
    if (!compiler_load(compiler, special, (Goal){.effort = EFFORT_FULL, .has_many_blocks = seed % 2}, &executable,
                       &diag))
        fail_msg("kernel %d: %s", (int)seed, diag.message);
    assert_int_equal(scheduler_run(scheduler, &executable.routine, &found->launch, NULL, &(Status){0}, &diag),
                     LAUNCH_DONE);
    for (int i = OUTPUT; i < VECTORS; i++)
        if (memcmp(expected->vectors[i].buffer, found->vectors[i].buffer, found->vectors[i].size) != 0)
            fail_msg("kernel %d differs in vector %d", (int)seed, i);
    executable_release(&executable);
    arena_release(&arena);
}

/* NATIVE_TEST_KERNELS asks for a longer run. */
static void compare_on(int lanes, bool has_mask_registers) {
    const char *wanted = getenv("NATIVE_TEST_KERNELS");
    long count = wanted ? strtol(wanted, NULL, 10) : KERNELS_PER_CPU;
    Diag diag = {0};
    Cpu cpu;
    Compiler compiler;
    Scheduler scheduler;
    assert_true(cpu_describe(&cpu, &diag));
    cpu.permute = cpu.lanes == lanes ? cpu.permute : NULL;
    cpu.lanes = lanes;
    cpu.has_mask_registers = has_mask_registers;
    assert_true(compiler_open(&compiler, &cpu, &diag));
    scheduler_open(&scheduler, 3);
    for (long i = 0; i < count; i++)
        compare(&compiler, &scheduler, lanes * 1000000L + i);
    scheduler_close(&scheduler);
    compiler_close(&compiler);
    cpu_release(&cpu);
}

static void four_lanes_agree(void **state) {
    (void)state;
    compare_on(4, false);
}

static void eight_lanes_agree(void **state) {
    (void)state;
    compare_on(8, false);
}

static void sixteen_lanes_with_mask_registers_agree(void **state) {
    (void)state;
    compare_on(16, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_lanes_agree),
        cmocka_unit_test(eight_lanes_agree),
        cmocka_unit_test(sixteen_lanes_with_mask_registers_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
