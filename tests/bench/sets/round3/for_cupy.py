"""The host's side of cuda.cu, with the grids of isarek.ml."""

import numpy as np
from sets.grids import along_x, blocks

triangles = along_x("triangles")


def ising(launch, n, sweeps, odds, start, spins):
    along_x("ising_start")(launch, n * n, start, spins)
    for step in np.arange(2 * sweeps, dtype=np.int32):
        launch("ising", (blocks(n, 64), blocks(n, 8)), (32, 8), n, step, odds, spins)


def thomas(launch, n, *rest):
    launch("thomas", (blocks(n, 128),), (128,), n, *rest)


def radix(launch, n, *rest):
    launch("radix", (blocks(n, 256),), (256,), *rest)


def join(launch, n, bits, keys, probes, slots, counts, matches):
    along_x("join_clear")(launch, np.int32(slots.size), slots, counts)
    along_x("join_insert")(launch, n, bits, keys, slots, counts)
    along_x("join_probe")(launch, n, bits, probes, slots, counts, matches)
