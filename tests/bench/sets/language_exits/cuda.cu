// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))

// == break_escape
KERNEL break_escape(int n, int limit, OUT(int) counts) {
    float cx = 3.0f * GLOBAL(x) / n - 2.0f, cy = 3.0f * GLOBAL(y) / n - 1.5f, x = 0, y = 0;
    int count = limit;
    for (int k = 0; k < limit; k++) {
        float xx = x * x, yy = y * y;
        if (xx + yy > 4.0f) { count = k; break; }
        y = 2.0f * x * y + cy;
        x = xx - yy + cx;
    }
    counts[GLOBAL(y) * n + GLOBAL(x)] = count;
}

// == raise_first_hit
__device__ inline int find(int m, IN(float) lows, IN(float) highs, float x) {
    for (int k = 0; k < m; k++)
        if (fabsf(2.0f * x - lows[k] - highs[k]) < 0.02f) return k;
    return -1;
}
KERNEL raise_first_hit(int n, int m, IN(float) lows, IN(float) highs, IN(float) points, OUT(int) hits) {
    hits[GLOBAL(x)] = find(m, lows, highs, points[GLOBAL(x)]);
}

// == break_row_search
KERNEL break_row_search(int n, IN(int) starts, IN(int) keys, OUT(int) places) {
    int row = GLOBAL(x), place = -1;
    if (row >= n) return;
    for (int j = starts[row]; j < starts[row + 1]; j++)
        if (keys[j] < 8) { place = j; break; }
    places[row] = place;
}

// == return_guard
KERNEL return_guard(int n, IN(float) x, OUT(float) y) {
    if (GLOBAL(x) >= n) return;
    y[GLOBAL(x)] = 2.0f * x[GLOBAL(x)] + 1.0f;
}

// == block_sums
// Only the first thread gets the sum, which is all that the kernel needs.
KERNEL block_sums(int n, IN(float) x, OUT(float) sums) {
    __shared__ float totals[8];
    float sum = x[GLOBAL(x)];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    sum = threadIdx.x < 8 ? totals[threadIdx.x] : 0.0f;
    for (int d = 4; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// == block_prefixes
__device__ inline int scan(int sum, int count) {
    for (int d = 1; d < count; d *= 2) {
        int before = __shfl_up_sync(~0u, sum, d);
        if (threadIdx.x % 32 >= d) sum += before;
    }
    return sum;
}
KERNEL block_prefixes(int n, IN(int) x, OUT(int) sums) {
    __shared__ int totals[32];
    int sum = scan(x[GLOBAL(x)], 32), warp = threadIdx.x / 32;
    if (threadIdx.x % 32 == 31) totals[warp] = sum;
    __syncthreads();
    if (warp == 0) totals[threadIdx.x] = scan(threadIdx.x < 8 ? totals[threadIdx.x] : 0, 8);
    __syncthreads();
    sums[GLOBAL(x)] = warp > 0 ? totals[warp - 1] + sum : sum;
}
