/* The kernel checker's errors: recording them, explaining a clash of types, and showing the calls that led to one. */
#include "core/kernel/check/state.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_CALLS = 6 };

bool kcheck_fail(KCheck *check, Span span, const char *format, ...) {
    if (check->has_failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    diag_error(check->diag, span, "%s", arena_vprintf(check->arena, format, arguments));
    va_end(arguments);
    check->has_failed = true;
    check->failed_in = check->instance;
    return true;
}

bool kcheck_refuse(KCheck *check, Span span, const char *what) {
    if (!kcheck_fail(check, span, "%s cannot be used in a kernel", what))
        return false;
    check->is_host_only = true;
    return true;
}

bool kcheck_poll(KCheck *check) {
    if (!watch_step(&check->watch, 0) && kcheck_fail(check, NO_SPAN, "stopped"))
        watch_explain(&check->watch, check->diag, NO_SPAN);
    return !check->has_failed;
}

void kcheck_refuse_host_assignment(KCheck *check, Span span) {
    if (kcheck_fail(check, span, "a kernel can assign only its own refs and records, and elements"))
        diag_hint(check->diag, "the host's values are copied in at the launch; results leave through a vector");
}

const char *kcheck_show(KCheck *check, KType *type) {
    return ktype_show(check->arena, type, NULL);
}

const char *kcheck_a(KCheck *check, KType *type) {
    return ktype_with_article(check->arena, type);
}

static void label_origin(KCheck *check, KType *type, Span marked) {
    Span origin = ktype_resolve(type)->origin;
    bool is_marked = span_contains(marked, origin) || span_contains(origin, marked);
    for (size_t i = 0; i < check->diag->labels.count; i++)
        is_marked |= span_contains(check->diag->labels.items[i].span, origin);
    if (span_is_users(origin) && !is_marked)
        diag_label(check->diag, origin, "%s comes from here", kcheck_show(check, type));
}

typedef struct Conversion {
    KSet from, to;
    const char *hint;
} Conversion;

static const Conversion conversions[] = {
    {KSET_INTEGER, KSET_FLOAT, "nothing is converted silently: `float n` makes a float of an integer"},
    {KSET_FLOAT, KSET_INTEGER,
     "nothing is converted silently: `int_of_float x` truncates a float, and `float n` makes one of an integer"},
    {KSET(KTYPE_FLOAT32), KSET(KTYPE_FLOAT64), "widen it with `Float64.of_float32`"},
    {KSET(KTYPE_FLOAT64), KSET(KTYPE_FLOAT32), "round it with `Float64.to_float32`"},
    {KSET(KTYPE_INT32), KSET(KTYPE_INT64), "widen it with `Int64.of_int32`"},
    {KSET(KTYPE_INT64), KSET(KTYPE_INT32), "narrow it with `Int64.to_int32`"},
    {KSET_NUMBER, KSET(KTYPE_BOOL), "a number is not a truth value: compare it, as in `x <> 0`"},
    {KSET(KTYPE_BOOL), KSET_NUMBER, "a bool is not a number: write `if b then 1 else 0`"},
    {KSET(KTYPE_CHAR), KSET_NUMBER, "a char is not a number: `Char.code c` is its code"},
    {KSET_INTEGER, KSET(KTYPE_CHAR), "a number is not a char: `Char.chr n` is the one with that code"},
    {KSET(KTYPE_MEMORY), KSET_DATA, "operations work on one element, as in `v.(i)`, and not on a whole vector"},
    {KSET(KTYPE_UNIT), KSET_NUMBER, "an `if` without `else`, a loop and an assignment give no value"},
};

static bool is_atomic(const Callable *callable) {
    const Intrinsic *row = callable->intrinsic.row;
    return row && (row->action == ACTION_ATOMIC || row->action == ACTION_ATOMIC_STEP);
}

void kcheck_explain_function(KType *type, Diag *diag) {
    const Callable *callable = ktype_resolve(type)->callables.items[0];
    size_t given = 0;
    bool has_tuple = false;
    for (size_t i = 0; i < callable->arity; i++) {
        given += callable->given[i] != NULL;
        bool is_index = i == 1 && is_atomic(callable);
        has_tuple |= callable->given[i] && !is_index && ktype_as(callable->given[i]->type, KTYPE_TUPLE);
    }
    diag_note(diag, "%s takes %zu argument%s, and has been given %zu", callable->name, callable->arity,
              callable->arity == 1 ? "" : "s", given);
    if (callable->intrinsic.row)
        diag_note(diag, "%s : %s", callable->name, callable->intrinsic.row->type);
    if (!span_is_users(diag->span))
        return;
    if (has_tuple)
        diag_hint(diag, "arguments follow the function without commas, as in `%s a b`", callable->name);
    else if (is_atomic(callable))
        diag_hint(
            diag,
            "an atomic takes the vector and the index apart, and then its value, as in `ignore (atomic_add v i x)` "
            "or `ignore (atomic_add v (r, c) x)`");
    else if (callable->intrinsic.row && strncmp(callable->intrinsic.row->type, "unit", strlen("unit")) == 0)
        diag_hint(diag, "call it as `%s ()`", callable->name);
    else
        diag_hint(diag, "give it the rest; an argument that is negative, or a call, takes brackets: `f (-1) (g x)`");
}

static bool explain_literal(KCheck *check, KType *expected, const Term *found) {
    if (found->kind == TERM_CONSTANT && ktype_is(found->type, KSET(KTYPE_UNIT)))
        return true;
    if (!ktype_is(found->type, KSET_INTEGER) || !ktype_is(expected, KSET_FLOAT))
        return false;
    if (found->kind == TERM_CONSTANT)
        diag_hint(check->diag, "write it as a float: %lld.0", (long long)found->literal->integer);
    else if (ktype_resolve(found->type)->allowed == KSET_INTEGER)
        diag_hint(check->diag, "a literal such as 0 makes it an integer; for a float, write 0.0");
    return found->kind == TERM_CONSTANT;
}

static void explain_complex(KCheck *check, KType *expected, KType *found) {
    if (ktype_is_complex(expected) && ktype_is_complex(found)) {
        bool widens = ktype_kind(expected)->size > ktype_kind(found)->size;
        const char *convert = widens ? "Float64.of_float32" : "Float64.to_float32";
        diag_hint(check->diag, "convert its parts: `Complex.{ re = %s z.re; im = %s z.im }`", convert, convert);
    } else if (ktype_is_complex(expected) && ktype_is(found, KSET_FLOAT)) {
        diag_hint(check->diag, "a real number becomes a complex one as `{ Complex.re = x; im = 0.0 }`");
    } else if (ktype_is_complex(found) && ktype_is(expected, KSET_NUMBER)) {
        diag_hint(check->diag, "complex numbers have `Complex.add`, `sub`, `mul`, `div` and `norm`, and the parts "
                               "`z.re` and `z.im`");
    }
}

void kcheck_explain(KCheck *check, KType *expected, const Term *found) {
    label_origin(check, expected, found->span);
    label_origin(check, found->type, found->span);
    if (explain_literal(check, expected, found))
        return;
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (ktype_is(found->type, conversions[i].from) && ktype_is(expected, conversions[i].to))
            diag_hint(check->diag, "%s", conversions[i].hint);
    explain_complex(check, expected, found->type);
    const KType *array = ktype_as(found->type, KTYPE_MEMORY);
    if (array && array->is_array && !ktype_narrow_storage(found->type) && ktype_as(expected, KTYPE_MEMORY) &&
        ktype_narrow_storage(expected))
        diag_hint(check->diag,
                  "an array of a narrow kind comes only from `create_array n Local` or `let%%shared`; annotate this "
                  "one as %s",
                  kcheck_a(check, found->type));
    if (ktype_as(expected, KTYPE_FUNCTION) && ktype_as(found->type, KTYPE_FUNCTION))
        diag_note(check->diag, "functions are inlined, so this must be the very function that is here already");
    else if (ktype_as(found->type, KTYPE_FUNCTION))
        kcheck_explain_function(found->type, check->diag);
    else if (strcmp(kcheck_show(check, expected), kcheck_show(check, found->type)) == 0)
        diag_note(check->diag, "two types have that name; one may be from before a cell declared it again");
}

void kcheck_expect(KCheck *check, const Term *term, KType *expected, const char *role) {
    if (check->has_failed || ktype_unify(&check->types, expected, term->type))
        return;
    const char *wanted = kcheck_a(check, expected), *found = kcheck_a(check, term->type);
    if (role)
        kcheck_fail(check, term->span, "%s must be %s, but this is %s", role, wanted, found);
    else
        kcheck_fail(check, term->span, "this is %s, but %s was expected", found, wanted);
    kcheck_explain(check, expected, term);
}

void kcheck_expect_tag(KCheck *check, const Term *term, KTag tag, const char *role) {
    kcheck_expect(check, term, ktype_open(&check->types, KSET(tag), term->span), role);
}

/* The user never sees the library's text, so the error moves to the call that entered it. */
static const Instance *leave_library(KCheck *check) {
    const Instance *entered = check->failed_in;
    while (entered && !span_is_users(entered->call))
        entered = entered->caller;
    if (entered && check->is_host_only) {
        const char *name =
            entered->function->is_closure ? function_library_name(entered->function->closure->value) : NULL;
        check->has_failed = false;
        kcheck_refuse_function(check, entered->call, name ? name : entered->name);
        return entered->caller;
    }
    Span place = entered ? entered->call : check->checked->user_span;
    place = place.source ? place : vm_call_site(check->vm);
    source_release(check->diag->span.source);
    check->diag->span = NO_SPAN;
    diag_locate(check->diag, place);
    return entered ? entered->caller : NULL;
}

void kcheck_finish_report(KCheck *check) {
    const Instance *instance = span_is_users(check->diag->span) ? check->failed_in : leave_library(check);
    size_t hidden = 0;
    /* The outermost instance is the kernel itself. */
    for (size_t shown = 0; instance && instance->caller && instance->caller->caller; instance = instance->caller) {
        if (!span_is_users(instance->call) || span_contains(instance->call, check->diag->span))
            continue;
        if (shown++ < SHOWN_CALLS)
            diag_label(check->diag, instance->call, "%s is called here", instance->name);
        else
            hidden++;
    }
    if (hidden)
        diag_note(check->diag, "%zu more calls lead here", hidden);
}
