/* The lexer: blanks, comments, words and symbols. Literals are in lex_literal.c. */
#include "core/syntax/lexer.h"

#include "core/syntax/words.h"

#include <ctype.h>
#include <string.h>

static const char *const keywords[] = {
    "_",    "and",     "as",        "assert",      "begin", "class",   "constraint", "do",       "done",    "downto",
    "else", "end",     "exception", "external",    "false", "for",     "fun",        "function", "functor", "if",
    "in",   "include", "inherit",   "initializer", "lazy",  "let",     "match",      "method",   "module",  "mutable",
    "new",  "nonrec",  "object",    "of",          "open",  "private", "rec",        "sig",      "struct",  "then",
    "to",   "true",    "try",       "type",        "val",   "virtual", "when",       "while",    "with",    NULL};
/* These never grow into a longer operator. Each comes before its own prefixes. */
static const char *const punctuation[] = {"(", ")",  "[@@@", "[@@", "[@", "[%%", "[%", "[|", "[", "]", "|]", "{", "}",
                                          ",", ";;", ";",    "::",  ":=", ":>",  ":",  "..", "'", "`", "#",  NULL};
static const char *const reserved_symbols[] = {"|", "->", "<-", "~", "?", ".", NULL};

static const char INDEX_OPERATOR_BYTES[] = "!$%&*+-/:=>?@^|";
static const char BINDING_OPERATOR_BYTES[] = "$&*+-/<=>@^|";

int lexer_peek(const Lexer *lexer, size_t ahead) {
    size_t position = lexer->position + ahead;
    return position < lexer->source->length ? (unsigned char)lexer->source->text[position] : -1;
}

static Span span_from(const Lexer *lexer, size_t start) {
    return (Span){lexer->source, (uint32_t)start, (uint32_t)lexer->position};
}

void lexer_fail(Lexer *lexer, size_t start, const char *format, ...) {
    if (lexer->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    diag_error(lexer->diag, span_from(lexer, start), "%s", arena_vprintf(lexer->arena, format, arguments));
    va_end(arguments);
    lexer->diag->title = "Syntax error";
    lexer->failed = true;
}

void lexer_fail_unclosed(Lexer *lexer, size_t start, size_t opener_length, const char *what) {
    lexer->position = start + opener_length;
    lexer->is_unfinished = true;
    lexer_fail(lexer, start, "this %s is never closed", what);
    lexer->position = lexer->source->length;
}

static bool is_among(int byte, const char *bytes) {
    return byte > 0 && strchr(bytes, byte);
}

static bool is_listed(const char *text, const char *const *list) {
    for (; *list; list++)
        if (**list == *text && strcmp(*list, text) == 0)
            return true;
    return false;
}

static bool accept_text(Lexer *lexer, const char *text) {
    size_t length = 0;
    for (; text[length]; length++)
        if (lexer_peek(lexer, length) != (unsigned char)text[length])
            return false;
    lexer->position += length;
    return true;
}

static void skip_among(Lexer *lexer, const char *bytes) {
    while (is_among(lexer_peek(lexer, 0), bytes))
        lexer->position++;
}

void lexer_skip_word(Lexer *lexer) {
    while (is_word_byte(lexer_peek(lexer, 0)))
        lexer->position++;
}

const char *lexer_text_from(Lexer *lexer, size_t start) {
    return arena_strndup(lexer->arena, lexer->source->text + start, lexer->position - start);
}

/* The text of a comment that opens with exactly two stars, trimmed and without indentation; else NULL. */
static const char *documentation(Lexer *lexer, size_t start) {
    const char *first = lexer->source->text + start + 3, *end = lexer->source->text + lexer->position - 2;
    if (first >= end || first[-1] != '*' || first[0] == '*')
        return NULL;
    while (first < end && isspace((unsigned char)*first))
        first++;
    while (first < end && isspace((unsigned char)end[-1]))
        end--;
    char *text = arena_strndup(lexer->arena, first, (size_t)(end - first)), *kept = text;
    for (; first < end; first++)
        if (*first != ' ' || kept[-1] != '\n')
            *kept++ = *first;
    *kept = '\0';
    return text;
}

static void fail_unclosed_comment(Lexer *lexer, size_t start) {
    bool has_open_string = lexer->failed;
    lexer_fail_unclosed(lexer, start, 2, "comment");
    lexer->position = start + 2;
    if (has_open_string) {
        diag_label(lexer->diag, span_from(lexer, start), "inside this comment");
        diag_note(lexer->diag, "double quotes must be paired even in a comment");
    } else if (lexer_peek(lexer, 0) == ')' || lexer_peek(lexer, 0) == '.') {
        diag_hint(lexer->diag, "an operator that starts with a star needs spaces, as in `( * )` or `( *. )`");
    }
    lexer->position = lexer->source->length;
}

/* Comments nest, and a closer inside a string does not count. The opener has been read. */
static const char *lex_comment(Lexer *lexer) {
    size_t start = lexer->position - 2;
    for (size_t depth = 1; depth > 0;) {
        if (lexer_peek(lexer, 0) < 0 || !arena_step(lexer->arena)) {
            fail_unclosed_comment(lexer, start);
            return NULL;
        }
        if (accept_text(lexer, "(*"))
            depth++;
        else if (accept_text(lexer, "*)"))
            depth--;
        else if (isalpha(lexer_peek(lexer, 0)))
            lexer_skip_word(lexer);
        else if (!lex_skip_quoted(lexer))
            lexer->position++;
    }
    return documentation(lexer, start);
}

/* A byte-order mark, and the #! line of a script. */
static void skip_preamble(Lexer *lexer) {
    accept_text(lexer, "\xEF\xBB\xBF");
    if (accept_text(lexer, "#!"))
        while (lexer_peek(lexer, 0) >= 0 && lexer_peek(lexer, 0) != '\n')
            lexer->position++;
}

static void skip_blanks(Lexer *lexer, Token *token) {
    if (lexer->position == 0) {
        skip_preamble(lexer);
        token->starts_line = true;
    }
    size_t line_start = lexer->position;
    while (arena_step(lexer->arena)) {
        skip_among(lexer, " \t\r\f");
        if (accept_text(lexer, "\n")) {
            token->starts_line = true;
            line_start = lexer->position;
        } else if (!lexer_at_cell_mark(lexer) && accept_text(lexer, "(*")) {
            token->doc = lex_comment(lexer);
        } else {
            break;
        }
    }
    if (token->starts_line)
        lexer->indent = (uint32_t)(lexer->position - line_start);
    token->indent = lexer->indent;
}

static TokenKind lex_word(Lexer *lexer, Token *token) {
    size_t start = lexer->position;
    lexer_skip_word(lexer);
    token->text = lexer_text_from(lexer, start);
    bool is_let = strcmp(token->text, "let") == 0;
    if ((is_let || strcmp(token->text, "and") == 0) && is_among(lexer_peek(lexer, 0), BINDING_OPERATOR_BYTES)) {
        lexer->position++;
        skip_among(lexer, INDEX_OPERATOR_BYTES);
        token->text = lexer_text_from(lexer, start);
        return is_let ? TOKEN_LET_OPERATOR : TOKEN_AND_OPERATOR;
    }
    if (isupper((unsigned char)token->text[0]))
        return TOKEN_CAPITAL;
    if (is_listed(token->text, keywords))
        return TOKEN_FIXED;
    return is_infix_word(token->text) ? TOKEN_INFIX : TOKEN_NAME;
}

/* ~name: or ?name: */
static bool lex_label(Lexer *lexer, Token *token) {
    size_t start = lexer->position;
    if (!is_among(lexer_peek(lexer, 0), "~?") || !(islower(lexer_peek(lexer, 1)) || lexer_peek(lexer, 1) == '_'))
        return false;
    lexer->position++;
    lexer_skip_word(lexer);
    if (lexer_peek(lexer, 0) != ':') {
        lexer->position = start;
        return false;
    }
    token->text = lexer_text_from(lexer, start + 1);
    lexer->position++;
    return true;
}

static TokenKind lex_operator(Lexer *lexer, Token *token) {
    size_t start = lexer->position++;
    char first = lexer->source->text[start];
    if (first != '.' || is_among(lexer_peek(lexer, 0), INDEX_OPERATOR_BYTES))
        while (is_operator_byte(lexer_peek(lexer, 0)))
            lexer->position++;
    token->text = lexer_text_from(lexer, start);
    if (is_listed(token->text, reserved_symbols))
        return TOKEN_FIXED;
    if (first == '.')
        return TOKEN_INDEX_OPERATOR;
    return is_among(first, "!~?") && strcmp(token->text, "!=") != 0 ? TOKEN_PREFIX : TOKEN_INFIX;
}

/* A word processor or a web page puts these in place of the plain ones. */
static const struct {
    const char *character, *hint;
} lookalikes[] = {
    {"“", "strings go between straight quotes, as in \"text\""},
    {"”", "strings go between straight quotes, as in \"text\""},
    {"‘", "characters go between straight quotes, as in 'c'"},
    {"’", "characters go between straight quotes, as in 'c'"},
    {"\xC2\xA0", "this is a no-break space; replace it with an ordinary space"},
    {"−", "write a minus as the plain `-`"},
    {"–", "write a minus as the plain `-`"},
    {"→", "write an arrow as `->`"},
    {"←", "write an arrow as `<-`"},
    {"\\", "a line continues without a backslash, and a function is written `fun x -> ...`"},
};

static void fail_stray_character(Lexer *lexer) {
    size_t start = lexer->position++;
    while ((lexer_peek(lexer, 0) & 0xC0) == 0x80)
        lexer->position++;
    lexer_fail(lexer, start, "this character can only appear in a string or a comment");
    const char *character = lexer_text_from(lexer, start);
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (strcmp(character, lookalikes[i].character) == 0)
            diag_hint(lexer->diag, "%s", lookalikes[i].hint);
}

static TokenKind lex_token(Lexer *lexer, Token *token) {
    int first = lexer_peek(lexer, 0);
    Literal literal = {0};
    if (first < 0)
        return TOKEN_END;
    if (lexer_at_cell_mark(lexer)) {
        lexer_skip_cell_mark(lexer);
        token->text = ";;";
        return TOKEN_FIXED;
    }
    if (lex_literal(lexer, &literal)) {
        literal.host_kind = literal.kind;
        token->literal = arena_copy(lexer->arena, &literal, sizeof literal);
        return TOKEN_LITERAL;
    }
    if (is_word_byte(first) && first != '\'')
        return lex_word(lexer, token);
    if (lex_label(lexer, token))
        return first == '~' ? TOKEN_LABEL : TOKEN_OPTIONAL;
    for (const char *const *text = punctuation; *text; text++) {
        if (**text == first && accept_text(lexer, *text)) {
            token->text = *text;
            return TOKEN_FIXED;
        }
    }
    if (is_operator_byte(first))
        return lex_operator(lexer, token);
    fail_stray_character(lexer);
    return TOKEN_ERROR;
}

Token lexer_next(Lexer *lexer) {
    Token token = {.text = ""};
    lexer->failed = false;
    skip_blanks(lexer, &token);
    size_t start = lexer->position;
    token.kind = lex_token(lexer, &token);
    token.span = span_from(lexer, start);
    if (lexer->failed)
        token.kind = TOKEN_ERROR;
    return token;
}
