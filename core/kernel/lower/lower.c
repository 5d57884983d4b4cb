/* Lowering a kernel, and the dispatch over its terms. */
#include "core/ir/eval.h"
#include "core/kernel/check/check.h"
#include "core/kernel/lower/exits.h"

#include <inttypes.h>
#include <string.h>

/* Terms that fold away make no nodes, but take time all the same. */
enum { MAX_STEPS = 8 * KERNEL_MAX_SIZE, SITE_CALLS = 24, SHOWN_CALLS = 6 };

static void label_calls(Lower *lower) {
    const CallChain *last = NULL;
    size_t shown = 0;
    for (const CallChain *call = lower->calls; call && shown < SHOWN_CALLS; last = call, call = call->outer) {
        if (!span_is_users(call->span) || (last && last->name == call->name))
            continue;
        diag_label(lower->diag, call->span, "%s is called here", call->name);
        shown++;
    }
}

bool lower_fail(Lower *lower, Span span, const char *format, ...) {
    if (lower->has_failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    span = span_is_users(span) || !span_is_users(lower->builder.span) ? span : lower->builder.span;
    diag_error(lower->diag, span, "%s", arena_vprintf(&lower->scratch, format, arguments));
    va_end(arguments);
    label_calls(lower);
    lower->has_failed = true;
    return true;
}

bool lower_descend(Lower *lower, Span span) {
    if (!watch_step(&lower->watch, 0) && lower_fail(lower, span, "stopped"))
        watch_explain(&lower->watch, lower->diag, span);
    bool is_large =
        ++lower->steps > MAX_STEPS || lower->lowered->ir->node_count + lower->called_nodes > KERNEL_MAX_SIZE;
    bool is_deep = ++lower->nesting > KERNEL_MAX_NESTING;
    if ((is_large || is_deep) &&
        lower_fail(lower, span, is_large ? KERNEL_TOO_LARGE : KERNEL_TOO_DEEP,
                   is_large ? KERNEL_MAX_SIZE : KERNEL_MAX_NESTING) &&
        lower->recursions)
        diag_hint(
            lower->diag,
            "each level that sarek.inline allows is another copy of the function; lower the limit, or use a loop");
    return !lower->has_failed;
}

static uint32_t add_site(Lower *lower, IrSite site) {
    for (const CallChain *call = lower->calls; call && site.calls.count < SITE_CALLS; call = call->outer)
        LIST_PUSH(lower->builder.arena, &site.calls, call->span);
    return ir_add_site(&lower->builder, site);
}

void lower_check(Lower *lower, IrNode *holds, IrSite site, IrNode *first, IrNode *second) {
    if (holds->op != IR_CONST || !holds->bits)
        ir_check(&lower->builder, holds, add_site(lower, site), first, second);
}

IrNode *lower_literal(Lower *lower, const Literal *literal, KType *type, Span span) {
    IrType scalar = ktype_ir(type);
    if (ir_type_is_float(scalar))
        return ir_const(&lower->builder, scalar,
                        scalar == IR_FLOAT32 ? ir_float32_bits(literal->real32) : ir_float64_bits(literal->real));
    if (scalar == IR_INT32 && literal_needs_int64(literal) &&
        lower_fail(lower, span, "%" PRId64 " does not fit in an int32", literal->integer))
        diag_hint(lower->diag, "write %" PRId64 "L for an int64, or 0x%" PRIX32 " for its low 32 bits",
                  literal->integer, (uint32_t)literal->integer);
    IrNode *constant = ir_const(&lower->builder, scalar, ir_int_bits(scalar, literal->integer));
    return literal->host_kind == LITERAL_INT ? overflow_note_constant(lower, constant, literal->integer) : constant;
}

IrNode *lower_scalar(Lower *lower, const Term *term) {
    return lower_term(lower, term).items[0];
}

Row *lower_parts(Lower *lower, const Term *term) {
    Row *rows = ARENA_ARRAY(&lower->scratch, Row, term->parts.count);
    for (size_t step = 0; step < term->parts.count; step++) {
        size_t i = term_part_at_step(term, step);
        rows[i] = lower_term(lower, term->parts.items[i]);
    }
    return rows;
}

static Row lower_tuple(Lower *lower, const Term *term) {
    const Row *parts = lower_parts(lower, term);
    Row whole = row_new(lower, ktype_leaves(term->type, NULL));
    for (size_t i = 0, offset = 0; i < term->parts.count; offset += parts[i++].count)
        row_place(whole, offset, parts[i]);
    return whole;
}

static Row lower_construct(Lower *lower, const Term *term) {
    Row payload = lower_term(lower, term->parts.items[0]), whole = row_zeros(lower, term->type);
    whole.items[0] = lower_int(lower, (int32_t)term->index);
    row_place(whole, ktype_part_offset(term->type, term->index), payload);
    return whole;
}

/* Lets and sequences follow each other without nesting any deeper. */
static Row lower_steps(Lower *lower, const Term *term) {
    for (; term->kind == TERM_LET || term->kind == TERM_SEQUENCE; term = term->parts.items[term->parts.count - 1]) {
        for (size_t i = 0; i + 1 < term->parts.count; i++) {
            Row value = lower_term(lower, term->parts.items[i]);
            if (lower_has_left(lower))
                return row_zeros(lower, term->type);
            if (term->kind == TERM_LET)
                lower_pattern_bind(lower, term->pattern, value);
        }
    }
    return lower_term(lower, term);
}

static void lower_print(Lower *lower, const Term *term) {
    Arena *arena = lower->builder.arena;
    const Row *args = lower_parts(lower, term);
    IrSite site = {.kind = IR_SITE_PRINT, .span = term->span, .subject = term->text};
    IrNode *node = ir_emit(&lower->builder, IR_PRINT, IR_VOID, NULL, NULL, NULL);
    for (size_t i = 0; i < term->parts.count; i++) {
        LIST_PUSH(arena, &node->values, args[i].items[0]);
        LIST_PUSH(arena, &site.types, args[i].items[0]->type);
    }
    node->index = add_site(lower, site);
}

static void lower_assert(Lower *lower, const Term *term) {
    IrSite site = {.kind = term->text ? IR_SITE_FAILURE : IR_SITE_ASSERT, .span = term->span, .subject = term->text};
    lower_check(lower, lower_scalar(lower, term->parts.items[0]), site, NULL, NULL);
}

static Row dispatch(Lower *lower, const Term *term) {
    const Term *first = term->parts.count ? term->parts.items[0] : term;
    switch (term->kind) {
    case TERM_CONSTANT:
        if (term->literal->kind == LITERAL_UNIT)
            break;
        return row_of(lower, lower_literal(lower, term->literal, term->type, term->span));
    case TERM_ARGUMENT: return lower->arguments[term->index];
    case TERM_CAPTURE: return lower_capture(lower, term);
    case TERM_FUNCTION: return row_of(lower, lower_int(lower, (int32_t)term->index));
    case TERM_VARIABLE: return lower_variable(lower, term->variable);
    case TERM_TUPLE: return lower_tuple(lower, term);
    case TERM_CONSTRUCT: return lower_construct(lower, term);
    case TERM_PART: return row_part(lower_term(lower, first), first->type, term->index);
    case TERM_REF:
    case TERM_READ: return lower_conversion(lower, term);
    case TERM_ELEMENT: return lower_element(lower, term);
    case TERM_ARRAY: return lower_array(lower, term);
    case TERM_ARRAY_LITERAL: return lower_array_literal(lower, term);
    case TERM_LET:
    case TERM_SEQUENCE: return lower_steps(lower, term);
    case TERM_IF: return lower_if(lower, term);
    case TERM_MATCH: return lower_match(lower, term);
    case TERM_INTRINSIC: return overflow_note_limit(lower, term, lower_intrinsic(lower, term));
    case TERM_CALL: return lower_call(lower, term);
    case TERM_RECURSE: return lower_recursion(lower, term);
    case TERM_ASSIGN: lower_assign(lower, term); break;
    case TERM_WHILE: lower_while(lower, term); break;
    case TERM_FOR: lower_for(lower, term); break;
    case TERM_PRINT: lower_print(lower, term); break;
    case TERM_ASSERT: lower_assert(lower, term); break;
    case TERM_EXIT: lower_exit(lower, term); break;
    case TERM_RAISE: lower_raise(lower, term); break;
    case TERM_COLLECTIVE: return lower_collective(lower, term);
    case TERM_OPERAND: return lower->operands[term->index];
    case TERM_UNKNOWN:
        lower_fail(lower, term->span, "it is not known which function this calls, so it cannot be inlined");
        break;
    }
    return row_zeros(lower, term->type);
}

Row lower_term(Lower *lower, const Term *term) {
    Span outer = lower->builder.span;
    if (span_is_users(term->span) || !span_is_users(outer))
        lower->builder.span = term->span;
    Row row = lower_descend(lower, term->span) ? dispatch(lower, term) : row_zeros(lower, term->type);
    lower->nesting--;
    lower->builder.span = outer;
    return row;
}

/* Whether this thread is one of those that ~threads asked for. Along an axis with blocks of one, all are. */
static IrNode *is_wanted(Lower *lower) {
    IrNode *wanted = lower_bool(lower, true);
    for (int axis = 0; axis < 3 && lower->request->has_threads; axis++) {
        if (lower->request->block[axis] == 1)
            continue;
        IrNode *id = lower_position(lower, POSITION_GLOBAL, axis),
               *count = lower_position(lower, POSITION_GLOBAL_SIZE, axis);
        wanted = ir_binary(&lower->builder, IR_AND, wanted, ir_binary(&lower->builder, IR_LT, id, count));
    }
    return wanted;
}

static void lower_thread(Lower *lower, const Checked *checked) {
    ExitScope scope;
    if (checked->has_return)
        scope_begin(lower, &scope, EXIT_RETURN, checked->body->type);
    lower_term(lower, checked->body);
    if (checked->has_return)
        scope_end(lower, &scope, (Row){0});
}

static void lower_body(Lower *lower, const Checked *checked) {
    const Outline *const *outlines = lower->request->outlines;
    Row *arguments = ARENA_ARRAY(&lower->scratch, Row, checked->params.count);
    for (size_t i = 0; i < checked->params.count; i++)
        arguments[i] = lower_argument(lower, checked->params.items[i], outlines ? outlines[i] : NULL);
    lower->arguments = arguments;
    IrNode *wanted = is_wanted(lower);
    if (wanted->op == IR_CONST) {
        lower_thread(lower, checked);
        return;
    }
    Branch branch = branch_begin(lower, wanted, checked->body->type, lower->request->span);
    lower_thread(lower, checked);
    branch_else(lower, &branch, (Row){0});
    branch_end(lower, &branch, (Row){0});
}

bool lower_kernel(Vm *vm, const Checked *checked, const LowerRequest *request, Lowered *lowered, Diag *diag) {
    IrKernel *ir = lowered->ir = ARENA_NEW(&lowered->arena, IrKernel);
    *ir = (IrKernel){.name = request->name, .span = request->span};
    memcpy(ir->block, request->block, sizeof ir->block);
    Lower lower = {.vm = vm,
                   .watch = vm_watch(vm),
                   .checked = checked,
                   .request = request,
                   .lowered = lowered,
                   .diag = diag,
                   .builder = {&lowered->arena, ir, &ir->body, request->span}};
    lower.routine_captures.arena = &lower.scratch;
    KTypeTrail widths = {0};
    settle_widths(&(KTypes){.arena = &lower.scratch, .trail = &widths}, checked);
    lower_body(&lower, checked);
    lower_unbind(&lower, 0);
    ktype_undo(&widths, 0);
    if (!lower.has_failed && lower.has_scopes)
        structure_exits(&lower);
    if (!lower.has_failed && (!request->is_trial || lower.meetings.count))
        ir_finish(ir);
    if (!lower.has_failed && !span_is_users(request->span))
        check_independence(&lower);
    /* With ~threads, a kernel whose threads meet is refused by the launch, which can say so better. */
    if (!lower.has_failed && lower.meetings.count && !request->has_threads)
        check_convergence(&lower);
    captures_release(&lower.routine_captures);
    arena_release(&lower.scratch);
    return !lower.has_failed;
}
