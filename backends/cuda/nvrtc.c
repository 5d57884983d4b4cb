/* Loading NVRTC, of CUDA 11.2 or later, and compiling with it. */
#include "backends/cuda/nvrtc.h"

#include "backends/cuda/driver.h"

#include <dlfcn.h>

typedef int NvrtcResult;
typedef struct NvrtcProgram NvrtcProgram;

enum { NVRTC_SUCCESS = 0 };

/* X(field, symbol, parameters) */
#define NVRTC_FUNCTIONS(X)                                                                                             \
    X(architecture_count, nvrtcGetNumSupportedArchs, (int *count))                                                     \
    X(architectures, nvrtcGetSupportedArchs, (int *ascending))                                                         \
    X(create, nvrtcCreateProgram,                                                                                      \
      (NvrtcProgram * *program, const char *text, const char *name, int header_count, const char *const *headers,      \
       const char *const *header_names))                                                                               \
    X(destroy, nvrtcDestroyProgram, (NvrtcProgram * *program))                                                         \
    X(add_name, nvrtcAddNameExpression, (NvrtcProgram * program, const char *name))                                    \
    X(compile, nvrtcCompileProgram, (NvrtcProgram * program, int option_count, const char *const *options))            \
    X(lowered_name, nvrtcGetLoweredName, (NvrtcProgram * program, const char *name, const char **lowered))             \
    X(log_size, nvrtcGetProgramLogSize, (NvrtcProgram * program, size_t * size))                                       \
    X(log, nvrtcGetProgramLog, (NvrtcProgram * program, char *log))                                                    \
    X(ptx_size, nvrtcGetPTXSize, (NvrtcProgram * program, size_t * size))                                              \
    X(ptx, nvrtcGetPTX, (NvrtcProgram * program, char *ptx))                                                           \
    X(cubin_size, nvrtcGetCUBINSize, (NvrtcProgram * program, size_t * size))                                          \
    X(cubin, nvrtcGetCUBIN, (NvrtcProgram * program, char *cubin))

typedef struct Nvrtc {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define NVRTC_FIELD(field, symbol, parameters) NvrtcResult(*field) parameters;
    NVRTC_FUNCTIONS(NVRTC_FIELD)
#undef NVRTC_FIELD
} Nvrtc;

static const LibrarySymbol symbols[] = {
#define NVRTC_SYMBOL(field, symbol, parameters) {#symbol, offsetof(Nvrtc, field)},
    NVRTC_FUNCTIONS(NVRTC_SYMBOL)
#undef NVRTC_SYMBOL
};

static bool load(Nvrtc *nvrtc, Diag *diag) {
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"};
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(names); i++)
        library = dlopen(names[i], RTLD_NOW);
    const char *lacking = library ? library_bind(library, symbols, COUNT_OF(symbols), nvrtc) : NULL;
    if (library && !lacking)
        return true;
    diag_error(diag, NO_SPAN, "CUDA C needs NVRTC, of CUDA 11.2 or later, but %s%s",
               library ? "the one here lacks " : "libnvrtc was not found", library ? lacking : "");
    diag_hint(diag, "install the CUDA toolkit and put its lib64 folder in LD_LIBRARY_PATH; PTX needs only the driver");
    return false;
}

/* Machine code also loads on a driver that is older than NVRTC, which its PTX does not. NULL if the GPU is too old. */
static const char *choose_architecture(Arena *arena, const Nvrtc *nvrtc, int capability) {
    int count = 0;
    nvrtc->architecture_count(&count);
    int *known = ARENA_ARRAY(arena, int, count + 1);
    nvrtc->architectures(known);
    while (count > 0 && known[count - 1] > capability)
        count--;
    if (count == 0)
        return NULL;
    return arena_printf(arena, "-arch=%s_%d", known[count - 1] == capability ? "sm" : "compute", known[count - 1]);
}

/* NULL if there is none. */
static const char *fetch(Arena *arena, NvrtcProgram *program, NvrtcResult (*get_size)(NvrtcProgram *, size_t *),
                         NvrtcResult (*get)(NvrtcProgram *, char *)) {
    size_t size = 0;
    if (get_size(program, &size) != NVRTC_SUCCESS || size == 0)
        return NULL;
    char *bytes = arena_alloc(arena, size + 1);
    return get(program, bytes) == NVRTC_SUCCESS ? bytes : NULL;
}

/* A `name` is looked up as C++ would, so it may have a namespace or template arguments. Gives NULL, or else the log. */
static const char *attempt(Arena *arena, const Nvrtc *nvrtc, const char *text, const char *option, const char *name,
                           NvrtcOutput *output) {
    NvrtcProgram *program = NULL;
    if (nvrtc->create(&program, text, FOREIGN_FILE_NAME, 0, NULL, NULL) != NVRTC_SUCCESS)
        return "NVRTC did not start";
    NvrtcResult result = name ? nvrtc->add_name(program, name) : NVRTC_SUCCESS;
    result = result ? result : nvrtc->compile(program, 1, &option);
    const char *lowered = NULL, *log = fetch(arena, program, nvrtc->log_size, nvrtc->log);
    if (result == NVRTC_SUCCESS) {
        output->ptx = fetch(arena, program, nvrtc->ptx_size, nvrtc->ptx);
        const char *cubin = fetch(arena, program, nvrtc->cubin_size, nvrtc->cubin);
        output->image = cubin ? cubin : output->ptx;
        if (name && nvrtc->lowered_name(program, name, &lowered) == NVRTC_SUCCESS)
            output->entry = arena_strdup(arena, lowered);
    }
    nvrtc->destroy(&program);
    return output->ptx ? NULL : log ? log : "";
}

bool nvrtc_compile(Arena *arena, const ForeignCode *code, int capability, NvrtcOutput *output, Diag *diag) {
    Nvrtc nvrtc;
    if (!load(&nvrtc, diag))
        return false;
    const char *option = choose_architecture(arena, &nvrtc, capability);
    if (!option)
        return diag_error(diag, NO_SPAN, "this NVRTC is too new for a GPU of compute capability %d.%d", capability / 10,
                          capability % 10);
    *output = (NvrtcOutput){.entry = code->kernel_name};
    if (!attempt(arena, &nvrtc, code->text, option, code->kernel_name, output))
        return true;
    /* A wrong name fails the compilation too, so only a try without it tells which of the two is at fault. */
    const char *log = attempt(arena, &nvrtc, code->text, option, NULL, output);
    return !log || foreign_refuse_code(code, log, diag);
}
