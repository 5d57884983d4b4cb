/* Syntax errors: what was expected, the likely slip behind it, and the parts of OCaml that are refused by name. */
#include "core/syntax/grammar.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *name, *hint;
} features[] = {
    [FEATURE_ABSTRACT_SIGNATURES] = {"abstract module types", "define it, as in `module type S = sig ... end`"},
    [FEATURE_CONJUNCTIVE_TYPES] = {"conjunctions of types", "give the tag one type, as in [< `A of int ]"},
    [FEATURE_OBJECTS] = {"objects", "use a record of functions"},
    [FEATURE_CLASSES] = {"classes and objects", "use a function that returns a record"},
    [FEATURE_COERCIONS] = {"coercions with `:>`", "a type annotation is written `(e : t)`"},
    [FEATURE_GADTS] = {"GADTs", "declare a constructor's arguments with `of`, as in `Leaf of int`"},
    [FEATURE_LOCAL_TYPES] = {"GADTs and locally abstract types in annotations",
                             "write `'a. 'a -> ...`, or a parameter (type a)"},
    [FEATURE_EFFECTS] = {"effects and their handlers", "use exceptions or callbacks"},
    [FEATURE_POLYMORPHIC_FIELDS] = {"polymorphic record fields", "give the record a parameter, as in `type 'a t`"},
    [FEATURE_FIRST_CLASS_MODULES] = {"first-class modules", "use a functor, or a record of functions"},
    [FEATURE_RECURSIVE_MODULES] = {"recursive modules", "use `let rec ... and ...` inside one module"},
    [FEATURE_EXTERNALS] = {"external declarations", "`Execute.run_source` runs OpenCL C, CUDA C and GLSL"},
    [FEATURE_EXTENSIBLE_VARIANTS] = {"extensible variants", "list every constructor, or declare exceptions"},
    [FEATURE_TYPE_CONSTRAINTS] = {"type constraints", "write the type in place of the parameter"},
    [FEATURE_EXCEPTION_RECORDS] = {"inline records in exceptions", "declare the record as a type of its own"},
    [FEATURE_LAZY_PATTERNS] = {"lazy patterns", "match on the result of `Lazy.force`"},
    [FEATURE_PATTERN_OPENS] = {"local opens in patterns", "write the module before each constructor or field"},
    [FEATURE_INDEX_OPERATORS] = {"user-defined indexing operators", "index with `v.(i)` or `v.%[i]`"},
    [FEATURE_BIGARRAYS] = {"bigarrays", "use a vector, and index it with `v.(i)`"},
};

/* Tokens that only an unsupported feature uses, in whatever place they turn up. */
static const struct {
    const char *text;
    Feature feature;
} telltales[] = {
    {"object", FEATURE_OBJECTS}, {"new", FEATURE_CLASSES},        {"class", FEATURE_CLASSES},
    {":>", FEATURE_COERCIONS},   {"external", FEATURE_EXTERNALS}, {"constraint", FEATURE_TYPE_CONSTRAINTS},
};

static const char TYPE_HINT[] = "a type is in lower case, as in `(v : float32 vector)`; Float32 is a vector's kind";
static const char BRACES_HINT[] =
    "braces hold a record, as in `{ x = 1; y = 2 }`; statements go between `begin` and `end`";

/* By what was expected and found; NULL stands for anything. The first row that fits is used. */
static const struct {
    const char *wanted, *found, *hint;
} slips[] = {
    {NULL, "'", "text goes in double quotes, as in \"text\"; single quotes hold one character, as in 'c'"},
    {"`then`", NULL, "a conditional is written `if ... then ... else ...`"},
    {NULL, "else", "a `;` or an earlier `else` has ended the `if`; put several statements between `begin` and `end`"},
    {NULL, "<-", "`<-` sets a field or an element, as in `a.(i) <- e`; a reference is set with `:=`"},
    {"an expression", ".", "a float needs a digit before its point, as in 0.5"},
#define SCALAR(TAG, name, constructor, ...) {"a type", constructor, TYPE_HINT},
#include "core/array/scalars.def"
#undef SCALAR
    {"a type", "Complex32", TYPE_HINT},
    {"a type", "Complex64", TYPE_HINT},
    {"an expression", "#", COMMENT_HINT},
    {"`=`", "==", "a definition uses a single `=`"},
    {"`=`", ":=", "a reference is defined as `let x = ref ...`, and then set with `x := ...`"},
    {"`in`", NULL, "inside an expression, a definition is written `let x = ... in ...`"},
    {"`do`", NULL, "the body of a loop goes between `do` and `done`"},
    {"`done`", NULL, "the body of a loop goes between `do` and `done`"},
    {"`with`", NULL, "the cases follow `with`, as in `match x with 0 -> ... | n -> ...`"},
    {"`->`", "=", "an arrow comes before the result, as in `fun x -> ...` or `| 0 -> ...`"},
    {"`}`", ",", "fields are separated by `;`, as in `{ x = 1; y = 2 }`"},
    {"`}`", NULL, BRACES_HINT},
    {"a field name", NULL, BRACES_HINT},
    {"`with` in a record", NULL, BRACES_HINT},
    {"an expression", "in", "an `in` follows a whole definition, as in `let x = 1 in ...`, with no `;;` before it"},
    {"the end of the phrase", "in", "this `in` has no `let`; look for an earlier `;;` or a missing `let`"},
    {NULL, "val", "`val` belongs in a signature; a value is defined with `let`"},
    {"the name of a module", "sig", "a signature is named with `module type S = sig ... end`"},
    {"a signature", "struct", "a signature is written `sig ... end`"},
    {"the end of the phrase", "done", "this `done` has no `do`"},
    {"the end of the phrase", "end", "this `end` has no `begin` or `struct`"},
    {"the end of the phrase", ")", "this `)` has no `(`"},
    {"the end of the phrase", "]", "this `]` has no `[`"},
    {"the end of the phrase", "|", "cases need `match ... with` or `function` before them"},
};

static void stop(Parser *parser) {
    parser->failed = true;
    parser->token = &parser->tokens.items[parser->tokens.count - 1];
}

bool parser_fail(Parser *parser, Span span, const char *format, ...) {
    if (parser->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    diag_error(parser->diag, span, "%s", arena_vprintf(parser->arena, format, arguments));
    va_end(arguments);
    parser->diag->title = "Syntax error";
    stop(parser);
    return true;
}

void parser_refuse(Parser *parser, Feature feature) {
    if (!parser_fail(parser, parser->token->span, "%s are not supported", features[feature].name))
        return;
    parser->diag->title = NULL;
    diag_hint(parser->diag, "%s", features[feature].hint);
}

void parser_refuse_at(Parser *parser, const char *text, Feature feature) {
    if (parser_at(parser, text))
        parser_refuse(parser, feature);
}

/* Those of Sarek's that are left out. */
static const struct {
    const char *name, *instead;
} sarek_extensions[] = {
    {"sarek_intrinsic", "write a plain function, which kernels inline"},
    {"sarek_extend", "write a plain function, which kernels inline"},
    {"native", "write it as kernel code, or run a whole kernel of another language with Execute.run_source"},
    {"klet", "write a plain `let`, before the kernel or inside it"},
    {"ktype", "declare the type before the kernel, with [@@sarek.type] if a vector is to hold it"},
    {"sarek_include", "it is a phrase of its own: let%sarek_include _ = \"file.ml\""},
};

void parser_refuse_extension(Parser *parser) {
    const Token *name = parser->token;
    if (name->kind != TOKEN_NAME) {
        parser_fail_expected(parser, "the name of an extension", NULL);
        return;
    }
    const char *hint = "the extensions are `let%kernel`, `[%kernel ...]`, `let%shared`, `let%superstep`, "
                       "`[%global ...]` and `let%sarek_include`";
    for (size_t i = 0; i < COUNT_OF(sarek_extensions); i++)
        if (token_is(name, sarek_extensions[i].name))
            hint = sarek_extensions[i].instead;
    if (parser_fail(parser, name->span, "the extension `%%%s` is not supported here", name->text))
        diag_hint(parser->diag, "%s", hint);
}

static const char *describe(Parser *parser, const Token *token) {
    if (token->kind == TOKEN_LITERAL) {
        LiteralKind kind = token->literal->kind;
        return kind == LITERAL_STRING ? "a string" : kind == LITERAL_CHAR ? "a character" : "a number";
    }
    int length = (int)MIN(token->span.end - token->span.start, 40);
    return arena_printf(parser->arena, "`%.*s`", length, token->span.source->text + token->span.start);
}

static const Token *first_of_line(const Parser *parser) {
    const Token *first = parser->token;
    while (first > parser->tokens.items && (!first->starts_line || first->kind == TOKEN_END))
        first--;
    return first;
}

static const char *find_slip(const char *wanted, const Token *found) {
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if ((!slips[i].wanted || strcmp(slips[i].wanted, wanted) == 0) &&
            (!slips[i].found || token_is(found, slips[i].found)))
            return slips[i].hint;
    return NULL;
}

/* Whether a keyword seems meant as a name, as in `let val = 1` or `fun new -> ...`. */
static bool is_keyword_as_name(const Parser *parser) {
    static const char *const binders[] = {"let", "rec", "and", "fun", "for", "mutable", "~", NULL};
    static const char *const followers[] = {"=", ":", "->", NULL};
    const Token *token = parser->token;
    bool is_keyword =
        (token->kind == TOKEN_FIXED || token->kind == TOKEN_INFIX) && isalpha((unsigned char)*token->text);
    return is_keyword && ((token > parser->tokens.items && token_is_any(token - 1, binders)) ||
                          token_is_any(parser_peek(parser, 1), followers));
}

static const char *find_hint(Parser *parser, const char *wanted, const Token *opener) {
    const Token *found = parser->token;
    if (is_keyword_as_name(parser))
        return arena_printf(parser->arena, "`%s` is a keyword and cannot be a name; `%s_` can", found->text,
                            found->text);
    if (opener && token_is(opener, "for"))
        return FOR_HINT;
    static const char *const heads[] = {"if", "while", "match", "{", NULL};
    bool follows_statement = opener ? !token_is_any(opener, heads) : strcmp(wanted, "the end of the phrase") == 0;
    if (follows_statement && parser_at_expr(parser) && !token_is(found, "let"))
        return opener && token_is(opener, "let") ? "an `in` or a `;` may be missing before this"
               : opener                          ? "a `;` may be missing before this, or brackets around it"
                                                 : "a `;` or `;;` may be missing before this, or brackets around it";
    return find_slip(wanted, found);
}

/* A store's target has been read as more arguments for the line before. */
static void check_store_follows_semicolon(Parser *parser) {
    const Token *first = first_of_line(parser);
    if (!parser_at(parser, "<-") || first == parser->tokens.items || first == parser->token)
        return;
    const Token *last = first - 1;
    Span store = span_join(first->span, parser->token->span);
    if (token_ends_operand(last) && first->kind == TOKEN_NAME &&
        parser_fail(parser, last->span, "expected `;` after this"))
        diag_label(parser->diag, store, "without it, this continues the line before");
}

void parser_fail_expected(Parser *parser, const char *wanted, const Token *opener) {
    for (size_t i = 0; i < COUNT_OF(telltales) && !is_keyword_as_name(parser); i++)
        parser_refuse_at(parser, telltales[i].text, telltales[i].feature);
    check_store_follows_semicolon(parser);
    if (parser->failed)
        return;
    const Token *found = parser->token;
    if (found->kind == TOKEN_ERROR) {
        diag_move(parser->diag, &parser->lexer_error);
        parser->wants_more = parser->is_text_unfinished;
        stop(parser);
        return;
    }
    const char *hint = find_hint(parser, wanted, opener);
    parser->wants_more = found->kind == TOKEN_END;
    if (parser->wants_more && found > parser->tokens.items)
        parser_fail(parser, found[-1].span, "expected %s after this, but the text ends", wanted);
    else
        parser_fail(parser, found->span, "expected %s, but found %s", wanted, describe(parser, found));
    if (opener)
        diag_label(parser->diag, opener->span, "this `%s` needs its %s", opener->text, wanted);
    if (hint)
        diag_hint(parser->diag, "%s", hint);
}
