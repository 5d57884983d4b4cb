/* Fuzzes an npy file: its header, and then its elements as each kind of number. */
#include "core/formats/npy.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>

static void load(const uint8_t *data, size_t size, const Kind *kind) {
    File file = {.path = "fuzz.npy", .stream = fmemopen((void *)data, size, "rb"), .size = size};
    NpyHeader header;
    Shape shape;
    if (npy_read_header(&file, &header) && npy_vector_shape(&file, &header, &shape)) {
        void *elements = memory_alloc((size_t)shape.length * kind->size);
        npy_read_elements(&file, &header, kind, elements);
        free(elements);
    }
    file_close(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++)
        load(data, size, kind_number(type));
    return 0;
}
