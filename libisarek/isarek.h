/* libisarek: the engine, for use inside another program. Build with `pkg-config --cflags --libs isarek`.
 *
 * Any thread may make any call; those on one session take turns. A user's mistake is a status and a report, and the
 * session goes on. The library leaves the process's signal handlers as it finds them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bindings, vectors and devices. */
typedef struct IsarekSession IsarekSession;
/* A value that stays in its session, such as a function or a vector. It is good until it is released. */
typedef struct IsarekHandle IsarekHandle;

typedef struct IsarekText {
    const char *bytes;
    size_t length;
} IsarekText;

/* ---- Arrays, which are shared and never copied ---- */

enum { ISAREK_MAX_RANK = 6 };

typedef enum IsarekClass {
    ISAREK_CLASS_OTHER,
    ISAREK_CLASS_BOOL,
    ISAREK_CLASS_SIGNED,
    ISAREK_CLASS_UNSIGNED,
    ISAREK_CLASS_FLOAT,
    ISAREK_CLASS_BFLOAT,
    ISAREK_CLASS_COMPLEX,
} IsarekClass;

typedef struct IsarekArray {
    void *data; /* the element whose indices are all 0 */
    IsarekClass element;
    size_t element_size;
    const char *element_name; /* for messages; it may be NULL unless the class is ISAREK_CLASS_OTHER */
    int rank;                 /* one past the limit is refused, and the next two fields are then not read */
    int64_t shape[ISAREK_MAX_RANK], strides[ISAREK_MAX_RANK]; /* strides are in bytes */
    bool is_read_only;
    /* The memory of a CUDA device's primary context, in place of the host's. The library's work on it follows all that
     * is queued on the legacy default stream, and has ended when a call returns. */
    bool is_on_cuda;
    int cuda_ordinal;
    /* Whoever is given the array calls this once, when the memory is no longer needed. It may be NULL. */
    void (*release)(void *owner);
    void *owner;
} IsarekArray;

/* ---- Values ---- */

typedef enum IsarekTag {
    ISAREK_NONE, /* unit, or an option without a value; an option with one is that value */
    ISAREK_BOOL,
    ISAREK_INT,
    ISAREK_FLOAT,
    ISAREK_COMPLEX,
    ISAREK_STRING,
    ISAREK_TUPLE,
    ISAREK_LIST,     /* a list or an OCaml array */
    ISAREK_RECORD,   /* items with names */
    ISAREK_ARRAY,    /* becomes a vector */
    ISAREK_VECTOR,   /* a handle, as are the next two */
    ISAREK_FUNCTION, /* or a kernel */
    ISAREK_OPAQUE,
} IsarekTag;

typedef struct IsarekValue {
    IsarekTag tag;
    const char *name; /* of a record's field or a labelled argument; otherwise NULL */
    union {
        bool truth;
        int64_t integer;
        double real, parts[2];
        IsarekText text;
        struct {
            const struct IsarekValue *items;
            size_t count;
        } list;
        const IsarekArray *array;
        IsarekHandle *handle;
    } as;
} IsarekValue;

typedef enum IsarekStatus {
    ISAREK_OK,
    ISAREK_ERROR, /* a mistake, an exception that nothing caught, or `exit` */
    ISAREK_FAULT, /* a kernel's thread failed */
    ISAREK_INTERRUPTED,
    ISAREK_UNBOUND,
} IsarekStatus;

/* Each call that takes one fills it in, and gives its status too. The caller owns the handles and arrays in the value,
 * and passes the result to isarek_clear. */
typedef struct IsarekResult {
    IsarekStatus status;
    const char *report; /* unless the status is ISAREK_OK: what the REPL would show */
    IsarekValue value;
    void *memory;
} IsarekResult;

void isarek_clear(IsarekResult *result);

/* ---- Sessions ---- */

/* A picture, a table or an answer. `text` is always there, and any other form may be empty. */
typedef struct IsarekDisplay {
    IsarekText text, html, markdown, latex, svg, png;
    bool is_update; /* it replaces the last one that was no answer */
    bool is_answer; /* such as "val n : int = 3" */
} IsarekDisplay;

/* Where a program's output goes. Any function may be NULL. None may call the same session, but to release a handle. */
typedef struct IsarekHost {
    void *context;
    void (*write)(void *context, bool is_error, IsarekText text);
    void (*flush)(void *context);
    void (*display)(void *context, const IsarekDisplay *display);
    /* A line of input, without its end, which lasts until the next call. False where there is none. */
    bool (*read_line)(void *context, IsarekText *line);
    /* isarek_call says this on the caller's thread before anything that might never end, which is all but a launch that
     * it knows to be brief. It may say it again, on any thread. A host need not listen for Ctrl-C until then. */
    void (*expect_long_work)(void *context);
} IsarekHost;

const char *isarek_version(void);
/* The host is copied, and may be NULL. */
IsarekSession *isarek_open(const IsarekHost *host);
/* After every array that it has shared is released, and with no call under way. Its handles go with it. */
void isarek_close(IsarekSession *session);
/* Stops the call that is under way, soon. Safe in a signal handler. */
void isarek_interrupt(IsarekSession *session);

typedef struct IsarekProgram {
    const char *name; /* for reports; it may be empty */
    IsarekText source;
    bool is_file; /* the name is its path, and the files and modules that it names may be beside it */
    bool echo;    /* each phrase is answered as in the REPL */
} IsarekProgram;

/* Runs OCaml source, whose definitions stay. */
IsarekStatus isarek_evaluate(IsarekSession *session, const IsarekProgram *program, IsarekResult *result);
/* The value of a name, such as "total" or "Geom.area". */
IsarekStatus isarek_get(IsarekSession *session, const char *name, IsarekResult *result);
/* These two take over every array in the values that they are given, even if they fail. */
IsarekStatus isarek_set(IsarekSession *session, const char *name, const IsarekValue *value, IsarekResult *result);
/* Arguments are converted to the types that the function has. A kernel also takes those named "threads", "grid",
 * "block" and "device". */
IsarekStatus isarek_call(IsarekSession *session, IsarekHandle *function, const IsarekValue *arguments, size_t count,
                         IsarekResult *result);
/* It never waits, and so may be called anywhere. */
void isarek_release(IsarekHandle *handle);

typedef enum IsarekSharing {
    ISAREK_DESCRIBE, /* says what ISAREK_IN_PLACE would give, with no data and nothing to release */
    ISAREK_IN_PLACE, /* on CUDA if only that has the elements, and otherwise on the host */
    ISAREK_ON_HOST,  /* a read-only copy, if the vector is already shared on CUDA */
} IsarekSharing;

/* A vector's elements, as an ISAREK_ARRAY. Until that is released, either side sees the other's writes between calls.
 */
IsarekStatus isarek_share(IsarekSession *session, IsarekHandle *vector, IsarekSharing how, IsarekResult *result);
/* A string: the value and its type, as the REPL shows them. */
IsarekStatus isarek_show(IsarekSession *session, IsarekHandle *handle, IsarekResult *result);
/* A list of strings: the names that the session's programs have defined. */
IsarekStatus isarek_names(IsarekSession *session, IsarekResult *result);
/* A list of records, as `isarek devices --json` prints them. */
IsarekStatus isarek_devices(IsarekSession *session, IsarekResult *result);
/* Chooses where kernels run, as `#device` does. */
IsarekStatus isarek_select_device(IsarekSession *session, const char *query, IsarekResult *result);

/* The files that its programs have loaded, as a record of their texts. Each name is a key that says how one was asked
 * for. */
IsarekStatus isarek_loaded_files(IsarekSession *session, IsarekResult *result);
/* With such a key from another session: the same program then gets this text, whatever is on the disk. */
IsarekStatus isarek_provide_file(IsarekSession *session, const char *key, IsarekText text, IsarekResult *result);

#ifdef __cplusplus
}
#endif
