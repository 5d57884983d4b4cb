/* Controls to and from the attributes of the standard widgets. */
#include "jupyter/widget_controls.h"

#include "core/display/escape.h"
#include "jupyter/text.h"
#include "jupyter/widget_model.h"

#include <math.h>
#include <string.h>

enum { MAX_DECIMALS = 15 };

static const char *const widget_names[] = {
    [CONTROL_FLOAT] = "FloatSlider", [CONTROL_LOG_FLOAT] = "FloatLogSlider",
    [CONTROL_INT] = "IntSlider",     [CONTROL_CHOICE] = "Dropdown",
    [CONTROL_BOOL] = "Checkbox",
};

/* How many decimals tell a slider's values apart: those of its step. */
static int count_decimals(double step) {
    int decimals = 0;
    for (; decimals < MAX_DECIMALS && fabs(step - round(step)) > 1e-6 * step; decimals++)
        step *= 10;
    return decimals;
}

static json_t *list_choices(const Control *control) {
    json_t *labels = json_array();
    for (size_t i = 0; i < control->choices.count; i++)
        json_array_append_new(labels, text_to_json(control->choices.items[i], strlen(control->choices.items[i])));
    return labels;
}

static json_t *own_attributes(const Control *control) {
    double value = control->value, low = control->low, high = control->high, step = control->step;
    switch (control->kind) {
    case CONTROL_FLOAT:
        return json_pack("{s:f, s:f, s:f, s:f, s:o}", "min", low, "max", high, "step", step, "value", value,
                         "readout_format", json_sprintf(".%df", count_decimals(step)));
    case CONTROL_LOG_FLOAT:
        return json_pack("{s:i, s:f, s:f, s:f, s:f, s:s}", "base", 10, "min", log10(low), "max", log10(high), "step",
                         step, "value", value, "readout_format", ".4~g");
    case CONTROL_INT:
        return json_pack("{s:I, s:I, s:I, s:I}", "min", (json_int_t)low, "max", (json_int_t)high, "step",
                         (json_int_t)step, "value", (json_int_t)value);
    case CONTROL_CHOICE:
        return json_pack("{s:o, s:I}", "_options_labels", list_choices(control), "index", (json_int_t)value);
    case CONTROL_BOOL: return json_pack("{s:b}", "value", value != 0);
    }
    return NULL;
}

/* A page typesets what looks like LaTeX in a description, unless that is HTML with a class that MathJax skips. */
static void add_label(json_t *attributes, const char *label) {
    Buffer description = {0};
    if (strpbrk(label, "$\\")) {
        json_object_set_new(attributes, "description_allow_html", json_true());
        buffer_puts(&description, "<span class=\"tex2jax_ignore mathjax_ignore\">");
        escape_markup(label, &description);
        buffer_puts(&description, "</span>");
    } else {
        buffer_puts(&description, label);
    }
    json_object_set_new(attributes, "description", text_to_json(description.data, description.length));
    buffer_release(&description);
}

json_t *control_state(const Control *control) {
    json_t *attributes = own_attributes(control);
    add_label(attributes, control->label);
    return model_state(MODULE_CONTROLS, widget_names[control->kind], attributes);
}

/* NAN if the JSON is no value for this kind of control. */
static double read_value(const Control *control, const json_t *given) {
    if (control->kind == CONTROL_BOOL)
        return json_is_boolean(given) ? (double)json_is_true(given) : NAN;
    double number = json_is_number(given) ? json_number_value(given) : NAN;
    if (control->kind == CONTROL_CHOICE && (number < control->low || number > control->high))
        return NAN;
    bool needs_integer = control->kind == CONTROL_INT || control->kind == CONTROL_CHOICE;
    return needs_integer && number != trunc(number) ? NAN : number;
}

json_t *control_take_update(Control *control, const json_t *update) {
    const char *name = control->kind == CONTROL_CHOICE ? "index" : "value";
    json_t *given = json_object_get(update, name);
    double value = read_value(control, given);
    if (isnan(value))
        return NULL;
    control->value = MIN(MAX(value, control->low), control->high);
    return json_pack("{s:O}", name, given);
}
