/* How a CSV file is laid out, judged from its first rows: its separator, its header and its decimal mark. */
#pragma once

#include "core/formats/csv_rows.h"

typedef struct CsvLayout {
    char separator;
    CsvRow header;
    size_t column;     /* the wanted one */
    char decimal_mark; /* '.' or ','; 0 if the first rows do not show it */
} CsvLayout;

/* The header lives in the arena. Without a wanted column (NULL), only the first two fields are set. */
bool csv_find_layout(File *file, Arena *arena, const char *wanted, CsvLayout *layout);
