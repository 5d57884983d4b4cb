/* Loading libcuda, and wording its errors. */
#include "backends/cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

const char *library_bind(void *library, const LibrarySymbol *symbols, size_t count, void *table) {
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function)
            return symbols[i].name;
        memcpy((char *)table + symbols[i].offset, &function, sizeof function);
    }
    return NULL;
}

static const LibrarySymbol driver_symbols[] = {
#define CUDA_SYMBOL(field, symbol, parameters) {#symbol, offsetof(CudaDriver, field)},
    CUDA_FUNCTIONS(CUDA_SYMBOL)
#undef CUDA_SYMBOL
};

static const char *error_text(const CudaDriver *driver, CuResult result) {
    const char *text = NULL;
    driver->error_string(result, &text);
    return text ? text : "unknown error";
}

bool cuda_driver_load(CudaDriver *driver, Buffer *absence) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        buffer_printf(absence, "no NVIDIA driver (%s)", dlerror());
        return false;
    }
    const char *lacking = library_bind(library, driver_symbols, COUNT_OF(driver_symbols), driver);
    if (lacking) {
        buffer_printf(absence, "the NVIDIA driver is too old or broken: it lacks %s", lacking);
        return false;
    }
    CuResult result = driver->init(0);
    if (result != CU_SUCCESS)
        buffer_printf(absence, "the NVIDIA driver did not start: %s", error_text(driver, result));
    return result == CU_SUCCESS;
}

bool cuda_check(const CudaDriver *driver, CuResult result, const char *what, Diag *diag) {
    return result == CU_SUCCESS || diag_error(diag, NO_SPAN, "CUDA could not %s: %s", what, error_text(driver, result));
}
