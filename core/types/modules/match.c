/* Whether a module matches a signature, and if not, which item is at fault. */
#include "core/types/modules/modules.h"

#include <string.h>

typedef struct Matcher {
    Substitution *substitution;
    Infer *infer;
    const char *heading;
    const char *path; /* of the inner module that is being matched, or "" */
} Matcher;

static const char *const item_words[SPACE_COUNT] = {
    [SPACE_VALUE] = "value", [SPACE_CONSTRUCTOR] = "exception", [SPACE_FIELD] = "field",
    [SPACE_TYPE] = "type",   [SPACE_MODULE] = "module",         [SPACE_SIGNATURE] = "module type",
};

static bool refuse(const Matcher *matcher, Member member, const char *fault) {
    Infer *infer = matcher->infer;
    if (!modules_fit(infer, matcher->substitution->span))
        return false;
    const char *name = module_path_of(infer, matcher->path, value_name_text(infer->arena, member.name));
    infer->diag->title = "Type error";
    return diag_error(infer->diag, matcher->substitution->span, "%s: the %s %s %s", matcher->heading,
                      item_words[member.space], name, fault);
}

static bool refuse_different(const Matcher *matcher, Member wanted, void *found, const char *fault) {
    Infer *infer = matcher->infer;
    refuse(matcher, wanted, fault);
    diag_note(infer->diag, "found:    %s", member_text(infer, member_of(wanted.space, wanted.name, found)));
    diag_note(infer->diag, "expected: %s", member_text(infer, member_of(wanted.space, wanted.name, wanted.meaning)));
    return false;
}

static void offer_member(void *suggestion, Member member) {
    suggestion_offer(suggestion, member.name);
}

static bool refuse_missing(const Matcher *matcher, Module *module, Member wanted) {
    Infer *infer = matcher->infer;
    refuse(matcher, wanted, "is missing");
    diag_note(infer->diag, "expected: %s", member_text(infer, member_of(wanted.space, wanted.name, wanted.meaning)));
    Suggestion suggestion = {.wanted = wanted.name};
    scope_each(infer, module, wanted.space, offer_member, &suggestion);
    if (suggestion.best)
        diag_hint(infer->diag, "the module has %s", suggestion.best);
    return false;
}

/* A part of a declaration, as a function of its parameters: (params) -> part, which is generic. */
static Type *with_params(Infer *infer, const TypeDecl *decl, Type *part) {
    Type *params = type_new(infer->arena, TYPE_TUPLE, 0);
    params->args = decl->params;
    return type_arrow(infer, (Label){0}, params, part);
}

static bool same_part(const Matcher *matcher, const TypeDecl *decl, Type *part, const TypeDecl *wanted,
                      Type *wanted_part) {
    Infer *infer = matcher->infer;
    Type *found = with_params(infer, decl, part);
    Type *expected = with_params(infer, wanted, substitute_type(matcher->substitution, wanted_part));
    size_t mark = infer->trail.count;
    bool is_same = type_subsumes(infer, found, expected, &infer->phrase_span);
    type_undo(infer, mark);
    return is_same;
}

static bool same_representation(const Matcher *matcher, const TypeDecl *decl, const TypeDecl *wanted);

static bool same_constructor(const Matcher *matcher, const Constructor *constructor, const Constructor *wanted) {
    if (inline_record_of(constructor) && inline_record_of(wanted))
        return same_representation(matcher, inline_record_of(constructor), inline_record_of(wanted));
    bool is_same = constructor->args.count == wanted->args.count;
    for (size_t i = 0; is_same && i < wanted->args.count; i++)
        is_same =
            same_part(matcher, constructor->owner, constructor->args.items[i], wanted->owner, wanted->args.items[i]);
    return is_same;
}

static bool same_representation(const Matcher *matcher, const TypeDecl *decl, const TypeDecl *wanted) {
    bool is_same = decl->fields.count == wanted->fields.count && decl->constructors.count == wanted->constructors.count;
    for (size_t i = 0; is_same && i < wanted->fields.count; i++)
        is_same = strcmp(decl->fields.items[i]->name, wanted->fields.items[i]->name) == 0 &&
                  decl->fields.items[i]->is_mutable == wanted->fields.items[i]->is_mutable;
    for (size_t i = 0; is_same && i < wanted->constructors.count; i++) {
        const Constructor *constructor = decl->constructors.items[i], *other = wanted->constructors.items[i];
        is_same = (wanted->fields.count > 0 || strcmp(constructor->name, other->name) == 0) &&
                  same_constructor(matcher, constructor, other);
    }
    return is_same;
}

static bool has_manifest(const Matcher *matcher, const TypeDecl *decl, const TypeDecl *wanted) {
    if (wanted->form == DECL_ALIAS)
        return same_part(matcher, decl, decl->self, wanted, wanted->manifest);
    if (!is_private_abbreviation(wanted) || same_part(matcher, decl, decl->self, wanted, wanted->manifest))
        return true;
    const TypeDecl *head = type_decl(matcher->infer, decl->self);
    return head && is_private_abbreviation(head) && same_part(matcher, head, head->manifest, wanted, wanted->manifest);
}

/* What is wrong with the declaration, or NULL. */
static const char *find_fault(const Matcher *matcher, const TypeDecl *decl, const TypeDecl *wanted) {
    if (decl->params.count != wanted->params.count)
        return "has another number of parameters";
    if (!has_manifest(matcher, decl, wanted))
        return "is another type";
    if (wanted->form == DECL_VARIANT || wanted->constructors.count > 0) {
        const TypeDecl *real = type_representation(matcher->infer, decl);
        if (!real || !same_representation(matcher, real, wanted))
            return wanted->fields.count > 0 ? "has other fields" : "has other constructors";
        if (real->is_private && !wanted->is_private)
            return "is private";
    }
    for (size_t i = 0; wanted->form == DECL_ABSTRACT && !matcher->infer->is_instance && i < decl->params.count; i++)
        if (decl->params.items[i]->is_invariant && !wanted->params.items[i]->is_invariant)
            return "is not covariant";
    return NULL;
}

static bool match_type(const Matcher *matcher, const TypeDecl *decl, Member member) {
    const TypeDecl *wanted = member.meaning;
    const char *fault = NULL;
    if (!member.is_alias)
        fault = find_fault(matcher, decl, wanted);
    else if (!same_part(matcher, decl, decl->self, wanted, wanted->self))
        fault = "is another type";
    return !fault || refuse_different(matcher, member, (void *)decl, fault);
}

static bool match_value(const Matcher *matcher, const Binder *binder, Member member) {
    Infer *infer = matcher->infer;
    Type *wanted = substitute_type(matcher->substitution, ((const Binder *)member.meaning)->type);
    if (type_subsumes(infer, binder->type, wanted, &infer->phrase_span))
        return true;
    return refuse(matcher, member,
                  arena_printf(infer->arena, "has type %s, but %s was expected", type_text(infer, binder->type),
                               type_text(infer, wanted)));
}

static bool match_members(Matcher matcher, Module *module, Module *signature);

static bool match_afresh(Matcher matcher, Module *module, Module *signature) {
    matcher.substitution = &(Substitution){matcher.infer, .span = matcher.substitution->span};
    substitution_pair(matcher.substitution, signature, module);
    return match_members(matcher, module, signature);
}

/* Two module types are the same if each matches the other. */
static bool match_signature(Matcher matcher, Module *found, Module *wanted) {
    Module *copy = module_copy(matcher.substitution, wanted, wanted->path);
    substitution_add(matcher.substitution, (Image){wanted, .to = found});
    return copy && match_afresh(matcher, found, copy) && match_afresh(matcher, copy, found);
}

/* The functor must take what the signature's would be given, and then give what the signature's would. */
static bool match_functor(Matcher matcher, Module *module, const Functor *wanted) {
    Substitution *substitution = matcher.substitution;
    Module *result = module->functor->result;
    if (wanted->param) {
        Module *argument = module_copy(substitution, wanted->param, wanted->param->path);
        Matcher inverse = matcher;
        inverse.heading = arena_printf(matcher.infer->arena, "%s, as the functor asks for more", matcher.heading);
        if (!argument || !match_afresh(inverse, argument, module->functor->param))
            return false;
        result = functor_result(matcher.infer, module, argument, substitution->span);
    }
    if (!result)
        return false;
    substitution_pair(substitution, wanted->result, result);
    return match_members(matcher, result, wanted->result);
}

static bool match_member(const Matcher *matcher, Module *module, Member member) {
    Infer *infer = matcher->infer;
    void *found = scope_member(infer, module, member.space, member.name);
    if (!found || !is_listed(member_of(member.space, member.name, found)))
        return refuse_missing(matcher, module, member);
    Matcher inner = *matcher;
    switch (member.space) {
    case SPACE_VALUE: return match_value(matcher, found, member);
    case SPACE_TYPE: return match_type(matcher, found, member);
    case SPACE_CONSTRUCTOR:
        return same_constructor(matcher, found, member.meaning) ||
               refuse_different(matcher, member, found, "has other arguments");
    default: inner.path = module_path_of(infer, matcher->path, member.name);
    }
    if (member.space == SPACE_SIGNATURE)
        return match_signature(inner, found, member.meaning);
    if (!member.is_alias)
        return match_members(inner, found, member.meaning);
    Module *wanted = substitute_module(matcher->substitution, member.meaning);
    return found == wanted || infer->is_instance ||
           refuse(matcher, member, arena_printf(infer->arena, "is not %s", wanted->path));
}

static const char *sort_of(const Module *module) {
    if (!module->functor)
        return "a structure";
    return module->functor->param ? "a functor" : "a functor of ()";
}

static bool match_members(Matcher matcher, Module *module, Module *signature) {
    Infer *infer = matcher.infer;
    if (strcmp(sort_of(module), sort_of(signature)) != 0)
        return diag_error(infer->diag, matcher.substitution->span, "%s: %s is %s, but %s was expected", matcher.heading,
                          *matcher.path ? matcher.path : "it", sort_of(module), sort_of(signature));
    if (signature->functor)
        return match_functor(matcher, module, signature->functor);
    /* Types come first, since a value's type may be wrong only because one of them is. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < signature->members.count; i++) {
            Member member = signature->members.items[i];
            member.is_silent = false;
            if ((member.space == SPACE_VALUE) != pass || !is_listed(member) || module_is_shadowed(signature, member))
                continue;
            if (!modules_fit(infer, matcher.substitution->span) || !match_member(&matcher, module, member))
                return false;
        }
    }
    return true;
}

bool module_match(Substitution *substitution, Module *module, Module *signature, const char *heading) {
    substitution_pair(substitution, signature, module);
    return match_members((Matcher){substitution, substitution->infer, heading, ""}, module, signature);
}

bool module_match_type(Substitution *substitution, const TypeDecl *decl, const TypeDecl *wanted, const char *heading) {
    Matcher matcher = {substitution, substitution->infer, heading, ""};
    return match_type(&matcher, decl, member_of(SPACE_TYPE, decl->name, (void *)wanted));
}

bool check_reexport(Infer *infer, TypeDecl *decl, Span span) {
    const Type *manifest = type_resolve(decl->manifest);
    bool has_same_params = manifest->decl && manifest->args.count == decl->params.count;
    for (size_t i = 0; has_same_params && i < decl->params.count; i++)
        has_same_params = type_resolve(manifest->args.items[i]) == decl->params.items[i];
    if (!has_same_params)
        return diag_error(infer->diag, span, "%s can only repeat a variant or a record, with the same parameters",
                          decl->name);
    const char *heading =
        arena_printf(infer->arena, "%s does not repeat %s", decl->name, type_text(infer, decl->manifest));
    if (!module_match_type(&(Substitution){infer, .span = span}, manifest->decl, decl, heading))
        return false;
    type_link_decl(infer, decl, manifest->decl);
    for (size_t i = 0; i < decl->constructors.count; i++)
        if (inline_record_of(decl->constructors.items[i]))
            ((TypeDecl *)inline_record_of(decl->constructors.items[i]))->form = DECL_ALIAS;
    return true;
}
