/* Kernel code on the host: each name is tied to what it means here, and nothing is typed.
 *
 * A name that the host does not know stays NULL, for the kernel compiler to look up in its own vocabulary. */
#include "core/types/infer.h"
#include "core/types/sarek.h"

typedef struct Resolver {
    Infer *infer;
    bool ok;
} Resolver;

static void resolve_type(Infer *infer, TypeExpr *type) {
    if (type->kind == TYPE_EXPR_NAMED && !type->application)
        type->decl = scope_find_path(infer, SPACE_TYPE, &type->path);
    sarek_drop_element_tag(infer, type, type->decl);
    for (size_t i = 0; i < type->args.count; i++)
        resolve_type(infer, type->args.items[i]);
}

static void resolve_fields(Infer *infer, FieldName *names, size_t count, bool is_whole) {
    const TypeDecl *record = record_in_scope(infer, names, count, is_whole);
    for (size_t i = 0; i < count; i++)
        names[i].field = record ? field_origin(record_field(record, names[i].path.name)) : NULL;
}

static void resolve_pattern(Infer *infer, Pattern *pattern) {
    if (pattern->kind == PATTERN_CONSTRUCT)
        pattern->constructor = constructor_origin(scope_find_path(infer, SPACE_CONSTRUCTOR, &pattern->path));
    else if (pattern->kind == PATTERN_RECORD)
        resolve_fields(infer, pattern->fields.items, pattern->fields.count, false);
    else if (pattern->kind == PATTERN_TYPED)
        resolve_type(infer, pattern->type);
    for (size_t i = 0; i < pattern->parts.count; i++)
        resolve_pattern(infer, pattern->parts.items[i]);
}

static void enter(Resolver *resolver, Pattern *pattern) {
    BinderList binders = {0};
    resolve_pattern(resolver->infer, pattern);
    resolver->ok = resolver->ok && bind_pattern(resolver->infer, pattern, false, &binders);
    scope_bind_all(resolver->infer, &binders);
}

bool resolve_definitions(Infer *infer, Let *let, bool is_global, BinderList *binders) {
    size_t scope = infer->shadows.count;
    bool ok = true;
    for (size_t i = 0; ok && i < let->bindings.count; i++) {
        resolve_pattern(infer, let->bindings.items[i].pattern);
        ok = bind_pattern(infer, let->bindings.items[i].pattern, is_global, binders);
    }
    if (let->kind == LET_REC)
        scope_bind_all(infer, binders);
    for (size_t i = 0; ok && i < let->bindings.count; i++)
        ok = resolve_kernel_code(infer, let->bindings.items[i].value);
    scope_leave(infer, scope);
    return ok;
}

static bool resolve_variable(Infer *infer, Expr *expr) {
    Path *path = &expr->var.path;
    if ((expr->var.binder = binder_origin(scope_find_value(infer, path))))
        return true;
    /* Whether a file is wanted has just been decided, by the whole name. */
    const char *wanted_file = infer->checker->wanted_file;
    /* After `module G = Sarek_stdlib.Gpu`, G.thread_idx_x is thread_idx_x. */
    if (path->modules.count > 0 &&
        scope_find_module(infer, &path->modules, path->modules.count) == infer->checker->gateway)
        path->modules.count = 0;
    infer->checker->wanted_file = wanted_file;
    return infer->local_opens > 0 || excuse_in_kernel(infer, path);
}

static void resolve(void *context, Expr *expr);

static void resolve_let(Resolver *resolver, Expr *expr) {
    Infer *infer = resolver->infer;
    BinderList binders = {0};
    resolver->ok = resolve_definitions(infer, &expr->let.definitions, false, &binders);
    /* The name of a superstep is only a caption. */
    if (expr->let.definitions.kind != LET_SUPERSTEP)
        scope_bind_all(infer, &binders);
    resolve(resolver, expr->let.body);
}

static void resolve_cases(Resolver *resolver, Expr *expr) {
    size_t scope = resolver->infer->shadows.count;
    resolve(resolver, expr->match.subject);
    for (size_t i = 0; i < expr->match.cases.count; i++) {
        Case *arm = &expr->match.cases.items[i];
        enter(resolver, arm->pattern);
        resolve(resolver, arm->guard);
        resolve(resolver, arm->body);
        scope_leave(resolver->infer, scope);
    }
}

/* Sarek code uses the members of a kernel's own module without naming it. They hide nothing that is in scope. */
static void expose_members(Infer *infer, const Module *module) {
    for (size_t i = module->members.count; i-- > 0;) {
        Member member = module->members.items[i];
        if (!scope_find(infer, member.space, member.name))
            scope_bind(infer, member.space, member.name, member.meaning);
    }
}

static void resolve_let_item(Resolver *resolver, Expr *expr) {
    Infer *infer = resolver->infer;
    Item *item = expr->let_item.item;
    resolver->ok = check_local_item(infer, item);
    const Module *module = resolver->ok && item->kind == ITEM_MODULE && item->module->kind == MODULE_STRUCTURE
                               ? scope_find(infer, SPACE_MODULE, item->name)
                               : NULL;
    if (module)
        expose_members(infer, module);
    infer->local_opens += item->kind == ITEM_OPEN;
    resolve(resolver, expr->let_item.body);
    infer->local_opens -= item->kind == ITEM_OPEN;
}

/* Resolves the parts of an expression that binds names. False if it is not one. */
static bool resolve_binding_form(Resolver *resolver, Expr *expr) {
    switch (expr->kind) {
    case EXPR_FUN:
        for (size_t i = 0; i < expr->fun.params.count; i++) {
            resolve(resolver, expr->fun.params.items[i].fallback);
            enter(resolver, expr->fun.params.items[i].pattern);
        }
        resolve(resolver, expr->fun.body);
        return true;
    case EXPR_LET: resolve_let(resolver, expr); return true;
    case EXPR_LET_ITEM: resolve_let_item(resolver, expr); return true;
    case EXPR_MATCH:
    case EXPR_TRY: resolve_cases(resolver, expr); return true;
    case EXPR_FOR:
        resolve(resolver, expr->count.first);
        resolve(resolver, expr->count.last);
        enter(resolver, expr->count.counter);
        resolve(resolver, expr->count.body);
        return true;
    default: return false;
    }
}

static void resolve(void *context, Expr *expr) {
    Resolver *resolver = context;
    Infer *infer = resolver->infer;
    if (!expr || !resolver->ok)
        return;
    expr->elaborated = NULL;
    switch (expr->kind) {
    case EXPR_VAR: resolver->ok = resolve_variable(infer, expr); break;
    case EXPR_CONSTRUCT:
        expr->construct.constructor =
            constructor_origin(scope_find_path(infer, SPACE_CONSTRUCTOR, &expr->construct.path));
        break;
    case EXPR_RECORD:
        resolve_fields(infer, expr->record.fields.items, expr->record.fields.count, !expr->record.base);
        break;
    case EXPR_FIELD:
    case EXPR_SET_FIELD: resolve_fields(infer, &expr->field.name, 1, false); break;
    case EXPR_TYPED: resolve_type(infer, expr->typed.type); break;
    default: break;
    }
    size_t scope = infer->shadows.count;
    if (!resolve_binding_form(resolver, expr))
        expr_each_child(expr, resolve, resolver);
    scope_leave(infer, scope);
}

bool resolve_kernel_code(Infer *infer, Expr *expr) {
    Resolver resolver = {infer, true};
    bool was_in_kernel = infer->in_kernel;
    infer->in_kernel = true;
    resolve(&resolver, expr);
    infer->in_kernel = was_in_kernel;
    return resolver.ok;
}

bool resolve_kernel_function(Infer *infer, Expr *function) {
    function->fun.is_kernel_only = true;
    return resolve_kernel_code(infer, function);
}
