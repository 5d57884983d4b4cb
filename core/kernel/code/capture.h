/* Captures: the host values that a kernel reaches, each as a path from its closure.
 *
 * What is reached from a global through immutable steps is fixed, and is read once, unless it is an array. The rest is
 * read again at each launch, and checked code serves any closure in which those paths lead to values of the same form.
 */
#pragma once

#include "core/kernel/code/outline.h"
#include "core/vm/function.h"

typedef enum CaptureStep {
    CAPTURE_ROOT,
    CAPTURE_NAME,     /* a free name of a closure */
    CAPTURE_PART,     /* an item of a tuple or an array, or a field */
    CAPTURE_FUNCTION, /* of a partial application */
    CAPTURE_ARGUMENT, /* likewise */
} CaptureStep;

/* All that checking learns from a value: its tag, and its constructor, syntax or vector kind. */
typedef struct CaptureForm {
    int tag;
    const void *identity;
    size_t length;
    Source *source; /* of syntax; retained, so that no later syntax can be mistaken for it */
} CaptureForm;

typedef struct Capture {
    const struct Capture *parent;
    CaptureStep step;
    const Binder *binder; /* CAPTURE_NAME */
    size_t index;
    const char *name;
    Span span; /* of its first use */
    bool is_fixed;
    CaptureForm form;
    Value value;            /* as last read */
    struct KType *type;     /* for the checker, of a vector */
    const Outline *outline; /* of an array that the checker has used; it is a part of the form */
} Capture;

typedef struct Captures {
    Arena *arena;
    LIST(Capture *) all;
    LIST(Capture *) changing; /* parents first */
} Captures;

Capture *capture_root(Captures *captures, Value closure, bool is_fixed);
/* The one capture that is that step from its parent. */
Capture *capture_name(Captures *captures, const Capture *closure, const Binder *binder, Span span);
Capture *capture_step(Captures *captures, const Capture *parent, CaptureStep step, size_t index);

/* Reads every capture that may change. False if one now has another form. */
bool captures_refresh(Captures *captures, Value closure);
void captures_release(Captures *captures);
