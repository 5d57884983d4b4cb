/* The host's values as the session's. Each is unified with the type that its place expects, which also decides what it
 * becomes: 3 may be an int32 or a float, and anything may be the contents of an option. */
#include "core/library/handles.h"
#include "libisarek/state.h"

#include <inttypes.h>
#include <string.h>

#define MOST_INT ((INT64_C(1) << 62) - 1)

Value value_refuse(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *problem = arena_vprintf(&call->arena, format, arguments);
    va_end(arguments);
    const char *of = call->callee ? arena_printf(&call->arena, " of %s", call->callee) : "";
    if (call->label)
        diag_error(&call->diag, NO_SPAN, "the %s %s%s %s", call->callee ? "parameter" : "value for", call->label, of,
                   problem);
    else
        diag_error(&call->diag, NO_SPAN, "argument %zu%s %s", call->position, of, problem);
    return VALUE_RAISED;
}

static Primitive primitive_of(Call *call, Type *type) {
    const TypeDecl *decl = type_decl(call->infer, type);
    return decl ? decl->primitive : PRIMITIVE_NONE;
}

static bool agree(Call *call, Type *found, Type *expected) {
    if (type_unify(call->infer, found, expected, NULL))
        return true;
    Printer printer = {.infer = call->infer};
    const char *wanted = printer_text(&printer, expected);
    value_refuse(call, "has %s where %s is expected", printer_text(&printer, found), wanted);
    return false;
}

static bool agree_on(Call *call, Primitive primitive, Type *expected) {
    return agree(call, type_primitive(call->infer, primitive), expected);
}

static Type *element_type(Call *call, const Kind *kind) {
    Infer *infer = call->infer;
    switch (kind->tag) {
    case KIND_COMPLEX: return type_primitive(infer, PRIMITIVE_COMPLEX);
    case KIND_BOOL: return type_primitive(infer, PRIMITIVE_BOOL);
    case KIND_NUMBER:
        if (scalar_is_float(kind->scalar))
            return type_primitive(infer, PRIMITIVE_FLOAT);
        if (scalar_is_narrow(kind->scalar))
            return type_primitive(infer, PRIMITIVE_INT);
        return type_primitive(infer, kind->scalar == SCALAR_INT32 ? PRIMITIVE_INT32 : PRIMITIVE_INT64);
    default: return kind->decl->self;
    }
}

Type *vector_type(Call *call, const Kind *kind) {
    return type_applied(call->infer, PRIMITIVE_VECTOR, element_type(call, kind));
}

static Value import_float(Call *call, double real, Type *expected) {
    return agree_on(call, PRIMITIVE_FLOAT, expected) ? vm_float(call->vm, real) : VALUE_RAISED;
}

static Value import_integer(Call *call, int64_t integer, Type *expected) {
    Primitive wanted = primitive_of(call, expected);
    bool is_wide = integer > MOST_INT || integer < -MOST_INT - 1;
    if (wanted == PRIMITIVE_FLOAT)
        return vm_float(call->vm, (double)integer);
    if (wanted == PRIMITIVE_INT64 || (is_wide && wanted == PRIMITIVE_NONE))
        return agree_on(call, PRIMITIVE_INT64, expected) ? vm_int64(call->vm, integer) : VALUE_RAISED;
    if (is_wide || (wanted == PRIMITIVE_INT32 && integer != (int32_t)integer))
        return value_refuse(call, "has %" PRId64 ", which does not fit %s", integer, type_text(call->infer, expected));
    if (wanted == PRIMITIVE_INT32)
        return value_int32((int32_t)integer);
    return agree_on(call, PRIMITIVE_INT, expected) ? value_int(integer) : VALUE_RAISED;
}

static Value import_complex(Call *call, const double parts[2], Type *expected) {
    if (!agree_on(call, PRIMITIVE_COMPLEX, expected))
        return VALUE_RAISED;
    Value fields[2];
    for (int i = 0; i < 2; i++)
        fields[i] = vm_root(call->vm, vm_float(call->vm, parts[i]));
    return vm_data(call->vm, type_decl(call->infer, expected)->constructors.items[0], fields);
}

/* The VM raises Out_of_memory, or sees an interrupt, where it cannot make a long string or array. */
static Value made(Call *call, Value value) {
    if (value == VALUE_RAISED)
        session_conclude_call(call->session, value, &call->diag);
    return value;
}

static Value import_string(Call *call, IsarekText text, Type *expected) {
    if (primitive_of(call, expected) == PRIMITIVE_CHAR && text.length == 1)
        return value_char((uint8_t)text.bytes[0]);
    if (!agree_on(call, PRIMITIVE_STRING, expected))
        return VALUE_RAISED;
    return made(call, vm_string(call->vm, text.bytes, text.length));
}

/* Fills the items of a rooted object. NULL `types` gives them all the one type. */
static bool import_items(Call *call, const IsarekValue *value, Value *items, const TypeList *types, Type *one_type) {
    for (size_t i = 0; i < value->as.list.count; i++) {
        size_t roots = vm_root_depth(call->vm);
        Value item = value_import(call, &value->as.list.items[i], types ? types->items[i] : one_type);
        if (item == VALUE_RAISED)
            return false;
        items[i] = item;
        /* The call looks at the vectors of its arrays again, so they stay rooted whatever becomes of this object. */
        if (call->offers.count == 0)
            vm_unroot(call->vm, roots);
    }
    return true;
}

static Value import_tuple(Call *call, const IsarekValue *value, Type *expected) {
    size_t count = value->as.list.count;
    if (count == 0)
        return agree_on(call, PRIMITIVE_UNIT, expected) ? VALUE_UNIT : VALUE_RAISED;
    if (count == 1)
        return value_import(call, value->as.list.items, expected);
    if (count > MAX_TYPE_SIZE)
        return value_refuse(call, "has a tuple of %zu items, but the limit is %d", count, MAX_TYPE_SIZE);
    Type *type = type_tuple(call->infer, count);
    if (!agree(call, type, expected))
        return VALUE_RAISED;
    Value tuple = vm_root(call->vm, vm_tuple(call->vm, count, NULL));
    return import_items(call, value, as_items(tuple), &type->args, NULL) ? tuple : VALUE_RAISED;
}

/* Where nothing says which, a kernel gets an array, which it can index, and anything else a list. */
static Value import_sequence(Call *call, const IsarekValue *value, Type *expected) {
    Primitive wanted = primitive_of(call, expected);
    bool is_array = wanted == PRIMITIVE_ARRAY || type_expand(call->infer, expected)->overload == OVERLOAD_CONTAINER ||
                    (call->is_launch && wanted != PRIMITIVE_LIST);
    Type *element = type_variable(call->infer);
    if (!agree(call, type_applied(call->infer, is_array ? PRIMITIVE_ARRAY : PRIMITIVE_LIST, element), expected))
        return VALUE_RAISED;
    Value array = made(call, vm_array(call->vm, value->as.list.count, VALUE_UNIT));
    if (array == VALUE_RAISED || !import_items(call, value, as_items(vm_root(call->vm, array)), NULL, element))
        return VALUE_RAISED;
    if (is_array)
        return array;
    Value list = vm_nil(call->vm);
    for (size_t i = value->as.list.count; i-- > 0;)
        list = vm_cons(call->vm, as_items(array)[i], list);
    return list;
}

/* The expected record, or else the one in scope that has those fields. */
static const TypeDecl *find_record(Call *call, const IsarekValue *value, Type *expected) {
    const TypeDecl *decl = type_decl(call->infer, expected);
    size_t count = value->as.list.count;
    if (decl && decl->form == DECL_RECORD && !decl->is_opaque)
        return decl;
    FieldName *names = ARENA_ARRAY(&call->arena, FieldName, count);
    for (size_t i = 0; i < count; i++)
        names[i].path.name = value->as.list.items[i].name;
    return count > 0 ? record_in_scope(call->infer, names, count, true) : NULL;
}

static Value import_record(Call *call, const IsarekValue *value, Type *expected) {
    const TypeDecl *decl = find_record(call, value, expected);
    if (!decl)
        return value_refuse(call, "has fields that no record has, where %s is expected",
                            type_text(call->infer, expected));
    Type *type = type_instantiate(call->infer, decl->self, NULL);
    if (!agree(call, type, expected))
        return VALUE_RAISED;
    Value record = vm_root(call->vm, vm_data(call->vm, decl->constructors.items[0], NULL));
    bool *is_given = ARENA_ARRAY(&call->arena, bool, decl->fields.count);
    for (size_t i = 0; i < value->as.list.count; i++) {
        const IsarekValue *item = &value->as.list.items[i];
        const Field *field = record_field(decl, item->name);
        if (!field)
            return value_refuse(call, "has the field %s, which the record %s lacks", item->name, decl->name);
        Value part = value_import(call, item, type_within(call->infer, type, field->type, NULL));
        if (part == VALUE_RAISED)
            return VALUE_RAISED;
        as_fields(record)[field->index] = part;
        is_given[field->index] = true;
    }
    for (size_t i = 0; i < decl->fields.count; i++)
        if (!is_given[i])
            return value_refuse(call, "lacks the field %s of the record %s", decl->fields.items[i]->name, decl->name);
    return record;
}

static Value import_vector(Call *call, Value vector, Type *expected) {
    bool fits = vector != VALUE_RAISED && agree(call, vector_type(call, handle_vector(vector)->kind), expected);
    return fits ? vector : VALUE_RAISED;
}

static Value import_handle(Call *call, const IsarekHandle *handle, Type *expected) {
    if (handle->session != call->owner)
        return value_refuse(call, "has a value of another session");
    if (!handle->type)
        return import_vector(call, handle->value, expected);
    return agree(call, type_instantiate(call->infer, handle->type, NULL), expected) ? handle->value : VALUE_RAISED;
}

static Value import_option(Call *call, const IsarekValue *value, Type *expected) {
    if (value->tag == ISAREK_NONE)
        return vm_none(call->vm);
    Value contents = value_import(call, value, type_expand(call->infer, expected)->args.items[0]);
    if (contents == VALUE_RAISED)
        return VALUE_RAISED;
    return vm_data(call->vm, checker_library_constructor(vm_checker(call->vm), "Some"), &contents);
}

static Value import(Call *call, const IsarekValue *value, Type *expected) {
    Primitive wanted = primitive_of(call, expected);
    if (wanted == PRIMITIVE_OPTION)
        return import_option(call, value, expected);
    switch (value->tag) {
    case ISAREK_NONE: return agree_on(call, PRIMITIVE_UNIT, expected) ? VALUE_UNIT : VALUE_RAISED;
    case ISAREK_BOOL: return agree_on(call, PRIMITIVE_BOOL, expected) ? value_bool(value->as.truth) : VALUE_RAISED;
    case ISAREK_INT: return import_integer(call, value->as.integer, expected);
    case ISAREK_FLOAT: return import_float(call, value->as.real, expected);
    case ISAREK_COMPLEX: return import_complex(call, value->as.parts, expected);
    case ISAREK_STRING: return import_string(call, value->as.text, expected);
    case ISAREK_TUPLE:
        if (wanted == PRIMITIVE_LIST || wanted == PRIMITIVE_ARRAY)
            return import_sequence(call, value, expected);
        return import_tuple(call, value, expected);
    case ISAREK_LIST: return import_sequence(call, value, expected);
    case ISAREK_RECORD: return import_record(call, value, expected);
    case ISAREK_ARRAY: return import_vector(call, array_to_vector(call, value->as.array), expected);
    default: return import_handle(call, value->as.handle, expected);
    }
}

Value value_import(Call *call, const IsarekValue *value, Type *expected) {
    if (!arena_step(&call->arena))
        return value_refuse(call, "was not converted");
    Value result = import(call, value, expected);
    return result == VALUE_RAISED ? VALUE_RAISED : vm_root(call->vm, result);
}
