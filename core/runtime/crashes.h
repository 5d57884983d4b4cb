/* Outliving a library that ends the process from within a job, as PoCL does when it cannot write a file, start its
 * linker or get memory. The thread that calls abort or exit sleeps for ever instead, with all that it holds. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Until crashes_release, the flag is set if this thread crashes, or with `covers_driver` if any thread that was not
 * spared does. It must last for ever once it is set. */
void crashes_catch(atomic_bool *has_crashed, bool covers_driver);
void crashes_release(void);
/* An abort on this thread is a real one. */
void crashes_spare_thread(void);
