// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// == derivative
static inline float padded(int n, IN(float) f, long i) {
    return i >= 0 && i < n ? f[i] : 0;
}
#define SLOPE(AT)                                                                                                      \
    (0.8f * (AT(1) - AT(-1)) - 0.2f * (AT(2) - AT(-2)) + 0.038f * (AT(3) - AT(-3)) - 0.0036f * (AT(4) - AT(-4)))
#define INSIDE(d) f[i + (d)]
#define PADDED(d) padded(n, f, i + (d))
void derivative(int n, IN(float) f, OUT(float) out) {
#pragma omp parallel for simd
    for (long i = 4; i < n - 4; i++)
        out[i] = SLOPE(INSIDE);
    for (long i = 0; i < 4; i++)
        out[i] = SLOPE(PADDED);
    for (long i = n - 4; i < n; i++)
        out[i] = SLOPE(PADDED);
}

// == dilate
void dilate(int w, int h, int radius, IN(uint8_t) image, OUT(uint8_t) out) {
#pragma omp parallel for firstprivate(w, h, radius)
    for (long y = 0; y < h; y++) {
        memset(out + y * w, 0, w);
        for (long dy = MAX(-radius, -y); dy <= MIN(radius, h - 1 - y); dy++)
            for (long dx = -radius; dx <= radius; dx++) {
                if (dx * dx + dy * dy > radius * radius)
                    continue;
#pragma omp simd
                for (long x = MAX(0, -dx); x < MIN(w, w - dx); x++)
                    out[y * w + x] = MAX(out[y * w + x], image[(y + dy) * w + x + dx]);
            }
    }
}

// == pagerank
void pagerank(int n, IN(int) starts, IN(int) heads, IN(float) ranks, OUT(float) next) {
    memset(next, 0, n * sizeof *next);
#pragma omp parallel for reduction(+ : next[:n])
    for (int u = 0; u < n; u++) {
        float share = ranks[u] / (starts[u + 1] - starts[u]);
        for (int e = starts[u]; e < starts[u + 1]; e++)
            next[heads[e]] += share;
    }
}

// == ellpack
void ellpack(int n, int width, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
#pragma omp parallel for firstprivate(n, width)
    for (long row = 0; row < n; row++) {
        float sum = 0;
        for (long k = 0; k < width; k++)
            if (columns[k * n + row] >= 0)
                sum += values[k * n + row] * x[columns[k * n + row]];
        y[row] = sum;
    }
}

// == im2col
void im2col(int channels, int side, IN(float) image, OUT(float) out) {
#pragma omp parallel for firstprivate(side)
    for (long plane = 0; plane < 9 * channels; plane++) {
        long c = plane / 9, dy = plane / 3 % 3 - 1, dx = plane % 3 - 1;
        for (long y = 0; y < side; y++) {
            float *row = out + (plane * side + y) * side;
            if (y + dy < 0 || y + dy >= side) {
                memset(row, 0, side * sizeof *row);
                continue;
            }
            row[0] = row[side - 1] = 0;
            memcpy(row + (dx < 0), image + (c * side + y + dy) * side + (dx > 0), (side - (dx != 0)) * sizeof *row);
        }
    }
}

// == neighbours
void neighbours(int n, int count, IN(int) lists, IN(float) xs, IN(float) ys, OUT(float) energies) {
#pragma omp parallel for firstprivate(n, count)
    for (long first = 0; first < n; first += 256) {
        long stop = MIN(first + 256, n);
        memset(energies + first, 0, (stop - first) * sizeof *energies);
        for (long k = 0; k < count; k++)
#pragma omp simd
            for (long i = first; i < stop; i++) {
                int j = lists[k * n + i];
                float dx = xs[j] - xs[i], dy = ys[j] - ys[i], r2 = dx * dx + dy * dy + 0.5f, r6 = 1 / (r2 * r2 * r2);
                energies[i] += r2 < 1 ? r6 * (r6 - 1) : 0;
            }
    }
}

// == centroids
void centroids(int n, int dimensions, IN(int) labels, IN(float) points, OUT(float) sums) {
    int count = 500 * dimensions;
    memset(sums, 0, count * sizeof *sums);
#pragma omp parallel for reduction(+ : sums[:count]) firstprivate(dimensions)
    for (long i = 0; i < n; i++)
#pragma omp simd
        for (long d = 0; d < dimensions; d++)
            sums[labels[i] * dimensions + d] += points[i * dimensions + d];
}

// == odd_even
// The even and the odd places are kept apart, so that both phases are contiguous.
void odd_even(int rows, IN(int) keys, OUT(int) out) {
#pragma omp parallel for
    for (long row = 0; row < rows; row++) {
        int even[64], odd[64];
        for (int i = 0; i < 64; i++)
            even[i] = keys[128 * row + 2 * i], odd[i] = keys[128 * row + 2 * i + 1];
        for (int round = 0; round < 64; round++) {
            for (int i = 0; i < 64; i++) {
                int a = even[i], b = odd[i];
                even[i] = MIN(a, b), odd[i] = MAX(a, b);
            }
            for (int i = 0; i < 63; i++) {
                int a = odd[i], b = even[i + 1];
                odd[i] = MIN(a, b), even[i + 1] = MAX(a, b);
            }
        }
        for (int i = 0; i < 64; i++)
            out[128 * row + 2 * i] = even[i], out[128 * row + 2 * i + 1] = odd[i];
    }
}

// == advect
void advect(int w, int h, IN(float) u, IN(float) v, IN(float) dye, OUT(float) out) {
#pragma omp parallel for firstprivate(w, h)
    for (int y = 0; y < h; y++)
#pragma omp simd
        for (int x = 0; x < w; x++) {
            long i = (long)y * w + x;
            float px = MIN(MAX(x - u[i], 0), w - 1.5f), py = MIN(MAX(y - v[i], 0), h - 1.5f);
            int x0 = (int)px, y0 = (int)py, at = y0 * w + x0;
            float s = px - x0, t = py - y0;
            out[i] =
                (1 - t) * ((1 - s) * dye[at] + s * dye[at + 1]) + t * ((1 - s) * dye[at + w] + s * dye[at + w + 1]);
        }
}

// == poisson
static inline float mean_around(IN(uint8_t) is_wall, IN(float) p, long i, long w, int left, int right, int up,
                                int down) {
    float a = left && !is_wall[i - left], b = right && !is_wall[i + right];
    float c = up & !is_wall[i - up * w], d = down & !is_wall[i + down * w];
    float sum = a * p[i - left] + b * p[i + right] + c * p[i - up * w] + d * p[i + down * w];
    return sum / MAX(a + b + c + d, 1);
}
void poisson(int w, int h, IN(uint8_t) is_wall, IN(float) p, OUT(float) out) {
#pragma omp parallel for firstprivate(w, h)
    for (long y = 0; y < h; y++) {
        long first = y * w, last = first + w - 1;
        out[first] = mean_around(is_wall, p, first, w, 0, 1, y > 0, y < h - 1);
#pragma omp simd
        for (long i = first + 1; i < last; i++)
            out[i] = mean_around(is_wall, p, i, w, 1, 1, y > 0, y < h - 1);
        out[last] = mean_around(is_wall, p, last, w, 1, 0, y > 0, y < h - 1);
    }
}
