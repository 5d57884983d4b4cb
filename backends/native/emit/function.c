/* The kernel's function: it reads its arguments from the frame, and goes through the rectangle that it is given. */
#include "backends/native/emit/function.h"

#include "backends/native/emit/blocks.h"
#include "backends/native/emit/prefetch.h"
#include "backends/native/emit/queues.h"
#include "backends/native/emit/rows.h"
#include "backends/native/emit/statements.h"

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
        LLVMValueRef place = emit_byte_offset(emitter, scalars, (int64_t)(i * sizeof(IrBits)));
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
        emitter->bases[i] =
            memory->space == IR_VECTOR
                ? LLVMBuildLoad2(emitter->builder, pointer, emit_byte_offset(emitter, vectors, offset), "")
                : emit_byte_offset(emitter, emitter->workspace, (int64_t)plan->memory_offsets[i]);
    }
}

static void add_variables(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    LlvmUnit *unit = emitter->unit;
    if (plan->effort == EFFORT_BASELINE) {
        emitter->fuel = emit_byte_offset(emitter, emitter->frame, offsetof(Frame, fuel));
    } else {
        emitter->fuel = llvm_add_variable(unit, llvm_type(unit, IR_INT32, 1), "fuel");
        LLVMBuildStore(emitter->builder, emit_int(emitter, ITERATIONS_PER_POLL), emitter->fuel);
    }
    LLVMTypeRef scratch = LLVMArrayType(llvm_type(unit, IR_INT64, plan->wide.lanes), gang_parts(&plan->wide));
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

/* The rectangle is one band of rows, and each gang's width of it is done from top to bottom. */
static void sweep_band(Emitter *emitter, const Region *region, const LLVMValueRef to[2]) {
    const Plan *plan = emitter->plan;
    Sweep along = sweep_begin(emitter, emitter->origin[0], to[0], (int)plan->tiling.width);
    LLVMValueRef end = emit_offset(emitter, along.counter, plan->tiling.width);
    if (plan->block[0] % plan->tiling.width != 0)
        end = emit_least(emitter, end, to[0]);
    Sweep down = sweep_begin(emitter, emitter->origin[1], to[1], plan->wide.rows);
    emitter->origin[0] = along.counter;
    emitter->origin[1] = down.counter;
    emit_row(emitter, region, end, end);
    sweep_end(emitter, &down);
    sweep_end(emitter, &along);
}

static void sweep_threads(Emitter *emitter, const LLVMValueRef to[2]) {
    const Plan *plan = emitter->plan;
    Region whole = plan_region_at(plan, &plan->kernel->body, 0);
    if (plan->tiling.is_banded) {
        sweep_band(emitter, &whole, to);
        return;
    }
    Sweep down = sweep_begin(emitter, emitter->origin[1], to[1], plan->wide.rows);
    emitter->origin[1] = down.counter;
    emit_row(emitter, &whole, to[0], to[0]);
    sweep_end(emitter, &down);
}

static void sweep_blocks(Emitter *emitter, const LLVMValueRef to[2]) {
    Sweep down = sweep_begin(emitter, emitter->block[1], to[1], 1);
    Sweep along = sweep_begin(emitter, emitter->block[0], to[0], (int)emitter->plan->tiling.width);
    emitter->block[0] = along.counter;
    emitter->block[1] = down.counter;
    prefetch_next_block(emitter);
    emit_cooperative_block(emitter, &emitter->plan->kernel->body);
    sweep_end(emitter, &along);
    sweep_end(emitter, &down);
}

static void sweep_rectangle(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    LLVMValueRef *from = plan->cooperates ? emitter->block : emitter->origin, to[2];
    for (int axis = 0; axis < 3; axis++)
        from[axis] = frame_element(emitter, offsetof(Frame, from), axis);
    for (int axis = 0; axis < 2; axis++)
        to[axis] = frame_element(emitter, offsetof(Frame, to), axis);
    prefetch_begin(emitter);
    if (plan->cooperates)
        sweep_blocks(emitter, to);
    else if (plan->kernel->body.count > 0)
        sweep_threads(emitter, to);
}

/* A callee's last statement returns. */
static LLVMValueRef emit_callee(LlvmUnit *unit, const Plan *plan) {
    const IrKernel *callee = plan->kernel;
    LLVMValueRef arguments[3];
    LLVMTypeRef parameters[3];
    Emitter emitter = {.unit = unit,
                       .builder = unit->builder,
                       .plan = plan,
                       .slots = ARENA_ARRAY(plan->arena, Slot, callee->node_count),
                       .params = arguments,
                       .gang = &plan->narrow};
    Stride varying = gang_varying(emitter.gang);
    for (size_t i = 0; i < callee->params.count; i++)
        parameters[i] = lanes_part_type(&emitter, callee->params.items[i].type, varying);
    LLVMTypeRef result = lanes_part_type(&emitter, callee->body.items[callee->body.count - 1]->args[0]->type, varying);
    LLVMValueRef function =
        llvm_begin_function(unit, callee->name, LLVMFunctionType(result, parameters, callee->params.count, false));
    LLVMSetLinkage(function, LLVMPrivateLinkage);
    LLVMGetParams(function, arguments);
    emit_block(&emitter, &callee->body);
    return function;
}

void emit_kernel(LlvmUnit *unit, const Plan *plan, const char *symbol) {
    LLVMValueRef *callees = ARENA_ARRAY(plan->arena, LLVMValueRef, plan->callees.count);
    for (size_t i = 0; i < plan->callees.count; i++)
        callees[i] = emit_callee(unit, plan->callees.items[i].plan);
    LLVMTypeRef parameters[] = {llvm_pointer_type(unit, 0), llvm_pointer_type(unit, 0)};
    LLVMValueRef function = llvm_begin_function(
        unit, symbol, LLVMFunctionType(llvm_type(unit, IR_INT32, 1), parameters, COUNT_OF(parameters), false));
    for (unsigned i = 1; i <= COUNT_OF(parameters); i++)
        llvm_add_attribute(unit, function, i, "noalias");
    Emitter emitter = {.unit = unit,
                       .builder = unit->builder,
                       .plan = plan,
                       .slots = ARENA_ARRAY(plan->arena, Slot, plan->kernel->node_count),
                       .callees = callees,
                       .frame = LLVMGetParam(function, 0),
                       .workspace = LLVMGetParam(function, 1),
                       .stopped = llvm_add_block(unit, "stopped")};
    add_variables(&emitter);
    read_scalars(&emitter);
    find_memories(&emitter);
    queue_begin(&emitter);
    sweep_rectangle(&emitter);
    queue_flush(&emitter);
    LLVMBuildRet(unit->builder, emit_int(&emitter, OUTCOME_DONE));
    LLVMPositionBuilderAtEnd(unit->builder, emitter.stopped);
    LLVMBuildRet(unit->builder, emit_int(&emitter, OUTCOME_STOPPED));
}
