/* The passes, and the pieces that they share. Each pass's file opens with what it does. */
#pragma once

#include "core/ir/passes.h"
#include "core/ir/rewrite.h"

/* Takes a finished kernel, and returns it or another in the arena. */
typedef IrKernel *IrPass(Arena *arena, IrKernel *kernel, const IrTarget *target);

IrPass pass_expand_calls;
IrPass pass_guard_steps, pass_count_loops, pass_rotate_loops, pass_unroll, pass_rebase_loops, pass_split_edges,
    pass_split_counters, pass_scalarise, pass_if_convert, pass_fold, pass_merge_stores, pass_enumerate,
    pass_hoist_checks, pass_promote, pass_networks;
IrPass pass_prints, pass_sink, pass_warps, pass_agree, pass_polls, pass_unroll_exits, pass_work_around, pass_reports,
    pass_flatten_block, pass_halves, pass_float_atomics, pass_memory, pass_interleave;

/* Drops the checks that are proved, and folds what the block's shape decides. */
IrKernel *apply_proofs(Arena *arena, const IrKernel *kernel, const IrTarget *target, const IrVariant *variant);
/* Whether pass_agree could take a thread into a branch, or an iteration, that its own values rule out. */
bool threads_may_disagree(IrKernel *kernel);
/* Whether a race could give a thread, after a barrier, another's value in place of one that it had before. */
bool shared_values_may_change(const IrKernel *kernel);
/* Folding can show that all of a block's threads read one element, after the proofs were accepted without that. */
bool undoes_proofs(IrKernel *original, IrKernel *folded);
bool has_window_loops(const IrKernel *kernel, const IrTarget *target);
bool enumeration_may_help(const IrKernel *kernel, const IrTarget *target);
bool lacks_float_atomics(const IrKernel *kernel, const IrTarget *target);
bool lacks_half_conversions(const IrKernel *kernel, const IrTarget *target);
bool interleaving_pays(const IrKernel *kernel, const IrTarget *target);

/* Whether it is a division or a square root that is worth a branch to avoid. */
bool is_slow_on_gpus(const IrNode *node);
/* Whether there is a loop inside the branch or loop. */
bool holds_loop(const IrNode *node);

/* How many copies of a while loop a GPU should get, which is 1 if it is not to be unrolled. Deducts their size. */
int take_copies_of_while(const IrNode *loop, int most, int64_t *growth_left);
/* Leaves the builder at the end of the last copy, where the variable that is returned must be set for another round. */
IrNode *enter_unrolled_while(IrRewriter *rewriter, const IrNode *loop, int copies, bool is_peeled);

/* Which threads must be at a node together. */
typedef enum Team { TEAM_THREAD, TEAM_WARP, TEAM_BLOCK, TEAM_COUNT } Team;

Team team_of(const IrNode *node);
/* Whether any thread may write what another reads there. */
bool others_may_write(const IrKernel *kernel, const IrMemory *memory);
/* The first thread's value, for the whole team, all of which must be here. */
IrNode *team_broadcast(IrBuilder *builder, Team team, IrNode *value);

/* A shared array of int32s for the passes' own use, with at least that length. Its contents last from one barrier to
 * the next but one: a user begins with a barrier, so that the previous user has finished reading. */
IrMemory *scratch_memory(IrBuilder *builder, uint32_t length);
/* Passes a value of any type between threads, one int32 at a time. */
IrNode *move_by_words(IrBuilder *builder, IrNode *value, IrNode *(*move)(IrBuilder *, IrNode *word, IrNode *from),
                      IrNode *from);
/* A value's bits as int32s, the low one first. Returns how many. */
int split_into_words(IrBuilder *builder, IrNode *value, IrNode *words[2]);
IrNode *join_words(IrBuilder *builder, IrType type, IrNode *const words[2]);

/* The conjunction of two conditions, where NULL stands for true. */
IrNode *both_hold(IrBuilder *builder, IrNode *a, IrNode *b);
/* A pure invariant of a loop, computed here, before it. Its proofs were about the loop's body, and are dropped. */
IrNode *rewrite_before(IrRewriter *rewriter, const IrNode *node, const IrNode *loop);
/* As rewrite_keep, but the node has its effect only where *active holds. That is NULL while its blocks are built. */
IrNode *rewrite_when_active(IrRewriter *rewriter, const IrNode *old, IrNode **active);

/* A field of the Status, by its offset in bytes. */
IrAddress status_address(IrBuilder *builder, size_t offset);
