/* Warnings about a launch whose threads do not fit what its kernel does with them. Each is a guess, and the launch
 * still runs. */
#pragma once

#include "core/runtime/launch.h"

enum { LINT_MEMO_SIZE = 64 };

typedef struct LintedLaunch {
    Span site; /* its source is retained, so that no later cell can have the same address */
    uint64_t fingerprint;
    uint64_t sizes; /* a digest of the threads and of the vectors' shapes */
    int looks_left;
} LintedLaunch;

/* The launches seen lately, so that a loop is examined a few times and warned once. {0} is empty. */
typedef struct LintMemo {
    LintedLaunch entries[LINT_MEMO_SIZE];
    size_t count; /* ever added; the oldest is overwritten */
} LintMemo;

void lint_launch(LintMemo *memo, const LaunchRequest *request, Sink *sink);
void lint_memo_release(LintMemo *memo);

/* Each of these is true if it has recorded a warning. In short_grid.c: a grid that stops less than one block short of
 * a vector that it writes at the global id. */
bool lint_short_grid(const LaunchRequest *request, Diag *warning);
/* In positions.c: ~threads with several blocks that all do the same; and axes that are swapped or missing. */
bool lint_repeated_index(const LaunchRequest *request, Diag *warning);
bool lint_axes(const LaunchRequest *request, Diag *warning);
