/* Host type checking: the session's names, and inference over one phrase at a time.
 *
 * In a signature, a few variable names stand for the host's overloads:
 *   'size      an int, a pair of ints or a triple
 *   'integer   int, int32 or int64
 *   'extent    a 'size, and then 'filled is the 'a vector that is made; or an 'a vector, and then 'filled is unit
 *   'code      kernel code: a `fun` written there is not checked on the host; any other function is accepted
 * Each is settled when its `let` generalises, except that a user's function stays generic in the first two, and in
 * whether it indexes an array or a vector.
 * A direct launch is elaborated to `Execute.launch k device grid block threads [| arguments |]`, whose labels are
 * options and whose arguments are plain values of any type. */
#pragma once

#include "core/base/pretty.h"
#include "core/base/sink.h"
#include "core/types/type.h"

typedef struct Checker Checker;

/* The library is read on demand, in the middle of checking whichever phrase first names a module. */
typedef struct ModuleLoader {
    void *context;
    /* Defines the module, between checker_begin_module and checker_end_module. False if the library has none. */
    bool (*load)(void *context, const char *name);
    /* Likewise adds the seldom used rest of a module that has been loaded, if it has any. */
    void (*load_rest)(void *context, const char *name);
    /* The name of each library module in turn, then NULL. */
    const char *(*name_at)(void *context, size_t index);
    /* Whether kernel code has the name built in, for the message when host code uses it. */
    bool (*is_kernel_name)(const char *name);
    /* Whether a file of the user's would define the module. */
    bool (*has_file)(void *context, const char *name);
} ModuleLoader;

/* Knows the primitive types and the predefined exceptions. Warnings go to the sink. */
Checker *checker_create(ModuleLoader loader, Sink *sink);
void checker_destroy(Checker *checker);

/* Checks and resolves a phrase. Whether or not that succeeds, a commit or a rollback follows. */
bool checker_check(Checker *checker, Arena *cell, Item *item, Diag *diag);
/* For a phrase with no syntax, whose types its caller unifies: the first stands for checker_check's start, and the
 * second for its end. False means diag says why. */
struct Infer *checker_begin_phrase(Checker *checker, Arena *arena, Diag *diag);
bool checker_settle_phrase(Checker *checker);
/* The phrase ran: its names become visible. */
void checker_commit(Checker *checker);
/* It failed: its names are forgotten. */
void checker_rollback(Checker *checker);

/* Until the matching end, phrases define that library module, and see only Stdlib and the library. The module
 * "Stdlib" is always open. A library binding marked [@@private] is hidden from users. Modules may nest in time. */
void checker_begin_module(Checker *checker, const char *name);
Binder *checker_declare_builtin(Checker *checker, const char *name, const char *signature, const char *doc, Diag *diag);
void checker_end_module(Checker *checker);

/* After a check that failed only for want of the module of a file: its name, in the cell's arena. Otherwise NULL. */
const char *checker_take_wanted_file(Checker *checker);
/* Between these, which nest, phrases see nothing that the session has defined. If they define the module, it is from
 * then on found wherever its name would be unbound. */
void checker_begin_file(Checker *checker);
void checker_end_file(Checker *checker, const char *module);
bool checker_has_file(const Checker *checker, const char *module);

/* A library value by its library_name, private or not, loading its module if need be. NULL if there is none. */
Binder *checker_library_value(Checker *checker, const char *name);
/* A predefined or library constructor: "Some", "::", "Failure", "Kernel_fault", "Sys.Break". NULL if there is none. */
const Constructor *checker_library_constructor(Checker *checker, const char *name);
const TypeDecl *checker_primitive(const Checker *checker, Primitive primitive);

/* Visits every global that a later phrase could name, and those of phrases being run: the collector's roots. */
void checker_each_global(Checker *checker, void (*visit)(void *context, Binder *binder), void *context);

/* One answer of the toplevel. With a binder or `is_result`, it shows a value, of that type. */
typedef struct Answer {
    const struct Member *member; /* what was defined, or NULL */
    Type *type;
    const Binder *binder;
    bool is_result; /* shows the value of the phrase itself: an expression, or `let _ = e` */
} Answer;
typedef LIST(Answer) AnswerList;

/* What a phrase that has just been committed answers. */
AnswerList checker_answers(Checker *checker, Arena *arena, const Item *item);
/* Opens a box and prints "val n : int =", "- : float =" or "type t = A | B". The caller adds any value, and closes. */
void checker_open_answer(Checker *checker, const Answer *answer, Pretty *pretty);
/* "Light." where the constructor or its record's fields need that prefix in the current scope, else "". */
const char *checker_qualifier(Checker *checker, Arena *arena, const Constructor *constructor);

/* The names that could replace text[*start, cursor), with repeats: values, constructors, modules, fields or labels. */
NameList checker_complete(Checker *checker, Arena *arena, const char *text, size_t cursor, size_t *start);
/* The value that a name such as "List.map" has for the user, or NULL. */
const Binder *checker_find_value(Checker *checker, const char *name);
/* On one line: the type of a value or a field, less any optional parameters; or else "constructor", "module" or "type".
 * NULL if it is none of them.
 */
const char *checker_summarise(Checker *checker, Arena *arena, const char *name, bool is_field);
/* Appends the signature and documentation of a value, constructor, type or module, such as "List.map". */
bool checker_describe(Checker *checker, const char *name, Buffer *out);
