/* Checked kernel code: a typed tree in which every name is resolved and every call carries its own copy of the callee.
 *
 * Types may still be open; a launch closes them for as long as the tree is being lowered. */
#pragma once

#include "core/kernel/code/capture.h"
#include "core/kernel/code/intrinsic.h"

/* What a kernel may come to once its helpers are inlined. */
enum { KERNEL_MAX_SIZE = 200000, KERNEL_MAX_NESTING = 4000 };
#define KERNEL_TOO_LARGE "this kernel is too large: with its helpers inlined, it has more than %d operations"
#define KERNEL_TOO_DEEP "this kernel is too deep: with its helpers inlined, it nests more than %d levels"

typedef struct Term Term;
typedef LIST(Term *) TermList;

/* For the lowering: the block of the IR in which something is declared, and how many branches and loops lie around it.
 */
typedef struct Declared {
    IrBlock *block;
    size_t nesting;
    int loops; /* the loops alone */
} Declared;

typedef struct KVariable {
    const char *name; /* or NULL */
    KType *type;
    Span span;
    bool is_parameter;
    bool is_mutable;   /* it is defined as a new ref */
    bool is_assigned;  /* a field of it */
    bool is_carried;   /* a parameter that a recursive call changes */
    struct Refs *refs; /* for check/refs/ */
    uint32_t slots;    /* for check/aliases/ */
    IrNode **leaves;   /* for the lowering: its value, or the locals that hold it */
    Declared declared; /* likewise */
} KVariable;
typedef LIST(KVariable *) KVariableList;

typedef enum KPatternKind {
    KPATTERN_ANY,
    KPATTERN_BIND,      /* parts[0] as variable */
    KPATTERN_CONSTANT,  /* literal */
    KPATTERN_RANGE,     /* `index` characters, from literal on */
    KPATTERN_TUPLE,     /* parts; for a record, every field in order */
    KPATTERN_CONSTRUCT, /* the constructor `index`, of parts[0] */
    KPATTERN_OR,
} KPatternKind;

typedef struct KPattern {
    KPatternKind kind;
    KType *type;
    Span span;
    bool binds; /* whether any variable is in it */
    LIST(struct KPattern *) parts;
    KVariable *variable;
    Literal literal;
    size_t index;
} KPattern;

typedef struct KCase {
    KPattern *pattern;
    Term *guard; /* or NULL */
    Term *body;
    bool is_handler; /* its pattern is for an exception that the subject raises */
} KCase;
typedef LIST(KCase) KCaseList;

/* One inlined call of a function. */
typedef struct Instance {
    struct KFunction *function;
    const char *name;
    Span call;
    struct Instance *caller;
    struct Instance *referrer; /* in whose text the function was named or written */
    KVariableList params;
    Term *body; /* NULL while it is being checked */
    KType *result;
    TermList recursions;
    size_t jump_count; /* the recursions that are tail calls */
    int inline_limit;  /* of sarek.inline, or -1 */
    LIST(struct TypeName) type_names;
    struct Refs *refs;             /* of the result, for check/refs/ */
    struct Visit *visit;           /* for check/aliases/ */
    struct Activation *activation; /* for the lowering */
} Instance;

typedef enum TermKind {
    TERM_CONSTANT,  /* literal */
    TERM_ARGUMENT,  /* the launch's argument `index` */
    TERM_CAPTURE,   /* the scalar, vector or table in `capture` */
    TERM_FUNCTION,  /* the callable `index` */
    TERM_VARIABLE,  /* variable */
    TERM_TUPLE,     /* parts; a record too */
    TERM_CONSTRUCT, /* the constructor `index`, of parts[0] */
    TERM_PART,      /* the part `index` of parts[0] */
    TERM_ELEMENT,   /* parts[0].(parts[1]) */
    TERM_REF,       /* a new ref that holds parts[0]; with `capture`, the host's */
    TERM_READ,      /* parts[0], with those of its refs read that this term's type lacks */
    TERM_ASSIGN,    /* parts[0] <- parts[1]; the place is a read or an element, or a field of one or of a variable */
    TERM_ARRAY,     /* of the size or shape parts[0], or with one element for each block_dim_x */
    TERM_ARRAY_LITERAL, /* parts; with `capture`, the host's */
    TERM_LET,           /* let pattern = parts[0] in parts[1] */
    TERM_SEQUENCE,      /* parts */
    TERM_IF,            /* if parts[0] then parts[1] else parts[2] */
    TERM_MATCH,         /* match parts[0] with cases */
    TERM_WHILE,         /* while parts[0] do parts[1] */
    TERM_FOR,           /* for pattern = parts[0] to parts[1] do parts[2] */
    TERM_ASSERT,        /* parts[0]; with `text`, the message of a failwith */
    TERM_EXIT,          /* the ExitKind `index`: break, continue or return */
    TERM_RAISE,         /* parts[0] */
    TERM_COLLECTIVE,    /* intrinsic, of each thread's parts[0]; parts[1] combines two TERM_OPERANDs */
    TERM_OPERAND,       /* the left one for `index` 0, and the right one for 1 */
    TERM_PRINT,         /* the format `text`, of parts */
    TERM_INTRINSIC,     /* intrinsic, of parts */
    TERM_CALL,          /* instance, of parts */
    TERM_RECURSE,       /* the enclosing instance, of parts */
    TERM_UNKNOWN,       /* a call of a function that cannot be told; also whatever follows an error */
} TermKind;

struct Term {
    TermKind kind;
    bool is_jump;                 /* TERM_RECURSE in tail position */
    bool downwards;               /* TERM_FOR */
    bool has_break, has_continue; /* a loop */
    bool unroll;                  /* a loop */
    bool is_shared;               /* TERM_ARRAY */
    bool is_filling;              /* the TERM_ARRAY of Array.make or Array.init, and the TERM_ASSIGN that fills it */
    bool is_from_left;            /* a TERM_TUPLE that is matched: its parts are evaluated from left to right */
    bool wraps_on_host;           /* a TERM_INTRINSIC that works on int32s there too */
    bool is_host_code;            /* it is in a function that the host has checked, and may run */
    KType *type;
    Span span;
    TermList parts;
    const Capture *capture; /* the host's value that it stands for, or NULL */
    struct Refs *refs;      /* for check/refs/ */
    union {
        const Literal *literal;
        size_t index;
        KVariable *variable;
        KPattern *pattern;
        KCaseList cases;
        const char *text; /* also the name of a TERM_ARRAY or TERM_REF, or NULL */
        const Intrinsic *intrinsic;
        Instance *instance;
    };
};

/* Which of its parts a term evaluates at that step. As on the host, operands go from right to left. */
static inline size_t term_part_at_step(const Term *term, size_t step) {
    return term->is_from_left ? step : term->parts.count - 1 - step;
}

/* Whether control may never get past the term itself, which then has whatever type its place calls for. */
static inline bool term_may_leave(const Term *term) {
    return term->kind == TERM_ASSERT || term->kind == TERM_EXIT || term->kind == TERM_RAISE;
}

static inline bool term_has_handlers(const Term *match) {
    for (size_t i = 0; i < match->cases.count; i++)
        if (match->cases.items[i].is_handler)
            return true;
    return false;
}

/* The variable, element or other value that a chain of fields starts from. */
static inline const Term *term_root(const Term *place) {
    while (place->kind == TERM_PART)
        place = place->parts.items[0];
    return place;
}

/* The field that a TERM_PART selects, or NULL if it is an item of a tuple. */
static inline const Field *term_field(const Term *part) {
    return ktype_field(part->parts.items[0]->type, part->index);
}

/* A kernel, helper or library routine, applied to one TERM_ARGUMENT for each parameter. */
typedef struct Checked {
    KVariableList params;
    Term *body;
    LIST(const Capture *) vectors; /* that it captures */
    TermList tables;               /* each mention of a captured array */
    TermList open_floats;          /* the terms that make a float of a width that is not decided yet */
    bool has_return;
    bool takes_function; /* whether it captures a function that may differ from one closure to the next */
    Span user_span;      /* in a kernel of the library's, the first of the user's functions that it calls */
} Checked;
