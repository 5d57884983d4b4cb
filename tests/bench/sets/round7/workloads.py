"""Ten further kernels with borders, index lists and atomics. On a CPU their only peer is gcc."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Array, Rng, Workload, Zeros, floats, ints


def nearby(rng: Rng, n: int, count: int) -> Array:
    """For each of n items, `count` others within 64 places of it. A list's entries lie n apart."""
    return np.clip(np.tile(np.arange(n, dtype=i32), count) + ints(rng, n * count, 64, -64), 0, n - 1)


def derivative(rng: Rng, n: int) -> list[Argument]:
    """A central difference of eighth order, through a shared line with a border of four."""
    return [i32(n), floats(rng, n), Zeros(f32, n)]


def dilate(rng: Rng, n: int) -> list[Argument]:
    """The brightest pixel within a disc, whose radius is a parameter."""
    return [i32(n), i32(n), i32(3), ints(rng, n * n, 256).astype(u8), Zeros(u8, n * n)]


def pagerank(rng: Rng, n: int) -> list[Argument]:
    """Each node pushes its rank along its 1 to 16 edges."""
    starts = np.concatenate(([0], np.cumsum(1 + ints(rng, n, 16)))).astype(i32)
    return [i32(n), starts, ints(rng, int(starts[-1]), n), floats(rng, n), Zeros(f32, n)]


def ellpack(rng: Rng, n: int) -> list[Argument]:
    """A sparse product, with rows of 8 to 12 entries that are padded with the column -1."""
    columns = nearby(rng, n, 12).reshape(12, n)
    columns[np.arange(12)[:, None] >= ints(rng, n, 13, 8)] = -1
    return [i32(n), i32(12), columns.ravel(), floats(rng, 12 * n), floats(rng, n), Zeros(f32, n)]


def im2col(rng: Rng, channels: int) -> list[Argument]:
    """The nine shifts of each plane of 112 x 112, padded with zeros."""
    count = channels * 112 * 112
    return [i32(channels), i32(112), floats(rng, count), Zeros(f32, 9 * count)]


def neighbours(rng: Rng, n: int) -> list[Argument]:
    """A Lennard-Jones energy over a list of 24 neighbours, with a cut-off."""
    return [i32(n), i32(24), nearby(rng, n, 24), floats(rng, n), floats(rng, n), Zeros(f32, n)]


def centroids(rng: Rng, n: int) -> list[Argument]:
    """The sums of the points of each of 500 clusters, in 40 dimensions."""
    return [i32(n), i32(40), ints(rng, n, 500), floats(rng, 40 * n), Zeros(f32, 500 * 40)]


def odd_even(rng: Rng, rows: int) -> list[Argument]:
    """A block sorts each row of 128 by odd-even transposition."""
    return [i32(rows), ints(rng, 128 * rows), Zeros(i32, 128 * rows)]


def advect(rng: Rng, n: int) -> list[Argument]:
    """Follows a velocity field back by up to two cells, and interpolates there."""
    u, v = floats(rng, (2, n * n), -2, 2)
    return [i32(n), i32(n), u, v, floats(rng, n * n), Zeros(f32, n * n)]


def poisson(rng: Rng, n: int) -> list[Argument]:
    """The mean of the neighbours that are not walls."""
    return [i32(n), i32(n), (floats(rng, n * n) < 0.1).astype(u8), floats(rng, n * n), Zeros(f32, n * n)]


WORKLOADS = {
    "derivative": Workload(derivative, 2_000_000, 50_000_000, absolute=1e-5),
    "dilate": Workload(dilate, 600, 4000),
    "pagerank": Workload(pagerank, 100_000, 3_000_000, relative=1e-4),
    "ellpack": Workload(ellpack, 150_000, 4_000_000, relative=1e-4),
    "im2col": Workload(im2col, 32, 512),
    "neighbours": Workload(neighbours, 80_000, 3_000_000, relative=1e-4, absolute=1e-4),
    "centroids": Workload(centroids, 50_000, 1_000_000, relative=1e-4),
    "odd_even": Workload(odd_even, 1500, 100_000),
    "advect": Workload(advect, 900, 5000, absolute=1e-5),
    "poisson": Workload(poisson, 1100, 6000, absolute=1e-5),
}
