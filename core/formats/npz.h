/* NumPy's .npz archives: a zip file with an npy file for each array. */
#pragma once

#include "core/formats/npy.h"

typedef LIST(const char *) NpzNames;

/* The names of the arrays in an open file, in its order and in the arena. */
bool npz_read_names(File *file, Arena *arena, NpzNames *names);

/* Reads all of an npy file. False if it recorded a failure there, or has stopped for a reason of its own. */
typedef bool NpzReader(void *context, File *member);
/* Lets the reader read the array of that name, and then verifies its checksum. */
bool npz_read(File *file, const char *name, NpzReader *read, void *context);

typedef struct NpzMember {
    const char *name; /* distinct, and in UTF-8 */
    NpyWriter writer;
} NpzMember;

/* There is at least one member. */
bool npz_write(File *file, NpzMember *members, size_t count, bool compresses);
