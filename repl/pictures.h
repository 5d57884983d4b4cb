/* Pictures on standard output: drawn where it is a colour terminal, and otherwise saved to files. */
#pragma once

#include "core/base/sink.h"

typedef enum Graphics { GRAPHICS_FILES, GRAPHICS_HALF_BLOCKS, GRAPHICS_KITTY, GRAPHICS_ITERM } Graphics;

typedef struct Pictures {
    Graphics graphics;
    size_t rows_drawn; /* of the last picture while it is still just above the cursor, else 0 */
    unsigned count;    /* numbers the files, and kitty's images */
    char path[48];     /* where the last picture was saved, or "" */
} Pictures;

Pictures pictures_create(bool is_colour_terminal);
/* False if the bundle is better shown by its text. An update replaces the last picture, or rewrites its file. */
bool pictures_show(Pictures *pictures, const Bundle *bundle, bool is_update);
