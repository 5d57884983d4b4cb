/* The session's values as the host's. The type decides, so that one which a signature hides stays a handle. Nothing
 * here allocates in the session's heap. */
#include "core/types/sarek.h"
#include "libisarek/state.h"

/* A value that leads back to itself would otherwise go on for ever. */
enum { MAX_DEPTH = 200, MAX_ITEMS = 1 << 26 };

static bool export(Call *call, Value value, Type *type, int depth, IsarekValue *out);

IsarekValue string_value(Call *call, const char *bytes, size_t length) {
    char *copy = memcpy(arena_alloc(&call->arena, length + 1), bytes, length);
    return (IsarekValue){ISAREK_STRING, .as.text = {copy, length}};
}

static IsarekValue *begin_items(Call *call, IsarekTag tag, size_t count, IsarekValue *out) {
    if (count > MAX_ITEMS || !watch_reserve(call->arena.watch, count * sizeof(IsarekValue))) {
        diag_error(&call->diag, NO_SPAN, "a list of more than %d items cannot be handed over; a vector can", MAX_ITEMS);
        return NULL;
    }
    IsarekValue *items = ARENA_ARRAY(&call->arena, IsarekValue, count);
    *out = (IsarekValue){tag, .as.list = {items, count}};
    return items;
}

static bool export_list(Call *call, Value list, Type *element, int depth, IsarekValue *out) {
    size_t count = 0;
    for (Value rest = list; value_is_cons(rest) && count <= MAX_ITEMS; rest = list_tail(rest))
        count++;
    IsarekValue *items = begin_items(call, ISAREK_LIST, count, out);
    for (size_t i = 0; items && i < count; i++, list = list_tail(list))
        if (!export(call, list_head(list), element, depth + 1, &items[i]))
            return false;
    return items;
}

/* Of a tuple, or of an array. */
static bool export_items(Call *call, Value value, const Type *type, int depth, IsarekValue *out) {
    bool is_tuple = type->tag == TYPE_TUPLE;
    IsarekValue *items = begin_items(call, is_tuple ? ISAREK_TUPLE : ISAREK_LIST, value_length(value), out);
    for (size_t i = 0; items && i < value_length(value); i++)
        if (!export(call, as_items(value)[i], type->args.items[is_tuple ? i : 0], depth + 1, &items[i]))
            return false;
    return items;
}

static bool export_record(Call *call, Value value, Type *type, int depth, IsarekValue *out) {
    const TypeDecl *decl = type->decl;
    IsarekValue *items = begin_items(call, ISAREK_RECORD, decl->fields.count, out);
    for (size_t i = 0; items && i < decl->fields.count; i++) {
        const Field *field = decl->fields.items[i];
        Type *part = decl->params.count > 0 ? type_within(call->infer, type, field->type, NULL) : field->type;
        if (!export(call, as_fields(value)[field->index], part, depth + 1, &items[i]))
            return false;
        items[i].name = arena_strdup(&call->arena, field->name);
    }
    return items;
}

static bool export_handle(Call *call, Value value, Type *type, IsarekValue *out) {
    Infer *infer = call->infer;
    if (type_is(infer, type, PRIMITIVE_VECTOR)) {
        *out = (IsarekValue){ISAREK_VECTOR, .as.handle = handle_create(call, value, NULL)};
        return true;
    }
    bool is_function = type->tag == TYPE_ARROW || sarek_is_launchable(infer, type);
    type_measure(infer, type);
    if (infer->is_too_large)
        return diag_error(&call->diag, NO_SPAN, "the type of this value is too large");
    *out = (IsarekValue){is_function ? ISAREK_FUNCTION : ISAREK_OPAQUE,
                         .as.handle = handle_create(call, value, type_promote(infer, type))};
    return true;
}

static bool export(Call *call, Value value, Type *type, int depth, IsarekValue *out) {
    if (depth > MAX_DEPTH || !arena_step(&call->arena))
        return diag_error(&call->diag, NO_SPAN, "a value nested more than %d deep cannot be handed over", MAX_DEPTH);
    type = type_expand(call->infer, type);
    if (type->tag == TYPE_TUPLE)
        return export_items(call, value, type, depth, out);
    const TypeDecl *decl = type->tag == TYPE_NAMED ? type->decl : NULL;
    switch (decl ? decl->primitive : PRIMITIVE_NONE) {
    case PRIMITIVE_UNIT: *out = (IsarekValue){0}; return true;
    case PRIMITIVE_BOOL: *out = (IsarekValue){ISAREK_BOOL, .as.truth = as_bool(value)}; return true;
    case PRIMITIVE_INT:
    case PRIMITIVE_INT32:
    case PRIMITIVE_INT64: *out = (IsarekValue){ISAREK_INT, .as.integer = as_integer(value)}; return true;
    case PRIMITIVE_FLOAT: *out = (IsarekValue){ISAREK_FLOAT, .as.real = as_float(value)}; return true;
    case PRIMITIVE_COMPLEX:
        *out =
            (IsarekValue){ISAREK_COMPLEX, .as.parts = {as_float(as_fields(value)[0]), as_float(as_fields(value)[1])}};
        return true;
    case PRIMITIVE_CHAR: *out = string_value(call, &(char){(char)as_char(value)}, 1); return true;
    case PRIMITIVE_STRING: *out = string_value(call, as_string(value), value_length(value)); return true;
    case PRIMITIVE_OPTION:
        *out = (IsarekValue){0};
        return !value_is_some(value) || export(call, option_value(value), type->args.items[0], depth + 1, out);
    case PRIMITIVE_LIST: return export_list(call, value, type->args.items[0], depth, out);
    case PRIMITIVE_ARRAY: return export_items(call, value, type, depth, out);
    default:
        if (decl && decl->form == DECL_RECORD && !decl->is_opaque)
            return export_record(call, value, type, depth, out);
        return export_handle(call, value, type, out);
    }
}

bool value_export(Call *call, Value value, Type *type, IsarekValue *out) {
    return export(call, value, type, 0, out);
}
