/* A kernel from its definition to its launches: check once, lower once for each sort of launch, and then only read
 * the arguments and captures. */
#include "core/kernel/kernel.h"

#include "core/kernel/arguments.h"
#include "core/kernel/check/check.h"

#include <stdlib.h>
#include <string.h>

/* The IR for launches with one block, and arguments of the same kinds. */
typedef struct Variant {
    struct Variant *next;
    Lowered lowered;
    LowerRequest request;
    uintptr_t *signatures; /* NULL in an example */
    size_t arg_count;
    IrBits *scalars;
    Value *vectors;
} Variant;

/* The kernel as checked for captures of certain forms. */
typedef struct Reading {
    struct Reading *next;
    Arena arena;
    Captures captures;
    Checked *checked;
    Variant *variants;
} Reading;

struct Kernel {
    Value closure;
    const char *name;
    Reading *readings;
};

/* A block in which every test that whole warps can share is one that they do share. */
static const int32_t TRIAL_BLOCK[3] = {1024, 1, 1};

static void variant_destroy(Variant *variant) {
    arena_release(&variant->lowered.arena);
    free(variant);
}

static void reading_destroy(Reading *reading) {
    for (Variant *variant = reading->variants, *next = NULL; variant; variant = next) {
        next = variant->next;
        variant_destroy(variant);
    }
    captures_release(&reading->captures);
    arena_release(&reading->arena);
    free(reading);
}

static Reading *reading_create(void) {
    Reading *reading = memory_alloc(sizeof *reading);
    reading->captures.arena = &reading->arena;
    return reading;
}

static LowerRequest lower_request(const Kernel *kernel, const int32_t block[3]) {
    return (LowerRequest){
        .name = kernel->name, .span = closure_syntax(kernel->closure)->span, .block = {block[0], block[1], block[2]}};
}

static Variant *lower_variant(Vm *vm, const Reading *reading, LowerRequest request, Diag *diag) {
    Variant *variant = memory_alloc(sizeof *variant);
    variant->request = request;
    if (lower_kernel(vm, reading->checked, &request, &variant->lowered, diag))
        return variant;
    variant_destroy(variant);
    return NULL;
}

static Reading *read_kernel(Vm *vm, const Kernel *kernel, Diag *diag) {
    Reading *reading = reading_create();
    reading->checked =
        kcheck_kernel(vm, &reading->captures, capture_root(&reading->captures, kernel->closure, false), diag);
    LowerRequest request = lower_request(kernel, TRIAL_BLOCK);
    request.is_trial = true;
    Variant *trial = reading->checked ? lower_variant(vm, reading, request, diag) : NULL;
    if (!trial) {
        reading_destroy(reading);
        return NULL;
    }
    variant_destroy(trial);
    return reading;
}

/* The reading that fits what the captures are now, with their values fresh. */
static Reading *current_reading(Vm *vm, Kernel *kernel, Diag *diag) {
    for (Reading *reading = kernel->readings; reading; reading = reading->next)
        if (captures_refresh(&reading->captures, kernel->closure))
            return reading;
    Reading *reading = read_kernel(vm, kernel, diag);
    if (reading) {
        reading->next = kernel->readings;
        kernel->readings = reading;
    }
    return reading;
}

Kernel *kernel_define(Vm *vm, Value closure, Diag *diag) {
    const char *name = closure_syntax(closure)->kernel.name;
    Kernel *kernel = memory_alloc(sizeof *kernel);
    *kernel = (Kernel){.closure = closure, .name = name ? name : "kernel"};
    if (current_reading(vm, kernel, diag))
        return kernel;
    kernel_destroy(kernel);
    return NULL;
}

bool kernel_check_helper(Vm *vm, Value closure, Diag *diag) {
    if (!value_is(closure, OBJECT_CLOSURE))
        return true;
    Reading *reading = reading_create();
    bool is_sound = kcheck_function(vm, &reading->captures, capture_root(&reading->captures, closure, false), diag);
    reading_destroy(reading);
    return is_sound;
}

void kernel_trace(Vm *vm, Kernel *kernel) {
    vm_mark(vm, kernel->closure);
}

void kernel_destroy(Kernel *kernel) {
    for (Reading *reading = kernel->readings, *next = NULL; reading; reading = next) {
        next = reading->next;
        reading_destroy(reading);
    }
    free(kernel);
}

const char *kernel_name(const Kernel *kernel) {
    return kernel->name;
}

void kernel_describe(const Kernel *kernel, Buffer *out) {
    const KVariableList *params = &kernel->readings->checked->params;
    Arena arena = {0};
    KTypeList variables = {0};
    for (size_t i = 0; i < params->count; i++) {
        buffer_puts(out, i ? " " : "");
        if (ktype_is(params->items[i]->type, KSET(KTYPE_UNIT)))
            buffer_puts(out, "()");
        else
            buffer_printf(out, "(%s : %s)", params->items[i]->name,
                          ktype_show(&arena, params->items[i]->type, &variables));
    }
    arena_release(&arena);
}

static bool has_block(const Variant *variant, const int32_t block[3]) {
    return memcmp(variant->request.block, block, sizeof variant->request.block) == 0;
}

static bool pins_hold(const Variant *variant) {
    for (size_t i = 0; i < variant->lowered.scalars.count; i++) {
        const Input *input = &variant->lowered.scalars.items[i];
        IrBits bits = 0;
        if (input->is_pinned && !(scalar_of_value(input->capture->value, input->type, &bits) && bits == input->pinned))
            return false;
    }
    return true;
}

static bool serves(const Variant *variant, const KernelRequest *request) {
    if (!variant->signatures || variant->arg_count != request->arg_count || !has_block(variant, request->block) ||
        variant->request.has_threads != (request->threads != NULL))
        return false;
    for (size_t i = 0; i < request->arg_count; i++)
        if (variant->signatures[i] != argument_signature(request, i))
            return false;
    return pins_hold(variant);
}

static Variant *add_variant(Reading *reading, Variant *variant) {
    variant->next = reading->variants;
    return reading->variants = variant;
}

/* The arguments close the kernel's types only while it is lowered. */
static Variant *lower_for_launch(Vm *vm, const Kernel *kernel, Reading *reading, const KernelRequest *request,
                                 Diag *diag) {
    Arena scratch = {0};
    KTypeTrail trail = {0};
    LowerRequest wanted = lower_request(kernel, request->block);
    wanted.has_threads = request->threads != NULL;
    bool matches = arguments_match(&(KTypes){&scratch, &trail}, reading->checked, kernel->name, request, diag);
    Variant *variant = matches ? lower_variant(vm, reading, wanted, diag) : NULL;
    ktype_undo(&trail, 0);
    arena_release(&scratch);
    if (!variant)
        return NULL;
    Lowered *lowered = &variant->lowered;
    variant->arg_count = request->arg_count;
    variant->signatures = ARENA_ARRAY(&lowered->arena, uintptr_t, request->arg_count);
    for (size_t i = 0; i < request->arg_count; i++)
        variant->signatures[i] = argument_signature(request, i);
    variant->scalars = ARENA_ARRAY(&lowered->arena, IrBits, lowered->scalars.count);
    variant->vectors = ARENA_ARRAY(&lowered->arena, Value, lowered->vectors.count);
    return add_variant(reading, variant);
}

bool kernel_bind(Vm *vm, Kernel *kernel, const KernelRequest *request, KernelCall *call, Diag *diag) {
    Reading *reading = current_reading(vm, kernel, diag);
    if (!reading)
        return false;
    Variant *variant = reading->variants;
    while (variant && !serves(variant, request))
        variant = variant->next;
    if (!variant && !(variant = lower_for_launch(vm, kernel, reading, request, diag)))
        return false;
    const Lowered *lowered = &variant->lowered;
    for (size_t i = 0; i < lowered->scalars.count; i++)
        if (!input_scalar(&lowered->scalars.items[i], request, &variant->scalars[i]))
            return input_refuse(&lowered->scalars.items[i], reading->checked, kernel->name, request, diag);
    for (size_t i = 0; i < lowered->vectors.count; i++)
        variant->vectors[i] = input_value(&lowered->vectors.items[i], request);
    *call = (KernelCall){lowered->ir, variant->scalars, variant->vectors};
    return true;
}

const IrKernel *kernel_example(Vm *vm, Kernel *kernel, const int32_t block[3], Diag *diag) {
    Reading *reading = current_reading(vm, kernel, diag);
    if (!reading)
        return NULL;
    for (const Variant *variant = reading->variants; variant; variant = variant->next)
        if (!variant->signatures && has_block(variant, block) && pins_hold(variant))
            return variant->lowered.ir;
    Variant *variant = lower_variant(vm, reading, lower_request(kernel, block), diag);
    return variant ? add_variant(reading, variant)->lowered.ir : NULL;
}
