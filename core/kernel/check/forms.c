/* The intrinsics that are read from their arguments' syntax: pragmas, Printf.printf, and the making of arrays. */
#include "core/kernel/check/state.h"
#include "core/syntax/format.h"

#include <stdlib.h>
#include <string.h>

bool intrinsic_reads_syntax(const Intrinsic *row) {
    return row->action <= ACTION_ARRAY_CREATE;
}

static Term *misused(KCheck *check, Span span, const char *message) {
    kcheck_fail(check, span, "%s", message);
    return term_unknown(check, span);
}

static const Expr *argument(const Expr *call, size_t index) {
    return index < call->apply.args.count ? call->apply.args.items[index].value : NULL;
}

static const char *string_in(const Expr *expr) {
    return expr && expr->kind == EXPR_LITERAL && expr->literal.kind == LITERAL_STRING ? expr->literal.text : NULL;
}

/* The library's own pragma, for kernels that give a user's function int64s where the host has ints. */
static bool widens_ints(const Expr *pragma) {
    return !span_is_users(pragma->span) && string_in(pragma) && strcmp(string_in(pragma), "sarek.wide_int") == 0;
}

static void apply_pragma(KCheck *check, const Expr *written, Term *subject) {
    static const char INLINE[] = "sarek.inline ", UNROLL[] = "unroll";
    const char *text = string_in(written) ? string_in(written) : "";
    char *end = NULL;
    long depth = strncmp(text, INLINE, strlen(INLINE)) == 0 ? strtol(text + strlen(INLINE), &end, 10) : -1;
    if (depth >= 0 && end > text + strlen(INLINE) && !*end)
        check->instance->inline_limit = (int)MIN(depth, KERNEL_MAX_NESTING);
    else if (strcspn(text, " ") == strlen(UNROLL) && strncmp(text, UNROLL, strlen(UNROLL)) == 0)
        subject->unroll = true;
    else if (!widens_ints(written))
        kcheck_fail(check, written->span, "the pragmas are \"unroll\" and \"sarek.inline N\", for a depth N");
}

static Term *check_pragma(KCheck *check, const Expr *call) {
    const Expr *pragmas = argument(call, 0);
    if (call->apply.args.count != 2 || pragmas->kind != EXPR_LIST)
        return misused(check, call->span, "a pragma is written `pragma [\"unroll\"] (loop)`");
    for (size_t i = 0; i < pragmas->parts.count; i++)
        check->has_wide_ints |= widens_ints(pragmas->parts.items[i]);
    Term *subject = kcheck_expr(check, argument(call, 1));
    for (size_t i = 0; i < pragmas->parts.count; i++)
        apply_pragma(check, pragmas->parts.items[i], subject);
    return subject;
}

static KSet printed_by(const FormatPiece *piece) {
    if (piece->width == FORMAT_STAR || piece->precision == FORMAT_STAR)
        return 0;
    switch (piece->kind) {
    case FORMAT_INT: return KSET_INTEGER;
    case FORMAT_INT32: return KSET(KTYPE_INT32);
    case FORMAT_INT64: return KSET(KTYPE_INT64);
    case FORMAT_FLOAT: return KSET_FLOAT;
    case FORMAT_BOOL: return KSET(KTYPE_BOOL);
    case FORMAT_CHAR: return piece->conversion == 'c' ? KSET(KTYPE_CHAR) : 0;
    default: return 0;
    }
}

static void check_printed(KCheck *check, const Expr *call, const FormatPiece *piece, TermList *values) {
    const char *conversion = arena_strndup(check->arena, piece->text, piece->length);
    const Expr *written = argument(call, values->count + 1);
    if (!printed_by(piece)) {
        if (kcheck_fail(check, argument(call, 0)->span,
                        "a kernel prints only numbers, bools and chars, so it has no %s", conversion))
            diag_hint(check->diag,
                      "use %%d, %%f, %%g, %%b or %%c, with any width written out; put text in the format itself");
    } else if (!written) {
        kcheck_fail(check, call->span, "there is no argument for the %s in this format", conversion);
    } else {
        Term *value = kcheck_expr(check, written);
        kcheck_expect(check, value, kcheck_open(check, printed_by(piece)),
                      arena_printf(check->arena, "the argument for %s", conversion));
        LIST_PUSH(check->arena, values, value);
    }
}

static Term *check_printf(KCheck *check, const Expr *call) {
    const char *format = string_in(argument(call, 0));
    if (!format)
        return misused(check, call->span, "in a kernel, Printf.printf needs a literal format and all its arguments");
    Term *term = term_new(check, TERM_PRINT, kcheck_scalar(check, KTYPE_UNIT), call->span);
    term->text = format;
    FormatPiece piece;
    for (const char *cursor = format, *end = format + strlen(format); format_next(&cursor, end, &piece);)
        if (piece.kind != FORMAT_TEXT && piece.kind != FORMAT_FLUSH)
            check_printed(check, call, &piece, &term->parts);
    const Expr *extra = argument(call, term->parts.count + 1);
    if (extra && kcheck_fail(check, extra->span, "the format has no place for this argument"))
        diag_hint(check->diag, "add a conversion such as %%d for it, or a `;` before it");
    return term;
}

static void check_shape(KCheck *check, const Term *size) {
    const KType *shape = ktype_as(size->type, KTYPE_TUPLE);
    if (!shape)
        kcheck_expect_tag(check, size, KTYPE_INT32, "the size of an array");
    else if (shape->parts.count > SHAPE_MAX_RANK)
        kcheck_fail(check, size->span, "an array has at most %d axes, but here are %zu", SHAPE_MAX_RANK,
                    shape->parts.count);
    for (size_t i = 0; shape && i < shape->parts.count; i++)
        kcheck_expect_tag(check, &(Term){.kind = TERM_UNKNOWN, .type = shape->parts.items[i], .span = size->span},
                          KTYPE_INT32, "the length of an axis");
}

/* Without a size, one element for each block_dim_x. */
static Term *new_array(KCheck *check, KType *element, const Expr *size, bool is_shared, Span span) {
    Term *count = size ? kcheck_expr(check, size) : NULL;
    if (count)
        check_shape(check, count);
    KType *type = ktype_memory(&check->types, element, KSET_STORAGE);
    type->is_array = true;
    Term *term = term_of(check, TERM_ARRAY, type, span, count, NULL, NULL);
    term->is_shared = is_shared;
    return term;
}

/* Of a constructor or a name, without its modules. */
static const char *last_name(const Expr *expr) {
    if (expr && expr->kind == EXPR_CONSTRUCT && !expr->construct.argument)
        return expr->construct.path.name;
    return expr && expr->kind == EXPR_VAR ? expr->var.path.name : "";
}

static Term *check_create_array(KCheck *check, const Expr *call, KType *element) {
    const char *space = last_name(argument(call, 1));
    bool is_shared = strcmp(space, "Shared") == 0;
    if (call->apply.args.count != 2 || (!is_shared && strcmp(space, "Local") != 0))
        return misused(
            check, call->span,
            "write `create_array n Local` for a thread's own array, or `create_array n Shared` for its block's");
    return new_array(check, element, argument(call, 0), is_shared, call->span);
}

/* The kind that the library has by that name, in any letter case; or NULL. */
static const Kind *kind_named(const char *name) {
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++)
        if (strcasecmp(name, kind_number(type)->name) == 0)
            return kind_number(type);
    for (ScalarType part = SCALAR_FLOAT32; part <= SCALAR_FLOAT64; part++)
        if (strcasecmp(name, kind_complex(part)->name) == 0)
            return kind_complex(part);
    return NULL;
}

/* The type of an array of the kind: Float32, or a value such as Vector.float32 or point_custom. NULL if it is none. */
static KType *array_of_kind(KCheck *check, const Expr *expr) {
    const Binder *binder = expr->kind == EXPR_VAR ? expr->var.binder : NULL;
    const Capture *capture = kcheck_capture_path(check, expr);
    const Kind *kind = capture ? value_as_kind(capture->value) : kind_named(binder ? "" : last_name(expr));
    return kind ? ktype_of_vector(&check->types, kind) : NULL;
}

static Term *check_array_create(KCheck *check, const Expr *call, KType *element) {
    KType *named = call->apply.args.count == 2 ? array_of_kind(check, argument(call, 0)) : NULL;
    if (!named)
        return misused(check, call->span, "Array.create takes a kind and a size, as in `Array.create Float32 256`");
    Term given = {.kind = TERM_UNKNOWN, .type = named->parts.items[0], .span = argument(call, 0)->span};
    given.type->origin = given.span;
    kcheck_expect(check, &given, element, "the element");
    Term *term = new_array(check, element, argument(call, 1), true, call->span);
    if (ktype_narrow_storage(named) && !check->has_failed)
        ktype_unify(&check->types, term->type->parts.items[1], named->parts.items[1]);
    return term;
}

Term *kcheck_shared_array(KCheck *check, const Expr *value, KType *element) {
    const Intrinsic *row = value->kind == EXPR_APPLY ? kcheck_intrinsic_named(check, value->apply.function).row : NULL;
    if (row && row->action == ACTION_ARRAY_CREATE)
        return check_array_create(check, value, element);
    if (row && row->action == ACTION_CREATE_ARRAY) {
        Term *term = check_create_array(check, value, element);
        return term->is_shared ? term
                               : misused(check, value->span, "let%shared makes a shared array, but this one is Local");
    }
    bool is_unit = value->kind == EXPR_LITERAL && value->literal.kind == LITERAL_UNIT;
    return new_array(check, element, is_unit ? NULL : value, true, value->span);
}

Term *kcheck_form(KCheck *check, const Intrinsic *row, const Expr *expr) {
    switch (row->action) {
    case ACTION_PRAGMA: return check_pragma(check, expr);
    case ACTION_PRINTF: return check_printf(check, expr);
    case ACTION_EXIT: return kcheck_exit(check, row, expr);
    case ACTION_FAIL: return kcheck_failure(check, row, expr);
    case ACTION_CREATE_ARRAY: return check_create_array(check, expr, kcheck_open(check, KSET_DATA));
    default:
        return misused(check, expr->span,
                       "Array.create makes a shared array, so it follows `let%shared s =`; a thread's own comes from "
                       "`create_array n Local`");
    }
}
