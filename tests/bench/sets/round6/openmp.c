// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// glibc has vector forms of these, which its header declares only under fast maths.
#pragma omp declare simd notinbranch
__attribute__((const)) float sinf(float);
#pragma omp declare simd notinbranch
__attribute__((const)) float cosf(float);

// == layernorm
void layernorm(int rows, int width, IN(float) gain, IN(float) source, OUT(float) out) {
#pragma omp parallel for firstprivate(width)
    for (long row = 0; row < rows; row++) {
        const float *x = source + row * width;
        float sum = 0, square = 0;
#pragma omp simd reduction(+ : sum, square)
        for (int i = 0; i < width; i++)
            sum += x[i], square += x[i] * x[i];
        float mean = sum / width, scale = 1 / sqrtf(square / width - mean * mean + 1e-5f);
#pragma omp simd
        for (int i = 0; i < width; i++)
            out[row * width + i] = (x[i] - mean) * scale * gain[i];
    }
}

// == gemv
void gemv(int rows, int columns, IN(float) matrix, IN(float) x, OUT(float) y) {
#pragma omp parallel for firstprivate(columns)
    for (long row = 0; row < rows; row++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < columns; j++)
            sum += matrix[row * columns + j] * x[j];
        y[row] = sum;
    }
}

// == convolution
void convolution(int channels, int side, IN(float) weights, IN(float) source, OUT(float) out) {
#pragma omp parallel for collapse(2) firstprivate(channels, side)
    for (long filter = 0; filter < channels; filter++)
        for (long y = 0; y < side; y++) {
            float sum[side];
            memset(sum, 0, sizeof sum);
            for (long c = 0; c < channels; c++)
                for (long sy = MAX(y - 1, 0); sy <= MIN(y + 1, side - 1); sy++) {
                    const float *w = weights + ((filter * channels + c) * 3 + sy - y + 1) * 3;
                    const float *line = source + (c * side + sy) * side;
                    sum[0] += w[1] * line[0] + w[2] * line[1];
#pragma omp simd
                    for (int x = 1; x < side - 1; x++)
                        sum[x] += w[0] * line[x - 1] + w[1] * line[x] + w[2] * line[x + 1];
                    sum[side - 1] += w[0] * line[side - 2] + w[1] * line[side - 1];
                }
            for (int x = 0; x < side; x++)
                out[(filter * side + y) * side + x] = MAX(sum[x], 0);
        }
}

// == elimination
void elimination(int n, IN(float) start, float *a) {
    memcpy(a, start, sizeof(float) * n * n);
#pragma omp parallel firstprivate(n)
    for (long k = 0; k < n - 1; k++) {
#pragma omp for
        for (long i = k + 1; i < n; i++) {
            float factor = a[i * n + k] / a[k * n + k];
#pragma omp simd
            for (long j = k + 1; j < n; j++)
                a[i * n + j] -= factor * a[k * n + j];
        }
    }
}

// == disparity
void disparity(int w, int h, IN(uint8_t) left, IN(uint8_t) right, OUT(uint8_t) out) {
#pragma omp parallel for firstprivate(w, h)
    for (long y = 2; y < h - 2; y++) {
        int16_t least[w];
        for (int x = 0; x < w; x++)
            least[x] = INT16_MAX;
        for (int d = 0; d < 16; d++)
#pragma omp simd
            for (long x = 18; x < w - 2; x++) {
                int16_t cost = 0;
#pragma GCC unroll 5
                for (int dy = -2; dy <= 2; dy++)
#pragma GCC unroll 5
                    for (int dx = -2; dx <= 2; dx++) {
                        uint8_t a = left[(y + dy) * w + x + dx], b = right[(y + dy) * w + x + dx - d];
                        cost += (uint8_t)(MAX(a, b) - MIN(a, b));
                    }
                out[y * w + x] = cost < least[x] ? d : out[y * w + x];
                least[x] = MIN(cost, least[x]);
            }
    }
}

// == crc
void crc(int n, int size, IN(uint32_t) table, IN(uint8_t) bytes, OUT(uint32_t) sums) {
#pragma omp parallel for firstprivate(size)
    for (long i = 0; i < n; i++) {
        uint32_t sum = -1;
        for (int k = 0; k < size; k++)
            sum = table[(sum ^ bytes[i * size + k]) & 255] ^ (sum >> 8);
        sums[i] = ~sum;
    }
}

// == hotspot
static inline float warmed(float centre, float around, float power) {
    return centre + 0.1f * (around - 4 * centre + power);
}

void hotspot(int n, IN(float) power, IN(float) heat, OUT(float) out) {
#pragma omp parallel for firstprivate(n)
    for (long y = 0; y < n; y++) {
        const float *row = heat + y * n, *up = heat + MAX(y - 1, 0) * n, *down = heat + MIN(y + 1, n - 1) * n;
        out[y * n] = warmed(row[0], row[0] + row[1] + up[0] + down[0], power[y * n]);
#pragma omp simd
        for (int x = 1; x < n - 1; x++)
            out[y * n + x] = warmed(row[x], row[x - 1] + row[x + 1] + up[x] + down[x], power[y * n + x]);
        int last = n - 1;
        out[y * n + last] = warmed(row[last], row[last - 1] + row[last] + up[last] + down[last], power[y * n + last]);
    }
}

// == mri
// The two sums are apart, or gcc would call sincosf, which has no vector form that it can use.
void mri(int n, int m, IN(float) samples, IN(float) xs, IN(float) ys, OUT(float) out) {
#pragma omp parallel for firstprivate(m)
    for (long i = 0; i < n; i++) {
        float re = 0, im = 0, phases[m];
#pragma omp simd reduction(+ : re)
        for (int k = 0; k < m; k++) {
            phases[k] = 6.2831853f * (samples[3 * k] * xs[i] + samples[3 * k + 1] * ys[i]);
            re += samples[3 * k + 2] * cosf(phases[k]);
        }
#pragma omp simd reduction(+ : im)
        for (int k = 0; k < m; k++)
            im += samples[3 * k + 2] * sinf(phases[k]);
        out[2 * i] = re, out[2 * i + 1] = im;
    }
}

// == embedding
void embedding(int bags, int width, IN(int) starts, IN(int) words, IN(float) table, OUT(float) out) {
#pragma omp parallel for firstprivate(width)
    for (long bag = 0; bag < bags; bag++) {
        float *sum = out + bag * width;
        memset(sum, 0, width * sizeof *sum);
        for (int k = starts[bag]; k < starts[bag + 1]; k++)
#pragma omp simd
            for (int d = 0; d < width; d++)
                sum[d] += table[(long)words[k] * width + d];
    }
}

// == argmax
void argmax(int rows, int columns, IN(float) scores, OUT(int) best) {
#pragma omp parallel for firstprivate(columns)
    for (long row = 0; row < rows; row++) {
        const float *line = scores + row * columns;
        float most = line[0];
        int place = columns;
#pragma omp simd reduction(max : most)
        for (int j = 0; j < columns; j++)
            most = MAX(line[j], most);
#pragma omp simd reduction(min : place)
        for (int j = 0; j < columns; j++)
            place = MIN(place, line[j] == most ? j : columns);
        best[row] = place;
    }
}

// == upsample
void upsample(int w, int h, IN(float) source, OUT(float) out) {
#pragma omp parallel for firstprivate(w, h)
    for (long y = 0; y < 2 * h; y++) {
        const float *a = source + y / 2 * w, *b = source + MIN(y / 2 + y % 2, h - 1) * w;
        float *line = out + y * 2 * w;
#pragma omp simd
        for (int x = 0; x < w - 1; x++) {
            line[2 * x] = 0.5f * (a[x] + b[x]);
            line[2 * x + 1] = 0.25f * (a[x] + a[x + 1] + b[x] + b[x + 1]);
        }
        line[2 * w - 2] = line[2 * w - 1] = 0.5f * (a[w - 1] + b[w - 1]);
    }
}

// == distances
void distances(int n, int dimensions, IN(float) points, OUT(float) out) {
#pragma omp parallel for firstprivate(n, dimensions)
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            float sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int d = 0; d < dimensions; d++) {
                float gap = points[i * dimensions + d] - points[j * dimensions + d];
                sum += gap * gap;
            }
            out[i * n + j] = sqrtf(sum);
        }
}
