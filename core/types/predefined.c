/* The types and exceptions that exist before any library is read. They are declared in the language itself. */
#include "core/array/scalar.h"
#include "core/syntax/parser.h"
#include "core/types/infer.h"

#include <assert.h>
#include <string.h>

static const char *const declarations[PRIMITIVE_COUNT] = {
    [PRIMITIVE_INT] = "type int",
    [PRIMITIVE_INT32] = "type int32",
    [PRIMITIVE_INT64] = "type int64",
    [PRIMITIVE_FLOAT] = "type float",
    [PRIMITIVE_FLOAT32] = "type float32 = float",
    [PRIMITIVE_FLOAT64] = "type float64 = float",
    [PRIMITIVE_COMPLEX] = "type t = { re : float; im : float }",
    [PRIMITIVE_COMPLEX32] = "type complex32 = Complex.t",
    [PRIMITIVE_COMPLEX64] = "type complex64 = Complex.t",
    [PRIMITIVE_BOOL] = "type bool",
    [PRIMITIVE_CHAR] = "type char",
    [PRIMITIVE_STRING] = "type string",
    [PRIMITIVE_UNIT] = "type unit",
    [PRIMITIVE_EXN] = "type exn",
    [PRIMITIVE_LIST] = "type 'a list = Nil | Cons of 'a * 'a list",
    [PRIMITIVE_OPTION] = "type 'a option = None | Some of 'a",
    [PRIMITIVE_REF] = "type 'a ref = { mutable contents : 'a }",
    [PRIMITIVE_ARRAY] = "type 'a array",
    [PRIMITIVE_FORMAT] = "type ('a, 'b, 'c, 'd, 'e, 'f) format6",
    [PRIMITIVE_VECTOR] = "type 'a vector",
    [PRIMITIVE_KIND] = "type 'a kind",
    [PRIMITIVE_KERNEL] = "type kernel",
    [PRIMITIVE_KIRC] = "type kirc_kernel",
    [PRIMITIVE_DEVICE] = "type device",
    [PRIMITIVE_ARGUMENT] = ("type argument = Vec of unit | Int of int | Int32 of int | Int64 of int"
                            " | Float of float | Float32 of float | Float64 of float | Bool of bool"),
    [PRIMITIVE_LANGUAGE] = "type source_language = OpenCL_Source | CUDA_Source | PTX | GLSL_Source | SPIR_V",
    [PRIMITIVE_CODE] = "type kernel_code",
};

static const char others[] = "type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6\n"
                             "type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4\n"
                             "exception Out_of_memory\n"
                             "exception Sys_error of string\n"
                             "exception Failure of string\n"
                             "exception Invalid_argument of string\n"
                             "exception End_of_file\n"
                             "exception Division_by_zero\n"
                             "exception Not_found\n"
                             "exception Match_failure of (string * int * int)\n"
                             "exception Stack_overflow\n"
                             "exception Assert_failure of (string * int * int)\n"
                             "exception Kernel_fault of string\n"
                             "exception Kernel_error of string\n";

static void declare(Checker *checker, Arena *arena, const char *text, Primitive primitive) {
    Source *source = source_create("Stdlib", text, strlen(text));
    ItemList items = {0};
    Diag diag = {0};
    bool ok = parse_cell(arena, source, &items, &diag);
    /* No program can declare the constructors of a list, so they go by other names until they are parsed. */
    if (ok && primitive == PRIMITIVE_LIST) {
        items.items[0]->types.items[0].constructors.items[0].name = "[]";
        items.items[0]->types.items[0].constructors.items[1].name = "::";
    }
    for (size_t i = 0; ok && i < items.count; i++) {
        ok = checker_check(checker, arena, items.items[i], &diag);
        checker_commit(checker);
    }
    assert(ok);
    if (primitive) {
        TypeDecl *decl = module_get(checker->home->module, SPACE_TYPE, items.items[0]->types.items[0].name);
        decl->primitive = primitive;
        checker->primitives[primitive] = decl;
    }
    source_release(source);
}

/* What a launch argument holds is no parameter of its type, which a declaration cannot say. */
static void widen_arguments(Checker *checker) {
    const TypeDecl *argument = checker->primitives[PRIMITIVE_ARGUMENT];
    for (size_t i = 0; i < argument->constructors.count; i++) {
        Type **held = &argument->constructors.items[i]->args.items[0];
        if ((*held)->decl->primitive == PRIMITIVE_UNIT) {
            *held = checker->primitives[PRIMITIVE_VECTOR]->self;
        } else if ((*held)->decl->primitive == PRIMITIVE_INT) {
            *held = type_new(&checker->arena, TYPE_VAR, 0);
            **held =
                (Type){.is_permanent = true, .level = LEVEL_GENERIC, .overload = OVERLOAD_INTEGER, .name = "integer"};
        }
    }
}

/* Kinds and kernels need the type, whether or not a program names its module. */
static void declare_complex(Checker *checker, Arena *arena) {
    checker_begin_module(checker, "Complex");
    declare(checker, arena, declarations[PRIMITIVE_COMPLEX], PRIMITIVE_COMPLEX);
    checker_end_module(checker);
}

void predefine(Checker *checker) {
    Arena arena = {0};
    checker_begin_module(checker, "Stdlib");
    for (Primitive primitive = PRIMITIVE_NONE + 1; primitive < PRIMITIVE_COUNT; primitive++)
        if (primitive == PRIMITIVE_COMPLEX)
            declare_complex(checker, &arena);
        else if (primitive != PRIMITIVE_NARROW)
            declare(checker, &arena, declarations[primitive], primitive);
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++) {
        const Scalar *scalar = scalar_info(type);
        if (scalar_is_narrow(type))
            declare(checker, &arena, arena_printf(&arena, "type %s = %s", scalar->name, scalar->host_type),
                    PRIMITIVE_NARROW);
    }
    declare(checker, &arena, others, PRIMITIVE_NONE);
    checker_end_module(checker);
    widen_arguments(checker);
    checker->stdlib->is_unread = checker_library_module(checker, "Complex")->is_unread = true;
    checker->is_ready = true;
    arena_release(&arena);
}
