/* A window is two registers' worth of neighbouring elements. It starts a little before the first lane's:
 *
 *     indices 20 20 21 21      =>      load 18 to 25; pick 2 2 3 3
 *
 * Elements that no lane wants are read and dropped, so it does not matter who is writing them. */
#include "backends/native/emit/windows.h"

enum { WINDOW_REGISTERS = 2 };

typedef struct Window {
    LLVMValueRef start;
    LLVMValueRef length; /* the memory's, if that may be less than the window's, which then starts at 0; or NULL */
    LLVMValueRef places; /* of each lane's element in it */
    LLVMValueRef serves; /* whether it may be read, and has what every active lane wants */
} Window;

static LLVMValueRef splat(const Access *access, LLVMValueRef scalar, int lanes) {
    return llvm_splat(access->emitter->unit, scalar, lanes);
}

static LLVMValueRef signed_extreme(const Access *access, const char *name, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    return llvm_intrinsic(access->emitter->unit, name, &type, 1, (LLVMValueRef[]){a, b}, 2);
}

/* The elements in one register, where a narrow one takes a whole word. */
static int register_length(const Access *access) {
    return access->emitter->gang->lanes / (access->size > sizeof(int32_t) ? 2 : 1);
}

static LLVMValueRef as_words(const Access *access, LLVMValueRef elements) {
    LLVMTypeRef words = llvm_type(access->emitter->unit, IR_INT32, access->emitter->gang->lanes);
    return LLVMBuildCast(access->builder, access->size < sizeof(int32_t) ? LLVMZExt : LLVMBitCast, elements, words, "");
}

static LLVMValueRef fetch_register(const Access *access, const Window *window, int number) {
    Emitter *emitter = access->emitter;
    int count = register_length(access);
    LLVMValueRef address = emit_byte_offset(emitter, access_address(emitter, access->node, window->start),
                                            (int64_t)number * count * access->size);
    if (!window->length)
        return as_words(access, access_fetch(access, address, count));
    LLVMValueRef places[MAX_LANES];
    for (int i = 0; i < count; i++)
        places[i] = emit_int(emitter, (int64_t)number * count + i);
    LLVMValueRef exists = LLVMBuildICmp(access->builder, LLVMIntSLT, LLVMConstVector(places, count),
                                        splat(access, window->length, count), "");
    return as_words(access, access_fetch_masked(access, address, exists));
}

/* Each element is two words, so the part is made in two halves. */
static LLVMValueRef pick_pairs(const Access *access, const LLVMValueRef *registers, LLVMValueRef places) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    LLVMValueRef halves[2], doubled = LLVMBuildAdd(access->builder, places, places, "");
    for (int half = 0; half < 2; half++) {
        LLVMValueRef elements[MAX_LANES], words[MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            elements[lane] = emit_int(emitter, (half * lanes + lane) / 2);
            words[lane] = emit_int(emitter, lane % 2);
        }
        LLVMValueRef wanted =
            LLVMBuildShuffleVector(access->builder, doubled, doubled, LLVMConstVector(elements, lanes), "");
        wanted = LLVMBuildAdd(access->builder, wanted, LLVMConstVector(words, lanes), "");
        halves[half] = lanes_permute(emitter, registers, WINDOW_REGISTERS, wanted);
    }
    return lanes_concatenate(emitter, halves, 2);
}

static LLVMValueRef pick(const Access *access, const Window *window) {
    LLVMValueRef registers[WINDOW_REGISTERS];
    for (int i = 0; i < WINDOW_REGISTERS; i++)
        registers[i] = fetch_register(access, window, i);
    if (access->size > sizeof(int32_t))
        return pick_pairs(access, registers, window->places);
    return lanes_permute(access->emitter, registers, WINDOW_REGISTERS, window->places);
}

/* The index as a vector plus a scalar, which is NULL if there is none. */
static LLVMValueRef split_index(const Access *access, int row, int column, LLVMValueRef *shared) {
    Emitter *emitter = access->emitter;
    const IrNode *node = access->node->args[0];
    *shared = NULL;
    while (node->op == IR_ADD && lanes_of(emitter, node)->stride.x == STRIDE_VARYING &&
           !facts_of(emitter, node)->is_carried) {
        int moving = lanes_of(emitter, node->args[0])->stride.x == 0;
        const Lanes *fixed = lanes_of(emitter, node->args[1 - moving]);
        if (fixed->stride.x != 0)
            break;
        LLVMValueRef term = lanes_scalar(emitter, fixed, row);
        *shared = *shared ? LLVMBuildAdd(access->builder, *shared, term, "") : term;
        node = node->args[moving];
    }
    return lanes_vector(emitter, lanes_of(emitter, node), row, column);
}

/* Where the index has a scalar term, the places are found without it. Loads from several rows then share them. */
static Window find_window(const Access *access, int row, int column, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    const IrMemory *memory = access->node->memory;
    int lanes = emitter->gang->lanes, size = WINDOW_REGISTERS * register_length(access);
    LLVMValueRef length =
        memory->space == IR_VECTOR ? emitter->params[memory->length] : emit_int(emitter, memory->length);
    LLVMValueRef shared, own = split_index(access, row, column, &shared), last = emit_offset(emitter, length, -size);
    LLVMValueRef start =
        emit_offset(emitter, LLVMBuildExtractElement(builder, own, emit_int(emitter, 0), ""), -size / 4);
    if (!shared)
        start =
            signed_extreme(access, "llvm.smax", signed_extreme(access, "llvm.smin", start, last), emit_int(emitter, 0));
    LLVMValueRef places = LLVMBuildSub(builder, own, splat(access, start, lanes), "");
    LLVMValueRef is_outside =
        LLVMBuildICmp(builder, LLVMIntUGE, places, splat(access, emit_int(emitter, size), lanes), "");
    LLVMValueRef strays = LLVMBuildBitCast(builder, LLVMBuildAnd(builder, is_outside, mask, ""),
                                           LLVMIntTypeInContext(emitter->unit->context, lanes), "");
    LLVMValueRef holds_all = LLVMBuildIsNull(builder, strays, "");
    if (!shared)
        return (Window){start, length, places, holds_all};
    start = LLVMBuildAdd(builder, start, shared, "");
    LLVMValueRef starts = signed_extreme(access, "llvm.smax", emit_offset(emitter, last, 1), emit_int(emitter, 0));
    LLVMValueRef is_within = LLVMBuildICmp(builder, LLVMIntULT, start, starts, "");
    return (Window){start, NULL, places, LLVMBuildAnd(builder, holds_all, is_within, "")};
}

LLVMValueRef window_load(const Access *access, int row, int column, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    Window window = find_window(access, row, column, mask);
    LLVMBasicBlockRef near = llvm_add_block(emitter->unit, "near"), far = llvm_add_block(emitter->unit, "far");
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "picked"), ends[2];
    llvm_branch_likely(emitter->unit, window.serves, near, far);
    LLVMValueRef values[2];
    LLVMPositionBuilderAtEnd(builder, far);
    values[0] = access_gather(access, lanes_vector(emitter, access->index, row, column), mask);
    ends[0] = LLVMGetInsertBlock(builder);
    emit_jump(emitter, done, near);
    LLVMTypeRef type = LLVMTypeOf(values[0]);
    values[1] = LLVMBuildCast(builder, access->size < sizeof(int32_t) ? LLVMTrunc : LLVMBitCast, pick(access, &window),
                              type, "");
    ends[1] = LLVMGetInsertBlock(builder);
    emit_jump(emitter, done, done);
    LLVMValueRef value = LLVMBuildPhi(builder, type, "");
    LLVMAddIncoming(value, values, ends, COUNT_OF(ends));
    return value;
}
