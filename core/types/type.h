/* Host types, declarations and binders: what resolved syntax and VM values point at.
 *
 * Declarations and global binders last as long as their checker. */
#pragma once

#include "core/syntax/ast.h"

typedef struct Type Type;
typedef struct TypeDecl TypeDecl;
typedef LIST(Type *) TypeList;

typedef enum TypeTag { TYPE_VAR, TYPE_NAMED, TYPE_TUPLE, TYPE_ARROW } TypeTag;

/* What a variable is limited to until it is settled. checker.h describes those that signatures can name. */
typedef enum Overload {
    OVERLOAD_NONE,
    OVERLOAD_INTEGER,
    OVERLOAD_SIZE,
    OVERLOAD_CONTAINER, /* an array or a vector of args[0] */
    OVERLOAD_EXTENT,    /* args[0] is the element, and args[1] is 'filled */
    OVERLOAD_CODE,
} Overload;

struct Type {
    TypeTag tag;
    bool is_permanent;    /* in the checker's arena, not a cell's */
    const TypeDecl *decl; /* TYPE_NAMED; abbreviations stay as written */
    Label label;          /* TYPE_ARROW, from args[0] to args[1] */
    TypeList args;
    Type *link; /* what stands for it since it was unified or made permanent, or NULL */
    /* The rest describes a variable. */
    const Span *origin; /* the place in the current phrase that decided the link, or NULL */
    Type *copy;         /* what a generic variable stands for, during one instantiation */
    const char *name;   /* as an annotation wrote it, or NULL */
    int level;
    int weak_number; /* the N of '_weakN, once it has been shown */
    Overload overload;
    bool is_declared;  /* an overload that generalises instead of settling */
    bool is_invariant; /* a declaration's parameter that the value restriction does not let generalise */
};

/* The types that other parts of isarek recognise. float32 and float64 are abbreviations of float. */
typedef enum Primitive {
    PRIMITIVE_NONE,
    PRIMITIVE_INT,
    PRIMITIVE_INT32,
    PRIMITIVE_INT64,
    PRIMITIVE_NARROW, /* each narrow type of scalars.def, such as uint8: an abbreviation of its type on the host */
    PRIMITIVE_FLOAT,
    PRIMITIVE_FLOAT32,
    PRIMITIVE_FLOAT64,
    PRIMITIVE_COMPLEX, /* Complex.t, of which the next two are abbreviations */
    PRIMITIVE_COMPLEX32,
    PRIMITIVE_COMPLEX64,
    PRIMITIVE_BOOL,
    PRIMITIVE_CHAR,
    PRIMITIVE_STRING,
    PRIMITIVE_UNIT,
    PRIMITIVE_EXN,
    PRIMITIVE_LIST,
    PRIMITIVE_OPTION,
    PRIMITIVE_REF,
    PRIMITIVE_ARRAY,
    PRIMITIVE_FORMAT, /* format4, of which format is an abbreviation */
    PRIMITIVE_VECTOR,
    PRIMITIVE_KIND,
    PRIMITIVE_KERNEL,
    PRIMITIVE_DEVICE,
    PRIMITIVE_ARGUMENT, /* a variant: Vec, Int, Int32, Int64, Float, Float32, Float64, Bool */
    PRIMITIVE_LANGUAGE, /* source_language: a variant, for Execute.run_source */
    PRIMITIVE_CODE,     /* kernel_code: a let[@sarek.module] function that the host cannot run */
    PRIMITIVE_COUNT,
} Primitive;

typedef struct Field {
    const char *name;
    const TypeDecl *owner;
    Type *type;
    size_t index;
    bool is_mutable;
} Field;

/* Of a variant, an exception or a record. Its address is its identity, in patterns and in values. */
typedef struct Constructor {
    const char *name;
    const char *module; /* "M.N", or "" at the top */
    const TypeDecl *owner;
    TypeList args;
    size_t index; /* among its type's constructors, as declared; exceptions count up as they are declared */
    /* Set for an exception that is declared inside an expression, and so is a new one at each evaluation. Its values
     * end in one more field, an int that tells the evaluations apart. This local holds that int or, if there are no
     * arguments, the one value. */
    struct Binder *stamp;
} Constructor;

static inline size_t constructor_field_count(const Constructor *constructor) {
    return constructor->args.count + (constructor->stamp != NULL);
}

typedef enum DeclForm { DECL_ABSTRACT, DECL_ALIAS, DECL_RECORD, DECL_VARIANT } DeclForm;

struct TypeDecl {
    const char *name;
    const char *module; /* "M.N", or "" at the top */
    DeclForm form;
    Primitive primitive;
    TypeList params; /* the variables that `manifest`, fields and constructors use */
    Type *self;      /* the type applied to those variables */
    Type *manifest;
    LIST(Field *) fields;
    LIST(Constructor *) constructors; /* a record has one, whose args are its fields' types */
    bool is_opaque;                   /* a library type declared [@@abstract]: its values echo as <abstr> */
    const struct Kind *kind;          /* for a type declared [@@sarek.type] */
};

/* One place where a name is bound. */
typedef struct Binder {
    const char *name;
    Type *type;               /* NULL inside kernel code */
    bool is_global;           /* outlives its phrase; a local binder lives in its cell's arena */
    bool is_private;          /* only the library's own code sees it */
    bool is_used;             /* some code names it */
    const char *library_name; /* "List.map", or "sqrt" in Stdlib; NULL in users' code */
    const char *doc;          /* or NULL */
    uint64_t value;           /* a global's Value, stored by the VM when the binding runs; 0 until then */
} Binder;

/* The record in `type t = A of { … }` is a type named t.A. */
bool is_inline_record(const TypeDecl *decl);
/* Follows a variable's links. */
Type *type_resolve(Type *type);
