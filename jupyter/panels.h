/* Display.interact in a notebook. Each panel is a box of widgets: its controls, above an Output widget that holds what
 * the latest run of its function gave.
 *
 * The outputs of the first run also go to the cell, each with a widget's view among its forms: the box for the first,
 * and an empty box for the rest. So a page that has widgets shows the box alone, and any other reader of the notebook
 * shows just those outputs. */
#pragma once

#include "core/session.h"
#include "jupyter/recording.h"
#include "jupyter/widget_model.h"

/* One run of a panel's function. */
typedef struct PanelRun {
    struct LivePanel *live; /* NULL between runs */
    bool is_first;
    Recording recording;
    double published_at;
    /* Of a first run: the outputs that the cell has been sent, and the display that shows each. */
    json_t *copied;
    LIST(Id) displays;
} PanelRun;

/* Start with the publisher of the models, and the three fields after them. */
typedef struct Panels {
    Models models;
    Session *session;
    /* Sends an output to the running cell, as a new display if the id is empty, which it then names. */
    void (*display)(void *context, Id *id, json_t *data);
    void *context;
    LIST(struct LivePanel *) live; /* the oldest first */
    PanelRun run;
} Panels;

void panels_release(Panels *panels);

/* Around the first run, as in Sink. `cell` is the client's name for the running cell, or NULL. */
bool panels_begin(Panels *panels, Panel *panel, const json_t *cell);
void panels_end(Panels *panels);

/* While a function runs, all its output comes here. */
static inline bool panels_are_recording(const Panels *panels) {
    return panels->run.live != NULL;
}
void panels_write(Panels *panels, Stream stream, const char *bytes, size_t length);
void panels_show(Panels *panels, const Bundle *bundle, ShowMode mode);

/* A page's update of a model. If that is a control's, and changes its value, the panel becomes stale. */
void panels_take_update(Panels *panels, const char *id, const json_t *update);
bool panels_have_stale(const Panels *panels);
/* Runs the function of one stale panel, and shows its output or its error. Given a diagnostic, shows that instead. */
CellResult panels_refresh_one(Panels *panels, const Diag *instead);

/* A page has closed a comm, as one without widgets does at once. */
void panels_take_close(Panels *panels, const char *id);
/* Closes those of a cell that is run again or has been deleted, so that what their functions hold can be freed. */
void panels_close_cell(Panels *panels, const json_t *cell);
