/* What Display's pictures, charts and tables share. A call that gives false has raised an exception. */
#pragma once

#include "core/display/range.h"
#include "core/library/arguments.h"

/* An optional ~range. Without it the range is empty. */
bool read_range(Vm *vm, const char *who, Value option, Range *range);
/* An optional title or label. Without it the text is NULL. */
bool read_title(Vm *vm, const char *who, Value option, const char **title);
/* Leaves the count as it is if the option is None. */
bool read_count(Vm *vm, const char *what, Value option, int limit, size_t *count);
/* An optional bool, which is false unless it is given. */
static inline bool is_set(Value option) {
    return value_is_some(option) && as_bool(option_value(option));
}

/* Whether an optional ~save is given and has the extension, such as ".svg", in either case. It raises nothing. */
bool is_saved_as(Value save, const char *extension);
/* For a ~save that has none of the extensions. */
bool refuse_save(Vm *vm, const char *who, Value save, const char *extensions);

/* Sends the bundle to the front end, unless an interrupt may have cut it short, and releases its buffers. */
Value show_bundle(Vm *vm, Bundle *bundle, ShowMode mode);
/* The same for a new output, after writing one of its forms to the optional ~save. */
Value save_and_show(Vm *vm, Bundle *bundle, const Buffer *form, Value save);
