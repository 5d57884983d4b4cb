/* A libnvrtc of the version MAJOR.MINOR, for the GPUs in ARCHITECTURES. It compiles nothing, and its log says which
 * version was asked for what. */
#include <stdio.h>
#include <string.h>

#ifndef MAJOR
#define MAJOR 13
#define MINOR 0
#define ARCHITECTURES 90
#endif

static const int architectures[] = {ARCHITECTURES};
static char log_text[128];

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ANSWER(symbol, parameters, effect)                                                                             \
    int symbol parameters;                                                                                             \
    int symbol parameters {                                                                                            \
        effect;                                                                                                        \
        return 0;                                                                                                      \
    }

/* NOLINTBEGIN(misc-unused-parameters) */
ANSWER(nvrtcVersion, (int *major, int *minor), (*major = MAJOR, *minor = MINOR))
ANSWER(nvrtcGetNumSupportedArchs, (int *count), *count = sizeof architectures / sizeof *architectures)
ANSWER(nvrtcGetSupportedArchs, (int *all), memcpy(all, architectures, sizeof architectures))
ANSWER(nvrtcCreateProgram, (void), )
ANSWER(nvrtcDestroyProgram, (void), )
ANSWER(nvrtcAddNameExpression, (void), )
ANSWER(nvrtcCompileProgram, (void *program, int count, const char *const *options),
       return snprintf(log_text, sizeof log_text, "mock %d.%d got %s", MAJOR, MINOR, options[0]))
ANSWER(nvrtcGetProgramLogSize, (void *program, size_t *size), *size = sizeof log_text)
ANSWER(nvrtcGetProgramLog, (void *program, char *log), memcpy(log, log_text, sizeof log_text))
ANSWER(nvrtcGetLoweredName, (void), )
ANSWER(nvrtcGetPTXSize, (void), )
ANSWER(nvrtcGetPTX, (void), )
ANSWER(nvrtcGetCUBINSize, (void), )
ANSWER(nvrtcGetCUBIN, (void), )
/* NOLINTEND(misc-unused-parameters) */
