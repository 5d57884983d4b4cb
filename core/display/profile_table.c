/* Wording a profile's counts. A cell is empty where its line does nothing of the sort. */
#include "core/display/profile_table.h"

#include "core/display/table.h"

#include <inttypes.h>

static const char *const headings[] = {"line", "loads", "stores", "bank conflicts", "divergence", "active", "source"};

static const char *const legend[] = {
    "loads, stores: 32-byte transactions with vectors (and the mean for one access by a warp).",
    "bank conflicts: extra passes over shared memory (and the mean for one access by a warp).",
    "divergence: the tests on which a warp's threads disagreed. active: how much of each warp took part.",
};

static const char *total_and_mean(Arena *arena, uint64_t total, uint64_t accesses) {
    return accesses ? arena_printf(arena, "%" PRIu64 " (%.3g)", total, (double)total / (double)accesses) : "";
}

static void add_row(Arena *arena, Table *table, const char *label, const Costs *costs, const char *source) {
    const uint64_t *of = costs->of;
    double lanes = (double)of[COST_WARP_STEPS] * IR_WARP_SIZE;
    const char *cells[COUNT_OF(headings)] = {
        label,
        total_and_mean(arena, of[COST_LOAD_TRANSACTIONS], of[COST_LOADS]),
        total_and_mean(arena, of[COST_STORE_TRANSACTIONS], of[COST_STORES]),
        total_and_mean(arena, of[COST_BANK_CONFLICTS], of[COST_SHARED_ACCESSES]),
        of[COST_BRANCHES]
            ? arena_printf(arena, "%" PRIu64 " of %" PRIu64, of[COST_DIVERGENT_BRANCHES], of[COST_BRANCHES])
            : "",
        of[COST_WARP_STEPS] ? arena_printf(arena, "%.0f%%", 100 * (double)of[COST_THREAD_STEPS] / lanes) : "",
        source,
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        LIST_PUSH(arena, &table->cells, cells[i]);
}

static void write_kernel(const KernelProfile *kernel, Bundle *bundle) {
    Arena arena = {0};
    Table table = {.column_count = COUNT_OF(headings), .has_row_labels = true, .has_code = true};
    table.caption =
        arena_printf(&arena, "%s, %zu launch%s", kernel->name, kernel->launches, kernel->launches == 1 ? "" : "es");
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        LIST_PUSH(&arena, &table.cells, headings[i]);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        Span text = kernel->lines.items[i].text;
        add_row(&arena, &table, arena_printf(&arena, "%d", span_line(text)), &kernel->lines.items[i].costs,
                arena_strndup(&arena, text.source->text + text.start, text.end - text.start));
    }
    add_row(&arena, &table, "all", &kernel->total, "");
    table_text(&table, &bundle->text);
    table_html(&table, &bundle->html);
    arena_release(&arena);
}

void profile_table(const Profile *profile, Bundle *bundle) {
    for (size_t i = 0; i < profile->count; i++) {
        write_kernel(&profile->items[i], bundle);
        buffer_putc(&bundle->text, '\n');
    }
    buffer_puts(&bundle->html, "<p><small>");
    for (size_t i = 0; i < COUNT_OF(legend); i++) {
        buffer_printf(&bundle->text, "%s\n", legend[i]);
        buffer_printf(&bundle->html, "%s%s", i ? "<br>" : "", legend[i]);
    }
    buffer_puts(&bundle->html, "</small></p>");
}
