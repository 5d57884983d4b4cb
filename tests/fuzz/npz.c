/* Fuzzes an npz archive: its list of contents, and then its first arrays, as kinds that the input's size chooses. */
#include "core/formats/npz.h"
#include "tests/fuzz/arrays.h"
#include "tests/fuzz/target.h"

enum { ARRAYS_READ = 3 };

static File open_input(const uint8_t *data, size_t size) {
    return (File){.path = "fuzz.npz", .stream = fmemopen((void *)data, size, "rb"), .size = size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    NpzNames names = {0};
    File file = open_input(data, size);
    npz_read_names(&file, &arena, &names);
    file_close(&file);
    for (size_t i = 0; i < ARRAYS_READ; i++) {
        size_t choice = (size + i) % ARRAY_CHOICES;
        file = open_input(data, size);
        npz_read(&file, i < names.count ? names.items[i] : "x", read_array, &choice);
        file_close(&file);
    }
    arena_release(&arena);
    return 0;
}
