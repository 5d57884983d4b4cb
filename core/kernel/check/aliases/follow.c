/* Following the code in the order of its evaluation. state.h describes the whole pass.
 *
 * Each term adds what it may give to the slots `into`, of which nothing is known before. */
#include "core/kernel/check/aliases/state.h"

#include <stdlib.h>

static void follow(Analysis *analysis, const Term *term, Slot into);

static Slot evaluate(Analysis *analysis, const Term *term) {
    Slot value = slots_new(analysis, term->type);
    follow(analysis, term, value);
    return value;
}

/* The caller frees the list. */
static Slot *evaluate_parts(Analysis *analysis, const Term *term) {
    Slot *values = memory_alloc((term->parts.count + 1) * sizeof(Slot));
    for (size_t step = 0; step < term->parts.count; step++) {
        size_t i = term_part_at_step(term, step);
        values[i] = evaluate(analysis, term->parts.items[i]);
    }
    return values;
}

static void declare(Analysis *analysis, KVariable *variable) {
    if (analysis->recursions)
        LIST_PUSH(&analysis->arena, &analysis->saved, (SavedSlots){variable, variable->slots});
    variable->slots = slots_new(analysis, variable->type);
}

/* The second side of an or-pattern has the variables of the first. */
static void bind(Analysis *analysis, const KPattern *pattern, Slot value, bool declares) {
    KType *type = pattern->type;
    if (pattern->kind == KPATTERN_BIND) {
        if (declares)
            declare(analysis, pattern->variable);
        slots_copy(analysis, pattern->variable->slots, value, type);
    }
    bool has_fields = pattern->kind == KPATTERN_TUPLE || pattern->kind == KPATTERN_CONSTRUCT;
    if (has_fields)
        value = slots_read_refs(analysis, value, &type, 0);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        const KPattern *part = pattern->parts.items[i];
        size_t index = pattern->kind == KPATTERN_CONSTRUCT ? pattern->index : i;
        if (part->kind != KPATTERN_ANY)
            bind(analysis, part, has_fields ? slots_select(analysis, value, type, index, part->span) : value,
                 declares && (pattern->kind != KPATTERN_OR || i == 0));
    }
}

static void follow_steps(Analysis *analysis, const Term *term, Slot into) {
    for (; term->kind == TERM_LET || term->kind == TERM_SEQUENCE; term = term->parts.items[term->parts.count - 1]) {
        for (size_t i = 0; i + 1 < term->parts.count; i++) {
            const Term *step = term->parts.items[i];
            Slot value = evaluate(analysis, step), end = value + slots_count(analysis, step->type);
            if (term->kind == TERM_LET)
                bind(analysis, term->pattern, value, true);
            if (end > value)
                sharing_forget(&analysis->sharing, value, end);
        }
    }
    follow(analysis, term, into);
}

static void follow_construction(Analysis *analysis, const Term *term, Slot into) {
    Slot *values = evaluate_parts(analysis, term);
    for (size_t i = 0; i < term->parts.count; i++) {
        size_t index = term->kind == TERM_CONSTRUCT ? term->index : i;
        Slot held = slots_of_part(analysis, into, term->type, index);
        slots_copy(analysis, held, values[i], term->parts.items[i]->type);
        const Field *field = ktype_field(term->type, index);
        if (term->capture && slots_has_field(analysis, field))
            sharing_copy(&analysis->sharing, held - 1, slots_of_host(analysis, term->capture->value, field));
    }
    free(values);
}

/* Follows one way of several, and adds what holds after it to `ends`. What holds now is left as it was. */
static void follow_alternative(Analysis *analysis, const Term *term, Slot into, Sharing *ends) {
    Sharing before = sharing_clone(&analysis->sharing);
    follow(analysis, term, into);
    sharing_join(ends, analysis->sharing);
    analysis->sharing = before;
}

static void continue_from(Analysis *analysis, Sharing sharing) {
    free(analysis->sharing.items);
    analysis->sharing = sharing;
}

static void open_landing(Analysis *analysis, Landing *landing, ExitKind kind, Slot exception) {
    *landing = (Landing){analysis->landing, kind, {0}, exception, analysis->next_slot};
    analysis->landing = landing;
}

/* Gives what holds where the exits arrive. */
static Sharing close_landing(Analysis *analysis) {
    Landing *landing = analysis->landing;
    analysis->landing = landing->outer;
    sharing_forget(&landing->sharing, landing->first_slot, FIRST_REF_SLOT);
    return landing->sharing;
}

/* Takes what holds now to the innermost landing of that kind, if there is one. `type` is the exception's, or NULL. */
static void leave(Analysis *analysis, ExitKind kind, Slot exception, KType *type) {
    Landing *landing = analysis->landing;
    while (landing && landing->kind != kind)
        landing = landing->outer;
    if (landing && type)
        slots_copy(analysis, landing->exception, exception, type);
    if (landing)
        sharing_join(&landing->sharing, sharing_clone(&analysis->sharing));
    continue_from(analysis, (Sharing){0});
}

/* Follows the cases that are handlers, or those that are not, and adds what holds after each to `ends`. */
static void follow_cases(Analysis *analysis, const Term *term, bool are_handlers, Slot subject, Slot into,
                         Sharing *ends) {
    for (const KCase *next = term->cases.items; next < term->cases.items + term->cases.count; next++) {
        if (next->is_handler != are_handlers)
            continue;
        bind(analysis, next->pattern, subject, true);
        if (next->guard) {
            Sharing unguarded = sharing_clone(&analysis->sharing);
            evaluate(analysis, next->guard);
            sharing_join(&analysis->sharing, unguarded);
        }
        follow_alternative(analysis, next->body, into, ends);
    }
}

/* Any exception may be one that no handler takes, and so go on outwards. */
static void follow_handled(Analysis *analysis, const Term *term, Slot into) {
    const KCase *handler = term->cases.items;
    while (!handler->is_handler)
        handler++;
    KType *type = handler->pattern->type;
    Slot exception = slots_new(analysis, type);
    Landing landing;
    open_landing(analysis, &landing, EXIT_RAISE, exception);
    Slot subject = evaluate(analysis, term->parts.items[0]);
    Sharing raised = close_landing(analysis), ends = {0};
    follow_cases(analysis, term, false, subject, into, &ends);
    continue_from(analysis, raised);
    follow_cases(analysis, term, true, exception, into, &ends);
    leave(analysis, EXIT_RAISE, exception, type);
    continue_from(analysis, ends);
}

static void follow_branches(Analysis *analysis, const Term *term, Slot into) {
    if (term->kind == TERM_MATCH && term_has_handlers(term)) {
        follow_handled(analysis, term, into);
        return;
    }
    Slot subject = evaluate(analysis, term->parts.items[0]);
    Sharing ends = {0};
    for (size_t i = 1; i < term->parts.count; i++)
        follow_alternative(analysis, term->parts.items[i], into, &ends);
    if (term->kind == TERM_MATCH)
        follow_cases(analysis, term, false, subject, into, &ends);
    continue_from(analysis, ends);
}

typedef struct LoopHead {
    Sharing sharing;
    Slot first_slot, first_ref_slot;
    size_t ref_count;
} LoopHead;

static LoopHead enter_loop(Analysis *analysis) {
    sharing_join(&analysis->sharing, (Sharing){0});
    return (LoopHead){sharing_clone(&analysis->sharing), analysis->next_slot, analysis->next_ref_slot,
                      analysis->refs.count};
}

/* Takes what holds at the end of an iteration, without all that the iteration made, back to the head. If that adds
 * anything, it returns true, and the loop is to be followed again. */
static bool repeats(Analysis *analysis, LoopHead *head, Sharing at_end) {
    size_t known = head->sharing.count;
    sharing_forget(&at_end, head->first_slot, FIRST_REF_SLOT);
    sharing_forget(&at_end, head->first_ref_slot, ARGUMENT_SLOT);
    sharing_join(&head->sharing, at_end);
    if (head->sharing.count == known || analysis->check->has_failed) {
        free(head->sharing.items);
        return false;
    }
    continue_from(analysis, sharing_clone(&head->sharing));
    analysis->refs.count = head->ref_count;
    return true;
}

static void follow_loop(Analysis *analysis, const Term *term) {
    for (size_t i = 0; term->kind == TERM_FOR && i < 2; i++)
        evaluate(analysis, term->parts.items[i]);
    Landing broken, continued;
    open_landing(analysis, &broken, EXIT_BREAK, NO_SLOT);
    LoopHead head = enter_loop(analysis);
    Sharing at_end;
    do {
        if (term->kind == TERM_WHILE)
            evaluate(analysis, term->parts.items[0]);
        const Term *body = term->parts.items[term->parts.count - 1];
        at_end = (Sharing){0};
        open_landing(analysis, &continued, EXIT_CONTINUE, NO_SLOT);
        follow_alternative(analysis, body, slots_new(analysis, body->type), &at_end);
        sharing_join(&at_end, close_landing(analysis));
    } while (repeats(analysis, &head, at_end));
    sharing_join(&analysis->sharing, close_landing(analysis));
}

static void follow_body(Analysis *analysis, const Term *call, const Slot *args, Slot into, int depth) {
    Instance *instance = call->instance, *caller = analysis->check->instance;
    for (size_t i = 0; i < instance->params.count; i++) {
        KVariable *param = instance->params.items[i];
        declare(analysis, param);
        slots_copy(analysis, param->slots, args[i], param->type);
    }
    Visit visit = {.depth = depth}, *outer = instance->visit;
    instance->visit = &visit;
    analysis->check->instance = instance;
    LoopHead head = enter_loop(analysis);
    do {
        visit.at_jump = (Sharing){0};
        follow(analysis, instance->body, into);
    } while (repeats(analysis, &head, visit.at_jump));
    analysis->check->instance = caller;
    instance->visit = outer;
}

/* Whether anything in the term has a slot. */
static bool involves_slots(Analysis *analysis, const Term *term) {
    for (; analysis_step(analysis, term->span); term = term->parts.items[term->parts.count - 1]) {
        bool involves = slots_count(analysis, term->type) > 0 ||
                        (term->kind == TERM_CALL && involves_slots(analysis, term->instance->body));
        for (size_t i = 0; term->kind == TERM_MATCH && i < term->cases.count && !involves; i++)
            involves = involves_slots(analysis, term->cases.items[i].body) ||
                       (term->cases.items[i].guard && involves_slots(analysis, term->cases.items[i].guard));
        for (size_t i = 0; i + 1 < term->parts.count && !involves; i++)
            involves = involves_slots(analysis, term->parts.items[i]);
        if (involves || term->parts.count == 0)
            return involves;
    }
    return false;
}

/* As in the lowering, a call that is no tail call is another copy of the body, down to the limit of sarek.inline. */
static void follow_nested(Analysis *analysis, const Term *term, const Slot *args, Slot into) {
    const Instance *instance = term->instance;
    if (instance->visit->depth >= instance->inline_limit || !involves_slots(analysis, instance->body))
        return;
    size_t kept = analysis->saved.count;
    analysis->recursions++;
    follow_body(analysis, term, args, into, instance->visit->depth + 1);
    analysis->recursions--;
    while (analysis->saved.count > kept) {
        const SavedSlots *saved = &analysis->saved.items[--analysis->saved.count];
        saved->variable->slots = saved->slots;
    }
}

static void follow_call(Analysis *analysis, const Term *term, Slot into) {
    const Instance *instance = term->instance;
    Slot *args = evaluate_parts(analysis, term);
    if (term->kind == TERM_CALL) {
        follow_body(analysis, term, args, into, 0);
    } else if (term->is_jump) {
        for (size_t i = 0; i < instance->params.count; i++)
            slots_replace(analysis, instance->params.items[i]->slots, args[i], instance->params.items[i]->type);
        sharing_join(&instance->visit->at_jump, analysis->sharing);
        analysis->sharing = (Sharing){0};
    } else {
        follow_nested(analysis, term, args, into);
    }
    free(args);
}

/* On the host, a function would change a captured record for good; and a launch's caller would expect the same. */
static void check_owner(Analysis *analysis, const Term *place, Slot field) {
    Slot end = place->is_host_code ? FIRST_ELEMENT_SLOT : TABLE_SLOT;
    if (sharing_meets(&analysis->sharing, field, ARGUMENT_SLOT, end) &&
        kcheck_fail(analysis->check, place->span, "this record is the host's, which a kernel cannot assign"))
        diag_hint(analysis->check->diag, "for a record of its own, copy it with `{ p with %s = p.%s }`",
                  term_field(place)->name, term_field(place)->name);
}

static void assign(Analysis *analysis, const Term *place, Slot root, Slot value) {
    Slot held = root;
    if (place->kind == TERM_PART) {
        const Term *whole = place->parts.items[0];
        held = slots_of_part(analysis, slots_locate(analysis, whole, root), whole->type, place->index);
        check_owner(analysis, place, held - 1);
        sharing_refresh(&analysis->sharing, held - 1);
        sharing_write(&analysis->sharing, held - 1, place);
    }
    slots_replace(analysis, held, value, place->type);
}

/* Where the ref may be one of several, each is one way that the assignment may go. */
static void assign_through_ref(Analysis *analysis, const Term *place, const Term *read, Slot value) {
    KType *type = read->parts.items[0]->type;
    evaluate(analysis, read->parts.items[0]);
    while (ktype_ref_depth(type) > ktype_ref_depth(read->type) + 1)
        type = ktype_contents(type);
    Sharing ends = {0};
    bool is_found = false;
    for (size_t i = 0; i < analysis->refs.count; i++) {
        if (analysis->refs.items[i].type != ktype_resolve(type))
            continue;
        Sharing before = sharing_clone(&analysis->sharing);
        assign(analysis, place, analysis->refs.items[i].contents, value);
        sharing_join(&ends, analysis->sharing);
        analysis->sharing = before;
        is_found = true;
    }
    if (is_found)
        continue_from(analysis, ends);
}

static void follow_assignment(Analysis *analysis, const Term *term) {
    const Term *place = term->parts.items[0], *root = term_root(place), *stored = term->parts.items[1];
    Slot value = evaluate(analysis, stored);
    if (root->kind == TERM_VARIABLE) {
        assign(analysis, place, root->variable->slots, value);
    } else if (root->kind == TERM_READ) {
        assign_through_ref(analysis, place, root, value);
    } else {
        free(evaluate_parts(analysis, root));
        slots_read(analysis, value, stored->type, stored->span);
        elements_assign(analysis, place, value);
    }
}

/* Any other operation reads the whole of its operands, and gives a value that shares nothing. */
static void follow_operation(Analysis *analysis, const Term *term) {
    Slot *values = evaluate_parts(analysis, term);
    bool reads = term->kind != TERM_INTRINSIC || term->intrinsic->action != ACTION_IGNORE;
    for (size_t i = 0; i < term->parts.count && reads; i++)
        slots_read(analysis, values[i], term->parts.items[i]->type, term->parts.items[i]->span);
    free(values);
}

static void follow_array_literal(Analysis *analysis, const Term *term) {
    Slot *values = evaluate_parts(analysis, term);
    for (size_t i = 0; i < term->parts.count; i++)
        elements_add(analysis, term->type, values[i]);
    free(values);
}

static void follow_argument(Analysis *analysis, const Term *term, Slot into) {
    for (Slot i = 0; analysis->is_kernel && i < slots_count(analysis, term->type); i++)
        sharing_copy(&analysis->sharing, into + i, ARGUMENT_SLOT);
}

static void dispatch(Analysis *analysis, const Term *term, Slot into) {
    const Term *first = term->parts.count ? term->parts.items[0] : term;
    switch (term->kind) {
    case TERM_VARIABLE: slots_copy(analysis, into, term->variable->slots, term->type); break;
    case TERM_PART: {
        Slot held = slots_select(analysis, evaluate(analysis, first), first->type, term->index, term->span);
        slots_copy(analysis, into, held, term->type);
        break;
    }
    case TERM_TUPLE:
    case TERM_CONSTRUCT: follow_construction(analysis, term, into); break;
    case TERM_REF:
    case TERM_READ: slots_convert(analysis, into, term->type, evaluate(analysis, first), first->type); break;
    case TERM_EXIT: leave(analysis, term->index, NO_SLOT, NULL); break;
    case TERM_RAISE: leave(analysis, EXIT_RAISE, evaluate(analysis, first), first->type); break;
    case TERM_ARGUMENT: follow_argument(analysis, term, into); break;
    case TERM_CAPTURE: elements_share_with(analysis, term->type, TABLE_SLOT); break;
    case TERM_ARRAY_LITERAL: follow_array_literal(analysis, term); break;
    case TERM_ELEMENT:
        follow_operation(analysis, term);
        elements_read(analysis, term, into);
        break;
    case TERM_ASSIGN: follow_assignment(analysis, term); break;
    case TERM_LET:
    case TERM_SEQUENCE: follow_steps(analysis, term, into); break;
    case TERM_IF:
    case TERM_MATCH: follow_branches(analysis, term, into); break;
    case TERM_WHILE:
    case TERM_FOR: follow_loop(analysis, term); break;
    case TERM_CALL:
    case TERM_RECURSE: follow_call(analysis, term, into); break;
    default: follow_operation(analysis, term); break;
    }
}

static void follow(Analysis *analysis, const Term *term, Slot into) {
    KCheck *check = analysis->check;
    if (check->nesting >= KERNEL_MAX_NESTING)
        kcheck_fail(check, term->span, KERNEL_TOO_DEEP, KERNEL_MAX_NESTING);
    if (!analysis_step(analysis, term->span))
        return;
    /* The parts of a captured record are copied with it, and not yet read. */
    bool was_in_capture = analysis->is_in_capture;
    if (term->capture && !was_in_capture)
        slots_read_capture(analysis, term);
    analysis->is_in_capture |= term->capture != NULL;
    Slot first_own = analysis->next_slot;
    check->nesting++;
    dispatch(analysis, term, into);
    check->nesting--;
    analysis->is_in_capture = was_in_capture;
    /* A function that the term gives may still use the variables that it declared. */
    if (analysis->next_slot > first_own && !ktype_holds(term->type, KSET(KTYPE_FUNCTION)))
        sharing_forget(&analysis->sharing, first_own, FIRST_REF_SLOT);
}

void kcheck_aliases(KCheck *check, bool is_kernel) {
    Analysis analysis = {.check = check,
                         .next_slot = NO_SLOT + 1,
                         .next_ref_slot = FIRST_REF_SLOT,
                         .next_element_slot = FIRST_ELEMENT_SLOT,
                         .is_kernel = is_kernel};
    evaluate(&analysis, check->checked->body);
    free(analysis.sharing.items);
    arena_release(&analysis.arena);
}
