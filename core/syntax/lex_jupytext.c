/* The lines that Jupytext puts between the cells of a notebook that it writes as a script. Each stands for ;; */
#include "core/syntax/lexer.h"

#include <string.h>

/* Its header names it within the first few lines. */
enum { HEADER_BYTES = 256 };

typedef struct Line {
    const char *text;
    size_t length; /* without its ending */
} Line;

/* Empty unless the lexer is at the start of a line that opens a comment. */
static Line comment_line(const Lexer *lexer) {
    const char *text = lexer->source->text + lexer->position;
    if ((lexer->position > 0 && text[-1] != '\n') || lexer_peek(lexer, 0) != '(' || lexer_peek(lexer, 1) != '*')
        return (Line){text, 0};
    size_t rest = lexer->source->length - lexer->position;
    const char *newline = memchr(text, '\n', rest);
    size_t length = newline ? (size_t)(newline - text) : rest;
    return (Line){text, length - (text[length - 1] == '\r')};
}

static bool starts_with(Line line, const char *prefix) {
    return line.length >= strlen(prefix) && memcmp(line.text, prefix, strlen(prefix)) == 0;
}

static bool is_closed(Line line) {
    return line.length > 2 && memcmp(line.text + line.length - 2, "*)", 2) == 0;
}

static bool has_header(const Source *source) {
    static const char name[] = "\n(*   jupytext: *)";
    return memmem(source->text, MIN(source->length, HEADER_BYTES), name, strlen(name)) != NULL;
}

/* The format "percent" has closed comments. Jupytext leaves open the line that names the encoding, and the marks of
 * the format "light"; in any other file those could start a real comment. */
bool lexer_at_cell_mark(const Lexer *lexer) {
    Line line = comment_line(lexer);
    if (is_closed(line))
        return starts_with(line, "(* %% ");
    bool is_alone = line.length == strlen("(* +") && (starts_with(line, "(* +") || starts_with(line, "(* -"));
    bool has_metadata =
        starts_with(line, "(* + [") || (starts_with(line, "(* + ") && memchr(line.text, '=', line.length));
    return (is_alone || has_metadata || starts_with(line, "(* -*- coding: ")) && has_header(lexer->source);
}

/* Jupytext makes a comment of each line of a text cell without looking at what is in it, so those are passed unread. */
void lexer_skip_cell_mark(Lexer *lexer) {
    Line line = comment_line(lexer);
    bool is_text = memmem(line.text, line.length, " [markdown]", strlen(" [markdown]")) != NULL;
    lexer->position += line.length;
    while (is_text && arena_step(lexer->arena)) {
        Lexer next = *lexer;
        next.position += lexer_peek(&next, 0) == '\r';
        next.position += lexer_peek(&next, 0) == '\n';
        line = comment_line(&next);
        if (!is_closed(line) || lexer_at_cell_mark(&next))
            return;
        lexer->position = next.position + line.length;
    }
}
