/* Appending to the file that ISAREK_DUMP names. It is opened for each section, so no state is kept. */
#include "core/ir/dump.h"

#include <stdio.h>
#include <stdlib.h>

static const char variable[] = "ISAREK_DUMP";

bool ir_dump_is_wanted(void) {
    return getenv(variable);
}

void ir_dump_text(const char *title, const Buffer *text) {
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file)
        return;
    fprintf(file, "== %s\n%s", title, buffer_text(text));
    fclose(file);
}

void ir_dump_kernel(const char *title, const IrKernel *kernel) {
    if (!ir_dump_is_wanted())
        return;
    Buffer text = {0};
    ir_print(kernel, &text);
    ir_dump_text(title, &text);
    buffer_release(&text);
}
