/* IR to NVIDIA's LLVM IR, a node at a time. Variables are allocas, which LLVM promotes. */
#include "backends/cuda/emit.h"

#include "backends/cuda/access.h"
#include "backends/cuda/assembly.h"
#include "backends/cuda/early_loads.h"
#include "backends/cuda/status.h"
#include "backends/cuda/unroll.h"
#include "backends/llvm/pure.h"
#include "backends/llvm/versions.h"
#include "core/ir/analysis/exits.h"
#include "core/ir/passes.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

#include <assert.h>
#include <ctype.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>

enum { SPACE_GLOBAL = 1, SPACE_SHARED = 3, ARRAY_ALIGNMENT = 16 };

static LLVMValueRef emit_node(Emitter *emitter, const IrNode *node);
static void emit_block(Emitter *emitter, const IrBlock *block);

static LLVMValueRef special_register(Emitter *emitter, const char *name, unsigned axis, int32_t limit) {
    LlvmUnit *unit = emitter->unit;
    const char *intrinsic = arena_printf(&emitter->arena, "llvm.nvvm.read.ptx.sreg.%s.%c", name, "xyz"[axis]);
    LLVMValueRef value = llvm_intrinsic(unit, intrinsic, NULL, 0, NULL, 0);
    LLVMMetadataRef range[] = {LLVMValueAsMetadata(llvm_int32(unit, 0)), LLVMValueAsMetadata(llvm_int32(unit, limit))};
    llvm_annotate(unit, value, "range", llvm_tuple(unit, range, COUNT_OF(range)));
    return value;
}

static LLVMValueRef emit_input(Emitter *emitter, const IrNode *node) {
    switch (node->op) {
    case IR_PARAM: return LLVMGetParam(emitter->function, node->index);
    case IR_THREAD_ID: return special_register(emitter, "tid", node->index, emitter->ir->block[node->index]);
    case IR_GRID_SIZE: return after_status(emitter, GRID_SIZE_AT + node->index);
    default:
        return LLVMBuildNSWAdd(emitter->builder, special_register(emitter, "ctaid", node->index, INT32_MAX),
                               after_status(emitter, FIRST_BLOCK_AT + node->index), "");
    }
}

/* LLVM would move its own conversion into the branch of a guarded load, where the thread then waits for that load
 * before it issues the next. */
static LLVMValueRef emit_from_half(Emitter *emitter, LLVMValueRef half) {
    const char *text = "{ .reg .b16 low, high; mov.b32 {low, high}, $1; cvt.f32.f16 $0, low; }";
    return cuda_assembly_value(emitter->unit, type_of(emitter, IR_FLOAT32), text, "=f,r", &half, 1);
}

static LLVMValueRef emit_pure(Emitter *emitter, const IrNode *node) {
    LLVMValueRef a = operand(emitter, node, 0), b = operand(emitter, node, 1);
    if (is_safe_arithmetic(node))
        return emit_without_wrapping(emitter, node->op, a, b);
    /* Between these two types, the hardware saturates and gives 0 for a NaN, just as the IR does. */
    if (node->op == IR_CONVERT && node->type == IR_INT32 && node->args[0]->type == IR_FLOAT32)
        return cuda_assembly_value(emitter->unit, type_of(emitter, IR_INT32), "cvt.rzi.s32.f32 $0, $1;", "=r,f", &a, 1);
    /* Left to LLVM, this may become a product of two int64s. */
    if (node->op == IR_MUL_HIGH && node->type == IR_INT32)
        return llvm_intrinsic(emitter->unit, "llvm.nvvm.mulhi.ui", NULL, 0, (LLVMValueRef[]){a, b}, 2);
    if (node->op == IR_FROM_HALF)
        return emit_from_half(emitter, a);
    /* Each is one instruction, which may give either of two zeros. */
    if ((node->op == IR_MIN || node->op == IR_MAX) && ir_type_is_float(node->type))
        return llvm_intrinsic(emitter->unit, node->op == IR_MIN ? "llvm.minnum" : "llvm.maxnum",
                              (LLVMTypeRef[]){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b}, 2);
    return llvm_pure(emitter->unit, node, (LLVMValueRef[]){a, b, operand(emitter, node, 2)}, 1);
}

/* LLVM's intrinsics for these have changed names between its versions; the instructions have not. */
static LLVMValueRef emit_instruction(Emitter *emitter, const char *text) {
    cuda_assembly_statement(emitter->unit, text);
    return NULL;
}

static LLVMValueRef emit_ballot(Emitter *emitter, LLVMValueRef vote) {
    LLVMValueRef arguments[] = {llvm_int32(emitter->unit, -1), vote};
    return llvm_intrinsic(emitter->unit, "llvm.nvvm.vote.ballot.sync", NULL, 0, arguments, COUNT_OF(arguments));
}

static bool is_lane_id(const IrKernel *ir, const IrNode *node) {
    if (node->op != IR_AND || node->args[1]->op != IR_CONST || node->args[1]->bits != IR_WARP_SIZE - 1)
        return false;
    const IrNode *rank = node->args[0];
    return ir->block[0] % IR_WARP_SIZE == 0 && rank->op == IR_THREAD_ID && rank->index == 0;
}

/* Whether the lane is the thread's own with some bits flipped, which the instruction can work out for itself. */
static bool is_butterfly(const IrKernel *ir, const IrNode *lane) {
    return lane->op == IR_XOR && lane->args[1]->op == IR_CONST && lane->args[1]->bits < IR_WARP_SIZE &&
           is_lane_id(ir, lane->args[0]);
}

/* The hardware moves 32 bits at a time. */
static LLVMValueRef emit_shuffle(Emitter *emitter, const IrNode *node) {
    LlvmUnit *unit = emitter->unit;
    LLVMBuilderRef builder = emitter->builder;
    unsigned count = ir_type_size(node->type) / sizeof(int32_t);
    LLVMTypeRef words_type = LLVMVectorType(type_of(emitter, IR_INT32), count);
    LLVMValueRef words = LLVMBuildBitCast(builder, operand(emitter, node, 0), words_type, "");
    bool flips = is_butterfly(emitter->ir, node->args[1]);
    const char *name = flips ? "llvm.nvvm.shfl.sync.bfly.i32" : "llvm.nvvm.shfl.sync.idx.i32";
    LLVMValueRef lane = flips ? llvm_int32(unit, (int32_t)node->args[1]->args[1]->bits) : operand(emitter, node, 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef arguments[] = {llvm_int32(unit, -1),
                                    LLVMBuildExtractElement(builder, words, llvm_int32(unit, i), ""), lane,
                                    llvm_int32(unit, IR_WARP_SIZE - 1)};
        LLVMValueRef word = llvm_intrinsic(unit, name, NULL, 0, arguments, 4);
        words = LLVMBuildInsertElement(builder, words, word, llvm_int32(unit, i), "");
    }
    return LLVMBuildBitCast(builder, words, type_of(emitter, node->type), "");
}

static LLVMValueRef emit_clear(Emitter *emitter, const IrMemory *memory) {
    LLVMValueRef zero = LLVMConstNull(llvm_byte_type(emitter->unit));
    LLVMBuildMemSet(emitter->builder, emitter->bases[memory->id], zero,
                    llvm_int64(emitter->unit, (int64_t)memory->length * memory->stride), ARRAY_ALIGNMENT);
    return NULL;
}

static LLVMValueRef emit_local(Emitter *emitter, LLVMValueRef initial) {
    LLVMValueRef variable = llvm_add_variable(emitter->unit, LLVMTypeOf(initial), "");
    LLVMBuildStore(emitter->builder, initial, variable);
    return variable;
}

/* Returns the branch that ends it. */
static LLVMValueRef emit_arm(Emitter *emitter, LLVMBasicBlockRef start, const IrBlock *block, LLVMBasicBlockRef next) {
    move_to(emitter, start);
    emit_block(emitter, block);
    return LLVMBuildBr(emitter->builder, next);
}

/* LLVM would take a division or a square root out of its branch: see passes/sink.c for why it should not. */
static void keep_conditional(Emitter *emitter, LLVMBasicBlockRef start, const IrBlock *arm) {
    for (size_t i = 0; i < arm->count; i++) {
        if (is_slow_on_gpus(arm->items[i])) {
            move_to(emitter, start);
            llvm_intrinsic(emitter->unit, "llvm.sideeffect", NULL, 0, NULL, 0);
            return;
        }
    }
}

/* The arm's read-only loads and their indices, before its branch. The rest is emitted later, in its place. */
static void emit_early_loads(Emitter *emitter, const IrBlock *arm, LLVMValueRef is_taken) {
    IrBlock early = cuda_find_early_loads(&emitter->arena, emitter->ir, arm);
    for (size_t i = 0; i < early.count; i++) {
        const IrNode *node = early.items[i];
        emitter->values[node->id] =
            node->op == IR_LOAD ? cuda_emit_load_when(emitter, node, is_taken) : emit_node(emitter, node);
    }
}

static LLVMValueRef emit_if(Emitter *emitter, const IrNode *node) {
    emit_early_loads(emitter, &node->body, operand(emitter, node, 0));
    emit_early_loads(emitter, &node->other, LLVMBuildNot(emitter->builder, operand(emitter, node, 0), ""));
    LLVMBasicBlockRef then = llvm_add_block(emitter->unit, "then"), otherwise = llvm_add_block(emitter->unit, "else"),
                      after = llvm_add_block(emitter->unit, "endif");
    LLVMBuildCondBr(emitter->builder, operand(emitter, node, 0), then, otherwise);
    keep_conditional(emitter, then, &node->body);
    keep_conditional(emitter, otherwise, &node->other);
    emit_arm(emitter, then, &node->body, after);
    emit_arm(emitter, otherwise, &node->other, after);
    move_to(emitter, after);
    return NULL;
}

static LLVMValueRef emit_while(Emitter *emitter, const IrNode *node) {
    LLVMBasicBlockRef head = llvm_add_block(emitter->unit, "while"), body = llvm_add_block(emitter->unit, "do"),
                      after = llvm_add_block(emitter->unit, "done");
    LLVMBuildBr(emitter->builder, head);
    move_to(emitter, head);
    emit_block(emitter, &node->other);
    LLVMBuildCondBr(emitter->builder, operand(emitter, node, 0), body, after);
    Repeat outer = emitter->repeat;
    emitter->repeat = (Repeat){node, ir_repeat_of(node), head};
    if (emitter->repeat.assignment)
        emit_arm(emitter, body, &node->body, after);
    else
        cuda_annotate_loop(emitter->unit, node, emit_arm(emitter, body, &node->body, head));
    emitter->repeat = outer;
    move_to(emitter, after);
    return NULL;
}

/* LLVM threads no jumps for a GPU, so it would keep the flag, and set it before each exit. */
static LLVMValueRef emit_set(Emitter *emitter, const IrNode *node) {
    LLVMValueRef value = operand(emitter, node, 1);
    LLVMBuildStore(emitter->builder, value, operand(emitter, node, 0));
    Repeat repeat = emitter->repeat;
    if (node == repeat.assignment) {
        LLVMBasicBlockRef leaves = llvm_add_block(emitter->unit, "leaves");
        cuda_annotate_loop(emitter->unit, repeat.loop, LLVMBuildCondBr(emitter->builder, value, repeat.head, leaves));
        move_to(emitter, leaves);
    }
    return NULL;
}

/* The test comes before the step, so the counter never passes its last value. */
static LLVMValueRef emit_for(Emitter *emitter, const IrNode *node) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef first = operand(emitter, node, 0), last = operand(emitter, node, 1);
    LLVMValueRef counter = emit_local(emitter, first);
    LLVMBasicBlockRef body = llvm_add_block(emitter->unit, "for"), after = llvm_add_block(emitter->unit, "done");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, node->step > 0 ? LLVMIntSLE : LLVMIntSGE, first, last, ""), body,
                    after);
    move_to(emitter, body);
    LLVMValueRef current = emitter->values[node->id] = LLVMBuildLoad2(builder, LLVMTypeOf(first), counter, "");
    emit_block(emitter, &node->body);
    LLVMValueRef step = LLVMConstInt(LLVMTypeOf(first), node->step, true);
    LLVMBuildStore(builder, LLVMBuildNSWAdd(builder, current, step, ""), counter);
    LLVMValueRef latch = LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, current, last, ""), body, after);
    cuda_annotate_loop(emitter->unit, node, latch);
    move_to(emitter, after);
    return NULL;
}

static LLVMValueRef emit_node(Emitter *emitter, const IrNode *node) {
    LLVMBuilderRef builder = emitter->builder;
    switch (node->op) {
    case IR_LOCAL: return emit_local(emitter, operand(emitter, node, 0));
    case IR_GET: return LLVMBuildLoad2(builder, type_of(emitter, node->type), operand(emitter, node, 0), "");
    case IR_SET: return emit_set(emitter, node);
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC: return cuda_emit_access(emitter, node);
    case IR_CLEAR: return emit_clear(emitter, node->memory);
    case IR_BARRIER: return emit_instruction(emitter, "bar.sync 0;");
    case IR_FENCE_BLOCK: return emit_instruction(emitter, "membar.cta;");
    case IR_FENCE_DEVICE: return emit_instruction(emitter, "membar.gl;");
    case IR_SHUFFLE: return emit_shuffle(emitter, node);
    case IR_BALLOT: return emit_ballot(emitter, operand(emitter, node, 0));
    case IR_IF: return emit_if(emitter, node);
    case IR_WHILE: return emit_while(emitter, node);
    case IR_FOR: return emit_for(emitter, node);
    default:
        assert(ir_op_class(node->op) <= IR_INPUT);
        return ir_op_class(node->op) == IR_PURE ? emit_pure(emitter, node) : emit_input(emitter, node);
    }
}

static void emit_block(Emitter *emitter, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (emitter->values[node->id]) /* before its branch */
            continue;
        const IrNode *outer = emitter->loop;
        emitter->loop = ir_op_is_loop(node->op) ? node : outer;
        emitter->values[node->id] = emit_node(emitter, node);
        emitter->loop = outer;
    }
}

/* The prefix keeps a user's name from being one that PTX reserves. */
static const char *identifier(Emitter *emitter, const char *prefix, const char *name) {
    char *text = arena_printf(&emitter->arena, "%s_%s", prefix, name ? name : "");
    for (char *at = text; *at; at++)
        *at = isascii(*at) && isalnum(*at) ? *at : '_';
    return text;
}

static LLVMValueRef declare_shared(Emitter *emitter, const IrMemory *memory) {
    LLVMTypeRef type = bytes_type(emitter, memory->is_internal ? 0 : (size_t)memory->length * memory->stride);
    const char *name = identifier(emitter, arena_printf(&emitter->arena, "shared%u", memory->id), memory->name);
    LLVMValueRef array = LLVMAddGlobalInAddressSpace(emitter->unit->module, type, name, SPACE_SHARED);
    LLVMSetAlignment(array, ARRAY_ALIGNMENT);
    if (!memory->is_internal) {
        LLVMSetLinkage(array, LLVMInternalLinkage);
        LLVMSetInitializer(array, LLVMGetUndef(type));
    }
    return array;
}

static LLVMValueRef declare_private(Emitter *emitter, const IrMemory *memory) {
    LLVMValueRef array =
        llvm_add_variable(emitter->unit, bytes_type(emitter, (size_t)memory->length * memory->stride), "");
    LLVMSetAlignment(array, ARRAY_ALIGNMENT);
    return array;
}

static LLVMValueRef declare_vector(Emitter *emitter, const IrMemory *memory) {
    const IrKernel *ir = emitter->ir;
    unsigned position = ir->params.count + memory->slot;
    LLVMValueRef pointer = LLVMGetParam(emitter->function, position);
    LLVMSetParamAlignment(pointer, ARRAY_ALIGNMENT);
    if (ir_is_unshared(ir, memory))
        llvm_add_attribute(emitter->unit, emitter->function, position + 1, "noalias");
    if (!memory->is_written)
        llvm_add_attribute(emitter->unit, emitter->function, position + 1, "readonly");
    return pointer;
}

static LLVMValueRef declare_memory(Emitter *emitter, const IrMemory *memory) {
    switch (memory->space) {
    case IR_VECTOR: return declare_vector(emitter, memory);
    case IR_SHARED: return declare_shared(emitter, memory);
    case IR_PRIVATE: return declare_private(emitter, memory);
    default: return LLVMGetParam(emitter->function, status_position(emitter->ir));
    }
}

/* One of PTX's directives for a kernel. LLVM has two ways to ask for it, each with a name of its own. */
static void annotate_kernel(Emitter *emitter, const char *attribute, const char *annotation, int32_t value) {
    if (LLVM_HAS_NVVM_ATTRIBUTES) {
        LLVMAddTargetDependentFunctionAttr(emitter->function, attribute, arena_printf(&emitter->arena, "%d", value));
        return;
    }
    LlvmUnit *unit = emitter->unit;
    LLVMMetadataRef parts[] = {LLVMValueAsMetadata(emitter->function), llvm_string(unit, annotation),
                               LLVMValueAsMetadata(llvm_int32(unit, value))};
    LLVMMetadataRef tuple = llvm_tuple(unit, parts, COUNT_OF(parts));
    LLVMAddNamedMetadataOperand(unit->module, "nvvm.annotations", LLVMMetadataAsValue(unit->context, tuple));
}

/* Told the block's size, the driver leaves enough registers for all its threads. */
static void declare_block_size(Emitter *emitter) {
    int32_t threads = ir_block_threads(emitter->ir);
    annotate_kernel(emitter, "nvvm.maxntid", "maxntidx", threads);
    if (cuda_wants_more_registers(emitter->ir))
        annotate_kernel(emitter, "nvvm.minctasm", "minctasm", MAX(GATHERING_THREADS / threads, 1));
}

static void begin_function(Emitter *emitter, const char *name) {
    const IrKernel *ir = emitter->ir;
    unsigned count = status_position(ir) + ALARM_AT + emitter->has_alarm + emitter->has_receipt;
    LLVMTypeRef *types = ARENA_ARRAY(&emitter->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        if (i < ir->params.count)
            types[i] = type_of(emitter, ir->params.items[i].type);
        else if (i <= status_position(ir) || i >= status_position(ir) + ALARM_AT)
            types[i] = llvm_pointer_type(emitter->unit, SPACE_GLOBAL);
        else
            types[i] = type_of(emitter, IR_INT32);
    }
    LLVMTypeRef type = LLVMFunctionType(type_of(emitter, IR_VOID), types, count, false);
    emitter->function = llvm_begin_function(emitter->unit, name, type);
    LLVMSetFunctionCallConv(emitter->function, LLVMPTXKernelCallConv);
    llvm_add_attribute(emitter->unit, emitter->function, LLVMAttributeFunctionIndex, "convergent");
    declare_block_size(emitter);
}

bool cuda_gives_receipt(const IrKernel *ir) {
    return !ir->has_loops && ir_uses_status(ir);
}

void cuda_emit(LlvmUnit *unit, const IrKernel *ir, bool has_alarm, Buffer *entry) {
    Emitter emitter = {.unit = unit, .builder = unit->builder, .ir = ir, .has_alarm = has_alarm};
    emitter.has_receipt = has_alarm && cuda_gives_receipt(ir);
    emitter.values = ARENA_ARRAY(&emitter.arena, LLVMValueRef, ir->node_count);
    emitter.bases = ARENA_ARRAY(&emitter.arena, LLVMValueRef, ir->memories.count);
    emitter.uses = ir_count_uses(&emitter.arena, ir);
    buffer_puts(entry, identifier(&emitter, "kernel", ir->name));
    begin_function(&emitter, entry->data);
    for (size_t i = 0; i < ir->memories.count; i++)
        emitter.bases[i] = declare_memory(&emitter, ir->memories.items[i]);
    emit_block(&emitter, &ir->body);
    if (emitter.has_receipt)
        cuda_emit_receipt(unit, LLVMGetParam(emitter.function, status_position(ir)),
                          LLVMGetParam(emitter.function, status_position(ir) + ALARM_AT + 1));
    LLVMBuildRetVoid(unit->builder);
    arena_release(&emitter.arena);
}

unsigned cuda_dynamic_shared_bytes(const IrKernel *ir) {
    for (size_t i = 0; i < ir->memories.count; i++)
        if (ir->memories.items[i]->space == IR_SHARED && ir->memories.items[i]->is_internal)
            return ir->memories.items[i]->length * ir->memories.items[i]->stride;
    return 0;
}
