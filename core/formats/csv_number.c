/* Rewrites a cell for strtod, which then does the rounding; or, where that is sure to give the same, rounds it here. */
#include "core/formats/csv_number.h"

#include <ctype.h>
#include <endian.h>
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
    SimpleNumber simple;
    if (csv_number_scan(cell, strlen(cell), '.', &simple) && !simple.may_be_grouped)
        return strchr(cell, '.') ? READS_WITH_POINT : READS_ALIKE;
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

/* Takes the 1 to 8 bytes before `end` if they are all digits, by adding up neighbours in pairs, fours and eights. It
 * reads 8 bytes, whatever the count. */
static inline bool scan_word(const char *end, ptrdiff_t count, uint64_t *value) {
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t bytes = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, end - sizeof word, sizeof word);
    word = (le64toh(word) ^ '0' * bytes) & UINT64_MAX << 8 * (sizeof word - count);
    if ((word | (word + (0x80 - 10) * bytes)) & 0x80 * bytes)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *value = *value * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

static inline const char *scan_digits(const char *text, const char *end, uint64_t *value) {
    for (unsigned digit; text < end && (digit = (unsigned)*text - '0') <= 9; text++)
        *value = 10 * *value + digit;
    return text;
}

bool csv_number_scan(const char *cell, size_t length, char mark, SimpleNumber *number) {
    enum { MAX_DIGITS = 19, MAX_EXPONENT_DIGITS = 3, GROUP_DIGITS = 3, WORD_DIGITS = 8 };
    const char *end = cell + length, *start = cell + (*cell == '-');
    uint64_t digits = 0, power = 0;
    const char *text = scan_digits(start, end, &digits);
    ptrdiff_t whole = text - start, places = 0;
    number->is_negative = start > cell;
    number->is_integer = text == end;
    if (text < end && *text == mark) {
        const char *fraction = ++text;
        while (end - text > WORD_DIGITS && scan_word(text + WORD_DIGITS, WORD_DIGITS, &digits))
            text += WORD_DIGITS;
        if (length >= WORD_DIGITS && text < end && end - text <= WORD_DIGITS && scan_word(end, end - text, &digits))
            text = end;
        text = scan_digits(text, end, &digits);
        places = text - fraction;
    }
    number->may_be_grouped = places == GROUP_DIGITS && whole >= 1 && whole <= GROUP_DIGITS && *start != '0';
    number->digits = digits;
    number->exponent = (int)-places;
    /* Zeros at the start do not count. */
    ptrdiff_t count = whole + places;
    for (; count > MAX_DIGITS && (*start == '0' || *start == mark); start++)
        count -= *start == '0';
    if (text < end && (*text == 'e' || *text == 'E')) {
        const char *sign = text + 1, *first = sign + (*sign == '-' || *sign == '+');
        text = scan_digits(first, end, &power);
        if (text == first || text - first > MAX_EXPONENT_DIGITS)
            return false;
        number->exponent += *sign == '-' ? -(int)power : (int)power;
    }
    return text == end && count > 0 && count <= MAX_DIGITS && length <= SIMPLE_NUMBER_LENGTH;
}

/* One operation on exact operands is rounded correctly (Clinger, "How to read floating point numbers accurately",
 * 1990). More digits need a long double, whose second rounding can go wrong only from the middle of two float64s.
 * There, and past the exact powers of ten, this gives NaN. */
static double nearest_float64(const SimpleNumber *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { LAST_POWER = COUNT_OF(powers) - 1, LAST_LONG_POWER = 27 };
    int places = abs(number->exponent);
    if (number->digits <= UINT64_C(1) << DBL_MANT_DIG && places <= LAST_POWER) {
        double digits = (double)(int64_t)number->digits;
        return number->exponent < 0 ? digits / powers[places] : digits * powers[places];
    }
    if (places > LAST_LONG_POWER)
        return NAN;
    long double digits = number->digits, power = (long double)powers[places / 2] * powers[places - places / 2];
    long double value = number->exponent < 0 ? digits / power : digits * power;
    long double mirrored = value + (value - (double)value);
    return mirrored == (double)mirrored && mirrored != value ? NAN : (double)value;
}

bool csv_number_store_simple(const SimpleNumber *number, const Kind *kind, void *element) {
    /* Signs come in no order that a branch could predict. Zero is left to the floats, which have two. */
    int sign = 1 - 2 * number->is_negative;
    if (number->is_integer && (number->digits > 0 || !kind_holds_floats(kind))) {
        int64_t size = (int64_t)number->digits;
        return size >= 0 && element_store_integer(kind, element, sign * size);
    }
    double value = nearest_float64(number) * sign;
    if (isnan(value))
        return false;
    if (kind->scalar == SCALAR_FLOAT64) {
        memcpy(element, &value, sizeof value);
        return true;
    }
    float single = (float)value;
    double mirrored = value + (value - single);
    bool is_in_doubt = mirrored != value && mirrored == (float)mirrored;
    if (kind->scalar != SCALAR_FLOAT32 || is_in_doubt || isinf(single))
        return false;
    memcpy(element, &single, sizeof single);
    return true;
}
