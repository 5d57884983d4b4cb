/* Writes a film that loops as a GIF file, frame by frame, through giflib. */
#pragma once

#include "core/formats/file.h"

enum { GIF_MAX_SIDE = 65535 };

/* Start with the first two fields, and end with gif_release whatever happened. */
typedef struct GifWriter {
    File *file; /* already created; the caller commits it */
    int64_t frames_per_second;
    struct GifFileType *gif;
    size_t frame_count;
} GifWriter;

/* Every frame has the size of the first. One with more than 256 colours is reduced to that many. */
bool gif_add_frame(GifWriter *writer, const Picture *frame);
/* After one frame at least. */
bool gif_finish(GifWriter *writer);
void gif_release(GifWriter *writer);
