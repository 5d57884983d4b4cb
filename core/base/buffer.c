/* A growable byte string. */
#include "core/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_extend(Buffer *buffer, size_t extra) {
    size_t start = buffer->length;
    buffer->length += extra;
    if (!buffer->data || buffer->length >= buffer->capacity) {
        buffer->capacity = MAX(buffer->length + 64, 2 * buffer->capacity);
        buffer->data = memory_resize(buffer->data, buffer->capacity);
    }
    buffer->data[buffer->length] = '\0';
    return buffer->data + start;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
    char *end = buffer_extend(buffer, length);
    if (length)
        memcpy(end, bytes, length);
}

void buffer_puts(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_putc(Buffer *buffer, char byte) {
    *buffer_extend(buffer, 1) = byte;
}

void buffer_repeat(Buffer *buffer, char byte, size_t count) {
    memset(buffer_extend(buffer, count), byte, count);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        abort();
    buffer_append(buffer, text, length);
    free(text);
}

void buffer_message(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t whole = (size_t)vsnprintf(NULL, 0, format, again), kept = MIN(whole, MAX_MESSAGE_BYTES);
    va_end(again);
    vsnprintf(buffer_extend(buffer, kept), kept + 1, format, arguments);
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

void buffer_truncate(Buffer *buffer, size_t length) {
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

char *buffer_take(Buffer *buffer) {
    char *text = buffer->data ? buffer->data : memory_strdup("");
    *buffer = (Buffer){0};
    return text;
}

void buffer_release(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
