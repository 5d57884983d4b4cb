/* Registers this executable with Jupyter, as the kernelspec `isarek`. */
#pragma once

#include "core/base/diag.h"

typedef enum InstallPlace {
    INSTALL_USER,
    INSTALL_SYS_PREFIX, /* the active Python environment */
    INSTALL_PREFIX,
} InstallPlace;

/* `prefix` is for INSTALL_PREFIX. Appends the folder that was written to `folder`. */
bool install_kernelspec(InstallPlace place, const char *prefix, Buffer *folder, Diag *diag);
