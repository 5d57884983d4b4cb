/* Proofs at launch: the interval rules against eval.h, and which checks hand-built kernels lose. */
#include "core/ir/analysis/proofs.h"
#include "core/ir/analysis/range.h"
#include "core/ir/build.h"
#include "core/ir/eval.h"
#include "core/ir/passes.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

/* Mostly near zero or the type's ends, where the rules have their corners. */
static int64_t pick_value(IrType type) {
    Range whole = range_of_type(type);
    uint64_t centres[] = {0, 0, 0, 40, whole.low, whole.high, (uint64_t)random() << 33 ^ random(), 1 << 16};
    return ir_bits_int(type, ir_int_bits(type, centres[random() % COUNT_OF(centres)] + random() % 7 - 3));
}

static Range pick_range_around(IrType type, int64_t value) {
    Range range = range_point(value);
    for (long ends = random() % 3; ends > 0; ends--)
        range = range_union(range, range_point(pick_value(type)));
    return range;
}

static void a_range_holds_every_result(void **state) {
    (void)state;
    static const IrOp ops[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM, IR_NEG, IR_ABS,
                               IR_MIN, IR_MAX, IR_SHL, IR_LSR, IR_ASR, IR_AND, IR_OR,
                               IR_XOR, IR_NOT, IR_EQ,  IR_NE,  IR_LT,  IR_LE,  IR_MUL_HIGH};
    for (int turn = 0; turn < 400000; turn++) {
        IrOp op = ops[turn % COUNT_OF(ops)];
        IrType type = random() % 2 ? IR_INT32 : IR_INT64, result = ir_op_compares(op) ? IR_BOOL : type;
        IrType second = op >= IR_SHL && op <= IR_ASR ? IR_INT32 : type;
        int64_t a = pick_value(type), b = pick_value(second);
        Range range = range_apply(op, result, pick_range_around(type, a), pick_range_around(second, b));
        IrBits bits = ir_eval(op, result, type, ir_int_bits(type, a), ir_int_bits(second, b), 0);
        if (!range_has(range, ir_bits_int(result, bits)))
            fail_msg("%s %lld %lld", ir_op_name(op), (long long)a, (long long)b);
    }
}

/* A kernel of 256 threads a block with two parameters, n and the length of its one vector. */
typedef struct Sample {
    Arena arena;
    IrKernel kernel;
    IrBuilder builder;
    IrMemory *vector;
    IrNode *id, *n, *length, *check;
    bool *proved;
} Sample;

static IrNode *number(Sample *sample, int64_t value) {
    return ir_int(&sample->builder, IR_INT32, value);
}

static IrNode *apply(Sample *sample, IrOp op, IrNode *a, IrNode *b) {
    return ir_binary(&sample->builder, op, a, b);
}

static int begin_sample(void **state) {
    Sample *sample = *state = memory_alloc(sizeof *sample);
    sample->kernel = (IrKernel){.name = "sample", .block = {256, 1, 1}};
    IrBuilder *builder = &sample->builder;
    *builder = (IrBuilder){.arena = &sample->arena, .kernel = &sample->kernel, .block = &sample->kernel.body};
    sample->n = ir_input(builder, IR_PARAM, ir_add_param(builder, "n", IR_INT32));
    sample->length = ir_input(builder, IR_PARAM, ir_add_param(builder, "length", IR_INT32));
    sample->vector = ir_add_memory(builder, (IrMemory){.name = "v", .element = SCALAR_INT32, .length = 1});
    IrNode *first = apply(sample, IR_MUL, ir_input(builder, IR_BLOCK_ID, 0), number(sample, 256));
    sample->id = apply(sample, IR_ADD, first, ir_input(builder, IR_THREAD_ID, 0));
    return 0;
}

static int end_sample(void **state) {
    arena_release(&((Sample *)*state)->arena);
    free(*state);
    return 0;
}

static IrNode *load(Sample *sample, IrNode *index) {
    IrBuilder *builder = &sample->builder;
    IrNode *holds = apply(sample, IR_BELOW, index, sample->length);
    ir_check(builder, holds, ir_add_site(builder, (IrSite){.kind = IR_SITE_INDEX}), index, sample->length);
    sample->check = builder->block->items[builder->block->count - 1];
    return ir_load(builder, IR_INT32, (IrAddress){.memory = sample->vector, .index = index, .guard = holds});
}

/* In a grid of four blocks. Returns the bound on the work. */
static double prove(Sample *sample, int32_t n, int32_t length) {
    ir_finish(&sample->kernel);
    sample->proved = ARENA_ARRAY(&sample->arena, bool, sample->kernel.node_count);
    IrLaunchRanges launch = {(Range[]){{4, 4}, {1, 1}, {1, 1}}, (Range[]){range_point(n), range_point(length)}};
    return ir_prove(&sample->kernel, &launch, 0, sample->proved);
}

/* Of the last load's check. */
static bool is_proved(Sample *sample, int32_t n, int32_t length) {
    prove(sample, n, length);
    return sample->proved[sample->check->id];
}

static void a_guard_bounds_an_index_computed_before_it(void **state) {
    Sample *sample = *state;
    IrNode *next = apply(sample, IR_ADD, sample->id, number(sample, 1));
    ir_enter_if(&sample->builder, apply(sample, IR_LT, sample->id, sample->n));
    load(sample, next);
    assert_true(is_proved(sample, 1000, 1001));
    assert_false(is_proved(sample, 1000, 1000));
    assert_true(is_proved(sample, 5000, 1025));
}

static void a_guard_does_not_bound_an_index_that_wraps(void **state) {
    Sample *sample = *state;
    IrNode *index = apply(sample, IR_MUL, sample->id, sample->n);
    ir_enter_if(&sample->builder, apply(sample, IR_LT, index, sample->length));
    load(sample, index);
    assert_true(is_proved(sample, 1000, 10));
    assert_false(is_proved(sample, 1 << 22, 10));
}

static void an_index_from_memory_keeps_its_check(void **state) {
    Sample *sample = *state;
    load(sample, load(sample, sample->id));
    assert_false(is_proved(sample, 0, INT32_MAX));
}

static void a_difference_is_bounded_by_a_test_of_its_operands(void **state) {
    Sample *sample = *state;
    IrNode *offset = apply(sample, IR_AND, load(sample, sample->id), number(sample, 255));
    ir_enter_if(&sample->builder, apply(sample, IR_LE, offset, sample->id));
    load(sample, apply(sample, IR_SUB, sample->id, offset));
    assert_true(is_proved(sample, 0, 1024));
    assert_false(is_proved(sample, 0, 1023));
}

/* i = id; while i < length do v.(i); i += n done. Returns i. */
static IrNode *build_striding_loop(Sample *sample) {
    IrBuilder *builder = &sample->builder;
    IrNode *counter = ir_local(builder, "i", sample->id);
    IrNode *loop = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &loop->other);
    loop->args[0] = apply(sample, IR_LT, ir_get(builder, counter), sample->length);
    ir_enter(builder, &loop->body);
    load(sample, ir_get(builder, counter));
    ir_set(builder, counter, apply(sample, IR_ADD, ir_get(builder, counter), sample->n));
    ir_leave(builder, outer);
    return counter;
}

static void a_loop_is_proved_only_if_its_step_cannot_go_negative(void **state) {
    Sample *sample = *state;
    build_striding_loop(sample);
    assert_true(is_proved(sample, 1024, 100000));
    assert_false(is_proved(sample, -1, 100000));
    assert_false(is_proved(sample, INT32_MAX, 100000));
}

static void work_is_bounded_only_for_a_loop_that_must_end(void **state) {
    Sample *sample = *state;
    build_striding_loop(sample);
    assert_in_range(prove(sample, 10, 1000000) / prove(sample, 1000, 1000000), 90, 100);
    assert_true(isinf(prove(sample, 0, 100)));
    assert_true(isinf(prove(sample, 1 << 30, INT32_MAX)));
}

static void nothing_is_learnt_from_the_end_of_a_loop(void **state) {
    Sample *sample = *state;
    IrNode *counter = build_striding_loop(sample);
    IrNode *beyond = apply(sample, IR_SUB, ir_get(&sample->builder, counter), sample->length);
    load(sample, apply(sample, IR_MIN, beyond, number(sample, 0)));
    assert_false(is_proved(sample, 1, 100000));
}

int main(void) {
#define SAMPLE_TEST(name) cmocka_unit_test_setup_teardown(name, begin_sample, end_sample)
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_holds_every_result),
        SAMPLE_TEST(a_guard_bounds_an_index_computed_before_it),
        SAMPLE_TEST(a_guard_does_not_bound_an_index_that_wraps),
        SAMPLE_TEST(an_index_from_memory_keeps_its_check),
        SAMPLE_TEST(a_difference_is_bounded_by_a_test_of_its_operands),
        SAMPLE_TEST(a_loop_is_proved_only_if_its_step_cannot_go_negative),
        SAMPLE_TEST(work_is_bounded_only_for_a_loop_that_must_end),
        SAMPLE_TEST(nothing_is_learnt_from_the_end_of_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
