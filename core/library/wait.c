/* Sleeps in short steps, since an interrupt only sets a flag. */
#include "core/library/wait.h"

#include "core/base/clock.h"

#include <math.h>
#include <time.h>

static const double SECONDS_BETWEEN_POLLS = 0.02;

Value wait_until(Vm *vm, double time) {
    for (double left; (left = time - monotonic_seconds()) > 0;) {
        if (*vm_interrupt(vm))
            return vm_interrupted(vm);
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, SECONDS_BETWEEN_POLLS) * 1e9)}, NULL);
    }
    return VALUE_UNIT;
}
