/* The fast way through a CSV file in UTF-8: its ordinary rows, on all cores. */
#pragma once

#include "core/formats/csv_rows.h"

/* Start with the first four fields, and end with csv_skim_release. */
typedef struct CsvSkim {
    File *file;
    char separator;
    const CsvSkimmer *skimmer;
    void *context;

    struct CsvBatch *batch; /* kept from one call to the next, for its buffers */
} CsvSkim;

/* Takes rows from `place`, where one begins, up to the first that is not ordinary. It moves the place past them, and
 * adds them to the count. False if a failure was recorded. */
bool csv_skim(CsvSkim *skim, uint64_t *place, size_t *row_count);
void csv_skim_release(CsvSkim *skim);
