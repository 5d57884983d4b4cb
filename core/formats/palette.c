/* Finds a picture's colours, with a hash table that is at most an eighth full. */
#include "core/formats/palette.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_BITS = 11, SLOT_COUNT = 1 << SLOT_BITS };

/* Set above a colour's 24 bits, so that 0 marks a free slot. */
enum { TAKEN = 1 << 24 };

bool palette_index(const Picture *picture, IndexedPicture *indexed) {
    size_t pixels = picture->width * picture->height;
    *indexed = (IndexedPicture){.indices = malloc(pixels), .width = picture->width, .height = picture->height};
    if (!indexed->indices)
        return false;
    uint32_t keys[SLOT_COUNT] = {0};
    uint8_t index_at[SLOT_COUNT];
    for (size_t i = 0; i < pixels; i++) {
        const uint8_t *rgb = picture->rgb + 3 * i;
        uint32_t key = TAKEN | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
        uint32_t slot = key * 0x9e3779b1U >> (32 - SLOT_BITS);
        while (keys[slot] != key && keys[slot] != 0)
            slot = (slot + 1) % SLOT_COUNT;
        if (keys[slot] == 0) {
            if (indexed->colour_count == PALETTE_COLOURS)
                return false;
            keys[slot] = key;
            index_at[slot] = (uint8_t)indexed->colour_count;
            memcpy(indexed->colours[indexed->colour_count++], rgb, 3);
        }
        indexed->indices[i] = index_at[slot];
    }
    return true;
}
