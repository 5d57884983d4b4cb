// OpenCL, in the usual GPU formulation. With a few macros it is the CUDA C too. The file is cut at the "==" lines.
#ifndef FUNCTION
#define FUNCTION static
#endif

// == saxpy
__kernel void saxpy(int n, float a, __global const float *restrict x, __global float *restrict y) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

// == pi
__kernel void pi(int n, __global float *out) {
    int i = get_global_id(0);
    if (i < n) {
        float x = (i + 0.5f) / n;
        out[i] = 4.0f / (1.0f + x * x);
    }
}

// == mandelbrot
__kernel void mandelbrot(int n, int iters, float x0, float y0, float dx, float dy, __global int *out) {
    int px = get_global_id(0), py = get_global_id(1), k = 0;
    if (px >= n || py >= n) return;
    float cx = x0 + px * dx, cy = y0 + py * dy, x = 0, y = 0;
    for (; k < iters && x * x + y * y <= 4.0f; k++) {
        float t = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = t;
    }
    out[py * n + px] = k;
}

// == matmul
__kernel void matmul(int n, __global const float *restrict a, __global const float *restrict b,
                     __global float *restrict c) {
    int j = get_global_id(0), i = get_global_id(1);
    float s = 0;
    for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
    c[i * n + j] = s;
}

// == matmul_tiled
__kernel void matmul_tiled(int n, __global const float *restrict a, __global const float *restrict b,
                           __global float *restrict c) {
    __local float ta[16][16], tb[16][16];
    int j = get_global_id(0), i = get_global_id(1), tx = get_local_id(0), ty = get_local_id(1);
    float s = 0;
    for (int t = 0; t < n; t += 16) {
        ta[ty][tx] = a[i * n + t + tx];
        tb[ty][tx] = b[(t + ty) * n + j];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) s += ta[ty][k] * tb[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[i * n + j] = s;
}

// == reduce_blocks
// One sum per group of 256; the host launches it again on the sums until one is left.
__kernel void reduce_blocks(int n, __global const float *restrict x, __global float *restrict out) {
    __local float part[256];
    int i = get_global_id(0), t = get_local_id(0);
    part[t] = i < n ? x[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = 128; s > 0; s >>= 1) {
        if (t < s) part[t] += part[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = part[0];
}

// == nbody
__kernel void nbody(int n, float eps, __global const float *restrict x, __global const float *restrict y,
                    __global const float *restrict z, __global const float *restrict m,
                    __global float *restrict ax, __global float *restrict ay, __global float *restrict az) {
    int i = get_global_id(0);
    float xi = x[i], yi = y[i], zi = z[i], sx = 0, sy = 0, sz = 0;
    for (int j = 0; j < n; j++) {
        float dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
        float r = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + eps), f = m[j] * r * r * r;
        sx += f * dx; sy += f * dy; sz += f * dz;
    }
    ax[i] = sx; ay[i] = sy; az[i] = sz;
}

// == black_scholes
FUNCTION float cnd(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float p = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float w = 0.39894228f * exp(-0.5f * d * d) * p;
    return d > 0 ? 1.0f - w : w;
}

__kernel void black_scholes(int n, float r, float v, __global const float *restrict s,
                            __global const float *restrict k, __global const float *restrict t,
                            __global float *restrict call, __global float *restrict put) {
    int i = get_global_id(0);
    if (i >= n) return;
    float vt = v * sqrt(t[i]), d = (log(s[i] / k[i]) + (r + 0.5f * v * v) * t[i]) / vt;
    float c1 = cnd(d), c2 = cnd(d - vt), e = k[i] * exp(-r * t[i]);
    call[i] = s[i] * c1 - e * c2;
    put[i] = e * (1.0f - c2) - s[i] * (1.0f - c1);
}

// == stencil
__kernel void stencil(int n, __global const float *restrict a, __global float *restrict out) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
        out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

// == histogram_blocks
// Each group of 256 counts one contiguous chunk; the host zeroes `bins` first.
__kernel void histogram_blocks(int n, __global const float *restrict x, __global int *restrict bins) {
    __local int mine[256];
    int t = get_local_id(0), chunk = n / get_num_groups(0), lo = get_group_id(0) * chunk;
    mine[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = t; i < chunk; i += 256) atomic_inc(&mine[(int)(x[lo + i] * 256.0f)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[t], mine[t]);
}

// == transpose
__kernel void transpose(int n, __global const float *restrict a, __global float *restrict out) {
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = a[y * n + x];
}

// == gather
__kernel void gather(int n, __global const float *restrict x, __global const int *restrict index,
                     __global float *restrict out) {
    int i = get_global_id(0);
    if (i < n) out[i] = x[index[i]];
}

// == hash
__kernel void hash(int n, int rounds, __global int *out) {
    int i = get_global_id(0);
    unsigned h = i;
    for (int r = 0; r < rounds; r++) {
        h = (h ^ h >> 16) * 0x7feb352d;
        h = (h ^ h >> 15) * 0x46ca68b5 + 1;
    }
    if (i < n) out[i] = h;
}

// == oscillator
__kernel void oscillator(int n, int steps, __global const double *restrict start, __global double *restrict out) {
    int i = get_global_id(0);
    if (i >= n) return;
    double x = start[i], v = 0;
    for (int s = 0; s < steps; s++) {
        v -= 0.01 * (x * x * x);
        x += 0.01 * v;
    }
    out[i] = x;
}

// == records
typedef struct { float x, y, vx, vy; } Particle;

__kernel void records(int n, __global const Particle *restrict ps, __global float *restrict out) {
    int i = get_global_id(0);
    if (i >= n) return;
    Particle p = ps[i];
    out[i] = 0.5f * (p.vx * p.vx + p.vy * p.vy) + sqrt(p.x * p.x + p.y * p.y);
}

// == small_blocks
__kernel void small_blocks(int n, __global const float *restrict x, __global float *restrict out) {
    int i = get_global_id(0);
    if (i > 0 && i < n - 1) out[i] = 0.25f * x[i - 1] + 0.5f * x[i] + 0.25f * x[i + 1];
}
