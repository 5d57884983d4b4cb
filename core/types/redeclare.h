/* When a group of types is the same as one that was declared before, and so is used again.
 *
 * That keeps values fitting when their cell is run again. It also gives the instances of a functor one type wherever
 * their types are alike, so that those of two applications F(X) are the same at run time too. */
#pragma once

#include "core/types/state.h"

typedef LIST(TypeDecl *) DeclList;

/* Whether the item's type of that number is declared [@@sarek.type]. */
bool is_for_vectors(const Item *item, size_t index);
/* The same for alike groups at one place in a functor; NULL outside an instance. The next two functions take it. */
const char *instance_key(Infer *infer, const Item *item, const DeclList *drafts);
/* The drafts are spoilt. */
bool find_repeated_group(Infer *infer, const Item *item, const char *key, const DeclList *drafts, DeclList *old);
void remember_group(Infer *infer, const char *key, const DeclList *decls);
