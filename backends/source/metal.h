#pragma once

#include "core/runtime/backend.h"

/* A row of the registry that has a language and no devices. */
extern const Backend metal_source;
