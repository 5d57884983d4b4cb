/* The library functions whose full applications become instructions. As values they remain the library's own. */
#include "core/types/checker.h"
#include "core/vm/compile/builder.h"
#include "core/vm/function.h"

#include <string.h>

typedef struct InlineRow {
    const char *name;
    uint32_t arity;
    InlineForm form;
    Opcode op;
    int8_t number;               /* the step, or which part */
    bool is_swapped, is_negated; /* of a comparison */
} InlineRow;

#define OPERATION(name, arity, opcode)                                                                                 \
    { name, arity, INLINE_OPERATION, .op = (opcode) }

static const InlineRow rows[] = {
    OPERATION("+", 2, OP_ADD),
    OPERATION("-", 2, OP_SUBTRACT),
    OPERATION("*", 2, OP_MULTIPLY),
    OPERATION("/", 2, OP_DIVIDE),
    OPERATION("mod", 2, OP_MODULO),
    OPERATION("land", 2, OP_AND),
    OPERATION("lor", 2, OP_OR),
    OPERATION("lxor", 2, OP_XOR),
    OPERATION("lsl", 2, OP_SHIFT_LEFT),
    OPERATION("lsr", 2, OP_SHIFT_RIGHT),
    OPERATION("asr", 2, OP_SHIFT_RIGHT_ARITHMETIC),
    OPERATION("~-", 1, OP_NEGATE),
    OPERATION("+.", 2, OP_FLOAT_ADD),
    OPERATION("-.", 2, OP_FLOAT_SUBTRACT),
    OPERATION("*.", 2, OP_FLOAT_MULTIPLY),
    OPERATION("/.", 2, OP_FLOAT_DIVIDE),
    OPERATION("~-.", 1, OP_FLOAT_NEGATE),
    OPERATION("float", 1, OP_FLOAT_OF_INT),
    OPERATION("float_of_int", 1, OP_FLOAT_OF_INT),
    OPERATION("Float.of_int", 1, OP_FLOAT_OF_INT),
    OPERATION("Int32.of_int", 1, OP_INT32_OF_INT),
    OPERATION("Int32.to_int", 1, OP_INT_OF_INT32),
    OPERATION("Char.code", 1, OP_INT_OF_CHAR),
    OPERATION("int_of_char", 1, OP_INT_OF_CHAR),
    OPERATION("Array.length", 1, OP_LENGTH),
    OPERATION("String.length", 1, OP_LENGTH),
    OPERATION("Bytes.length", 1, OP_LENGTH),
    OPERATION("String.get", 2, OP_CHAR_AT),
    OPERATION("String.unsafe_get", 2, OP_CHAR_AT),
    OPERATION("Bytes.get", 2, OP_CHAR_AT),
    OPERATION("Array.get", 2, OP_INDEX),
    OPERATION("Array.unsafe_get", 2, OP_INDEX),
    {"Array.set", 3, .form = INLINE_SET_INDEX},
    {"Array.unsafe_set", 3, .form = INLINE_SET_INDEX},
    {"succ", 1, INLINE_STEP, .number = 1},
    {"pred", 1, INLINE_STEP, .number = -1},
    {"=", 2, INLINE_COMPARISON, .op = OP_IF_EQUAL},
    {"<>", 2, INLINE_COMPARISON, OP_IF_EQUAL, .is_negated = true},
    {"==", 2, INLINE_COMPARISON, .op = OP_IF_SAME},
    {"!=", 2, INLINE_COMPARISON, OP_IF_SAME, .is_negated = true},
    {"<", 2, INLINE_COMPARISON, .op = OP_IF_LESS},
    {">", 2, INLINE_COMPARISON, OP_IF_LESS, .is_swapped = true},
    {"<=", 2, INLINE_COMPARISON, .op = OP_IF_LESS_EQUAL},
    {">=", 2, INLINE_COMPARISON, OP_IF_LESS_EQUAL, .is_swapped = true},
    {"not", 1, .form = INLINE_NOT},
    {"ignore", 1, .form = INLINE_IGNORE},
    {"raise", 1, .form = INLINE_RAISE},
    {"raise_notrace", 1, .form = INLINE_RAISE},
    {"fst", 1, INLINE_PART, .number = 0},
    {"snd", 1, INLINE_PART, .number = 1},
    {"ref", 1, .form = INLINE_REF},
    {"!", 1, .form = INLINE_DEREFERENCE},
    {":=", 2, .form = INLINE_ASSIGN},
    {"incr", 1, INLINE_INCREMENT, .number = 1},
    {"decr", 1, INLINE_INCREMENT, .number = -1},
    {"|>", 2, .form = INLINE_PIPE},
    {"@@", 2, .form = INLINE_APPLY},
};

static const InlineRow *find_row(const Expr *function, size_t count) {
    Value value = function->kind == EXPR_VAR && function->var.binder ? function->var.binder->value : 0;
    const char *name = value ? function_library_name(value) : NULL;
    for (const InlineRow *row = rows; name && row < rows + COUNT_OF(rows); row++)
        if (row->arity == count && row->name[0] == name[0] && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

InlineCall inline_call_of(const Expr *expr) {
    expr = essence(expr);
    const InlineRow *row =
        expr->kind == EXPR_APPLY ? find_row(essence(expr->apply.function), expr->apply.args.count) : NULL;
    InlineCall call = {.form = row ? row->form : INLINE_NONE, .row = row};
    for (size_t i = 0; row && i < row->arity; i++)
        call.args[i] = expr->apply.args.items[i].value;
    return call;
}

/* A constant that needs no object, or 0. */
static Value immediate_of(Builder *builder, const Expr *expr) {
    Value constant = compile_time_value(builder, expr);
    return value_is_object(constant) ? 0 : constant;
}

static void compile_step(Builder *builder, const Expr *operand, int64_t step, Register result) {
    EMIT(builder, OP_ADD_CONSTANT, .a = result, .b = compile_operand(builder, operand), .value = value_int(step));
}

static void compile_operation(Builder *builder, const InlineCall *call, Register result) {
    Opcode op = call->row->op;
    Value right = op == OP_ADD || op == OP_SUBTRACT ? immediate_of(builder, call->args[1]) : 0;
    Value left = op == OP_ADD ? immediate_of(builder, call->args[0]) : 0;
    if (right) {
        compile_step(builder, call->args[0], op == OP_ADD ? as_int(right) : -as_int(right), result);
    } else if (left) {
        compile_step(builder, call->args[1], as_int(left), result);
    } else {
        Register operands[2] = {0};
        compile_operands(builder, call->row->arity, call->args, operands);
        EMIT(builder, op, .a = result, .b = operands[0], .c = operands[1]);
    }
}

/* Against an immediate, which is never NaN, a > k is the opposite of a <= k. */
static bool compare_with_constant(Builder *builder, const InlineCall *call, bool sense, Jumps *jumps) {
    const InlineRow *row = call->row;
    Value constant = immediate_of(builder, call->args[1]);
    bool is_order = row->op == OP_IF_LESS || row->op == OP_IF_LESS_EQUAL;
    if (!constant || (is_order && value_is_constant(constant)))
        return false;
    bool is_strict = (row->op == OP_IF_LESS) != row->is_swapped;
    Opcode op = !is_order ? OP_IF_CONSTANT : is_strict ? OP_IF_LESS_CONSTANT : OP_IF_LESS_EQUAL_CONSTANT;
    Register value = compile_operand(builder, call->args[0]);
    EMIT_JUMP(builder, jumps, op, .sense = sense != row->is_swapped, .a = value, .value = constant);
    return true;
}

void compile_comparison(Builder *builder, const InlineCall *call, bool sense, Jumps *jumps) {
    const InlineRow *row = call->row;
    sense = sense != row->is_negated;
    if (compare_with_constant(builder, call, sense, jumps))
        return;
    Register operands[2];
    compile_operands(builder, 2, call->args, operands);
    EMIT_JUMP(builder, jumps, row->op, .sense = sense, .a = operands[row->is_swapped], .b = operands[!row->is_swapped]);
}

static const Local *variable_of(const Builder *builder, const Expr *ref) {
    ref = essence(ref);
    const Local *local = ref->kind == EXPR_VAR ? builder_find_local(builder, ref->var.binder) : NULL;
    return local && local->form == LOCAL_VARIABLE ? local : NULL;
}

static void compile_assignment(Builder *builder, const InlineCall *call) {
    const Local *variable = variable_of(builder, call->args[0]);
    if (variable) {
        compile_expr(builder, call->args[1], variable->place);
        return;
    }
    Register operands[2];
    compile_operands(builder, 2, call->args, operands);
    EMIT(builder, OP_SET, .a = operands[0], .b = operands[1], .c = FIRST_FIELD_WORD);
}

static void compile_increment(Builder *builder, const InlineCall *call) {
    const Local *variable = variable_of(builder, call->args[0]);
    Value step = value_int(call->row->number);
    if (variable)
        EMIT(builder, OP_ADD_CONSTANT, .a = variable->place, .b = variable->place, .value = step);
    else
        EMIT(builder, OP_INCREMENT, .a = compile_operand(builder, call->args[0]), .value = step);
}

static void compile_statement(Builder *builder, const InlineCall *call) {
    Register operands[3];
    switch (call->form) {
    case INLINE_ASSIGN: compile_assignment(builder, call); break;
    case INLINE_INCREMENT: compile_increment(builder, call); break;
    case INLINE_IGNORE: compile_expr(builder, call->args[0], TARGET_NONE); break;
    case INLINE_RAISE:
        operands[0] = compile_operand(builder, call->args[0]);
        EMIT(builder, essence(call->args[0])->kind == EXPR_VAR ? OP_RERAISE : OP_RAISE, .a = operands[0]);
        break;
    default:
        compile_operands(builder, 3, call->args, operands);
        EMIT(builder, OP_SET_INDEX, .a = operands[0], .b = operands[1], .c = operands[2]);
        break;
    }
}

static void compile_ref(Builder *builder, const Expr *contents, Register result) {
    const TypeDecl *ref = checker_primitive(vm_checker(builder->compiler->vm), PRIMITIVE_REF);
    EMIT(builder, OP_DATA_1, .a = result, .b = compile_operand(builder, contents),
         .constructor = ref->constructors.items[0]);
}

static void compile_word(Builder *builder, const Expr *object, int32_t word, Register result) {
    EMIT(builder, OP_GET, .a = result, .b = compile_operand(builder, object), .c = word);
}

void compile_inline_call(Builder *builder, const InlineCall *call, Target target) {
    Register result = builder_register_for(builder, target);
    switch (call->form) {
    case INLINE_OPERATION: compile_operation(builder, call, result); break;
    case INLINE_STEP: compile_step(builder, call->args[0], call->row->number, result); break;
    case INLINE_PART: compile_word(builder, call->args[0], FIRST_ITEM_WORD + call->row->number, result); break;
    case INLINE_DEREFERENCE: compile_word(builder, call->args[0], FIRST_FIELD_WORD, result); break;
    case INLINE_REF: compile_ref(builder, call->args[0], result); break;
    default:
        compile_statement(builder, call);
        builder_deliver_constant(builder, VALUE_UNIT, target);
        return;
    }
    builder_deliver(builder, result, target);
}
