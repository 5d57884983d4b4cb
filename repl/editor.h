/* The line editor, which edits and recalls a whole cell at a time. */
#pragma once

#include "core/session.h"

typedef struct Editor Editor;

/* The session completes names. */
Editor *editor_create(Session *session);
void editor_destroy(Editor *editor);

/* Replaces the buffer's contents with a cell that is not blank. False at the end of input. */
bool editor_read_cell(Editor *editor, Buffer *cell);
