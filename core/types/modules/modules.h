/* Signatures and functors: what the files of this folder share.
 *
 * A signature is a Module whose values have types alone. Types are worked out as in OCaml, by copying signatures under
 * a substitution. But no module exists at run time: a copy that stands for a real module is a *view*, each of whose
 * members is linked to the real one, and applying a functor compiles its body again, as an *instance*.
 *
 * A functor's body is checked once where it is defined, against its parameter alone, and that code never runs. An
 * instance is checked only to resolve its names, and sees through every signature. So a kernel in it knows the real
 * types, and calls the real functions.
 *
 * Whatever returns false or NULL has recorded why in the phrase's diagnostic. */
#pragma once

#include "core/types/infer.h"

/* The path of a module that has no name, such as the structure in F (struct ... end). */
#define NAMELESS "_"

/* substitution.c */

typedef struct Image {
    const void *from; /* a TypeDecl, a Module or a row */
    void *to;
    bool is_written_out; /* `to` is an abbreviation that nothing can name, so it is replaced by what it stands for */
    bool is_removed;     /* `from` was taken out of its signature by := */
} Image;

/* Start with {.infer = infer, .span = span}. */
typedef struct Substitution {
    Infer *infer;
    Span span;
    Image *images; /* a hash table */
    size_t count, capacity;
    bool is_permanent;        /* what is copied goes in the checker's arena */
    bool is_strengthening;    /* each type that is copied stays equal to its original */
    bool is_parameter;        /* the copy is a functor's parameter */
    Application *application; /* of which the copy is the result, or NULL */
    int escape_level;         /* if not 0, the local types of deeper levels are going out of scope */
    const TypeDecl *escaped;  /* one of those that was met, and is no abbreviation */
} Substitution;

void substitution_add(Substitution *substitution, Image image);
/* NULL if it has none. */
const Image *substitution_find(const Substitution *substitution, const void *from);
/* Replaces the signature's own types and modules by those of the same names in `module`. */
void substitution_pair(Substitution *substitution, Module *signature, Module *module);
/* Each gives back what has no image. */
Module *substitute_module(Substitution *substitution, Module *module);
const TypeDecl *substitute_decl(Substitution *substitution, const TypeDecl *decl);
Type *substitute_type(Substitution *substitution, Type *type);

/* copy.c */

/* An empty module, in the checker's arena or in the cell's. */
Module *module_create(Infer *infer, const char *path, bool is_permanent);
/* "path.name", or "name" for an empty path. */
const char *module_path_of(Infer *infer, const char *path, const char *name);
/* False, with the error, once the phrase's modules have passed a limit. */
bool modules_fit(Infer *infer, Span span);
/* The same members at another path, with new types of its own, which are added to the substitution. */
Module *module_copy(Substitution *substitution, Module *module, const char *path);
/* Likewise, under no other substitution. */
Module *module_refresh(Infer *infer, Module *module, const char *path, Span span);
/* A copy whose types are equal to the module's. */
Module *module_strengthen(Infer *infer, Module *module, const char *path, Span span);

/* link.c */

/* Makes each member of the view stand for the module's of that name. They must match. */
void module_link(Infer *infer, Module *view, Module *module);
/* The same for its types alone, and for one type. */
void module_link_types(Infer *infer, Module *view, Module *module);
void type_link_decl(Infer *infer, TypeDecl *view, const TypeDecl *decl);

/* match.c */

/* Whether the module has all that the signature asks for. The two are paired in the substitution. `heading` starts
 * the error's message. */
bool module_match(Substitution *substitution, Module *module, Module *signature, const char *heading);
/* The same for one type, whose own name the substitution has paired. */
bool module_match_type(Substitution *substitution, const TypeDecl *decl, const TypeDecl *wanted, const char *heading);

/* functor.c */

Module *functor_define(Infer *infer, ModuleExpr *written, const char *path);
/* Makes the parameter and brings it into scope. The result is left for the caller, who also leaves the scope. */
Module *functor_begin(Infer *infer, const FunctorParam *param, const char *path, Span span);
/* The path of a functor's result: "F(X)". */
const char *functor_result_path(Infer *infer, const Module *functor);
/* The signature of F(X), with the same types whenever both are the same. The argument is known to match. */
Module *functor_result(Infer *infer, Module *functor, Module *argument, Span span);
/* A NULL path leaves the result unnamed. */
Module *functor_apply(Infer *infer, ModuleExpr *written, const char *path, ItemList *code);

/* structure.c */

/* The members of a structure or a signature, while they are being checked. */
typedef struct Enclosure {
    MemberList outer_members;
    const char *outer_path;
    size_t scope;
} Enclosure;

Enclosure enclosure_begin(Infer *infer, const char *path);
/* Ends their scope, and makes a module of them. */
Module *enclosure_end(Infer *infer, Enclosure enclosure);
/* Defines the members of a module that was made for this place, as its own. */
void enclosure_absorb(Infer *infer, Module *module);
/* What it makes gets that path; a module that it only names keeps its own. Appends the items that must run. */
Module *check_module_expr(Infer *infer, ModuleExpr *written, const char *path, ItemList *code);

/* signature.c */

/* A new signature, with that path. */
Module *check_signature(Infer *infer, SignatureExpr *written, const char *path);
