/* From a declared type to the kind of a vector that holds it. */
#pragma once

#include "core/array/kind.h"
#include "core/base/diag.h"
#include "core/types/type.h"

/* Lays out a record or variant. NULL means diag says, at `span`, which part cannot live in a vector. */
const Kind *kind_of_decl(Arena *arena, const TypeDecl *decl, Span span, Diag *diag);
