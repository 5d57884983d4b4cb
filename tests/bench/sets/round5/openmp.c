// Each workload as one writes it for a CPU, without intrinsics. These results are the reference.
#include <math.h>
#include <stdint.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// glibc has a vector form of expf, which its header declares only under fast maths.
#pragma omp declare simd notinbranch
__attribute__((const)) float expf(float);

// == bilateral
void bilateral(int w, int h, IN(float) source, OUT(float) out) {
#pragma omp parallel for firstprivate(w, h)
    for (long y = 0; y < h; y++) {
        float sum[w], total[w];
        for (int x = 0; x < w; x++)
            sum[x] = total[x] = 0;
        for (int dy = MAX(-2, -y); dy <= MIN(2, h - 1 - y); dy++)
            for (int dx = -2; dx <= 2; dx++)
#pragma omp simd
                for (long x = MAX(0, -dx); x < MIN(w, w - dx); x++) {
                    float value = source[(y + dy) * w + x + dx], gap = value - source[y * w + x];
                    float weight = expf(-0.125f * (dx * dx + dy * dy) - 8 * gap * gap);
                    sum[x] += weight * value, total[x] += weight;
                }
        for (int x = 0; x < w; x++)
            out[y * w + x] = sum[x] / total[x];
    }
}

// == wavelet
void wavelet(int w, int h, IN(int) source, int *out) {
#pragma omp parallel for firstprivate(w)
    for (long y = 0; y < h; y++) {
        const int *restrict row = source + y * w;
        int *restrict smooth = out + y * w, *restrict detail = smooth + w / 2;
        for (long k = 0; k < w / 2 - 1; k++)
            detail[k] = row[2 * k + 1] - ((row[2 * k] + row[2 * k + 2]) >> 1);
        detail[w / 2 - 1] = row[w - 1] - row[w - 2];
        smooth[0] = row[0] + ((2 * detail[0] + 2) >> 2);
        for (long k = 1; k < w / 2; k++)
            smooth[k] = row[2 * k] + ((detail[k - 1] + detail[k] + 2) >> 2);
    }
}

// == chacha
// Sixteen blocks side by side.
static inline void step(uint32_t s[16][16], int a, int b, int d, int bits) {
#pragma omp simd
    for (int lane = 0; lane < 16; lane++) {
        uint32_t mixed = s[d][lane] ^ (s[a][lane] += s[b][lane]);
        s[d][lane] = mixed << bits | mixed >> (32 - bits);
    }
}
static inline void quarter(uint32_t s[16][16], int a, int b, int c, int d) {
    step(s, a, b, d, 16), step(s, c, d, b, 12), step(s, a, b, d, 8), step(s, c, d, b, 7);
}
void chacha(int n, IN(uint32_t) key, IN(uint32_t) plain, OUT(uint32_t) out) {
#pragma omp parallel for
    for (long first = 0; first < n; first += 16) {
        uint32_t s[16][16];
        for (int k = 0; k < 16; k++)
            for (int lane = 0; lane < 16; lane++)
                s[k][lane] = k == 12 ? first + lane : key[k];
        for (int round = 0; round < 4; round++) {
            for (int k = 0; k < 4; k++)
                quarter(s, k, 4 + k, 8 + k, 12 + k);
            for (int k = 0; k < 4; k++)
                quarter(s, k, 4 + (k + 1) % 4, 8 + (k + 2) % 4, 12 + (k + 3) % 4);
        }
        for (long i = first; i < first + 16; i++)
            for (int k = 0; k < 16; k++)
                out[16 * i + k] = plain[16 * i + k] ^ (s[k][i - first] + (k == 12 ? i : key[k]));
    }
}

// == binomial
void binomial(int n, IN(float) strikes, IN(float) moves, OUT(float) prices) {
#pragma omp parallel for
    for (int option = 0; option < n; option++) {
        float values[256], spots[256], strike = strikes[option], move = moves[option], up = expf(move);
        float rise = (1.0002f - 1 / up) / (up - 1 / up), if_up = rise / 1.0002f, if_down = (1 - rise) / 1.0002f;
        for (int t = 0; t < 256; t++) {
            spots[t] = expf(move * (2 * t - 255));
            values[t] = MAX(strike - spots[t], 0);
        }
        for (int step = 254; step >= 0; step--)
            for (int t = 0; t <= step; t++) {
                float held = if_up * values[t + 1] + if_down * values[t], now = strike - (spots[t] *= up);
                values[t] = MAX(held, now);
            }
        prices[option] = values[0];
    }
}

// == components
void components(int n, int m, IN(int) tails, IN(int) heads, IN(int) labels, int *next) {
    memcpy(next, labels, n * sizeof *next);
#pragma omp parallel for
    for (int e = 0; e < m; e++) {
        int u = tails[e], v = heads[e], least = MIN(labels[u], labels[v]), *place = next + (least == labels[u] ? v : u);
        for (int old = *place; least < old;)
            if (__atomic_compare_exchange_n(place, &old, least, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                break;
    }
}
