/* The case `p -> .`, which says that no value can reach it, since a part of p has an empty type. */
#include "core/types/infer.h"

/* How far a type is unfolded in search of an empty one. */
enum { MAX_DEPTH = 4 };

static bool is_wildcard(const Pattern *pattern) {
    return !pattern || pattern_untyped(pattern)->kind == PATTERN_ANY || pattern_untyped(pattern)->kind == PATTERN_VAR;
}

static bool matches_nothing(Infer *infer, const Pattern *pattern, Type *type, int depth);

/* Part number `index` of a tuple's pattern, or NULL for a wildcard. */
static const Pattern *part_of(const Pattern *pattern, size_t index) {
    return pattern && pattern->kind == PATTERN_TUPLE ? pattern->parts.items[index] : NULL;
}

static bool holds_nothing(Infer *infer, const Constructor *constructor, const Pattern *argument, Type *type,
                          int depth) {
    for (size_t i = 0; i < constructor->args.count; i++)
        if (matches_nothing(infer, constructor->args.count == 1 ? argument : part_of(argument, i),
                            type_within(infer, type, constructor->args.items[i], NULL), depth + !argument))
            return true;
    return false;
}

/* A NULL pattern is a wildcard. */
static bool matches_nothing(Infer *infer, const Pattern *pattern, Type *type, int depth) {
    pattern = is_wildcard(pattern) ? NULL : pattern_untyped(pattern);
    type = type_expand(infer, type);
    if (depth > MAX_DEPTH || !type_step(infer))
        return false;
    if (pattern && pattern->kind == PATTERN_OR)
        return matches_nothing(infer, pattern->parts.items[0], type, depth) &&
               matches_nothing(infer, pattern->parts.items[1], type, depth);
    for (size_t i = 0; type->tag == TYPE_TUPLE && i < type->args.count; i++)
        if (matches_nothing(infer, part_of(pattern, i), type->args.items[i], depth))
            return true;
    if (!type->decl || type->decl->form != DECL_VARIANT)
        return false;
    if (pattern && pattern->kind == PATTERN_CONSTRUCT)
        return pattern->parts.count > 0 &&
               holds_nothing(infer, type->decl->constructors.items[pattern->constructor->index],
                             pattern->parts.items[0], type, depth);
    for (size_t i = 0; i < type->decl->constructors.count; i++)
        if (!holds_nothing(infer, type->decl->constructors.items[i], NULL, type, depth))
            return false;
    return true;
}

/* Whether one of the cases takes every value of the constructor. */
static bool is_taken(const Case *cases, size_t count, size_t constructor) {
    for (size_t i = 0; i < count; i++) {
        const Pattern *pattern = pattern_untyped(cases[i].pattern);
        if (cases[i].guard || pattern->kind != PATTERN_CONSTRUCT || pattern->constructor->index != constructor)
            continue;
        const Pattern *argument = pattern->parts.count > 0 ? pattern->parts.items[0] : NULL;
        bool takes_all = is_wildcard(argument) || argument->kind == PATTERN_TUPLE;
        for (size_t j = 0; part_of(argument, 0) && j < argument->parts.count; j++)
            takes_all &= is_wildcard(argument->parts.items[j]);
        if (takes_all)
            return true;
    }
    return false;
}

bool check_refutation(Infer *infer, const Case *cases, size_t index, Type *subject) {
    const Pattern *pattern = cases[index].pattern;
    subject = type_expand(infer, subject);
    infer->steps = 0;
    bool is_refuted = is_wildcard(pattern) && subject->decl && subject->decl->form == DECL_VARIANT;
    for (size_t i = 0; is_refuted && i < subject->decl->constructors.count; i++)
        is_refuted =
            is_taken(cases, index, i) || holds_nothing(infer, subject->decl->constructors.items[i], NULL, subject, 0);
    if (is_refuted || matches_nothing(infer, pattern, subject, 0))
        return true;
    diag_error(infer->diag, pattern->span, "this case cannot be refuted: no part of it is known to have an empty type");
    diag_hint(infer->diag, "give it a result, such as `assert false`");
    return false;
}
