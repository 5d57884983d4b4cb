/* The system is asked only when the total would pass a whole MiB, so small allocations cost nothing. */
#include "core/base/account.h"

#include "core/base/clock.h"
#include "core/base/machine.h"
#include "core/base/memory.h"
#include "core/base/platform.h"

#include <sys/mman.h>

/* So much is granted however crowded the machine, since a refusal would leave the session unable to do anything. */
enum { GRANTED_BYTES = 32 << 20 };

/* How long a reading is trusted, though other processes grow meanwhile. */
static const double READING_SECONDS = 0.05;

static bool passes_a_mib(const Account *account, size_t size) {
    return account->held >> 20 != (account->held + size) >> 20;
}

/* What the account holds and has touched is no longer free, but is already its own. Untouched vectors hide the
 * overhead, so the last one that could be seen stands. */
static void read_machine(Account *account) {
    size_t touched = machine_memory_touched(MACHINE_ROOT);
    if (touched >= account->held)
        account->overhead = touched - account->held;
    account->ceiling = machine_free_memory(MACHINE_ROOT) + touched - MIN(account->overhead, touched);
    account->read_at = monotonic_seconds();
}

/* Whether that freed anything. */
static bool release_spares(Account *account) {
    size_t held = account->held;
    if (account->release_spares)
        account->release_spares(account->context);
    return account->held < held;
}

static bool has_memory(Account *account, size_t size, Margin margin) {
    if (account->held + size <= GRANTED_BYTES || !passes_a_mib(account, size))
        return true;
    size_t needed = account->held + size + margin;
    if (needed > account->ceiling)
        platform_trim_heap(); /* or what was freed would still count as taken */
    if (needed > account->ceiling || monotonic_seconds() - account->read_at > READING_SECONDS)
        read_machine(account);
    return needed <= account->ceiling;
}

bool account_has_memory(Account *account, size_t size, Margin margin) {
    return has_memory(account, size, margin) || (release_spares(account) && has_memory(account, size, margin));
}

/* `ulimit -d` counts only what is writable. */
static bool has_addresses(size_t size) {
    void *trial = platform_reserve_pages(size);
    return trial && munmap(trial, size) == 0;
}

bool account_can_map(Account *account, size_t size, Margin margin) {
    if (!passes_a_mib(account, size))
        return true;
    bool can_map = has_addresses(size + margin) || (release_spares(account) && has_addresses(size + margin));
    return can_map && account_has_memory(account, size, margin);
}
