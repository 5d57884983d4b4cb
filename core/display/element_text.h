/* One element of any kind as short text, for reading: a float32 has at most 7 digits, and a float64 10. */
#pragma once

#include "core/base/buffer.h"
#include "core/formats/elements.h"

void element_text(const Kind *kind, const void *element, Buffer *out);
