/* Fuzzes an npy file: its header, and then its elements as each kind. */
#include "tests/fuzz/arrays.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t choice = 0; choice < ARRAY_CHOICES; choice++) {
        File file = {.path = "fuzz.npy", .stream = fmemopen((void *)data, size, "rb"), .size = size};
        read_array(&choice, &file);
        file_close(&file);
    }
    return 0;
}
