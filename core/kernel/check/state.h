/* What the parts of the kernel checker share.
 *
 * Only the first error is recorded. After it every function still returns something well formed, and kcheck_expr
 * returns at once, so callers need not test for failure. */
#pragma once

#include "core/kernel/check/check.h"

/* One local name, one local exception under the binder of its stamp, or one module that `let open` brought in. */
typedef struct KScope {
    const struct KScope *outer;
    const Binder *binder;
    KVariable *variable;
    struct KFunction *recursive; /* in place of a variable */
    const char *opened;          /* in place of a binder */
} KScope;

/* A function's text, with `fun a -> fun b ->` read as one, and where its free names are found. */
typedef struct KFunction {
    const Expr *syntax;
    const char *name;
    LIST(const Param *) params;
    const Expr *body;
    const KScope *scope;
    const Capture *closure;
    bool is_closure; /* it is that closure, and not a function written inside it */
    bool was_called;
} KFunction;

/* An argument that is evaluated ahead of its call, and kept in a variable. */
typedef struct Operand {
    Label label;
    KVariable *variable;
    Term *value;
    size_t position; /* grows with the place of the parameter that takes it; 0 until one has */
} Operand;
typedef LIST(Operand *) Operands;

/* A function or intrinsic, with the arguments that it has been given so far. */
typedef struct Callable {
    size_t id;
    KFunction *function;
    IntrinsicUse intrinsic;
    const char *name;
    Instance *referrer;
    size_t arity;
    KVariable **given; /* one for each parameter, NULL where it is still wanted */
    Operands surplus;  /* the arguments for the function that it returns */
} Callable;

typedef struct Argument {
    Label label;
    Term *term;
    Operand *operand;  /* or NULL, where the term is evaluated in the call itself */
    bool skips_labels; /* the host has found that the call leaves a labelled parameter for later */
} Argument;
typedef LIST(Argument) Arguments;

typedef struct TypeName {
    const char *name;
    KType *type;
} TypeName;

/* A loop that is being checked, for break and continue. */
typedef struct EnclosingLoop {
    struct EnclosingLoop *outer;
    const Instance *instance; /* in whose text it is */
    Span span;
    bool is_in_body, has_break, has_continue;
} EnclosingLoop;

/* One constructor of the kernel's type exn. A local exception is a new one at each evaluation, which is told by its
 * declaration if that is in the kernel, and otherwise by the stamp that the host gave it. */
typedef struct KException {
    const Constructor *constructor;
    const KScope *declaration;
    Value stamp;
    const char *host_argument; /* what it carries that kernels lack, or NULL. Then it can only be in a pattern */
} KException;

typedef struct Exceptions {
    KType *type; /* NULL until it is mentioned */
    TypeDecl *decl;
    LIST(KException) all;
} Exceptions;

typedef struct KCheck {
    Vm *vm;
    Watch watch;
    Arena *arena;
    KTypes types;
    Captures *captures;
    Diag *diag;
    LIST(Diag) lints; /* the first few; they are shown once a whole kernel has passed */
    Checked *checked;
    const KScope *scope;
    const Capture *closure; /* whose free names those outside the scope are */
    Instance *instance;
    const TypeDecl *wanted; /* the type that the place of the current expression calls for, or NULL */
    EnclosingLoop *loop;    /* the innermost, or NULL */
    Exceptions exceptions;
    TermList terms;
    size_t size, callable_count, operand_count;
    int nesting;
    bool has_refs;
    LIST(const Field *) assigned_fields; /* of records that are not elements */
    bool has_wide_ints; /* after pragma ["sarek.wide_int"], the host's `int` takes its width from context */
    bool has_failed;
    bool is_host_only; /* the error is about something that kernels lack */
    Instance *failed_in;
} KCheck;

/* report.c and hints.c */
/* True if this was the first error, to which the caller may then add. */
bool kcheck_fail(KCheck *check, Span span, const char *format, ...) PRINTF_LIKE(3);
/* "`what` cannot be used in a kernel", for something that only the host has. */
bool kcheck_refuse(KCheck *check, Span span, const char *what);
/* False after an error. An interrupt, or a lack of memory, is recorded as one. */
bool kcheck_poll(KCheck *check);
void kcheck_refuse_host_assignment(KCheck *check, Span span);
void kcheck_refuse_function(KCheck *check, Span span, const char *library_name);
void kcheck_unknown_name(KCheck *check, const Path *path);
const char *kcheck_show(KCheck *check, KType *type);
/* "a float32", "an int32 vector" */
const char *kcheck_a(KCheck *check, KType *type);
/* Adds where the two types come from, and how to get from one to the other. */
void kcheck_explain(KCheck *check, KType *expected, const Term *found);
/* Adds what a function that was meant as a value still lacks. */
void kcheck_explain_function(KType *type, Diag *diag);
/* Unifies, or reports that `role`, such as "an index", should have the expected type. `role` may be NULL. */
void kcheck_expect(KCheck *check, const Term *term, KType *expected, const char *role);
void kcheck_expect_tag(KCheck *check, const Term *term, KTag tag, const char *role);
/* Adds the calls that led to the error, and moves it out of the library's code. */
void kcheck_finish_report(KCheck *check);

/* term.c */
/* A type can grow after its term is made, so each is measured again at the end. */
void term_limit_type(KCheck *check, Term *term);
Term *term_new(KCheck *check, TermKind kind, KType *type, Span span);
/* Any of the three may be NULL. */
Term *term_of(KCheck *check, TermKind kind, KType *type, Span span, Term *first, Term *second, Term *third);
Term *term_unknown(KCheck *check, Span span);
Term *term_constant(KCheck *check, const Literal *literal, Span span);
Term *term_simple(KCheck *check, LiteralKind kind, int64_t integer, Span span);
Term *term_variable(KCheck *check, KVariable *variable, Span span);
/* `ref value` and `!ref`. Until kcheck_refs, a ref has the type of its contents. */
Term *term_ref(KCheck *check, Term *value, Span span);
Term *term_read(KCheck *check, Term *ref, Span span);
Term *term_tuple(KCheck *check, TermList parts, Span span);
Term *term_part(KCheck *check, Term *whole, size_t index, Span span);
Term *term_construct(KCheck *check, KType *variant, size_t index, Term *payload, Span span);
Term *term_let(KCheck *check, KPattern *pattern, Term *value, Term *body);
Term *term_let_variable(KCheck *check, KVariable *variable, Term *value, Term *body);
KVariable *kvariable_new(KCheck *check, const char *name, KType *type, Span span);
KPattern *kpattern_new(KCheck *check, KPatternKind kind, KType *type, Span span);
KPattern *kpattern_of_variable(KCheck *check, KVariable *variable);
KType *kcheck_literal_type(KCheck *check, const Literal *literal, Span span);
KType *kcheck_scalar(KCheck *check, KTag tag);
KType *kcheck_open(KCheck *check, KSet allowed);
void kcheck_declare(KCheck *check, KScope entry);
const KScope *kcheck_find_local(const KCheck *check, const Binder *binder);

/* annotation.c */
KType *kcheck_annotation(KCheck *check, const TypeExpr *annotation);
/* A fresh instance of a record or variant, or of a host type. */
KType *kcheck_declared_type(KCheck *check, const TypeDecl *decl, Span span);
KType *kcheck_host_type(KCheck *check, Type *type, Span span);
/* What an exception carries. If kernels lack that, `lacking` names it, and the type is open. */
KType *kcheck_payload_type(KCheck *check, const Constructor *exception, Span span, const char **lacking);
const TypeDecl *kcheck_option_decl(KCheck *check);
/* The declaration that a pattern's annotation names, or NULL. */
const TypeDecl *annotated_decl(const Pattern *pattern);

/* lints.c: each looks at a checked term whose value is dropped, given to `ignore` or `let _`, or read with `!`. */
void lint_statement(KCheck *check, const Term *term);
void lint_ignored(KCheck *check, const Term *term);
void lint_read(KCheck *check, const Term *operand, Span span);
/* These look at what was written. */
void lint_let(KCheck *check, const Let *let);
void lint_handler(KCheck *check, const Pattern *pattern);
void lint_for(KCheck *check, const Expr *loop);
/* Shows the warnings, or only frees them. */
void lints_finish(KCheck *check, bool are_shown);

/* expr.c */
Term *kcheck_expr(KCheck *check, const Expr *expr);
/* Where several types share a field or a constructor, `wanted` is preferred, as on the host. It may be NULL. */
Term *kcheck_expr_as(KCheck *check, const Expr *expr, const TypeDecl *wanted);
/* The type of a branch that gives `next` where those before it gave `so_far`, as `first` does. */
KType *kcheck_join(KCheck *check, KType *so_far, const Term *first, const Term *next);

Term *kcheck_condition(KCheck *check, const Expr *expr);

/* match.c */
Term *kcheck_match(KCheck *check, const Expr *expr);
Term *kcheck_try(KCheck *check, const Expr *expr);

/* exits.c. Those that take a call read its syntax. */
Term *kcheck_exit(KCheck *check, const Intrinsic *row, const Expr *call);
Term *kcheck_failure(KCheck *check, const Intrinsic *row, const Expr *call);
Term *kcheck_raise(KCheck *check, const char *name, Term *exception, Span span);

/* exceptions.c */
KType *kcheck_exception_type(KCheck *check);
void kcheck_declare_exception(KCheck *check, const Constructor *constructor);
/* Each gives the exception's index among the constructors of that type. */
size_t kcheck_named_exception(KCheck *check, const Constructor *constructor, Span span);
size_t kcheck_captured_exception(KCheck *check, Value exception, Span span);
/* Refuses one whose arguments only the host has. False after an error. */
bool kcheck_can_make_exception(KCheck *check, size_t index, Span span);
/* Whether it is one that the host raises where a kernel faults. */
bool kcheck_is_fault(KCheck *check, const Constructor *exception);

/* collective.c */
Term *kcheck_collective(KCheck *check, const Intrinsic *row, TermList args, Span span);

/* name.c */
/* The intrinsic that a name stands for, if it does. */
IntrinsicUse kcheck_intrinsic_named(KCheck *check, const Expr *expr);
Term *kcheck_name(KCheck *check, const Expr *expr);
/* What a name, or a field of one, captures. NULL for anything else. */
Capture *kcheck_capture_path(KCheck *check, const Expr *expr);
Term *kcheck_capture(KCheck *check, Capture *capture, Span span);

/* let.c */
Term *kcheck_let(KCheck *check, const Expr *expr);
Term *kcheck_let_item(KCheck *check, const Expr *expr);

/* data.c */
Term *kcheck_record(KCheck *check, const Expr *expr);
Term *kcheck_field(KCheck *check, const Expr *expr);
Term *kcheck_set_field(KCheck *check, const Expr *expr);
Term *kcheck_construct(KCheck *check, const Expr *expr);
/* An int32, or one for each axis. */
void kcheck_subscript(KCheck *check, const Term *index);
Term *kcheck_element(KCheck *check, Term *memory, Term *index, Span span);
Term *kcheck_assign(KCheck *check, Term *place, Term *value, Span span);
/* These narrow `type` to the record or variant that has the name, and give the name's index. False after an error. */
bool kcheck_select_field(KCheck *check, KType *type, const FieldName *name, size_t *index);
bool kcheck_select_constructor(KCheck *check, KType *type, const Path *path, const Constructor *resolved,
                               bool has_argument, size_t *index);
/* Records the fields that are assigned in the elements of OCaml's arrays, which only the final types tell from vectors.
 */
void kcheck_note_element_fields(KCheck *check);

/* arrays.c */
Term *kcheck_array_literal(KCheck *check, const Expr *expr);
/* Array.init, or else Array.make. */
Term *kcheck_filled_array(KCheck *check, bool calls_function, TermList args, Span span);
Term *kcheck_table(KCheck *check, Capture *capture, Span span);

/* pattern.c */
/* Brings its variables into scope. */
KPattern *kcheck_pattern(KCheck *check, Pattern *pattern, const Term *subject);
/* Likewise, for a pattern that must match every value. */
KPattern *kcheck_sure_pattern(KCheck *check, Pattern *pattern, const Term *subject);
/* A value that no checked case matches, as a pattern; NULL if there is none. */
const char *kcheck_missed_value(KCheck *check, const Case *cases, size_t count, Span span);

/* call.c */
KFunction *kfunction_new(KCheck *check, const Expr *syntax, const Capture *closure, const KScope *scope);
Term *kcheck_function_value(KCheck *check, KFunction *function, Span span);
Term *kcheck_intrinsic_value(KCheck *check, IntrinsicUse use, const char *name, Span span);
Term *kcheck_application(KCheck *check, const Expr *expr);
Term *kcheck_apply(KCheck *check, Term *callee, Arguments args, Span span);
/* Applies a function to new TERM_ARGUMENTs of those types, one for each parameter that it still wants. */
Term *kcheck_apply_open(KCheck *check, Term *callee, KSet allowed, KVariableList *params);

/* inline.c */
/* One argument for each parameter, an optional one as an option. */
Term *kcheck_call(KCheck *check, const Callable *callable, TermList args, Span span);

/* refs/ and aliases/: two passes over the whole of the checked code, in this order. */
/* The arguments of a kernel are plain values, while those of a helper may be anything. */
void kcheck_refs(KCheck *check, bool arguments_are_plain);
void kcheck_aliases(KCheck *check, bool is_kernel);

/* builtin.c and forms.c */
Term *kcheck_intrinsic(KCheck *check, IntrinsicUse use, const char *name, TermList args, Span span);
/* With has_wide_ints, lets an int32 that may be an int on the host, such as a length, take its width from context. */
Term *kcheck_as_host_int(KCheck *check, Term *term);
bool intrinsic_reads_syntax(const Intrinsic *row);
/* An application of such an intrinsic; or, with no arguments, its bare name, which is an error. */
Term *kcheck_form(KCheck *check, const Intrinsic *row, const Expr *expr);
/* The value of a let%shared, whose elements have that type. */
Term *kcheck_shared_array(KCheck *check, const Expr *value, KType *element);
