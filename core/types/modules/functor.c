/* Defining functors and applying them. */
#include "core/syntax/parser.h"
#include "core/types/modules/modules.h"

#include <stdlib.h>

const char *functor_result_path(Infer *infer, const Module *functor) {
    return arena_printf(infer->arena, "%s(%s)", functor->path, functor->functor->param ? functor->functor->name : "");
}

static Module *copy_as_parameter(Infer *infer, Module *signature, Span span) {
    Substitution substitution = {infer, span, .is_permanent = !infer->is_local, .is_parameter = true};
    return module_copy(&substitution, signature, signature->path);
}

Module *functor_begin(Infer *infer, const FunctorParam *param, const char *path, Span span) {
    Module *module = module_create(infer, path, !infer->is_local);
    Functor *functor = module->functor = ARENA_NEW(module->arena, Functor);
    functor->name = arena_strdup(module->arena, param->name);
    if (!param->signature)
        return module;
    Module *signature = check_signature(infer, param->signature, param->name);
    functor->param = signature ? copy_as_parameter(infer, signature, span) : NULL;
    if (!functor->param)
        return NULL;
    scope_bind(infer, SPACE_MODULE, param->name, functor->param);
    return module;
}

/* Of the names that the body has looked up, those that mean the same outside it. */
static Module *gather_closure(Infer *infer, size_t first_mention) {
    Module *closure = module_create(infer, "", !infer->is_local);
    size_t end = infer->mentions.count;
    const char *wanted_file = infer->checker->wanted_file; /* the name of an inner module asks for no file */
    for (size_t i = first_mention; i < end; i++) {
        Member mention = infer->mentions.items[i];
        if (scope_find(infer, mention.space, mention.name) == mention.meaning ||
            module_get(&infer->checker->fallbacks, mention.space, mention.name) == mention.meaning)
            module_set(closure, mention.space, mention.name, mention.meaning);
    }
    infer->mentions.count = end;
    infer->checker->wanted_file = wanted_file;
    return closure;
}

static Template *make_template(Infer *infer, const Module *module, FunctorText text, size_t first_mention) {
    if (text.span.source->original)
        text.span.source = text.span.source->original;
    if (!module->is_local)
        LIST_PUSH(NULL, &infer->checker->functor_sources, source_retain(text.span.source));
    Template template = {text, gather_closure(infer, first_mention), module->functor, infer->home->module};
    return arena_copy(module->arena, &template, sizeof template);
}

/* The result has types of its own, even where the body only names a module. */
static Module *check_body(Infer *infer, ModuleExpr *body, const char *path) {
    Module *result = check_module_expr(infer, body, path, &(ItemList){0});
    return result && body->kind == MODULE_PATH ? module_strengthen(infer, result, path, body->span) : result;
}

Module *functor_define(Infer *infer, ModuleExpr *written, const char *path) {
    size_t scope = infer->shadows.count, first_mention = infer->mentions.count;
    bool was_generic = infer->is_generic;
    infer->is_generic = true;
    Module *module = functor_begin(infer, &written->param, path, written->span);
    Module *result = module ? check_body(infer, written->inner, functor_result_path(infer, module)) : NULL;
    infer->is_generic = was_generic;
    scope_leave(infer, scope);
    if (!result)
        return NULL;
    module->functor->result = result;
    if (!was_generic) {
        module->template = make_template(infer, module, written->text, first_mention);
        infer->mentions.count = first_mention;
    }
    return module;
}

/* The functor's result for that argument, which may be NULL, with new types. */
static Module *copy_result(Substitution *substitution, const Module *functor, Module *argument, const char *path) {
    if (argument)
        substitution_pair(substitution, functor->functor->param, argument);
    return module_copy(substitution, functor->functor->result, path);
}

Module *functor_result(Infer *infer, Module *functor, Module *argument, Span span) {
    functor = module_identity(functor);
    argument = module_identity(argument);
    bool is_permanent = !functor->is_local && !argument->is_local;
    Map *known = is_permanent ? &infer->checker->applications : &infer->local_applications;
    const char *key = arena_printf(infer->arena, "%p %p", (void *)functor, (void *)argument);
    Module *result = map_get(known, key);
    if (result)
        return result;

    Application *application = ARENA_NEW(&infer->checker->arena, Application);
    *application = (Application){functor, argument, NULL};
    Substitution substitution = {infer, span, .is_permanent = is_permanent, .application = application};
    result = copy_result(&substitution, functor, argument,
                         arena_printf(infer->arena, "%s(%s)", functor->path, argument->path));
    if (!result)
        return NULL;
    result->application = application;
    application->result = result;
    map_put(known, arena_strdup(result->arena, key), result);
    return result;
}

/* What an instance sets aside while its body is checked. */
typedef struct Surroundings {
    Home *home;
    Module locals;
    ShadowList shadows;
    const Defining *defining;
    size_t warning_count;
    bool is_instance;
} Surroundings;

static Surroundings enter_instance(Infer *infer, Home *home) {
    Surroundings outer = {infer->home,     infer->locals,         infer->shadows,
                          infer->defining, infer->warnings.count, infer->is_instance};
    infer->home = home;
    infer->locals = (Module){.arena = infer->arena};
    infer->shadows = (ShadowList){0};
    infer->defining = NULL;
    infer->is_instance = true;
    return outer;
}

/* The body's warnings were given where it was defined. */
static void leave_instance(Infer *infer, Surroundings outer) {
    module_release(&infer->locals);
    free(infer->shadows.items);
    infer->home = outer.home;
    infer->locals = outer.locals;
    infer->shadows = outer.shadows;
    infer->defining = outer.defining;
    infer->is_instance = outer.is_instance;
    infer_drop_warnings(infer, outer.warning_count);
}

static bool bind_argument(Infer *infer, const Functor *functor, Module *argument, Span span) {
    Module *param = copy_as_parameter(infer, functor->param, span);
    if (!param)
        return false;
    module_link(infer, param, argument);
    scope_bind(infer, SPACE_MODULE, functor->name, param);
    return true;
}

/* Checks the body anew, in the scope where it was written, with the real argument. */
static Module *instantiate(Infer *infer, const Template *template, Module *argument, const ModuleExpr *application,
                           ItemList *code) {
    FunctorText text = template->text;
    text.span.source = source_copy_for(infer->phrase_span.source, text.span.source);
    ModuleExpr *body = parse_functor_text(infer->arena, text, application->depth, infer->diag);
    if (!body)
        return NULL;
    Surroundings outer = enter_instance(infer, &(Home){.scope = *template->closure, .module = template->library});
    Module *instance = NULL;
    if (!argument || bind_argument(infer, template->functor, argument, application->span))
        instance = check_module_expr(infer, body, template->functor->result->path, code);
    leave_instance(infer, outer);
    if (!instance && !infer->is_instance && !infer->has_too_many_modules)
        diag_label(infer->diag, application->span, "the functor is applied here");
    return instance;
}

static bool check_argument_of(Infer *infer, Module *module, Module *argument, const ModuleExpr *written) {
    const Functor *functor = module->functor;
    const char *name = quoted_source(infer, written->inner->span, "this");
    if (!functor)
        return diag_error(infer->diag, written->inner->span, "%s is not a functor, so it takes no argument", name);
    if (!functor->param)
        return !argument || diag_error(infer->diag, written->argument->span, "the argument of %s must be ()", name);
    if (!argument)
        return diag_error(infer->diag, written->span, "%s needs a module as its argument, not ()", name);
    return module_match(&(Substitution){infer, .span = written->argument->span}, argument, functor->param,
                        "this module does not match the functor's parameter");
}

static bool is_applicative(const Module *functor, const Module *argument) {
    return argument && !is_nameless(functor->path) && !is_nameless(argument->path);
}

/* F(X) makes the same types each time, so a module that is defined as it has abbreviations of those. Without a name
 * for F or for X, the types are new. */
static Module *make_view(Infer *infer, Module *functor, Module *argument, const char *path, Span span) {
    if (!is_applicative(functor, argument))
        return copy_result(&(Substitution){infer, span, .is_permanent = !infer->is_local}, functor, argument,
                           path ? path : NAMELESS);
    Module *result = functor_result(infer, functor, argument, span);
    Module *view = result ? module_strengthen(infer, result, path ? path : result->path, span) : NULL;
    if (view && !path)
        view->identity = result;
    return view;
}

Module *functor_apply(Infer *infer, ModuleExpr *written, const char *path, ItemList *code) {
    Module *argument = written->argument ? check_module_expr(infer, written->argument, NULL, code) : NULL;
    Module *functor = argument || !written->argument ? check_module_expr(infer, written->inner, NULL, code) : NULL;
    if (!functor || !check_argument_of(infer, functor, argument, written))
        return NULL;
    Module *view = make_view(infer, functor, argument, path, written->span);
    if (!view || infer->is_generic)
        return view;
    if (!functor->template) {
        diag_error(infer->diag, written->inner->span, "the definition of this functor is out of reach");
        return NULL;
    }
    Module *instance = instantiate(infer, functor->template, argument, written, code);
    if (!instance)
        return NULL;
    module_link(infer, view, instance);
    if (is_applicative(functor, argument))
        module_link_types(infer, functor_result(infer, functor, argument, written->span), instance);
    return view;
}
