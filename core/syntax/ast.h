/* The syntax tree of host and kernel code, which lives in its cell's arena.
 *
 * The parser fills in what was written. Fields marked "resolved" are filled in by core/types, also inside kernel
 * code, where a name that the host does not know stays NULL and is left to the kernel compiler. */
#pragma once

#include "core/base/memory.h"
#include "core/base/source.h"

typedef struct Expr Expr;
typedef struct Pattern Pattern;
typedef struct TypeExpr TypeExpr;
typedef struct Item Item;
typedef struct ModuleExpr ModuleExpr;
typedef struct SignatureExpr SignatureExpr;
typedef LIST(Expr *) ExprList;
typedef LIST(Pattern *) PatternList;
typedef LIST(TypeExpr *) TypeExprList;
typedef LIST(Item *) ItemList;
typedef LIST(const char *) NameList;

/* M.N.name. An operator is named by its symbol; unary minus is "~-" or "~-.". */
typedef struct Path {
    NameList modules;
    const char *name;
    Span span;
} Path;

typedef enum LabelKind { LABEL_NONE, LABEL_NAMED, LABEL_OPTIONAL } LabelKind;

typedef struct Label {
    LabelKind kind;
    const char *name;
} Label;

/* [@name payload] or [@@name payload] */
typedef struct Attribute {
    const char *name;
    Expr *payload; /* or NULL */
    Span span;
} Attribute;
typedef LIST(Attribute) AttributeList;

typedef enum LiteralKind {
    LITERAL_INT,     /* 1 */
    LITERAL_INT32,   /* 1l */
    LITERAL_INT64,   /* 1L */
    LITERAL_FLOAT,   /* 1.0 */
    LITERAL_FLOAT64, /* 1.0G */
    LITERAL_CHAR,
    LITERAL_STRING,
    LITERAL_BOOL,
    LITERAL_UNIT,
} LiteralKind;

/* A leading minus is part of a number. */
typedef struct Literal {
    LiteralKind kind;
    LiteralKind host_kind; /* starts as `kind`; resolved to a wider kind where a plain integer stands for one */
    int64_t integer;       /* also a character's code, or 0 and 1 for a bool */
    double real;
    float real32;        /* the digits rounded once, to 32 bits */
    bool is_bit_pattern; /* an integer in another base than ten */
    const char *text;    /* a string's bytes, followed by a NUL */
    size_t length;
} Literal;

typedef enum TypeExprKind {
    TYPE_EXPR_ANY,   /* _ */
    TYPE_EXPR_VAR,   /* 'name, in path.name */
    TYPE_EXPR_NAMED, /* (args) path */
    TYPE_EXPR_TUPLE,
    TYPE_EXPR_ARROW, /* label:args[0] -> args[1] */
    TYPE_EXPR_ROW,   /* [ args ], [> args ] or [< args > required ], where each of args is a tag or names a row */
    TYPE_EXPR_TAG,   /* `A or `A of args[0], with its backquote in path.name */
    TYPE_EXPR_ALIAS, /* args[0] as args[1] */
} TypeExprKind;

typedef enum RowBound { ROW_EXACT, ROW_AT_LEAST, ROW_AT_MOST } RowBound;

struct TypeExpr {
    TypeExprKind kind;
    Span span;
    Path path;
    Label label;
    TypeExprList args;
    NameList quantified;     /* the 'a and 'b of `let f : 'a 'b. t`, on t */
    ModuleExpr *application; /* the F(X) of F(X).path, or NULL */
    RowBound bound;
    NameList required;
    const struct TypeDecl *decl; /* resolved, for TYPE_EXPR_NAMED */
};

/* A field's name where it is used. In kernel code the host resolves it by scope alone, without types. */
typedef struct FieldName {
    Path path;
    const struct Field *field; /* resolved */
    const char *getter;        /* resolved: the library function that reads it, for a field of a device or a kernel */
} FieldName;

typedef enum PatternKind {
    PATTERN_ANY,
    PATTERN_VAR,       /* name */
    PATTERN_ALIAS,     /* parts[0] as name */
    PATTERN_LITERAL,   /* literal */
    PATTERN_RANGE,     /* literal .. range_end: characters, the lower one first */
    PATTERN_TUPLE,     /* parts */
    PATTERN_ARRAY,     /* [| parts |] */
    PATTERN_CONSTRUCT, /* path, or path parts[0]; lists use "[]", and "::" of a pair; a tag keeps its backquote */
    PATTERN_RECORD,    /* { fields[i] = parts[i] } */
    PATTERN_OR,        /* parts[0] | parts[1] */
    PATTERN_TYPED,     /* (parts[0] : type) */
    PATTERN_EXCEPTION, /* exception parts[0] */
    PATTERN_TAGS,      /* #type; resolved, parts[0] is the or-pattern of its tags */
} PatternKind;

struct Pattern {
    PatternKind kind;
    Span span;
    PatternList parts;
    const char *name;
    Literal literal;
    int64_t range_end;
    Path path;
    LIST(FieldName) fields;
    TypeExpr *type;
    struct Binder *binder;                 /* resolved; both sides of an or-pattern share theirs */
    const struct Constructor *constructor; /* resolved */
    struct Type *row;                      /* resolved, for a tag: the type that it is matched against */
};

typedef struct Case {
    Pattern *pattern;
    Expr *guard; /* or NULL */
    Expr *body;
    bool is_refutation; /* `pattern -> .`, whose body is parsed as `assert false` */
} Case;
typedef LIST(Case) CaseList;

typedef struct Param {
    Label label;
    Pattern *pattern;
    Expr *fallback; /* the e of ?(x = e), or NULL */
} Param;

typedef struct Arg {
    Label label;
    Expr *value;
} Arg;

/* pattern = value. `f x : t = e` is parsed as `f = fun x -> (e : t)`, and `x : t = e` as `(x : t) = e`. */
typedef struct Binding {
    Pattern *pattern;
    Expr *value;
    AttributeList attributes; /* from after `let` and from after the value */
    const char *doc;          /* the documentation comment before it, or NULL */
    Span span;
} Binding;

/* `let%kernel k x = e` is parsed as a plain `let k = [%kernel fun x -> e]`. */
typedef enum LetKind { LET_PLAIN, LET_REC, LET_MUTABLE, LET_SHARED, LET_SUPERSTEP } LetKind;

typedef struct Let {
    LetKind kind;
    LIST(Binding) bindings;
} Let;

typedef enum ExprKind {
    EXPR_LITERAL,
    EXPR_VAR,
    EXPR_CONSTRUCT,
    EXPR_TUPLE,    /* parts */
    EXPR_ARRAY,    /* [| parts |] */
    EXPR_LIST,     /* [ parts ], never empty; flat, so that a long literal needs no deep recursion */
    EXPR_SEQUENCE, /* parts, two or more */
    EXPR_RECORD,
    EXPR_FIELD,
    EXPR_SET_FIELD,
    EXPR_INDEX,
    EXPR_SET_INDEX,
    EXPR_APPLY, /* operators too, ! and := among them; s.[i] applies String.get */
    EXPR_AND,
    EXPR_OR,
    EXPR_FUN,
    EXPR_LET,
    EXPR_LET_ITEM, /* let open, let module, let exception, and M.(e) */
    EXPR_IF,
    EXPR_MATCH,
    EXPR_TRY,
    EXPR_WHILE,
    EXPR_FOR,
    EXPR_ASSERT, /* operand */
    EXPR_TYPED,
    EXPR_KERNEL,
} ExprKind;

struct Expr {
    ExprKind kind;
    Span span;
    /* Resolved: when set, the bytecode compiler compiles this instead. It spells out what depends on types, such as
     * labelled arguments put in order, a direct launch, or a kind. It shares its subtrees with the written form,
     * which is what the kernel compiler reads. */
    Expr *elaborated;
    union {
        Literal literal;
        ExprList parts;
        Expr *operand;
        struct {
            Path path;
            struct Binder *binder; /* resolved */
        } var;
        struct {
            Path path;                             /* "[]", and "::" of a pair, for lists */
            Expr *argument;                        /* NULL, one value, or an EXPR_TUPLE of the several */
            const struct Constructor *constructor; /* resolved */
        } construct;
        struct {
            Expr *base; /* { base with ... }, or NULL */
            LIST(FieldName) fields;
            ExprList values;
        } record;
        struct {
            Expr *record;
            FieldName name;
            Expr *value; /* EXPR_SET_FIELD only */
        } field;
        struct {
            Expr *container;
            Expr *index; /* an EXPR_TUPLE in v.(r, c) */
            Expr *value; /* EXPR_SET_INDEX only */
        } index;
        struct {
            Expr *function;
            LIST(Arg) args;
            bool is_deferred; /* resolved: the first parameter is left for later, so nothing is called yet */
        } apply;
        struct {
            Expr *left, *right;
        } logic;
        /* `function cases` is parsed as `fun x -> match x with cases`, for an x that no program can write. */
        struct {
            LIST(Param) params;
            Expr *body;
            const char *name;         /* of the binding that it is the value of, or NULL */
            AttributeList attributes; /* of that binding */
            bool is_kernel_only;      /* resolved: the host did not check the body, and makes no bytecode for it */
        } fun;
        struct {
            Let definitions;
            Expr *body;
        } let;
        struct {
            Item *item;
            Expr *body;
        } let_item;
        struct {
            Expr *condition, *then, *otherwise; /* `otherwise` may be NULL */
        } branch;
        struct {
            Expr *subject;
            CaseList cases;
        } match; /* EXPR_TRY too */
        struct {
            Expr *condition, *body;
        } loop;
        struct {
            Pattern *counter;
            Expr *first, *last, *body;
            bool downwards;
        } count; /* EXPR_FOR */
        struct {
            Expr *value;
            TypeExpr *type;
            Item *local_types; /* set for a function with (type a) among its parameters; `type` is then _ */
        } typed;
        /* [%kernel body]: any local definitions, then a function. */
        struct {
            Expr *body;
            const char *name; /* of the binding that it is the value of, or NULL */
        } kernel;
    };
};

typedef struct FieldDef {
    const char *name;
    TypeExpr *type;
    bool is_mutable;
    Span span;
} FieldDef;

typedef struct ConstructorDef {
    const char *name;
    TypeExprList args;
    Span span;
} ConstructorDef;

/* With no manifest, fields or constructors, the type is abstract. */
typedef struct TypeDef {
    const char *name;
    NameList params;
    NameList variances; /* for each parameter, "+", "-" or "" */
    bool is_private;
    bool is_variant; /* even if it has no constructors */
    TypeExpr *manifest;
    LIST(FieldDef) fields;
    LIST(ConstructorDef) constructors;
    AttributeList attributes;
    Span span;
    const struct TypeDecl *decl; /* resolved */
    struct Binder *kind_binder;  /* resolved: NAME_custom, for a type declared [@@sarek.type] */
} TypeDef;

/* (name : signature). Without a signature it is (), and the functor is generative. */
typedef struct FunctorParam {
    const char *name;
    SignatureExpr *signature;
} FunctorParam;

/* All that follows a functor's parameter, which each application parses anew. */
typedef struct FunctorText {
    Span span;
    uint32_t indent; /* of its first line */
} FunctorText;

typedef enum ModuleExprKind {
    MODULE_PATH,
    MODULE_STRUCTURE, /* struct items end */
    MODULE_FUNCTOR,   /* functor param -> inner */
    MODULE_APPLY,     /* inner (argument), or inner () for a NULL argument */
    MODULE_SEALED,    /* (inner : signature) */
} ModuleExprKind;

struct ModuleExpr {
    ModuleExprKind kind;
    Span span;
    int depth; /* of the tree above it */
    Path path;
    ItemList items;
    FunctorParam param;
    FunctorText text;
    ModuleExpr *inner, *argument;
    SignatureExpr *signature;
};

typedef enum SignatureKind {
    SIGNATURE_PATH,
    SIGNATURE_ITEMS,   /* sig items end */
    SIGNATURE_FUNCTOR, /* functor param -> inner */
    SIGNATURE_WITH,    /* inner with items: types and modules, each of which has the path that it constrains */
    SIGNATURE_OF,      /* module type of module */
} SignatureKind;

struct SignatureExpr {
    SignatureKind kind;
    Span span;
    Path path;
    ItemList items;
    FunctorParam param;
    SignatureExpr *inner;
    ModuleExpr *module;
};

typedef enum ItemKind {
    ITEM_EXPR,
    ITEM_LET,
    ITEM_TYPE,
    ITEM_EXCEPTION, /* exception, or with a path `exception E = path` */
    ITEM_MODULE,    /* module name = module, where the name may be "_"; in a signature, also module name : signature */
    ITEM_SIGNATURE, /* module type name = signature */
    ITEM_OPEN,      /* open module */
    ITEM_INCLUDE,   /* include module; in a signature, include signature */
    ITEM_VAL,       /* in a signature, val name : annotation */
    ITEM_DIRECTIVE, /* #name expr, where expr may be NULL */
} ItemKind;

/* A phrase of a cell, or a member of a module or a signature. */
struct Item {
    ItemKind kind;
    Span span;
    const char *name;
    Path path;
    Expr *expr;
    Let definitions;
    LIST(TypeDef) types;
    bool is_nonrec;
    bool is_substitution; /* a signature's type or module is given with :=, and so is no member of it */
    ConstructorDef exception;
    const struct Constructor *constructor; /* resolved, for an exception that is new */
    ModuleExpr *module;
    SignatureExpr *signature;
    TypeExpr *annotation;
    const char *doc;
    ItemList items;    /* resolved: what making `module` runs, the bodies of the functors that it applies included */
    struct Type *type; /* resolved, for ITEM_EXPR and for `let _ = e` */
};

/* Whether a constructor's name is that of a polymorphic variant's tag. */
static inline bool is_tag_name(const char *name) {
    return *name == '`';
}

/* Both look through any type annotations. */
static inline const Pattern *pattern_untyped(const Pattern *pattern) {
    return pattern->kind == PATTERN_TYPED ? pattern_untyped(pattern->parts.items[0]) : pattern;
}
static inline Expr *expr_untyped(Expr *expr) {
    return expr->kind == EXPR_TYPED ? expr_untyped(expr->typed.value) : expr;
}

static inline const Expr *elaborated(const Expr *expr) {
    while (expr->elaborated)
        expr = expr->elaborated;
    return expr;
}

/* Also looks through type constraints. */
static inline const Expr *essence(const Expr *expr) {
    expr = elaborated(expr);
    return expr->kind == EXPR_TYPED ? essence(expr->typed.value) : expr;
}

/* The value that the low bits have as an integer literal of this kind. */
int64_t literal_wrap(LiteralKind kind, uint64_t bits);
/* Of a plain integer. A bit pattern may fill all 32 bits, as it may with the suffix l. */
bool literal_fits_int32(const Literal *literal);
/* NULL if there is none of that name. */
const Attribute *attribute_find(const AttributeList *attributes, const char *name);
/* "M.N.name" */
const char *path_show(Arena *arena, const Path *path);
/* Calls `visit` on each expression directly inside `expr` as written, those in resolved local items included. */
void expr_each_child(Expr *expr, void (*visit)(void *context, Expr *child), void *context);
