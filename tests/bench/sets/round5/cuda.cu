// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))

// == bilateral
KERNEL bilateral(int w, int h, IN(float) source, OUT(float) out) {
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= w || y >= h) return;
    float centre = source[y * w + x], sum = 0, total = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h) {
                float value = source[(y + dy) * w + x + dx], gap = value - centre;
                float weight = expf(-0.125f * (dx * dx + dy * dy) - 8 * gap * gap);
                sum += weight * value, total += weight;
            }
    out[y * w + x] = sum / total;
}

// == wavelet
KERNEL wavelet(int w, int h, IN(int) source, OUT(int) out) {
    int k = GLOBAL(x), y = GLOBAL(y);
    if (k >= w / 2 || y >= h) return;
    auto at = [&](int x) { return source[y * w + (x < 0 ? -x : x >= w ? 2 * w - 2 - x : x)]; };
    auto detail = [&](int x) { return at(x) - ((at(x - 1) + at(x + 1)) >> 1); };
    int after = detail(2 * k + 1);
    out[y * w + k] = at(2 * k) + ((detail(2 * k - 1) + after + 2) >> 2);
    out[y * w + w / 2 + k] = after;
}

// == chacha
KERNEL chacha(int n, IN(unsigned) key, IN(unsigned) plain, OUT(unsigned) out) {
    int i = GLOBAL(x);
    if (i >= n) return;
    unsigned s[16];
    auto start = [&](int k) { return k == 12 ? i : key[k]; };
    auto step = [&](int a, int b, int d, int bits) {
        s[a] += s[b];
        unsigned mixed = s[d] ^ s[a];
        s[d] = mixed << bits | mixed >> (32 - bits);
    };
    auto quarter = [&](int a, int b, int c, int d) {
        step(a, b, d, 16), step(c, d, b, 12), step(a, b, d, 8), step(c, d, b, 7);
    };
    for (int k = 0; k < 16; k++) s[k] = start(k);
    for (int round = 0; round < 4; round++) {
        for (int k = 0; k < 4; k++) quarter(k, 4 + k, 8 + k, 12 + k);
        for (int k = 0; k < 4; k++) quarter(k, 4 + (k + 1) % 4, 8 + (k + 2) % 4, 12 + (k + 3) % 4);
    }
    for (int k = 0; k < 16; k++) out[16 * i + k] = plain[16 * i + k] ^ (s[k] + start(k));
}

// == binomial
KERNEL binomial(IN(float) strikes, IN(float) moves, OUT(float) prices) {
    __shared__ float values[256];
    int t = threadIdx.x;
    float strike = strikes[blockIdx.x], move = moves[blockIdx.x], up = expf(move), spot = expf(move * (2 * t - 255));
    float rise = (1.0002f - 1 / up) / (up - 1 / up), if_up = rise / 1.0002f, if_down = (1 - rise) / 1.0002f;
    values[t] = fmaxf(strike - spot, 0);
    __syncthreads();
    for (int step = 254; step >= 0; step--) {
        spot *= up;
        float held = t <= step ? if_up * values[t + 1] + if_down * values[t] : 0;
        __syncthreads();
        if (t <= step) values[t] = fmaxf(held, strike - spot);
        __syncthreads();
    }
    if (t == 0) prices[blockIdx.x] = values[0];
}

// == components
KERNEL components_start(int n, IN(int) labels, OUT(int) next) {
    if (GLOBAL(x) < n) next[GLOBAL(x)] = labels[GLOBAL(x)];
}
KERNEL components(int m, IN(int) tails, IN(int) heads, IN(int) labels, int *next) {
    int e = GLOBAL(x);
    if (e >= m) return;
    int u = tails[e], v = heads[e];
    if (labels[u] < labels[v]) atomicMin(&next[v], labels[u]);
    else atomicMin(&next[u], labels[v]);
}
