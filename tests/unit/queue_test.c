/* The queue that the GPU back ends share, over a mock driver. */
#include "backends/gpu/queue.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum { WIDTH = 7, HEIGHT = 5, DEPTH = 3 };

typedef struct MockQueue {
    Queue queue;
    Interrupt interrupt;
    int runs[DEPTH][HEIGHT][WIDTH];
    int slices, faulting_slice;
    bool is_endless, heeds_stop, was_asked_to_stop;
} MockQueue;

static bool submit(Queue *base, const Slice *slice, Diag *diag) {
    (void)diag;
    MockQueue *mock = (MockQueue *)base;
    mock->slices++;
    for (int axis = 0; axis < 3; axis++)
        assert_in_range(slice->count[axis], 1, base->max_blocks[axis]);
    for (int z = 0; z < slice->count[2]; z++)
        for (int y = 0; y < slice->count[1]; y++)
            for (int x = 0; x < slice->count[0]; x++)
                mock->runs[slice->first[2] + z][slice->first[1] + y][slice->first[0] + x]++;
    return true;
}

static QueueState poll_mock(Queue *base, Status *status, Diag *diag) {
    (void)diag;
    MockQueue *mock = (MockQueue *)base;
    status->faulted = mock->slices == mock->faulting_slice;
    return mock->is_endless && !(mock->heeds_stop && mock->was_asked_to_stop) ? QUEUE_BUSY : QUEUE_IDLE;
}

static void request_stop(Queue *base) {
    ((MockQueue *)base)->was_asked_to_stop = true;
}

static LaunchResult run(MockQueue *mock, Diag *diag) {
    static Device device = {.name = "Mock", .is_gpu = true};
    mock->queue = (Queue){submit, poll_mock, request_stop, &device, {3, 2, 2}};
    return queue_run(&mock->queue, (int32_t[]){WIDTH, HEIGHT, DEPTH}, 32, &mock->interrupt, &(Status){0}, diag);
}

static void slices_cover_each_block_once(void **state) {
    (void)state;
    MockQueue mock = {0};
    assert_int_equal(run(&mock, NULL), LAUNCH_DONE);
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++)
        assert_int_equal(mock.runs[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH], 1);
}

static void no_slice_follows_a_fault_or_an_interrupt(void **state) {
    (void)state;
    MockQueue faulty = {.faulting_slice = 2}, interrupted = {.interrupt = 1};
    assert_int_equal(run(&faulty, NULL), LAUNCH_FAULTED);
    assert_int_equal(faulty.slices, 2);
    assert_int_equal(run(&interrupted, NULL), LAUNCH_INTERRUPTED);
    assert_int_equal(interrupted.slices, 1);
}

static void an_interrupt_outranks_the_fault_that_it_causes(void **state) {
    (void)state;
    MockQueue mock = {.interrupt = 1, .is_endless = true, .heeds_stop = true, .faulting_slice = 1};
    assert_int_equal(run(&mock, NULL), LAUNCH_INTERRUPTED);
}

static void a_device_that_ignores_the_stop_flag_is_lost(void **state) {
    (void)state;
    MockQueue mock = {.interrupt = 1, .is_endless = true};
    Diag diag = {0};
    assert_int_equal(run(&mock, &diag), LAUNCH_LOST);
    assert_non_null(strstr(diag.message, "still running on Mock 2 s after the interrupt"));
    diag_clear(&diag);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_cover_each_block_once),
        cmocka_unit_test(no_slice_follows_a_fault_or_an_interrupt),
        cmocka_unit_test(an_interrupt_outranks_the_fault_that_it_causes),
        cmocka_unit_test(a_device_that_ignores_the_stop_flag_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
