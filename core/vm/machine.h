/* The VM's state, shared by the files of core/vm and by nothing else.
 *
 * Every slot of the stack always holds a value or 0, even a register that is not in use: a collection marks the slots
 * below `top` and clears those above. Addresses kept on the stack are disguised as ints. */
#pragma once

#include "core/vm/code.h"
#include "core/vm/control.h"
#include "core/vm/heap.h"

/* Values that the collector has still to visit. */
typedef struct SlotRange {
    const Value *next, *end;
} SlotRange;

/* Pairs of values that a comparison has still to visit. */
typedef struct PairRange {
    const Value *left, *right;
    size_t count;
} PairRange;

/* Why the running code is being unwound. */
typedef struct Failure {
    VmStop stop;
    int exit_status;
    Value exception;       /* the one raised last, or 0 */
    const Code *code;      /* the user's code that raised it, or NULL */
    const Instruction *pc; /* in that code */
    Value explained;       /* the exception that `diag` describes, or 0 */
    Diag diag;
} Failure;

struct Vm {
    /* Calls and loops compare their frame with this. It is `stack_used`, or 0 to make them call vm_poll. */
    _Atomic uintptr_t stack_limit;
    Heap heap;

    /* The interpreter keeps these three in locals, and stores them before anything that may collect or raise. */
    Value *top, *frame;
    const Instruction *pc; /* NULL in a frame that has not begun to run bytecode */
    Value *handler;        /* the innermost in the innermost vm_call, or NULL */

    Value *stack, *stack_end;
    Value *stack_used;     /* every slot from here on is 0 */
    Value *stack_deepest;  /* the most that stack_used has been in this phrase */
    int32_t largest_frame; /* of all the code compiled so far */
    uintptr_t c_stack_limit;

    ValueList roots, pinned;
    LIST(SlotRange) unmarked;
    bool has_dropped; /* a range was left out of `unmarked`, for lack of memory */
    LIST(PairRange) uncompared;
    bool is_stressed;   /* at the start of each phrase */
    size_t stress_work; /* bytes marked in this phrase */

    Failure failure;
    Interrupt *interrupt;
    bool is_out_of_memory; /* the next poll raises it */
    int shields;           /* while positive, polls put off interrupts and Out_of_memory */

    const char *const *arguments; /* or NULL */
    Sink *sink;
    struct Runtime *runtime;
    struct Checker *checker;
    const Constructor *none, *nil, *cons, *out_of_memory;
};

static inline bool vm_is_interrupted(const Vm *vm) {
    return atomic_load_explicit(vm->interrupt, memory_order_relaxed) && vm->shields == 0;
}

static inline Value value_of_address(const void *address) {
    return (uintptr_t)address | 1;
}
static inline void *as_address(Value v) {
    return (void *)(uintptr_t)(v - 1);
}

/* collect.c. Both may collect, which keeps the `count` values at `kept` alive. The contents are undefined. */

/* For a size that the program's text fixes. Past the heap's limit it succeeds, and the next poll raises. */
Object *vm_allocate(Vm *vm, ObjectKind kind, size_t length, size_t size, const Value *kept, size_t count)
    __attribute__((returns_nonnull));
/* For a size that the program computes. NULL past the heap's limit. */
Object *vm_try_allocate(Vm *vm, ObjectKind kind, size_t length, size_t size, const Value *kept, size_t count);

/* stack.c */

void stack_create(Vm *vm);
void stack_destroy(Vm *vm);
/* Clears the slots from `first` on, none of which is in use. */
void stack_clear_from(Vm *vm, Value *first);
/* Clears it all, and gives its memory back. */
void stack_reset(Vm *vm);
/* Sets stack_limit, after a change to anything that it depends on. */
void stack_update_limit(Vm *vm);
/* Makes room up to `needed`, and acts on an interrupt or a full heap. False means that it raised. */
bool vm_poll(Vm *vm, const Value *needed);

/* interpret.c. The calls made by frames that have no Code: vm_call's, and that of an over-application. */
extern const Instruction vm_entry_code[], vm_over_application_code[];
/* The registers of vm_call's frame, which say where the interpreter was before it. */
enum { ENTRY_OUTER_FRAME, ENTRY_OUTER_PC, ENTRY_REGISTERS };

/* failure.c. Both return VALUE_RAISED. */

Value vm_reraise(Vm *vm, Value exception);
/* Raises Match_failure or Assert_failure. */
Value vm_fail_at(Vm *vm, const char *exception, Span span);
