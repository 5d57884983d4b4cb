/* Emitting instructions, handing out registers, and finding names. */
#include "core/vm/compile/builder.h"

Builder builder_start(Compiler *compiler, Builder *outer, Span span) {
    Builder builder = {.compiler = compiler, .outer = outer, .span = span};
    builder.code.is_library = outer ? outer->code.is_library : span.source->is_library;
    builder_keep(&builder, compiler->owner);
    return builder;
}

bool builder_step(Builder *builder) {
    const Compiler *compiler = builder->compiler;
    if (arena_step(compiler->arena))
        return true;
    return !compiler->diag->message && watch_explain(compiler->arena->watch, compiler->diag, builder->span);
}

const Code *builder_finish(Builder *builder) {
    Compiler *compiler = builder->compiler;
    Code *code = &builder->code;
    code->spans = arena_copy(compiler->arena, builder->spans.items, builder->spans.count * sizeof(Span));
    code->constants.items = arena_copy(compiler->arena, code->constants.items, code->constants.count * sizeof(Value));
    Value finished = vm_code(compiler->vm, code, builder->instructions.items, builder->instructions.count);
    return (const Code *)as_object(vm_root(compiler->vm, finished));
}

static Prefix prefix_for(const Instruction *load) {
    switch (load->a <= INT8_MAX ? load->op : OPCODE_COUNT) {
    case OP_MOVE: return PREFIX_MOVE;
    case OP_CONSTANT: return PREFIX_CONSTANT;
    case OP_CAPTURED: return PREFIX_CAPTURED;
    case OP_GET: return PREFIX_GET;
    default: return PREFIX_NONE;
    }
}

static void absorb_last_load(Builder *builder, Instruction *instruction) {
    if (builder->instructions.count == builder->latest_label)
        return;
    const Instruction *load = &builder->instructions.items[builder->instructions.count - 1];
    Prefix prefix = prefix_for(load);
    if (prefix == PREFIX_NONE)
        return;
    instruction->op += prefix * OPCODE_COUNT;
    instruction->prefix_a = (int8_t)load->a;
    instruction->prefix_b = load->b;
    instruction->prefix_c = load->c;
    if (prefix == PREFIX_CONSTANT)
        instruction->prefix_value = load->value;
    builder->instructions.count--;
    builder->spans.count--;
}

void builder_emit(Builder *builder, Instruction instruction) {
    absorb_last_load(builder, &instruction);
    LIST_PUSH(&builder->compiler->scratch, &builder->instructions, instruction);
    LIST_PUSH(&builder->compiler->scratch, &builder->spans, builder->span);
}

void builder_emit_jump(Builder *builder, Jumps *jumps, Instruction instruction) {
    instruction.c = jumps->latest;
    builder_emit(builder, instruction);
    jumps->latest = builder->instructions.count;
}

size_t builder_place_label(Builder *builder) {
    return builder->latest_label = builder->instructions.count;
}

void builder_emit_jump_back(Builder *builder, size_t label, Instruction instruction) {
    builder_emit(builder, instruction);
    size_t position = builder->instructions.count - 1;
    builder->instructions.items[position].c = (int32_t)label - (int32_t)position;
}

void builder_land(Builder *builder, Jumps jumps) {
    while (jumps.latest) {
        int32_t position = jumps.latest - 1;
        Instruction *jump = &builder->instructions.items[position];
        jumps.latest = jump->c;
        jump->c = (int32_t)builder_place_label(builder) - position;
    }
}

Value builder_keep(Builder *builder, Value value) {
    if (value_is_object(value) && value != VALUE_RAISED)
        LIST_PUSH(&builder->compiler->scratch, &builder->code.constants, vm_root(builder->compiler->vm, value));
    return value;
}

Register builder_reserve(Builder *builder, size_t count) {
    Register first = builder->free_register;
    builder->free_register += (Register)count;
    builder->code.frame_size = MAX(builder->code.frame_size, builder->free_register);
    return first;
}

Scope builder_scope(const Builder *builder) {
    return (Scope){builder->locals.count, builder->free_register};
}

void builder_restore(Builder *builder, Scope scope) {
    builder->locals.count = scope.local_count;
    builder->free_register = scope.free_register;
}

Register builder_register_for(Builder *builder, Target target) {
    return target == TARGET_NONE || target == TARGET_RETURN ? builder_reserve(builder, 1) : target;
}

void builder_deliver(Builder *builder, Register value, Target target) {
    if (target == TARGET_RETURN)
        EMIT(builder, OP_RETURN, .a = value);
    else if (target != TARGET_NONE && target != value)
        EMIT(builder, OP_MOVE, .a = target, .b = value);
}

void builder_deliver_constant(Builder *builder, Value value, Target target) {
    if (target == TARGET_NONE)
        return;
    Register result = builder_register_for(builder, target);
    EMIT(builder, OP_CONSTANT, .a = result, .value = value);
    builder_deliver(builder, result, target);
}

void builder_leave_branch(Builder *builder, Jumps *ends, Target target) {
    if (target != TARGET_RETURN)
        EMIT_JUMP(builder, ends, OP_JUMP);
}

void builder_declare(Builder *builder, Binder *binder, Register place, LocalForm form) {
    LIST_PUSH(&builder->compiler->scratch, &builder->locals, (Local){binder, place, form});
}

Local *builder_find_local(const Builder *builder, const Binder *binder) {
    for (size_t i = builder->locals.count; i-- > 0;)
        if (builder->locals.items[i].binder == binder)
            return &builder->locals.items[i];
    return NULL;
}

static int32_t add_capture(Builder *builder, Capture capture) {
    LIST_PUSH(builder->compiler->arena, &builder->code.captures, capture);
    return (int32_t)builder->code.captures.count - 1;
}

int32_t builder_find_capture(Builder *builder, const Binder *binder) {
    for (size_t i = 0; i < builder->code.captures.count; i++)
        if (builder->code.captures.items[i].binder == binder)
            return (int32_t)i;
    if (!builder->outer)
        return -1;
    const Local *local = builder_find_local(builder->outer, binder);
    if (local)
        return add_capture(builder, (Capture){binder, true, local->form == LOCAL_BOXED, local->place});
    int32_t index = builder_find_capture(builder->outer, binder);
    if (index < 0)
        return -1;
    return add_capture(builder, (Capture){binder, false, builder->outer->code.captures.items[index].is_boxed, index});
}
