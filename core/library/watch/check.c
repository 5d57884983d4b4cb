/* The module Check, for exercises. A check that holds shows nothing, and one that fails raises Check.Failed. */
#include "core/display/element_text.h"
#include "core/library/arguments.h"
#include "core/library/library.h"
#include "core/library/watch/watched.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_ELEMENTS = 6 };

static Value fail(Vm *vm, Diag *diag) {
    diag->title = "Check.Failed";
    return vm_fail_with(vm, "Check.Failed", diag);
}

/* "5", or "(1, 2)" */
static void write_position(const Shape *shape, size_t index, Buffer *out) {
    size_t inner = (size_t)shape->length;
    buffer_puts(out, shape->rank > 1 ? "(" : "");
    for (int axis = 0; axis < shape->rank; axis++) {
        inner /= (size_t)shape->axes[axis];
        buffer_printf(out, "%s%zu", axis ? ", " : "", index / inner % (size_t)shape->axes[axis]);
    }
    buffer_puts(out, shape->rank > 1 ? ")" : "");
}

static void note_element(const Elements *expected, const Elements *found, size_t index, Diag *diag) {
    Buffer position = {0}, is = {0}, should_be = {0};
    write_position(&found->shape, index, &position);
    element_text(found->kind, elements_at(found, index), &is);
    element_text(expected->kind, elements_at(expected, index), &should_be);
    diag_note(diag, "element %s is %s, but should be %s", position.data, is.data, should_be.data);
    buffer_release(&position);
    buffer_release(&is);
    buffer_release(&should_be);
}

typedef struct Differences {
    size_t count, first[SHOWN_ELEMENTS];
    double largest;
} Differences;

static Differences compare(const Elements *expected, const Elements *found, double tolerance) {
    Differences differences = {0};
    for (size_t i = 0; elements_go_on(found, i); i++) {
        double distance =
            element_distance(expected->kind, elements_at(expected, i), found->kind, elements_at(found, i));
        if (distance <= tolerance)
            continue;
        if (differences.count < SHOWN_ELEMENTS)
            differences.first[differences.count] = i;
        differences.count++;
        differences.largest = fmax(differences.largest, distance);
    }
    return differences;
}

static Value check_equal(Vm *vm, const Value *args) {
    double tolerance = value_is_some(args[0]) ? as_float(option_value(args[0])) : 0;
    if (!isfinite(tolerance) || tolerance < 0)
        return vm_fail(vm, "Invalid_argument", "Check.equal: ~tolerance must be finite and not negative, but it is %g",
                       tolerance);
    Elements expected, found;
    if (!read_elements(vm, args[1], &expected) || !read_elements(vm, args[2], &found))
        return VALUE_RAISED;
    Diag diag = {0};
    if (!shape_equal(&expected.shape, &found.shape)) {
        diag_error(&diag, NO_SPAN, "the vector has the shape %s, but should have %s", shape_text(&found.shape).text,
                   shape_text(&expected.shape).text);
        return fail(vm, &diag);
    }
    Differences wrong = compare(&expected, &found, tolerance);
    if (elements_are_interrupted(&found))
        return vm_interrupted(vm);
    if (wrong.count == 0)
        return VALUE_UNIT;
    diag_error(&diag, NO_SPAN, "%zu of the %d elements %s wrong", wrong.count, found.shape.length,
               wrong.count == 1 ? "is" : "are");
    for (size_t i = 0; i < MIN(wrong.count, (size_t)SHOWN_ELEMENTS); i++)
        note_element(&expected, &found, wrong.first[i], &diag);
    if (wrong.largest < fmax(1e-3, 100 * tolerance))
        diag_note(&diag, "the largest difference is %.3g, and ~tolerance allows %g", wrong.largest, tolerance);
    return fail(vm, &diag);
}

/* The line of the user's that makes the most of these transactions, or no span. */
static Span costliest_line(const Profile *profile, Cost cost, uint64_t *most) {
    Span line = NO_SPAN;
    *most = 0;
    for (const KernelProfile *kernel = profile->kernels.items; kernel < profile->kernels.items + profile->kernels.count;
         kernel++) {
        for (const ProfileLine *each = kernel->lines.items; each < kernel->lines.items + kernel->lines.count; each++) {
            if (each->costs.of[cost] > *most && span_is_users(each->text)) {
                *most = each->costs.of[cost];
                line = each->text;
            }
        }
    }
    while (line.start < line.end && line.source->text[line.start] == ' ')
        line.start++;
    return line;
}

typedef struct Budget {
    const char *noun;
    Cost cost;
    Value limit; /* an int option */
} Budget;

static bool is_over(const Profile *profile, const Budget *budget) {
    return value_is_some(budget->limit) &&
           profile->total.of[budget->cost] > (uint64_t)as_int(option_value(budget->limit));
}

/* False if every budget is kept. */
static bool describe_excess(const Profile *profile, const Budget budgets[2], Diag *diag) {
    Buffer excess = {0};
    const Budget *first = NULL;
    for (const Budget *budget = budgets; budget < budgets + 2; budget++) {
        if (!is_over(profile, budget))
            continue;
        buffer_printf(&excess, "%sthe %s come to %" PRIu64 ", but ~max_%s is %" PRId64, first ? "; " : "", budget->noun,
                      profile->total.of[budget->cost], budget->noun, as_int(option_value(budget->limit)));
        first = first ? first : budget;
    }
    if (!first)
        return false;
    uint64_t most;
    Span line = costliest_line(profile, first->cost, &most);
    diag_error(diag, line, "over budget: %s", excess.data);
    diag_label(diag, line, "%" PRIu64 " of the %s", most, first->noun);
    diag_note(diag, "each is a 32-byte transaction of one warp with a vector; Kernel.profile counts them by line");
    buffer_release(&excess);
    return true;
}

static Value check_run(Vm *vm, const Value *args) {
    const Budget budgets[] = {{"loads", COST_LOAD_TRANSACTIONS, args[0]}, {"stores", COST_STORE_TRANSACTIONS, args[1]}};
    for (size_t i = 0; i < COUNT_OF(budgets); i++)
        if (value_is_some(budgets[i].limit) && as_int(option_value(budgets[i].limit)) < 0)
            return vm_fail(vm, "Invalid_argument", "Check.run: ~max_%s cannot be negative, but it is %" PRId64,
                           budgets[i].noun, as_int(option_value(budgets[i].limit)));
    Profile profile = {0};
    Diag diag = {0};
    Value result = call_watched(vm, args[2], &profile) ? VALUE_UNIT : VALUE_RAISED;
    if (profile.mistake.message)
        result = fail(vm, &profile.mistake);
    else if (result != VALUE_RAISED && describe_excess(&profile, budgets, &diag))
        result = fail(vm, &diag);
    profile_release(&profile);
    return result;
}

static const Builtin builtins[] = {
    {"Check.equal", "?tolerance:float -> expected:'a vector -> 'a vector -> unit",
     "Raises Check.Failed, naming the wrong elements, unless the vectors have one shape and no two numbers differ by "
     "more than ~tolerance, which is 0 unless given. NaN equals only NaN.",
     .call = check_equal},
    {"Check.run", "?max_loads:int -> ?max_stores:int -> (unit -> 'a) -> unit",
     "Runs the function with its launches on the Interpreter. Raises Check.Failed on a race or a read of uninitialised "
     "shared memory, or if they make more 32-byte transactions in all than a budget allows.",
     .call = check_run},
};

const LibraryModule check_module = {"Check", .types = "exception Failed of string", LIBRARY_BUILTINS(builtins)};
