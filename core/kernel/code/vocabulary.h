/* The names that kernel code has built in, for completion and help. */
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>

/* Visits each name as it is written: "barrier", "Float64.of_float32". The text lasts only for the visit. */
void vocabulary_each(void (*visit)(void *context, const char *name), void *context);
bool vocabulary_has(const char *name);
/* Appends the type alone. False if kernels have no such name. */
bool vocabulary_type(const char *name, Buffer *out);
/* Appends "val name : type" and a line of documentation. False if kernels have no such name. */
bool vocabulary_describe(const char *name, Buffer *out);
