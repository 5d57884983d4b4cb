/* Skimming: threads read parts of the file, cut their rows into cells in place, and offer those to the skimmer.
 *
 * A thread guesses that a row begins after the first line feed of its part, which is wrong inside quotes. So a part is
 * kept only if it begins where the one before it ended. A thread stops at any row that libcsv might split otherwise, or
 * that the skimmer declines. Nothing here reports an error: the row is left for csv_rows.c to come to. */
#include "core/formats/csv_skim.h"

#include "core/base/machine.h"
#include "core/base/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With SSE2 alone, a column takes a third longer. The few processors that lack AVX2 do not skim. */
#ifdef __x86_64__
#include <immintrin.h>
#define SIMD __attribute__((target("avx2,bmi,popcnt")))
#define HAS_SIMD __builtin_cpu_supports("avx2")
#else
#define SIMD
#define HAS_SIMD true
#endif

enum {
    PART_BYTES = 1 << 17,  /* it stays in a core's own cache */
    PARTS_OF_THREAD = 4,   /* the fewest that are worth starting a thread for */
    MAX_BATCH_PARTS = 128, /* some 10 ms of work, after which an interrupt is looked for */
    /* How far past its end a part reads, for its last row: so much, and so much more for each cell. */
    OVERLAP_BYTES = 1 << 12,
    OVERLAP_OF_CELL = 32,
    MAX_CELLS = 1 << 16,
    MAX_THREADS = 8,
    MAX_FAILED_GLANCES = 16, /* in a row */
    BLOCK_BYTES = 64,
    CACHE_LINE = 64,
};

/* What was taken of a part of the file: the rows from the place `begin` to the place `end`. */
typedef struct Part {
    uint64_t begin, end;
    bool is_whole; /* no row that begins in the part is left */
    size_t row_count;
    Buffer taken;
} Part;

typedef struct Worker {
    struct CsvBatch *batch;
    const CsvSkim *skim;
    char *text;
    const char **cells;
    Part part; /* the current one, kept here so that no two threads write near each other */
    char padding[CACHE_LINE];
} Worker;

/* Consecutive parts, of which the first starts with a row. */
typedef struct CsvBatch {
    uint64_t place;
    size_t part_count, worker_count;
    atomic_size_t next_part;
    Part parts[MAX_BATCH_PARTS];
    Worker workers[MAX_THREADS];
} Batch;

/* A bit for each byte of a block. */
typedef struct Marks {
    uint64_t separators, quotes;
    uint64_t low; /* the bytes up to a given one */
} Marks;

SIMD static inline Marks find_marks(const char *block, char separator, char last) {
    Marks marks = {0};
#ifdef __x86_64__
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_BYTES; i += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + i));
        __m256i are_low = _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(last)), bytes);
        __m256i are_quotes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"'));
        marks.separators |=
            (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(separator))) << i;
        marks.quotes |= (uint64_t)(uint32_t)_mm256_movemask_epi8(are_quotes) << i;
        marks.low |= (uint64_t)(uint32_t)_mm256_movemask_epi8(are_low) << i;
    }
#else
    for (int i = 0; i < BLOCK_BYTES; i++) {
        marks.separators |= (uint64_t)(block[i] == separator) << i;
        marks.quotes |= (uint64_t)(block[i] == '"') << i;
        marks.low |= (uint64_t)((unsigned char)block[i] <= last) << i;
    }
#endif
    return marks;
}

/* What a block of a line leaves to the next, each as 0 or 1: whether its last byte is so. */
typedef struct Carries {
    uint64_t is_separator, is_quoted, is_closing;
} Carries;

/* Takes the quoted ones from a block's separators, with no branch for each quote (Langdale and Lemire, "Parsing
 * gigabytes of JSON per second", 2019). False unless each quote opens a cell, closes one or is doubled, and all close
 * in the line. */
static inline bool mask_quoted(uint64_t quotes, uint64_t line_end, uint64_t *separators, Carries *carries) {
    uint64_t quoted = quotes ^ carries->is_quoted;
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK_BYTES; shift *= 2)
        quoted ^= quoted << shift;
    *separators &= ~quoted;
    uint64_t opening = quotes & quoted, closing = quotes & ~quoted, after_closing = closing << 1 | carries->is_closing;
    uint64_t may_open = *separators << 1 | carries->is_separator | after_closing;
    carries->is_quoted = quoted >> (BLOCK_BYTES - 1);
    carries->is_closing = closing >> (BLOCK_BYTES - 1);
    return !((opening & ~may_open) | (after_closing & ~(*separators | quotes | line_end)) | (quoted & line_end));
}

/* Where some cells of a line lie. */
typedef struct Outline {
    char *first_end, *cell, *end; /* the first is NULL if there is one cell */
    size_t separator_count;
} Outline;

/* Finds the cell of that column, and only counts the others. The line ends at its first control character. Between
 * spaces, it must have neither quotes nor runs of them. */
SIMD static inline bool outline_line(char *line, char separator, size_t column, Outline *outline) {
    *outline = (Outline){.cell = column == 0 ? line : NULL};
    Carries carries = {.is_separator = 1};
    for (char *block = line;; block += BLOCK_BYTES) {
        Marks marks = find_marks(block, separator, ' ' - 1);
        uint64_t stops = marks.low & ~marks.separators, line_end = stops & -stops;
        uint64_t separators = marks.separators & (line_end - 1), quotes = marks.quotes & (line_end - 1);
        if (separator == ' ' && (quotes | ((separators | line_end) & (separators << 1 | carries.is_separator))))
            return false;
        if ((quotes | carries.is_quoted | carries.is_closing) && !mask_quoted(quotes, line_end, &separators, &carries))
            return false;
        carries.is_separator = separators >> (BLOCK_BYTES - 1);
        if (!outline->first_end && separators)
            outline->first_end = block + __builtin_ctzll(separators);
        size_t passed = outline->separator_count;
        outline->separator_count += (size_t)__builtin_popcountll(separators);
        if (!outline->cell && outline->separator_count >= column) {
            while (++passed < column)
                separators &= separators - 1;
            outline->cell = block + __builtin_ctzll(separators) + 1;
        }
        if (line_end) {
            outline->end = block + __builtin_ctzll(line_end);
            return outline->cell != NULL;
        }
    }
}

/* Without its outer quotes, if it has both. */
static inline CsvSpan span_between(const char *start, const char *end) {
    if (*start == '"' && end - start >= 2 && end[-1] == '"')
        return (CsvSpan){start + 1, (size_t)(end - start - 2)};
    return (CsvSpan){start, (size_t)(end - start)};
}

/* Offers two cells of a row, and gives the next line if it was taken. The second may be cut short at a separator within
 * its quotes, but then it keeps its opening quote, and so is no number. */
SIMD static char *glance_at_row(Worker *worker, char *line) {
    const CsvSkim *skim = worker->skim;
    size_t column = skim->skimmer->column, last_column = skim->skimmer->header->count - 1;
    Outline outline;
    if (!outline_line(line, skim->separator, column, &outline) || outline.separator_count != last_column)
        return NULL;
    char *line_feed = outline.end;
    if (*line_feed != '\n' && (*line_feed++ != '\r' || *line_feed != '\n'))
        return NULL;
    CsvSpan first = span_between(line, outline.first_end ? outline.first_end : outline.end);
    CsvSpan cell =
        span_between(outline.cell, column < last_column ? rawmemchr(outline.cell, skim->separator) : outline.end);
    return skim->skimmer->glance(skim->context, first, cell, &worker->part.taken) ? line_feed + 1 : NULL;
}

/* Goes through the separators, quotes, spaces and control characters of a text that ends in a block of NULs. */
typedef struct Scanner {
    char *block;
    uint64_t marks; /* those of the block that are still to come */
    char separator;
} Scanner;

SIMD static inline void scan_block(Scanner *scanner, char *block) {
    Marks marks = find_marks(block, scanner->separator, ' ');
    scanner->block = block;
    scanner->marks = marks.separators | marks.quotes | marks.low;
}

SIMD static inline char *next_mark(Scanner *scanner) {
    while (!scanner->marks)
        scan_block(scanner, scanner->block + BLOCK_BYTES);
    char *mark = scanner->block + __builtin_ctzll(scanner->marks);
    scanner->marks &= scanner->marks - 1;
    return mark;
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static char *trim(char *cell, char *end) {
    while (end > cell && is_space(end[-1]))
        end--;
    *end = '\0';
    while (is_space(*cell))
        cell++;
    return cell;
}

/* Turns each doubled quote into one, and gives the cell's new end. */
static char *merge_quotes(char *cell, const char *end) {
    char *out = cell;
    for (const char *in = cell; in < end; in += 1 + (*in == '"'))
        *out++ = *in;
    return out;
}

/* After a cell's opening quote: moves `cell` to its contents, and gives their end, with the scanner past the closing
 * quote. NULL unless the cell ends right there. */
SIMD static inline char *pass_quoted(Scanner *scanner, char **cell) {
    bool has_quotes = false;
    ++*cell;
    for (char *mark = next_mark(scanner); *mark; mark = next_mark(scanner)) {
        if (*mark != '"')
            continue;
        if (mark[1] == scanner->separator || mark[1] == '\n' || mark[1] == '\r')
            return has_quotes ? merge_quotes(*cell, mark) : mark;
        if (mark[1] != '"')
            break;
        has_quotes = true;
        next_mark(scanner);
    }
    return NULL;
}

/* Cuts the row that begins at `cell` into at most `most` cells. Gives where the next begins, or NULL. */
SIMD static inline char *split_row(Scanner *scanner, char *cell, size_t most, CsvRow *row) {
    char separator = scanner->separator, *quoted_end = NULL;
    bool has_spaces = false;
    for (size_t count = 0;;) {
        char *mark = next_mark(scanner), byte = *mark;
        bool ends_row = byte == '\n' || (byte == '\r' && mark[1] == '\n');
        if (byte == separator || ends_row || (byte == '\t' && separator == ' ')) {
            if (separator != ' ' || mark > cell) {
                if (count == most)
                    return NULL;
                *mark = '\0';
                row->cells[count++] = has_spaces ? trim(cell, quoted_end ? quoted_end : mark) : cell;
            }
            if (ends_row) {
                row->count = count;
                return (byte == '\r' ? next_mark(scanner) : mark) + 1;
            }
            cell = mark + 1;
            quoted_end = NULL;
            has_spaces = false;
        } else if (byte == ' ' || byte == '\t') {
            has_spaces = true;
        } else if (byte == '"' && mark == cell && separator != ' ' && (quoted_end = pass_quoted(scanner, &cell))) {
            has_spaces = true;
        } else {
            return NULL;
        }
    }
}

/* Offers all the cells of a row. Gives the next line if it was taken. */
SIMD static char *take_row(Worker *worker, char *line) {
    const CsvSkim *skim = worker->skim;
    size_t width = skim->skimmer->header->count;
    Scanner scanner = {.separator = skim->separator};
    scan_block(&scanner, line);
    CsvRow row = {.cells = worker->cells, .extent = width};
    char *next = split_row(&scanner, line, width, &row);
    if (!next || row.count != width || *row.cells[0] == '#')
        return NULL;
    while (row.extent > 0 && !*row.cells[row.extent - 1])
        row.extent--;
    return row.extent > 0 && skim->skimmer->take(skim->context, &row, &worker->part.taken) ? next : NULL;
}

/* Gives the start of the first row that it did not take. Once glances keep failing, as where spaces pad the cells, the
 * part does without them. */
SIMD static char *take_rows(Worker *worker, char *line, const char *limit) {
    bool may_glance = worker->skim->skimmer->glance != NULL;
    for (int failures = 0; line < limit; worker->part.row_count++) {
        size_t length = worker->part.taken.length;
        char *next = may_glance && failures < MAX_FAILED_GLANCES ? glance_at_row(worker, line) : NULL;
        failures = next ? 0 : failures + 1;
        if (!next) {
            buffer_truncate(&worker->part.taken, length);
            next = take_row(worker, line);
        }
        if (!next) {
            buffer_truncate(&worker->part.taken, length);
            break;
        }
        line = next;
    }
    return line;
}

static size_t overlap_of(const CsvSkim *skim) {
    return OVERLAP_BYTES + OVERLAP_OF_CELL * skim->skimmer->header->count;
}

/* A part that must find its first row reads from the byte before it, which may be a line feed. */
static void skim_part(Worker *worker, uint64_t from, bool starts_row) {
    File *file = worker->skim->file;
    uint64_t to = MIN(from + PART_BYTES, file->size);
    uint64_t first = from - !starts_row, last = MIN(to + overlap_of(worker->skim), file->size);
    ssize_t result = pread(fileno(file->stream), worker->text, last - first, (off_t)first);
    size_t length = result > 0 ? (size_t)result : 0;
    memset(worker->text + length, 0, BLOCK_BYTES);
    char *line_feed = starts_row ? NULL : memchr(worker->text, '\n', length);
    char *begin = line_feed ? line_feed + 1 : worker->text;
    Part *part = &worker->part;
    part->row_count = 0;
    buffer_truncate(&part->taken, 0);
    part->begin = part->end = first + (uint64_t)(begin - worker->text);
    if (starts_row || line_feed)
        part->end += (uint64_t)(take_rows(worker, begin, worker->text + (to - first)) - begin);
    part->is_whole = part->end >= to;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Batch *batch = worker->batch;
    for (size_t i; (i = atomic_fetch_add(&batch->next_part, 1)) < batch->part_count;) {
        worker->part = batch->parts[i];
        skim_part(worker, batch->place + i * PART_BYTES, i == 0);
        batch->parts[i] = worker->part;
        /* Nothing past this part will be kept. */
        if (!worker->part.is_whole)
            atomic_store(&batch->next_part, batch->part_count);
    }
    return NULL;
}

static Worker *prepare_worker(const CsvSkim *skim, size_t index) {
    Worker *worker = &skim->batch->workers[index];
    if (!worker->text)
        *worker = (Worker){.batch = skim->batch,
                           .skim = skim,
                           .text = memory_alloc(1 + PART_BYTES + overlap_of(skim) + BLOCK_BYTES),
                           .cells = memory_alloc(skim->skimmer->header->count * sizeof(char *) + CACHE_LINE)};
    return worker;
}

static void run_batch(const CsvSkim *skim, uint64_t place, size_t part_count) {
    Batch *batch = skim->batch;
    batch->place = place;
    batch->part_count = MIN(part_count, (skim->file->size - place + PART_BYTES - 1) / PART_BYTES);
    atomic_store(&batch->next_part, 0);
    pthread_t threads[MAX_THREADS];
    size_t started = 1, wanted = MIN(batch->part_count / PARTS_OF_THREAD, batch->worker_count);
    while (started < wanted && thread_start(&threads[started], work, prepare_worker(skim, started)))
        started++;
    work(prepare_worker(skim, 0));
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
}

/* Batches start small and double while they succeed, so the work that is thrown away is at most that which is kept. */
bool csv_skim(CsvSkim *skim, uint64_t *place, size_t *row_count) {
    if (skim->skimmer->header->count > MAX_CELLS || !HAS_SIMD)
        return true;
    if (!skim->batch) {
        size_t cores = skim->file->size > (uint64_t)PARTS_OF_THREAD * PART_BYTES ? machine_cores(MACHINE_ROOT) : 1;
        skim->batch = memory_alloc(sizeof *skim->batch);
        skim->batch->worker_count = MIN(cores, MAX_THREADS);
    }
    for (size_t count = 1; *place < skim->file->size; count = MIN(2 * count, MAX_BATCH_PARTS)) {
        if (!file_advance(skim->file, *place, skim->file->size))
            return false;
        run_batch(skim, *place, count);
        const Part *parts = skim->batch->parts;
        for (const Part *part = parts; part < parts + skim->batch->part_count; part++) {
            if (part->begin != *place)
                return true;
            if (part->row_count > 0 &&
                !skim->skimmer->keep(skim->context, *row_count + 1, part->row_count, &part->taken))
                return false;
            *row_count += part->row_count;
            *place = part->end;
            if (!part->is_whole)
                return true;
        }
    }
    return true;
}

void csv_skim_release(CsvSkim *skim) {
    for (size_t i = 0; skim->batch && i < MAX_THREADS; i++) {
        free(skim->batch->workers[i].text);
        free(skim->batch->workers[i].cells);
    }
    for (size_t i = 0; skim->batch && i < MAX_BATCH_PARTS; i++)
        buffer_release(&skim->batch->parts[i].taken);
    free(skim->batch);
}
