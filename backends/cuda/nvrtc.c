/* Finding an NVRTC, of CUDA 11.2 or later, that suits the driver and the GPU, and compiling with it. */
#include "backends/cuda/nvrtc.h"

#include "backends/cuda/driver.h"
#include "backends/gpu/library.h"

#include <dlfcn.h>

typedef int NvrtcResult;
typedef struct NvrtcProgram NvrtcProgram;

enum { NVRTC_SUCCESS = 0 };

/* X(field, symbol, parameters) */
#define NVRTC_FUNCTIONS(X)                                                                                             \
    X(version, nvrtcVersion, (int *major, int *minor))                                                                 \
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

/* The newest that NVRTC knows and that is no newer than the GPU; 0 if there is none. */
static int nearest_architecture(Arena *arena, const Nvrtc *nvrtc, int capability) {
    int count = 0;
    nvrtc->architecture_count(&count);
    int *known = ARENA_ARRAY(arena, int, count + 1);
    nvrtc->architectures(known);
    while (count > 0 && known[count - 1] > capability)
        count--;
    return count > 0 ? known[count - 1] : 0;
}

/* Machine code runs on later GPUs of the same major capability, and loads on any driver of NVRTC's major version or a
 * later one. PTX runs on any later GPU, but needs a driver that is as new as NVRTC. NULL means a note says why neither
 * will do. */
static const char *choose_architecture(Arena *arena, const Nvrtc *nvrtc, NvrtcTarget target, Diag *diag) {
    int major = 0, minor = 0;
    nvrtc->version(&major, &minor);
    int architecture = nearest_architecture(arena, nvrtc, target.capability);
    if (architecture == 0) {
        diag_note(diag, "NVRTC %d.%d is too new for this GPU, of compute capability %d.%d", major, minor,
                  target.capability / 10, target.capability % 10);
        return NULL;
    }
    if (architecture / 10 == target.capability / 10 && major <= target.driver_version / 1000)
        return arena_printf(arena, "-arch=sm_%d", architecture);
    if (1000 * major + 10 * minor <= target.driver_version)
        return arena_printf(arena, "-arch=compute_%d", architecture);
    diag_note(diag, "NVRTC %d.%d is too new for this driver, of CUDA %d.%d", major, minor, target.driver_version / 1000,
              target.driver_version % 1000 / 10);
    return NULL;
}

/* Loads the newest that suits the target, and gives its option for that. NULL means diag says what is wrong with each.
 */
static const char *load(Arena *arena, Nvrtc *nvrtc, NvrtcTarget target, Diag *diag) {
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"};
    Diag refusal = {.title = diag->title};
    diag_error(&refusal, NO_SPAN, "CUDA C needs NVRTC, of CUDA 11.2 or later, but no libnvrtc that will do was found");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        void *library = dlopen(names[i], RTLD_NOW);
        if (!library)
            continue;
        const char *lacking =
            library_bind(library, &(Library){.symbols = symbols, .symbol_count = COUNT_OF(symbols)}, nvrtc);
        const char *option = lacking ? NULL : choose_architecture(arena, nvrtc, target, &refusal);
        if (option) {
            diag_clear(&refusal);
            return option;
        }
        if (lacking)
            diag_note(&refusal, "%s lacks %s", names[i], lacking);
        dlclose(library);
    }
    diag_hint(&refusal,
              "install a CUDA toolkit and put its lib64 folder in LD_LIBRARY_PATH; PTX needs only the driver");
    diag_move(diag, &refusal);
    return NULL;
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

bool nvrtc_compile(Arena *arena, const ForeignCode *code, NvrtcTarget target, NvrtcOutput *output, Diag *diag) {
    Nvrtc nvrtc;
    const char *option = load(arena, &nvrtc, target, diag);
    if (!option)
        return false;
    *output = (NvrtcOutput){.entry = code->kernel_name};
    if (!attempt(arena, &nvrtc, code->text, option, code->kernel_name, output))
        return true;
    /* A wrong name fails the compilation too, so only a try without it tells which of the two is at fault. */
    const char *log = attempt(arena, &nvrtc, code->text, option, NULL, output);
    return !log || foreign_refuse_code(code, log, diag);
}
