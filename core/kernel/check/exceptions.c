/* The type exn. In a kernel it is a variant, with a constructor for each exception that the kernel mentions, so
 * exceptions are built, matched and compared as any other variant is. It grows while the kernel is being checked. */
#include "core/kernel/check/state.h"
#include "core/types/checker.h"

KType *kcheck_exception_type(KCheck *check) {
    Exceptions *exceptions = &check->exceptions;
    if (!exceptions->type) {
        TypeDecl decl = {.name = "exn", .module = "", .form = DECL_VARIANT, .primitive = PRIMITIVE_EXN};
        exceptions->decl = arena_copy(check->arena, &decl, sizeof decl);
        exceptions->type = ktype_compound(&check->types, KTYPE_VARIANT, (KTypeList){0});
        exceptions->type->decl = exceptions->decl;
    }
    return exceptions->type;
}

/* Each copy of a function makes its local exceptions anew, as each call does on the host. */
void kcheck_declare_exception(KCheck *check, const Constructor *constructor) {
    kcheck_declare(check, (KScope){.binder = constructor->stamp});
}

/* Code that only kernels can run does not capture stamps, so it takes an exception from any evaluation. */
static bool is_same_exception(const KException *a, const KException *b) {
    return a->constructor == b->constructor && a->declaration == b->declaration &&
           (a->stamp == b->stamp || !a->stamp || !b->stamp);
}

static size_t find_or_add(KCheck *check, KException wanted, Span span) {
    Exceptions *exceptions = &check->exceptions;
    KType *type = kcheck_exception_type(check);
    for (size_t i = 0; i < exceptions->all.count; i++)
        if (is_same_exception(&exceptions->all.items[i], &wanted))
            return i;
    KType *payload = kcheck_payload_type(check, wanted.constructor, span, &wanted.host_argument);
    LIST_PUSH(check->arena, &exceptions->all, wanted);
    LIST_PUSH(check->arena, &exceptions->decl->constructors, (Constructor *)wanted.constructor);
    LIST_PUSH(check->arena, &type->parts, payload);
    return exceptions->all.count - 1;
}

size_t kcheck_named_exception(KCheck *check, const Constructor *constructor, Span span) {
    KException named = {.constructor = constructor, .declaration = kcheck_find_local(check, constructor->stamp)};
    if (constructor->stamp && !named.declaration)
        named.stamp = closure_capture(check->closure->value, constructor->stamp);
    return find_or_add(check, named, span);
}

size_t kcheck_captured_exception(KCheck *check, Value exception, Span span) {
    const Constructor *constructor = value_constructor(exception);
    KException captured = {.constructor = constructor};
    if (constructor->stamp)
        captured.stamp = constructor->args.count ? as_fields(exception)[constructor->args.count] : exception;
    size_t index = find_or_add(check, captured, span);
    kcheck_can_make_exception(check, index, span);
    return index;
}

static bool is_predefined(KCheck *check, const Constructor *exception, const char *name) {
    return exception == checker_library_constructor(vm_checker(check->vm), name);
}

bool kcheck_can_make_exception(KCheck *check, size_t index, Span span) {
    const KException *exception = &check->exceptions.all.items[index];
    const Constructor *constructor = exception->constructor;
    if (!exception->host_argument ||
        !kcheck_fail(check, span, "the exception %s carries %s, which it cannot do in a kernel", constructor->name,
                     exception->host_argument))
        return !check->has_failed;
    check->is_host_only = true;
    if (is_predefined(check, constructor, "Invalid_argument"))
        diag_hint(check->diag, "`invalid_arg \"text\"` stops the launch with a message");
    else
        diag_hint(check->diag, "`failwith \"text\"` stops the launch with a message");
    diag_hint(check->diag, "an exception that a kernel catches carries numbers, bools, records or variants, as in "
                           "`exception Bad of int`");
    return false;
}

bool kcheck_is_fault(KCheck *check, const Constructor *exception) {
    static const char *const faults[] = {"Failure", "Invalid_argument", "Division_by_zero", "Assert_failure",
                                         "Kernel_fault"};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (is_predefined(check, exception, faults[i]))
            return true;
    return false;
}
