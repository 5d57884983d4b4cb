/* Loading a user's own PTX or CUDA C. */
#pragma once

#include "core/runtime/backend.h"

Program *cuda_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag);
