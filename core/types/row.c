/* Making and merging rows. Their tags are kept in the order of their names. */
#include "core/types/row.h"

#include "core/types/unify.h"

#include <stdlib.h>
#include <string.h>

/* The number that OCaml gives a tag, which decides how it compares and hashes: a hash of 31 bits, with a sign. */
static int32_t tag_number(const char *name) {
    uint32_t hash = 0;
    for (name++; *name; name++)
        hash = 223 * hash + (unsigned char)*name;
    return (int32_t)(hash << 1) >> 1;
}

const Constructor *row_tag(Checker *checker, const char *name, bool has_argument) {
    Map *tags = &checker->tags[has_argument];
    Constructor *tag = map_get(tags, name);
    if (tag)
        return tag;
    static const TypeDecl owner = {.name = "polymorphic variant", .module = "", .form = DECL_TAGS};
    tag = ARENA_NEW(&checker->arena, Constructor);
    *tag = (Constructor){arena_strdup(&checker->arena, name), "", &owner, .index = (size_t)(int64_t)tag_number(name)};
    if (has_argument)
        LIST_PUSH(&checker->arena, &tag->args, type_new(&checker->arena, TYPE_VAR, 0));
    map_put(tags, tag->name, tag);
    return tag;
}

static int compare_fields(const void *a, const void *b) {
    return strcmp(((const RowField *)a)->tag.constructor->name, ((const RowField *)b)->tag.constructor->name);
}

Type *row_make(Infer *infer, RowFieldList fields, bool is_closed) {
    if (fields.count > 1)
        qsort(fields.items, fields.count, sizeof *fields.items, compare_fields);
    Type *row = type_new(infer->arena, TYPE_ROW, fields.count);
    RowTag *tags = ARENA_ARRAY(infer->arena, RowTag, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        tags[i] = fields.items[i].tag;
        row->args.items[i] = fields.items[i].argument;
    }
    row->row = (RowBounds){.tags = tags, .is_closed = is_closed};
    row->level = infer->level;
    return row;
}

Type *row_of_tag(Infer *infer, const Constructor *tag, Type *argument, bool is_required) {
    RowField field = {{tag, is_required}, argument ? argument : type_primitive(infer, PRIMITIVE_UNIT)};
    return row_make(infer, (RowFieldList){&field, 1, 1}, false);
}

static RowField field_at(const Type *row, size_t index) {
    return (RowField){row->row.tags[index], row->args.items[index]};
}

RowFieldList row_fields(Infer *infer, const Type *row) {
    RowFieldList fields = {0};
    for (size_t i = 0; i < row->args.count; i++)
        LIST_PUSH(infer->arena, &fields, field_at(row, i));
    return fields;
}

static int compare_to_tag(const void *name, const void *tag) {
    return strcmp(name, ((const RowTag *)tag)->constructor->name);
}

int row_find(const Type *row, const char *name) {
    const RowTag *tag = bsearch(name, row->row.tags, row->args.count, sizeof *tag, compare_to_tag);
    return tag ? (int)(tag - row->row.tags) : -1;
}

bool row_is_exact(const Type *row) {
    for (size_t i = 0; i < row->args.count; i++)
        if (!row->row.tags[i].is_required)
            return false;
    return row->row.is_closed;
}

bool row_has_same_bounds(const Type *before, const Type *after) {
    bool is_same = after->args.count == before->args.count && after->row.is_closed == before->row.is_closed;
    for (size_t i = 0; is_same && i < after->args.count; i++)
        is_same = after->row.tags[i].constructor == before->row.tags[i].constructor &&
                  after->row.tags[i].is_required == before->row.tags[i].is_required;
    return is_same;
}

/* The first of the row's tags that the other rules out, or NULL. */
static const Constructor *find_excluded(const Type *row, const Type *other) {
    for (size_t i = 0; i < row->args.count; i++) {
        RowTag tag = row->row.tags[i];
        int place = row_find(other, tag.constructor->name);
        if (place < 0 ? tag.is_required && other->row.is_closed : other->row.tags[place].constructor != tag.constructor)
            return tag.constructor;
    }
    return NULL;
}

const char *row_conflict(Infer *infer, const Type *found, const Type *expected) {
    const Constructor *tag = find_excluded(found, expected);
    if (tag && row_find(expected, tag->name) >= 0)
        return arena_printf(infer->arena, "the tag %s has an argument in only one of them", tag->name);
    if (tag)
        return arena_printf(infer->arena, "the expected type does not allow the tag %s", tag->name);
    tag = find_excluded(expected, found);
    return tag ? arena_printf(infer->arena, "the type that was found does not allow the tag %s", tag->name) : NULL;
}

Type *row_merge(Infer *infer, const Type *a, const Type *b) {
    if (find_excluded(a, b) || find_excluded(b, a))
        return NULL;
    RowFieldList fields = {0};
    for (size_t i = 0; i < a->args.count; i++) {
        RowField field = field_at(a, i);
        int place = row_find(b, field.tag.constructor->name);
        field.tag.is_required |= place >= 0 && b->row.tags[place].is_required;
        if (place >= 0 || !b->row.is_closed)
            LIST_PUSH(infer->arena, &fields, field);
    }
    for (size_t i = 0; !a->row.is_closed && i < b->args.count; i++)
        if (row_find(a, b->row.tags[i].constructor->name) < 0)
            LIST_PUSH(infer->arena, &fields, field_at(b, i));
    bool is_closed = a->row.is_closed || b->row.is_closed;
    if (is_closed && fields.count == 0)
        return NULL;

    Type *row = row_make(infer, fields, is_closed);
    infer->copies += fields.count / 8;
    row->level = MIN(a->level, b->level);
    row->name = a->name ? a->name : b->name;
    const Type *shown = a->weak_number ? a : b;
    row->weak_number = row_has_same_bounds(shown, row) ? shown->weak_number : 0;
    if (a->row.name && a->args.count == fields.count)
        row->row.name = a->row.name;
    else if (b->args.count == fields.count)
        row->row.name = b->row.name;
    return row;
}
