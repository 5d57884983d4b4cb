/* Every call that only Linux or glibc has, for platform.h and machine.h. tests/test_layers.py keeps them here. */
#include "core/base/platform.h"

#include "core/base/buffer.h"
#include "core/base/machine.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* The share of the machine, from /proc and both versions of control groups. A file that is missing sets no limit. */

enum { LONGEST_LINE = 4096, KIB = 1024 };

static FILE *open_in(const char *folder, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    FILE *file = fopen(path.data, "re");
    buffer_release(&path);
    return file;
}

/* The number that follows `key` at the start of a line, after `skipped` other words. "max" and -1 give `otherwise`. */
static size_t read_word(const char *folder, const char *name, const char *key, int skipped, size_t otherwise) {
    FILE *file = open_in(folder, name);
    if (!file)
        return otherwise;
    char line[LONGEST_LINE], *word = NULL, *rest = NULL;
    while (!word && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            word = strtok_r(line + strlen(key), " \t", &rest);
    fclose(file);
    for (; word && skipped > 0; skipped--)
        word = strtok_r(NULL, " \t", &rest);
    return word && isdigit((unsigned char)*word) ? strtoull(word, NULL, 10) : otherwise;
}

static size_t read_limit(const char *folder, const char *name) {
    return read_word(folder, name, "", 0, SIZE_MAX);
}

static size_t read_count(const char *folder, const char *name, const char *key) {
    return read_word(folder, name, key, 0, 0);
}

/* What one group allows, given its folder; SIZE_MAX for no limit. */
typedef size_t GroupLimit(const char *folder, bool is_version_1);

/* A limit may be on any group above ours. Going up also finds a container's own, which it sees at the top.
 * `controller` is the folder of a version 1 hierarchy, or "" for version 2. */
static size_t least_on_the_way_up(const char *root, const char *controller, const char *group, GroupLimit *limit_of) {
    Buffer folder = {0};
    buffer_printf(&folder, "%s/sys/fs/cgroup%s%s", root, *controller ? "/" : "", controller);
    size_t top = folder.length, least = SIZE_MAX;
    buffer_puts(&folder, strcmp(group, "/") == 0 ? "" : group);
    while (folder.length >= top) {
        size_t limit = limit_of(folder.data, *controller);
        least = MIN(least, limit);
        buffer_truncate(&folder, strrchr(folder.data, '/') - folder.data);
    }
    buffer_release(&folder);
    return least;
}

static bool lists(char *controllers, const char *wanted) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

/* Each line of the list is ID:CONTROLLERS:GROUP, and that of version 2 names no controller. */
static size_t least_in_groups(const char *root, const char *controller, GroupLimit *limit_of) {
    FILE *list = open_in(root, "proc/self/cgroup");
    if (!list)
        return SIZE_MAX;
    size_t least = SIZE_MAX;
    for (char line[LONGEST_LINE], *rest; (rest = fgets(line, sizeof line, list));) {
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        bool is_version_1 = group && *controllers;
        if (!group || (is_version_1 && !lists(controllers, controller)))
            continue;
        size_t limit = least_on_the_way_up(root, is_version_1 ? controller : "", group, limit_of);
        least = MIN(least, limit);
    }
    fclose(list);
    return least;
}

static size_t cores_of_group(const char *folder, bool is_version_1) {
    size_t quota = read_limit(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max");
    size_t period = read_word(folder, is_version_1 ? "cpu.cfs_period_us" : "cpu.max", "", !is_version_1, 0);
    return quota == SIZE_MAX || period == 0 ? SIZE_MAX : (quota + period - 1) / period;
}

size_t machine_core_quota(const char *root) {
    return least_in_groups(root, "cpu", cores_of_group);
}

/* Version 1 writes the lack of a limit as a number near 2^63. */
static size_t memory_of_group(const char *folder, bool is_version_1) {
    size_t limit = read_limit(folder, is_version_1 ? "memory.limit_in_bytes" : "memory.max");
    return limit > SIZE_MAX / 4 ? SIZE_MAX : limit;
}

size_t machine_cores(const char *root) {
    cpu_set_t set;
    long cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    size_t allowed = machine_core_quota(root);
    return MIN((size_t)cores, allowed);
}

size_t machine_memory(const char *root) {
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t allowed = least_in_groups(root, "memory", memory_of_group);
    return MIN(installed, allowed);
}

size_t machine_mapping_limit(void) {
    struct rlimit addresses, data;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    return MIN(addresses.rlim_cur, data.rlim_cur);
}

static size_t free_memory_of_group(const char *folder, bool is_version_1) {
    size_t limit = memory_of_group(folder, is_version_1);
    if (limit == SIZE_MAX)
        return limit;
    size_t used = read_count(folder, is_version_1 ? "memory.usage_in_bytes" : "memory.current", "");
    size_t cached = read_count(folder, "memory.stat", is_version_1 ? "total_active_file " : "active_file ") +
                    read_count(folder, "memory.stat", is_version_1 ? "total_inactive_file " : "inactive_file ");
    return limit + cached - MIN(used, limit + cached);
}

size_t machine_free_memory(const char *root) {
    size_t kib = read_word(root, "proc/meminfo", "MemAvailable:", 0, SIZE_MAX / KIB / 2) +
                 read_count(root, "proc/meminfo", "SwapFree:");
    size_t allowed = least_in_groups(root, "memory", free_memory_of_group);
    return MIN(kib * KIB, allowed);
}

bool machine_can_spare(const char *root, size_t bytes) {
    enum { SURELY_THERE = 64 << 20 };
    return bytes < SURELY_THERE || bytes + SURELY_THERE < machine_free_memory(root);
}

size_t machine_memory_touched(const char *root) {
    return KIB * (read_count(root, "proc/self/status", "RssAnon:") + read_count(root, "proc/self/status", "VmSwap:"));
}

/* Memory */

void *platform_reserve_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void platform_discard_pages(void *pages, size_t size) {
    madvise(pages, size, MADV_DONTNEED);
}

void platform_prefer_huge_pages(void *pages, size_t size) {
    madvise(pages, size, MADV_HUGEPAGE);
}

void platform_keep_pages_from_children(void *pages, size_t size) {
    madvise(pages, size, MADV_DONTFORK);
}

void platform_trim_heap(void) {
    malloc_trim(0);
}

/* Threads */

void *platform_stack_limit(void) {
    void *lowest = NULL;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &(size_t){0});
        pthread_attr_destroy(&attributes);
    }
    return lowest;
}

size_t platform_default_stack_size(void) {
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_getattr_default_np(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

void platform_set_default_stack_size(size_t size) {
    pthread_attr_t defaults;
    pthread_getattr_default_np(&defaults);
    pthread_attr_setstacksize(&defaults, size);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

/* The C library's half of C++'s thread_local. `owner` is any address in the library that holds `destroy`. */
int register_thread_destructor(void (*destroy)(void *), void *object, void *owner) __asm__("__cxa_thread_atexit_impl");

void platform_at_thread_end(void (*function)(void *unused)) {
    static char in_this_library;
    register_thread_destructor(function, NULL, &in_this_library);
}

/* Processes */

void platform_make_expendable(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0) {
        dprintf(score, "1000");
        close(score);
    }
}

bool platform_executable_path(char path[PATH_MAX]) {
    return realpath("/proc/self/exe", path);
}

bool platform_has_gpu_device_file(void) {
    /* Mesa's and most others; NVIDIA's; AMD's for compute; WSL's; Arm's; Qualcomm's. */
    static const char device_files[] = "/dev/{dri/renderD*,nvidia*,kfd,dxg,mali*,kgsl*}";
    glob_t found = {0};
    bool has_one = glob(device_files, GLOB_BRACE | GLOB_NOSORT, NULL, &found) != GLOB_NOMATCH;
    globfree(&found);
    return has_one;
}

/* Descriptors and streams */

int platform_lowest_free_descriptor(void) {
    int descriptor = open("/", O_PATH | O_CLOEXEC);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor;
}

int platform_bell_create(void) {
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void platform_bell_ring(int bell) {
    eventfd_write(bell, 1);
}

void platform_bell_silence(int bell) {
    eventfd_read(bell, &(eventfd_t){0});
}

FILE *platform_open_stream(void *context, const char *mode, StreamFunctions functions) {
    return fopencookie(context, mode,
                       (cookie_io_functions_t){functions.read, functions.write, functions.seek, functions.close});
}
