/* Host types, declarations and binders: what resolved syntax and VM values point at.
 *
 * Declarations and global binders last as long as their checker. */
#pragma once

#include "core/syntax/ast.h"

typedef struct Type Type;
typedef struct TypeDecl TypeDecl;
typedef LIST(Type *) TypeList;

typedef enum TypeTag { TYPE_VAR, TYPE_NAMED, TYPE_TUPLE, TYPE_ARROW, TYPE_ROW } TypeTag;

/* What a variable is limited to until it is settled. checker.h describes those that signatures can name. */
typedef enum Overload {
    OVERLOAD_NONE,
    OVERLOAD_INTEGER,
    OVERLOAD_SIZE,
    OVERLOAD_CONTAINER, /* an array or a vector of args[0] */
    OVERLOAD_EXTENT,    /* args[0] is the element, and args[1] is 'filled */
    OVERLOAD_CODE,
} Overload;

typedef struct RowTag {
    const struct Constructor *constructor;
    bool is_required; /* else it is only allowed */
} RowTag;

/* The type of a polymorphic variant, as row.h describes. */
typedef struct RowBounds {
    const RowTag *tags;   /* one for each of the type's args */
    const TypeDecl *name; /* an abbreviation that lists the same tags, as in [< name ]; or NULL */
    bool is_closed;       /* no other tag is allowed */
    unsigned walk;        /* the last walk that came by */
} RowBounds;

struct Type {
    TypeTag tag;
    bool is_permanent;    /* in the checker's arena, not a cell's */
    const TypeDecl *decl; /* TYPE_NAMED; abbreviations stay as written */
    Label label;          /* TYPE_ARROW, from args[0] to args[1] */
    TypeList args;
    Type *link; /* what stands for it since it was unified or made permanent, or NULL */
    RowBounds row;
    /* The rest describes a variable or a row. */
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
    PRIMITIVE_KIRC, /* kirc_kernel: a kernel's second half */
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
    size_t index; /* among its type's constructors, as declared; exceptions count up; a tag's is its hash */
    /* Set for an exception that is declared inside an expression, and so is a new one at each evaluation. Its values
     * end in one more field, an int that tells the evaluations apart. This local holds that int or, if there are no
     * arguments, the one value. */
    struct Binder *stamp;
    /* Set if this is a signature's view of another, or repeats it. Resolved syntax and values have only the origin. */
    const struct Constructor *origin;
} Constructor;

/* Accepts NULL. */
static inline const Constructor *constructor_origin(const Constructor *constructor) {
    return constructor && constructor->origin ? constructor->origin : constructor;
}

static inline size_t constructor_field_count(const Constructor *constructor) {
    return constructor->args.count + (constructor->stamp != NULL);
}

/* An alias has constructors too in `type t = M.t = A | B`. DECL_TAGS is the owner of all polymorphic variants' tags. */
typedef enum DeclForm { DECL_ABSTRACT, DECL_ALIAS, DECL_RECORD, DECL_VARIANT, DECL_TAGS } DeclForm;

struct TypeDecl {
    const char *name;
    const char *module; /* "M.N", or "" at the top */
    DeclForm form;
    Primitive primitive;
    TypeList params;       /* the variables that `manifest`, fields and constructors use */
    Type *self;            /* the type applied to those variables */
    const char *variances; /* for each parameter, the + or - that it was declared with, or a space */
    Type *manifest; /* what an alias stands for; for any other form, the real type that a signature hides, or NULL */
    LIST(Field *) fields;
    LIST(Constructor *) constructors; /* a record has one, whose args are its fields' types */
    bool is_opaque;                   /* a library type declared [@@abstract]: its values echo as <abstr> */
    bool is_private;                  /* its values can be taken apart, but not made */
    int local_level;                 /* if it is declared inside an expression, one more than the level there; else 0 */
    struct Application *application; /* for a type such as Set.Make(X).t */
    const struct Kind *kind;         /* for a type declared [@@sarek.type] */
};

static inline bool is_private_abbreviation(const TypeDecl *decl) {
    return decl->form == DECL_ABSTRACT && decl->is_private;
}

/* How an expression uses a name, from the least to the most demanding. */
typedef enum UseMode { USE_NONE, USE_DELAYED, USE_STORED, USE_RETURNED, USE_READ } UseMode;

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
    struct Binder *origin;    /* set if this is a signature's view of another; resolved syntax has only the origin */
    UseMode use;              /* during the check of a let rec */
} Binder;

/* Accepts NULL. */
static inline Binder *binder_origin(const Binder *binder) {
    return binder && binder->origin ? binder->origin : (Binder *)binder;
}

/* The field that values really have. Accepts NULL. */
const Field *field_origin(const Field *field);
/* Whether the row is closed and requires all its tags, so that there is nothing left to learn of it. */
bool row_is_exact(const Type *row);
/* The record that is the constructor's argument in `A of { … }`, or NULL. */
const TypeDecl *inline_record_of(const Constructor *constructor);
/* Whether a module's path has a structure in it that has no name. */
bool is_nameless(const char *path);
/* The record in `type t = A of { … }` is a type named t.A. */
bool is_inline_record(const TypeDecl *decl);
/* Follows a variable's links. */
Type *type_resolve(Type *type);
