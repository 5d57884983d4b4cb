/* The standard library: a table of modules, each loaded when a program first names it. */
#pragma once

#include "core/vm/vm.h"

/* Loaded in this order. Several rows of the table may share a name, and then add up to one module. */
typedef struct LibraryModule {
    const char *name;
    const char *types;       /* declarations that the builtins' types need, or NULL */
    const Builtin *builtins; /* or NULL */
    size_t builtin_count;
    const char *source; /* the part written in the language, with a documentation comment for each name; or NULL */
    const char *const *sources; /* the same in several files, ending in NULL; or NULL */
} LibraryModule;

/* Sets both fields from an array. */
#define LIBRARY_BUILTINS(array) .builtins = (array), .builtin_count = COUNT_OF(array)

/* Each row in turn, then NULL. */
const LibraryModule *library_module_at(size_t index);

/* Calls the functions that at_exit was given, and that have not been called yet. Gives unit, or VALUE_RAISED. */
Value library_do_at_exit(Vm *vm);
