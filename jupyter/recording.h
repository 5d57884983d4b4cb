/* What one run of a panel's function prints and shows, kept as a notebook stores a cell's outputs. */
#pragma once

#include "core/base/sink.h"

#include <jansson.h>

/* {0} is empty. */
typedef struct Recording {
    json_t *outputs; /* never changed in place, so that a list made earlier can be compared with it; or NULL */
    Buffer text;     /* printed since the last of those, on one stream */
    Stream stream;
    size_t last_display; /* its place among the outputs, from 1; or 0 */
    size_t printed_bytes;
    bool is_cut; /* at a limit, so that only an error is still added */
} Recording;

void recording_write(Recording *recording, Stream stream, const char *bytes, size_t length);
void recording_show(Recording *recording, const Bundle *bundle, ShowMode mode);
void recording_fail(Recording *recording, const Diag *diag);
/* A new array of all the outputs so far. */
json_t *recording_list(const Recording *recording);
void recording_release(Recording *recording);
