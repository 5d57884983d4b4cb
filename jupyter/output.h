/* The notebook's sink: turns what a cell prints, shows and reads into messages. */
#pragma once

#include "core/base/progress.h"
#include "core/session.h"
#include "jupyter/panels.h"

/* What lasts for one cell. */
typedef struct CellOutput {
    const Message *request;
    json_int_t execution_count;
    bool is_silent, allows_input;
    bool was_refused_input;
    Buffer answers;        /* all the text that was echoed */
    size_t answers_sent;   /* neighbouring answers wait, to be sent as one output */
    json_t *result;        /* the last phrase's answer, which waits to learn whether the cell fails; or NULL */
    size_t printed_bytes;  /* including those past the cap */
    Buffer dropped_ending; /* the last of the bytes past the cap */
    double paced_until;
    Id display, progress_display; /* empty until there is one */
    Progress progress;
} CellOutput;

typedef struct Output {
    Sink sink; /* first, so that the sink's functions find the rest */
    Publisher *publisher;
    Session *session;
    CellOutput cell;
    Panels panels;
} Output;

/* Also creates the session, which the caller destroys after output_release. */
Session *output_init(Output *output, Publisher *publisher, const Backend *const *backends);
void output_release(Output *output);

/* The caller fills in the fields up to allows_input. */
void output_begin_cell(Output *output, CellOutput cell);
/* Sends whatever still waits, and returns the cell's answers as a string. A failed cell has no execute_result. */
json_t *output_end_cell(Output *output, bool has_failed);
