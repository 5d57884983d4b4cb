/* The kernel's function: it reads its arguments from the frame, and goes through the rectangle that it is given. */
#include "backends/native/emitter.h"

Sweep sweep_begin(Emitter *emitter, LLVMValueRef from, LLVMValueRef to, int step) {
    bool is_constant = LLVMIsAConstantInt(from) && LLVMIsAConstantInt(to);
    if (is_constant && LLVMConstIntGetZExtValue(from) + step >= LLVMConstIntGetZExtValue(to))
        return (Sweep){.counter = from};
    LLVMBasicBlockRef before = LLVMGetInsertBlock(emitter->builder), top = llvm_add_block(emitter->unit, "sweep");
    emit_jump(emitter, top, top);
    LLVMValueRef counter = LLVMBuildPhi(emitter->builder, LLVMTypeOf(from), "");
    LLVMAddIncoming(counter, &from, &before, 1);
    return (Sweep){counter, to, step, top};
}

void sweep_end(Emitter *emitter, const Sweep *sweep) {
    if (!sweep->top)
        return;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef next = LLVMBuildNUWAdd(builder, sweep->counter, emit_int(emitter, sweep->step), "");
    LLVMBasicBlockRef bottom = LLVMGetInsertBlock(builder), after = llvm_add_block(emitter->unit, "swept");
    LLVMAddIncoming(sweep->counter, &next, &bottom, 1);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, sweep->to, ""), sweep->top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

LLVMValueRef emit_frame_field(Emitter *emitter, LLVMTypeRef type, size_t offset) {
    return LLVMBuildLoad2(emitter->builder, type, access_bytes(emitter, emitter->frame, (int64_t)offset), "");
}

static LLVMValueRef frame_element(Emitter *emitter, size_t offset, int element) {
    return emit_frame_field(emitter, llvm_type(emitter->unit, IR_INT32, 1), offset + element * sizeof(int32_t));
}

static void read_scalars(Emitter *emitter) {
    const IrKernel *kernel = emitter->plan->kernel;
    LlvmUnit *unit = emitter->unit;
    LLVMValueRef scalars = emit_frame_field(emitter, llvm_pointer_type(unit, 0), offsetof(Frame, scalars));
    emitter->params = ARENA_ARRAY(emitter->plan->arena, LLVMValueRef, kernel->params.count);
    for (size_t i = 0; i < kernel->params.count; i++) {
        const IrParam *param = &kernel->params.items[i];
        LLVMValueRef place = access_bytes(emitter, scalars, (int64_t)(i * sizeof(IrBits)));
        LLVMValueRef bits = LLVMBuildLoad2(emitter->builder, llvm_type(unit, IR_INT64, 1), place, "");
        bits = LLVMBuildTruncOrBitCast(emitter->builder, bits,
                                       LLVMIntTypeInContext(unit->context, 8 * ir_type_size(param->type)), "");
        emitter->params[i] = LLVMBuildBitCast(emitter->builder, bits, llvm_type(unit, param->type, 1), "");
    }
    for (int axis = 0; axis < 3; axis++)
        emitter->grid[axis] = frame_element(emitter, offsetof(Frame, grid), axis);
}

static void find_memories(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    LLVMTypeRef pointer = llvm_pointer_type(emitter->unit, 0);
    LLVMValueRef vectors = emit_frame_field(emitter, pointer, offsetof(Frame, vectors));
    emitter->bases = ARENA_ARRAY(plan->arena, LLVMValueRef, plan->kernel->memories.count);
    for (size_t i = 0; i < plan->kernel->memories.count; i++) {
        const IrMemory *memory = plan->kernel->memories.items[i];
        int64_t offset = (int64_t)(memory->slot * sizeof(LaunchVector) + offsetof(LaunchVector, buffer));
        emitter->bases[i] = memory->space == IR_VECTOR
                                ? LLVMBuildLoad2(emitter->builder, pointer, access_bytes(emitter, vectors, offset), "")
                                : access_bytes(emitter, emitter->workspace, (int64_t)plan->memory_offsets[i]);
    }
}

static void add_variables(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    LlvmUnit *unit = emitter->unit;
    if (plan->effort == EFFORT_DRAFT) {
        emitter->fuel = access_bytes(emitter, emitter->frame, offsetof(Frame, fuel));
    } else {
        emitter->fuel = llvm_add_variable(unit, llvm_type(unit, IR_INT32, 1), "fuel");
        LLVMBuildStore(emitter->builder, emit_int(emitter, TURNS_PER_POLL), emitter->fuel);
    }
    LLVMTypeRef scratch = LLVMArrayType2(llvm_type(unit, IR_INT64, plan->lanes), gang_parts(&plan->wide));
    for (int i = 0; i < SCRATCH_COUNT; i++)
        emitter->scratch[i] = llvm_add_variable(unit, scratch, "scratch");
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (plan->facts[id].is_carried && plan_is_block_wide(plan, node)) {
            emitter->slots[id].committed = llvm_add_variable(unit, llvm_type(unit, node->type, 1), "");
            emitter->slots[id].pending = llvm_add_variable(unit, llvm_type(unit, node->type, 1), "");
        }
    }
}

static void sweep_rectangle(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    const IrBlock *body = &plan->kernel->body;
    LLVMValueRef *place = plan->cooperates ? emitter->block : emitter->origin, to[2];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = frame_element(emitter, offsetof(Frame, from), axis);
    for (int axis = 0; axis < 2; axis++)
        to[axis] = frame_element(emitter, offsetof(Frame, to), axis);
    prefetch_begin(emitter);
    Sweep along = sweep_begin(emitter, place[0], to[0], (int)plan->tiling.width);
    bool is_banded = (int)plan->tiling.height > plan->wide.rows;
    Sweep down = is_banded ? sweep_begin(emitter, place[1], to[1], plan->wide.rows) : (Sweep){.counter = place[1]};
    place[0] = along.counter;
    place[1] = down.counter;
    if (plan->cooperates) {
        prefetch_next_block(emitter);
        emit_cooperative_block(emitter, body);
    } else if (body->count > 0) {
        Region whole = plan_region_at(plan, body, 0);
        emit_region(emitter, &whole, to[0]);
    }
    sweep_end(emitter, &down);
    sweep_end(emitter, &along);
}

void emit_kernel(LlvmUnit *unit, const Plan *plan, const char *symbol) {
    LLVMTypeRef parameters[] = {llvm_pointer_type(unit, 0), llvm_pointer_type(unit, 0)};
    LLVMValueRef function = llvm_begin_function(
        unit, symbol, LLVMFunctionType(llvm_type(unit, IR_INT32, 1), parameters, COUNT_OF(parameters), false));
    for (unsigned i = 1; i <= COUNT_OF(parameters); i++)
        llvm_add_attribute(unit, function, i, "noalias");
    Emitter emitter = {.unit = unit,
                       .builder = unit->builder,
                       .plan = plan,
                       .slots = ARENA_ARRAY(plan->arena, Slot, plan->kernel->node_count),
                       .frame = LLVMGetParam(function, 0),
                       .workspace = LLVMGetParam(function, 1),
                       .stopped = llvm_add_block(unit, "stopped")};
    add_variables(&emitter);
    read_scalars(&emitter);
    find_memories(&emitter);
    sweep_rectangle(&emitter);
    LLVMBuildRet(unit->builder, emit_int(&emitter, OUTCOME_DONE));
    LLVMPositionBuilderAtEnd(unit->builder, emitter.stopped);
    LLVMBuildRet(unit->builder, emit_int(&emitter, OUTCOME_STOPPED));
}
