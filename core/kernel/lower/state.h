/* What the parts of the lowering share.
 *
 * Only the first error is recorded; after it, terms lower to zeros. A branch or loop is built apart and joins its
 * block when it is complete, so that whatever it needs can still be put before it. */
#pragma once

#include "core/ir/build.h"
#include "core/kernel/lower/lower.h"

/* A value, as the scalars that ktype_leaves lists. */
typedef struct Row {
    IrNode **items;
    size_t count;
} Row;

/* A vector, an array, or all the rows of an array of arrays. A value names one by its place among the stores. */
typedef struct Store {
    KType *type;
    const char *name;  /* NULL until a variable gives it one */
    const char *owner; /* the name of the host's array that it is, or is a row of; or NULL */
    Input source;      /* of a vector, or of the host's array */
    /* Where its elements are: in a memory for each of their leaves, or in a table. */
    IrMemory **memories;
    uint32_t *offsets;
    Table *table;

    /* Of a vector. */
    bool is_vector;
    IrNode *length;
    const Vector *view; /* where there is a launch */

    /* Of an array. */
    bool is_row;
    bool has_starts, has_varying_length; /* its values differ in those leaves */
    int32_t capacity;                    /* the length of its longest value */
    int rank;                            /* and the axes, if it is above 1 */
    int32_t axes[SHAPE_MAX_RANK];
    int loops; /* around its making */
    Span span; /* likewise */

    /* Of a shared or private array. */
    int32_t room;       /* the length of its memories */
    IrBlock *home;      /* where they are cleared */
    IrNode *own_start;  /* of the value that its place in the code makes */
    const IrNode *rows; /* the store whose row i is always its element i; or NULL */

    /* Of literals that have only constants. */
    bool is_literal;
    LIST(Row) constants;
} Store;

static inline const char *store_name(const Store *store) {
    return store->name ? store->name : "array";
}

static inline KType *element_of(KType *memory) {
    return ktype_resolve(ktype_resolve(memory)->parts.items[0]);
}

/* An array's length that is not a constant, and the most that it can be. */
typedef struct Capacity {
    const IrNode *length;
    int32_t capacity;
} Capacity;

/* A ref. A value names one by its place among the cells, counting from 1. */
typedef struct Cell {
    KType *type;
    Row locals;
    Declared declared;
    Span span;
} Cell;

/* The calls that lead to the current place, innermost first. */
typedef struct CallChain {
    const struct CallChain *outer;
    const char *name;
    Span span;
} CallChain;

/* A barrier or warp operation. */
typedef struct Meeting {
    const IrNode *node;
    const CallChain *calls;
    const Intrinsic *collective; /* that it is a part of, or NULL */
} Meeting;

typedef struct Rebinding {
    KVariable *variable;
    IrNode **leaves;
    Declared declared;
} Rebinding;

typedef struct OpenNode {
    IrNode *node;
    bool is_in_else;
} OpenNode;

/* A condition that has this value in the rest of a block, since threads for which it has not have left. */
typedef struct Premise {
    const IrNode *condition;
    bool holds;
    Declared place;
} Premise;

typedef struct Routine {
    const char *name;
    size_t leaf; /* of its result */
    const IrKernel *callee;
} Routine;

typedef struct Lower {
    Vm *vm;
    Watch watch;
    const Checked *checked;
    const LowerRequest *request;
    Lowered *lowered;
    Diag *diag;
    Arena scratch;
    IrBuilder builder;
    const Row *arguments;
    const CallChain *calls;
    LIST(OpenNode) open; /* the branches and loops that are being built, outermost first */
    LIST(Store) stores;
    LIST(Capacity) capacities;
    const struct Filling *filling; /* of array.c; or NULL */
    size_t argument_leaves;        /* so far */
    LIST(Cell) cells;
    LIST(IrNode *) params;
    IrNode *positions[POSITION_COUNT][3];
    /* While a branch that gives a function is open, variables live in locals of this block, which outlast it. */
    Declared escape;
    LIST(Rebinding) rebindings; /* to be undone at the end of each nested call, and of the lowering */
    LIST(struct Note *) notes;  /* of overflow.c, by node id; NULL for most */
    LIST(Meeting) meetings;
    struct ExitScope *exit_scope; /* the innermost; exits.h describes these four */
    LIST(struct Exit) exits;
    LIST(struct Skip) skips;
    bool has_scopes;
    LIST(Premise) premises;
    const Intrinsic *collective; /* that is being lowered, or NULL */
    const Row *operands;         /* the two of its function */
    LIST(IrMemory *) exchanges;  /* the shared arrays that all collectives use */
    LIST(Routine) routines;
    Captures routine_captures;
    size_t steps, private_bytes;
    size_t called_nodes; /* that expanding the calls will add, which count towards the limit on a kernel's size */
    int nesting, recursions, loops;
    bool has_all_tables; /* among its stores */
    bool has_failed;
} Lower;

/* lower.c */
/* True if this was the first error, to which the caller may then add. */
bool lower_fail(Lower *lower, Span span, const char *format, ...) PRINTF_LIKE(3);
/* Counts a level of nesting, which the caller takes off again. False past a limit, or after an error. */
bool lower_descend(Lower *lower, Span span);
Row lower_term(Lower *lower, const Term *term);
IrNode *lower_scalar(Lower *lower, const Term *term);
/* The rows of its parts, computed in the host's order. */
Row *lower_parts(Lower *lower, const Term *term);
IrNode *lower_literal(Lower *lower, const Literal *literal, KType *type, Span span);
/* Unless the condition is known to hold. The two values may be NULL. */
void lower_check(Lower *lower, IrNode *holds, IrSite site, IrNode *first, IrNode *second);

/* row.c */
Row row_new(Lower *lower, size_t count);
Row row_of(Lower *lower, IrNode *node);
Row row_zeros(Lower *lower, KType *type);
Row row_part(Row whole, KType *type, size_t part);
void row_place(Row whole, size_t offset, Row part);
Row row_select(Lower *lower, IrNode *condition, Row then, Row otherwise);
IrType *leaf_types(Lower *lower, KType *type, size_t *count);
/* Locals that start as the row; reading them; and writing them. */
Row row_declare(Lower *lower, const char *name, Row initial);
Row row_get(Lower *lower, Row locals);
void row_set(Lower *lower, Row locals, Row value);
void lower_bind(Lower *lower, KVariable *variable, Row value);
/* Gives the variables back the values that they had before all but the first `kept` bindings. */
void lower_unbind(Lower *lower, size_t kept);
/* The current block; and whether what a block declares is visible from there. */
Declared lower_here(const Lower *lower);
bool lower_sees(const Lower *lower, Declared declared);
/* Zeros where the variable is not visible. That is so only in code that cannot run: the body of a closure which a
 * constant condition kept from being made, but which the type of a function still lists. */
Row lower_variable(Lower *lower, const KVariable *variable);
IrNode *lower_int(Lower *lower, int32_t value);
IrNode *lower_bool(Lower *lower, bool value);

/* inputs.c */
/* The parameter for that input, which is added the first time. */
IrNode *lower_input(Lower *lower, Input input, const char *name);
/* For each parameter in turn. Without an outline, it stands for any argument of its type. */
Row lower_argument(Lower *lower, const KVariable *param, const Outline *outline);
Row lower_capture(Lower *lower, const Term *term);
IrNode *lower_position(Lower *lower, Position position, int axis);

/* widths.c */
/* The caller undoes the changes, through the trail. */
void settle_widths(KTypes *types, const Checked *checked);

/* overflow.c */
/* Each is told of a node that has just been built, and returns the one to use: a constant; the result of `a op b`,
 * where b may be NULL; what a branch gives; an IR_GET. */
IrNode *overflow_note_constant(Lower *lower, IrNode *constant, int64_t exact);
IrNode *overflow_note_operation(Lower *lower, const Term *term, IrOp op, IrNode *result, IrNode *a, IrNode *b);
IrNode *overflow_note_choice(Lower *lower, IrNode *result, IrNode *condition, IrNode *then, IrNode *otherwise);
IrNode *overflow_note_read(Lower *lower, IrNode *read);
/* Likewise for the value of any intrinsic, of which max_int and min_int matter. */
Row overflow_note_limit(Lower *lower, const Term *term, Row value);
/* The same constant, built again in the current block. */
IrNode *overflow_copy_constant(Lower *lower, const IrNode *constant);
/* A local's first value counts as one. */
void overflow_note_assignment(Lower *lower, const IrNode *local, IrNode *value);
/* An IR_CONVERT to the term's type, which refuses a constant that has wrapped. */
IrNode *overflow_convert(Lower *lower, const Term *term, IrNode *operand);

/* evaluate.c */
/* The value of an integer that depends only on constants and captures, which it pins. */
bool lower_evaluate(Lower *lower, const IrNode *node, IrBits *bits);

/* control.c */
typedef struct Branch {
    IrNode *node;
    IrBlock *outer;
    Declared outer_escape;
    Row then;
} Branch;

/* Between these calls, the two sides are built. Each gives a value of `type`. */
Branch branch_begin(Lower *lower, IrNode *condition, KType *type, Span span);
void branch_else(Lower *lower, Branch *branch, Row then);
Row branch_end(Lower *lower, Branch *branch, Row otherwise);
/* In place of the last two, for a branch that gives no value and has only its first side. */
void branch_attach(Lower *lower, const Branch *branch);
/* A loop that is not in a block until loop_end. */
IrNode *loop_begin(Lower *lower, IrOp op, IrNode *first, IrNode *last, Span span);
void loop_end(Lower *lower, IrNode *loop, IrBlock *outer);
Row lower_if(Lower *lower, const Term *term);
/* Some of the cases of a TERM_MATCH. */
typedef struct Cases {
    const Term *match;
    KCaseList list;
    Row subject;
    /* Builds the exit that is taken if none matches. NULL if they are exhaustive. */
    void (*otherwise)(Lower *lower, const void *context);
    const void *context;
} Cases;

Row lower_cases(Lower *lower, const Cases *cases);
Row lower_match(Lower *lower, const Term *term);
void lower_while(Lower *lower, const Term *term);
void lower_for(Lower *lower, const Term *term);

/* pattern.c */
IrNode *lower_pattern_test(Lower *lower, const KPattern *pattern, Row value);
void lower_pattern_bind(Lower *lower, const KPattern *pattern, Row value);

/* call.c */
Row lower_call(Lower *lower, const Term *term);
Row lower_recursion(Lower *lower, const Term *term);

/* routine.c */
Row lower_routine(Lower *lower, const Term *term, const Row *args);

/* store.c */
size_t lower_add_store(Lower *lower, Store store);
Row lower_memory_value(Lower *lower, size_t store, IrNode *start, IrNode *length);
Row lower_vector(Lower *lower, Input source, KType *type, const char *name);
/* Names the store of a value that is bound to a variable, and those of its rows, unless they have names. */
void lower_name_store(Lower *lower, const KVariable *variable, Row value);

/* array.c */
Row lower_array(Lower *lower, const Term *term);
Row lower_array_literal(Lower *lower, const Term *term);
/* A TERM_ASSIGN that is_filling. */
void lower_fill(Lower *lower, const Term *term);
/* The element of a store that has `rows`. */
Row lower_own_row(Lower *lower, const Store *store, IrAddress address);
void lower_note_capacity(Lower *lower, const IrNode *length, int32_t capacity);

/* table.c */
Row lower_host_table(Lower *lower, Input source, const Outline *outline, KType *type, const char *name);
Row lower_constant_table(Lower *lower, const Term *term, const Row *elements);
/* After this, no later literal joins the store. It does nothing to any other store. */
void lower_close_table(Lower *lower, Store *store);
/* Of a store that has an owner. */
void lower_refuse_table_write(Lower *lower, const Store *store, Span span);
Row lower_table_element(Lower *lower, Store *store, IrAddress address);

/* fields.c */
void name_fields(Arena *arena, const Kind *kind, IrMemory *memory);
void name_columns(Arena *arena, const struct Table *table, IrMemory *memory);

/* view.c */
/* Notes a vector's form in its store, which has its length. Gives the parameter that every place in it is below. */
IrNode *lower_view(Lower *lower, Store *store);
/* Where in a store's memory an element is, given its indices as they were written and its flat index. */
IrNode *lower_view_place(Lower *lower, const Store *store, Row index, IrNode *flat);

/* ref.c */
/* A TERM_REF or TERM_READ. */
Row lower_conversion(Lower *lower, const Term *term);
/* Reads a value's outer refs until `depth` are left, and updates its type. */
Row lower_contents(Lower *lower, Row value, KType **type, size_t depth);
/* Stores a value in the ref that a TERM_READ reads, from that leaf on. */
void lower_assign_ref(Lower *lower, const Term *read, size_t first_leaf, KType *value_type, Row value);
/* A loop makes each of its refs and arrays in the same storage every time. So this refuses a value that holds one,
 * and is stored in a place that has fewer `loops` around it. */
void lower_check_kept(Lower *lower, KType *type, Row value, int loops);

/* access.c */
Row lower_element(Lower *lower, const Term *term);
void lower_assign(Lower *lower, const Term *term);
/* The index, or 0 where the guard fails. */
IrNode *lower_guarded_index(Lower *lower, IrAddress address);
/* An atomic, a length or an axis. */
Row lower_memory_intrinsic(Lower *lower, const Term *term, const Row *args);

/* intrinsic.c, relation.c and team.c */
Row lower_intrinsic(Lower *lower, const Term *term);
IrNode *lower_relation(Lower *lower, Relation relation, KType *type, Row left, Row right);
IrNode *lower_unsigned_less(Lower *lower, IrNode *left, IrNode *right);
IrNode *lower_compare(Lower *lower, bool is_unsigned, IrNode *left, IrNode *right);
/* Float.min or Float.max, for IR_MIN or IR_MAX; and Float.equal. */
IrNode *lower_float_extreme(Lower *lower, IrOp op, IrNode *a, IrNode *b);
IrNode *lower_float_equal(Lower *lower, IrNode *a, IrNode *b);
/* A position, barrier, fence or warp operation. */
Row lower_team_intrinsic(Lower *lower, const Term *term, const Row *args);

IrNode *lower_lane(Lower *lower);
/* Builds an IR_SYNC operation, and notes it for the convergence check. */
IrNode *lower_meeting(Lower *lower, IrOp op, IrType type, IrNode *a, IrNode *b);
/* The value that a lane in 0..31 holds. */
Row lower_shuffle_from(Lower *lower, Row value, IrNode *lane);

/* collective.c */
Row lower_collective(Lower *lower, const Term *term);

/* convergence.c: on finished IR */
void check_convergence(Lower *lower);
/* The library lays out its kernels' threads as it likes, so a user's function in one has no block to work with. */
void check_independence(Lower *lower);
