/* Lowering exits: break, continue, return and raise.
 *
 * The IR has no jumps. So while terms are lowered, an exit only sets the flag of its destination, which is the end of
 * a scope around it, and a scope is a branch whose condition is the constant true. Once the whole kernel is built,
 * structure.c puts whatever an exit skips under a condition. No pass or back end ever knows of exits. */
#pragma once

#include "core/kernel/lower/state.h"

/* One way of leaving a scope. A handler's scope has one for each exception, so that a thread's own exception does not
 * make one that the whole block raises seem to vary. */
typedef struct Destination {
    const IrNode *scope;
    IrNode *flag;     /* a local from outside the scope */
    size_t exception; /* for a handler: which one, and the locals that hold its arguments */
    Row payload;
    size_t exit_count, last_exit;
} Destination;

typedef struct ExitScope {
    struct ExitScope *outer;
    ExitKind kind;
    const Term *match; /* that has the handlers */
    Branch branch;
    LIST(Destination *) destinations;
} ExitScope;

enum { EXIT_CONDITIONS = 4 };

typedef struct Exit {
    const IrNode *set;
    const IrBlock *block; /* that holds it */
    const Destination *destination;
    /* For messages. */
    const char *word;
    Span span;
    const CallChain *calls;
    const IrNode *branches[EXIT_CONDITIONS]; /* the innermost around it, then NULLs */
} Exit;

/* A branch or loop whose contents those exits skip. */
typedef struct Skip {
    const IrNode *control;
    LIST(const Exit *) exits;
} Skip;

/* exits.c */
/* Between these calls the scope's contents are built. They give a value of `type`, which is not defined after an exit.
 */
void scope_begin(Lower *lower, ExitScope *scope, ExitKind kind, KType *type);
Row scope_end(Lower *lower, ExitScope *scope, Row value);
/* The scope's destination for that exception, or for 0 in a scope of another kind. It is added the first time. */
Destination *scope_destination(Lower *lower, ExitScope *scope, size_t exception);
/* Declares locals that start as zeros, just before the scope, for values like these. */
Row scope_declare(Lower *lower, const ExitScope *scope, Row like);
void exit_to(Lower *lower, Destination *destination, const char *word);
/* Whether the current block has an exit of its own already, so that nothing more in it can run. */
bool lower_has_left(const Lower *lower);
void lower_exit(Lower *lower, const Term *term);

/* exceptions.c */
void lower_raise(Lower *lower, const Term *term);
/* A TERM_MATCH that has handlers. */
Row lower_handled(Lower *lower, const Term *term);

/* structure.c */
void structure_exits(Lower *lower);
