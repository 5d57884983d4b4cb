/* The account of the memory whose size a user chooses: host values, the stack, and vectors.
 *
 * Linux promises more memory than it has, and ends a process that touches too much of it. So a session asks here before
 * it grows, and a refusal becomes an error that it survives. {0} is an empty account. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What must stay free. Vectors stop first and host values next, so that a full session can still compile and run the
 * cell that frees it. */
typedef enum Margin {
    MARGIN_OF_VECTORS = 128 << 20,
    MARGIN_OF_VALUES = 64 << 20,
    MARGIN_OF_COMPILERS = 24 << 20,
} Margin;

typedef struct Account {
    size_t held;     /* in bytes, touched or not: each owner adds what it takes and subtracts what it frees */
    size_t overhead; /* the memory that the process uses besides */
    size_t ceiling;  /* what `held` could have reached when the machine was last read */
    double read_at;
    /* Frees what is held only in case it is wanted again, before anything is refused. It may be NULL. */
    void (*release_spares)(void *context);
    void *context;
} Account;

/* Whether the machine has memory for `size` more bytes. */
bool account_has_memory(Account *account, size_t size, Margin margin);
/* Whether it also has addresses to map them at, which `ulimit -v` and `ulimit -d` can deny. */
bool account_can_map(Account *account, size_t size, Margin margin);
