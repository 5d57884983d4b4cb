/* The table of intrinsics: finding a row by any of its names, reading its type, and listing the names. */
#include "core/kernel/code/intrinsic.h"

#include "core/kernel/code/vocabulary.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const Intrinsic intrinsics[] = {
#include "core/kernel/code/intrinsics.def"
};

/* A module before a name, or a suffix after it, that says which number type is meant. */
typedef struct Affix {
    const char *text;
    int spelling;
    KSet narrowed;
} Affix;

static const Affix modules[] = {
    {"Int32.", SPELT_INT | SPELT_SIZED, KSET(KTYPE_INT32)},
    {"Int64.", SPELT_INT | SPELT_SIZED, KSET(KTYPE_INT64)},
    {"Int.", SPELT_INT, KSET(KTYPE_INT32)},
    {"Float32.", SPELT_FLOAT, KSET(KTYPE_FLOAT32)},
    {"Float64.", SPELT_FLOAT, KSET(KTYPE_FLOAT64)},
    {"Float.", SPELT_FLOAT, KSET_FLOAT},
};

static const Affix suffixes[] = {
    {"_int32", SPELT_TYPED, KSET(KTYPE_INT32)},        {"_int64", SPELT_TYPED, KSET(KTYPE_INT64)},
    {"_float32", SPELT_TYPED, KSET(KTYPE_FLOAT32)},    {"_float64", SPELT_TYPED, KSET(KTYPE_FLOAT64)},
    {"_global_int32", SPELT_TYPED, KSET(KTYPE_INT32)}, {"_f64", SPELT_PLAIN | SPELT_FLOAT, KSET(KTYPE_FLOAT64)},
};

static const char *const transparent_modules[] = {
    "Std.", "Gpu.", "Sarek.", "Sarek_stdlib.", "Sarek_float64.", "Spoc_core.", "Stdlib.",
};

/* NULL unless the text starts with the prefix. */
static const char *after(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return *prefix ? NULL : text;
}

static const char *without_transparent_modules(const char *name) {
    for (size_t i = 0; i < COUNT_OF(transparent_modules); i++) {
        const char *rest = after(name, transparent_modules[i]);
        if (rest)
            return without_transparent_modules(rest);
    }
    return name;
}

static bool takes_suffix(const Intrinsic *row, const Affix *suffix) {
    if ((row->spellings & suffix->spelling) != suffix->spelling || !isalpha((unsigned char)*row->name))
        return false;
    if (suffix->spelling != SPELT_TYPED)
        return after(row->type, "'float -> ") != NULL;
    if (strstr(suffix->text, "global"))
        return after(row->name, "atomic_") != NULL;
    return (suffix->narrowed & KSET_INTEGER) || after(row->type, "'number");
}

/* A name with a suffix may stand alone, or under a module of the same type. */
static IntrinsicUse find_spelt(const char *name, int spelling, KSet narrowed) {
    for (const Intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        const char *rest = after(name, row->name);
        if (rest && !*rest && (row->spellings & spelling))
            return (IntrinsicUse){.row = row, .narrowed = narrowed};
        for (const Affix *suffix = suffixes; rest && suffix < suffixes + COUNT_OF(suffixes); suffix++)
            if (strcmp(rest, suffix->text) == 0 && (suffix->narrowed & narrowed) && takes_suffix(row, suffix))
                return (IntrinsicUse){.row = row,
                                      .narrowed = suffix->narrowed,
                                      .is_of_int32 =
                                          suffix->narrowed == KSET(KTYPE_INT32) && (row->spellings & SPELT_INT)};
    }
    return (IntrinsicUse){0};
}

IntrinsicUse intrinsic_find(const char *name) {
    name = without_transparent_modules(name);
    IntrinsicUse use = find_spelt(name, SPELT_PLAIN, KSET_NUMBER);
    /* But for its own few rows, Math is transparent too. */
    if (!use.row && after(name, "Math."))
        return intrinsic_find(after(name, "Math."));
    for (size_t i = 0; i < COUNT_OF(modules) && !use.row; i++) {
        const char *member = after(name, modules[i].text);
        if (member)
            use = find_spelt(member, modules[i].spelling, modules[i].narrowed);
    }
    use.is_of_int32 |= after(name, "Int32.") != NULL;
    return use;
}

size_t intrinsic_arity(const Intrinsic *row) {
    size_t arity = 0;
    int brackets = 0;
    for (const char *c = row->type; *c; c++) {
        brackets += (*c == '(') - (*c == ')');
        arity += *c == '>' && brackets == 0;
    }
    return arity;
}

bool intrinsic_tests_identity(const Intrinsic *row) {
    return strcmp(row->name, "==") == 0 || strcmp(row->name, "!=") == 0;
}

typedef struct TypeWord {
    const char *text;
    KSet allowed;
    bool follows_name; /* a module or suffix narrows it */
} TypeWord;

/* No word is the start of a later one. */
static const TypeWord type_words[] = {
    {"'number", KSET_NUMBER, true},
    {"'float", KSET_FLOAT, true},
    {"'integer", KSET_INTEGER, true},
    {"'ordered", KSET_ORDERED, true},
    {"'count", KSET_INTEGER, false},
    {"'real", KSET_FLOAT, false},
    {"'data", KSET_DATA, false},
    {"'scalar", KSET_SCALAR, false},
    {"'index", KSET_ANY, false},
    {"'a", KSET_ANY, false},
    {"'b", KSET_ANY, false},
    {"'c", KSET_ANY, false},
    {"int32", KSET(KTYPE_INT32), false},
    {"int64", KSET(KTYPE_INT64), false},
    {"float32", KSET(KTYPE_FLOAT32), false},
    {"float64", KSET(KTYPE_FLOAT64), false},
    {"bool", KSET(KTYPE_BOOL), false},
    {"char", KSET(KTYPE_CHAR), false},
    {"unit", KSET(KTYPE_UNIT), false},
};

typedef struct TypeReader {
    KTypes *types;
    const char *cursor;
    KSet narrowed;
    KType *seen[COUNT_OF(type_words)];
} TypeReader;

static bool accept(TypeReader *reader, const char *text) {
    const char *rest = after(reader->cursor, text);
    if (rest)
        reader->cursor = rest;
    return rest != NULL;
}

static KType *read_word(TypeReader *reader) {
    size_t i = 0;
    while (!accept(reader, type_words[i].text)) {
        i++;
        assert(i < COUNT_OF(type_words));
    }
    KSet allowed = type_words[i].allowed;
    if (type_words[i].follows_name && reader->narrowed != KSET_NUMBER && (allowed & reader->narrowed))
        allowed &= reader->narrowed;
    if (!reader->seen[i])
        reader->seen[i] = ktype_open(reader->types, allowed, NO_SPAN);
    return reader->seen[i];
}

/* word, word vector, word array, or word * word */
static KType *read_type(TypeReader *reader) {
    KType *type = read_word(reader);
    if (accept(reader, " vector") || accept(reader, " array"))
        return ktype_memory(reader->types, type, KSET_STORAGE);
    if (!accept(reader, " * "))
        return type;
    KTypeList pair = {0};
    LIST_PUSH(reader->types->arena, &pair, type);
    LIST_PUSH(reader->types->arena, &pair, read_word(reader));
    return ktype_compound(reader->types, KTYPE_TUPLE, pair);
}

KTypeList intrinsic_signature(KTypes *types, IntrinsicUse use) {
    TypeReader reader = {.types = types, .cursor = use.row->type, .narrowed = use.narrowed};
    KTypeList signature = {0};
    do
        LIST_PUSH(types->arena, &signature, read_type(&reader));
    while (accept(&reader, " -> "));
    return signature;
}

void vocabulary_each(void (*visit)(void *context, const char *name), void *context) {
    char name[64];
    for (const Intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        if (row->spellings & SPELT_PLAIN)
            visit(context, row->name);
        for (size_t i = 0; i < COUNT_OF(modules); i++) {
            if (row->spellings & modules[i].spelling) {
                snprintf(name, sizeof name, "%s%s", modules[i].text, row->name);
                visit(context, name);
            }
        }
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            if (takes_suffix(row, &suffixes[i])) {
                snprintf(name, sizeof name, "%s%s", row->name, suffixes[i].text);
                visit(context, name);
            }
        }
    }
}

/* The row's type, with what the name narrows written in. */
static void show_type(IntrinsicUse use, Buffer *out) {
    for (const char *cursor = use.row->type; *cursor;) {
        const TypeWord *word = type_words;
        while (word->follows_name && !(after(cursor, word->text) && (word->allowed & use.narrowed)))
            word++;
        if (word->follows_name && use.narrowed != KSET_NUMBER) {
            buffer_puts(out, kset_name(use.narrowed));
            cursor += strlen(word->text);
        } else {
            buffer_putc(out, *cursor++);
        }
    }
}

bool vocabulary_has(const char *name) {
    return intrinsic_find(name).row != NULL;
}

bool vocabulary_type(const char *name, Buffer *out) {
    IntrinsicUse use = intrinsic_find(name);
    if (use.row)
        show_type(use, out);
    return use.row != NULL;
}

bool vocabulary_describe(const char *name, Buffer *out) {
    IntrinsicUse use = intrinsic_find(name);
    if (!use.row)
        return false;
    buffer_printf(out, "val %s : ", name);
    show_type(use, out);
    buffer_printf(out, "\nIn kernels. %s\n", use.row->doc);
    return true;
}
