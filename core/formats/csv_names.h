/* Finding a column by its name. */
#pragma once

#include "core/formats/csv_rows.h"

/* Whether a cell of the row matches the name, which may be NULL. */
bool csv_has_name(const CsvRow *row, const char *name);
/* The name of a column, without the "# " that makes a header a comment. */
const char *csv_name_at(const CsvRow *header, size_t column);

/* Whether the name could be asked of a header whose names are all blank: it is blank too, or is one such as column2. */
bool csv_suits_blank_header(const char *name);

/* The one column that matches best; column2 is also the second, if its own name is blank or repeated.
 * If there is none, the failure lists the names, and ends with the advice. */
bool csv_find_column(File *file, const CsvRow *header, const char *name, const char *advice, size_t *column);

bool csv_is_utf8(const char *text);
