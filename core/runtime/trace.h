/* A trace: who touched which element, for the first few launches. The runtime describes each launch, and the
 * Interpreter adds its accesses.
 *
 * It holds no more than can be drawn. A launch with too many threads or accesses keeps one block, and a block with too
 * many keeps the first of them. */
#pragma once

#include "core/array/view.h"
#include "core/ir/ir.h"

enum {
    TRACE_MAX_LAUNCHES = 8,
    TRACE_MAX_ACCESSES = 1 << 15,
    TRACE_MAX_GRID_THREADS = 128,   /* of a launch whose blocks are all kept */
    TRACE_MAX_GRID_ACCESSES = 4096, /* likewise */
};

/* A vector, or a shared array. Every axis but the last counts as rows. */
typedef struct TraceArray {
    const char *name;
    bool is_shared;
    int32_t length;    /* 0 for a memory that is not drawn */
    int32_t columns;   /* 0 if it has one axis */
    uint32_t drawn_as; /* the scalars of an array of records are memories of their own, but one array to its user */
    Vector view;       /* only for its shape and arithmetic: the storage may be gone */
} TraceArray;

typedef enum TraceVerb { TRACE_READ, TRACE_WRITE, TRACE_ATOMIC, TRACE_VERB_COUNT } TraceVerb;
typedef enum TraceMistake { TRACE_SOUND, TRACE_UNINITIALISED, TRACE_RACE } TraceMistake;

/* Blocks are numbered from 0 with x counting fastest, and so are the threads of one. A phase is the stretch between two
 * barriers. */
typedef struct TraceAccess {
    uint32_t block, phase, thread;
    uint32_t node, array;
    int32_t element; /* a place in the storage until the launch ends, and then an index in the view */
    TraceVerb verb;
    TraceMistake mistake;
} TraceAccess;

typedef struct TraceLaunch {
    Arena arena;
    const char *name;
    int32_t grid[3], block[3];
    int32_t threads[3]; /* along each axis; any others are idle */
    TraceArray *arrays; /* by memory id */
    size_t array_count;
    Span *lines; /* by node id: the whole line of each access and barrier; the sources are retained */
    size_t line_count;

    bool keeps_one_block, was_block_chosen;
    uint32_t kept_block;
    bool is_cut_short;
    size_t rival_count;
    LIST(TraceAccess) accesses; /* in the order that they were made */
    LIST(uint32_t) barriers;    /* the nodes that ended the phases of the first block that is kept */
    Diag mistake;               /* the first race or uninitialised read, in any block */
} TraceLaunch;

/* {0} is empty. */
typedef struct Trace {
    bool has_block; /* the user chose one */
    int64_t block[3];
    LIST(TraceLaunch *) launches;
    size_t omitted_launches; /* past the limit */
    size_t smaller_launches; /* that lack the chosen block */
} Trace;

/* NULL if the launch is left out. */
TraceLaunch *trace_begin_launch(Trace *trace, const IrKernel *ir, Vector *const *views, const int32_t grid[3],
                                const int32_t threads[3]);
void trace_add_access(TraceLaunch *launch, TraceAccess access);
void trace_add_barrier(TraceLaunch *launch, uint32_t block, uint32_t node);
/* Marks an access that was added before, as the other half of a race. Its block, thread, node and element say
 * which. */
void trace_mark_rival(TraceLaunch *launch, TraceAccess rival);
/* `ir` has the nodes that the accesses were numbered by. */
void trace_end_launch(TraceLaunch *launch, const IrKernel *ir);
void trace_release(Trace *trace);

static inline bool trace_keeps(const TraceLaunch *launch, uint32_t block) {
    return !launch->keeps_one_block || block == launch->kept_block;
}
