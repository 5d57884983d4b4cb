/* Program text, and places in it. */
#include "core/base/source.h"

#include "core/base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_MARK = 1024, SHORTEST_MARKED = 32 * BYTES_PER_MARK };

static int count_newlines(const char *text, size_t length) {
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

static int *mark_lines(const char *text, size_t length) {
    int *marks = memory_alloc((length / BYTES_PER_MARK + 1) * sizeof *marks);
    marks[0] = 1;
    for (size_t i = 0; i < length / BYTES_PER_MARK; i++)
        marks[i + 1] = marks[i] + count_newlines(text + i * BYTES_PER_MARK, BYTES_PER_MARK);
    return marks;
}

Source *source_create(const char *name, const char *text, size_t length) {
    Source *source = memory_alloc(sizeof *source);
    Buffer copy = {0};
    buffer_append(&copy, text, length);
    *source = (Source){.name = memory_strdup(name), .text = buffer_take(&copy), .length = length, .references = 1};
    source->line_marks = length >= SHORTEST_MARKED ? mark_lines(text, length) : NULL;
    return source;
}

Source *source_retain(Source *source) {
    if (source)
        source->references++;
    return source;
}

void source_release(Source *source) {
    if (!source || --source->references > 0)
        return;
    source_release(source->copy);
    free(source->name);
    free(source->text);
    free(source->line_marks);
    free(source);
}

Source *source_copy_for(Source *owner, Source *source) {
    Source *original = source->original ? source->original : source;
    if (original == owner)
        return owner;
    Source **place = &owner->copy;
    while (*place && (*place)->original != original)
        place = &(*place)->copy;
    if (!*place) {
        *place = source_create(source->name, source->text, source->length);
        (*place)->is_library = source->is_library;
        (*place)->original = original;
    }
    return *place;
}

Span span_join(Span first, Span last) {
    return (Span){first.source, first.start, last.end};
}

int span_line(Span span) {
    if (span.start == 0)
        return 1;
    const int *marks = span.source->line_marks;
    size_t mark = marks ? span.start / BYTES_PER_MARK : 0, from = mark * BYTES_PER_MARK;
    return (marks ? marks[mark] : 1) + count_newlines(span.source->text + from, span.start - from);
}

int span_column(Span span) {
    int column = 1;
    for (uint32_t i = span.start; i > 0 && span.source->text[i - 1] != '\n'; i--)
        column += !is_continuation_byte(span.source->text[i - 1]);
    return column;
}

Span source_line_around(Source *source, uint32_t position) {
    const char *text = source->text;
    const char *before = memrchr(text, '\n', position);
    const char *after = memchr(text + position, '\n', source->length - position);
    Span line = {source, before ? before + 1 - text : 0, after ? (size_t)(after - text) : source->length};
    line.end -= line.end > position && text[line.end - 1] == '\r';
    return line;
}
