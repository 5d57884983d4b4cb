/* Lays elements out in a table. Records have a row each and a column for each field; other elements have a column for
 * each place on their last axis. */
#include "core/display/elements_table.h"

#include "core/display/element_text.h"
#include "core/display/range.h"
#include "core/display/table.h"

#include <inttypes.h>

enum { TABLE_COLUMNS = 16, SUMMARY_ROWS = 6, SUMMARY_COLUMNS = 8 };

/* The places along one side of the table: all of them, or `limit` from the two ends and a gap between. */
typedef struct Side {
    size_t length, limit;
} Side;

#define GAP SIZE_MAX

typedef struct Layout {
    Arena arena;
    const Elements *elements;
    ElementReader reader; /* for elements that have no data */
    int row_rank;         /* how many of the first axes choose the row */
    Side rows, columns;
    Table table;
} Layout;

static size_t side_count(Side side) {
    return MIN(side.length, side.limit + 1);
}

static size_t side_place(Side side, size_t slot) {
    size_t gap = (side.limit + 1) / 2;
    if (side.length <= side.limit + 1 || slot < gap)
        return slot;
    return slot == gap ? GAP : side.length - (side_count(side) - slot);
}

static const char *keep(Layout *layout, Buffer *text) {
    const char *copy = arena_strdup(&layout->arena, buffer_text(text));
    buffer_release(text);
    return copy;
}

static const char *column_label(Layout *layout, size_t column) {
    const Kind *kind = layout->elements->kind;
    if (kind->tag == KIND_RECORD)
        return kind->decl->fields.items[column]->name;
    if (layout->row_rank == layout->elements->shape.rank)
        return kind->name;
    return arena_printf(&layout->arena, "%zu", column);
}

static const char *row_label(Layout *layout, size_t row) {
    const char *label = "";
    for (int axis = layout->row_rank - 1; axis >= 0; axis--) {
        size_t length = (size_t)layout->elements->shape.axes[axis];
        label = arena_printf(&layout->arena, "%zu%s%s", row % length, *label ? ", " : "", label);
        row /= length;
    }
    return label;
}

static const char *cell_text(Layout *layout, size_t row, size_t column) {
    const Elements *elements = layout->elements;
    bool is_record = elements->kind->tag == KIND_RECORD;
    size_t index = is_record ? row : row * layout->columns.length + column;
    const char *element =
        elements->data ? elements_at(elements, index) : layout->reader.read(layout->reader.source, index);
    KindPart part = is_record ? elements->kind->parts.items[column] : (KindPart){elements->kind, 0};
    Buffer text = {0};
    if (element)
        element_text(part.kind, element + part.offset, &text);
    return keep(layout, &text);
}

static void add_cell(Layout *layout, const char *cell) {
    LIST_PUSH(&layout->arena, &layout->table.cells, cell);
}

static void add_header(Layout *layout) {
    if (layout->table.has_row_labels)
        add_cell(layout, "");
    for (size_t slot = 0; slot < side_count(layout->columns); slot++) {
        size_t column = side_place(layout->columns, slot);
        add_cell(layout, column == GAP ? TABLE_GAP : column_label(layout, column));
    }
    layout->table.column_count = layout->table.cells.count;
}

static void add_row(Layout *layout, size_t row) {
    if (layout->table.has_row_labels)
        add_cell(layout, row == GAP ? TABLE_GAP : row_label(layout, row));
    for (size_t slot = 0; slot < side_count(layout->columns); slot++) {
        size_t column = side_place(layout->columns, slot);
        add_cell(layout, row == GAP || column == GAP ? TABLE_GAP : cell_text(layout, row, column));
    }
}

static const char *caption(Layout *layout) {
    const Elements *elements = layout->elements;
    Buffer text = {0};
    buffer_printf(&text, "%s vector, ", elements->kind->name);
    for (int axis = 0; axis < elements->shape.rank; axis++)
        buffer_printf(&text, "%s%" PRId32, axis ? " × " : "", elements->shape.axes[axis]);
    buffer_puts(&text, elements->shape.length == 1 ? " element" : " elements");
    if (elements->data && kind_holds_numbers(elements->kind) && elements->shape.length > 0) {
        Survey survey = survey_elements(elements);
        buffer_puts(&text, ", ");
        survey_describe(&survey, &text);
    }
    return keep(layout, &text);
}

/* Given the elements, the row rank and both limits. */
static void lay_out(Layout *layout) {
    const Elements *elements = layout->elements;
    size_t length = (size_t)elements->shape.length;
    size_t per_row = layout->row_rank < elements->shape.rank ? (size_t)elements->shape.axes[layout->row_rank] : 1;
    layout->rows.length = length ? length / per_row : 0;
    layout->columns.length = elements->kind->tag == KIND_RECORD ? elements->kind->parts.count : per_row;
    layout->table = (Table){.caption = caption(layout), .has_row_labels = layout->row_rank > 0};
    add_header(layout);
    for (size_t slot = 0; slot < side_count(layout->rows); slot++)
        add_row(layout, side_place(layout->rows, slot));
}

static int usual_row_rank(const Elements *elements) {
    return elements->kind->tag == KIND_RECORD ? elements->shape.rank : MAX(1, elements->shape.rank - 1);
}

void elements_table(const Elements *elements, size_t row_limit, Bundle *bundle) {
    Layout layout = {.elements = elements,
                     .row_rank = usual_row_rank(elements),
                     .rows.limit = row_limit,
                     .columns.limit = elements->kind->tag == KIND_RECORD ? elements->kind->parts.count : TABLE_COLUMNS};
    lay_out(&layout);
    table_text(&layout.table, &bundle->text);
    table_html(&layout.table, &bundle->html);
    arena_release(&layout.arena);
}

void elements_summary(const Elements *elements, ElementReader reader, Buffer *html) {
    bool fits_one_row = elements->shape.rank == 1 && elements->shape.length > 0 && kind_holds_numbers(elements->kind);
    Layout layout = {.elements = elements,
                     .reader = reader,
                     .row_rank = fits_one_row ? 0 : usual_row_rank(elements),
                     .rows.limit = SUMMARY_ROWS,
                     .columns.limit = SUMMARY_COLUMNS};
    lay_out(&layout);
    table_html(&layout.table, html);
    arena_release(&layout.arena);
}
