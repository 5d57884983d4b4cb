/* Showing values as OCaml's toplevel does: the same boxes, and the same cuts in a long, deep or cyclic value.
 *
 * A value says what it is, so its type is followed only to learn what is abstract. Each function returns false where
 * it had to stop, and the nearest list, record or bracket around it then writes "...". */
#include "core/base/pretty.h"
#include "core/syntax/format.h"
#include "core/types/checker.h"
#include "core/vm/control.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 300, DEEPEST = 100, SHORTEST_CUT_STRING = 8 };

/* A type, whose variables may be the parameters of the named type that it is a part of. */
typedef struct View {
    Type *type; /* or NULL */
    const struct View *whole;
} View;

typedef struct Printer {
    Vm *vm;
    Arena arena;
    Pretty pretty;
    int steps_left, depth;
    Value path[2 * MOST_STEPS + 2]; /* the objects that the current one is inside */
    size_t path_length;
} Printer;

static bool show(Printer *printer, Value value, View view, bool is_argument);

static View substitute(View view) {
    view.type = view.type ? type_resolve(view.type) : NULL;
    if (!view.type || view.type->tag != TYPE_VAR)
        return view;
    const Type *whole = view.whole ? view.whole->type : NULL;
    for (size_t i = 0; whole && i < whole->args.count; i++)
        if (type_resolve(whole->decl->params.items[i]) == view.type)
            return substitute((View){whole->args.items[i], view.whole->whole});
    return (View){0};
}

static const TypeDecl *decl_of(View view) {
    return view.type && view.type->tag == TYPE_NAMED ? view.type->decl : NULL;
}

static View view_inside(Printer *printer, View whole, Type *part) {
    return (View){part, arena_copy(&printer->arena, &whole, sizeof whole)};
}

static View expand(Printer *printer, View view) {
    view = substitute(view);
    const TypeDecl *decl = decl_of(view);
    bool is_alias = decl && (decl->form == DECL_ALIAS || is_private_abbreviation(decl)) && !decl->is_opaque &&
                    decl->constructors.count == 0;
    return is_alias ? expand(printer, view_inside(printer, view, decl->manifest)) : view;
}

static View view_argument(View view, size_t index) {
    return view.type && index < view.type->args.count ? (View){view.type->args.items[index], view.whole} : (View){0};
}

/* The constructor as the value's type has it, which under a signature is not the one that made the value. */
static const Constructor *constructor_in(View view, Value value) {
    const Constructor *real = value_constructor(value);
    const TypeDecl *decl = decl_of(view);
    bool is_view =
        decl && real->index < decl->constructors.count && decl->constructors.items[real->index]->origin == real;
    return is_view ? decl->constructors.items[real->index] : real;
}

static View view_field(Printer *printer, View view, const Constructor *constructor, size_t index) {
    for (size_t i = 0; view.type && view.type->tag == TYPE_ROW && i < view.type->args.count; i++)
        if (view.type->row.tags[i].constructor == constructor)
            return view_argument(view, i);
    Type *field = constructor->args.items[index];
    return decl_of(view) == constructor->owner ? view_inside(printer, view, field) : (View){field, NULL};
}

static void open_with(Printer *printer, int indent, const char *text) {
    pretty_open(&printer->pretty, BOX_PLAIN, indent);
    pretty_text(&printer->pretty, text);
}

static void close_with(Printer *printer, bool is_whole, const char *text) {
    pretty_printf(&printer->pretty, "%s%s", is_whole ? "" : "...", text);
    pretty_close(&printer->pretty);
}

static void separate(Printer *printer, const char *mark) {
    pretty_text(&printer->pretty, mark);
    pretty_break(&printer->pretty, 1, 0);
}

static const char *float_text(Arena *arena, double number) {
    if (!isfinite(number))
        return isnan(number) ? "nan" : number < 0 ? "neg_infinity" : "infinity";
    const char *text = "";
    for (int digits = 12; digits <= 18 && (!*text || strtod(text, NULL) != number); digits += 3)
        text = arena_printf(arena, "%.*g", digits, number);
    return strpbrk(text, ".e") ? text : arena_printf(arena, "%s.", text);
}

static void show_number(Printer *printer, Value value, bool is_argument) {
    const char *text;
    bool is_negative;
    if (value_is(value, OBJECT_FLOAT)) {
        text = float_text(&printer->arena, as_float(value));
        is_negative = signbit(as_float(value)) && !isnan(as_float(value));
    } else {
        const char *suffix = value_is_int(value) ? "" : value_is_object(value) ? "L" : "l";
        text = arena_printf(&printer->arena, "%" PRId64 "%s", as_integer(value), suffix);
        is_negative = as_integer(value) < 0;
    }
    pretty_printf(&printer->pretty, is_argument && is_negative ? "(%s)" : "%s", text);
}

/* A string keeps its bytes above ASCII, so that UTF-8 reads as text. */
static void show_string(Printer *printer, Value value, bool is_bytes, bool is_argument) {
    size_t length = value_length(value), shown = MIN(length, (size_t)MAX(printer->steps_left, SHORTEST_CUT_STRING));
    Buffer text = {0};
    for (const char *byte = as_string(value); byte < as_string(value) + shown; byte++) {
        char escaped[LONGEST_ESCAPE];
        if (!is_bytes && (uint8_t)*byte > INT8_MAX)
            buffer_putc(&text, *byte);
        else
            buffer_append(&text, escaped, format_escape(*byte, '"', escaped));
    }
    const char *cut =
        shown < length ? arena_printf(&printer->arena, "... (* string length %zu; truncated *)", length) : "";
    pretty_printf(&printer->pretty, is_bytes && is_argument ? "(%s\"%s\"%s)" : "%s\"%s\"%s",
                  is_bytes ? "Bytes.of_string " : "", buffer_text(&text), cut);
    buffer_release(&text);
}

static void show_char(Printer *printer, Value value) {
    char escaped[LONGEST_ESCAPE];
    int length = (int)format_escape(as_char(value), '\'', escaped);
    pretty_printf(&printer->pretty, "'%.*s'", length, escaped);
}

static void show_foreign(Printer *printer, const ForeignObject *foreign) {
    Buffer text = {0};
    if (foreign->class->echo)
        foreign->class->echo(printer->vm, foreign->data, &text);
    pretty_text(&printer->pretty, text.length > 0 ? text.data : "<abstr>");
    buffer_release(&text);
}

/* False, with the mark written, if the value is one that it is inside. */
static bool enter(Printer *printer, Value value) {
    for (size_t i = 0; i < printer->path_length; i++) {
        if (printer->path[i] == value) {
            pretty_text(&printer->pretty, "<cycle>");
            return false;
        }
    }
    printer->path[printer->path_length++] = value;
    return true;
}

static void show_tuple(Printer *printer, Value tuple, View view) {
    bool is_whole = true;
    open_with(printer, 1, "(");
    for (size_t i = 0; is_whole && i < value_length(tuple); i++) {
        if (i > 0)
            separate(printer, ",");
        is_whole = show(printer, as_items(tuple)[i], view_argument(view, i), false);
    }
    close_with(printer, is_whole, ")");
}

static void show_array(Printer *printer, Value array, View view) {
    bool is_whole = true;
    open_with(printer, 2, "[|");
    for (size_t i = 0; is_whole && (i < value_length(array) || printer->steps_left < 0); i++) {
        if (i > 0)
            separate(printer, ";");
        is_whole = i < value_length(array) && show(printer, as_items(array)[i], view_argument(view, 0), false);
    }
    close_with(printer, is_whole, "|]");
}

static void show_list(Printer *printer, Value list, View view) {
    open_with(printer, 1, "[");
    bool is_whole = show(printer, as_fields(list)[0], view_argument(view, 0), false);
    for (list = as_fields(list)[1]; is_whole && (value_is_cons(list) || printer->steps_left < 0);) {
        separate(printer, ";");
        if (printer->steps_left >= 0 && !enter(printer, list))
            break;
        is_whole = printer->steps_left >= 0 && show(printer, as_fields(list)[0], view_argument(view, 0), false);
        list = is_whole ? as_fields(list)[1] : list;
    }
    close_with(printer, is_whole, "]");
}

static const char *qualified(Printer *printer, const Constructor *constructor, const char *name) {
    const char *qualifier = checker_qualifier(vm_checker(printer->vm), &printer->arena, constructor);
    return arena_printf(&printer->arena, "%s%s", qualifier, name);
}

static void show_record(Printer *printer, Value record, View view) {
    const Constructor *constructor = constructor_in(view, record);
    open_with(printer, 1, "{");
    for (size_t i = 0; i < value_length(record); i++) {
        const char *name = constructor->owner->fields.items[i]->name;
        if (i > 0)
            separate(printer, ";");
        open_with(printer, 1, i == 0 ? qualified(printer, constructor, name) : name);
        pretty_break(&printer->pretty, 1, 0);
        separate(printer, "=");
        close_with(printer, show(printer, as_fields(record)[i], view_field(printer, view, constructor, i), false), "");
    }
    close_with(printer, true, "}");
}

static bool show_construction(Printer *printer, Value value, View view) {
    const Constructor *constructor = constructor_in(view, value);
    bool is_alone = constructor->args.count == 1, is_whole = true;
    open_with(printer, is_tag_name(constructor->name) ? 2 : 1, qualified(printer, constructor, constructor->name));
    pretty_break(&printer->pretty, 1, 0);
    pretty_text(&printer->pretty, is_alone ? "" : "(");
    for (size_t i = 0; is_whole && i < constructor->args.count; i++) {
        if (i > 0)
            separate(printer, ",");
        is_whole = show(printer, as_fields(value)[i], view_field(printer, view, constructor, i), is_alone);
    }
    close_with(printer, is_whole || is_alone, is_alone ? "" : ")");
    return is_whole || !is_alone;
}

static bool is_lazy(const TypeDecl *decl) {
    return decl->is_opaque && strcmp(decl->name, "lazy_t") == 0;
}

static void show_lazy(Printer *printer, Value lazy, View view, bool is_argument) {
    Value known = as_fields(lazy)[0];
    if (!value_is_some(known)) {
        pretty_text(&printer->pretty, "<lazy>");
        return;
    }
    open_with(printer, 1 + is_argument, is_argument ? "(lazy" : "lazy");
    pretty_break(&printer->pretty, 1, 0);
    close_with(printer, show(printer, as_fields(known)[0], view_argument(view, 0), true), is_argument ? ")" : "");
}

static bool show_data(Printer *printer, Value value, View view, bool is_argument) {
    const Constructor *constructor = value_constructor(value);
    const TypeDecl *owner = constructor->owner;
    if (owner->primitive == PRIMITIVE_LIST) {
        show_list(printer, value, view);
    } else if (is_lazy(owner)) {
        show_lazy(printer, value, view, is_argument);
    } else if (owner->form == DECL_RECORD) {
        show_record(printer, value, view);
    } else if (constructor->args.count == 0) { /* a local exception, which holds only its stamp */
        pretty_text(&printer->pretty, qualified(printer, constructor, constructor->name));
    } else if (is_argument) {
        open_with(printer, 1, "(");
        close_with(printer, show_construction(printer, value, view), ")");
    } else {
        return show_construction(printer, value, view);
    }
    return true;
}

static bool show_object(Printer *printer, Value value, View view, bool is_argument) {
    const TypeDecl *decl = decl_of(view);
    switch (as_object(value)->kind) {
    case OBJECT_FLOAT:
    case OBJECT_INT64: show_number(printer, value, is_argument); break;
    case OBJECT_STRING: show_string(printer, value, decl && strcmp(decl->name, "bytes") == 0, is_argument); break;
    case OBJECT_TUPLE:
        if (decl && decl->primitive == PRIMITIVE_KERNEL)
            show_foreign(printer, as_foreign(as_items(value)[1]));
        else
            show_tuple(printer, value, view);
        break;
    case OBJECT_ARRAY: show_array(printer, value, view); break;
    case OBJECT_DATA: return show_data(printer, value, view, is_argument);
    case OBJECT_FOREIGN: show_foreign(printer, as_foreign(value)); break;
    default: pretty_text(&printer->pretty, "<fun>"); break;
    }
    return true;
}

static void show_immediate(Printer *printer, Value value, View view, bool is_argument) {
    if (value_is_int(value) || value_has_tag(value, TAG_INT32))
        show_number(printer, value, is_argument);
    else if (value_is_constant(value))
        pretty_text(&printer->pretty, qualified(printer, constructor_in(view, value), value_constructor(value)->name));
    else if (value_has_tag(value, TAG_CHAR))
        show_char(printer, value);
    else
        pretty_text(&printer->pretty, value == VALUE_UNIT ? "()" : as_bool(value) ? "true" : "false");
}

static bool hides_its_values(const TypeDecl *decl) {
    return decl && decl->is_opaque && !is_lazy(decl);
}

static bool is_abstract(Value value, View view) {
    const TypeDecl *decl = decl_of(view);
    if (decl && decl->form == DECL_ABSTRACT && decl->manifest)
        return true;
    bool is_constructed = value_is_constant(value) || value_is(value, OBJECT_DATA);
    return (is_constructed && hides_its_values(value_constructor(value)->owner)) ||
           (hides_its_values(decl) && !value_is(value, OBJECT_FOREIGN));
}

static bool show(Printer *printer, Value value, View view, bool is_argument) {
    if (--printer->steps_left < 0 || printer->depth > DEEPEST)
        return false;
    size_t path_length = printer->path_length;
    bool is_whole = true;
    view = expand(printer, view);
    printer->depth++;
    if (is_abstract(value, view))
        pretty_text(&printer->pretty, "<abstr>");
    else if (!value_is_object(value))
        show_immediate(printer, value, view, is_argument);
    else if (enter(printer, value))
        is_whole = show_object(printer, value, view, is_argument);
    printer->depth--;
    printer->path_length = path_length;
    return is_whole;
}

/* Closes the box that the caller opened. The value may be 0, for none. */
static void show_and_finish(Printer *printer, Value value, Type *type) {
    close_with(printer, !value || show(printer, value, (View){type, NULL}, false), "");
    pretty_finish(&printer->pretty);
    arena_release(&printer->arena);
}

void vm_show_value(Vm *vm, Value value, Buffer *out) {
    Printer printer = {.vm = vm, .pretty = {.out = out, .is_one_line = true}, .steps_left = MOST_STEPS};
    open_with(&printer, 0, "");
    show_and_finish(&printer, value, NULL);
}

void vm_show_answer(Vm *vm, const Answer *answer, Value value, Buffer *out) {
    Printer printer = {.vm = vm, .pretty = {.out = out}, .steps_left = MOST_STEPS};
    checker_open_answer(vm_checker(vm), answer, &printer.pretty);
    show_and_finish(&printer, value, answer->type);
}
