/* JPEG through libjpeg, which reports errors by longjmp. Each setjmp stands in a function that owns nothing. */
#include "core/base/machine.h"
#include "core/formats/raster.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <string.h>

/* Each scan of a progressive file goes over the whole picture, however few its bytes. Encoders write about ten. */
enum { MAX_SCANS = 200 };
/* From this quality on, colour is kept at full resolution, which false colours and thin lines need. */
enum { SHARP_QUALITY = 90 };
enum { INKS = 4 };

typedef struct Client {
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    File *file;
    jmp_buf escape;
} Client;

static void stop_unless(Client *client, bool ok) {
    if (!ok)
        longjmp(client->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    Client *client = jpeg->client_data;
    File *file = client->file;
    int code = jpeg->err->msg_code;
    char message[JMSG_LENGTH_MAX];
    if (code == JERR_FILE_WRITE || code == JERR_OUT_OF_MEMORY)
        file_fail_from_errno(file);
    jpeg->err->format_message(jpeg, message);
    if (code == JWRN_JPEG_EOF)
        file_fail(file, "the file is truncated");
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        file_fail(file, "it is a kind of JPEG that cannot be read (%s)", message);
    else
        file_fail(file, "the JPEG data is damaged (%s)", message);
    longjmp(client->escape, 1);
}

/* libjpeg only warns of lost data, and paints the rest grey. The warnings that pass here are of habits that some
 * cameras have, which cost no pixel. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                       code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_harmless)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    Client *client = jpeg->client_data;
    if (jpeg->is_decompressor && ((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        stop_unless(client, file_fail(client->file, "it has more than the limit of %d scans", MAX_SCANS));
    const struct jpeg_progress_mgr *progress = &client->progress;
    stop_unless(client, file_advance(client->file, (size_t)progress->pass_counter, (size_t)progress->pass_limit));
}

static void prepare(Client *client, File *file, j_common_ptr jpeg) {
    *client = (Client){.file = file, .progress.progress_monitor = on_progress};
    jpeg->err = jpeg_std_error(&client->errors);
    jpeg->client_data = client;
    client->errors.error_exit = on_error;
    client->errors.emit_message = on_message;
}

static int find_orientation(j_decompress_ptr jpeg) {
    static const char PREFIX[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > sizeof PREFIX && memcmp(marker->data, PREFIX, sizeof PREFIX) == 0)
            return exif_orientation(marker->data + sizeof PREFIX, marker->data_length - sizeof PREFIX);
    return 0;
}

/* Adobe's files, which are nearly all, hold the light that each ink lets through. The others hold the ink. */
static void inks_to_rgb(j_decompress_ptr jpeg, const uint8_t *inks, uint8_t *rgb) {
    int flip = jpeg->saw_Adobe_marker ? 0 : UINT8_MAX;
    for (size_t x = 0; x < jpeg->output_width; x++, inks += INKS)
        for (int channel = 0; channel < 3; channel++)
            *rgb++ = (uint8_t)(((inks[channel] ^ flip) * (inks[INKS - 1] ^ flip) + UINT8_MAX / 2) / UINT8_MAX);
}

/* A progressive file is gathered whole, in two bytes for each sample. */
static bool check_scans(File *file, j_decompress_ptr jpeg, const Raster *raster) {
    size_t bytes = (2 * (size_t)jpeg->num_components + raster->channels) * raster->width * raster->height;
    return !jpeg_has_multiple_scans(jpeg) || machine_can_spare(MACHINE_ROOT, bytes) ||
           file_fail(file, "there is not enough memory for the scans of its %zu x %zu pixels", raster->width,
                     raster->height);
}

static bool decode(j_decompress_ptr jpeg, Client *client, Raster *raster) {
    if (setjmp(client->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &client->progress;
    jpeg_stdio_src(jpeg, client->file->stream);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    *raster = (Raster){jpeg->image_width, jpeg->image_height, .channels = has_inks ? 3 : (size_t)jpeg->num_components,
                       .depth = 8, .orientation = find_orientation(jpeg)};
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return file_fail(client->file, "its %d channels are neither grey nor colours", jpeg->num_components);
    if (!raster_allocate(client->file, raster) || !check_scans(client->file, jpeg, raster))
        return false;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, INKS * jpeg->output_width, 1);
    for (size_t row = 0; row < raster->height; row++) {
        uint8_t *samples = raster_row(raster, row);
        jpeg_read_scanlines(jpeg, has_inks ? inks : &samples, 1);
        if (has_inks)
            inks_to_rgb(jpeg, *inks, samples);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

bool jpeg_read_raster(File *file, Raster *raster) {
    struct jpeg_decompress_struct jpeg = {0};
    Client client;
    prepare(&client, file, (j_common_ptr)&jpeg);
    bool ok = decode(&jpeg, &client, raster);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

static bool encode(j_compress_ptr jpeg, Client *client, const Raster *raster, int quality) {
    if (setjmp(client->escape))
        return false;
    jpeg_create_compress(jpeg);
    jpeg->progress = &client->progress;
    jpeg_stdio_dest(jpeg, client->file->stream);
    jpeg->image_width = (JDIMENSION)raster->width;
    jpeg->image_height = (JDIMENSION)raster->height;
    jpeg->input_components = (int)raster->channels;
    jpeg->in_color_space = raster->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality >= SHARP_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (size_t row = 0; row < raster->height; row++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){raster_row(raster, row)}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

bool jpeg_write_raster(File *file, const Raster *raster, int quality) {
    struct jpeg_compress_struct jpeg = {0};
    Client client;
    prepare(&client, file, (j_common_ptr)&jpeg);
    bool ok = encode(&jpeg, &client, raster, quality);
    jpeg_destroy_compress(&jpeg);
    return ok;
}
