/* Applications: matching arguments to parameters by label, as OCaml does, and direct launches of kernels. */
#include "core/types/elaborate.h"
#include "core/types/infer.h"
#include "core/types/sarek.h"

#include <string.h>

/* In the order of Execute.launch's parameters. */
static const char *const launch_labels[] = {"device", "grid", "block", "threads"};

typedef struct Call {
    Infer *infer;
    Expr *expr;
    Type *function_type;
    bool *is_taken;      /* for each written argument */
    size_t next;         /* the first that is not */
    bool ignores_labels; /* a full application without any labels goes by position */
    ExprList ordered;    /* one for each parameter passed so far; NULL where it is left for later */
    TypeList omitted;    /* the arrows of those */
    bool is_as_written;
} Call;

NameList labels_of(Infer *infer, Type *type) {
    NameList labels = {0};
    for (size_t i = 0; sarek_is_launchable(infer, type) && i < COUNT_OF(launch_labels); i++)
        LIST_PUSH(infer->arena, &labels, launch_labels[i]);
    for (type = type_expand(infer, type); type->tag == TYPE_ARROW; type = type_expand(infer, type->args.items[1]))
        if (type->label.kind != LABEL_NONE)
            LIST_PUSH(infer->arena, &labels, type->label.name);
    return labels;
}

static bool has_optional_head(Infer *infer, Type *type) {
    return type_expand(infer, type)->label.kind == LABEL_OPTIONAL;
}

static bool is_inferred(const Expr *expr) {
    if (expr->kind == EXPR_SEQUENCE)
        return is_inferred(expr->parts.items[expr->parts.count - 1]);
    if (expr->kind == EXPR_LET_ITEM)
        return expr->let_item.item->kind == ITEM_OPEN && is_inferred(expr->let_item.body);
    if (expr->kind == EXPR_IF)
        return expr->branch.otherwise && is_inferred(expr->branch.then) && is_inferred(expr->branch.otherwise);
    return expr->kind == EXPR_VAR || expr->kind == EXPR_APPLY || expr->kind == EXPR_FIELD || expr->kind == EXPR_TYPED;
}

bool check_argument(Infer *infer, Expr *expr, Type *expected) {
    Type *wanted = type_expand(infer, expected);
    if (wanted->overload == OVERLOAD_CODE && expr->kind == EXPR_FUN)
        return resolve_kernel_function(infer, expr);
    if (wanted->tag != TYPE_ARROW || wanted->label.kind != LABEL_NONE || !is_inferred(expr))
        return check_expr(infer, expr, expected);
    Type *found = infer_expr(infer, expr), *rest = found;
    if (!found)
        return false;
    ExprList nones = {0};
    for (; has_optional_head(infer, rest); rest = type_expand(infer, rest)->args.items[1])
        LIST_PUSH(infer->arena, &nones, elaborate_option(infer, NULL, expr->span));
    if (nones.count == 0 || !type_unify(infer, rest, expected, &expr->span))
        return expect(infer, expr, found, expected);
    /* The function gets its Nones only together with the argument after them. */
    LIST_PUSH(infer->arena, &nones, NULL);
    expr->elaborated = elaborate_call(infer, arena_copy(infer->arena, expr, sizeof *expr), found, &nones, expr->span);
    return true;
}

static bool is_full_without_labels(Infer *infer, const Expr *expr, Type *type) {
    size_t required = 0;
    bool has_labels = false;
    for (type = type_expand(infer, type); type->tag == TYPE_ARROW; type = type_expand(infer, type->args.items[1])) {
        required += type->label.kind != LABEL_OPTIONAL;
        has_labels |= type->label.kind == LABEL_NAMED;
    }
    for (size_t i = 0; has_labels && i < expr->apply.args.count; i++)
        if (expr->apply.args.items[i].label.kind != LABEL_NONE)
            return false;
    return has_labels && required == expr->apply.args.count && type->tag != TYPE_VAR;
}

/* The first argument not yet taken that has this label's name, or like it none. */
static Arg *find_argument(const Call *call, Label label) {
    for (size_t i = call->next; i < call->expr->apply.args.count; i++) {
        Arg *arg = &call->expr->apply.args.items[i];
        bool is_plain = arg->label.kind == LABEL_NONE;
        if (!call->is_taken[i] &&
            (label.kind == LABEL_NONE ? is_plain : !is_plain && strcmp(arg->label.name, label.name) == 0))
            return arg;
    }
    return NULL;
}

static bool pass_argument(Call *call, Arg *arg, const Type *arrow) {
    Infer *infer = call->infer;
    size_t index = arg - call->expr->apply.args.items;
    bool is_wrapped = arrow->label.kind == LABEL_OPTIONAL && arg->label.kind != LABEL_OPTIONAL;
    Type *param = arrow->args.items[0];
    if (!check_argument(infer, arg->value, is_wrapped ? type_expand(infer, param)->args.items[0] : param)) {
        explain_argument(infer, call->expr, arg, call->function_type);
        return false;
    }
    call->is_as_written &= !is_wrapped && index == call->ordered.count;
    LIST_PUSH(infer->arena, &call->ordered,
              is_wrapped ? elaborate_option(infer, arg->value, arg->value->span) : arg->value);
    call->is_taken[index] = true;
    while (call->next < call->expr->apply.args.count && call->is_taken[call->next])
        call->next++;
    return true;
}

static bool pass_parameter(Call *call, Type *arrow) {
    Infer *infer = call->infer;
    bool is_optional = arrow->label.kind == LABEL_OPTIONAL;
    Arg *arg = find_argument(call, call->ignores_labels && !is_optional ? (Label){0} : arrow->label);
    if (arg)
        return pass_argument(call, arg, arrow);
    call->is_as_written = false;
    bool is_defaulted = is_optional && find_argument(call, (Label){0});
    LIST_PUSH(infer->arena, &call->ordered, is_defaulted ? elaborate_option(infer, NULL, call->expr->span) : NULL);
    if (!is_defaulted)
        LIST_PUSH(infer->arena, &call->omitted, arrow);
    return true;
}

/* The option that Execute.launch gets for one of a launch's labels. */
static Expr *pass_launch_label(Call *call, const char *name) {
    Infer *infer = call->infer;
    Label label = {LABEL_OPTIONAL, name};
    Arg *arg = find_argument(call, label);
    if (!arg)
        return elaborate_option(infer, NULL, call->expr->span);
    Type *type = strcmp(name, "device") == 0 ? type_primitive(infer, PRIMITIVE_DEVICE)
                                             : overload_new(infer, OVERLOAD_SIZE, &call->expr->span);
    Type *arrow = type_arrow(infer, label, type_applied(infer, PRIMITIVE_OPTION, type), type);
    return pass_argument(call, arg, arrow) ? call->ordered.items[call->ordered.count - 1] : NULL;
}

/* All that the labels left over, of any types: the launch checks them against the kernel. */
static bool pass_launch_values(Call *call, ExprList *values) {
    Infer *infer = call->infer;
    for (size_t i = call->next; i < call->expr->apply.args.count; i++) {
        Arg *arg = &call->expr->apply.args.items[i];
        if (call->is_taken[i])
            continue;
        if (arg->label.kind != LABEL_NONE)
            return explain_label(infer, arg, "a launch", type_primitive(infer, PRIMITIVE_KERNEL));
        const Expr *value = arg->value;
        bool is_for_kernels = value->kind == EXPR_VAR && infer->checker->loader.is_kernel_name(value->var.path.name);
        if (!(is_for_kernels ? infer_expr : infer_data)(infer, arg->value))
            return false;
        LIST_PUSH(infer->arena, values, arg->value);
    }
    return true;
}

static Type *launch(Call *call, Expr *kernel) {
    Infer *infer = call->infer;
    Span span = call->expr->span;
    ExprList arguments = {0}, values = {0};
    LIST_PUSH(infer->arena, &arguments, kernel);
    for (size_t i = 0; i < COUNT_OF(launch_labels); i++) {
        Expr *option = pass_launch_label(call, launch_labels[i]);
        if (!option)
            return NULL;
        LIST_PUSH(infer->arena, &arguments, option);
    }
    Expr *function = pass_launch_values(call, &values) ? elaborate_library_value(infer, "Execute.launch", span) : NULL;
    if (!function)
        return NULL;
    LIST_PUSH(infer->arena, &arguments, elaborate_array(infer, values, span));
    call->expr->elaborated = elaborate_call(infer, function, NULL, &arguments, span);
    return type_primitive(infer, PRIMITIVE_UNIT);
}

bool is_launcher(Infer *infer, Type *type) {
    NameList labels = labels_of(infer, type);
    for (size_t i = 0; type_expand(infer, type)->tag == TYPE_ARROW && i < labels.count; i++)
        if (strcmp(labels.items[i], "threads") == 0 || strcmp(labels.items[i], "grid") == 0)
            return true;
    return false;
}

bool check_as_launcher(Infer *infer, Expr *kernel, Type *expected) {
    Expr *function = elaborate_forwarder(infer, arena_copy(infer->arena, kernel, sizeof *kernel), expected);
    kernel->elaborated = function;
    return check_expr(infer, function, expected);
}

/* A function of unknown type takes its arguments as they are written. */
static Type *assume_arrow(Call *call, Type *type) {
    Infer *infer = call->infer;
    Label label = call->expr->apply.args.items[call->next].label;
    Type *arrow = type_arrow(infer, label, type_parameter(infer, label), type_variable(infer));
    return type_unify(infer, arrow, type, &call->expr->span) ? arrow : type;
}

static Type *apply(Call *call) {
    Infer *infer = call->infer;
    Expr *expr = call->expr;
    Type *type = call->function_type;
    while (call->next < expr->apply.args.count) {
        type = type_expand(infer, type);
        if (call->omitted.count == 0 && sarek_is_launchable(infer, type))
            return launch(call,
                          elaborate_call(infer, expr->apply.function, call->function_type, &call->ordered, expr->span));
        if (type->tag == TYPE_VAR)
            type = assume_arrow(call, type);
        if (type->tag != TYPE_ARROW) {
            explain_surplus(infer, expr, &expr->apply.args.items[call->next], call->function_type);
            return NULL;
        }
        if (!pass_parameter(call, type))
            return NULL;
        type = type->args.items[1];
    }
    if (!call->is_as_written)
        expr->elaborated = elaborate_call(infer, expr->apply.function, call->function_type, &call->ordered, expr->span);
    expr->apply.is_deferred = call->ordered.count > 0 && !call->ordered.items[0];
    for (size_t i = call->omitted.count; i-- > 0;)
        type = type_arrow(infer, call->omitted.items[i]->label, call->omitted.items[i]->args.items[0], type);
    return type;
}

bool check_apply(Infer *infer, Expr *expr, Type *expected) {
    Call call = {.infer = infer, .expr = expr, .is_as_written = true};
    if (!(call.function_type = infer_expr(infer, expr->apply.function)))
        return false;
    Binder *labelled = sarek_labelled_form(infer, expr);
    if (labelled) {
        expr->apply.function->var.binder = labelled;
        call.function_type = type_instantiate(infer, labelled->type, &expr->span);
    }
    call.is_taken = ARENA_ARRAY(infer->arena, bool, expr->apply.args.count);
    call.ignores_labels = is_full_without_labels(infer, expr, call.function_type);
    Type *result = apply(&call);
    return result && expect(infer, expr, result, expected);
}
