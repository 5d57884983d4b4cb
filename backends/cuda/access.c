/* Addresses and accesses in NVIDIA's dialect of LLVM IR. Two kinds are inline PTX, because LLVM has no way to ask for
 * them: a load under a predicate, and an atomic that gives no result. */
#include "backends/cuda/access.h"

#include "backends/cuda/assembly.h"
#include "backends/cuda/status.h"
#include "backends/llvm/atomic.h"
#include "core/ir/analysis/loops.h"

enum { MAX_INDEX_DEPTH = 12 };

/* Whether it is arithmetic that does not wrap, and that changes in the innermost loop. */
static bool may_widen(const Emitter *emitter, const IrNode *node) {
    return is_safe_arithmetic(node) && !ir_is_invariant(emitter->ir, node, emitter->loop);
}

/* Whether the index is the counter times a stride that is no constant, as down a column, plus invariants. */
static bool walks_by_variable(const Emitter *emitter, const IrNode *index) {
    const IrNode *loop = emitter->loop, *node = index;
    bool has_variable_stride = false;
    for (int depth = 0; node != loop; depth++) {
        if (depth == MAX_INDEX_DEPTH || !may_widen(emitter, node))
            return false;
        int moving = ir_is_invariant(emitter->ir, node->args[0], loop);
        if (!ir_is_invariant(emitter->ir, node->args[!moving], loop))
            return false;
        has_variable_stride |= node->op == IR_MUL && node->args[!moving]->op != IR_CONST;
        node = node->args[moving];
    }
    return has_variable_stride;
}

static LLVMValueRef widen(Emitter *emitter, const IrNode *node) {
    if (!may_widen(emitter, node))
        return LLVMBuildSExt(emitter->builder, emitter->values[node->id], type_of(emitter, IR_INT64), "");
    LLVMValueRef a = widen(emitter, node->args[0]), b = widen(emitter, node->args[1]);
    return emit_without_wrapping(emitter, node->op, a, b);
}

/* LLVM steps a pointer by a constant stride by itself, but by a variable only if the index is worked out in 64 bits.
 * That takes one instruction for each access instead of two. */
static LLVMValueRef emit_index(Emitter *emitter, const IrNode *access) {
    const IrNode *index = access->args[0];
    if (emitter->loop && access->memory->space == IR_VECTOR && walks_by_variable(emitter, index))
        return widen(emitter, index);
    return LLVMBuildSExt(emitter->builder, emitter->values[index->id], type_of(emitter, IR_INT64), "");
}

static LLVMValueRef emit_address(Emitter *emitter, const IrNode *node) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef indices[] = {emit_index(emitter, node), llvm_int64(emitter->unit, node->offset)};
    return LLVMBuildInBoundsGEP2(builder, bytes_type(emitter, node->memory->stride), emitter->bases[node->memory->id],
                                 indices, COUNT_OF(indices), "");
}

static LLVMValueRef emit_plain_access(Emitter *emitter, const IrNode *node) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef address = emit_address(emitter, node), value = operand(emitter, node, 1);
    if (node->memory->space == IR_STATUS && node->op == IR_ATOMIC)
        return cuda_emit_claim(emitter->unit, node, address,
                               emitter->has_alarm ? after_status(emitter, ALARM_AT) : address, emitter->has_receipt);
    if (node->memory->space == IR_STATUS && node->op == IR_LOAD)
        return cuda_emit_poll(emitter->unit, address, emitter->loop != NULL);
    if (node->op == IR_ATOMIC)
        return llvm_atomic(emitter->unit, node, address, value, operand(emitter, node, 2), LLVMAtomicOrderingMonotonic);
    LLVMTypeRef type = value ? LLVMTypeOf(value) : type_of(emitter, node->type);
    LLVMTypeRef stored = llvm_stored_type(emitter->unit, node, 1);
    LLVMValueRef access = value ? LLVMBuildStore(builder, LLVMBuildTruncOrBitCast(builder, value, stored, ""), address)
                                : LLVMBuildLoad2(builder, stored, address, "");
    LLVMSetVolatile(access, ir_needs_volatile(emitter->ir, node->memory));
    return value ? NULL : llvm_extend_loaded(emitter->unit, node, access, type);
}

/* The driver makes a predicate of this branch. Given one instead, it moves the load down to where the value is stored,
 * and an interleaved map over float16s runs at half its speed. */
static LLVMValueRef emit_under_branch(Emitter *emitter, const IrNode *node) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), access = llvm_add_block(emitter->unit, "access"),
                      after = llvm_add_block(emitter->unit, "accessed");
    LLVMBuildCondBr(builder, emitter->values[node->guard->id], access, after);
    move_to(emitter, access);
    LLVMValueRef value = emit_plain_access(emitter, node);
    access = LLVMGetInsertBlock(builder);
    LLVMBuildBr(builder, after);
    move_to(emitter, after);
    if (!value)
        return NULL;
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(value), "");
    LLVMAddIncoming(result, (LLVMValueRef[]){value, LLVMConstNull(LLVMTypeOf(value))},
                    (LLVMBasicBlockRef[]){access, before}, 2);
    return result;
}

/* The letter by which inline PTX asks for a register of the type. */
static char register_letter(IrType type) {
    bool is_wide = ir_type_size(type) == sizeof(int64_t);
    if (ir_type_is_float(type))
        return is_wide ? 'd' : 'f';
    return is_wide ? 'l' : 'r';
}

/* As PTX spells the type that the access has in memory: "u8", "s32" or "f64". */
static const char *type_suffix(Emitter *emitter, const IrNode *access) {
    ScalarType scalar = ir_access_scalar(access);
    char integer = scalar_is_signed(scalar) ? 's' : 'u';
    return arena_printf(&emitter->arena, "%c%u", scalar_is_float(scalar) ? 'f' : integer, 8 * ir_access_size(access));
}

static LLVMValueRef guard_of(const Emitter *emitter, const IrNode *node) {
    return node->guard ? emitter->values[node->guard->id] : llvm_const(emitter->unit, IR_BOOL, 1, true);
}

LLVMValueRef cuda_emit_load_when(Emitter *emitter, const IrNode *load, LLVMValueRef condition) {
    /* Not an `and`, since the guard may be poison where the condition fails. */
    LLVMValueRef predicate = LLVMBuildSelect(emitter->builder, condition, guard_of(emitter, load), condition, "");
    const char *text = arena_printf(&emitter->arena, "mov.b%u $0, 0; @$2 ld.global.nc.%s $0, [$1];",
                                    8 * ir_type_size(load->type), type_suffix(emitter, load));
    const char *constraints = arena_printf(&emitter->arena, "=&%c,l,b", register_letter(load->type));
    LLVMValueRef operands[] = {emit_address(emitter, load), predicate};
    return cuda_assembly_load(emitter->unit, type_of(emitter, load->type), text, constraints, operands,
                              COUNT_OF(operands));
}

/* The operation of the `red` instruction that can stand for the atomic, with its type; or NULL. A `red` is not
 * a read, so a fence of the user's would not order later accesses after it as it does after an `atom`. */
static const char *reduction_for(Emitter *emitter, const IrNode *node) {
    if (node->op != IR_ATOMIC || node->memory->space != IR_VECTOR || emitter->uses[node->id] > 0)
        return NULL;
    if (emitter->ir->has_fences)
        return NULL;
    Arena *arena = &emitter->arena;
    unsigned bits = 8 * ir_type_size(node->type);
    if (ir_type_is_float(node->type))
        return node->atomic == IR_ATOMIC_ADD ? arena_printf(arena, "add.f%u", bits) : NULL;
    switch (node->atomic) {
    case IR_ATOMIC_ADD: return arena_printf(arena, "add.u%u", bits);
    case IR_ATOMIC_MIN: return arena_printf(arena, "min.s%u", bits);
    case IR_ATOMIC_MAX: return arena_printf(arena, "max.s%u", bits);
    case IR_ATOMIC_AND: return arena_printf(arena, "and.b%u", bits);
    case IR_ATOMIC_OR: return arena_printf(arena, "or.b%u", bits);
    case IR_ATOMIC_XOR: return arena_printf(arena, "xor.b%u", bits);
    default: return NULL;
    }
}

/* Memory sends nothing back for a `red`. The driver makes one of an unused `atom` by itself, but only in a kernel
 * without fences, and polls and claims have them. */
static void emit_reduction(Emitter *emitter, const IrNode *node, const char *operation) {
    const char *text = arena_printf(&emitter->arena, "@$2 red.global.%s [$0], $1;", operation);
    const char *constraints = arena_printf(&emitter->arena, "l,%c,b,~{memory}", register_letter(node->type));
    LLVMValueRef operands[] = {emit_address(emitter, node), operand(emitter, node, 1), guard_of(emitter, node)};
    cuda_assembly_effect(emitter->unit, text, constraints, operands, COUNT_OF(operands));
}

LLVMValueRef cuda_emit_access(Emitter *emitter, const IrNode *node) {
    const char *reduction = reduction_for(emitter, node);
    if (reduction) {
        emit_reduction(emitter, node, reduction);
        return NULL;
    }
    return node->guard ? emit_under_branch(emitter, node) : emit_plain_access(emitter, node);
}
