/* Checking local definitions: plain, mutable, recursive, shared, supersteps, and those of local modules. */
#include "core/kernel/check/state.h"

typedef struct Definition {
    KPattern *pattern;
    Term *value;
} Definition;

typedef struct Definitions {
    LIST(Definition) values;
    LIST(Term *) functions; /* to be checked even if nothing calls them */
} Definitions;

/* The IR names a ref or an array after the variable that it is made for. */
static void name_after(Term *value, const KVariable *variable) {
    if (value->kind == TERM_ARRAY || value->kind == TERM_ARRAY_LITERAL || value->kind == TERM_REF)
        value->text = variable->name;
    if (value->kind == TERM_REF)
        name_after(value->parts.items[0], variable);
}

static bool is_new_ref(const Term *value) {
    return value->kind == TERM_REF && !value->capture;
}

static void add_definition(KCheck *check, Definitions *definitions, Pattern *pattern, Term *value) {
    KPattern *checked = kcheck_sure_pattern(check, pattern, value);
    if (checked->kind == KPATTERN_BIND) {
        name_after(value, checked->variable);
        checked->variable->is_mutable = is_new_ref(value);
    }
    LIST_PUSH(check->arena, &definitions->values, (Definition){checked, value});
}

static void define_value(KCheck *check, Definitions *definitions, const Binding *binding, bool is_mutable) {
    Term *value = kcheck_expr_as(check, binding->value, annotated_decl(binding->pattern));
    if (is_mutable && !is_new_ref(value))
        value = term_ref(check, value, value->span);
    if (binding->pattern->kind == PATTERN_ANY)
        lint_ignored(check, value);
    add_definition(check, definitions, binding->pattern, value);
    if (value->kind == TERM_FUNCTION && expr_untyped(binding->value)->kind == EXPR_FUN)
        LIST_PUSH(check->arena, &definitions->functions, value);
}

/* An annotation gives the type of the elements, or of the array. */
static void define_shared(KCheck *check, Definitions *definitions, const Binding *binding) {
    Pattern *pattern = binding->pattern;
    KType *element = kcheck_open(check, KSET_DATA);
    if (pattern->kind == PATTERN_TYPED) {
        KType *written = kcheck_annotation(check, pattern->type);
        if (!ktype_as(written, KTYPE_MEMORY) && ktype_unify(&check->types, element, written))
            pattern = pattern->parts.items[0];
    }
    Term *array = kcheck_shared_array(check, binding->value, element);
    const TypeDecl *named = annotated_decl(binding->pattern);
    if (named && named->primitive == PRIMITIVE_NARROW)
        kcheck_expect(check, array, ktype_of_vector(&check->types, kind_number(scalar_named(named->name))), NULL);
    add_definition(check, definitions, pattern, array);
}

static void define_superstep(KCheck *check, Definitions *definitions, const Binding *binding) {
    add_definition(check, definitions, binding->pattern, kcheck_expr(check, binding->value));
    TermList args = {0};
    Span span = binding->pattern->span;
    LIST_PUSH(check->arena, &args, term_simple(check, LITERAL_UNIT, 0, span));
    Term *barrier = kcheck_intrinsic(check, intrinsic_find("barrier"), "barrier", args, span);
    LIST_PUSH(check->arena, &definitions->values,
              (Definition){kpattern_new(check, KPATTERN_ANY, barrier->type, span), barrier});
}

static void define_recursive(KCheck *check, Definitions *definitions, const Let *let) {
    const KScope *outer = check->scope;
    for (size_t i = 0; i < let->bindings.count; i++) {
        const Binding *binding = &let->bindings.items[i];
        const Pattern *name = pattern_untyped(binding->pattern);
        const Expr *value = expr_untyped(binding->value);
        if (name->kind != PATTERN_VAR || value->kind != EXPR_FUN) {
            kcheck_fail(check, binding->span, "in a kernel, `let rec` can define only functions");
            return;
        }
        kcheck_declare(
            check, (KScope){.binder = name->binder, .recursive = kfunction_new(check, value, check->closure, NULL)});
    }
    for (const KScope *entry = check->scope; entry != outer; entry = entry->outer) {
        entry->recursive->scope = check->scope;
        Term *function = kcheck_function_value(check, entry->recursive, entry->recursive->syntax->span);
        LIST_PUSH(check->arena, &definitions->functions, function);
    }
}

/* The host has resolved every name, so the bindings of `let ... and ...` cannot see each other by mistake. */
static void define_all(KCheck *check, Definitions *definitions, const Let *let) {
    if (let->kind == LET_REC) {
        define_recursive(check, definitions, let);
        return;
    }
    for (size_t i = 0; i < let->bindings.count; i++) {
        const Binding *binding = &let->bindings.items[i];
        if (let->kind == LET_SHARED)
            define_shared(check, definitions, binding);
        else if (let->kind == LET_SUPERSTEP)
            define_superstep(check, definitions, binding);
        else
            define_value(check, definitions, binding, let->kind == LET_MUTABLE);
    }
}

static void define_item(KCheck *check, Definitions *definitions, const Item *item) {
    if (item->kind == ITEM_LET)
        define_all(check, definitions, &item->definitions);
    else if (item->kind == ITEM_OPEN && item->module->kind == MODULE_PATH)
        kcheck_declare(check, (KScope){.opened = path_show(check->arena, &item->module->path)});
    else if (item->kind == ITEM_EXCEPTION && item->constructor)
        kcheck_declare_exception(check, item->constructor);
    else if (item->kind == ITEM_EXPR)
        kcheck_refuse(check, item->span, "an expression in a module");
    for (size_t i = 0; i < item->items.count; i++)
        define_item(check, definitions, item->items.items[i]);
}

/* A function that the body returns is still to be called. */
static void check_unused(KCheck *check, const Definitions *definitions, const Term *body) {
    for (size_t i = definitions->functions.count; i-- > 0 && !check->has_failed;) {
        Term *function = definitions->functions.items[i];
        KVariableList params = {0};
        if (!ktype_resolve(function->type)->callables.items[0]->function->was_called &&
            !ktype_holds(body->type, KSET(KTYPE_FUNCTION)))
            kcheck_apply_open(check, function, KSET_ANY, &params);
    }
}

static Term *check_body(KCheck *check, const Definitions *definitions, const Expr *expr, const KScope *outer) {
    Term *body = kcheck_expr_as(check, expr, check->wanted);
    check_unused(check, definitions, body);
    check->scope = outer;
    for (size_t i = definitions->values.count; i-- > 0;)
        body = term_let(check, definitions->values.items[i].pattern, definitions->values.items[i].value, body);
    return body;
}

Term *kcheck_let(KCheck *check, const Expr *expr) {
    const KScope *outer = check->scope;
    Definitions definitions = {0};
    lint_let(check, &expr->let.definitions);
    define_all(check, &definitions, &expr->let.definitions);
    return check_body(check, &definitions, expr->let.body, outer);
}

Term *kcheck_let_item(KCheck *check, const Expr *expr) {
    const KScope *outer = check->scope;
    Definitions definitions = {0};
    define_item(check, &definitions, expr->let_item.item);
    return check_body(check, &definitions, expr->let_item.body, outer);
}
