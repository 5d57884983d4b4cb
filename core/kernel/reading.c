/* Making readings, and keeping the latest ones with the kernel's code. */
#include "core/kernel/reading.h"

#include "core/kernel/check/check.h"

#include <stdlib.h>
#include <string.h>

enum { SHELF_READINGS = 32 };

/* The most recently used comes first. */
typedef struct Shelf {
    Reading *readings[SHELF_READINGS];
    size_t count;
} Shelf;

static void variant_destroy(Variant *variant) {
    arena_release(&variant->lowered.arena);
    free(variant);
}

void reading_release(Reading *reading) {
    if (--reading->references > 0)
        return;
    for (Variant *variant = reading->variants, *next = NULL; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    captures_release(&reading->captures);
    arena_release(&reading->arena);
    free(reading);
}

Variant *reading_lower(Vm *vm, Reading *reading, const int32_t block[3], bool has_threads, Diag *diag) {
    Variant *variant = memory_alloc(sizeof *variant);
    variant->request = reading->request;
    variant->request.has_threads = has_threads;
    memcpy(variant->request.block, block, sizeof variant->request.block);
    if (!lower_kernel(vm, reading->checked, &variant->request, &variant->lowered, diag)) {
        variant_destroy(variant);
        return NULL;
    }
    variant->next = reading->variants;
    return reading->variants = variant;
}

/* In the widest block, the most tests of thread_idx_x are ones that whole warps share. */
static bool survives_trial(Vm *vm, const Reading *reading, Diag *diag) {
    LowerRequest request = {reading->request.name, reading->request.span, {1024, 1, 1}, .is_trial = true};
    Lowered trial = {0};
    bool survives = lower_kernel(vm, reading->checked, &request, &trial, diag);
    arena_release(&trial.arena);
    return survives;
}

static Reading *reading_create(Vm *vm, Value closure, Diag *diag) {
    const Expr *syntax = closure_syntax(closure);
    Reading *reading = memory_alloc(sizeof *reading);
    reading->references = 1;
    reading->captures.arena = &reading->arena;
    reading->request =
        (LowerRequest){.name = syntax->kernel.name ? syntax->kernel.name : "kernel", .span = syntax->span};
    reading->checked = kcheck_kernel(vm, &reading->captures, capture_root(&reading->captures, closure, false), diag);
    if (reading->checked && survives_trial(vm, reading, diag))
        return reading;
    reading_release(reading);
    return NULL;
}

static void shelf_destroy(void *data) {
    Shelf *shelf = data;
    for (size_t i = 0; i < shelf->count; i++)
        reading_release(shelf->readings[i]);
    free(shelf);
}

static const ForeignClass shelf_class = {.name = "shelf", .destroy = shelf_destroy};

static Shelf *shelf_of(Vm *vm, Value closure) {
    Value *memo = closure_memo(closure);
    if (!*memo)
        *memo = vm_foreign(vm, &shelf_class, memory_alloc(sizeof(Shelf)), sizeof(Shelf));
    return as_foreign(*memo)->data;
}

Reading *reading_find(Vm *vm, Value closure, Diag *diag) {
    Shelf *shelf = shelf_of(vm, closure);
    size_t place = 0;
    while (place < shelf->count && !captures_refresh(&shelf->readings[place]->captures, closure))
        place++;
    Reading *reading = place < shelf->count ? shelf->readings[place] : reading_create(vm, closure, diag);
    if (!reading)
        return NULL;
    if (place == SHELF_READINGS)
        reading_release(shelf->readings[--place]);
    else if (place == shelf->count)
        shelf->count++;
    memmove(shelf->readings + 1, shelf->readings, place * sizeof *shelf->readings);
    shelf->readings[0] = reading;
    reading->references++;
    return reading;
}
