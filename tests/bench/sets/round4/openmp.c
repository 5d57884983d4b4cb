// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// == floyd
void floyd(int n, int steps, IN(int) weights, int *paths) {
#pragma omp parallel firstprivate(n)
    {
#pragma omp for
        for (long i = 0; i < n; i++)
            memcpy(paths + i * n, weights + i * n, n * sizeof(int));
        for (long k = 0; k < steps; k++)
#pragma omp for
            for (long i = 0; i < n; i++) {
                int *row = paths + i * n, *via = paths + k * n, first = row[k];
#pragma omp simd
                for (int j = 0; j < n; j++)
                    row[j] = MIN(row[j], first + via[j]);
            }
    }
}

// == attention
// Sixteen queries side by side. glibc has a vector form of expf, which its header declares only under fast maths.
#pragma omp declare simd notinbranch
__attribute__((const)) float expf(float);
void attention(int n, int m, IN(float) queries, IN(float) keys, IN(float) values, OUT(float) out) {
#pragma omp parallel for
    for (long first = 0; first < n; first += 16) {
        float query[32][16], sum[32][16] = {0}, largest[16], total[16] = {0};
        for (int s = 0; s < 16; s++) {
            largest[s] = -1e30f;
            for (int d = 0; d < 32; d++)
                query[d][s] = queries[(first + s) * 32 + d];
        }
        for (long j = 0; j < m; j++)
#pragma omp simd
            for (int s = 0; s < 16; s++) {
                float score = 0;
#pragma GCC unroll 32
                for (int d = 0; d < 32; d++)
                    score += query[d][s] * keys[j * 32 + d];
                float next = MAX(largest[s], score), scale = expf(largest[s] - next), weight = expf(score - next);
                total[s] = total[s] * scale + weight;
#pragma GCC unroll 32
                for (int d = 0; d < 32; d++)
                    sum[d][s] = sum[d][s] * scale + weight * values[j * 32 + d];
                largest[s] = next;
            }
        for (int s = 0; s < 16; s++)
            for (int d = 0; d < 32; d++)
                out[(first + s) * 32 + d] = sum[d][s] / total[s];
    }
}

// == backproject
// Every pixel falls on the detectors, so nothing is tested.
void backproject(int n, int angles, IN(float) cosines, IN(float) sines, IN(float) sinogram, OUT(float) slice) {
#pragma omp parallel for firstprivate(n)
    for (int y = 0; y < n; y++) {
        float *row = slice + y * n;
        memset(row, 0, n * sizeof(float));
        for (int a = 0; a < angles; a++) {
            const float *line = sinogram + a * 2 * n;
            float cosine = cosines[a], offset = (y - n / 2) * sines[a] + n;
#pragma omp simd
            for (int x = 0; x < n; x++) {
                float place = (x - n / 2) * cosine + offset;
                int left = place;
                float share = place - left;
                row[x] += (1 - share) * line[left] + share * line[left + 1];
            }
        }
    }
}

// == grep
// The first three letters are tried at every place, and the rest only where those agree.
void grep(int n, int m, IN(uint8_t) text, IN(uint8_t) word, OUT(uint8_t) starts) {
    memset(starts + n - m, 0, m);
#pragma omp parallel for firstprivate(n, m)
    for (long first = 0; first <= n - m; first += 4096) {
        long end = MIN(first + 4096, n - m + 1);
#pragma omp simd
        for (long i = first; i < end; i++)
            starts[i] = (text[i] == word[0]) & (text[i + 1] == word[1]) & (text[i + 2] == word[2]);
        for (uint8_t *at = starts + first; (at = memchr(at, 1, starts + end - at)); at++)
            *at = memcmp(text + (at - starts), word, m) == 0;
    }
}

// == pool
// Rows first, then columns.
void pool(int planes, int height, int width, IN(float) source, OUT(float) out) {
#pragma omp parallel for firstprivate(height, width)
    for (long row = 0; row < planes * height / 2; row++) {
        const float *middle = source + 2 * row * width, *above = row % (height / 2) ? middle - width : middle;
        float tall[width + 1];
        tall[0] = -1e30f;
        for (int x = 0; x < width; x++)
            tall[x + 1] = MAX(MAX(above[x], middle[x]), middle[width + x]);
        for (int x = 0; x < width / 2; x++)
            out[row * (width / 2) + x] = MAX(MAX(tall[2 * x], tall[2 * x + 1]), tall[2 * x + 2]);
    }
}
