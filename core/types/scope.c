/* Name resolution. A phrase's bindings lie in one table with an undo log, so a look-up never walks a chain. */
#include "core/types/scope.h"

#include "core/types/sarek.h"
#include "core/types/show.h"

#include <string.h>

Module *checker_new_module(Checker *checker, const char *path) {
    Module *module = ARENA_NEW(&checker->arena, Module);
    *module = (Module){.path = arena_strdup(&checker->arena, path), .arena = &checker->arena};
    LIST_PUSH(NULL, &checker->modules, module);
    return module;
}

Module *checker_library_module(Checker *checker, const char *name) {
    Module *module = map_get(&checker->library, name);
    if (module && !module->is_unread)
        return module;
    if (module)
        module->is_unread = false;
    checker->loader.load(checker->loader.context, name);
    module = map_get(&checker->library, name);
    if (module)
        module->may_have_rest = true;
    return module;
}

/* For a name that a module seems to lack, and for any use of a module as a whole. It accepts NULL. */
static Module *with_rest(Checker *checker, Module *module) {
    if (module && module->may_have_rest) {
        module->may_have_rest = false;
        checker->loader.load_rest(checker->loader.context, module->path);
    }
    return module;
}

Path path_of_text(Arena *arena, const char *text, size_t length) {
    Path path = {0};
    char *rest = arena_strndup(arena, text, length);
    while (*rest >= 'A' && *rest <= 'Z' && strchr(rest, '.'))
        LIST_PUSH(arena, &path.modules, strsep(&rest, "."));
    path.name = rest;
    return path;
}

const char *scope_qualify(const Infer *infer, Arena *arena, const char *name) {
    return *infer->module_path ? arena_printf(arena, "%s.%s", infer->module_path, name) : arena_strdup(arena, name);
}

Binder *scope_new_binder(Infer *infer, const char *name, bool is_global) {
    Arena *arena = is_global ? &infer->checker->arena : infer->arena;
    Binder *binder = ARENA_NEW(arena, Binder);
    *binder = (Binder){.name = is_global ? arena_strdup(arena, name) : name, .is_global = is_global};
    if (is_global)
        LIST_PUSH(infer->arena, &infer->globals, binder);
    if (is_global && defines_library(infer)) {
        binder->library_name = scope_qualify(infer, arena, name);
        LIST_PUSH(NULL, &infer->checker->library_binders, binder);
    }
    return binder;
}

void scope_bind(Infer *infer, Space space, const char *name, void *meaning) {
    LIST_PUSH(NULL, &infer->shadows, (Shadow){space, name, module_get(&infer->locals, space, name)});
    module_set(&infer->locals, space, name, meaning);
}

void scope_bind_all(Infer *infer, const BinderList *binders) {
    for (size_t i = 0; i < binders->count; i++)
        scope_bind(infer, SPACE_VALUE, binders->items[i]->name, binders->items[i]);
}

void scope_define(Infer *infer, Member member) {
    scope_bind(infer, member.space, member.name, member.meaning);
    LIST_PUSH(infer->arena, &infer->members, member);
}

static bool is_hidden(const Infer *infer, Space space, const void *meaning) {
    if (in_library(infer))
        return false;
    switch (space) {
    case SPACE_VALUE: return ((const Binder *)meaning)->is_private;
    case SPACE_CONSTRUCTOR: return ((const Constructor *)meaning)->owner->is_opaque;
    case SPACE_FIELD: return ((const Field *)meaning)->owner->is_opaque;
    default: return false;
    }
}

void scope_import(Infer *infer, Module *module, bool is_included) {
    for (size_t i = 0; i < module->members.count; i++) {
        Member member = module->members.items[i];
        if (is_hidden(infer, member.space, member.meaning) || module_is_shadowed(module, member))
            continue;
        member.is_alias = member.space >= SPACE_TYPE;
        if (is_included)
            scope_define(infer, member);
        else
            scope_bind(infer, member.space, member.name, member.meaning);
    }
}

void scope_leave(Infer *infer, size_t mark) {
    while (infer->shadows.count > mark) {
        Shadow shadow = infer->shadows.items[--infer->shadows.count];
        module_set(&infer->locals, shadow.space, shadow.name, shadow.hidden);
    }
}

static Module *outermost_module(Checker *checker, const char *name) {
    Module *module = sarek_module(checker, name);
    return module ? module : checker_library_module(checker, name);
}

static void *visible_member(const Infer *infer, const Module *module, Space space, const char *name) {
    void *meaning = module_get(module, space, name);
    return meaning && !is_hidden(infer, space, meaning) ? meaning : NULL;
}

void *scope_member(Infer *infer, Module *module, Space space, const char *name) {
    Checker *checker = infer->checker;
    if (module == checker->gateway || module == checker->stdlib)
        module = checker_library_module(checker, "Stdlib");
    void *meaning = visible_member(infer, module, space, name);
    if (!meaning && module->may_have_rest)
        meaning = visible_member(infer, with_rest(checker, module), space, name);
    if (!meaning && space == SPACE_MODULE && module == checker->stdlib)
        return outermost_module(checker, name);
    if (!meaning && space == SPACE_CONSTRUCTOR)
        return sarek_lent_constructor(checker, module, name);
    return meaning;
}

/* A file that has not run yet gives NULL, and is asked for if a phrase is being checked. */
static Module *module_of_file(Infer *infer, const char *name) {
    Checker *checker = infer->checker;
    Module *module = module_get(&checker->files, SPACE_MODULE, name);
    bool may_ask = infer == checker->phrase && !checker->wanted_file && !infer->diag->message;
    if (!module && may_ask && checker->loader.has_file(checker->loader.context, name))
        checker->wanted_file = arena_strdup(infer->arena, name);
    return module;
}

/* A functor keeps the meanings of the names that its body uses. */
static void *mention(Infer *infer, Space space, const char *name, void *meaning) {
    if (meaning && infer->is_generic)
        LIST_PUSH(infer->arena, &infer->mentions, member_of(space, name, meaning));
    return meaning;
}

void *scope_find(Infer *infer, Space space, const char *name) {
    void *meaning = module_get(&infer->locals, space, name);
    if (!meaning)
        meaning = module_get(&infer->home->scope, space, name);
    if (!meaning && in_library(infer))
        meaning = module_get(infer->home->module, space, name);
    if (!meaning && space == SPACE_MODULE && !in_library(infer) && sarek_yields_to_file(name))
        meaning = module_of_file(infer, name);
    if (!meaning)
        meaning = scope_member(infer, infer->checker->stdlib, space, name);
    if (!meaning && space == SPACE_MODULE && !in_library(infer))
        meaning = module_of_file(infer, name);
    return mention(infer, space, name, meaning);
}

Module *scope_find_module(Infer *infer, const NameList *names, size_t count) {
    Module *module = scope_find(infer, SPACE_MODULE, names->items[0]);
    for (size_t i = 1; module && i < count; i++)
        module = scope_member(infer, module, SPACE_MODULE, names->items[i]);
    return module;
}

void *scope_find_path(Infer *infer, Space space, const Path *path) {
    void *meaning = NULL;
    if (path->modules.count == 0) {
        meaning = scope_find(infer, space, path->name);
    } else {
        Module *module = scope_find_module(infer, &path->modules, path->modules.count);
        meaning = module ? scope_member(infer, module, space, path->name) : NULL;
    }
    return space == SPACE_MODULE ? with_rest(infer->checker, meaning) : meaning;
}

static void warn_of_hidden_fallback(Infer *infer, const Path *path, Binder *fallback) {
    if (module_get(&infer->locals, SPACE_VALUE, path->name) || module_get(&infer->warned, SPACE_VALUE, path->name))
        return;
    module_set(&infer->warned, SPACE_VALUE, path->name, fallback);
    Diag *warning = infer_warning(infer);
    const char *name = value_name_text(infer->arena, path->name);
    diag_warning(warning, path->span, "this is the older %s, not the fallback left by the later `let %s = … in`", name,
                 name);
    diag_hint(warning, "to replace it, define it without `in`: let %s = …;;", name);
}

Binder *scope_hidden_fallback(Infer *infer, const Path *path, Binder **hider) {
    Checker *checker = infer->checker;
    if (path->modules.count > 0 || infer->home != &checker->session || infer->is_tentative)
        return NULL;
    Binder *fallback = module_get(&checker->fallbacks, SPACE_VALUE, path->name);
    *hider = fallback ? scope_find(infer, SPACE_VALUE, path->name) : NULL;
    return *hider && *hider == module_get(checker->stdlib, SPACE_VALUE, path->name) ? fallback : NULL;
}

Binder *scope_find_value(Infer *infer, const Path *path) {
    Checker *checker = infer->checker;
    const char *wanted_before = checker->wanted_file;
    Binder *binder = scope_find_path(infer, SPACE_VALUE, path);
    /* In kernel code, what kernels have built in is no file's. */
    if (infer->in_kernel && checker->wanted_file != wanted_before &&
        checker->loader.is_kernel_name(path_show(infer->arena, path)))
        checker->wanted_file = wanted_before;
    if (binder)
        binder_origin(binder)->is_used = true;
    if (path->modules.count > 0 || infer->home != &infer->checker->session)
        return binder;
    Binder *fallback = module_get(&infer->checker->fallbacks, SPACE_VALUE, path->name);
    if (binder && fallback)
        warn_of_hidden_fallback(infer, path, fallback);
    return binder || infer->in_kernel || infer->is_tentative ? binder
                                                             : mention(infer, SPACE_VALUE, path->name, fallback);
}

typedef struct Filter {
    const Infer *infer;
    MemberVisitor *visit;
    void *context;
} Filter;

static void visit_if_visible(void *context, Member member) {
    const Filter *filter = context;
    if (!is_hidden(filter->infer, member.space, member.meaning))
        filter->visit(filter->context, member);
}

void scope_each(Infer *infer, Module *module, Space space, MemberVisitor *visit, void *context) {
    Checker *checker = infer->checker;
    if (!module) {
        module_each(&infer->locals, space, visit, context);
        module_each(&infer->home->scope, space, visit, context);
        if (!infer->in_kernel)
            module_each(&checker->fallbacks, space, visit, context);
    }
    if (!module || module == checker->gateway)
        module = checker_library_module(checker, "Stdlib");
    module_each(with_rest(checker, module), space, visit_if_visible, &(Filter){infer, visit, context});
    const char *name = NULL;
    if (module == checker->stdlib && space == SPACE_MODULE)
        for (size_t i = 0; (name = checker->loader.name_at(checker->loader.context, i)); i++)
            visit(context, (Member){.space = space, .name = name});
}
