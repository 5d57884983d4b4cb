"""Five further kernels, from photography, compression, hashing, finance and graphs."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from workload import Argument, Rng, Workload, Zeros, floats, ints


def bilateral(rng: Rng, n: int) -> list[Argument]:
    """A 5 x 5 blur that keeps edges, with an exponential for each tap. Neighbours past the border are left out."""
    return [i32(n), i32(n), floats(rng, n * n), Zeros(f32, n * n)]


def wavelet(rng: Rng, n: int) -> list[Argument]:
    """One level of the 5/3 integer wavelet along each row, with mirrored ends: the smooth half, then the detail."""
    return [i32(n), i32(n), ints(rng, n * n, 256), Zeros(i32, n * n)]


def chacha(rng: Rng, n: int) -> list[Argument]:
    """Encrypts n blocks of sixteen words with ChaCha8, a block for each thread."""
    return [i32(n), ints(rng, 16), ints(rng, 16 * n), Zeros(i32, 16 * n)]


def binomial(rng: Rng, n: int) -> list[Argument]:
    """American puts on trees of 255 steps. A block takes each option back through its tree in shared memory."""
    return [i32(n), floats(rng, n, 0.8, 1.2), floats(rng, n, 0.01, 0.02), Zeros(f32, n)]


def components(rng: Rng, n: int) -> list[Argument]:
    """One round of label propagation: each end of an edge takes the other's label if that is less, atomically."""
    tails = np.sort(ints(rng, 8 * n, n))
    heads = (tails + ints(rng, 8 * n, 5000)) % n
    return [i32(n), i32(8 * n), tails, heads, rng.permutation(n).astype(i32), Zeros(i32, n)]


WORKLOADS = {
    "bilateral": Workload(bilateral, 600, 6000, relative=1e-4),
    "wavelet": Workload(wavelet, 1400, 12_000),
    "chacha": Workload(chacha, 100_000, 8_000_000),
    "binomial": Workload(binomial, 1024, 65_536, absolute=1e-4),
    "components": Workload(components, 200_000, 6_000_000),
}
