/* Opening OpenCL's loader. */
#include "backends/opencl/loader.h"

#include "backends/gpu/library.h"

#include <pthread.h>

OpenclLoader cl;
static Buffer failure;

static const LibrarySymbol symbols[] = {
#define OPENCL_SYMBOL(name) {"cl" #name, offsetof(OpenclLoader, name)},
    OPENCL_FUNCTIONS(OPENCL_SYMBOL)
#undef OPENCL_SYMBOL
};

static void load(void) {
    static const Library library = {.file = "libOpenCL.so.1",
                                    .title = "OpenCL loader",
                                    .symbols = symbols,
                                    .symbol_count = COUNT_OF(symbols),
                                    .is_interposable = true};
    library_load(&library, &cl, &failure);
}

bool opencl_load(Buffer *absence) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure.length > 0)
        buffer_puts(absence, failure.data);
    return failure.length == 0;
}
