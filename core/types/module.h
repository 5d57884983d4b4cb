/* Modules: tables from names to what they mean. The session's own scope is one too. */
#pragma once

#include "core/base/map.h"
#include "core/types/type.h"

/* A name means a Binder, a Constructor, a Field, a TypeDecl or a Module; a module type is a Module too. */
typedef enum Space {
    SPACE_VALUE,
    SPACE_CONSTRUCTOR,
    SPACE_FIELD,
    SPACE_TYPE,
    SPACE_MODULE,
    SPACE_SIGNATURE,
    SPACE_COUNT
} Space;

typedef struct Member {
    Space space;
    const char *name;
    void *meaning;
    const char *keyword; /* that a type was declared with, such as "and" */
    bool is_alias;       /* a module that was defined as another; or a module or a type that was included */
    bool is_silent;      /* the toplevel does not echo it */
} Member;
typedef LIST(Member) MemberList;

static inline Member member_of(Space space, const char *name, void *meaning) {
    return (Member){.space = space, .name = name, .meaning = meaning, .keyword = "type"};
}

typedef struct Module {
    const char *path; /* "M.N" */
    Arena *arena;
    Map slots;
    MemberList members; /* as they were defined, shadowed ones included */
    bool is_library;
    bool is_unread;                  /* a library module that so far has only what is predefined in it */
    bool may_have_rest;              /* a library module whose seldom used part has not been asked for */
    unsigned visit;                  /* the last walk that came by */
    bool is_local;                   /* in its cell's arena */
    bool is_parameter;               /* of a functor, or inside one */
    struct Module *named;            /* the module type whose name describes it, or NULL */
    struct Module *identity;         /* another that counts as the same in an application, or NULL */
    struct Application *application; /* of which it is the result, or NULL */
    struct Functor *functor;         /* set if it is one, and then it has no members */
    const struct Template *template; /* set if it is a functor that can be applied */
} Module;

/* A functor's type. */
typedef struct Functor {
    const char *name; /* of the parameter */
    Module *param;    /* NULL for () */
    Module *result;
} Functor;

/* What a functor's body is compiled from, at each application. */
typedef struct Template {
    FunctorText text;
    Module *closure;        /* the outer names that it mentions */
    const Functor *functor; /* as it was defined, whatever signature it has since been given */
    Module *library;        /* the library module that defines it, or NULL */
} Template;

/* F(X), as it stands in the paths of types. */
typedef struct Application {
    Module *functor, *argument;
    Module *result; /* NULL once the cell is over, if either was local */
} Application;

static inline Module *module_identity(Module *module) {
    return module->identity ? module->identity : module;
}

typedef void MemberVisitor(void *context, Member member);

/* NULL if the name has no meaning in that space. */
void *module_get(const Module *module, Space space, const char *name);
/* Gives a name its meaning, or with NULL takes it away. */
void module_set(Module *module, Space space, const char *name, void *meaning);
/* Likewise, and lists it among the members. */
void module_add(Module *module, Member member);
/* The member that has the name now, or NULL. */
Member *module_find_member(const Module *module, Space space, const char *name);
/* Whether a later member has taken its name. */
bool module_is_shadowed(const Module *module, Member member);
/* Visits what the names of one space mean now, in no order. */
void module_each(const Module *module, Space space, MemberVisitor *visit, void *context);
void module_release(Module *module);
