/* Limits are read from both versions of control groups, laid out here as containers and batch systems lay them out. */
#include "core/base/buffer.h"
#include "core/base/machine.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define MIB ((size_t)1 << 20)

static int make_root(void **root) {
    *root = mkdtemp(memory_strdup(P_tmpdir "/machine-XXXXXX"));
    return *root ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **root) {
    int result = nftw(*root, remove_entry, 8, FTW_DEPTH);
    free(*root);
    return result;
}

static void put(const char *root, const char *name, const char *text) {
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", root, name);
    for (char *slash = path.data; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.data, 0700);
    }
    FILE *file = fopen(path.data, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    buffer_release(&path);
}

static void without_groups_only_the_machine_limits(void **root) {
    put(*root, "proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    2048 kB\nSwapFree:   1024 kB\n");
    assert_int_equal(machine_core_quota(*root), SIZE_MAX);
    assert_int_equal(machine_free_memory(*root), 3 * MIB);
}

static void a_container_sees_its_group_at_the_top(void **root) {
    put(*root, "proc/self/cgroup", "0::/\n");
    put(*root, "sys/fs/cgroup/cpu.max", "100000 100000\n");
    put(*root, "sys/fs/cgroup/memory.max", "104857600\n");
    put(*root, "sys/fs/cgroup/memory.current", "73400320\n");
    put(*root, "sys/fs/cgroup/memory.stat", "anon 1\ninactive_file 10485760\nactive_file 5242880\n");
    assert_int_equal(machine_core_quota(*root), 1);
    assert_int_equal(machine_memory(*root), 100 * MIB);
    assert_int_equal(machine_free_memory(*root), 45 * MIB);
}

static void the_tightest_group_above_ours_counts(void **root) {
    put(*root, "proc/self/cgroup", "0::/class.slice/student.service\n");
    put(*root, "sys/fs/cgroup/class.slice/cpu.max", "250000 100000\n");
    put(*root, "sys/fs/cgroup/class.slice/memory.max", "209715200\n");
    put(*root, "sys/fs/cgroup/class.slice/memory.current", "209719296\n");
    put(*root, "sys/fs/cgroup/class.slice/student.service/cpu.max", "max 100000\n");
    put(*root, "sys/fs/cgroup/class.slice/student.service/memory.max", "104857600\n");
    assert_int_equal(machine_core_quota(*root), 3);
    assert_int_equal(machine_memory(*root), 100 * MIB);
    assert_int_equal(machine_free_memory(*root), 0);
}

static void version_1_has_a_hierarchy_for_each_controller(void **root) {
    put(*root, "proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n3:cpuacct,cpu:/docker/unseen\n0::/\n");
    put(*root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put(*root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put(*root, "sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put(*root, "sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put(*root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(*root, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "104857600\n");
    put(*root, "sys/fs/cgroup/memory/job/memory.usage_in_bytes", "52428800\n");
    put(*root, "sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 10485760\n");
    assert_int_equal(machine_core_quota(*root), 2);
    assert_int_equal(machine_memory(*root), 100 * MIB);
    assert_int_equal(machine_free_memory(*root), 60 * MIB);
}

#define IN_NEW_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_NEW_ROOT(without_groups_only_the_machine_limits),
        IN_NEW_ROOT(a_container_sees_its_group_at_the_top),
        IN_NEW_ROOT(the_tightest_group_above_ours_counts),
        IN_NEW_ROOT(version_1_has_a_hierarchy_for_each_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
