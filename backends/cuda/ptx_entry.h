/* Reading the header of an .entry in a user's PTX. */
#pragma once

#include "core/runtime/foreign_code.h"

/* Fills in the parameters, and the block if .reqntid gives one. False means diag lists the entries that there are. */
bool ptx_entry_read(const ForeignCode *code, const char *ptx, const char *entry, Signature *signature, Diag *diag);
/* Whether it declares a shared array whose size is left to the launch. */
bool ptx_has_dynamic_shared(const char *ptx);
