/* How kinds correspond to dtypes.
 *
 *     a record                  a structure with its fields' names
 *     a tuple                   a structure of f0, f1 and so on, as NumPy names fields that have no names
 *     a variant                 a structure of `tag`, the constructor's index, and each constructor that has arguments
 *     one with no arguments     that index alone
 *
 * In reading, a file may have more fields than the record, in any order and of any type that converts. A record or a
 * tuple can also be read from a subarray of as many elements. */
#include "core/formats/npy.h"

#include <ctype.h>
#include <string.h>

enum { LISTED_FIELDS = 40 };

static const char TAG_FIELD[] = "tag";

/* NumPy has no bfloat16, so to it those are just bytes. */
static char class_of(const Kind *kind) {
    if (kind->scalar == SCALAR_BFLOAT16)
        return 'V';
    return (char)scalar_info(kind->scalar)->class;
}

static bool has_arguments(const Kind *variant) {
    return variant->size > sizeof(int32_t);
}

/* A field of a structure that stands for a kind. */
typedef struct Member {
    const char *name;
    KindPart part;
} Member;
typedef LIST(Member) Members;

/* The arguments of a variant's constructors, and the parts of anything else. */
static Members members_of(Arena *arena, const Kind *kind) {
    Members members = {0};
    for (size_t i = 0; i < kind->parts.count; i++) {
        Member member = {.part = kind->parts.items[i]};
        if (kind->tag == KIND_VARIANT) {
            const Kind *arguments = member.part.kind;
            member.name = kind->decl->constructors.items[i]->name;
            if (arguments->parts.count == 0)
                continue;
            if (arguments->parts.count == 1)
                member.part.kind = arguments->parts.items[0].kind;
        } else {
            member.name = kind->tag == KIND_RECORD ? kind->decl->fields.items[i]->name : arena_printf(arena, "f%zu", i);
        }
        LIST_PUSH(arena, &members, member);
    }
    return members;
}

static void find_whether_direct(NpyLayout *layout, const Kind *kind) {
    layout->is_direct = layout->size == kind->size;
    size_t covered = 0;
    for (const NpyLeaf *leaf = layout->leaves.items; leaf < layout->leaves.items + layout->leaves.count; leaf++) {
        layout->is_direct &= leaf->is_copied && leaf->file_offset == leaf->offset;
        covered += leaf->kind->size;
    }
    layout->is_direct &= covered == kind->size;
}

static void add_leaf(Arena *arena, NpyLayout *layout, NpyLeaf leaf) {
    bool has_few_values = leaf.variant || (leaf.kind->tag == KIND_BOOL && leaf.kind->scalar != SCALAR_BOOL);
    leaf.is_copied = leaf.type.class == class_of(leaf.kind) && leaf.type.size == leaf.kind->size &&
                     !leaf.type.is_swapped && !has_few_values;
    LIST_PUSH(arena, &layout->leaves, leaf);
}

/* Writing */

static void lay_out_scalar(Arena *arena, NpyLayout *layout, KindPart part) {
    const Kind *kind = part.kind, *stored = kind;
    if (kind->tag == KIND_BOOL)
        stored = kind_number(SCALAR_BOOL);
    else if (kind->scalar == SCALAR_BFLOAT16)
        stored = kind_number(SCALAR_FLOAT32);
    NpyType type = {.class = class_of(stored), .size = stored->size};
    add_leaf(arena, layout, (NpyLeaf){.file_offset = layout->size, .offset = part.offset, .type = type, .kind = kind});
    layout->size += type.size;
}

static void describe_scalar(char class, size_t size, Buffer *descr) {
    buffer_printf(descr, "'%c%c%zu'", size == 1 ? '|' : NPY_NATIVE_ORDER, class, size);
}

static void lay_out(Arena *arena, NpyLayout *layout, KindPart whole, Buffer *descr) {
    const Kind *kind = whole.kind;
    if (kind->tag == KIND_COMPLEX) {
        for (size_t i = 0; i < kind->parts.count; i++)
            lay_out_scalar(arena, layout,
                           (KindPart){kind->parts.items[i].kind, whole.offset + kind->parts.items[i].offset});
        describe_scalar('c', kind->size, descr);
        return;
    }
    if (kind_holds_numbers(kind) || (kind->tag == KIND_VARIANT && !has_arguments(kind))) {
        lay_out_scalar(arena, layout,
                       (KindPart){kind->tag == KIND_VARIANT ? kind_number(SCALAR_INT32) : kind, whole.offset});
        const NpyType *type = &layout->leaves.items[layout->leaves.count - 1].type;
        describe_scalar(type->class, type->size, descr);
        return;
    }
    buffer_putc(descr, '[');
    if (kind->tag == KIND_VARIANT) {
        buffer_printf(descr, "('%s', ", TAG_FIELD);
        lay_out(arena, layout, (KindPart){kind_number(SCALAR_INT32), whole.offset}, descr);
        buffer_puts(descr, "), ");
    }
    Members members = members_of(arena, kind);
    for (size_t i = 0; i < members.count; i++) {
        const Member *member = &members.items[i];
        buffer_printf(descr, strchr(member->name, '\'') ? "%s(\"%s\", " : "%s('%s', ", i ? ", " : "", member->name);
        lay_out(arena, layout, (KindPart){member->part.kind, whole.offset + member->part.offset}, descr);
        buffer_putc(descr, ')');
    }
    buffer_putc(descr, ']');
}

NpyLayout npy_layout_to_write(Arena *arena, const Kind *kind, Buffer *descr) {
    NpyLayout layout = {0};
    lay_out(arena, &layout, (KindPart){kind, 0}, descr);
    find_whether_direct(&layout, kind);
    return layout;
}

/* Reading */

typedef struct Matcher {
    File *file;
    Arena *arena;
    NpyLayout *layout;
} Matcher;

/* "it" for the whole array. */
static const char *subject(const Matcher *matcher, const NpyField *field) {
    return *field->name ? arena_printf(matcher->arena, "its field %.200s", field->name) : "it";
}

static const char *list_fields(Arena *arena, const NpyType *type) {
    const char *names = "";
    for (size_t i = 0; i < MIN(type->fields.count, LISTED_FIELDS); i++)
        names = arena_printf(arena, "%s%s%.80s", names, i ? ", " : "", type->fields.items[i].name);
    return type->fields.count > LISTED_FIELDS ? arena_printf(arena, "%s and more", names) : names;
}

/* What keeps a type from being read as a real number, or NULL. */
static const char *find_obstacle(Arena *arena, const NpyType *type, const Kind *kind) {
    bool is_usual_size = type->size == 1 || type->size == 2 || type->size == 4 || type->size == 8;
    switch (type->class) {
    case 'b':
    case 'i':
    case 'u': return is_usual_size ? NULL : "integers of no known size";
    case 'f': return is_usual_size && type->size > 1 ? NULL : "long doubles; save them with astype(float)";
    case 'c': return "complex numbers, which load as Complex32 or Complex64";
    case 'S':
    case 'U': return "text, not numbers";
    case 'M':
    case 'm': return "dates or durations; save them with astype('int64')";
    case NPY_SUBARRAY: return arena_printf(arena, "arrays of %zu, which load as a tuple or a record", type->count);
    case NPY_STRUCTURE:
        return arena_printf(arena,
                            "a structured array, which loads as a [@@sarek.type] record with any of the fields %s",
                            list_fields(arena, type));
    default: break;
    }
    if (type->class != 'V' || type->size != 2)
        return "elements that are not numbers";
    return kind->scalar == SCALAR_BFLOAT16
               ? NULL
               : "elements of two bytes and no type; if they are bfloat16s, load it as BFloat16";
}

static bool match_scalar(Matcher *matcher, NpyField field, KindPart part, const Kind *variant) {
    const char *obstacle = find_obstacle(matcher->arena, field.type, part.kind);
    if (obstacle)
        return file_fail(matcher->file, "%s holds %s", subject(matcher, &field), obstacle);
    NpyLeaf leaf = {field.name, field.offset, part.offset, *field.type, part.kind, .variant = variant};
    add_leaf(matcher->arena, matcher->layout, leaf);
    return true;
}

/* A real number is a complex one whose imaginary part stays 0. */
static bool match_complex(Matcher *matcher, NpyField field, KindPart whole) {
    KindPart real = {whole.kind->parts.items[0].kind, whole.offset};
    if (field.type->class != 'c')
        return match_scalar(matcher, field, real, NULL);
    if (field.type->size != 8 && field.type->size != 16)
        return file_fail(matcher->file, "%s holds complex long doubles; save them with astype(complex)",
                         subject(matcher, &field));
    NpyType half = {.class = 'f', .size = field.type->size / 2, .is_swapped = field.type->is_swapped};
    return match_scalar(matcher, (NpyField){field.name, field.offset, &half}, real, NULL) &&
           match_scalar(matcher, (NpyField){field.name, field.offset + half.size, &half},
                        (KindPart){real.kind, real.offset + real.kind->size}, NULL);
}

/* A record's field cannot be called Mass, "unit price" or type, so case, spaces and underscores are ignored. */
static bool matches_loosely(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

/* The field of that name, or else the only one that nearly has it; or NULL. */
static const NpyField *field_named(const NpyType *type, const char *name) {
    const NpyField *loose = NULL;
    size_t loose_count = 0;
    for (const NpyField *field = type->fields.items; field < type->fields.items + type->fields.count; field++) {
        if (strcmp(field->name, name) == 0)
            return field;
        if (matches_loosely(field->name, name) && loose_count++ == 0)
            loose = field;
    }
    return loose_count == 1 ? loose : NULL;
}

/* Finds the member at `index` of `count`, in `whole`. It goes by its place where either side has no names. */
static bool find_member(Matcher *matcher, NpyField whole, const Kind *kind, const char *name, size_t index,
                        size_t count, NpyField *found) {
    const NpyType *type = whole.type;
    if (type->class == NPY_SUBARRAY && type->count == count && kind->tag != KIND_VARIANT) {
        *found = (NpyField){arena_printf(matcher->arena, "%s[%zu]", whole.name, index),
                            whole.offset + index * type->element->size, type->element};
        return true;
    }
    if (type->class != NPY_STRUCTURE || (kind->tag == KIND_TUPLE && type->fields.count != count))
        return file_fail(matcher->file, "%s is not a structured array with the %zu parts of a %s",
                         subject(matcher, &whole), count + (kind->tag == KIND_VARIANT), kind->name);
    const NpyField *field = kind->tag == KIND_TUPLE ? &type->fields.items[index] : field_named(type, name);
    if (!field && type->fields.count == count && kind->tag == KIND_RECORD)
        field = field_named(type, arena_printf(matcher->arena, "f%zu", index));
    if (!field)
        return file_fail(matcher->file, "%s has no field %s, which a %s needs; the fields are %s",
                         subject(matcher, &whole), name, kind->name, list_fields(matcher->arena, type));
    *found = (NpyField){arena_printf(matcher->arena, "%s%s%s", whole.name, *whole.name ? "." : "", field->name),
                        whole.offset + field->offset, field->type};
    return true;
}

/* The field's name is its whole path, and its offset is from the start of the element. */
static bool match(Matcher *matcher, NpyField field, KindPart whole) {
    const Kind *kind = whole.kind;
    if (kind_holds_numbers(kind))
        return match_scalar(matcher, field, whole, NULL);
    if (kind->tag == KIND_COMPLEX)
        return match_complex(matcher, field, whole);
    Members members = members_of(matcher->arena, kind);
    NpyField found = field;
    if (kind->tag == KIND_VARIANT) {
        if (has_arguments(kind) && !find_member(matcher, field, kind, TAG_FIELD, 0, members.count, &found))
            return false;
        if (!match_scalar(matcher, found, (KindPart){kind_number(SCALAR_INT32), whole.offset}, kind))
            return false;
    }
    for (size_t i = 0; i < members.count; i++) {
        const Member *member = &members.items[i];
        if (!find_member(matcher, field, kind, member->name, i, members.count, &found) ||
            !match(matcher, found, (KindPart){member->part.kind, whole.offset + member->part.offset}))
            return false;
    }
    return true;
}

bool npy_layout_to_read(File *file, Arena *arena, const NpyType *type, const Kind *kind, NpyLayout *layout) {
    *layout = (NpyLayout){.size = type->size};
    if (!match(&(Matcher){file, arena, layout}, (NpyField){"", 0, type}, (KindPart){kind, 0}))
        return false;
    find_whether_direct(layout, kind);
    return true;
}
