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
    WHEN_CAS,
    WHEN_NARROW,
    WHEN_GLOBAL_ID,
    WHEN_CONSTANT_FIRST,
    WHEN_NOT_VOLATILE,
    WHEN_LOOSE,              /* the driver does not round this operation correctly */
    WHEN_LOOSE_WITH_DOUBLES, /* likewise, and it has float64 to do better with */
    WHEN_LOOSE_WITH_FMA,     /* likewise, and it has a fused fma of this width */
} When;

/* How an operation is written. In both texts:
 *   $0 $1 $2  the operands             $c  the count of a shift, masked     $x  the axis
 *   $t $a     the names of the result's type and of the operand's           $f  what begins a function
 *   $T $A     casts to those; $U casts to the operand's unsigned type       $l  the result's type's largest value
 *   $m        the element accessed     $n  the atomic's name                $v  the atomic's values
 *   $w        the result's width in bits   $d  the axis as a digit          $F $P  a whole call, and a whole printf
 *   $q        the qualifiers of what a pointer to $m points to */
typedef struct Spelling {
    IrOp op;
    unsigned types;
    const char *text; /* NULL ends a table */
    Binding binding;
    When when;
    const char *helpers[4]; /* the definitions that the text needs, each of which may use those before it */
} Spelling;

/* What a dialect's plain text has in place of its usual: see plain.c. */
typedef struct Plain {
    const Spelling *spellings; /* tried before all others */
    const char *functions;     /* the maths functions that it has under our names, each between two spaces */
    const char *keywords;      /* likewise: those that are its own */
    const char *float32_suffix;
    bool has_float64_functions;
    bool has_warp_ops; /* even if the dialect's exact text goes without them */
    const char *printf, *int64_modifier;
    bool needs_typedef;
    void (*print_preamble)(Printer *printer);
    void (*print_head)(Printer *printer);
} Plain;

struct Dialect {
    IrTarget target;
    const char *types[IR_FLOAT64 + 1];
    const char *unsigned_types[IR_INT64 + 1];
    const char *suffixes[IR_FLOAT64 + 1]; /* of literals */
    const char *cast;                     /* a format for a type's name, to stand before a bracket */
    const char *function_prefix;
    const char *global, *shared; /* the qualifiers of what a vector points to, and of a shared array */
    const char *coherent; /* what a vector needs besides `volatile` for other blocks to see its stores, or NULL */
    const char *unroll;
    const char *atomics[IR_ATOMIC_CAS + 1];
    const Spelling *spellings; /* tried before the common ones */
    bool is_strict;            /* an unsigned value needs a cast even to be assigned to a signed variable */
    bool reorders_floats;      /* except on the way to a `precise` variable */
    /* What comes before the helpers, and from there to the first statement. */
    void (*print_preamble)(Printer *printer);
    void (*print_head)(Printer *printer);
    Plain plain;
};

struct Printer {
    Arena arena;
    const Dialect *dialect;
    const SourceOptions *options;
    const IrKernel *ir;
    Buffer *out;
    int indent;
    bool is_plain;

    const char *entry;
    const char **param_names, **memory_names;
    const char **names; /* by node id; NULL for a node that is written where it is used, or that has no result */
    bool *is_inline;    /* by node id: it is written where it is used */
    /* By node id, in plain text: for a read of a variable that is written as `c ? a : b`, the branch that set it. */
    const IrNode **choices;
    /* Likewise: for a loop that is left by `break`, the test of the flag that this stands for. */
    const IrNode **break_guards;
    Map taken_names; /* to how many have had each */

    const char *statements; /* for the head: the text that follows it */
    bool names_int64;       /* for the preamble of plain text: the rest does, so it must be declared */
    Buffer helpers;         /* the definitions that spellings have needed */
    Map defined_helpers;    /* the set of their texts */
};

/* The maths functions of C that isarek has, for a Plain. */
#define C_FUNCTIONS                                                                                                    \
    " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p pow cbrt " \
    "rsqrt hypot erf erfc fmod ldexp "

/* plan.c: decides which nodes are statements, and names things. */
void plan_kernel(Printer *printer);
/* A user's name in a form that the dialects allow. */
const char *source_identifier(Printer *printer, const char *name);
/* The one statement of a block that has no more, else NULL; and whether it has none. */
const IrNode *only_statement(const Printer *printer, const IrBlock *block, bool *is_empty);

/* breaks.c: it follows the choice of statements, and leaves such a flag inline. */
void plan_breaks(Printer *printer);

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
/* Adds the function to the helpers, and gives its name. */
const char *source_define_callee(Printer *printer, const IrKernel *callee);

/* c_head.c: the parameters, and the start of the body, in the dialects that have pointers. */
typedef LIST(const char *) Declarations;
/* Its address space, and whether it is volatile. Each word is followed by a space. */
const char *memory_qualifiers(Printer *printer, const IrMemory *memory);
const char *declare_c_vector(Printer *printer, const IrMemory *memory, const char *restrict_keyword);
void print_c_parameters(Printer *printer, const char *restrict_keyword);
/* Those of plain text, in the order that the kernel has them. The format takes a scalar's type and name. */
Declarations declare_plain_parameters(Printer *printer, const char *scalar_format);
void print_plain_parameters(Printer *printer, const Declarations *parameters);
/* Both of those, with scalars that are passed by value. */
void print_plain_c_parameters(Printer *printer);

/* plain.c */
IrKernel *plain_prepare(Arena *arena, const Dialect *dialect, const IrKernel *ir);
/* Those that the dialects share. */
const Spelling *plain_spellings(void);
bool plain_is_reserved(const Dialect *dialect, const char *name);
/* Whether both are && or both ||, and so need no brackets. */
bool plain_is_chain(const Printer *printer, const IrNode *node, const IrNode *operand);
/* The axis that the node is written as the global id along, or -1. */
int plain_global_axis(const Printer *printer, const IrNode *node);
/* A length or an axis that nothing uses is left out. */
bool plain_has_param(const Printer *printer, size_t index);
/* NULL unless the memory is written as an array of structs. */
const char *plain_struct_name(Printer *printer, const IrMemory *memory);
/* Whether it is declared inside the kernel, with its elements. */
bool plain_is_table(const Printer *printer, const IrMemory *memory);
void plain_print_tables(Printer *printer);
void plain_print_title(Printer *printer);
void plain_print_structs(Printer *printer);
void plain_print_field(Printer *printer, const IrNode *access);
void plain_print_call(Printer *printer, const IrNode *call);
void plain_print_printf(Printer *printer, const IrNode *node);
void plain_print_choice(Printer *printer, const IrNode *get);
