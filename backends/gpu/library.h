/* Drivers and their loaders are opened at run time, so that isarek starts without them and pays nothing for those that
 * it does not use. Their functions are called through a table of pointers. */
#pragma once

#include "core/base/buffer.h"

/* A function of a loaded library, and where in a table of pointers it goes. */
typedef struct LibrarySymbol {
    const char *name;
    size_t offset;
} LibrarySymbol;

typedef struct Library {
    const char *file;
    const char *title; /* what messages call it */
    const LibrarySymbol *symbols;
    size_t symbol_count;
    /* A function that the process already has comes first, as if the library were linked. That is how tools such as
     * Oclgrind step in, by LD_PRELOAD. */
    bool is_interposable;
} Library;

/* Fills in the table from a handle of dlopen's. Gives the first name that is lacking, or NULL. */
const char *library_bind(void *handle, const Library *library, void *table);

/* Opens the library, which stays open, and fills in the table. False means `absence` says why not. */
bool library_load(const Library *library, void *table, Buffer *absence);
