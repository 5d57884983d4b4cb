/* Reports a name that means nothing, with the likeliest reason: a slip of the finger, a missing `rec` or module,
 * a word of another language, or one that only kernels have. */
#include "core/types/infer.h"
#include "core/types/sarek.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const space_words[SPACE_COUNT] = {"value", "constructor", "record field",
                                                     "type",  "module",      "module type"};

/* Where to look for a name that was written without its module. */
static const char *const everyday_modules[] = {"Printf", "Vector",  "List",    "Array",    "String", "Float",
                                               "Device", "Execute", "Display", "Parallel", "Unix"};

static const struct {
    Space space;
    const char *name, *advice;
} foreign_words[] = {
    {SPACE_VALUE, "print", "print with print_endline, or with Printf.printf \"%d\\n\" n"},
    {SPACE_VALUE, "println", "print a line with print_endline"},
    {SPACE_VALUE, "return", "there is no return: a function gives the value of its last expression"},
    {SPACE_VALUE, "break", "there is no break: use a while loop with a condition, or raise Exit"},
    {SPACE_VALUE, "len", "lengths are Vector.length, Array.length, List.length and String.length"},
    {SPACE_VALUE, "null", "a value that may be absent is an option: None or Some x"},
    {SPACE_VALUE, "range", "count with `for i = 0 to n - 1 do … done`, or List.init n Fun.id"},
    {SPACE_VALUE, "%", "the remainder is written mod"},
    {SPACE_VALUE, "pi", "π is Float.pi"},
    {SPACE_VALUE, "<<<", "a kernel is launched as k ~grid:g ~block:b x y"},
    {SPACE_VALUE, "<<", "shifts are written lsl, lsr and asr"},
    {SPACE_VALUE, ">>", "shifts are written lsl, lsr and asr"},
    {SPACE_TYPE, "half", "the 16-bit floats are float16 and bfloat16"},
    {SPACE_TYPE, "complex", "a complex number is a Complex.t, also named complex32 and complex64"},
    {SPACE_TYPE, "double", "the 64-bit float is float, also named float64"},
    {SPACE_MODULE, "Effect", "effects are not supported: use exceptions or callbacks"},
    {SPACE_MODULE, "Str", "Str is not supported: use Scanf.sscanf or String.split_on_char"},
    {SPACE_MODULE, "Domain", "domains are not supported: kernels and Parallel use every core"},
    {SPACE_MODULE, "Obj", "Obj is not supported: values cannot change their type"},
    {SPACE_MODULE, "Marshal", "Marshal is not supported: save vectors with Npy, and other values as text"},
    {SPACE_MODULE, "Bigarray", "bigarrays are not supported: use Vector"},
};

static bool is_kernel_word(Infer *infer, const Path *path) {
    return infer->checker->loader.is_kernel_name(path_show(infer->arena, path));
}

static void offer_member(void *suggestion, Member member) {
    suggestion_offer(suggestion, member.name);
}

static Suggestion nearest(Infer *infer, Module *module, Space space, const char *name) {
    Suggestion suggestion = {.wanted = name};
    scope_each(infer, module, space, offer_member, &suggestion);
    return suggestion;
}

static bool hint_missing_rec(Infer *infer, const char *name) {
    for (const Defining *defining = infer->defining; defining; defining = defining->outer)
        for (size_t i = 0; i < defining->let->bindings.count; i++) {
            const Binding *binding = &defining->let->bindings.items[i];
            if (binding->pattern->kind != PATTERN_VAR || strcmp(binding->pattern->name, name) != 0)
                continue;
            diag_label(infer->diag, binding->pattern->span, "%s is still being defined", name);
            if (binding->value->kind == EXPR_FUN)
                diag_hint(infer->diag, "a function that calls itself is defined with `let rec`");
            return true;
        }
    return false;
}

typedef struct Search {
    Infer *infer;
    Space space;
    const char *name;
    Buffer found;
} Search;

static void search_module(void *context, Member member) {
    Search *search = context;
    if (member.meaning && scope_member(search->infer, member.meaning, search->space, search->name) &&
        search->found.length < 100)
        buffer_printf(&search->found, "%s%s.%s", search->found.length > 0 ? " or " : "", member.name, search->name);
}

static bool hint_module(Infer *infer, Space space, const char *name) {
    Search search = {infer, space, name, {0}};
    module_each(&infer->home->scope, SPACE_MODULE, search_module, &search);
    for (size_t i = 0; space == SPACE_VALUE && i < COUNT_OF(everyday_modules); i++) {
        Module *module = checker_library_module(infer->checker, everyday_modules[i]);
        search_module(&search, member_of(SPACE_MODULE, everyday_modules[i], module));
    }
    bool is_found = search.found.length > 0;
    if (is_found)
        diag_hint(infer->diag, "did you mean %s?", buffer_text(&search.found));
    buffer_release(&search.found);
    return is_found;
}

/* For a kind's name in the wrong case, as in float32 or Uint8; or a kind with an argument, as if it were Float32. */
static bool hint_kind(Infer *infer, const char *name) {
    for (size_t i = 0; kind_constructor_at(i); i++) {
        const char *kind = kind_constructor_at(i);
        if (strcasecmp(name, kind) != 0)
            continue;
        if (strcmp(name, kind) == 0)
            diag_hint(infer->diag, "%s is a vector's kind, and takes no argument; a kernel is given a plain number",
                      kind);
        else
            diag_hint(infer->diag, "as a vector's kind it is written %s", kind);
        return true;
    }
    return false;
}

static void hint_plain_name(Infer *infer, Space space, const char *name) {
    if (space == SPACE_VALUE && hint_missing_rec(infer, name))
        return;
    if ((space == SPACE_VALUE || space == SPACE_CONSTRUCTOR) && hint_kind(infer, name))
        return;
    for (size_t i = 0; i < COUNT_OF(foreign_words); i++)
        if (foreign_words[i].space == space && strcmp(foreign_words[i].name, name) == 0) {
            diag_hint(infer->diag, "%s", foreign_words[i].advice);
            return;
        }
    size_t length = strlen(name), stem = length - MIN(length, strlen("_custom"));
    if (strcmp(name + stem, "_custom") == 0 && scope_find(infer, SPACE_TYPE, arena_strndup(infer->arena, name, stem))) {
        diag_hint(infer->diag, "add [@@sarek.type] after the declaration of %.*s", (int)stem, name);
        return;
    }
    Suggestion suggestion = nearest(infer, NULL, space, name);
    if (space == SPACE_CONSTRUCTOR)
        scope_each(infer, NULL, SPACE_VALUE, offer_member, &suggestion);
    hint_module(infer, space, name);
    diag_suggest(infer->diag, &suggestion);
    if (space == SPACE_MODULE && !suggestion.best)
        diag_note(infer->diag, "a file %c%s.ml would define it, beside a program or after #mod_use", tolower(*name),
                  name + 1);
}

/* Of a path that does not lead to a module. */
static size_t count_known_modules(Infer *infer, const NameList *names) {
    size_t count = 0;
    for (Module *module = scope_find(infer, SPACE_MODULE, names->items[0]); module;)
        module = scope_member(infer, module, SPACE_MODULE, names->items[++count]);
    return count;
}

bool explain_unbound(Infer *infer, Space space, const Path *path) {
    Diag *diag = infer->diag;
    size_t depth = path->modules.count;
    Module *module = depth > 0 ? scope_find_module(infer, &path->modules, depth) : NULL;
    if (space == SPACE_VALUE && is_kernel_word(infer, path)) {
        diag_error(diag, path->span, "%s can only be used in kernel code", path_show(infer->arena, path));
        diag_hint(diag, HINT_DEFINE_KERNEL_CODE);
        return false;
    }
    if (depth > 0 && !module) {
        size_t known = count_known_modules(infer, &path->modules);
        Path outer = {.modules = {path->modules.items, known, 0}, path->modules.items[known], path->span};
        return explain_unbound(infer, SPACE_MODULE, &outer);
    }
    diag_error(diag, path->span, "unbound %s %s", space_words[space], path_show(infer->arena, path));
    if (infer->is_tentative || in_library(infer) || infer->checker->wanted_file)
        return false;
    if (sarek_hint_left_out(infer, space, module, path->name))
        return false;
    const ModuleLoader *loader = &infer->checker->loader;
    if (module && module->is_library && loader->has_file(loader->context, module->path))
        diag_note(diag, "the library's %s hides your file of that name: rename the file, or load it with #mod_use",
                  module->path);
    if (module && module->is_library && module_get(module, SPACE_SIGNATURE, "OrderedType"))
        diag_hint(diag, "%s.Make makes a module for your type of key, as in module M = %s.Make (String)", module->path,
                  module->path);
    if (module && module->functor) {
        diag_hint(diag, "%s is a functor; apply it first, as in module M = %s (…)", module->path, module->path);
    } else if (module) {
        Suggestion suggestion = nearest(infer, module, space, path->name);
        diag_suggest(diag, &suggestion);
    } else {
        hint_plain_name(infer, space, path->name);
    }
    return false;
}

bool explain_unbound_part(Infer *infer, Space space, const Path *path, const TypeDecl *owner) {
    if (!owner || owner->primitive == PRIMITIVE_LIST)
        return explain_unbound(infer, space, path);
    Suggestion suggestion = {.wanted = path->name};
    Buffer names = {0};
    size_t count = space == SPACE_FIELD ? owner->fields.count : owner->constructors.count;
    for (size_t i = 0; i < count; i++) {
        const char *name = space == SPACE_FIELD ? owner->fields.items[i]->name : owner->constructors.items[i]->name;
        suggestion_offer(&suggestion, name);
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", name);
    }
    const char *word = space == SPACE_FIELD ? "field" : "constructor";
    diag_error(infer->diag, path->span, "the type %s has no %s %s", owner->name, word, path->name);
    if (owner->primitive == PRIMITIVE_REF)
        diag_hint(infer->diag, "this is a ref; read it first, as in !r.%s", path->name);
    else if (!suggestion.best)
        diag_note(infer->diag, "its %ss are %.300s", word, buffer_text(&names));
    diag_suggest(infer->diag, &suggestion);
    buffer_release(&names);
    return false;
}

bool explain_field_access(Infer *infer, const Expr *access, Type *record) {
    static const struct {
        Primitive primitive;
        const char *module;
    } modules[] = {{PRIMITIVE_VECTOR, "Vector"},
                   {PRIMITIVE_ARRAY, "Array"},
                   {PRIMITIVE_LIST, "List"},
                   {PRIMITIVE_STRING, "String"},
                   {PRIMITIVE_DEVICE, "Device"}};
    const char *name = access->field.name.path.name;
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        Module *module = type_is(infer, record, modules[i].primitive)
                             ? checker_library_module(infer->checker, modules[i].module)
                             : NULL;
        if (module && scope_member(infer, module, SPACE_VALUE, name))
            diag_hint(infer->diag, "this is not a record; write %s.%s %s", module->path, name,
                      quoted_source(infer, access->field.record->span, "(…)"));
    }
    return false;
}

bool excuse_in_kernel(Infer *infer, const Path *path) {
    if (sarek_path_is_left_out(infer, path))
        return explain_unbound(infer, SPACE_VALUE, path);
    if (path->modules.count > 0 || in_library(infer) || infer->is_instance || is_kernel_word(infer, path))
        return true;
    if (module_get(&infer->checker->fallbacks, SPACE_VALUE, path->name)) {
        diag_error(infer->diag, path->span, "unbound value %s", path->name);
        diag_note(infer->diag, "an earlier `let %s = … in` left a fallback, but kernels do not see those", path->name);
        diag_hint(infer->diag, "define it without `in`: let %s = …;;", path->name);
        return false;
    }
    Suggestion suggestion = {.wanted = path->name};
    module_each(&infer->locals, SPACE_VALUE, offer_member, &suggestion);
    module_each(&infer->home->scope, SPACE_VALUE, offer_member, &suggestion);
    if (!suggestion.best)
        return true;
    diag_error(infer->diag, path->span, "unbound value %s", path->name);
    diag_suggest(infer->diag, &suggestion);
    return false;
}
