/* One such call may be inside another, as a trace inside a check, and both then see the launches. */
#include "core/library/watch/watched.h"

#include "core/runtime/runtime.h"

bool call_watched(Vm *vm, Value function, Profile *profile) {
    profile->outer = runtime_set_profile(vm_runtime(vm), profile);
    Value result = vm_call(vm, function, 1, &(Value){VALUE_UNIT});
    runtime_set_profile(vm_runtime(vm), profile->outer);
    return result != VALUE_RAISED;
}
