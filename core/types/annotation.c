/* From types as they are written to types as inference holds them. */
#include "core/types/infer.h"

#include <string.h>

typedef struct Reader {
    Infer *infer;
    const TypeList *params; /* variables that are found first, or NULL */
    bool is_closed;         /* there are no others */
} Reader;

static const struct {
    const char *name;
    Overload overload;
} overload_names[] = {
    {"integer", OVERLOAD_INTEGER},
    {"size", OVERLOAD_SIZE},
    {"extent", OVERLOAD_EXTENT},
    {"code", OVERLOAD_CODE},
};

/* It belongs to the whole definition, so no inner `let` generalises it. */
static Type *named_variable(Infer *infer, const char *name) {
    Type *variable = map_get(&infer->type_variables, name);
    if (!variable) {
        variable = type_variable(infer);
        variable->level = MIN(infer->level, LEVEL_TOP + 1);
        variable->name = name;
        map_put(&infer->type_variables, name, variable);
    }
    return variable;
}

static Type *declared_overload(Infer *infer, const TypeExpr *written) {
    for (size_t i = 0; i < COUNT_OF(overload_names); i++) {
        if (strcmp(written->path.name, overload_names[i].name) != 0)
            continue;
        Type *variable = overload_new(infer, overload_names[i].overload, &written->span);
        variable->is_declared = true;
        variable->name = overload_names[i].name;
        if (variable->overload == OVERLOAD_EXTENT) {
            variable->args.items[0] = named_variable(infer, "a");
            variable->args.items[1] = named_variable(infer, "filled");
        }
        return variable;
    }
    return NULL;
}

static Type *read_variable(Reader *reader, const TypeExpr *written) {
    Infer *infer = reader->infer;
    const char *name = written->path.name;
    for (size_t i = 0; reader->params && i < reader->params->count; i++)
        if (strcmp(reader->params->items[i]->name, name) == 0)
            return reader->params->items[i];
    if (reader->is_closed) {
        diag_error(infer->diag, written->span, "the type variable '%s is not a parameter of this declaration", name);
        diag_hint(infer->diag, "a type lists its parameters before its name, as in type '%s t = …", name);
        return NULL;
    }
    Type *overload = in_library(infer) ? declared_overload(infer, written) : NULL;
    return overload ? overload : named_variable(infer, name);
}

static const TypeDecl *find_decl(Infer *infer, const TypeExpr *written) {
    const TypeDecl *decl = scope_find_path(infer, SPACE_TYPE, &written->path);
    if (!decl) {
        explain_unbound(infer, SPACE_TYPE, &written->path);
        return NULL;
    }
    bool is_all_open = written->args.count == 1 && written->args.items[0]->kind == TYPE_EXPR_ANY; /* _ Hashtbl.t */
    if (decl->params.count == written->args.count || (is_all_open && decl->params.count > 1))
        return decl;
    diag_error(infer->diag, written->span, "the type %s takes %s, but is given %zu", decl->name,
               counted(infer->arena, decl->params.count, "argument"), written->args.count);
    if (decl->params.count == 1)
        diag_hint(infer->diag, "the argument comes first, as in float %s", path_show(infer->arena, &written->path));
    return NULL;
}

static Type *read_type(Reader *reader, TypeExpr *written) {
    Infer *infer = reader->infer;
    if (written->kind == TYPE_EXPR_VAR)
        return read_variable(reader, written);
    if (written->kind == TYPE_EXPR_ANY && reader->is_closed) {
        diag_error(infer->diag, written->span, "a declaration must say which type this is");
        return NULL;
    }
    if (written->kind == TYPE_EXPR_ANY)
        return type_variable(infer);
    if (written->kind == TYPE_EXPR_NAMED && !(written->decl = find_decl(infer, written)))
        return NULL;
    if (written->decl && written->args.count == 0)
        return written->decl->self;

    TypeTag tag = written->decl ? TYPE_NAMED : written->kind == TYPE_EXPR_TUPLE ? TYPE_TUPLE : TYPE_ARROW;
    size_t count = written->decl ? written->decl->params.count : written->args.count;
    Type *type = type_new(infer->arena, tag, count);
    type->decl = written->decl;
    type->label = written->label;
    for (size_t i = 0; i < count; i++)
        if (!(type->args.items[i] = read_type(reader, written->args.items[MIN(i, written->args.count - 1)])))
            return NULL;
    if (type->label.kind == LABEL_OPTIONAL)
        type->args.items[0] = type_applied(infer, PRIMITIVE_OPTION, type->args.items[0]);
    return type;
}

Type *annotation_type(Infer *infer, TypeExpr *written) {
    Type *type = read_type(&(Reader){.infer = infer}, written);
    return type ? type_from(infer, type, &written->span) : NULL;
}

Type *annotation_scheme(Infer *infer, TypeExpr *written) {
    TypeList params = {0};
    for (size_t i = 0; i < written->quantified.count; i++) {
        Type *variable = type_variable(infer);
        variable->level = LEVEL_GENERIC;
        variable->name = written->quantified.items[i];
        LIST_PUSH(infer->arena, &params, variable);
    }
    return read_type(&(Reader){.infer = infer, .params = &params}, written);
}

Type *annotation_part(Infer *infer, TypeExpr *written, const TypeList *params) {
    return read_type(&(Reader){.infer = infer, .params = params, .is_closed = true}, written);
}

Type *annotation_signature(Infer *infer, TypeExpr *written) {
    infer->level++;
    Type *type = read_type(&(Reader){.infer = infer}, written);
    infer->level--;
    if (type)
        type_generalise(infer, type);
    return type;
}
