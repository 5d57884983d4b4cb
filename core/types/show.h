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
    size_t letters, parts;
} Printer;

/* Keeps the names that annotations gave to the type's variables from being given to others. */
void print_reserve_names(Printer *printer, Type *type);
void print_type(Printer *printer, Type *type);
/* A value, type, exception or module, as in a signature. Other members print nothing. */
void print_member(Printer *printer, Member member);
/* Whether a signature lists it. */
bool is_listed(Member member);

/* For messages: on one line, and cut short if it is very long. */
const char *printer_text(Printer *printer, Type *type);
const char *type_text(Infer *infer, Type *type);
/* An operator in its brackets. */
const char *value_name_text(Arena *arena, const char *name);
