/* The printer's state, and dialects as data. Shared by the files of this folder alone. */
#pragma once

#include "backends/source/source.h"
#include "core/base/map.h"

typedef struct Printer Printer;

/* How tightly an expression holds together. */
typedef enum Binding { BINDS_ATOM, BINDS_PRODUCT, BINDS_SUM, BINDS_COMPARISON, BINDS_LOOSELY } Binding;

/* Sets of the types of a node's first value operand. */
enum {
    ON_BOOL = 1 << IR_BOOL,
    ON_INT32 = 1 << IR_INT32,
    ON_INT64 = 1 << IR_INT64,
    ON_FLOAT32 = 1 << IR_FLOAT32,
    ON_FLOAT64 = 1 << IR_FLOAT64,
    ON_INTEGERS = ON_INT32 | ON_INT64,
    ON_FLOATS = ON_FLOAT32 | ON_FLOAT64,
    ON_ANY = 0xff,
};

typedef enum When {
    ALWAYS,
    WHEN_SAFE,
    WHEN_INTEGER_RESULT,
    WHEN_MIN_OR_MAX,
    WHEN_NARROW,
    WHEN_LOOSE,              /* the driver does not round this operation correctly */
    WHEN_LOOSE_WITH_DOUBLES, /* likewise, and it has float64 to do better with */
    WHEN_LOOSE_WITH_FMA,     /* likewise, and it has a fused fma of this width */
} When;

/* How an operation is written. In both texts:
 *   $0 $1 $2  the operands             $c  the count of a shift, masked     $x  the axis
 *   $t $a     the names of the result's type and of the operand's           $f  what begins a function
 *   $T $A     casts to those; $U casts to the operand's unsigned type       $l  the result's type's largest value
 *   $m        the element accessed     $n  the atomic's name                $v  the atomic's values
 *   $w        the result's width in bits */
typedef struct Spelling {
    IrOp op;
    unsigned types;
    const char *text; /* NULL ends a table */
    Binding binding;
    When when;
    const char *helpers[4]; /* the definitions that the text needs, each of which may use those before it */
} Spelling;

struct Dialect {
    IrTarget target;
    const char *types[IR_FLOAT64 + 1];
    const char *unsigned_types[IR_INT64 + 1];
    const char *suffixes[IR_FLOAT64 + 1]; /* of literals */
    const char *cast;                     /* a format for a type's name, to stand before a bracket */
    const char *function_prefix;
    const char *global, *shared; /* the qualifiers of what a vector points to, and of a shared array */
    const char *unroll;
    const char *atomics[IR_ATOMIC_CAS + 1];
    const Spelling *spellings; /* tried before the common ones */
    bool is_strict;            /* an unsigned value needs a cast even to be assigned to a signed variable */
    bool reorders_floats;      /* except on the way to a `precise` variable */
    /* What comes before the helpers, and from there to the first statement; and what follows the last, or NULL. */
    void (*print_preamble)(Printer *printer);
    void (*print_head)(Printer *printer);
    void (*print_tail)(Printer *printer);
};

struct Printer {
    Arena arena;
    const Dialect *dialect;
    const SourceOptions *options;
    const IrKernel *ir;
    Buffer *out;
    int indent;

    const char *entry;
    const char **param_names, **memory_names;
    const char **names; /* by node id; NULL for a node that is written where it is used, or that has no result */
    bool *is_inline;    /* by node id: it is written where it is used */
    Map taken_names;    /* to how many have had each */

    Buffer helpers;      /* the definitions that spellings have needed */
    Map defined_helpers; /* the set of their texts */
};

/* plan.c: decides which nodes are statements, and names things. */
void plan_kernel(Printer *printer);

/* spellings.c */
const Spelling *spelling_of(const Printer *printer, const IrNode *node);
/* The type that chooses among a node's spellings. */
IrType operand_type(const IrNode *node);

/* expression.c */
void print(Printer *printer, const char *format, ...) PRINTF_LIKE(2);
/* A node's name, or its operation if it has none. */
void print_value(Printer *printer, const IrNode *node, Binding loosest);
/* What a node computes, to be assigned to something of its type. */
void print_operation(Printer *printer, const IrNode *node);
/* The same for a value, which may have a name. */
void print_assigned(Printer *printer, const IrNode *node);
void print_element(Printer *printer, const IrNode *access);

/* statement.c */
void print_line(Printer *printer, const char *format, ...) PRINTF_LIKE(2);
void print_arrays(Printer *printer, IrSpace space);
/* The comment that opens every dialect's text. */
void print_title(Printer *printer);

/* c_head.c: the parameters, and the start of the body, in OpenCL C and CUDA C. */
void print_c_parameters(Printer *printer, const char *restrict_keyword);
