/* Intrinsics: the functions and constants that kernel code has built in. intrinsics.def declares each one.
 *
 * In a type, 'number, 'integer and 'float range over what they say, and a module or suffix in the name narrows them:
 * Int64.add, Float32.sqrt, atomic_add_float64. 'count is any integer and 'real any float, whatever the name.
 * 'ordered is as 'number, but under a plain name it may be a char too. */
#pragma once

#include "core/kernel/code/ktype.h"

typedef enum Action {
    /* Written out by the checker, from their arguments' syntax. */
    ACTION_PRAGMA,
    ACTION_PRINTF,
    ACTION_EXIT, /* the ExitKind `detail` */
    ACTION_FAIL,
    ACTION_CREATE_ARRAY,
    ACTION_ARRAY_CREATE,
    /* Written out by the checker, from their checked arguments. */
    ACTION_RAISE,
    ACTION_COLLECTIVE, /* `detail` has the bits of Collective */
    ACTION_REF,
    ACTION_READ,
    ACTION_ASSIGN,
    ACTION_INCREMENT, /* by `detail` */
    ACTION_GET,
    ACTION_SET,
    ACTION_FILLED_ARRAY, /* with what a function gives if `detail`, else with one value */
    ACTION_PART,         /* `detail` of a pair */
    ACTION_PIPE,         /* the function is the argument `detail` */
    /* Left to the lowering. */
    ACTION_IGNORE,
    ACTION_CONSTANT, /* the Constant `detail` */
    ACTION_PURE,     /* the IrOp `detail`, as are the next six */
    ACTION_SUM,
    ACTION_DIVIDE,
    ACTION_UNSIGNED_DIVIDE,
    ACTION_SHIFT,
    ACTION_EXTREME,
    ACTION_FLOAT_EXTREME,
    ACTION_STEP,     /* adds `detail` */
    ACTION_RELATION, /* the Relation `detail` */
    ACTION_COMPARE,  /* unsigned if `detail` */
    ACTION_CAST,     /* the IrOp `detail` */
    ACTION_ROTATE,   /* left by `detail` times the count */
    ACTION_LOW_BYTE,
    ACTION_FLOAT_EQUAL,
    ACTION_COPYSIGN,
    ACTION_TRUNC,
    ACTION_ROUND,
    ACTION_IS_NAN,
    ACTION_IS_FINITE,
    ACTION_MATHS,    /* the library's Maths.`routine`, followed by the width of a float result */
    ACTION_POSITION, /* the Position `detail`, along `axis` or the axis given */
    ACTION_LANE,
    ACTION_BARRIER,
    ACTION_FENCE,       /* the IrOp `detail` */
    ACTION_ATOMIC,      /* the IrAtomic `detail` */
    ACTION_ATOMIC_STEP, /* adds `detail` times the operand, or times 1 */
    ACTION_SHUFFLE,     /* the Shuffle `detail` */
    ACTION_VOTE,        /* the Vote `detail` */
    ACTION_LENGTH,
    ACTION_DIM,
} Action;

typedef enum Constant {
    CONSTANT_ZERO,
    CONSTANT_ONE,
    CONSTANT_MINUS_ONE,
    CONSTANT_WARP_SIZE,
    CONSTANT_MAX_INT,
    CONSTANT_MIN_INT,
    CONSTANT_PI,
    CONSTANT_INFINITY,
    CONSTANT_NEG_INFINITY,
    CONSTANT_NAN,
    CONSTANT_MAX_FLOAT,
    CONSTANT_MIN_FLOAT,
    CONSTANT_EPSILON,
} Constant;

typedef enum Relation { RELATION_EQ, RELATION_NE, RELATION_LT, RELATION_LE, RELATION_GT, RELATION_GE } Relation;

typedef enum Position {
    POSITION_THREAD,
    POSITION_BLOCK,
    POSITION_BLOCK_SIZE,
    POSITION_GRID_SIZE,
    POSITION_GLOBAL,
    POSITION_GLOBAL_SIZE,
    POSITION_COUNT,
} Position;

typedef enum ExitKind { EXIT_BREAK, EXIT_CONTINUE, EXIT_RETURN, EXIT_RAISE } ExitKind;
/* Without either, a reduction over a warp. */
typedef enum Collective { COLLECTIVE_SCAN = 1, COLLECTIVE_BLOCK = 2 } Collective;
typedef enum Shuffle { SHUFFLE_FROM, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_XOR } Shuffle;
typedef enum Vote { VOTE_ALL, VOTE_ANY, VOTE_BALLOT } Vote;

/* The ways in which a row's name may be written. */
enum {
    SPELT_PLAIN = 1,
    SPELT_INT = 2,    /* under Int, Int32 and Int64 */
    SPELT_FLOAT = 4,  /* under Float, Float32 and Float64 */
    SPELT_TYPED = 8,  /* with _int32 or the like appended */
    SPELT_SIZED = 16, /* under Int32 and Int64, but not Int, which is wider on the host */
};

typedef struct Intrinsic {
    const char *name;
    int spellings;
    const char *type;
    const char *doc;
    Action action;
    int detail, axis;
    const char *routine;
} Intrinsic;

/* An intrinsic under one of its names. */
typedef struct IntrinsicUse {
    const Intrinsic *row; /* NULL if there is none of that name */
    KSet narrowed;        /* the number types that the name allows */
    bool is_of_int32;     /* the name is in the module Int32 */
} IntrinsicUse;

/* Std., Gpu. and the like may come before the name. */
IntrinsicUse intrinsic_find(const char *name);
size_t intrinsic_arity(const Intrinsic *row);
/* Whether it is == or !=, which on the host ask whether two values are one object. */
bool intrinsic_tests_identity(const Intrinsic *row);
/* A fresh instance of its type: each parameter, then the result. */
KTypeList intrinsic_signature(KTypes *types, IntrinsicUse use);
