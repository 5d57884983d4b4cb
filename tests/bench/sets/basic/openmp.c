// C with OpenMP. The file is cut at the "==" lines.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef const float *restrict In;
typedef float *restrict Out;

// == saxpy
void saxpy(int n, float a, In x, Out y) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + y[i];
}

// == pi
void pi(int n, Out out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        float x = (i + 0.5f) / n;
        out[i] = 4.0f / (1.0f + x * x);
    }
}

// == mandelbrot
void mandelbrot(int n, int iters, float x0, float y0, float dx, float dy, int *restrict out) {
#pragma omp parallel for schedule(dynamic, 16)
    for (int py = 0; py < n; py++)
#pragma omp simd
        for (int px = 0; px < n; px++) {
            float cx = x0 + px * dx, cy = y0 + py * dy, x = 0, y = 0;
            int k = 0;
            for (; k < iters && x * x + y * y <= 4.0f; k++) {
                float t = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = t;
            }
            out[py * n + px] = k;
        }
}

// == matmul
void matmul(int n, In a, In b, Out c) {
#pragma omp parallel for
    for (long i = 0; i < n; i++)
#pragma omp simd
        for (long j = 0; j < n; j++) {
            float s = 0;
            for (long k = 0; k < n; k++)
                s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}

// == reduce
void reduce(int n, In x, Out out) {
    float s = 0;
#pragma omp parallel for simd reduction(+ : s)
    for (int i = 0; i < n; i++)
        s += x[i];
    *out = s;
}

// == nbody
void nbody(int n, float eps, In x, In y, In z, In m, Out ax, Out ay, Out az) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float xi = x[i], yi = y[i], zi = z[i], sx = 0, sy = 0, sz = 0;
#pragma omp simd reduction(+ : sx, sy, sz)
        for (int j = 0; j < n; j++) {
            float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            float r = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + eps), f = m[j] * r * r * r;
            sx += f * dx;
            sy += f * dy;
            sz += f * dz;
        }
        ax[i] = sx;
        ay[i] = sy;
        az[i] = sz;
    }
}

// == black_scholes
static inline float cnd(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float p = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float w = 0.39894228f * expf(-0.5f * d * d) * p;
    return d > 0 ? 1.0f - w : w;
}

void black_scholes(int n, float r, float v, In s, In k, In t, Out call, Out put) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        float vt = v * sqrtf(t[i]), d = (logf(s[i] / k[i]) + (r + 0.5f * v * v) * t[i]) / vt;
        float c1 = cnd(d), c2 = cnd(d - vt), e = k[i] * expf(-r * t[i]);
        call[i] = s[i] * c1 - e * c2;
        put[i] = e * (1.0f - c2) - s[i] * (1.0f - c1);
    }
}

// == stencil
void stencil(int n, In a, Out out) {
#pragma omp parallel for
    for (long y = 1; y < n - 1; y++)
#pragma omp simd
        for (long i = y * n + 1; i < y * n + n - 1; i++)
            out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

// == histogram
void histogram(int n, In x, int *restrict bins) {
    memset(bins, 0, 256 * sizeof *bins);
#pragma omp parallel for reduction(+ : bins[:256])
    for (int i = 0; i < n; i++)
        bins[(int)(x[i] * 256.0f)]++;
}

// == transpose
void transpose(int n, In a, Out out) {
#pragma omp parallel for
    for (long by = 0; by < n; by += 16)
        for (long bx = 0; bx < n; bx += 16)
            for (long y = by; y < by + 16; y++)
                for (long x = bx; x < bx + 16; x++)
                    out[x * n + y] = a[y * n + x];
}

// == gather
void gather(int n, In x, const int *restrict index, Out out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = x[index[i]];
}

// == hash
void hash(int n, int rounds, uint32_t *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        uint32_t h = i;
        for (int r = 0; r < rounds; r++) {
            h = (h ^ h >> 16) * 0x7feb352d;
            h = (h ^ h >> 15) * 0x46ca68b5 + 1;
        }
        out[i] = h;
    }
}

// == oscillator
void oscillator(int n, int steps, const double *restrict start, double *restrict out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        double x = start[i], v = 0;
        for (int s = 0; s < steps; s++) {
            v -= 0.01 * (x * x * x);
            x += 0.01 * v;
        }
        out[i] = x;
    }
}

// == records
typedef struct {
    float x, y, vx, vy;
} Particle;

void records(int n, const Particle *restrict ps, Out out) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        out[i] = 0.5f * (ps[i].vx * ps[i].vx + ps[i].vy * ps[i].vy) + sqrtf(ps[i].x * ps[i].x + ps[i].y * ps[i].y);
}

// == small_blocks
void small_blocks(int n, In x, Out out) {
#pragma omp parallel for simd
    for (int i = 1; i < n - 1; i++)
        out[i] = 0.25f * x[i - 1] + 0.5f * x[i] + 0.25f * x[i + 1];
}

// == triad
void triad(int n, float s, In b, In c, Out a) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        a[i] = b[i] + s * c[i];
}
