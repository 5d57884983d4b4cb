/* Checking OCaml's own arrays: literals, Array.make, Array.init, and the host's, which are tables.
 *
 * The rest of the module Array is library code that is built on these, and is inlined like any helper. */
#include "core/kernel/check/state.h"

static void check_element(KCheck *check, const Term *term, KType *element) {
    if (ktype_holds(term->type, KSET(KTYPE_FUNCTION)) &&
        kcheck_fail(check, term->span, "in a kernel, an array cannot hold functions"))
        diag_hint(check->diag, "choose the function with a `match`, as in `match k with 0 -> sin x | _ -> cos x`");
    kcheck_expect(check, term, element, "as the other elements are, this one");
}

static Term *literal_of(KCheck *check, TermList parts, Span span) {
    KType *element = kcheck_open(check, KSET_ELEMENT);
    for (size_t i = 0; i < parts.count; i++)
        check_element(check, parts.items[i], element);
    Term *term = term_new(check, TERM_ARRAY_LITERAL, ktype_array(&check->types, element), span);
    term->parts = parts;
    return term;
}

Term *kcheck_array_literal(KCheck *check, const Expr *expr) {
    TermList parts = {0};
    for (size_t i = 0; i < expr->parts.count && !check->has_failed; i++) {
        const TypeDecl *wanted = i > 0 ? ktype_resolve(parts.items[0]->type)->decl : NULL;
        Term *part = kcheck_expr_as(check, expr->parts.items[i], wanted);
        LIST_PUSH(check->arena, &parts, part);
    }
    return literal_of(check, parts, expr->span);
}

static Term *call_intrinsic(KCheck *check, const char *name, Term *operand, Span span) {
    TermList args = {0};
    LIST_PUSH(check->arena, &args, operand);
    return kcheck_intrinsic(check, intrinsic_find(name), name, args, span);
}

/* Array.init n f becomes
 *
 *     let given = f in let a = array of n in for i = 0 to length a - 1 do a.(i) <- given i done; a
 *
 * and Array.make the same, with `given` itself as each element. */
Term *kcheck_filled_array(KCheck *check, bool calls_function, TermList args, Span span) {
    kcheck_expect_tag(check, args.items[0], KTYPE_INT32, "the size of an array");
    KVariable *given = kvariable_new(check, NULL, args.items[1]->type, args.items[1]->span);
    KVariable *counter = kvariable_new(check, NULL, kcheck_scalar(check, KTYPE_INT32), span);
    Term *value = term_variable(check, given, given->span);
    if (calls_function) {
        Arguments index = {0};
        Term *position = kcheck_as_host_int(check, term_variable(check, counter, span));
        LIST_PUSH(check->arena, &index, (Argument){.term = position});
        value = kcheck_apply(check, value, index, given->span);
    }
    KType *element = kcheck_open(check, KSET_ELEMENT), *unit = kcheck_scalar(check, KTYPE_UNIT);
    check_element(check, value, element);

    Term *blank = term_of(check, TERM_ARRAY, ktype_array(&check->types, element), span, args.items[0], NULL, NULL);
    KVariable *array = kvariable_new(check, NULL, blank->type, span);
    Term *place = term_of(check, TERM_ELEMENT, element, span, term_variable(check, array, span),
                          term_variable(check, counter, span), NULL);
    Term *fill = term_of(check, TERM_ASSIGN, unit, span, place, value, NULL);
    blank->is_filling = fill->is_filling = true;

    Term *length = call_intrinsic(check, "Array.length", term_variable(check, array, span), span);
    Term *last = call_intrinsic(check, "pred", length, span);
    kcheck_expect(check, last, counter->type, NULL);
    Term *loop = term_of(check, TERM_FOR, unit, span, term_simple(check, LITERAL_INT32, 0, span), last, fill);
    loop->pattern = kpattern_of_variable(check, counter);
    Term *filled = term_of(check, TERM_SEQUENCE, array->type, span, loop, term_variable(check, array, span), NULL);
    return term_let_variable(check, given, args.items[1], term_let_variable(check, array, blank, filled));
}

/* Each vector must be bound at the launch, so an array of them is captured one element at a time. */
static Term *capture_elements(KCheck *check, Capture *capture, Span span) {
    TermList parts = {0};
    for (size_t i = 0; i < value_length(capture->value) && !check->has_failed; i++) {
        Term *part = kcheck_capture(check, capture_step(check->captures, capture, CAPTURE_PART, i), span);
        LIST_PUSH(check->arena, &parts, part);
    }
    return literal_of(check, parts, span);
}

/* As with a captured number, each mention has a type of its own, and so takes the width that it meets. */
Term *kcheck_table(KCheck *check, Capture *capture, Span span) {
    if (!capture->outline)
        capture->outline = outline_survey(check->arena, capture->value);
    if (!capture->outline) {
        if (kcheck_fail(check, span, "a table holds at most %d values, but %s has more", OUTLINE_MAX_VALUES,
                        capture->name))
            diag_hint(check->diag, "keep it in a vector, which is not read again at each launch");
        return term_unknown(check, span);
    }
    if (outline_holds(capture->outline, OUTLINE_VECTOR) || outline_holds(capture->outline, OUTLINE_FUNCTION))
        return capture_elements(check, capture, span);
    OutlineReader reader = {.types = &check->types, .span = span, .has_open_ints = check->has_wide_ints};
    KType *type = ktype_of_outline(&reader, capture->outline);
    if (reader.problem) {
        if (kcheck_fail(check, span, "the array %s holds %s, so it cannot be used in a kernel", capture->name,
                        reader.problem))
            diag_hint(check->diag, "a table holds numbers, bools, and tuples, records, variants and arrays of those; "
                                   "`Array.map` on the host can keep what the kernel needs");
        return term_unknown(check, span);
    }
    Term *term = term_new(check, TERM_CAPTURE, type, span);
    LIST_PUSH(check->arena, &check->checked->tables, term);
    return term;
}
