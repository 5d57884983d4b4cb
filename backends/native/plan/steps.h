/* The steps of plan_make, each of which uses only those above it. */
#pragma once

#include "backends/native/plan/plan.h"

/* widen_loops.c */
const IrKernel *plan_widen_loops(Arena *arena, const IrKernel *kernel);

/* prepare.c: the copy of a kernel that a plan is made for. */
IrKernel *plan_prepare(Arena *arena, const IrKernel *kernel, const Goal *goal);

/* regions.c */
void plan_find_facts(Plan *plan);

/* groups.c */
void plan_find_groups(Plan *plan);

/* windows.c: for a node whose stride, and whose operands' spacings, are known. */
Spacing plan_find_spacing(const Gang *gang, const IrNode *node);

/* strides.c */
void plan_find_strides(const Plan *plan, Gang *gang);

/* survey.c: what the code for a gang would be like. Weighted sums count a loop's contents once for each iteration. */
typedef struct Survey {
    const Plan *plan;
    Gang gang;
    int64_t size, control_size; /* the second is the same for any gang */
    double cost;                /* weighted instructions, for comparing gangs of equal size */
    double time, scalar_time;   /* for one part's threads: as vectors, and one after another */
    double along[2];            /* weighted accesses that are contiguous along x, and along y but not x */
    int loop_registers;         /* the most that one innermost loop carries from one iteration to the next */
    int straight_registers;     /* the most that are live at once outside loops */
    bool has_loops, has_divergent_loops;
    bool streams_in_loops; /* each lane walks through memory of its own */
    bool has_columns;      /* an access that is contiguous along y, and scattered along x */
} Survey;

Survey plan_survey(const Plan *plan, Gang gang);

/* short_lanes.c: the short_bits with which the gang gives the same results, and gains. */
int plan_find_short_lanes(const Plan *plan, Gang *gang);

/* gang.c: the axes, the gangs and the tile. Unless the effort is low, it returns the survey of a single part. */
Survey plan_choose_gangs(Plan *plan);
/* Makes scalar code of a plan that has been chosen. */
void plan_choose_scalar(Plan *plan);

/* streams.c */
void plan_find_streams(Plan *plan);

/* reductions.c */
void plan_find_reductions(Plan *plan);

/* queues.c */
void plan_find_queue(Plan *plan);

/* callees.c */
void plan_find_callees(Plan *plan);

/* describe.c: for ISAREK_DUMP. */
void plan_dump(const Plan *plan);
