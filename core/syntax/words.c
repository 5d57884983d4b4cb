/* OCaml's classes of bytes and words. */
#include "core/syntax/words.h"

#include "core/base/memory.h"

#include <ctype.h>
#include <string.h>

static const char OPERATOR_BYTES[] = "!$%&*+-./:<=>?@^|~";

bool is_word_byte(int byte) {
    return byte > 0 && byte < 128 && (isalnum(byte) || byte == '_' || byte == '\'');
}

bool is_operator_byte(int byte) {
    return byte > 0 && strchr(OPERATOR_BYTES, byte);
}

bool is_infix_word(const char *word) {
    static const char *const words[] = {"asr", "land", "lor", "lsl", "lsr", "lxor", "mod", "or"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (*words[i] == *word && strcmp(words[i], word) == 0)
            return true;
    return false;
}

bool is_operator_name(const char *name) {
    return strpbrk(name, OPERATOR_BYTES) || is_infix_word(name);
}
