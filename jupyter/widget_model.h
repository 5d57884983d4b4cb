/* The kernel's half of Jupyter widgets, by version 2.1 of their protocol.
 *
 * A widget's model is a JSON object of which the kernel and each page hold a copy, and a comm over which they send
 * changes. The page draws it by code of its own, which the state names. Messages have the running cell as parent. */
#pragma once

#include "jupyter/publisher.h"

#define WIDGET_COMM_TARGET "jupyter.widget"
#define WIDGET_VIEW_TYPE "application/vnd.jupyter.widget-view+json"

typedef struct Models {
    Publisher *publisher;
    json_t *states; /* by the id of each open comm; NULL before the first */
} Models;

typedef enum ModelModule { MODULE_BASE, MODULE_CONTROLS, MODULE_OUTPUT } ModelModule;

/* Adds the names of the page's classes, NAMEModel and NAMEView, to the attributes, and gives those back. */
json_t *model_state(ModelModule module, const char *name, json_t *attributes);
/* How one model's state names another. */
json_t *model_reference(const Id *id);
/* What an output holds, under WIDGET_VIEW_TYPE, to show the model. */
json_t *model_view(const Id *id);

/* Each of these takes over the JSON that it is given. */
Id model_open(Models *models, json_t *state);
/* For a model that a page will ask for by an id that it knows already. Nothing is sent. */
void model_add(Models *models, const char *id, json_t *state);
/* Sends those of the attributes that differ from the model's. */
void model_update(Models *models, const Id *id, json_t *attributes);
/* The same for a change that a page has made, and that the other pages must follow. */
void model_echo(Models *models, const Id *id, json_t *attributes);

/* These do nothing for an id that is not open. */
void model_send_state(Models *models, const char *id);
void model_close(Models *models, const Id *id);
/* For a comm that a page has closed. */
void model_forget(Models *models, const char *id);

/* The `comms` of a comm_info_reply. */
json_t *models_list(const Models *models);
