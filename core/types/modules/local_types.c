/* Locally abstract types: in `fun (type a) -> e`, a is a new type inside e, and a type variable outside. */
#include "core/types/modules/modules.h"

/* Whether a variable from outside has been linked, since the trail numbered `mark`, to a type that would change. */
static bool has_escaped(Substitution *substitution, size_t mark) {
    Infer *infer = substitution->infer;
    for (size_t i = mark; i < infer->trail.count; i++) {
        Change change = infer->trail.items[i];
        Type *type = type_resolve(change.variable);
        if (change.variable->tag == TYPE_VAR && change.level <= infer->level && type->tag != TYPE_ROW &&
            substitute_type(substitution, type) != type)
            return true;
    }
    return false;
}

/* Each of the item's types is written out as a new variable. */
static void replace_by_variables(Substitution *substitution, const Item *types) {
    Infer *infer = substitution->infer;
    for (size_t i = 0; i < types->types.count; i++) {
        const TypeDecl *decl = types->types.items[i].decl;
        TypeDecl *alias = ARENA_NEW(infer->arena, TypeDecl);
        *alias = (TypeDecl){decl->name, "", DECL_ALIAS, .manifest = type_variable(infer)};
        alias->manifest->name = decl->name;
        substitution_add(substitution, (Image){decl, alias, .is_written_out = true});
    }
}

bool check_local_types(Infer *infer, Expr *expr, Type *expected) {
    size_t scope = infer->shadows.count, mark = infer->trail.count;
    bool was_generic = infer->is_generic;
    infer->is_generic = true; /* so that the types are new, whatever has had their names */
    bool ok = check_local_item(infer, expr->typed.local_types);
    infer->is_generic = was_generic;
    infer->level++;
    Type *type = ok ? infer_expr(infer, expr->typed.value) : NULL;
    infer->level--;
    scope_leave(infer, scope);
    if (!type)
        return false;
    Substitution substitution = {infer, .span = expr->span};
    replace_by_variables(&substitution, expr->typed.local_types);
    if (has_escaped(&substitution, mark))
        return diag_error(infer->diag, expr->typed.local_types->span, "this type would escape from its function");
    substitution.escape_level = infer->level + 1;
    type = substitute_type(&substitution, type);
    if (substitution.escaped)
        return diag_error(infer->diag, expr->span, "the local type %s would escape from this function",
                          type_text(infer, substitution.escaped->self));
    Type *outside = type_variable(infer);
    type_unify(infer, outside, type, NULL);
    return expect(infer, expr, outside, expected);
}
