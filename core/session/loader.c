/* Loading a library module, at the moment when the checker first needs it.
 *
 * That may be in the middle of checking or running a phrase. A mistake in the library is shown as a warning, and the
 * rest of the module is still defined. */
#include "core/kernel/code/vocabulary.h"
#include "core/library/library.h"
#include "core/library/stdlib/rest/rest.h"
#include "core/session/state.h"
#include "core/vm/compile/phrase.h"

#include <stdlib.h>
#include <string.h>

static void report_mistake(Session *session, Diag *diag) {
    session->sink->warn(session->sink, diag);
    diag_clear(diag);
}

static void define_item(Session *session, Item *item) {
    Diag diag = {0};
    bool is_checked = checker_check(session->checker, &session->library_arena, item, &diag);
    if (is_checked && phrase_run(session->vm, VALUE_UNIT, &session->library_arena, item) != VALUE_RAISED) {
        checker_commit(session->checker);
        return;
    }
    if (is_checked)
        vm_take_failure(session->vm, &diag);
    diag_locate(&diag, item->span);
    checker_rollback(session->checker);
    report_mistake(session, &diag);
}

static void define_text(Session *session, const char *module, const char *text) {
    Source *source = source_create(module, text, strlen(text));
    source->is_library = true;
    LIST_PUSH(NULL, &session->library_sources, source);
    ItemList items = {0};
    Diag diag = {0};
    if (!parse_cell(&session->library_arena, source, &items, &diag)) {
        report_mistake(session, &diag);
        return;
    }
    for (size_t i = 0; i < items.count; i++)
        define_item(session, items.items[i]);
}

static size_t count_arrows(Type *type) {
    type = type_resolve(type);
    return type->tag == TYPE_ARROW ? 1 + count_arrows(type->args.items[1]) : 0;
}

static const char *without_module(const char *name, const char *module) {
    size_t length = strlen(module);
    return strncmp(name, module, length) == 0 && name[length] == '.' ? name + length + 1 : name;
}

static void define_builtin(Session *session, const char *module, const Builtin *builtin) {
    Diag diag = {0};
    const char *name = without_module(builtin->name, module);
    Binder *binder = checker_declare_builtin(session->checker, name, builtin->type, builtin->doc, &diag);
    if (!binder) {
        report_mistake(session, &diag);
        return;
    }
    size_t arity = count_arrows(binder->type), roots = vm_root_depth(session->vm);
    binder->is_private = builtin->is_private;
    binder->value = arity > 0 ? vm_builtin(session->vm, builtin, arity) : builtin->call(session->vm, NULL);
    vm_unroot(session->vm, roots);
}

static void define_row(Session *session, const LibraryModule *row) {
    if (row->types)
        define_text(session, row->name, row->types);
    for (size_t i = 0; i < row->builtin_count; i++)
        define_builtin(session, row->name, &row->builtins[i]);
    if (row->source)
        define_text(session, row->name, row->source);
    for (const char *const *source = row->sources; source && *source; source++)
        define_text(session, row->name, *source);
}

/* The first row of that name from `index` on, or the end of the table. */
static size_t find_row(size_t index, const char *name) {
    while (library_module_at(index) && strcmp(library_module_at(index)->name, name) != 0)
        index++;
    return index;
}

static bool load(void *context, const char *name) {
    Session *session = context;
    size_t index = find_row(0, name);
    if (!library_module_at(index))
        return false;
    vm_shield(session->vm);
    checker_begin_module(session->checker, name);
    for (; library_module_at(index); index = find_row(index + 1, name))
        define_row(session, library_module_at(index));
    checker_end_module(session->checker);
    vm_unshield(session->vm);
    return true;
}

static void load_rest(void *context, const char *name) {
    Session *session = context;
    const char *source = library_rest_of(name);
    if (!source)
        return;
    vm_shield(session->vm);
    checker_begin_module(session->checker, name);
    define_text(session, name, source);
    checker_end_module(session->checker);
    vm_unshield(session->vm);
}

static const char *name_at(void *context, size_t wanted) {
    (void)context;
    for (size_t index = 0; library_module_at(index); index++) {
        const char *name = library_module_at(index)->name;
        if (find_row(0, name) == index && wanted-- == 0)
            return name;
    }
    return NULL;
}

ModuleLoader loader_of(Session *session) {
    return (ModuleLoader){session, load, load_rest, name_at, vocabulary_has, has_module_file};
}

void loader_release(Session *session) {
    for (size_t i = 0; i < session->library_sources.count; i++)
        source_release(session->library_sources.items[i]);
    free(session->library_sources.items);
    arena_release(&session->library_arena);
}
