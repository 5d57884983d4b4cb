/* A rewriter that folds as it builds. It is a pass by itself, and unrolling is built on it. */
#pragma once

#include "core/ir/passes/pass.h"

typedef struct Folder {
    IrRewriter rewriter;
    struct Numbered **buckets; /* the values that are visible here */
    size_t bucket_count;
    struct FoldedVariable *variables; /* by the old id of an IR_LOCAL */
    LIST(struct FoldUndo *) undos;
    unsigned barriers; /* passed so far */
    bool regroups_ids; /* it gathers the two halves of a global id within a longer sum */
    unsigned *stores;  /* by a memory's id: a count that every store to it raises */
} Folder;

/* The rule must call fold_node for whatever it does not build itself. `size` is about how many nodes it will build. */
void folder_begin(Folder *folder, Arena *arena, const IrKernel *old, IrRule *rule, size_t size);
IrNode *fold_node(IrRewriter *rewriter, const IrNode *old);
/* A constant that equal ones will be recognised by. */
IrNode *fold_constant(Folder *folder, IrType type, int64_t value);

/* For code that is built and then thrown away: forgets all that was learnt since the mark. */
size_t folder_mark(const Folder *folder);
void folder_forget(Folder *folder, size_t mark);
