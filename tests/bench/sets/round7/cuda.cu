// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
KERNEL clear(int n, OUT(float) v) {
    if (GLOBAL(x) < n) v[GLOBAL(x)] = 0;
}

// == derivative
KERNEL derivative(int n, IN(float) f, OUT(float) out) {
    __shared__ float line[256 + 8];
    int i = GLOBAL(x), t = threadIdx.x + 4;
    line[t] = i < n ? f[i] : 0;
    if (threadIdx.x < 4) line[t - 4] = i >= 4 ? f[i - 4] : 0;
    if (threadIdx.x >= 252) line[t + 4] = i + 4 < n ? f[i + 4] : 0;
    __syncthreads();
    if (i < n)
        out[i] = 0.8f * (line[t + 1] - line[t - 1]) - 0.2f * (line[t + 2] - line[t - 2]) +
                 0.038f * (line[t + 3] - line[t - 3]) - 0.0036f * (line[t + 4] - line[t - 4]);
}

// == dilate
KERNEL dilate(int w, int h, int radius, IN(unsigned char) image, OUT(unsigned char) out) {
    int x = GLOBAL(x), y = GLOBAL(y), most = 0;
    if (x >= w || y >= h) return;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            int sx = x + dx, sy = y + dy;
            if (dx * dx + dy * dy <= radius * radius && sx >= 0 && sx < w && sy >= 0 && sy < h)
                most = max(most, image[sy * w + sx]);
        }
    out[y * w + x] = most;
}

// == pagerank
KERNEL push(int n, IN(int) starts, IN(int) heads, IN(float) ranks, float *next) {
    int u = GLOBAL(x);
    if (u >= n) return;
    int first = starts[u], stop = starts[u + 1];
    float share = ranks[u] / (stop - first);
    for (int e = first; e < stop; e++) atomicAdd(&next[heads[e]], share);
}

// == ellpack
KERNEL ellpack(int n, int width, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
    int row = GLOBAL(x);
    if (row >= n) return;
    float sum = 0;
    for (int k = 0; k < width; k++) {
        int column = columns[k * n + row];
        if (column >= 0) sum += values[k * n + row] * x[column];
    }
    y[row] = sum;
}

// == im2col
KERNEL im2col(int channels, int side, IN(float) image, OUT(float) out) {
    int index = GLOBAL(x);
    if (index >= channels * side * side) return;
    int x = index % side, y = index / side % side, c = index / side / side;
    for (int ky = 0; ky < 3; ky++)
        for (int kx = 0; kx < 3; kx++) {
            int sy = y + ky - 1, sx = x + kx - 1;
            out[(((c * 3 + ky) * 3 + kx) * side + y) * side + x] =
                sy >= 0 && sx >= 0 && sy < side && sx < side ? image[(c * side + sy) * side + sx] : 0;
        }
}

// == neighbours
KERNEL neighbours(int n, int count, IN(int) lists, IN(float) xs, IN(float) ys, OUT(float) energies) {
    int i = GLOBAL(x);
    if (i >= n) return;
    float x = xs[i], y = ys[i], energy = 0;
    for (int k = 0; k < count; k++) {
        int j = lists[k * n + i];
        float dx = xs[j] - x, dy = ys[j] - y, r2 = dx * dx + dy * dy + 0.5f;
        if (r2 < 1) {
            float r6 = 1 / (r2 * r2 * r2);
            energy += r6 * (r6 - 1);
        }
    }
    energies[i] = energy;
}

// == centroids
KERNEL centroids(int n, int dimensions, IN(int) labels, IN(float) points, float *sums) {
    int index = GLOBAL(x);
    if (index < n * dimensions)
        atomicAdd(&sums[labels[index / dimensions] * dimensions + index % dimensions], points[index]);
}

// == odd_even
KERNEL odd_even(IN(int) keys, OUT(int) out) {
    __shared__ int row[128];
    int t = threadIdx.x, first = 128 * blockIdx.x;
    row[t] = keys[first + t], row[t + 64] = keys[first + t + 64];
    __syncthreads();
    for (int phase = 0; phase < 128; phase++) {
        int i = 2 * t + phase % 2;
        if (i + 1 < 128) {
            int a = row[i], b = row[i + 1];
            row[i] = min(a, b), row[i + 1] = max(a, b);
        }
        __syncthreads();
    }
    out[first + t] = row[t], out[first + t + 64] = row[t + 64];
}

// == advect
KERNEL advect(int w, int h, IN(float) u, IN(float) v, IN(float) dye, OUT(float) out) {
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= w || y >= h) return;
    float px = fminf(fmaxf(x - u[y * w + x], 0), w - 1.5f), py = fminf(fmaxf(y - v[y * w + x], 0), h - 1.5f);
    int x0 = (int)px, y0 = (int)py, at = y0 * w + x0;
    float s = px - x0, t = py - y0;
    out[y * w + x] = (1 - t) * ((1 - s) * dye[at] + s * dye[at + 1]) + t * ((1 - s) * dye[at + w] + s * dye[at + w + 1]);
}

// == poisson
KERNEL poisson(int w, int h, IN(unsigned char) is_wall, IN(float) p, OUT(float) out) {
    int x = GLOBAL(x), y = GLOBAL(y), i = y * w + x, count = 0;
    if (x >= w || y >= h) return;
    float sum = 0;
    auto add = [&](int j) { if (!is_wall[j]) sum += p[j], count++; };
    if (x > 0) add(i - 1);
    if (x < w - 1) add(i + 1);
    if (y > 0) add(i - w);
    if (y < h - 1) add(i + w);
    out[i] = count > 0 ? sum / count : 0;
}
