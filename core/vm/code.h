/* Bytecode, and the objects that stand for functions.
 *
 * The machine has registers, which are the slots of a frame on the value stack. A frame begins with its arguments.
 * Below them lie the running function and the instruction that called it, whose b says where the caller's frame is. */
#pragma once

#include "core/vm/vm.h"

typedef enum Opcode {
#define OPCODE(name) OP_##name,
#include "core/vm/opcodes.def"
#undef OPCODE
    OPCODE_COUNT,
} Opcode;

/* An instruction may begin by doing the work of the load before it, which saves a dispatch: up to a tenth of the
 * time in tests/bench/host. */
typedef enum Prefix { PREFIX_NONE, PREFIX_MOVE, PREFIX_CONSTANT, PREFIX_CAPTURED, PREFIX_GET, PREFIX_COUNT } Prefix;

typedef int32_t Register;
typedef LIST(Value) ValueList;

enum { FRAME_FUNCTION = -1, FRAME_CALLER = -2, FRAME_HEADER_SIZE = 2 };

/* Where the items of a tuple and the fields of data begin, for OP_GET and OP_SET. */
enum {
    FIRST_ITEM_WORD = offsetof(ItemsObject, items) / sizeof(Value),
    FIRST_FIELD_WORD = offsetof(DataObject, fields) / sizeof(Value),
};

typedef struct Instruction {
    uint16_t op; /* an Opcode, plus OPCODE_COUNT times a Prefix */
    bool sense;
    int8_t prefix_a;
    int32_t a, b, c;
    union {
        Value value;
        Register callee;
        Binder *binder;
        const Constructor *constructor;
        const Builtin *builtin;
        const struct Code *code;
        const char *name;
    };
    union {
        Value prefix_value;
        struct {
            int32_t prefix_b, prefix_c;
        };
    };
} Instruction;

/* A local binder that is free in a function, and where the enclosing function has its value. */
typedef struct Capture {
    const Binder *binder;
    bool is_register; /* else one of the enclosing function's own captures */
    bool is_boxed;    /* inside a tuple of one, as let rec leaves some of its members */
    int32_t index;
} Capture;
typedef LIST(Capture) CaptureList;

/* One function's bytecode. All that it points at lies in the arena of its cell. */
typedef struct Code {
    Object header;
    int32_t arity, frame_size;
    const Expr *syntax;       /* NULL for a phrase */
    const Binder *self;       /* its own name in a let rec, or NULL */
    const char *library_name; /* or NULL */
    bool is_library;
    ValueList constants; /* all that it keeps alive: its cell, its literals, its globals and the code inside it */
    CaptureList captures;
    Value memo;        /* see closure_memo */
    const Span *spans; /* one for each instruction */
    Instruction instructions[];
} Code;

typedef struct ClosureObject {
    Object header; /* the length counts the captures */
    const Code *code;
    Value captures[];
} ClosureObject;

typedef struct BuiltinObject {
    Object header; /* the length is the arity */
    const Builtin *builtin;
} BuiltinObject;

/* An OBJECT_PARTIAL is an ItemsObject: a closure or builtin, then its first arguments. */

static inline Value value_of_object(const void *object) {
    return (uintptr_t)object;
}
static inline ClosureObject *as_closure(Value v) {
    return (ClosureObject *)as_object(v);
}
static inline const Builtin *as_builtin(Value v) {
    return ((BuiltinObject *)as_object(v))->builtin;
}
/* Of a closure or a builtin. */
static inline size_t function_arity(Value function) {
    return as_object(function)->kind == OBJECT_CLOSURE ? (size_t)as_closure(function)->code->arity
                                                       : value_length(function);
}

/* A copy of `code`, whose constants are rooted, with its instructions. */
Value vm_code(Vm *vm, const Code *code, const Instruction *instructions, size_t count);
/* Of code that captures nothing. */
Value vm_closure(Vm *vm, const Code *code);
