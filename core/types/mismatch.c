/* Reports two types that do not agree: where, what made each so, and the conversion that is usually meant. */
#include "core/types/infer.h"

#include <string.h>

enum { LONGEST_QUOTE = 32 };

static const struct {
    Primitive from, to;
    const char *function;
} conversions[] = {
    {PRIMITIVE_INT, PRIMITIVE_FLOAT, "float"},
    {PRIMITIVE_INT, PRIMITIVE_INT32, "Int32.of_int"},
    {PRIMITIVE_INT, PRIMITIVE_INT64, "Int64.of_int"},
    {PRIMITIVE_INT, PRIMITIVE_STRING, "string_of_int"},
    {PRIMITIVE_INT, PRIMITIVE_CHAR, "Char.chr"},
    {PRIMITIVE_INT32, PRIMITIVE_INT, "Int32.to_int"},
    {PRIMITIVE_INT32, PRIMITIVE_INT64, "Int64.of_int32"},
    {PRIMITIVE_INT32, PRIMITIVE_FLOAT, "Int32.to_float"},
    {PRIMITIVE_INT32, PRIMITIVE_STRING, "Int32.to_string"},
    {PRIMITIVE_INT64, PRIMITIVE_INT, "Int64.to_int"},
    {PRIMITIVE_INT64, PRIMITIVE_INT32, "Int64.to_int32"},
    {PRIMITIVE_INT64, PRIMITIVE_FLOAT, "Int64.to_float"},
    {PRIMITIVE_INT64, PRIMITIVE_STRING, "Int64.to_string"},
    {PRIMITIVE_FLOAT, PRIMITIVE_INT, "int_of_float"},
    {PRIMITIVE_FLOAT, PRIMITIVE_INT32, "Int32.of_float"},
    {PRIMITIVE_FLOAT, PRIMITIVE_INT64, "Int64.of_float"},
    {PRIMITIVE_FLOAT, PRIMITIVE_STRING, "string_of_float"},
    {PRIMITIVE_BOOL, PRIMITIVE_STRING, "string_of_bool"},
    {PRIMITIVE_BOOL, PRIMITIVE_INT, "Bool.to_int"},
    {PRIMITIVE_CHAR, PRIMITIVE_STRING, "String.make 1"},
    {PRIMITIVE_CHAR, PRIMITIVE_INT, "Char.code"},
    {PRIMITIVE_STRING, PRIMITIVE_INT, "int_of_string"},
    {PRIMITIVE_STRING, PRIMITIVE_FLOAT, "float_of_string"},
    {PRIMITIVE_LIST, PRIMITIVE_ARRAY, "Array.of_list"},
    {PRIMITIVE_LIST, PRIMITIVE_VECTOR, "Vector.of_list KIND"},
    {PRIMITIVE_ARRAY, PRIMITIVE_LIST, "Array.to_list"},
    {PRIMITIVE_ARRAY, PRIMITIVE_VECTOR, "Vector.of_array KIND"},
    {PRIMITIVE_VECTOR, PRIMITIVE_ARRAY, "Vector.to_array"},
    {PRIMITIVE_VECTOR, PRIMITIVE_LIST, "Vector.to_list"},
    {PRIMITIVE_STRING, PRIMITIVE_DEVICE, "Device.get_device_by_name"},
    {PRIMITIVE_INT, PRIMITIVE_DEVICE, "Device.get_device"},
    {PRIMITIVE_VECTOR, PRIMITIVE_ARGUMENT, "Vec"},
    {PRIMITIVE_INT, PRIMITIVE_ARGUMENT, "Int"},
    {PRIMITIVE_INT32, PRIMITIVE_ARGUMENT, "Int"},
    {PRIMITIVE_INT64, PRIMITIVE_ARGUMENT, "Int"},
    {PRIMITIVE_FLOAT, PRIMITIVE_ARGUMENT, "Float"},
    {PRIMITIVE_BOOL, PRIMITIVE_ARGUMENT, "Bool"},
};

const char *quoted_source(Infer *infer, Span span, const char *otherwise) {
    size_t length = span.end - span.start;
    if (!span.source || length > LONGEST_QUOTE || memchr(span.source->text + span.start, '\n', length))
        return otherwise;
    return arena_strndup(infer->arena, span.source->text + span.start, length);
}

/* The expression as it would be written after a function. */
static const char *as_argument(Infer *infer, const Expr *expr) {
    const char *text = quoted_source(infer, expr->span, "(…)");
    bool is_closed = strchr("([{\"", *text) && expr->kind != EXPR_APPLY;
    return is_closed || !strpbrk(text, " +-*/") || strcmp(text, "(…)") == 0 ? text
                                                                            : arena_printf(infer->arena, "(%s)", text);
}

bool explain_too_large(Infer *infer, Span span) {
    diag_error(infer->diag, span, "the types here are too large");
    diag_note(infer->diag, "written out in full, a type may have %d parts, and one phrase may copy %d", MAX_TYPE_SIZE,
              MAX_PHRASE_COPIES);
    return false;
}

bool explain_unsettled(Infer *infer, Span span, Type *overload) {
    if (infer->is_too_large)
        return explain_too_large(infer, span);
    diag_error(infer->diag, span, "this makes a vector or fills one, but its result is used as %s",
               type_text(infer, overload->args.items[1]));
    return false;
}

static bool overlaps(Span a, Span b) {
    return a.source == b.source && a.start < b.end && b.start < a.end;
}

/* Marks the place that last decided the type, which is the one nearest to its cause. */
static void mark_origin(Infer *infer, Type *type, const char *text, Span blamed) {
    const Span *origin = NULL;
    for (; type->link; type = type->link)
        if (type->origin && !overlaps(*type->origin, blamed))
            origin = type->origin;
    if (origin && origin->source == blamed.source)
        diag_label(infer->diag, *origin, "the %s comes from here", text);
}

static const char *wanted_text(Infer *infer, Printer *printer, Type *expected) {
    switch (type_expand(infer, expected)->overload) {
    case OVERLOAD_SIZE: return "a size (an int, or a tuple of up to six)";
    case OVERLOAD_EXTENT: return "a size or a vector of the given kind";
    case OVERLOAD_CODE: return "a function";
    default: return printer_text(printer, expected);
    }
}

/* Follows the two types down to the first parts that differ. */
static void find_difference(Infer *infer, Type **found, Type **expected) {
    Type *a = type_expand(infer, *found), *b = type_expand(infer, *expected);
    if (a->tag == TYPE_VAR || a->tag == TYPE_ROW || a->tag != b->tag || a->decl != b->decl ||
        a->args.count != b->args.count)
        return;
    for (size_t i = 0; i < a->args.count; i++)
        if (!type_fits(infer, a->args.items[i], b->args.items[i])) {
            *found = a->args.items[i];
            *expected = b->args.items[i];
            find_difference(infer, found, expected);
            return;
        }
}

static bool are_namesakes(const TypeDecl *a, const TypeDecl *b) {
    return a && b && a != b && strcmp(a->name, b->name) == 0 && strcmp(a->module, b->module) == 0;
}

static void report(Infer *infer, Span span, const char *subject, Type *found, Type *expected) {
    Diag *diag = infer->diag;
    bool is_cyclic = infer->is_cyclic;
    Printer printer = {.infer = infer};
    print_reserve_names(&printer, found);
    print_reserve_names(&printer, expected);
    const char *found_text = printer_text(&printer, found), *expected_text = wanted_text(infer, &printer, expected);
    diag->title = "Type error";
    diag_error(diag, span, "%s %s, but %s was expected", subject, found_text, expected_text);
    if (is_cyclic) {
        diag_note(diag, "for these to agree, a type would have to contain itself");
        return;
    }
    Type *found_part = found, *expected_part = expected;
    find_difference(infer, &found_part, &expected_part);
    found_text = printer_text(&printer, found_part);
    expected_text = printer_text(&printer, expected_part);
    mark_origin(infer, expected_part, expected_text, span);
    mark_origin(infer, found_part, found_text, span);
    const TypeDecl *decl = type_decl(infer, found_part);
    const Type *found_row = type_expand(infer, found_part), *expected_row = type_expand(infer, expected_part);
    const char *conflict = found_row->tag == TYPE_ROW && expected_row->tag == TYPE_ROW
                               ? row_conflict(infer, found_row, expected_row)
                               : NULL;
    if (conflict) {
        diag_note(diag, "%s", conflict);
    } else if (are_namesakes(decl, type_decl(infer, expected_part))) {
        diag_note(diag, "%s was declared again with changes, which made a second type of that name", decl->name);
        diag_hint(diag, "run the definitions that use the old %s again", decl->name);
    } else if (found_part != found) {
        diag_note(diag, "they differ where one has %s and the other %s", found_text, expected_text);
    }
}

bool explain_pattern(Infer *infer, const Pattern *pattern, Type *found, Type *expected) {
    if (infer->is_too_large)
        return explain_too_large(infer, pattern->span);
    report(infer, pattern->span, "this pattern matches", found, expected);
    return false;
}

/* Whether the type is the primitive applied to something that fits `element`. */
static bool holds(Infer *infer, Type *type, Primitive container, Type *element) {
    return type_is(infer, type, container) && type_fits(infer, type_expand(infer, type)->args.items[0], element);
}

static bool hint_literal(Infer *infer, const Expr *expr, Type *expected) {
    const Literal *literal = &expr->literal;
    if (literal->kind == LITERAL_INT && type_is(infer, expected, PRIMITIVE_FLOAT))
        diag_hint(infer->diag, "a float is written with a point: %lld.0", (long long)literal->integer);
    else if (literal->kind == LITERAL_FLOAT && type_resolve(expected)->overload == OVERLOAD_INTEGER)
        diag_hint(infer->diag, "ints and floats do not mix; write every number here with a point, or none");
    else if (literal->kind == LITERAL_CHAR && type_is(infer, expected, PRIMITIVE_STRING))
        diag_hint(infer->diag, "a string is written in double quotes");
    else if (literal->kind == LITERAL_STRING && literal->length == 1 && type_is(infer, expected, PRIMITIVE_CHAR))
        diag_hint(infer->diag, "a character is written in single quotes");
    else
        return literal->kind == LITERAL_STRING && !type_is(infer, expected, PRIMITIVE_DEVICE);
    return true;
}

/* A function that would fit if it were given more arguments. */
static bool hint_missing_arguments(Infer *infer, const Expr *expr, Type *found, Type *expected) {
    Buffer missing = {0};
    Printer printer = {.infer = infer};
    size_t count = 0;
    bool fits = false;
    for (found = type_expand(infer, found); !fits && found->tag == TYPE_ARROW;) {
        const char *separator = count > 0 ? ", " : "";
        if (found->label.kind == LABEL_NAMED)
            buffer_printf(&missing, "%s~%s", separator, found->label.name);
        else if (found->label.kind == LABEL_NONE)
            buffer_printf(&missing, "%s%s", separator, printer_text(&printer, found->args.items[0]));
        count += found->label.kind != LABEL_OPTIONAL;
        found = type_expand(infer, found->args.items[1]);
        fits = type_fits(infer, found, expected);
    }
    if (fits && strcmp(buffer_text(&missing), "unit") == 0)
        diag_hint(infer->diag, "this is a function; call it by adding ()");
    else if (fits && expr->kind != EXPR_FUN)
        diag_hint(infer->diag, "this function still needs %s: %s", counted(infer->arena, count, "argument"),
                  buffer_text(&missing));
    buffer_release(&missing);
    return fits;
}

static bool hint_wrapping(Infer *infer, const Expr *expr, Type *found, Type *expected) {
    Diag *diag = infer->diag;
    const char *text = as_argument(infer, expr);
    if (holds(infer, found, PRIMITIVE_REF, expected))
        diag_hint(diag, "this is a ref; its value is !%s", text);
    else if (holds(infer, found, PRIMITIVE_OPTION, expected))
        diag_hint(diag, "this may be None; take it apart with `match`, or use Option.get");
    else if (holds(infer, expected, PRIMITIVE_OPTION, found))
        diag_hint(diag, "write Some %s", text);
    else if (holds(infer, expected, PRIMITIVE_REF, found))
        diag_hint(diag, "only a ref can change: define it as `let %s = ref …`", expr->kind == EXPR_VAR ? text : "x");
    else
        return false;
    return true;
}

static void hint_by_types(Infer *infer, const Expr *expr, Type *found, Type *expected) {
    Diag *diag = infer->diag;
    bool wants_function = type_expand(infer, expected)->tag == TYPE_ARROW;
    if (type_is(infer, found, PRIMITIVE_KERNEL) && wants_function)
        diag_hint(diag, "a kernel is not a function; annotate the parameter that takes it, as in (k : kernel)");
    else if (type_is(infer, found, PRIMITIVE_KIRC) && type_is(infer, expected, PRIMITIVE_KERNEL))
        diag_hint(diag, "this is the second half of a kernel; the whole is ((), %s)",
                  quoted_source(infer, expr->span, "…"));
    else if (type_is(infer, found, PRIMITIVE_CODE))
        diag_hint(diag, "this [@sarek.module] function uses kernel forms, so only kernel code can call it");
    else if (type_is(infer, expected, PRIMITIVE_KERNEL) && type_expand(infer, found)->tag == TYPE_ARROW)
        diag_hint(diag, "a kernel is defined with let%%kernel");
    else if (type_is(infer, found, PRIMITIVE_STRING) && type_is(infer, expected, PRIMITIVE_FORMAT))
        diag_hint(diag, "a format must be a literal; to print a string, write \"%%s\" before it");
    else if (type_is(infer, expected, PRIMITIVE_KIND))
        diag_hint(diag, HINT_KINDS);
    else if (type_is(infer, expected, PRIMITIVE_UNIT) && type_is(infer, found, PRIMITIVE_BOOL) &&
             expr->kind == EXPR_APPLY)
        diag_hint(diag, HINT_EQUALS_COMPARES);
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (type_is(infer, found, conversions[i].from) && type_is(infer, expected, conversions[i].to))
            diag_hint(diag, "%s %s %s",
                      conversions[i].to == PRIMITIVE_ARGUMENT ? "as a launch argument, write" : "convert it with",
                      conversions[i].function, as_argument(infer, expr));
}

bool explain_mismatch(Infer *infer, const Expr *expr, Type *found, Type *expected) {
    if (infer->is_too_large)
        return explain_too_large(infer, expr->span);
    bool is_cyclic = infer->is_cyclic;
    const char *subject = expr->kind == EXPR_VAR ? path_show(infer->arena, &expr->var.path) : "this expression";
    report(infer, expr->span, arena_printf(infer->arena, "%s has type", subject), found, expected);
    infer->clash = (Clash){expr, found, expected, infer->diag->footnotes.count};
    if (is_cyclic || (expr->kind == EXPR_LITERAL && hint_literal(infer, expr, expected)))
        return false;
    if (!hint_wrapping(infer, expr, found, expected) && !hint_missing_arguments(infer, expr, found, expected))
        hint_by_types(infer, expr, found, expected);
    return false;
}
