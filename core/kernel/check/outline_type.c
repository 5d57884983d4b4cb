/* From the outline of a table or an argument to the type that kernel code gives it. What the outline has not seen
 * stays as its declaration has it, or open. */
#include "core/kernel/check/state.h"

static KType *lacking(OutlineReader *reader, const char *what) {
    if (!reader->problem)
        reader->problem = what;
    return ktype_open(reader->types, KSET_ANY, reader->span);
}

/* Of a tuple, or of a constructor's arguments, which are a tuple only if there are several. */
static KType *type_of_parts(OutlineReader *reader, const Outline *outline) {
    KTypeList parts = {0};
    for (size_t i = 0; i < outline->part_count; i++) {
        KType *part = ktype_of_outline(reader, &outline->parts[i]);
        LIST_PUSH(reader->types->arena, &parts, part);
    }
    if (parts.count > 1)
        return ktype_compound(reader->types, KTYPE_TUPLE, parts);
    return parts.count ? parts.items[0] : ktype_scalar(reader->types, KTYPE_UNIT);
}

/* The host's types do not tell a float32 vector from a float64 one, so a value may not be what its type declares. */
static KType *type_of_data(OutlineReader *reader, const Outline *outline) {
    const TypeDecl *decl = outline->decl;
    Arena *arena = reader->types->arena;
    KType *type = ktype_of_decl(reader->types, decl, reader->span, &reader->problem);
    for (size_t i = 0; !reader->problem && i < type->parts.count; i++) {
        const Outline *part = outline_part(outline, i);
        KType *declared = type->parts.items[i], *found = part ? ktype_of_outline(reader, part) : declared;
        if (reader->problem || ktype_unify(reader->types, declared, found))
            continue;
        const char *member =
            decl->form == DECL_RECORD ? decl->fields.items[i]->name : decl->constructors.items[i]->name;
        return lacking(reader,
                       arena_printf(arena, "%s as %s, where the type %s has %s", ktype_with_article(arena, found),
                                    member, decl->name, ktype_with_article(arena, declared)));
    }
    return type;
}

KType *ktype_of_outline(OutlineReader *reader, const Outline *outline) {
    KTypes *types = reader->types;
    outline = outline_without_refs(outline);
    switch (outline->sort) {
    case OUTLINE_UNSEEN: return ktype_open(types, KSET_ELEMENT, reader->span);
    case OUTLINE_INT: return ktype_open(types, reader->has_open_ints ? KSET_INTEGER : KSET(KTYPE_INT32), reader->span);
    case OUTLINE_INT32: return ktype_open(types, reader->is_argument ? KSET_INTEGER : KSET(KTYPE_INT32), reader->span);
    case OUTLINE_INT64: {
        KType *type = ktype_open(types, reader->is_argument ? KSET_INTEGER : KSET(KTYPE_INT64), reader->span);
        type->prefers_wide = true;
        return type;
    }
    case OUTLINE_FLOAT: return ktype_open(types, KSET_FLOAT, reader->span);
    case OUTLINE_BOOL: return ktype_open(types, KSET(KTYPE_BOOL), reader->span);
    case OUTLINE_CHAR: return ktype_open(types, KSET(KTYPE_CHAR), reader->span);
    case OUTLINE_UNIT: return ktype_scalar(types, KTYPE_UNIT);
    case OUTLINE_VECTOR: return ktype_of_vector(types, outline->kind);
    case OUTLINE_ARRAY:
        if (outline_holds(outline, OUTLINE_VECTOR))
            return lacking(reader, "vectors in an array, and not in a tuple or a record");
        return ktype_array(types, ktype_of_outline(reader, &outline->parts[0]));
    case OUTLINE_TUPLE:
    case OUTLINE_CONSTRUCTOR: return type_of_parts(reader, outline);
    case OUTLINE_DATA: return type_of_data(reader, outline);
    case OUTLINE_FUNCTION: return lacking(reader, "a function");
    case OUTLINE_STRING: return lacking(reader, "a string");
    default: return lacking(reader, "a value that only the host has");
    }
}
