/* The compiler's account of its decisions. While ISAREK_DUMP names a file, each compilation appends sections to it: the
 * IR after every pass, and whatever a back end adds. Each begins with a line "== TITLE". */
#pragma once

#include "core/ir/ir.h"

bool ir_dump_is_wanted(void);
/* Both do nothing unless it is wanted. */
void ir_dump_text(const char *title, const Buffer *text);
void ir_dump_kernel(const char *title, const IrKernel *kernel);
