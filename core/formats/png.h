/* PNG files, through libpng, to and from three bytes a pixel. */
#pragma once

#include "core/formats/raster.h"

/* Reads any PNG. Colours are as stored: transparency and gamma are dropped, and 16 bits are rounded to 8.
 * The caller frees picture->rgb, even after a failure. */
bool png_file_read(File *file, Picture *picture);

/* The picture has from 1 to RASTER_MAX_PIXELS pixels. */
bool png_file_write(File *file, const Picture *picture);
/* For a picture that is shown at once, so that speed matters more than size. It is appended to a buffer, with a palette
 * if its colours are few. `file` only carries the interrupt, the progress and the failure. */
bool png_encode(File *file, const Picture *picture, Buffer *out);
