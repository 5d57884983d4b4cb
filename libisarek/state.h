/* What the files of this folder share. */
#pragma once

#include "core/runtime/loans.h"
#include "core/session.h"
#include "core/types/infer.h"
#include "core/vm/vm.h"
#include "libisarek/isarek.h"

#include <pthread.h>

struct IsarekHandle {
    IsarekSession *session;
    Value value;            /* pinned; 0 for the handle of a shared array */
    Type *type;             /* NULL for a vector, whose kind says it */
    const char *name;       /* of a function that was asked for by name, or NULL */
    bool is_kernel;         /* found at its first call */
    struct Vector *lent;    /* what a shared array views, or NULL */
    IsarekHandle *released; /* the next of those that wait to be freed */
    IsarekHandle *previous, *next;
};

struct IsarekSession {
    Sink sink;
    IsarekHost host;
    Session *session;
    bool has_written; /* since the host was last told to flush */
    pthread_mutex_t lock;
    unsigned generation; /* of the process that last used it */
    IsarekHandle *handles, *_Atomic released;
};

/* An array that a call was given, until a vector takes it over. */
typedef struct Offer {
    const IsarekArray *array;
    Loan loan;           /* as the runtime takes it, but for its device */
    const char *problem; /* why it cannot, or NULL */
    Value vector;        /* 0 until then */
} Offer;

/* One call of the public interface, while it holds the session. */
typedef struct Call {
    IsarekSession *owner;
    Session *session;
    Vm *vm;
    Arena arena; /* becomes the result's memory */
    Diag diag;
    IsarekResult *result;
    const void *request; /* the work's own arguments */
    LIST(Offer) offers;
    Infer *infer;   /* while values are converted */
    bool *is_taken; /* by argument, of isarek_call */
    /* For messages: the function, and the argument that is being converted. */
    const char *callee, *label;
    size_t position;
    bool is_launch;
} Call;

/* Gives the call's status; unless that is ISAREK_OK, its diag says why. */
typedef IsarekStatus Work(Call *call);

/* turn.c: takes the session, does the work, and fills in the result. The values' arrays are taken over. */
IsarekStatus take_turn(IsarekSession *session, Work *work, const void *request, const IsarekValue *values, size_t count,
                       IsarekResult *result);
IsarekStatus status_of(Call *call, CellResult result);

/* sink.c */
Sink sink_for_host(void);

/* handles.c */
IsarekHandle *handle_create(Call *call, Value value, Type *type);
/* Frees those that have been released; or every one. */
void handles_sweep(IsarekSession *session);
void handles_destroy(IsarekSession *session);

/* arrays.c. VALUE_RAISED or false means that the call's diag says why. */
void arrays_list(Call *call, const IsarekValue *values, size_t count);
Value array_to_vector(Call *call, const IsarekArray *array);
/* Gives back the arrays that no vector took; after a launch, which keeps nothing, the others too. */
void arrays_return(Call *call);
bool array_share(Call *call, Value vector, IsarekSharing how, IsarekArray *array);

/* values_in.c: the value is rooted. VALUE_RAISED means that the call's diag says why. */
Value value_import(Call *call, const IsarekValue *value, Type *expected);
/* Records an error that names the argument, and gives VALUE_RAISED. */
Value value_refuse(Call *call, const char *format, ...) PRINTF_LIKE(2);
/* The type of a vector with such elements. */
Type *vector_type(Call *call, const Kind *kind);

/* values_out.c */
bool value_export(Call *call, Value value, Type *type, IsarekValue *out);
IsarekValue string_value(Call *call, const char *bytes, size_t length);

/* calls.c: the request is a Request. */
typedef struct Request {
    const char *name;
    IsarekHandle *handle;
    const IsarekValue *values;
    size_t count;
} Request;
Work work_get, work_set, work_call, work_show;
/* Gives the call its `infer`, unless it has one. The other two end that, if it was begun. */
void begin_phrase(Call *call);
IsarekStatus end_phrase(Call *call, IsarekStatus status);
IsarekStatus abandon_phrase(Call *call); /* where it fails before it has run anything */
/* The next argument with that label, or for NULL with none, that is not yet taken. */
const IsarekValue *take_argument(Call *call, const char *label);
/* The type is the function's, or NULL for a kernel. */
bool check_all_taken(Call *call, Type *type);

/* launches.c */
IsarekStatus launch_kernel(Call *call, Value kernel);
