/* Display.interact and the module Ui: a function that is run again whenever a control that it has read changes. */
#include "core/library/data/interact.h"

#include "core/library/data/show.h"
#include "core/library/library.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONTROLS = 64, MAX_CHOICES = 1000, LEAST_SLIDER_STEPS = 200, INTERACTION_WEIGHT = 1024 };

/* A browser holds an int as a float64. */
static const double LARGEST_INT = 0x1p53 - 1;

/* What a Ui.t holds. */
typedef struct Interaction {
    Panel panel; /* first, so that a front end's panel leads to the rest */
    Value function, self;
    size_t last_serial;
} Interaction;

static void release_control(Control *control) {
    for (size_t i = 0; i < control->choices.count; i++)
        free(control->choices.items[i]);
    free((void *)control->choices.items);
    free(control->label);
}

static void destroy(void *data) {
    Panel *panel = data;
    for (size_t i = 0; i < panel->controls.count; i++)
        release_control(&panel->controls.items[i]);
    free(panel->controls.items);
    free(data);
}

static void trace(Vm *vm, void *data) {
    vm_mark(vm, ((Interaction *)data)->function);
}

static const ForeignClass interaction_class = {.name = "ui", .destroy = destroy, .trace = trace};

static void drop_unasked_controls(Panel *panel) {
    size_t kept = 0;
    for (size_t i = 0; i < panel->controls.count; i++) {
        if (panel->controls.items[i].is_asked)
            panel->controls.items[kept++] = panel->controls.items[i];
        else
            release_control(&panel->controls.items[i]);
    }
    panel->controls.count = kept;
}

/* A run that fails keeps the controls that it did not reach, since one of them may be the way out. */
Value interact_run(Vm *vm, Panel *panel) {
    Interaction *interaction = (Interaction *)panel;
    for (size_t i = 0; i < panel->controls.count; i++)
        panel->controls.items[i].is_asked = false;
    Value result = vm_call(vm, interaction->function, 1, &interaction->self);
    if (result != VALUE_RAISED)
        drop_unasked_controls(panel);
    return result;
}

void interact_release(Vm *vm, Panel *panel) {
    vm_unpin(vm, ((Interaction *)panel)->self);
}

static Value display_interact(Vm *vm, const Value *args) {
    Interaction *interaction = memory_alloc(sizeof *interaction);
    interaction->function = args[0];
    interaction->self = vm_root(vm, vm_foreign(vm, &interaction_class, interaction, INTERACTION_WEIGHT));
    Sink *sink = vm_sink(vm);
    bool is_kept = sink->begin_panel && sink->begin_panel(sink, &interaction->panel);
    if (is_kept)
        vm_pin(vm, interaction->self);
    Value result = interact_run(vm, &interaction->panel);
    if (is_kept)
        sink->end_panel(sink);
    return result;
}

static bool are_alike(const Control *a, const Control *b) {
    bool is_alike = a->kind == b->kind && a->low == b->low && a->high == b->high && a->step == b->step;
    for (size_t i = 0; is_alike && i < a->choices.count; i++)
        is_alike = strcmp(a->choices.items[i], b->choices.items[i]) == 0;
    return is_alike;
}

/* NAN if it is not among them. */
static double find_choice(const Control *control, const char *choice) {
    for (size_t i = 0; i < control->choices.count; i++)
        if (strcmp(control->choices.items[i], choice) == 0)
            return (double)i;
    return NAN;
}

/* A control whose bounds or choices follow another's value keeps its own value as far as it can. */
static void inherit(Control *control, const Control *old) {
    control->serial = old->serial;
    if (control->kind != CONTROL_CHOICE) {
        control->value = MIN(MAX(old->value, control->low), control->high);
        return;
    }
    double index = find_choice(control, old->choices.items[(size_t)old->value]);
    if (!isnan(index))
        control->value = index;
    else if (isnan(control->value))
        control->value = 0;
}

static Control *find_control(Panel *panel, const char *label) {
    for (size_t i = 0; i < panel->controls.count; i++)
        if (strcmp(panel->controls.items[i].label, label) == 0)
            return &panel->controls.items[i];
    return NULL;
}

static bool check_start(Vm *vm, const char *who, const Control *control) {
    if (control->value >= control->low && control->value <= control->high)
        return true;
    if (control->kind == CONTROL_CHOICE)
        return refuse(vm, "%s: ~value is not among the choices of \"%s\"", who, control->label);
    return refuse(vm, "%s: ~value is %.15g, but \"%s\" goes from %.15g to %.15g", who, control->value, control->label,
                  control->low, control->high);
}

/* Gives the place that the wanted control is to take, with the value that it has there; or NULL, after raising. */
static Control *make_place(Vm *vm, const char *who, Interaction *interaction, Control *wanted) {
    Panel *panel = &interaction->panel;
    Control *old = find_control(panel, wanted->label);
    if (old && old->is_asked && !are_alike(old, wanted)) {
        vm_fail(vm, "Invalid_argument", "%s: two different controls are called \"%s\"", who, wanted->label);
        return NULL;
    }
    if (old && old->kind == wanted->kind) {
        inherit(wanted, old);
        return old;
    }
    if (!check_start(vm, who, wanted))
        return NULL;
    wanted->serial = ++interaction->last_serial;
    if (old)
        return old;
    if (panel->controls.count == MAX_CONTROLS)
        drop_unasked_controls(panel);
    if (panel->controls.count == MAX_CONTROLS) {
        vm_fail(vm, "Invalid_argument", "%s: there are more than the limit of %d controls", who, MAX_CONTROLS);
        return NULL;
    }
    LIST_PUSH(NULL, &panel->controls, (Control){0});
    return &panel->controls.items[panel->controls.count - 1];
}

/* The arguments start with the Ui.t and the label. Takes over the choices. NULL means that it has raised. */
static const Control *ask(Vm *vm, const char *who, const Value *args, Control wanted) {
    Control *place = NULL;
    if (check_label(vm, who, args[1])) {
        wanted.label = memory_strdup(as_string(args[1]));
        wanted.is_asked = true;
        place = make_place(vm, who, as_foreign(args[0])->data, &wanted);
    }
    release_control(place ? place : &wanted);
    if (place)
        *place = wanted;
    return place;
}

static bool check_slider(Vm *vm, const char *who, const Control *slider) {
    if (!isfinite(slider->high - slider->low) || slider->low > slider->high)
        return refuse(vm, "%s: the range must be finite and ascending, but it is (%.15g, %.15g)", who, slider->low,
                      slider->high);
    if (slider->kind == CONTROL_LOG_FLOAT && slider->low <= 0)
        return refuse(vm, "%s: with ~log, the range must be positive, but it starts at %g", who, slider->low);
    if (slider->kind == CONTROL_INT && MAX(-slider->low, slider->high) > LARGEST_INT)
        return refuse(vm, "%s: the range goes past the limit of 2^53 - 1 on either side of zero", who);
    return (slider->step > 0 && isfinite(slider->step)) ||
           refuse(vm, "%s: ~step must be positive, but it is %g", who, slider->step);
}

/* A power of ten, so that the values are round, and fine enough for a drag to be smooth. */
static double usual_step(const Control *slider) {
    bool is_log = slider->kind == CONTROL_LOG_FLOAT;
    double span = is_log ? log10(slider->high) - log10(slider->low) : slider->high - slider->low;
    return isnormal(span / LEAST_SLIDER_STEPS) ? pow(10, floor(log10(span / LEAST_SLIDER_STEPS))) : 1;
}

static Value ui_float(Vm *vm, const Value *args) {
    Value start = args[2], step = args[3];
    const Value *ends = as_items(args[5]);
    Control slider = {.kind = is_set(args[4]) ? CONTROL_LOG_FLOAT : CONTROL_FLOAT,
                      .low = as_float(ends[0]),
                      .high = as_float(ends[1])};
    if (slider.kind == CONTROL_LOG_FLOAT && value_is_some(step))
        return vm_fail(vm, "Invalid_argument", "Ui.float: a slider with ~log has no ~step");
    slider.value = value_is_some(start) ? as_float(option_value(start)) : slider.low;
    slider.step = value_is_some(step) ? as_float(option_value(step)) : usual_step(&slider);
    const Control *control = check_slider(vm, "Ui.float", &slider) ? ask(vm, "Ui.float", args, slider) : NULL;
    return control ? vm_float(vm, control->value) : VALUE_RAISED;
}

static Value ui_int(Vm *vm, const Value *args) {
    Value start = args[2], step = args[3];
    const Value *ends = as_items(args[4]);
    Control slider = {.kind = CONTROL_INT, .low = (double)as_int(ends[0]), .high = (double)as_int(ends[1])};
    slider.value = value_is_some(start) ? (double)as_int(option_value(start)) : slider.low;
    slider.step = value_is_some(step) ? (double)as_int(option_value(step)) : 1;
    const Control *control = check_slider(vm, "Ui.int", &slider) ? ask(vm, "Ui.int", args, slider) : NULL;
    return control ? value_int((int64_t)control->value) : VALUE_RAISED;
}

static bool check_choices(Vm *vm, Value list) {
    size_t count = 0;
    for (; value_is_cons(list); list = list_tail(list)) {
        if (++count > MAX_CHOICES)
            return refuse(vm, "Ui.choice: there are more than the limit of %d choices", MAX_CHOICES);
        if (!check_label(vm, "Ui.choice", list_head(list)))
            return false;
    }
    return count > 0 || refuse(vm, "Ui.choice: the list is empty");
}

static Value ui_choice(Vm *vm, const Value *args) {
    Value start = args[2], list = args[3];
    if (!check_choices(vm, list))
        return VALUE_RAISED;
    Control menu = {.kind = CONTROL_CHOICE};
    for (Value rest = list; value_is_cons(rest); rest = list_tail(rest))
        LIST_PUSH(NULL, &menu.choices, memory_strdup(as_string(list_head(rest))));
    menu.high = (double)menu.choices.count - 1;
    menu.value = value_is_some(start) ? find_choice(&menu, as_string(option_value(start))) : 0;
    const Control *control = ask(vm, "Ui.choice", args, menu);
    if (!control)
        return VALUE_RAISED;
    for (size_t i = 0; i < (size_t)control->value; i++)
        list = list_tail(list);
    return list_head(list);
}

static Value ui_bool(Vm *vm, const Value *args) {
    Control box = {.kind = CONTROL_BOOL, .value = as_bool(args[2]), .high = 1};
    const Control *control = ask(vm, "Ui.bool", args, box);
    return control ? value_bool(control->value != 0) : VALUE_RAISED;
}

static const Builtin ui_builtins[] = {
    {.name = "Ui.float",
     .type = "t -> string -> ?value:float -> ?step:float -> ?log:bool -> float * float -> float",
     .doc = "Ui.float ui label (low, high) is the value of a slider, which starts at ~value or else at the low end. "
            "With ~log, equal moves multiply it by equal factors.",
     .call = ui_float},
    {.name = "Ui.int",
     .type = "t -> string -> ?value:int -> ?step:int -> int * int -> int",
     .doc = "Ui.int ui label (low, high) is the value of a slider over ints, both ends included.",
     .call = ui_int},
    {.name = "Ui.choice",
     .type = "t -> string -> ?value:string -> string list -> string",
     .doc = "Ui.choice ui label choices is what a menu has selected: at first ~value, or else the first choice.",
     .call = ui_choice},
    {.name = "Ui.bool",
     .type = "t -> string -> bool -> bool",
     .doc = "Ui.bool ui label first says whether a check box is ticked.",
     .call = ui_bool},
};

static const Builtin display_builtins[] = {
    {.name = "Display.interact",
     .type = "(Ui.t -> unit) -> unit",
     .doc = "Runs the function, and in a notebook runs it again whenever a control that it reads with Ui changes, "
            "replacing its output.",
     .call = display_interact},
};

const LibraryModule ui_module = {"Ui", "type t", LIBRARY_BUILTINS(ui_builtins)};
const LibraryModule interact_module = {"Display", LIBRARY_BUILTINS(display_builtins)};
