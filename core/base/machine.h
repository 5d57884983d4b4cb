/* The share of the machine that this process may use: what Linux has, within the limits of the control groups that a
 * container, JupyterHub or a batch system has put it in.
 *
 * `root` is the folder that holds proc/ and sys/, which for the real machine is MACHINE_ROOT. The code is in
 * platform.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MACHINE_ROOT ""

/* The CPU quota, rounded up to whole cores; SIZE_MAX if there is none. */
size_t machine_core_quota(const char *root);
/* The cores that this process may run on, within that quota. */
size_t machine_cores(const char *root);
/* The bytes of memory, whoever is using them. */
size_t machine_memory(const char *root);
/* The most that `ulimit -v` and `ulimit -d` let this process map; SIZE_MAX if neither is set. */
size_t machine_mapping_limit(void);
/* The bytes that could be touched now before Linux had to end a process. Caches of files count as free. */
size_t machine_free_memory(const char *root);
/* Whether a launch may touch so many more. The system would promise them, and end the process once they were used. */
bool machine_can_spare(const char *root, size_t bytes);
/* The bytes of private memory that this process has touched. */
size_t machine_memory_touched(const char *root);
