/* The head of an npy file: a magic string, a version, a length, and a Python dictionary such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (5, 7), } */
#include "core/formats/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_LENGTH = 6, MAX_DICTIONARY_LENGTH = 65535, DATA_ALIGNMENT = 64 };

static const char NATIVE_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

int64_t npy_length(const NpyShape *shape) {
    int64_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(length, shape->axes[axis], &length))
            length = INT64_MAX;
    return length;
}

static bool take(const char **text, const char *token) {
    *text += strspn(*text, " \t\r\n");
    size_t length = strlen(token);
    if (strncmp(*text, token, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool take_quote(const char **text) {
    return take(text, "'") || take(text, "\"");
}

/* The text that follows `'key':`, or NULL. */
static const char *find_value(const char *dictionary, const char *key) {
    const char *text = strstr(dictionary, key);
    if (!text)
        return NULL;
    text += strlen(key);
    return take_quote(&text) && take(&text, ":") ? text : NULL;
}

static bool fail_damaged(File *file, const char *key) {
    return file_fail(file, "the header is damaged: it has no valid '%s'", key);
}

static bool is_supported(char class, size_t size) {
    switch (class) {
    case 'b': return size == 1;
    case 'c': return size == 8 || size == 16;
    case 'V': return size == 2;
    case 'f': return size == 2 || size == 4 || size == 8;
    case 'i':
    case 'u': return size == 1 || size == 2 || size == 4 || size == 8;
    default: return false;
    }
}

static const char *describe_unsupported(char class) {
    switch (class) {
    case 'c': return "complex long doubles; save them with astype(complex)";
    case 'f': return "long doubles; save them with astype(float)";
    case 'O': return "Python objects, not numbers";
    case 'S':
    case 'U': return "text, not numbers";
    case 'M':
    case 'm': return "dates or durations; save them with astype('int64')";
    default: return "elements that are not numbers";
    }
}

/* descr = quote [ "<" | ">" | "|" | "=" ] class size quote */
static bool parse_descr(File *file, const char *text, NpyHeader *header) {
    if (text && take(&text, "["))
        return file_fail(file, "it holds a structured array; save each field as an array of its own");
    if (!text || !take_quote(&text))
        return fail_damaged(file, "descr");
    header->is_swapped = (*text == '<' || *text == '>') && *text != NATIVE_ORDER;
    text += strspn(text, "<>|=");
    if (!isalpha((unsigned char)*text))
        return fail_damaged(file, "descr");
    header->class = *text;
    header->size = strtoul(text + 1, NULL, 10);
    return is_supported(header->class, header->size) ||
           file_fail(file, "it holds %s", describe_unsupported(header->class));
}

static bool parse_order(const char *text, NpyHeader *header) {
    header->is_fortran_order = text && take(&text, "True");
    return header->is_fortran_order || (text && take(&text, "False"));
}

/* shape = "(" { digits [ "L" ] [ "," ] } ")", the L being Python 2's */
static bool parse_shape(const char *text, NpyShape *shape) {
    if (!text || !take(&text, "("))
        return false;
    for (shape->rank = 0; !take(&text, ")"); shape->rank++) {
        if (shape->rank == NPY_MAX_RANK || !isdigit((unsigned char)*text))
            return false;
        char *end;
        shape->axes[shape->rank] = strtoll(text, &end, 10);
        text = end;
        take(&text, "L");
        take(&text, ",");
    }
    return true;
}

static bool parse_dictionary(File *file, const char *dictionary, NpyHeader *header) {
    return parse_descr(file, find_value(dictionary, "descr"), header) &&
           (parse_order(find_value(dictionary, "fortran_order"), header) || fail_damaged(file, "fortran_order")) &&
           (parse_shape(find_value(dictionary, "shape"), &header->shape) || fail_damaged(file, "shape"));
}

static bool read_magic(File *file) {
    char magic[MAGIC_LENGTH] = {0};
    size_t length = MIN(sizeof magic, file->size);
    if (!file_read(file, magic, length))
        return false;
    if (memcmp(magic, "PK", 2) == 0)
        return file_fail(file, "it is a zip archive such as numpy.savez writes; unzip it to get its npy files");
    return memcmp(magic, MAGIC, length) == 0 || file_fail(file, "not an npy file");
}

static bool read_dictionary_length(File *file, size_t *length) {
    uint8_t version[2], bytes[4] = {0};
    if (!file_read(file, version, sizeof version))
        return false;
    if (version[0] < 1 || version[0] > 3)
        return file_fail(file, "it has npy format version %d.%d; versions 1 to 3 can be read", version[0], version[1]);
    if (!file_read(file, bytes, version[0] == 1 ? 2 : 4))
        return false;
    *length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    return *length <= MAX_DICTIONARY_LENGTH ||
           file_fail(file, "its header has %zu bytes; the limit is %d", *length, MAX_DICTIONARY_LENGTH);
}

bool npy_read_header(File *file, NpyHeader *header) {
    size_t length = 0;
    if (!read_magic(file) || !read_dictionary_length(file, &length))
        return false;
    char *dictionary = memory_alloc(length + 1);
    bool ok = file_read(file, dictionary, length) && parse_dictionary(file, dictionary, header);
    free(dictionary);
    return ok;
}

bool npy_write_header(File *file, const Kind *kind, const NpyShape *shape) {
    int order = kind->size == 1 ? '|' : NATIVE_ORDER;
    Buffer text = {0};
    buffer_printf(&text, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (", order, npy_class(kind), kind->size);
    for (int axis = 0; axis < shape->rank; axis++)
        buffer_printf(&text, "%s%" PRId64, axis ? ", " : "", shape->axes[axis]);
    buffer_puts(&text, shape->rank == 1 ? ",), }" : "), }");

    uint8_t version_and_length[4] = {1, 0};
    size_t unpadded = MAGIC_LENGTH + sizeof version_and_length + text.length + 1;
    buffer_repeat(&text, ' ', -unpadded % DATA_ALIGNMENT);
    buffer_putc(&text, '\n');
    version_and_length[2] = (uint8_t)text.length;
    version_and_length[3] = (uint8_t)(text.length >> 8);

    bool ok = file_write(file, MAGIC, MAGIC_LENGTH) &&
              file_write(file, version_and_length, sizeof version_and_length) &&
              file_write(file, text.data, text.length);
    buffer_release(&text);
    return ok;
}
