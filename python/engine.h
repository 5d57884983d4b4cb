/* The extension isarek._engine: libisarek as Python objects, on the stable ABI. This is what its files share.
 *
 * As in Python's own interface, NULL or false means that an exception has been set. */
#pragma once

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "libisarek/isarek.h"

typedef struct SessionObject {
    PyObject header;
    IsarekSession *session;
    PyObject *line; /* the bytes that were last read for it, or NULL */
} SessionObject;

/* A function, a vector or any other value that stays in a session. */
typedef struct HandleObject {
    PyObject header;
    SessionObject *session;
    IsarekHandle *handle;
    PyObject *name; /* under which it was found, or NULL */
    bool was_brief; /* at its last call */
} HandleObject;

/* Made once, when the module is imported. */
extern PyObject *error_class, *fault_class, *session_class, *value_class, *function_class, *vector_class;

extern PyType_Spec session_spec, value_spec, function_spec, vector_spec;

/* turns.c */

/* What a thread gives up while the engine works: the GIL and, on the main thread, the first sight of Ctrl-C. */
typedef struct Turn {
    PyThreadState *thread;
    bool hears_interrupts;
    bool is_deaf; /* it has put off listening */
    bool is_long; /* the engine has said so */
    struct Turn *outer;
} Turn;

/* A turn that is likely to be brief puts off listening, which costs two system calls, until turns_expect_long_work. */
void turn_begin(Turn *turn, SessionObject *session, bool is_likely_brief);
/* For the engine to call. True if Python may have noted a signal of which the session has not heard. */
bool turns_expect_long_work(SessionObject *session);
/* Raises what the result's status stands for, and clears it, unless that is ISAREK_OK. */
bool turn_end(Turn *turn, IsarekResult *result);
/* The same, and then gives the result's value and clears it. */
PyObject *turn_end_with_value(Turn *turn, SessionObject *session, IsarekResult *result);
PyObject *turns_note_main_thread(PyObject *module, PyObject *ident);

/* values.c */

/* What the values of one call point to. */
typedef struct Arguments {
    PyObject *kept; /* a list of the objects that they point into, or NULL */
    struct Block *blocks;
    struct Borrowed *borrowed; /* the arrays so far */
    size_t used;
    _Alignas(max_align_t) char room[2048];
} Arguments;

void arguments_begin(Arguments *arguments);
void *arguments_allocate(Arguments *arguments, size_t size);
bool value_from_python(Arguments *arguments, PyObject *object, IsarekValue *value);
/* A key of a dict or a keyword, as a field's name or a label. */
const char *name_from_python(Arguments *arguments, PyObject *name);
/* `are_taken` says that the engine was given them, and with them their arrays. */
void arguments_end(Arguments *arguments, bool are_taken);
PyObject *value_to_python(SessionObject *session, const IsarekValue *value);

/* arrays_in.c */

typedef struct Borrowed {
    IsarekArray array;
    struct Borrowed *next;
    struct Lease *lease; /* of a buffer, or NULL */
    char element_name[48];
} Borrowed;

bool is_array(PyObject *object);
/* With the GIL, when the call is over. `is_taken` says that the engine was given the array. */
void array_finish(const Borrowed *borrowed, bool is_taken);
bool array_from_python(PyObject *object, Borrowed *borrowed);

/* handles.c: it takes the handle. */
PyObject *handle_to_python(SessionObject *session, const IsarekValue *value);
