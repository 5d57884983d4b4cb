"""The workloads: each gives a kernel's arguments and NumPy's answer."""

from dataclasses import dataclass, field

import numpy as np

F32, I32 = np.float32, np.int32


def zeros(shape, dtype=F32):
    """Page-aligned and already touched, so that no peer pays for either."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(size + 4096, np.uint8)
    raw[:] = 0
    return raw[-raw.ctypes.data % 4096 :][:size].view(dtype).reshape(shape)


def rand(seed, shape, low=0, high=1, dtype=F32):
    values = np.random.default_rng(seed).random(dtype=dtype, out=zeros(shape, dtype))
    values *= high - low
    values += low
    return values


def integers(seed, n, limit):
    values = zeros(n, I32)
    values[:] = np.random.default_rng(seed).integers(limit, size=n, dtype=I32)
    return values


@dataclass
class Case:
    args: tuple  # outputs last
    want: list  # NumPy's answer for each output, at the flat places in `sample`
    threads: tuple  # in the GPU formulation
    block: tuple = ()  # unless given, 256 or 16 x 16
    tolerance: float = 1e-5  # relative to the largest expected value
    may_miss: float = 0  # the share of elements that may exceed it
    sample: slice = field(default_factory=lambda: slice(None))

    def __post_init__(self):
        self.block = self.block or ((16, 16) if len(self.threads) == 2 else (min(256, self.threads[0]),))

    @property
    def outputs(self):
        return range(len(self.args) - len(self.want), len(self.args))

    def check(self):
        for place, want in zip(self.outputs, self.want, strict=True):
            got, want = self.args[place].ravel()[self.sample].astype(float), np.ravel(want)
            wrong = np.mean(~(abs(got - want) <= self.tolerance * abs(want).max()))
            if wrong > self.may_miss:
                raise ValueError(f"{wrong:.2%} of the result differs from NumPy's")


def sample_of(n):
    """Some tens of thousands of places, for a reference that is slow to work out."""
    return slice(0, None, n // 2**15 | 1)


def saxpy(n=2**25):
    x, y = rand(1, n), rand(2, n)
    return Case((I32(n), F32(2.5), x, y), [2.5 * x + y], (n,))


def pi(n=2**24, c=4):
    x = (np.arange(n)[sample_of(n)] + 0.5) / n
    return Case((I32(n), zeros(n)), [c / (1 + x * x)], (n,), sample=sample_of(n))


def mandelbrot(n=2048, c=4, iters=256):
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
    return Case(args, [want], (n, n), tolerance=0, may_miss=0.005, sample=sample_of(n * n))


def matmul(n=512):
    a, b = rand(1, (n, n), -1), rand(2, (n, n), -1)
    return Case((I32(n), a, b, zeros((n, n))), [a.astype(float) @ b], (n, n))


def reduce(n=2**24):
    x = rand(1, n)
    return Case((I32(n), x, zeros(1)), [x.sum(dtype=float)], (n,), tolerance=1e-4)


def nbody(n=8192, eps=0.01):
    x, y, z, m = rand(1, n, -1), rand(2, n, -1), rand(3, n, -1), rand(4, n)
    points, sample = np.array([x, y, z], float), slice(0, None, n // 128 | 1)

    def pull(i):
        d = points - points[:, i : i + 1]
        return d @ (m / ((d * d).sum(0) + eps) ** 1.5)

    want = np.array([pull(i) for i in range(n)[sample]]).T
    args = I32(n), F32(eps), x, y, z, m, zeros(n), zeros(n), zeros(n)
    return Case(args, list(want), (n,), tolerance=1e-4, sample=sample)


def black_scholes(n=2**22, r=0.02, v=0.3):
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
    return Case(args, [call, call - s + e], (n,), sample=sample_of(n))


def stencil(n=4096):
    a = rand(1, (n, n))
    want = 0.2 * (a[1:-1, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] + a[:-2, 1:-1] + a[2:, 1:-1])
    return Case((I32(n), a, zeros((n, n))), [np.pad(want, 1)], (n, n))


def histogram(n=2**24):
    x = rand(1, n)
    return Case((I32(n), x, zeros(256, I32)), [np.bincount((x * 256).astype(I32))], (n // 16,), tolerance=0)


def transpose(n=4096):
    a = rand(1, (n, n))
    return Case((I32(n), a, zeros((n, n))), [a.T], (n, n), tolerance=0)


def gather(n=2**24):
    x, index = rand(1, 2**18), integers(2, n, 2**18)
    return Case((I32(n), x, index, zeros(n)), [x[index]], (n,), tolerance=0)


def hashing(n=2**21, rounds=32):
    h = np.arange(n, dtype=np.uint32)[sample_of(n)]
    for _ in range(rounds):
        h = (h ^ h >> 16) * np.uint32(0x7FEB352D)
        h = (h ^ h >> 15) * np.uint32(0x46CA68B5) + np.uint32(1)
    args = I32(n), I32(rounds), zeros(n, I32)
    return Case(args, [h.view(I32).astype(float)], (n,), tolerance=0, sample=sample_of(n))


def oscillator(n=2**18, steps=200):
    start = rand(1, n, -2, 2, np.float64)
    x, v = start[sample_of(n)], 0
    for _ in range(steps):
        v = v - 0.01 * (x * x * x)
        x = x + 0.01 * v
    return Case((I32(n), I32(steps), start, zeros(n, np.float64)), [x], (n,), tolerance=1e-12, sample=sample_of(n))


def records(n=2**22):
    particles = rand(1, (n, 4), -1)
    x, y, vx, vy = particles.T
    return Case((I32(n), particles, zeros(n)), [0.5 * (vx * vx + vy * vy) + np.sqrt(x * x + y * y)], (n,))


def small_blocks(n=2**24):
    x = rand(1, n)
    return Case((I32(n), x, zeros(n)), [np.pad(0.25 * x[:-2] + 0.5 * x[1:-1] + 0.25 * x[2:], 1)], (n,), block=(8,))


def scan(n):
    x = integers(1, n, 16)
    return Case((I32(n), x, zeros(n, I32)), [np.cumsum(x)], (n,), tolerance=0)


def sort(n):
    x = rand(1, n, -1)
    return Case((I32(n), x, zeros(n)), [np.sort(x)], (n,), tolerance=0)


COMPUTE = {"pi": pi, "mandelbrot": mandelbrot, "matmul": matmul, "nbody": nbody, "black_scholes": black_scholes}
MEMORY = {"saxpy": saxpy, "reduce": reduce, "stencil": stencil, "histogram": histogram, "transpose": transpose}
BARRIERS = {"matmul_tiled": matmul, "reduce_blocks": reduce, "histogram_blocks": histogram}
OTHERS = {"gather": gather, "hash": hashing, "oscillator": oscillator, "records": records, "small_blocks": small_blocks}
WORKLOADS = COMPUTE | MEMORY | BARRIERS | OTHERS | {"scan": scan, "sort": sort}

# A GPU needs more work than two cores do. The last three are library calls; the rest are the same kernel for each peer.
GPU_SIZES = {
    **dict.fromkeys(["saxpy", "pi", "gather", "histogram_blocks"], 2**26),
    **dict.fromkeys(["black_scholes", "hash", "records", "small_blocks", "reduce_blocks"], 2**24),
    **dict.fromkeys(["mandelbrot", "stencil", "transpose"], 8192),
    **dict.fromkeys(["matmul", "matmul_tiled"], 2048),
    "nbody": 2**17,
    "oscillator": 2**22,
    "reduce": 2**26,
    "scan": 2**26,
    "sort": 2**24,
}
GPU_LIBRARY = ["reduce", "scan", "sort"]
