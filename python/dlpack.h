/* The layout of DLPack 1.0's tensors, by which array libraries share memory on any device. */
#pragma once

#include <stdint.h>

enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_HOST = 3, DLPACK_CUDA_MANAGED = 13 };
enum { DLPACK_INT = 0, DLPACK_UINT = 1, DLPACK_FLOAT = 2, DLPACK_BFLOAT = 4, DLPACK_COMPLEX = 5, DLPACK_BOOL = 6 };
enum { DLPACK_READ_ONLY = 1 };
/* As `__dlpack__` numbers CUDA's streams. */
enum { DLPACK_LEGACY_STREAM = 1 };

typedef struct DlTensor {
    void *data;
    int32_t device_type, device_id;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* strides count elements; NULL means row-major */
    uint64_t byte_offset;
} DlTensor;

/* In a capsule named "dltensor", from before there were versions. A consumer puts "used_" before the name, and is then
 * the one to call the deleter. */
typedef struct DlPlain {
    DlTensor tensor;
    void *context;
    void (*deleter)(struct DlPlain *self);
} DlPlain;

/* Likewise in "dltensor_versioned". */
typedef struct DlVersioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct DlVersioned *self);
    uint64_t flags;
    DlTensor tensor;
} DlVersioned;
