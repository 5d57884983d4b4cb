/* From types as they are written to types as inference holds them. */
#include "core/types/infer.h"
#include "core/types/sarek.h"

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
        variable->level = MIN(infer->level, infer->definition_level + 1);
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

static const TypeDecl *find_named(Infer *infer, const TypeExpr *written) {
    if (written->application)
        return find_applied_type(infer, written);
    const TypeDecl *decl = scope_find_path(infer, SPACE_TYPE, &written->path);
    if (!decl)
        explain_unbound(infer, SPACE_TYPE, &written->path);
    return decl;
}

static const TypeDecl *find_decl(Infer *infer, TypeExpr *written) {
    const TypeDecl *decl = find_named(infer, written);
    if (!decl)
        return NULL;
    sarek_drop_element_tag(infer, written, decl);
    bool is_all_open = written->args.count == 1 && written->args.items[0]->kind == TYPE_EXPR_ANY; /* _ Hashtbl.t */
    if (decl->params.count == written->args.count || (is_all_open && decl->params.count > 1))
        return decl;
    diag_error(infer->diag, written->span, "the type %s takes %s, but is given %zu", decl->name,
               counted(infer->arena, decl->params.count, "argument"), written->args.count);
    if (decl->params.count == 1)
        diag_hint(infer->diag, "the argument comes first, as in float %s", path_show(infer->arena, &written->path));
    return NULL;
}

static Type *read_type(Reader *reader, TypeExpr *written);

/* A tag may be listed twice, as when two types that a row names share it, if it has one type. */
static bool add_field(Infer *infer, RowFieldList *fields, RowField field, Span span) {
    const Constructor *tag = field.tag.constructor;
    for (size_t i = 0; i < fields->count && arena_step(infer->arena); i++) {
        RowField earlier = fields->items[i];
        if (earlier.tag.constructor->index != tag->index)
            continue;
        if (strcmp(earlier.tag.constructor->name, tag->name) != 0)
            return diag_error(infer->diag, span, "the tags %s and %s have the same hash; rename one of them",
                              earlier.tag.constructor->name, tag->name);
        bool is_same = earlier.tag.constructor == tag &&
                       type_fits(infer, type_instantiate(infer, earlier.argument, &infer->phrase_span),
                                 type_instantiate(infer, field.argument, &infer->phrase_span));
        return is_same || diag_error(infer->diag, span, "the tag %s is given two different types", tag->name);
    }
    LIST_PUSH(infer->arena, fields, field);
    return true;
}

/* `name` gets the abbreviation that the part is, if it has no arguments. */
static bool read_row_part(Reader *reader, TypeExpr *written, RowFieldList *fields, const TypeDecl **name) {
    Infer *infer = reader->infer;
    if (written->kind == TYPE_EXPR_TAG) {
        bool has_argument = written->args.count > 0;
        RowField field = {{.constructor = row_tag(infer->checker, written->path.name, has_argument)},
                          has_argument ? read_type(reader, written->args.items[0])
                                       : type_primitive(infer, PRIMITIVE_UNIT)};
        return field.argument && add_field(infer, fields, field, written->span);
    }
    Type *type = read_type(reader, written);
    if (!type)
        return false;
    int level = infer->level;
    infer->level = reader->params ? LEVEL_GENERIC : level;
    const Type *row = type_expand(infer, type);
    infer->level = level;
    if (row->tag != TYPE_ROW || !row_is_exact(row))
        return diag_error(infer->diag, written->span, "%s is not a polymorphic variant type whose tags are all known",
                          type_text(infer, type));
    *name = type->args.count == 0 ? type->decl : NULL;
    RowFieldList inherited = row_fields(infer, row);
    for (size_t i = 0; i < inherited.count; i++)
        if (!add_field(infer, fields, inherited.items[i], written->span))
            return false;
    return true;
}

static Type *read_row(Reader *reader, TypeExpr *written) {
    Infer *infer = reader->infer;
    if (reader->is_closed && written->bound != ROW_EXACT) {
        diag_error(infer->diag, written->span, "a declaration must say exactly which tags this type has");
        diag_hint(infer->diag, "leave out the < or >");
        return NULL;
    }
    RowFieldList fields = {0};
    const TypeDecl *name = NULL;
    for (size_t i = 0; i < written->args.count; i++)
        if (!read_row_part(reader, written->args.items[i], &fields, &name))
            return NULL;
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i].tag.is_required = written->bound != ROW_AT_MOST;
    Type *row = row_make(infer, fields, written->bound != ROW_AT_LEAST);
    for (size_t i = 0; i < written->required.count; i++) {
        int place = row_find(row, written->required.items[i]);
        if (place < 0) {
            diag_error(infer->diag, written->span, "the tag %s is required, but not allowed",
                       written->required.items[i]);
            return NULL;
        }
        ((RowTag *)row->row.tags)[place].is_required = true;
    }
    row->row.name = written->args.count == 1 ? name : NULL;
    if (reader->params)
        row->level = LEVEL_GENERIC;
    return row;
}

static Type *read_alias(Reader *reader, TypeExpr *written) {
    Infer *infer = reader->infer;
    if (reader->is_closed) {
        diag_error(infer->diag, written->span, "`as` is not supported in a declaration");
        diag_hint(infer->diag, "give that part a name, with `type … and …`");
        return NULL;
    }
    Type *type = read_type(reader, written->args.items[0]);
    Type *variable = type ? read_type(reader, written->args.items[1]) : NULL;
    if (!variable)
        return NULL;
    if (type->tag == TYPE_ROW)
        type->name = variable->name;
    if (type_unify(infer, variable, type, &written->span))
        return type;
    diag_error(infer->diag, written->span, "'%s cannot stand for %s", variable->name, type_text(infer, type));
    return NULL;
}

static Type *read_type(Reader *reader, TypeExpr *written) {
    Infer *infer = reader->infer;
    if (written->kind == TYPE_EXPR_ROW)
        return read_row(reader, written);
    if (written->kind == TYPE_EXPR_ALIAS)
        return read_alias(reader, written);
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

Type *annotation_head(Infer *infer, TypeExpr *written) {
    const TypeDecl *decl = find_named(infer, written);
    return decl ? type_instantiate(infer, decl->self, NULL) : NULL;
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
