/* Matching and reading a launch's arguments. Their errors have no place: the launch gives them its own. */
#include "core/kernel/arguments.h"

#include "core/kernel/check/check.h"

#include <inttypes.h>
#include <string.h>

static const Kind *vector_kind(Value value) {
    const Vector *vector = value_vector(value);
    return vector ? vector->kind : NULL;
}

/* The types that a value which is no vector can be given as. */
static KSet scalar_class(Value value) {
    if (value_is_int(value) || value_has_tag(value, TAG_INT32) || value_is(value, OBJECT_INT64))
        return KSET_INTEGER;
    if (value_is(value, OBJECT_FLOAT))
        return KSET_FLOAT;
    if (value_has_tag(value, TAG_CHAR))
        return KSET(KTYPE_CHAR);
    return value_has_tag(value, TAG_BOOL) ? KSET(KTYPE_BOOL) : value == VALUE_UNIT ? KSET(KTYPE_UNIT) : 0;
}

/* The one of those that it is taken as where the kernel leaves that open, or 0. */
static KSet preferred_type(const KernelRequest *request, size_t index) {
    static const KSet of_width[] = {[IR_INT32] = KSET(KTYPE_INT32),
                                    [IR_INT64] = KSET(KTYPE_INT64),
                                    [IR_FLOAT32] = KSET(KTYPE_FLOAT32),
                                    [IR_FLOAT64] = KSET(KTYPE_FLOAT64)};
    if (request->widths && request->widths[index] != IR_VOID)
        return of_width[request->widths[index]];
    return value_is(request->args[index], OBJECT_INT64) ? KSET(KTYPE_INT64) : 0;
}

uintptr_t argument_signature(const KernelRequest *request, size_t index) {
    const Kind *kind = vector_kind(request->args[index]);
    return kind ? (uintptr_t)kind : (scalar_class(request->args[index]) << 8 | preferred_type(request, index)) << 1 | 1;
}

/* Of an argument that seems to hold all the others. */
static void hint_packed(Value argument, Diag *diag) {
    if (value_is(argument, OBJECT_TUPLE))
        diag_hint(diag, "arguments follow the kernel without commas, as in `k ~threads:n a b`");
    else if (value_is(argument, OBJECT_DATA) && strcmp(value_constructor(argument)->name, "::") == 0)
        diag_hint(diag, "a list of arguments is for Execute.run; a direct call is written `k ~threads:n a b`");
}

static bool check_count(Arena *arena, const Checked *checked, const char *kernel, const KernelRequest *request,
                        Diag *diag) {
    size_t wanted = checked->params.count, given = request->arg_count;
    /* The () of a kernel without parameters may be left out. */
    if (given == wanted || (given == 0 && wanted == 1 && ktype_is(checked->params.items[0]->type, KSET(KTYPE_UNIT))))
        return true;
    const char *counts =
        arena_printf(arena, "%s takes %zu argument%s, but is given %zu", kernel, wanted, wanted == 1 ? "" : "s", given);
    const KVariable *param = checked->params.items[MIN(given, wanted - 1)];
    if (given < wanted)
        diag_error(diag, NO_SPAN, "%s: the parameter %s, %s, is missing", counts, param->name,
                   ktype_with_article(arena, param->type));
    else
        diag_error(diag, NO_SPAN, "%s: %s is its last parameter", counts, param->name);
    diag_label(diag, param->span, given < wanted ? "this has no argument" : "the last parameter");
    if (given == 1)
        hint_packed(request->args[0], diag);
    return false;
}

static KType *type_of_argument(KTypes *types, Value value) {
    const Kind *kind = vector_kind(value);
    if (kind)
        return ktype_of_vector(types, kind);
    return scalar_class(value) ? ktype_open(types, scalar_class(value), NO_SPAN) : NULL;
}

static KType *scalar_within(KType *type) {
    const KType *memory = ktype_as(type, KTYPE_MEMORY);
    return ktype_resolve(memory ? memory->parts.items[0] : type);
}

static void explain_parameter(Arena *arena, const Checked *checked, size_t index, KType *given, Diag *diag) {
    const KVariable *param = checked->params.items[index];
    KType *scalar = scalar_within(param->type);
    diag_label(diag, param->span, "%s", ktype_show(arena, param->type, NULL));
    bool is_written_there = span_contains(param->span, scalar->origin);
    if (span_is_users(scalar->origin) && !is_written_there)
        diag_label(diag, scalar->origin, "%s comes from here", ktype_show(arena, scalar, NULL));
    for (size_t i = 0; i < checked->params.count; i++)
        if (i != index && scalar_within(checked->params.items[i]->type) == scalar && !is_written_there) {
            diag_note(diag, "the kernel's code gives %s and %s the same type of number", checked->params.items[i]->name,
                      param->name);
            break;
        }
    ScalarType narrow = given && ktype_as(given, KTYPE_MEMORY) ? ktype_narrow_storage(given) : SCALAR_NONE;
    if (narrow && ktype_as(param->type, KTYPE_MEMORY) && (scalar->allowed & kset_element(narrow)))
        diag_note(diag, "%s is read as %s and has no atomics; it fits a parameter that has its own annotation, or none",
                  scalar_info(narrow)->name, ir_type_name(ir_type_of(narrow)));
    if (given && ktype_is(given, KSET_INTEGER) && ktype_is(param->type, KSET_FLOAT))
        diag_hint(diag, "pass a float, such as 2.0; in a list of arguments it is `Float 2.0`");
}

/* The parameters of a kernel in the library mean nothing to the user, whose function is what disagrees. */
static bool refuse_function(Arena *arena, const Checked *checked, size_t index, KType *given, Diag *diag) {
    KType *wanted = scalar_within(checked->params.items[index]->type);
    const char *own = ktype_with_article(arena, wanted);
    diag_error(diag, checked->user_span, "the function takes or gives %s, where the data calls for %s", own,
               ktype_with_article(arena, scalar_within(given)));
    if (span_is_users(wanted->origin))
        diag_label(diag, wanted->origin, "%s", own);
    if (ktype_is(wanted, KSET_NUMBER))
        diag_hint(diag, "convert with `float n` or `int_of_float x`; Parallel.map_to gives a vector of another kind");
    return false;
}

static bool match_argument(KTypes *types, const Checked *checked, const char *kernel, Value value, size_t index,
                           Diag *diag) {
    const KVariable *param = checked->params.items[index];
    KType *given = type_of_argument(types, value);
    KTypeTrail *outer = types->trail;
    size_t kept = outer->count;
    if (given && ktype_unify(types, param->type, given))
        return true;
    ktype_undo(outer, kept);
    Arena *arena = types->arena;
    if (given && !span_is_users(param->span) && checked->takes_function)
        return refuse_function(arena, checked, index, given, diag);
    diag_error(diag, NO_SPAN, "the parameter %s of %s is %s, but argument %zu is %s", param->name, kernel,
               ktype_with_article(arena, param->type), index + 1,
               given ? ktype_with_article(arena, given) : "neither a number nor a vector");
    if (span_is_users(param->span))
        explain_parameter(arena, checked, index, given, diag);
    if (checked->params.count == 1)
        hint_packed(value, diag);
    return false;
}

/* Vectors go first, since they say the most; then the other arguments; and last the widths that those prefer. */
bool arguments_match(KTypes *types, const Checked *checked, const char *kernel, const KernelRequest *request,
                     Diag *diag) {
    if (!check_count(types->arena, checked, kernel, request, diag))
        return false;
    for (int wants_vectors = 1; wants_vectors >= 0; wants_vectors--)
        for (size_t i = 0; i < request->arg_count; i++)
            if ((vector_kind(request->args[i]) != NULL) == wants_vectors &&
                !match_argument(types, checked, kernel, request->args[i], i, diag))
                return false;
    for (size_t i = 0; i < request->arg_count; i++)
        if (preferred_type(request, i))
            ktype_narrow(types, checked->params.items[i]->type, preferred_type(request, i));
    return true;
}

static int32_t measure_vector(const Vector *vector, const Input *input) {
    switch (input->kind) {
    case INPUT_LENGTH: return vector->shape.length;
    case INPUT_RANK: return vector->shape.rank;
    case INPUT_AXIS: return vector->shape.axes[input->axis];
    case INPUT_OFFSET: return vector->offset;
    case INPUT_STRIDE: return vector->strides[input->axis];
    default: return view_span(vector).end;
    }
}

bool input_scalar(const Input *input, const KernelRequest *request, IrBits *bits) {
    if (input->kind == INPUT_THREADS) {
        *bits = request->threads[input->axis];
        return true;
    }
    Value value = input_value(input, request->args);
    if (input->kind == INPUT_VALUE)
        return scalar_of_value(value, input->type, bits);
    *bits = (uint32_t)measure_vector(value_vector(value), input);
    return true;
}

bool input_refuse(const Input *input, const Checked *checked, const char *kernel, const KernelRequest *request,
                  Diag *diag) {
    if (input->capture)
        return refuse_wide_capture(input->capture, diag);
    const KVariable *param = checked->params.items[input->argument];
    diag_error(diag, NO_SPAN,
               "the parameter %s of %s is an int32, but argument %zu is the integer %" PRId64 ", which does not fit",
               param->name, kernel, input->argument + 1, as_integer(input_value(input, request->args)));
    diag_label(diag, param->span, "int32");
    diag_hint(diag, "declare it as `(%s : int64)`", param->name);
    return false;
}
