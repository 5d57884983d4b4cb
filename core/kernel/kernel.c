/* A kernel from its definition to its launches: check once, lower once for each sort of launch, and then only read
 * the arguments and captures. */
#include "core/kernel/kernel.h"

#include "core/kernel/arguments.h"
#include "core/kernel/check/check.h"
#include "core/kernel/specialisation.h"

#include <stdlib.h>
#include <string.h>

struct Kernel {
    Value closure;
    LIST(Specialisation *) specialisations; /* more than one only if a mutable capture has changed its form */
};

/* The specialisation that fits what the captures are now, with their values fresh. */
static Specialisation *current_specialisation(Vm *vm, Kernel *kernel, Diag *diag) {
    for (size_t i = 0; i < kernel->specialisations.count; i++)
        if (captures_refresh(&kernel->specialisations.items[i]->captures, kernel->closure))
            return kernel->specialisations.items[i];
    Specialisation *specialisation = specialisation_find(vm, kernel->closure, diag);
    if (specialisation)
        LIST_PUSH(NULL, &kernel->specialisations, specialisation);
    return specialisation;
}

Kernel *kernel_define(Vm *vm, Value closure, Diag *diag) {
    Kernel *kernel = memory_alloc(sizeof *kernel);
    kernel->closure = closure;
    if (current_specialisation(vm, kernel, diag))
        return kernel;
    kernel_destroy(kernel);
    return NULL;
}

bool kernel_check_helper(Vm *vm, Value closure, Diag *diag) {
    if (!value_is(closure, OBJECT_CLOSURE))
        return true;
    Arena arena = {0};
    Captures captures = {.arena = &arena};
    bool is_sound = kcheck_function(vm, &captures, capture_root(&captures, closure, false), diag);
    captures_release(&captures);
    arena_release(&arena);
    return is_sound;
}

void kernel_trace(Vm *vm, Kernel *kernel) {
    vm_mark(vm, kernel->closure);
}

void kernel_destroy(Kernel *kernel) {
    for (size_t i = 0; i < kernel->specialisations.count; i++)
        specialisation_release(kernel->specialisations.items[i]);
    free(kernel->specialisations.items);
    free(kernel);
}

const char *kernel_name(const Kernel *kernel) {
    return kernel->specialisations.items[0]->request.name;
}

void kernel_describe(const Kernel *kernel, Buffer *out) {
    const KVariableList *params = &kernel->specialisations.items[0]->checked->params;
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

static bool forms_hold(const Variant *variant, const KernelRequest *request) {
    for (size_t i = 0; i < variant->lowered.vectors.count; i++) {
        const Input *input = &variant->lowered.vectors.items[i];
        const Vector *vector = value_vector(input_value(input, request->args));
        if (vector && vector->form != input->form)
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
    return pins_hold(variant) && forms_hold(variant, request);
}

/* The arguments close the kernel's types only while it is lowered. */
static Variant *lower_for_launch(Vm *vm, Specialisation *specialisation, const KernelRequest *request, Diag *diag) {
    Arena scratch = {0};
    KTypeTrail trail = {0};
    KTypes types = ktypes_of_session(vm, &scratch, &trail);
    bool matches = arguments_match(&types, specialisation->checked, specialisation->request.name, request, diag);
    Variant *variant = matches ? specialisation_lower(vm, specialisation, request->block, request->threads != NULL,
                                                      request->args, diag)
                               : NULL;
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
    return variant;
}

bool kernel_bind(Vm *vm, Kernel *kernel, const KernelRequest *request, KernelCall *call, Diag *diag) {
    Specialisation *specialisation = current_specialisation(vm, kernel, diag);
    if (!specialisation)
        return false;
    Variant *variant = specialisation->variants;
    while (variant && !serves(variant, request))
        variant = variant->next;
    if (!variant && !(variant = lower_for_launch(vm, specialisation, request, diag)))
        return false;
    const Lowered *lowered = &variant->lowered;
    for (size_t i = 0; i < lowered->scalars.count; i++)
        if (!input_scalar(&lowered->scalars.items[i], request, &variant->scalars[i]))
            return input_refuse(&lowered->scalars.items[i], specialisation->checked, kernel_name(kernel), request,
                                diag);
    if (!lowered_widenings_are_exact(lowered, variant->scalars, diag))
        return false;
    for (size_t i = 0; i < lowered->vectors.count; i++)
        variant->vectors[i] = input_value(&lowered->vectors.items[i], request->args);
    *call = (KernelCall){lowered->ir, variant->scalars, variant->vectors};
    return true;
}

const IrKernel *kernel_example(Vm *vm, Kernel *kernel, const int32_t block[3], Diag *diag) {
    Specialisation *specialisation = current_specialisation(vm, kernel, diag);
    if (!specialisation)
        return NULL;
    for (const Variant *variant = specialisation->variants; variant; variant = variant->next)
        if (!variant->signatures && has_block(variant, block) && pins_hold(variant))
            return variant->lowered.ir;
    const Variant *variant = specialisation_lower(vm, specialisation, block, false, NULL, diag);
    return variant ? variant->lowered.ir : NULL;
}
