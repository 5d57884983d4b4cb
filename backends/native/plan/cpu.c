/* What the processor offers. This is the only file that knows the name of any instruction set. */
#include "backends/native/plan/cpu.h"

#include "core/base/machine.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

typedef struct VectorUnit {
    const char *feature;
    int lanes, registers;
    bool has_mask_registers;
    const char *permute, *tuning;
} VectorUnit;

/* The first that a processor has is the one used. Where LLVM thinks gathers slow it writes a branch for each lane,
 * which is no faster, and takes far longer to compile. */
static const VectorUnit vector_units[] = {
    {"+avx512bw", 16, 32, true, "llvm.x86.avx512.permvar.si.512", ""},
    {"+avx2", 8, 16, false, "llvm.x86.avx2.permd", ",+fast-gather"},
    {"+neon", 4, 32, false, NULL, ""},
};
static const VectorUnit plain_unit = {"", 4, 16, false, NULL, ""};

/* LLVM's C API does not give the features of a processor by name, so ISAREK_CPU takes these alone. */
static const struct {
    const char *name, *feature;
} known_cpus[] = {
    {"x86-64", "+sse2"}, {"x86-64-v2", "+sse4.2"},   {"x86-64-v3", "+avx2"},          {"haswell", "+avx2"},
    {"znver3", "+avx2"}, {"x86-64-v4", "+avx512bw"}, {"skylake-avx512", "+avx512bw"}, {"znver4", "+avx512bw"},
};

static char *take_message(char *message) {
    char *copy = memory_strdup(message);
    LLVMDisposeMessage(message);
    return copy;
}

static const char *feature_of_cpu(const char *name, Diag *diag) {
    Buffer names = {0};
    const char *feature = NULL;
    for (size_t i = 0; i < COUNT_OF(known_cpus); i++) {
        buffer_printf(&names, "%s%s", i ? ", " : "", known_cpus[i].name);
        if (strcmp(name, known_cpus[i].name) == 0)
            feature = known_cpus[i].feature;
    }
    if (!feature)
        diag_error(diag, NO_SPAN, "ISAREK_CPU is \"%s\", but it must be one of %s", name, names.data);
    buffer_release(&names);
    return feature;
}

static const VectorUnit *unit_among(const char *features) {
    for (size_t i = 0; i < COUNT_OF(vector_units); i++)
        if (strstr(features, vector_units[i].feature))
            return &vector_units[i];
    return &plain_unit;
}

/* Without the instructions LLVM would call its runtime library. Each of known_cpus that has AVX2 has them. */
static bool converts_halves(const char *features) {
    return strstr(features, "+f16c") || strstr(features, "+neon");
}

static const char *setting(const char *variable) {
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

bool cpu_describe(Cpu *cpu, Diag *diag) {
    const char *name = setting("ISAREK_CPU");
    const char *feature = name ? feature_of_cpu(name, diag) : NULL;
    if (name && !feature)
        return false;
    char *host_features = LLVMGetHostCPUFeatures();
    const VectorUnit *unit = unit_among(name ? feature : host_features);
    Buffer features = {0};
    buffer_printf(&features, "%s%s", name ? feature : host_features, unit->tuning);
    *cpu = (Cpu){.triple = take_message(LLVMGetDefaultTargetTriple()),
                 .name = name ? memory_strdup(name) : take_message(LLVMGetHostCPUName()),
                 .features = buffer_take(&features),
                 .lanes = unit->lanes,
                 .registers = unit->registers,
                 .has_mask_registers = unit->has_mask_registers,
                 .permute = unit->permute,
                 .has_half_conversions = name ? unit != &plain_unit : converts_halves(host_features),
                 .runs_here = !name || strstr(host_features, feature)};
    cpu->minimum_keeps_signalling_nan = strstr(cpu->triple, "aarch64");
    /* On a Zen 3, prefetching makes saxpy a sixth slower. */
    cpu->foresees_runs = strstr(cpu->name, "znver") && !unit->has_mask_registers;
    LLVMDisposeMessage(host_features);
    return true;
}

void cpu_release(Cpu *cpu) {
    free(cpu->triple);
    free(cpu->name);
    free(cpu->features);
}

int cpu_count_threads(Diag *diag) {
    const char *wanted = setting("ISAREK_THREADS");
    if (wanted) {
        char *end;
        long count = strtol(wanted, &end, 10);
        if (!*end && count >= 1 && count <= MAX_THREADS)
            return (int)count;
        diag_error(diag, NO_SPAN, "ISAREK_THREADS is \"%s\", but it must be a number from 1 to %d", wanted,
                   MAX_THREADS);
        return 0;
    }
    size_t cores = machine_cores(MACHINE_ROOT);
    return (int)MIN(cores, MAX_THREADS);
}
