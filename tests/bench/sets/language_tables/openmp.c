/* The kernels of isarek.ml in plain C, whose results the others are held to on a CPU. */
#include <stdint.h>

// == literal_lbm captured_lbm
static void collide(long w, long h, long x, long y, float omega, const uint8_t *solid, const float *src, float *dst) {
    static const int cx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    static const int opposite[] = {0, 3, 4, 1, 2, 7, 8, 5, 6}, shares[] = {16, 4, 4, 4, 4, 1, 1, 1, 1};
    float f[9], rho = 0, mx = 0, my = 0;
    for (int q = 0; q < 9; q++) {
        f[q] = src[(q * h + (y + h - cy[q]) % h) * w + (x + w - cx[q]) % w];
        rho += f[q];
        mx += (float)cx[q] * f[q];
        my += (float)cy[q] * f[q];
    }
    float ux = mx / rho, uy = my / rho, base = 1 - 1.5F * (ux * ux + uy * uy);
    for (int q = 0; q < 9; q++) {
        float cu = 3 * ((float)cx[q] * ux + (float)cy[q] * uy);
        float balance = (float)shares[q] / 36 * rho * (base + cu + 0.5F * cu * cu);
        dst[(q * h + y) * w + x] = solid[y * w + x] ? f[opposite[q]] : f[q] + omega * (balance - f[q]);
    }
}

void literal_lbm(int w, int h, float omega, const uint8_t *solid, const float *src, float *dst) {
#pragma omp parallel for
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            collide(w, h, x, y, omega, solid, src, dst);
}

void captured_lbm(int w, int h, float omega, const uint8_t *solid, const float *src, float *dst) {
    literal_lbm(w, h, omega, solid, src, dst);
}

// == literal_sbox captured_sbox
void literal_sbox(int n, const uint32_t *words, uint32_t *out) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        uint32_t word = words[i];
        for (int round = 1; round <= 8; round++) {
            uint32_t mixed = 0;
            for (int k = 0; k < 4; k++) {
                uint32_t byte = word >> 8 * k & 255;
                mixed |= ((byte * (2 * byte + 1) + 99) & 255) << 8 * ((k + 1) & 3);
            }
            word = (mixed ^ mixed >> 3) + round;
        }
        out[i] = word;
    }
}

void captured_sbox(int n, const uint32_t *words, uint32_t *out) {
    literal_sbox(n, words, out);
}
