/* Reads the outputs of panels back from a notebook's file. */
#include "jupyter/saved_panels.h"

#include "core/formats/file.h"

#include <stdlib.h>

enum { MAX_NOTEBOOK_BYTES = 64 << 20 };

static json_t *read_notebook(const char *path) {
    File file = {.path = path};
    char *text = file_read_whole(&file, "a notebook", MAX_NOTEBOOK_BYTES);
    json_t *notebook = text ? json_loadb(text, file.size, JSON_ALLOW_NUL, NULL) : NULL;
    free(text);
    file_close(&file);
    return notebook;
}

/* Takes the view out of the output, which the model then holds. */
static void restore_output(Models *models, json_t *output) {
    json_t *data = json_object_get(output, "data");
    const char *id = json_string_value(json_object_get(json_object_get(data, WIDGET_VIEW_TYPE), "model_id"));
    if (!id || !*id || json_object_get(models->states, id))
        return;
    model_add(models, id, model_state(MODULE_OUTPUT, "Output", json_pack("{s:[O]}", "outputs", output)));
    json_object_del(data, WIDGET_VIEW_TYPE);
}

void saved_panels_restore(Models *models, const char *notebook_path) {
    json_t *notebook = read_notebook(notebook_path), *cell, *output;
    size_t cell_index, output_index;
    json_array_foreach(json_object_get(notebook, "cells"), cell_index, cell) {
        json_array_foreach(json_object_get(cell, "outputs"), output_index, output) {
            restore_output(models, output);
        }
    }
    json_decref(notebook);
}
