/* Matching and reading a launch's arguments. Their errors have no place: the launch gives them its own. */
#include "core/kernel/arguments.h"

#include "core/kernel/check/check.h"

#include <inttypes.h>
#include <string.h>

static IrType width_of(const KernelRequest *request, size_t index) {
    return request->widths ? request->widths[index] : IR_VOID;
}

bool signature_make(LaunchSignature *signature, const KernelRequest *request, Diag *diag) {
    Arena *arena = &signature->arena;
    signature->count = request->arg_count;
    signature->outlines = ARENA_ARRAY(arena, const Outline *, request->arg_count + 1);
    signature->widths = ARENA_ARRAY(arena, IrType, request->arg_count);
    size_t leaf_count = 0;
    for (size_t i = 0; i < request->arg_count; i++) {
        signature->widths[i] = width_of(request, i);
        signature->outlines[i] = outline_survey(arena, request->args[i]);
        if (!signature->outlines[i]) {
            diag_error(diag, NO_SPAN, "an argument holds at most %d values, but argument %zu has more",
                       OUTLINE_MAX_VALUES, i + 1);
            diag_hint(diag, "keep them in a vector, which is not read again at each launch");
            return false;
        }
        leaf_count += outline_leaves(signature->outlines[i], request->args[i], NULL);
    }
    signature->leaves = ARENA_ARRAY(arena, Value, leaf_count);
    for (size_t i = 0, count = 0; i < request->arg_count; i++)
        count += outline_leaves(signature->outlines[i], request->args[i], signature->leaves + count);
    return true;
}

bool signature_take(LaunchSignature *signature, const KernelRequest *request) {
    if (signature->count != request->arg_count)
        return false;
    for (size_t i = 0, count = 0; i < request->arg_count; i++) {
        if (signature->widths[i] != width_of(request, i) || !outline_fits(signature->outlines[i], request->args[i]))
            return false;
        count += outline_leaves(signature->outlines[i], request->args[i], signature->leaves + count);
    }
    return true;
}

/* The type that an argument is taken as where the kernel leaves that open, or 0. */
static KSet preferred_type(const LaunchSignature *signature, size_t index) {
    static const KSet of_width[] = {[IR_INT32] = KSET(KTYPE_INT32),
                                    [IR_INT64] = KSET(KTYPE_INT64),
                                    [IR_FLOAT32] = KSET(KTYPE_FLOAT32),
                                    [IR_FLOAT64] = KSET(KTYPE_FLOAT64)};
    if (signature->widths[index] != IR_VOID)
        return of_width[signature->widths[index]];
    return signature->outlines[index]->sort == OUTLINE_INT64 ? KSET(KTYPE_INT64) : 0;
}

/* Of an argument that seems to hold all the others. */
static void hint_packed(Value argument, Diag *diag) {
    if (value_is(argument, OBJECT_TUPLE))
        diag_hint(diag, "arguments follow the kernel without commas, as in `k ~threads:n a b`");
    else if (value_is(argument, OBJECT_DATA) && strcmp(value_constructor(argument)->name, "::") == 0)
        diag_hint(diag, "a list of arguments is for Execute.run; a direct call is written `k ~threads:n a b`");
}

static bool check_count(Arena *arena, const Checked *checked, const char *kernel, const KernelRequest *request,
                        Diag *diag) {
    size_t wanted = checked->params.count, given = request->arg_count;
    /* The () of a kernel without parameters may be left out. */
    if (given == wanted || (given == 0 && wanted == 1 && ktype_is(checked->params.items[0]->type, KSET(KTYPE_UNIT))))
        return true;
    const char *counts =
        arena_printf(arena, "%s takes %zu argument%s, but is given %zu", kernel, wanted, wanted == 1 ? "" : "s", given);
    const KVariable *param = checked->params.items[MIN(given, wanted - 1)];
    if (given < wanted)
        diag_error(diag, NO_SPAN, "%s: the parameter %s, %s, is missing", counts, param->name,
                   ktype_with_article(arena, param->type));
    else
        diag_error(diag, NO_SPAN, "%s: %s is its last parameter", counts, param->name);
    diag_label(diag, param->span, given < wanted ? "this has no argument" : "the last parameter");
    if (given == 1)
        hint_packed(request->args[0], diag);
    else if (wanted == 1 && ktype_as(param->type, KTYPE_TUPLE))
        diag_hint(diag, "its one parameter is a tuple; parameters follow each other without commas, as in "
                        "`let%%kernel k a b = ...`");
    return false;
}

static KType *scalar_within(KType *type) {
    const KType *memory = ktype_as(type, KTYPE_MEMORY);
    return ktype_resolve(memory ? memory->parts.items[0] : type);
}

/* `wanted` is the parameter's type, or the part of it that is at fault. */
static void explain_parameter(Arena *arena, const Checked *checked, size_t index, KType *wanted, KType *given,
                              Diag *diag) {
    const KVariable *param = checked->params.items[index];
    KType *scalar = scalar_within(wanted);
    diag_label(diag, param->span, "%s", ktype_show(arena, param->type, NULL));
    bool is_written_there = span_contains(param->span, scalar->origin);
    if (span_is_users(scalar->origin) && !is_written_there)
        diag_label(diag, scalar->origin, "%s comes from here", ktype_show(arena, scalar, NULL));
    for (size_t i = 0; i < checked->params.count; i++)
        if (i != index && scalar_within(checked->params.items[i]->type) == scalar && !is_written_there) {
            diag_note(diag, "the kernel's code gives %s and %s the same type of number", checked->params.items[i]->name,
                      param->name);
            break;
        }
    ScalarType narrow = given && ktype_as(given, KTYPE_MEMORY) ? ktype_narrow_storage(given) : SCALAR_NONE;
    if (narrow && ktype_as(wanted, KTYPE_MEMORY) && (scalar->allowed & kset_element(narrow)))
        diag_note(diag, "%s is read as %s and has no atomics; it fits a parameter that has its own annotation, or none",
                  scalar_info(narrow)->name, ir_type_name(ir_type_of(narrow)));
    if (given && ktype_is(given, KSET_INTEGER) && ktype_is(wanted, KSET_FLOAT))
        diag_hint(diag, "pass a float, such as 2.0; in a list of arguments it is `Float 2.0`");
}

/* The clash may be in what the function takes or in what it gives, so each hint converts both ways. */
static void hint_conversions(KType *own, KType *data, Diag *diag) {
    if (ktype_is(own, KSET_FLOAT) && ktype_is(data, KSET_FLOAT))
        diag_hint(diag, "`Float64.of_float32 x` widens a float, and `Float64.to_float32 x` rounds one");
    else if (ktype_is(own, KSET_INTEGER) && ktype_is(data, KSET_INTEGER))
        diag_hint(diag, "`Int64.of_int n` widens an int, and `Int32.of_int n` or `Int64.to_int n` narrows one; "
                        "UInt32 is read and stored as an int64");
    else if (ktype_is_complex(own) && ktype_is_complex(data))
        diag_hint(diag, "widen the parts, as in `Complex.{ re = Float64.of_float32 z.re; im = Float64.of_float32 z.im "
                        "}`, or round them with `Float64.to_float32`");
    else if (ktype_is(own, KSET_NUMBER))
        diag_hint(diag, "convert with `float n` or `int_of_float x`; Parallel.map_to gives a vector of another kind");
}

/* The parameters of a kernel in the library mean nothing to the user, whose function is what disagrees. */
static bool refuse_function(Arena *arena, const Checked *checked, size_t index, KType *given, Diag *diag) {
    KType *wanted = scalar_within(checked->params.items[index]->type);
    const char *own = ktype_with_article(arena, wanted);
    diag_error(diag, checked->user_span, "the function takes or gives %s, where the data calls for %s", own,
               ktype_with_article(arena, scalar_within(given)));
    if (span_is_users(wanted->origin))
        diag_label(diag, wanted->origin, "%s", own);
    hint_conversions(wanted, scalar_within(given), diag);
    return false;
}

/* Of two types that do not unify: moves both to the innermost part that shows it, and returns that part's name. */
static const char *find_clash(KTypes *types, const char *name, KType **wanted, KType **given) {
    KType *a = ktype_resolve(*wanted), *b = ktype_resolve(*given);
    if (!a->is_compound || !b->is_compound || ktype_as(a, KTYPE_MEMORY) || a->allowed != b->allowed ||
        a->decl != b->decl || a->parts.count != b->parts.count)
        return name;
    for (size_t i = 0; i < a->parts.count; i++) {
        size_t kept = types->trail->count;
        if (ktype_unify(types, a->parts.items[i], b->parts.items[i]))
            continue;
        ktype_undo(types->trail, kept);
        *wanted = a->parts.items[i];
        *given = b->parts.items[i];
        return find_clash(types, ktype_part_name(types->arena, name, a, i), wanted, given);
    }
    return name;
}

static bool has_parts(const Outline *outline) {
    return outline->part_count > 0 && !(outline->decl && outline->decl->primitive == PRIMITIVE_LIST);
}

static bool match_argument(KTypes *types, const Checked *checked, const char *kernel, Value value,
                           const Outline *outline, size_t index, Diag *diag) {
    const KVariable *param = checked->params.items[index];
    OutlineReader reader = {.types = types, .has_open_ints = true, .is_argument = true};
    KType *given = ktype_of_outline(&reader, outline), *wanted = param->type;
    if (!reader.problem && !ktype_is_small(given))
        reader.problem = "more parts than a kernel's types have";
    size_t kept = types->trail->count;
    if (!reader.problem && ktype_unify(types, wanted, given))
        return true;
    ktype_undo(types->trail, kept);
    Arena *arena = types->arena;
    if (!reader.problem && !span_is_users(param->span) && checked->takes_function)
        return refuse_function(arena, checked, index, given, diag);
    const char *name = reader.problem ? param->name : find_clash(types, param->name, &wanted, &given);
    if (reader.problem && has_parts(outline))
        diag_error(diag, NO_SPAN, "the parameter %s of %s cannot take argument %zu, which holds %s", name, kernel,
                   index + 1, reader.problem);
    else
        diag_error(diag, NO_SPAN, "the parameter %s of %s is %s, but %sargument %zu %sis %s", name, kernel,
                   ktype_with_article(arena, wanted), name == param->name ? "" : "in ", index + 1,
                   name == param->name ? "" : "it ",
                   reader.problem ? reader.problem : ktype_with_article(arena, given));
    if (span_is_users(param->span))
        explain_parameter(arena, checked, index, wanted, reader.problem ? NULL : given, diag);
    if (checked->params.count == 1 && !ktype_as(param->type, KTYPE_TUPLE))
        hint_packed(value, diag);
    return false;
}

/* Vectors go first, since they say the most; then the other arguments; and last the widths that those prefer. */
bool arguments_match(KTypes *types, const Checked *checked, const char *kernel, const KernelRequest *request,
                     const LaunchSignature *signature, Diag *diag) {
    if (!check_count(types->arena, checked, kernel, request, diag))
        return false;
    for (int wants_vectors = 1; wants_vectors >= 0; wants_vectors--)
        for (size_t i = 0; i < request->arg_count; i++)
            if (outline_holds(signature->outlines[i], OUTLINE_VECTOR) == wants_vectors &&
                !match_argument(types, checked, kernel, request->args[i], signature->outlines[i], i, diag))
                return false;
    for (size_t i = 0; i < request->arg_count; i++)
        if (preferred_type(signature, i))
            ktype_narrow(types, checked->params.items[i]->type, preferred_type(signature, i));
    return true;
}

static int32_t measure_vector(const Vector *vector, const Input *input) {
    switch (input->kind) {
    case INPUT_LENGTH: return vector->shape.length;
    case INPUT_RANK: return vector->shape.rank;
    case INPUT_AXIS: return vector->shape.axes[input->axis];
    case INPUT_OFFSET: return vector->offset;
    case INPUT_STRIDE: return vector->strides[input->axis];
    default: return view_span(vector).end;
    }
}

bool input_scalar(const Input *input, const KernelRequest *request, const LaunchSignature *signature, IrBits *bits) {
    if (input->table) {
        *bits = (uint32_t)input->table->length;
        return true;
    }
    if (input->kind == INPUT_THREADS) {
        *bits = request->threads[input->axis];
        return true;
    }
    Value value = input_value(input, signature->leaves);
    if (input->kind == INPUT_VALUE)
        return scalar_of_value(value, input->type, bits);
    *bits = (uint32_t)measure_vector(value_vector(value), input);
    return true;
}

static size_t argument_with_leaf(const KernelRequest *request, const LaunchSignature *signature, size_t leaf) {
    size_t index = 0;
    for (size_t count = 0; (count += outline_leaves(signature->outlines[index], request->args[index], NULL)) <= leaf;)
        index++;
    return index;
}

bool input_refuse(const Input *input, const char *name, const Checked *checked, const char *kernel,
                  const KernelRequest *request, const LaunchSignature *signature, Diag *diag) {
    if (input->capture)
        return refuse_wide_capture(input->capture, diag);
    size_t index = argument_with_leaf(request, signature, input->argument);
    const KVariable *param = checked->params.items[index];
    bool is_whole = signature->outlines[index]->part_count == 0;
    diag_error(diag, NO_SPAN,
               "the parameter %s of %s is an int32, but argument %zu %s the integer %" PRId64 ", which does not fit",
               name, kernel, index + 1, is_whole ? "is" : "holds", as_integer(signature->leaves[input->argument]));
    if (is_whole) {
        diag_label(diag, param->span, "int32");
        diag_hint(diag, "declare it as `(%s : int64)`", param->name);
    } else {
        diag_hint(diag, "give that part the type int64");
    }
    return false;
}
