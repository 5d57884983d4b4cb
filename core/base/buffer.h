/* A growable byte string on the heap. {0} is empty; once written to, its data ends in a NUL. */
#pragma once

#include "core/base/memory.h"

enum { MAX_MESSAGE_BYTES = 1 << 20 };

typedef struct Buffer {
    char *data;
    size_t length, capacity;
} Buffer;

/* Lengthens the buffer, and returns where the new bytes go. */
char *buffer_extend(Buffer *buffer, size_t extra);
void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_puts(Buffer *buffer, const char *text);
void buffer_putc(Buffer *buffer, char byte);
void buffer_repeat(Buffer *buffer, char byte, size_t count);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);
/* For a message, whose arguments may be a user's strings of any length: it is cut at MAX_MESSAGE_BYTES. */
void buffer_message(Buffer *buffer, const char *format, va_list arguments);
/* The contents, which are "" for a buffer never written to. */
const char *buffer_text(const Buffer *buffer);
void buffer_truncate(Buffer *buffer, size_t length);
/* Hands the contents to the caller, who frees them, and leaves the buffer empty. */
char *buffer_take(Buffer *buffer);
void buffer_release(Buffer *buffer);
