// ISPC: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;
typedef unsigned int8 byte;

// == fdtd
static task void fdtd_start(Int n, IN(float) start, OUT(float) hx, OUT(float) hy, OUT(float) ez) {
    foreach (i = FROM(n) ... UPTO(n)) { ez[i] = start[i]; hx[i] = 0; hy[i] = 0; }
}
static task void fdtd_magnetic(Int n, OUT(float) hx, OUT(float) hy, IN(float) ez) {
    EACH_ROW(y, 0, n) {
        if (y < n - 1) foreach (i = y * n ... (y + 1) * n) hx[i] -= 0.5f * (ez[i + n] - ez[i]);
        foreach (i = y * n ... (y + 1) * n - 1) hy[i] += 0.5f * (ez[i + 1] - ez[i]);
    }
}
static task void fdtd_electric(Int n, IN(float) medium, IN(float) hx, IN(float) hy, OUT(float) ez) {
    EACH_ROW(y, 1, n - 1) foreach (i = y * n + 1 ... (y + 1) * n)
        ez[i] += medium[i] * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
}
export void fdtd(Int n, Int steps, IN(float) medium, IN(float) start, OUT(float) hx, OUT(float) hy, OUT(float) ez) {
    launch[TASKS] fdtd_start(n * n, start, hx, hy, ez);
    sync;
    for (Int step = 0; step < steps; step++) {
        launch[TASKS] fdtd_magnetic(n, hx, hy, ez);
        sync;
        launch[TASKS] fdtd_electric(n, medium, hx, hy, ez);
        sync;
    }
}

// == resample
static inline float lerp(float a, float b, float t) { return a + t * (b - a); }
static task void resample_task(Int w, Int h, uniform float cosine, uniform float sine, IN(byte) src, OUT(byte) dst) {
    EACH_ROW(y, 0, h) foreach (x = 0 ... w) {
        float dx = x - w / 2, dy = y - h / 2;
        float u = cosine * dx - sine * dy + w / 2, v = sine * dx + cosine * dy + h / 2;
        int colour[3] = {0, 0, 0};
        if (u >= 0 && v >= 0 && u < w - 1 && v < h - 1) {
            int left = (int)u, top = (int)v;
            int p = (top * w + left) * 3;
            float fu = u - left, fv = v - top;
            for (Int c = 0; c < 3; c++) {
                float upper = lerp((int)src[p + c], (int)src[p + 3 + c], fu);
                float lower = lerp((int)src[p + 3 * w + c], (int)src[p + 3 * w + 3 + c], fu);
                colour[c] = (int)(lerp(upper, lower, fv) + 0.5f);
            }
        }
        for (Int c = 0; c < 3; c++) dst[(y * w + x) * 3 + c] = colour[c];
    }
}
export void resample(Int w, Int h, uniform float cosine, uniform float sine, IN(byte) src, OUT(byte) dst) {
    launch[TASKS] resample_task(w, h, cosine, sine, src, dst);
}

// == knn
// The insertion visits all eight places, so that the lanes index the lists alike.
static task void knn_task(Int n, Int m, IN(float) points, IN(float) queries, OUT(int) nearest) {
    foreach (i = FROM(n) ... UPTO(n)) {
        float x = queries[3 * i], y = queries[3 * i + 1], z = queries[3 * i + 2], best[8];
        int which[8];
        for (Int k = 0; k < 8; k++) { best[k] = 1e30f; which[k] = -1; }
        for (Int j = 0; j < m; j++) {
            float dx = points[3 * j] - x, dy = points[3 * j + 1] - y, dz = points[3 * j + 2] - z;
            float square = dx * dx + dy * dy + dz * dz;
            if (!any(square < best[7])) continue;
            int index = j;
            for (Int k = 0; k < 8; k++) {
                bool is_nearer = square < best[k];
                float old = best[k];
                int old_index = which[k];
                best[k] = select(is_nearer, square, old); which[k] = select(is_nearer, index, old_index);
                square = select(is_nearer, old, square); index = select(is_nearer, old_index, index);
            }
        }
        for (Int k = 0; k < 8; k++) nearest[8 * i + k] = which[k];
    }
}
export void knn(Int n, Int m, IN(float) points, IN(float) queries, OUT(int) nearest) {
    launch[TASKS] knn_task(n, m, points, queries, nearest);
}

// == align
static task void align_task(Int pairs, IN(byte) firsts, IN(byte) seconds, OUT(int) scores) {
    foreach (pair = FROM(pairs) ... UPTO(pairs)) {
        int second[128], row[128], best = 0;
        for (Int j = 0; j < 128; j++) { second[j] = seconds[pair * 128 + j]; row[j] = 0; }
        for (Int i = 0; i < 128; i++) {
            int base = firsts[pair * 128 + i], left = 0, corner = 0;
            for (Int j = 0; j < 128; j++) {
                int up = row[j];
                left = max(max(0, corner + (base == second[j] ? 2 : -1)), max(up, left) - 1);
                row[j] = left; corner = up; best = max(best, left);
            }
        }
        scores[pair] = best;
    }
}
export void align(Int pairs, IN(byte) firsts, IN(byte) seconds, OUT(int) scores) {
    launch[TASKS] align_task(pairs, firsts, seconds, scores);
}

// == zbuffer
static task void zbuffer_task(Int n, Int side, IN(float) xs, IN(float) ys, IN(float) zs, OUT(int) depth) {
    foreach (i = FROM(n) ... UPTO(n)) {
        float z = zs[i], half = 0.5f * side;
        float u = (xs[i] / z + 1) * half, v = (ys[i] / z + 1) * half;
        if (u >= 0 && v >= 0 && u < side && v < side) {
            int pixel = (int)v * side + (int)u, bits = intbits(z);
            if (bits < depth[pixel]) atomic_min_global(depth + pixel, bits);
        }
    }
}
export void zbuffer(Int n, Int side, IN(float) xs, IN(float) ys, IN(float) zs, OUT(int) depth) {
    foreach (i = 0 ... side * side) depth[i] = 0x7f800000;
    launch[TASKS] zbuffer_task(n, side, xs, ys, zs, depth);
}
