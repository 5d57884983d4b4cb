"""Five further kernels: a stencil, an irregular one, and one each with private arrays, shared memory and atomics."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Rng, Workload, Zeros, floats, octets


def fdtd(rng: Rng, n: int) -> list[Argument]:
    """Twenty steps of Yee's scheme in a plane, from a random field in a random medium."""
    fields = [Zeros(f32, n * n)] * 3
    return [i32(n), i32(20), floats(rng, n * n, 0.2, 0.5), floats(rng, n * n, -1, 1), *fields]


def resample(rng: Rng, n: int) -> list[Argument]:
    """Rotates an RGB picture about its centre, with bilinear sampling."""
    return [i32(n), i32(n), f32(np.cos(0.4)), f32(np.sin(0.4)), octets(rng, 3 * n * n), Zeros(u8, 3 * n * n)]


def knn(rng: Rng, n: int) -> list[Argument]:
    """For each query, the nearest eight of 2000 points in space."""
    return [i32(n), i32(2000), floats(rng, 3 * 2000), floats(rng, 3 * n), Zeros(i32, 8 * n)]


def align(rng: Rng, pairs: int) -> list[Argument]:
    """Smith and Waterman's best local score for pairs of 128 bases: 2 for a match, -1 for a mismatch or a gap."""
    return [i32(pairs), octets(rng, pairs * 128) & 3, octets(rng, pairs * 128) & 3, Zeros(i32, pairs)]


def zbuffer(rng: Rng, n: int) -> list[Argument]:
    """The nearest point of a cloud behind each pixel. Positive floats are ordered as their bits are."""
    side = int((n / 4) ** 0.5)
    return [i32(n), i32(side), floats(rng, n, -2, 2), floats(rng, n, -2, 2), floats(rng, n, 1, 3), Zeros(i32, side**2)]


WORKLOADS = {
    "fdtd": Workload(fdtd, 700, 4000, absolute=1e-4),
    "resample": Workload(resample, 1500, 8000, absolute=1, outliers=1e-4),
    "knn": Workload(knn, 8000, 500_000, outliers=1e-3),
    "align": Workload(align, 1024, 65_536),
    "zbuffer": Workload(zbuffer, 2_000_000, 32_000_000, outliers=1e-3),
}
