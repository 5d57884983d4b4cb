/* Rewrites a cell for strtod, which then does the rounding. */
#include "core/formats/csv_number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Rewriter {
    const char *in;
    char *out; /* it never gets ahead of `in` */
} Rewriter;

static bool skip(Rewriter *rewriter, const char *token) {
    if (*rewriter->in != *token || strncmp(rewriter->in, token, strlen(token)) != 0)
        return false;
    rewriter->in += strlen(token);
    return true;
}

static size_t copy_digits(Rewriter *rewriter) {
    size_t count = 0;
    for (; isdigit((unsigned char)*rewriter->in); count++)
        *rewriter->out++ = *rewriter->in++;
    return count;
}

static void copy_sign(Rewriter *rewriter) {
    if (skip(rewriter, "-") || skip(rewriter, "\u2212"))
        *rewriter->out++ = '-';
    else
        skip(rewriter, "+");
}

static bool skip_group_separator(Rewriter *rewriter, char mark) {
    static const char *const separators[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (skip(rewriter, separators[i]))
            return true;
    return skip(rewriter, mark == '.' ? "," : ".");
}

/* mantissa = digits { separator digit digit digit } [ mark digits ], with a digit somewhere */
static bool copy_mantissa(Rewriter *rewriter, char mark) {
    bool starts_with_zero = *rewriter->in == '0';
    size_t digits = copy_digits(rewriter);
    if (digits >= 1 && digits <= 3 && !starts_with_zero)
        while (skip_group_separator(rewriter, mark))
            if (copy_digits(rewriter) != 3)
                return false;
    if (*rewriter->in == mark) {
        rewriter->in++;
        *rewriter->out++ = '.';
        digits += copy_digits(rewriter);
    }
    return digits > 0;
}

/* exponent = [ ( "e" | "E" ) sign digits ] */
static bool copy_exponent(Rewriter *rewriter) {
    if (!skip(rewriter, "e") && !skip(rewriter, "E"))
        return true;
    *rewriter->out++ = 'e';
    copy_sign(rewriter);
    return copy_digits(rewriter) > 0;
}

static bool is_non_finite(const char *text) {
    return isalpha((unsigned char)*text) &&
           (strcasecmp(text, "nan") == 0 || strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0);
}

bool csv_number_read(const char *cell, char mark, PlainNumber *number) {
    if (strlen(cell) >= sizeof number->text)
        return false;
    Rewriter rewriter = {.in = cell, .out = number->text};
    copy_sign(&rewriter);
    if (is_non_finite(rewriter.in)) {
        memcpy(rewriter.out, rewriter.in, strlen(rewriter.in) + 1);
        return true;
    }
    bool ok = copy_mantissa(&rewriter, mark) && copy_exponent(&rewriter) && !*rewriter.in;
    *rewriter.out = '\0';
    return ok;
}

Readings csv_number_readings(const char *cell) {
    PlainNumber with_point, with_comma;
    bool point = csv_number_read(cell, '.', &with_point), comma = csv_number_read(cell, ',', &with_comma);
    if (point && comma)
        return strcmp(with_point.text, with_comma.text) == 0 ? READS_ALIKE : READS_DIFFERENTLY;
    return point ? READS_WITH_POINT : comma ? READS_WITH_COMMA : READS_NEVER;
}

/* 12 and 12.00 are read exactly. 1.2e1 goes through a double, which is trusted only where it holds every integer. */
static bool store_integer(const char *text, const Kind *kind, void *element) {
    if (strchr(text, 'e')) {
        double value = strtod(text, NULL);
        return fabs(value) < 0x1p53 && element_store_float(kind, element, value);
    }
    char *rest;
    errno = 0;
    long long value = strtoll(text, &rest, 10);
    return errno == 0 && rest[strspn(rest, ".0")] == '\0' && element_store_integer(kind, element, value);
}

bool csv_number_store(const PlainNumber *number, const Kind *kind, void *element) {
    switch (kind->tag) {
    case KIND_FLOAT32: return element_store_float(kind, element, strtof(number->text, NULL));
    case KIND_FLOAT64: return element_store_float(kind, element, strtod(number->text, NULL));
    default: return store_integer(number->text, kind, element);
    }
}
