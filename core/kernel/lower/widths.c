/* Choosing the width of each float that nothing has decided, once a launch has said all that it can.
 *
 * On the host every float has 64 bits. Here it has too if it comes from a captured float or from 64 bits, or if the
 * kernel works on float64s anyway. The rest come from literals, int32s and the launch's arguments, and have 32. */
#include "core/kernel/lower/state.h"

static bool is_open_float(KType *type) {
    return ktype_resolve(type)->allowed == KSET_FLOAT;
}

/* True if that changed it. */
static bool widen(KTypes *types, KType *type) {
    type = ktype_resolve(type);
    bool has_changed = is_open_float(type) && ktype_narrow(types, type, KSET(KTYPE_FLOAT64));
    for (size_t i = 0; i < type->parts.count; i++)
        has_changed |= widen(types, type->parts.items[i]);
    return has_changed;
}

static bool has_float64(KType *type) {
    type = ktype_resolve(type);
    bool has = ktype_tag(type) == KTYPE_FLOAT64;
    for (size_t i = 0; i < type->parts.count && !has; i++)
        has = has_float64(type->parts.items[i]);
    return has;
}

static bool works_on_float64(const Checked *checked) {
    bool works = false;
    for (size_t i = 0; i < checked->params.count; i++)
        works |= has_float64(checked->params.items[i]->type);
    for (size_t i = 0; i < checked->vectors.count; i++)
        works |= has_float64(checked->vectors.items[i]->type);
    return works;
}

static bool converts_64_bits(const Term *term) {
    if (term->kind != TERM_INTRINSIC || term->intrinsic->action != ACTION_CAST)
        return false;
    KTag from = ktype_tag(term->parts.items[0]->type);
    return from == KTYPE_INT64 || from == KTYPE_FLOAT64;
}

/* To the host, Float.pi and epsilon_float are names like any other that a function captures. */
static bool is_captured(const Term *term) {
    if (term->kind != TERM_INTRINSIC || term->intrinsic->action != ACTION_CONSTANT || !term->is_host_code)
        return term->kind == TERM_CAPTURE;
    Constant which = term->intrinsic->detail;
    return which == CONSTANT_PI || which == CONSTANT_MAX_FLOAT || which == CONSTANT_MIN_FLOAT ||
           which == CONSTANT_EPSILON;
}

void settle_widths(KTypes *types, const Checked *checked) {
    /* Without a launch to go by, the elements of a vector keep their default. */
    for (size_t i = 0; i < checked->params.count; i++) {
        const KType *vector = ktype_as(checked->params.items[i]->type, KTYPE_MEMORY);
        if (vector && is_open_float(vector->parts.items[0]))
            ktype_narrow(types, vector->parts.items[0], KSET(ktype_tag(vector->parts.items[0])));
    }
    bool widens_all = works_on_float64(checked);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < checked->open_floats.count; i++) {
            const Term *term = checked->open_floats.items[i];
            if (widens_all || is_captured(term) || converts_64_bits(term))
                has_changed |= widen(types, term->type);
        }
    }
}
