/* Inference over syntax. An expression or pattern is checked against the type that its place expects, which may be a
 * new variable. Whatever returns false or NULL has recorded why in the phrase's diagnostic. */
#pragma once

#include "core/types/explain.h"
#include "core/types/row.h"
#include "core/types/scope.h"
#include "core/types/show.h"
#include "core/types/unify.h"

/* annotation.c */

/* Variables that it names are shared with the rest of the definition. */
Type *annotation_type(Infer *infer, TypeExpr *written);
/* For `'a 'b. t`: the quantified variables are generic. */
Type *annotation_scheme(Infer *infer, TypeExpr *written);
/* The type of a field, argument or abbreviation, whose only variables are `params`. */
Type *annotation_part(Infer *infer, TypeExpr *written, const TypeList *params);
/* A generic type whose overloads are as checker.h describes. */
Type *annotation_signature(Infer *infer, TypeExpr *written);

/* The type that is named, with new variables for any arguments. */
Type *annotation_head(Infer *infer, TypeExpr *written);

/* modules/ */

/* A module's definition, an open or an include. */
bool check_module_item(Infer *infer, Item *item);
bool declare_signature(Infer *infer, Item *item);
/* The declaration of F(X).t */
const TypeDecl *find_applied_type(Infer *infer, const TypeExpr *written);
/* For `type t = M.t = A | B`: checks that the two agree, and makes the constructors stand for those of M.t. */
bool check_reexport(Infer *infer, TypeDecl *decl, Span span);
/* fun (type a) -> e */
bool check_local_types(Infer *infer, Expr *expr, Type *expected);

/* declare.c */

bool declare_types(Infer *infer, Item *item);
bool declare_exception(Infer *infer, Item *item);

/* infer_item.c */

bool check_item(Infer *infer, Item *item);
/* Between these two, items stand inside an expression: they do not outlive the phrase, they are no members of the
 * structure around it, and they have type variables of their own. */
typedef struct LocalItems {
    size_t member_count;
    bool was_local;
    Map type_variables;
    int definition_level;
} LocalItems;
LocalItems local_items_begin(Infer *infer);
void local_items_end(Infer *infer, LocalItems outer);
/* An item inside an expression. Its names stay in scope until the caller leaves them. */
bool check_local_item(Infer *infer, Item *item);

/* infer_let.c */

/* Appends the binders, which are not yet in scope. */
bool check_definitions(Infer *infer, Let *let, bool is_global, BinderList *binders);
/* For a `match`, once its patterns are checked. Overloads stay open, since its cases may still settle them. */
void generalise_subject(Infer *infer, const Expr *subject, Type *type, size_t first_overload);
/* The generalised type of an expression that is a phrase. */
Type *infer_phrase(Infer *infer, Expr *expr);

/* infer_expr.c */

bool check_expr(Infer *infer, Expr *expr, Type *expected);
Type *infer_expr(Infer *infer, Expr *expr);
/* For a place where none of Stdlib's functions could stand, so that a fallback which one hides wins there. */
Type *infer_data(Infer *infer, Expr *expr);
/* Unifies the type of an expression with what is expected of it. */
bool expect(Infer *infer, Expr *expr, Type *found, Type *expected);
/* The arrows that a `fun` shows, between new variables. */
Type *function_outline(Infer *infer, const Expr *function);

/* infer_literal.c */

/* The literal's own type, which for an integer or a string depends on what is expected. */
Type *literal_type(Infer *infer, Literal *literal, const Span *span, Type *expected);
/* Gives each integer literal of the phrase the width that its type has settled on. */
bool settle_literals(Infer *infer);

/* infer_data.c */

/* The expected type's constructor of that name, or else the one in scope. */
const Constructor *choose_constructor(Infer *infer, const Path *path, Type *expected);
/* The record that the fields belong to, each of which it resolves. `is_whole` says that they are all of its fields. */
const TypeDecl *choose_record(Infer *infer, FieldName *names, size_t count, Type *expected, bool is_whole);
/* Of the types that have all these fields, the one that scope alone suggests, or NULL. Reports nothing. */
const TypeDecl *record_in_scope(Infer *infer, const FieldName *names, size_t count, bool is_whole);
const Field *record_field(const TypeDecl *record, const char *name);
/* The type of a resolved field in an instance of the record that choose_record gave. */
Type *field_type_in(Infer *infer, Type *record, const FieldName *name);
/* Each kind that is written as a constructor, such as "Float32", in turn; then NULL. */
const char *kind_constructor_at(size_t index);
bool check_construct(Infer *infer, Expr *expr, Type *expected);
bool check_record(Infer *infer, Expr *expr, Type *expected);
/* Both a read and a store. */
bool check_field(Infer *infer, Expr *expr, Type *expected);
bool check_index(Infer *infer, Expr *expr, Type *expected);

/* infer_apply.c */

/* The labels that a function or a kernel takes. */
NameList labels_of(Infer *infer, Type *type);
/* Whether it is a function with a launch's labels, as inference makes of a parameter that is called like a kernel. */
bool is_launcher(Infer *infer, Type *type);
/* Checks a kernel's name where such a function is expected, and wraps it in one. */
bool check_as_launcher(Infer *infer, Expr *kernel, Type *expected);
bool check_apply(Infer *infer, Expr *expr, Type *expected);
/* Like check_expr, but a function loses its leading optional parameters where none is expected. */
bool check_argument(Infer *infer, Expr *expr, Type *expected);

/* infer_pattern.c */

/* Gives the pattern's names their binders, without types, and appends those. */
bool bind_pattern(Infer *infer, Pattern *pattern, bool is_global, BinderList *binders);
bool check_pattern(Infer *infer, Pattern *pattern, Type *expected);
/* Both of those for local names, which it brings into scope. */
bool enter_pattern(Infer *infer, Pattern *pattern, Type *expected);
/* The pattern of a case of `match`, which may be for an exception. */
bool check_case_pattern(Infer *infer, Pattern *pattern, Type *expected);

/* infer_tags.c */

bool check_tag(Infer *infer, Expr *expr, Type *expected);
bool check_tag_pattern(Infer *infer, Pattern *pattern, Type *expected);
/* #t */
bool check_tags_pattern(Infer *infer, Pattern *pattern, Type *expected);
/* The type of a checked tag's argument; unit if it has none. */
Type *tag_pattern_argument(const Pattern *pattern);
/* Follows the checking of all the patterns of a match, or of any other pattern. */
void settle_tag_patterns(Infer *infer, const Case *cases, size_t count);

/* refutation.c */

/* Of the checked case of that number, which is `p -> .` */
bool check_refutation(Infer *infer, const Case *cases, size_t index, Type *subject);

/* coverage.c */

/* Visits the rows for which some other tag would match no case. */
void coverage_each_closed_row(Infer *infer, const Case *cases, size_t count, void (*visit)(Infer *infer, Type *row));
/* Warns of cases that can never be taken and, unless they are handlers, of values that none matches. */
void check_coverage(Infer *infer, const Case *cases, size_t count, Span span, bool are_handlers);

/* resolve.c: kernel code, whose names are resolved and whose types are left to the kernel compiler. */

bool resolve_kernel_code(Infer *infer, Expr *expr);
/* A function that the host will not run. */
bool resolve_kernel_function(Infer *infer, Expr *function);
/* Appends the binders, which are not yet in scope. */
bool resolve_definitions(Infer *infer, Let *let, bool is_global, BinderList *binders);
