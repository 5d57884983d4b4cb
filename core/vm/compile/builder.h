/* One function's bytecode while it is being made, and the parts of the compiler that make it.
 *
 * Registers are handed out as a stack, and a call's frame begins above all that are in use. Code writes its target
 * last, so a target may be a variable that the same expression reads. A global that has its value is a constant. */
#pragma once

#include "core/vm/code.h"

typedef struct Compiler {
    Vm *vm;
    Value owner;
    Arena *arena; /* the cell's */
    Arena scratch;
    Diag *diag; /* the code made after an error is thrown away */
} Compiler;

typedef enum LocalForm {
    LOCAL_VALUE,
    LOCAL_VARIABLE, /* a ref that is only read and assigned: the register holds its contents */
    LOCAL_BOXED,    /* a member of a let rec that is still to be made: the register holds a tuple of it */
} LocalForm;

typedef struct Local {
    Binder *binder;
    Register place;
    LocalForm form;
} Local;

typedef struct Builder {
    Compiler *compiler;
    struct Builder *outer;
    LIST(Instruction) instructions;
    size_t latest_label;
    LIST(Span) spans;
    Span span; /* of the instructions being emitted */
    LIST(Local) locals;
    Register free_register;
    Code code; /* all but its instructions; last, since it ends in an open array */
} Builder;

/* Where an expression's value goes: a register, or one of these. */
typedef int32_t Target;
enum { TARGET_NONE = INT32_MIN, TARGET_RETURN };

/* Jumps to a place that is still to come. {0} is none. */
typedef struct Jumps {
    int32_t latest; /* its position plus one; until it lands, its c holds the one before */
} Jumps;

/* The locals and registers in use at some point, to go back to. */
typedef struct Scope {
    size_t local_count;
    Register free_register;
} Scope;

/* The word of a record that e.field or e.field <- v names, for OP_GET and OP_SET. */
static inline int32_t word_of_field(const Expr *expr) {
    return FIRST_FIELD_WORD + (int32_t)expr->field.name.field->index;
}

/* builder.c */

#define EMIT(builder, ...) builder_emit(builder, (Instruction){.op = __VA_ARGS__})
#define EMIT_JUMP(builder, jumps, ...) builder_emit_jump(builder, jumps, (Instruction){.op = __VA_ARGS__})

/* `outer` builds the enclosing function, and is NULL for a phrase. */
Builder builder_start(Compiler *compiler, Builder *outer, Span span);
/* False once the cell's watch has stopped. The error is then recorded, so nothing more need be emitted. */
bool builder_step(Builder *builder);
/* The code is rooted. */
const Code *builder_finish(Builder *builder);

void builder_emit(Builder *builder, Instruction instruction);
void builder_emit_jump(Builder *builder, Jumps *jumps, Instruction instruction);
/* Marks the next instruction as one that is jumped to. */
size_t builder_place_label(Builder *builder);
void builder_emit_jump_back(Builder *builder, size_t label, Instruction instruction);
/* Aims the jumps at the next instruction. */
void builder_land(Builder *builder, Jumps jumps);
/* Keeps the value alive as long as the code. */
Value builder_keep(Builder *builder, Value value);

Register builder_reserve(Builder *builder, size_t count);
Scope builder_scope(const Builder *builder);
void builder_restore(Builder *builder, Scope scope);
/* The target if it is a register, else a new one: for builder_deliver to finish with. */
Register builder_register_for(Builder *builder, Target target);
void builder_deliver(Builder *builder, Register value, Target target);
void builder_deliver_constant(Builder *builder, Value value, Target target);
/* Ends one of several branches, unless it has returned. */
void builder_leave_branch(Builder *builder, Jumps *ends, Target target);

void builder_declare(Builder *builder, Binder *binder, Register place, LocalForm form);
/* In this function alone; NULL if it has none. */
Local *builder_find_local(const Builder *builder, const Binder *binder);
/* Its place among the function's captures, where it is added if need be; -1 if no enclosing function binds it. */
int32_t builder_find_capture(Builder *builder, const Binder *binder);

/* expr.c */

void compile_expr(Builder *builder, const Expr *expr, Target target);
/* The value of a literal, a constant constructor or a global; else 0. */
Value compile_time_value(Builder *builder, const Expr *expr);
Value compile_literal(Builder *builder, const Literal *literal);
/* The register that holds the value: a local's own, else a new one. A variable's is good until it is assigned. */
Register compile_operand(Builder *builder, const Expr *expr);
/* Likewise, for the stamp of a local exception. */
Register compile_stamp(Builder *builder, const Constructor *exception);
/* As compile_operand, but nothing assigns to it. */
Register compile_stable_operand(Builder *builder, const Expr *expr);
/* Both evaluate from right to left. A row is consecutive new registers, and the first is returned. */
void compile_operands(Builder *builder, size_t count, const Expr *const *exprs, Register *registers);
Register compile_row(Builder *builder, size_t count, const Expr *const *exprs);

/* data.c */

void compile_construction(Builder *builder, const Expr *expr, Register result);
/* What makes a constructor application, list or record; NULL for a tuple. */
const Constructor *expr_constructor(Builder *builder, const Expr *expr);
void compile_set_field(Builder *builder, const Expr *expr);

/* control.c */

/* Jumps if the condition equals `sense`, else falls through. */
void compile_condition(Builder *builder, const Expr *expr, bool sense, Jumps *jumps);
void compile_truth_value(Builder *builder, const Expr *expr, Target target);
void compile_if(Builder *builder, const Expr *expr, Target target);
void compile_while(Builder *builder, const Expr *expr);
void compile_for(Builder *builder, const Expr *expr);
void compile_assert(Builder *builder, const Expr *expr);

/* match.c */

/* Declares the pattern's names, or raises Match_failure. */
void compile_binding_pattern(Builder *builder, const Pattern *pattern, Register subject);
/* let pattern = value */
void compile_destructuring(Builder *builder, const Pattern *pattern, const Expr *value);
void compile_match(Builder *builder, const Expr *expr, Target target);
void compile_try(Builder *builder, const Expr *expr, Target target);

/* bind.c. The names stay declared until the caller closes its scope. */

/* `body` is all that can see the names, or NULL if that is not known. */
void compile_definitions(Builder *builder, const Let *let, const Expr *body);
void compile_item(Builder *builder, const Item *item);

/* recursive.c */

void compile_recursive_definitions(Builder *builder, const Let *let);

/* closure.c */

/* Of an EXPR_FUN or EXPR_KERNEL. `name` is the binder that it is the value of, or NULL. */
void compile_closure(Builder *builder, const Expr *expr, Binder *name, bool is_recursive, Register result);

/* apply.c */

void compile_apply(Builder *builder, const Expr *expr, Target target);
/* Applies a value of the library's to one argument. */
void compile_library_call(Builder *builder, const char *name, Register argument, Register result);

/* primitive.c: library functions whose full applications become instructions. */

typedef enum InlineForm {
    INLINE_NONE,
    INLINE_OPERATION, /* the opcode, on its arguments */
    INLINE_STEP,      /* succ and pred */
    INLINE_COMPARISON,
    INLINE_NOT,
    INLINE_IGNORE,
    INLINE_RAISE,
    INLINE_PART, /* fst and snd */
    INLINE_SET_INDEX,
    INLINE_REF,
    INLINE_DEREFERENCE,
    INLINE_ASSIGN,
    INLINE_INCREMENT,
    INLINE_PIPE,
    INLINE_APPLY,
} InlineForm;

enum { MOST_INLINE_ARGUMENTS = 3 };

typedef struct InlineCall {
    InlineForm form;
    const struct InlineRow *row;
    const Expr *args[MOST_INLINE_ARGUMENTS];
} InlineCall;

/* INLINE_NONE for any other expression. */
InlineCall inline_call_of(const Expr *expr);
/* For any form but INLINE_PIPE and INLINE_APPLY. */
void compile_inline_call(Builder *builder, const InlineCall *call, Target target);
void compile_comparison(Builder *builder, const InlineCall *call, bool sense, Jumps *jumps);

/* uses.c: questions about the elaborated tree. */

bool expr_mentions(const Expr *expr, const Binder *binder);
bool expr_assigns(const Expr *expr, const Binder *binder);
/* Whether the ref is used other than by !, :=, incr and decr, or from inside a function. */
bool expr_escapes(const Expr *expr, const Binder *binder);
