/* The checker's life, and a phrase's: checked, made to outlive its cell, then committed or rolled back. */
#include "core/syntax/parser.h"
#include "core/types/infer.h"

#include <stdlib.h>
#include <string.h>

Checker *checker_create(ModuleLoader loader, Sink *sink) {
    Checker *checker = memory_alloc(sizeof *checker);
    checker->loader = loader;
    checker->sink = sink;
    checker->session.scope.arena = checker->fallbacks.arena = checker->own_types.arena = &checker->arena;
    checker->files.arena = &checker->arena;
    checker->home = &checker->session;
    checker->gateway = checker_new_module(checker, "Sarek");
    checker->stdlib = checker_new_module(checker, "Stdlib");
    map_put(&checker->library, checker->stdlib->path, checker->stdlib);
    predefine(checker);
    return checker;
}

void checker_destroy(Checker *checker) {
    for (size_t i = 0; i < checker->modules.count; i++)
        module_release(checker->modules.items[i]);
    module_release(&checker->session.scope);
    module_release(&checker->fallbacks);
    module_release(&checker->files);
    module_release(&checker->own_types);
    map_release(&checker->library);
    map_release(&checker->declarations);
    map_release(&checker->homonyms);
    map_release(&checker->instances);
    map_release(&checker->applications);
    for (size_t i = 0; i < COUNT_OF(checker->tags); i++)
        map_release(&checker->tags[i]);
    for (size_t i = 0; i < checker->functor_sources.count; i++)
        source_release(checker->functor_sources.items[i]);
    free(checker->functor_sources.items);
    free(checker->modules.items);
    free(checker->library_binders.items);
    arena_release(&checker->arena);
    free(checker);
}

void infer_begin(Infer *infer, Checker *checker, Arena *arena, Diag *diag) {
    const Module *module = checker->home->module;
    *infer = (Infer){.checker = checker,
                     .home = checker->home,
                     .arena = arena,
                     .diag = diag,
                     .memory_before = arena->size + checker->arena.size,
                     .locals.arena = arena,
                     .warned.arena = arena,
                     .module_path = module && module != checker->stdlib ? module->path : ""};
}

void infer_end(Infer *infer) {
    infer_drop_warnings(infer, 0);
    for (size_t i = 0; i < infer->local_applications.capacity; i++) {
        const Module *result = infer->local_applications.entries[i].value;
        if (result)
            result->application->result = NULL;
    }
    map_release(&infer->local_applications);
    for (size_t i = 0; i < infer->local_modules.count; i++)
        module_release(infer->local_modules.items[i]);
    module_release(&infer->locals);
    module_release(&infer->warned);
    map_release(&infer->type_variables);
    free(infer->warnings.items);
    free(infer->shadows.items);
    free(infer->trail.items);
    free(infer->overloads.items);
    free(infer->literals.items);
}

Diag *infer_warning(Infer *infer) {
    LIST_PUSH(NULL, &infer->warnings, (Diag){0});
    return &infer->warnings.items[infer->warnings.count - 1];
}

void infer_drop_warnings(Infer *infer, size_t count) {
    while (infer->warnings.count > count)
        diag_clear(&infer->warnings.items[--infer->warnings.count]);
}

/* Calls `keep` on each type that outlives the phrase: those of its globals, and what it has made of weak variables. */
static void each_lasting_type(Infer *infer, Type *(*keep)(Infer *infer, Type *type)) {
    for (size_t i = 0; i < infer->globals.count; i++)
        infer->globals.items[i]->type = keep(infer, infer->globals.items[i]->type);
    for (size_t i = 0; i < infer->trail.count; i++) {
        Type *variable = infer->trail.items[i].variable;
        if (variable->is_permanent && variable->link) {
            variable->link = keep(infer, variable->link);
            variable->origin = NULL;
        }
    }
}

static bool finish_phrase(Infer *infer, const Item *item) {
    infer->level = LEVEL_TOP - 1;
    if (!overload_settle(infer, 0) || !settle_literals(infer))
        return false;
    each_lasting_type(infer, type_measure);
    if (item->type)
        type_measure(infer, item->type);
    if (infer->is_too_large || watch_has_stopped(infer->arena->watch))
        return explain_too_large(infer, item->span);
    each_lasting_type(infer, type_promote);
    return true;
}

Infer *checker_begin_phrase(Checker *checker, Arena *arena, Diag *diag) {
    Infer *infer = memory_alloc(sizeof *infer);
    infer_begin(infer, checker, arena, diag);
    infer->outer = checker->phrase;
    return checker->phrase = infer;
}

bool checker_settle_phrase(Checker *checker) {
    return finish_phrase(checker->phrase, &(Item){0});
}

bool checker_check(Checker *checker, Arena *cell, Item *item, Diag *diag) {
    Infer *infer = checker_begin_phrase(checker, cell, diag);
    infer->phrase_span = item->span;
    if (!in_library(infer)) {
        checker_library_module(checker, "Stdlib");
        infer->leading_let = item->kind == ITEM_EXPR ? item->expr : NULL;
    }
    if (!check_item(infer, item) || !finish_phrase(infer, item) || (checker->wanted_file && !in_library(infer))) {
        type_undo(infer, 0);
        return false;
    }
    if (!in_library(infer))
        warn_of_misleading_indentation(infer, item);
    for (size_t i = 0; !in_library(infer) && i < infer->warnings.count; i++)
        checker->sink->warn(checker->sink, &infer->warnings.items[i]);
    return true;
}

static void publish(Infer *infer) {
    Checker *checker = infer->checker;
    for (size_t i = 0; i < infer->shadows.count; i++) {
        Shadow name = infer->shadows.items[i];
        module_set(&infer->home->scope, name.space, name.name, module_get(&infer->locals, name.space, name.name));
        if (!in_library(infer))
            module_set(&checker->fallbacks, name.space, name.name, NULL);
    }
    for (size_t i = 0; i < infer->fallbacks.count; i++)
        module_set(&checker->fallbacks, SPACE_VALUE, infer->fallbacks.items[i]->name, infer->fallbacks.items[i]);
    for (size_t i = 0; i < infer->members.count; i++) {
        Member member = infer->members.items[i];
        if (in_library(infer))
            module_add(infer->home->module, member);
        else if (member.space == SPACE_TYPE)
            module_set(&checker->own_types, SPACE_TYPE, member.name, member.meaning);
    }
    if (!in_library(infer))
        checker->answered = infer->members;
}

void checker_commit(Checker *checker) {
    publish(checker->phrase);
    checker_rollback(checker);
}

/* What a phrase learnt of weak variables stays, since it may have stored values of those types before it stopped. */
void checker_rollback(Checker *checker) {
    Infer *infer = checker->phrase;
    checker->phrase = infer->outer;
    infer_end(infer);
    free(infer);
}

static void begin_home(Checker *checker, Module *module) {
    Home *home = memory_alloc(sizeof *home);
    *home = (Home){.outer = checker->home, .scope.arena = &home->arena, .module = module};
    checker->home = home;
}

void checker_begin_module(Checker *checker, const char *name) {
    Module *module = map_get(&checker->library, name);
    if (!module) {
        module = checker_new_module(checker, name);
        map_put(&checker->library, module->path, module);
    }
    module->is_library = true;
    begin_home(checker, module);
}

void checker_end_module(Checker *checker) {
    Home *home = checker->home;
    checker->home = home->outer;
    module_release(&home->scope);
    arena_release(&home->arena);
    free(home);
}

const char *checker_take_wanted_file(Checker *checker) {
    const char *module = checker->wanted_file;
    checker->wanted_file = NULL;
    return module;
}

void checker_begin_file(Checker *checker) {
    begin_home(checker, NULL);
}

void checker_end_file(Checker *checker, const char *module) {
    module_set(&checker->files, SPACE_MODULE, module, module_get(&checker->home->scope, SPACE_MODULE, module));
    checker_end_module(checker);
}

bool checker_has_file(const Checker *checker, const char *module) {
    return module_get(&checker->files, SPACE_MODULE, module) != NULL;
}

Binder *checker_declare_builtin(Checker *checker, const char *name, const char *signature, const char *doc,
                                Diag *diag) {
    Arena scratch = {0};
    Infer infer;
    infer_begin(&infer, checker, &scratch, diag);
    Source *source = source_create(name, signature, strlen(signature));
    TypeExpr *written = parse_type_text(&scratch, source, diag);
    Type *type = written ? annotation_signature(&infer, written) : NULL;
    Binder *binder = type ? scope_new_binder(&infer, name, true) : NULL;
    if (binder) {
        binder->type = type_promote(&infer, type);
        binder->doc = doc;
        module_set(&checker->home->scope, SPACE_VALUE, name, NULL);
        module_add(checker->home->module, member_of(SPACE_VALUE, name, binder));
    }
    source_release(source);
    infer_end(&infer);
    arena_release(&scratch);
    return binder;
}

static void *library_member(Checker *checker, Space space, const char *name) {
    Arena scratch = {0};
    Path path = path_of_text(&scratch, name, strlen(name));
    const Module *module = checker_library_module(checker, path.modules.count > 0 ? path.modules.items[0] : "Stdlib");
    for (size_t i = 1; module && i < path.modules.count; i++)
        module = module_get(module, SPACE_MODULE, path.modules.items[i]);
    void *meaning = module ? module_get(module, space, path.name) : NULL;
    arena_release(&scratch);
    return meaning;
}

Binder *checker_library_value(Checker *checker, const char *name) {
    return binder_origin(library_member(checker, SPACE_VALUE, name));
}

const Constructor *checker_library_constructor(Checker *checker, const char *name) {
    const Constructor *predefined = module_get(checker->stdlib, SPACE_CONSTRUCTOR, name);
    return predefined ? predefined : constructor_origin(library_member(checker, SPACE_CONSTRUCTOR, name));
}

const TypeDecl *checker_primitive(const Checker *checker, Primitive primitive) {
    return checker->primitives[primitive];
}

typedef struct GlobalWalk {
    unsigned number;
    void (*visit)(void *context, Binder *binder);
    void *context;
} GlobalWalk;

static void visit_binders(const GlobalWalk *walk, const BinderList *binders) {
    for (size_t i = 0; i < binders->count; i++)
        if (binders->items[i]->value)
            walk->visit(walk->context, binders->items[i]);
}

static void visit_member(void *context, Member member) {
    const GlobalWalk *walk = context;
    Module *module = member.meaning;
    if (member.space == SPACE_VALUE) {
        walk->visit(walk->context, binder_origin(member.meaning));
    } else if (!module->is_library && module->visit != walk->number) {
        module->visit = walk->number;
        module_each(module, SPACE_VALUE, visit_member, context);
        module_each(module, SPACE_MODULE, visit_member, context);
        if (module->template)
            visit_member(context, member_of(SPACE_MODULE, "", module->template->closure));
    }
}

void checker_each_global(Checker *checker, void (*visit)(void *context, Binder *binder), void *context) {
    GlobalWalk walk = {++checker->visit, visit, context};
    for (Home *home = checker->home; home; home = home->outer)
        if (!home->module)
            visit_member(&walk, member_of(SPACE_MODULE, "", &home->scope));
    visit_member(&walk, member_of(SPACE_MODULE, "", &checker->files));
    visit_member(&walk, member_of(SPACE_MODULE, "", &checker->fallbacks));
    visit_binders(&walk, &checker->library_binders);
    for (const Infer *phrase = checker->phrase; phrase; phrase = phrase->outer)
        visit_binders(&walk, &phrase->globals);
}
