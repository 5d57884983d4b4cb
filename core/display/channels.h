/* Numbers that are a picture's channels, as the bytes that are shown. */
#pragma once

#include "core/display/range.h"

/* The last of three axes holds grey and alpha; red, green and blue; or those and alpha. Each runs over the range, and
 * the picture is laid over white. Gives the count of the elements that are above twice the range. */
size_t channels_paint(Range range, const Elements *elements, uint8_t *rgb);
