/* A trace as a picture: arrays as cells, marked with the threads that touch them, in a panel for each phase. */
#pragma once

#include "core/base/sink.h"
#include "core/runtime/trace.h"

/* Fills in the text and the HTML. */
void trace_draw(const Trace *trace, Bundle *bundle);
