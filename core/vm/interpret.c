/* The bytecode interpreter: one loop, threaded by computed gotos. opcodes.def says what each instruction does.
 *
 * Only builtins that call back into the language nest it on the C stack. */
#include "core/vm/machine.h"

#include <string.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum {
    C_STACK_BYTES = 4 * 1024 * 1024, /* for nested calls; the rest is left to the innermost builtin */
    SHALLOW_SLOTS = 4096,
};

const Instruction vm_entry_code[] = {
    {OP_CALL, .a = ENTRY_REGISTERS, .b = ENTRY_REGISTERS + FRAME_HEADER_SIZE},
    {OP_LEAVE, .a = ENTRY_REGISTERS},
};

/* Its frame holds a tuple of the arguments that the first function did not take. */
const Instruction vm_over_application_code[] = {
    {OP_CALL, .a = 1, .b = 1 + FRAME_HEADER_SIZE},
    {OP_APPLY_REST, .a = 1, .b = 0},
};

static inline const Code *running_code(const Value *frame) {
    return as_closure(frame[FRAME_FUNCTION])->code;
}

static inline Value captured(const Value *frame, int32_t index) {
    return as_closure(frame[FRAME_FUNCTION])->captures[index];
}

static inline Value *word_of(Value object, int32_t index) {
    return (Value *)as_object(object) + index;
}

static inline void publish(Vm *vm, Value *frame, const Instruction *pc, Value *top) {
    vm->frame = frame;
    vm->pc = pc;
    vm->top = top;
}

/* Lets the rest of the VM see a frame that is running bytecode. */
static Vm *suspend(Vm *vm, Value *frame, const Instruction *pc) {
    publish(vm, frame, pc, frame + running_code(frame)->frame_size);
    return vm;
}

static inline bool must_poll(Vm *vm, const Value *needed) {
    return unlikely((uintptr_t)needed > atomic_load_explicit(&vm->stack_limit, memory_order_relaxed));
}

/* For a frame that holds only its `count` arguments so far. False means that it raised. */
static inline bool make_room(Vm *vm, Value *frame, size_t count, size_t slots) {
    if (!must_poll(vm, frame + slots))
        return true;
    publish(vm, frame, NULL, frame + count);
    return vm_poll(vm, frame + slots);
}

static inline void *allocate(Vm *vm, Value *frame, const Instruction *pc, ObjectKind kind, size_t length, size_t size) {
    Object *object = heap_take(&vm->heap, kind, length, size);
    return likely(object) ? object : vm_allocate(suspend(vm, frame, pc), kind, length, size, NULL, 0);
}

static inline Value box_float(Vm *vm, Value *frame, const Instruction *pc, double number) {
    FloatObject *object = (FloatObject *)heap_take(&vm->heap, OBJECT_FLOAT, 0, sizeof *object);
    if (unlikely(!object))
        return vm_float(suspend(vm, frame, pc), number);
    object->value = number;
    return value_of_object(object);
}

static inline Value new_tuple(Vm *vm, Value *frame, const Instruction *pc, size_t length) {
    return value_of_object(allocate(vm, frame, pc, OBJECT_TUPLE, length, sizeof(ItemsObject) + length * sizeof(Value)));
}

static inline Value new_data(Vm *vm, Value *frame, const Instruction *pc, size_t length) {
    DataObject *data = allocate(vm, frame, pc, OBJECT_DATA, length, sizeof *data + length * sizeof(Value));
    data->constructor = pc->constructor;
    return value_of_object(data);
}

/* Upwards, so `to` may overlap `from` from below. Counts are too small for memmove to pay. */
static inline void copy_values(Value *to, const Value *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = ((const volatile Value *)from)[i];
}

static inline void take_captures(ClosureObject *closure, const Value *frame) {
    const CaptureList *captures = &closure->code->captures;
    const Value *outer = as_closure(frame[FRAME_FUNCTION])->captures;
    for (size_t i = 0; i < captures->count; i++)
        closure->captures[i] = (captures->items[i].is_register ? frame : outer)[captures->items[i].index];
}

static inline Value new_closure(Vm *vm, Value *frame, const Instruction *pc) {
    size_t count = pc->code->captures.count;
    ClosureObject *closure = allocate(vm, frame, pc, OBJECT_CLOSURE, count, sizeof *closure + count * sizeof(Value));
    closure->code = pc->code;
    take_captures(closure, frame);
    return value_of_object(closure);
}

static void overwrite(Value target, Value source) {
    size_t words = value_length(source) + (value_is(source, OBJECT_DATA) ? 1 : 0);
    memcpy(as_object(target) + 1, as_object(source) + 1, words * sizeof(Value));
}

static inline Value call_builtin(Vm *vm, const Builtin *builtin, const Value *args) {
    size_t roots = vm->roots.count;
    Value result = builtin->call(vm, args);
    vm->roots.count = roots;
    return result;
}

static Value fail_out_of_bounds(Vm *vm) {
    return vm_fail(vm, "Invalid_argument", "index out of bounds");
}

static inline bool is_array_slot(Value container, Value index) {
    return as_object(container)->kind == OBJECT_ARRAY && (uint64_t)as_int(index) < value_length(container);
}

/* These two are for a vector, or for an array with a bad index. */
static Value get_element(Vm *vm, Value container, Value index) {
    const VectorMethods *vector = value_vector_methods(container);
    size_t roots = vm->roots.count;
    Value element = vector ? vector->get(vm, as_foreign(container)->data, index) : fail_out_of_bounds(vm);
    vm->roots.count = roots;
    return element;
}

static Value set_element(Vm *vm, Value container, Value index, Value element) {
    const VectorMethods *vector = value_vector_methods(container);
    size_t roots = vm->roots.count;
    Value result = vector ? vector->set(vm, as_foreign(container)->data, index, element) : fail_out_of_bounds(vm);
    vm->roots.count = roots;
    return result;
}

static inline bool is_made_by(Value value, const Constructor *constructor) {
    return value_is_object(value) && ((const DataObject *)as_object(value))->constructor == constructor;
}

static inline bool are_ints(Value left, Value right) {
    return left & right & 1;
}

static inline bool are_floats(Value left, Value right) {
    return value_is(left, OBJECT_FLOAT) && value_is(right, OBJECT_FLOAT);
}

static void refuse_kernel_code(Vm *vm, const Code *code) {
    const char *name = code->syntax->kind == EXPR_FUN ? code->syntax->fun.name : code->syntax->kernel.name;
    Diag diag = {0};
    diag_error(&diag, vm_call_site(vm), "%s is kernel code, so it cannot be called on the host",
               name ? name : "this function");
    if (!code->is_library)
        diag_label(&diag, code->syntax->span, "defined here");
    diag_hint(&diag, "call it from a kernel, or give it to a function such as Parallel.map");
    vm_fail_with(vm, "Invalid_argument", &diag);
}

/* Replaces the partial application in a new frame by its function, and puts its arguments first. */
static inline size_t spread_partial(Value *frame, size_t count) {
    const Value *items = as_items(frame[FRAME_FUNCTION]);
    size_t earlier = value_length(frame[FRAME_FUNCTION]) - 1;
    for (size_t i = count; i-- > 0;)
        frame[earlier + i] = ((volatile Value *)frame)[i];
    copy_values(frame + FRAME_FUNCTION, items, 1 + earlier);
    return earlier + count;
}

/* The frame's function lies just below its arguments, as it does in the object. */
static Value make_partial(Vm *vm, Value *frame, size_t count) {
    Value partial = vm_tuple(vm, 1 + count, frame + FRAME_FUNCTION);
    as_object(partial)->kind = OBJECT_PARTIAL;
    return partial;
}

/* Turns a frame with too many arguments into one of vm_over_application_code, and returns the frame that it calls. */
static Value *split_frame(Vm *vm, Value *frame, size_t arity, size_t count) {
    Value rest = vm_tuple(vm, count - arity, frame + arity);
    Value *callee = frame + vm_over_application_code->b;
    memmove(callee + FRAME_FUNCTION, frame + FRAME_FUNCTION, (1 + arity) * sizeof(Value));
    callee[FRAME_CALLER] = value_of_address(vm_over_application_code);
    frame[0] = rest;
    return callee;
}

#define A frame[pc->a]
#define B frame[pc->b]
#define C frame[pc->c]
/* Each use differs, or the C compiler would merge their jumps, which the processor then predicts badly. */
#define GO_TO(instruction)                                                                                             \
    do {                                                                                                               \
        pc = (instruction);                                                                                            \
        const void *handler = handlers[pc->op];                                                                        \
        __asm__("" : "+r"(handler) : "i"(__COUNTER__));                                                                \
        goto *handler;                                                                                                 \
    } while (0)
#define NEXT() GO_TO(pc + 1)
#define JUMP() GO_TO(pc + pc->c)
#define JUMP_WHEN(condition)                                                                                           \
    do {                                                                                                               \
        if ((condition) == pc->sense)                                                                                  \
            JUMP();                                                                                                    \
        NEXT();                                                                                                        \
    } while (0)

/* Applies the function of a new frame to its `count` arguments. Ints are added and compared with their tags on. */
static Value run(Vm *vm, Value *frame, size_t count) {
    static const void *const handlers[PREFIX_COUNT * OPCODE_COUNT] = {
// NOLINTBEGIN(bugprone-macro-parentheses): the names are labels
#define PREFIXED(prefix, name) [PREFIX_##prefix * OPCODE_COUNT + OP_##name] = &&prefix##_THEN_##name
#define OPCODE(name)                                                                                                   \
    [OP_##name] = &&name, PREFIXED(MOVE, name), PREFIXED(CONSTANT, name), PREFIXED(CAPTURED, name), PREFIXED(GET, name),
#include "core/vm/opcodes.def"
#undef OPCODE
        // NOLINTEND(bugprone-macro-parentheses)
    };
    const Instruction *pc;
    const Code *code;
    Value function = frame[FRAME_FUNCTION], result;
    Order order;
    goto apply;

    // clang-format off
#define OPCODE(name) \
MOVE_THEN_##name:     frame[pc->prefix_a] = frame[pc->prefix_b]; goto name; \
CONSTANT_THEN_##name: frame[pc->prefix_a] = pc->prefix_value; goto name; \
CAPTURED_THEN_##name: frame[pc->prefix_a] = captured(frame, pc->prefix_b); goto name; \
GET_THEN_##name:      frame[pc->prefix_a] = *word_of(frame[pc->prefix_b], pc->prefix_c); goto name;
#include "core/vm/opcodes.def"
#undef OPCODE

MOVE:         A = B; NEXT();
CONSTANT:     A = pc->value; NEXT();
CAPTURED:     A = captured(frame, pc->b); NEXT();
STORE_GLOBAL: pc->binder->value = A; NEXT();

ADD:                    A = B + C - 1; NEXT();
ADD_CONSTANT:           A = B + pc->value - 1; NEXT();
SUBTRACT:               A = B - C + 1; NEXT();
MULTIPLY:               A = (B - 1) * (uint64_t)as_int(C) + 1; NEXT();
AND:                    A = B & C; NEXT();
OR:                     A = B | C; NEXT();
XOR:                    A = (B ^ C) | 1; NEXT();
SHIFT_LEFT:             A = (B - 1) << (as_int(C) & 63) | 1; NEXT();
SHIFT_RIGHT:            A = B >> (as_int(C) & 63) | 1; NEXT();
SHIFT_RIGHT_ARITHMETIC: A = (int64_t)B >> (as_int(C) & 63) | 1; NEXT();
NEGATE:                 A = 2 - B; NEXT();

FLOAT_ADD:      A = box_float(vm, frame, pc, as_float(B) + as_float(C)); NEXT();
FLOAT_SUBTRACT: A = box_float(vm, frame, pc, as_float(B) - as_float(C)); NEXT();
FLOAT_MULTIPLY: A = box_float(vm, frame, pc, as_float(B) * as_float(C)); NEXT();
FLOAT_DIVIDE:   A = box_float(vm, frame, pc, as_float(B) / as_float(C)); NEXT();
FLOAT_NEGATE:   A = box_float(vm, frame, pc, -as_float(B)); NEXT();
FLOAT_OF_INT:   A = box_float(vm, frame, pc, (double)as_int(B)); NEXT();
INT32_OF_INT:   A = value_int32((int32_t)as_int(B)); NEXT();
INT_OF_INT32:   A = value_int(as_int32(B)); NEXT();
INT_OF_CHAR:    A = value_int(as_char(B)); NEXT();

JUMP:                   JUMP();
IF_SAME:                JUMP_WHEN(A == B);
IF_CONSTANT:            JUMP_WHEN(A == pc->value);
IF_LESS_CONSTANT:       JUMP_WHEN((int64_t)A < (int64_t)pc->value);
IF_LESS_EQUAL_CONSTANT: JUMP_WHEN((int64_t)A <= (int64_t)pc->value);
IF_SHALLOW:             JUMP_WHEN(frame - vm->stack < SHALLOW_SLOTS);

GET:       A = *word_of(B, pc->c); NEXT();
SET:       *word_of(A, pc->c) = B; NEXT();
INCREMENT: as_fields(A)[0] += pc->value - 1; NEXT();
OVERWRITE: overwrite(A, B); NEXT();
LENGTH:    A = value_int(value_length(B)); NEXT();
CLOSURE:   A = new_closure(vm, frame, pc); NEXT();
RECAPTURE: take_captures(as_closure(A), frame); NEXT();
    // clang-format on

DIVIDE:
    if (unlikely(C == value_int(0)))
        goto divided_by_zero;
    A = value_int(as_int(B) / as_int(C));
    NEXT();
MODULO:
    if (unlikely(C == value_int(0)))
        goto divided_by_zero;
    A = value_int(as_int(B) % as_int(C));
    NEXT();
divided_by_zero:
    vm_raise_constant(suspend(vm, frame, pc), "Division_by_zero");
    goto unwind;

IF_EQUAL:
    if (likely(!value_is_object(A) || !value_is_object(B)))
        JUMP_WHEN(A == B);
    if ((order = vm_partial_order(suspend(vm, frame, pc), A, B)) == ORDER_RAISED)
        goto unwind;
    JUMP_WHEN(order == ORDER_EQUAL);
IF_LESS:
    if (likely(are_ints(A, B)))
        JUMP_WHEN((int64_t)A < (int64_t)B);
    if (are_floats(A, B))
        JUMP_WHEN(as_float(A) < as_float(B));
    if ((order = vm_partial_order(suspend(vm, frame, pc), A, B)) == ORDER_RAISED)
        goto unwind;
    JUMP_WHEN(order == ORDER_LESS);
IF_LESS_EQUAL:
    if (likely(are_ints(A, B)))
        JUMP_WHEN((int64_t)A <= (int64_t)B);
    if (are_floats(A, B))
        JUMP_WHEN(as_float(A) <= as_float(B));
    if ((order = vm_partial_order(suspend(vm, frame, pc), A, B)) == ORDER_RAISED)
        goto unwind;
    JUMP_WHEN(order == ORDER_LESS || order == ORDER_EQUAL);
UNPACK:
    if (!is_made_by(A, pc->constructor))
        JUMP();
    copy_values(&B, as_fields(A), value_length(A));
    NEXT();
UNPACK_1:
    if (!is_made_by(A, pc->constructor))
        JUMP();
    B = as_fields(A)[0];
    NEXT();
UNPACK_2:
    if (!is_made_by(A, pc->constructor))
        JUMP();
    memcpy(&B, as_fields(A), 2 * sizeof(Value));
    NEXT();
FOR:
    if (A == B)
        NEXT();
    A += pc->value - 1;
    /* fall through */
LOOP:
    if (must_poll(vm, frame) && !vm_poll(suspend(vm, frame, pc), frame))
        goto unwind;
    JUMP();

TUPLE:
    result = new_tuple(vm, frame, pc, pc->c);
    copy_values(as_items(result), &B, pc->c);
    A = result;
    NEXT();
PAIR:
    result = new_tuple(vm, frame, pc, 2);
    as_items(result)[0] = B;
    as_items(result)[1] = C;
    A = result;
    NEXT();
DATA:
    result = new_data(vm, frame, pc, pc->c);
    copy_values(as_fields(result), &B, pc->c);
    A = result;
    NEXT();
DATA_1:
    result = new_data(vm, frame, pc, 1);
    as_fields(result)[0] = B;
    A = result;
    NEXT();
DATA_2:
    result = new_data(vm, frame, pc, 2);
    as_fields(result)[0] = B;
    as_fields(result)[1] = C;
    A = result;
    NEXT();
ARRAY:
    result = vm_array(suspend(vm, frame, pc), pc->c, VALUE_UNIT);
    goto store_result;
CHAR_AT:
    if (unlikely((uint64_t)as_int(C) >= value_length(B))) {
        fail_out_of_bounds(suspend(vm, frame, pc));
        goto unwind;
    }
    A = value_char(as_string(B)[as_int(C)]);
    NEXT();
INDEX:
    if (likely(is_array_slot(B, C))) {
        A = as_items(B)[as_int(C)];
        NEXT();
    }
    result = get_element(suspend(vm, frame, pc), B, C);
    goto store_result;
WRITE_BACK:
    if (value_is(A, OBJECT_ARRAY))
        NEXT();
    /* fall through */
SET_INDEX:
    if (likely(is_array_slot(A, B)))
        as_items(A)[as_int(B)] = C;
    else if (set_element(suspend(vm, frame, pc), A, B, C) == VALUE_RAISED)
        goto unwind;
    NEXT();

CALL_BUILTIN:
    publish(vm, frame, pc, &B + pc->c);
    result = call_builtin(vm, pc->builtin, &B);
store_result:
    if (unlikely(result == VALUE_RAISED))
        goto unwind;
    A = result;
    NEXT();
CALL_SELF:
    function = frame[FRAME_FUNCTION];
    goto call_closure;
CALL_KNOWN:
    function = pc->value;
call_closure:
    frame += pc->b;
    frame[FRAME_CALLER] = value_of_address(pc);
    frame[FRAME_FUNCTION] = function;
    code = as_closure(function)->code;
enter:
    if (!make_room(vm, frame, code->arity, code->frame_size))
        goto unwind;
    GO_TO(code->instructions);
TAIL_SELF:
    if (must_poll(vm, frame) && !vm_poll(suspend(vm, frame, pc), frame))
        goto unwind;
    copy_values(frame, &B, pc->c);
    GO_TO(running_code(frame)->instructions);
TAIL_CALL:
    function = frame[pc->callee];
    count = pc->c;
    copy_values(frame, &B, count);
    goto apply;
APPLY_REST:
    function = A;
    result = B;
    count = value_length(result);
    if (!make_room(vm, frame, 0, count))
        goto unwind;
    copy_values(frame, as_items(result), count);
    goto apply;
CALL:
    function = frame[pc->callee];
    count = pc->c;
    frame += pc->b;
    frame[FRAME_CALLER] = value_of_address(pc);
apply:
    frame[FRAME_FUNCTION] = function;
    if (likely(as_object(function)->kind == OBJECT_CLOSURE)) {
        code = as_closure(function)->code;
        if (likely((size_t)code->arity == count))
            goto enter;
    } else if (as_object(function)->kind == OBJECT_PARTIAL) {
        if (!make_room(vm, frame, count, count + value_length(function)))
            goto unwind;
        count = spread_partial(frame, count);
        function = frame[FRAME_FUNCTION];
        goto apply;
    }
    if (!make_room(vm, frame, count, count + vm_over_application_code->b))
        goto unwind;
    publish(vm, frame, NULL, frame + count);
    if (function_arity(function) < count) {
        frame = split_frame(vm, frame, function_arity(function), count);
        count = function_arity(function);
        goto apply;
    }
    result = function_arity(function) > count ? make_partial(vm, frame, count)
                                              : call_builtin(vm, as_builtin(function), frame);
    if (result == VALUE_RAISED)
        goto unwind;
    goto return_result;
RETURN:
    result = A;
return_result:
    pc = as_address(frame[FRAME_CALLER]);
    frame -= pc->b;
    A = result;
    NEXT();
LEAVE:
    return A;

TRY:
    A = value_of_address(vm->handler);
    (&A)[1] = value_of_address(pc);
    vm->handler = &A;
    NEXT();
END_TRY:
    vm->handler = as_address(A);
    NEXT();
RAISE:
    vm_raise(suspend(vm, frame, pc), A);
    goto unwind;
RERAISE:
    vm_reraise(suspend(vm, frame, pc), A);
    goto unwind;
FAIL:
    code = running_code(frame);
    vm_fail_at(suspend(vm, frame, pc), pc->name, code->spans[pc - code->instructions]);
    goto unwind;
KERNEL_ONLY:
    refuse_kernel_code(suspend(vm, frame, NULL), running_code(frame));
unwind:
    if (!vm->handler || vm->failure.stop != VM_STOP_EXCEPTION)
        return VALUE_RAISED;
    pc = as_address(vm->handler[1]);
    frame = vm->handler - pc->a;
    vm->handler = as_address(A);
    B = vm->failure.exception;
    if (unlikely(B == value_constant(vm->out_of_memory)))
        stack_clear_from(vm, &A); /* or stale registers would keep the heap full */
    JUMP();
}

/* A heap that filled before a phrase began does not stop it, since it may be the one that frees the heap. */
static void begin_outermost_call(Vm *vm, uintptr_t c_stack) {
    vm->c_stack_limit = c_stack - C_STACK_BYTES;
    vm->is_out_of_memory = false;
}

Value vm_call(Vm *vm, Value function, size_t count, const Value *args) {
    Value *entry = vm->top, *frame = entry + vm_entry_code->b;
    if (count == 0)
        return function;
    uintptr_t c_stack = (uintptr_t)__builtin_frame_address(0);
    if (!vm->frame)
        begin_outermost_call(vm, c_stack);
    if (c_stack < vm->c_stack_limit)
        return vm_raise_constant(vm, "Stack_overflow");
    if (must_poll(vm, frame + count) && !vm_poll(vm, frame + count))
        return VALUE_RAISED;
    entry[ENTRY_OUTER_FRAME] = value_of_address(vm->frame);
    entry[ENTRY_OUTER_PC] = value_of_address(vm->pc);
    frame[FRAME_CALLER] = value_of_address(vm_entry_code);
    frame[FRAME_FUNCTION] = function;
    copy_values(frame, args, count);

    Value *handler = vm->handler;
    vm->handler = NULL;
    Value result = run(vm, frame, count);
    vm->handler = handler;
    publish(vm, as_address(entry[ENTRY_OUTER_FRAME]), as_address(entry[ENTRY_OUTER_PC]), entry);
    return result;
}
