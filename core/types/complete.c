/* Completion. The text before the cursor is seldom a whole phrase, so it is read backwards, word by word. */
#include "core/syntax/words.h"
#include "core/types/infer.h"

#include <ctype.h>
#include <string.h>

typedef struct Completer {
    Infer infer;
    const char *text;
    const char *prefix;
    NameList names;
} Completer;

static size_t word_start(const char *text, size_t end, bool with_dots) {
    while (end > 0 && (is_word_byte(text[end - 1]) || (with_dots && text[end - 1] == '.')))
        end--;
    return end;
}

static void offer(Completer *completer, const char *name) {
    Arena *arena = completer->infer.arena;
    if (isalpha((unsigned char)*name) && strncmp(name, completer->prefix, strlen(completer->prefix)) == 0)
        LIST_PUSH(arena, &completer->names, arena_strdup(arena, name));
}

static void offer_member(void *context, Member member) {
    offer(context, member.name);
}

/* What the word at text[start, end) names, as `M.f` or as `r.field`. NULL if it is not known. */
static Type *type_of_word(Completer *completer, size_t start, size_t end) {
    Infer *infer = &completer->infer;
    Path path = path_of_text(infer->arena, completer->text + start, end - start);
    char *fields = (char *)path.name;
    path.name = strsep(&fields, ".");
    const Binder *binder = scope_find_value(infer, &path);
    Type *type = binder ? binder->type : NULL;
    while (type && fields) {
        const TypeDecl *record = type_decl(infer, type);
        const Field *field = record ? record_field(record, strsep(&fields, ".")) : NULL;
        type = field ? type_within(infer, type_expand(infer, type), field->type, NULL) : NULL;
    }
    return type;
}

static void complete_field(Completer *completer, size_t dot) {
    Type *type = type_of_word(completer, word_start(completer->text, dot, true), dot);
    const TypeDecl *record = type ? type_decl(&completer->infer, type) : NULL;
    if (!record)
        scope_each(&completer->infer, NULL, SPACE_FIELD, offer_member, completer);
    for (size_t i = 0; record && !record->is_opaque && i < record->fields.count; i++)
        offer(completer, record->fields.items[i]->name);
}

static int bracket_change(char byte) {
    return (byte == ')' || byte == ']') - (byte == '(' || byte == '[');
}

/* The labels of the function being applied: the leftmost word that has any, in the innermost open bracket. */
static void complete_label(Completer *completer, size_t end) {
    const char *text = completer->text;
    NameList labels = {0};
    for (int depth = 0; end > 0 && depth >= 0 && !(depth == 0 && strchr(";=", text[end - 1]));) {
        size_t start = word_start(text, end, true);
        Type *type = start < end && depth == 0 ? type_of_word(completer, start, end) : NULL;
        NameList found = type ? labels_of(&completer->infer, type) : (NameList){0};
        if (found.count > 0)
            labels = found;
        depth += bracket_change(text[end - 1]);
        end = MIN(start, end - 1);
    }
    for (size_t i = 0; i < labels.count; i++)
        offer(completer, labels.items[i]);
}

static void complete_name(Completer *completer, const Path *path, size_t start) {
    Infer *infer = &completer->infer;
    Module *module = path->modules.count > 0 ? scope_find_module(infer, &path->modules, path->modules.count) : NULL;
    for (Space space = 0; space < SPACE_COUNT && (module || path->modules.count == 0); space++)
        if (space != SPACE_FIELD || module)
            scope_each(infer, module, space, offer_member, completer);
    for (size_t i = 0; path->modules.count == 0 && kind_constructor_at(i); i++)
        offer(completer, kind_constructor_at(i));
    /* A cell's own names are not bound until it has run, so its earlier words stand in for them. */
    for (size_t end = start; path->modules.count == 0 && *completer->prefix && end > 0; end--) {
        size_t first = word_start(completer->text, end, false);
        if (first < end && (first == 0 || !strchr(".~?%@", completer->text[first - 1])))
            offer(completer, arena_strndup(infer->arena, completer->text + first, end - first));
        end = MAX(first, 1);
    }
}

NameList checker_complete(Checker *checker, Arena *arena, const char *text, size_t cursor, size_t *start) {
    *start = word_start(text, cursor, false);
    size_t path_start = word_start(text, cursor, true);
    Completer completer = {.text = text, .prefix = arena_strndup(arena, text + *start, cursor - *start)};
    infer_begin(&completer.infer, checker, arena, NULL);
    Path path = path_of_text(arena, text + path_start, cursor - path_start);
    if (*start > 0 && (text[*start - 1] == '~' || text[*start - 1] == '?'))
        complete_label(&completer, *start - 1);
    else if (!strchr(path.name, '.'))
        complete_name(&completer, &path, path_start);
    else if (!isdigit((unsigned char)*path.name))
        complete_field(&completer, *start - 1);
    infer_end(&completer.infer);
    return completer.names;
}
