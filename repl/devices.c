/* Lists the devices, for people or as JSON. */
#include "repl/commands.h"
#include "repl/console.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void add_fact(void *object, DeviceFact fact) {
    if (fact.text)
        json_object_set_new(object, fact.name, json_string(fact.text));
    else
        json_object_set_new(object, fact.name, fact.is_flag ? json_boolean(fact.number) : json_integer(fact.number));
}

static json_t *describe_device(Runtime *runtime, size_t id) {
    json_t *object = json_object();
    runtime_each_device_fact(runtime, id, add_fact, object);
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
