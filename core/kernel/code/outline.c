/* Finding the outline of a host value, and reading values by their outline. */
#include "core/kernel/code/outline.h"

/* Past either, a value is of a recursive type or too large for a kernel, which the making of its type reports. */
enum { MAX_DEPTH = 128, MAX_PARTS = 8192 };

static OutlineSort sort_of_data(Value value) {
    const TypeDecl *owner = value_constructor(value)->owner;
    return owner->primitive == PRIMITIVE_EXN || owner->form == DECL_TAGS ? OUTLINE_OTHER : OUTLINE_DATA;
}

static OutlineSort sort_of_object(Value value) {
    switch (as_object(value)->kind) {
    case OBJECT_FLOAT: return OUTLINE_FLOAT;
    case OBJECT_INT64: return OUTLINE_INT64;
    case OBJECT_STRING: return OUTLINE_STRING;
    case OBJECT_TUPLE: return OUTLINE_TUPLE;
    case OBJECT_ARRAY: return OUTLINE_ARRAY;
    case OBJECT_DATA: return sort_of_data(value);
    case OBJECT_FOREIGN: return value_vector(value) ? OUTLINE_VECTOR : OUTLINE_OTHER;
    default: return OUTLINE_FUNCTION;
    }
}

static OutlineSort sort_of(Value value) {
    if (value_is_int(value))
        return OUTLINE_INT;
    if (value_is_object(value))
        return sort_of_object(value);
    if (value_is_constant(value))
        return sort_of_data(value);
    if (value_has_tag(value, TAG_INT32))
        return OUTLINE_INT32;
    if (value_has_tag(value, TAG_BOOL))
        return OUTLINE_BOOL;
    return value_has_tag(value, TAG_CHAR) ? OUTLINE_CHAR : OUTLINE_UNIT;
}

typedef struct Survey {
    Arena *arena;
    int64_t values_left, parts_left;
} Survey;

static void add_parts(Survey *survey, Outline *outline, size_t count) {
    outline->parts = ARENA_ARRAY(survey->arena, Outline, count);
    outline->part_count = count;
    survey->parts_left -= (int64_t)count;
    for (size_t i = 0; i < count; i++)
        outline->parts[i] = (Outline){.parent = outline, .index = i};
}

static void see_first(Survey *survey, Outline *outline, Value value, int depth) {
    outline->sort = depth < MAX_DEPTH && survey->parts_left > 0 ? sort_of(value) : OUTLINE_OTHER;
    if (outline->sort == OUTLINE_VECTOR) {
        outline->kind = value_vector(value)->kind;
    } else if (outline->sort == OUTLINE_ARRAY) {
        outline->shortest = INT32_MAX;
        add_parts(survey, outline, 1);
    } else if (outline->sort == OUTLINE_TUPLE) {
        add_parts(survey, outline, value_length(value));
    } else if (outline->sort == OUTLINE_DATA) {
        outline->decl = value_constructor(value)->owner;
        add_parts(survey, outline, outline->decl->constructors.count);
    }
}

static void see(Survey *survey, Outline *outline, Value value, int depth) {
    survey->values_left--;
    if (outline->sort == OUTLINE_UNSEEN)
        see_first(survey, outline, value, depth);
    if (outline->sort == OUTLINE_ARRAY) {
        int32_t length = (int32_t)MIN(value_length(value), (size_t)OUTLINE_MAX_VALUES);
        outline->shortest = MIN(outline->shortest, length);
        outline->longest = MAX(outline->longest, length);
        for (int32_t i = 0; i < length && survey->values_left >= 0; i++)
            see(survey, &outline->parts[0], as_items(value)[i], depth + 1);
    } else if (outline->sort == OUTLINE_TUPLE) {
        for (size_t i = 0; i < outline->part_count && survey->values_left >= 0; i++)
            see(survey, &outline->parts[i], as_items(value)[i], depth + 1);
    } else if (outline->sort == OUTLINE_DATA) {
        const Constructor *constructor = value_constructor(value);
        Outline *fields = &outline->parts[constructor->index];
        if (fields->sort == OUTLINE_UNSEEN)
            add_parts(survey, fields, constructor->args.count);
        fields->sort = OUTLINE_CONSTRUCTOR;
        for (size_t i = 0; i < fields->part_count && survey->values_left >= 0; i++)
            see(survey, &fields->parts[i], as_fields(value)[i], depth + 1);
    }
}

const Outline *outline_survey(Arena *arena, Value value) {
    Survey survey = {arena, OUTLINE_MAX_VALUES, MAX_PARTS};
    Outline *outline = ARENA_NEW(arena, Outline);
    see(&survey, outline, value, 0);
    return survey.values_left >= 0 ? outline : NULL;
}

static bool fits(const Outline *outline, Value value, int64_t *values_left);

static bool parts_fit(const Outline *outline, const Value *parts, int64_t *values_left) {
    for (size_t i = 0; i < outline->part_count; i++)
        if (!fits(&outline->parts[i], parts[i], values_left))
            return false;
    return true;
}

static bool array_fits(const Outline *outline, Value array, int64_t *values_left) {
    size_t length = value_length(array);
    if (length < (size_t)outline->shortest || length > (size_t)outline->longest)
        return false;
    /* The elements have one type, so where they are numbers the first tells for all. */
    size_t looked_at = outline->parts[0].sort <= OUTLINE_UNIT ? MIN(length, 1) : length;
    *values_left -= (int64_t)(length - looked_at);
    for (size_t i = 0; i < looked_at; i++)
        if (!fits(&outline->parts[0], as_items(array)[i], values_left))
            return false;
    return true;
}

static bool data_fits(const Outline *outline, Value data, int64_t *values_left) {
    const Constructor *constructor = value_constructor(data);
    if (constructor->owner != outline->decl)
        return false;
    const Outline *fields = &outline->parts[constructor->index];
    return fields->sort != OUTLINE_UNSEEN &&
           (value_is_constant(data) || parts_fit(fields, as_fields(data), values_left));
}

static bool fits(const Outline *outline, Value value, int64_t *values_left) {
    if (--*values_left < 0 || sort_of(value) != outline->sort)
        return false;
    switch (outline->sort) {
    case OUTLINE_VECTOR: return value_vector(value)->kind == outline->kind;
    case OUTLINE_ARRAY: return array_fits(outline, value, values_left);
    case OUTLINE_DATA: return data_fits(outline, value, values_left);
    case OUTLINE_TUPLE:
        return value_length(value) == outline->part_count && parts_fit(outline, as_items(value), values_left);
    default: return true;
    }
}

bool outline_fits(const Outline *outline, Value value) {
    int64_t values_left = OUTLINE_MAX_VALUES;
    return fits(outline, value, &values_left);
}

bool outline_holds(const Outline *outline, OutlineSort sort) {
    bool holds = outline->sort == sort;
    for (size_t i = 0; i < outline->part_count && !holds; i++)
        holds = outline_holds(&outline->parts[i], sort);
    return holds;
}

const Outline *outline_without_refs(const Outline *outline) {
    while (outline->sort == OUTLINE_DATA && outline->decl->primitive == PRIMITIVE_REF)
        outline = &outline->parts[0].parts[0];
    return outline;
}

/* A variant's part is a payload: nothing, the constructor's one argument, or all of them as if in a tuple. */
const Outline *outline_part(const Outline *whole, size_t part) {
    bool is_record = whole->sort == OUTLINE_DATA && whole->decl->form == DECL_RECORD;
    const Outline *found = is_record ? &whole->parts[0].parts[part] : &whole->parts[part];
    if (found->sort == OUTLINE_CONSTRUCTOR && found->part_count == 1)
        found = &found->parts[0];
    return found->sort == OUTLINE_UNSEEN ? NULL : outline_without_refs(found);
}

Value outline_select(const Outline *part, const Outline *whole, Value value) {
    if (part == whole)
        return value;
    Value parent = outline_select(part->parent, whole, value);
    if (!parent)
        return 0;
    if (part->parent->sort == OUTLINE_DATA)
        return (size_t)value_constructor(parent)->index == part->index ? parent : 0;
    return part->parent->sort == OUTLINE_TUPLE ? as_items(parent)[part->index] : as_fields(parent)[part->index];
}

size_t outline_leaves(const Outline *outline, Value value, Value *leaves) {
    if (outline->sort != OUTLINE_TUPLE && outline->sort != OUTLINE_DATA) {
        if (leaves)
            leaves[0] = value;
        return 1;
    }
    bool is_tuple = outline->sort == OUTLINE_TUPLE;
    const Outline *whole = is_tuple ? outline : &outline->parts[value_constructor(value)->index];
    size_t count = 0;
    for (size_t i = 0; i < whole->part_count; i++)
        count += outline_leaves(&whole->parts[i], is_tuple ? as_items(value)[i] : as_fields(value)[i],
                                leaves ? leaves + count : NULL);
    return count;
}
