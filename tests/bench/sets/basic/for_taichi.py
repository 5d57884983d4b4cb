# Taichi, whose outermost loops are parallel. The file is cut at the "==" lines.
import taichi as ti

Array, Int, Float = ti.types.ndarray(), ti.i32, ti.f32


# == saxpy
@ti.kernel
def saxpy(n: Int, a: Float, x: Array, y: Array):
    for i in range(n):
        y[i] = a * x[i] + y[i]


# == pi
@ti.kernel
def pi(n: Int, out: Array):
    for i in range(n):
        x = (i + 0.5) / n
        out[i] = 4.0 / (1.0 + x * x)


# == mandelbrot
@ti.kernel
def mandelbrot(n: Int, iters: Int, x0: Float, y0: Float, dx: Float, dy: Float, out: Array):
    for py, px in ti.ndrange(n, n):
        cx, cy = x0 + px * dx, y0 + py * dy
        x, y, k = 0.0, 0.0, 0
        while k < iters and x * x + y * y <= 4.0:
            x, y = x * x - y * y + cx, 2.0 * x * y + cy
            k += 1
        out[py, px] = k


# == matmul
@ti.kernel
def matmul(n: Int, a: Array, b: Array, c: Array):
    for i, j in ti.ndrange(n, n):
        s = 0.0
        for k in range(n):
            s += a[i, k] * b[k, j]
        c[i, j] = s


# == reduce
@ti.kernel
def reduce(n: Int, x: Array, out: Array):
    s = 0.0
    for i in range(n):
        s += x[i]
    out[0] = s


# == nbody
@ti.kernel
def nbody(n: Int, eps: Float, x: Array, y: Array, z: Array, m: Array, ax: Array, ay: Array, az: Array):
    for i in range(n):
        sx, sy, sz = 0.0, 0.0, 0.0
        for j in range(n):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            r = 1.0 / ti.sqrt(dx * dx + dy * dy + dz * dz + eps)
            f = m[j] * r * r * r
            sx += f * dx
            sy += f * dy
            sz += f * dz
        ax[i], ay[i], az[i] = sx, sy, sz


# == black_scholes
@ti.func
def cnd(d):
    k = 1.0 / (1.0 + 0.2316419 * abs(d))
    p = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))))
    w = 0.39894228 * ti.exp(-0.5 * d * d) * p
    return 1.0 - w if d > 0 else w


@ti.kernel
def black_scholes(n: Int, r: Float, v: Float, s: Array, k: Array, t: Array, call: Array, put: Array):
    for i in range(n):
        vt = v * ti.sqrt(t[i])
        d = (ti.log(s[i] / k[i]) + (r + 0.5 * v * v) * t[i]) / vt
        c1, c2, e = cnd(d), cnd(d - vt), k[i] * ti.exp(-r * t[i])
        call[i] = s[i] * c1 - e * c2
        put[i] = e * (1.0 - c2) - s[i] * (1.0 - c1)


# == stencil
@ti.kernel
def stencil(n: Int, a: Array, out: Array):
    for y in range(1, n - 1):
        for x in range(1, n - 1):
            out[y, x] = 0.2 * (a[y, x] + a[y, x - 1] + a[y, x + 1] + a[y - 1, x] + a[y + 1, x])


# == histogram
@ti.kernel
def histogram(n: Int, x: Array, bins: Array):
    for b in range(256):
        bins[b] = 0
    for i in range(n):
        bins[int(x[i] * 256.0)] += 1


# == transpose
@ti.kernel
def transpose(n: Int, a: Array, out: Array):
    for by, bx in ti.ndrange(n // 16, n // 16):
        for y in range(by * 16, by * 16 + 16):
            for x in range(bx * 16, bx * 16 + 16):
                out[x, y] = a[y, x]
