/* Colour maps: from numbers to pixels. */
#pragma once

#include "core/display/range.h"

typedef struct ColourMap ColourMap;

/* NULL if there is none of that name. */
const ColourMap *colour_map_find(const char *name);
const ColourMap *colour_map_default(void);
const char *colour_map_name(const ColourMap *map);
/* Appends every name. */
void colour_map_list(Buffer *out);

/* The fraction is from 0, at the low end, to 1. */
void colour_map_sample(const ColourMap *map, double fraction, uint8_t rgb[3]);

/* Writes three bytes for each element. Values beyond the range, whose ends differ, take the colour of its nearer end.
 * NaN takes a colour that the map lacks. */
void colour_map_paint(const ColourMap *map, Range range, const Elements *elements, uint8_t *rgb);
