/* What names mean at a point in a phrase: its own bindings first, then the session's, then the library's. */
#pragma once

#include "core/types/state.h"

/* An empty module that lasts as long as the checker. */
Module *checker_new_module(Checker *checker, const char *path);
/* Reads it if need be. NULL if the library has none of that name. */
Module *checker_library_module(Checker *checker, const char *name);

/* Splits off the leading capitalised words of "M.N.rest". */
Path path_of_text(Arena *arena, const char *text, size_t length);
/* "M.name" for a name in the structure being checked. */
const char *scope_qualify(const Infer *infer, Arena *arena, const char *name);
/* A binder that is not yet in scope. */
Binder *scope_new_binder(Infer *infer, const char *name, bool is_global);

void scope_bind(Infer *infer, Space space, const char *name, void *meaning);
void scope_bind_all(Infer *infer, const BinderList *binders);
/* Binds a name, and makes it a member of the structure being checked. */
void scope_define(Infer *infer, Member member);
/* Binds the module's members; with `is_included`, defines them. */
void scope_import(Infer *infer, Module *module, bool is_included);
/* Undoes the bindings made since the shadows numbered `mark`. */
void scope_leave(Infer *infer, size_t mark);

/* Each gives NULL if there is no such thing, and reports nothing. */
void *scope_member(Infer *infer, Module *module, Space space, const char *name);
void *scope_find(Infer *infer, Space space, const char *name);
/* The module that the first `count` names lead to. */
Module *scope_find_module(Infer *infer, const NameList *names, size_t count);
void *scope_find_path(Infer *infer, Space space, const Path *path);
/* The fallback that one of Stdlib's own values hides at this use, or NULL; and that value. */
Binder *scope_hidden_fallback(Infer *infer, const Path *path, Binder **hider);
/* Also finds a fallback where host code may, and warns of one that is hidden. */
Binder *scope_find_value(Infer *infer, const Path *path);

/* Visits the visible names of a module or, given NULL, of the scope; some perhaps twice. A library module that has
 * not been read has no meaning yet. */
void scope_each(Infer *infer, Module *module, Space space, MemberVisitor *visit, void *context);
