/* Scales and blends the channels of a picture. A number beyond the range takes the nearer end, and NaN the lower. */
#include "core/display/channels.h"

size_t channels_paint(Range range, const Elements *elements, uint8_t *rgb) {
    size_t channels = (size_t)elements->shape.axes[2], colours = channels < 3 ? 1 : 3, far_beyond = 0;
    for (size_t pixel = 0; pixel * channels < (size_t)elements->shape.length && elements_go_on(elements, pixel);
         pixel++) {
        double levels[4] = {1, 1, 1, 1};
        for (size_t i = 0; i < channels; i++) {
            double level = range_fraction(range, elements_number(elements, pixel * channels + i));
            far_beyond += level > 2;
            levels[i] = level > 0 ? MIN(level, 1) : 0;
        }
        double alpha = levels[colours];
        for (size_t i = 0; i < 3; i++)
            *rgb++ = (uint8_t)(UINT8_MAX * (levels[i % colours] * alpha + 1 - alpha) + 0.5);
    }
    return far_beyond;
}
