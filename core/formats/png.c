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

static void allocate_picture(png_structp png, png_infop info, Picture *picture) {
    File *file = png_get_error_ptr(png);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    size_t pixels = picture->width * picture->height;
    stop_unless(png, pixels <= PNG_MAX_PIXELS || file_fail(file, "it has %zu x %zu pixels; the limit is %d in all",
                                                           picture->width, picture->height, PNG_MAX_PIXELS));
    picture->rgb = calloc(pixels, 3);
    stop_unless(png, picture->rgb || file_fail_from_errno(file));
}

/* Blends the stored values as a browser does. Giving both gammas as 1 keeps libpng from applying the file's own. */
static void lay_over_white(png_structp png) {
    static const png_color_16 white = {.red = 255, .green = 255, .blue = 255, .gray = 255};
    png_set_gamma_fixed(png, PNG_FP_1, PNG_FP_1);
    png_set_background_fixed(png, &white, PNG_BACKGROUND_GAMMA_SCREEN, 0, PNG_FP_1);
}

static bool decode(png_structp png, png_infop info, Picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_sig_bytes(png, SIGNATURE_LENGTH);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    allocate_picture(png, info, picture);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    lay_over_white(png);
    size_t rows = (size_t)png_set_interlace_handling(png) * picture->height;
    png_read_update_info(png, info);
    for (size_t row = 0; row < rows; row++) {
        advance(png, row, rows);
        png_read_row(png, picture->rgb + 3 * picture->width * (row % picture->height), NULL);
    }
    png_read_end(png, NULL);
    return true;
}

static bool read_signature(File *file) {
    png_byte signature[SIGNATURE_LENGTH] = {0};
    size_t length = MIN(sizeof signature, file->size);
    if (!file_read(file, signature, length))
        return false;
    if (signature[0] == 0xff && signature[1] == 0xd8)
        return file_fail(file, "not a PNG file, but a JPEG");
    return png_sig_cmp(signature, 0, length) == 0 || file_fail(file, "not a PNG file");
}

bool png_file_read(File *file, Picture *picture) {
    *picture = (Picture){0};
    if (!read_signature(file))
        return false;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, file, read_bytes);
    bool ok = info ? decode(png, info, picture) : file_fail(file, "libpng could not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static bool encode(png_structp png, png_infop info, const Picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_write_info(png, info);
    for (size_t row = 0; row < picture->height; row++) {
        advance(png, row, picture->height);
        png_write_row(png, picture->rgb + 3 * picture->width * row);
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

/* `indexed` is NULL, or the same picture with a palette. */
static bool write_with(File *file, const Picture *picture, const IndexedPicture *indexed, png_rw_ptr write,
                       void *destination) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, destination, write, flush_nothing);
    bool ok = info || file_fail(file, "libpng could not start");
    ok = ok && (indexed ? encode_indexed(png, info, indexed) : encode(png, info, picture));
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

bool png_file_write(File *file, const Picture *picture) {
    return write_with(file, picture, NULL, write_to_file, file);
}

bool png_encode(File *file, const Picture *picture, Buffer *out) {
    IndexedPicture indexed;
    bool has_palette = palette_index(picture, &indexed);
    bool ok = write_with(file, picture, has_palette ? &indexed : NULL, write_to_buffer, out);
    free(indexed.indices);
    return ok;
}
