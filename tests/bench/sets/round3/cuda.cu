// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
typedef unsigned char byte;

// == ising
__device__ inline unsigned scramble(unsigned h) {
    h = (h ^ h >> 16) * 0x7feb352d;
    h = (h ^ h >> 15) * 0x846ca68b;
    return h ^ h >> 16;
}
KERNEL ising_start(int n, IN(byte) start, OUT(byte) spins) {
    if (GLOBAL(x) < n) spins[GLOBAL(x)] = start[GLOBAL(x)];
}
KERNEL ising(int n, int step, IN(int) odds, byte *spins) {
    int y = GLOBAL(y), x = 2 * GLOBAL(x) + (y + step) % 2;
    if (x >= n || y >= n) return;
    int left = x == 0 ? n - 1 : x - 1, right = x == n - 1 ? 0 : x + 1;
    int up = y == 0 ? n - 1 : y - 1, down = y == n - 1 ? 0 : y + 1, spin = spins[y * n + x];
    int ones = spins[y * n + left] + spins[y * n + right] + spins[up * n + x] + spins[down * n + x];
    int like = spin == 1 ? ones : 4 - ones;
    if ((int)(scramble((step * n + y) * n + x) >> 8) < odds[like]) spins[y * n + x] = 1 - spin;
}

// == triangles
KERNEL triangles(int m, IN(int) starts, IN(int) tails, IN(int) heads, OUT(int) counts) {
    int e = GLOBAL(x);
    if (e >= m) return;
    int u = tails[e], v = heads[e], count = 0;
    int i = starts[u], i_end = starts[u + 1], j = starts[v], j_end = starts[v + 1];
    while (i < i_end && j < j_end) {
        int a = heads[i], b = heads[j];
        if (a < b) i++;
        else if (b < a) j++;
        else count++, i++, j++;
    }
    counts[e] = count;
}

// == thomas
KERNEL thomas(int n, IN(double) lower, IN(double) diagonal, IN(double) upper, IN(double) right, OUT(double) x) {
    int s = GLOBAL(x);
    if (s >= n) return;
    double c[64], d[64], next = 0;
    c[0] = upper[s] / diagonal[s];
    d[0] = right[s] / diagonal[s];
    for (int i = 1; i < 64; i++) {
        int at = i * n + s;
        double scale = 1 / (diagonal[at] - lower[at] * c[i - 1]);
        c[i] = upper[at] * scale;
        d[i] = (right[at] - lower[at] * d[i - 1]) * scale;
    }
    for (int i = 63; i >= 0; i--) x[i * n + s] = next = d[i] - c[i] * next;
}

// == radix
KERNEL radix(int shift, IN(int) keys, OUT(int) sorted) {
    __shared__ int tile[256], warp_ones[8];
    int t = threadIdx.x, warp = t / 32, lane = t % 32, key = keys[GLOBAL(x)];
    for (int bit = shift; bit < shift + 4; bit++) {
        bool is_one = key >> bit & 1;
        unsigned votes = __ballot_sync(~0u, is_one);
        if (lane == 0) warp_ones[warp] = __popc(votes);
        __syncthreads();
        int before = __popc(votes & ((1u << lane) - 1)), total = 0;
        for (int other = 0; other < 8; other++) {
            if (other < warp) before += warp_ones[other];
            total += warp_ones[other];
        }
        tile[is_one ? 256 - total + before : t - before] = key;
        __syncthreads();
        key = tile[t];
    }
    sorted[GLOBAL(x)] = key;
}

// == join
__device__ inline int home(int bits, int key) { return key * 0x9e3779b1u >> (32 - bits); }
KERNEL join_clear(int size, OUT(int) slots, OUT(int) counts) {
    int i = GLOBAL(x);
    if (i < size) slots[i] = 0, counts[i] = 0;
}
KERNEL join_insert(int n, int bits, IN(int) keys, int *slots, int *counts) {
    int i = GLOBAL(x);
    if (i >= n) return;
    int key = keys[i], slot = home(bits, key);
    while (true) {
        int old = atomicCAS(&slots[slot], 0, key);
        if (old == 0 || old == key) break;
        slot = (slot + 1) & ((1 << bits) - 1);
    }
    atomicAdd(&counts[slot], 1);
}
KERNEL join_probe(int n, int bits, IN(int) probes, IN(int) slots, IN(int) counts, OUT(int) matches) {
    int i = GLOBAL(x);
    if (i >= n) return;
    int key = probes[i], slot = home(bits, key);
    while (slots[slot] != 0 && slots[slot] != key) slot = (slot + 1) & ((1 << bits) - 1);
    matches[i] = counts[slot];
}
