/* The usual slips, each recognised by the construct that it happens in. */
#include "core/types/infer.h"

#include <stdlib.h>
#include <string.h>

typedef struct Operator {
    const char *on_ints, *on_floats, *in_modules;
} Operator;

static const Operator operators[] = {
    {"+", "+.", "add"},   {"-", "-.", "sub"},          {"*", "*.", "mul"},          {"/", "/.", "div"},
    {"~-", "~-.", "neg"}, {"mod", "mod_float", "rem"}, {"abs", "abs_float", "abs"},
};

static const struct {
    Primitive primitive;
    const char *conversion;
} format_conversions[] = {
    {PRIMITIVE_INT, "%d"},    {PRIMITIVE_INT32, "%ld"}, {PRIMITIVE_INT64, "%Ld"}, {PRIMITIVE_FLOAT, "%f or %g"},
    {PRIMITIVE_STRING, "%s"}, {PRIMITIVE_CHAR, "%c"},   {PRIMITIVE_BOOL, "%b"},
};

/* Takes back the hints that the two types alone suggested, when the context has a better one. */
static Diag *rehint(Infer *infer) {
    Diag *diag = infer->diag;
    while (diag->footnotes.count > infer->clash.footnotes)
        free(diag->footnotes.items[--diag->footnotes.count]);
    return diag;
}

static const char *function_name(Infer *infer, const Expr *call) {
    const Expr *function = call->apply.function;
    if (function->kind != EXPR_VAR)
        return "this function";
    const Path *path = &function->var.path;
    return path->modules.count > 0 ? path_show(infer->arena, path) : value_name_text(infer->arena, path->name);
}

/* The library name of what is called, or "". */
static const char *called(const Expr *expr) {
    const Expr *function = expr->kind == EXPR_APPLY ? expr->apply.function : NULL;
    const Binder *binder = function && function->kind == EXPR_VAR ? function->var.binder : NULL;
    return binder && binder->library_name ? binder->library_name : "";
}

static bool is_infix(const Expr *call) {
    return call->apply.args.items[0].value->span.start < call->apply.function->span.start;
}

/* Whether the left operand is already of the type that the operator takes, so that the operator is not at fault. */
static bool follows_fit_operand(const Expr *call, const Arg *arg) {
    return arg != call->apply.args.items && call->apply.args.items[0].value->kind != EXPR_LITERAL;
}

static const Operator *find_operator(const char *name) {
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strcmp(name, operators[i].on_ints) == 0 || strcmp(name, operators[i].on_floats) == 0)
            return &operators[i];
    return NULL;
}

/* A unary minus is named ~- */
static const char *as_written(const char *name) {
    return name + (*name == '~');
}

static bool hint_int_operator(Infer *infer, const Expr *call, const Arg *arg, const Operator *row) {
    Type *found = infer->clash.found;
    const char *name = row->on_ints;
    bool is_wide = type_is(infer, found, PRIMITIVE_INT64), is_sum = strcmp(name, "+") == 0;
    if (type_is(infer, found, PRIMITIVE_FLOAT))
        diag_hint(follows_fit_operand(call, arg) ? infer->diag : rehint(infer),
                  "%s is for ints; on the host, floats use %s", as_written(name), as_written(row->on_floats));
    else if (is_wide || type_is(infer, found, PRIMITIVE_INT32))
        diag_hint(infer->diag, "or use Int%d.%s: on the host, %s is for int alone", is_wide ? 64 : 32, row->in_modules,
                  as_written(name));
    else if (is_sum && type_is(infer, found, PRIMITIVE_STRING))
        diag_hint(rehint(infer), "strings are joined with ^");
    else if (is_sum && type_is(infer, found, PRIMITIVE_LIST))
        diag_hint(rehint(infer), "lists are joined with @");
    else if (strcmp(name, "-") == 0 && arg == call->apply.args.items && type_expand(infer, found)->tag == TYPE_ARROW)
        diag_hint(rehint(infer), "a negative argument needs brackets, as in f (-1)");
    else
        return false;
    return true;
}

static bool hint_operator(Infer *infer, const Expr *call, const Arg *arg) {
    const Operator *row = find_operator(called(call));
    if (!row)
        return false;
    if (type_is(infer, infer->clash.found, PRIMITIVE_VECTOR))
        diag_hint(infer->diag, "operators take numbers; for whole vectors use Parallel.map or Parallel.map2");
    else if (strcmp(called(call), row->on_ints) == 0)
        return hint_int_operator(infer, call, arg, row);
    else if (type_is(infer, infer->clash.found, PRIMITIVE_INT) && arg == call->apply.args.items)
        diag_hint(infer->diag, "%s is for floats; ints use %s", as_written(row->on_floats), as_written(row->on_ints));
    else
        return false;
    return true;
}

static bool hint_format(Infer *infer, const Expr *call) {
    if (!strstr(called(call), "printf"))
        return false;
    for (size_t i = 0; i < COUNT_OF(format_conversions); i++)
        if (type_is(infer, infer->clash.found, format_conversions[i].primitive) &&
            !type_is(infer, infer->clash.expected, PRIMITIVE_FORMAT)) {
            diag_hint(rehint(infer), "a format prints %s with %s", type_text(infer, infer->clash.found),
                      format_conversions[i].conversion);
            return true;
        }
    return false;
}

static size_t count_parameters(Infer *infer, Type *type) {
    size_t count = 0;
    for (type = type_expand(infer, type); type->tag == TYPE_ARROW; type = type_expand(infer, type->args.items[1]))
        count += type->label.kind != LABEL_OPTIONAL;
    return count;
}

static bool is_last_of(const Expr *outer, const Expr *inner) {
    return inner && inner->span.source == outer->span.source && inner->span.end == outer->span.end &&
           inner->span.start >= outer->span.start;
}

static void hint_call_form(Infer *infer, const Expr *call, const Arg *arg, Type *function) {
    const char *name = function_name(infer, call);
    const Binder *binder = call->apply.function->kind == EXPR_VAR ? call->apply.function->var.binder : NULL;
    size_t index = arg - call->apply.args.items, count = call->apply.args.count;
    if (arg->value->kind == EXPR_TUPLE && count == 1 && count_parameters(infer, function) > 1)
        diag_hint(rehint(infer), "arguments are separated by spaces, not commas: %s a b", name);
    else if (type_expand(infer, infer->clash.found)->tag == TYPE_ARROW && count > count_parameters(infer, function) &&
             index + 1 < count)
        diag_hint(rehint(infer), "a call that is an argument needs brackets: %s (%s …)", name,
                  quoted_source(infer, arg->value->span, "f"));
    if (binder && !is_infix(call) && !strstr(called(call), "printf") && *name != '(')
        diag_note(infer->diag, "%s has type %s", name, type_text(infer, binder->type));
}

bool explain_argument(Infer *infer, const Expr *call, const Arg *arg, Type *function) {
    const Expr *value = arg->value;
    if (value->kind == EXPR_LIST && value->parts.count == 1 && value->parts.items[0] == infer->clash.expr &&
        infer->clash.expr->kind == EXPR_TUPLE)
        diag_hint(rehint(infer), "the elements of a list are separated by ; and not by commas");
    if (infer->clash.expr != value)
        return false;
    if (strcmp(called(call), "!") == 0 && type_is(infer, infer->clash.found, PRIMITIVE_BOOL))
        diag_hint(rehint(infer), "! reads a ref; a bool is negated with `not`");
    else if (strcmp(called(call), "!") == 0)
        diag_hint(rehint(infer), "! reads a ref, and this is a plain value, which needs none");
    else if (strcmp(called(call), ":=") == 0 && arg == call->apply.args.items &&
             (value->kind == EXPR_INDEX || value->kind == EXPR_FIELD))
        diag_hint(rehint(infer), "an element or a field is assigned with <-");
    else if (is_infix(call) && arg != call->apply.args.items && type_is(infer, infer->clash.expected, PRIMITIVE_REF))
        diag_hint(rehint(infer), "the left side is a ref: read it with !, or assign it with :=");
    else if (!hint_operator(infer, call, arg) && !hint_format(infer, call))
        hint_call_form(infer, call, arg, function);
    return false;
}

bool explain_binding(Infer *infer, const Binding *binding) {
    const Pattern *pattern = binding->pattern;
    if (is_last_of(binding->value, infer->clash.expr) && pattern->kind == PATTERN_LITERAL &&
        pattern->literal.kind == LITERAL_UNIT && infer->diag->footnotes.count == 0)
        diag_hint(infer->diag, "to discard a value, write `let _ =` or pass it to ignore");
    return false;
}

bool explain_condition(Infer *infer, const Expr *condition) {
    if (infer->clash.expr != condition)
        return false;
    diag_label(infer->diag, condition->span, "a condition is a bool");
    if (type_is(infer, infer->clash.found, PRIMITIVE_INT))
        diag_hint(infer->diag, "a number is not a truth value; compare it, as in n <> 0");
    return false;
}

bool explain_missing_else(Infer *infer, const Expr *branch) {
    if (is_last_of(branch->branch.then, infer->clash.expr) && type_is(infer, infer->clash.expected, PRIMITIVE_UNIT) &&
        infer->diag->footnotes.count == 0)
        diag_hint(infer->diag, "an `if` without `else` gives (); to give a value, add an `else` branch");
    return false;
}

bool explain_construct(Infer *infer, const Expr *construct) {
    const Constructor *constructor = construct->construct.constructor;
    const Expr *argument = construct->construct.argument;
    if (constructor->owner->primitive == PRIMITIVE_LIST && infer->clash.expr == argument->parts.items[1])
        diag_hint(rehint(infer), ":: puts one element before a list; @ joins two lists");
    if (constructor->owner->primitive != PRIMITIVE_ARGUMENT || infer->clash.expr != argument)
        return false;
    diag_hint(rehint(infer),
              "a launch takes Vec for a vector, Int for an integer, Float for a float and Bool for a bool");
    return false;
}

bool explain_label(Infer *infer, const Arg *arg, const char *name, Type *function) {
    NameList labels = labels_of(infer, function);
    Suggestion suggestion = {.wanted = arg->label.name};
    Buffer list = {0};
    bool is_repeated = false;
    for (size_t i = 0; i < labels.count; i++) {
        suggestion_offer(&suggestion, labels.items[i]);
        buffer_printf(&list, "%s~%s", i > 0 ? ", " : "", labels.items[i]);
        is_repeated |= strcmp(labels.items[i], arg->label.name) == 0;
    }
    if (is_repeated)
        diag_error(infer->diag, arg->value->span, "~%s is given twice", arg->label.name);
    else
        diag_error(infer->diag, arg->value->span, "%s has no parameter ~%s", name, arg->label.name);
    if (suggestion.best && !is_repeated)
        diag_hint(infer->diag, "did you mean ~%s?", suggestion.best);
    else if (!is_repeated)
        diag_note(infer->diag, labels.count > 0 ? "its labels are %s" : "it has no labels%s", buffer_text(&list));
    buffer_release(&list);
    return false;
}

/* The first argument that begins a line, or NULL. It may be the start of what was meant as the next statement. */
static const Expr *argument_on_new_line(const Expr *call, const Arg *surplus) {
    Span before = call->apply.function->span;
    for (const Arg *arg = call->apply.args.items; arg <= surplus; before = arg++->value->span)
        if (arg->value->span.start > before.end &&
            memchr(before.source->text + before.end, '\n', arg->value->span.start - before.end))
            return arg->value;
    return NULL;
}

static void hint_not_a_function(Infer *infer, const Expr *call, Type *type) {
    const Expr *first = call->apply.args.items[0].value;
    bool is_container = type_is(infer, type, PRIMITIVE_ARRAY) || type_is(infer, type, PRIMITIVE_VECTOR);
    if (type_is(infer, type, PRIMITIVE_CODE))
        diag_hint(infer->diag, "it uses forms that only kernels have; mark this caller let[@sarek.module] too");
    else if (is_container || (type_is(infer, type, PRIMITIVE_STRING) && first->kind == EXPR_LIST))
        diag_hint(infer->diag, "indexing is written %s.%s", quoted_source(infer, call->apply.function->span, "v"),
                  is_container ? "(i)" : "[i]");
    else if (type_is(infer, type, PRIMITIVE_LIST) && first->kind == EXPR_LIST)
        diag_hint(infer->diag, "a list is indexed with List.nth, and lists are joined with @");
    else
        diag_hint(infer->diag, "an operator, a `;` or an `in` may be missing after it");
}

bool explain_surplus(Infer *infer, const Expr *call, const Arg *arg, Type *function) {
    Diag *diag = infer->diag;
    const char *name = function_name(infer, call);
    Span span = call->apply.function->span;
    bool is_function = type_expand(infer, function)->tag == TYPE_ARROW;
    if (is_function && arg->label.kind != LABEL_NONE)
        return explain_label(infer, arg, name, function);

    diag->title = "Type error";
    if (type_is(infer, function, PRIMITIVE_CODE)) {
        diag_error(diag, span, "%s can only be called from kernel code", name);
    } else if (is_function) {
        diag_error(diag, span_join(arg->value->span, call->span), "%s is given too many arguments", name);
        diag_label(diag, span, "this takes %s", counted(infer->arena, count_parameters(infer, function), "argument"));
        diag_note(diag, "here it has type %s", type_text(infer, function));
    } else {
        diag_error(diag, span, "this has type %s, so it is not a function and takes no arguments",
                   type_text(infer, function));
        diag_label(diag, arg->value->span, "this is read as its argument");
    }
    const Expr *next = argument_on_new_line(call, arg);
    if (next)
        diag_hint(diag, "if line %d starts a new statement, a `;` is missing before it", span_line(next->span));
    else if (!is_function)
        hint_not_a_function(infer, call, function);
    else if (strstr(called(call), "printf"))
        diag_hint(diag, "a format takes one value for each of its conversions, such as %%d");
    else
        diag_hint(diag, "brackets may be missing around an argument, or a `;` between two statements");
    return false;
}

bool explain_arity(Infer *infer, Span span, const Constructor *constructor, size_t given) {
    size_t wanted = constructor->args.count;
    diag_error(infer->diag, span, "the constructor %s takes %s, but is given %s", constructor->name,
               counted(infer->arena, wanted, "argument"), given ? arena_printf(infer->arena, "%zu", given) : "none");
    if (wanted > 1 && given <= 1)
        diag_hint(infer->diag, "they are written together, as in %s (a, b%s)", constructor->name,
                  wanted > 2 ? ", …" : "");
    else if (constructor->owner->primitive == PRIMITIVE_ARGUMENT)
        diag_hint(infer->diag, HINT_KINDS);
    return false;
}

bool explain_missing_fields(Infer *infer, const Expr *expr, const TypeDecl *record) {
    Buffer names = {0};
    for (size_t i = 0; i < record->fields.count; i++) {
        bool is_given = false;
        for (size_t j = 0; j < expr->record.fields.count; j++)
            is_given |= expr->record.fields.items[j].field->index == i;
        if (!is_given)
            buffer_printf(&names, "%s%s", names.length > 0 ? ", " : "", record->fields.items[i]->name);
    }
    diag_error(infer->diag, expr->span, "this %s has no value for %s", record->name, buffer_text(&names));
    diag_hint(infer->diag, "a record gives every field, or copies the rest from another: { old with … }");
    buffer_release(&names);
    return false;
}

bool explain_immutable(Infer *infer, const Expr *store) {
    const Field *field = store->field.name.field;
    diag_error(infer->diag, store->field.name.path.span, "the field %s is not mutable", field->name);
    diag_hint(infer->diag, "declare it as `mutable %s : …` in %s, or make a copy with { old with %s = … }", field->name,
              field->owner->name, field->name);
    return false;
}

bool explain_index(Infer *infer, const Expr *access, Type *container) {
    Diag *diag = infer->diag;
    const Expr *expr = access->index.container;
    const char *text = quoted_source(infer, expr->span, "v");
    bool has_axes = access->index.index->kind == EXPR_TUPLE;
    if (infer->is_too_large)
        return explain_too_large(infer, access->span);
    diag->title = "Type error";
    diag_error(diag, expr->span, "this has type %s, but only %s", type_text(infer, container),
               has_axes ? "a vector takes several indices" : "an array or a vector is indexed with .( )");
    if (type_is(infer, container, PRIMITIVE_ARRAY))
        diag_hint(diag, "an array of arrays is indexed as %s.(r).(c)", text);
    else if (type_is(infer, container, PRIMITIVE_STRING))
        diag_hint(diag, "a string is indexed as %s.[i]", text);
    else if (type_is(infer, container, PRIMITIVE_LIST))
        diag_hint(diag, "a list is indexed with List.nth; an array is written [| 1; 2 |]");
    else if (type_is(infer, container, PRIMITIVE_REF))
        diag_hint(diag, "this is a ref; its value is !%s", text);
    return false;
}

bool explain_kernel_only_let(Infer *infer, const Let *let) {
    const char *form = let->kind == LET_MUTABLE ? " mutable" : let->kind == LET_SHARED ? "%shared" : "%superstep";
    diag_error(infer->diag, let->bindings.items[0].pattern->span, "`let%s` can only be used in kernel code", form);
    if (let->kind == LET_MUTABLE)
        diag_hint(infer->diag, "on the host, write `let x = ref 0`, read it as !x, and assign it with x := 1");
    else
        diag_hint(infer->diag, HINT_DEFINE_KERNEL_CODE);
    return false;
}

void warn_of_discarded_value(Infer *infer, const Expr *statement, Type *type) {
    Diag *warning = infer_warning(infer);
    size_t missing = count_parameters(infer, type);
    if (type_expand(infer, type)->tag == TYPE_ARROW) {
        diag_warning(warning, statement->span, "this does nothing: it is a function that still needs %s",
                     counted(infer->arena, missing, "argument"));
        diag_note(warning, "it has type %s", type_text(infer, type));
        return;
    }
    diag_warning(warning, statement->span, "this expression should have type unit, but has type %s",
                 type_text(infer, type));
    if (strcmp(called(statement), "=") == 0)
        diag_hint(warning, HINT_EQUALS_COMPARES);
    else
        diag_hint(warning, "to discard its value, pass it to ignore");
}

void warn_of_unerasable_label(Infer *infer, const Expr *function, Type *type) {
    const Param *unerasable = NULL;
    for (size_t i = 0; type->tag == TYPE_ARROW; i++, type = type_expand(infer, type->args.items[1])) {
        if (type->label.kind == LABEL_NONE)
            unerasable = NULL;
        else if (type->label.kind == LABEL_OPTIONAL && i < function->fun.params.count)
            unerasable = &function->fun.params.items[i];
    }
    if (!unerasable)
        return;
    Diag *warning = infer_warning(infer);
    diag_warning(warning, unerasable->pattern->span, "the optional argument ?%s can never be left out",
                 unerasable->label.name);
    diag_hint(warning, "end the parameters with one that has no label, such as ()");
}
