/* The device reads and writes only page-locked memory, so the driver copies anything else through a buffer of its own,
 * on one core and at a fraction of the bus's speed. A large transfer is instead shared among several threads, each of
 * which fills or empties one page-locked slot while the device works on its other one. */
#include "backends/cuda/transfer.h"

#include "core/base/machine.h"
#include "core/base/thread.h"

enum { SLOT_BYTES = 2 << 20, SMALLEST_STAGED_BYTES = 16 << 20 };
/* A copy within the device's memory takes as long as this many operations for each byte. */
enum { WORK_OF_A_BYTE = 8 };

typedef struct Staging {
    const CudaContext *context;
    const Command *command;
    atomic_size_t taken; /* the bytes that some thread has seen to */
    atomic_int failure;
} Staging;

typedef struct Stager {
    Staging *staging;
    const CudaSlot *slots; /* its two */
    pthread_t thread;
} Stager;

typedef struct Chunk {
    size_t start, size; /* an empty one is none */
} Chunk;

static Chunk take_chunk(Staging *staging) {
    size_t size = staging->command->transfer.size, start = atomic_fetch_add(&staging->taken, SLOT_BYTES);
    return (Chunk){start, start < size ? MIN(size - start, (size_t)SLOT_BYTES) : 0};
}

static CuPointer on_device(Place place) {
    return (CuPointer)place.memory + place.offset;
}

/* Each turn waits for what a slot was last asked, and gives it the next chunk. It ends when both slots are idle. */
static CuResult move_chunks(const Stager *stager) {
    const CudaDriver *driver = &stager->staging->context->driver;
    const Transfer *transfer = &stager->staging->command->transfer;
    bool is_upload = stager->staging->command->kind == COMMAND_UPLOAD;
    Chunk chunks[2] = {0};
    CuResult result = driver->context_enter(stager->staging->context->handle);
    for (int turn = 0; result == CU_SUCCESS && (turn == 0 || chunks[0].size || chunks[1].size); turn++) {
        const CudaSlot *slot = &stager->slots[turn % 2];
        Chunk *chunk = &chunks[turn % 2];
        if (chunk->size && (result = driver->stream_wait(slot->stream)) != CU_SUCCESS)
            break;
        if (chunk->size && !is_upload)
            memcpy((char *)place_on_host(transfer->to) + chunk->start, slot->bytes, chunk->size);
        *chunk = take_chunk(stager->staging);
        if (chunk->size && is_upload) {
            memcpy(slot->bytes, (char *)place_on_host(transfer->from) + chunk->start, chunk->size);
            result = driver->upload(on_device(transfer->to) + chunk->start, slot->bytes, chunk->size, slot->stream);
        } else if (chunk->size) {
            result = driver->download(slot->bytes, on_device(transfer->from) + chunk->start, chunk->size, slot->stream);
        }
    }
    return result;
}

static void *run_stager(void *argument) {
    const Stager *stager = argument;
    CuResult result = move_chunks(stager);
    if (result != CU_SUCCESS)
        atomic_store(&stager->staging->failure, result);
    return NULL;
}

/* As many as there are cores for, and as the driver will lock memory for. Gives how many threads they serve. */
static int provide_slots(CudaContext *context) {
    if (context->slot_count > 0)
        return context->slot_count / 2;
    int wanted = 2 * (int)MIN(machine_cores(MACHINE_ROOT), (size_t)CUDA_STAGING_THREADS);
    char *bytes = NULL;
    if (context->driver.allocate_pinned((void **)&bytes, (size_t)wanted * SLOT_BYTES) != CU_SUCCESS)
        return 0;
    for (; context->slot_count < wanted; context->slot_count++) {
        CudaSlot *slot = &context->slots[context->slot_count];
        slot->bytes = bytes + (size_t)context->slot_count * SLOT_BYTES;
        if (context->driver.stream_create(&slot->stream, context->stream_flags) != CU_SUCCESS)
            break;
    }
    return context->slot_count / 2;
}

/* The slots' streams are not ordered after the work's, so that must be idle. */
static CuResult stage(CudaContext *context, const Command *command, int thread_count) {
    Staging staging = {.context = context, .command = command};
    Stager stagers[CUDA_STAGING_THREADS];
    for (int i = 0; i < CUDA_STAGING_THREADS; i++)
        stagers[i] = (Stager){.staging = &staging, .slots = &context->slots[2 * i]};
    int started = 1;
    while (started < thread_count && thread_start(&stagers[started].thread, run_stager, &stagers[started]))
        started++;
    run_stager(&stagers[0]);
    while (started > 1)
        pthread_join(stagers[--started].thread, NULL);
    return staging.failure;
}

/* The driver has taken an upload's bytes by the time that it returns, so only a download needs waiting for. */
static CuResult cross_the_bus(CudaContext *context, const Command *command) {
    const Transfer *transfer = &command->transfer;
    const CudaDriver *driver = &context->driver;
    int thread_count = transfer->size >= SMALLEST_STAGED_BYTES ? provide_slots(context) : 0;
    if (thread_count > 0) {
        CuResult result = cuda_await(context);
        return result ? result : stage(context, command, thread_count);
    }
    if (command->kind == COMMAND_UPLOAD)
        return driver->upload(on_device(transfer->to), place_on_host(transfer->from), transfer->size, context->work);
    CuResult result =
        driver->download(place_on_host(transfer->to), on_device(transfer->from), transfer->size, context->work);
    return result ? result : cuda_await(context);
}

static CuResult start(CudaContext *context, const Command *command) {
    const Transfer *transfer = &command->transfer;
    const CudaDriver *driver = &context->driver;
    context->unawaited_work += (double)transfer->size * WORK_OF_A_BYTE;
    if (command->kind == COMMAND_COPY)
        return driver->copy(on_device(transfer->to), on_device(transfer->from), transfer->size, context->work);
    if (command->kind == COMMAND_FILL)
        return driver->fill(on_device(transfer->to), transfer->word, transfer->size / sizeof(uint32_t), context->work);
    return cross_the_bus(context, command);
}

bool cuda_transfer(Device *device, const Command *command, Diag *diag) {
    CudaContext *context = cuda_enter(device);
    CuResult result = start(context, command);
    if (result == CU_SUCCESS && context->unawaited_work >= device->brief_work)
        result = cuda_await(context);
    return cuda_check_work(device, result, transfer_action(command->kind), diag);
}
