/* From the site and values that a failing thread recorded to a diagnostic. */
#include "core/runtime/fault.h"

#include "core/ir/eval.h"

static int axes_in_use(const Launch *launch) {
    int axes = 3;
    while (axes > 1 && launch->grid[axes - 1] == 1 && launch->ir->block[axes - 1] == 1)
        axes--;
    return axes;
}

static void write_position(const int32_t position[3], int axes, Buffer *out) {
    for (int axis = 0; axis < axes; axis++)
        buffer_printf(out, "%s%d", axes == 1 ? "" : axis == 0 ? "(" : ", ", position[axis]);
    if (axes > 1)
        buffer_putc(out, ')');
}

void fault_describe_thread(const Launch *launch, const int32_t block[3], const int32_t thread[3], Buffer *out) {
    buffer_puts(out, "thread ");
    write_position(thread, axes_in_use(launch), out);
    buffer_puts(out, " of block ");
    write_position(block, axes_in_use(launch), out);
}

static void state_exception(const IrSite *site, const int32_t values[2], Span span, Diag *diag) {
    Buffer arguments = {0};
    for (size_t i = 0; i < site->types.count; i++) {
        buffer_puts(&arguments, i == 0 ? " (" : ", ");
        if (site->types.items[i] == IR_FLOAT32)
            buffer_printf(&arguments, "%g", ir_bits_float32((uint32_t)values[i]));
        else
            buffer_printf(&arguments, "%d", values[i]);
    }
    diag_error(diag, span, "uncaught exception %s%s%s", site->subject, buffer_text(&arguments),
               site->types.count ? ")" : "");
    buffer_release(&arguments);
}

static void state_facts(const IrSite *site, const int32_t values[2], Span span, Diag *diag) {
    switch (site->kind) {
    case IR_SITE_INDEX:
        diag_error(diag, span, "index %d is out of bounds for %s, of length %d", values[0], site->subject, values[1]);
        break;
    case IR_SITE_AXIS:
        diag_error(diag, span, "index %d is out of bounds for axis %d of %s, of length %d", values[0], site->detail,
                   site->subject, values[1]);
        break;
    case IR_SITE_RANK:
        diag_error(diag, span, "%s has %d %s, but is given %d indices", site->subject, values[0],
                   values[0] == 1 ? "axis" : "axes", values[1]);
        diag_hint(diag, "give it a shape with Vector.reshape, or use one flat index");
        break;
    case IR_SITE_FAILURE: diag_error(diag, span, "%s", site->subject); break;
    case IR_SITE_EXCEPTION: state_exception(site, values, span, diag); break;
    case IR_SITE_DIVISION: diag_error(diag, span, "division by zero"); break;
    case IR_SITE_RECURSION:
        diag_error(diag, span, "the recursion of %s is too deep: more than %d nested calls", site->subject,
                   site->detail);
        diag_hint(diag, "raise its sarek.inline limit, or make it tail-recursive");
        break;
    default: diag_error(diag, span, "assertion failed"); break;
    }
}

static bool is_same_place(Span a, Span b) {
    return a.source == b.source && a.start == b.start && a.end == b.end;
}

/* The innermost place in the user's own code. */
static Span users_place(const IrSite *site, Span launch) {
    if (span_is_users(site->span))
        return site->span;
    for (size_t i = 0; i < site->calls.count; i++)
        if (span_is_users(site->calls.items[i]))
            return site->calls.items[i];
    return launch;
}

/* A recursive helper passes the same calls many times; each is marked once. */
static void mark_calls(const IrSite *site, Span marked, Diag *diag) {
    for (size_t i = 0; i < site->calls.count; i++) {
        Span call = site->calls.items[i];
        bool is_new = span_is_users(call) && !is_same_place(call, marked);
        for (size_t earlier = 0; is_new && earlier < i; earlier++)
            is_new = !is_same_place(call, site->calls.items[earlier]);
        if (is_new)
            diag_label(diag, call, "called from here");
    }
}

static void note_thread(const Launch *launch, const Status *status, Diag *diag) {
    int32_t global[3];
    for (int axis = 0; axis < 3; axis++)
        global[axis] = status->block[axis] * launch->ir->block[axis] + status->thread[axis];
    Buffer text = {0};
    fault_describe_thread(launch, status->block, status->thread, &text);
    buffer_puts(&text, ", whose global id is ");
    write_position(global, axes_in_use(launch), &text);
    diag_note(diag, "in kernel %s, %s", launch->ir->name, buffer_text(&text));
    buffer_release(&text);
}

void fault_report(const Launch *launch, const Status *status, Span call, Diag *diag) {
    if (status->site >= launch->ir->sites.count) {
        diag_error(diag, launch->ir->span, "%s faulted, and the device does not say where", launch->ir->name);
        return;
    }
    const IrSite *site = &launch->ir->sites.items[status->site];
    Span place = users_place(site, call);
    state_facts(site, status->values, place, diag);
    mark_calls(site, place, diag);
    note_thread(launch, status, diag);
}
