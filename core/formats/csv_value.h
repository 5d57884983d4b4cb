/* From a cell to an element or a string. A cell is never guessed at: it is a value, or a failure. */
#pragma once

#include "core/formats/csv_layout.h"

/* Whether the cell is one such as 1.234, in a column whose decimal mark is not known. */
bool csv_value_is_ambiguous(const CsvLayout *layout, const CsvRow *row, size_t column);

/* Both append the cell to `out`, as an element of the request's kind, or as text with a NUL after it. The first changes
 * nothing else, and gives false for a cell that is wrong or that would settle the column's decimal mark. */
bool csv_value_try(const CsvLayout *layout, CsvRequest request, const CsvRow *row, size_t column, Buffer *out);
bool csv_value_read(File *file, CsvLayout *layout, CsvRequest request, const CsvRow *row, size_t column, Buffer *out);
/* As csv_value_try, for the first wanted column, if its cell is a SimpleNumber. */
bool csv_value_try_simple(const CsvLayout *layout, const Kind *kind, CsvSpan cell, Buffer *out);
