// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
typedef unsigned char byte;

// == fdtd
KERNEL fdtd_start(int n, IN(float) start, OUT(float) hx, OUT(float) hy, OUT(float) ez) {
    int i = GLOBAL(x);
    if (i < n) ez[i] = start[i], hx[i] = 0, hy[i] = 0;
}
KERNEL fdtd_magnetic(int n, OUT(float) hx, OUT(float) hy, IN(float) ez) {
    int x = GLOBAL(x), y = GLOBAL(y), i = y * n + x;
    if (x >= n || y >= n) return;
    if (y < n - 1) hx[i] -= 0.5f * (ez[i + n] - ez[i]);
    if (x < n - 1) hy[i] += 0.5f * (ez[i + 1] - ez[i]);
}
KERNEL fdtd_electric(int n, IN(float) medium, IN(float) hx, IN(float) hy, OUT(float) ez) {
    int x = GLOBAL(x), y = GLOBAL(y), i = y * n + x;
    if (x >= 1 && x < n && y >= 1 && y < n) ez[i] += medium[i] * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
}

// == resample
__device__ inline float blend(float a, float b, float t) { return a + t * (b - a); }
KERNEL resample(int w, int h, float cosine, float sine, IN(byte) src, OUT(byte) dst) {
    int x = GLOBAL(x), y = GLOBAL(y), out = (y * w + x) * 3;
    if (x >= w || y >= h) return;
    float dx = x - w / 2, dy = y - h / 2;
    float u = cosine * dx - sine * dy + w / 2, v = sine * dx + cosine * dy + h / 2;
    if (u >= 0 && v >= 0 && u < w - 1 && v < h - 1) {
        int left = u, top = v, p = (top * w + left) * 3;
        float fu = u - left, fv = v - top;
        for (int c = 0; c < 3; c++) {
            float upper = blend(src[p + c], src[p + 3 + c], fu);
            float lower = blend(src[p + 3 * w + c], src[p + 3 * w + 3 + c], fu);
            dst[out + c] = (int)(blend(upper, lower, fv) + 0.5f);
        }
    } else {
        for (int c = 0; c < 3; c++) dst[out + c] = 0;
    }
}

// == knn
KERNEL knn(int n, int m, IN(float) points, IN(float) queries, OUT(int) nearest) {
    int i = GLOBAL(x), which[8];
    if (i >= n) return;
    float x = queries[3 * i], y = queries[3 * i + 1], z = queries[3 * i + 2], best[8];
    for (int k = 0; k < 8; k++) best[k] = 1e30f, which[k] = -1;
    for (int j = 0; j < m; j++) {
        float dx = points[3 * j] - x, dy = points[3 * j + 1] - y, dz = points[3 * j + 2] - z;
        float square = dx * dx + dy * dy + dz * dz;
        if (square < best[7]) {
            int k = 7;
            for (; k > 0 && best[k - 1] > square; k--) best[k] = best[k - 1], which[k] = which[k - 1];
            best[k] = square, which[k] = j;
        }
    }
    for (int k = 0; k < 8; k++) nearest[8 * i + k] = which[k];
}

// == align
KERNEL align(IN(byte) firsts, IN(byte) seconds, OUT(int) scores) {
    __shared__ int second[128], waves[2][129], top;
    int t = threadIdx.x, base = firsts[GLOBAL(x)], left = 0, corner = 0, best = 0;
    second[t] = seconds[GLOBAL(x)];
    waves[0][t + 1] = waves[1][t + 1] = 0;
    if (t == 0) waves[0][0] = waves[1][0] = top = 0;
    for (int diagonal = 0; diagonal < 255; diagonal++) {
        __syncthreads();
        int column = diagonal - t, now = diagonal % 2;
        if (column >= 0 && column < 128) {
            int up = waves[1 - now][t], paired = corner + (base == second[column] ? 2 : -1);
            left = max(max(0, paired), max(up, left) - 1);
            waves[now][t + 1] = left;
            corner = up;
            best = max(best, left);
        }
    }
    atomicMax(&top, best);
    __syncthreads();
    if (t == 0) scores[blockIdx.x] = top;
}

// == zbuffer
KERNEL zbuffer_clear(int n, OUT(int) depth) {
    if (GLOBAL(x) < n) depth[GLOBAL(x)] = 0x7f800000;
}
KERNEL zbuffer(int n, int side, IN(float) xs, IN(float) ys, IN(float) zs, int *depth) {
    int i = GLOBAL(x);
    if (i >= n) return;
    float z = zs[i], half = 0.5f * side, u = (xs[i] / z + 1) * half, v = (ys[i] / z + 1) * half;
    if (u >= 0 && v >= 0 && u < side && v < side) atomicMin(&depth[(int)v * side + (int)u], __float_as_int(z));
}
