/* The state that the files of core/types share: the checker's, and that of one phrase.
 *
 * A phrase works in its cell's arena. When it has been checked, the types that outlive it are copied into the
 * checker's arena; when it has run, its names join the session's. */
#pragma once

#include "core/types/checker.h"
#include "core/types/module.h"

#include <limits.h>

enum { LEVEL_TOP = 0, LEVEL_GENERIC = INT_MAX };

typedef LIST(Binder *) BinderList;
typedef LIST(Module *) ModuleList;

/* Where phrases are defined: the session, or a library module or a file's module that is being read. */
typedef struct Home {
    struct Home *outer;
    Module scope;   /* all that its phrases have defined or opened */
    Module *module; /* the library module, or NULL */
    Arena arena;    /* of the scope */
} Home;

/* The record types that have a field of one name, newest first. */
typedef struct Homonym {
    const TypeDecl *decl;
    struct Homonym *older;
} Homonym;

struct Checker {
    Arena arena;
    ModuleLoader loader;
    Sink *sink;
    Home session, *home;
    struct Infer *phrase; /* the innermost that awaits a commit or a rollback */
    Module fallbacks;
    Module files;            /* the modules of the files beside the program that have run */
    const char *wanted_file; /* the first other one that the phrase has named, or NULL */
    Module own_types;        /* those that the session declared or included, rather than opened */
    Module *stdlib;
    Module *gateway;  /* Sarek and its like: opening it does nothing, and paths through it lead to Stdlib */
    bool is_ready;    /* all that is predefined has been declared */
    Map library;      /* name -> Module, for those read so far */
    Map declarations; /* "M.t" -> the latest TypeDecl of that name */
    Map homonyms;     /* a field's name -> Homonym */
    Map instances;    /* an instance_key -> the groups of types that were declared under it */
    Map applications; /* the addresses of a functor and its argument -> the result's Module */
    Map tags[2];      /* a tag's name -> its Constructor, without an argument and with one */
    LIST(Source *) functor_sources;
    ModuleList modules;
    BinderList library_binders;
    MemberList answered; /* what the session's last phrase defined, in its cell's arena */
    const TypeDecl *primitives[PRIMITIVE_COUNT];
    size_t exception_count;
    int weak_count;
    unsigned walk;  /* counts the walks over types that mark rows */
    unsigned visit; /* counts the walks of checker_each_global */
};

/* A name that the phrase has brought into scope, and what it meant within the phrase before. */
typedef struct Shadow {
    Space space;
    const char *name;
    void *hidden;
} Shadow;
typedef LIST(Shadow) ShadowList;

/* A type as it was before it was linked or lowered. */
typedef struct Change {
    Type *variable;
    int level;
} Change;

/* An overloaded variable that has yet to be settled; for an integer literal, also the literal. */
typedef struct Pending {
    Type *type;
    const Span *span;
    Literal *literal;
} Pending;
typedef LIST(Pending) PendingList;

/* The definitions without `rec` whose values are being checked, innermost first. */
typedef struct Defining {
    const Let *let;
    const struct Defining *outer;
} Defining;

/* The expression that had the wrong type, which those around it may know more about. */
typedef struct Clash {
    const Expr *expr;
    Type *found, *expected;
    size_t footnotes; /* how many of the diagnostic's are facts; the rest are guesses */
} Clash;

typedef struct Infer {
    Checker *checker;
    struct Infer *outer;
    Home *home;
    Arena *arena;
    Diag *diag;
    LIST(Diag) warnings;

    Module locals;
    ShadowList shadows;
    MemberList members;      /* of the structure being checked */
    const char *module_path; /* of that structure; "" at the top */
    bool is_local;           /* inside an expression, where definitions do not outlive the phrase */
    ModuleList local_modules;
    BinderList globals, fallbacks;
    Map type_variables;   /* those that annotations have named, in the current definition */
    int definition_level; /* around that definition */
    Module warned;        /* the names that were reported as hiding a fallback */

    int level;
    LIST(Change) trail;
    PendingList overloads, literals;
    size_t steps, total_steps, copies; /* towards the limits in unify.h */
    bool is_too_large;                 /* a type passed a limit; from then on every walk over types stops at once */
    bool is_cyclic;                    /* the last unification failed because a type would contain itself */

    bool is_generic;        /* in a signature or a functor's definition, none of which will run */
    bool is_instance;       /* in the body of a functor that is being applied, where signatures hide nothing */
    MemberList mentions;    /* the names that generic code has looked up, with what they meant */
    Map local_applications; /* as the checker's, where either module is local */
    Span phrase_span;
    size_t memory_before; /* in the two arenas, when the phrase began */
    int module_depth;     /* of the copy that is being made */
    bool has_too_many_modules;

    PatternList tag_patterns;             /* of the match whose patterns are being checked */
    const struct Assumption *assumptions; /* of the unification under way */
    const Defining *defining;
    const Expr *leading_let; /* the next `let … in` whose names become fallbacks */
    Type *last_container;    /* of the `v.(i)` whose checking ended last */
    Clash clash;
    bool in_kernel;    /* names are read as kernels read them */
    bool is_tentative; /* a kernel helper is being tried as host code, so an error will be discarded */
    int local_opens;   /* around this point of kernel code */
} Infer;

static inline bool in_library(const Infer *infer) {
    return infer->home->module != NULL;
}

/* Whether its definitions are the library's own, and not those of a library's functor. */
static inline bool defines_library(const Infer *infer) {
    return in_library(infer) && !infer->is_generic && !infer->is_instance;
}

/* Whether its definition, fields and constructors are out of sight. */
static inline bool type_is_hidden(const Infer *infer, const TypeDecl *decl) {
    return decl->is_opaque && !in_library(infer);
}

/* Starts a phrase, or a question about the scope. `diag` may be NULL for a question. */
void infer_begin(Infer *infer, Checker *checker, Arena *arena, Diag *diag);
void infer_end(Infer *infer);
/* An empty diagnostic, shown to the user if the phrase passes. It moves when the next is made. */
Diag *infer_warning(Infer *infer);
/* Forgets all but the first `count` warnings. */
void infer_drop_warnings(Infer *infer, size_t count);

/* Declares the primitive types and the predefined exceptions in Stdlib. */
void predefine(Checker *checker);
