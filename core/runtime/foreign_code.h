/* Kernels written in other languages, as a back end sees them: their text, what they declare, and a launch. */
#pragma once

#include "core/array/kind.h"
#include "core/base/diag.h"
#include "core/ir/ir.h"

/* In the order of the constructors of source_language. */
typedef enum ForeignLanguage {
    FOREIGN_OPENCL,
    FOREIGN_CUDA,
    FOREIGN_PTX,
    FOREIGN_GLSL,
    FOREIGN_SPIRV,
    FOREIGN_LANGUAGE_COUNT,
} ForeignLanguage;

typedef struct ForeignCode {
    ForeignLanguage language;
    const char *text; /* followed by a NUL, and but for SPIR-V holding none */
    size_t length;
    const char *origin; /* for messages: its file's path, or "~source" */
    const char *kernel_name;
} ForeignCode;

/* What a parameter may be given. PTX does not tell a pointer from an integer, so it may be several. */
enum { TAKES_VECTOR = 1, TAKES_INTEGER = 2, TAKES_FLOAT = 4, TAKES_NUMBER = TAKES_INTEGER | TAKES_FLOAT };

typedef struct ForeignParameter {
    const char *declaration; /* "float* x" */
    unsigned takes;          /* 0 for what no launch can pass, such as an image */
    uint32_t size;           /* of a number, in bytes; 0 if the driver does not tell */
    bool is_signed;          /* otherwise the bits of a signed or an unsigned integer will do */
    const Kind *element;     /* of a vector; NULL for any */
    uint32_t offset;         /* for the back end */
} ForeignParameter;

/* {0} is empty. */
typedef struct Signature {
    Arena arena;
    LIST(ForeignParameter) parameters;
    bool vectors_come_first; /* all of them in order, and then the numbers and lengths in order */
    int32_t block[3];        /* the one block that it runs in, or zeros */
    int32_t max_block_threads, max_block[3], max_grid[3];
} Signature;

/* What one parameter is given. */
typedef struct ForeignValue {
    bool is_vector;
    void *buffer; /* a DeviceBuffer; NULL for an empty vector */
    IrBits bits;
    size_t size; /* in bytes: of the number, or of the vector's elements */
} ForeignValue;

/* "OpenCL C". */
const char *foreign_language_name(ForeignLanguage language);
/* By the extension, in any letter case. False means diag lists the known ones. */
bool foreign_language_of_path(const char *path, ForeignLanguage *language, Diag *diag);

/* What a compiler is told to call the code, so that its log's line numbers can be found. */
#define FOREIGN_FILE_NAME "source"

typedef LIST(const char *) KernelNames;

/* Both return false. The first marks the lines that the log complains of. */
bool foreign_refuse_code(const ForeignCode *code, const char *log, Diag *diag);
bool foreign_refuse_name(const ForeignCode *code, const KernelNames *known, Diag *diag);
