/* Teaches libedit about cells: when Enter runs one, moving between its lines, pasting, and completion.
 *
 * A function of ours can reach one of libedit's only through a key, so a few are bound to sequences that no keyboard
 * sends, which we push as input. */
#include "repl/editor.h"

#include "repl/history_file.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#define KEY_ACCEPT "\033[901~"
#define KEY_OLDER "\033[902~"
#define KEY_NEWER "\033[903~"
#define INDENT "  " /* as wide as the prompt */

enum { MAX_LISTED_NAMES = 200, MAX_NAMES_WITH_TYPES = 20 };

struct Editor {
    EditLine *line;
    History *history;
    Buffer history_path; /* empty without a home folder */
    Session *session;
    FILE *screen;
};

static Editor *editor_of(EditLine *line) {
    void *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt(EditLine *line) {
    (void)line;
    return "# ";
}

static size_t trimmed_length(const char *text, size_t length) {
    while (length > 0 && strchr(" \t\n", text[length - 1]))
        length--;
    return length;
}

/* A cell of several lines could often go on with another match arm or argument, so it needs ;; or an empty line. */
static bool is_ready_to_run(const char *text, size_t length) {
    size_t end = trimmed_length(text, length);
    bool is_ended = !memchr(text, '\n', end) || memchr(text + end, '\n', length - end) ||
                    (end >= 2 && memcmp(text + end - 2, ";;", 2) == 0);
    return is_ended && parse_completeness(text, length) != TEXT_INCOMPLETE;
}

static unsigned char break_line(EditLine *line, int key) {
    (void)key;
    el_insertstr(line, "\n" INDENT);
    return CC_REFRESH;
}

static unsigned char run_or_break_line(EditLine *line, int key) {
    const LineInfo *info = el_line(line);
    if (!is_ready_to_run(info->buffer, info->lastchar - info->buffer))
        return break_line(line, key);
    el_push(line, KEY_ACCEPT);
    return CC_NORM;
}

static const wchar_t *line_start(const LineInfoW *info, const wchar_t *at) {
    while (at > info->buffer && at[-1] != L'\n')
        at--;
    return at;
}

static const wchar_t *line_end(const LineInfoW *info, const wchar_t *at) {
    while (at < info->lastchar && *at != L'\n')
        at++;
    return at;
}

/* Goes to the cursor's column in the line that holds `target`. */
static unsigned char move_to_line(EditLine *line, const wchar_t *target) {
    const LineInfoW *info = el_wline(line);
    const wchar_t *start = line_start(info, target);
    ptrdiff_t column = MIN(info->cursor - line_start(info, info->cursor), line_end(info, target) - start);
    el_cursor(line, (int)(start + column - info->cursor));
    return CC_CURSOR;
}

static unsigned char move_up(EditLine *line, int key) {
    (void)key;
    const LineInfoW *info = el_wline(line);
    const wchar_t *start = line_start(info, info->cursor);
    if (start > info->buffer)
        return move_to_line(line, start - 1);
    el_push(line, KEY_OLDER);
    return CC_NORM;
}

static unsigned char move_down(EditLine *line, int key) {
    (void)key;
    const LineInfoW *info = el_wline(line);
    const wchar_t *end = line_end(info, info->cursor);
    if (end < info->lastchar)
        return move_to_line(line, end + 1);
    el_push(line, KEY_NEWER);
    return CC_NORM;
}

static unsigned char move_to_start(EditLine *line, int key) {
    (void)key;
    const LineInfoW *info = el_wline(line);
    el_cursor(line, (int)(line_start(info, info->cursor) - info->cursor));
    return CC_CURSOR;
}

static unsigned char move_to_end(EditLine *line, int key) {
    (void)key;
    const LineInfoW *info = el_wline(line);
    el_cursor(line, (int)(line_end(info, info->cursor) - info->cursor));
    return CC_CURSOR;
}

/* Inserts all up to the terminal's end-of-paste mark as it is, tabs and newlines included. */
static unsigned char paste(EditLine *line, int key) {
    (void)key;
    static const wchar_t mark[] = L"\033[201~";
    const size_t mark_length = COUNT_OF(mark) - 1;
    LIST(wchar_t) text = {0};
    for (wchar_t next; el_wgetc(line, &next) == 1;) {
        LIST_PUSH(NULL, &text, next == L'\r' ? L'\n' : next);
        if (text.count >= mark_length && wmemcmp(text.items + text.count - mark_length, mark, mark_length) == 0) {
            text.items[text.count - mark_length] = L'\0';
            el_winsertstr(line, text.items);
            break;
        }
    }
    free(text.items);
    return CC_REFRESH;
}

/* Leaves the terminal's cursor on a fresh line below the cell. */
static void step_below(Editor *editor) {
    const LineInfoW *info = el_wline(editor->line);
    for (const wchar_t *at = info->cursor; at < info->lastchar; at++)
        if (*at == L'\n')
            fputc('\n', editor->screen);
    fputc('\n', editor->screen);
}

static void list_names(Editor *editor, NameList names) {
    size_t shown = MIN(names.count, MAX_LISTED_NAMES), width = 1;
    for (size_t i = 0; i < shown; i++)
        width = MAX(width, strlen(names.items[i]) + 2);
    struct winsize window = {0};
    ioctl(fileno(editor->screen), TIOCGWINSZ, &window);
    size_t columns = MAX(1, window.ws_col / width);
    step_below(editor);
    for (size_t i = 0; i < shown; i++) {
        bool ends_row = (i + 1) % columns == 0 || i + 1 == shown;
        fprintf(editor->screen, "%-*s%s", ends_row ? 0 : (int)width, names.items[i], ends_row ? "\n" : "");
    }
    if (shown < names.count)
        fprintf(editor->screen, "and %zu more\n", names.count - shown);
    el_set(editor->line, EL_REFRESH);
}

/* One a line, each cut at the terminal's edge. */
static void list_names_with_types(Editor *editor, Arena *arena, const char *text, size_t start, NameList names) {
    size_t width = 0;
    for (size_t i = 0; i < names.count; i++)
        width = MAX(width, strlen(names.items[i]) + 2);
    struct winsize window = {0};
    ioctl(fileno(editor->screen), TIOCGWINSZ, &window);
    int room = window.ws_col > width ? (int)(window.ws_col - width - 1) : 0;
    step_below(editor);
    for (size_t i = 0; i < names.count; i++)
        fprintf(editor->screen, "%-*s%.*s\n", (int)width, names.items[i], room,
                session_completion_type(editor->session, arena, text, start, names.items[i]));
    el_set(editor->line, EL_REFRESH);
}

/* It does not end inside a character. */
static size_t common_prefix_length(NameList names) {
    size_t length = strlen(names.items[0]);
    for (size_t i = 1; i < names.count; i++)
        while (strncmp(names.items[0], names.items[i], length) != 0)
            length--;
    while (length > 0 && is_continuation_byte(names.items[0][length]))
        length--;
    return length;
}

/* Extends the name at the cursor as far as is certain, or else lists the choices. */
static unsigned char complete(EditLine *line, int key) {
    (void)key;
    Editor *editor = editor_of(line);
    const LineInfo *info = el_line(line);
    size_t cursor = info->cursor - info->buffer, start = cursor;
    if (cursor == 0 || strchr(" \t\n", info->cursor[-1])) {
        el_insertstr(line, INDENT);
        return CC_REFRESH;
    }
    Arena arena = {0};
    const char *text = arena_strndup(&arena, info->buffer, info->lastchar - info->buffer);
    NameList names = session_complete(editor->session, &arena, text, cursor, &start);
    size_t certain = names.count > 0 ? common_prefix_length(names) : 0;
    if (certain > cursor - start) {
        el_insertstr(line, arena_strndup(&arena, names.items[0], certain) + (cursor - start));
    } else if (names.count > MAX_NAMES_WITH_TYPES) {
        list_names(editor, names);
    } else if (names.count > 0) {
        list_names_with_types(editor, &arena, text, start, names);
    }
    arena_release(&arena);
    return names.count > 0 ? CC_REFRESH : CC_ERROR;
}

/* The names are for ~/.editrc. A row without a function is one of libedit's own. */
static const struct {
    const char *name;
    unsigned char (*function)(EditLine *line, int key);
    const char *keys[4];
} actions[] = {
    {"cell-enter", run_or_break_line, {"\r", "\n"}},
    {"cell-break-line", break_line, {"\033\r", "\033\n"}},
    {"cell-complete", complete, {"\t"}},
    {"cell-up", move_up, {"\033[A", "\033OA"}},
    {"cell-down", move_down, {"\033[B", "\033OB"}},
    {"cell-line-start", move_to_start, {"^A", "\033[H", "\033OH", "\033[1~"}},
    {"cell-line-end", move_to_end, {"^E", "\033[F", "\033OF", "\033[4~"}},
    {"cell-paste", paste, {"\033[200~"}},
    {"ed-newline", NULL, {KEY_ACCEPT}},
    {"ed-prev-history", NULL, {KEY_OLDER}},
    {"ed-next-history", NULL, {KEY_NEWER}},
    {"ed-delete-next-char", NULL, {"\033[3~"}},
    {"ed-delete-prev-word", NULL, {"^W"}},
    {"ed-prev-word", NULL, {"\033[1;5D"}},
    {"em-next-word", NULL, {"\033[1;5C"}},
    {"em-inc-search-prev", NULL, {"^R"}},
};

static void bind_keys(EditLine *line) {
    el_set(line, EL_EDITOR, "emacs");
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (actions[i].function)
            el_set(line, EL_ADDFN, actions[i].name, actions[i].name, actions[i].function);
        for (size_t key = 0; key < COUNT_OF(actions[i].keys) && actions[i].keys[key]; key++)
            el_set(line, EL_BIND, actions[i].keys[key], actions[i].name, NULL);
    }
    el_source(line, NULL);
}

static void load_history(Editor *editor) {
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_CELLS);
    history(editor->history, &event, H_SETUNIQUE, 1);
    const char *home = getenv("HOME");
    if (home) {
        buffer_printf(&editor->history_path, "%s/.isarek_history", home);
        history_file_load(editor->history_path.data, editor->history);
    }
    el_set(editor->line, EL_HIST, history, editor->history);
}

static void remember(Editor *editor, const char *cell) {
    HistEvent event;
    bool is_new = history(editor->history, &event, H_ENTER, cell) > 0; /* and no repeat of the last one */
    if (is_new && editor->history_path.length > 0)
        history_file_append(editor->history_path.data, cell);
}

Editor *editor_create(Session *session) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* in the C locale libedit discards all but ASCII */
    Editor *editor = memory_alloc(sizeof *editor);
    editor->session = session;
    editor->screen = isatty(STDOUT_FILENO) ? stdout : stderr;
    editor->line = el_init("isarek", stdin, editor->screen, stderr);
    editor->history = history_init();
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, prompt);
    el_set(editor->line, EL_SIGNAL, 1);
    load_history(editor);
    bind_keys(editor->line);
    return editor;
}

void editor_destroy(Editor *editor) {
    el_end(editor->line);
    history_end(editor->history);
    buffer_release(&editor->history_path);
    free(editor);
}

/* Ctrl-C gives an empty cell. */
static const char *edit(Editor *editor) {
    fflush(stdout);
    fputs("\033[?2004h", editor->screen); /* asks the terminal to mark pasted text */
    int count;
    const char *text = el_gets(editor->line, &count);
    bool is_interrupted = !text && count < 0 && errno == EINTR;
    fputs("\033[?2004l", editor->screen);
    if (!text)
        step_below(editor);
    fflush(editor->screen);
    return is_interrupted ? "" : text;
}

bool editor_read_cell(Editor *editor, Buffer *cell) {
    buffer_truncate(cell, 0);
    while (cell->length == 0) {
        const char *text = edit(editor);
        if (!text)
            return false;
        buffer_append(cell, text, trimmed_length(text, strlen(text)));
    }
    remember(editor, cell->data);
    return true;
}
