"""A map over Float16, on vectors far larger than any cache. by_hand.ml does the same over Float32."""

import numpy as np
from numpy import float32 as f32
from workload import Case, Solved, Zeros, floats


def scaled_halves(n: int) -> Case:
    pattern = floats(np.random.default_rng(1), 65521, -8, 8).astype(np.float16)
    wanted = (f32(3) * pattern.astype(f32) + f32(1)).astype(np.float16)
    return Case([np.resize(pattern, n), Zeros(np.float16, n)], [np.resize(wanted, n)])


WORKLOADS = {"map_float16": Solved(scaled_halves, 2**26, 2**28)}
