/* Keeps each panel's widgets in step with its controls and its output. */
#include "jupyter/panels.h"

#include "core/base/clock.h"
#include "core/display/escape.h"
#include "jupyter/mime.h"
#include "jupyter/widget_controls.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIVE_PANELS = 256, NARROWEST_LABEL = 8, WIDEST_LABEL = 40, SLIDER_PIXELS = 400 };

/* A run's output is sent when it ends, so that the old output is replaced in one step. Only a slow run, or the frames
 * of an animation, are sent on the way, and no more often than this. */
static const double SECONDS_BETWEEN_OUTPUTS = 0.5, SECONDS_BETWEEN_FRAMES = 0.015;

typedef struct ControlWidget {
    size_t serial; /* of its control */
    Id id;
} ControlWidget;
typedef LIST(ControlWidget) ControlWidgetList;

/* An id is empty until its widget is first needed. */
typedef struct LivePanel {
    Panel *panel;
    json_t *cell; /* or NULL */
    Id box, output, empty_box;
    Id layout, style; /* that all the controls share */
    ControlWidgetList widgets;
    bool is_stale;
} LivePanel;

static void close_panel(Panels *panels, size_t index) {
    LivePanel *live = panels->live.items[index];
    const Id *ids[] = {&live->box, &live->output, &live->empty_box, &live->layout, &live->style};
    for (size_t i = 0; i < live->widgets.count; i++)
        model_close(&panels->models, &live->widgets.items[i].id);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        model_close(&panels->models, ids[i]);
    session_release_panel(panels->session, live->panel);
    json_decref(live->cell);
    free(live->widgets.items);
    free(live);
    for (panels->live.count--; index < panels->live.count; index++)
        panels->live.items[index] = panels->live.items[index + 1];
}

/* The pages are not told, so that they keep showing the last outputs. */
void panels_release(Panels *panels) {
    json_decref(panels->models.states);
    panels->models.states = NULL;
    while (panels->live.count > 0)
        close_panel(panels, panels->live.count - 1);
    free((void *)panels->live.items);
}

/* Opens the model if the id is empty. Takes over the state. */
static void set_model(Panels *panels, Id *id, json_t *state) {
    if (id->text[0])
        model_update(&panels->models, id, state);
    else
        *id = model_open(&panels->models, state);
}

/* By default a label is cut at about ten characters, and a slider is short. */
static void fit_labels(Panels *panels, LivePanel *live) {
    size_t widest = NARROWEST_LABEL;
    for (size_t i = 0; i < live->panel->controls.count; i++)
        widest = MAX(widest, MIN(escape_width(live->panel->controls.items[i].label), WIDEST_LABEL));
    json_t *layout = json_pack("{s:o, s:s}", "width", json_sprintf("calc(%zuch + %dpx)", widest + 1, SLIDER_PIXELS),
                               "max_width", "95%");
    json_t *style = json_pack("{s:o, s:s, s:s}", "description_width", json_sprintf("%zuch", widest + 1), "_view_name",
                              "StyleView", "_view_module", "@jupyter-widgets/base");
    set_model(panels, &live->layout, model_state(MODULE_BASE, "Layout", layout));
    set_model(panels, &live->style, model_state(MODULE_CONTROLS, "DescriptionStyle", style));
}

/* Takes the control's widget out of the list. Its id is empty if it had none. */
static ControlWidget take_widget(ControlWidgetList *widgets, const Control *control) {
    ControlWidget widget = {.serial = control->serial};
    for (size_t i = 0; i < widgets->count; i++)
        if (widgets->items[i].serial == control->serial) {
            widget = widgets->items[i];
            widgets->items[i] = widgets->items[--widgets->count];
            break;
        }
    return widget;
}

static json_t *box_state(json_t *children) {
    return model_state(MODULE_CONTROLS, "VBox", json_pack("{s:o}", "children", children));
}

static void publish_widgets(Panels *panels, LivePanel *live, json_t *outputs) {
    fit_labels(panels, live);
    ControlWidgetList old = live->widgets;
    live->widgets = (ControlWidgetList){0};
    json_t *children = json_array();
    for (size_t i = 0; i < live->panel->controls.count; i++) {
        const Control *control = &live->panel->controls.items[i];
        ControlWidget widget = take_widget(&old, control);
        json_t *state = control_state(control);
        json_object_set_new(state, "layout", model_reference(&live->layout));
        json_object_set_new(state, "style", model_reference(&live->style));
        set_model(panels, &widget.id, state);
        LIST_PUSH(NULL, &live->widgets, widget);
        json_array_append_new(children, model_reference(&widget.id));
    }
    set_model(panels, &live->output, model_state(MODULE_OUTPUT, "Output", json_pack("{s:O}", "outputs", outputs)));
    json_array_append_new(children, model_reference(&live->output));
    set_model(panels, &live->box, box_state(children));
    for (size_t i = 0; i < old.count; i++)
        model_close(&panels->models, &old.items[i].id);
    free(old.items);
}

/* Printed text becomes a display too, since a stream could not be hidden behind a widget. `output` may be NULL. */
static json_t *forms_of(json_t *output) {
    json_t *data = json_object_get(output, "data"), *text = json_object_get(output, "text");
    if (data)
        return json_copy(data);
    return mime_of_text(text ? json_string_value(text) : "", json_string_length(text));
}

/* The box needs a display even where the function has given nothing. */
static void copy_to_cell(Panels *panels, json_t *outputs) {
    PanelRun *run = &panels->run;
    LivePanel *live = run->live;
    for (size_t i = 0; i < MAX(json_array_size(outputs), 1); i++) {
        json_t *output = json_array_get(outputs, i);
        if (i == run->displays.count)
            LIST_PUSH(NULL, &run->displays, (Id){""});
        else if (!output || json_equal(output, json_array_get(run->copied, i)))
            continue;
        if (i > 0)
            set_model(panels, &live->empty_box, box_state(json_array()));
        json_t *data = forms_of(output);
        json_object_set_new(data, WIDGET_VIEW_TYPE, model_view(i == 0 ? &live->box : &live->empty_box));
        panels->display(panels->context, &run->displays.items[i], data);
    }
    json_decref(run->copied);
    run->copied = json_incref(outputs);
}

static void publish(Panels *panels) {
    PanelRun *run = &panels->run;
    json_t *outputs = recording_list(&run->recording);
    publish_widgets(panels, run->live, outputs);
    if (run->is_first)
        copy_to_cell(panels, outputs);
    json_decref(outputs);
    run->published_at = monotonic_seconds();
}

static void publish_after(Panels *panels, double seconds) {
    if (monotonic_seconds() - panels->run.published_at >= seconds)
        publish(panels);
}

void panels_write(Panels *panels, Stream stream, const char *bytes, size_t length) {
    recording_write(&panels->run.recording, stream, bytes, length);
    publish_after(panels, SECONDS_BETWEEN_OUTPUTS);
}

void panels_show(Panels *panels, const Bundle *bundle, ShowMode mode) {
    recording_show(&panels->run.recording, bundle, mode);
    publish_after(panels, mode == SHOW_UPDATE ? SECONDS_BETWEEN_FRAMES : SECONDS_BETWEEN_OUTPUTS);
}

/* A Display.interact inside another gets no widgets, and so runs once on its first values. */
bool panels_begin(Panels *panels, Panel *panel, const json_t *cell) {
    if (panels_are_recording(panels))
        return false;
    if (panels->live.count == MAX_LIVE_PANELS)
        close_panel(panels, 0);
    LivePanel *live = memory_alloc(sizeof *live);
    *live = (LivePanel){.panel = panel, .cell = json_is_string(cell) ? json_deep_copy(cell) : NULL};
    LIST_PUSH(NULL, &panels->live, live);
    panels->run = (PanelRun){.live = live, .is_first = true, .published_at = monotonic_seconds()};
    return true;
}

void panels_end(Panels *panels) {
    PanelRun *run = &panels->run;
    publish(panels);
    recording_release(&run->recording);
    json_decref(run->copied);
    free(run->displays.items);
    *run = (PanelRun){0};
}

static Control *find_control(const LivePanel *live, size_t serial) {
    for (size_t i = 0; i < live->panel->controls.count; i++)
        if (live->panel->controls.items[i].serial == serial)
            return &live->panel->controls.items[i];
    return NULL;
}

static void update_control(Panels *panels, LivePanel *live, const ControlWidget *widget, const json_t *update) {
    Control *control = find_control(live, widget->serial);
    if (!control)
        return;
    double old_value = control->value;
    json_t *attribute = control_take_update(control, update);
    if (!attribute)
        return;
    live->is_stale |= control->value != old_value;
    model_echo(&panels->models, &widget->id, attribute);
    model_update(&panels->models, &widget->id, control_state(control)); /* if the value was out of bounds */
}

void panels_take_update(Panels *panels, const char *id, const json_t *update) {
    for (size_t i = 0; i < panels->live.count; i++) {
        LivePanel *live = panels->live.items[i];
        for (size_t j = 0; j < live->widgets.count; j++)
            if (strcmp(live->widgets.items[j].id.text, id) == 0)
                update_control(panels, live, &live->widgets.items[j], update);
    }
}

static LivePanel *find_stale(const Panels *panels) {
    for (size_t i = 0; i < panels->live.count; i++)
        if (panels->live.items[i]->is_stale)
            return panels->live.items[i];
    return NULL;
}

bool panels_have_stale(const Panels *panels) {
    return find_stale(panels) != NULL;
}

CellResult panels_refresh_one(Panels *panels, const Diag *instead) {
    LivePanel *live = find_stale(panels);
    live->is_stale = false;
    panels->run = (PanelRun){.live = live, .published_at = monotonic_seconds()};
    Diag diag = {0};
    CellResult result = instead ? CELL_FAILED : session_run_panel(panels->session, live->panel, &diag);
    if (result == CELL_FAILED || result == CELL_INTERRUPTED)
        recording_fail(&panels->run.recording, instead ? instead : &diag);
    diag_clear(&diag);
    panels_end(panels);
    return result;
}

void panels_take_close(Panels *panels, const char *id) {
    model_forget(&panels->models, id);
    for (size_t i = panels->live.count; i-- > 0;)
        if (strcmp(panels->live.items[i]->box.text, id) == 0)
            close_panel(panels, i);
}

void panels_close_cell(Panels *panels, const json_t *cell) {
    for (size_t i = panels->live.count; i-- > 0;)
        if (json_equal(panels->live.items[i]->cell, cell))
            close_panel(panels, i);
}
