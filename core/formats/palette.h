/* Pictures with at most 256 colours, as a colour map paints them, in one byte a pixel. */
#pragma once

#include "core/base/sink.h"

enum { PALETTE_COLOURS = 256 };

typedef struct IndexedPicture {
    uint8_t *indices;
    size_t width, height;
    uint8_t colours[PALETTE_COLOURS][3];
    int colour_count;
} IndexedPicture;

/* False if the picture has too many colours, or if there is no memory, which leaves the indices NULL. The caller frees
 * them either way. */
bool palette_index(const Picture *picture, IndexedPicture *indexed);
