/* Tells the formats of pictures apart, and keeps their sizes within the limits. */
#include "core/formats/raster.h"

#include "core/base/machine.h"

#include <stdlib.h>
#include <string.h>

bool raster_check_size(File *file, const Raster *raster) {
    return raster->width * raster->height <= RASTER_MAX_PIXELS ||
           file_fail(file, "it has %zu x %zu pixels; the limit is %d in all", raster->width, raster->height,
                     RASTER_MAX_PIXELS);
}

bool raster_allocate(File *file, Raster *raster) {
    if (!raster_check_size(file, raster))
        return false;
    size_t bytes = raster->width * raster->height * raster_pixel_bytes(raster);
    raster->samples = machine_can_spare(MACHINE_ROOT, bytes) ? calloc(bytes, 1) : NULL;
    return raster->samples ||
           file_fail(file, "there is not enough memory for its %zu x %zu pixels", raster->width, raster->height);
}

typedef struct Signature {
    size_t place;
    const char *bytes, *format;
    bool (*read)(File *file, Raster *raster);
} Signature;

/* Pictures from the web and from telephones often bear the wrong extension. */
static const Signature signatures[] = {
    {0, "\x89PNG", "PNG", png_read_raster},
    {0, "\xff\xd8", "JPEG", jpeg_read_raster},
    {0, "GIF8", "GIF", NULL},
    {0, "BM", "BMP", NULL},
    {0, "II*", "TIFF", NULL},
    {0, "MM", "TIFF", NULL},
    {8, "WEBP", "WebP", NULL},
    {4, "ftyphei", "HEIC", NULL},
    {4, "ftypavi", "AVIF", NULL},
    {0, "%PDF", "PDF", NULL},
};

bool raster_read(File *file, Raster *raster) {
    char start[16] = {0};
    if (!file_read(file, start, MIN(sizeof start, file->size)) || !file_seek(file, 0))
        return false;
    for (const Signature *signature = signatures; signature < signatures + COUNT_OF(signatures); signature++) {
        if (memcmp(start + signature->place, signature->bytes, strlen(signature->bytes)) != 0)
            continue;
        if (signature->read)
            return signature->read(file, raster);
        return file_fail(file, "not a PNG or JPEG file, but %s; convert it to one of those", signature->format);
    }
    return file_fail(file, "not a PNG or JPEG file");
}
