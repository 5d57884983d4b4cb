/* The boxes and breaks here are those that OCaml's toplevel shows. */
#include "core/types/show.h"

#include "core/syntax/words.h"
#include "core/types/scope.h"
#include "core/types/unify.h"

#include <string.h>

enum { MAX_MESSAGE_PARTS = 60, MAX_SIGNATURE_PARTS = 200000 };

typedef enum Precedence { AT_ALIAS, AT_ARROW, AT_TUPLE, AT_ATOM } Precedence;

const char *value_name_text(Arena *arena, const char *name) {
    return is_operator_name(name) ? arena_printf(arena, "( %s )", name) : name;
}

static const Naming *naming_of(const Printer *printer, const Type *variable) {
    for (size_t i = 0; i < printer->names.count; i++)
        if (printer->names.items[i].variable == variable)
            return &printer->names.items[i];
    return NULL;
}

static bool is_taken(const Printer *printer, const char *name) {
    for (size_t i = 0; i < printer->names.count; i++)
        if (strcmp(printer->names.items[i].name, name) == 0)
            return true;
    return false;
}

static void reserve_names(Printer *printer, Type *type, size_t *budget) {
    type = type_resolve(type);
    if (type->tag == TYPE_ROW && type->row.walk == printer->infer->checker->walk)
        return;
    type->row.walk = printer->infer->checker->walk;
    if (type->name && !type->overload && !is_taken(printer, type->name))
        LIST_PUSH(printer->infer->arena, &printer->names, (Naming){type, type->name});
    for (size_t i = 0; *budget != 0 && i < type->args.count; i++) {
        --*budget;
        reserve_names(printer, type->args.items[i], budget);
    }
}

void print_reserve_names(Printer *printer, Type *type) {
    printer->infer->checker->walk++;
    reserve_names(printer, type, &(size_t){MAX_TYPE_SIZE});
}

static const char *next_letter(Printer *printer) {
    const char *name = NULL;
    do {
        size_t number = printer->letters++;
        name = arena_printf(printer->infer->arena, "%c%.0zu", (int)('a' + number % 26), number / 26);
    } while (is_taken(printer, name));
    return name;
}

static void print_at(Printer *printer, Type *type, Precedence precedence);

/* An overload that the library's signatures name is shown by that name, and any other as its default. */
static void print_overload(Printer *printer, const Type *variable) {
    if (variable->level == LEVEL_GENERIC && variable->name) {
        pretty_printf(printer->pretty, "'%s", variable->name);
    } else if (variable->overload == OVERLOAD_CONTAINER) {
        print_at(printer, variable->args.items[0], AT_ATOM);
        pretty_text(printer->pretty, " array");
    } else {
        pretty_text(printer->pretty, variable->overload == OVERLOAD_CODE ? "(_ -> _)" : "int");
    }
}

static bool is_weak(const Printer *printer, const Type *variable) {
    return variable->level != LEVEL_GENERIC && (printer->is_scheme || variable->is_permanent) &&
           !(variable->tag == TYPE_ROW && row_is_exact(variable));
}

static const char *variable_text(Printer *printer, Type *variable) {
    const Naming *naming = naming_of(printer, variable);
    if (!naming && is_weak(printer, variable)) {
        if (!variable->weak_number)
            variable->weak_number = ++printer->infer->checker->weak_count;
        return arena_printf(printer->infer->arena, "'_weak%d", variable->weak_number);
    }
    const char *name = naming ? naming->name : next_letter(printer);
    if (!naming)
        LIST_PUSH(printer->infer->arena, &printer->names, (Naming){variable, name});
    return arena_printf(printer->infer->arena, "'%s%s", is_weak(printer, variable) ? "_" : "", name);
}

static void print_list(Printer *printer, const TypeList *types, const char *separator, Precedence precedence) {
    for (size_t i = 0; i < types->count; i++) {
        if (i > 0) {
            pretty_text(printer->pretty, separator);
            pretty_break(printer->pretty, 1, 0);
        }
        print_at(printer, types->items[i], precedence);
    }
}

/* What is left of a module's path when it is seen from inside another. */
static const char *relative_path(const char *path, const char *inside) {
    const char *rest = path;
    for (size_t i = 0; inside; i++) {
        if ((path[i] == '.' || !path[i]) && (inside[i] == '.' || !inside[i]))
            rest = path + i + (path[i] == '.');
        if (!path[i] || path[i] != inside[i])
            break;
    }
    return rest;
}

static const char *shorter(const char *a, const char *b) {
    return strlen(b) < strlen(a) ? b : a;
}

/* In F(M.X), the argument is a path of its own. */
const char *printer_path(const Printer *printer, const char *path) {
    path = shorter(relative_path(path, printer->inside), relative_path(path, printer->outside));
    if (!printer->inside || !strchr(path, '('))
        return path;
    Buffer text = {0};
    for (const char *bracket = NULL; (bracket = strchr(path, '(')); path = relative_path(bracket + 1, printer->inside))
        buffer_append(&text, path, (size_t)(bracket + 1 - path));
    path = arena_printf(printer->infer->arena, "%s%s", buffer_text(&text), path);
    buffer_release(&text);
    return path;
}

/* Whether an `include` has brought it here, where it then needs no path. */
static bool is_included_here(Printer *printer, const TypeDecl *decl) {
    if (printer->signature)
        return module_get(printer->signature, SPACE_TYPE, decl->name) == decl;
    return module_get(&printer->infer->checker->own_types, SPACE_TYPE, decl->name) == decl &&
           scope_find(printer->infer, SPACE_TYPE, decl->name) == decl;
}

/* A type that a later one of its name has hidden is t/2. */
void print_type_path(Printer *printer, const TypeDecl *decl) {
    const char *module = is_nameless(decl->module) ? "" : printer_path(printer, decl->module);
    bool is_hidden = !*decl->module && !printer->inside && !is_inline_record(decl) &&
                     scope_find(printer->infer, SPACE_TYPE, decl->name) != decl;
    pretty_printf(printer->pretty, "%s%s%s%s", module, *module ? "." : "", decl->name, is_hidden ? "/2" : "");
}

static void print_type_name(Printer *printer, const TypeDecl *decl) {
    if (is_included_here(printer, decl))
        pretty_text(printer->pretty, decl->name);
    else
        print_type_path(printer, decl);
}

void print_factors(Printer *printer, const TypeList *types) {
    print_list(printer, types, " *", AT_ATOM);
}

void print_arguments(Printer *printer, const TypeList *args) {
    if (args->count == 1) {
        print_at(printer, args->items[0], AT_ATOM);
    } else if (args->count > 1) {
        pretty_open(printer->pretty, BOX_PLAIN, 1);
        pretty_text(printer->pretty, "(");
        print_list(printer, args, ",", AT_ALIAS);
        pretty_text(printer->pretty, ")");
        pretty_close(printer->pretty);
    }
    if (args->count > 0)
        pretty_break(printer->pretty, 1, 0);
}

static void print_arrow(Printer *printer, const Type *arrow) {
    Type *param = arrow->args.items[0];
    if (arrow->label.kind == LABEL_OPTIONAL)
        param = type_expand(printer->infer, param)->args.items[0];
    if (arrow->label.kind != LABEL_NONE)
        pretty_printf(printer->pretty, "%s%s:", arrow->label.kind == LABEL_OPTIONAL ? "?" : "", arrow->label.name);
    print_at(printer, param, AT_TUPLE);
    pretty_text(printer->pretty, " ->");
    pretty_break(printer->pretty, 1, 0);
    print_at(printer, arrow->args.items[1], AT_ARROW);
}

bool is_cut_short(Printer *printer) {
    if (++printer->parts <= (printer->is_scheme ? MAX_SIGNATURE_PARTS : MAX_MESSAGE_PARTS))
        return false;
    pretty_text(printer->pretty, "...");
    return true;
}

static bool is_among(const TypeList *types, const Type *type) {
    for (size_t i = 0; i < types->count; i++)
        if (types->items[i] == type)
            return true;
    return false;
}

static void print_tags(Printer *printer, const Type *row) {
    Pretty *pretty = printer->pretty;
    for (size_t i = 0; i < row->args.count && (i == 0 || !is_cut_short(printer)); i++) {
        const Constructor *tag = row->row.tags[i].constructor;
        if (i > 0) {
            pretty_break(pretty, 1, -2);
            pretty_text(pretty, "| ");
        }
        pretty_open(pretty, BOX_WHOLE, 2);
        pretty_text(pretty, tag->name);
        if (tag->args.count > 0) {
            pretty_text(pretty, " of");
            pretty_break(pretty, 1, 0);
            print_at(printer, row->args.items[i], AT_ALIAS);
        }
        pretty_close(pretty);
    }
}

/* The `> `A `B` of a row that has both bounds. */
static void print_required_tags(Printer *printer, const Type *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->args.count; i++) {
        if (!row->row.tags[i].is_required)
            continue;
        pretty_break(printer->pretty, 1, count == 0 ? -2 : 0);
        if (count++ == 0) {
            pretty_text(printer->pretty, "> ");
            pretty_open(printer->pretty, BOX_FILLED, 0);
        }
        pretty_text(printer->pretty, row->row.tags[i].constructor->name);
    }
    if (count > 0)
        pretty_close(printer->pretty);
}

static void print_row(Printer *printer, const Type *row) {
    Pretty *pretty = printer->pretty;
    bool is_exact = row_is_exact(row), is_at_most = row->row.is_closed && !is_exact;
    if (is_exact && row->row.name) {
        print_type_name(printer, row->row.name);
        return;
    }
    pretty_open(pretty, BOX_FILLED, 0);
    pretty_printf(pretty, "[%s ", is_exact ? "" : is_at_most ? "<" : ">");
    pretty_open(pretty, BOX_WHOLE, 0);
    pretty_open(pretty, BOX_WHOLE, 0);
    if (row->row.name)
        print_type_name(printer, row->row.name);
    else
        print_tags(printer, row);
    pretty_close(pretty);
    if (is_at_most)
        print_required_tags(printer, row);
    pretty_close(pretty);
    pretty_break(pretty, 1, 0);
    pretty_text(pretty, "]");
    pretty_close(pretty);
}

static void print_aliased_row(Printer *printer, Type *row) {
    const char *name = variable_text(printer, row);
    LIST_PUSH(printer->infer->arena, &printer->written, row);
    print_row(printer, row);
    pretty_break(printer->pretty, 1, 0);
    pretty_printf(printer->pretty, "as %s", name);
}

/* The rows that the current one is inside. */
typedef struct Ancestor {
    const Type *row;
    const struct Ancestor *outer;
} Ancestor;

/* A row needs a name if it contains itself; or, unless it is exact, if it is weak or occurs twice. */
static void find_aliases(Printer *printer, Type *type, const Ancestor *ancestors, size_t *budget) {
    type = type_resolve(type);
    if (type->tag == TYPE_ROW) {
        bool is_repeated = type->row.walk == printer->infer->checker->walk && !row_is_exact(type);
        for (const Ancestor *ancestor = ancestors; ancestor; ancestor = ancestor->outer)
            is_repeated |= ancestor->row == type;
        type->row.walk = printer->infer->checker->walk;
        if (is_repeated || is_weak(printer, type))
            LIST_PUSH(printer->infer->arena, &printer->aliased, type);
        if (is_repeated || type->row.name)
            return;
    }
    Ancestor ancestor = {type, ancestors};
    for (size_t i = 0; *budget != 0 && i < type->args.count; i++) {
        --*budget;
        find_aliases(printer, type->args.items[i], type->tag == TYPE_ROW ? &ancestor : ancestors, budget);
    }
}

static Precedence precedence_of(const Printer *printer, const Type *type) {
    if (type->tag == TYPE_ARROW)
        return AT_ARROW;
    if (type->tag == TYPE_TUPLE)
        return AT_TUPLE;
    return type->tag == TYPE_ROW && is_among(&printer->aliased, type) ? AT_ALIAS : AT_ATOM;
}

/* An answer is given outside the expression, where its abbreviations cannot be named. That of a row stays, since it
 * may contain itself. */
static Type *without_local_names(Printer *printer, Type *type) {
    type = type_resolve(type);
    while (printer->is_scheme && type->decl && type->decl->local_level > 0 && type->decl->form == DECL_ALIAS &&
           type_resolve(type->decl->manifest)->tag != TYPE_ROW && !printer->infer->is_too_large)
        type = type_resolve(type_within(printer->infer, type, type->decl->manifest, NULL));
    return type;
}

static void print_at(Printer *printer, Type *type, Precedence precedence) {
    Pretty *pretty = printer->pretty;
    type = without_local_names(printer, type);
    if (is_cut_short(printer))
        return;
    if (type->overload) {
        print_overload(printer, type);
    } else if (type->tag == TYPE_VAR || is_among(&printer->written, type)) {
        pretty_text(pretty, variable_text(printer, type));
    } else if (precedence > precedence_of(printer, type)) {
        pretty_open(pretty, BOX_PLAIN, 1);
        pretty_text(pretty, "(");
        print_at(printer, type, AT_ALIAS);
        pretty_text(pretty, ")");
        pretty_close(pretty);
    } else {
        pretty_open(pretty, BOX_PLAIN, 0);
        if (type->tag == TYPE_ARROW) {
            print_arrow(printer, type);
        } else if (type->tag == TYPE_TUPLE) {
            print_factors(printer, &type->args);
        } else if (type->tag == TYPE_ROW) {
            if (is_among(&printer->aliased, type))
                print_aliased_row(printer, type);
            else
                print_row(printer, type);
        } else {
            print_arguments(printer, &type->args);
            print_type_name(printer, type->decl);
        }
        pretty_close(pretty);
    }
}

void print_type(Printer *printer, Type *type) {
    print_reserve_names(printer, type);
    printer->aliased.count = printer->written.count = 0;
    printer->infer->checker->walk++;
    find_aliases(printer, type, NULL, &(size_t){MAX_TYPE_SIZE});
    print_at(printer, type, AT_ALIAS);
}

const char *printer_text(Printer *printer, Type *type) {
    Buffer out = {0};
    Pretty pretty = {.out = &out, .is_one_line = true};
    printer->pretty = &pretty;
    printer->parts = 0;
    print_type(printer, type);
    pretty_finish(&pretty);
    printer->pretty = NULL;
    const char *text = arena_strdup(printer->infer->arena, buffer_text(&out));
    buffer_release(&out);
    return text;
}

const char *type_text(Infer *infer, Type *type) {
    return printer_text(&(Printer){.infer = infer}, type);
}
