/* Making values, for builtins and the compiler. */
#include "core/base/bulk.h"
#include "core/vm/machine.h"

#include <string.h>

static inline void *allocate(Vm *vm, ObjectKind kind, size_t length, size_t size, const Value *kept, size_t count) {
    Object *object = heap_take(&vm->heap, kind, length, size);
    return object ? object : vm_allocate(vm, kind, length, size, kept, count);
}

Value vm_float(Vm *vm, double value) {
    FloatObject *object = allocate(vm, OBJECT_FLOAT, 0, sizeof *object, NULL, 0);
    object->value = value;
    return value_of_object(object);
}

Value vm_int64(Vm *vm, int64_t value) {
    Int64Object *object = allocate(vm, OBJECT_INT64, 0, sizeof *object, NULL, 0);
    object->value = value;
    return value_of_object(object);
}

/* NULL means that Out_of_memory was raised. */
static void *allocate_sequence(Vm *vm, ObjectKind kind, size_t length, size_t words, Value kept) {
    size_t size = sizeof(Object) + words * HEAP_WORD;
    Object *object = length <= UINT32_MAX ? vm_try_allocate(vm, kind, length, size, &kept, 1) : NULL;
    if (!object)
        vm_raise(vm, value_constant(vm->out_of_memory));
    return object;
}

Value vm_string(Vm *vm, const char *bytes, size_t length) {
    StringObject *string = allocate_sequence(vm, OBJECT_STRING, length, length / HEAP_WORD + 1, VALUE_UNIT);
    if (!string)
        return VALUE_RAISED;
    string->bytes[length] = '\0';
    bool is_whole = bytes ? bulk_move(vm->interrupt, string->bytes, bytes, length)
                          : bulk_fill(vm->interrupt, string->bytes, length, "", 1);
    return is_whole ? value_of_object(string) : vm_interrupted(vm);
}

Value vm_text(Vm *vm, const char *text) {
    return vm_string(vm, text, strlen(text));
}

Value vm_array(Vm *vm, size_t length, Value fill) {
    ItemsObject *array = allocate_sequence(vm, OBJECT_ARRAY, length, length, fill);
    if (!array)
        return VALUE_RAISED;
    if (length * sizeof fill > HEAP_SMALL_LIMIT) {
        bool is_whole = bulk_fill(vm->interrupt, array->items, length * sizeof fill, &fill, sizeof fill);
        return is_whole ? value_of_object(array) : vm_interrupted(vm);
    }
    for (size_t i = 0; i < length; i++)
        array->items[i] = fill;
    return value_of_object(array);
}

static void fill_slots(Value *slots, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        slots[i] = values ? values[i] : VALUE_UNIT;
}

Value vm_tuple(Vm *vm, size_t length, const Value *items) {
    size_t size = sizeof(ItemsObject) + length * sizeof(Value);
    ItemsObject *tuple = allocate(vm, OBJECT_TUPLE, length, size, items, items ? length : 0);
    fill_slots(tuple->items, items, length);
    return value_of_object(tuple);
}

static Value make_data(Vm *vm, const Constructor *constructor, size_t length, const Value *fields) {
    size_t size = sizeof(DataObject) + length * sizeof(Value);
    DataObject *data = allocate(vm, OBJECT_DATA, length, size, fields, fields ? length : 0);
    data->constructor = constructor;
    fill_slots(data->fields, fields, length);
    return value_of_object(data);
}

Value vm_data(Vm *vm, const Constructor *constructor, const Value *fields) {
    size_t length = constructor->args.count;
    return length == 0 ? value_constant(constructor) : make_data(vm, constructor, length, fields);
}

Value vm_none(Vm *vm) {
    return value_constant(vm->none);
}

Value vm_nil(Vm *vm) {
    return value_constant(vm->nil);
}

Value vm_cons(Vm *vm, Value head, Value tail) {
    return make_data(vm, vm->cons, 2, (Value[]){head, tail});
}

/* The object exists before any collection, since it may be all that holds the values that its class traces. */
Value vm_foreign(Vm *vm, const ForeignClass *class, void *data, size_t weight) {
    Heap *heap = &vm->heap;
    Object *object = heap_allocate(heap, OBJECT_FOREIGN, 0, sizeof(ForeignObject));
    if (!object)
        object = vm_allocate(vm, OBJECT_FOREIGN, 0, sizeof(ForeignObject), NULL, 0);
    ForeignObject *foreign = (ForeignObject *)object;
    *foreign = (ForeignObject){*object, class, data, 0};
    LIST_PUSH(NULL, &heap->foreign, foreign);
    vm_add_weight(vm, value_of_object(foreign), weight);
    return value_of_object(foreign);
}

void vm_add_weight(Vm *vm, Value foreign, size_t weight) {
    as_foreign(foreign)->weight += weight;
    if (vm->heap.allocated + weight >= vm->heap.budget) {
        vm_root(vm, foreign);
        vm_collect(vm);
        vm->roots.count--;
    }
    vm->heap.allocated += weight;
}

Value vm_builtin(Vm *vm, const Builtin *builtin, size_t arity) {
    BuiltinObject *object = allocate(vm, OBJECT_BUILTIN, arity, sizeof *object, NULL, 0);
    object->builtin = builtin;
    return value_of_object(object);
}

Value vm_code(Vm *vm, const Code *code, const Instruction *instructions, size_t count) {
    Code *copy = allocate(vm, OBJECT_CODE, 0, sizeof *copy + count * sizeof *instructions, NULL, 0);
    Object header = copy->header;
    *copy = *code;
    copy->header = header;
    memcpy(copy->instructions, instructions, count * sizeof *instructions);
    vm->largest_frame = MAX(vm->largest_frame, code->frame_size);
    return value_of_object(copy);
}

Value vm_closure(Vm *vm, const Code *code) {
    ClosureObject *closure = allocate(vm, OBJECT_CLOSURE, 0, sizeof *closure, &(Value){value_of_object(code)}, 1);
    closure->code = code;
    return value_of_object(closure);
}
