// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))

// == layernorm
KERNEL layernorm(int width, IN(float) gain, IN(float) source, OUT(float) out) {
    __shared__ float sums[256], squares[256];
    int t = threadIdx.x, first = blockIdx.x * width;
    float sum = 0, square = 0;
    for (int i = t; i < width; i += blockDim.x) {
        float x = source[first + i];
        sum += x, square += x * x;
    }
    sums[t] = sum, squares[t] = square;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half], squares[t] += squares[t + half];
        __syncthreads();
    }
    float mean = sums[0] / width, scale = 1.0f / sqrtf(squares[0] / width - mean * mean + 1e-5f);
    for (int i = t; i < width; i += blockDim.x) out[first + i] = (source[first + i] - mean) * scale * gain[i];
}

// == gemv
KERNEL gemv(int rows, int columns, IN(float) matrix, IN(float) x, OUT(float) y) {
    int row = GLOBAL(x) / 32, lane = threadIdx.x & 31;
    if (row >= rows) return;
    float sum = 0;
    for (int j = lane; j < columns; j += 32) sum += matrix[row * columns + j] * x[j];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (lane == 0) y[row] = sum;
}

// == convolution
KERNEL convolution(int channels, int side, IN(float) weights, IN(float) source, OUT(float) out) {
    int index = GLOBAL(x);
    if (index >= channels * side * side) return;
    int x = index % side, y = index / side % side, filter = index / (side * side);
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int ky = 0; ky < 3; ky++)
            for (int kx = 0; kx < 3; kx++) {
                int sy = y + ky - 1, sx = x + kx - 1;
                if (sy >= 0 && sy < side && sx >= 0 && sx < side)
                    sum += weights[((filter * channels + c) * 3 + ky) * 3 + kx] * source[(c * side + sy) * side + sx];
            }
    out[index] = fmaxf(sum, 0.0f);
}

// == elimination
KERNEL elimination_start(int n, IN(float) start, OUT(float) a) {
    if (GLOBAL(x) < n) a[GLOBAL(x)] = start[GLOBAL(x)];
}
KERNEL elimination(int n, int k, OUT(float) a) {
    int j = GLOBAL(x), i = GLOBAL(y);
    if (i > k && j > k && i < n && j < n) a[i * n + j] -= a[i * n + k] / a[k * n + k] * a[k * n + j];
}

// == disparity
KERNEL disparity(int w, int h, IN(unsigned char) left, IN(unsigned char) right, OUT(unsigned char) out) {
    int x = GLOBAL(x), y = GLOBAL(y), least = 1000000, best = 0;
    if (x < 18 || x >= w - 2 || y < 2 || y >= h - 2) return;
    for (int d = 0; d < 16; d++) {
        int cost = 0;
        for (int dy = -2; dy <= 2; dy++)
            for (int dx = -2; dx <= 2; dx++) cost += abs(left[(y + dy) * w + x + dx] - right[(y + dy) * w + x + dx - d]);
        if (cost < least) least = cost, best = d;
    }
    out[y * w + x] = best;
}

// == crc
KERNEL crc(int n, int size, IN(unsigned) table, IN(unsigned char) bytes, OUT(unsigned) sums) {
    int i = GLOBAL(x);
    if (i >= n) return;
    unsigned sum = ~0u;
    for (int k = 0; k < size; k++) sum = table[(sum ^ bytes[i * size + k]) & 255] ^ (sum >> 8);
    sums[i] = ~sum;
}

// == hotspot
KERNEL hotspot(int n, IN(float) power, IN(float) heat, OUT(float) out) {
    __shared__ float tile[18 * 18];
    int tx = threadIdx.x, ty = threadIdx.y, x = GLOBAL(x), y = GLOBAL(y), c = (ty + 1) * 18 + tx + 1;
    auto at = [=](int x, int y) { return heat[min(max(y, 0), n - 1) * n + min(max(x, 0), n - 1)]; };
    tile[c] = at(x, y);
    if (tx == 0) tile[c - 1] = at(x - 1, y);
    if (tx == 15) tile[c + 1] = at(x + 1, y);
    if (ty == 0) tile[c - 18] = at(x, y - 1);
    if (ty == 15) tile[c + 18] = at(x, y + 1);
    __syncthreads();
    if (x >= n || y >= n) return;
    float around = tile[c - 1] + tile[c + 1] + tile[c - 18] + tile[c + 18];
    out[y * n + x] = tile[c] + 0.1f * (around - 4.0f * tile[c] + power[y * n + x]);
}

// == mri
KERNEL mri(int n, int m, IN(float) samples, IN(float) xs, IN(float) ys, OUT(float) out) {
    int i = GLOBAL(x);
    if (i >= n) return;
    float re = 0, im = 0;
    for (int k = 0; k < m; k++) {
        float phase = 6.2831853f * (samples[3 * k] * xs[i] + samples[3 * k + 1] * ys[i]);
        re += samples[3 * k + 2] * cosf(phase);
        im += samples[3 * k + 2] * sinf(phase);
    }
    out[2 * i] = re, out[2 * i + 1] = im;
}

// == embedding
KERNEL embedding(int bags, int width, IN(int) starts, IN(int) words, IN(float) table, OUT(float) out) {
    int index = GLOBAL(x);
    if (index >= bags * width) return;
    int bag = index / width, d = index % width;
    float sum = 0;
    for (int k = starts[bag]; k < starts[bag + 1]; k++) sum += table[words[k] * width + d];
    out[index] = sum;
}

// == argmax
KERNEL argmax(int rows, int columns, IN(float) scores, OUT(int) best) {
    int row = GLOBAL(x), place = 0;
    if (row >= rows) return;
    float most = scores[row * columns];
    for (int j = 1; j < columns; j++) {
        float score = scores[row * columns + j];
        if (score > most) most = score, place = j;
    }
    best[row] = place;
}

// == upsample
KERNEL upsample(int w, int h, IN(float) source, OUT(float) out) {
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= 2 * w || y >= 2 * h) return;
    int x0 = x / 2, y0 = y / 2, x1 = min(x0 + x % 2, w - 1), y1 = min(y0 + y % 2, h - 1);
    out[y * 2 * w + x] = 0.25f * (source[y0 * w + x0] + source[y0 * w + x1] + source[y1 * w + x0] + source[y1 * w + x1]);
}

// == distances
KERNEL distances(int n, int dimensions, IN(float) points, OUT(float) out) {
    int j = GLOBAL(x), i = GLOBAL(y);
    if (i >= n || j >= n) return;
    float sum = 0;
    for (int d = 0; d < dimensions; d++) {
        float gap = points[i * dimensions + d] - points[j * dimensions + d];
        sum += gap * gap;
    }
    out[i * n + j] = sqrtf(sum);
}
