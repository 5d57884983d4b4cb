/* Comm requests. One that is malformed, or for a comm that is not open, is ignored. */
#include "jupyter/comms.h"

#include "jupyter/saved_panels.h"

#include <stdlib.h>
#include <string.h>

/* "" where the object has no such string. */
static const char *text_field(const json_t *object, const char *name) {
    const json_t *field = json_object_get(object, name);
    bool is_text = json_is_string(field) && strlen(json_string_value(field)) == json_string_length(field);
    return is_text ? json_string_value(field) : "";
}

/* A page asks this when it loads. Jupyter's server has named the notebook in the environment. */
json_t *comms_info(Server *server, const Message *request) {
    Models *models = &server->output.panels.models;
    const char *target = text_field(request->content, "target_name"), *notebook = getenv("JPY_SESSION_NAME");
    bool is_for_widgets = strcmp(target, WIDGET_COMM_TARGET) == 0;
    if (is_for_widgets && notebook)
        saved_panels_restore(models, notebook);
    return json_pack("{s:s, s:o}", "status", "ok", "comms",
                     is_for_widgets || !*target ? models_list(models) : json_object());
}

/* Only the kernel opens comms. A page that is refused the widgets' control comm asks for each model instead. */
json_t *comms_open(Server *server, const Message *request) {
    json_t *id = json_object_get(request->content, "comm_id");
    if (id)
        publisher_send(&server->publisher, request->header, "comm_close",
                       json_pack("{s:O, s:{}}", "comm_id", id, "data"));
    return NULL;
}

json_t *comms_message(Server *server, const Message *request) {
    Panels *panels = &server->output.panels;
    const json_t *data = json_object_get(request->content, "data");
    const char *id = text_field(request->content, "comm_id"), *method = text_field(data, "method");
    publisher_set_cell(&server->publisher, request->header);
    if (strcmp(method, "update") == 0)
        panels_take_update(panels, id, json_object_get(data, "state"));
    else if (strcmp(method, "request_state") == 0)
        model_send_state(&panels->models, id);
    publisher_set_cell(&server->publisher, NULL);
    /* A request that is waiting may bring a newer value, and only the newest is worth a run. */
    if (!server->is_aborting && !connection_wait(&server->connection, CHANNEL_SHELL, 0))
        comms_refresh(server, request);
    return NULL;
}

json_t *comms_close(Server *server, const Message *request) {
    publisher_set_cell(&server->publisher, request->header);
    panels_take_close(&server->output.panels, text_field(request->content, "comm_id"));
    publisher_set_cell(&server->publisher, NULL);
    return NULL;
}

void comms_refresh(Server *server, const Message *request) {
    Panels *panels = &server->output.panels;
    Diag stopped = {0};
    diag_interrupted(&stopped, NO_SPAN);
    publisher_set_cell(&server->publisher, request ? request->header : NULL);
    while (panels_have_stale(panels) && !server->is_stopping) {
        if (panels_refresh_one(panels, server->activity == ACTIVITY_INTERRUPTED ? &stopped : NULL) == CELL_QUIT) {
            server->exit_status = session_exit_status(server->session);
            server->is_stopping = true;
        }
    }
    publisher_set_cell(&server->publisher, NULL);
    diag_clear(&stopped);
}
