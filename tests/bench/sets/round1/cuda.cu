// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
typedef unsigned char byte;

// == sobel
KERNEL sobel(int w, int h, IN(byte) src, OUT(byte) dst) {
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= w || y >= h) return;
    if (x == 0 || y == 0 || x == w - 1 || y == h - 1) {
        dst[y * w + x] = 0;
        return;
    }
    auto at = [&](int dx, int dy) { return (int)src[(y + dy) * w + x + dx]; };
    int gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    int gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    dst[y * w + x] = min(255, (int)(0.5f * sqrtf(gx * gx + gy * gy)));
}

// == cell_list
KERNEL cell_list(int n, int side, IN(int) starts, IN(float) xs, IN(float) ys, IN(float) zs, OUT(float) forces) {
    int i = GLOBAL(x);
    if (i >= n) return;
    float x = xs[i], y = ys[i], z = zs[i], fx = 0, fy = 0, fz = 0;
    int cx = x, cy = y, cz = z;
    for (int nz = max(0, cz - 1); nz <= min(side - 1, cz + 1); nz++)
        for (int ny = max(0, cy - 1); ny <= min(side - 1, cy + 1); ny++)
            for (int nx = max(0, cx - 1); nx <= min(side - 1, cx + 1); nx++) {
                int cell = (nz * side + ny) * side + nx;
                for (int j = starts[cell], end = starts[cell + 1]; j < end; j++) {
                    float dx = x - xs[j], dy = y - ys[j], dz = z - zs[j], square = dx * dx + dy * dy + dz * dz;
                    if (square < 1 && square > 0) {
                        float push = 1 / sqrtf(square) - 1;
                        fx += push * dx, fy += push * dy, fz += push * dz;
                    }
                }
            }
    forces[3 * i] = fx, forces[3 * i + 1] = fy, forces[3 * i + 2] = fz;
}

// == dct8
KERNEL dct8(int w, int h, IN(float) basis, IN(float) src, OUT(float) dst) {
    int left = GLOBAL(x) * 8, top = GLOBAL(y) * 8;
    if (left >= w || top >= h) return;
    float line[8], rows[64];
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) line[x] = src[(top + y) * w + left + x];
        for (int u = 0; u < 8; u++) {
            float sum = 0;
            for (int x = 0; x < 8; x++) sum += basis[u * 8 + x] * line[x];
            rows[y * 8 + u] = sum;
        }
    }
    for (int v = 0; v < 8; v++)
        for (int u = 0; u < 8; u++) {
            float sum = 0;
            for (int y = 0; y < 8; y++) sum += basis[v * 8 + y] * rows[y * 8 + u];
            dst[(top + v) * w + left + u] = sum;
        }
}

// == fft512
KERNEL fft512(IN(float) twiddles, IN(float) src, OUT(float) dst) {
    __shared__ float re[512], im[512];
    int t = threadIdx.x, first = blockIdx.x * 1024;
    re[t] = src[first + t], re[t + 256] = src[first + t + 256];
    im[t] = src[first + t + 512], im[t + 256] = src[first + t + 768];
    for (int stage = 0; stage < 9; stage++) {
        int span = 1 << stage, k = t & (span - 1);
        float wr = twiddles[k << (8 - stage)], wi = twiddles[256 + (k << (8 - stage))];
        __syncthreads();
        float ar = re[t], ai = im[t];
        float br = wr * re[t + 256] - wi * im[t + 256], bi = wr * im[t + 256] + wi * re[t + 256];
        __syncthreads();
        int j = (t - k) * 2 + k;
        re[j] = ar + br, im[j] = ai + bi;
        re[j + span] = ar - br, im[j + span] = ai - bi;
    }
    __syncthreads();
    dst[first + t] = re[t], dst[first + t + 256] = re[t + 256];
    dst[first + t + 512] = im[t], dst[first + t + 768] = im[t + 256];
}

// == hough
KERNEL hough_clear(int n, OUT(int) votes) {
    if (GLOBAL(x) < n) votes[GLOBAL(x)] = 0;
}
KERNEL hough(int n, int angles, int radii, IN(int) cosines, IN(int) sines, IN(int) xs, IN(int) ys, int *votes) {
    int i = GLOBAL(x);
    if (i >= n) return;
    int x = xs[i], y = ys[i];
    for (int a = 0; a < angles; a++) {
        int radius = ((x * cosines[a] + y * sines[a]) >> 10) + radii / 2;
        atomicAdd(&votes[a * radii + radius], 1);
    }
}
