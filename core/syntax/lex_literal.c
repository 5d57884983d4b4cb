/* The lexer's literals: numbers, characters and strings. */
#include "core/syntax/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int digit_value(int byte) {
    if (isdigit(byte))
        return byte - '0';
    return isxdigit(byte) ? tolower(byte) - 'a' + 10 : 16;
}

/* Copies digits, leaving out underscores. */
static void lex_digits(Lexer *lexer, int base, Buffer *digits) {
    for (int byte; (byte = lexer_peek(lexer, 0)) == '_' || digit_value(byte) < base; lexer->position++)
        if (byte != '_')
            buffer_putc(digits, (char)byte);
}

static int lex_base(Lexer *lexer) {
    int letter = lexer_peek(lexer, 0) == '0' ? tolower(lexer_peek(lexer, 1)) : 0;
    int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    if (base == 10 || digit_value(lexer_peek(lexer, 2)) >= base)
        return 10;
    lexer->position += 2;
    return base;
}

static void copy_bytes(Lexer *lexer, size_t count, Buffer *out) {
    buffer_append(out, lexer->source->text + lexer->position, count);
    lexer->position += count;
}

/* The fraction and the exponent. False if there is neither. */
static bool lex_float_tail(Lexer *lexer, int base, Buffer *digits) {
    size_t start = lexer->position;
    if (lexer_peek(lexer, 0) == '.') {
        copy_bytes(lexer, 1, digits);
        lex_digits(lexer, base, digits);
    }
    size_t marker_length = lexer_peek(lexer, 1) == '+' || lexer_peek(lexer, 1) == '-' ? 2 : 1;
    if (tolower(lexer_peek(lexer, 0)) == (base == 16 ? 'p' : 'e') && isdigit(lexer_peek(lexer, marker_length))) {
        copy_bytes(lexer, marker_length, digits);
        lex_digits(lexer, 10, digits);
    }
    return lexer->position > start;
}

/* As in OCaml, a decimal may reach the magnitude of the least value, and other bases may fill every bit. */
static void convert_integer(Lexer *lexer, size_t start, const char *digits, int base, Literal *literal) {
    int bits = literal->kind == LITERAL_INT32 ? 32 : literal->kind == LITERAL_INT ? 63 : 64;
    uint64_t limit = base == 10 ? UINT64_C(1) << (bits - 1) : UINT64_MAX >> (64 - bits);
    errno = 0;
    uint64_t magnitude = strtoull(digits, NULL, base);
    bool fits_int64 = errno == 0 && (base != 10 || magnitude <= INT64_MAX);
    if (errno == 0 && magnitude <= limit) {
        literal->integer = literal_wrap(literal->kind, magnitude);
        literal->is_bit_pattern = base != 10;
        return;
    }
    const char *type = bits == 32 ? "int32" : bits == 63 ? "int" : "int64";
    lexer_fail(lexer, start, "this integer does not fit in an %s, which has %d bits", type, bits);
    diag_hint(lexer->diag, "%s", fits_int64 ? "the suffix `L` makes an int64" : "a final `.` makes a float");
}

static bool read_suffix(const char *suffix, bool is_float, LiteralKind *kind) {
    if (is_float)
        *kind = *suffix ? LITERAL_FLOAT64 : LITERAL_FLOAT;
    else
        *kind = *suffix == 'l' ? LITERAL_INT32 : *suffix == 'L' ? LITERAL_INT64 : LITERAL_INT;
    return !*suffix || (!suffix[1] && strchr(is_float ? "G" : "lL", *suffix));
}

static void fail_suffix(Lexer *lexer, size_t start, const char *suffix) {
    if (strcmp(suffix, "n") == 0) {
        lexer_fail(lexer, start, "nativeint literals are not supported");
        diag_hint(lexer->diag, "the suffix `L` makes an int64");
        return;
    }
    lexer_fail(lexer, start, "a number cannot end in `%s`", suffix);
    diag_hint(lexer->diag, "numbers are written 1, 1l (int32), 1L (int64), 1.0 and 1.0G (float64)");
}

static void lex_number(Lexer *lexer, Literal *literal) {
    size_t start = lexer->position;
    int base = lex_base(lexer);
    Buffer digits = {0};
    buffer_puts(&digits, base == 16 ? "0x" : "");
    lex_digits(lexer, base, &digits);
    bool is_float = base >= 10 && lex_float_tail(lexer, base, &digits);
    size_t suffix_start = lexer->position;
    lexer_skip_word(lexer);
    const char *suffix = lexer_text_from(lexer, suffix_start);
    if (!read_suffix(suffix, is_float, &literal->kind)) {
        fail_suffix(lexer, start, suffix);
    } else if (is_float) {
        literal->real = strtod(buffer_text(&digits), NULL);
        literal->real32 = strtof(buffer_text(&digits), NULL);
    } else {
        convert_integer(lexer, start, buffer_text(&digits), base, literal);
    }
    buffer_release(&digits);
}

/* The value of `count` digits that start so far ahead, or -1. */
static int peek_digits(const Lexer *lexer, size_t ahead, size_t count, int base) {
    int value = 0;
    for (size_t i = 0; i < count; i++) {
        int digit = digit_value(lexer_peek(lexer, ahead + i));
        if (digit >= base)
            return -1;
        value = value * base + digit;
    }
    return value;
}

/* The code of the escape whose backslash is so far ahead, or -1 if it is not one. */
static int peek_escape(const Lexer *lexer, size_t ahead, size_t *length) {
    static const char letters[] = "\\'\" ntbr", meanings[] = "\\'\" \n\t\b\r";
    int letter = lexer_peek(lexer, ahead + 1);
    const char *simple = letter > 0 ? strchr(letters, letter) : NULL;
    *length = simple ? 2 : letter == 'o' ? 5 : 4;
    if (simple)
        return meanings[simple - letters];
    if (letter == 'x')
        return peek_digits(lexer, ahead + 2, 2, 16);
    return letter == 'o' ? peek_digits(lexer, ahead + 2, 3, 8) : peek_digits(lexer, ahead + 1, 3, 10);
}

/* The length of the character literal that starts here, or 0 where the quote starts a type variable. */
static size_t peek_character(const Lexer *lexer, int *code) {
    size_t length = 1;
    *code = lexer_peek(lexer, 1);
    if (lexer_peek(lexer, 0) != '\'' || *code == '\'')
        return 0;
    if (*code == '\\')
        *code = peek_escape(lexer, 1, &length);
    return *code >= 0 && lexer_peek(lexer, 1 + length) == '\'' ? length + 2 : 0;
}

static void check_code(Lexer *lexer, size_t start, int code) {
    if (code > 255)
        lexer_fail(lexer, start, "a character's code must be from 0 to 255, but this is %d", code);
}

static bool lex_character(Lexer *lexer, Literal *literal) {
    size_t start = lexer->position;
    int code = 0;
    size_t length = peek_character(lexer, &code);
    if (length == 0 && lexer_peek(lexer, 1) == '\\') {
        lexer->position = MIN(start + 3, lexer->source->length);
        lexer_fail(lexer, start, "this is not a character");
        diag_hint(lexer->diag, "the escapes are \\n \\t \\r \\b \\\\ \\' \\\" and codes such as \\065 or \\x41");
        return true;
    }
    lexer->position += length;
    *literal = (Literal){.kind = LITERAL_CHAR, .integer = code};
    if (length > 0)
        check_code(lexer, start, code);
    return length > 0;
}

static void put_utf8(Buffer *out, unsigned code) {
    static const unsigned leaders[] = {0x00, 0xC0, 0xE0, 0xF0};
    int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_putc(out, (char)(leaders[followers] | code >> (6 * followers)));
    while (followers-- > 0)
        buffer_putc(out, (char)(0x80 | ((code >> (6 * followers)) & 0x3F)));
}

/* \u{20ac} */
static void lex_unicode_escape(Lexer *lexer, Buffer *out) {
    size_t start = lexer->position, count = 0;
    while (isxdigit(lexer_peek(lexer, 3 + count)))
        count++;
    bool is_closed = lexer_peek(lexer, 3 + count) == '}';
    int code = is_closed && count >= 1 && count <= 6 ? peek_digits(lexer, 3, count, 16) : -1;
    lexer->position += 3 + count + is_closed;
    if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        lexer_fail(lexer, start, "this escape is not a Unicode scalar value");
    else
        put_utf8(out, (unsigned)code);
}

/* As in OCaml, a backslash that starts no escape stands for itself. */
static void lex_string_escape(Lexer *lexer, Buffer *out) {
    size_t start = lexer->position, length = 0;
    int code = peek_escape(lexer, 0, &length);
    size_t line_end = lexer_peek(lexer, 1) == '\r' ? 2 : 1;
    if (code >= 0) {
        lexer->position += length;
        check_code(lexer, start, code);
        buffer_putc(out, (char)code);
    } else if (lexer_peek(lexer, line_end) == '\n') {
        lexer->position += line_end + 1;
        while (lexer_peek(lexer, 0) == ' ' || lexer_peek(lexer, 0) == '\t')
            lexer->position++;
    } else if (lexer_peek(lexer, 1) == 'u' && lexer_peek(lexer, 2) == '{') {
        lex_unicode_escape(lexer, out);
    } else {
        copy_bytes(lexer, 1, out);
    }
}

/* Moves past the "string" that starts here, without reading its escapes. */
static bool skip_string(Lexer *lexer) {
    size_t length = 1;
    for (int byte; (byte = lexer_peek(lexer, length)) != '"'; length += byte == '\\' ? 2 : 1) {
        if (byte < 0 || !arena_step(lexer->arena)) {
            lexer_fail_unclosed(lexer, lexer->position, 1, "string");
            return false;
        }
    }
    lexer->position += length + 1;
    return true;
}

/* A string's contents, up to `end`. As in OCaml, a line ends in \n however the file was saved. */
static Literal read_text(Lexer *lexer, size_t end, bool has_escapes) {
    Buffer text = {0};
    while (lexer->position < end && arena_step(lexer->arena)) {
        if (has_escapes && lexer_peek(lexer, 0) == '\\')
            lex_string_escape(lexer, &text);
        else if (lexer_peek(lexer, 0) == '\r' && lexer_peek(lexer, 1) == '\n')
            lexer->position++;
        else
            copy_bytes(lexer, 1, &text);
    }
    Literal literal = {.kind = LITERAL_STRING, .length = text.length};
    literal.text = arena_copy(lexer->arena, buffer_text(&text), text.length + 1);
    buffer_release(&text);
    return literal;
}

static void lex_string(Lexer *lexer, Literal *literal) {
    size_t start = lexer->position;
    if (!skip_string(lexer))
        return;
    size_t end = lexer->position;
    lexer->position = start + 1;
    *literal = read_text(lexer, end - 1, true);
    lexer->position = end;
}

/* {tag|text|tag} */
static bool lex_quoted_string(Lexer *lexer, Literal *literal) {
    size_t start = lexer->position, tag_length = 0;
    while (islower(lexer_peek(lexer, 1 + tag_length)) || lexer_peek(lexer, 1 + tag_length) == '_')
        tag_length++;
    if (lexer_peek(lexer, 1 + tag_length) != '|')
        return false;
    size_t fence = tag_length + 2;
    const char *opener = lexer->source->text + start, *text = opener + fence;
    const char *closer = arena_printf(lexer->arena, "|%.*s}", (int)tag_length, opener + 1);
    const char *end = memmem(text, lexer->source->length - start - fence, closer, fence);
    if (!end) {
        lexer_fail_unclosed(lexer, start, fence, "string");
        return true;
    }
    lexer->position += fence;
    *literal = read_text(lexer, (size_t)(end - lexer->source->text), false);
    lexer->position += fence;
    return true;
}

bool lex_literal(Lexer *lexer, Literal *literal) {
    int first = lexer_peek(lexer, 0);
    if (first == '\'')
        return lex_character(lexer, literal);
    if (first == '{')
        return lex_quoted_string(lexer, literal);
    if (first == '"')
        lex_string(lexer, literal);
    else if (isdigit(first))
        lex_number(lexer, literal);
    return first == '"' || isdigit(first);
}

bool lex_skip_quoted(Lexer *lexer) {
    if (lexer_peek(lexer, 0) == '"') {
        skip_string(lexer);
        return true;
    }
    if (lexer_peek(lexer, 0) == '{')
        return lex_quoted_string(lexer, &(Literal){0});
    int code = 0;
    size_t length = peek_character(lexer, &code);
    lexer->position += length;
    return length > 0;
}
