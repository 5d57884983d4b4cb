/* A row of a table of files that tools/embed.py builds into the executable. The last row has no path. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *path;
    const char *bytes;
    size_t size;
} EmbeddedFile;
