/* What is drawn of one traced launch, and where. The text and the HTML each write out such a layout. */
#pragma once

#include "core/runtime/trace.h"

typedef struct TraceThread {
    uint32_t block;
    int32_t position[3]; /* in its block */
    const char *label;   /* short enough for a cell */
    const char *name;    /* "thread 3 of block 1" */
} TraceThread;

typedef struct TraceCell {
    LIST(const TraceAccess *) accesses;
    LIST(uint32_t) threads; /* each once, by its place in the layout's threads */
    TraceMistake mistake;
} TraceCell;

/* The rows, or the columns, that are drawn of an array: ascending, and perhaps with gaps. */
typedef LIST(int32_t) TraceWindow;

/* What threads did of one sort to one array in one phase. An array with one axis is wrapped into rows. */
typedef struct TraceGrid {
    const TraceArray *array;
    const char *title;        /* "tile written" */
    const char *lines;        /* "line 4", "lines 4, 6" or "" */
    const TraceAccess *first; /* NULL if nothing touches the array */
    int32_t width;            /* elements in a row of the array */
    TraceWindow rows, columns;
    TraceCell *cells; /* row by row */
} TraceGrid;

typedef struct TracePanel {
    const char *heading; /* NULL in a launch without barriers */
    LIST(TraceGrid) grids;
} TracePanel;

typedef struct TraceLayout {
    Arena arena;
    const TraceLaunch *launch;
    const char *heading;
    LIST(const char *) notes; /* on what is left out */
    LIST(TraceThread) threads;
    uint32_t *thread_places; /* by block and rank */
    LIST(TracePanel) panels;
    size_t label_width; /* in characters: of the longest label, or index of a column */
    bool has_crowds;    /* cells that several threads touch */
    bool has_gaps;      /* cells that none does */
    bool has_races, has_uninitialised_reads;
} TraceLayout;

/* `wrap` is the row for an array with one axis. It takes the cells that it draws from `room`, and stops at a panel for
 * which there is none. The caller releases the arena. */
void trace_layout(TraceLayout *layout, const TraceLaunch *launch, int32_t wrap, size_t *room);

uint32_t trace_thread_place(const TraceLayout *layout, const TraceAccess *access);
/* NULL past the end of a wrapped array. */
const TraceCell *trace_cell(const TraceGrid *grid, size_t row, size_t column);
/* Of an array with several axes: the indices of a row, each followed by a comma. */
void trace_write_row(const TraceArray *array, int32_t row, Buffer *out);
/* What stands before a row: "3," in a matrix, and "32+" in a wrapped array. */
const char *trace_row_label(Arena *arena, const TraceGrid *grid, size_t row);
/* A thread's label, or how many there are; and then the mark of a mistake. */
const char *trace_cell_label(TraceLayout *layout, const TraceCell *cell);
/* Whether it is the whole of an array with one axis, unwrapped. */
bool trace_is_one_row(const TraceGrid *grid);
/* Such grids line up under one ruler, and any other has its own. Gives the widest of those that share it with the grid
 * at `first`, and where they end. */
const TraceGrid *trace_aligned_run(const TracePanel *panel, size_t first, size_t *end);

/* text.c and html.c */
void trace_text(TraceLayout *layout, Buffer *out);
void trace_html(TraceLayout *layout, Buffer *out);
/* What all the launches share, for so many threads at most. */
void trace_html_style(size_t thread_count, Buffer *out);
