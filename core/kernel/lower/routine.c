/* Lowering maths functions. Each is a routine of the library, which is checked and lowered once for each kernel and
 * width, to become the callee of every IR_CALL of it. A call has one result, so a routine that gives a pair becomes two
 * callees; what they share is merged once the calls are expanded. */
#include "core/kernel/check/check.h"
#include "core/kernel/lower/state.h"

#include <assert.h>
#include <string.h>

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
    KTypes types = {.arena = &lower->scratch};
    lower->has_failed |= !checked;
    bool fits =
        checked && checked->params.count == term->parts.count && settle(&types, checked->body->type, term->type);
    for (size_t i = 0; fits && i < term->parts.count; i++)
        fits = settle(&types, checked->params.items[i]->type, term->parts.items[i]->type);
    if (!fits)
        lower_fail(lower, term->span, "the library's %s does not have the type of %s", name, term->intrinsic->name);
    return fits ? checked : NULL;
}

/* A routine that checks, prints or loops for an unknown time is our own mistake. */
static void assert_only_computes(void *context, IrNode *node) {
    (void)context;
    (void)node;
    assert(ir_op_class(node->op) == IR_PURE || node->op == IR_PARAM || node->op == IR_LOCAL || node->op == IR_GET ||
           node->op == IR_SET || node->op == IR_IF || (node->op == IR_FOR && node->trip_count >= 0) ||
           node->op == IR_RETURN);
}

/* The callee is a kernel of its own, so it gets a lowering of its own, which builds in the caller's arena. */
static const IrKernel *lower_callee(Lower *caller, const char *name, const Checked *checked, size_t leaf) {
    IrKernel *callee = ARENA_NEW(caller->builder.arena, IrKernel);
    *callee = (IrKernel){.name = name, .block = {1, 1, 1}};
    Lowered lowered = {.ir = callee};
    Lower lower = {.vm = caller->vm,
                   .watch = caller->watch,
                   .checked = checked,
                   .request = caller->request,
                   .lowered = &lowered,
                   .diag = caller->diag,
                   .builder = {caller->builder.arena, callee, &callee->body, caller->builder.span}};
    lower.routine_captures.arena = &lower.scratch;
    Row *arguments = ARENA_ARRAY(&lower.scratch, Row, checked->params.count);
    for (size_t i = 0; i < checked->params.count; i++)
        arguments[i] = lower_argument(&lower, checked->params.items[i], NULL);
    lower.arguments = arguments;
    ir_emit(&lower.builder, IR_RETURN, IR_VOID, lower_term(&lower, checked->body).items[leaf], NULL, NULL);
    lower_unbind(&lower, 0);
    if (!lower.has_failed) {
        ir_finish(callee);
        assert(!callee->has_calls);
        ir_walk(&callee->body, assert_only_computes, NULL);
    }
    caller->has_failed |= lower.has_failed;
    captures_release(&lower.routine_captures);
    arena_release(&lower.scratch);
    arena_release(&lowered.arena);
    return lower.has_failed ? NULL : callee;
}

static const IrKernel *find_callee(Lower *lower, const Term *term, Row result, size_t leaf) {
    const char *routine = term->intrinsic->routine, *name = arena_printf(&lower->scratch, "Maths.%s", routine);
    IrType type = result.items[0]->type;
    if (ir_type_is_float(type))
        name = arena_printf(&lower->scratch, "%s%u", name, 8 * ir_type_size(type));
    else if (term->intrinsic->type[0] == '\'') /* its integers may have either width */
        name = arena_printf(&lower->scratch, "%s_int%u", name, 8 * ir_type_size(type));
    for (size_t i = 0; i < lower->routines.count; i++)
        if (strcmp(lower->routines.items[i].name, name) == 0 && lower->routines.items[i].leaf == leaf)
            return lower->routines.items[i].callee;
    if (result.count > 1)
        routine = arena_printf(lower->builder.arena, "%s_%s", routine, leaf ? "snd" : "fst");
    const Checked *checked = check_routine(lower, term, name);
    const IrKernel *callee = checked ? lower_callee(lower, routine, checked, leaf) : NULL;
    LIST_PUSH(&lower->scratch, &lower->routines, (Routine){name, leaf, callee});
    return callee;
}

/* A trial needs only what the result depends on, and so spares the loading of the library. */
static IrNode *stand_in(Lower *lower, IrType type, IrNode *first, IrNode *last) {
    IrBuilder *builder = &lower->builder;
    IrNode *sum = ir_binary(builder, IR_ADD, first, ir_cast(builder, IR_CONVERT, first->type, last));
    return ir_cast(builder, IR_CONVERT, type, sum);
}

Row lower_routine(Lower *lower, const Term *term, const Row *args) {
    IrNode *operands[3] = {args[0].items[0]};
    for (size_t i = 1; i < term->parts.count; i++)
        operands[i] = args[i].items[0];
    Row result = row_zeros(lower, term->type);
    for (size_t leaf = 0; leaf < result.count; leaf++) {
        bool is_needed = !lower->request->is_trial && !lower->has_failed;
        const IrKernel *callee = is_needed ? find_callee(lower, term, result, leaf) : NULL;
        if (callee) {
            lower->called_nodes += callee->node_count;
            result.items[leaf] = ir_call(&lower->builder, callee, operands[0], operands[1], operands[2]);
        } else {
            result.items[leaf] =
                stand_in(lower, result.items[leaf]->type, operands[0], operands[term->parts.count - 1]);
        }
    }
    return result;
}
