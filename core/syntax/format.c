/* Reads Printf's formats, and prints one conversion as OCaml does. */
#include "core/syntax/format.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_flag(const FormatPiece *piece, char flag) {
    return strchr(piece->flags, flag) != NULL;
}

static void add_flag(FormatPiece *piece, char flag) {
    if (!has_flag(piece, flag))
        piece->flags[strlen(piece->flags)] = flag;
}

static bool next_is_among(const char *cursor, const char *end, const char *bytes) {
    return cursor < end && *cursor && strchr(bytes, *cursor);
}

/* A width or a precision. One that is too large stops growing just past the limit. */
static int read_size(const char **cursor, const char *end) {
    if (next_is_among(*cursor, end, "*")) {
        ++*cursor;
        return FORMAT_STAR;
    }
    int size = FORMAT_ABSENT;
    for (; *cursor < end && isdigit((unsigned char)**cursor); ++*cursor)
        size = MIN(MAX(size, 0) * 10 + (**cursor - '0'), FORMAT_MAX_WIDTH + 1);
    return size;
}

static FormatKind conversion_kind(char size, char conversion) {
    static const struct {
        const char *conversions;
        FormatKind kind;
    } kinds[] = {{"diuxXonlNL", FORMAT_INT}, {"r", FORMAT_READER},   {"fFeEgGhH", FORMAT_FLOAT}, {"bB", FORMAT_BOOL},
                 {"cC", FORMAT_CHAR},        {"sS[", FORMAT_STRING}, {"a", FORMAT_PRINTER},      {"t", FORMAT_ACTION},
                 {"!", FORMAT_FLUSH},        {"%@,", FORMAT_TEXT}};
    FormatKind kind = FORMAT_INVALID;
    for (size_t i = 0; conversion && i < COUNT_OF(kinds); i++)
        if (strchr(kinds[i].conversions, conversion))
            kind = kinds[i].kind;
    if (!size)
        return kind;
    if (!conversion || !strchr("diuxXo", conversion) || size == 'n')
        return FORMAT_INVALID;
    return size == 'l' ? FORMAT_INT32 : FORMAT_INT64;
}

/* What follows the [ of a set of characters, in which a ] may come first. False if it is never closed. */
static bool skip_set(const char **cursor, const char *end) {
    const char *second = *cursor + next_is_among(*cursor, end, "^") + 1;
    const char *closer = second < end ? memchr(second, ']', (size_t)(end - second)) : NULL;
    *cursor = closer ? closer + 1 : *cursor;
    return closer != NULL;
}

/* "%" ["_"] {flag} [width] ["." precision] ["l" | "L"] conversion */
static void read_conversion(const char **cursor, const char *end, FormatPiece *piece) {
    bool is_skipped = next_is_among(++*cursor, end, "_");
    for (*cursor += is_skipped; next_is_among(*cursor, end, "-0+ #"); ++*cursor)
        add_flag(piece, **cursor);
    piece->width = read_size(cursor, end);
    if (next_is_among(*cursor, end, ".")) {
        ++*cursor;
        int precision = read_size(cursor, end);
        piece->precision = precision == FORMAT_ABSENT ? 0 : precision;
    }
    /* Alone, %l, %n and %L are Scanf's counters. Before any letter they are sizes, so that C's %lf is refused. */
    bool has_size = next_is_among(*cursor, end, "lLn") && *cursor + 1 < end && isalpha((unsigned char)(*cursor)[1]);
    char size = has_size ? *(*cursor)++ : 0;
    piece->conversion = *cursor < end ? *(*cursor)++ : 0;
    piece->kind = conversion_kind(size, piece->conversion);
    bool is_cut_string = piece->kind == FORMAT_STRING && piece->precision != FORMAT_ABSENT;
    bool is_open_set = piece->conversion == '[' && !skip_set(cursor, end);
    if (is_cut_string || is_open_set || MAX(piece->width, piece->precision) > FORMAT_MAX_WIDTH)
        piece->kind = FORMAT_INVALID;
    else if (is_skipped && piece->kind != FORMAT_INVALID)
        piece->kind = strchr("at!%@,", piece->conversion) ? FORMAT_INVALID : FORMAT_SKIPPED;
    /* In %0c the zero is a width, with which Scanf looks at a character and leaves it. */
    if (piece->conversion == 'c' && piece->width == FORMAT_ABSENT && has_flag(piece, '0'))
        piece->width = 0;
}

bool format_next(const char **cursor, const char *end, FormatPiece *piece) {
    if (*cursor >= end)
        return false;
    *piece = (FormatPiece){.kind = FORMAT_TEXT, .text = *cursor, .width = FORMAT_ABSENT, .precision = FORMAT_ABSENT};
    if (**cursor == '%') {
        read_conversion(cursor, end, piece);
    } else {
        const char *percent = memchr(*cursor, '%', (size_t)(end - *cursor));
        *cursor = percent ? percent : end;
    }
    piece->length = (size_t)(*cursor - piece->text);
    if (piece->kind == FORMAT_TEXT && piece->conversion) {
        piece->text = *cursor - 1;
        piece->length = piece->conversion != ',';
        piece->width = piece->precision = FORMAT_ABSENT;
    }
    return true;
}

void format_set_width(FormatPiece *piece, int width) {
    if (width < 0)
        add_flag(piece, '-');
    piece->width = abs(width);
}

static size_t padding(const FormatPiece *piece, size_t length) {
    return piece->width > 0 && (size_t)piece->width > length ? (size_t)piece->width - length : 0;
}

void format_padded(Buffer *out, const FormatPiece *piece, const char *text, size_t length) {
    bool on_left = has_flag(piece, '-');
    buffer_repeat(out, ' ', on_left ? 0 : padding(piece, length));
    buffer_append(out, text, length);
    buffer_repeat(out, ' ', on_left ? padding(piece, length) : 0);
}

/* Zeros go after the sign or the 0x. Releases the number. */
static void pad_number(Buffer *out, const FormatPiece *piece, Buffer *number, bool with_zeros) {
    const char *text = buffer_text(number);
    if (with_zeros && !has_flag(piece, '-')) {
        size_t prefix = text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 2 : strspn(text, "+- ");
        buffer_append(out, text, prefix);
        buffer_repeat(out, '0', padding(piece, number->length));
        buffer_puts(out, text + prefix);
    } else {
        format_padded(out, piece, text, number->length);
    }
    buffer_release(number);
}

static const char *sign_of(const FormatPiece *piece, bool is_negative) {
    return is_negative ? "-" : has_flag(piece, '+') ? "+" : has_flag(piece, ' ') ? " " : "";
}

static void put_digits(Buffer *out, const FormatPiece *piece, uint64_t magnitude) {
    unsigned base = piece->conversion == 'o' ? 8 : tolower(piece->conversion) == 'x' ? 16 : 10;
    const char *alphabet = piece->conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    if (has_flag(piece, '#') && base != 10 && magnitude != 0)
        buffer_puts(out, base == 8 ? "0" : piece->conversion == 'x' ? "0x" : "0X");
    char reversed[32];
    int count = 0;
    do {
        reversed[count++] = alphabet[magnitude % base];
        magnitude /= base;
    } while (magnitude > 0);
    buffer_repeat(out, '0', (size_t)MAX(piece->precision - count, 0));
    while (count-- > 0) {
        buffer_putc(out, reversed[count]);
        if (has_flag(piece, '#') && base == 10 && count > 0 && count % 3 == 0)
            buffer_putc(out, '_');
    }
}

void format_integer(Buffer *out, const FormatPiece *piece, int64_t value, int bits) {
    Buffer number = {0};
    if (piece->conversion == 'd' || piece->conversion == 'i') {
        buffer_puts(&number, sign_of(piece, value < 0));
        put_digits(&number, piece, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    } else {
        put_digits(&number, piece, (uint64_t)value & (UINT64_MAX >> (64 - bits)));
    }
    pad_number(out, piece, &number, has_flag(piece, '0') && piece->precision < 0);
}

/* %F and %h, which print a float as a program would write it. */
static void put_float_literal(Buffer *out, const FormatPiece *piece, double value) {
    if (isnan(value)) {
        buffer_puts(out, "nan");
    } else if (isinf(value) && value < 0 && piece->conversion == 'F') {
        buffer_puts(out, "neg_infinity");
    } else if (isinf(value)) {
        buffer_printf(out, "%sinfinity", sign_of(piece, value < 0));
    } else if (piece->conversion == 'F' && !has_flag(piece, '#')) {
        int precision = piece->precision < 0 ? 12 : piece->precision;
        buffer_printf(out, "%s%.*g", sign_of(piece, signbit(value)), precision, fabs(value));
        buffer_puts(out, strpbrk(buffer_text(out), ".e") ? "" : ".");
    } else {
        buffer_printf(out, "%s%.*a", sign_of(piece, signbit(value)), piece->precision, fabs(value));
    }
}

void format_float(Buffer *out, const FormatPiece *piece, double value) {
    Buffer number = {0};
    char style = (char)tolower(piece->conversion);
    if (style == 'h' || piece->conversion == 'F') {
        put_float_literal(&number, piece, value);
    } else {
        const char *format = style == 'f' ? "%s%.*f" : style == 'e' ? "%s%.*e" : "%s%.*g";
        buffer_printf(&number, format, sign_of(piece, signbit(value)), piece->precision, fabs(value));
    }
    for (size_t i = 0; strchr("EGH", piece->conversion) && i < number.length; i++)
        number.data[i] = (char)toupper((unsigned char)number.data[i]);
    pad_number(out, piece, &number, has_flag(piece, '0'));
}

size_t format_escape(uint8_t byte, char quote, char *out) {
    static const char meanings[] = "\\\n\t\r\b", letters[] = "\\ntrb";
    const char *special = byte ? strchr(meanings, byte) : NULL;
    out[0] = '\\';
    if (special || byte == (uint8_t)quote) {
        out[1] = (char)(special ? letters[special - meanings] : quote);
        return 2;
    }
    if (byte >= ' ' && byte <= '~') {
        out[0] = (char)byte;
        return 1;
    }
    out[1] = (char)('0' + byte / 100);
    out[2] = (char)('0' + byte / 10 % 10);
    out[3] = (char)('0' + byte % 10);
    return 4;
}
