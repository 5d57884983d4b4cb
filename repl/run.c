/* Runs a whole program: once, or for --benchmark in a fresh session on each device. */
#include "core/base/clock.h"
#include "repl/commands.h"
#include "repl/console.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Script {
    Cell cell;
    const char **argv; /* ends in NULL */
} Script;

typedef struct Timing {
    const char *device;
    int status;
    double seconds;
} Timing;

static bool read_program(const char *path, Buffer *text) {
    FILE *file = fopen(path, "rb");
    char chunk[1 << 14];
    while (file && !feof(file) && !ferror(file) && text->length <= MAX_PROGRAM_BYTES)
        buffer_append(text, chunk, fread(chunk, 1, sizeof chunk, file));
    bool is_read = file && !ferror(file) && text->length <= MAX_PROGRAM_BYTES;
    if (text->length > MAX_PROGRAM_BYTES)
        fprintf(stderr, "isarek: %s is too long: a program has at most %d bytes\n", path, MAX_PROGRAM_BYTES);
    else if (!is_read)
        fprintf(stderr, "isarek: cannot read %s: %s\n", path, strerror(errno));
    if (file)
        fclose(file);
    return is_read;
}

static int run_in(Console *console, const Script *program) {
    console->ends_on_closed_pipe = true;
    session_set_arguments(console->session, program->argv);
    switch (console_evaluate(console, &program->cell)) {
    case CELL_DONE: return console_finish(console, EXIT_SUCCESS);
    case CELL_INTERRUPTED: return EXIT_INTERRUPTED;
    case CELL_QUIT: return console_finish(console, session_exit_status(console->session));
    default: return console_finish(console, EXIT_FAILURE);
    }
}

static int run_once(const Script *program, const char *device) {
    Console console;
    if (!console_open(&console, device))
        return EXIT_USAGE;
    int status = run_in(&console, program);
    console_close(&console);
    return status;
}

static Timing time_on_device(Arena *arena, const Script *program, size_t id, size_t *device_count) {
    Console console;
    console_open(&console, NULL);
    Runtime *runtime = session_runtime(console.session);
    *device_count = runtime_device_count(runtime);
    Device *device = runtime_device_at(runtime, id);
    runtime_select_device(runtime, device);
    Timing timing = {.device = arena_printf(arena, "[%zu] %s", id, device->name)};
    fprintf(stderr, "Running on %s\n", timing.device);
    double start = monotonic_seconds();
    timing.status = run_in(&console, program);
    timing.seconds = monotonic_seconds() - start;
    console_end_line(&console);
    console_close(&console);
    return timing;
}

static void print_timings(const Timing *timings, size_t count) {
    int width = 0;
    double best = 0;
    for (size_t i = 0; i < count; i++) {
        width = MAX(width, (int)strlen(timings[i].device));
        if (timings[i].status == EXIT_SUCCESS && (best == 0 || timings[i].seconds < best))
            best = timings[i].seconds;
    }
    printf("\n%-*s  %12s  %9s\n", width, "Device", "Time", "Relative");
    for (const Timing *row = timings; row < timings + count; row++) {
        if (row->status == EXIT_SUCCESS)
            printf("%-*s  %9.1f ms  %8.2fx\n", width, row->device, row->seconds * 1e3, row->seconds / best);
        else
            printf("%-*s  %12s\n", width, row->device, row->status == EXIT_INTERRUPTED ? "interrupted" : "failed");
    }
}

/* A failure or Ctrl-C ends only that device's run. */
static int run_benchmark(const Script *program) {
    Arena arena = {0};
    LIST(Timing) timings = {0};
    int status = EXIT_SUCCESS;
    for (size_t id = 0, device_count = 1; id < device_count; id++) {
        Timing timing = time_on_device(&arena, program, id, &device_count);
        LIST_PUSH(&arena, &timings, timing);
        status = status != EXIT_SUCCESS ? status : timing.status;
    }
    print_timings(timings.items, timings.count);
    arena_release(&arena);
    return status;
}

static int run_text(const Options *options, const Buffer *text) {
    const char *file = options->file;
    Cell cell = {.name = file ? file : "", .text = buffer_text(text), .length = text->length, .is_file = file};
    Script program = {.cell = cell};
    size_t count = options->arguments.count;
    if (count > 0 && !program_reads_arguments(&program.cell)) {
        options_refuse_arguments(options);
        return EXIT_USAGE;
    }
    program.argv = (const char **)memory_alloc((count + 2) * sizeof *program.argv);
    program.argv[0] = file ? file : "isarek";
    for (size_t i = 0; i < count; i++)
        program.argv[i + 1] = options->arguments.items[i];
    int status = options->benchmark ? run_benchmark(&program) : run_once(&program, options->device);
    free((void *)program.argv);
    return status;
}

int command_run(const Options *options) {
    Buffer text = {0};
    int status = EXIT_USAGE;
    if (options->code)
        buffer_puts(&text, options->code);
    if (options->code || read_program(options->file, &text))
        status = run_text(options, &text);
    buffer_release(&text);
    return status;
}
