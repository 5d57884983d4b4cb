// ISPC: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;
typedef unsigned int8 byte;

// == ising
static inline int flips(unsigned int h, int spin, int ones, IN(int) odds) {
    int like = spin != 0 ? ones : 4 - ones;
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return (int)((h ^ h >> 16) >> 8) < select(like == 4, odds[4], select(like == 3, odds[3], 1 << 24)) ? 1 : 0;
}
// As in openmp.c, every site of a padded row is tried.
static task void ising_task(Int n, Int step, IN(int) odds, OUT(byte) spins) {
    OUT(byte) old = uniform new uniform byte[n + 2];
    EACH_ROW(y, 0, n) {
        OUT(byte) row = spins + y * n;
        IN(byte) up = spins + (y + n - 1) % n * n;
        IN(byte) down = spins + (y + 1) % n * n;
        memcpy(old + 1, row, n);
        old[0] = row[n - 1]; old[n + 1] = row[0];
        foreach (x = 0 ... n) {
            int spin = old[x + 1], ones = (int)old[x] + old[x + 2] + up[x] + down[x];
            row[x] = spin ^ (flips((step * n + y) * n + x, spin, ones, odds) & ~(x + y + step));
        }
    }
    delete[] old;
}
export void ising(Int n, Int sweeps, IN(int) odds, OUT(byte) start, OUT(byte) spins) {
    memcpy(spins, start, n * n);
    for (Int step = 0; step < 2 * sweeps; step++) {
        launch[TASKS] ising_task(n, step, odds, spins);
        sync;
    }
}

// == triangles
static task void triangles_task(Int m, IN(int) starts, IN(int) tails, IN(int) heads, OUT(int) counts) {
    foreach (e = FROM(m) ... UPTO(m)) {
        int u = tails[e], v = heads[e], count = 0;
        int i = starts[u], i_end = starts[u + 1], j = starts[v], j_end = starts[v + 1];
        while (i < i_end && j < j_end) {
            int a = heads[i], b = heads[j];
            if (a == b) count++;
            if (a <= b) i++;
            if (b <= a) j++;
        }
        counts[e] = count;
    }
}
export void triangles(Int m, IN(int) starts, IN(int) tails, IN(int) heads, OUT(int) counts) {
    launch[TASKS] triangles_task(m, starts, tails, heads, counts);
}

// == thomas
static task void thomas_task(Int n, IN(double) lower, IN(double) diagonal, IN(double) upper, IN(double) right,
                             OUT(double) x) {
    foreach (s = FROM(n) ... UPTO(n)) {
        double c[65], d[65], next = 0;
        c[0] = d[0] = 0;
        for (Int i = 0; i < 64; i++) {
            int at = i * n + s;
            double scale = 1 / (diagonal[at] - lower[at] * c[i]);
            c[i + 1] = upper[at] * scale;
            d[i + 1] = (right[at] - lower[at] * d[i]) * scale;
        }
        for (Int i = 63; i >= 0; i--) x[i * n + s] = next = d[i + 1] - c[i + 1] * next;
    }
}
export void thomas(Int n, IN(double) lower, IN(double) diagonal, IN(double) upper, IN(double) right, OUT(double) x) {
    launch[TASKS] thomas_task(n, lower, diagonal, upper, right, x);
}

// == radix
// Four stable splits of each tile, by packed stores.
static task void radix_task(Int n, Int shift, IN(int) keys, OUT(int) sorted) {
    uniform int ones[256];
    EACH_ROW(index, 0, n / 256) {
        OUT(int) tile = sorted + index * 256;
        foreach (i = 0 ... 256) tile[i] = keys[index * 256 + i];
        for (Int bit = shift; bit < shift + 4; bit++) {
            Int zero_count = 0, one_count = 0;
            foreach (i = 0 ... 256) {
                int key = tile[i];
                if ((key >> bit & 1) != 0) one_count += packed_store_active(ones + one_count, key);
                else zero_count += packed_store_active(tile + zero_count, key);
            }
            foreach (i = 0 ... one_count) tile[zero_count + i] = ones[i];
        }
    }
}
export void radix(Int n, Int shift, IN(int) keys, OUT(int) sorted) { launch[TASKS] radix_task(n, shift, keys, sorted); }

// == join
static task void join_insert(Int n, Int bits, IN(int) keys, OUT(int) slots, OUT(int) counts) {
    EACH_ROW(i, 0, n) {
        Int key = keys[i];
        Int slot = (uniform unsigned int)key * 0x9e3779b1u >> (32 - bits);
        for (;; slot = (slot + 1) & ((1 << bits) - 1)) {
            Int old = slots[slot];
            if (old == 0) old = atomic_compare_exchange_global(slots + slot, 0, key);
            if (old == 0 || old == key) break;
        }
        atomic_add_global(counts + slot, 1);
    }
}
static task void join_probe(Int n, Int bits, IN(int) probes, IN(int) slots, IN(int) counts, OUT(int) matches) {
    foreach (i = FROM(n) ... UPTO(n)) {
        int key = probes[i];
        int slot = (unsigned int)key * 0x9e3779b1u >> (32 - bits);
        for (int found = slots[slot]; found != 0 && found != key; found = slots[slot])
            slot = (slot + 1) & ((1 << bits) - 1);
        matches[i] = counts[slot];
    }
}
export void join(Int n, Int bits, IN(int) keys, IN(int) probes, OUT(int) slots, OUT(int) counts, OUT(int) matches) {
    foreach (i = 0 ... 1 << bits) slots[i] = counts[i] = 0;
    launch[TASKS] join_insert(n, bits, keys, slots, counts);
    sync;
    launch[TASKS] join_probe(n, bits, probes, slots, counts, matches);
}
