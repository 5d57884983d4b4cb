/* From written types, declarations and vector kinds to the types of kernel code.
 *
 * A ref has the type of its contents, since kernels read one with or without `!`; refs/ tells the two apart. */
#include "core/kernel/check/state.h"
#include "core/types/checker.h"

#include <string.h>

/* A declaration that is being written out, with what its variables stand for. */
typedef struct Expansion {
    const struct Expansion *outer;
    const TypeDecl *decl;
    KTypeList args;
    bool is_stored; /* it can live in a vector, where `float` has 64 bits */
} Expansion;

typedef struct Translator {
    KTypes *types;
    Span span;
    int budget;
    bool has_wide_ints;
    KCheck *check;       /* which has the type exn; NULL where that cannot be used */
    const char *problem; /* the first thing that kernels lack, or NULL */
} Translator;

static KType *translate(Translator *translator, Type *type, const Expansion *expansion);

static KType *open_type(Translator *translator, KSet allowed) {
    return ktype_open(translator->types, allowed, translator->span);
}

static KType *lacking(Translator *translator, const char *what) {
    translator->problem = translator->problem ? translator->problem : what;
    return open_type(translator, KSET_ANY);
}

static KTypeList translate_all(Translator *translator, TypeList types, const Expansion *expansion) {
    KTypeList list = {0};
    for (size_t i = 0; i < types.count; i++) {
        KType *type = translate(translator, types.items[i], expansion);
        LIST_PUSH(translator->types->arena, &list, type);
    }
    return list;
}

static KType *translate_payload(Translator *translator, const Constructor *constructor, const Expansion *expansion) {
    KTypeList args = translate_all(translator, constructor->args, expansion);
    if (args.count > 1)
        return ktype_compound(translator->types, KTYPE_TUPLE, args);
    return args.count ? args.items[0] : open_type(translator, KSET(KTYPE_UNIT));
}

static KType *expand(Translator *translator, const TypeDecl *decl, KTypeList args, const Expansion *outer) {
    Arena *arena = translator->types->arena;
    for (const Expansion *enclosing = outer; enclosing; enclosing = enclosing->outer)
        if (enclosing->decl == decl)
            return lacking(translator, arena_printf(arena, "the recursive type %s", decl->name));
    Expansion expansion = {outer, decl, args, decl->kind || (outer && outer->is_stored)};
    if (decl->manifest)
        return translate(translator, decl->manifest, &expansion);
    KTypeList parts = {0};
    if (decl->form == DECL_RECORD)
        parts = translate_all(translator, decl->constructors.items[0]->args, &expansion);
    for (size_t i = 0; decl->form == DECL_VARIANT && i < decl->constructors.count; i++) {
        KType *payload = translate_payload(translator, decl->constructors.items[i], &expansion);
        LIST_PUSH(arena, &parts, payload);
    }
    KType *type = ktype_compound(translator->types, decl->form == DECL_RECORD ? KTYPE_RECORD : KTYPE_VARIANT, parts);
    type->decl = decl;
    type->args = args;
    type->origin = translator->span;
    return type;
}

static KType *translate_memory(Translator *translator, KType *element, KSet storage, bool is_array) {
    if (!ktype_narrow(translator->types, element, is_array ? KSET_ELEMENT : KSET_DATA))
        return lacking(translator, is_array ? "an array of functions" : "a vector of vectors, arrays or functions");
    KType *type = ktype_memory(translator->types, element, storage);
    type->is_array = is_array;
    type->origin = translator->span;
    return type;
}

/* Its two fields are one type, so whatever decides the width of either decides both. */
static KType *complex_of(KTypes *types, KType *part) {
    KTypeList parts = {0};
    LIST_PUSH(types->arena, &parts, part);
    LIST_PUSH(types->arena, &parts, part);
    KType *type = ktype_compound(types, KTYPE_RECORD, parts);
    type->decl = types->complex_decl;
    type->origin = part->origin;
    return type;
}

static KType *plain_float(Translator *translator, const Expansion *expansion) {
    KType *type = open_type(translator, expansion && expansion->is_stored ? KSET(KTYPE_FLOAT64) : KSET_FLOAT);
    type->prefers_wide = true;
    return type;
}

/* On the host, `int vector` and `float vector` are the types of the narrow kinds, so those spellings take them too. */
static KSet storage_of(const TypeDecl *element) {
    while (element && !element->primitive && element->manifest && element->params.count == 0)
        element = type_resolve(element->manifest)->decl;
    if (!element || element->primitive == PRIMITIVE_INT || element->primitive == PRIMITIVE_FLOAT)
        return KSET_STORAGE;
    return element->primitive == PRIMITIVE_NARROW ? kset_storage(scalar_named(element->name)) : KSET(KTYPE_WHOLE);
}

/* `first` is the declaration that the first argument names, or NULL. */
static KType *translate_named(Translator *translator, const TypeDecl *decl, KTypeList args, const TypeDecl *first,
                              const Expansion *expansion) {
    while (args.count < decl->params.count)
        LIST_PUSH(translator->types->arena, &args, open_type(translator, KSET_ANY));
    KType *contents = args.count ? args.items[0] : NULL;
    switch (decl->primitive) {
    case PRIMITIVE_INT: return open_type(translator, translator->has_wide_ints ? KSET_INTEGER : KSET(KTYPE_INT32));
    case PRIMITIVE_INT32:
    case PRIMITIVE_INT64:
    case PRIMITIVE_NARROW:
    case PRIMITIVE_FLOAT32:
    case PRIMITIVE_FLOAT64: return open_type(translator, kset_element(scalar_named(decl->name)));
    case PRIMITIVE_FLOAT: return plain_float(translator, expansion);
    case PRIMITIVE_COMPLEX: return complex_of(translator->types, plain_float(translator, expansion));
    case PRIMITIVE_COMPLEX32: return complex_of(translator->types, open_type(translator, KSET(KTYPE_FLOAT32)));
    case PRIMITIVE_COMPLEX64: return complex_of(translator->types, open_type(translator, KSET(KTYPE_FLOAT64)));
    case PRIMITIVE_BOOL: return open_type(translator, KSET(KTYPE_BOOL));
    case PRIMITIVE_CHAR: return open_type(translator, KSET(KTYPE_CHAR));
    case PRIMITIVE_UNIT: return open_type(translator, KSET(KTYPE_UNIT));
    case PRIMITIVE_REF: return contents;
    case PRIMITIVE_VECTOR:
    case PRIMITIVE_ARRAY:
        return translate_memory(translator, contents, storage_of(first), decl->primitive == PRIMITIVE_ARRAY);
    case PRIMITIVE_LIST: return lacking(translator, "a list");
    case PRIMITIVE_EXN:
        return translator->check ? kcheck_exception_type(translator->check) : lacking(translator, "an exception");
    default: break;
    }
    bool is_data = decl->primitive == PRIMITIVE_NONE || decl->primitive == PRIMITIVE_OPTION;
    if (decl->form == DECL_TAGS)
        return lacking(translator, "a polymorphic variant");
    if (is_data && (decl->manifest || decl->constructors.count > 0) && !decl->is_opaque)
        return expand(translator, decl, args, expansion);
    const char *module = is_data ? decl->module : "";
    return lacking(translator,
                   arena_printf(translator->types->arena, "the type %s%s%s", module, *module ? "." : "", decl->name));
}

static KType *translate(Translator *translator, Type *type, const Expansion *expansion) {
    if (--translator->budget < 0)
        return lacking(translator,
                       arena_printf(translator->types->arena, "a type of more than %d parts", KTYPE_MAX_NODES));
    type = type_resolve(type);
    for (size_t i = 0; expansion && i < MIN(expansion->args.count, expansion->decl->params.count); i++)
        if (type_resolve(expansion->decl->params.items[i]) == type)
            return expansion->args.items[i];
    if (type->tag == TYPE_ROW)
        return lacking(translator, "a polymorphic variant");
    if (type->tag == TYPE_VAR || type->tag == TYPE_ARROW)
        return open_type(translator, type->tag == TYPE_VAR ? KSET_ANY : KSET(KTYPE_FUNCTION));
    KTypeList args = translate_all(translator, type->args, expansion);
    if (type->tag == TYPE_TUPLE)
        return ktype_compound(translator->types, KTYPE_TUPLE, args);
    const TypeDecl *first = args.count ? type_resolve(type->args.items[0])->decl : NULL;
    return translate_named(translator, type->decl, args, first, expansion);
}

static Translator translator_at(KTypes *types, Span span) {
    return (Translator){.types = types, .span = span, .budget = KTYPE_MAX_NODES};
}

static Translator translator_in(KCheck *check, Span span) {
    Translator translator = translator_at(&check->types, span);
    translator.check = check;
    return translator;
}

static KType *reported(KCheck *check, const Translator *translator, KType *type, const TypeDecl *whole) {
    if (translator->problem && kcheck_refuse(check, translator->span, translator->problem) && whole &&
        whole->form == DECL_RECORD && !strstr(translator->problem, "recursive"))
        diag_note(check->diag, "it is a part of the type %s", whole->name);
    return type;
}

KType *kcheck_host_type(KCheck *check, Type *type, Span span) {
    Translator translator = translator_in(check, span);
    return reported(check, &translator, translate(&translator, type, NULL), NULL);
}

KType *kcheck_declared_type(KCheck *check, const TypeDecl *decl, Span span) {
    Translator translator = translator_in(check, span);
    return reported(check, &translator, translate_named(&translator, decl, (KTypeList){0}, NULL, NULL), decl);
}

KType *kcheck_payload_type(KCheck *check, const Constructor *exception, Span span, const char **lacking) {
    Translator translator = translator_at(&check->types, span);
    translator.has_wide_ints = check->has_wide_ints;
    KType *payload = translate_payload(&translator, exception, NULL);
    *lacking = translator.problem;
    if (*lacking && strcmp(*lacking, "the type string") == 0)
        *lacking = "a string";
    for (size_t i = 0; i < exception->args.count; i++)
        if (type_resolve(exception->args.items[i])->tag == TYPE_ARROW)
            *lacking = "a function";
    return payload;
}

KType *ktype_of_decl(KTypes *types, const TypeDecl *decl, Span span, const char **problem) {
    Translator translator = translator_at(types, span);
    translator.problem = *problem;
    KType *type = translate_named(&translator, decl, (KTypeList){0}, NULL, NULL);
    *problem = translator.problem;
    return type;
}

const TypeDecl *kcheck_option_decl(KCheck *check) {
    return checker_primitive(vm_checker(check->vm), PRIMITIVE_OPTION);
}

const TypeDecl *annotated_decl(const Pattern *pattern) {
    return pattern->kind == PATTERN_TYPED ? pattern->type->decl : NULL;
}

KTypes ktypes_of_session(Vm *vm, Arena *arena, KTypeTrail *trail) {
    return (KTypes){arena, trail, checker_primitive(vm_checker(vm), PRIMITIVE_COMPLEX)};
}

static KType *element_of_kind(KTypes *types, const Kind *kind) {
    if (kind->tag == KIND_COMPLEX)
        return complex_of(types, element_of_kind(types, kind->parts.items[0].kind));
    if (!kind->decl)
        return ktype_open(types, kset_element(kind->scalar), NO_SPAN);
    Translator translator = translator_at(types, NO_SPAN);
    return translate_named(&translator, kind->decl, (KTypeList){0}, NULL, NULL);
}

KType *ktype_of_vector(KTypes *types, const Kind *kind) {
    return ktype_memory(types, element_of_kind(types, kind), kset_storage(kind->scalar));
}

/* 'a is one type throughout a function. */
static KType *named_variable(KCheck *check, const char *name) {
    Instance *instance = check->instance;
    for (size_t i = 0; i < instance->type_names.count; i++)
        if (strcmp(instance->type_names.items[i].name, name) == 0)
            return instance->type_names.items[i].type;
    KType *type = kcheck_open(check, KSET_ANY);
    LIST_PUSH(check->arena, &instance->type_names, (TypeName){name, type});
    return type;
}

static KType *unknown_type(KCheck *check, const TypeExpr *annotation) {
    static const char *const known[] = {"complex32", "complex64", "vector", "array"};
    Suggestion suggestion = {.wanted = annotation->path.name};
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++)
        suggestion_offer(&suggestion, scalar_info(type)->name);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        suggestion_offer(&suggestion, known[i]);
    if (kcheck_fail(check, annotation->path.span, "unbound type %s", path_show(check->arena, &annotation->path))) {
        diag_suggest(check->diag, &suggestion);
        if (!suggestion.best)
            diag_hint(check->diag,
                      "the numbers are int32, int64, float32 and float64, as in `(v : float32 vector)`; a vector may "
                      "also hold int8, uint8, int16, uint16, uint32, float16, bfloat16, complex32 or complex64");
    }
    return kcheck_open(check, KSET_ANY);
}

KType *kcheck_annotation(KCheck *check, const TypeExpr *annotation) {
    if (annotation->kind == TYPE_EXPR_VAR)
        return named_variable(check, annotation->path.name);
    if (annotation->kind == TYPE_EXPR_ANY || annotation->kind == TYPE_EXPR_ARROW)
        return ktype_open(&check->types, annotation->kind == TYPE_EXPR_ANY ? KSET_ANY : KSET(KTYPE_FUNCTION),
                          annotation->span);
    if (annotation->kind == TYPE_EXPR_ROW || annotation->kind == TYPE_EXPR_ALIAS) {
        kcheck_refuse(check, annotation->span,
                      annotation->kind == TYPE_EXPR_ROW ? "a polymorphic variant" : "`as` in a type");
        return kcheck_open(check, KSET_ANY);
    }
    KTypeList args = {0};
    for (size_t i = 0; i < annotation->args.count; i++) {
        KType *arg = kcheck_annotation(check, annotation->args.items[i]);
        LIST_PUSH(check->arena, &args, arg);
    }
    const TypeDecl *decl = annotation->decl;
    if (annotation->kind == TYPE_EXPR_TUPLE)
        return ktype_compound(&check->types, KTYPE_TUPLE, args);
    if (!decl)
        return unknown_type(check, annotation);
    if (args.count != decl->params.count &&
        kcheck_fail(check, annotation->span, "the type %s takes %zu argument%s, but is given %zu", decl->name,
                    decl->params.count, decl->params.count == 1 ? "" : "s", args.count))
        diag_hint(check->diag, "the element's type comes first, as in `float32 vector`");
    Translator translator = translator_in(check, annotation->span);
    translator.has_wide_ints = check->has_wide_ints && decl->primitive == PRIMITIVE_INT;
    const TypeDecl *first = args.count ? annotation->args.items[0]->decl : NULL;
    return reported(check, &translator, translate_named(&translator, decl, args, first, NULL), decl);
}
