/* Refusing code that could tell a kernel's records, which are copied, from the host's, which are shared:
 *
 *     let q = p in q.x <- 1; p.x        1 on the host, and p's old x in a kernel
 *
 * It is a flow-sensitive may-alias analysis. The code is followed in the order of its evaluation, through each call,
 * both sides of each branch, and each loop until nothing new is learnt. A value has a slot for each field in it that
 * the kernel assigns anywhere, and sharing.h keeps what is known of the slots. A write leaves the other copies of its
 * field stale, and reading a stale one is the error. A kernel that assigns no such field is not analysed at all. */
#include "core/kernel/check/sharing.h"
#include "core/kernel/check/state.h"

#include <stdlib.h>

/* The slots of variables and of values in flight come first, and are forgotten with their scope. The contents of refs
 * and the fields of the host's records outlast any scope, so each have a range of their own. */
enum { FIRST_REF_SLOT = 1 << 29, FIRST_HOST_SLOT = 1 << 30, END_OF_SLOTS = INT32_MAX };

/* Terms and facts visited. */
enum { MAX_ALIAS_STEPS = 400000000 };

typedef struct RefSlots {
    const KType *type;
    Slot contents;
} RefSlots;

typedef struct HostField {
    Value record;
    const Field *field;
} HostField;

typedef struct SavedSlots {
    KVariable *variable;
    Slot slots;
} SavedSlots;

/* One call of an instance, while it is being followed. */
typedef struct Visit {
    int depth;       /* the nested calls between the first and this one */
    Sharing at_jump; /* what holds where tail calls start the body again */
} Visit;

typedef struct Analysis {
    KCheck *check;
    Arena arena;
    Sharing sharing;
    Slot next_slot, next_ref_slot;
    LIST(RefSlots) refs;
    LIST(HostField) host_fields;
    LIST(SavedSlots) saved; /* what the recursions that are open must restore */
    size_t steps;
    int recursions;
    bool is_in_capture;
} Analysis;

/* The slots of a value */

static const Field *field_at(const KType *whole, size_t part) {
    return whole->decl && whole->decl->form == DECL_RECORD ? whole->decl->fields.items[part] : NULL;
}

static bool is_assigned(const Analysis *analysis, const Field *field) {
    for (size_t i = 0; field && i < analysis->check->assigned_fields.count; i++)
        if (analysis->check->assigned_fields.items[i] == field)
            return true;
    return false;
}

static Slot count_slots(const Analysis *analysis, KType *type);

/* The slots before that part. An assigned field has one for itself, followed by those of what it holds. */
static Slot slots_before(const Analysis *analysis, KType *type, size_t part) {
    type = ktype_resolve(type);
    Slot count = 0;
    for (size_t i = 0; i < part; i++)
        count += is_assigned(analysis, field_at(type, i)) + count_slots(analysis, type->parts.items[i]);
    return count;
}

static Slot count_slots(const Analysis *analysis, KType *type) {
    if (ktype_as(type, KTYPE_REF) || ktype_as(type, KTYPE_MEMORY))
        return 0;
    return slots_before(analysis, type, ktype_resolve(type)->parts.count);
}

/* Where the slots of what a part holds begin. */
static Slot slots_of_part(const Analysis *analysis, Slot whole, KType *type, size_t part) {
    return whole + slots_before(analysis, type, part) + is_assigned(analysis, field_at(ktype_resolve(type), part));
}

static Slot new_slots(Analysis *analysis, KType *type) {
    Slot first = analysis->next_slot;
    analysis->next_slot += count_slots(analysis, type);
    return first;
}

static Slot host_slot(Analysis *analysis, Value record, const Field *field) {
    size_t i = 0;
    while (i < analysis->host_fields.count &&
           (analysis->host_fields.items[i].record != record || analysis->host_fields.items[i].field != field))
        i++;
    if (i == analysis->host_fields.count)
        LIST_PUSH(&analysis->arena, &analysis->host_fields, (HostField){record, field});
    return FIRST_HOST_SLOT + i;
}

static bool may_go_on(Analysis *analysis, Span span) {
    analysis->steps += 32 + analysis->sharing.count;
    if (analysis->steps > MAX_ALIAS_STEPS &&
        kcheck_fail(analysis->check, span, "this kernel is too large to tell which of its mutable records are shared"))
        diag_hint(analysis->check->diag, "make new records with `{ ... with ... }`, instead of assigning their fields");
    return kcheck_poll(analysis->check);
}

static void copy_value(Analysis *analysis, Slot to, Slot from, KType *type) {
    for (Slot i = 0, count = count_slots(analysis, type); i < count && may_go_on(analysis, NO_SPAN); i++)
        sharing_copy(&analysis->sharing, to + i, from + i);
}

static void replace_value(Analysis *analysis, Slot to, Slot from, KType *type) {
    sharing_forget(&analysis->sharing, to, to + count_slots(analysis, type));
    copy_value(analysis, to, from, type);
}

/* Reading */

static void read_slot(Analysis *analysis, Slot slot, Span span) {
    const Term *write = sharing_missed_write(&analysis->sharing, slot);
    if (!write)
        return;
    Diag *diag = analysis->check->diag;
    const char *name = term_field(write)->name;
    if (!kcheck_fail(analysis->check, span,
                     "the field %s is assigned under one name and then read under another, but a kernel copies a "
                     "record where the host shares it",
                     name))
        return;
    if (span_is_users(span))
        diag_label(diag, span, "read here");
    diag_label(diag, write->span, "assigned here");
    diag_hint(diag, "for a record of its own, copy it with `{ p with %s = p.%s }`", name, name);
    diag_hint(diag, "for both names to see the change, share a ref, or have the helper return the new record");
}

static void read_value(Analysis *analysis, Slot value, KType *type, Span span) {
    for (Slot i = 0, count = count_slots(analysis, type); i < count; i++)
        read_slot(analysis, value + i, span);
}

/* Reads the field itself, and gives the slots of what it holds. */
static Slot select_part(Analysis *analysis, Slot whole, KType *type, size_t part, Span span) {
    Slot held = slots_of_part(analysis, whole, type, part);
    if (is_assigned(analysis, field_at(ktype_resolve(type), part)))
        read_slot(analysis, held - 1, span);
    return held;
}

/* A capture such as `settings.origin.x` reads each field on its way. */
static void read_capture_path(Analysis *analysis, const Term *term) {
    for (const Capture *capture = term->capture; capture->step == CAPTURE_PART; capture = capture->parent) {
        Value whole = capture->parent->value;
        const TypeDecl *decl = value_is(whole, OBJECT_DATA) ? value_constructor(whole)->owner : NULL;
        const Field *field = decl && decl->form == DECL_RECORD ? decl->fields.items[capture->index] : NULL;
        if (is_assigned(analysis, field))
            read_slot(analysis, host_slot(analysis, whole, field), term->span);
    }
}

/* Refs */

static KType *contents_type(KType *ref) {
    return ktype_resolve(ref)->parts.items[0];
}

/* Reads outer refs until `depth` are left. The contents may be those of any ref of that type. */
static Slot read_refs(Analysis *analysis, Slot value, KType **type, size_t depth) {
    for (; ktype_ref_depth(*type) > depth; *type = contents_type(*type)) {
        value = new_slots(analysis, contents_type(*type));
        for (size_t i = 0; i < analysis->refs.count; i++)
            if (analysis->refs.items[i].type == ktype_resolve(*type))
                copy_value(analysis, value, analysis->refs.items[i].contents, contents_type(*type));
    }
    return value;
}

/* For a TERM_REF or TERM_READ, whose two types differ only in their refs. */
static void convert(Analysis *analysis, Slot into, KType *to, Slot value, KType *from) {
    size_t depth = ktype_ref_depth(to);
    if (depth > ktype_ref_depth(from)) {
        RefSlots ref = {ktype_resolve(to), analysis->next_ref_slot};
        analysis->next_ref_slot += count_slots(analysis, contents_type(to));
        if (analysis->next_ref_slot > ref.contents)
            LIST_PUSH(&analysis->arena, &analysis->refs, ref);
        convert(analysis, ref.contents, contents_type(to), value, from);
        return;
    }
    value = read_refs(analysis, value, &from, depth);
    from = ktype_resolve(from);
    to = ktype_resolve(to);
    for (size_t i = 0; i < to->parts.count && depth == 0 && !ktype_as(to, KTYPE_MEMORY); i++) {
        Slot target = slots_of_part(analysis, into, to, i), source = slots_of_part(analysis, value, from, i);
        if (is_assigned(analysis, field_at(to, i)))
            sharing_copy(&analysis->sharing, target - 1, source - 1);
        convert(analysis, target, to->parts.items[i], source, from->parts.items[i]);
    }
}

/* Following the code. Each term adds what it may give to the slots `into`, of which nothing is known before. */

static void follow(Analysis *analysis, const Term *term, Slot into);

static Slot evaluate(Analysis *analysis, const Term *term) {
    Slot value = new_slots(analysis, term->type);
    follow(analysis, term, value);
    return value;
}

static Slot *evaluate_parts(Analysis *analysis, const Term *term, Slot *values) {
    for (size_t step = 0; step < term->parts.count; step++) {
        size_t i = term_part_at_step(term, step);
        values[i] = evaluate(analysis, term->parts.items[i]);
    }
    return values;
}

static Slot *new_operands(const Term *term) {
    return memory_alloc((term->parts.count + 1) * sizeof(Slot));
}

static void declare(Analysis *analysis, KVariable *variable) {
    if (analysis->recursions)
        LIST_PUSH(&analysis->arena, &analysis->saved, (SavedSlots){variable, variable->slots});
    variable->slots = new_slots(analysis, variable->type);
}

/* The second side of an or-pattern has the variables of the first. */
static void bind(Analysis *analysis, const KPattern *pattern, Slot value, bool declares) {
    KType *type = pattern->type;
    if (pattern->kind == KPATTERN_BIND) {
        if (declares)
            declare(analysis, pattern->variable);
        copy_value(analysis, pattern->variable->slots, value, type);
    }
    bool has_fields = pattern->kind == KPATTERN_TUPLE || pattern->kind == KPATTERN_CONSTRUCT;
    if (has_fields)
        value = read_refs(analysis, value, &type, 0);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        const KPattern *part = pattern->parts.items[i];
        size_t index = pattern->kind == KPATTERN_CONSTRUCT ? pattern->index : i;
        if (part->kind != KPATTERN_ANY)
            bind(analysis, part, has_fields ? select_part(analysis, value, type, index, part->span) : value,
                 declares && (pattern->kind != KPATTERN_OR || i == 0));
    }
}

static void follow_steps(Analysis *analysis, const Term *term, Slot into) {
    for (; term->kind == TERM_LET || term->kind == TERM_SEQUENCE; term = term->parts.items[term->parts.count - 1]) {
        for (size_t i = 0; i + 1 < term->parts.count; i++) {
            const Term *step = term->parts.items[i];
            Slot value = evaluate(analysis, step), end = value + count_slots(analysis, step->type);
            if (term->kind == TERM_LET)
                bind(analysis, term->pattern, value, true);
            if (end > value)
                sharing_forget(&analysis->sharing, value, end);
        }
    }
    follow(analysis, term, into);
}

static void follow_construction(Analysis *analysis, const Term *term, Slot into) {
    Slot *values = evaluate_parts(analysis, term, new_operands(term));
    for (size_t i = 0; i < term->parts.count; i++) {
        size_t index = term->kind == TERM_CONSTRUCT ? term->index : i;
        Slot held = slots_of_part(analysis, into, term->type, index);
        copy_value(analysis, held, values[i], term->parts.items[i]->type);
        const Field *field = field_at(ktype_resolve(term->type), index);
        if (term->capture && is_assigned(analysis, field))
            sharing_copy(&analysis->sharing, held - 1, host_slot(analysis, term->capture->value, field));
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

static void follow_branches(Analysis *analysis, const Term *term, Slot into) {
    Slot subject = evaluate(analysis, term->parts.items[0]);
    Sharing ends = {0};
    for (size_t i = 1; i < term->parts.count; i++)
        follow_alternative(analysis, term->parts.items[i], into, &ends);
    for (size_t i = 0; term->kind == TERM_MATCH && i < term->cases.count; i++) {
        const KCase *next = &term->cases.items[i];
        bind(analysis, next->pattern, subject, true);
        if (next->guard) {
            Sharing unguarded = sharing_clone(&analysis->sharing);
            evaluate(analysis, next->guard);
            sharing_join(&analysis->sharing, unguarded);
        }
        follow_alternative(analysis, next->body, into, &ends);
    }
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
    sharing_forget(&at_end, head->first_ref_slot, FIRST_HOST_SLOT);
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
    LoopHead head = enter_loop(analysis);
    Sharing at_end;
    do {
        if (term->kind == TERM_WHILE)
            evaluate(analysis, term->parts.items[0]);
        const Term *body = term->parts.items[term->parts.count - 1];
        at_end = (Sharing){0};
        follow_alternative(analysis, body, new_slots(analysis, body->type), &at_end);
    } while (repeats(analysis, &head, at_end));
}

static void follow_body(Analysis *analysis, const Term *call, const Slot *args, Slot into, int depth) {
    Instance *instance = call->instance, *caller = analysis->check->instance;
    for (size_t i = 0; i < instance->params.count; i++) {
        KVariable *param = instance->params.items[i];
        declare(analysis, param);
        copy_value(analysis, param->slots, args[i], param->type);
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
    for (; may_go_on(analysis, term->span); term = term->parts.items[term->parts.count - 1]) {
        bool involves = count_slots(analysis, term->type) > 0 ||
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
    Slot *args = evaluate_parts(analysis, term, new_operands(term));
    if (term->kind == TERM_CALL) {
        follow_body(analysis, term, args, into, 0);
    } else if (term->is_jump) {
        for (size_t i = 0; i < instance->params.count; i++)
            replace_value(analysis, instance->params.items[i]->slots, args[i], instance->params.items[i]->type);
        sharing_join(&instance->visit->at_jump, analysis->sharing);
        analysis->sharing = (Sharing){0};
    } else {
        follow_nested(analysis, term, args, into);
    }
    free(args);
}

/* The slots of what a place holds, given those of its root. */
static Slot locate(Analysis *analysis, const Term *place, Slot root) {
    if (place->kind != TERM_PART)
        return root;
    const Term *whole = place->parts.items[0];
    return select_part(analysis, locate(analysis, whole, root), whole->type, place->index, place->span);
}

static void assign(Analysis *analysis, const Term *place, Slot root, Slot value) {
    Slot held = root;
    if (place->kind == TERM_PART) {
        const Term *whole = place->parts.items[0];
        held = slots_of_part(analysis, locate(analysis, whole, root), whole->type, place->index);
        /* On the host, such a function would change the captured record for good. */
        if (place->is_host_code && sharing_meets(&analysis->sharing, held - 1, FIRST_HOST_SLOT, END_OF_SLOTS) &&
            kcheck_fail(analysis->check, place->span, "this record is the host's, which a kernel cannot assign"))
            diag_hint(analysis->check->diag, "for a record of its own, copy it with `{ p with %s = p.%s }`",
                      term_field(place)->name, term_field(place)->name);
        sharing_refresh(&analysis->sharing, held - 1);
        sharing_write(&analysis->sharing, held - 1, place);
    }
    replace_value(analysis, held, value, place->type);
}

/* Where the ref may be one of several, each is one way that the assignment may go. */
static void assign_through_ref(Analysis *analysis, const Term *place, const Term *read, Slot value) {
    KType *type = read->parts.items[0]->type;
    evaluate(analysis, read->parts.items[0]);
    while (ktype_ref_depth(type) > ktype_ref_depth(read->type) + 1)
        type = contents_type(type);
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
        evaluate(analysis, root);
        read_value(analysis, value, stored->type, stored->span);
    }
}

/* Any other operation reads the whole of its operands, and gives a value that shares nothing. */
static void follow_operation(Analysis *analysis, const Term *term) {
    Slot *values = evaluate_parts(analysis, term, new_operands(term));
    bool reads = term->kind != TERM_INTRINSIC || term->intrinsic->action != ACTION_IGNORE;
    for (size_t i = 0; i < term->parts.count && reads; i++)
        read_value(analysis, values[i], term->parts.items[i]->type, term->parts.items[i]->span);
    free(values);
}

static void dispatch(Analysis *analysis, const Term *term, Slot into) {
    const Term *first = term->parts.count ? term->parts.items[0] : term;
    switch (term->kind) {
    case TERM_VARIABLE: copy_value(analysis, into, term->variable->slots, term->type); break;
    case TERM_PART: {
        Slot held = select_part(analysis, evaluate(analysis, first), first->type, term->index, term->span);
        copy_value(analysis, into, held, term->type);
        break;
    }
    case TERM_TUPLE:
    case TERM_CONSTRUCT: follow_construction(analysis, term, into); break;
    case TERM_REF:
    case TERM_READ: convert(analysis, into, term->type, evaluate(analysis, first), first->type); break;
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
    if (!may_go_on(analysis, term->span))
        return;
    /* The parts of a captured record are copied with it, and not yet read. */
    bool was_in_capture = analysis->is_in_capture;
    if (term->capture && !was_in_capture)
        read_capture_path(analysis, term);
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

void kcheck_aliases(KCheck *check) {
    Analysis analysis = {.check = check, .next_slot = NO_SLOT + 1, .next_ref_slot = FIRST_REF_SLOT};
    evaluate(&analysis, check->checked->body);
    free(analysis.sharing.items);
    arena_release(&analysis.arena);
}
