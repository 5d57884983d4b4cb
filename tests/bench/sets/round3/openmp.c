// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// == ising
static inline int flips(uint32_t h, int spin, int ones, int odds3, int odds4) {
    int like = spin ? ones : 4 - ones;
    h = (h ^ h >> 16) * 0x7feb352d;
    h = (h ^ h >> 15) * 0x846ca68b;
    return (int)((h ^ h >> 16) >> 8) < (like == 4 ? odds4 : like == 3 ? odds3 : 1 << 24);
}
// A spin with at most two like neighbours always flips. Every site of a padded row is tried, so that the loop has unit
// stride, and those of the other colour, which are all that neighbouring rows use, are written back unchanged.
void ising(int n, int sweeps, IN(int) odds, IN(uint8_t) start, uint8_t *spins) {
    int odds3 = odds[3], odds4 = odds[4];
    memcpy(spins, start, n * n);
    for (int step = 0; step < 2 * sweeps; step++)
#pragma omp parallel for firstprivate(n, step, odds3, odds4)
        for (int y = 0; y < n; y++) {
            uint8_t *row = spins + y * n, *up = spins + (y + n - 1) % n * n, *down = spins + (y + 1) % n * n,
                    old[n + 2];
            memcpy(old + 1, row, n);
            old[0] = row[n - 1], old[n + 1] = row[0];
#pragma omp simd
            for (int x = 0; x < n; x++) {
                int flip =
                    flips((step * n + y) * n + x, old[x + 1], old[x] + old[x + 2] + up[x] + down[x], odds3, odds4);
                row[x] = old[x + 1] ^ (flip & ~(x + y + step));
            }
        }
}

// == triangles
void triangles(int m, IN(int) starts, IN(int) tails, IN(int) heads, OUT(int) counts) {
#pragma omp parallel for schedule(dynamic, 1024)
    for (int e = 0; e < m; e++) {
        int u = tails[e], v = heads[e], count = 0;
        for (long i = starts[u], j = starts[v]; i < starts[u + 1] && j < starts[v + 1];) {
            int a = heads[i], b = heads[j];
            count += a == b, i += a <= b, j += b <= a;
        }
        counts[e] = count;
    }
}

// == thomas
// Thirty-two systems side by side.
void thomas(int n, IN(double) lower, IN(double) diagonal, IN(double) upper, IN(double) right, OUT(double) x) {
#pragma omp parallel for
    for (long first = 0; first < n; first += 32) {
        double c[65][32], d[65][32], next[32];
        for (int s = 0; s < 32; s++)
            c[0][s] = d[0][s] = next[s] = 0;
        for (long i = 0; i < 64; i++)
#pragma omp simd
            for (long s = 0; s < 32; s++) {
                long at = i * n + first + s;
                double scale = 1 / (diagonal[at] - lower[at] * c[i][s]);
                c[i + 1][s] = upper[at] * scale;
                d[i + 1][s] = (right[at] - lower[at] * d[i][s]) * scale;
            }
        for (long i = 63; i >= 0; i--)
#pragma omp simd
            for (long s = 0; s < 32; s++)
                x[i * n + first + s] = next[s] = d[i + 1][s] - c[i + 1][s] * next[s];
    }
}

// == radix
// A counting sort of each tile.
void radix(int n, int shift, IN(int) keys, OUT(int) sorted) {
#pragma omp parallel for firstprivate(shift)
    for (int first = 0; first < n; first += 256) {
        int places[17] = {first};
        for (int i = first; i < first + 256; i++)
            places[(keys[i] >> shift & 15) + 1]++;
        for (int digit = 1; digit < 16; digit++)
            places[digit] += places[digit - 1];
        for (int i = first; i < first + 256; i++)
            sorted[places[keys[i] >> shift & 15]++] = keys[i];
    }
}

// == join
void join(int n, int bits, IN(int) keys, IN(int) probes, int *slots, int *counts, OUT(int) matches) {
#pragma omp parallel firstprivate(bits)
    {
        int mask = (1 << bits) - 1;
#pragma omp for simd
        for (int i = 0; i <= mask; i++)
            slots[i] = counts[i] = 0;
#pragma omp for
        for (int i = 0; i < n; i++) {
            int key = keys[i], slot = key * 0x9e3779b1u >> (32 - bits);
            for (;; slot = (slot + 1) & mask) {
                int old = __atomic_load_n(&slots[slot], __ATOMIC_RELAXED);
                if (old == 0)
                    old = __sync_val_compare_and_swap(&slots[slot], 0, key);
                if (old == 0 || old == key)
                    break;
            }
#pragma omp atomic
            counts[slot]++;
        }
#pragma omp for
        for (int i = 0; i < n; i++) {
            int key = probes[i], slot = key * 0x9e3779b1u >> (32 - bits);
            while (slots[slot] != 0 && slots[slot] != key)
                slot = (slot + 1) & mask;
            matches[i] = counts[slot];
        }
    }
}
