// ISPC: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;
typedef unsigned int8 byte;

// == floyd
static task void floyd_start(Int n, IN(int) weights, OUT(int) paths) {
    foreach (i = FROM(n * n) ... UPTO(n * n)) paths[i] = weights[i];
}
static task void floyd_task(Int n, Int k, OUT(int) paths) {
    EACH_ROW(i, 0, n) {
        Int first = paths[i * n + k];
        foreach (j = 0 ... n) paths[i * n + j] = min(paths[i * n + j], first + paths[k * n + j]);
    }
}
export void floyd(Int n, Int steps, IN(int) weights, OUT(int) paths) {
    launch[TASKS] floyd_start(n, weights, paths);
    sync;
    for (Int k = 0; k < steps; k++) {
        launch[TASKS] floyd_task(n, k, paths);
        sync;
    }
}

// == attention
static task void attention_task(Int n, Int m, IN(float) queries, IN(float) keys, IN(float) values, OUT(float) out) {
    foreach (i = FROM(n) ... UPTO(n)) {
        float query[32], sum[32], largest = -1e30, total = 0;
        for (Int d = 0; d < 32; d++) { query[d] = queries[i * 32 + d]; sum[d] = 0; }
        for (Int j = 0; j < m; j++) {
            float score = 0;
            for (Int d = 0; d < 32; d++) score += query[d] * keys[j * 32 + d];
            float next = max(largest, score);
            float scale = exp(largest - next), weight = exp(score - next);
            total = total * scale + weight;
            for (Int d = 0; d < 32; d++) sum[d] = sum[d] * scale + weight * values[j * 32 + d];
            largest = next;
        }
        for (Int d = 0; d < 32; d++) out[i * 32 + d] = sum[d] / total;
    }
}
export void attention(Int n, Int m, IN(float) queries, IN(float) keys, IN(float) values, OUT(float) out) {
    launch[TASKS] attention_task(n, m, queries, keys, values, out);
}

// == backproject
static task void backproject_task(Int n, Int angles, IN(float) cosines, IN(float) sines, IN(float) sinogram,
                                  OUT(float) slice) {
    EACH_ROW(y, 0, n) foreach (x = 0 ... n) {
        float sum = 0;
        for (Int a = 0; a < angles; a++) {
            IN(float) line = sinogram + a * 2 * n;
            float place = (x - n / 2) * cosines[a] + ((y - n / 2) * sines[a] + n);
            int left = place;
            float share = place - left;
            sum += (1 - share) * line[left] + share * line[left + 1];
        }
        slice[y * n + x] = sum;
    }
}
export void backproject(Int n, Int angles, IN(float) cosines, IN(float) sines, IN(float) sinogram, OUT(float) slice) {
    launch[TASKS] backproject_task(n, angles, cosines, sines, sinogram, slice);
}

// == grep
static task void grep_task(Int n, Int m, IN(byte) text, IN(byte) word, OUT(byte) starts) {
    foreach (i = FROM(n - m + 1) ... UPTO(n - m + 1)) {
        bool agrees = true;
        for (Int j = 0; j < m && any(agrees); j++) agrees &= text[i + j] == word[j];
        starts[i] = agrees ? 1 : 0;
    }
}
export void grep(Int n, Int m, IN(byte) text, IN(byte) word, OUT(byte) starts) {
    memset(starts + n - m, 0, m);
    launch[TASKS] grep_task(n, m, text, word, starts);
}

// == pool
static task void pool_task(Int planes, Int height, Int width, IN(float) source, OUT(float) out) {
    OUT(float) tall = uniform new uniform float[width + 1];
    tall[0] = -1e30;
    EACH_ROW(row, 0, planes * height / 2) {
        IN(float) middle = source + 2 * row * width;
        IN(float) above = row % (height / 2) != 0 ? middle - width : middle;
        foreach (x = 0 ... width) tall[x + 1] = max(max(above[x], middle[x]), middle[width + x]);
        foreach (x = 0 ... width / 2) out[row * (width / 2) + x] = max(max(tall[2 * x], tall[2 * x + 1]), tall[2 * x + 2]);
    }
    delete[] tall;
}
export void pool(Int planes, Int height, Int width, IN(float) source, OUT(float) out) {
    launch[TASKS] pool_task(planes, height, width, source, out);
}
