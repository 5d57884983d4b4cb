/* Sorting and formatting the records that a kernel's threads appended in any order. */
#include "core/runtime/print_log.h"

#include "core/ir/eval.h"
#include "core/syntax/format.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = sizeof(PrintHeader) / sizeof(uint32_t),
    /* A count this high may have stuck. */
    COUNT_CEILING = 1 << 29,
    FLUSH_BYTES = 1 << 16,
};

bool print_log_reset(Runtime *runtime, Vector **log, Diag *diag) {
    if (!*log && !(*log = vector_create(runtime, kind_number(SCALAR_INT32), shape_flat(PRINT_LOG_WORDS), diag)))
        return false;
    PrintHeader *header = vector_host_data(*log, ACCESS_REPLACE, diag);
    if (header)
        *header = (PrintHeader){0};
    return header != NULL;
}

/* A thread's own records stay in the order of their places in the log. */
static int compare_records(const void *left, const void *right) {
    const PrintRecord *a = *(const PrintRecord *const *)left, *b = *(const PrintRecord *const *)right;
    for (int axis = 2; axis >= 0; axis--)
        if (a->block[axis] != b->block[axis])
            return a->block[axis] < b->block[axis] ? -1 : 1;
    if (a->thread_rank != b->thread_rank)
        return a->thread_rank < b->thread_rank ? -1 : 1;
    return (a > b) - (a < b);
}

static IrBits take_value(const uint32_t **words, IrType type) {
    IrBits bits = *(*words)++;
    if (ir_type_size(type) == sizeof(uint64_t))
        bits |= (IrBits) * (*words)++ << 32;
    return bits;
}

static void format_value(const FormatPiece *piece, IrType type, IrBits bits, Buffer *out) {
    if (type == IR_BOOL)
        format_padded(out, piece, bits ? "true" : "false", bits ? 4 : 5);
    else if (piece->kind == FORMAT_CHAR)
        format_padded(out, piece, &(char){(char)bits}, 1);
    else if (ir_type_is_float(type))
        format_float(out, piece, ir_bits_float(type, bits));
    else
        format_integer(out, piece, ir_bits_int(type, bits), 8 * (int)ir_type_size(type));
}

static void format_record(const IrKernel *ir, const PrintRecord *record, Buffer *out) {
    /* A driver that cuts a kernel short can leave a record unwritten. */
    if (record->site >= ir->sites.count || ir->sites.items[record->site].kind != IR_SITE_PRINT)
        return;
    const IrSite *site = &ir->sites.items[record->site];
    const char *cursor = site->subject, *end = cursor + strlen(cursor);
    const uint32_t *words = (const uint32_t *)(record + 1);
    size_t taken = 0;
    for (FormatPiece piece; format_next(&cursor, end, &piece);) {
        if (piece.kind == FORMAT_TEXT) {
            buffer_append(out, piece.text, piece.length);
        } else if (piece.kind != FORMAT_FLUSH && taken < site->types.count) {
            IrType type = site->types.items[taken++];
            format_value(&piece, type, take_value(&words, type), out);
        }
    }
}

static void write_records(const IrKernel *ir, const uint32_t *words, size_t record_words, size_t count, Sink *sink) {
    const PrintRecord **records = memory_alloc(count * sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = (const PrintRecord *)(words + i * record_words);
    qsort(records, count, sizeof *records, compare_records);
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        format_record(ir, records[i], &text);
        if (text.length >= FLUSH_BYTES || i + 1 == count) {
            sink->write(sink, STREAM_OUT, buffer_text(&text), text.length);
            buffer_truncate(&text, 0);
        }
    }
    buffer_release(&text);
    free(records);
}

void print_log_write(Vector *log, const IrKernel *ir, Sink *sink) {
    Diag problem = {0};
    const uint32_t *words = vector_host_data(log, ACCESS_READ, &problem);
    size_t attempted = words ? ((const PrintHeader *)words)->count : 0;
    if (attempted > 0) {
        size_t record_words = print_record_words(ir);
        size_t kept = MIN(attempted, (PRINT_LOG_WORDS - HEADER_WORDS) / record_words);
        write_records(ir, words + HEADER_WORDS, record_words, kept, sink);
        if (kept < attempted)
            diag_warning(&problem, NO_SPAN, "%s printed too much: %zu of its prints are shown, and %s%zu were dropped",
                         ir->name, kept, attempted >= COUNT_CEILING ? "at least " : "", attempted - kept);
    }
    if (problem.message)
        sink->warn(sink, &problem);
    diag_clear(&problem);
}
