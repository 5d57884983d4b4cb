/* From a launch's accesses to panels, grids and cells. A small array is drawn whole, so that what no thread touches
 * shows; of a large one, only the part that is touched. */
#include "core/display/trace/layout.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WHOLE_ARRAY = 256, MAX_COLUMNS = 32, MAX_GRID_CELLS = 1024, MAX_ROWS = 64, MAX_PANELS = 24 };

static int axes_in_use(const TraceLaunch *launch) {
    int axes = 3;
    while (axes > 1 && launch->threads[axes - 1] == 1)
        axes--;
    return axes;
}

static const char *join(Arena *arena, const int32_t numbers[3], int axes, const char *separator) {
    const char *text = arena_printf(arena, "%d", numbers[0]);
    for (int axis = 1; axis < axes; axis++)
        text = arena_printf(arena, "%s%s%d", text, separator, numbers[axis]);
    return text;
}

static void unflatten(uint32_t number, const int32_t sizes[3], int32_t position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (int32_t)(number % (uint32_t)sizes[axis]);
        number /= (uint32_t)sizes[axis];
    }
}

/* "3" or "(3, 1)" */
static const char *position_text(TraceLayout *layout, uint32_t number, const int32_t sizes[3]) {
    int32_t position[3];
    unflatten(number, sizes, position);
    int axes = axes_in_use(layout->launch);
    return arena_printf(&layout->arena, axes > 1 ? "(%s)" : "%s", join(&layout->arena, position, axes, ", "));
}

static uint32_t product(const int32_t sizes[3]) {
    return (uint32_t)sizes[0] * (uint32_t)sizes[1] * (uint32_t)sizes[2];
}

static bool has_one_block(const TraceLaunch *launch) {
    return launch->grid[0] == 1 && launch->grid[1] == 1 && launch->grid[2] == 1;
}

static bool shows_one_block(const TraceLaunch *launch) {
    return launch->keeps_one_block || has_one_block(launch);
}

uint32_t trace_thread_place(const TraceLayout *layout, const TraceAccess *access) {
    const TraceLaunch *launch = layout->launch;
    return layout->thread_places[(access->block - launch->kept_block) * product(launch->block) + access->thread];
}

/* A thread is labelled by its place in its block or, where several blocks are shown, by its global id. */
static void add_thread(TraceLayout *layout, uint32_t block_number, uint32_t rank) {
    const TraceLaunch *launch = layout->launch;
    TraceThread thread = {.block = block_number};
    int32_t block[3], global[3];
    unflatten(block_number, launch->grid, block);
    unflatten(rank, launch->block, thread.position);
    for (int axis = 0; axis < 3; axis++) {
        global[axis] = block[axis] * launch->block[axis] + thread.position[axis];
        if (global[axis] >= launch->threads[axis])
            return;
    }
    thread.label = join(&layout->arena, shows_one_block(launch) ? thread.position : global, axes_in_use(launch), ",");
    thread.name = arena_printf(&layout->arena, "thread %s of block %s", position_text(layout, rank, launch->block),
                               position_text(layout, block_number, launch->grid));
    layout->label_width = MAX(layout->label_width, strlen(thread.label));
    layout->thread_places[(block_number - launch->kept_block) * product(launch->block) + rank] = layout->threads.count;
    LIST_PUSH(&layout->arena, &layout->threads, thread);
}

static void list_threads(TraceLayout *layout) {
    const TraceLaunch *launch = layout->launch;
    uint32_t blocks = shows_one_block(launch) ? 1 : product(launch->grid), ranks = product(launch->block);
    layout->thread_places = ARENA_ARRAY(&layout->arena, uint32_t, (size_t)blocks * ranks);
    for (uint32_t block = 0; block < blocks; block++)
        for (uint32_t rank = 0; rank < ranks; rank++)
            add_thread(layout, launch->kept_block + block, rank);
}

static void write_heading(TraceLayout *layout) {
    const TraceLaunch *launch = layout->launch;
    Arena *arena = &layout->arena;
    int axes = axes_in_use(launch);
    const char *threads = join(arena, launch->threads, axes, " × ");
    if (has_one_block(launch)) {
        layout->heading =
            arena_printf(arena, "%s: %s thread%s", launch->name, threads, product(launch->threads) == 1 ? "" : "s");
        return;
    }
    layout->heading = arena_printf(arena, "%s: %s threads, in blocks of %s", launch->name, threads,
                                   join(arena, launch->block, axes, " × "));
    if (!launch->keeps_one_block)
        return;
    const char *block = position_text(layout, launch->kept_block, launch->grid);
    layout->heading = arena_printf(arena, "%s; block %s", layout->heading, block);
    if (!launch->was_block_chosen)
        LIST_PUSH(arena, &layout->notes,
                  "The launch is too large to draw, so only one block is shown. Choose another with ~block.");
}

/* An access, and the grid that it belongs to. */
typedef struct Entry {
    uint32_t key[4]; /* the phase, the array, the block whose copy of it this is, and the verb */
    const TraceAccess *access;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return (a->access > b->access) - (a->access < b->access);
}

static Entry *sort_accesses(TraceLayout *layout) {
    const TraceLaunch *launch = layout->launch;
    Entry *entries = ARENA_ARRAY(&layout->arena, Entry, launch->accesses.count + 1);
    for (size_t i = 0; i < launch->accesses.count; i++) {
        const TraceAccess *access = &launch->accesses.items[i];
        uint32_t owner = launch->arrays[access->array].is_shared ? access->block : 0;
        entries[i] = (Entry){{access->phase, access->array, owner, access->verb}, access};
    }
    qsort(entries, launch->accesses.count, sizeof *entries, compare_entries);
    return entries;
}

static int compare_numbers(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static TraceWindow window_of_range(Arena *arena, int32_t first, int32_t end) {
    TraceWindow window = {0};
    for (int32_t number = first; number < end; number++)
        LIST_PUSH(arena, &window, number);
    return window;
}

/* From the least of the numbers to the greatest, if that is few enough; else the least of them alone. */
static TraceWindow window_around(Arena *arena, int32_t *numbers, size_t count, size_t limit) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    if ((size_t)(numbers[count - 1] - numbers[0]) < MIN(limit, 2 * count))
        return window_of_range(arena, numbers[0], numbers[count - 1] + 1);
    TraceWindow window = {0};
    for (size_t i = 0; i < count && window.count < limit; i++)
        if (i == 0 || numbers[i] != numbers[i - 1])
            LIST_PUSH(arena, &window, numbers[i]);
    return window;
}

static void choose_windows(Arena *arena, TraceGrid *grid, const Entry *entries, size_t count) {
    int32_t length = grid->array->length, width = grid->width, height = (length - 1) / width + 1;
    if (count == 0 || (length <= MAX_WHOLE_ARRAY && width <= MAX_COLUMNS)) {
        grid->rows = window_of_range(arena, 0, length <= MAX_WHOLE_ARRAY ? height : 1);
        grid->columns = window_of_range(arena, 0, MIN(width, MAX_COLUMNS));
        return;
    }
    int32_t *rows = ARENA_ARRAY(arena, int32_t, count), *columns = ARENA_ARRAY(arena, int32_t, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = entries[i].access->element / width;
        columns[i] = entries[i].access->element % width;
    }
    grid->columns =
        width <= MAX_COLUMNS ? window_of_range(arena, 0, width) : window_around(arena, columns, count, MAX_COLUMNS);
    grid->rows = window_around(arena, rows, count, MIN(MAX_ROWS, MAX_GRID_CELLS / MAX(grid->columns.count, 1)));
}

/* NULL if the element is outside the windows. */
static TraceCell *find_cell(const TraceGrid *grid, int32_t element) {
    assert(grid->rows.items && grid->columns.items);
    int32_t row = element / grid->width, column = element % grid->width;
    const int32_t *in_rows = bsearch(&row, grid->rows.items, grid->rows.count, sizeof row, compare_numbers);
    const int32_t *in_columns =
        bsearch(&column, grid->columns.items, grid->columns.count, sizeof column, compare_numbers);
    if (!in_rows || !in_columns)
        return NULL;
    return &grid->cells[(in_rows - grid->rows.items) * grid->columns.count + (in_columns - grid->columns.items)];
}

static void add_to_cell(TraceLayout *layout, TraceCell *cell, const TraceAccess *access) {
    LIST_PUSH(&layout->arena, &cell->accesses, access);
    cell->mistake = MAX(cell->mistake, access->mistake);
    layout->has_races |= access->mistake == TRACE_RACE;
    layout->has_uninitialised_reads |= access->mistake == TRACE_UNINITIALISED;
    uint32_t thread = trace_thread_place(layout, access);
    for (size_t i = 0; i < cell->threads.count; i++)
        if (cell->threads.items[i] == thread)
            return;
    LIST_PUSH(&layout->arena, &cell->threads, thread);
    layout->has_crowds |= cell->threads.count > 1;
}

static const char *list_lines(TraceLayout *layout, const Entry *entries, size_t count) {
    enum { MAX_LISTED = 6 };
    int32_t lines[MAX_LISTED];
    size_t found = 0;
    for (size_t i = 0; i < count && found < MAX_LISTED; i++) {
        if (i > 0 && entries[i].access->node == entries[i - 1].access->node)
            continue;
        Span line = layout->launch->lines[entries[i].access->node];
        int32_t number = span_is_users(line) ? span_line(line) : 0;
        if (number && !bsearch(&number, lines, found, sizeof number, compare_numbers)) {
            lines[found++] = number;
            qsort(lines, found, sizeof number, compare_numbers);
        }
    }
    const char *text = found == 0 ? "" : found == 1 ? "line" : "lines";
    for (size_t i = 0; i < found; i++)
        text = arena_printf(&layout->arena, "%s%s %d", text, i ? "," : "", lines[i]);
    return text;
}

/* A shared array with one axis is most likely a tile, in a block that has two. */
static int32_t row_width(const TraceLaunch *launch, const TraceArray *array, int32_t wrap) {
    if (array->columns)
        return array->columns;
    if (array->is_shared && launch->block[1] > 1 && array->length % launch->block[1] == 0 &&
        array->length / launch->block[1] >= launch->block[0])
        return array->length / launch->block[1];
    return MIN(array->length, wrap);
}

/* With no entries, it is of an array that nothing touches. */
static TraceGrid make_grid(TraceLayout *layout, const TraceArray *array, const Entry *entries, size_t count,
                           int32_t wrap) {
    static const char *const verbs[TRACE_VERB_COUNT] = {"read", "written", "updated atomically"};
    Arena *arena = &layout->arena;
    const TraceAccess *first = count ? entries[0].access : NULL;
    TraceGrid grid = {.array = array,
                      .title = arena_printf(arena, "%s %s", array->name, first ? verbs[first->verb] : "untouched"),
                      .lines = list_lines(layout, entries, count),
                      .first = first,
                      .width = row_width(layout->launch, array, wrap)};
    if (first && array->is_shared && !shows_one_block(layout->launch))
        grid.title = arena_printf(arena, "%s in block %s", grid.title,
                                  position_text(layout, first->block, layout->launch->grid));
    choose_windows(arena, &grid, entries, count);
    grid.cells = ARENA_ARRAY(arena, TraceCell, grid.rows.count * grid.columns.count);
    size_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        TraceCell *cell = find_cell(&grid, entries[i].access->element);
        if (cell)
            add_to_cell(layout, cell, entries[i].access);
        outside += !cell;
    }
    if (outside > 0 || (count == 0 && (size_t)array->length > grid.rows.count * grid.columns.count))
        grid.title = arena_printf(arena, "%s, in part", grid.title);
    return grid;
}

/* Grids stand in the order of their first accesses. Operands are evaluated from right to left, so the reads of one line
 * go by the order of their arrays instead. */
static bool comes_before(const TraceLaunch *launch, const TraceGrid *a, const TraceGrid *b) {
    if (!a->first || !b->first)
        return a->first != NULL;
    bool are_operands = a->first->verb == TRACE_READ && b->first->verb == TRACE_READ &&
                        span_contains(launch->lines[a->first->node], launch->lines[b->first->node]);
    return are_operands ? a->first->array < b->first->array : a->first->node < b->first->node;
}

static void insert_grid(TraceLayout *layout, TracePanel *panel, TraceGrid grid) {
    LIST_PUSH(&layout->arena, &panel->grids, grid);
    size_t place = panel->grids.count - 1;
    for (; place > 0 && comes_before(layout->launch, &grid, &panel->grids.items[place - 1]); place--)
        panel->grids.items[place] = panel->grids.items[place - 1];
    panel->grids.items[place] = grid;
    for (size_t column = 0; column < grid.columns.count; column++) {
        const char *index = arena_printf(&layout->arena, "%d", grid.columns.items[column]);
        layout->label_width = MAX(layout->label_width, strlen(index));
        for (size_t row = 0; row < grid.rows.count; row++) {
            const TraceCell *cell = trace_cell(&grid, row, column);
            layout->has_gaps |= cell && cell->threads.count == 0;
        }
    }
}

static const char *phase_heading(TraceLayout *layout, uint32_t phase) {
    const TraceLaunch *launch = layout->launch;
    if (phase == 0)
        return launch->barriers.count ? "before the first barrier" : NULL;
    Span line = phase <= launch->barriers.count ? launch->lines[launch->barriers.items[phase - 1]] : NO_SPAN;
    if (!span_is_users(line))
        return arena_printf(&layout->arena, "after barrier %u", phase);
    return arena_printf(&layout->arena, "after barrier %u (line %d)", phase, span_line(line));
}

/* How many entries from the first on agree with it in so many parts of their keys. */
static size_t run_length(const Entry *entries, size_t count, size_t parts) {
    size_t length = 1;
    while (length < count && memcmp(entries[length].key, entries[0].key, parts * sizeof(uint32_t)) == 0)
        length++;
    return length;
}

static void take_room(size_t *room, const TraceGrid *grid) {
    *room -= MIN(*room, grid->rows.count * grid->columns.count);
}

/* False if there was no room for all of it. */
static bool add_panel(TraceLayout *layout, const Entry *entries, size_t count, int32_t wrap, size_t *room) {
    TracePanel panel = {.heading = phase_heading(layout, entries[0].access->phase)};
    size_t done = 0;
    while (done<count && * room> 0) {
        size_t length = run_length(entries + done, count - done, COUNT_OF(entries->key));
        TraceGrid grid =
            make_grid(layout, &layout->launch->arrays[entries[done].access->array], entries + done, length, wrap);
        take_room(room, &grid);
        insert_grid(layout, &panel, grid);
        done += length;
    }
    if (done > 0)
        LIST_PUSH(&layout->arena, &layout->panels, panel);
    return done == count;
}

static void add_untouched_arrays(TraceLayout *layout, int32_t wrap, size_t *room) {
    const TraceLaunch *launch = layout->launch;
    bool *is_touched = ARENA_ARRAY(&layout->arena, bool, launch->array_count + 1);
    for (size_t i = 0; i < launch->accesses.count; i++)
        is_touched[launch->accesses.items[i].array] = true;
    if (layout->panels.count == 0)
        LIST_PUSH(&layout->arena, &layout->panels, (TracePanel){0});
    for (size_t id = 0; id<launch->array_count && * room> 0; id++) {
        if (is_touched[id] || launch->arrays[id].length == 0)
            continue;
        TraceGrid grid = make_grid(layout, &launch->arrays[id], NULL, 0, wrap);
        take_room(room, &grid);
        insert_grid(layout, &layout->panels.items[layout->panels.count - 1], grid);
    }
}

void trace_layout(TraceLayout *layout, const TraceLaunch *launch, int32_t wrap, size_t *room) {
    *layout = (TraceLayout){.launch = launch};
    write_heading(layout);
    list_threads(layout);
    const Entry *entries = sort_accesses(layout);
    bool is_whole = true;
    for (size_t done = 0, length = 0; done < launch->accesses.count && is_whole; done += length) {
        length = run_length(entries + done, launch->accesses.count - done, 1);
        is_whole = layout->panels.count < MAX_PANELS && add_panel(layout, entries + done, length, wrap, room);
    }
    if (is_whole && !launch->is_cut_short)
        add_untouched_arrays(layout, wrap, room);
    else
        LIST_PUSH(&layout->arena, &layout->notes,
                  "There are too many accesses to draw, so the later ones are left out. Try smaller vectors.");
}

const TraceCell *trace_cell(const TraceGrid *grid, size_t row, size_t column) {
    int64_t element = (int64_t)grid->rows.items[row] * grid->width + grid->columns.items[column];
    return element < grid->array->length ? &grid->cells[row * grid->columns.count + column] : NULL;
}

void trace_write_row(const TraceArray *array, int32_t row, Buffer *out) {
    const Shape *shape = &array->view.shape;
    int32_t inner = array->length / array->columns;
    for (int axis = 0; axis + 1 < shape->rank; axis++) {
        inner /= shape->axes[axis];
        buffer_printf(out, "%s%d,", axis ? " " : "", row / inner % shape->axes[axis]);
    }
}

const char *trace_row_label(Arena *arena, const TraceGrid *grid, size_t row) {
    int32_t number = grid->rows.items[row];
    if (grid->array->columns) {
        Buffer indices = {0};
        trace_write_row(grid->array, number, &indices);
        const char *label = arena_strdup(arena, indices.data);
        buffer_release(&indices);
        return label;
    }
    return grid->array->length > grid->width ? arena_printf(arena, "%d+", number * grid->width) : "";
}

const char *trace_cell_label(TraceLayout *layout, const TraceCell *cell) {
    static const char *const marks[] = {[TRACE_SOUND] = "", [TRACE_UNINITIALISED] = "?", [TRACE_RACE] = "!"};
    if (cell->threads.count > 1)
        return arena_printf(&layout->arena, "×%zu%s", cell->threads.count, marks[cell->mistake]);
    const char *label = cell->threads.count ? layout->threads.items[cell->threads.items[0]].label : "";
    return arena_printf(&layout->arena, "%s%s", label, marks[cell->mistake]);
}

bool trace_is_one_row(const TraceGrid *grid) {
    return !grid->array->columns && grid->array->length == grid->width;
}

const TraceGrid *trace_aligned_run(const TracePanel *panel, size_t first, size_t *end) {
    const TraceGrid *grids = panel->grids.items, *widest = &grids[first];
    for (*end = first + 1; *end < panel->grids.count && trace_is_one_row(widest) && trace_is_one_row(&grids[*end]);
         ++*end)
        if (grids[*end].width > widest->width)
            widest = &grids[*end];
    return widest;
}
