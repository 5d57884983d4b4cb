/* Opening a library and finding its functions. */
#include "backends/gpu/library.h"

#include <dlfcn.h>
#include <string.h>

const char *library_bind(void *handle, const Library *library, void *table) {
    for (size_t i = 0; i < library->symbol_count; i++) {
        const LibrarySymbol *symbol = &library->symbols[i];
        void *function = library->is_interposable ? dlsym(RTLD_DEFAULT, symbol->name) : NULL;
        if (!function)
            function = dlsym(handle, symbol->name);
        if (!function)
            return symbol->name;
        memcpy((char *)table + symbol->offset, &function, sizeof function);
    }
    return NULL;
}

bool library_load(const Library *library, void *table, Buffer *absence) {
    void *handle = dlopen(library->file, RTLD_NOW);
    if (!handle) {
        buffer_printf(absence, "no %s (%s)", library->title, dlerror());
        return false;
    }
    const char *lacking = library_bind(handle, library, table);
    if (lacking)
        buffer_printf(absence, "the %s is too old or broken: it lacks %s", library->title, lacking);
    return !lacking;
}
