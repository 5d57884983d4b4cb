/* Lowering: from checked code, whose types a launch has closed, to IR. */
#pragma once

#include "core/kernel/code/term.h"
#include "core/kernel/lower/formula.h"
#include "core/kernel/lower/table.h"

typedef enum InputKind {
    INPUT_VALUE,
    INPUT_LENGTH,
    INPUT_RANK,
    INPUT_AXIS,
    INPUT_OFFSET, /* of a view, as the next two are */
    INPUT_STRIDE,
    INPUT_END, /* of its span */
    INPUT_THREADS,
} InputKind;

/* Where a launch finds one of the IR's parameters or vectors. */
typedef struct Input {
    InputKind kind;
    const Capture *capture; /* or NULL, for the argument */
    size_t argument;        /* among the leaves of all the arguments, as outline_leaves lists them */
    Table *table;           /* what is bound in place of the capture or argument, if it is an array; or a literal */
    int axis;
    IrType type;
    /* An array's size depends on it, so the IR holds only while it has these bits. */
    bool is_pinned;
    IrBits pinned;
    uint32_t form; /* of a vector: the IR holds only for views of this form */
} Input;

typedef struct Lowered {
    Arena arena;
    IrKernel *ir;
    LIST(Input) scalars;      /* one for each of ir->params */
    LIST(Input) vectors;      /* by slot */
    LIST(Formula *) formulas; /* those that change, operands first */
    LIST(Widening) widenings; /* of those */
} Lowered;

typedef struct LowerRequest {
    const char *name;
    Span span;
    int32_t block[3];
    bool has_threads;
    /* It only looks for the errors that every launch would meet, and the IR is not to be run. */
    bool is_trial;
    bool is_plain; /* for plain source text, so a for loop with an exit stays one */
    /* Of the launch's arguments, and their leaves. NULL if there is no launch. */
    const Outline *const *outlines;
    const Value *args;
} LowerRequest;

/* Either way, the caller releases the arena. False means diag says why. */
bool lower_kernel(Vm *vm, const Checked *checked, const LowerRequest *request, Lowered *lowered, Diag *diag);

/* Whether, with these values for its scalars, no constant wraps before it is widened. If not, diag says why. */
bool lowered_widenings_are_exact(const Lowered *lowered, const IrBits *params, Diag *diag);

/* The host value that an input comes from, given the arguments of a launch and captures that are fresh. */
Value input_value(const Input *input, const Value *args);
/* A host number or bool as a scalar of that type. False if it does not fit. */
bool scalar_of_value(Value value, IrType type, IrBits *bits);
/* Says that a captured integer does not fit, and returns false. */
bool refuse_wide_capture(const Capture *capture, Diag *diag);
