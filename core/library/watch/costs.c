/* The part of the module Kernel that watches launches: traces, profiles, counts and rooflines. */
#include "core/display/profile_table.h"
#include "core/display/roofline.h"
#include "core/display/trace/draw.h"
#include "core/library/data/show.h"
#include "core/library/library.h"
#include "core/library/watch/watched.h"

#include <inttypes.h>
#include <string.h>

extern const char embedded_costs_ml[];

static bool check_launched(Vm *vm, const char *who, const Profile *profile) {
    return profile->kernels.count > 0 || refuse(vm, "%s: the function launched no kernel", who);
}

static Value kernel_profile(Vm *vm, const Value *args) {
    Profile profile = {0};
    Value result = VALUE_RAISED;
    if (call_watched(vm, args[0], &profile) && check_launched(vm, "Kernel.profile", &profile)) {
        Bundle bundle = {0};
        profile_table(&profile, &bundle);
        result = show_bundle(vm, &bundle, SHOW_NEW);
    }
    profile_release(&profile);
    return result;
}

static Value kernel_counts(Vm *vm, const Value *args) {
    static const Cost fields[] = {COST_LOAD_TRANSACTIONS, COST_STORE_TRANSACTIONS, COST_FLOPS,
                                  COST_BANK_CONFLICTS,    COST_ATOMIC_CONFLICTS,   COST_DIVERGENT_BRANCHES};
    Profile profile = {0};
    bool has_returned = call_watched(vm, args[0], &profile);
    Value counts[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        counts[i] = value_int((int64_t)profile.total.of[fields[i]]);
    profile_release(&profile);
    return has_returned ? vm_tuple(vm, COUNT_OF(counts), counts) : VALUE_RAISED;
}

static bool read_names(Vm *vm, Value versions, Roofline *roofline) {
    for (; value_is_cons(versions) && roofline->count < AXES_MAX_SERIES; versions = list_tail(versions)) {
        Value name = as_items(list_head(versions))[0];
        if (!check_label(vm, "Kernel.roofline", name))
            return false;
        roofline->names[roofline->count++] = as_string(name);
    }
    return (roofline->count > 0 && !value_is_cons(versions)) ||
           refuse(vm, "Kernel.roofline: it compares 1 to %d versions", AXES_MAX_SERIES);
}

static bool measure_version(Vm *vm, Value version, Costs *costs) {
    Profile profile = {0};
    bool is_measured = call_watched(vm, as_items(version)[1], &profile) &&
                       (profile.kernels.count > 0 ||
                        refuse(vm, "Kernel.roofline: \"%s\" launched no kernel", as_string(as_items(version)[0])));
    *costs = profile.total;
    profile_release(&profile);
    return is_measured;
}

static Value kernel_roofline(Vm *vm, const Value *args) {
    Roofline roofline = {0};
    Value versions = args[0];
    if (!read_names(vm, versions, &roofline))
        return VALUE_RAISED;
    for (size_t i = 0; i < roofline.count; i++, versions = list_tail(versions))
        if (!measure_version(vm, list_head(versions), &roofline.costs[i]))
            return VALUE_RAISED;
    Bundle table = {0}, plot = {0};
    roofline_table(&roofline, &table);
    if (show_bundle(vm, &table, SHOW_NEW) == VALUE_RAISED)
        return VALUE_RAISED;
    roofline_plot(&roofline, &plot);
    return show_bundle(vm, &plot, SHOW_NEW);
}

static bool read_block(Vm *vm, Value option, Trace *trace) {
    trace->has_block = value_is_some(option);
    if (!trace->has_block)
        return true;
    int64_t axes[SHAPE_MAX_RANK];
    int rank = handle_size(option_value(option), axes);
    if (rank > 3)
        return refuse(vm, "Kernel.trace: ~block has at most 3 axes, but it has %d", rank);
    for (int axis = 0; axis < rank; axis++) {
        if (axes[axis] < 0)
            return refuse(vm, "Kernel.trace: ~block counts from 0, but it is %" PRId64, axes[axis]);
        trace->block[axis] = axes[axis];
    }
    return true;
}

static bool check_traced(Vm *vm, const Trace *trace, const Profile *profile) {
    if (!check_launched(vm, "Kernel.trace", profile))
        return false;
    return trace->launches.count > 0 ||
           refuse(vm, "Kernel.trace: no launch has that block; ~block is the place of one block in the grid, from 0");
}

/* What led up to a fault is shown too, before the fault is. */
static Value kernel_trace(Vm *vm, const Value *args) {
    Trace trace = {0};
    Profile profile = {.trace = &trace};
    bool is_sound =
        read_block(vm, args[0], &trace) && call_watched(vm, args[1], &profile) && check_traced(vm, &trace, &profile);
    if (trace.launches.count > 0 && !atomic_load(vm_interrupt(vm))) {
        Bundle bundle = {0};
        trace_draw(&trace, &bundle);
        is_sound &= show_bundle(vm, &bundle, SHOW_NEW) != VALUE_RAISED;
    }
    profile_release(&profile);
    trace_release(&trace);
    return is_sound ? VALUE_UNIT : VALUE_RAISED;
}

static const Builtin builtins[] = {
    {"Kernel.trace", "?block:'size -> (unit -> 'a) -> unit",
     "Runs the function with its launches on the Interpreter, and draws which thread reads and writes each element, "
     "from one barrier to the next. A race is marked, and is no fault. ~block picks one block by its place in the "
     "grid.",
     .call = kernel_trace},
    {"Kernel.profile", "(unit -> 'a) -> unit",
     "Runs the function with its launches on the Interpreter, and shows for each line of each kernel the memory "
     "transactions, conflicts and divergence that a GPU with warps of 32 threads would have.",
     .call = kernel_profile},
    {"Kernel.counts", "(unit -> 'a) -> int * int * int * int * int * int", "The fields of Kernel.measure.",
     .call = kernel_counts, .is_private = true},
    {"Kernel.roofline", "(string * (unit -> 'a)) list -> unit",
     "Measures up to 8 named versions of a computation, and shows them side by side in a table and a roofline plot.",
     .call = kernel_roofline},
};

const LibraryModule costs_module = {"Kernel", LIBRARY_BUILTINS(builtins), .source = embedded_costs_ml};
