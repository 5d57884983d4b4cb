/* Lays out the elements of vectors. */
#include "core/types/kind.h"

enum { MAX_ELEMENT_SIZE = 16384, MAX_ELEMENT_DEPTH = 64 };

static const Kind int_kind = {KIND_INT, SCALAR_INT32, .name = "int32", .size = 4, .align = 4};
static const Kind bool_kind = {KIND_BOOL, SCALAR_INT32, .name = "bool", .size = 4, .align = 4};

typedef struct Layout {
    Arena *arena;
    const TypeDecl *decl;
    const char *part; /* the field or constructor being laid out */
    int depth;
    Span span;
    Diag *diag;
} Layout;

static uint32_t round_up(uint32_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

static Kind *new_kind(const Layout *layout, KindTag tag, const char *name) {
    Kind *kind = ARENA_NEW(layout->arena, Kind);
    *kind = (Kind){.tag = tag, .name = name, .align = 1};
    return kind;
}

static bool refuse_size(const Layout *layout) {
    return diag_error(layout->diag, layout->span,
                      "%s is too large for a vector: an element has at most %d bytes, and tuples %d deep",
                      layout->decl->name, MAX_ELEMENT_SIZE, MAX_ELEMENT_DEPTH);
}

/* Until `finish`, the size is where the last part ends. */
static bool add_part(const Layout *layout, Kind *kind, const Kind *part) {
    if (!part)
        return false;
    uint32_t offset = round_up(kind->size, part->align);
    LIST_PUSH(layout->arena, &kind->parts, (KindPart){part, offset});
    kind->size = offset + part->size;
    kind->align = MAX(kind->align, part->align);
    return kind->size <= MAX_ELEMENT_SIZE || refuse_size(layout);
}

static const Kind *finish(Kind *kind) {
    kind->size = round_up(kind->size, kind->align);
    return kind;
}

static const Kind *refuse_part(const Layout *layout, const Type *type) {
    const TypeDecl *held = type->decl;
    const char *what = type->tag == TYPE_ROW ? "a polymorphic variant" : "a function";
    Diag *diag = layout->diag;
    diag_error(diag, layout->span, "%s cannot live in a vector, because %s holds %s%s", layout->decl->name,
               layout->part, held ? "the type " : what, held ? held->name : "");
    if (held == layout->decl)
        diag_note(diag, "an element has a fixed size, so it cannot contain itself; store an index instead");
    else if (held && held->constructors.count > 0 && !held->primitive && held->params.count == 0)
        diag_hint(diag, "declare %s first, with [@@sarek.type] too", held->name);
    else
        diag_note(diag, "an element is made of float32, float64, int32, int64, int, bool, complex32, complex64, "
                        "tuples and other [@@sarek.type] types");
    return NULL;
}

static const Kind *kind_of_type(Layout *layout, Type *type);

static const Kind *kind_of_tuple(Layout *layout, const TypeList *types) {
    Kind *kind = new_kind(layout, KIND_TUPLE, "tuple");
    bool ok = ++layout->depth <= MAX_ELEMENT_DEPTH || refuse_size(layout);
    for (size_t i = 0; ok && i < types->count; i++)
        ok = add_part(layout, kind, kind_of_type(layout, types->items[i]));
    layout->depth--;
    return ok ? finish(kind) : NULL;
}

static const Kind *kind_of_type(Layout *layout, Type *type) {
    type = type_resolve(type);
    while (type->decl && !type->decl->primitive && type->decl->manifest && type->args.count == 0)
        type = type_resolve(type->decl->manifest);
    if (type->tag == TYPE_TUPLE)
        return kind_of_tuple(layout, &type->args);
    switch (type->decl ? type->decl->primitive : PRIMITIVE_NONE) {
    case PRIMITIVE_FLOAT32: return kind_number(SCALAR_FLOAT32);
    case PRIMITIVE_FLOAT:
    case PRIMITIVE_FLOAT64: return kind_number(SCALAR_FLOAT64);
    case PRIMITIVE_INT32: return kind_number(SCALAR_INT32);
    case PRIMITIVE_INT64: return kind_number(SCALAR_INT64);
    case PRIMITIVE_COMPLEX32: return kind_complex(SCALAR_FLOAT32);
    case PRIMITIVE_COMPLEX:
    case PRIMITIVE_COMPLEX64: return kind_complex(SCALAR_FLOAT64);
    case PRIMITIVE_INT: return &int_kind;
    case PRIMITIVE_BOOL: return &bool_kind;
    default: return type->decl && type->decl->kind ? type->decl->kind : refuse_part(layout, type);
    }
}

const Kind *kind_of_decl(Arena *arena, const TypeDecl *decl, Span span, Diag *diag) {
    if (decl->params.count > 0 || decl->constructors.count == 0 || decl->manifest) {
        diag_error(diag, span, "[@@sarek.type] is for a record or a variant without type parameters");
        return NULL;
    }
    Layout layout = {.arena = arena, .decl = decl, .span = span, .diag = diag};
    Kind *kind = new_kind(&layout, decl->form == DECL_RECORD ? KIND_RECORD : KIND_VARIANT, decl->name);
    kind->decl = decl;
    if (kind->tag == KIND_VARIANT)
        kind->size = kind->align = sizeof(int32_t);
    for (size_t i = 0; i < decl->fields.count; i++) {
        layout.part = decl->fields.items[i]->name;
        if (!add_part(&layout, kind, kind_of_type(&layout, decl->fields.items[i]->type)))
            return NULL;
    }
    for (size_t i = 0; kind->tag == KIND_VARIANT && i < decl->constructors.count; i++) {
        layout.part = decl->constructors.items[i]->name;
        if (!add_part(&layout, kind, kind_of_tuple(&layout, &decl->constructors.items[i]->args)))
            return NULL;
    }
    return finish(kind);
}
