/* PNG through libpng, which reports errors by longjmp. Each setjmp stands in a function that owns nothing. */
#include "core/formats/png.h"

#include "core/formats/palette.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

enum { SIGNATURE_LENGTH = 8 };

/* Pictures are encoded while the user waits. zlib's higher levels take several times as long to save a fifth. */
enum { COMPRESSION_LEVEL = 3 };

static void on_error(png_structp png, png_const_charp message) {
    file_fail(png_get_error_ptr(png), "the PNG data is damaged (%s)", message);
    png_longjmp(png, 1);
}

/* libpng warns of faults in chunks that we do not use, such as colour profiles. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void stop_unless(png_structp png, bool ok) {
    if (!ok)
        png_longjmp(png, 1);
}

static void advance(png_structp png, size_t row, size_t rows) {
    stop_unless(png, file_advance(png_get_error_ptr(png), row, rows));
}

static void read_bytes(png_structp png, png_bytep bytes, size_t length) {
    stop_unless(png, file_read(png_get_io_ptr(png), bytes, length));
}

/* Chooses what libpng makes of the file's pixels. */
typedef void Transform(png_structp png, png_infop info);

/* Blends the stored values as a browser does. Giving both gammas as 1 keeps libpng from applying the file's own. */
static void to_rgb_over_white(png_structp png, png_infop info) {
    (void)info;
    static const png_color_16 white = {.red = 255, .green = 255, .blue = 255, .gray = 255};
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_gamma_fixed(png, PNG_FP_1, PNG_FP_1);
    png_set_background_fixed(png, &white, PNG_BACKGROUND_GAMMA_SCREEN, 0, PNG_FP_1);
}

/* A file packs small samples into bytes, and has the high byte of a large one first. */
static void use_whole_samples(png_structp png) {
    png_set_packing(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
}

static void to_own_samples(png_structp png, png_infop info) {
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
        png_set_expand(png);
    else
        use_whole_samples(png);
}

static bool decode(png_structp png, png_infop info, Transform *transform, Raster *raster) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    File *file = png_get_error_ptr(png);
    png_set_sig_bytes(png, SIGNATURE_LENGTH);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    raster->width = png_get_image_width(png, info);
    raster->height = png_get_image_height(png, info);
    stop_unless(png, raster_check_size(file, raster));

    transform(png, info);
    size_t rows = (size_t)png_set_interlace_handling(png) * raster->height;
    png_read_update_info(png, info);
    raster->channels = png_get_channels(png, info);
    raster->depth = png_get_bit_depth(png, info);
    stop_unless(png, raster_allocate(file, raster));
    for (size_t row = 0; row < rows; row++) {
        advance(png, row, rows);
        png_read_row(png, raster_row(raster, row % raster->height), NULL);
    }
    png_read_end(png, info);
    png_bytep exif = NULL;
    png_uint_32 length = 0;
    if (png_get_eXIf_1(png, info, &length, &exif))
        raster->orientation = exif_orientation(exif, length);
    return true;
}

static bool read_signature(File *file) {
    png_byte signature[SIGNATURE_LENGTH] = {0};
    size_t length = MIN(sizeof signature, file->size);
    if (!file_read(file, signature, length))
        return false;
    if (signature[0] == 0xff && signature[1] == 0xd8)
        return file_fail(file, "not a PNG file, but a JPEG, which Image.load reads");
    return png_sig_cmp(signature, 0, length) == 0 || file_fail(file, "not a PNG file");
}

static bool read_with(File *file, Transform *transform, Raster *raster) {
    if (!read_signature(file))
        return false;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, file, read_bytes);
    bool ok = info ? decode(png, info, transform, raster) : file_fail(file, "libpng could not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

bool png_read_raster(File *file, Raster *raster) {
    return read_with(file, to_own_samples, raster);
}

bool png_file_read(File *file, Picture *picture) {
    Raster raster = {0};
    bool ok = read_with(file, to_rgb_over_white, &raster);
    *picture = (Picture){raster.samples, raster.width, raster.height};
    return ok;
}

/* What to write: the indexed picture if there is one, or else the raster through those filters. */
typedef struct Encoding {
    Raster raster;
    int filters;
    const IndexedPicture *indexed;
} Encoding;

static bool encode(png_structp png, png_infop info, const Raster *raster, int filters) {
    static const int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, raster->width, raster->height, raster->depth, colour_types[raster->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, filters);
    png_write_info(png, info);
    use_whole_samples(png);
    for (size_t row = 0; row < raster->height; row++) {
        advance(png, row, raster->height);
        png_write_row(png, raster_row(raster, row));
    }
    png_write_end(png, NULL);
    return true;
}

/* A third of the bytes, in which zlib looks only for runs. */
static bool encode_indexed(png_structp png, png_infop info, const IndexedPicture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, (png_const_colorp)picture->colours, picture->colour_count);
    png_set_check_for_invalid_index(png, 0);
    png_set_compression_strategy(png, Z_RLE);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, info);
    for (size_t row = 0; row < picture->height; row++) {
        advance(png, row, picture->height);
        png_write_row(png, picture->indices + picture->width * row);
    }
    png_write_end(png, NULL);
    return true;
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static bool write_with(File *file, Encoding encoding, png_rw_ptr write, void *destination) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, destination, write, flush_nothing);
    bool ok = info || file_fail(file, "libpng could not start");
    ok = ok && (encoding.indexed ? encode_indexed(png, info, encoding.indexed)
                                 : encode(png, info, &encoding.raster, encoding.filters));
    png_destroy_write_struct(&png, &info);
    return ok;
}

static void write_to_file(png_structp png, png_bytep bytes, size_t length) {
    stop_unless(png, file_write(png_get_io_ptr(png), bytes, length));
}

static void write_to_buffer(png_structp png, png_bytep bytes, size_t length) {
    advance(png, 0, 0); /* only to look for an interrupt, since one row may be the whole picture */
    buffer_append(png_get_io_ptr(png), bytes, length);
}

/* It may be a photograph, which a filter makes about a third smaller. */
bool png_write_raster(File *file, const Raster *raster) {
    return write_with(file, (Encoding){*raster, .filters = PNG_FILTER_PAETH}, write_to_file, file);
}

static Encoding encoding_of(const Picture *picture, const IndexedPicture *indexed) {
    Raster raster = {picture->width, picture->height, .channels = 3, .depth = 8, .samples = picture->rgb};
    return (Encoding){raster, PNG_FILTER_NONE, indexed};
}

bool png_file_write(File *file, const Picture *picture) {
    return write_with(file, encoding_of(picture, NULL), write_to_file, file);
}

bool png_encode(File *file, const Picture *picture, Buffer *out) {
    IndexedPicture indexed;
    bool has_palette = palette_index(picture, &indexed);
    bool ok = write_with(file, encoding_of(picture, has_palette ? &indexed : NULL), write_to_buffer, out);
    free(indexed.indices);
    return ok;
}
