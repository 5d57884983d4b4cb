/* Loading libcuda, and wording its errors. */
#include "backends/cuda/driver.h"

#include "backends/gpu/library.h"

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
    static const Library library = {.file = "libcuda.so.1",
                                    .title = "NVIDIA driver",
                                    .symbols = driver_symbols,
                                    .symbol_count = COUNT_OF(driver_symbols)};
    if (!library_load(&library, driver, absence))
        return false;
    CuResult result = driver->init(0);
    if (result != CU_SUCCESS)
        buffer_printf(absence, "the NVIDIA driver did not start: %s", error_text(driver, result));
    return result == CU_SUCCESS;
}

bool cuda_check(const CudaDriver *driver, CuResult result, const char *what, Diag *diag) {
    return result == CU_SUCCESS || diag_error(diag, NO_SPAN, "CUDA could not %s: %s", what, error_text(driver, result));
}
