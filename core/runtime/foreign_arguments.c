/* A launch's arguments become slots, with the lengths among them, and each slot is converted for its parameter. */
#include "core/runtime/foreign_arguments.h"

#include "core/ir/eval.h"

#include <inttypes.h>

typedef struct Slot {
    ForeignArgument argument;
    size_t number; /* of the argument that it comes from, counting from 1 */
    bool is_length;
} Slot;

typedef struct Fitter {
    Arena *arena;
    const ForeignRequest *request;
    const Signature *signature;
    LIST(Slot) slots;
    Diag *diag;
} Fitter;

static void add_slots(Fitter *fitter, unsigned wanted) {
    const ForeignRequest *request = fitter->request;
    for (size_t i = 0; i < request->argument_count; i++) {
        const Vector *vector = request->arguments[i].vector;
        if (wanted & (vector ? TAKES_VECTOR : TAKES_NUMBER))
            LIST_PUSH(fitter->arena, &fitter->slots, (Slot){request->arguments[i], i + 1, false});
        if (vector && request->injects_lengths && wanted & TAKES_NUMBER)
            LIST_PUSH(fitter->arena, &fitter->slots,
                      (Slot){{.type = IR_INT32, .integer = vector->shape.length}, i + 1, true});
    }
}

static unsigned class_of(const ForeignArgument *argument) {
    return argument->vector ? TAKES_VECTOR : ir_type_is_float(argument->type) ? TAKES_FLOAT : TAKES_INTEGER;
}

static const char *describe_slot(Arena *arena, const Slot *slot) {
    const ForeignArgument *argument = &slot->argument;
    if (slot->is_length)
        return arena_printf(arena, "the length of argument %zu", slot->number);
    if (argument->vector)
        return arena_printf(arena, "argument %zu, a vector of %s", slot->number, argument->vector->kind->name);
    if (class_of(argument) == TAKES_FLOAT)
        return arena_printf(arena, "argument %zu, a float", slot->number);
    return arena_printf(arena, "argument %zu, the integer %" PRId64, slot->number, argument->integer);
}

static bool explain(const Fitter *fitter, bool may_be_misplaced) {
    const Signature *signature = fitter->signature;
    Buffer list = {0};
    for (size_t i = 0; i < signature->parameters.count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", signature->parameters.items[i].declaration);
    diag_note(fitter->diag, "it takes (%s)", buffer_text(&list));
    buffer_release(&list);
    if (signature->vectors_come_first)
        diag_note(fitter->diag, "vectors go to bindings 0, 1, … in order, and numbers to the push constants in order");
    if (may_be_misplaced && fitter->slots.count > fitter->request->argument_count)
        diag_hint(fitter->diag, "each vector also passes its length as an int, unless ~inject_lengths:false");
    return false;
}

static bool check_parameters(const Fitter *fitter) {
    const char *kernel = fitter->request->code.kernel_name;
    const ForeignParameter *parameters = fitter->signature->parameters.items;
    size_t wanted = fitter->signature->parameters.count, given = fitter->slots.count;
    for (size_t i = 0; i < wanted; i++)
        if (!parameters[i].takes)
            return diag_error(fitter->diag, NO_SPAN,
                              "the parameter `%s` of %s cannot be passed: a launch has only vectors and numbers",
                              parameters[i].declaration, kernel);
    if (wanted == given)
        return true;
    const char *detail = given < wanted
                             ? arena_printf(fitter->arena, "nothing is left for `%s`", parameters[given].declaration)
                             : arena_printf(fitter->arena, "there is no place for %s",
                                            describe_slot(fitter->arena, &fitter->slots.items[wanted]));
    diag_error(fitter->diag, NO_SPAN, "%s has %zu parameter%s, but is given %zu: %s", kernel, wanted,
               wanted == 1 ? "" : "s", given, detail);
    return explain(fitter, true);
}

/* Records may be read as anything, complex numbers as their floats, and bools and narrow numbers as words, which is how
 * GLSL reaches them. */
static bool elements_fit(const Kind *given, const Kind *wanted) {
    if (!wanted || given == wanted || given->decl)
        return true;
    if (given->tag == KIND_COMPLEX)
        return given->parts.items[0].kind == wanted;
    return (given->tag == KIND_BOOL || scalar_is_narrow(given->scalar)) && wanted->scalar == SCALAR_INT32;
}

static bool integer_fits(int64_t integer, size_t size, bool is_signed) {
    if (size >= sizeof integer)
        return true;
    int64_t half = INT64_C(1) << (8 * size - 1);
    return integer >= -half && integer < (is_signed ? half : 2 * half);
}

static bool convert(const ForeignArgument *argument, const ForeignParameter *parameter, ForeignValue *value) {
    if (!(parameter->takes & class_of(argument)))
        return false;
    if (argument->vector) {
        *value = (ForeignValue){.is_vector = true, .size = vector_size(argument->vector)};
        return elements_fit(argument->vector->kind, parameter->element);
    }
    value->size = parameter->size ? parameter->size : ir_type_size(argument->type);
    if (class_of(argument) == TAKES_FLOAT) {
        value->bits = ir_float_bits(value->size == sizeof(float) ? IR_FLOAT32 : IR_FLOAT64, argument->real);
        return value->size >= sizeof(float);
    }
    value->bits = argument->integer;
    return integer_fits(argument->integer, value->size, parameter->is_signed);
}

ForeignValue *foreign_arguments_fit(Arena *arena, const ForeignRequest *request, const Signature *signature,
                                    Diag *diag) {
    Fitter fitter = {.arena = arena, .request = request, .signature = signature, .diag = diag};
    if (signature->vectors_come_first)
        add_slots(&fitter, TAKES_VECTOR);
    add_slots(&fitter, signature->vectors_come_first ? TAKES_NUMBER : TAKES_VECTOR | TAKES_NUMBER);
    if (!check_parameters(&fitter))
        return NULL;
    ForeignValue *values = ARENA_ARRAY(arena, ForeignValue, fitter.slots.count);
    for (size_t i = 0; i < fitter.slots.count; i++) {
        const ForeignParameter *parameter = &signature->parameters.items[i];
        if (!convert(&fitter.slots.items[i].argument, parameter, &values[i])) {
            diag_error(diag, NO_SPAN, "the parameter `%s` of %s cannot take %s", parameter->declaration,
                       request->code.kernel_name, describe_slot(arena, &fitter.slots.items[i]));
            explain(&fitter, !(fitter.slots.items[i].argument.vector && parameter->takes & TAKES_VECTOR));
            return NULL;
        }
    }
    return values;
}
