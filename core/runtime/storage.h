/* Storage: the bytes that vectors view, and which of their copies are current.
 *
 * The host or some device has the current bytes, or they are all zero and nobody need have them yet; otherwise they
 * were lost with a device. Only this folder changes a Storage. It is declared here so that a host loop's access to one
 * element can be inlined. */
#pragma once

#include "core/runtime/runtime.h"

/* A storage's bytes in one device's memory. */
typedef struct Copy {
    Device *device;
    DeviceBuffer *buffer;
    bool is_current;
} Copy;

typedef struct Storage {
    char *host; /* from host_memory.h; NULL until it is needed */
    bool host_is_current;
    bool is_only_on_host; /* current there and nowhere else, so the host may write without telling anyone */
    bool is_untouched;    /* still all zeros, which each place makes for itself when it first needs them */
    bool needs_no_zeros;  /* see vector_forgo_zeros */
    bool host_is_fresh;   /* as the system gave it: all zeros, and with no page touched */
    ByteRange window;     /* what is current of a host copy that is stale as a whole: see ranges.h */
    ByteRange unsent;     /* what the host has written, and the one current copy is yet to be sent */
    size_t range_costs;   /* what its ranges have cost to move since it was last launched on, in bytes */
    LIST(Copy) copies;

    /* The rest of this group is for a storage that is shared: see loans.h. */
    bool is_borrowed; /* its home's memory is a host program's, and has no padding */
    size_t lendings;
    Device *home; /* NULL for the host */
    uint32_t element_size;
    void (*release)(void *owner);
    void *owner;

    Runtime *runtime;
    struct Storage *previous, *next;
    size_t views;
    size_t size;          /* in bytes */
    uint64_t last_launch; /* the runtime's launch_count when a launch last took it */
} Storage;

static inline bool storage_is_shared(const Storage *storage) {
    return storage->is_borrowed || storage->lendings > 0;
}

/* A copy on the heap, which its runtime knows of, and which no vector views yet. */
Storage *storage_register(const Storage *wanted);
