/* Rewrites a cell for strtod, which then does the rounding. */
#include "core/formats/csv_number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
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

long csv_number_last_place(const PlainNumber *number) {
    enum { FARTHEST = 1 << 20 }; /* past any float's range, and safe to add to */
    const char *point = strchr(number->text, '.'), *e = strchr(number->text, 'e');
    long exponent = e ? strtol(e + 1, NULL, 10) : 0;
    return MAX(-FARTHEST, MIN(exponent, FARTHEST)) - (point ? (long)strcspn(point + 1, "e") : 0);
}

static bool is_finite(const PlainNumber *number) {
    return !is_non_finite(number->text + (number->text[0] == '-'));
}

/* Judged from the digits, since strtod would round 1.00000000000000000001 to an integer. */
static bool is_whole(const PlainNumber *number) {
    long place = csv_number_last_place(number);
    for (size_t i = strcspn(number->text, "e"); i > 0 && place < 0; i--) {
        char digit = number->text[i - 1];
        if (digit >= '1' && digit <= '9')
            return false;
        place += digit == '0';
    }
    return true;
}

/* A long double holds every int64. */
static bool store_integer(const PlainNumber *number, const Kind *kind, void *element) {
    long double value = strtold(number->text, NULL);
    return is_whole(number) && value >= -0x1p63L && value < 0x1p63L &&
           element_store_integer(kind, element, (int64_t)value);
}

/* Whether the number is written in digits alone, which are not those of the float that it was rounded to. */
static bool changes_integer(const PlainNumber *number, double rounded) {
    const char *digits = number->text + strspn(number->text, "-0");
    if (digits[strspn(digits, "0123456789")] != '\0')
        return false;
    char printed[DBL_MAX_10_EXP + 2];
    snprintf(printed, sizeof printed, "%.0f", fabs(rounded));
    return strcmp(printed, digits) != 0;
}

bool csv_number_store(const PlainNumber *number, const Kind *kind, void *element) {
    if (!kind_holds_floats(kind))
        return store_integer(number, kind, element);
    double read = kind->scalar == SCALAR_FLOAT32 ? strtof(number->text, NULL) : strtod(number->text, NULL);
    double value = scalar_round(kind->scalar, read), next_integer = floor(fabs(value)) + 1;
    bool may_skip_integers = next_integer >= 0x1p53 || scalar_round(kind->scalar, next_integer) != next_integer;
    if (may_skip_integers && is_finite(number) && (isinf(value) || changes_integer(number, value)))
        return false;
    return element_store_float(kind, element, value);
}
