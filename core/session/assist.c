/* Completion and inspection, over the host's names, those of kernel code, and the directives. */
#include "core/kernel/code/vocabulary.h"
#include "core/library/launch/kernel.h"
#include "core/session/state.h"
#include "core/syntax/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static size_t run_start(const char *text, size_t end, bool (*belongs)(int)) {
    while (end > 0 && belongs(text[end - 1]))
        end--;
    return end;
}

static size_t run_end(const char *text, size_t start, bool (*belongs)(int)) {
    while (belongs(text[start]))
        start++;
    return start;
}

/* Goes back over the M.N. before a word. */
static size_t path_start(const char *text, size_t start) {
    while (start > 0 && text[start - 1] == '.') {
        size_t module = run_start(text, start - 1, is_word_byte);
        if (!isupper((unsigned char)text[module]))
            break;
        start = module;
    }
    return start;
}

static bool follows(const char *text, size_t position, const char *marks) {
    return position > 0 && strchr(marks, text[position - 1]);
}

typedef struct Completion {
    Arena *arena;
    NameList names;
    const char *typed; /* with its modules */
    size_t typed_length;
    size_t kept_length; /* of what is typed, before the part that a name replaces */
} Completion;

static void offer(void *context, const char *name) {
    Completion *completion = context;
    if (strncmp(name, completion->typed, completion->typed_length) != 0)
        return;
    const char *word = name + completion->kept_length;
    size_t length = completion->typed_length - completion->kept_length;
    length += strcspn(word + length, ".");
    LIST_PUSH(completion->arena, &completion->names, arena_strndup(completion->arena, word, length));
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static NameList sort_uniquely(NameList names) {
    if (names.count == 0)
        return names;
    qsort(names.items, names.count, sizeof *names.items, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < names.count; i++)
        if (strcmp(names.items[i], names.items[kept - 1]) != 0)
            names.items[kept++] = names.items[i];
    names.count = kept;
    return names;
}

NameList session_complete(Session *session, Arena *arena, const char *text, size_t cursor, size_t *start) {
    size_t contents;
    if (find_open_string(text, cursor, &contents))
        return sort_uniquely(complete_file_name(arena, text, contents, cursor, start));
    size_t word = run_start(text, cursor, is_word_byte), path = path_start(text, word);
    Completion completion = {.arena = arena, .typed = text + path, .typed_length = cursor - path};
    if (follows(text, path, "#")) {
        *start = path;
        for (size_t i = 0; directive_name_at(i); i++)
            offer(&completion, directive_name_at(i));
        return sort_uniquely(completion.names);
    }
    completion.names = checker_complete(session->checker, arena, text, cursor, start);
    if (path <= *start && *start <= word && !follows(text, path, ".~?")) {
        completion.kept_length = *start - path;
        vocabulary_each(offer, &completion);
    }
    return sort_uniquely(completion.names);
}

/* NULL unless the name is bound to one. */
static const Kernel *find_kernel(Session *session, const char *name) {
    const Binder *binder = checker_find_value(session->checker, name);
    return binder && binder->value && value_is_kernel(binder->value) ? handle_kernel(binder->value) : NULL;
}

const char *session_completion_type(Session *session, Arena *arena, const char *text, size_t start, const char *word) {
    size_t path = path_start(text, start);
    if (follows(text, start, "\"/") && find_open_string(text, start, &(size_t){0}))
        return strchr(word, '/') ? "folder" : "file";
    if (follows(text, path, "#~?"))
        return text[path - 1] == '#' ? "directive" : "label";
    const char *name = arena_printf(arena, "%.*s%s", (int)(start - path), text + path, word);
    const char *type = checker_summarise(session->checker, arena, name, follows(text, path, "."));
    const Kernel *kernel = type && strcmp(type, "kernel") == 0 ? find_kernel(session, name) : NULL;
    if (type && !kernel)
        return type;
    Buffer shown = {0};
    if (kernel) {
        buffer_puts(&shown, "kernel ");
        kernel_describe(kernel, &shown);
    } else {
        vocabulary_type(name, &shown);
    }
    type = arena_strdup(arena, buffer_text(&shown));
    buffer_release(&shown);
    return type;
}

bool describe_name(Session *session, const char *name, Buffer *out) {
    if (!checker_describe(session->checker, name, out))
        return vocabulary_describe(name, out);
    const Kernel *kernel = find_kernel(session, name);
    if (kernel) {
        buffer_printf(out, "Launch it as %s ~threads:n ", name);
        kernel_describe(kernel, out);
        buffer_putc(out, '\n');
    }
    return true;
}

static bool inspect_name_at(Session *session, const char *text, size_t cursor, Buffer *out) {
    bool is_word = is_word_byte(text[cursor]) || (cursor > 0 && is_word_byte(text[cursor - 1]));
    bool (*belongs)(int) = is_word ? is_word_byte : is_operator_byte;
    size_t start = path_start(text, run_start(text, cursor, belongs)), end = run_end(text, cursor, belongs);
    if (start == end)
        return false;
    Buffer name = {0};
    buffer_append(&name, text + start, end - start);
    bool is_known =
        follows(text, start, "#") ? directive_describe(name.data, out) : describe_name(session, name.data, out);
    buffer_release(&name);
    return is_known;
}

static bool is_keyword_before_call(const char *word, size_t length) {
    static const char *const keywords[] = {"in", "then", "else", "do", "begin", "if"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strlen(keywords[i]) == length && strncmp(word, keywords[i], length) == 0)
            return true;
    return false;
}

/* The end of the first name of the application that the cursor is in, on its line; the cursor if there is none. */
static size_t find_applied_name(const char *text, size_t cursor) {
    size_t found = cursor;
    int depth = 0;
    for (size_t end = cursor; end > 0 && depth >= 0 && !follows(text, end, depth > 0 ? "\n" : "\n;=>");) {
        size_t word = run_start(text, end, is_word_byte);
        if (depth == 0 && is_keyword_before_call(text + word, end - word))
            break;
        if (depth == 0 && word < end)
            found = end;
        depth += follows(text, end, ")]") - follows(text, end, "([");
        end = word < end ? path_start(text, word) : end - 1;
    }
    return found;
}

bool session_inspect(Session *session, const char *text, size_t cursor, Buffer *out) {
    if (!is_word_byte(text[cursor]) && !is_operator_byte(text[cursor]))
        while (follows(text, cursor, " ("))
            cursor--;
    return inspect_name_at(session, text, cursor, out) ||
           inspect_name_at(session, text, find_applied_name(text, cursor), out);
}
