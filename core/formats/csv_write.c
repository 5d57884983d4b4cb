/* Writes columns with commas and decimal points, in as few digits as read back exactly. */
#include "core/formats/csv.h"

#include <csv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_BETWEEN_WRITES = 1 << 16 };

/* A leading apostrophe is how spreadsheets keep text from being run as a formula. */
static void append_name(Buffer *out, const char *name) {
    Buffer text = {0};
    buffer_printf(&text, "%s%s", strspn(name, "=+-@\t\r") > 0 ? "'" : "", name);
    /* Without quotes, an empty name could leave an empty line, and a # would start a comment. */
    if (strpbrk(name, ",;|\t\r\n\"#") || name[strspn(name, " ")] == '\0') {
        size_t start = out->length, length = csv_write(NULL, 0, text.data, text.length);
        buffer_repeat(out, ' ', length);
        csv_write(out->data + start, length, text.data, text.length);
    } else {
        buffer_puts(out, text.data);
    }
    buffer_release(&text);
}

static void append_float(Buffer *out, double value, bool is_single) {
    char text[32] = "nan";
    for (int digits = is_single ? FLT_DIG : DBL_DIG; !isnan(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    buffer_puts(out, text);
}

static void append_row(Buffer *out, const Elements *columns, size_t count, size_t row) {
    for (size_t i = 0; i < count; i++) {
        const Kind *kind = columns[i].kind;
        if (kind_holds_floats(kind))
            append_float(out, elements_number(&columns[i], row), kind->size <= sizeof(float));
        else
            buffer_printf(out, "%" PRId64, element_integer(kind, elements_at(&columns[i], row)));
        buffer_putc(out, i + 1 < count ? ',' : '\n');
    }
}

bool csv_write_columns(File *file, const char *const *names, const Elements *columns, size_t count) {
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        append_name(&text, names[i]);
        buffer_putc(&text, i + 1 < count ? ',' : '\n');
    }
    bool ok = true;
    size_t rows = (size_t)columns[0].shape.length;
    for (size_t row = 0; ok && row < rows; row++) {
        if (text.length >= BYTES_BETWEEN_WRITES) {
            ok = file_advance(file, row, rows) && file_write(file, text.data, text.length);
            buffer_truncate(&text, 0);
        }
        append_row(&text, columns, count, row);
    }
    ok = ok && file_write(file, text.data, text.length);
    buffer_release(&text);
    return ok;
}
