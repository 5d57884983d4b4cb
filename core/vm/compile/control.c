/* Compiling conditions, branches and loops. */
#include "core/vm/compile/builder.h"

/* `decisive` is the left value that settles it: false for &&, true for ||. */
static void compile_logic(Builder *builder, const Expr *expr, bool decisive, bool sense, Jumps *jumps) {
    Jumps past = {0};
    compile_condition(builder, expr->logic.left, decisive, decisive == sense ? jumps : &past);
    compile_condition(builder, expr->logic.right, sense, jumps);
    builder_land(builder, past);
}

void compile_condition(Builder *builder, const Expr *expr, bool sense, Jumps *jumps) {
    Scope scope = builder_scope(builder);
    Span outer_span = builder->span;
    InlineCall call = inline_call_of(expr);
    if (expr->span.source)
        builder->span = expr->span;
    expr = essence(expr);
    if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
        compile_logic(builder, expr, expr->kind == EXPR_OR, sense, jumps);
    } else if (call.form == INLINE_NOT) {
        compile_condition(builder, call.args[0], !sense, jumps);
    } else if (call.form == INLINE_COMPARISON) {
        compile_comparison(builder, &call, sense, jumps);
    } else {
        Register value = compile_operand(builder, expr);
        EMIT_JUMP(builder, jumps, OP_IF_CONSTANT, .sense = sense, .a = value, .value = value_bool(true));
    }
    builder->span = outer_span;
    builder_restore(builder, scope);
}

/* An expression, or without one a constant. */
typedef struct Branch {
    const Expr *expr;
    Value constant;
} Branch;

static void compile_branch(Builder *builder, Branch branch, Target target) {
    if (branch.expr)
        compile_expr(builder, branch.expr, target);
    else
        builder_deliver_constant(builder, branch.constant, target);
}

static void compile_choice(Builder *builder, const Expr *condition, Branch then, Branch otherwise, Target target) {
    Jumps to_otherwise = {0}, ends = {0};
    compile_condition(builder, condition, false, &to_otherwise);
    compile_branch(builder, then, target);
    if (otherwise.expr || target != TARGET_NONE)
        builder_leave_branch(builder, &ends, target);
    builder_land(builder, to_otherwise);
    compile_branch(builder, otherwise, target);
    builder_land(builder, ends);
}

void compile_truth_value(Builder *builder, const Expr *expr, Target target) {
    compile_choice(builder, expr, (Branch){NULL, value_bool(true)}, (Branch){NULL, value_bool(false)}, target);
}

/* && and || are branches too, which keeps their right sides in tail position. */
void compile_if(Builder *builder, const Expr *expr, Target target) {
    if (expr->kind == EXPR_IF) {
        compile_choice(builder, expr->branch.condition, (Branch){expr->branch.then, 0},
                       (Branch){expr->branch.otherwise, VALUE_UNIT}, target);
        return;
    }
    bool is_or = expr->kind == EXPR_OR;
    Branch settled = {NULL, value_bool(is_or)}, right = {expr->logic.right, 0};
    compile_choice(builder, expr->logic.left, is_or ? settled : right, is_or ? right : settled, target);
}

void compile_while(Builder *builder, const Expr *expr) {
    Jumps exits = {0};
    size_t start = builder_place_label(builder);
    compile_condition(builder, expr->loop.condition, false, &exits);
    compile_expr(builder, expr->loop.body, TARGET_NONE);
    builder_emit_jump_back(builder, start, (Instruction){.op = OP_LOOP});
    builder_land(builder, exits);
}

void compile_for(Builder *builder, const Expr *expr) {
    bool is_down = expr->count.downwards;
    Register counter = builder_reserve(builder, 1);
    compile_expr(builder, expr->count.first, counter);
    Register last = compile_stable_operand(builder, expr->count.last);
    Jumps exits = {0};
    EMIT_JUMP(builder, &exits, OP_IF_LESS, .sense = true, .a = is_down ? counter : last, .b = is_down ? last : counter);
    size_t start = builder_place_label(builder);
    compile_binding_pattern(builder, expr->count.counter, counter);
    compile_expr(builder, expr->count.body, TARGET_NONE);
    builder_emit_jump_back(builder, start,
                           (Instruction){OP_FOR, .a = counter, .b = last, .value = value_int(is_down ? -1 : 1)});
    builder_land(builder, exits);
}

void compile_assert(Builder *builder, const Expr *expr) {
    Jumps holds = {0};
    compile_condition(builder, expr->operand, true, &holds);
    EMIT(builder, OP_FAIL, .name = "Assert_failure");
    builder_land(builder, holds);
}
