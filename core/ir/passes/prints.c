/* Printf in kernels: each print takes the next record of the log (see status.h), which the host formats later. */
#include "core/ir/passes/pass.h"
#include "core/ir/status.h"

enum { HEADER_WORDS = sizeof(PrintHeader) / sizeof(int32_t), LARGEST_COUNT = 1 << 30 };

typedef struct PrintPass {
    IrRewriter rewriter;
    IrMemory *log;
    uint32_t record_words;
    IrNode *is_sound; /* a local: whether the thread has passed every check; NULL if it would not go on otherwise */
} PrintPass;

uint32_t print_record_words(const IrKernel *kernel) {
    uint32_t most = 0;
    for (size_t i = 0; i < kernel->sites.count; i++) {
        const IrSite *site = &kernel->sites.items[i];
        uint32_t words = 0;
        for (size_t k = 0; k < site->types.count; k++)
            words += ir_type_size(site->types.items[k]) > sizeof(int32_t) ? 2 : 1;
        most = MAX(most, words);
    }
    return sizeof(PrintRecord) / sizeof(int32_t) + most;
}

/* The count is held back at a limit, so that an endless print cannot wrap it round to the first record. */
static IrNode *take_record(PrintPass *pass) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrAddress count = {.memory = pass->log, .index = ir_int32(builder, 0)};
    IrNode *number = ir_atomic(builder, IR_ATOMIC_ADD, count, ir_int32(builder, 1), NULL);
    count.guard = ir_binary(builder, IR_LE, ir_int32(builder, LARGEST_COUNT), number);
    ir_atomic(builder, IR_ATOMIC_MIN, count, ir_int32(builder, LARGEST_COUNT), NULL);
    return number;
}

static void put_word(PrintPass *pass, IrNode *start, int *place, IrNode *word) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *index = ir_binary(builder, IR_ADD, start, ir_int32(builder, HEADER_WORDS + (*place)++));
    ir_store(builder, (IrAddress){.memory = pass->log, .index = index}, word);
}

static void write_record(PrintPass *pass, const IrNode *old) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *number = take_record(pass);
    IrNode *capacity = ir_int32(builder, (PRINT_LOG_WORDS - HEADER_WORDS) / pass->record_words);
    IrBlock *outer = ir_enter_if(builder, ir_binary(builder, IR_BELOW, number, capacity));
    IrNode *start = ir_binary(builder, IR_MUL, number, ir_int32(builder, pass->record_words));
    int place = 0;
    put_word(pass, start, &place, ir_int32(builder, old->index));
    for (int axis = 0; axis < 3; axis++)
        put_word(pass, start, &place, ir_input(builder, IR_BLOCK_ID, axis));
    put_word(pass, start, &place, ir_thread_rank(builder));
    for (size_t i = 0; i < old->values.count; i++) {
        IrNode *words[2];
        int count = split_into_words(builder, rewritten(rewriter, old->values.items[i]), words);
        for (int k = 0; k < count; k++)
            put_word(pass, start, &place, words[k]);
    }
    ir_leave(builder, outer);
}

/* A thread that goes on past a failed check has made-up values, which it must not print. */
static IrNode *lower_print(IrRewriter *rewriter, const IrNode *old) {
    PrintPass *pass = (PrintPass *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (old->op == IR_CHECK && pass->is_sound)
        ir_set(builder, pass->is_sound,
               ir_binary(builder, IR_AND, ir_get(builder, pass->is_sound), rewritten(rewriter, old->args[0])));
    if (old->op != IR_PRINT)
        return rewrite_keep(rewriter, old);
    IrBlock *outer = pass->is_sound ? ir_enter_if(builder, ir_get(builder, pass->is_sound)) : NULL;
    write_record(pass, old);
    if (outer)
        ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_prints(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    PrintPass pass = {.record_words = print_record_words(kernel)};
    rewrite_begin(&pass.rewriter, arena, kernel, lower_print);
    IrBuilder *builder = &pass.rewriter.builder;
    IrMemory log = {.name = "print_log", .space = IR_VECTOR, .element = SCALAR_INT32, .is_internal = true};
    log.length = ir_add_param(builder, "print_log_length", IR_INT32);
    pass.log = ir_add_memory(builder, log);
    if (kernel->has_checks && !target->has_checks)
        pass.is_sound = ir_local(builder, "is_sound", ir_bool(builder, true));
    return rewrite_finish(&pass.rewriter);
}
