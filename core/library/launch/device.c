/* The module Device, and devices as host values. */
#include "core/library/launch/device.h"

#include "core/library/arguments.h"
#include "core/library/library.h"
#include "core/runtime/devices.h"

#include <inttypes.h>
#include <stdio.h>

/* It leaves out the id, which would load every driver that comes before this one. */
static void echo(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    const Device *device = data;
    buffer_printf(out, "<%s (%s)>", device->name, device->backend->framework);
}

static const ForeignClass device_class = {.name = "device", .echo = echo};

Value handle_of_device(Vm *vm, Device *device) {
    return vm_foreign(vm, &device_class, device, 0);
}

Device *handle_device(Value device) {
    return as_foreign(device)->data;
}

static Value get_default(Vm *vm, const Value *args) {
    (void)args;
    return handle_of_device(vm, runtime_selected_device(vm_runtime(vm)));
}

static Value set_default(Vm *vm, const Value *args) {
    runtime_select_device(vm_runtime(vm), handle_device(args[0]));
    return VALUE_UNIT;
}

static Value is_chosen(Vm *vm, const Value *args) {
    (void)args;
    return value_bool(runtime_chosen_device(vm_runtime(vm)) != NULL);
}

static Value forget_choice(Vm *vm, const Value *args) {
    (void)args;
    runtime_select_device(vm_runtime(vm), NULL);
    return VALUE_UNIT;
}

static Value find(Vm *vm, const char *query) {
    Diag diag = {.title = "Failure"};
    Device *device = runtime_find_device(vm_runtime(vm), query, &diag);
    return device ? handle_of_device(vm, device) : vm_fail_with(vm, "Failure", &diag);
}

static Value get_by_id(Vm *vm, const Value *args) {
    char query[24];
    snprintf(query, sizeof query, "%" PRId64, as_int(args[0]));
    return find(vm, query);
}

static Value get_by_words(Vm *vm, const Value *args) {
    return check_label(vm, "Device", args[0]) ? find(vm, as_string(args[0])) : VALUE_RAISED;
}

static Value list_devices(Vm *vm, const Value *args) {
    (void)args;
    Value list = vm_nil(vm);
    for (size_t id = runtime_device_count(vm_runtime(vm)); id-- > 0;)
        list = vm_root(vm, vm_cons(vm, handle_of_device(vm, runtime_device_at(vm_runtime(vm), id)), list));
    return list;
}

static Value name(Vm *vm, const Value *args) {
    return vm_text(vm, handle_device(args[0])->name);
}

static Value backend_name(Vm *vm, const Value *args) {
    return vm_text(vm, handle_device(args[0])->backend->framework);
}

static Value id(Vm *vm, const Value *args) {
    return value_int((int64_t)runtime_device_id(vm_runtime(vm), handle_device(args[0])));
}

static Value is_gpu(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(handle_device(args[0])->is_gpu);
}

static Value cores(Vm *vm, const Value *args) {
    (void)vm;
    /* Vulkan has no way to ask, so a GPU there counts as one of middling size. */
    enum { USUAL_GPU_CORES = 48 };
    const Device *device = handle_device(args[0]);
    if (device->cores > 0)
        return value_int(device->cores);
    return value_int(device->is_gpu ? USUAL_GPU_CORES : 1);
}

static Value lanes(Vm *vm, const Value *args) {
    (void)vm;
    return value_int(MAX(handle_device(args[0])->lanes, 1));
}

static Value has_warps(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(handle_device(args[0])->target.has_warp_ops);
}

static const Builtin builtins[] = {
    {"Device.get_default", "unit -> device",
     "The device for launches that name none. Until one is chosen: a discrete GPU, else an integrated one, else "
     "Native.",
     .call = get_default},
    {"Device.set_default", "device -> unit", "Chooses the device for launches that name none.", .call = set_default},
    {"Device.is_chosen", "unit -> bool", "Whether the user has chosen the default device.", .call = is_chosen,
     .is_private = true},
    {"Device.forget_choice", "unit -> unit", "Leaves the default device to isarek again.", .call = forget_choice,
     .is_private = true},
    {"Device.get_device", "int -> device", "The device with that id. Raises Failure if there is none.",
     .call = get_by_id},
    {"Device.get_device_by_name", "string -> device",
     "The device whose name has these words, in any order and case. Raises Failure if there is none.",
     .call = get_by_words},
    {"Device.get_device_by_backend", "string -> device",
     "The best device of \"cuda\", \"opencl\", \"vulkan\", \"native\" or \"interpreter\". Raises Failure, saying why, "
     "if there is none.",
     .call = get_by_words},
    {"Device.list_devices", "unit -> device list", "Every device, by id.", .call = list_devices},
    {"Device.name", "device -> string", "Its name, such as \"CPU Interpreter (Sequential)\".", .call = name},
    {"Device.backend_name", "device -> string", "One of CUDA/PTX, OpenCL, Vulkan, Native and Interpreter.",
     .call = backend_name},
    {"Device.id", "device -> int", "Its place in list_devices.", .call = id},
    {"Device.is_gpu", "device -> bool", "Whether it is a real GPU, and not a driver that runs on the CPU.",
     .call = is_gpu},
    {"Device.cores", "device -> int", "Its processors, each of which runs blocks of its own.", .call = cores,
     .is_private = true},
    {"Device.lanes", "device -> int", "The threads in one SIMD register of Native; 1 on other devices.", .call = lanes,
     .is_private = true},
    {"Device.has_warps", "device -> bool", "Whether it has warp operations of its own, and need not emulate them.",
     .call = has_warps, .is_private = true},
};

const LibraryModule device_module = {"Device", LIBRARY_BUILTINS(builtins), .source = "type t = device"};
