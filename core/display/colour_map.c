/* Colour maps as evenly spaced stops, joined by straight lines.
 *
 * The stops of viridis, magma, inferno and plasma are samples of the maps by Nathaniel Smith, Stéfan van der Walt and
 * Eric Firing (CC0). Those of coolwarm sample Kenneth Moreland's map from "Diverging Color Maps for Scientific
 * Visualization" (2009). */
#include "core/display/colour_map.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_STOPS = 18, LEVELS = 256, MAGENTA = 0xff00ff, GREEN = 0x00e070 };

struct ColourMap {
    const char *name;
    uint32_t nan_colour;
    int stop_count;
    uint32_t stops[MAX_STOPS];
};

/* clang-format off */
static const ColourMap MAPS[] = {
    {"viridis", MAGENTA, MAX_STOPS,
     {0x440154, 0x481769, 0x472a7a, 0x433d84, 0x3d4e8a, 0x355e8d, 0x2e6d8e, 0x297b8e, 0x23898e,
      0x1f978b, 0x21a585, 0x2eb37c, 0x46c06f, 0x65cb5e, 0x89d548, 0xb0dd2f, 0xd8e219, 0xfde725}},
    {"magma", GREEN, MAX_STOPS,
     {0x000004, 0x090720, 0x1a1042, 0x311165, 0x4a1079, 0x621980, 0x792282, 0x912b81, 0xaa337d,
      0xc23b75, 0xd9466b, 0xec5860, 0xf7725c, 0xfc8e64, 0xfeaa74, 0xfec68a, 0xfde2a3, 0xfcfdbf}},
    {"inferno", GREEN, MAX_STOPS,
     {0x000004, 0x0a0722, 0x1e0c45, 0x380962, 0x510e6c, 0x69166e, 0x801f6c, 0x982766, 0xb0315b,
      0xc63d4d, 0xd94d3d, 0xe9612b, 0xf47918, 0xfa9407, 0xfcb014, 0xf8cd37, 0xf2ea69, 0xfcffa4}},
    {"plasma", GREEN, MAX_STOPS,
     {0x0d0887, 0x2f0596, 0x4903a0, 0x6100a7, 0x7801a8, 0x8e0ca4, 0xa21d9a, 0xb42e8d, 0xc43e7f,
      0xd24f71, 0xde6164, 0xe97257, 0xf3854b, 0xf99a3e, 0xfdaf31, 0xfdc627, 0xf8df25, 0xf0f921}},
    {"coolwarm", GREEN, MAX_STOPS,
     {0x3b4cc0, 0x4c66d6, 0x5f7fe8, 0x7396f5, 0x88abfd, 0x9dbdff, 0xb1cbfc, 0xc4d5f3, 0xd5dbe5,
      0xe4d9d2, 0xf0cdbb, 0xf6bea4, 0xf7aa8c, 0xf39475, 0xe97a5f, 0xdc5d4a, 0xca3b37, 0xb40426}},
    {"grey", MAGENTA, 2, {0x000000, 0xffffff}},
    {"gray", MAGENTA, 2, {0x000000, 0xffffff}},
};
/* clang-format on */

const ColourMap *colour_map_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(MAPS); i++)
        if (strcasecmp(MAPS[i].name, name) == 0)
            return &MAPS[i];
    return NULL;
}

const ColourMap *colour_map_default(void) {
    return &MAPS[0];
}

const char *colour_map_name(const ColourMap *map) {
    return map->name;
}

void colour_map_list(Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(MAPS); i++)
        buffer_printf(out, "%s\"%s\"", i ? ", " : "", MAPS[i].name);
}

static void blend(uint32_t from, uint32_t to, double share, uint8_t rgb[3]) {
    for (int channel = 0, shift = 16; channel < 3; channel++, shift -= 8)
        rgb[channel] = (uint8_t)lround((1 - share) * (from >> shift & 255) + share * (to >> shift & 255));
}

void colour_map_sample(const ColourMap *map, double fraction, uint8_t rgb[3]) {
    double position = fraction * (map->stop_count - 1);
    int stop = MIN((int)position, map->stop_count - 2);
    blend(map->stops[stop], map->stops[stop + 1], position - stop, rgb);
}

/* The entry after the last level is NaN's. */
static void fill_palette(const ColourMap *map, uint8_t palette[LEVELS + 1][3]) {
    for (int level = 0; level < LEVELS; level++)
        colour_map_sample(map, (double)level / (LEVELS - 1), palette[level]);
    blend(map->nan_colour, map->nan_colour, 0, palette[LEVELS]);
}

static int level_of(double fraction) {
    return isnan(fraction) ? LEVELS : (int)(MIN(MAX(fraction, 0), 1) * (LEVELS - 1) + 0.5);
}

void colour_map_paint(const ColourMap *map, Range range, const Elements *elements, uint8_t *rgb) {
    uint8_t palette[LEVELS + 1][3];
    fill_palette(map, palette);
    for (size_t i = 0; elements_go_on(elements, i); i++)
        memcpy(rgb + 3 * i, palette[level_of(range_fraction(range, elements_number(elements, i)))], 3);
}
