/* How a picture is presented: enlarged if it is small, and with a title and a colour bar. */
#pragma once

#include "core/base/sink.h"
#include "core/display/colour_map.h"

/* The side, in pixels, of the square that each of the picture's own pixels is shown as. */
size_t image_enlargement(const Picture *picture);
/* The caller frees the result's pixels. The factor is image_enlargement's, so they are few. */
Picture image_enlarge(const Picture *picture, size_t factor);

typedef struct ImageFrame {
    const char *title;    /* or NULL */
    const ColourMap *map; /* of the colour bar, or NULL for none */
    Range range;          /* of the colour bar; its ends differ */
} ImageFrame;

/* For a bundle that has its picture and PNG: fills in the SVG, which holds that PNG, and the caption. */
void image_draw_frame(const ImageFrame *frame, Bundle *bundle);
