/* A camera stores a picture as its sensor lay, and notes in the Exif data how it is to be turned. */
#include "core/formats/raster.h"

#include <stdlib.h>
#include <string.h>

enum { ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12, ENTRY_VALUE = 8, LAST_ORIENTATION = 8 };

typedef struct Exif {
    const uint8_t *bytes;
    size_t length;
} Exif;

/* The data begins with II if its numbers have their low byte first. Past its end they are 0. */
static size_t number_at(Exif exif, size_t place, size_t size) {
    size_t number = 0;
    for (size_t i = 0; i < size && place + size <= exif.length; i++)
        number = number << 8 | exif.bytes[place + (exif.bytes[0] == 'I' ? size - 1 - i : i)];
    return number;
}

/* exif = order 42 place; and at that place: count { tag type count value } */
int exif_orientation(const uint8_t *bytes, size_t length) {
    Exif exif = {bytes, length};
    size_t directory = number_at(exif, 4, 4), count = number_at(exif, directory, 2);
    for (size_t i = 0, entry = directory + 2; i < count; i++, entry += ENTRY_BYTES) {
        size_t value = number_at(exif, entry + ENTRY_VALUE, 2);
        if (number_at(exif, entry, 2) == ORIENTATION_TAG && value <= LAST_ORIENTATION)
            return (int)value;
    }
    return 0;
}

bool raster_set_upright(File *file, Raster *raster) {
    /* Whether the upright picture's rows are stored as columns; and whether the stored columns and rows run backwards.
     */
    static const struct {
        bool is_transposed, reverses_x, reverses_y;
    } turns[LAST_ORIENTATION + 1] = {
        [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true}, [5] = {true, false, false},
        [6] = {true, false, true},  [7] = {true, true, true},  [8] = {true, true, false},
    };
    if (raster->orientation <= 1)
        return true;
    Raster stored = *raster;
    bool is_transposed = turns[stored.orientation].is_transposed;
    raster->width = is_transposed ? stored.height : stored.width;
    raster->height = is_transposed ? stored.width : stored.height;
    raster->orientation = 1;
    raster->samples = NULL;
    bool ok = raster_allocate(file, raster);
    size_t size = raster_pixel_bytes(raster);
    for (size_t row = 0; ok && row < raster->height; row++) {
        for (size_t column = 0; column < raster->width; column++) {
            size_t x = is_transposed ? row : column, y = is_transposed ? column : row;
            x = turns[stored.orientation].reverses_x ? stored.width - 1 - x : x;
            y = turns[stored.orientation].reverses_y ? stored.height - 1 - y : y;
            memcpy(raster_row(raster, row) + column * size, raster_row(&stored, y) + x * size, size);
        }
        ok = file_advance(file, row, raster->height);
    }
    free(stored.samples);
    return ok;
}
