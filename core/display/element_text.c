/* Writes elements much as OCaml would. */
#include "core/display/element_text.h"

#include <inttypes.h>
#include <math.h>

static void append_parts(const Kind *kind, const char *element, Buffer *out) {
    bool is_record = kind->tag == KIND_RECORD;
    buffer_putc(out, is_record ? '{' : '(');
    for (size_t i = 0; i < kind->parts.count; i++) {
        if (i > 0)
            buffer_puts(out, is_record ? "; " : ", ");
        if (is_record)
            buffer_printf(out, "%s = ", kind->decl->fields.items[i]->name);
        element_text(kind->parts.items[i].kind, element + kind->parts.items[i].offset, out);
    }
    buffer_putc(out, is_record ? '}' : ')');
}

/* Foreign kernels may have left any number where the constructor's index belongs. */
static void append_variant(const Kind *kind, const char *element, Buffer *out) {
    uint32_t index = *(const uint32_t *)element;
    if (index >= kind->parts.count) {
        buffer_printf(out, "<constructor %" PRIu32 ">", index);
        return;
    }
    KindPart arguments = kind->parts.items[index];
    buffer_puts(out, kind->decl->constructors.items[index]->name);
    if (arguments.kind->parts.count > 0) {
        buffer_putc(out, ' ');
        append_parts(arguments.kind, element + arguments.offset, out);
    }
}

/* As many as the type is good for, but no more than are easy to read. */
static int shown_digits(const Kind *kind) {
    if (scalar_is_short_float(kind->scalar))
        return 5;
    return kind->scalar == SCALAR_FLOAT32 ? 7 : 10;
}

static void append_number(const Kind *kind, const void *element, Buffer *out) {
    if (!kind_holds_floats(kind)) {
        buffer_printf(out, "%" PRId64, element_integer(kind, element));
        return;
    }
    double value = scalar_load_double(kind->scalar, element);
    buffer_printf(out, "%.*g", shown_digits(kind), isnan(value) ? NAN : value);
}

/* As in 1.5-2i. */
static void append_complex(const Kind *kind, const char *element, Buffer *out) {
    KindPart imaginary = kind->parts.items[1];
    double value = scalar_load_double(imaginary.kind->scalar, element + imaginary.offset);
    append_number(imaginary.kind, element, out);
    buffer_printf(out, "%+.*gi", shown_digits(imaginary.kind), isnan(value) ? NAN : value);
}

void element_text(const Kind *kind, const void *element, Buffer *out) {
    switch (kind->tag) {
    case KIND_NUMBER:
    case KIND_INT: append_number(kind, element, out); break;
    case KIND_BOOL: buffer_puts(out, element_integer(kind, element) ? "true" : "false"); break;
    case KIND_COMPLEX: append_complex(kind, element, out); break;
    case KIND_TUPLE:
    case KIND_RECORD: append_parts(kind, element, out); break;
    case KIND_VARIANT: append_variant(kind, element, out); break;
    }
}
