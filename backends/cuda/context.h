/* An open CUDA device: its context, streams and memory.
 *
 * All work goes through one stream, so it happens in order even when the host does not wait for it.
 *
 * A context of its own can be destroyed after a kernel hangs. A guest uses the primary context instead, where its
 * host's arrays are, and streams that wait for the legacy default stream, on which those arrays are handed over. */
#pragma once

#include "backends/cuda/driver.h"
#include "core/runtime/backend.h"

#include <llvm-c/TargetMachine.h>

/* Page-locked, so that a copy from it does not wait for the stream, and a kernel can write to it at this same address.
 */
typedef struct CudaMailbox {
    uint32_t alarm;      /* set by the thread that claims the status */
    uint32_t stop;       /* always 1 */
    atomic_uint receipt; /* set by the last block of a small launch, after any alarm */
} CudaMailbox;

/* Page-locked memory through which a large transfer goes, and the stream that moves it: see transfer.c. */
typedef struct CudaSlot {
    char *bytes;
    CuStream *stream;
} CudaSlot;

enum { CUDA_STAGING_THREADS = 8 };

typedef struct CudaContext {
    CudaDriver driver;
    CuDevice device;
    CuContext *handle;
    bool is_primary;
    unsigned stream_flags; /* of all but `signals` */
    CuStream *work;
    CuStream *signals; /* carries the stop flag past a running kernel */
    CuPointer status;  /* and after it a word that counts blocks for the receipt */
    CudaMailbox *mailbox;
    CudaSlot slots[2 * CUDA_STAGING_THREADS]; /* made for the first large transfer */
    int slot_count;
    LLVMTargetMachineRef machine;
    double unawaited_work; /* launched since the host last waited */
    bool is_hung;
    LIST(void *) parameters; /* kept from launch to launch */
} CudaContext;

/* Major times 10 plus minor. */
int cuda_capability(const CudaDriver *driver, CuDevice device);

/* Makes the device the current one for the driver's calls. */
CudaContext *cuda_enter(Device *device);
/* The same, once no kernel is running, so that its objects may be freed. NULL if a kernel will never end. */
CudaContext *cuda_settle(Device *device);

/* Waits for all the work so far. */
CuResult cuda_await(CudaContext *context);

/* As cuda_check, and notes if the error has broken the device. */
bool cuda_check_work(Device *device, CuResult result, const char *what, Diag *diag);

/* The Backend's functions of the same names. */
bool cuda_open(Device *device, Diag *diag);
void cuda_close(Device *device);
void cuda_finish(Device *device);
DeviceBuffer *cuda_buffer_create(Device *device, size_t size);
void cuda_buffer_destroy(Device *device, DeviceBuffer *buffer);
