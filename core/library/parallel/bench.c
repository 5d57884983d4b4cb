/* The module Bench, whose functions are in bench.ml, and the builtins that they need. */
#include "core/base/clock.h"
#include "core/library/arguments.h"
#include "core/library/library.h"

#include <math.h>
#include <stdio.h>

extern const char embedded_bench_ml[];

static Value clock_seconds(Vm *vm, const Value *args) {
    (void)args;
    runtime_finish(vm_runtime(vm));
    return vm_float(vm, monotonic_seconds());
}

static Value progress(Vm *vm, const Value *args) {
    vm_sink(vm)->progress(vm_sink(vm), "Bench.devices", as_int(args[0]), as_int(args[1]));
    return VALUE_UNIT;
}

static Value difference(Vm *vm, const Value *args) {
    Elements a, b;
    if (!read_elements(vm, args[0], &a) || !read_elements(vm, args[1], &b))
        return VALUE_RAISED;
    if (a.kind != b.kind || a.shape.length != b.shape.length)
        return vm_text(vm, a.kind != b.kind ? "another kind" : "another length");
    double largest = 0;
    for (size_t i = 0; elements_go_on(&a, i); i++)
        largest = fmax(largest, element_distance(a.kind, elements_at(&a, i), b.kind, elements_at(&b, i)));
    if (elements_are_interrupted(&a))
        return vm_interrupted(vm);
    char text[32];
    snprintf(text, sizeof text, "%.3g", largest);
    return vm_text(vm, text);
}

static const Builtin builtins[] = {
    {"Bench.clock", "unit -> float", "Seconds, once the devices are idle.", .call = clock_seconds, .is_private = true},
    {"Bench.progress", "int -> int -> unit", "Reports devices done, of a total.", .call = progress, .is_private = true},
    {"Bench.difference", "'a vector -> 'a vector -> string", "The largest difference between two vectors' numbers.",
     .call = difference, .is_private = true},
};

const LibraryModule bench_module = {"Bench", LIBRARY_BUILTINS(builtins), .source = embedded_bench_ml};
