"""Early exits, exceptions and collectives. by_hand.ml has each kernel with a flag, an `if` or a tree in their place."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from workload import Argument, Rng, Workload, Zeros, floats, ints


def escape(_rng: Rng, n: int) -> list[Argument]:
    """The iterations after which each point of an n x n picture of the Mandelbrot set escapes, up to 200."""
    return [i32(n), i32(200), Zeros(i32, n * n)]


def first_hit(rng: Rng, n: int) -> list[Argument]:
    """For each point of a line, the first of 256 intervals that holds it."""
    lows = floats(rng, 256)
    return [i32(n), i32(256), lows, lows + f32(0.02), np.sort(floats(rng, n)), Zeros(i32, n)]


def row_search(rng: Rng, n: int) -> list[Argument]:
    """The first place in each ragged row that holds a small key. The loop's bounds both come from memory."""
    starts = np.concatenate([[0], np.cumsum(ints(rng, n, 24))]).astype(i32)
    return [i32(n), starts, ints(rng, int(starts[-1]), 100), Zeros(i32, n)]


def guard(rng: Rng, n: int) -> list[Argument]:
    return [i32(n - 3), floats(rng, n), Zeros(f32, n)]


def block_sums(rng: Rng, n: int) -> list[Argument]:
    """The sum of each block of 256."""
    return [i32(n), floats(rng, n), Zeros(f32, n // 256)]


def block_prefixes(rng: Rng, n: int) -> list[Argument]:
    """The running sums within each block of 256."""
    return [i32(n), ints(rng, n, 1000), Zeros(i32, n)]


WORKLOADS = {
    "break_escape": Workload(escape, 1024, 8192, outliers=0.01),
    "raise_first_hit": Workload(first_hit, 2**21, 2**25, outliers=0.001),
    "break_row_search": Workload(row_search, 500_000, 8_000_000),
    "return_guard": Workload(guard, 2**22, 2**26, relative=1e-6),
    "block_sums": Workload(block_sums, 2**22, 2**26, relative=1e-5),
    "block_prefixes": Workload(block_prefixes, 2**22, 2**26),
}
