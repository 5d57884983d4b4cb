/* Histograms: how many elements fall in each of some equal bins. */
#pragma once

#include "core/base/sink.h"
#include "core/display/axes.h"

enum { HISTOGRAM_MAX_BINS = 4096 };

typedef struct Histogram {
    ChartStyle style;  /* with is_log_x the bins have equal ratios, and the range is positive */
    Elements elements; /* that hold numbers */
    Range range;       /* empty to take that of the finite elements; its high end belongs to the last bin */
    size_t bin_count;  /* 0 to have it chosen */
} Histogram;

/* Fills in the text and the SVG. */
void histogram_draw(const Histogram *histogram, Bundle *bundle);
