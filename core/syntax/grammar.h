/* What the files of the parser share.
 *
 * The first error is recorded and moves the cursor to the end of the tokens, so every loop stops and every rule
 * returns at once. A rule therefore never returns NULL; the tree of a failed parse is thrown away. */
#pragma once

#include "core/syntax/lexer.h"

#define COMMENT_HINT "comments are written (* like this *)"
#define FOR_HINT "a loop is written `for i = 0 to n - 1 do ... done`"
#define KERNEL_HINT "a kernel is defined as `let%kernel k x y = ...`"

typedef struct Parser {
    Arena *arena;
    Diag *diag;
    LIST(Token) tokens; /* on the heap; the last is TOKEN_END or TOKEN_ERROR */
    const Token *token; /* the next to be read */
    Diag lexer_error;   /* why the last token is TOKEN_ERROR */
    bool is_text_unfinished;
    bool failed;
    bool wants_more; /* it failed only because the text ended */

    int depth;  /* the levels of the tree above this point */
    int height; /* of the tallest tree finished at this level */

    uint32_t item_indent;      /* of the line where the current phrase starts */
    AttributeList *attributes; /* of the innermost binding, which takes those found in its value; or NULL */
    NameList mutable_names;    /* every `let mutable` so far */
} Parser;

/* cursor.c. `text` is a keyword, punctuation or an operator. */
void parser_open(Parser *parser, Arena *arena, Source *source, Diag *diag);
/* Reads only a part of a source. */
void parser_open_part(Parser *parser, Arena *arena, FunctorText text, Diag *diag);
/* False if the parse failed. */
bool parser_close(Parser *parser);
bool token_is(const Token *token, const char *text);
bool token_is_any(const Token *token, const char *const *null_terminated_texts);
/* 1 for an opening bracket, `begin`, `do`, `struct` or `sig`; -1 for what closes one; else 0. */
int token_nesting(const Token *token);
bool token_ends_operand(const Token *token);
bool parser_at(const Parser *parser, const char *text);
bool parser_at_end(const Parser *parser);
const Token *parser_peek(const Parser *parser, size_t ahead);
const Token *parser_advance(Parser *parser);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
/* As parser_expect, for a token that completes what `opener` began. */
void parser_expect_after(Parser *parser, const char *text, const Token *opener);
const char *parser_expect_name(Parser *parser, TokenKind kind, const char *description);
/* From the start of `first` to the end of the last token read. */
Span parser_span_from(const Parser *parser, Span first);
/* Every recursive rule goes between these two, handing the result of the first to the second. */
int parser_descend(Parser *parser);
void parser_ascend(Parser *parser, int outer_height);
/* Counts a level that a loop has put on top of the tree so far. */
void parser_grow(Parser *parser);

/* mistakes.c. An error that was already recorded is kept, and then parser_fail returns false. */
bool parser_fail(Parser *parser, Span span, const char *format, ...) PRINTF_LIKE(3);
/* The next token is not `wanted`, which is a description or a `quoted` token. `opener` may be NULL. */
void parser_fail_expected(Parser *parser, const char *wanted, const Token *opener);

typedef enum Feature {
    FEATURE_ABSTRACT_SIGNATURES,
    FEATURE_OBJECTS,
    FEATURE_CLASSES,
    FEATURE_COERCIONS,
    FEATURE_GADTS,
    FEATURE_LOCAL_TYPES,
    FEATURE_EFFECTS,
    FEATURE_CONJUNCTIVE_TYPES,
    FEATURE_POLYMORPHIC_FIELDS,
    FEATURE_FIRST_CLASS_MODULES,
    FEATURE_RECURSIVE_MODULES,
    FEATURE_EXTERNALS,
    FEATURE_EXTENSIBLE_VARIANTS,
    FEATURE_TYPE_CONSTRAINTS,
    FEATURE_EXCEPTION_RECORDS,
    FEATURE_LAZY_PATTERNS,
    FEATURE_PATTERN_OPENS,
    FEATURE_INDEX_OPERATORS,
    FEATURE_BIGARRAYS,
} Feature;

/* Says that the next token starts a part of OCaml that the language leaves out. */
void parser_refuse(Parser *parser, Feature feature);
/* The same, if the next token is `text`. */
void parser_refuse_at(Parser *parser, const char *text, Feature feature);
/* The next token names an extension that does not exist in this place. */
void parser_refuse_extension(Parser *parser);

/* build.c */
Expr *build_expr(Parser *parser, ExprKind kind, Span span);
Expr *build_literal(Parser *parser, Literal literal, Span span);
Expr *build_var(Parser *parser, const char *name, Span span);
/* A function of the standard library, for syntax that stands for a call. */
Expr *build_library_var(Parser *parser, const char *module, const char *name, Span span);
/* `second` may be NULL. */
Expr *build_call(Parser *parser, Expr *function, Expr *first, Expr *second, Span span);
Expr *build_fun(Parser *parser, Pattern *parameter, Expr *body, Span span);
Expr *build_typed(Parser *parser, Expr *value, TypeExpr *type);
Pattern *build_pattern(Parser *parser, PatternKind kind, Span span);
Pattern *build_var_pattern(Parser *parser, const char *name, Span span);
Pattern *build_pair_pattern(Parser *parser, PatternKind kind, Pattern *left, Pattern *right);
Pattern *build_typed_pattern(Parser *parser, Pattern *pattern, TypeExpr *type);
Literal literal_plain(LiteralKind kind, int64_t integer);
/* Applies "-", "-.", "+" or "+." to a number. False, changing nothing, if the sign does not suit the literal. */
bool literal_apply_sign(Literal *literal, const char *sign);

/* parse_type.c */
TypeExpr *parse_type(Parser *parser);
/* A type with no star or arrow outside brackets. */
TypeExpr *parse_applied_type(Parser *parser);
/* A type that may start with quantifiers, as in 'a. 'a -> 'a */
TypeExpr *parse_type_scheme(Parser *parser);
void parse_type_definitions(Parser *parser, Item *item, bool is_in_signature);
/* What follows `with type`. */
void parse_type_constraint(Parser *parser, Item *item);
/* M.name or F(X).name, without arguments. */
TypeExpr *parse_type_path(Parser *parser);
ConstructorDef parse_exception_definition(Parser *parser);

/* parse_pattern.c */
Pattern *parse_pattern(Parser *parser);
Pattern *parse_simple_pattern(Parser *parser);
bool parser_at_simple_pattern(const Parser *parser);

/* parse_atom.c */
/* How many tokens the M.N. that starts here has. */
size_t parser_module_prefix_length(const Parser *parser);
/* M.N.name, where the name is a TOKEN_NAME or a TOKEN_CAPITAL. */
Path parse_path(Parser *parser, TokenKind kind, const char *description);
/* A capitalised name, a tag, or ( :: ) */
bool parser_at_constructor(const Parser *parser);
Path parse_constructor_path(Parser *parser);
/* Reads ( op ) and gives the operator; NULL if there is none here. */
const char *parse_operator_name(Parser *parser);
Expr *parse_simple_expr(Parser *parser);
bool parser_at_simple_expr(const Parser *parser);

/* parse_expr.c */
Expr *parse_sequence(Parser *parser);
Expr *parse_expr(Parser *parser);
bool parser_at_expr(const Parser *parser);

/* parse_let.c */
/* Whether a labelled parameter or argument starts here, punned or not. */
bool parser_at_label(const Parser *parser);
/* Reads ~name: or ?name: if it is here. */
Label parse_label(Parser *parser);
/* Parameters and a result type, then `separator` and the body. */
Expr *parse_function(Parser *parser, const Token *first, const char *separator);
/* From `let` up to its `in`, if it has one. */
Let parse_definitions(Parser *parser);
Expr *parse_let_body(Parser *parser, const Token *let, Let definitions);
/* Any expression that starts with `let` or a binding operator. */
Expr *parse_let(Parser *parser);
bool parser_at_local_item(const Parser *parser);

/* parse_module.c */
ModuleExpr *build_module_path(Parser *parser, Path path);
ModuleExpr *parse_module_expr(Parser *parser);
/* What follows a module's name, or one of a functor's parameters. */
ModuleExpr *parse_module_tail(Parser *parser);
/* What follows `module` in a structure. */
void parse_module_definition(Parser *parser, Item *item);
SignatureExpr *parse_signature(Parser *parser);

/* parse_item.c */
Item *begin_item(Parser *parser, ItemKind kind);
/* Also reads the attributes after it. */
Item *end_item(Parser *parser, Item *item);
/* Passes a [@@@...] if one is here. */
bool parser_skip_floating_attribute(Parser *parser);
/* Reads phrases up to the end of the text or an `end`. */
void parse_items(Parser *parser, ItemList *items);
/* An `open`, `module` or `exception`, as may follow `let`. */
Item *parse_local_item(Parser *parser);
/* Reads any attributes. `attributes` is NULL where they mean nothing. */
void parse_attributes(Parser *parser, AttributeList *attributes);
