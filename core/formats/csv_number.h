/* Numbers as spreadsheets write them: 1234.5, 1,234.5, 1.234,5, 1 234,5 or 1'234.5. */
#pragma once

#include "core/formats/elements.h"

/* A number as C reads it. */
typedef struct PlainNumber {
    char text[400]; /* the largest float64 has 309 digits */
} PlainNumber;

/* False if the cell is no number when `mark`, a point or a comma, is the decimal mark. */
bool csv_number_read(const char *cell, char mark, PlainNumber *number);

/* The decimal marks with which a cell is a number. */
typedef enum Readings {
    READS_NEVER,
    READS_WITH_POINT,
    READS_WITH_COMMA,
    READS_ALIKE,       /* 1234 */
    READS_DIFFERENTLY, /* 1,234 */
} Readings;

Readings csv_number_readings(const char *cell);

/* The power of ten that the last printed digit stands for: -2 in 1.50, and 2 in 1.5e3. */
long csv_number_last_place(const PlainNumber *number);

/* False if an integer would change, a fraction become an integer, or a finite number infinite. For a kind of floats,
 * an integer is a number that is written in digits alone. */
bool csv_number_store(const PlainNumber *number, const Kind *kind, void *element);

/* A number as programs write them, with no groups and at most 19 digits. Most cells are, and need no rewriting. */
typedef struct SimpleNumber {
    uint64_t digits;
    int exponent; /* of ten */
    bool is_negative;
    bool is_integer;     /* it is written in digits alone */
    bool may_be_grouped; /* as 1.234, whose mark could also stand between thousands */
} SimpleNumber;

enum { SIMPLE_NUMBER_LENGTH = 40 };

/* False unless the cell is one. With the mark 0, it can have no fraction. The byte after the cell is read, and is
 * no sign. */
bool csv_number_scan(const char *cell, size_t length, char mark, SimpleNumber *number);
/* Stores what csv_number_store would, or gives false to leave the number to that. */
bool csv_number_store_simple(const SimpleNumber *number, const Kind *kind, void *element);
