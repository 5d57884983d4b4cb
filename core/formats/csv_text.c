/* Reads a file in chunks, and hands them to iconv if an encoding is named. */
#include "core/formats/csv_text.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16 };

static bool is_open(iconv_t converter) {
    return (intptr_t)converter != -1;
}

bool csv_knows_encoding(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    return is_open(converter) && iconv_close(converter) == 0;
}

/* Reads the next chunk as text. Bytes that were not converted, because they begin a character or the text is full, are
 * left to be read again. */
static bool read_converted(File *file, const char *encoding, iconv_t converter, char *text, size_t *size,
                           size_t *length) {
    char bytes[CHUNK_SIZE], *in = bytes, *out = text;
    size_t unread = *size, room = CHUNK_SIZE;
    if (!file_read(file, bytes, *size))
        return false;
    bool is_stuck = iconv(converter, &in, &unread, &out, &room) == (size_t)-1 && (errno == EILSEQ || in == bytes);
    if (is_stuck)
        return file_fail(file, "the text at byte %" PRId64 " is not in ~encoding:\"%.80s\"",
                         (int64_t)ftello(file->stream) - (int64_t)unread, encoding);
    *size -= unread;
    *length = CHUNK_SIZE - room;
    return true;
}

static void visit_chunks(File *file, const char *encoding, iconv_t converter, TextVisitor *visit, void *context) {
    char text[CHUNK_SIZE];
    for (uint64_t done = 0; done < file->size && file_advance(file, done, file->size) && file_seek(file, done);) {
        size_t size = MIN(file->size - done, sizeof text), length = size;
        if (encoding ? !read_converted(file, encoding, converter, text, &size, &length) : !file_read(file, text, size))
            return;
        if (memchr(text, '\0', length)) {
            file_fail(file,
                      "it holds NUL bytes, so it is binary data or text that is not in %.80s; " CSV_ENCODING_ADVICE,
                      encoding ? encoding : "UTF-8");
            return;
        }
        size_t skipped = done == 0 ? byte_order_mark_length(text, length) : 0;
        done += size;
        if (!visit(context, text + skipped, length - skipped, &done))
            return;
    }
}

bool csv_each_text(File *file, const char *encoding, TextVisitor *visit, void *context) {
    iconv_t converter = encoding ? iconv_open("UTF-8", encoding) : NULL;
    if (!is_open(converter))
        return file_fail_from_errno(file);
    visit_chunks(file, encoding, converter, visit, context);
    if (encoding)
        iconv_close(converter);
    return file->failure == FILE_OK;
}
