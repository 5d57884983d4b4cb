/* A picture with its file's own channels and depth, and the files that hold one. */
#pragma once

#include "core/formats/file.h"

enum { RASTER_MAX_PIXELS = 1 << 28, JPEG_MAX_SIDE = 65500 };

typedef struct Raster {
    size_t width, height;
    size_t channels; /* grey; grey and alpha; red, green and blue; or those and alpha */
    int depth;       /* the bits of a sample, which takes two bytes if they are 16, and otherwise one */
    int orientation; /* as Exif numbers them: 1, or 0 for none, is upright */
    void *samples;   /* by rows from the top. After a read, the caller frees them, even if it failed */
} Raster;

static inline size_t raster_pixel_bytes(const Raster *raster) {
    return raster->channels * (raster->depth == 16 ? 2 : 1);
}
static inline uint8_t *raster_row(const Raster *raster, size_t row) {
    return (uint8_t *)raster->samples + row * raster->width * raster_pixel_bytes(raster);
}

/* For a reader that has found the size: the first refuses one past the limit, and the second also takes the memory. */
bool raster_check_size(File *file, const Raster *raster);
bool raster_allocate(File *file, Raster *raster);

/* A PNG or a JPEG, by its content. A palette is looked up, and a JPEG's colours become red, green and blue. */
bool raster_read(File *file, Raster *raster);
bool png_read_raster(File *file, Raster *raster);
bool jpeg_read_raster(File *file, Raster *raster);

/* It has from 1 to RASTER_MAX_PIXELS pixels. For a JPEG, they have 1 or 3 channels of 8 bits. */
bool png_write_raster(File *file, const Raster *raster);
bool jpeg_write_raster(File *file, const Raster *raster, int quality);

/* The orientation in a block of Exif data, or 0. */
int exif_orientation(const uint8_t *bytes, size_t length);
/* Turns or mirrors the picture as its orientation says. */
bool raster_set_upright(File *file, Raster *raster);
