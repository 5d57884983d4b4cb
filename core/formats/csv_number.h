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

/* False if the kind holds integers and this is not one of them. */
bool csv_number_store(const PlainNumber *number, const Kind *kind, void *element);
