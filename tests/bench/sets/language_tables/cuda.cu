// The kernels of isarek.ml in CUDA C, for NVRTC, with constant tables throughout. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
typedef unsigned char byte;

// == literal_lbm captured_lbm
__device__ inline int wrap(int i, int n) { return i < 0 ? i + n : i >= n ? i - n : i; }
KERNEL lbm(int w, int h, float omega, IN(byte) solid, IN(float) src, OUT(float) dst) {
    const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    const float weight[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= w || y >= h) return;
    float f[9], rho = 0, mx = 0, my = 0;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        f[q] = src[(q * h + wrap(y - cy[q], h)) * w + wrap(x - cx[q], w)];
        rho += f[q];
        mx += cx[q] * f[q];
        my += cy[q] * f[q];
    }
    float ux = mx / rho, uy = my / rho, base = 1 - 1.5f * (ux * ux + uy * uy);
    bool is_solid = solid[y * w + x];
#pragma unroll
    for (int q = 0; q < 9; q++) {
        float cu = 3 * (cx[q] * ux + cy[q] * uy), balance = weight[q] * rho * (base + cu + 0.5f * cu * cu);
        dst[(q * h + y) * w + x] = is_solid ? f[opposite[q]] : f[q] + omega * (balance - f[q]);
    }
}

// == literal_sbox captured_sbox
#define BOX1(i) (((i) * (2 * (i) + 1) + 99) & 255)
#define BOX4(i) BOX1(i), BOX1(i + 1), BOX1(i + 2), BOX1(i + 3)
#define BOX16(i) BOX4(i), BOX4(i + 4), BOX4(i + 8), BOX4(i + 12)
#define BOX64(i) BOX16(i), BOX16(i + 16), BOX16(i + 32), BOX16(i + 48)
__device__ const unsigned box[256] = {BOX64(0), BOX64(64), BOX64(128), BOX64(192)};
KERNEL sbox(int n, IN(unsigned) words, OUT(unsigned) out) {
    int i = GLOBAL(x);
    if (i >= n) return;
    unsigned word = words[i];
    for (int round = 1; round <= 8; round++) {
        unsigned mixed = 0;
        for (int k = 0; k < 4; k++) mixed |= box[word >> 8 * k & 255] << 8 * ((k + 1) & 3);
        word = (mixed ^ mixed >> 3) + round;
    }
    out[i] = word;
}
