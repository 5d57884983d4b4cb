// The kernels of isarek.ml in CUDA C, for NVRTC. for_cupy.py launches them.
#define KERNEL extern "C" __global__ void
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__
#define GLOBAL(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
typedef unsigned char byte;

// == floyd
KERNEL floyd_start(int n, IN(int) weights, OUT(int) paths) {
    if (GLOBAL(x) < n) paths[GLOBAL(x)] = weights[GLOBAL(x)];
}
KERNEL floyd(int n, int k, int *paths) {
    int i = GLOBAL(y), j = GLOBAL(x);
    if (i >= n || j >= n) return;
    int through = paths[i * n + k] + paths[k * n + j];
    if (through < paths[i * n + j]) paths[i * n + j] = through;
}

// == attention
KERNEL attention(int n, int m, IN(float) queries, IN(float) keys, IN(float) values, OUT(float) out) {
    int i = GLOBAL(x);
    if (i >= n) return;
    float query[32], sum[32], largest = -1e30f, total = 0;
    for (int d = 0; d < 32; d++) query[d] = queries[i * 32 + d], sum[d] = 0;
    for (int j = 0; j < m; j++) {
        float score = 0;
        for (int d = 0; d < 32; d++) score += query[d] * keys[j * 32 + d];
        float next = fmaxf(largest, score), scale = expf(largest - next), weight = expf(score - next);
        total = total * scale + weight;
        for (int d = 0; d < 32; d++) sum[d] = sum[d] * scale + weight * values[j * 32 + d];
        largest = next;
    }
    for (int d = 0; d < 32; d++) out[i * 32 + d] = sum[d] / total;
}

// == backproject
KERNEL backproject(int n, int angles, IN(float) cosines, IN(float) sines, IN(float) sinogram, OUT(float) slice) {
    int x = GLOBAL(x), y = GLOBAL(y);
    if (x >= n || y >= n) return;
    float px = x - n / 2, py = y - n / 2, sum = 0;
    for (int a = 0; a < angles; a++) {
        float place = px * cosines[a] + py * sines[a] + n;
        int left = place;
        if (left >= 0 && left < 2 * n - 1) {
            float share = place - left;
            int at = a * 2 * n + left;
            sum = sum + (1 - share) * sinogram[at] + share * sinogram[at + 1];
        }
    }
    slice[y * n + x] = sum;
}

// == grep
KERNEL grep(int n, int m, IN(byte) text, IN(byte) word, OUT(byte) starts) {
    int i = GLOBAL(x), j = 0;
    if (i >= n) return;
    if (i + m <= n)
        while (j < m && text[i + j] == word[j]) j++;
    starts[i] = j == m;
}

// == pool
KERNEL pool(int planes, int height, int width, IN(float) source, OUT(float) out) {
    int index = GLOBAL(x), rows = height / 2, columns = width / 2;
    if (index >= planes * rows * columns) return;
    int column = index % columns, row = index / columns % rows, plane = index / columns / rows;
    float best = -1e30f;
    for (int y = max(2 * row - 1, 0); y <= min(2 * row + 1, height - 1); y++)
        for (int x = max(2 * column - 1, 0); x <= min(2 * column + 1, width - 1); x++)
            best = fmaxf(best, source[(plane * height + y) * width + x]);
    out[index] = best;
}
