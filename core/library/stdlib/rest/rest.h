/* The rest of a module: the part that is read only when a name is missing from it, or it is used as a whole. */
#pragma once

/* Its source, or NULL if the module has none. */
const char *library_rest_of(const char *module);
