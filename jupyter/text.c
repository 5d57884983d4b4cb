/* UTF-8, by libunistring. */
#include "jupyter/text.h"

#include <unistr.h>

enum { LONGEST_CHARACTER = 4, U8_INCOMPLETE = -2 };

json_t *text_to_json(const char *bytes, size_t length) {
    Buffer valid = {0};
    for (size_t at = 0; at < length;) {
        ucs4_t character;
        uint8_t encoded[LONGEST_CHARACTER];
        at += u8_mbtouc(&character, (const uint8_t *)bytes + at, length - at);
        buffer_append(&valid, encoded, u8_uctomb(encoded, character, sizeof encoded));
    }
    json_t *string = json_stringn_nocheck(buffer_text(&valid), valid.length);
    buffer_release(&valid);
    return string;
}

size_t text_whole_length(const char *bytes, size_t length) {
    ucs4_t character;
    for (size_t tail = 1; tail < LONGEST_CHARACTER && tail <= length; tail++)
        if (u8_mbtoucr(&character, (const uint8_t *)bytes + length - tail, tail) == U8_INCOMPLETE)
            return length - tail;
    return length;
}

size_t text_byte_offset(const char *text, size_t length, json_int_t position) {
    size_t at = 0;
    for (ucs4_t character; position > 0 && at < length; position--)
        at += u8_mbtouc(&character, (const uint8_t *)text + at, length - at);
    return at;
}

json_int_t text_position(const char *text, size_t byte_offset) {
    return (json_int_t)u8_mbsnlen((const uint8_t *)text, byte_offset);
}
