/* A vector's elements as a table: in full for Display.table, and in brief as the result of a phrase. */
#pragma once

#include "core/base/sink.h"
#include "core/formats/elements.h"

/* Stands in for the data of Elements that are not all at hand, and whose range is then not shown. `read` gives the
 * element at a flat index, or NULL. */
typedef struct ElementReader {
    const void *(*read)(const void *source, size_t index);
    const void *source;
} ElementReader;

/* Fills in the text and the HTML. Past `row_limit` rows, those in the middle are left out. */
void elements_table(const Elements *elements, size_t row_limit, Bundle *bundle);

/* Appends HTML with the kind, the shape, the range and the elements at both ends. */
void elements_summary(const Elements *elements, ElementReader reader, Buffer *html);
