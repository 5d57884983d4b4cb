/* ~/.isarek_history, in libedit's format, which any number of REPLs may share. A failure to write it is not reported,
 * and leaves what it held. */
#pragma once

#include <histedit.h>

enum { HISTORY_CELLS = 1000 };

/* Loads the file into a history of HISTORY_CELLS, and drops the older cells from a file that has grown long. */
void history_file_load(const char *path, History *cells);
void history_file_append(const char *path, const char *cell);
