/* Types and declarations as text, in the form and with the line breaks of OCaml's toplevel. */
#pragma once

#include "core/base/pretty.h"
#include "core/types/state.h"

typedef struct Naming {
    const Type *variable;
    const char *name;
} Naming;

/* Start with {.infer = infer}. Types shown by one printer share the names of their variables. */
typedef struct Printer {
    Infer *infer;
    Pretty *pretty;
    const char *inside;      /* the path of the module whose members are being shown, or NULL */
    const Module *signature; /* that module, if all of it is being shown */
    bool is_scheme;          /* variables that are not generic are shown as weak; else this is for a message */
    LIST(Naming) names;
    const char *outside; /* what `inside` was around the functor whose parameter is being shown, or NULL */
    TypeList aliased;    /* the rows that get a name with `as`, and are yet to be written out */
    TypeList written;    /* those that now go by their names */
    size_t letters, parts;
} Printer;

/* Keeps the names that annotations gave to the type's variables from being given to others. */
void print_reserve_names(Printer *printer, Type *type);
void print_type(Printer *printer, Type *type);
/* A value, type, exception, module or module type, as in a signature. Other members print nothing. */
void print_member(Printer *printer, Member member);
/* Whether a signature lists it. */
bool is_listed(Member member);

/* For show_member.c. */
void print_factors(Printer *printer, const TypeList *types);
void print_arguments(Printer *printer, const TypeList *args);
void print_type_path(Printer *printer, const TypeDecl *decl);
/* As it is written at this point. */
const char *printer_path(const Printer *printer, const char *path);
/* Counts a part, and writes "..." if there have been too many. */
bool is_cut_short(Printer *printer);

/* For messages: on one line, and cut short if it is very long. */
const char *printer_text(Printer *printer, Type *type);
const char *type_text(Infer *infer, Type *type);
const char *member_text(Infer *infer, Member member);
/* An operator in its brackets. */
const char *value_name_text(Arena *arena, const char *name);
