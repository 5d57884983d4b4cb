/* What the executable holds for Jupyter: the kernelspec `isarek`, which registers it, and the lessons. */
#pragma once

#include "core/base/diag.h"

typedef enum InstallPlace {
    INSTALL_USER,
    INSTALL_SYS_PREFIX, /* the active Python environment */
    INSTALL_PREFIX,
} InstallPlace;

/* `prefix` is for INSTALL_PREFIX. Appends the folder that was written to `folder`. */
bool install_kernelspec(InstallPlace place, const char *prefix, Buffer *folder, Diag *diag);

/* Writes those lessons that the folder lacks, and never touches a file that is there. Appends what it did to `report`.
 */
bool install_lessons(const char *folder, Buffer *report, Diag *diag);
