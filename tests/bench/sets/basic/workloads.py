"""Small kernels of arithmetic, memory traffic and barriers. Each gives its arguments and NumPy's answer."""

import numpy as np
from workload import Case, Solved

F32, I32 = np.float32, np.int32


def zeros(shape, dtype=F32):
    return np.zeros(shape, dtype)


def rand(seed, shape, low=0, high=1, dtype=F32):
    values = np.random.default_rng(seed).random(shape, dtype)
    values *= high - low
    values += low
    return values


def integers(seed, n, limit):
    return np.random.default_rng(seed).integers(limit, size=n, dtype=I32)


def solved(args, want, threads, block=(), tolerance=1e-5, **rest):
    """A block has 256 or 16 x 16 threads, unless it is given."""
    block = block or ((16, 16) if len(threads) == 2 else (min(256, threads[0]),))
    return Case(args, want, threads=threads, block=block, of_largest=tolerance, **rest)


def sample_of(n):
    """Some tens of thousands of places, for a reference that is slow to work out."""
    return slice(0, None, n // 2**15 | 1)


def saxpy(n):
    x, y = rand(1, n), rand(2, n)
    return solved((I32(n), F32(2.5), x, y), [2.5 * x + y], (n,))


def pi(n, c=4):
    x = (np.arange(n)[sample_of(n)] + 0.5) / n
    return solved((I32(n), zeros(n)), [c / (1 + x * x)], (n,), sample=sample_of(n))


def mandelbrot(n, c=4, iters=256):
    x0, y0, dx, dy = F32(-2.5), F32(-1.5), F32(4 / n), F32(3 / n)
    rows, cols = divmod(np.arange(n * n)[sample_of(n * n)], n)
    cx, cy = x0 + cols.astype(F32) * dx, y0 + rows.astype(F32) * dy
    live, want = np.arange(len(cx)), np.full(len(cx), iters)
    x = y = np.zeros_like(cx)
    for k in range(iters):
        stay = x * x + y * y <= F32(c)
        want[live[~stay]] = k
        live, x, y, cx, cy = (v[stay] for v in (live, x, y, cx, cy))
        x, y = x * x - y * y + cx, 2 * x * y + cy
    args = I32(n), I32(iters), x0, y0, dx, dy, zeros((n, n), I32)
    # Fused multiply-adds move the set's boundary.
    return solved(args, [want], (n, n), tolerance=0, outliers=0.005, sample=sample_of(n * n))


def matmul(n):
    a, b = rand(1, (n, n), -1), rand(2, (n, n), -1)
    return solved((I32(n), a, b, zeros((n, n))), [a.astype(float) @ b], (n, n))


def reduce(n):
    x = rand(1, n)
    return solved((I32(n), x, zeros(1)), [x.sum(dtype=float)], (n,), tolerance=1e-4)


def nbody(n, eps=0.01):
    x, y, z, m = rand(1, n, -1), rand(2, n, -1), rand(3, n, -1), rand(4, n)
    points, sample = np.array([x, y, z], float), slice(0, None, n // 128 | 1)

    def pull(i):
        d = points - points[:, i : i + 1]
        return d @ (m / ((d * d).sum(0) + eps) ** 1.5)

    want = np.array([pull(i) for i in range(n)[sample]]).T
    args = I32(n), F32(eps), x, y, z, m, zeros(n), zeros(n), zeros(n)
    return solved(args, list(want), (n,), tolerance=1e-4, sample=sample)


def black_scholes(n, r=0.02, v=0.3):
    def cnd(d):
        poly = [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153, 0]
        w = 0.39894228 * np.exp(-0.5 * d * d) * np.polyval(poly, 1 / (1 + 0.2316419 * abs(d)))
        return np.where(d > 0, 1 - w, w)

    inputs = rand(1, n, 20, 60), rand(2, n, 20, 60), rand(3, n, 0.25, 10)
    s, k, t = (a[sample_of(n)].astype(float) for a in inputs)
    vt, e = v * np.sqrt(t), k * np.exp(-r * t)
    d = (np.log(s / k) + (r + 0.5 * v * v) * t) / vt
    call = s * cnd(d) - e * cnd(d - vt)
    args = I32(n), F32(r), F32(v), *inputs, zeros(n), zeros(n)
    return solved(args, [call, call - s + e], (n,), sample=sample_of(n))


def stencil(n):
    a = rand(1, (n, n))
    want = 0.2 * (a[1:-1, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] + a[:-2, 1:-1] + a[2:, 1:-1])
    return solved((I32(n), a, zeros((n, n))), [np.pad(want, 1)], (n, n))


def histogram(n):
    x = rand(1, n)
    return solved((I32(n), x, zeros(256, I32)), [np.bincount((x * 256).astype(I32))], (n // 16,), tolerance=0)


def transpose(n):
    a = rand(1, (n, n))
    return solved((I32(n), a, zeros((n, n))), [a.T], (n, n), tolerance=0)


def gather(n):
    x, index = rand(1, 2**18), integers(2, n, 2**18)
    return solved((I32(n), x, index, zeros(n)), [x[index]], (n,), tolerance=0)


def hashing(n, rounds=32):
    h = np.arange(n, dtype=np.uint32)[sample_of(n)]
    for _ in range(rounds):
        h = (h ^ h >> 16) * np.uint32(0x7FEB352D)
        h = (h ^ h >> 15) * np.uint32(0x46CA68B5) + np.uint32(1)
    args = I32(n), I32(rounds), zeros(n, I32)
    return solved(args, [h.view(I32).astype(float)], (n,), tolerance=0, sample=sample_of(n))


def oscillator(n, steps=200):
    start = rand(1, n, -2, 2, np.float64)
    x, v = start[sample_of(n)], 0
    for _ in range(steps):
        v = v - 0.01 * (x * x * x)
        x = x + 0.01 * v
    return solved((I32(n), I32(steps), start, zeros(n, np.float64)), [x], (n,), tolerance=1e-12, sample=sample_of(n))


def records(n):
    particles = rand(1, (n, 4), -1)
    x, y, vx, vy = particles.T
    return solved((I32(n), particles, zeros(n)), [0.5 * (vx * vx + vy * vy) + np.sqrt(x * x + y * y)], (n,))


def small_blocks(n):
    x = rand(1, n)
    return solved((I32(n), x, zeros(n)), [np.pad(0.25 * x[:-2] + 0.5 * x[1:-1] + 0.25 * x[2:], 1)], (n,), block=(8,))


def triad(n):
    """STREAM's kernel, which moves as many bytes as saxpy."""
    b, c = rand(1, n), rand(2, n)
    return solved((I32(n), F32(3), b, c, zeros(n)), [b + 3 * c], (n,))


COMPUTE = {
    "pi": Solved(pi, 2**24, 2**26),
    "mandelbrot": Solved(mandelbrot, 2048, 8192),
    "matmul": Solved(matmul, 512, 2048),
    "nbody": Solved(nbody, 8192, 2**17),
    "black_scholes": Solved(black_scholes, 2**22, 2**24),
}
MEMORY = {
    "saxpy": Solved(saxpy, 2**25, 2**26),
    "reduce": Solved(reduce, 2**24, None),
    "stencil": Solved(stencil, 4096, 8192),
    "histogram": Solved(histogram, 2**24, None),
    "transpose": Solved(transpose, 4096, 8192),
}
OTHERS = {
    "gather": Solved(gather, 2**24, 2**26),
    "hash": Solved(hashing, 2**21, 2**24),
    "oscillator": Solved(oscillator, 2**18, 2**22),
    "records": Solved(records, 2**22, 2**24),
    "small_blocks": Solved(small_blocks, 2**24, 2**24),
}
BARRIERS = {
    "matmul_tiled": Solved(matmul, 512, 2048),
    "reduce_blocks": Solved(reduce, 2**24, 2**24),
    "histogram_blocks": Solved(histogram, 2**24, 2**26),
}
WORKLOADS = COMPUTE | MEMORY | OTHERS | BARRIERS
