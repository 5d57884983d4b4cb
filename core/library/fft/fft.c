/* The module Fft, all of which is written in the language. */
#include "core/library/library.h"

extern const char embedded_fft_roots_ml[], embedded_fft_butterflies_ml[], embedded_fft_passes_ml[], embedded_fft_ml[];

/* Each file may use those before it. */
static const char *const sources[] = {embedded_fft_roots_ml, embedded_fft_butterflies_ml, embedded_fft_passes_ml,
                                      embedded_fft_ml, NULL};

const LibraryModule fft_module = {"Fft", .sources = sources};
