/* What the toplevel says about a phrase that has run, and about a name that it is asked to describe. */
#include "core/types/scope.h"
#include "core/types/show.h"

#include <ctype.h>
#include <string.h>

AnswerList checker_answers(Checker *checker, Arena *arena, const Item *item) {
    AnswerList answers = {0};
    if (item->type)
        LIST_PUSH(arena, &answers, (Answer){.type = item->type, .is_result = true});
    for (size_t i = 0; i < checker->answered.count; i++) {
        const Member *member = &checker->answered.items[i];
        const Binder *binder = member->space == SPACE_VALUE ? member->meaning : NULL;
        if (is_listed(*member))
            LIST_PUSH(
                arena, &answers,
                (Answer){.member = member, .type = binder ? binder->type : NULL, .binder = binder_origin(binder)});
    }
    return answers;
}

void checker_open_answer(Checker *checker, const Answer *answer, Pretty *pretty) {
    Arena scratch = {0};
    Infer infer;
    infer_begin(&infer, checker, &scratch, NULL);
    Printer printer = {.infer = &infer, .pretty = pretty, .is_scheme = true};
    /* A declaration names types as its author just did, so none of them counts as hidden. */
    if (!answer->is_result && answer->member->space == SPACE_TYPE)
        printer.inside = "";
    pretty_open(pretty, BOX_PLAIN, answer->binder ? 2 : 0);
    if (answer->is_result) {
        pretty_text(pretty, "- : ");
        print_type(&printer, answer->type);
        pretty_break(pretty, 1, 0);
    } else {
        print_member(&printer, *answer->member);
    }
    if (answer->type) {
        pretty_text(pretty, answer->is_result ? "=" : " =");
        pretty_break(pretty, 1, 0);
    }
    infer_end(&infer);
    arena_release(&scratch);
}

const char *checker_qualifier(Checker *checker, Arena *arena, const Constructor *constructor) {
    const TypeDecl *owner = constructor->owner;
    if (!*constructor->module || is_nameless(constructor->module) || is_inline_record(owner))
        return "";
    const Module *scope = &checker->session.scope;
    bool is_in_scope = owner->fields.count > 0
                           ? module_get(scope, SPACE_FIELD, owner->fields.items[0]->name) == owner->fields.items[0]
                           : module_get(scope, SPACE_CONSTRUCTOR, constructor->name) == constructor;
    return is_in_scope && owner->primitive != PRIMITIVE_EXN ? "" : arena_printf(arena, "%s.", constructor->module);
}

/* A constructor or a field is described by its type. */
static Member member_to_describe(Member member) {
    const TypeDecl *owner = member.space == SPACE_FIELD         ? ((const Field *)member.meaning)->owner
                            : member.space == SPACE_CONSTRUCTOR ? ((const Constructor *)member.meaning)->owner
                                                                : NULL;
    return owner && !is_listed(member) ? member_of(SPACE_TYPE, owner->name, (void *)owner) : member;
}

static void describe(Infer *infer, Member member, Buffer *out) {
    Pretty pretty = {.out = out};
    Printer printer = {.infer = infer, .pretty = &pretty, .is_scheme = true};
    Member shown = member_to_describe(member);
    if (shown.space == SPACE_TYPE)
        printer.inside = ((const TypeDecl *)shown.meaning)->module;
    print_member(&printer, shown);
    pretty_finish(&pretty);
    buffer_putc(out, '\n');
    const Binder *binder = member.space == SPACE_VALUE ? member.meaning : NULL;
    if (binder && binder->doc)
        buffer_printf(out, "%s\n", binder->doc);
}

bool checker_describe(Checker *checker, const char *name, Buffer *out) {
    Arena scratch = {0};
    Infer infer;
    infer_begin(&infer, checker, &scratch, NULL);
    Path path = path_of_text(&scratch, name, strlen(name));
    bool is_found = false;
    for (Space space = 0; space < SPACE_COUNT; space++) {
        void *meaning = space == SPACE_VALUE ? scope_find_value(&infer, &path) : scope_find_path(&infer, space, &path);
        if (meaning && !(space == SPACE_FIELD && is_found))
            describe(&infer, member_of(space, path.name, meaning), out);
        is_found |= meaning != NULL;
    }
    infer_end(&infer);
    arena_release(&scratch);
    return is_found;
}

const Binder *checker_find_value(Checker *checker, const char *name) {
    Arena scratch = {0};
    Infer infer;
    infer_begin(&infer, checker, &scratch, NULL);
    Path path = path_of_text(&scratch, name, strlen(name));
    const Binder *binder = scope_find_value(&infer, &path);
    infer_end(&infer);
    arena_release(&scratch);
    return binder_origin(binder);
}

static Type *without_optional_parameters(Infer *infer, Type *type) {
    type = type_resolve(type);
    if (type->tag != TYPE_ARROW)
        return type;
    Type *result = without_optional_parameters(infer, type->args.items[1]);
    if (type->label.kind == LABEL_OPTIONAL)
        return result;
    Type *arrow = arena_copy(infer->arena, type, sizeof *type);
    arrow->args.items = arena_copy(infer->arena, (Type *[]){type->args.items[0], result}, 2 * sizeof(Type *));
    return arrow;
}

/* A module is not looked for, since that would load it. */
static const char *summarise(Infer *infer, const Path *path, bool is_field) {
    if (isupper((unsigned char)*path->name))
        return scope_find_path(infer, SPACE_CONSTRUCTOR, path) ? "constructor" : "module";
    const Binder *binder = is_field ? NULL : scope_find_value(infer, path);
    const Field *field = scope_find_path(infer, SPACE_FIELD, path);
    if (!binder && !field)
        return scope_find_path(infer, SPACE_TYPE, path) ? "type" : NULL;
    Buffer text = {0};
    Pretty pretty = {.out = &text, .is_one_line = true};
    Type *type = without_optional_parameters(infer, binder ? binder->type : field->type);
    print_type(&(Printer){.infer = infer, .pretty = &pretty, .is_scheme = true}, type);
    pretty_finish(&pretty);
    const char *summary = arena_strdup(infer->arena, buffer_text(&text));
    buffer_release(&text);
    return summary;
}

const char *checker_summarise(Checker *checker, Arena *arena, const char *name, bool is_field) {
    Infer infer;
    infer_begin(&infer, checker, arena, NULL);
    Path path = path_of_text(arena, name, strlen(name));
    const char *summary = summarise(&infer, &path, is_field);
    infer_end(&infer);
    return summary;
}
