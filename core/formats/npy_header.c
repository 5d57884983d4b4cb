/* The head of an npy file: a magic string, a version, a length, and a Python dictionary such as
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (5, 7), } */
#include "core/formats/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_LENGTH = 6, MAX_DICTIONARY_LENGTH = 1 << 20, DATA_ALIGNMENT = 64 };
enum { MAX_TYPE_DEPTH = 100, MAX_TYPE_SIZE = 1 << 24 };

int64_t npy_length(const NpyShape *shape) {
    int64_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(length, shape->axes[axis], &length))
            length = INT64_MAX;
    return length;
}

NpyShape npy_shape_of(const Shape *shape) {
    NpyShape converted = {.rank = shape->rank};
    for (int axis = 0; axis < shape->rank; axis++)
        converted.axes[axis] = shape->axes[axis];
    return converted;
}

typedef struct Parser {
    File *file;
    Arena *arena;
    const char *text;
    int depth;
} Parser;

static bool take(const char **text, const char *token) {
    *text += strspn(*text, " \t\r\n");
    size_t length = strlen(token);
    if (strncmp(*text, token, length) != 0)
        return false;
    *text += length;
    return true;
}

/* A Python string, whose escapes are left as they are; or NULL. */
static const char *parse_string(Parser *parser) {
    if (!take(&parser->text, "'") && !take(&parser->text, "\"") && !take(&parser->text, "u'"))
        return NULL;
    const char *start = parser->text, *end = start;
    while (*end && *end != start[-1])
        end += *end == '\\' && end[1] ? 2 : 1;
    parser->text = end + (*end != '\0');
    return *end ? arena_strndup(parser->arena, start, (size_t)(end - start)) : NULL;
}

/* shape = "(" { digits [ "L" ] [ "," ] } ")", the L being Python 2's */
static bool parse_shape(const char **text, NpyShape *shape) {
    if (!take(text, "("))
        return false;
    for (shape->rank = 0; !take(text, ")"); shape->rank++) {
        if (shape->rank == NPY_MAX_RANK || !isdigit((unsigned char)**text))
            return false;
        char *end;
        shape->axes[shape->rank] = strtoll(*text, &end, 10);
        *text = end;
        take(text, "L");
        take(text, ",");
    }
    return true;
}

static const NpyType *new_type(Parser *parser, NpyType type) {
    if (type.size <= MAX_TYPE_SIZE)
        return arena_copy(parser->arena, &type, sizeof type);
    file_fail(parser->file, "an element has more than the limit of %d bytes", MAX_TYPE_SIZE);
    return NULL;
}

/* simple = quote [ "<" | ">" | "|" | "=" ] class size [ unit ] quote */
static const NpyType *parse_simple_type(Parser *parser) {
    const char *name = parse_string(parser);
    if (!name)
        return NULL;
    NpyType type = {.is_swapped = (*name == '<' || *name == '>') && *name != NPY_NATIVE_ORDER};
    name += strspn(name, "<>|=");
    type.class = *name;
    if (type.class == 'O')
        file_fail(parser->file, "it holds Python objects, not numbers");
    if (type.class == 'O' || !isalpha((unsigned char)type.class) || !isdigit((unsigned char)name[1]))
        return NULL;
    size_t count = strtoul(name + 1, NULL, 10);
    type.size = MIN(count, MAX_TYPE_SIZE + 1) * (type.class == 'U' ? sizeof(uint32_t) : 1);
    return new_type(parser, type);
}

/* A name may stand with a title, as ('title', 'name'). */
static const char *parse_field_name(Parser *parser) {
    if (!take(&parser->text, "("))
        return parse_string(parser);
    const char *name = parse_string(parser) && take(&parser->text, ",") ? parse_string(parser) : NULL;
    return take(&parser->text, ")") ? name : NULL;
}

static const NpyType *parse_type(Parser *parser);

/* field = "(" name "," type [ "," shape ] ")" */
static bool parse_field(Parser *parser, NpyField *field) {
    field->name = take(&parser->text, "(") ? parse_field_name(parser) : NULL;
    field->type = field->name && take(&parser->text, ",") ? parse_type(parser) : NULL;
    NpyShape shape = {0};
    if (!field->type || (take(&parser->text, ",") && !parse_shape(&parser->text, &shape)))
        return false;
    for (int axis = shape.rank - 1; axis >= 0 && field->type; axis--) {
        size_t count = MIN((size_t)shape.axes[axis], MAX_TYPE_SIZE + 1);
        field->type = new_type(
            parser, (NpyType){NPY_SUBARRAY, count * field->type->size, .element = field->type, .count = count});
    }
    return field->type && take(&parser->text, ")");
}

/* type = simple | "[" { field [ "," ] } "]", where a field without a name is padding */
static const NpyType *parse_type(Parser *parser) {
    if (!take(&parser->text, "["))
        return parse_simple_type(parser);
    if (++parser->depth > MAX_TYPE_DEPTH)
        return NULL;
    NpyType type = {.class = NPY_STRUCTURE};
    while (!take(&parser->text, "]")) {
        NpyField field = {.offset = type.size};
        if (!parse_field(parser, &field))
            return NULL;
        if (*field.name)
            LIST_PUSH(parser->arena, &type.fields, field);
        type.size += field.type->size;
        take(&parser->text, ",");
    }
    parser->depth--;
    return new_type(parser, type);
}

static bool parse_order(const char **text, NpyHeader *header) {
    header->is_fortran_order = take(text, "True");
    return header->is_fortran_order || take(text, "False");
}

/* dictionary = "{" { key ":" value [ "," ] } "}", with three keys in any order */
static bool parse_dictionary(Parser *parser, NpyHeader *header) {
    bool has_order = false, has_shape = false;
    *header = (NpyHeader){0};
    bool goes_on = take(&parser->text, "{");
    for (const char *key; goes_on && (key = parse_string(parser)) && take(&parser->text, ":");
         take(&parser->text, ",")) {
        if (strcmp(key, "descr") == 0)
            goes_on = (header->type = parse_type(parser)) != NULL;
        else if (strcmp(key, "fortran_order") == 0)
            goes_on = has_order = parse_order(&parser->text, header);
        else
            goes_on = has_shape = strcmp(key, "shape") == 0 && parse_shape(&parser->text, &header->shape);
    }
    if (!header->type)
        return file_fail(parser->file, "the header is damaged: it has no valid 'descr'");
    return (has_order && has_shape) || file_fail(parser->file, "the header is damaged: it has no valid '%s'",
                                                 has_order ? "shape" : "fortran_order");
}

static bool read_magic(File *file) {
    char magic[MAGIC_LENGTH] = {0};
    size_t length = MIN(sizeof magic, file->size);
    if (!file_read(file, magic, length))
        return false;
    if (memcmp(magic, "PK", 2) == 0)
        return file_fail(file, "it is a zip archive such as numpy.savez writes; Npz.load reads its arrays");
    return memcmp(magic, MAGIC, length) == 0 || file_fail(file, "not an npy file");
}

static bool read_dictionary_length(File *file, uint8_t version[2], size_t *length) {
    uint8_t bytes[4] = {0};
    if (!file_read(file, version, 2))
        return false;
    if (version[0] < 1 || version[0] > 3)
        return file_fail(file, "it has npy format version %d.%d; versions 1 to 3 can be read", version[0], version[1]);
    if (!file_read(file, bytes, version[0] == 1 ? 2 : 4))
        return false;
    *length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    return *length <= MAX_DICTIONARY_LENGTH ||
           file_fail(file, "its header has %zu bytes; the limit is %d", *length, MAX_DICTIONARY_LENGTH);
}

/* Before version 3, the names of fields are in Latin-1. */
static const char *latin1_to_utf8(Arena *arena, const char *text) {
    uint8_t *converted = arena_alloc(arena, 2 * strlen(text) + 1), *out = converted;
    for (; *text; text++)
        out += u8_uctomb(out, (unsigned char)*text, 2);
    return (const char *)converted;
}

bool npy_read_header(File *file, Arena *arena, NpyHeader *header) {
    size_t length = 0;
    uint8_t version[2];
    if (!read_magic(file) || !read_dictionary_length(file, version, &length))
        return false;
    char *dictionary = arena_alloc(arena, length + 1);
    if (!file_read(file, dictionary, length))
        return false;
    Parser parser = {file, arena, .text = version[0] < 3 ? latin1_to_utf8(arena, dictionary) : dictionary};
    return parse_dictionary(&parser, header);
}

void npy_format_header(const char *descr, const NpyShape *shape, Buffer *out) {
    Buffer text = {0};
    buffer_printf(&text, "{'descr': %s, 'fortran_order': False, 'shape': (", descr);
    for (int axis = 0; axis < shape->rank; axis++)
        buffer_printf(&text, "%s%" PRId64, axis ? ", " : "", shape->axes[axis]);
    buffer_puts(&text, shape->rank == 1 ? ",), }" : "), }");

    /* Version 3 has room for a longer header, and names in UTF-8. */
    bool is_plain = text.length + DATA_ALIGNMENT <= UINT16_MAX;
    for (const char *c = descr; *c; c++)
        is_plain &= isascii(*c);
    size_t length_bytes = is_plain ? 2 : 4;
    buffer_puts(out, MAGIC);
    buffer_append(out, (uint8_t[]){is_plain ? 1 : 3, 0}, 2);
    buffer_repeat(&text, ' ', -(out->length + length_bytes + text.length + 1) % DATA_ALIGNMENT);
    buffer_putc(&text, '\n');
    for (size_t i = 0; i < length_bytes; i++)
        buffer_putc(out, (char)(text.length >> 8 * i));
    buffer_append(out, text.data, text.length);
    buffer_release(&text);
}
