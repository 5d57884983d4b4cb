/* Lowering calls: inlining, tail calls as loops, bounded recursion, and the library's routines. */
#include "core/kernel/check/check.h"
#include "core/kernel/lower/state.h"

#include <string.h>

/* One copy of an instance's body, while it is being built. */
typedef struct Activation {
    int depth;     /* the nested calls between the first and this one */
    int loops;     /* around the call */
    Row *carried;  /* in a loop, the locals of each parameter that it changes */
    IrNode *again; /* the local that a tail call sets, if the loop's test needs one */
} Activation;

static void bind_carried(Lower *lower, const Instance *instance) {
    for (size_t i = 0; i < instance->params.count; i++)
        if (instance->params.items[i]->is_carried)
            lower_bind(lower, instance->params.items[i], row_get(lower, instance->activation->carried[i]));
}

/* Counts the tail calls of the instance in which the term ends. False if it can end in anything else. */
static bool always_jumps(const Instance *instance, const Term *term, size_t *count) {
    switch (term->kind) {
    case TERM_RECURSE: ++*count; return term->is_jump && term->instance == instance;
    case TERM_IF:
        return always_jumps(instance, term->parts.items[1], count) &&
               always_jumps(instance, term->parts.items[2], count);
    case TERM_LET:
    case TERM_SEQUENCE: return always_jumps(instance, term->parts.items[term->parts.count - 1], count);
    case TERM_MATCH:
        for (size_t i = 0; i < term->cases.count; i++)
            if (!always_jumps(instance, term->cases.items[i].body, count))
                return false;
        return true;
    default: return false;
    }
}

/* Of a body `if test then a else b`, the part that has all the tail calls and no other end; else 0. */
static size_t repeating_side(const Instance *instance) {
    for (size_t side = 1; side <= 2 && instance->body->kind == TERM_IF; side++) {
        size_t count = 0;
        if (always_jumps(instance, instance->body->parts.items[side], &count) && count == instance->jump_count)
            return side;
    }
    return 0;
}

/* while test do that side done; the other side */
static Row lower_tested_loop(Lower *lower, const Instance *instance, size_t side) {
    Term *const *parts = instance->body->parts.items;
    IrNode *loop = loop_begin(lower, IR_WHILE, NULL, NULL, parts[0]->span);
    IrBlock *outer = ir_enter(&lower->builder, &loop->other);
    bind_carried(lower, instance);
    IrNode *test = lower_scalar(lower, parts[0]);
    loop->args[0] = side == 1 ? test : ir_unary(&lower->builder, IR_NOT, test);
    ir_enter(&lower->builder, &loop->body);
    lower_term(lower, parts[side]);
    loop_end(lower, loop, outer);
    bind_carried(lower, instance);
    return lower_term(lower, parts[3 - side]);
}

/* while again do again := false; result := body done; result */
static Row lower_flagged_loop(Lower *lower, const Instance *instance) {
    IrBuilder *builder = &lower->builder;
    IrNode *again = instance->activation->again = ir_local(builder, "again", lower_bool(lower, true));
    Row result = row_declare(lower, instance->name, row_zeros(lower, instance->result));
    IrNode *loop = loop_begin(lower, IR_WHILE, NULL, NULL, instance->recursions.items[0]->span);
    IrBlock *outer = ir_enter(builder, &loop->other);
    loop->args[0] = ir_get(builder, again);
    ir_enter(builder, &loop->body);
    ir_set(builder, again, lower_bool(lower, false));
    bind_carried(lower, instance);
    row_set(lower, result, lower_term(lower, instance->body));
    loop_end(lower, loop, outer);
    return row_get(lower, result);
}

static Row lower_body(Lower *lower, const Instance *instance, const Row *args) {
    Row *carried = instance->activation->carried = ARENA_ARRAY(&lower->scratch, Row, instance->params.count);
    for (size_t i = 0; i < instance->params.count; i++) {
        KVariable *param = instance->params.items[i];
        if (instance->jump_count && param->is_carried)
            carried[i] = row_declare(lower, param->name, args[i]);
        else
            lower_bind(lower, param, args[i]);
    }
    if (!instance->jump_count)
        return lower_term(lower, instance->body);
    size_t side = repeating_side(instance);
    return side ? lower_tested_loop(lower, instance, side) : lower_flagged_loop(lower, instance);
}

static void push_call(Lower *lower, const char *name, Span span) {
    lower->calls = arena_copy(&lower->scratch, &(CallChain){lower->calls, name, span}, sizeof(CallChain));
}

static Row activate(Lower *lower, const Term *call, const Row *args, int depth) {
    Instance *instance = call->instance;
    Activation activation = {.depth = depth, .loops = lower->loops}, *outer = instance->activation;
    const CallChain *calls = lower->calls;
    /* Nothing that the user wrote calls the outermost function. */
    if (instance->caller->caller || depth > 0)
        push_call(lower, instance->name, call->span);
    instance->activation = &activation;
    Row result = lower_body(lower, instance, args);
    instance->activation = outer;
    lower->calls = calls;
    return result;
}

Row lower_call(Lower *lower, const Term *term) {
    return activate(lower, term, lower_parts(lower, term), 0);
}

static void lower_jump(Lower *lower, const Instance *instance, const Row *args) {
    for (size_t i = 0; i < instance->params.count; i++) {
        if (!instance->params.items[i]->is_carried)
            continue;
        row_set(lower, instance->activation->carried[i], args[i]);
        lower_check_kept(lower, instance->params.items[i]->type, args[i], instance->activation->loops);
    }
    if (instance->activation->again)
        ir_set(&lower->builder, instance->activation->again, lower_bool(lower, true));
}

/* The same terms are lowered again, so their variables get back the caller's values afterwards. */
static Row lower_nested(Lower *lower, const Term *term, const Row *args) {
    size_t kept = lower->rebindings.count;
    lower->recursions++;
    Row result = activate(lower, term, args, term->instance->activation->depth + 1);
    lower->recursions--;
    lower_unbind(lower, kept);
    return result;
}

Row lower_recursion(Lower *lower, const Term *term) {
    const Instance *instance = term->instance;
    const Row *args = lower_parts(lower, term);
    if (term->is_jump) {
        lower_jump(lower, instance, args);
    } else if (instance->activation->depth < instance->inline_limit) {
        return lower_nested(lower, term, args);
    } else {
        IrSite site = {
            .kind = IR_SITE_RECURSION, .span = term->span, .subject = instance->name, .detail = instance->inline_limit};
        lower_check(lower, lower_bool(lower, false), site, NULL, NULL);
    }
    return row_zeros(lower, term->type);
}

static bool settle(KTypes *types, KType *type, KType *as) {
    return ktype_narrow(types, type, KSET(ktype_tag(as)));
}

static const Checked *check_routine(Lower *lower, const Term *term, const char *name) {
    Value closure = vm_library_value(lower->vm, name);
    if (closure == VALUE_RAISED) {
        lower_fail(lower, term->span, "the library has no %s", name);
        return NULL;
    }
    Captures *captures = &lower->routine_captures;
    const Checked *checked = kcheck_function(lower->vm, captures, capture_root(captures, closure, true), lower->diag);
    KTypes types = {&lower->scratch, NULL};
    lower->has_failed |= !checked;
    bool fits =
        checked && checked->params.count == term->parts.count && settle(&types, checked->body->type, term->type);
    for (size_t i = 0; fits && i < term->parts.count; i++)
        fits = settle(&types, checked->params.items[i]->type, term->parts.items[i]->type);
    if (!fits)
        lower_fail(lower, term->span, "the library's %s does not have the type of %s", name, term->intrinsic->name);
    return fits ? checked : NULL;
}

static const Checked *find_routine(Lower *lower, const Term *term) {
    IrType type = ktype_ir(term->type);
    const char *name = arena_printf(&lower->scratch, "Maths.%s", term->intrinsic->routine);
    if (ir_type_is_float(type))
        name = arena_printf(&lower->scratch, "%s%u", name, 8 * ir_type_size(type));
    for (size_t i = 0; i < lower->routines.count; i++)
        if (strcmp(lower->routines.items[i].name, name) == 0)
            return lower->routines.items[i].checked;
    const Checked *checked = check_routine(lower, term, name);
    LIST_PUSH(&lower->scratch, &lower->routines, (Routine){name, checked});
    return checked;
}

/* A trial needs only what the result depends on, and so spares the loading of the library. */
static IrNode *stand_in(Lower *lower, const Term *term, const Row *args) {
    IrNode *sum = ir_binary(&lower->builder, IR_ADD, args[0].items[0], args[term->parts.count - 1].items[0]);
    return ir_cast(&lower->builder, IR_CONVERT, ktype_ir(term->type), sum);
}

IrNode *lower_routine(Lower *lower, const Term *term, const Row *args) {
    const Checked *checked = lower->request->is_trial || lower->has_failed ? NULL : find_routine(lower, term);
    if (!checked)
        return stand_in(lower, term, args);
    const Row *arguments = lower->arguments;
    const CallChain *calls = lower->calls;
    lower->arguments = args;
    push_call(lower, term->intrinsic->name, term->span);
    IrNode *result = lower_scalar(lower, checked->body);
    lower->calls = calls;
    lower->arguments = arguments;
    return result;
}
