/* A kernel from its definition to its launches: check once, lower once for each sort of launch, and then only read
 * the arguments and captures. */
#include "core/kernel/kernel.h"

#include "core/kernel/arguments.h"
#include "core/kernel/check/check.h"
#include "core/kernel/specialisation.h"
#include "core/kernel/tables.h"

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

const char *kernel_parameter_name(const Kernel *kernel, size_t index) {
    const KVariableList *params = &kernel->specialisations.items[0]->checked->params;
    return index < params->count ? params->items[index]->name : NULL;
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

static bool forms_hold(const Variant *variant) {
    for (size_t i = 0; i < variant->lowered.vectors.count; i++) {
        const Input *input = &variant->lowered.vectors.items[i];
        if (!input->table && value_vector(input_value(input, variant->signature.leaves))->form != input->form)
            return false;
    }
    return true;
}

static bool serves(Variant *variant, const KernelRequest *request) {
    return variant->signature.outlines && has_block(variant, request->block) &&
           variant->request.has_threads == (request->threads != NULL) && signature_take(&variant->signature, request) &&
           pins_hold(variant) && forms_hold(variant);
}

/* The arguments close the kernel's types only while it is lowered. */
static Variant *lower_for_launch(Vm *vm, Specialisation *specialisation, const KernelRequest *request, Diag *diag) {
    Arena scratch = {0};
    KTypeTrail trail = {0};
    KTypes types = ktypes_of_session(vm, &scratch, &trail);
    LaunchSignature signature = {0};
    Variant *variant = NULL;
    if (signature_make(&signature, request, diag) &&
        arguments_match(&types, specialisation->checked, specialisation->request.name, request, &signature, diag))
        variant = specialisation_lower(vm, specialisation, request->block, request->threads ? FOR_THREADS : FOR_GRID,
                                       signature, diag);
    else
        arena_release(&signature.arena);
    ktype_undo(&trail, 0);
    arena_release(&scratch);
    if (!variant)
        return NULL;
    Lowered *lowered = &variant->lowered;
    variant->scalars = ARENA_ARRAY(&lowered->arena, IrBits, lowered->scalars.count);
    variant->vectors = ARENA_ARRAY(&lowered->arena, Vector *, lowered->vectors.count);
    return variant;
}

static bool bind_vectors(Vm *vm, Variant *variant, Diag *diag) {
    for (size_t i = 0; i < variant->lowered.vectors.count; i++) {
        const Input *input = &variant->lowered.vectors.items[i];
        Table *table = input->table;
        Value value = table && table->constants ? VALUE_UNIT : input_value(input, variant->signature.leaves);
        if (table && !table_refresh(vm_runtime(vm), table, value, diag))
            return false;
        variant->vectors[i] = table ? table->vector : as_foreign(value)->data;
    }
    return true;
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
    if (!bind_vectors(vm, variant, diag))
        return false;
    const Lowered *lowered = &variant->lowered;
    for (size_t i = 0; i < lowered->scalars.count; i++)
        if (!input_scalar(&lowered->scalars.items[i], request, &variant->signature, &variant->scalars[i]))
            return input_refuse(&lowered->scalars.items[i], lowered->ir->params.items[i].name, specialisation->checked,
                                kernel_name(kernel), request, &variant->signature, diag);
    if (!lowered_widenings_are_exact(lowered, variant->scalars, diag))
        return false;
    *call = (KernelCall){lowered->ir, variant->scalars, variant->vectors, &specialisation->is_checked};
    return true;
}

const IrKernel *kernel_example(Vm *vm, Kernel *kernel, const int32_t block[3], bool is_plain, Diag *diag) {
    Specialisation *specialisation = current_specialisation(vm, kernel, diag);
    if (!specialisation)
        return NULL;
    for (const Variant *variant = specialisation->variants; variant; variant = variant->next)
        if (!variant->signature.outlines && variant->request.is_plain == is_plain && has_block(variant, block) &&
            pins_hold(variant))
            return variant->lowered.ir;
    const Variant *variant = specialisation_lower(vm, specialisation, block, is_plain ? FOR_PLAIN_TEXT : FOR_GRID,
                                                  (LaunchSignature){0}, diag);
    return variant ? variant->lowered.ir : NULL;
}
