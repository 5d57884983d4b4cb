// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// == sobel
void sobel(int w, int h, IN(uint8_t) src, OUT(uint8_t) dst) {
    memset(dst, 0, w);
    memset(dst + (h - 1) * w, 0, w);
#pragma omp parallel for
    for (long y = 1; y < h - 1; y++) {
        const uint8_t *up = src + (y - 1) * w, *row = up + w, *down = row + w;
        uint8_t *out = dst + y * w;
        long last = w - 1;
        out[0] = out[last] = 0;
#pragma omp simd
        for (long x = 1; x < last; x++) {
            int gx = up[x + 1] + 2 * row[x + 1] + down[x + 1] - up[x - 1] - 2 * row[x - 1] - down[x - 1];
            int gy = down[x - 1] + 2 * down[x] + down[x + 1] - up[x - 1] - 2 * up[x] - up[x + 1];
            int edge = 0.5f * sqrtf(gx * gx + gy * gy);
            out[x] = MIN(255, edge);
        }
    }
}

// == cell_list
// The three cells along x are one run of particles.
void cell_list(int n, int side, IN(int) starts, IN(float) xs, IN(float) ys, IN(float) zs, OUT(float) forces) {
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < n; i++) {
        float x = xs[i], y = ys[i], z = zs[i], fx = 0, fy = 0, fz = 0;
        int cx = x, cy = y, cz = z;
        for (int nz = MAX(0, cz - 1); nz <= MIN(side - 1, cz + 1); nz++)
            for (int ny = MAX(0, cy - 1); ny <= MIN(side - 1, cy + 1); ny++) {
                const int *row = starts + (nz * side + ny) * side;
                int first = row[MAX(0, cx - 1)], end = row[MIN(side, cx + 2)];
#pragma omp simd simdlen(8) reduction(+ : fx, fy, fz)
                for (int j = first; j < end; j++) {
                    float dx = x - xs[j], dy = y - ys[j], dz = z - zs[j], square = dx * dx + dy * dy + dz * dz;
                    float push = square < 1 && square > 0 ? 1 / sqrtf(square) - 1 : 0;
                    fx += push * dx, fy += push * dy, fz += push * dz;
                }
            }
        forces[3 * i] = fx, forces[3 * i + 1] = fy, forces[3 * i + 2] = fz;
    }
}

// == dct8
// Each pass works out a row of eight at once.
void dct8(int w, int h, IN(float) basis, IN(float) src, OUT(float) dst) {
#pragma omp parallel for
    for (long top = 0; top < h; top += 8) {
        float transposed[8][8], rows[8][8];
        for (int i = 0; i < 64; i++)
            transposed[i % 8][i / 8] = basis[i];
        for (long left = 0; left < w; left += 8) {
            for (int y = 0; y < 8; y++)
#pragma omp simd
                for (int u = 0; u < 8; u++) {
                    float sum = 0;
                    for (int x = 0; x < 8; x++)
                        sum += transposed[x][u] * src[(top + y) * w + left + x];
                    rows[y][u] = sum;
                }
            for (int v = 0; v < 8; v++)
#pragma omp simd
                for (int u = 0; u < 8; u++) {
                    float sum = 0;
                    for (int y = 0; y < 8; y++)
                        sum += basis[v * 8 + y] * rows[y][u];
                    dst[(top + v) * w + left + u] = sum;
                }
        }
    }
}

// == fft512
// Sixteen signals side by side, so that every butterfly is a few vector operations.
void fft512(int count, IN(float) twiddles, IN(float) src, OUT(float) dst) {
#pragma omp parallel for
    for (long first = 0; first < count; first += 16) {
        _Alignas(64) float work[2][1024][16];
        for (int i = 0; i < 1024; i += 16)
            for (int s = 0; s < 16; s++)
                for (int j = i; j < i + 16; j++)
                    work[0][j][s] = src[(first + s) * 1024 + j];
        for (int stage = 0; stage < 9; stage++) {
            float(*in)[16] = work[stage & 1], (*out)[16] = work[~stage & 1];
            for (int t = 0, span = 1 << stage; t < 256; t++) {
                int k = t & (span - 1), j = (t - k) * 2 + k;
                float wr = twiddles[k << (8 - stage)], wi = twiddles[256 + (k << (8 - stage))];
#pragma omp simd
                for (int s = 0; s < 16; s++) {
                    float ar = in[t][s], ai = in[t + 512][s];
                    float br = wr * in[t + 256][s] - wi * in[t + 768][s],
                          bi = wr * in[t + 768][s] + wi * in[t + 256][s];
                    out[j][s] = ar + br, out[j + 512][s] = ai + bi;
                    out[j + span][s] = ar - br, out[j + span + 512][s] = ai - bi;
                }
            }
        }
        for (int i = 0; i < 1024; i += 16)
            for (int s = 0; s < 16; s++)
                for (int j = i; j < i + 16; j++)
                    dst[(first + s) * 1024 + j] = work[1][j][s];
    }
}

// == hough
// An angle to each core, so that no vote needs an atomic.
void hough(int n, int angles, int radii, IN(int) cosines, IN(int) sines, IN(int) xs, IN(int) ys, OUT(int) votes) {
#pragma omp parallel for
    for (int a = 0; a < angles; a++) {
        int *row = memset(votes + a * radii, 0, radii * sizeof *votes), *middle = row + radii / 2;
        for (int i = 0, end = n, c = cosines[a], s = sines[a]; i < end; i++)
            middle[(xs[i] * c + ys[i] * s) >> 10]++;
    }
}
