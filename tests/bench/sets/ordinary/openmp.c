// Each workload as one writes it for a CPU: rows to the cores, edges peeled, inner loops that gcc can vectorise.
// No intrinsics. These results are the reference for the other implementations.
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define IN(type) const type *restrict
#define OUT(type) type *restrict
#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
INLINE int clamp(int low, int high, int x) {
    return MAX(low, MIN(high, x));
}

// == spmv
void spmv(int n, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
#pragma omp parallel for schedule(dynamic, 1024)
    for (int row = 0; row < n; row++) {
        float sum = 0;
        for (int j = starts[row]; j < starts[row + 1]; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum;
    }
}

// == bfs
void bfs(int n, IN(int) starts, IN(int) edges, int *frontier, int *next, int *count, int *depth) {
    enum { CHUNK = 1024 };
    memset(depth, -1, n * sizeof *depth);
    depth[0] = frontier[0] = 0;
    for (int size = 1, level = 1; size; size = *count, level++) {
        *count = 0;
#pragma omp parallel if (size > 256)
        {
            int found[CHUNK], held = 0;
#pragma omp for schedule(dynamic, 256) nowait
            for (int i = 0; i < size; i++)
                for (int e = starts[frontier[i]], end = starts[frontier[i] + 1]; e < end; e++) {
                    int v = edges[e];
                    if (depth[v] < 0 && __sync_bool_compare_and_swap(&depth[v], -1, level))
                        found[held++] = v;
                    if (held == CHUNK)
                        memcpy(next + __sync_fetch_and_add(count, held), found, sizeof found), held = 0;
                }
            memcpy(next + __sync_fetch_and_add(count, held), found, held * sizeof *found);
        }
        int *done = frontier;
        frontier = next, next = done;
    }
}

// == lbm
INLINE void lbm_cell(long w, long h, float omega, IN(uint8_t) solid, IN(float) src, OUT(float) dst, long y, long left,
                     long x, long right) {
    static const int cx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    static const int opposite[] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    long up = (y + h - 1) % h, down = (y + 1) % h;
    float f[9], rho = 0, mx = 0, my = 0;
#pragma GCC unroll 9
    for (int q = 0; q < 9; q++) {
        f[q] = src[(q * h + (cy[q] > 0 ? up : cy[q] ? down : y)) * w + (cx[q] > 0 ? left : cx[q] ? right : x)];
        rho += f[q], mx += cx[q] * f[q], my += cy[q] * f[q];
    }
    float ux = mx / rho, uy = my / rho, base = 1 - 1.5f * (ux * ux + uy * uy), is_solid = solid[y * w + x];
#pragma GCC unroll 9
    for (int q = 0; q < 9; q++) {
        float cu = 3 * (cx[q] * ux + cy[q] * uy), weight = q == 0 ? 4.f / 9 : q < 5 ? 1.f / 9 : 1.f / 36;
        float relaxed = f[q] + omega * (weight * rho * (base + cu + 0.5f * cu * cu) - f[q]);
        dst[(q * h + y) * w + x] = is_solid != 0 ? f[opposite[q]] : relaxed;
    }
}
void lbm(int w, int h, float omega, IN(uint8_t) solid, IN(float) src, OUT(float) dst) {
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        lbm_cell(w, h, omega, solid, src, dst, y, w - 1, 0, 1);
#pragma GCC ivdep
        for (long x = 1; x < w - 1; x++)
            lbm_cell(w, h, omega, solid, src, dst, y, x - 1, x, x + 1);
        lbm_cell(w, h, omega, solid, src, dst, y, w - 2, w - 1, 0);
    }
}

// == stencil3d
void stencil3d(int n, IN(float) a, OUT(float) b) {
#pragma omp parallel for
    for (long z = 1; z < n - 1; z++)
        for (long y = 1; y < n - 1; y++)
#pragma omp simd
            for (long i = (z * n + y) * n + 1; i < (z * n + y + 1) * n - 1; i++)
                b[i] = 0.4f * a[i] + 0.1f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n]);
}

// == conv7
void conv7(int w, int h, IN(float) taps, IN(uint8_t) src, OUT(uint8_t) dst) {
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        float sums[w], padded[w + 6];
        memset(sums, 0, sizeof sums);
        for (int dy = 0; dy < 7; dy++) {
            const uint8_t *row = src + clamp(0, h - 1, y + dy - 3) * w;
            for (int x = 0; x < w; x++)
                padded[x + 3] = row[x];
            for (int x = 0; x < 3; x++)
                padded[x] = row[0], padded[w + 3 + x] = row[w - 1];
            for (int x = 0; x < w; x++)
                for (int dx = 0; dx < 7; dx++)
                    sums[x] += taps[dy * 7 + dx] * padded[x + dx];
        }
        for (int x = 0; x < w; x++)
            dst[y * w + x] = clamp(0, 255, (int)(sums[x] + 0.5f));
    }
}

// == kmeans
void kmeans(int n, int dims, int k, IN(float) points, IN(float) centres, OUT(int) labels) {
    enum { BATCH = 64 }; // divides n
#pragma omp parallel for
    for (long first = 0; first < n; first += BATCH) {
        float best[BATCH];
        int label[BATCH] = {0};
        for (int i = 0; i < BATCH; i++)
            best[i] = 1e30f;
        for (int c = 0; c < k; c++) {
            float distance[BATCH] = {0};
            for (long d = 0; d < dims; d++)
                for (int i = 0; i < BATCH; i++) {
                    float gap = points[d * n + first + i] - centres[c * dims + d];
                    distance[i] += gap * gap;
                }
            for (int i = 0; i < BATCH; i++) {
                label[i] = distance[i] < best[i] ? c : label[i];
                best[i] = MIN(distance[i], best[i]);
            }
        }
        memcpy(labels + first, label, sizeof label);
    }
}

// == raytrace
typedef struct {
    float x, y, z;
} Vec;
typedef struct {
    Vec centre;
    float radius, albedo, mirror;
} Sphere;
INLINE float dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
INLINE Vec scale(float t, Vec a) {
    return (Vec){t * a.x, t * a.y, t * a.z};
}
INLINE Vec along(Vec a, float t, Vec b) {
    return (Vec){a.x + t * b.x, a.y + t * b.y, a.z + t * b.z};
}
INLINE float distance_to(const Sphere *s, Vec origin, Vec direction) {
    Vec gap = along(s->centre, -1, origin);
    float b = dot(gap, direction), square = b * b - dot(gap, gap) + s->radius * s->radius;
    return square > 0 ? b - sqrtf(square) : -1;
}
INLINE float trace(int count, const Sphere *spheres, Vec aim) {
    Vec light = {0.48f, 0.8f, -0.36f}, origin = {0}, direction = scale(1 / sqrtf(dot(aim, aim)), aim);
    float colour = 0, weight = 1;
    for (int bounce = 0; bounce < 4 && weight > 0.05f; bounce++) {
        float nearest = 1e30f;
        const Sphere *s = NULL;
        for (int i = 0; i < count; i++) {
            float t = distance_to(&spheres[i], origin, direction);
            if (t > 0 && t < nearest)
                nearest = t, s = &spheres[i];
        }
        if (!s)
            return colour + weight * (0.5f + 0.5f * direction.y);
        Vec point = along(origin, nearest, direction), normal = scale(1 / s->radius, along(point, -1, s->centre));
        origin = along(point, 0.01f, normal);
        float lit = MAX(0, dot(normal, light));
        for (int i = 0; i < count && lit > 0; i++)
            if (distance_to(&spheres[i], origin, light) > 0)
                lit = 0;
        colour += weight * (1 - s->mirror) * s->albedo * (0.1f + lit);
        weight *= s->mirror;
        direction = along(direction, -2 * dot(direction, normal), normal);
    }
    return colour;
}
void raytrace(int w, int h, int count, IN(Sphere) spheres, OUT(float) image) {
#pragma omp parallel for schedule(dynamic, 4)
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            image[y * w + x] = trace(count, spheres, (Vec){(float)(x - w / 2) / w, (float)(h / 2 - y) / w, 1});
}

// == softmax
#pragma omp declare simd notinbranch // glibc's libmvec, within 4 ulp as isarek's is
float expf(float);
void softmax(int h, int w, IN(float) xs, OUT(float) ys) {
#pragma omp parallel for
    for (long row = 0; row < h; row++) {
        const float *x = xs + row * w;
        float *y = ys + row * w, top = -1e30f, sum = 0;
#pragma omp simd reduction(max : top)
        for (int j = 0; j < w; j++)
            top = MAX(top, x[j]);
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < w; j++)
            sum += y[j] = expf(x[j] - top);
        for (int j = 0; j < w; j++)
            y[j] *= 1 / sum;
    }
}

// == bitonic
// Sixteen segments side by side, so that every exchange of the network is one vector operation.
void bitonic(int n, IN(int) keys, OUT(int) sorted) {
    enum { SIDE = 16, LENGTH = 1024 };
#pragma omp parallel for
    for (int first = 0; first < n; first += SIDE * LENGTH) {
        _Alignas(64) int s[LENGTH][SIDE];
        for (int i = 0; i < LENGTH; i++)
            for (int k = 0; k < SIDE; k++)
                s[i][k] = keys[first + k * LENGTH + i];
        for (int size = 2; size <= LENGTH; size *= 2)
            for (int stride = size / 2; stride > 0; stride /= 2)
                for (int t = 0; t < LENGTH / 2; t++) {
                    int i = 2 * t - (t & (stride - 1));
                    int *low = s[i & size ? i + stride : i], *high = s[i & size ? i : i + stride];
#pragma omp simd
                    for (int k = 0; k < SIDE; k++) {
                        int a = low[k], b = high[k];
                        low[k] = MIN(a, b), high[k] = MAX(a, b);
                    }
                }
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < LENGTH; i++)
                sorted[first + k * LENGTH + i] = s[i][k];
    }
}

// == life
INLINE uint8_t life_cell(IN(uint8_t) up, IN(uint8_t) row, IN(uint8_t) down, int left, int x, int right) {
    uint8_t around = up[left] + up[x] + up[right] + row[left] + row[right] + down[left] + down[x] + down[right];
    return (around == 3) | ((around == 2) & (row[x] == 1));
}
void life(int w, int h, IN(uint8_t) src, OUT(uint8_t) dst) {
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
        const uint8_t *up = src + (y + h - 1) % h * w, *row = src + y * w, *down = src + (y + 1) % h * w;
        uint8_t *out = dst + y * w;
        out[0] = life_cell(up, row, down, w - 1, 0, 1);
        for (int x = 1; x < w - 1; x++)
            out[x] = life_cell(up, row, down, x - 1, x, x + 1);
        out[w - 1] = life_cell(up, row, down, w - 2, w - 1, 0);
    }
}

// == montecarlo
INLINE float next(uint32_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return (*state >> 8) * (1.0f / 8388608) - 1;
}
void montecarlo(int n, int draws, IN(uint32_t) seeds, OUT(float) means) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        uint32_t state = seeds[i];
        float sum = 0;
        for (int draw = 0; draw < draws; draw++) {
            float u, v, s;
            do
                u = next(&state), v = next(&state), s = u * u + v * v;
            while (s >= 1 || s == 0);
            float normal = u * sqrtf(-2 * logf(s) / s);
            sum += MAX(normal, 0);
        }
        means[i] = sum / draws;
    }
}

// == search
// Without branches, and a batch at a time so that the cache misses overlap.
void search(int n, int size, IN(int) table, IN(int) queries, OUT(int) places) {
    enum { BATCH = 32 }; // divides n
#pragma omp parallel for
    for (int first = 0; first < n; first += BATCH) {
        int low[BATCH] = {0};
        for (int left = size; left > 1; left -= left / 2)
            for (int i = 0; i < BATCH; i++)
                low[i] += (table[low[i] + left / 2 - 1] < queries[first + i]) * (left / 2);
        for (int i = 0; i < BATCH; i++)
            places[first + i] = low[i] + (table[low[i]] < queries[first + i]);
    }
}

// == median3
void median3(int w, int h, IN(float) src, OUT(float) dst) {
#pragma omp parallel for
    for (long y = 1; y < h - 1; y++)
#pragma GCC ivdep
        for (long x = 1; x < w - 1; x++) {
            float v[9];
#pragma GCC unroll 9
            for (int i = 0; i < 9; i++)
                v[i] = src[(y + i / 3 - 1) * w + x + i % 3 - 1];
#pragma GCC unroll 5
            for (int i = 0; i < 5; i++)
#pragma GCC unroll 8
                for (int j = i + 1; j < 9; j++) {
                    float a = v[i], b = v[j];
                    v[i] = MIN(a, b), v[j] = MAX(a, b);
                }
            dst[y * w + x] = v[4];
        }
}

// == deposit
void deposit(int n, int side, IN(float) xs, IN(float) ys, OUT(float) grid) {
    memset(grid, 0, side * side * sizeof *grid);
#pragma omp parallel for reduction(+ : grid[:side * side])
    for (int i = 0; i < n; i++) {
        int cx = (int)xs[i], cy = (int)ys[i], cell = cy * side + cx;
        float fx = xs[i] - cx, fy = ys[i] - cy;
        grid[cell] += (1 - fx) * (1 - fy);
        grid[cell + 1] += fx * (1 - fy);
        grid[cell + side] += (1 - fx) * fy;
        grid[cell + side + 1] += fx * fy;
    }
}

// == sgemm
void sgemm(int n, IN(float) a, IN(float) b, OUT(float) c) {
    enum { ROWS = 4, COLUMNS = 64 };
#pragma omp parallel for collapse(2)
    for (long left = 0; left < n; left += COLUMNS)
        for (long top = 0; top < n; top += ROWS) {
            float sums[ROWS][COLUMNS] = {{0}};
            for (long k = 0; k < n; k++)
                for (int j = 0; j < COLUMNS; j++)
                    for (int i = 0; i < ROWS; i++)
                        sums[i][j] += a[(top + i) * n + k] * b[k * n + left + j];
            for (int i = 0; i < ROWS; i++)
                memcpy(c + (top + i) * n + left, sums[i], sizeof sums[i]);
        }
}

// == pathfinder
void pathfinder(int w, int h, IN(int) wall, int *spare, int *costs) {
    memcpy(spare, wall, w * sizeof *wall);
#pragma omp parallel
    for (long row = 1; row < h; row++) {
        const int *src = row % 2 ? spare : costs, *step = wall + row * w;
        int *dst = row % 2 ? costs : spare;
        if (omp_get_thread_num() == 0)
            dst[0] = step[0] + MIN(src[0], src[1]);
        if (omp_get_thread_num() == omp_get_num_threads() - 1)
            dst[w - 1] = step[w - 1] + MIN(src[w - 2], src[w - 1]);
#pragma omp for simd
        for (int x = 1; x < w - 1; x++) {
            int left = src[x - 1], middle = src[x], right = src[x + 1];
            dst[x] = step[x] + MIN(middle, MIN(left, right));
        }
    }
}
