"""Literal and captured tables. by_hand.ml has each kernel with vectors in their place."""

from numpy import int32 as i32
from sets.ordinary.workloads import lbm
from workload import Argument, Rng, Workload, Zeros, ints


def sbox(rng: Rng, n: int) -> list[Argument]:
    """Eight rounds that put each byte of a word through a table of 256, as a block cipher does."""
    return [i32(n), ints(rng, n), Zeros(i32, n)]


WORKLOADS = {
    "literal_lbm": Workload(lbm, 1000, 3800, absolute=1e-5),
    "captured_lbm": Workload(lbm, 1000, 3800, absolute=1e-5),
    "literal_sbox": Workload(sbox, 2**20, 2**25),
    "captured_sbox": Workload(sbox, 2**20, 2**25),
}
