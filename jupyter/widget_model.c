/* Widget models over comms. */
#include "jupyter/widget_model.h"

static const struct {
    const char *name, *version;
} modules[] = {
    [MODULE_BASE] = {"@jupyter-widgets/base", "2.0.0"},
    [MODULE_CONTROLS] = {"@jupyter-widgets/controls", "2.0.0"},
    [MODULE_OUTPUT] = {"@jupyter-widgets/output", "1.0.0"},
};

json_t *model_state(ModelModule module, const char *name, json_t *attributes) {
    const char *package = modules[module].name, *version = modules[module].version;
    json_t *names = json_pack("{s:s+, s:s, s:s, s:s+, s:s, s:s}", "_model_name", name, "Model", "_model_module",
                              package, "_model_module_version", version, "_view_name", name, "View", "_view_module",
                              package, "_view_module_version", version);
    json_object_update_missing_new(attributes, names);
    return attributes;
}

json_t *model_reference(const Id *id) {
    return json_sprintf("IPY_MODEL_%s", id->text);
}

json_t *model_view(const Id *id) {
    return json_pack("{s:s, s:i, s:i}", "model_id", id->text, "version_major", 2, "version_minor", 0);
}

void model_add(Models *models, const char *id, json_t *state) {
    if (!models->states)
        models->states = json_object();
    json_object_set_new(models->states, id, state);
}

Id model_open(Models *models, json_t *state) {
    Id id = id_create();
    model_add(models, id.text, state);
    publisher_open_comm(models->publisher, json_pack("{s:s}", "version", "2.1.0"),
                        json_pack("{s:s, s:s, s:{s:O, s:[]}}", "comm_id", id.text, "target_name", WIDGET_COMM_TARGET,
                                  "data", "state", state, "buffer_paths"));
    return id;
}

static void send_attributes(Models *models, const char *id, const char *method, json_t *attributes) {
    publisher_send_output(models->publisher, "comm_msg",
                          json_pack("{s:s, s:{s:s, s:O, s:[]}}", "comm_id", id, "data", "method", method, "state",
                                    attributes, "buffer_paths"));
}

void model_update(Models *models, const Id *id, json_t *attributes) {
    json_t *state = json_object_get(models->states, id->text), *changes = json_object(), *value;
    const char *name;
    json_object_foreach(attributes, name, value) {
        if (state && !json_equal(json_object_get(state, name), value))
            json_object_set(changes, name, value);
    }
    if (json_object_size(changes) > 0) {
        json_object_update(state, changes);
        send_attributes(models, id->text, "update", changes);
    }
    json_decref(changes);
    json_decref(attributes);
}

void model_echo(Models *models, const Id *id, json_t *attributes) {
    json_t *state = json_object_get(models->states, id->text);
    if (state) {
        json_object_update(state, attributes);
        send_attributes(models, id->text, "echo_update", attributes);
    }
    json_decref(attributes);
}

void model_send_state(Models *models, const char *id) {
    json_t *state = json_object_get(models->states, id);
    if (state)
        send_attributes(models, id, "update", state);
}

void model_close(Models *models, const Id *id) {
    if (json_object_del(models->states, id->text) == 0)
        publisher_send_output(models->publisher, "comm_close", json_pack("{s:s, s:{}}", "comm_id", id->text, "data"));
}

void model_forget(Models *models, const char *id) {
    json_object_del(models->states, id);
}

json_t *models_list(const Models *models) {
    json_t *comms = json_object(), *state;
    const char *id;
    json_object_foreach(models->states, id, state) {
        json_object_set_new(comms, id, json_pack("{s:s}", "target_name", WIDGET_COMM_TARGET));
    }
    return comms;
}
