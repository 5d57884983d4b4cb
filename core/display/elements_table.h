/* A vector's elements as a table: in full for Display.table, and in brief as the result of a phrase. */
#pragma once

#include "core/base/sink.h"
#include "core/formats/elements.h"

/* Fills in the text and the HTML. Past `row_limit` rows, those in the middle are left out. */
void elements_table(const Elements *elements, size_t row_limit, Bundle *bundle);

/* Appends HTML with the kind, the shape, the range and the elements at both ends. */
void elements_summary(const Elements *elements, Buffer *html);
