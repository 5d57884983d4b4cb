/* What the type checker knows about Sarek by name. The API itself is in core/library/sarek. */
#pragma once

#include "core/types/state.h"

/* What an outermost name such as Spoc_core or Sarek_cuda stands for, or NULL if it is not one of Sarek's. */
Module *sarek_module(Checker *checker, const char *name);
/* Whether a file beside the program comes before the library's module of this name. */
bool sarek_yields_to_file(const char *name);
/* Whether an item whose module is a path is `module _ = Effect`, which Sarek's preamble has for the linker's sake. */
bool sarek_only_links(const Item *item);
/* A constructor of Stdlib's that Sarek writes under this module, as in Vector.Float32 and Execute.Vec; or NULL. */
Constructor *sarek_lent_constructor(Checker *checker, const Module *module, const char *name);
/* Adds the way around it, if what the path names is a part of Sarek that is left out. */
bool sarek_hint_left_out(Infer *infer, Space space, const Module *module, const char *name);
/* Whether the path goes through a library of Sarek's that is left out. */
bool sarek_path_is_left_out(Infer *infer, const Path *path);

/* unit * kirc_kernel for the type kernel, and any other type as it is. */
Type *sarek_as_pair(Infer *infer, Type *expanded);
/* Whether a value of the type can be launched: a kernel, its second half, or the pair of its halves. */
bool sarek_is_launchable(Infer *infer, Type *type);

/* Devices and kernels are handles, but Sarek reads fields of them. A record of the library's lists those fields, and
 * each is read by calling the function of its name in the same module. */

/* That record for a type that has one, with a field of that name; or NULL. */
const TypeDecl *sarek_fields_of(Infer *infer, Type *type, const char *name);
/* The handle's type, if the record is such a list, and then it also gives the fields their getters; or NULL. */
Type *sarek_resolve_getters(Infer *infer, const TypeDecl *record, FieldName *names, size_t count);

/* Drops the second argument of ('a, 'b) Vector.t, which in Sarek is Bigarray's name for the elements. */
void sarek_drop_element_tag(Infer *infer, TypeExpr *written, const TypeDecl *decl);
/* The predefined type, if the item only says `type ('a, 'b) vector = ('a, 'b) Vector.t`; or NULL. */
TypeDecl *sarek_restated_vector(Infer *infer, const Item *item);
/* Whether Sarek programs declare a predefined type of this name again, as in `type float32 = float`. */
bool sarek_repeats_type(const char *name);

/* The other form of Vector.blit, if that is the checked callee and the call has labels; or NULL. */
Binder *sarek_labelled_form(Infer *infer, const Expr *call);
