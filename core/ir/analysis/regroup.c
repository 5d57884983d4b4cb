/* Regrouping: an index is multiplied out into a linear form, and multiples of what is known are taken out of it.
 *
 *     known: 0 <= x + dx < w,  0 <= y + dy < h
 *     (y * w + x) + dy * w + dx    =    w (y + dy) + (x + dx)    lies in    0 .. w h - 1
 *
 * A fact is a linear form with a range. A comparison gives three: its two sides and their difference. A division by a
 * constant gives i - c (i / c) - i mod c = 0, which relates a flat index to its row and column.
 *
 * Forms are exact only modulo 2^32. So a sum of ranges says something only if it lies within the int32s, and then it
 * holds the index itself. */
#include "core/ir/analysis/regroup.h"

/* The search takes out up to one fact for each axis of a volume, and only the innermost guards are worth trying. */
enum { MAX_TERMS = 12, MAX_EXPANDED = 64, MAX_ORDERS = 16, MAX_FACTS = 48, MAX_FACTS_USED = 3, MAX_TRIES = 256 };

typedef struct Term {
    Formula *formula;
    int32_t factor; /* never 0 */
} Term;

typedef struct Form {
    int32_t constant;
    int count;
    Term terms[MAX_TERMS];
} Form;

typedef struct Fact {
    Form form;
    Range range;
} Fact;

typedef struct Search {
    Formulas *formulas;
    Range wanted, found;
    int expansions_left, tries_left;
    int fact_count;
    Fact facts[MAX_FACTS];
} Search;

static bool is_constant(const Formula *formula) {
    return formula->range.low == formula->range.high;
}

static int32_t factor_of(const Form *form, const Formula *formula) {
    for (int i = 0; i < form->count; i++)
        if (form->terms[i].formula == formula)
            return form->terms[i].factor;
    return 0;
}

/* False if the form is full. */
static bool add_term(Form *form, Formula *formula, uint32_t factor) {
    int place = 0;
    while (place < form->count && form->terms[place].formula != formula)
        place++;
    if (place == MAX_TERMS)
        return false;
    if (place == form->count)
        form->terms[form->count++] = (Term){formula, 0};
    form->terms[place].factor = (int32_t)((uint32_t)form->terms[place].factor + factor);
    if (form->terms[place].factor == 0)
        form->terms[place] = form->terms[--form->count];
    return true;
}

/* Adds a multiple of the formula. False if it is too large. */
static bool expand(Search *search, Form *form, Formula *formula, uint32_t factor) {
    search->formulas->steps++;
    if (search->expansions_left-- <= 0)
        return false;
    if (is_constant(formula)) {
        form->constant = (int32_t)((uint32_t)form->constant + factor * (uint32_t)formula->range.low);
        return true;
    }
    Formula *a = formula->args[0], *b = formula->args[1];
    if (formula->op == IR_ADD || formula->op == IR_SUB)
        return expand(search, form, a, factor) && expand(search, form, b, formula->op == IR_ADD ? factor : -factor);
    if (formula->op == IR_NEG)
        return expand(search, form, a, -factor);
    if (formula->op == IR_MUL && is_constant(a))
        return expand(search, form, b, factor * (uint32_t)a->range.low);
    if (formula->op == IR_MUL && is_constant(b))
        return expand(search, form, a, factor * (uint32_t)b->range.low);
    if (formula->op == IR_SHL && is_constant(b))
        return expand(search, form, a, factor << (b->range.low & 31));
    return add_term(form, formula, factor);
}

/* The form of a - b, where b may be NULL. */
static bool find_form(Search *search, Form *form, Formula *a, Formula *b) {
    *form = (Form){0};
    search->expansions_left = MAX_EXPANDED;
    return expand(search, form, a, 1) && (!b || expand(search, form, b, UINT32_MAX));
}

static bool are_equal(const Form *a, const Form *b) {
    bool are_alike = a->constant == b->constant && a->count == b->count;
    for (int i = 0; are_alike && i < a->count; i++)
        are_alike = factor_of(b, a->terms[i].formula) == a->terms[i].factor;
    return are_alike;
}

/* A lone term has its own range, so it needs no fact. */
static void add_fact(Search *search, const Fact *fact) {
    for (int i = 0; i < search->fact_count; i++)
        if (are_equal(&search->facts[i].form, &fact->form) && range_includes(fact->range, search->facts[i].range))
            return;
    if (fact->form.count > 1 && search->fact_count < MAX_FACTS)
        search->facts[search->fact_count++] = *fact;
}

static void learn_from_divisions(Search *search, const Form *form) {
    for (int i = 0; i < form->count; i++) {
        const Formula *term = form->terms[i].formula;
        if ((term->op != IR_DIV && term->op != IR_REM) || !is_constant(term->args[1]) || term->args[1]->range.low < 1)
            continue;
        Formula *dividend = term->args[0], *divisor = term->args[1];
        Formula *quotient = formula_apply(search->formulas, IR_DIV, IR_INT32, dividend, divisor, NULL);
        Formula *remainder = formula_apply(search->formulas, IR_REM, IR_INT32, dividend, divisor, NULL);
        Fact fact = {.range = range_point(0)};
        if (find_form(search, &fact.form, dividend, remainder) &&
            expand(search, &fact.form, quotient, -(uint32_t)divisor->range.low))
            add_fact(search, &fact);
    }
}

static void learn_from_side(Search *search, Formula *side) {
    Fact fact = {.range = side->range};
    if (!find_form(search, &fact.form, side, NULL))
        return;
    add_fact(search, &fact);
    learn_from_divisions(search, &fact.form);
}

static void learn_from_order(Search *search, Order order) {
    if (order.lesser->type != IR_INT32)
        return;
    learn_from_side(search, order.lesser);
    learn_from_side(search, order.greater);
    Fact difference = {.range = {order.gap, order.greater->range.high - order.lesser->range.low}};
    if (!is_constant(order.lesser) && !is_constant(order.greater) &&
        find_form(search, &difference.form, order.greater, order.lesser))
        add_fact(search, &difference);
}

/* In int64s, where a range that wraps becomes the whole type and stays so. */
static Range add_multiple(Range sum, Range range, int32_t factor) {
    return range_apply(IR_ADD, IR_INT64, sum, range_apply(IR_MUL, IR_INT64, range, range_point(factor)));
}

/* How many of the fact cancel one of the form's terms, or 0 if none can be. */
static int32_t multiple_within(const Form *form, const Form *fact) {
    for (int i = 0; i < fact->count; i++) {
        int64_t factor = factor_of(form, fact->terms[i].formula);
        if (factor != 0 && factor % fact->terms[i].factor == 0)
            return (int32_t)(factor / fact->terms[i].factor);
    }
    return 0;
}

static bool subtract_multiple(Form *form, const Form *fact, uint32_t times) {
    form->constant = (int32_t)((uint32_t)form->constant - times * (uint32_t)fact->constant);
    for (int i = 0; i < fact->count; i++)
        if (!add_term(form, fact->terms[i].formula, -times * (uint32_t)fact->terms[i].factor))
            return false;
    return true;
}

/* The index is the form plus something in the range `taken`. Facts may be used from `first` on. */
static void regroup(Search *search, const Form *form, Range taken, int first, int used) {
    Range sum = add_multiple(taken, range_point(form->constant), 1);
    for (int i = 0; i < form->count; i++)
        sum = add_multiple(sum, form->terms[i].formula->range, form->terms[i].factor);
    if (range_includes(range_of_type(IR_INT32), sum) && !range_is_empty(range_intersection(search->found, sum)))
        search->found = range_intersection(search->found, sum);
    for (int i = first; i < search->fact_count && used < MAX_FACTS_USED; i++) {
        if (range_includes(search->wanted, search->found) || search->tries_left <= 0)
            return;
        const Fact *fact = &search->facts[i];
        int32_t times = multiple_within(form, &fact->form);
        if (times == 0)
            continue;
        search->tries_left--;
        search->formulas->steps++;
        Form rest = *form;
        if (subtract_multiple(&rest, &fact->form, (uint32_t)times) && rest.count <= form->count)
            regroup(search, &rest, add_multiple(taken, fact->range, times), i + 1, used + 1);
    }
}

Range formula_regrouped_range(Formulas *formulas, Formula *formula, Range wanted) {
    Search search; /* not cleared, since the facts take 10 KB */
    search.formulas = formulas;
    search.wanted = wanted;
    search.found = formula_range(formulas, formula);
    search.tries_left = MAX_TRIES;
    search.fact_count = 0;
    Form form;
    if (range_includes(wanted, search.found) || !find_form(&search, &form, formula, NULL) || form.count < 2)
        return search.found;
    learn_from_divisions(&search, &form);
    size_t count = formulas->orders.count;
    for (size_t i = 1; i <= count && i <= MAX_ORDERS; i++)
        learn_from_order(&search, formulas->orders.items[count - i]);
    regroup(&search, &form, range_point(0), 0, 0);
    return search.found;
}
