"""Five further kernels, from graphs, neural networks, tomography and text."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint8 as u8
from workload import Argument, Rng, Workload, Zeros, floats, ints


def floyd(rng: Rng, n: int) -> list[Argument]:
    """The first 32 steps of Floyd and Warshall's shortest paths, in place, with a launch for each."""
    weights = ints(rng, n * n, 1000, 1)
    weights[:: n + 1] = 0
    return [i32(n), i32(32), weights, Zeros(i32, n * n)]


def attention(rng: Rng, n: int) -> list[Argument]:
    """Each of n queries attends to 256 keys of 32 numbers, with a running softmax. n is a multiple of 16."""
    return [i32(n), i32(256), *(floats(rng, rows * 32, -1, 1) for rows in (n, 256, 256)), Zeros(f32, n * 32)]


def backproject(rng: Rng, n: int) -> list[Argument]:
    """A slice from 90 projections of 2n detectors, which are interpolated linearly."""
    angles = np.arange(90) * np.pi / 90
    cosines, sines = np.cos(angles).astype(f32), np.sin(angles).astype(f32)
    return [i32(n), i32(90), cosines, sines, floats(rng, 90 * 2 * n), Zeros(f32, n * n)]


def grep(rng: Rng, n: int) -> list[Argument]:
    """Marks where a word of twelve letters starts, in a text of twenty different letters."""
    text, word = ints(rng, n, 20).astype(u8), ints(rng, 12, 20).astype(u8)
    for start in range(0, n - 12, 5003):
        text[start : start + 12] = word
    return [i32(n), i32(12), text, word, Zeros(u8, n)]


def pool(rng: Rng, planes: int) -> list[Argument]:
    """Max pooling of 112 x 112 planes by 3 x 3 windows, two apart and padded by one. The grid is flat."""
    return [i32(planes), i32(112), i32(112), floats(rng, planes * 112 * 112), Zeros(f32, planes * 56 * 56)]


WORKLOADS = {
    "floyd": Workload(floyd, 1000, 6000),
    "attention": Workload(attention, 4096, 2**18, absolute=1e-5),
    "backproject": Workload(backproject, 500, 4000, absolute=0.02),
    "grep": Workload(grep, 8_000_000, 400_000_000),
    "pool": Workload(pool, 400, 16_000),
}
