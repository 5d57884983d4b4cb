/* The value stack, and the one test by which calls and loops notice its end, an interrupt or a full heap. */
#include "core/base/platform.h"
#include "core/vm/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    STACK_SLOTS = 32 * 1024 * 1024, /* some four million frames; only what is touched takes memory */
    STACK_LEAST_SLOTS = 64 * 1024,
    STACK_STEP = 512, /* slots by which the part in use grows */
};

void stack_create(Vm *vm) {
    size_t slots = STACK_SLOTS;
    while (slots > STACK_LEAST_SLOTS && slots * sizeof(Value) > vm->heap.limit / 2)
        slots /= 2;
    vm->stack = platform_reserve_pages(slots * sizeof(Value));
    if (!vm->stack)
        abort();
    vm->stack_end = vm->stack + slots;
    vm->top = vm->stack_used = vm->stack_deepest = vm->stack;
    stack_update_limit(vm);
}

void stack_destroy(Vm *vm) {
    munmap(vm->stack, (vm->stack_end - vm->stack) * sizeof(Value));
}

/* The interrupt is read after the store, so that a request made meanwhile is not overwritten. */
void stack_update_limit(Vm *vm) {
    vm->stack_limit = (uintptr_t)vm->stack_used;
    if (vm->shields == 0 && (*vm->interrupt || vm->is_out_of_memory))
        vm->stack_limit = 0;
}

void vm_request_interrupt(Vm *vm) {
    *vm->interrupt = 1;
    vm->stack_limit = 0;
}

void vm_shield(Vm *vm) {
    vm->shields++;
}

void vm_unshield(Vm *vm) {
    vm->shields--;
    stack_update_limit(vm);
}

/* A frame that begins below `first` may go on writing above it, without asking for room again. */
void stack_clear_from(Vm *vm, Value *first) {
    ptrdiff_t dirty = vm->stack_used - first;
    if (dirty <= 0)
        return;
    memset(first, 0, dirty * sizeof(Value));
    vm->stack_used = first + MIN(dirty, vm->largest_frame + STACK_STEP);
    stack_update_limit(vm);
}

static void set_deepest(Vm *vm, Value *deepest) {
    vm->heap.account->held += (deepest - vm->stack_deepest) * (ptrdiff_t)sizeof(Value);
    vm->stack_deepest = deepest;
}

void stack_reset(Vm *vm) {
    stack_clear_from(vm, vm->stack);
    if (vm->stack_deepest - vm->stack > STACK_LEAST_SLOTS)
        platform_discard_pages(vm->stack, (vm->stack_deepest - vm->stack) * sizeof(Value));
    set_deepest(vm, vm->stack_used);
}

/* A shallow stack is never refused, or a full session could not run the cell that frees it. */
static bool can_reach(Vm *vm, const Value *needed) {
    if (vm->stack_end - needed < STACK_STEP)
        return false;
    if (needed <= vm->stack_deepest || needed - vm->stack < STACK_LEAST_SLOTS)
        return true;
    size_t growth = (needed + STACK_STEP - vm->stack_deepest) * sizeof(Value);
    return account_has_memory(vm->heap.account, growth, MARGIN_OF_VALUES);
}

static Value attend(Vm *vm, const Value *needed) {
    if (vm_is_interrupted(vm))
        return vm_interrupted(vm);
    if (vm->shields == 0 && vm->is_out_of_memory) {
        vm->is_out_of_memory = false;
        return vm_raise(vm, value_constant(vm->out_of_memory));
    }
    if (!can_reach(vm, needed))
        return vm_raise_constant(vm, "Stack_overflow");
    if (needed > vm->stack_used)
        vm->stack_used += needed - vm->stack_used + STACK_STEP;
    set_deepest(vm, MAX(vm->stack_deepest, vm->stack_used));
    return VALUE_UNIT;
}

bool vm_poll(Vm *vm, const Value *needed) {
    bool may_go_on = attend(vm, needed) != VALUE_RAISED;
    stack_update_limit(vm);
    return may_go_on;
}
