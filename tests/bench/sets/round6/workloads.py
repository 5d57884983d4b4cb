"""Twelve further kernels, from neural networks, linear algebra and imaging. On a CPU their only peer is gcc."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Rng, Workload, Zeros, floats, ints


def layernorm(rng: Rng, rows: int) -> list[Argument]:
    """A block for each row of 768, with a tree of sums in shared memory."""
    return [i32(rows), i32(768), floats(rng, 768), floats(rng, rows * 768), Zeros(f32, rows * 768)]


def gemv(rng: Rng, rows: int) -> list[Argument]:
    """A warp for each row of 500."""
    return [i32(rows), i32(500), floats(rng, rows * 500), floats(rng, 500), Zeros(f32, rows)]


def convolution(rng: Rng, channels: int) -> list[Argument]:
    """A layer of 3 x 3 filters on planes of 56 x 56, with a flat index."""
    count = channels * 56 * 56
    return [i32(channels), i32(56), floats(rng, 9 * channels**2, -1, 1), floats(rng, count), Zeros(f32, count)]


def elimination(rng: Rng, n: int) -> list[Argument]:
    """Gaussian elimination without pivoting, with a launch for each column."""
    return [i32(n), floats(rng, n * n) + n * np.eye(n, dtype=f32).ravel(), Zeros(f32, n * n)]


def disparity(rng: Rng, n: int) -> list[Argument]:
    """For each pixel, the best of sixteen shifts by the absolute differences in a 5 x 5 window."""
    return [i32(n), i32(n), ints(rng, n * n, 256).astype(u8), ints(rng, n * n, 256).astype(u8), Zeros(u8, n * n)]


def crc(rng: Rng, n: int) -> list[Argument]:
    """A checksum by table for each record of 100 bytes."""
    return [i32(n), i32(100), ints(rng, 256), ints(rng, n * 100, 256).astype(u8), Zeros(i32, n)]


def hotspot(rng: Rng, n: int) -> list[Argument]:
    """A step of heat, through a shared tile whose border the edge threads load."""
    return [i32(n), floats(rng, n * n), floats(rng, n * n), Zeros(f32, n * n)]


def mri(rng: Rng, n: int) -> list[Argument]:
    """A Fourier sum over 256 scattered samples."""
    return [i32(n), i32(256), floats(rng, 3 * 256, -2, 2), floats(rng, n), floats(rng, n), Zeros(f32, 2 * n)]


def embedding(rng: Rng, bags: int) -> list[Argument]:
    """Sums up to twenty rows of a table for each bag, with a thread for each of its 96 columns."""
    starts = np.concatenate(([0], np.cumsum(1 + ints(rng, bags, 20)))).astype(i32)
    words = ints(rng, int(starts[-1]), 10_000)
    return [i32(bags), i32(96), starts, words, floats(rng, 10_000 * 96), Zeros(f32, bags * 96)]


def argmax(rng: Rng, rows: int) -> list[Argument]:
    """A thread for each row of 200."""
    return [i32(rows), i32(200), floats(rng, rows * 200), Zeros(i32, rows)]


def upsample(rng: Rng, n: int) -> list[Argument]:
    """Doubles a picture's size by linear interpolation, as multigrid does."""
    return [i32(n), i32(n), floats(rng, n * n), Zeros(f32, 4 * n * n)]


def distances(rng: Rng, n: int) -> list[Argument]:
    """Between all pairs of points in 48 dimensions."""
    return [i32(n), i32(48), floats(rng, n * 48), Zeros(f32, n * n)]


WORKLOADS = {
    "layernorm": Workload(layernorm, 3000, 100_000, absolute=1e-4),
    "gemv": Workload(gemv, 6000, 200_000, relative=1e-4),
    "convolution": Workload(convolution, 32, 256, absolute=1e-3),
    "elimination": Workload(elimination, 400, 2000, absolute=1e-3),
    "disparity": Workload(disparity, 500, 4000),
    "crc": Workload(crc, 30_000, 2_000_000),
    "hotspot": Workload(hotspot, 1200, 10_000, absolute=1e-5),
    "mri": Workload(mri, 10_000, 1_000_000, absolute=1e-3),
    "embedding": Workload(embedding, 10_000, 500_000, relative=1e-4),
    "argmax": Workload(argmax, 15_000, 1_000_000),
    "upsample": Workload(upsample, 700, 6000, absolute=1e-5),
    "distances": Workload(distances, 800, 10_000, relative=1e-4),
}
