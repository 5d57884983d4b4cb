"""Sixteen ordinary kernels, as a CUDA programmer writes them: their inputs, sizes and tolerances."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Array, Rng, Workload, Zeros, floats, ints, octets


def uneven_rows(rng: Rng, n: int, median: int) -> tuple[Array, Array]:
    """Log-normal lengths, and where each row starts."""
    lengths = np.clip(rng.lognormal(np.log(median), 1, n), 1, 2000).astype(i32)
    return lengths, np.concatenate([[0], np.cumsum(lengths)]).astype(i32)


def spmv(rng: Rng, n: int) -> list[Argument]:
    lengths, starts = uneven_rows(rng, n, 12)
    count = int(starts[-1])
    columns = np.repeat(np.arange(n, dtype=i32), lengths) + ints(rng, count, 4096, -4096)
    return [i32(n), starts, columns.clip(0, n - 1), floats(rng, count), floats(rng, n), Zeros(f32, n)]


def bfs(rng: Rng, n: int) -> list[Argument]:
    starts = uneven_rows(rng, n, 4)[1]
    edges = ints(rng, int(starts[-1]), n)
    return [i32(n), starts, edges, Zeros(i32, n), Zeros(i32, n), Zeros(i32, 1), Zeros(i32, n)]


def lbm(rng: Rng, n: int) -> list[Argument]:
    """Square obstacles, on a sixteenth of the lattice."""
    is_wall = (np.arange(n) % 200 < 50).astype(u8)
    solid = np.outer(is_wall, is_wall).ravel()
    return [i32(n), i32(n), f32(1.7), solid, floats(rng, 9 * n * n, 0.1, 0.12), Zeros(f32, 9 * n * n)]


def stencil3d(rng: Rng, n: int) -> list[Argument]:
    return [i32(n), floats(rng, n**3), Zeros(f32, n**3)]


def conv7(rng: Rng, n: int) -> list[Argument]:
    taps = floats(rng, 49)
    return [i32(n), i32(n), taps / taps.sum(), octets(rng, n * n), Zeros(u8, n * n)]


def kmeans(rng: Rng, n: int) -> list[Argument]:
    """Points are stored feature by feature, as Rodinia's CUDA version has them."""
    return [i32(n), i32(16), i32(32), floats(rng, 16 * n), floats(rng, 32 * 16), Zeros(i32, n)]


def raytrace(rng: Rng, n: int) -> list[Argument]:
    """A sphere is its centre, radius, albedo and mirror."""
    scene = rng.uniform([-4, -4, 8, 0.5, 0.3, -0.5], [4, 4, 14, 1.1, 1, 0.9], (32, 6))
    scene[:, 5] = scene[:, 5].clip(0)
    return [i32(n), i32(n), i32(32), scene.astype(f32).ravel(), Zeros(f32, n * n)]


def softmax(rng: Rng, rows: int) -> list[Argument]:
    return [i32(rows), i32(2000), floats(rng, rows * 2000, -8, 8), Zeros(f32, rows * 2000)]


def bitonic(rng: Rng, n: int) -> list[Argument]:
    """Sorts each segment of 1024 keys."""
    return [i32(n), ints(rng, n), Zeros(i32, n)]


def life(rng: Rng, n: int) -> list[Argument]:
    return [i32(n), i32(n), (octets(rng, n * n) < 90).view(u8), Zeros(u8, n * n)]


def montecarlo(rng: Rng, n: int) -> list[Argument]:
    """The mean of max(0, z) over 64 normal deviates a thread, by xorshift and Marsaglia's polar method."""
    return [i32(n), i32(64), ints(rng, n, low=1), Zeros(f32, n)]


def search(rng: Rng, n: int) -> list[Argument]:
    return [i32(n), i32(n // 2), np.sort(ints(rng, n // 2)), ints(rng, n), Zeros(i32, n)]


def median3(rng: Rng, n: int) -> list[Argument]:
    return [i32(n), i32(n), floats(rng, n * n), Zeros(f32, n * n)]


def deposit(rng: Rng, n: int) -> list[Argument]:
    """Cloud in cell, with about 16 particles to a cell."""
    side = int((n / 16) ** 0.5)
    xs, ys = floats(rng, (2, n), 0, side - 1.01)
    return [i32(n), i32(side), xs, ys, Zeros(f32, side * side)]


def sgemm(rng: Rng, n: int) -> list[Argument]:
    """n is a multiple of 64."""
    return [i32(n), floats(rng, n * n), floats(rng, n * n), Zeros(f32, n * n)]


def pathfinder(rng: Rng, w: int) -> list[Argument]:
    """A launch for each row. Their number is even, so the last one writes the last argument."""
    return [i32(w), i32(400), ints(rng, w * 400, 10), Zeros(i32, w), Zeros(i32, w)]


WORKLOADS = {
    "spmv": Workload(spmv, 200_000, 3_000_000, relative=1e-4),
    "bfs": Workload(bfs, 500_000, 4_000_000),
    "lbm": Workload(lbm, 1000, 3800, absolute=1e-5),
    "stencil3d": Workload(stencil3d, 200, 480, absolute=1e-5),
    "conv7": Workload(conv7, 2000, 8000, absolute=1),
    "kmeans": Workload(kmeans, 256 * 1001, 256 * 16001, outliers=1e-4),
    "raytrace": Workload(raytrace, 768, 4096, absolute=5e-3, outliers=5e-3),
    "softmax": Workload(softmax, 2000, 56_000, relative=1e-4),
    "bitonic": Workload(bitonic, 2**20, 2**25),
    "life": Workload(life, 3000, 14_000),
    "montecarlo": Workload(montecarlo, 40_000, 2_000_000, absolute=1e-3, outliers=1e-3),
    "search": Workload(search, 1_000_000, 16_000_000),
    "median3": Workload(median3, 2000, 9000),
    "deposit": Workload(deposit, 1_000_000, 16_000_000, relative=1e-4, absolute=1e-5),
    "sgemm": Workload(sgemm, 704, 2560, relative=1e-4),
    "pathfinder": Workload(pathfinder, 20_000, 100_000),
}
