/* Making specialisations, and keeping the latest ones with the kernel's code. */
#include "core/kernel/specialisation.h"

#include "core/kernel/check/check.h"
#include "core/runtime/vector.h"

#include <stdlib.h>
#include <string.h>

enum { SHELF_SIZE = 32 };

/* The most recently used comes first. */
typedef struct Shelf {
    Specialisation *specialisations[SHELF_SIZE];
    size_t count;
} Shelf;

static void variant_destroy(Variant *variant) {
    for (size_t i = 0; i < variant->lowered.vectors.count; i++)
        if (variant->lowered.vectors.items[i].table)
            vector_destroy(variant->lowered.vectors.items[i].table->vector);
    arena_release(&variant->lowered.arena);
    arena_release(&variant->signature.arena);
    free(variant);
}

void specialisation_release(Specialisation *specialisation) {
    if (--specialisation->references > 0)
        return;
    for (Variant *variant = specialisation->variants, *next = NULL; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    captures_release(&specialisation->captures);
    arena_release(&specialisation->arena);
    free(specialisation);
}

Variant *specialisation_lower(Vm *vm, Specialisation *specialisation, const int32_t block[3], Purpose purpose,
                              LaunchSignature signature, Diag *diag) {
    Variant *variant = memory_alloc(sizeof *variant);
    variant->request = specialisation->request;
    variant->signature = signature;
    variant->request.outlines = signature.outlines;
    variant->request.args = signature.leaves;
    variant->request.has_threads = purpose == FOR_THREADS;
    variant->request.is_plain = purpose == FOR_PLAIN_TEXT;
    memcpy(variant->request.block, block, sizeof variant->request.block);
    if (!lower_kernel(vm, specialisation->checked, &variant->request, &variant->lowered, diag)) {
        variant_destroy(variant);
        return NULL;
    }
    variant->next = specialisation->variants;
    return specialisation->variants = variant;
}

/* In the widest block, the most tests of thread_idx_x are ones that whole warps share. */
static bool survives_trial(Vm *vm, const Specialisation *specialisation, Diag *diag) {
    LowerRequest request = {specialisation->request.name, specialisation->request.span, {1024, 1, 1}, .is_trial = true};
    Lowered trial = {0};
    bool survives = lower_kernel(vm, specialisation->checked, &request, &trial, diag);
    arena_release(&trial.arena);
    return survives;
}

static Specialisation *specialisation_create(Vm *vm, Value closure, Diag *diag) {
    const Expr *syntax = closure_syntax(closure);
    Specialisation *specialisation = memory_alloc(sizeof *specialisation);
    specialisation->references = 1;
    specialisation->captures.arena = &specialisation->arena;
    specialisation->request =
        (LowerRequest){.name = syntax->kernel.name ? syntax->kernel.name : "kernel", .span = syntax->span};
    specialisation->checked =
        kcheck_kernel(vm, &specialisation->captures, capture_root(&specialisation->captures, closure, false), diag);
    if (specialisation->checked && survives_trial(vm, specialisation, diag))
        return specialisation;
    specialisation_release(specialisation);
    return NULL;
}

static void shelf_destroy(void *data) {
    Shelf *shelf = data;
    for (size_t i = 0; i < shelf->count; i++)
        specialisation_release(shelf->specialisations[i]);
    free(shelf);
}

static const ForeignClass shelf_class = {.name = "shelf", .destroy = shelf_destroy};

static Shelf *shelf_of(Vm *vm, Value closure) {
    Value *memo = closure_memo(closure);
    if (!*memo)
        *memo = vm_foreign(vm, &shelf_class, memory_alloc(sizeof(Shelf)), sizeof(Shelf));
    return as_foreign(*memo)->data;
}

Specialisation *specialisation_find(Vm *vm, Value closure, Diag *diag) {
    Shelf *shelf = shelf_of(vm, closure);
    size_t place = 0;
    while (place < shelf->count && !captures_refresh(&shelf->specialisations[place]->captures, closure))
        place++;
    Specialisation *specialisation =
        place < shelf->count ? shelf->specialisations[place] : specialisation_create(vm, closure, diag);
    if (!specialisation)
        return NULL;
    if (place == SHELF_SIZE)
        specialisation_release(shelf->specialisations[--place]);
    else if (place == shelf->count)
        shelf->count++;
    memmove(shelf->specialisations + 1, shelf->specialisations, place * sizeof *shelf->specialisations);
    shelf->specialisations[0] = specialisation;
    specialisation->references++;
    return specialisation;
}
