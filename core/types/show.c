/* The boxes and breaks here are those that OCaml's toplevel shows. */
#include "core/types/show.h"

#include "core/syntax/words.h"
#include "core/types/scope.h"
#include "core/types/unify.h"

#include <string.h>

enum { MAX_MESSAGE_PARTS = 60, MAX_SIGNATURE_PARTS = 200000 };

typedef enum Precedence { AT_ARROW, AT_TUPLE, AT_ATOM } Precedence;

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
    if (type->name && !type->overload && !is_taken(printer, type->name))
        LIST_PUSH(printer->infer->arena, &printer->names, (Naming){type, type->name});
    for (size_t i = 0; *budget != 0 && i < type->args.count; i++) {
        --*budget;
        reserve_names(printer, type->args.items[i], budget);
    }
}

void print_reserve_names(Printer *printer, Type *type) {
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

static void print_variable(Printer *printer, Type *variable) {
    bool is_weak = variable->level != LEVEL_GENERIC && (printer->is_scheme || variable->is_permanent);
    const Naming *naming = naming_of(printer, variable);
    if (!naming && is_weak) {
        if (!variable->weak_number)
            variable->weak_number = ++printer->infer->checker->weak_count;
        pretty_printf(printer->pretty, "'_weak%d", variable->weak_number);
        return;
    }
    const char *name = naming ? naming->name : next_letter(printer);
    if (!naming)
        LIST_PUSH(printer->infer->arena, &printer->names, (Naming){variable, name});
    pretty_printf(printer->pretty, "'%s%s", is_weak ? "_" : "", name);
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

/* Whether an `include` has brought it here, where it then needs no path. */
static bool is_included_here(Printer *printer, const TypeDecl *decl) {
    if (printer->signature)
        return module_get(printer->signature, SPACE_TYPE, decl->name) == decl;
    return module_get(&printer->infer->checker->own_types, SPACE_TYPE, decl->name) == decl &&
           scope_find(printer->infer, SPACE_TYPE, decl->name) == decl;
}

/* A type that a later one of its name has hidden is t/2. */
static void print_type_path(Printer *printer, const TypeDecl *decl) {
    const char *module = relative_path(decl->module, printer->inside);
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

static void print_arguments(Printer *printer, const TypeList *args) {
    if (args->count == 1) {
        print_at(printer, args->items[0], AT_ATOM);
    } else if (args->count > 1) {
        pretty_open(printer->pretty, BOX_PLAIN, 1);
        pretty_text(printer->pretty, "(");
        print_list(printer, args, ",", AT_ARROW);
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

static bool is_cut_short(Printer *printer) {
    if (++printer->parts <= (printer->is_scheme ? MAX_SIGNATURE_PARTS : MAX_MESSAGE_PARTS))
        return false;
    pretty_text(printer->pretty, "...");
    return true;
}

static void print_at(Printer *printer, Type *type, Precedence precedence) {
    Pretty *pretty = printer->pretty;
    type = type_resolve(type);
    if (is_cut_short(printer))
        return;
    if (type->overload) {
        print_overload(printer, type);
    } else if (type->tag == TYPE_VAR) {
        print_variable(printer, type);
    } else if (precedence > (type->tag == TYPE_ARROW ? AT_ARROW : type->tag == TYPE_TUPLE ? AT_TUPLE : AT_ATOM)) {
        pretty_open(pretty, BOX_PLAIN, 1);
        pretty_text(pretty, "(");
        print_at(printer, type, AT_ARROW);
        pretty_text(pretty, ")");
        pretty_close(pretty);
    } else {
        pretty_open(pretty, BOX_PLAIN, 0);
        if (type->tag == TYPE_ARROW) {
            print_arrow(printer, type);
        } else if (type->tag == TYPE_TUPLE) {
            print_list(printer, &type->args, " *", AT_ATOM);
        } else {
            print_arguments(printer, &type->args);
            print_type_name(printer, type->decl);
        }
        pretty_close(pretty);
    }
}

void print_type(Printer *printer, Type *type) {
    print_reserve_names(printer, type);
    print_at(printer, type, AT_ARROW);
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

/* Opens a box with "name :", for the caller to fill and close. */
static void open_entry(Printer *printer, const char *keyword, const char *name, const char *sign) {
    pretty_open(printer->pretty, BOX_PLAIN, 2);
    pretty_printf(printer->pretty, "%s%s %s", keyword, name, sign);
    pretty_break(printer->pretty, 1, 0);
}

static void print_fields(Printer *printer, const TypeDecl *record) {
    pretty_text(printer->pretty, "{");
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = record->fields.items[i];
        pretty_break(printer->pretty, 1, 0);
        open_entry(printer, field->is_mutable ? "mutable " : "", field->name, ":");
        print_type(printer, field->type);
        pretty_close(printer->pretty);
        pretty_text(printer->pretty, ";");
    }
    pretty_break(printer->pretty, 1, -2);
    pretty_text(printer->pretty, "}");
}

static void print_constructor(Printer *printer, const Constructor *constructor) {
    const char *name = strcmp(constructor->name, "::") == 0 ? "(::)" : constructor->name;
    if (constructor->args.count == 0) {
        pretty_text(printer->pretty, name);
        return;
    }
    open_entry(printer, "", name, "of");
    const TypeDecl *first = type_resolve(constructor->args.items[0])->decl;
    if (first && is_inline_record(first)) {
        for (size_t i = 0; i < first->params.count; i++)
            LIST_PUSH(printer->infer->arena, &printer->names,
                      (Naming){first->params.items[i], first->params.items[i]->name});
        print_fields(printer, first);
    } else {
        print_list(printer, &constructor->args, " *", AT_ATOM);
    }
    pretty_close(printer->pretty);
}

static void print_definition(Printer *printer, const TypeDecl *decl) {
    Pretty *pretty = printer->pretty;
    pretty_text(pretty, decl->form == DECL_RECORD ? " = " : " =");
    if (decl->form == DECL_RECORD) {
        print_fields(printer, decl);
        return;
    }
    pretty_break(pretty, 1, 2);
    if (decl->manifest)
        print_type(printer, decl->manifest);
    for (size_t i = 0; i < decl->constructors.count; i++) {
        if (i > 0) {
            pretty_break(pretty, 1, 0);
            pretty_text(pretty, "| ");
        }
        print_constructor(printer, decl->constructors.items[i]);
    }
}

static void print_decl(Printer *printer, const TypeDecl *decl, const char *keyword) {
    bool is_included = !decl->primitive && strcmp(decl->module, printer->inside ? printer->inside : "") != 0;
    print_reserve_names(printer, decl->self);
    pretty_open(printer->pretty, BOX_WHOLE, 2);
    pretty_printf(printer->pretty, "%s ", keyword);
    pretty_open(printer->pretty, BOX_PLAIN, 0);
    print_arguments(printer, &decl->params);
    pretty_text(printer->pretty, decl->name);
    pretty_close(printer->pretty);
    if (is_included && (!decl->manifest || decl->is_opaque)) {
        pretty_text(printer->pretty, " = ");
        pretty_open(printer->pretty, BOX_PLAIN, 0);
        print_arguments(printer, &decl->params);
        print_type_path(printer, decl);
        pretty_close(printer->pretty);
    }
    if (decl->form != DECL_ABSTRACT && !decl->is_opaque)
        print_definition(printer, decl);
    pretty_close(printer->pretty);
}

bool is_listed(Member member) {
    if (member.space == SPACE_CONSTRUCTOR)
        return ((const Constructor *)member.meaning)->owner->primitive == PRIMITIVE_EXN;
    if (member.space == SPACE_VALUE)
        return !member.is_silent && !((const Binder *)member.meaning)->is_private;
    return member.space != SPACE_FIELD;
}

static void print_signature(Printer *printer, const Module *module) {
    const char *outside = printer->inside;
    const Module *outer_signature = printer->signature;
    printer->inside = module->path;
    printer->signature = module;
    pretty_open(printer->pretty, BOX_WHOLE, 2);
    pretty_text(printer->pretty, "sig");
    for (size_t i = 0; i < module->members.count; i++) {
        Member member = module->members.items[i];
        if (!is_listed(member) || module_is_shadowed(module, member))
            continue;
        pretty_break(printer->pretty, 1, 0);
        if (is_cut_short(printer))
            break;
        print_member(printer, member);
    }
    pretty_break(printer->pretty, 1, -2);
    pretty_text(printer->pretty, "end");
    pretty_close(printer->pretty);
    printer->inside = outside;
    printer->signature = outer_signature;
}

void print_member(Printer *printer, Member member) {
    printer->names.count = printer->letters = 0;
    switch (member.space) {
    case SPACE_VALUE:
        open_entry(printer, "val ", value_name_text(printer->infer->arena, member.name), ":");
        print_type(printer, ((const Binder *)member.meaning)->type);
        break;
    case SPACE_CONSTRUCTOR:
        pretty_open(printer->pretty, BOX_PLAIN, 2);
        pretty_text(printer->pretty, "exception ");
        print_constructor(printer, member.meaning);
        break;
    case SPACE_MODULE:
        open_entry(printer, "module ", member.name, member.is_alias ? "=" : ":");
        if (member.is_alias)
            pretty_text(printer->pretty, relative_path(((const Module *)member.meaning)->path, printer->inside));
        else
            print_signature(printer, member.meaning);
        break;
    case SPACE_TYPE: print_decl(printer, member.meaning, member.keyword); return;
    default: return;
    }
    pretty_close(printer->pretty);
}
