/* Workers' own copies of the vectors that a kernel reduces into. */
#pragma once

#include "backends/native/plan/frame.h"

size_t reductions_size(const Reductions *reductions, const LaunchVector *vectors);
/* The launch's vectors with a blank copy in place of each reduction; NULL if there is no memory for that. */
LaunchVector *reductions_copy(const Reductions *reductions, const LaunchVector *vectors, size_t count);
/* Combines one of that many equal shares of each copy into the vector that it stands for. */
void reductions_merge(const Reductions *reductions, const LaunchVector *copies, const LaunchVector *vectors, int share,
                      int shares);
/* It takes NULL too. */
void reductions_release(const Reductions *reductions, LaunchVector *copies);
