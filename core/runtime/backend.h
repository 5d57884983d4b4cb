/* What a back end provides. Arguments and limits are checked above it, once for all of them. */
#pragma once

#include "core/ir/passes.h"
#include "core/runtime/command.h"

typedef struct Backend Backend;

enum { MAX_BLOCK_THREADS = 1024, MAX_SHARED_BYTES = 48 * 1024, MAX_PRIVATE_BYTES = 64 * 1024 };

typedef struct Device {
    const Backend *backend;
    char name[256];              /* "CPU Native (Parallel, 32 cores)" */
    char detail[256];            /* the driver, version or instruction set, for --verbose */
    bool is_gpu;                 /* real hardware, not a driver that runs on the CPU */
    bool is_integrated;          /* a GPU that shares the CPU's memory */
    bool is_chosen;              /* for the runtime: the user selected it, rather than leaving it as the default */
    bool has_explained_fallback; /* for the runtime: the user knows that kernels which it cannot run go to Native */
    bool is_guest; /* set before it is opened: it works beside a host program, which may use the device too */
    bool has_float64;
    bool has_int64_atomics; /* on vectors */
    /* Few devices are without these, so they are named for their absence. */
    bool lacks_int64, lacks_shared_int64_atomics, lacks_device_fence;
    IrTarget target;
    int cores;              /* processors that each run blocks of their own; 0 if the driver does not say */
    int lanes;              /* where threads become a SIMD register's lanes, how many 32-bit ones it has; otherwise 0 */
    int compute_capability; /* NVIDIA's, times ten; 0 but on CUDA */
    int32_t max_block_threads;
    size_t max_shared_bytes;
    size_t max_private_bytes; /* of a whole block; 0 for no limit */
    double brief_work;        /* operations that take it about half a second, and so need not heed an interrupt; or 0 */
    size_t max_buffer_bytes;  /* 0 for no limit */
    size_t memory_bytes;      /* 0 where vectors are used in place */
    int ordinal;              /* for the back end: which of its devices this is */
    void *state;              /* for the back end, from open until close */
    bool is_broken;           /* set by the back end when a call fails because the device is gone */
    bool was_lost;            /* and has not been opened since, so a kernel may still be running on it */
    struct DeviceUse *use;    /* for the runtime: what it holds on this device; NULL while the device is closed */
} Device;
typedef LIST(Device) DeviceList;

struct Backend {
    const char *name;        /* as in --native and ISAREK_DEVICE */
    const char *framework;   /* "CUDA/PTX" */
    const char *disabled_by; /* its SPOC_DISABLE_ variable, or NULL for a back end that cannot be turned off */
    bool can_profile;

    /* Appends this back end's devices, on the heap. A missing driver adds none and explains itself in `absence`.
     * It is NULL in a row of the registry that only has `languages` and `show`. */
    void (*probe)(DeviceList *devices, Buffer *absence);
    /* False spares the probe where only a real GPU is wanted. It may be NULL. */
    bool (*may_have_gpu)(void);
    /* Gets the process ready for a first compilation. It runs on a thread of its own, beside any other call, and may be
     * NULL. */
    void (*warm)(void);
    /* Before the first use of a device, and again after it was lost and closed. Either may be NULL. */
    bool (*open)(Device *device, Diag *diag);
    void (*close)(Device *device);

    /* Takes finished IR, which lives only for this call. The caller owns the result; NULL means diag says why. */
    Program *(*compile)(Device *device, const IrKernel *ir, Diag *diag);
    void (*program_destroy)(Device *device, Program *program);
    /* Returns when the work has ended. With `finish`, it may return sooner from work that cannot fail or take long and
     * that no longer needs the host's memory, so long as every later command sees its results. */
    LaunchResult (*execute)(Device *device, const Command *command, Diag *diag);
    /* Waits for all such work. It may be NULL. */
    void (*finish)(Device *device);

    /* A bit for each ForeignLanguage that it runs. Without any, the function is NULL. */
    unsigned foreign_languages;
    /* As compile, and fills in the signature. */
    Program *(*load_foreign)(Device *device, const ForeignCode *code, Signature *signature, Diag *diag);

    bool buffers_are_addresses; /* in the device's memory, which a guest shares with its host program */
    /* Both NULL for a device that uses the host's elements in place. Sizes are never 0.
     * buffer_create gives undefined contents, or NULL when the device is full. */
    DeviceBuffer *(*buffer_create)(Device *device, size_t size);
    void (*buffer_destroy)(Device *device, DeviceBuffer *buffer);

    /* The languages that `show` writes, ending in NULL; or NULL for none. */
    const char *const *languages;
    /* Appends the kernel as this back end would compile it. It takes IR before ir_specialise, and needs no device. */
    bool (*show)(const IrKernel *ir, const char *language, Buffer *out, Diag *diag);
};

/* The back ends of this build in the order of their devices' ids, ending in NULL. */
extern const Backend *const backend_registry[];
