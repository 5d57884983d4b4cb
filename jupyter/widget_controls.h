/* A control as a widget: a slider, a menu or a check box. */
#pragma once

#include "core/base/panel.h"

#include <jansson.h>

/* The whole state of its model, but for the layout and style. */
json_t *control_state(const Control *control);
/* Takes the value from a page's update, as near as the bounds allow. Gives the attribute that the page has set, or
 * NULL, changing nothing, if the update holds no such value. */
json_t *control_take_update(Control *control, const json_t *update);
