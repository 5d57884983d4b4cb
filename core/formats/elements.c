/* Conversions between numbers and elements that never change an integer, and never overflow. */
#include "core/formats/elements.h"

#include <math.h>

static bool is_int64(double value) {
    return value >= -0x1p63 && value < 0x1p63 && value == trunc(value);
}

bool element_store_integer(const Kind *kind, void *element, int64_t value) {
    if (kind_holds_floats(kind)) {
        double rounded = scalar_round(kind->scalar, (double)value);
        return is_int64(rounded) && (int64_t)rounded == value && element_store_float(kind, element, rounded);
    }
    if (value < scalar_least(kind->scalar) || value > scalar_greatest(kind->scalar))
        return false;
    scalar_store_integer(kind->scalar, element, value);
    return true;
}

bool element_store_float(const Kind *kind, void *element, double value) {
    if (!kind_holds_floats(kind))
        return is_int64(value) && element_store_integer(kind, element, (int64_t)value);
    if (isinf(scalar_round(kind->scalar, value)) && !isinf(value))
        return false;
    scalar_store_double(kind->scalar, element, value);
    return true;
}

/* A float type's next value after one that it has, on the side of `towards`. */
static double next_float(ScalarType type, double value, double towards) {
    if (!scalar_is_short_float(type))
        return type == SCALAR_FLOAT32 ? nextafterf((float)value, (float)towards) : nextafter(value, towards);
    /* The bits after the sign count away from zero. A zero takes the sign of the side that it leaves for. */
    value = value == 0 ? copysign(0, towards) : value;
    bool is_outwards = !signbit(value) == !signbit(towards);
    int fraction_bits = scalar_fraction_bits(type);
    return short_float_value(fraction_bits, short_float_nearest(fraction_bits, value) + (is_outwards ? 1 : -1));
}

/* The kind's nearest value on one side of a number: the side of `towards`, which is an infinity. */
static long double round_towards(const Kind *kind, long double number, double towards) {
    bool is_up = towards > 0;
    if (kind_holds_floats(kind)) {
        long double nearest = scalar_round(kind->scalar, (double)number);
        if (is_up ? nearest >= number : nearest <= number)
            return nearest;
        return next_float(kind->scalar, (double)nearest, towards);
    }
    long double least = scalar_least(kind->scalar), greatest = scalar_greatest(kind->scalar);
    if (is_up)
        return number > greatest ? towards : MAX(ceill(number), least);
    return number < least ? towards : MIN(floorl(number), greatest);
}

long double element_ceiling(const Kind *kind, long double number) {
    return round_towards(kind, number, INFINITY);
}

long double element_floor(const Kind *kind, long double number) {
    return round_towards(kind, number, -INFINITY);
}

void element_store_exact(const Kind *kind, void *element, long double value) {
    if (kind_holds_floats(kind))
        element_store_float(kind, element, (double)value);
    else
        element_store_integer(kind, element, (int64_t)value);
}

double element_distance(const Kind *kind_a, const void *a, const Kind *kind_b, const void *b) {
    if (kind_holds_floats(kind_a)) {
        double x = scalar_load_double(kind_a->scalar, a), y = scalar_load_double(kind_b->scalar, b);
        if (x == y || (isnan(x) && isnan(y)))
            return 0;
        return isnan(x - y) ? INFINITY : fabs(x - y);
    }
    if (kind_a->scalar != SCALAR_NONE)
        return fabs((double)((__int128)element_integer(kind_a, a) - element_integer(kind_b, b)));
    size_t first = 0, end = kind_a->parts.count;
    if (kind_a->tag == KIND_VARIANT) {
        first = *(const uint32_t *)a;
        if (first != *(const uint32_t *)b || first >= end)
            return INFINITY;
        end = first + 1;
    }
    double largest = 0;
    for (size_t i = first; i < end; i++) {
        KindPart in_a = kind_a->parts.items[i], in_b = kind_b->parts.items[i];
        largest = fmax(largest, element_distance(in_a.kind, (const char *)a + in_a.offset, in_b.kind,
                                                 (const char *)b + in_b.offset));
    }
    return largest;
}
