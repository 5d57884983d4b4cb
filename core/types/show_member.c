/* Declarations and signatures, with the boxes and breaks that OCaml's toplevel shows. */
#include "core/types/show.h"

#include "core/types/unify.h"

#include <string.h>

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
    const TypeDecl *first = inline_record_of(constructor);
    if (first) {
        for (size_t i = 0; i < first->params.count; i++)
            LIST_PUSH(printer->infer->arena, &printer->names,
                      (Naming){first->params.items[i], first->params.items[i]->name});
        print_fields(printer, first);
    } else {
        print_factors(printer, &constructor->args);
    }
    pretty_close(printer->pretty);
}

static void print_representation(Printer *printer, const TypeDecl *decl) {
    Pretty *pretty = printer->pretty;
    pretty_text(pretty, decl->is_private ? " = private" : " =");
    if (decl->fields.count > 0) {
        pretty_text(pretty, " ");
        print_fields(printer, decl);
        return;
    }
    pretty_break(pretty, 1, 2);
    if (decl->constructors.count == 0)
        pretty_text(pretty, "|");
    for (size_t i = 0; i < decl->constructors.count; i++) {
        if (i > 0) {
            pretty_break(pretty, 1, 0);
            pretty_text(pretty, "| ");
        }
        print_constructor(printer, decl->constructors.items[i]);
    }
}

/* An abbreviation of a type that has no name is shown as if it were that type's own declaration. */
static bool shows_manifest(const TypeDecl *decl) {
    if (decl->is_opaque || (decl->form != DECL_ALIAS && !is_private_abbreviation(decl)))
        return false;
    const TypeDecl *head = type_resolve(decl->manifest)->decl;
    return !head || !is_nameless(head->module);
}

/* Only an abstract type shows its variances. */
static void print_parameters(Printer *printer, const TypeDecl *decl, bool is_abstract) {
    size_t count = decl->params.count;
    if (!is_abstract || strspn(decl->variances, " ") == count) {
        print_arguments(printer, &decl->params);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        pretty_text(printer->pretty, i > 0 ? ", " : count > 1 ? "(" : "");
        pretty_printf(printer->pretty, "%.*s", decl->variances[i] != ' ', &decl->variances[i]);
        print_type(printer, decl->params.items[i]);
    }
    pretty_text(printer->pretty, count > 1 ? ") " : " ");
}

static void print_decl(Printer *printer, const TypeDecl *decl, const char *keyword) {
    Pretty *pretty = printer->pretty;
    const char *inside = printer->inside ? printer->inside : "";
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a declaration's module is "" at the top, never NULL */
    bool is_included = !decl->primitive && !is_nameless(decl->module) && strcmp(decl->module, inside) != 0;
    bool has_parts = !decl->is_opaque && (decl->form == DECL_VARIANT || decl->constructors.count > 0);
    print_reserve_names(printer, decl->self);
    pretty_open(pretty, BOX_WHOLE, 2);
    pretty_printf(pretty, "%s ", keyword);
    pretty_open(pretty, BOX_PLAIN, 0);
    print_parameters(printer, decl, !has_parts && !is_included && !shows_manifest(decl));
    pretty_text(pretty, decl->name);
    pretty_close(pretty);
    if (shows_manifest(decl)) {
        pretty_text(pretty, is_private_abbreviation(decl) ? " = private" : " =");
        pretty_break(pretty, 1, has_parts ? 0 : 2);
        print_type(printer, decl->manifest);
    } else if (is_included) {
        pretty_text(pretty, " =");
        pretty_break(pretty, 1, has_parts ? 0 : 2);
        pretty_open(pretty, BOX_PLAIN, 0);
        print_arguments(printer, &decl->params);
        print_type_path(printer, decl);
        pretty_close(pretty);
    }
    if (has_parts)
        print_representation(printer, decl);
    pretty_close(pretty);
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

static void print_module_type(Printer *printer, const Module *module);

static void print_simple_module_type(Printer *printer, const Module *module) {
    bool is_bracketed = module->functor && !module->named;
    pretty_text(printer->pretty, is_bracketed ? "(" : "");
    print_module_type(printer, module);
    pretty_text(printer->pretty, is_bracketed ? ")" : "");
}

static bool has_named_parameter(const Module *module) {
    return module->functor && (!module->functor->param || strcmp(module->functor->name, "_") != 0);
}

/* Prints (X : A) (Y : B), as many as follow each other, and gives what is after them. */
static const Module *print_named_parameters(Printer *printer, const Module *module) {
    pretty_open(printer->pretty, BOX_PLAIN, 0);
    for (bool is_first = true; has_named_parameter(module) && (is_first || !module->named); is_first = false) {
        const Functor *functor = module->functor;
        if (!is_first)
            pretty_break(printer->pretty, 1, 0);
        pretty_text(printer->pretty, "(");
        if (functor->param) {
            pretty_printf(printer->pretty, "%s : ", functor->name);
            print_module_type(printer, functor->param);
        }
        pretty_text(printer->pretty, ")");
        module = functor->result;
    }
    pretty_close(printer->pretty);
    return module;
}

static void print_functor(Printer *printer, const Module *module) {
    const char *outside = printer->outside;
    if (!outside)
        printer->outside = printer->inside;
    pretty_open(printer->pretty, BOX_PLAIN, 2);
    do {
        if (has_named_parameter(module)) {
            module = print_named_parameters(printer, module);
            pretty_break(printer->pretty, 1, 0);
        } else {
            print_simple_module_type(printer, module->functor->param);
            pretty_text(printer->pretty, " ");
            module = module->functor->result;
        }
        pretty_text(printer->pretty, "->");
        pretty_break(printer->pretty, 1, 0);
    } while (module->functor && !module->named);
    print_module_type(printer, module);
    pretty_close(printer->pretty);
    printer->outside = outside;
}

static void print_module_type(Printer *printer, const Module *module) {
    if (module->named && !is_nameless(module->named->path))
        pretty_text(printer->pretty, printer_path(printer, module->named->path));
    else if (module->functor)
        print_functor(printer, module);
    else
        print_signature(printer, module);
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
            pretty_text(printer->pretty, printer_path(printer, ((const Module *)member.meaning)->path));
        else
            print_module_type(printer, member.meaning);
        break;
    case SPACE_SIGNATURE:
        open_entry(printer, "module type ", member.name, "=");
        print_module_type(printer, member.meaning);
        break;
    case SPACE_TYPE: print_decl(printer, member.meaning, member.keyword); return;
    default: return;
    }
    pretty_close(printer->pretty);
}

const char *member_text(Infer *infer, Member member) {
    Buffer out = {0};
    Pretty pretty = {.out = &out, .is_one_line = true};
    const char *inside = member.space == SPACE_TYPE ? ((const TypeDecl *)member.meaning)->module : "";
    print_member(&(Printer){.infer = infer, .pretty = &pretty, .inside = inside}, member);
    pretty_finish(&pretty);
    const char *text = arena_strdup(infer->arena, buffer_text(&out));
    buffer_release(&out);
    return text;
}
