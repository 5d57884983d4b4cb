// ISPC: `foreach` for the lanes, `launch` for the cores. The file is cut at the "==" lines.
#define TASKS 64
#define LO(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define HI(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
typedef uniform int Int;
typedef uniform float Float;
typedef const uniform float *uniform In;
typedef uniform float *uniform Out;

// == saxpy
static task void saxpy_task(Int n, Float a, In x, Out y) {
    foreach (i = LO(n) ... HI(n)) y[i] = a * x[i] + y[i];
}
export void saxpy(Int n, Float a, In x, Out y) { launch[min(n, TASKS)] saxpy_task(n, a, x, y); }

// == pi
static task void pi_task(Int n, Out out) {
    foreach (i = LO(n) ... HI(n)) {
        float x = (i + 0.5f) / n;
        out[i] = 4.0f / (1.0f + x * x);
    }
}
export void pi(Int n, Out out) { launch[TASKS] pi_task(n, out); }

// == mandelbrot
static task void mandelbrot_task(Int n, Int iters, Float x0, Float y0, Float dx, Float dy, Int out[]) {
    foreach (py = LO(n) ... HI(n), px = 0 ... n) {
        float cx = x0 + px * dx, cy = y0 + py * dy, x = 0, y = 0;
        int k = 0;
        for (; k < iters; k++) {
            if (x * x + y * y > 4.0f) break;
            unmasked {  // finished lanes may run on: only k is kept
                float t = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = t;
            }
        }
        out[py * n + px] = k;
    }
}
export void mandelbrot(Int n, Int iters, Float x0, Float y0, Float dx, Float dy, Int out[]) {
    launch[n / 16] mandelbrot_task(n, iters, x0, y0, dx, dy, out);
}

// == matmul
static task void matmul_task(Int n, In a, In b, Out c) {
    for (Int i = LO(n); i < HI(n); i++)
        foreach (j = 0 ... n) {
            float s = 0;
            for (Int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}
export void matmul(Int n, In a, In b, Out c) { launch[TASKS] matmul_task(n, a, b, c); }

// == reduce
static task void reduce_task(Int n, In x, Out part) {
    float s = 0;
    foreach (i = LO(n) ... HI(n)) s += x[i];
    part[taskIndex] = reduce_add(s);
}
export void reduce(Int n, In x, Out out) {
    Float part[TASKS], s = 0;
    launch[TASKS] reduce_task(n, x, part);
    sync;
    for (Int t = 0; t < TASKS; t++) s += part[t];
    *out = s;
}

// == nbody
static task void nbody_task(Int n, Float eps, In x, In y, In z, In m, Out ax, Out ay, Out az) {
    foreach (i = LO(n) ... HI(n)) {
        float xi = x[i], yi = y[i], zi = z[i], sx = 0, sy = 0, sz = 0;
        for (Int j = 0; j < n; j++) {
            float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
            float r = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + eps);
            float f = m[j] * r * r * r;
            sx += f * dx; sy += f * dy; sz += f * dz;
        }
        ax[i] = sx; ay[i] = sy; az[i] = sz;
    }
}
export void nbody(Int n, Float eps, In x, In y, In z, In m, Out ax, Out ay, Out az) {
    launch[TASKS] nbody_task(n, eps, x, y, z, m, ax, ay, az);
}

// == black_scholes
static inline float cnd(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * abs(d));
    float p = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float w = 0.39894228f * exp(-0.5f * d * d) * p;
    return d > 0 ? 1.0f - w : w;
}
static task void black_scholes_task(Int n, Float r, Float v, In s, In k, In t, Out call, Out put) {
    foreach (i = LO(n) ... HI(n)) {
        float si = s[i], vt = v * sqrt(t[i]);
        float d = (log(si / k[i]) + (r + 0.5f * v * v) * t[i]) / vt;
        float c1 = cnd(d), c2 = cnd(d - vt), e = k[i] * exp(-r * t[i]);
        call[i] = si * c1 - e * c2;
        put[i] = e * (1.0f - c2) - si * (1.0f - c1);
    }
}
export void black_scholes(Int n, Float r, Float v, In s, In k, In t, Out call, Out put) {
    launch[TASKS] black_scholes_task(n, r, v, s, k, t, call, put);
}

// == stencil
static task void stencil_task(Int n, In a, Out out) {
    for (Int y = max(LO(n), 1); y < min(HI(n), n - 1); y++)
        foreach (i = y * n + 1 ... y * n + n - 1)
            out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}
export void stencil(Int n, In a, Out out) { launch[TASKS] stencil_task(n, a, out); }

// == histogram
// Lanes may hit the same bin, so the count is uniform (scalar) code, private to the task.
static task void histogram_task(Int n, In x, Int bins[]) {
    Int mine[256], hi = HI(n);
    foreach (b = 0 ... 256) mine[b] = 0;
    for (Int i = LO(n); i < hi; i++) mine[(Int)(x[i] * 256.0f)]++;
    for (Int b = 0; b < 256; b++) atomic_add_global(&bins[b], mine[b]);
}
export void histogram(Int n, In x, Int bins[]) {
    foreach (b = 0 ... 256) bins[b] = 0;
    launch[TASKS] histogram_task(n, x, bins);
}

// == transpose
static task void transpose_task(Int n, In a, Out out) {
    for (Int bx = 0; bx < n; bx += 16)
        foreach (y = LO(n) ... HI(n), x = bx ... bx + 16) out[x * n + y] = a[y * n + x];
}
export void transpose(Int n, In a, Out out) { launch[n / 16] transpose_task(n, a, out); }

// == gather
static task void gather_task(Int n, In x, const Int index[], Out out) {
    foreach (i = LO(n) ... HI(n)) out[i] = x[index[i]];
}
export void gather(Int n, In x, const Int index[], Out out) { launch[TASKS] gather_task(n, x, index, out); }

// == hash
static task void hash_task(Int n, Int rounds, Int out[]) {
    foreach (i = LO(n) ... HI(n)) {
        unsigned int h = i;
        for (Int r = 0; r < rounds; r++) {
            h = (h ^ h >> 16) * 0x7feb352d;
            h = (h ^ h >> 15) * 0x46ca68b5 + 1;
        }
        out[i] = h;
    }
}
export void hash(Int n, Int rounds, Int out[]) { launch[TASKS] hash_task(n, rounds, out); }

// == oscillator
static task void oscillator_task(Int n, Int steps, const uniform double start[], uniform double out[]) {
    foreach (i = LO(n) ... HI(n)) {
        double x = start[i], v = 0;
        for (Int s = 0; s < steps; s++) {
            v -= 0.01d * (x * x * x);
            x += 0.01d * v;
        }
        out[i] = x;
    }
}
export void oscillator(Int n, Int steps, const uniform double start[], uniform double out[]) {
    launch[TASKS] oscillator_task(n, steps, start, out);
}

// == records
struct Particle { float x, y, vx, vy; };
static task void records_task(Int n, const uniform Particle ps[], Out out) {
    foreach (i = LO(n) ... HI(n)) {
        Particle p = ps[i];
        out[i] = 0.5f * (p.vx * p.vx + p.vy * p.vy) + sqrt(p.x * p.x + p.y * p.y);
    }
}
export void records(Int n, const uniform Particle ps[], Out out) { launch[TASKS] records_task(n, ps, out); }

// == small_blocks
static task void small_blocks_task(Int n, In x, Out out) {
    foreach (i = max(LO(n), 1) ... min(HI(n), n - 1)) out[i] = 0.25f * x[i - 1] + 0.5f * x[i] + 0.25f * x[i + 1];
}
export void small_blocks(Int n, In x, Out out) { launch[TASKS] small_blocks_task(n, x, out); }
