# Numba. Constants are wrapped in f32, or the arithmetic widens to float64.
# The file is cut at the "==" lines.
import numpy as np
from numba import float32 as f32
from numba import get_num_threads, int32, njit, prange

OPTIONS = {"error_model": "numpy"}
kernel = njit(parallel=True, **OPTIONS)


# == saxpy
@kernel
def saxpy(n, a, x, y):
    for i in prange(n):
        y[i] = a * x[i] + y[i]


# == pi
@kernel
def pi(n, out):
    for i in prange(n):
        x = (f32(i) + f32(0.5)) / f32(n)
        out[i] = f32(4.0) / (f32(1) + x * x)


# == mandelbrot
@kernel
def mandelbrot(n, iters, x0, y0, dx, dy, out):
    for py in prange(n):
        for px in range(n):
            cx, cy = x0 + f32(px) * dx, y0 + f32(py) * dy
            x, y, k = f32(0), f32(0), 0
            while k < iters and x * x + y * y <= f32(4.0):
                x, y = x * x - y * y + cx, f32(2) * x * y + cy
                k += 1
            out[py, px] = k


# == matmul
@kernel
def matmul(n, a, b, c):
    for i in prange(n):
        for j in range(n):
            s = f32(0)
            for k in range(n):
                s += a[i, k] * b[k, j]
            c[i, j] = s


# == reduce
@kernel
def reduce(n, x, out):
    out[0] = x.sum()


# == nbody
@kernel
def nbody(n, eps, x, y, z, m, ax, ay, az):
    for i in prange(n):
        xi, yi, zi, sx, sy, sz = x[i], y[i], z[i], f32(0), f32(0), f32(0)
        for j in range(n):
            dx, dy, dz = x[j] - xi, y[j] - yi, z[j] - zi
            r = f32(1) / np.sqrt(dx * dx + dy * dy + dz * dz + eps)
            f = m[j] * r * r * r
            sx += f * dx
            sy += f * dy
            sz += f * dz
        ax[i], ay[i], az[i] = sx, sy, sz


# == black_scholes
@njit(inline="always", **OPTIONS)
def cnd(d):
    k = f32(1) / (f32(1) + f32(0.2316419) * abs(d))
    p = f32(1.781477937) + k * (f32(-1.821255978) + k * f32(1.330274429))
    p = k * (f32(0.31938153) + k * (f32(-0.356563782) + k * p))
    w = f32(0.39894228) * np.exp(f32(-0.5) * d * d) * p
    return f32(1) - w if d > 0 else w


@kernel
def black_scholes(n, r, v, s, k, t, call, put):
    for i in prange(n):
        vt = v * np.sqrt(t[i])
        d = (np.log(s[i] / k[i]) + (r + f32(0.5) * v * v) * t[i]) / vt
        c1, c2, e = cnd(d), cnd(d - vt), k[i] * np.exp(-r * t[i])
        call[i] = s[i] * c1 - e * c2
        put[i] = e * (f32(1) - c2) - s[i] * (f32(1) - c1)


# == stencil
@kernel
def stencil(n, a, out):
    for y in prange(n - 2):  # indices count up from 0, which spares the negative-index checks
        for x in range(n - 2):
            out[y + 1, x + 1] = f32(0.2) * (
                a[y + 1, x + 1] + a[y + 1, x] + a[y + 1, x + 2] + a[y, x + 1] + a[y + 2, x + 1]
            )


# == histogram
@kernel
def histogram(n, x, bins):
    parts = get_num_threads()
    mine = np.empty((parts, 256), np.int32)
    for p in prange(parts):
        row = mine[p]
        row[:] = 0
        for v in x[n * p // parts : n * (p + 1) // parts]:
            row[np.uint32(int32(v * f32(256)))] += 1
    for b in range(256):
        bins[b] = 0
        for p in range(parts):
            bins[b] += mine[p, b]


# == transpose
@kernel
def transpose(n, a, out):
    for by in prange(n // 16):
        for bx in range(n // 16):
            for y in range(16):
                for x in range(16):
                    out[bx * 16 + x, by * 16 + y] = a[by * 16 + y, bx * 16 + x]


# == gather
@kernel
def gather(n, x, index, out):
    for i in prange(n):
        out[i] = x[np.uint32(index[i])]


# == hash
@kernel
def hash(n, rounds, out):
    for i in prange(n):
        h = np.uint32(i)
        for _ in range(rounds):
            h = np.uint32((h ^ h >> np.uint32(16)) * np.uint32(0x7FEB352D))
            h = np.uint32((h ^ h >> np.uint32(15)) * np.uint32(0x46CA68B5) + np.uint32(1))
        out[i] = h


# == oscillator
@kernel
def oscillator(n, steps, start, out):
    for i in prange(n):
        x, v = start[i], 0.0
        for _ in range(steps):
            v -= 0.01 * (x * x * x)
            x += 0.01 * v
        out[i] = x


# == records
@kernel
def records(n, ps, out):
    for i in prange(n):
        x, y, vx, vy = ps[i, 0], ps[i, 1], ps[i, 2], ps[i, 3]
        out[i] = f32(0.5) * (vx * vx + vy * vy) + np.sqrt(x * x + y * y)


# == small_blocks
@kernel
def small_blocks(n, x, out):
    for i in prange(n - 2):
        out[i + 1] = f32(0.25) * x[i] + f32(0.5) * x[i + 1] + f32(0.25) * x[i + 2]
