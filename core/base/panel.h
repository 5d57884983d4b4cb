/* The controls of one Display.interact, as its function and a front end share them.
 *
 * The function declares a control by asking for its value, so the list may differ from one run to the next. The library
 * owns all of it; between runs, a front end may set values within their bounds. */
#pragma once

#include "core/base/memory.h"

typedef enum ControlKind { CONTROL_FLOAT, CONTROL_LOG_FLOAT, CONTROL_INT, CONTROL_CHOICE, CONTROL_BOOL } ControlKind;

typedef struct Control {
    size_t serial; /* no other control of the panel has had it */
    ControlKind kind;
    char *label;
    /* A choice is its index, and a bool 0 or 1. */
    double value, low, high;
    double step; /* of a slider; for CONTROL_LOG_FLOAT, of the common logarithm */
    LIST(char *) choices;
    bool is_asked; /* in the latest run */
} Control;

typedef struct Panel {
    LIST(Control) controls;
} Panel;
