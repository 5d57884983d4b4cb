/* Conversions between numbers and elements that never change an integer, and never overflow. */
#include "core/formats/elements.h"

#include <math.h>

static bool is_int64(double value) {
    return value >= -0x1p63 && value < 0x1p63 && value == trunc(value);
}

int64_t element_integer(const Kind *kind, const void *element) {
    switch (kind->tag) {
    case KIND_INT64: return *(const int64_t *)element;
    case KIND_UINT8: return *(const uint8_t *)element;
    default: return *(const int32_t *)element;
    }
}

bool element_store_integer(const Kind *kind, void *element, int64_t value) {
    if (kind_holds_floats(kind)) {
        double rounded = kind->tag == KIND_FLOAT32 ? (float)value : (double)value;
        return is_int64(rounded) && (int64_t)rounded == value && element_store_float(kind, element, rounded);
    }
    if (kind->tag == KIND_INT64)
        *(int64_t *)element = value;
    else if (kind->tag == KIND_UINT8 && value >= 0 && value <= UINT8_MAX)
        *(uint8_t *)element = (uint8_t)value;
    else if (kind->tag == KIND_INT32 && value >= INT32_MIN && value <= INT32_MAX)
        *(int32_t *)element = (int32_t)value;
    else
        return false;
    return true;
}

bool element_store_float(const Kind *kind, void *element, double value) {
    if (kind->tag == KIND_FLOAT32 && isinf((float)value) && !isinf(value))
        return false;
    if (kind->tag == KIND_FLOAT32)
        *(float *)element = (float)value;
    else if (kind->tag == KIND_FLOAT64)
        *(double *)element = value;
    else
        return is_int64(value) && element_store_integer(kind, element, (int64_t)value);
    return true;
}

/* The kind's nearest value on one side of a number: the side of `towards`, which is an infinity. */
static long double round_towards(const Kind *kind, long double number, double towards) {
    bool is_up = towards > 0;
    if (kind_holds_floats(kind)) {
        long double nearest = kind->tag == KIND_FLOAT32 ? (float)number : (double)number;
        if (is_up ? nearest >= number : nearest <= number)
            return nearest;
        return kind->tag == KIND_FLOAT32 ? nextafterf((float)nearest, (float)towards)
                                         : nextafter((double)nearest, towards);
    }
    long double least = kind->tag == KIND_INT64 ? INT64_MIN : INT32_MIN, greatest = -least - 1;
    if (kind->tag == KIND_UINT8) {
        least = 0;
        greatest = UINT8_MAX;
    }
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
