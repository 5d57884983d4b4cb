/* Lists the devices, for people or as JSON. */
#include "repl/commands.h"
#include "repl/console.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static json_t *describe_device(Runtime *runtime, size_t id) {
    const Device *device = runtime_device_at(runtime, id);
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer((json_int_t)id));
    json_object_set_new(object, "name", json_string(device->name));
    json_object_set_new(object, "framework", json_string(device->backend->framework));
    json_object_set_new(object, "backend", json_string(device->backend->name));
    json_object_set_new(object, "detail", json_string(device->detail));
    json_object_set_new(object, "default", json_boolean(device == runtime_selected_device(runtime)));
    json_object_set_new(object, "gpu", json_boolean(device->is_gpu));
    json_object_set_new(object, "float64", json_boolean(device->has_float64));
    json_object_set_new(object, "int64_atomics", json_boolean(device->has_int64_atomics));
    json_object_set_new(object, "max_block_threads", json_integer(device->max_block_threads));
    json_object_set_new(object, "max_shared_bytes", json_integer((json_int_t)device->max_shared_bytes));
    json_object_set_new(object, "memory_bytes", json_integer((json_int_t)device->memory_bytes));
    return object;
}

static void print_json(Runtime *runtime) {
    json_t *devices = json_array();
    for (size_t id = 0; id < runtime_device_count(runtime); id++)
        json_array_append_new(devices, describe_device(runtime, id));
    json_dumpf(devices, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(devices);
}

static void print_lines(Runtime *runtime, bool verbose) {
    Buffer lines = {0};
    runtime_describe_devices(runtime, verbose, &lines);
    fputs(buffer_text(&lines), stdout);
    buffer_release(&lines);
}

int command_devices(const Options *options) {
    Console console;
    if (!console_open(&console, options->device))
        return EXIT_USAGE;
    if (options->json)
        print_json(session_runtime(console.session));
    else
        print_lines(session_runtime(console.session), options->verbose);
    console_close(&console);
    return EXIT_SUCCESS;
}
