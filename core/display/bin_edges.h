/* Where the equal bins of a histogram meet. Display.histogram and Parallel.histogram both count by these edges. */
#pragma once

#include "core/display/range.h"

/* The least number of bin `index`, of `count` bins over a finite range; for `count` itself, the range's high end. */
long double bin_edge(Range range, size_t count, size_t index);
