/* Literals whose type depends on their place: an integer may be of any width, and a string may be a format. */
#include "core/syntax/format.h"
#include "core/types/infer.h"

/* The arguments of format6. The first is a function of the values, which ends in the last; and the fourth is a function
 * of Scanf's readers, which ends in the fifth. */
enum { FORMAT_ARGUMENTS, FORMAT_CHANNEL, FORMAT_PRINTED, FORMAT_READERS, FORMAT_RECEIVER, FORMAT_RESULT };

static const Primitive literal_primitives[] = {
    [LITERAL_INT] = PRIMITIVE_INT,       [LITERAL_INT32] = PRIMITIVE_INT32,   [LITERAL_INT64] = PRIMITIVE_INT64,
    [LITERAL_FLOAT] = PRIMITIVE_FLOAT,   [LITERAL_FLOAT64] = PRIMITIVE_FLOAT, [LITERAL_CHAR] = PRIMITIVE_CHAR,
    [LITERAL_STRING] = PRIMITIVE_STRING, [LITERAL_BOOL] = PRIMITIVE_BOOL,     [LITERAL_UNIT] = PRIMITIVE_UNIT,
};

static const Primitive conversion_primitives[FORMAT_INVALID] = {
    [FORMAT_INT] = PRIMITIVE_INT,       [FORMAT_INT32] = PRIMITIVE_INT32, [FORMAT_INT64] = PRIMITIVE_INT64,
    [FORMAT_FLOAT] = PRIMITIVE_FLOAT,   [FORMAT_BOOL] = PRIMITIVE_BOOL,   [FORMAT_CHAR] = PRIMITIVE_CHAR,
    [FORMAT_STRING] = PRIMITIVE_STRING,
};

static void add_conversion(Infer *infer, const FormatPiece *piece, const Type *format, TypeList *arguments) {
    Type *channel = format->args.items[FORMAT_CHANNEL], *printed = format->args.items[FORMAT_PRINTED];
    for (int stars = (piece->width == FORMAT_STAR) + (piece->precision == FORMAT_STAR); stars > 0; stars--)
        LIST_PUSH(infer->arena, arguments, type_primitive(infer, PRIMITIVE_INT));
    if (piece->kind == FORMAT_ACTION) {
        LIST_PUSH(infer->arena, arguments, type_arrow(infer, (Label){0}, channel, printed));
    } else if (piece->kind == FORMAT_PRINTER) {
        Type *value = type_variable(infer), *printer = type_arrow(infer, (Label){0}, value, printed);
        LIST_PUSH(infer->arena, arguments, type_arrow(infer, (Label){0}, channel, printer));
        LIST_PUSH(infer->arena, arguments, value);
    } else {
        LIST_PUSH(infer->arena, arguments, type_primitive(infer, conversion_primitives[piece->kind]));
    }
}

static void add_reader(Infer *infer, const FormatPiece *piece, const Type *format, TypeList *readers,
                       TypeList *arguments) {
    Type *value = type_variable(infer);
    LIST_PUSH(infer->arena, readers, type_arrow(infer, (Label){0}, format->args.items[FORMAT_CHANNEL], value));
    if (piece->kind == FORMAT_READER)
        LIST_PUSH(infer->arena, arguments, value);
}

static Type *function_of(Infer *infer, const TypeList *parameters, Type *result, const Span *span) {
    for (size_t i = parameters->count; i-- > 0;)
        result = type_arrow(infer, (Label){0}, type_from(infer, parameters->items[i], span), result);
    return result;
}

static Type *format_type(Infer *infer, const Literal *literal, const Span *span) {
    Type *format = type_instantiate(infer, type_primitive(infer, PRIMITIVE_FORMAT), span);
    TypeList arguments = {0}, readers = {0};
    FormatPiece piece;
    for (const char *cursor = literal->text; format_next(&cursor, literal->text + literal->length, &piece);) {
        if (piece.kind == FORMAT_INVALID) {
            diag_error(infer->diag, *span, "%.*s is not a conversion that a format can have", (int)piece.length,
                       piece.text);
            diag_hint(infer->diag, "the usual ones are %%d, %%ld, %%Ld, %%f, %%g, %%s, %%c and %%b; %%%% prints a %%");
            return NULL;
        }
        if (piece.conversion == 'r')
            add_reader(infer, &piece, format, &readers, &arguments);
        else if (piece.kind != FORMAT_TEXT && piece.kind != FORMAT_FLUSH && piece.kind != FORMAT_SKIPPED)
            add_conversion(infer, &piece, format, &arguments);
    }
    if (infer->is_too_large)
        return format;
    Type **parts = format->args.items;
    parts[FORMAT_ARGUMENTS] = function_of(infer, &arguments, parts[FORMAT_RESULT], span);
    parts[FORMAT_READERS] = function_of(infer, &readers, parts[FORMAT_RECEIVER], span);
    return format;
}

static Type *integer_type(Infer *infer, Literal *literal, const Span *span, Type *expected) {
    Type *type = type_expand(infer, expected);
    if (type == type_primitive(infer, PRIMITIVE_INT))
        return type;
    if (type->overload != OVERLOAD_INTEGER)
        type = overload_new(infer, OVERLOAD_INTEGER, span);
    LIST_PUSH(NULL, &infer->literals, (Pending){type, span, literal});
    return type;
}

Type *literal_type(Infer *infer, Literal *literal, const Span *span, Type *expected) {
    if (literal->kind == LITERAL_INT)
        return integer_type(infer, literal, span, expected);
    if (literal->kind == LITERAL_STRING && type_is(infer, expected, PRIMITIVE_FORMAT))
        return format_type(infer, literal, span);
    return type_primitive(infer, literal_primitives[literal->kind]);
}

bool settle_literals(Infer *infer) {
    for (size_t i = 0; i < infer->literals.count; i++) {
        Pending pending = infer->literals.items[i];
        Literal *literal = pending.literal;
        if (type_is(infer, pending.type, PRIMITIVE_INT64))
            literal->host_kind = LITERAL_INT64;
        if (!type_is(infer, pending.type, PRIMITIVE_INT32))
            continue;
        literal->host_kind = LITERAL_INT32;
        if (!literal_fits_int32(literal))
            return diag_error(infer->diag, *pending.span, "an int32 is expected here, and %lld does not fit in one",
                              (long long)literal->integer);
        literal->integer = literal_wrap(LITERAL_INT32, literal->integer);
    }
    return true;
}
