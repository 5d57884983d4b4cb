/* Program text, and places in it. */
#include "core/base/source.h"

#include "core/base/buffer.h"

#include <stdlib.h>

Source *source_create(const char *name, const char *text, size_t length) {
    Source *source = memory_alloc(sizeof *source);
    Buffer copy = {0};
    buffer_append(&copy, text, length);
    *source = (Source){.name = memory_strdup(name), .text = buffer_take(&copy), .length = length, .references = 1};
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
    free(source->name);
    free(source->text);
    free(source);
}

Span span_join(Span first, Span last) {
    return (Span){first.source, first.start, last.end};
}

int span_line(Span span) {
    int line = 1;
    for (uint32_t i = 0; i < span.start; i++)
        line += span.source->text[i] == '\n';
    return line;
}

int span_column(Span span) {
    int column = 1;
    for (uint32_t i = span.start; i > 0 && span.source->text[i - 1] != '\n'; i--)
        column += !is_continuation_byte(span.source->text[i - 1]);
    return column;
}
