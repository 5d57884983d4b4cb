/* The runtime above a mock device with memory of its own: what moves and when, a full device, and a lost one. */
#include "backends/interpreter/interpreter.h"
#include "core/ir/build.h"
#include "core/runtime/assign.h"
#include "core/runtime/launch.h"
#include "core/runtime/programs.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include <cmocka.h>

enum { LENGTH = 64, VECTOR_BYTES = LENGTH * sizeof(int32_t), ROOM = 2, MAX_VECTORS = 4 };

static struct Mock {
    int probes, opens, closes, compiles, programs, uploads, downloads, copies, fills, collections;
    size_t bytes_on_the_bus;
    LIST(DeviceBuffer *) buffers;
    bool is_about_to_be_lost;
} mock;

static const Backend mock_backend;

static void mock_probe(DeviceList *devices, Buffer *absence) {
    (void)absence;
    mock.probes++;
    Device device = {.backend = &mock_backend,
                     .name = "Software Renderer",
                     .target = {.has_checks = true},
                     .max_block_threads = 128,
                     .max_buffer_bytes = ROOM * VECTOR_BYTES,
                     .memory_bytes = ROOM * VECTOR_BYTES};
    LIST_PUSH(NULL, devices, device);
    device.is_gpu = true;
    memcpy(device.name, "Paper GPU 3000", sizeof "Paper GPU 3000");
    LIST_PUSH(NULL, devices, device);
}

static bool mock_open(Device *device, Diag *diag) {
    (void)device, (void)diag;
    mock.opens++;
    return true;
}

static void mock_close(Device *device) {
    (void)device;
    mock.closes++;
    while (mock.buffers.count > 0)
        free(mock.buffers.items[--mock.buffers.count]);
}

static Program *mock_compile(Device *device, const IrKernel *ir, Diag *diag) {
    (void)ir, (void)diag;
    mock.compiles++;
    mock.programs++;
    return device;
}

static void mock_program_destroy(Device *device, Program *program) {
    (void)device, (void)program;
    mock.programs--;
}

/* Does what make_kernel's kernels say. */
static LaunchResult mock_launch(const Launch *launch, Diag *diag) {
    if (mock.is_about_to_be_lost) {
        mock.is_about_to_be_lost = false;
        diag_error(diag, NO_SPAN, "the driver gave up");
        return LAUNCH_LOST;
    }
    const int32_t *from = launch->vectors[1].buffer;
    for (int i = 0; i < LENGTH; i++)
        ((int32_t *)launch->vectors[0].buffer)[i] = from[i] + 1;
    return LAUNCH_DONE;
}

static DeviceBuffer *mock_buffer_create(Device *device, size_t size) {
    (void)device;
    LIST_PUSH(NULL, &mock.buffers, memset(memory_alloc(size), 0x5a, size));
    return mock.buffers.items[mock.buffers.count - 1];
}

static void mock_buffer_destroy(Device *device, DeviceBuffer *buffer) {
    (void)device;
    size_t i = 0;
    while (mock.buffers.items[i] != buffer)
        assert_true(++i < mock.buffers.count);
    mock.buffers.items[i] = mock.buffers.items[--mock.buffers.count];
    free(buffer);
}

static LaunchResult mock_execute(Device *device, const Command *command, Diag *diag) {
    (void)device;
    const Transfer *transfer = &command->transfer;
    if (command->kind == COMMAND_LAUNCH)
        return mock_launch(command->launch, diag);
    if (command->kind == COMMAND_FILL)
        wmemset(place_on_host(transfer->to), (wchar_t)transfer->word, transfer->size / sizeof transfer->word);
    else
        memcpy(place_on_host(transfer->to), place_on_host(transfer->from), transfer->size);
    mock.fills += command->kind == COMMAND_FILL;
    mock.copies += command->kind == COMMAND_COPY;
    mock.uploads += command->kind == COMMAND_UPLOAD;
    mock.downloads += command->kind == COMMAND_DOWNLOAD;
    mock.bytes_on_the_bus += command->kind == COMMAND_UPLOAD || command->kind == COMMAND_DOWNLOAD ? transfer->size : 0;
    return LAUNCH_DONE;
}

static const Backend mock_backend = {
    .name = "mock",
    .framework = "Mock",
    .disabled_by = "SPOC_DISABLE_MOCK",
    .probe = mock_probe,
    .open = mock_open,
    .close = mock_close,
    .compile = mock_compile,
    .program_destroy = mock_program_destroy,
    .execute = mock_execute,
    .buffer_create = mock_buffer_create,
    .buffer_destroy = mock_buffer_destroy,
};

typedef struct Fixture {
    Arena arena;
    Sink sink;
    Interrupt interrupt;
    Runtime *runtime;
    Vector *vectors[MAX_VECTORS];
    Vector **garbage; /* what the next collection frees */
    Diag diag;
} Fixture;

static void collect(void *context) {
    Fixture *fixture = context;
    mock.collections++;
    if (fixture->garbage) {
        vector_destroy(*fixture->garbage);
        *fixture->garbage = NULL;
    }
    fixture->garbage = NULL;
}

static Vector *make_vector(Fixture *fixture, int32_t length) {
    Shape shape = shape_flat(length);
    return vector_create(fixture->runtime, kind_number(SCALAR_INT32), shape, &fixture->diag);
}

static int set_up(void **state) {
    static const Backend *const backends[] = {&mock_backend, &interpreter_backend, NULL};
    Fixture *fixture = *state = memory_alloc(sizeof *fixture);
    mock = (struct Mock){0};
    unsetenv("SPOC_DISABLE_MOCK");
    unsetenv("SPOC_DISABLE_GPU");
    fixture->runtime = runtime_create(backends, &fixture->sink, &fixture->interrupt);
    runtime_set_collector(fixture->runtime, collect, fixture);
    for (int i = 0; i < MAX_VECTORS; i++)
        fixture->vectors[i] = make_vector(fixture, LENGTH);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    for (int i = 0; i < MAX_VECTORS; i++)
        if (fixture->vectors[i])
            vector_destroy(fixture->vectors[i]);
    size_t leaked = mock.buffers.count;
    runtime_destroy(fixture->runtime);
    arena_release(&fixture->arena);
    diag_clear(&fixture->diag);
    free(mock.buffers.items);
    free(fixture);
    return leaked != 0 || mock.opens != mock.closes;
}

/* to.(i) <- from.(i) + step, in one block. */
static IrKernel *make_kernel(Arena *arena, int32_t step) {
    IrKernel *kernel = ARENA_NEW(arena, IrKernel);
    *kernel = (IrKernel){.name = "next", .block = {LENGTH, 1, 1}};
    IrBuilder builder = {.arena = arena, .kernel = kernel, .block = &kernel->body};
    IrMemory memory = {.name = "v", .space = IR_VECTOR, .element = SCALAR_INT32};
    memory.length = ir_add_param(&builder, "length", IR_INT32);
    IrNode *index = ir_input(&builder, IR_THREAD_ID, 0);
    IrAddress to = {.memory = ir_add_memory(&builder, memory), .index = index};
    IrAddress from = {.memory = ir_add_memory(&builder, memory), .index = index};
    IrNode *value = ir_load(&builder, IR_INT32, from);
    ir_store(&builder, to, ir_binary(&builder, IR_ADD, value, ir_int(&builder, IR_INT32, step)));
    ir_finish(kernel);
    return kernel;
}

static LaunchResult launch_step(Fixture *fixture, const char *device, int32_t step, int to, int from) {
    LaunchRequest request = {.device = runtime_find_device(fixture->runtime, device, &fixture->diag),
                             .ir = make_kernel(&fixture->arena, step),
                             .geometry = {.grid = {1, 1, 1}, .block = {LENGTH, 1, 1}, .threads = {LENGTH, 1, 1}},
                             .scalars = &(IrBits){LENGTH},
                             .vectors = (Vector *[]){fixture->vectors[to], fixture->vectors[from]}};
    return runtime_launch(fixture->runtime, &request, &fixture->diag);
}

static void launch(Fixture *fixture, const char *device, int to, int from) {
    assert_int_equal(launch_step(fixture, device, 1, to, from), LAUNCH_DONE);
}

static int32_t *elements(Fixture *fixture, int vector, Access access) {
    int32_t *data = vector_host_data(fixture->vectors[vector], access, &fixture->diag);
    assert_non_null(data);
    return data;
}

static void assert_reported(const Fixture *fixture, const char *fragment) {
    Buffer text = {0};
    diag_render(&fixture->diag, DIAG_PLAIN, &text);
    if (!strstr(buffer_text(&text), fragment))
        fail_msg("\"%s\" is not in: %s", fragment, buffer_text(&text));
    buffer_release(&text);
}

static void elements_move_only_when_stale(void **state) {
    Fixture *fixture = *state;
    runtime_selected_device(fixture->runtime); /* after which a new vector's zeros wait for whoever needs them */
    vector_destroy(fixture->vectors[0]);
    fixture->vectors[0] = make_vector(fixture, LENGTH);
    elements(fixture, 1, ACCESS_WRITE)[5] = 40;
    for (int i = 0; i < 3; i++)
        launch(fixture, "gpu", 0, 1);
    assert_int_equal(mock.fills, 1);
    assert_int_equal(mock.uploads, 1);
    assert_int_equal(elements(fixture, 1, ACCESS_READ)[5], 40);
    assert_int_equal(mock.downloads, 0);

    assert_int_equal(elements(fixture, 0, ACCESS_READ)[5], 41);
    assert_int_equal(elements(fixture, 0, ACCESS_READ)[6], 1);
    assert_int_equal(mock.downloads, 1);
    launch(fixture, "gpu", 1, 0);
    assert_int_equal(mock.uploads, 1);

    memset(elements(fixture, 1, ACCESS_REPLACE), 0, VECTOR_BYTES);
    assert_int_equal(mock.downloads, 1);
    launch(fixture, "gpu", 0, 1);
    assert_int_equal(mock.uploads, 2);
    assert_int_equal(elements(fixture, 0, ACCESS_READ)[5], 1);
}

static void devices_take_turns_with_one_vector(void **state) {
    Fixture *fixture = *state;
    const char *devices[] = {"gpu", "interpreter", "renderer", "gpu", "renderer", "interpreter", "gpu"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        launch(fixture, devices[i], 0, 0);
    Buffer location = {0};
    vector_describe_location(fixture->vectors[0], &location);
    assert_string_equal(buffer_text(&location), "Paper GPU 3000");
    buffer_release(&location);
    assert_int_equal(elements(fixture, 0, ACCESS_READ)[LENGTH - 1], COUNT_OF(devices));
}

static void a_full_device_collects_before_it_evicts(void **state) {
    Fixture *fixture = *state;
    launch(fixture, "gpu", 0, 0);
    launch(fixture, "gpu", 1, 1);
    fixture->garbage = &fixture->vectors[1];
    launch(fixture, "gpu", 2, 2);
    assert_int_equal(mock.collections, 1);
    assert_int_equal(mock.downloads, 0);
}

static void eviction_takes_the_idlest_vector_and_keeps_its_elements(void **state) {
    Fixture *fixture = *state;
    launch(fixture, "gpu", 0, 0);
    launch(fixture, "gpu", 1, 1);
    launch(fixture, "gpu", 0, 0);
    launch(fixture, "gpu", 2, 2);
    assert_int_equal(mock.downloads, 1);
    assert_int_equal(elements(fixture, 1, ACCESS_READ)[0], 1);
    assert_int_equal(mock.downloads, 1);
    launch(fixture, "gpu", 3, 1);
    assert_int_equal(mock.buffers.count, ROOM);
    const int32_t expected[MAX_VECTORS] = {2, 1, 1, 2};
    for (int i = 0; i < MAX_VECTORS; i++)
        assert_int_equal(elements(fixture, i, ACCESS_READ)[0], expected[i]);
}

static void what_cannot_fit_is_refused_and_nothing_is_lost(void **state) {
    Fixture *fixture = *state;
    launch(fixture, "gpu", 0, 0);
    for (int i = 2; i < MAX_VECTORS; i++) {
        vector_destroy(fixture->vectors[i]);
        fixture->vectors[i] = make_vector(fixture, i * LENGTH);
    }
    assert_int_equal(launch_step(fixture, "gpu", 1, 0, 2), LAUNCH_FAILED);
    assert_reported(fixture, "Paper GPU 3000 is out of memory: a vector of 512 bytes does not fit");
    assert_int_equal(launch_step(fixture, "gpu", 1, 0, 3), LAUNCH_FAILED);
    assert_reported(fixture, "takes 768 bytes, but a vector has at most 512 bytes");
    launch(fixture, "gpu", 0, 0);
    assert_int_equal(elements(fixture, 0, ACCESS_READ)[0], 2);
}

static void a_lost_device_takes_only_what_it_alone_held(void **state) {
    Fixture *fixture = *state;
    elements(fixture, 1, ACCESS_WRITE)[0] = 7;
    launch(fixture, "gpu", 0, 1);
    mock.is_about_to_be_lost = true;
    assert_int_equal(launch_step(fixture, "gpu", 1, 0, 1), LAUNCH_LOST);
    assert_reported(fixture, "Paper GPU 3000 is lost, with 1 vector that only it held");
    assert_null(vector_host_data(fixture->vectors[0], ACCESS_READ, &fixture->diag));
    assert_reported(fixture, "lost with the device");
    assert_int_equal(launch_step(fixture, "interpreter", 1, 2, 0), LAUNCH_FAILED);

    launch(fixture, "gpu", 2, 1);
    assert_int_equal(mock.opens, 2);
    assert_int_equal(mock.compiles, 2);
    assert_int_equal(elements(fixture, 2, ACCESS_READ)[0], 8);
    elements(fixture, 0, ACCESS_REPLACE);
    assert_false(vector_is_lost(fixture->vectors[0]));
}

enum { LARGE_LENGTH = 4 << 20, LARGE_BYTES = LARGE_LENGTH * sizeof(int32_t) };

/* Makes vector 0 a large one that only the GPU has: 1 in each of the kernel's elements, and 0 in the rest. */
static Vector *make_large_on_gpu(Fixture *fixture) {
    Device *device = runtime_selected_device(fixture->runtime);
    device->memory_bytes = device->max_buffer_bytes = 0;
    vector_destroy(fixture->vectors[0]);
    fixture->vectors[0] = make_vector(fixture, LARGE_LENGTH);
    launch(fixture, "gpu", 0, 0);
    return fixture->vectors[0];
}

static int32_t read_element(Fixture *fixture, const Vector *vector, int32_t index) {
    const int32_t *element = vector_readable_element(vector, index);
    return element ? *element : *(const int32_t *)vector_read_element(vector, index, &fixture->diag);
}

static void single_elements_leave_a_vector_on_the_device(void **state) {
    Fixture *fixture = *state;
    Vector *large = make_large_on_gpu(fixture);
    for (int32_t step = 1; step <= 100; step++) {
        assert_int_equal(read_element(fixture, large, 3), step);
        assert_int_equal(read_element(fixture, large, LARGE_LENGTH - 1), step - 1);
        assert_true(vector_write_element(large, LARGE_LENGTH - 1, &step, &fixture->diag));
        launch(fixture, "gpu", 0, 0);
    }
    assert_true(vector_is_only_on_device(large));
    assert_in_range(mock.bytes_on_the_bus, 1, 100 * 10000);
}

static void a_row_that_the_host_writes_is_sent_at_once(void **state) {
    Fixture *fixture = *state;
    const Vector *large = make_large_on_gpu(fixture);
    for (int32_t i = 0; i < 2048; i++)
        assert_true(vector_write_element(large, i, &i, &fixture->diag));
    launch(fixture, "gpu", 0, 0);
    assert_int_equal(mock.uploads, 1);
    assert_int_equal(mock.bytes_on_the_bus, 2048 * sizeof(int32_t));
    assert_int_equal(read_element(fixture, large, 5), 6);
    assert_int_equal(read_element(fixture, large, 2047), 2047);
}

static void a_loop_over_all_elements_costs_about_one_bulk_copy(void **state) {
    Fixture *fixture = *state;
    const Vector *large = make_large_on_gpu(fixture);
    const int32_t steps[] = {1, LARGE_LENGTH - 1, 1234567}; /* forwards, backwards and scattered */
    for (int32_t round = 0; round < (int32_t)COUNT_OF(steps); round++) {
        int64_t sum = 0;
        mock.downloads = 0;
        mock.bytes_on_the_bus = 0;
        for (int64_t i = 1; i <= LARGE_LENGTH; i++)
            sum += read_element(fixture, large, (int32_t)(i * steps[round] % LARGE_LENGTH));
        assert_int_equal(sum, (round + 1) * LENGTH);
        assert_in_range(mock.downloads, 1, 10);
        assert_in_range(mock.bytes_on_the_bus, LARGE_BYTES, LARGE_BYTES + LARGE_BYTES / 8);
        launch(fixture, "gpu", 0, 0);
    }
}

static void copies_and_fills_stay_on_the_device(void **state) {
    Fixture *fixture = *state;
    Vector *large = make_large_on_gpu(fixture), *copy = vector_copy(large, &fixture->diag);
    Vector tail = view_slice(copy, 0, 10, LARGE_LENGTH - 10, 1);
    assert_true(vector_fill(&tail, &(int32_t){7}, &fixture->diag));
    assert_true(vector_blit(large, 1, copy, 9, 1000, &fixture->diag));
    assert_int_equal(mock.bytes_on_the_bus, 0);
    assert_int_equal(mock.copies, 2);
    const int32_t places[] = {1, 2, 1000, 1001}, expected[] = {1, 7, 7, 0};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_int_equal(read_element(fixture, large, places[i]), expected[i]);
    vector_destroy(copy);
}

static void a_freed_vectors_memory_is_reused_and_cleared(void **state) {
    Fixture *fixture = *state;
    size_t held = runtime_account(fixture->runtime)->held;
    const int32_t *earlier = NULL;
    for (int round = 0; round < 3; round++) {
        Vector *vector = make_vector(fixture, LARGE_LENGTH);
        int32_t *data = vector_host_data(vector, ACCESS_WRITE, &fixture->diag);
        assert_true(!earlier || data == earlier);
        assert_int_equal(data[LARGE_LENGTH - 1]++, 0);
        earlier = data;
        vector_destroy(vector);
    }
    runtime_rest(fixture->runtime);
    assert_int_equal(runtime_account(fixture->runtime)->held, held);
}

static void the_program_cache_keeps_the_most_recently_used(void **state) {
    Fixture *fixture = *state;
    for (int32_t step = 2; step < 2 + 2 * PROGRAM_CACHE_CAPACITY; step++) {
        assert_int_equal(launch_step(fixture, "gpu", step, 0, 1), LAUNCH_DONE);
        launch(fixture, "gpu", 0, 1);
    }
    assert_int_equal(mock.compiles, 2 * PROGRAM_CACHE_CAPACITY + 1);
    assert_int_equal(mock.programs, PROGRAM_CACHE_CAPACITY);
}

static void real_hardware_is_preferred_and_drivers_load_late(void **state) {
    Fixture *fixture = *state;
    assert_non_null(runtime_find_device(fixture->runtime, "sequential CPU", &fixture->diag));
    assert_int_equal(mock.probes, 0);
    assert_string_equal(runtime_selected_device(fixture->runtime)->name, "Paper GPU 3000");
    assert_string_equal(runtime_find_device(fixture->runtime, "MOCK", &fixture->diag)->name, "Paper GPU 3000");
    assert_string_equal(runtime_find_device(fixture->runtime, "0", &fixture->diag)->name, "Software Renderer");
    assert_int_equal(mock.probes, 1);
    assert_int_equal(mock.opens, 0);
}

static void a_disabled_driver_is_never_loaded(void **state) {
    Fixture *fixture = *state;
    setenv("SPOC_DISABLE_GPU", "1", true);
    assert_null(runtime_find_device(fixture->runtime, "mock", &fixture->diag));
    assert_reported(fixture, "there is no Mock device: turned off by SPOC_DISABLE_GPU");
    assert_int_equal(runtime_device_count(fixture->runtime), 1);
    assert_int_equal(mock.probes, 0);
}

static void a_block_fits_the_drivers_limit(void **state) {
    Fixture *fixture = *state;
    Device *device = runtime_selected_device(fixture->runtime);
    LaunchSizes sizes = {.threads = {.is_given = true, .axes = {1000, 1, 1}}};
    Geometry geometry;
    assert_true(geometry_plan(device, &sizes, &geometry, &fixture->diag));
    assert_int_equal(geometry.block[0], 128);
    assert_int_equal(geometry.grid[0], 8);
    sizes.block = (LaunchSize){.is_given = true, .axes = {16, 16, 1}};
    assert_false(geometry_plan(device, &sizes, &geometry, &fixture->diag));
    assert_reported(fixture, "at most 128 threads on Paper GPU 3000");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(elements_move_only_when_stale),
        TEST(devices_take_turns_with_one_vector),
        TEST(a_full_device_collects_before_it_evicts),
        TEST(eviction_takes_the_idlest_vector_and_keeps_its_elements),
        TEST(what_cannot_fit_is_refused_and_nothing_is_lost),
        TEST(a_lost_device_takes_only_what_it_alone_held),
        TEST(single_elements_leave_a_vector_on_the_device),
        TEST(a_row_that_the_host_writes_is_sent_at_once),
        TEST(a_loop_over_all_elements_costs_about_one_bulk_copy),
        TEST(copies_and_fills_stay_on_the_device),
        TEST(a_freed_vectors_memory_is_reused_and_cleared),
        TEST(the_program_cache_keeps_the_most_recently_used),
        TEST(real_hardware_is_preferred_and_drivers_load_late),
        TEST(a_disabled_driver_is_never_loaded),
        TEST(a_block_fits_the_drivers_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
