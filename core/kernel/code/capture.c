/* Finding captures, and reading them again. */
#include "core/kernel/code/capture.h"

enum { FORM_INT = 1, FORM_OBJECT = 0x100 };

static CaptureForm form_of_object(Value value) {
    CaptureForm form = {.tag = FORM_OBJECT + as_object(value)->kind};
    const Vector *vector = value_vector(value);
    if (vector) {
        form.identity = vector->kind;
    } else if (value_as_kind(value)) {
        form.identity = value_as_kind(value);
    } else if (value_is(value, OBJECT_CLOSURE)) {
        form.identity = closure_syntax(value);
        form.source = closure_syntax(value)->span.source;
    } else if (value_is(value, OBJECT_BUILTIN)) {
        form.identity = function_library_name(value);
    } else if (value_is(value, OBJECT_DATA)) {
        form.identity = value_constructor(value);
    } else if (value_is(value, OBJECT_TUPLE) || value_is(value, OBJECT_PARTIAL)) {
        form.length = value_length(value);
    }
    return form;
}

static CaptureForm form_of(Value value) {
    if (value_is_int(value))
        return (CaptureForm){.tag = FORM_INT};
    if (value_is_constant(value))
        return (CaptureForm){.tag = TAG_CONSTANT, .identity = value_constructor(value)};
    return value_is_object(value) ? form_of_object(value) : (CaptureForm){.tag = (int)(value & 0xff)};
}

static Value read_step(const Capture *capture, Value closure) {
    Value from = capture->parent ? capture->parent->value : closure;
    switch (capture->step) {
    case CAPTURE_NAME: return closure_capture(from, capture->binder);
    case CAPTURE_PART: return (value_is(from, OBJECT_DATA) ? as_fields(from) : as_items(from))[capture->index];
    case CAPTURE_FUNCTION: return partial_function(from);
    case CAPTURE_ARGUMENT: return partial_args(from)[capture->index];
    default: return from;
    }
}

static Capture *add_capture(Captures *captures, Capture wanted, Value closure) {
    Capture *capture = arena_copy(captures->arena, &wanted, sizeof wanted);
    capture->value = read_step(capture, closure);
    capture->form = form_of(capture->value);
    capture->is_fixed &= !value_is(capture->value, OBJECT_ARRAY);
    source_retain(capture->form.source);
    LIST_PUSH(captures->arena, &captures->all, capture);
    if (!capture->is_fixed)
        LIST_PUSH(captures->arena, &captures->changing, capture);
    return capture;
}

Capture *capture_root(Captures *captures, Value closure, bool is_fixed) {
    return add_capture(captures, (Capture){.step = CAPTURE_ROOT, .is_fixed = is_fixed}, closure);
}

Capture *capture_name(Captures *captures, const Capture *closure, const Binder *binder, Span span) {
    for (size_t i = 0; i < captures->all.count; i++) {
        Capture *known = captures->all.items[i];
        if (known->binder == binder && (binder->is_global || known->parent == closure))
            return known;
    }
    Capture wanted = {.parent = closure, .step = CAPTURE_NAME, .binder = binder, .name = binder->name, .span = span};
    wanted.is_fixed = binder->is_global || closure->is_fixed;
    return add_capture(captures, wanted, 0);
}

Capture *capture_step(Captures *captures, const Capture *parent, CaptureStep step, size_t index) {
    for (size_t i = 0; i < captures->all.count; i++) {
        Capture *known = captures->all.items[i];
        if (known->parent == parent && known->step == step && known->index == index)
            return known;
    }
    Capture wanted = {.parent = parent, .step = step, .index = index, .name = parent->name, .span = parent->span};
    wanted.is_fixed = parent->is_fixed;
    const TypeDecl *decl = value_is(parent->value, OBJECT_DATA) ? value_constructor(parent->value)->owner : NULL;
    if (decl && decl->form == DECL_RECORD) {
        wanted.is_fixed &= !decl->fields.items[index]->is_mutable;
        if (decl->primitive != PRIMITIVE_REF)
            wanted.name = arena_printf(captures->arena, "%s.%s", parent->name, decl->fields.items[index]->name);
    }
    return add_capture(captures, wanted, 0);
}

bool captures_refresh(Captures *captures, Value closure) {
    for (size_t i = 0; i < captures->changing.count; i++) {
        Capture *capture = captures->changing.items[i];
        capture->value = read_step(capture, closure);
        CaptureForm now = form_of(capture->value), then = capture->form;
        if (now.tag != then.tag || now.identity != then.identity || now.length != then.length ||
            now.source != then.source)
            return false;
        if (capture->outline && !outline_fits(capture->outline, capture->value))
            return false;
    }
    return true;
}

void captures_release(Captures *captures) {
    for (size_t i = 0; i < captures->all.count; i++)
        source_release(captures->all.items[i]->form.source);
}
