/* The table of library modules. */
#include "core/library/library.h"

/* Each is defined beside its builtins. */
extern const LibraryModule operators_module;

static const LibraryModule *const modules[] = {
    &operators_module,
};

const LibraryModule *library_module_at(size_t index) {
    return index < COUNT_OF(modules) ? modules[index] : NULL;
}
