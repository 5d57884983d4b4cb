/* Sarek's host API. It is written in the language, over isarek's own modules and the few builtins here. The rules that
 * need the type checker are in core/types/sarek.c. */
#include "core/base/machine.h"
#include "core/library/handles.h"
#include "core/library/launch/device.h"
#include "core/library/library.h"
#include "core/runtime/devices.h"
#include "core/runtime/launch.h"

static Value devices_of_backend(Vm *vm, const Value *args) {
    const DeviceList *devices = runtime_backend_devices(vm_runtime(vm), as_string(args[0]));
    Value list = vm_nil(vm);
    for (size_t i = devices ? devices->count : 0; i-- > 0;)
        list = vm_root(vm, vm_cons(vm, handle_of_device(vm, &devices->items[i]), list));
    return list;
}

static Value limits(Vm *vm, const Value *args) {
    const Device *device = handle_device(args[0]);
    size_t memory = device->memory_bytes ? device->memory_bytes : machine_memory(MACHINE_ROOT);
    Value parts[] = {value_int(MIN(device->max_block_threads, MAX_BLOCK_THREADS)),
                     value_int((int64_t)MIN(device->max_shared_bytes, (size_t)MAX_SHARED_BYTES)),
                     value_int((int64_t)memory), value_int(device->compute_capability)};
    return vm_tuple(vm, COUNT_OF(parts), parts);
}

static Value allows_fp64(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(handle_device(args[0])->has_float64);
}

static Value synchronize(Vm *vm, const Value *args) {
    (void)args;
    runtime_finish(vm_runtime(vm));
    return VALUE_UNIT;
}

static const Builtin device_builtins[] = {
    {"Device.of_backend", "string -> device list", "The devices of one back end. It loads no other's driver.",
     .call = devices_of_backend, .is_private = true},
    {"Device.limits", "device -> int * int * int * int",
     "A block's threads and shared bytes, the bytes of memory, and ten times the compute capability.", .call = limits,
     .is_private = true},
    {"Device.allows_fp64", "device -> bool", "Whether it runs kernels that use float64.", .call = allows_fp64},
    {"Device.synchronize", "device -> unit", "Waits for the kernels that are running. No result depends on it.",
     .call = synchronize},
};

static Value to_device(Vm *vm, const Value *args) {
    Diag diag = {.title = "Failure"};
    bool is_sent = runtime_send_vector(vm_runtime(vm), handle_device(args[1]), handle_vector(args[0]), &diag);
    return is_sent ? VALUE_UNIT : vm_fail_with(vm, "Failure", &diag);
}

static Value bring_home(Vm *vm, const Value *args) {
    Diag diag = {.title = "Failure"};
    const Vector *vector = handle_vector(args[0]);
    bool is_home = vector->shape.length == 0 || vector_host_data(vector, ACCESS_READ, &diag);
    return is_home ? VALUE_UNIT : vm_fail_with(vm, "Failure", &diag);
}

static const Builtin transfer_builtins[] = {
    {"Transfer.to_device", "'a vector -> device -> unit", "Copies the elements there now, and not at the next launch.",
     .call = to_device},
    {"Transfer.bring_home", "'a vector -> unit", "Makes the host's copy current.", .call = bring_home,
     .is_private = true},
};

extern const char embedded_backend_error_ml[], embedded_framework_sig_ml[], embedded_integer_power_ml[],
    embedded_kirc_types_ml[], embedded_math_ml[], embedded_plugins_ml[], embedded_sarek_device_ml[],
    embedded_sarek_execute_ml[], embedded_sarek_ir_ml[], embedded_sarek_float32_ml[], embedded_sarek_float64_ml[],
    embedded_sarek_int32_ml[], embedded_sarek_int64_ml[], embedded_sarek_vector_ml[], embedded_transfer_ml[];

const LibraryModule sarek_modules[] = {
    {"Device", LIBRARY_BUILTINS(device_builtins), .source = embedded_sarek_device_ml},
    {"Execute", .source = embedded_sarek_execute_ml},
    {"Vector", .source = embedded_sarek_vector_ml},
    {"Transfer", LIBRARY_BUILTINS(transfer_builtins), .source = embedded_transfer_ml},
    {"Backend_error", .source = embedded_backend_error_ml},
    {"Framework_sig", .source = embedded_framework_sig_ml},
    {"Kirc_types", .source = embedded_kirc_types_ml},
    {"Math", .source = embedded_math_ml},
    {"Maths", .source = embedded_integer_power_ml},
    {"Sarek_ir", .source = embedded_sarek_ir_ml},
    {"Sarek_plugins", .source = embedded_plugins_ml},
    {"Float32", .source = embedded_sarek_float32_ml},
    {"Float64", .source = embedded_sarek_float64_ml},
    {"Int32", .source = embedded_sarek_int32_ml},
    {"Int64", .source = embedded_sarek_int64_ml},
};
const size_t sarek_module_count = COUNT_OF(sarek_modules);
