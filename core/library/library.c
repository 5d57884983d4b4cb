/* The table of library modules. */
#include "core/library/library.h"

/* Each is defined beside its builtins. */
extern const LibraryModule operators_module;
extern const LibraryModule vector_module;
extern const LibraryModule device_module;
extern const LibraryModule execute_module;
extern const LibraryModule kernel_module;

static const LibraryModule *const modules[] = {
    &operators_module,
    &vector_module,
    &device_module,
    &execute_module,
    &kernel_module,
};

const LibraryModule *library_module_at(size_t index) {
    return index < COUNT_OF(modules) ? modules[index] : NULL;
}
