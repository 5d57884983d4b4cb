/* Oppen's algorithm ("Prettyprinting", 1980). A box or a break waits in a queue until its extent is known, or until
 * more than the rest of the line has arrived behind it. */
#include "core/base/pretty.h"

#include <limits.h>
#include <stdlib.h>

enum { MARGIN = 78, MAX_INDENT = 68, UNMEASURED = -1 };

typedef enum TokenKind { TOKEN_TEXT, TOKEN_BREAK, TOKEN_OPEN, TOKEN_CLOSE } TokenKind;

typedef struct PrettyToken {
    TokenKind kind;
    BoxKind box;
    int offset;
    long width, start, extent;
    size_t text;
} PrettyToken;

typedef struct PrettyBox {
    BoxKind kind;
    long indent;
} PrettyBox;

static void start_line(Pretty *pretty, long indent) {
    pretty->column = pretty->indent = MAX(MIN(indent, MAX_INDENT), 0);
    pretty->is_line_empty = true;
    buffer_putc(pretty->out, '\n');
    buffer_repeat(pretty->out, ' ', pretty->indent);
}

static PrettyBox innermost_box(const Pretty *pretty) {
    BoxKind outermost = pretty->is_one_line ? BOX_FLAT : BOX_FILLED;
    return pretty->boxes.count ? pretty->boxes.items[pretty->boxes.count - 1] : (PrettyBox){outermost, 0};
}

static bool starts_line(const Pretty *pretty, PrettyBox box, const PrettyToken *token) {
    bool overflows = token->extent > MARGIN - pretty->column;
    switch (box.kind) {
    case BOX_PLAIN: return !pretty->is_line_empty && (overflows || pretty->indent > box.indent + token->offset);
    case BOX_FILLED: return overflows;
    default: return box.kind == BOX_WHOLE;
    }
}

static void write_token(Pretty *pretty, const PrettyToken *token) {
    PrettyBox box = innermost_box(pretty);
    switch (token->kind) {
    case TOKEN_TEXT:
        buffer_append(pretty->out, buffer_text(&pretty->text) + token->text, token->width);
        pretty->column += token->width;
        pretty->is_line_empty = false;
        break;
    case TOKEN_BREAK:
        if (starts_line(pretty, box, token)) {
            start_line(pretty, box.indent + token->offset);
        } else {
            buffer_repeat(pretty->out, ' ', token->width);
            pretty->column += token->width;
        }
        break;
    case TOKEN_OPEN:
        if (pretty->column > MAX_INDENT && box.indent < pretty->column && box.kind != BOX_FLAT)
            start_line(pretty, box.indent);
        bool fits = pretty->is_one_line || token->extent <= MARGIN - pretty->column;
        LIST_PUSH(NULL, &pretty->boxes, (PrettyBox){fits ? BOX_FLAT : token->box, pretty->column + token->offset});
        break;
    case TOKEN_CLOSE: pretty->boxes.count--; break;
    }
}

static void advance(Pretty *pretty, bool is_last) {
    for (; pretty->first_waiting < pretty->tokens.count; pretty->first_waiting++) {
        PrettyToken token = pretty->tokens.items[pretty->first_waiting];
        if (token.extent == UNMEASURED && !is_last && pretty->received - pretty->written < MARGIN - pretty->column)
            return;
        if (token.extent == UNMEASURED)
            token.extent = LONG_MAX;
        write_token(pretty, &token);
        pretty->written += token.width;
    }
    buffer_truncate(&pretty->text, 0);
}

static void receive(Pretty *pretty, PrettyToken token) {
    token.start = pretty->received;
    pretty->received += token.width;
    LIST_PUSH(NULL, &pretty->tokens, token);
}

/* Ends the extent of the innermost growing token, if it is of that kind. */
static void measure(Pretty *pretty, TokenKind kind) {
    if (pretty->unmeasured.count == 0)
        return;
    PrettyToken *token = &pretty->tokens.items[pretty->unmeasured.items[pretty->unmeasured.count - 1]];
    if (token->kind != kind)
        return;
    token->extent = pretty->received - token->start;
    pretty->unmeasured.count--;
}

void pretty_open(Pretty *pretty, BoxKind kind, int indent) {
    receive(pretty, (PrettyToken){.kind = TOKEN_OPEN, .box = kind, .offset = indent, .extent = UNMEASURED});
    LIST_PUSH(NULL, &pretty->unmeasured, pretty->tokens.count - 1);
}

void pretty_close(Pretty *pretty) {
    receive(pretty, (PrettyToken){.kind = TOKEN_CLOSE});
    measure(pretty, TOKEN_BREAK);
    measure(pretty, TOKEN_OPEN);
}

void pretty_printf(Pretty *pretty, const char *format, ...) {
    size_t start = pretty->text.length;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&pretty->text, format, arguments);
    va_end(arguments);
    receive(pretty, (PrettyToken){.kind = TOKEN_TEXT, .width = pretty->text.length - start, .text = start});
    advance(pretty, false);
}

void pretty_text(Pretty *pretty, const char *text) {
    pretty_printf(pretty, "%s", text);
}

void pretty_break(Pretty *pretty, int spaces, int offset) {
    receive(pretty, (PrettyToken){.kind = TOKEN_BREAK, .width = spaces, .offset = offset, .extent = UNMEASURED});
    measure(pretty, TOKEN_BREAK);
    LIST_PUSH(NULL, &pretty->unmeasured, pretty->tokens.count - 1);
}

void pretty_finish(Pretty *pretty) {
    advance(pretty, true);
    buffer_release(&pretty->text);
    free(pretty->tokens.items);
    free(pretty->unmeasured.items);
    free(pretty->boxes.items);
    *pretty = (Pretty){0};
}
