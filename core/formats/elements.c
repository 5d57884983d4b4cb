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

/* The kind's nearest value on one side of a number: the side of `towards`, which is an infinity. */
static long double round_towards(const Kind *kind, long double number, double towards) {
    bool is_up = towards > 0;
    if (kind_holds_floats(kind)) {
        long double nearest = scalar_round(kind->scalar, (double)number);
        if (is_up ? nearest >= number : nearest <= number)
            return nearest;
        return kind->size == sizeof(float) ? nextafterf((float)nearest, (float)towards)
                                           : nextafter((double)nearest, towards);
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
