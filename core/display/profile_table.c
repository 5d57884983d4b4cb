/* Wording a profile's counts. A cell is empty where its line does nothing of the sort. */
#include "core/display/profile_table.h"

#include "core/display/table.h"

#include <inttypes.h>

static const char *const headings[] = {"line",       "loads",  "stores", "bank conflicts", "atomic conflicts",
                                       "divergence", "active", "source"};
/* Only a kernel that has atomics gets this column. */
enum { ATOMICS_COLUMN = 4 };

static const char *const legend[] = {
    "loads, stores: 32-byte transactions with vectors (and the mean for one access by a warp).",
    "conflicts: extra passes, where a warp's threads share a bank or an atomic's element (and the mean).",
    "divergence: the tests on which a warp's threads disagreed. active: how much of each warp took part.",
    "cost, which shades the lines in a notebook: transactions, conflicts and divergent tests together.",
};

static const char *total_and_mean(Arena *arena, uint64_t total, uint64_t accesses) {
    return accesses ? arena_printf(arena, "%" PRIu64 " (%.3g)", total, (double)total / (double)accesses) : "";
}

static double cost_of(const Costs *costs) {
    const uint64_t *of = costs->of;
    return (double)(of[COST_LOAD_TRANSACTIONS] + of[COST_STORE_TRANSACTIONS] + of[COST_BANK_CONFLICTS] +
                    of[COST_ATOMIC_CONFLICTS] + of[COST_DIVERGENT_BRANCHES]);
}

typedef struct Writer {
    Arena arena;
    Table table;
    bool has_atomics;
} Writer;

static void add_cells(Writer *writer, const char *const *cells) {
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (i != ATOMICS_COLUMN || writer->has_atomics)
            LIST_PUSH(&writer->arena, &writer->table.cells, cells[i]);
}

static void add_row(Writer *writer, const char *label, const Costs *costs, const char *source) {
    Arena *arena = &writer->arena;
    const uint64_t *of = costs->of;
    double lanes = (double)of[COST_WARP_STEPS] * IR_WARP_SIZE;
    const char *cells[COUNT_OF(headings)] = {
        label,
        total_and_mean(arena, of[COST_LOAD_TRANSACTIONS], of[COST_LOADS]),
        total_and_mean(arena, of[COST_STORE_TRANSACTIONS], of[COST_STORES]),
        total_and_mean(arena, of[COST_BANK_CONFLICTS], of[COST_SHARED_ACCESSES]),
        total_and_mean(arena, of[COST_ATOMIC_CONFLICTS], of[COST_ATOMICS]),
        of[COST_BRANCHES]
            ? arena_printf(arena, "%" PRIu64 " of %" PRIu64, of[COST_DIVERGENT_BRANCHES], of[COST_BRANCHES])
            : "",
        of[COST_WARP_STEPS] ? arena_printf(arena, "%.0f%%", 100 * (double)of[COST_THREAD_STEPS] / lanes) : "",
        source,
    };
    add_cells(writer, cells);
}

/* Text has no shading. */
static void name_costliest(const ProfileLine *line, const KernelProfile *kernel, Buffer *text) {
    buffer_printf(text, "\nLine %d has %.0f%% of the cost.", span_line(line->text),
                  100 * cost_of(&line->costs) / cost_of(&kernel->total));
}

static const ProfileLine *costliest_line(const KernelProfile *kernel) {
    const ProfileLine *costliest = NULL;
    for (const ProfileLine *line = kernel->lines.items; line < kernel->lines.items + kernel->lines.count; line++)
        if (cost_of(&line->costs) > (costliest ? cost_of(&costliest->costs) : 0))
            costliest = line;
    return costliest;
}

static void write_kernel(const KernelProfile *kernel, Bundle *bundle) {
    Writer writer = {.has_atomics = kernel->total.of[COST_ATOMICS] > 0};
    Arena *arena = &writer.arena;
    double *shades = ARENA_ARRAY(arena, double, kernel->lines.count + 2);
    const ProfileLine *costliest = costliest_line(kernel);
    writer.table = (Table){.caption = arena_printf(arena, "%s, %zu launch%s", kernel->name, kernel->launches,
                                                   kernel->launches == 1 ? "" : "es"),
                           .column_count = COUNT_OF(headings) - !writer.has_atomics,
                           .has_row_labels = true,
                           .has_code = true,
                           .shades = shades};
    add_cells(&writer, headings);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        const ProfileLine *line = &kernel->lines.items[i];
        Span text = line->text;
        shades[i + 1] = costliest ? cost_of(&line->costs) / cost_of(&costliest->costs) : 0;
        add_row(&writer, arena_printf(arena, "%d", span_line(text)), &line->costs,
                arena_strndup(arena, text.source->text + text.start, text.end - text.start));
    }
    add_row(&writer, "all", &kernel->total, "");
    table_text(&writer.table, &bundle->text);
    if (costliest)
        name_costliest(costliest, kernel, &bundle->text);
    table_html(&writer.table, &bundle->html);
    arena_release(arena);
}

void profile_table(const Profile *profile, Bundle *bundle) {
    for (size_t i = 0; i < profile->kernels.count; i++) {
        write_kernel(&profile->kernels.items[i], bundle);
        buffer_putc(&bundle->text, '\n');
    }
    table_footnotes(legend, COUNT_OF(legend), &bundle->text, &bundle->html);
}
