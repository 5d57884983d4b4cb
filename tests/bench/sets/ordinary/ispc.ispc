// The workloads that ISPC suits: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;
typedef unsigned int8 byte;

// == spmv
static task void spmv_task(Int n, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
    EACH_ROW(row, 0, n) {
        float sum = 0;
        foreach (j = starts[row] ... starts[row + 1]) sum += values[j] * x[columns[j]];
        y[row] = reduce_add(sum);
    }
}
export void spmv(Int n, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
    launch[TASKS] spmv_task(n, starts, columns, values, x, y);
}

// == stencil3d
static task void stencil3d_task(Int n, IN(float) a, OUT(float) b) {
    EACH_ROW(z, 1, n - 2) for (Int y = 1; y < n - 1; y++) foreach (x = 1 ... n - 1) {
        int i = (z * n + y) * n + x;
        b[i] = 0.4f * a[i] + 0.1f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n]);
    }
}
export void stencil3d(Int n, IN(float) a, OUT(float) b) { launch[TASKS] stencil3d_task(n, a, b); }

// == conv7
static inline void conv7_span(Int w, Int h, IN(float) taps, IN(byte) src, OUT(byte) dst, Int y, Int from, Int upto,
                              uniform bool clamps) {
    foreach (x = from ... upto) {
        float sum = 0;
        for (Int dy = -3; dy <= 3; dy++) {
            IN(byte) row = src + clamp(y + dy, 0, h - 1) * w;
            for (Int dx = -3; dx <= 3; dx++)
                sum += taps[(dy + 3) * 7 + dx + 3] * (int)(clamps ? row[clamp(x + dx, 0, w - 1)] : row[x + dx]);
        }
        dst[y * w + x] = clamp((int)(sum + 0.5f), 0, 255);
    }
}
static task void conv7_task(Int w, Int h, IN(float) taps, IN(byte) src, OUT(byte) dst) {
    EACH_ROW(y, 0, h) {
        conv7_span(w, h, taps, src, dst, y, 0, 3, true);
        conv7_span(w, h, taps, src, dst, y, 3, w - 3, false);
        conv7_span(w, h, taps, src, dst, y, w - 3, w, true);
    }
}
export void conv7(Int w, Int h, IN(float) taps, IN(byte) src, OUT(byte) dst) {
    launch[TASKS] conv7_task(w, h, taps, src, dst);
}

// == kmeans
static task void kmeans_task(Int n, Int dims, Int k, IN(float) points, IN(float) centres, OUT(int) labels) {
    foreach (i = FROM(n) ... UPTO(n)) {
        float best = 1e30f;
        int label = 0;
        for (Int c = 0; c < k; c++) {
            float distance = 0;
            for (Int d = 0; d < dims; d++) {
                float gap = points[d * n + i] - centres[c * dims + d];
                distance += gap * gap;
            }
            if (distance < best) { best = distance; label = c; }
        }
        labels[i] = label;
    }
}
export void kmeans(Int n, Int dims, Int k, IN(float) points, IN(float) centres, OUT(int) labels) {
    launch[TASKS] kmeans_task(n, dims, k, points, centres, labels);
}

// == raytrace
struct Vec { float x, y, z; };
struct Sphere { Vec centre; float radius, albedo, mirror; };
static inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec scale(float t, Vec a) { Vec v = {t * a.x, t * a.y, t * a.z}; return v; }
static inline Vec along(Vec a, float t, Vec b) { Vec v = {a.x + t * b.x, a.y + t * b.y, a.z + t * b.z}; return v; }
static inline float distance_to(IN(Sphere) s, Vec origin, Vec direction) {
    Vec gap = along(s->centre, -1, origin);
    float b = dot(gap, direction);
    float square = b * b - dot(gap, gap) + s->radius * s->radius;
    if (square > 0) return b - sqrt(square);
    return -1;
}
static task void raytrace_task(Int w, Int h, Int count, IN(Sphere) spheres, OUT(float) image) {
    foreach_tiled (py = FROM(h) ... UPTO(h), px = 0 ... w) {
        Vec light = {0.48f, 0.8f, -0.36f}, aim = {(float)(px - w / 2) / w, (float)(h / 2 - py) / w, 1};
        Vec origin = {0, 0, 0}, direction = scale(1 / sqrt(dot(aim, aim)), aim);
        float colour = 0, weight = 1;
        for (int bounce = 0; bounce < 4 && weight > 0.05f; bounce++) {
            float nearest = 1e30f;
            int hit = -1;
            for (Int i = 0; i < count; i++) {
                float t = distance_to(spheres + i, origin, direction);
                if (t > 0 && t < nearest) { nearest = t; hit = i; }
            }
            if (hit < 0) {
                colour += weight * (0.5f + 0.5f * direction.y);
                break;
            }
            Sphere s = spheres[hit];
            Vec point = along(origin, nearest, direction);
            Vec normal = scale(1 / s.radius, along(point, -1, s.centre));
            origin = along(point, 0.01f, normal);
            float lit = max(0.0f, dot(normal, light));
            for (Int i = 0; i < count && any(lit > 0); i++)
                if (distance_to(spheres + i, origin, light) > 0) lit = 0;
            colour += weight * (1 - s.mirror) * s.albedo * (0.1f + lit);
            weight *= s.mirror;
            direction = along(direction, -2 * dot(direction, normal), normal);
        }
        image[py * w + px] = colour;
    }
}
export void raytrace(Int w, Int h, Int count, IN(Sphere) spheres, OUT(float) image) {
    launch[TASKS] raytrace_task(w, h, count, spheres, image);
}

// == softmax
static task void softmax_task(Int h, Int w, IN(float) x, OUT(float) y) {
    EACH_ROW(row, 0, h) {
        float tops = -1e30f, sums = 0;
        foreach (i = row * w ... (row + 1) * w) tops = max(tops, x[i]);
        uniform float top = reduce_max(tops);
        foreach (i = row * w ... (row + 1) * w) { float e = exp(x[i] - top); y[i] = e; sums += e; }
        uniform float inverse = 1 / reduce_add(sums);
        foreach (i = row * w ... (row + 1) * w) y[i] *= inverse;
    }
}
export void softmax(Int h, Int w, IN(float) x, OUT(float) y) { launch[TASKS] softmax_task(h, w, x, y); }

// == montecarlo
static inline float next(unsigned int &state) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return (int)(state >> 8) * (1.0f / 8388608) - 1;
}
static task void montecarlo_task(Int n, Int draws, IN(int) seeds, OUT(float) means) {
    foreach (i = FROM(n) ... UPTO(n)) {
        unsigned int state = seeds[i];
        float sum = 0;
        for (Int draw = 0; draw < draws; draw++) {
            float u, v, s;
            do { u = next(state); v = next(state); s = u * u + v * v; } while (s >= 1 || s == 0);
            sum += max(0.0f, u * sqrt(-2 * log(s) / s));
        }
        means[i] = sum / draws;
    }
}
export void montecarlo(Int n, Int draws, IN(int) seeds, OUT(float) means) {
    launch[TASKS] montecarlo_task(n, draws, seeds, means);
}

// == search
static task void search_task(Int n, Int size, IN(int) table, IN(int) queries, OUT(int) places) {
    foreach (i = FROM(n) ... UPTO(n)) {
        int key = queries[i], low = 0, high = size;
        while (low < high) {
            int middle = (low + high) >> 1;
            if (table[middle] < key) low = middle + 1;
            else high = middle;
        }
        places[i] = low;
    }
}
export void search(Int n, Int size, IN(int) table, IN(int) queries, OUT(int) places) {
    launch[TASKS] search_task(n, size, table, queries, places);
}

// == median3
static task void median3_task(Int w, Int h, IN(float) src, OUT(float) dst) {
    EACH_ROW(y, 1, h - 2) foreach (x = 1 ... w - 1) {
        float v[9];
#pragma unroll
        for (Int i = 0; i < 9; i++) v[i] = src[(y + i / 3 - 1) * w + x + i % 3 - 1];
#pragma unroll
        for (Int i = 0; i < 5; i++)
#pragma unroll
            for (Int j = i + 1; j < 9; j++) {
                float a = v[i], b = v[j];
                v[i] = min(a, b);
                v[j] = max(a, b);
            }
        dst[y * w + x] = v[4];
    }
}
export void median3(Int w, Int h, IN(float) src, OUT(float) dst) { launch[TASKS] median3_task(w, h, src, dst); }
