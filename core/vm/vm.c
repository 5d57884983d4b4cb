/* The VM's life, its roots, and its view of the session around it. */
#include "core/types/checker.h"
#include "core/vm/machine.h"

#include <stdlib.h>
#include <string.h>

Vm *vm_create(Checker *checker, struct Runtime *runtime, Account *account, Sink *sink, Interrupt *interrupt,
              bool is_stressed) {
    Vm *vm = memory_alloc(sizeof *vm);
    vm->checker = checker;
    vm->runtime = runtime;
    vm->sink = sink;
    vm->interrupt = interrupt;
    vm->none = checker_library_constructor(checker, "None");
    vm->nil = checker_library_constructor(checker, "[]");
    vm->cons = checker_library_constructor(checker, "::");
    vm->out_of_memory = checker_library_constructor(checker, "Out_of_memory");
    vm->is_stressed = is_stressed;
    heap_init(&vm->heap, account, is_stressed);
    stack_create(vm);
    return vm;
}

/* One deep value can have made them large. */
static void release_work_lists(Vm *vm) {
    free(vm->unmarked.items);
    free(vm->uncompared.items);
    memset(&vm->unmarked, 0, sizeof vm->unmarked);
    memset(&vm->uncompared, 0, sizeof vm->uncompared);
}

void vm_destroy(Vm *vm) {
    heap_release(&vm->heap);
    stack_destroy(vm);
    diag_clear(&vm->failure.diag);
    free(vm->roots.items);
    free(vm->pinned.items);
    release_work_lists(vm);
    free(vm);
}

Sink *vm_sink(Vm *vm) {
    return vm->sink;
}

Interrupt *vm_interrupt(Vm *vm) {
    return vm->interrupt;
}

struct Runtime *vm_runtime(Vm *vm) {
    return vm->runtime;
}

Checker *vm_checker(Vm *vm) {
    return vm->checker;
}

Watch vm_watch(Vm *vm) {
    static const Interrupt never;
    return (Watch){.interrupt = vm->shields > 0 ? &never : vm->interrupt, .account = vm->heap.account};
}

Value vm_root(Vm *vm, Value value) {
    LIST_PUSH(NULL, &vm->roots, value);
    return value;
}

size_t vm_root_depth(const Vm *vm) {
    return vm->roots.count;
}

void vm_unroot(Vm *vm, size_t depth) {
    vm->roots.count = depth;
}

void vm_pin(Vm *vm, Value value) {
    LIST_PUSH(NULL, &vm->pinned, value);
}

void vm_unpin(Vm *vm, Value value) {
    for (size_t i = 0; i < vm->pinned.count; i++)
        if (vm->pinned.items[i] == value) {
            vm->pinned.items[i] = vm->pinned.items[--vm->pinned.count];
            return;
        }
}

typedef struct GlobalVisitor {
    void (*visit)(void *context, const char *name, Value value);
    void *context;
} GlobalVisitor;

static void visit_users_global(void *context, Binder *binder) {
    const GlobalVisitor *visitor = context;
    if (!binder->library_name && binder->value)
        visitor->visit(visitor->context, binder->name, binder->value);
}

void vm_each_global(Vm *vm, void (*visit)(void *context, const char *name, Value value), void *context) {
    checker_each_global(vm->checker, visit_users_global, &(GlobalVisitor){visit, context});
}

Value vm_library_value(Vm *vm, const char *name) {
    const Binder *binder = checker_library_value(vm->checker, name);
    return binder && binder->value ? binder->value : vm_fail(vm, "Failure", "the library has no %s", name);
}

void vm_rest(Vm *vm) {
    stack_reset(vm);
    release_work_lists(vm);
    diag_clear(&vm->failure.diag);
    vm->failure = (Failure){.exit_status = vm->failure.exit_status};
    vm->stress_work = 0;
    if (vm->is_stressed && !vm->heap.is_stressed) {
        vm->heap.is_stressed = true;
        vm_collect(vm);
    }
}

void vm_set_arguments(Vm *vm, const char *const *words) {
    vm->arguments = words;
}

const char *const *vm_arguments(const Vm *vm) {
    return vm->arguments;
}
