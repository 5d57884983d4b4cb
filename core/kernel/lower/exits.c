/* Scopes, and the exits that leave them. exits.h describes the whole scheme. */
#include "core/kernel/lower/exits.h"

void scope_begin(Lower *lower, ExitScope *scope, ExitKind kind, KType *type) {
    *scope = (ExitScope){.outer = lower->exit_scope, .kind = kind};
    scope->branch = branch_begin(lower, lower_bool(lower, true), type, lower->builder.span);
    lower->exit_scope = scope;
    lower->has_scopes = true;
}

Row scope_declare(Lower *lower, const ExitScope *scope, Row like) {
    IrBlock *inner = ir_enter(&lower->builder, scope->branch.outer);
    Row zeros = row_new(lower, like.count);
    for (size_t i = 0; i < like.count; i++)
        zeros.items[i] = ir_const(&lower->builder, like.items[i]->type, 0);
    Row locals = row_declare(lower, NULL, zeros);
    ir_leave(&lower->builder, inner);
    return locals;
}

Row scope_end(Lower *lower, ExitScope *scope, Row value) {
    Row locals = scope_declare(lower, scope, value);
    row_set(lower, locals, value);
    lower->exit_scope = scope->outer;
    branch_attach(lower, &scope->branch);
    Row result = row_get(lower, locals);
    /* Which vector, ref or function a value names is best kept a constant. */
    for (size_t i = 0; i < value.count; i++)
        if (value.items[i]->op == IR_CONST)
            result.items[i] = overflow_copy_constant(lower, value.items[i]);
    return result;
}

Destination *scope_destination(Lower *lower, ExitScope *scope, size_t exception) {
    for (size_t i = 0; i < scope->destinations.count; i++)
        if (scope->destinations.items[i]->exception == exception)
            return scope->destinations.items[i];
    IrBlock *inner = ir_enter(&lower->builder, scope->branch.outer);
    IrNode *flag = ir_local(&lower->builder, NULL, lower_bool(lower, false));
    ir_leave(&lower->builder, inner);
    Destination *destination = ARENA_NEW(&lower->scratch, Destination);
    *destination = (Destination){.scope = scope->branch.node, .flag = flag, .exception = exception};
    LIST_PUSH(&lower->scratch, &scope->destinations, destination);
    return destination;
}

void exit_to(Lower *lower, Destination *destination, const char *word) {
    IrBuilder *builder = &lower->builder;
    Exit exit = {.set = ir_emit(builder, IR_SET, IR_VOID, destination->flag, lower_bool(lower, true), NULL),
                 .block = builder->block,
                 .destination = destination,
                 .word = word,
                 .span = builder->span,
                 .calls = lower->calls};
    for (size_t i = lower->open.count, found = 0; i-- > 0 && found < EXIT_CONDITIONS;) {
        const IrNode *node = lower->open.items[i].node;
        if (node == destination->scope)
            break;
        if (node->op == IR_IF && node->args[0]->op != IR_CONST)
            exit.branches[found++] = node;
    }
    destination->exit_count++;
    destination->last_exit = lower->exits.count;
    LIST_PUSH(&lower->scratch, &lower->exits, exit);
}

bool lower_has_left(const Lower *lower) {
    return lower->exits.count > 0 && lower->exits.items[lower->exits.count - 1].block == lower->builder.block;
}

void lower_exit(Lower *lower, const Term *term) {
    static const char *const words[] = {[EXIT_BREAK] = "break", [EXIT_CONTINUE] = "continue", [EXIT_RETURN] = "return"};
    ExitKind kind = term->index;
    if (kind == EXIT_RETURN && span_is_users(term->span) && !span_is_users(lower->request->span) &&
        lower_fail(lower, term->span, "the function must give a result for each element, so it cannot use return"))
        diag_hint(lower->diag, "to give a result early, write "
                               "`let exception Done of int in try ... raise (Done x) ... with Done x -> x`");
    ExitScope *scope = lower->exit_scope;
    while (scope->kind != kind)
        scope = scope->outer;
    exit_to(lower, scope_destination(lower, scope, 0), words[kind]);
}
