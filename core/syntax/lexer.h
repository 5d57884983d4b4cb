/* Text to tokens, by OCaml's lexical rules. The text need not end in a NUL, and lexing may go on after an error. */
#pragma once

#include "core/base/watch.h"
#include "core/syntax/ast.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_ERROR,
    TOKEN_FIXED,    /* a keyword or punctuation */
    TOKEN_NAME,     /* starts with a small letter or _ */
    TOKEN_CAPITAL,  /* a constructor or a module */
    TOKEN_LITERAL,  /* a number, character or string */
    TOKEN_LABEL,    /* ~name: */
    TOKEN_OPTIONAL, /* ?name: */
    TOKEN_INFIX,    /* also the operators that are words, such as mod */
    TOKEN_PREFIX,
    TOKEN_LET_OPERATOR,   /* let* */
    TOKEN_AND_OPERATOR,   /* and* */
    TOKEN_INDEX_OPERATOR, /* .% */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    bool starts_line;
    bool is_definition; /* set by the parser: a `let` that has no `in`, where a definition may stand */
    uint32_t indent;    /* of the line that it is on */
    Span span;
    const char *text; /* a label's bare name; empty for a literal */
    const Literal *literal;
    const char *doc; /* the documentation comment before it, or NULL */
} Token;

/* Start with the first three fields set. */
typedef struct Lexer {
    Arena *arena;
    Source *source;
    Diag *diag; /* says why, after a TOKEN_ERROR */
    size_t position;
    uint32_t indent;
    bool failed;        /* in the current token */
    bool is_unfinished; /* the text ended inside a string or a comment */
} Lexer;

Token lexer_next(Lexer *lexer);

/* For the files of the lexer. */

/* The byte so far ahead, or -1 past the end. */
int lexer_peek(const Lexer *lexer, size_t ahead);
/* A copy of the text from `start` to the current position. */
const char *lexer_text_from(Lexer *lexer, size_t start);
void lexer_skip_word(Lexer *lexer);
/* Marks the text from `start` to the current position, unless this token already has an error. */
void lexer_fail(Lexer *lexer, size_t start, const char *format, ...) PRINTF_LIKE(3);
/* The text has ended inside `what`, whose opener is at `start`. */
void lexer_fail_unclosed(Lexer *lexer, size_t start, size_t opener_length, const char *what);
/* Reads a number, character or string. False, without moving, if none starts here. */
bool lex_literal(Lexer *lexer, Literal *literal);
/* Passes a character or string inside a comment, where escapes are not checked. False if none starts here. */
bool lex_skip_quoted(Lexer *lexer);
/* Whether a line starts here with which Jupytext sets cells apart; and passing it. */
bool lexer_at_cell_mark(const Lexer *lexer);
void lexer_skip_cell_mark(Lexer *lexer);
