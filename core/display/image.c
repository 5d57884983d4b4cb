/* Enlarges small pictures, and frames any in an SVG.
 *
 * The pixels themselves are repeated, since a front end that is asked to enlarge a picture blurs it. */
#include "core/display/image.h"

#include "core/display/escape.h"
#include "core/display/ticks.h"

#include <string.h>

/* A picture grows until its longer side is nearly the first of these. A strip goes on until its shorter side has the
 * second, while the longer stays within the third. */
enum { WANTED_SIDE = 256, WANTED_THICKNESS = 16, LONGEST_STRIP = 1024 };

enum { BAR_GAP = 12, BAR_WIDTH = 16, SHORTEST_BAR = 100, TICK_SPACING = 40, BAR_STOPS = 35, CAPTION_BAR_WIDTH = 32 };

size_t image_enlargement(const Picture *picture) {
    size_t longer = MAX(picture->width, picture->height), shorter = MIN(picture->width, picture->height);
    size_t as_strip = MIN(WANTED_THICKNESS / shorter, LONGEST_STRIP / longer);
    return MAX(1, MAX(WANTED_SIDE / longer, as_strip));
}

Picture image_enlarge(const Picture *picture, size_t factor) {
    Picture large = {.width = picture->width * factor, .height = picture->height * factor};
    size_t row_bytes = 3 * large.width;
    large.rgb = memory_alloc(row_bytes * large.height);
    for (size_t y = 0; y < large.height; y++) {
        uint8_t *row = large.rgb + y * row_bytes;
        if (y % factor != 0)
            memcpy(row, row - row_bytes, row_bytes);
        else
            for (size_t x = 0; x < large.width; x++)
                memcpy(row + 3 * x, picture->rgb + 3 * (y / factor * picture->width + x / factor), 3);
    }
    return large;
}

static void draw_colour_bar(const ImageFrame *frame, const Ticks *ticks, size_t left, size_t height, Buffer *svg) {
    /* An exported page holds its SVGs inline, where equal names must mean equal gradients. */
    const char *name = colour_map_name(frame->map);
    buffer_printf(svg, "<linearGradient id=\"bar-%s\" x1=\"0\" y1=\"1\" x2=\"0\" y2=\"0\">", name);
    for (int i = 0; i < BAR_STOPS; i++) {
        uint8_t rgb[3];
        double fraction = (double)i / (BAR_STOPS - 1);
        colour_map_sample(frame->map, fraction, rgb);
        buffer_printf(svg, "<stop offset=\"%.3f\" stop-color=\"#%02x%02x%02x\"/>", fraction, rgb[0], rgb[1], rgb[2]);
    }
    buffer_printf(svg,
                  "</linearGradient><rect x=\"%zu\" width=\"%d\" height=\"%zu\" fill=\"url(#bar-%s)\" "
                  "stroke=\"" AXES_INK "\" stroke-width=\".5\"/>",
                  left, BAR_WIDTH, height, name);
    for (size_t i = 0; i < ticks->count; i++) {
        double y = (double)height * (1 - range_fraction(frame->range, ticks->values[i]));
        buffer_printf(svg, "<path stroke=\"" AXES_INK "\" d=\"M%zu %.1fh4\"/><text x=\"%zu\" y=\"%.1f\">%s</text>",
                      left + BAR_WIDTH, y, left + BAR_WIDTH + 7, y + 4, ticks->labels[i]);
    }
}

static void draw_svg(const ImageFrame *frame, Bundle *bundle) {
    size_t factor = image_enlargement(&bundle->picture);
    size_t width = bundle->picture.width * factor, height = bundle->picture.height * factor;
    size_t bar_height = frame->map ? MAX(height, SHORTEST_BAR) : 0;
    Margins margins = {.bottom = 8};
    Ticks ticks = {0};
    if (frame->map) {
        ticks = ticks_choose(&(Axis){.range = frame->range}, (int)MIN(2 + bar_height / TICK_SPACING, 10));
        margins.right = BAR_GAP + BAR_WIDTH + AXES_CHARACTER_WIDTH * (ticks.widest + 2);
    }
    Buffer *svg = &bundle->svg;
    figure_begin(frame->title, width, MAX(height, bar_height), margins, svg);
    buffer_printf(svg, "<image width=\"%zu\" height=\"%zu\"%s href=\"data:image/png;base64,", width, height,
                  factor > 1 ? " style=\"image-rendering:pixelated\"" : "");
    escape_base64(&bundle->png, svg);
    buffer_puts(svg, "\"/>");
    if (frame->map)
        draw_colour_bar(frame, &ticks, width + BAR_GAP, bar_height, svg);
    axes_end(svg);
}

static void write_caption(const ImageFrame *frame, Buffer *caption) {
    if (frame->title) {
        escape_text(frame->title, caption);
        buffer_putc(caption, '\n');
    }
    if (!frame->map)
        return;
    buffer_printf(caption, "%g ", frame->range.low);
    for (int i = 0; i < CAPTION_BAR_WIDTH; i++) {
        uint8_t rgb[3];
        colour_map_sample(frame->map, (double)i / (CAPTION_BAR_WIDTH - 1), rgb);
        buffer_printf(caption, "\033[38;2;%d;%d;%dm█", rgb[0], rgb[1], rgb[2]);
    }
    buffer_printf(caption, "\033[0m %g\n", frame->range.high);
}

void image_draw_frame(const ImageFrame *frame, Bundle *bundle) {
    draw_svg(frame, bundle);
    write_caption(frame, &bundle->caption);
}
