/* The warning for a grid that stops less than one block short of a vector that it writes at the global id. */
#pragma once

#include "core/runtime/launch.h"

enum { SHORT_GRID_MEMO_SIZE = 64 };

typedef struct CheckedLaunch {
    Span site; /* its source is retained, so that no later cell can have the same address */
    uint64_t fingerprint;
    uint64_t sizes; /* a digest of the grid and of the vectors' lengths */
    bool has_warned;
} CheckedLaunch;

/* The launches seen lately, so that a loop is examined once and warned once. {0} is empty. */
typedef struct ShortGridMemo {
    CheckedLaunch entries[SHORT_GRID_MEMO_SIZE];
    size_t count; /* ever added; the oldest is overwritten */
} ShortGridMemo;

void short_grid_check(ShortGridMemo *memo, const LaunchRequest *request, Sink *sink);
void short_grid_memo_release(ShortGridMemo *memo);
