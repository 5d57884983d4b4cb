/* The kernel IR: a typed tree of branches and loops over scalars, as one thread runs it.
 *
 * A node is a statement and also names its result, which never changes. A result is visible to the later nodes of
 * its block and all that they contain; those of a while's head are visible to its condition and its body too. A
 * value leaves a block only through an IR_LOCAL. Everything lives in one arena. */
#pragma once

#include "core/array/scalar.h"
#include "core/array/shape.h"
#include "core/base/diag.h"

/* The scalar types that kernels compute in. Narrow ones are only the elements of memories. */
typedef enum IrType {
    IR_VOID = SCALAR_NONE,
    IR_BOOL = SCALAR_BOOL,
    IR_INT32 = SCALAR_INT32,
    IR_INT64 = SCALAR_INT64,
    IR_FLOAT32 = SCALAR_FLOAT32,
    IR_FLOAT64 = SCALAR_FLOAT64,
} IrType;

enum { IR_WARP_SIZE = 32 };

/* A scalar of any type, zero-extended; a bool is 0 or 1. */
typedef uint64_t IrBits;

typedef enum IrClass {
    IR_PURE,  /* a function of its operands */
    IR_INPUT, /* fixed for a thread */
    IR_READ,  /* may be dropped when unused */
    IR_EFFECT,
    IR_SYNC, /* needs the other threads of its block or warp */
    IR_CONTROL,
} IrClass;

typedef enum IrOp {
#define IR_OP(constant, name, operands, class) constant,
#include "core/ir/ops.def"
#undef IR_OP
} IrOp;

/* Floats have the first four. */
typedef enum IrAtomic {
    IR_ATOMIC_ADD,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_MIN,
    IR_ATOMIC_MAX,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_CAS,
} IrAtomic;

typedef enum IrSpace {
    IR_VECTOR,
    IR_SHARED,
    IR_PRIVATE,
    IR_STATUS, /* the device's Status as int32s, added for back ends without checks of their own; volatile */
} IrSpace;

/* One scalar of a record, as plain source text declares it. */
typedef struct IrField {
    const char *name;
    IrType type;
    uint32_t offset;
} IrField;

/* A shared or private array holds one number type: an array of records is an array for each of its scalars. */
typedef struct IrMemory {
    const char *name;
    IrSpace space;
    uint32_t id;        /* its place in the kernel's memories */
    uint32_t slot;      /* IR_VECTOR: its place among the vectors of a launch */
    ScalarType element; /* SCALAR_NONE for a vector of records; only a vector's may be a narrow integer */
    IrType type;        /* what an element is read as; IR_VOID for a record. ir_add_memory sets it */
    uint32_t stride;    /* bytes from one element to the next. ir_add_memory sets it, except for records */
    uint32_t length;    /* elements; for IR_VECTOR, the index of the parameter that holds them */
    /* Of a literal table, which is bound as a vector: its elements, as they lie there. Otherwise NULL. */
    const char *constants;
    uint32_t constant_count;
    bool is_internal; /* added by a pass */
    /* For showing it. Like names, these are no part of a kernel's identity. */
    Shape shape;             /* of a shared array */
    bool continues_array;    /* it holds a later scalar of the same records as the memory before it */
    const char *record_name; /* of a vector of records, as are the fields */
    const IrField *fields;
    size_t field_count;
    /* Set by ir_finish. An atomic both reads and writes. */
    bool is_read, is_written, has_atomics;
    /* Likewise: a private array is used, or cleared again, other than in the rest of the block that clears it. */
    bool escapes;
} IrMemory;

/* How far a value is the same among the threads of a block that compute it; of a branch or loop, how far they take
 * the same way. Only a kernel with warp operations has values that are IR_PER_WARP. */
typedef enum IrVariance { IR_UNIFORM, IR_PER_WARP, IR_VARYING } IrVariance;

typedef struct IrNode IrNode;
typedef LIST(IrNode *) IrBlock;

struct IrNode {
    IrOp op;
    IrType type; /* of the result */
    uint32_t id; /* below the kernel's node_count */
    IrNode *args[3];
    IrNode *guard;
    IrMemory *memory;
    const struct IrKernel *callee; /* of an IR_CALL */
    union {
        IrBits bits;
        uint32_t index;
        int32_t step;
        bool is_safe;
        struct {
            uint32_t offset;
            IrAtomic atomic;
        };
    };
    IrBlock body, other;
    IrBlock values;   /* the operands of IR_PRINT */
    bool unroll;      /* the user asked to unroll this loop */
    bool is_brief;    /* this loop was proved to end soon in this launch */
    bool is_cold;     /* this loop is a version for rare cases, such as a fault, so its speed does not matter */
    const char *name; /* the user's name for the result, or NULL */
    Span span;        /* in the user's code wherever there is such a place; of a branch or loop, its condition */
    /* Set by ir_finish. */
    IrVariance variance;
    uint32_t end;       /* the first id after its contents */
    int64_t trip_count; /* of a loop: the iterations that constants alone give it, or -1 */
};

typedef struct IrParam {
    const char *name;
    IrType type;     /* never IR_BOOL */
    bool is_derived; /* from a vector or the launch, as a length is, and not a value of the user's */
} IrParam;

typedef enum IrSiteKind {
    IR_SITE_INDEX, /* index, length */
    IR_SITE_AXIS,  /* index, length of the axis `detail` */
    IR_SITE_RANK,  /* the vector's rank, the indices given */
    IR_SITE_DIVISION,
    IR_SITE_ASSERT,
    IR_SITE_FAILURE,   /* with the message `subject` */
    IR_SITE_EXCEPTION, /* named `subject`; the bits of its arguments, if `types` lists them */
    IR_SITE_RECURSION, /* the limit is `detail` */
    IR_SITE_PRINT,
} IrSiteKind;

/* A place that can report, and the values that it reports. Sites are no part of a kernel's identity. */
typedef struct IrSite {
    IrSiteKind kind;
    Span span;
    const char *subject; /* the vector, array or function; or the format */
    int detail;
    LIST(Span) calls;   /* the calls of helpers that led here, innermost first */
    LIST(IrType) types; /* of the values that IR_SITE_PRINT logs */
} IrSite;

/* A callee has this form too. It only computes from its parameters, calls nothing, and has loops only of a constant
 * length. Once finished it never changes, so the kernels that passes make from one kernel share its callees. */
typedef struct IrKernel {
    const char *name;
    Span span;
    int32_t block[3];
    LIST(IrParam) params;
    LIST(IrMemory *) memories;
    uint32_t vector_count;
    LIST(IrSite) sites;
    IrBlock body;
    uint32_t node_count;
    /* No written vector is also passed as another. Only ever set on the copy that a back end gets. */
    bool vectors_are_distinct;
    bool is_unchecked; /* ir_drop_checks made it, so source text of it is to be plain */
    /* Above 1, the device starts that many times fewer blocks along x, rounded up; IR_GRID_SIZE stays as it was. */
    int32_t blocks_at_once;
    /* Set by ir_finish. */
    bool has_loops, has_barriers, has_warp_ops, has_fences, has_checks, has_prints;
    bool has_int64, has_float64, has_atomics, has_wide_atomics; /* the last two leave out the status */
    bool has_calls;
    uint32_t expanded_count; /* node_count, with a copy of the callee for each call: what there is to compile */
    size_t shared_bytes, private_bytes;
    uint64_t fingerprint[2]; /* equal for kernels that compile to the same program */
} IrKernel;

const char *ir_op_name(IrOp op);
IrClass ir_op_class(IrOp op);
/* How many of `args` the node uses. */
int ir_operand_count(const IrNode *node);
/* The pure operation that an atomic applies, for all but IR_ATOMIC_EXCHANGE and IR_ATOMIC_CAS. */
IrOp ir_atomic_op(IrAtomic atomic);

static inline bool ir_op_compares(IrOp op) {
    return op >= IR_EQ && op <= IR_BELOW;
}
static inline bool ir_op_is_loop(IrOp op) {
    return op == IR_WHILE || op == IR_FOR;
}

/* A type's row in the table of scalars; and the type that a kernel reads a scalar as. */
static inline ScalarType ir_scalar(IrType type) {
    return (ScalarType)type;
}
static inline IrType ir_type_of(ScalarType scalar) {
    return (IrType)scalar_info(scalar)->widened;
}
/* As kernels spell it: "float32". */
static inline const char *ir_type_name(IrType type) {
    return scalar_info(ir_scalar(type))->name;
}
/* In bytes. */
static inline uint32_t ir_type_size(IrType type) {
    return scalar_info(ir_scalar(type))->size;
}
static inline bool ir_type_is_float(IrType type) {
    return scalar_is_float(ir_scalar(type));
}
static inline bool ir_type_is_integer(IrType type) {
    return scalar_is_signed(ir_scalar(type));
}
/* The ends of the range of an integer type or bool. */
static inline int64_t ir_type_least(IrType type) {
    return scalar_least(ir_scalar(type));
}
static inline int64_t ir_type_greatest(IrType type) {
    return scalar_greatest(ir_scalar(type));
}
/* The integer type that holds a float's bits. Any other type holds its own. */
static inline IrType ir_bits_type(IrType type) {
    return ir_type_is_float(type) ? ir_type_of(scalar_sized(SCALAR_CLASS_SIGNED, ir_type_size(type))) : type;
}

static inline int32_t ir_block_threads(const IrKernel *kernel) {
    return kernel->block[0] * kernel->block[1] * kernel->block[2];
}

static inline bool ir_memory_is_narrow(const IrMemory *memory) {
    return scalar_is_narrow(memory->element);
}

/* The type of the scalar that a load, store or atomic moves, its type in memory, and the bytes that it touches. */
static inline IrType ir_access_type(const IrNode *access) {
    return access->op == IR_STORE ? access->args[1]->type : access->type;
}
static inline ScalarType ir_access_scalar(const IrNode *access) {
    return ir_memory_is_narrow(access->memory) ? access->memory->element : ir_scalar(ir_access_type(access));
}
static inline uint32_t ir_access_size(const IrNode *access) {
    return scalar_info(ir_access_scalar(access))->size;
}

/* Whether a compiler may take it that no other pointer or thread changes the vector. Told so, LLVM and PoCL reuse a
 * load across a barrier, so it never holds for a written vector in a kernel whose threads communicate. */
static inline bool ir_is_unshared(const IrKernel *kernel, const IrMemory *vector) {
    bool communicates = kernel->has_barriers || kernel->has_fences || kernel->has_warp_ops || kernel->has_atomics;
    return kernel->vectors_are_distinct && !(vector->is_written && communicates);
}
/* Whether nothing can change a memory during a launch. */
static inline bool ir_is_read_only(const IrKernel *kernel, const IrMemory *memory) {
    return memory->constants || (memory->space == IR_VECTOR && !memory->is_written && kernel->vectors_are_distinct);
}
/* Whether another block's stores may be read on purpose, so that no cache of one processor's may serve a load. */
static inline bool ir_needs_volatile(const IrKernel *kernel, const IrMemory *memory) {
    return memory->space == IR_STATUS || (memory->space == IR_VECTOR && memory->is_written && kernel->has_fences);
}
/* The blocks that a device starts along an axis of the grid. */
static inline int32_t ir_started_blocks(int32_t blocks_at_once, int32_t blocks) {
    return blocks_at_once > 1 ? (blocks - 1) / blocks_at_once + 1 : blocks;
}

/* Whether it is the branch that idles the threads past ~threads. Any other branch has the span of its condition. */
static inline bool ir_is_launch_guard(const IrKernel *kernel, const IrNode *node) {
    return node->op == IR_IF && span_contains(node->span, kernel->span);
}

/* What a pure node that has operands gives for those values of them. */
IrBits ir_eval_node(const IrNode *node, const IrBits operands[3]);

/* What a load from a literal table gives at an index that is in bounds. */
IrBits ir_load_constant(const IrNode *load, uint32_t index);

/* Visits each node of a block, a branch or loop before its contents, and a while's head before its body. */
void ir_walk(const IrBlock *block, void (*visit)(void *context, IrNode *node), void *context);
/* By id, how often each result of a finished kernel is an operand or a guard. */
uint32_t *ir_count_uses(Arena *arena, const IrKernel *kernel);
/* How many assignments to the variable the node is or contains. */
int ir_count_assignments(const IrNode *node, const IrNode *local);
/* Whether the node is, or contains, an operation of that class. */
bool ir_contains_class(const IrNode *node, IrClass class);

/* Ends the building or rewriting of a kernel: drops unused results, numbers the nodes, works out every field marked
 * above, and asserts that the kernel is well formed. */
void ir_finish(IrKernel *kernel);
/* A copy that shares nothing with the original but names and sites. */
IrKernel *ir_copy(Arena *arena, const IrKernel *kernel);
void ir_print(const IrKernel *kernel, Buffer *out);
