/* The module Maths: the routines that the kernel compiler calls for exp, sin, Rand.bits and the like. */
#include "core/library/library.h"

extern const char embedded_maths_constants_ml[], embedded_maths_exp_ml[], embedded_maths_trig_ml[],
    embedded_maths_parts_ml[], embedded_maths_rand_ml[];

const LibraryModule maths_constants_module = {"Maths", .source = embedded_maths_constants_ml};
const LibraryModule maths_exp_module = {"Maths", .source = embedded_maths_exp_ml};
const LibraryModule maths_trig_module = {"Maths", .source = embedded_maths_trig_ml};
const LibraryModule maths_parts_module = {"Maths", .source = embedded_maths_parts_ml};
const LibraryModule maths_rand_module = {"Maths", .source = embedded_maths_rand_ml};
