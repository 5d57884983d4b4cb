"""Five further kernels: a stencil, an irregular one, and one each with private arrays, shared memory and atomics."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Rng, Workload, Zeros, floats, ints, octets


def sobel(rng: Rng, n: int) -> list[Argument]:
    return [i32(n), i32(n), octets(rng, n * n), Zeros(u8, n * n)]


def cell_list(rng: Rng, n: int) -> list[Argument]:
    """Soft repulsion within a distance of 1. Particles are sorted into unit cells, about ten to each."""
    side = round((n / 10) ** (1 / 3))
    points = floats(rng, (3, n), 0, side - 0.01)
    x, y, z = points.astype(i32)
    cells = (z * side + y) * side + x
    starts = np.concatenate([[0], np.bincount(cells, minlength=side**3).cumsum()]).astype(i32)
    xs, ys, zs = (axis[np.argsort(cells)] for axis in points)
    return [i32(n), i32(side), starts, xs, ys, zs, Zeros(f32, 3 * n)]


def dct8(rng: Rng, n: int) -> list[Argument]:
    """JPEG's transform of each 8 x 8 tile."""
    u, x = np.ogrid[:8, :8]
    basis = np.where(u == 0, 8**-0.5, 0.5) * np.cos((2 * x + 1) * u * np.pi / 16)
    return [i32(n), i32(n), basis.astype(f32).ravel(), floats(rng, n * n, -128, 128), Zeros(f32, n * n)]


def fft512(rng: Rng, count: int) -> list[Argument]:
    """Stockham's FFT. A signal is 512 real parts and then 512 imaginary ones; the twiddles are laid out alike."""
    angles = -2 * np.pi * np.arange(256) / 512
    twiddles = np.concatenate([np.cos(angles), np.sin(angles)]).astype(f32)
    return [i32(count), twiddles, floats(rng, count * 1024, -1, 1), Zeros(f32, count * 1024)]


def hough(rng: Rng, n: int) -> list[Argument]:
    """Each point of a 1024 x 1024 picture votes for 180 lines. Sines and cosines have ten bits after the point."""
    angles = np.radians(np.arange(180))
    cosines, sines = (np.rint(1024 * f(angles)).astype(i32) for f in (np.cos, np.sin))
    return [i32(n), i32(180), i32(3000), cosines, sines, ints(rng, n, 1024), ints(rng, n, 1024), Zeros(i32, 180 * 3000)]


WORKLOADS = {
    "sobel": Workload(sobel, 3000, 14_000),
    "cell_list": Workload(cell_list, 50_000, 2_000_000, absolute=1e-3),
    "dct8": Workload(dct8, 2000, 8000, absolute=1e-2),
    "fft512": Workload(fft512, 4000, 100_000, absolute=1e-3),
    "hough": Workload(hough, 40_000, 1_000_000),
}
