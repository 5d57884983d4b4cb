/* The panels in a notebook that an earlier kernel ran. */
#pragma once

#include "jupyter/widget_model.h"

/* A page with widgets asks the kernel for the model behind each saved view, and shows an error in place of the saved
 * output if there is none. So this adds, for each such view in the notebook's file, a model that shows that output.
 * A file that cannot be read, or that is no notebook, adds nothing. */
void saved_panels_restore(Models *models, const char *notebook_path);
