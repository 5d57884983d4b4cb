/* The collector: when it runs, and what is reachable. Marking keeps its own stack, so it never recurses. */
#include "core/base/bulk.h"
#include "core/runtime/runtime.h"
#include "core/types/checker.h"
#include "core/vm/machine.h"

#include <stdlib.h>

enum {
    LEAST_BUDGET = 2 * 1024 * 1024,        /* small enough that short-lived objects stay in the cache */
    STRESS_WORK_LIMIT = 256 * 1024 * 1024, /* bytes marked in a phrase, after which stress lets up */
};

/* A range that there is no memory to note is dropped, for mark_what_was_dropped to find. */
static void visit_later_or_drop(Vm *vm, SlotRange range) {
    vm->has_dropped = vm->has_dropped || !heap_can_borrow(&vm->heap, 2 * vm->unmarked.capacity * sizeof range);
    if (!vm->has_dropped)
        LIST_PUSH(NULL, &vm->unmarked, range);
}

static inline void visit_later(Vm *vm, const Value *slots, size_t count) {
    if (count == 0)
        return;
    if (vm->unmarked.count < vm->unmarked.capacity)
        vm->unmarked.items[vm->unmarked.count++] = (SlotRange){slots, slots + count};
    else
        visit_later_or_drop(vm, (SlotRange){slots, slots + count});
}

static inline void visit_code(Vm *vm, const Code *code) {
    visit_later(vm, code->constants.items, code->constants.count);
    visit_later(vm, &code->memo, code->memo != 0);
}

static inline void mark_code(Vm *vm, const Code *code) {
    if (code && heap_mark(as_object(value_of_object(code))))
        visit_code(vm, code);
}

static inline __attribute__((always_inline)) void visit_parts(Vm *vm, Value value) {
    switch ((ObjectKind)as_object(value)->kind) {
    case OBJECT_TUPLE:
    case OBJECT_ARRAY:
    case OBJECT_PARTIAL: visit_later(vm, as_items(value), value_length(value)); break;
    case OBJECT_DATA: visit_later(vm, as_fields(value), value_length(value)); break;
    case OBJECT_CLOSURE:
        mark_code(vm, as_closure(value)->code);
        visit_later(vm, as_closure(value)->captures, value_length(value));
        break;
    case OBJECT_CODE: visit_code(vm, (const Code *)as_object(value)); break;
    case OBJECT_FOREIGN:
        if (as_foreign(value)->class->trace)
            as_foreign(value)->class->trace(vm, as_foreign(value)->data);
        break;
    case OBJECT_FLOAT:
    case OBJECT_INT64:
    case OBJECT_STRING:
    case OBJECT_BUILTIN: break;
    }
}

static inline void mark(Vm *vm, Value value) {
    if (value_is_object(value) && value != VALUE_RAISED && heap_mark(as_object(value)))
        visit_parts(vm, value);
}

void vm_mark(Vm *vm, Value value) {
    mark(vm, value);
}

/* A range is dropped before its last slot is visited, so a list of any length needs one entry. False if the
 * interrupt, which may be NULL, has stopped it. */
static bool mark_the_rest(Vm *vm, const Interrupt *interrupt) {
    for (size_t step = 0; vm->unmarked.count > 0; step++) {
        if (__builtin_expect(bulk_is_stopped(interrupt, step), false))
            return false;
        SlotRange *range = &vm->unmarked.items[vm->unmarked.count - 1];
        Value value = *range->next++;
        if (range->next == range->end)
            vm->unmarked.count--;
        mark(vm, value);
    }
    return true;
}

static void visit_again(void *vm, Object *object) {
    visit_parts(vm, value_of_object(object));
    mark_the_rest(vm, NULL);
}

/* Only the parts of marked objects are ever dropped, since the roots' ranges are the first to be noted. */
static void mark_what_was_dropped(Vm *vm) {
    while (vm->has_dropped) {
        vm->has_dropped = false;
        heap_each_marked(&vm->heap, visit_again, vm);
    }
}

static void mark_global(void *vm, Binder *binder) {
    vm_mark(vm, binder->value);
}

/* Kernels are the foreign objects that hold values. A compilation that was abandoned may still be reading one's IR,
 * and the names in the cells that it came from. */
static void mark_kernels(Vm *vm) {
    for (size_t i = 0; i < vm->heap.foreign.count; i++)
        if (vm->heap.foreign.items[i]->class->trace)
            vm_mark(vm, value_of_object(vm->heap.foreign.items[i]));
}

static void mark_roots(Vm *vm) {
    stack_clear_from(vm, vm->top);
    visit_later(vm, vm->stack, vm->top - vm->stack);
    visit_later(vm, vm->roots.items, vm->roots.count);
    visit_later(vm, vm->pinned.items, vm->pinned.count);
    checker_each_global(vm->checker, mark_global, vm);
    vm_mark(vm, vm->failure.exception);
    vm_mark(vm, vm->failure.explained);
    mark_code(vm, vm->failure.code);
    if (runtime_has_abandoned_jobs(vm->runtime))
        mark_kernels(vm);
}

/* In proportion to the work of a collection, and shrinking as the limit comes near. */
static size_t next_budget(Vm *vm, size_t work) {
    Heap *heap = &vm->heap;
    vm->stress_work += work;
    heap->is_stressed = heap->is_stressed && vm->stress_work < STRESS_WORK_LIMIT;
    if (heap->is_stressed)
        return 0;
    size_t room = heap->limit - MIN(heap->footprint, heap->limit);
    return MIN(MAX(work + work / 2, LEAST_BUDGET), room + heap->limit / 16);
}

/* Marking gigabytes takes seconds. The cell is about to stop, and needs only a little more room to get there. */
static void give_up_collecting(Vm *vm) {
    vm->unmarked.count = 0;
    vm->has_dropped = false;
    heap_forgo_sweep(&vm->heap);
    vm->heap.budget = vm->heap.allocated + LEAST_BUDGET;
}

static void collect(Vm *vm, const Interrupt *interrupt) {
    heap_clear_marks(&vm->heap);
    mark_roots(vm);
    if (!mark_the_rest(vm, interrupt)) {
        give_up_collecting(vm);
        return;
    }
    mark_what_was_dropped(vm);
    size_t live = heap_sweep(&vm->heap);
    vm->heap.budget = next_budget(vm, live + (vm->top - vm->stack) * sizeof(Value));
    heap_trim(&vm->heap);
}

void vm_collect(Vm *vm) {
    collect(vm, vm->shields == 0 ? vm->interrupt : NULL);
}

bool vm_borrow(Vm *vm, size_t size) {
    if (heap_can_borrow(&vm->heap, size))
        return true;
    vm_raise(vm, value_constant(vm->out_of_memory));
    return false;
}

static void collect_keeping(Vm *vm, const Value *kept, size_t count) {
    visit_later(vm, kept, count);
    vm_collect(vm);
}

static void raise_out_of_memory_soon(Vm *vm) {
    vm->is_out_of_memory = true;
    stack_update_limit(vm);
}

Object *vm_allocate(Vm *vm, ObjectKind kind, size_t length, size_t size, const Value *kept, size_t count) {
    Heap *heap = &vm->heap;
    if (heap->allocated >= heap->budget || heap->is_starved) {
        bool was_starved = heap->is_starved;
        collect_keeping(vm, kept, count);
        if (heap->footprint > heap->limit || (was_starved && !heap_can_grow(heap)))
            raise_out_of_memory_soon(vm);
    }
    Object *object = heap_allocate(heap, kind, length, size);
    if (!object) {
        visit_later(vm, kept, count);
        collect(vm, NULL);
        object = heap_allocate(heap, kind, length, size);
    }
    if (!object)
        abort(); /* even the reserve is gone, as in memory_alloc */
    return object;
}

Object *vm_try_allocate(Vm *vm, ObjectKind kind, size_t length, size_t size, const Value *kept, size_t count) {
    Heap *heap = &vm->heap;
    if (size <= HEAP_SMALL_LIMIT)
        return vm_allocate(vm, kind, length, size, kept, count);
    if (heap->allocated + size >= heap->budget || !heap_has_room(heap, size)) {
        collect_keeping(vm, kept, count);
        if (!heap_has_room(heap, size))
            return NULL;
    }
    return heap_allocate(heap, kind, length, size);
}
