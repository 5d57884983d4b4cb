// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// == fdtd
void fdtd(int n, int steps, IN(float) medium, IN(float) start, OUT(float) hx, OUT(float) hy, OUT(float) ez) {
#pragma omp parallel
    {
#pragma omp for simd
        for (int i = 0; i < n * n; i++)
            ez[i] = start[i], hx[i] = 0, hy[i] = 0;
        for (int step = 0; step < steps; step++) {
#pragma omp for
            for (long y = 0; y < n; y++) {
                if (y < n - 1)
#pragma omp simd
                    for (long i = y * n; i < (y + 1) * n; i++)
                        hx[i] -= 0.5f * (ez[i + n] - ez[i]);
#pragma omp simd
                for (long i = y * n; i < (y + 1) * n - 1; i++)
                    hy[i] += 0.5f * (ez[i + 1] - ez[i]);
            }
#pragma omp for
            for (long y = 1; y < n; y++)
#pragma omp simd
                for (long i = y * n + 1; i < (y + 1) * n; i++)
                    ez[i] += medium[i] * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
        }
    }
}

// == resample
static inline float lerp(float a, float b, float t) {
    return a + t * (b - a);
}
void resample(int w, int h, float cosine, float sine, IN(uint8_t) src, OUT(uint8_t) dst) {
#pragma omp parallel for schedule(dynamic, 16) firstprivate(w, h, cosine, sine, src, dst)
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
            float dx = x - w / 2, dy = y - h / 2;
            float u = cosine * dx - sine * dy + w / 2, v = sine * dx + cosine * dy + h / 2;
            uint8_t *out = dst + (y * w + x) * 3;
            if (u >= 0 && v >= 0 && u < w - 1 && v < h - 1) {
                int left = u, top = v;
                float fu = u - left, fv = v - top;
                const uint8_t *p = src + (top * w + left) * 3, *q = p + 3 * w;
                for (int c = 0; c < 3; c++)
                    out[c] = lerp(lerp(p[c], p[c + 3], fu), lerp(q[c], q[c + 3], fu), fv) + 0.5f;
            } else {
                memset(out, 0, 3);
            }
        }
}

// == knn
// All of a query's distances first, in a loop that vectorises, and then the choice among them.
void knn(int n, int m, IN(float) points, IN(float) queries, OUT(int) nearest) {
    float xs[m], ys[m], zs[m];
    for (int j = 0; j < m; j++)
        xs[j] = points[3 * j], ys[j] = points[3 * j + 1], zs[j] = points[3 * j + 2];
#pragma omp parallel for firstprivate(m)
    for (int i = 0; i < n; i++) {
        float x = queries[3 * i], y = queries[3 * i + 1], z = queries[3 * i + 2], squares[m], best[8];
        int *which = nearest + 8 * i;
#pragma omp simd
        for (int j = 0; j < m; j++) {
            float dx = xs[j] - x, dy = ys[j] - y, dz = zs[j] - z;
            squares[j] = dx * dx + dy * dy + dz * dz;
        }
        for (int k = 0; k < 8; k++)
            best[k] = 1e30f;
        for (int j = 0; j < m; j++)
            if (squares[j] < best[7]) {
                int k = 7;
                for (; k > 0 && best[k - 1] > squares[j]; k--)
                    best[k] = best[k - 1], which[k] = which[k - 1];
                best[k] = squares[j], which[k] = j;
            }
    }
}

// == align
// Thirty-two pairs side by side, in 16 bits.
void align(int pairs, IN(uint8_t) firsts, IN(uint8_t) seconds, OUT(int) scores) {
    enum { LANES = 32 };
#pragma omp parallel for
    for (int pair = 0; pair < pairs; pair += LANES) {
        _Alignas(64) short first[128][LANES], second[128][LANES], row[128][LANES] = {0}, best[LANES] = {0};
        for (int s = 0; s < LANES; s++)
            for (int i = 0; i < 128; i++)
                first[i][s] = firsts[(pair + s) * 128 + i], second[i][s] = seconds[(pair + s) * 128 + i];
        for (int i = 0; i < 128; i++) {
            _Alignas(64) short left[LANES] = {0}, corner[LANES] = {0};
            for (int j = 0; j < 128; j++)
#pragma omp simd
                for (int s = 0; s < LANES; s++) {
                    short up = row[j][s], before = left[s], top = best[s];
                    short paired = corner[s] + (first[i][s] == second[j][s] ? 2 : -1), gapped = MAX(up, before) - 1;
                    short score = MAX(paired, gapped);
                    score = MAX(score, 0);
                    row[j][s] = left[s] = score, corner[s] = up, best[s] = MAX(top, score);
                }
        }
        for (int s = 0; s < LANES; s++)
            scores[pair + s] = best[s];
    }
}

// == zbuffer
void zbuffer(int n, int side, IN(float) xs, IN(float) ys, IN(float) zs, int *depth) {
#pragma omp parallel for simd
    for (int i = 0; i < side * side; i++)
        depth[i] = 0x7f800000;
#pragma omp parallel for firstprivate(side, xs, ys, zs, depth)
    for (int i = 0; i < n; i++) {
        float z = zs[i], half = 0.5f * side, u = (xs[i] / z + 1) * half, v = (ys[i] / z + 1) * half;
        if (u >= 0 && v >= 0 && u < side && v < side) {
            int *pixel = depth + (int)v * side + (int)u, old = __atomic_load_n(pixel, __ATOMIC_RELAXED), bits;
            memcpy(&bits, &z, sizeof bits);
            while (bits < old &&
                   !__atomic_compare_exchange_n(pixel, &old, bits, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            }
        }
    }
}
