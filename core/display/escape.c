/* Escapes for text and for markup. */
#include "core/display/escape.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <uniwidth.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

static char printable(char byte) {
    return (unsigned char)byte < ' ' || byte == '\x7f' ? ' ' : byte;
}

void escape_text(const char *text, Buffer *out) {
    for (; *text; text++)
        buffer_putc(out, printable(*text));
}

void escape_lines(const char *text, size_t length, Buffer *out) {
    for (size_t i = 0; i < length; i++)
        buffer_putc(out, text[i] == '\n' ? '\n' : printable(text[i]));
}

static void escape_bytes_as_markup(const char *text, size_t length, Buffer *out) {
    for (size_t at = 0, size; at < length; at += size) {
        ucs4_t character;
        size = (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, length - at);
        switch (character) {
        case '&': buffer_puts(out, "&amp;"); break;
        case '<': buffer_puts(out, "&lt;"); break;
        case '>': buffer_puts(out, "&gt;"); break;
        case '"': buffer_puts(out, "&quot;"); break;
        case '\'': buffer_puts(out, "&#39;"); break;
        /* XML has no place for the two that follow the replacement character. */
        case REPLACEMENT_CHARACTER:
        case 0xfffe:
        case 0xffff: buffer_puts(out, "\uFFFD"); break;
        default:
            for (size_t i = 0; i < size; i++)
                buffer_putc(out, printable(text[at + i]));
        }
    }
}

void escape_markup(const char *text, Buffer *out) {
    escape_bytes_as_markup(text, strlen(text), out);
}

void escape_shortened_markup(const char *text, size_t most_characters, Buffer *out) {
    size_t length = strlen(text), kept = 0;
    for (ucs4_t character; most_characters > 0 && kept < length; most_characters--)
        kept += (size_t)u8_mbtouc(&character, (const uint8_t *)text + kept, length - kept);
    escape_bytes_as_markup(text, kept, out);
    if (kept < length)
        buffer_puts(out, "…");
}

void escape_base64(const Buffer *bytes, Buffer *out) {
    size_t size = sodium_base64_encoded_len(bytes->length, sodium_base64_VARIANT_ORIGINAL), start = out->length;
    buffer_repeat(out, '=', size - 1); /* the size counts the NUL, for which a buffer has room */
    sodium_bin2base64(out->data + start, size, (const unsigned char *)bytes->data, bytes->length,
                      sodium_base64_VARIANT_ORIGINAL);
}

size_t escape_width(const char *text) {
    Buffer shown = {0};
    escape_text(text, &shown);
    int width = u8_strwidth((const uint8_t *)buffer_text(&shown), "UTF-8");
    buffer_release(&shown);
    return (size_t)width;
}
