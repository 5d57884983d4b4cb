/* What libFuzzer asks of a target. tests/instrumented.sh builds and runs them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
