/* What a session does with a panel that its front end has kept. */
#pragma once

#include "core/vm/vm.h"

/* Calls the panel's function. Gives unit, or VALUE_RAISED. */
Value interact_run(Vm *vm, Panel *panel);
/* Lets the panel, and all that its function holds, be collected. */
void interact_release(Vm *vm, Panel *panel);
