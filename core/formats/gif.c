/* GIF films. Each frame is whole, and has a palette of its own. */
#include "core/formats/gif.h"

#include "core/formats/palette.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A frame lasts a whole number of hundredths of a second. Browsers take a delay of under two for ten. */
enum { TICKS_PER_SECOND = 100, SHORTEST_DELAY = 2 };

/* giflib has GifQuantizeBuffer, but only some distributions' headers declare it, and those disagree about const. */
int quantise_planes(unsigned width, unsigned height, int *colour_count, const GifByteType *red,
                    const GifByteType *green, const GifByteType *blue, GifByteType *indices,
                    GifColorType *colours) __asm__("GifQuantizeBuffer");

static int write_bytes(GifFileType *gif, const GifByteType *bytes, int length) {
    return file_write(gif->UserData, bytes, (size_t)length) ? length : 0;
}

/* A failed write has already recorded its own cause, which stays. */
static bool check(GifWriter *writer, int status) {
    if (status != GIF_OK)
        file_fail(writer->file, "giflib could not write the film");
    return status == GIF_OK;
}

static bool start(GifWriter *writer, const Picture *frame) {
    GifFileType *gif = writer->gif = EGifOpen(writer->file, write_bytes, &(int){0});
    if (!gif)
        return check(writer, GIF_ERROR);
    EGifSetGifVersion(gif, true);
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    return check(writer, EGifPutScreenDesc(gif, (int)frame->width, (int)frame->height, 8, 0, NULL)) &&
           check(writer, EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE)) &&
           check(writer, EGifPutExtensionBlock(gif, (int)strlen(application), application)) &&
           check(writer, EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever)) &&
           check(writer, EGifPutExtensionTrailer(gif));
}

/* Median cut, for which giflib wants each channel apart. */
static bool quantise(GifWriter *writer, const Picture *frame, IndexedPicture *indexed) {
    size_t pixels = frame->width * frame->height;
    GifByteType *planes = indexed->indices ? malloc(3 * pixels) : NULL;
    if (!planes)
        return file_fail_from_errno(writer->file);
    for (size_t i = 0; i < pixels; i++)
        for (size_t channel = 0; channel < 3; channel++)
            planes[channel * pixels + i] = frame->rgb[3 * i + channel];
    indexed->colour_count = PALETTE_COLOURS;
    int status = quantise_planes(frame->width, frame->height, &indexed->colour_count, planes, planes + pixels,
                                 planes + 2 * pixels, indexed->indices, (GifColorType *)indexed->colours);
    free(planes);
    return check(writer, status);
}

/* Rounding when each frame starts, and not how long it lasts, keeps the film's length right. */
static bool put_delay(GifWriter *writer) {
    double period = (double)TICKS_PER_SECOND / (double)writer->frames_per_second, frame = (double)writer->frame_count;
    long delay = lround(period * (frame + 1)) - lround(period * frame);
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = (int)MAX(delay, SHORTEST_DELAY),
                                    .TransparentColor = NO_TRANSPARENT_COLOR};
    GifByteType bytes[4];
    size_t length = EGifGCBToExtension(&control, bytes);
    return check(writer, EGifPutExtension(writer->gif, GRAPHICS_EXT_FUNC_CODE, (int)length, bytes));
}

static bool put_pixels(GifWriter *writer, IndexedPicture *picture) {
    ColorMapObject palette = {
        .ColorCount = PALETTE_COLOURS, .BitsPerPixel = 8, .Colors = (GifColorType *)picture->colours};
    int width = (int)picture->width;
    bool ok = check(writer, EGifPutImageDesc(writer->gif, 0, 0, width, (int)picture->height, false, &palette));
    for (size_t row = 0; ok && row < picture->height; row++)
        ok = check(writer, EGifPutLine(writer->gif, picture->indices + row * picture->width, width));
    return ok;
}

bool gif_add_frame(GifWriter *writer, const Picture *frame) {
    if (frame->width > GIF_MAX_SIDE || frame->height > GIF_MAX_SIDE)
        return file_fail(writer->file, "a frame has %zu x %zu pixels; the limit for a side of a GIF is %d",
                         frame->width, frame->height, GIF_MAX_SIDE);
    if (!writer->gif && !start(writer, frame))
        return false;
    if (frame->width != (size_t)writer->gif->SWidth || frame->height != (size_t)writer->gif->SHeight)
        return file_fail(writer->file, "frame %zu differs in size from the first, but a GIF's frames have one size",
                         writer->frame_count);
    IndexedPicture indexed;
    bool ok = (palette_index(frame, &indexed) || quantise(writer, frame, &indexed)) && put_delay(writer) &&
              put_pixels(writer, &indexed);
    free(indexed.indices);
    writer->frame_count++;
    return ok;
}

bool gif_finish(GifWriter *writer) {
    gif_release(writer);
    return writer->file->failure == FILE_OK;
}

/* Closing writes the last byte, whose failure the file records. */
void gif_release(GifWriter *writer) {
    if (writer->gif)
        EGifCloseFile(writer->gif, &(int){0});
    writer->gif = NULL;
}
