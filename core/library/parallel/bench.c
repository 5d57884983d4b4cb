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

/* A NaN equals only a NaN, and two constructors are as far apart as can be. */
static double distance(const Kind *kind, const char *a, const char *b) {
    if (kind_holds_floats(kind)) {
        double x = elements_number(&(Elements){.kind = kind, .data = a}, 0);
        double y = elements_number(&(Elements){.kind = kind, .data = b}, 0);
        return x == y || (isnan(x) && isnan(y)) ? 0 : isnan(x - y) ? INFINITY : fabs(x - y);
    }
    if (kind->scalar != SCALAR_NONE)
        return fabs((double)((__int128)element_integer(kind, a) - element_integer(kind, b)));
    size_t first = 0, end = kind->parts.count;
    if (kind->tag == KIND_VARIANT) {
        first = *(const uint32_t *)a;
        if (first != *(const uint32_t *)b || first >= end)
            return INFINITY;
        end = first + 1;
    }
    double largest = 0;
    for (const KindPart *part = kind->parts.items + first; part < kind->parts.items + end; part++)
        largest = fmax(largest, distance(part->kind, a + part->offset, b + part->offset));
    return largest;
}

static Value difference(Vm *vm, const Value *args) {
    Elements a, b;
    if (!read_elements(vm, args[0], &a) || !read_elements(vm, args[1], &b))
        return VALUE_RAISED;
    if (a.kind != b.kind || a.shape.length != b.shape.length)
        return vm_text(vm, a.kind != b.kind ? "another kind" : "another length");
    double largest = 0;
    for (size_t i = 0; elements_go_on(&a, i); i++)
        largest = fmax(largest, distance(a.kind, elements_at(&a, i), elements_at(&b, i)));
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
