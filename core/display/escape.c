/* Escapes for text and for markup. */
#include "core/display/escape.h"

static char printable(char byte) {
    return (unsigned char)byte < ' ' || byte == '\x7f' ? ' ' : byte;
}

void escape_text(const char *text, Buffer *out) {
    for (; *text; text++)
        buffer_putc(out, printable(*text));
}

void escape_markup(const char *text, Buffer *out) {
    for (; *text; text++) {
        switch (*text) {
        case '&': buffer_puts(out, "&amp;"); break;
        case '<': buffer_puts(out, "&lt;"); break;
        case '>': buffer_puts(out, "&gt;"); break;
        case '"': buffer_puts(out, "&quot;"); break;
        case '\'': buffer_puts(out, "&#39;"); break;
        default: buffer_putc(out, printable(*text));
        }
    }
}
