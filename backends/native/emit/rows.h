/* Covering a row of threads with gangs. */
#pragma once

#include "backends/native/emit/emitter.h"

/* A region, for the threads of the row at `origin` from there to `to`. No thread exists from `end` on. */
void emit_row(Emitter *emitter, const Region *region, LLVMValueRef to, LLVMValueRef end);
